"""From text to the words that the sense models and their test sets are made of."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from typing import NamedTuple

from kugiri.errors import KugiriError

Sentence = str | Sequence[str]
WORD = re.compile(r"[^\W_]+")


def tokenize(sentence: Sentence) -> list[str]:
    """The runs of letters and digits in a text, in lower case. A list of words is taken as it is."""
    if isinstance(sentence, str):
        return WORD.findall(unicodedata.normalize("NFC", sentence.lower()))
    if not isinstance(sentence, Collection) or not all(isinstance(word, str) for word in sentence):
        raise KugiriError(f"{str(sentence)[:40]} is not a sentence. Give each as a string, or as a list of strings.")
    return list(sentence)


class Mention(NamedTuple):
    """A word at its place in a sentence."""

    words: list[str]
    position: int

    @property
    def word(self) -> str:
        return self.words[self.position]

    def within(self, reach: int) -> "Mention":
        """With `reach` words kept on either side."""
        start = max(self.position - reach, 0)
        return Mention(self.words[start : self.position + reach + 1], self.position - start)
