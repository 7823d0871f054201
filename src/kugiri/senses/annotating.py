"""From a user's sentences to labels with their places, and to a concordance."""

from collections.abc import Container, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from kugiri._core.text import folded
from kugiri._core.words import Sentence, spans, tokenize
from kugiri.senses.answers import Label
from kugiri.senses.editing import ShownSense
from kugiri.senses.lexicon import Lexicon, Words
from kugiri.senses.saving import Glosses

if TYPE_CHECKING:
    import pandas as pd

SENTENCES_AT_ONCE = 2000
COLUMNS = ["sense", "left", "word", "right", "probability"]


class Found(NamedTuple):
    """A label before it has a place."""

    position: int  # among the sentence's words
    word: str
    sense: int | None
    probabilities: list[float]
    name: str | None


def annotate(
    lexicon: Lexicon, glosses: Glosses, sentences: Sequence[Sentence], wanted: Container[str] | None
) -> Iterator[list[Label]]:
    """Each sentence's labels: of all its words, or of those that are `wanted`."""
    for sentence, found in zip(sentences, _read(lexicon, glosses, sentences, wanted), strict=True):
        if found and isinstance(sentence, str):
            places = spans(sentence, glosses.language)
            yield [Label(word, sense, chances, *places[at], name) for at, word, sense, chances, name in found]
        else:
            yield [Label(word, sense, chances, name=name) for _, word, sense, chances, name in found]


def _read(
    lexicon: Lexicon, glosses: Glosses, sentences: Sequence[Sentence], wanted: Container[str] | None
) -> Iterator[list[Found]]:
    index = lexicon.vocabulary.index
    for start in range(0, len(sentences), SENTENCES_AT_ONCE):
        written = [tokenize(sentence, glosses.language) for sentence in sentences[start : start + SENTENCES_AT_ONCE]]
        spelt = list(map(lexicon.vocabulary.spelt, written))
        known = _choices(lexicon, spelt, wanted)
        for words, spellings in zip(written, spelt, strict=True):
            found = []
            for position in [at for at, word in enumerate(spellings) if wanted is None or word in wanted]:
                spelling = spellings[position]
                sense, chances, is_unsure = next(known) if spelling in index else (None, [], False)
                name = None
                if spelling in glosses.edits:
                    sense, chances, name = _edited(glosses.edits[spelling], chances)
                if is_unsure and len(chances) > 1:
                    sense = name = None
                found.append(Found(position, words[position], sense, chances, name))
            yield found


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
    for number, sentence, found in zip(numbers, chosen, _read(lexicon, glosses, chosen, {word}), strict=True):
        places = spans(sentence, glosses.language) if found and isinstance(sentence, str) else None
        for position, _, sense, chances, name in found:
            parts = _around(sentence, places[position] if places else (position, position + 1))
            rows.append((number, sense, name or sense, *parts, np.nan if sense is None else chances[sense]))
    frame = pd.DataFrame(rows, columns=["sentence", "number", *COLUMNS], dtype=object)
    frame = frame.astype({"sentence": int, "number": float, "probability": float})
    frame = frame.sort_values(["number", "probability"], ascending=[True, False], kind="stable")
    return frame.set_index("sentence")[COLUMNS]


def _as_text(sentence: Sentence) -> str:
    return sentence if isinstance(sentence, str) else " ".join(tokenize(sentence))


def _around(sentence: Any, place: tuple[int, int]) -> list[str]:
    """What stands before, at and after a place, which counts characters in a string and words in a list."""
    start, end = place
    items = sentence if isinstance(sentence, str) else list(sentence)
    parts = [items[:start], items[start:end], items[end:]]
    return [part.strip() if isinstance(part, str) else " ".join(part) for part in parts]
