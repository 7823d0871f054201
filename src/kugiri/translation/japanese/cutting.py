"""Cutting raw Japanese into words as a model's own training text was cut, whichever program did that.

The source sides of a grammar are pieces of that text. Their neighbouring words give a bigram model, and the cut is
the likeliest under it. Single words are not enough: one text may have both した and し た.
"""

import math
import re
from collections.abc import Iterator

import numpy as np

from kugiri.translation.vocabulary import FIRST_WORD, UNKNOWN, Rows, Symbols, is_tag

BIGRAM_SHARE = 0.9
UNKNOWN_COST, PER_CHARACTER = 12.0, 4.0  # in nats
# A word that the vocabulary lacks stays within one script.
SCRIPT = re.compile(r"[ァ-ヺー]+|[一-鿿々]+|[A-Za-z]+|[0-9]+|.")
NUMBER = re.compile(r"[0-9]+(?:[.,:][0-9]+)+")


class Cutter:
    def __init__(self, source_words: Symbols, sides: Rows) -> None:
        self.numbers = source_words.numbers
        self.longest = max(map(len, source_words.words))
        words, starts = sides.without(is_tag.py_func(sides.values))
        neighbours = (words[:-1] >= FIRST_WORD) & (words[1:] >= FIRST_WORD)
        neighbours[starts[(starts > 0) & (starts < len(words))] - 1] = False
        pairs, counts = np.unique(
            words[:-1][neighbours].astype(np.int64) << 32 | words[1:][neighbours], return_counts=True
        )
        after = np.bincount(pairs >> 32, counts, len(source_words))
        self.bigram = dict(zip(pairs.tolist(), (counts / after[pairs >> 32]).tolist(), strict=True))
        # As in Kneser-Ney, a word counts once for each word that it follows.
        alone = np.bincount(pairs & 0xFFFFFFFF, minlength=len(source_words)) + 1
        self.unigram = (alone / alone.sum()).tolist()

    def cut(self, text: str) -> list[str]:
        """A space always ends a word. A known word between spaces stays whole, and so does a number such as 3.5."""
        words: list[str] = []
        for piece in NUMBER.sub(r" \g<0> ", text).split():
            words += [piece] if piece in self.numbers or NUMBER.fullmatch(piece) else self._cut(piece)
        return words

    def _cut(self, text: str) -> tuple[str, ...]:
        # For each place and the word that ends there: the least cost so far, and the words that have it.
        best: list[dict[int, tuple[float, tuple[str, ...]]]] = [{} for _ in range(len(text) + 1)]
        best[0][UNKNOWN] = (0.0, ())
        for start in range(len(text)):
            for word, number in self._words_at(text, start):
                cost, words = min(
                    (cost + self._cost(last, number, word), words) for last, (cost, words) in best[start].items()
                )
                if cost < best[start + len(word)].get(number, (math.inf,))[0]:
                    best[start + len(word)][number] = (cost, (*words, word))
        return min(best[-1].values())[1]

    def _words_at(self, text: str, start: int) -> Iterator[tuple[str, int]]:
        run = SCRIPT.match(text, start).end()  # type: ignore[union-attr]
        for end in sorted({*range(start + 1, min(start + self.longest, len(text)) + 1), run}):
            if (number := self.numbers.get(text[start:end], UNKNOWN)) != UNKNOWN or end <= run:
                yield text[start:end], number

    def _cost(self, last: int, number: int, word: str) -> float:
        if number == UNKNOWN:
            return UNKNOWN_COST + PER_CHARACTER * len(word)
        bigram = self.bigram.get(last << 32 | number, 0.0)
        return -math.log(BIGRAM_SHARE * bigram + (1 - BIGRAM_SHARE) * self.unigram[number])
