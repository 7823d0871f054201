"""A user's changes to a word's senses. The learned senses stay as they are, and these say how they are shown."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import regex

from kugiri.errors import KugiriError
from kugiri.senses.lexicon import Lexicon

# It follows # in labelled text, where a number or a space would mislead. The marks are vowels in Hindi, for one.
NAME = regex.compile(r"\p{L}[\p{L}\p{M}\p{N}_-]{0,39}")


class ShownSense(NamedTuple):
    """A sense as the user sees it."""

    parts: list[int]  # the learned senses that it stands for, counted within the word
    name: str | None = None


Edits = dict[str, list[ShownSense]]  # only of the words that were changed


def merged(entries: list[ShownSense], first: int, second: int) -> list[ShownSense]:
    """The two take the lower number, and its name if it has one. Later senses move down."""
    if first == second:
        raise KugiriError(f"Sense {first} cannot be merged with itself. Give two different senses.")
    kept, gone = sorted((first, second))
    result = list(entries)
    result[kept] = ShownSense(
        sorted(entries[kept].parts + entries[gone].parts), entries[kept].name or entries[gone].name
    )
    del result[gone]
    return result


def named(entries: list[ShownSense], number: int, name: str | None) -> list[ShownSense]:
    if name is not None and not (isinstance(name, str) and NAME.fullmatch(name)):
        raise KugiriError(f"{name!r:.60} cannot be a name. Give up to 40 letters, digits, _ or -, with a letter first.")
    if name and any(entry.name == name for other, entry in enumerate(entries) if other != number):
        raise KugiriError(f'Another of the word\'s senses is called "{name}". Choose another name, or merge the two.')
    result = list(entries)
    result[number] = ShownSense(entries[number].parts, name)
    return result


def as_edited(lexicon: Lexicon, edits: Edits) -> Lexicon:
    """With one row for senses that were merged: the mean of their vectors over the corpus. It cannot read text."""
    if not edits:
        return lexicon
    embedding = lexicon.embedding
    vectors = embedding.sense_vectors.copy()
    counts = lexicon.sense_counts.copy()
    kept = np.ones(len(counts), bool)
    for word, entries in edits.items():
        for entry in entries:
            rows = embedding.offsets[lexicon.vocabulary.index[word]] + np.array(entry.parts)
            vectors[rows[0]] = np.average(vectors[rows], axis=0, weights=np.maximum(counts[rows], 1))
            counts[rows[0]] = counts[rows].sum()
            kept[rows[1:]] = False
    offsets = np.concatenate([[0], np.cumsum(kept)])[embedding.offsets]
    shown = embedding._replace(offsets=offsets, sense_vectors=vectors[kept])
    return replace(lexicon, embedding=shown, sense_counts=counts[kept])
