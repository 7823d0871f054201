"""What `SenseModel` says of a sense and of a word in a sentence."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from typing import Any


@dataclass(frozen=True)
class Sense:
    """One of a word's senses. It unpacks as its number, tokens and neighbours."""

    number: int  # counts from 0 within the word
    tokens: int  # how many of the corpus's tokens have it
    neighbours: list[tuple[str, float]]  # other words, each with the cosine of its nearest sense
    examples: list[str] = field(default_factory=list)  # sentences of the corpus that use it
    share: float = 1.0  # of the word's tokens
    collocates: list[str] = field(default_factory=list)  # words that stand near it far more often than by chance
    name: str | None = None  # if a user gave it one

    def __iter__(self) -> Iterator[Any]:
        return iter((self.number, self.tokens, self.neighbours))


class Senses(list[Sense]):
    """A word's senses, as a list that draws itself in a notebook."""

    def _repr_html_(self) -> str:
        heads = "".join(f"<th>{head}</th>" for head in ("sense", "share", "neighbours", "collocates", "example"))
        return f'<table class="tex2jax_ignore mathjax_ignore"><tr>{heads}</tr>{"".join(map(_row, self))}</table>'


def _row(sense: Sense) -> str:
    bar = f'<div style="height: 0.5em; width: {5 * sense.share:.2f}em; background: #0072b2"></div>'
    cells = [
        escape(f"{sense.number} {sense.name or ''}".strip()),
        f"{sense.share:.0%}{bar}",
        escape(", ".join(dict(sense.neighbours))),
        escape(", ".join(sense.collocates)),
        escape("".join(sense.examples[:1])),
    ]
    return "<tr>" + "".join(f'<td style="text-align: left">{cell}</td>' for cell in cells) + "</tr>"


@dataclass(frozen=True)
class Label:
    """A word's sense in a sentence. It unpacks as its word, sense and probabilities."""

    word: str
    sense: int | None  # None for an unknown word, or with too little context
    probabilities: list[float]  # one for each of the word's senses
    start: int | None = None  # the word is `sentence[start:end]`; both are None for a list of words
    end: int | None = None
    name: str | None = None  # the sense's, if a user gave it one

    def __iter__(self) -> Iterator[Any]:
        return iter((self.word, self.sense, self.probabilities))
