"""From text to the words that the sense models and their test sets are made of."""

import re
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
