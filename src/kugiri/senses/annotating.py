"""From a user's sentences to labels with their places, and to a concordance."""

from collections.abc import Container, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from kugiri._core.text import folded
from kugiri._core.words import Sentence, spans, tokenize, written_ends
from kugiri.senses.answers import Label
from kugiri.senses.editing import ShownSense
from kugiri.senses.lexicon import Lexicon, Words
from kugiri.senses.saving import Glosses

if TYPE_CHECKING:
    import pandas as pd

SENTENCES_AT_ONCE = 2000
COLUMNS = ["sense", "left", "word", "right", "probability"]


def annotate(
    lexicon: Lexicon, glosses: Glosses, sentences: Sequence[Sentence], wanted: Container[str] | None
) -> Iterator[dict[int, Label]]:
    """Each sentence's labels, by their position among its words: of all of them, or of those that are `wanted`."""
    index = lexicon.vocabulary.index
    for start in range(0, len(sentences), SENTENCES_AT_ONCE):
        batch = sentences[start : start + SENTENCES_AT_ONCE]
        written = [tokenize(sentence, glosses.language) for sentence in batch]
        spelt = list(map(lexicon.vocabulary.spelt, written))
        known = _choices(lexicon, spelt, wanted)
        for sentence, words, spellings in zip(batch, written, spelt, strict=True):
            positions = [at for at, word in enumerate(spellings) if wanted is None or word in wanted]
            places = spans(sentence, glosses.language) if positions and isinstance(sentence, str) else None
            labels = {}
            for position in positions:
                spelling = spellings[position]
                sense, chances, is_unsure = next(known) if spelling in index else (None, [], False)
                name = None
                if spelling in glosses.edits:
                    sense, chances, name = _edited(glosses.edits[spelling], chances)
                if is_unsure and len(chances) > 1:
                    sense = name = None
                begin, end = places[position] if places else (None, None)
                labels[position] = Label(words[position], sense, chances, begin, end, name)
            yield labels


def _choices(
    lexicon: Lexicon, sentences: Sequence[Words], wanted: Container[str] | None
) -> Iterator[tuple[int | None, list[float], bool]]:
    """For each wanted token that is known: its learned sense, the probabilities, and whether it lacks context."""
    reading = lexicon.read(sentences)
    numbers = reading.text.words
    tokens = np.arange(len(numbers))
    if wanted is not None:
        present = np.unique(numbers).tolist()
        tokens = tokens[np.isin(numbers, [word for word in present if lexicon.vocabulary.words[word] in wanted])]
    firsts = lexicon.embedding.offsets[numbers[tokens]]
    sizes = lexicon.embedding.offsets[numbers[tokens] + 1] - firsts
    chances = [row[:size] for row, size in zip(reading.probabilities(tokens).tolist(), sizes.tolist(), strict=True)]
    unsure = np.zeros(len(tokens), bool) if reading.unsure is None else reading.unsure[tokens]
    return zip((reading.labels[tokens] - firsts).tolist(), chances, unsure.tolist(), strict=True)


def _edited(entries: list[ShownSense], learned: list[float]) -> tuple[int, list[float], str | None]:
    """Senses that were merged pool their probabilities."""
    chances = [sum(learned[part] for part in entry.parts) for entry in entries]
    sense = chances.index(max(chances))
    return sense, chances, entries[sense].name


def concordance(lexicon: Lexicon, glosses: Glosses, word: str, sentences: Sequence[Sentence]) -> "pd.DataFrame":
    import pandas as pd

    letters = folded(word).split("_")[0]  # Japanese has words such as new_york
    # Most sentences lack even the letters, and need not be cut into words.
    numbers = [number for number, sentence in enumerate(sentences) if letters in folded(_as_text(sentence))]
    chosen = [sentences[number] for number in numbers]
    rows = []
    for number, labels in zip(numbers, annotate(lexicon, glosses, chosen, {word}), strict=True):
        sentence = sentences[number]
        if isinstance(sentence, str):
            ends = written_ends(sentence, [(label.start, label.end) for label in labels.values()], glosses.language)
            labels = {at: label for (at, label), end in zip(labels.items(), ends, strict=True) if end is not None}
        for position, label in labels.items():
            chance = np.nan if label.sense is None else label.probabilities[label.sense]
            parts = _around(sentence, position, label)
            rows.append((number, label.sense, label.name or label.sense, *parts, chance))
    frame = pd.DataFrame(rows, columns=["sentence", "number", *COLUMNS], dtype=object)
    frame = frame.astype({"sentence": int, "number": float, "probability": float})
    frame = frame.sort_values(["number", "probability"], ascending=[True, False], kind="stable")
    return frame.set_index("sentence")[COLUMNS]


def _as_text(sentence: Sentence) -> str:
    return sentence if isinstance(sentence, str) else " ".join(tokenize(sentence))


def _around(sentence: Sentence, position: int, label: Label) -> list[str]:
    """What stands before a word, the word as written, and what stands after it."""
    if isinstance(sentence, str):
        return [sentence[: label.start].strip(), sentence[label.start : label.end], sentence[label.end :].strip()]
    words = list(sentence)
    return [" ".join(words[:position]), words[position], " ".join(words[position + 1 :])]
