"""From text to the words that the sense models and their test sets are made of."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from typing import NamedTuple

from kugiri._core.text import composed
from kugiri.errors import KugiriError

Sentence = str | Sequence[str]
WORD = re.compile(r"[^\W_]+")


def tokenize(sentence: Sentence) -> list[str]:
    """The runs of letters and digits in a text, in lower case. A list of words keeps its case and its cuts."""
    if isinstance(sentence, str):
        return WORD.findall(composed(sentence.lower()))
    if not isinstance(sentence, Collection) or not all(isinstance(word, str) for word in sentence):
        raise KugiriError(f"{str(sentence)[:40]} is not a sentence. Give each as a string, or as a list of strings.")
    return list(map(composed, sentence))


def spans(sentence: str) -> list[tuple[int, int]]:
    """Where each word of `tokenize` starts and ends in the text, whose length lower case and composing may change."""
    if sentence.isascii():
        return [word.span() for word in WORD.finditer(sentence)]
    cuts = [0]
    for place in range(1, len(sentence)):
        before, character = sentence[cuts[-1] : place], sentence[place]
        apart = len(_folded(before + character)) == len(_folded(before)) + len(_folded(character))
        if apart and not unicodedata.combining(character):
            cuts.append(place)
    pieces = zip(cuts, [*cuts[1:], len(sentence)], strict=True)
    sources = [piece for piece in pieces for _ in _folded(sentence[piece[0] : piece[1]])]
    return [(sources[word.start()][0], sources[word.end() - 1][1]) for word in WORD.finditer(_folded(sentence))]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text.lower())


def numbered(words: Sequence[str], start: int = 0) -> dict[str, int]:
    """Each word's number. A word that a saved model holds uncomposed is found too."""
    return {form(word): number for form in (composed, str) for number, word in enumerate(words, start)}


class Mention(NamedTuple):
    """A word at its place in a sentence."""

    words: Sequence[str]
    position: int

    @property
    def word(self) -> str:
        return self.words[self.position]

    def within(self, reach: int) -> "Mention":
        """With `reach` words kept on either side."""
        start = max(self.position - reach, 0)
        return Mention(self.words[start : self.position + reach + 1], self.position - start)
