"""From text to arrays of word numbers."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kugiri._core.text import broken_character, folded
from kugiri._core.words import Sentence, lacks_spaces, tokenize
from kugiri.errors import KugiriError

LANGUAGE = re.compile("[a-z]{2,3}")


class Text(NamedTuple):
    """Sentences of known words, end to end."""

    words: np.ndarray  # (tokens,) int32
    starts: np.ndarray  # (sentences + 1,) int64

    def sentence_of_token(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))


@dataclass(frozen=True)
class Vocabulary:
    words: list[str]  # the commonest first
    counts: np.ndarray

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    def spelt(self, words: Iterable[str]) -> list[str]:
        """Each word as it is if it is known so, and else in lower case."""
        index = self.index
        return [word if word in index else folded(word) for word in words]

    def encode(self, sentences: Iterable[Sequence[str]]) -> Text:
        """Unknown words are dropped, so a window reaches past them."""
        words, starts, index = array("i"), [0], self.index
        for sentence in sentences:
            words.extend([index[word] for word in sentence if word in index])
            starts.append(len(words))
        return Text(np.array(words, np.int32), np.array(starts, np.int64))


def check_corpus(sentences: Sequence[Sentence], language: str) -> None:
    if not (isinstance(language, str) and LANGUAGE.fullmatch(language)):
        raise KugiriError(f'language cannot be {language!r}. Give a code such as "en" or "ja".')
    if language != "ja" and lacks_spaces(sentences):
        raise KugiriError(
            "The corpus is in Japanese or Chinese script with no spaces between its words, so whole clauses would "
            'pass for words. For Japanese, set the language to "ja". Split any other text into words first.'
        )
    for number, sentence in enumerate(sentences, start=1):
        fault = broken_character(sentence if isinstance(sentence, str) else "".join(tokenize(sentence)))
        if fault:
            raise KugiriError(f"Sentence {number} {fault}")


def count_words(sentences: Iterable[Sentence], min_count: int, language: str = "en") -> tuple[Vocabulary, Text]:
    """The words that occur `min_count` times or more, and the corpus in their numbers, in one pass."""
    seen: defaultdict[str, int] = defaultdict()
    seen.default_factory = seen.__len__
    tokens, ends = array("i"), array("q", [0])
    for sentence in sentences:
        tokens.extend(map(seen.__getitem__, tokenize(sentence, language)))
        ends.append(len(tokens))
    counts = np.bincount(tokens, minlength=len(seen))
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= min_count)]
    if len(order) < 2:
        raise KugiriError(
            f"The corpus is too small: of its {len(tokens):,} words, {len(order)} distinct ones occur min_count="
            f"{min_count} times or more, and two are needed. Give more text, or lower min_count."
        )
    renumbered = np.full(len(seen), -1, np.int32)
    renumbered[order] = np.arange(len(order))
    words = renumbered[np.frombuffer(tokens, np.int32)]
    starts = np.array(ends) - np.searchsorted(np.flatnonzero(words < 0), ends)
    if np.diff(starts).max() < 2:
        raise KugiriError(
            f"No sentence has two words that occur min_count={min_count} times, so no word has a context. "
            "Give running text with spaces between its words, or lower min_count."
        )
    spellings = list(seen)
    return Vocabulary([spellings[word] for word in order], counts[order]), Text(words[words >= 0], starts)
