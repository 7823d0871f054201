"""Words as numbers. Marks of our own get numbers that no word can have, so no spelling is special."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from kugiri._core.kernels import Array, inlined
from kugiri.translation.japanese.tagging import Tag

FIRST_GAP, SECOND_GAP = -1, -2  # in a rule; numbered in the order of the source side
UNKNOWN, START, END = 0, 1, 2
TAG_NUMBERS = {tag: number for number, tag in enumerate(Tag, start=3)}
MARKS: tuple[str, ...] = ("<unk>", "<s>", "</s>", *Tag)
FIRST_WORD = len(MARKS)


class Rows(NamedTuple):
    """Rows of unequal length, end to end."""

    values: Array  # int32
    starts: Array  # (rows + 1,) int64

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]]) -> "Rows":
        return cls(np.fromiter(chain.from_iterable(rows), np.int32), starts_of([len(row) for row in rows]))

    def row(self, number: int) -> Array:
        return self.values[self.starts[number] : self.starts[number + 1]]

    def take(self, numbers: Array) -> "Rows":
        lengths = self.starts[numbers + 1] - self.starts[numbers]
        starts = starts_of(lengths)
        return Rows(self.values[np.arange(starts[-1]) + np.repeat(self.starts[numbers] - starts[:-1], lengths)], starts)

    @classmethod
    def joined(cls, parts: Sequence["Rows"]) -> "Rows":
        lengths = np.concatenate([np.diff(part.starts) for part in parts])
        return cls(np.concatenate([part.values for part in parts]), starts_of(lengths))

    def without(self, dropped: Array) -> "Rows":
        """`dropped` has a flag for each value."""
        return Rows(self.values[~dropped], starts_of(~dropped)[self.starts])


def starts_of(lengths: Array | Sequence[int]) -> Array:
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, dtype=np.int64, out=starts[1:])
    return starts


@inlined
def is_tag(symbols: Any) -> Any:
    return (symbols > END) & (symbols < FIRST_WORD)


def counted(tokens: Array, free_tags: bool) -> Array:
    """For each place, how many tokens before it count against the limits of length."""
    return starts_of(~is_tag.py_func(tokens) if free_tags else np.ones(len(tokens), bool))


class Symbols:
    """Numbers for the marks, then for the words in the order of their first use."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = list(dict.fromkeys([word for word in words if type(word) is not Tag]))
        self.tokens = [*MARKS, *self.words]
        self.numbers = {word: number for number, word in enumerate(self.words, FIRST_WORD)}

    def __len__(self) -> int:
        return len(self.tokens)

    def encode(self, tokens: Iterable[str]) -> list[int]:
        number = self.numbers.get
        return [TAG_NUMBERS[token] if type(token) is Tag else number(token, UNKNOWN) for token in tokens]

    def encode_all(self, sentences: Iterable[Sequence[str]]) -> Rows:
        sentences = list(sentences)
        return Rows(
            np.array(self.encode(chain.from_iterable(sentences)), np.int32), starts_of(list(map(len, sentences)))
        )


def written(token: str) -> str:
    """A token as a text format needs it: a word that could pass for a mark, a gap or a separator gets a backslash."""
    special = token in MARKS or token == "|||" or token.startswith(("[X", "\\"))
    return f"\\{token}" if special and not isinstance(token, Tag) else token


def unwritten(token: str) -> str:
    return token[1:] if written(token[1:]) == token else token
