"""What `SenseModel` says of a sense and of a word in a sentence."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Sense:
    """One of a word's senses. It unpacks as its number, tokens and neighbours."""

    number: int  # counts from 0 within the word
    tokens: int  # how many of the corpus's tokens have it
    neighbours: list[tuple[str, float]]  # other words, each with the cosine of its nearest sense
    examples: list[str] = field(default_factory=list)  # sentences of the corpus that use it

    def __iter__(self) -> Iterator[Any]:
        return iter((self.number, self.tokens, self.neighbours))


@dataclass(frozen=True)
class Label:
    """A word's sense in a sentence. It unpacks as its word, sense and probabilities."""

    word: str
    sense: int | None  # None for an unknown word
    probabilities: list[float]  # one for each of the word's senses
    start: int | None = None  # the word is `sentence[start:end]`; both are None for a list of words
    end: int | None = None

    def __iter__(self) -> Iterator[Any]:
        return iter((self.word, self.sense, self.probabilities))
