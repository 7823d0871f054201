"""Sentences of the corpus that show each sense."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kugiri._core.kernels import inlined, kernel
from kugiri._core.words import Sentence, spans, tokenize
from kugiri.senses.collocates import insert
from kugiri.senses.simd import LANES, dot, load, padded, splat, store
from kugiri.senses.vocabulary import Text, Vocabulary

BEST_LENGTH = 18  # known words: enough to show a sense, and quick to read
LONGEST = 40  # of a longer sentence, only the words around the token are kept
LENGTH_COST = 0.005  # of each word more or fewer than the best, on the scale of a cosine


class Quotes(NamedTuple):
    sentences: list[str]
    of_sense: np.ndarray  # (senses, the most for each) places in `sentences`, then -1

    @classmethod
    def none(cls, senses: int) -> "Quotes":
        return cls([], np.zeros((senses, 0), np.int64))

    def showing(self, sense: int) -> list[str]:
        return list(dict.fromkeys(self.sentences[place] for place in self.of_sense[sense] if place >= 0))


def typicality(text: Text, labels: np.ndarray, words: np.ndarray, senses: np.ndarray) -> np.ndarray:
    """For each token, about the cosine of its sense's vector with the sum of the other words in its sentence.

    The sense's neighbours are found with the same vector, so its examples and its neighbours agree.
    """
    fits = np.zeros(len(labels), np.float32)
    _typicality(text, labels, words, senses, np.zeros(len(words), np.float32), padded(2, words.shape[1]), fits)
    return fits


@kernel
def _typicality(
    text: Text,
    labels: np.ndarray,
    words: np.ndarray,
    senses: np.ndarray,
    tally: np.ndarray,
    sums: np.ndarray,
    fits: np.ndarray,
) -> None:
    """Row 0 of `sums` is for the sentence, and row 1 for the sentence without the token's word."""
    for sentence in range(text.starts.size - 1):
        tokens = range(text.starts[sentence], text.starts[sentence + 1])
        sums[0] = 0
        for token in tokens:
            tally[text.words[token]] += 1
            for d in range(0, words.shape[1], LANES):
                store(sums, 0, d, load(sums, 0, d) + load(words, text.words[token], d))
        for token in tokens:
            word = text.words[token]
            for d in range(0, words.shape[1], LANES):
                store(sums, 1, d, load(sums, 0, d) - splat(tally[word]) * load(words, word, d))
            fits[token] = dot(sums, 1, senses, labels[token]) / np.sqrt(dot(sums, 1, sums, 1) + 1)
        for token in tokens:
            tally[text.words[token]] = 0


def quote(
    corpus: Sequence[Sentence],
    vocabulary: Vocabulary,
    text: Text,
    labels: np.ndarray,
    fits: np.ndarray,
    shape: tuple[int, int],
    language: str,
) -> Quotes:
    """The best sentences for each row of `labels`. `fits` says how typical each token is of its sense, or is empty."""
    tokens = np.full(shape, -1, np.int64)
    _keep_best(text, labels, fits, np.full(shape, -np.inf), tokens)
    found = np.unique(tokens[tokens >= 0])
    by_sentence = defaultdict(list)
    for token, sentence in zip(
        found.tolist(), (np.searchsorted(text.starts, found, "right") - 1).tolist(), strict=True
    ):
        by_sentence[sentence].append(token - text.starts[sentence])
    lengths = np.diff(text.starts)
    numbers: dict[str, int] = {}
    places = [
        numbers.setdefault(part, len(numbers))
        for sentence, positions in by_sentence.items()
        for part in _parts(corpus[sentence], positions, lengths[sentence], vocabulary, language)
    ]
    return Quotes(list(numbers), np.where(tokens >= 0, np.array([*places, -1])[np.searchsorted(found, tokens)], -1))


def _parts(sentence: Sentence, positions: list[int], length: int, vocabulary: Vocabulary, language: str) -> list[str]:
    """What to quote for each of some known words of a sentence that has `length` of them."""
    if length <= LONGEST:
        return [sentence.strip() if isinstance(sentence, str) else " ".join(sentence)] * len(positions)
    known = [place for place, word in enumerate(tokenize(sentence, language)) if word in vocabulary.index]
    ranges = [(known[max(at - BEST_LENGTH // 2, 0)], known[min(at + BEST_LENGTH // 2, length - 1)]) for at in positions]
    if not isinstance(sentence, str):
        return [f"… {' '.join(list(sentence)[first : last + 1])} …" for first, last in ranges]
    offsets = spans(sentence, language)
    return [f"… {sentence[offsets[first][0] : offsets[last][1]]} …" for first, last in ranges]


@kernel
def _keep_best(text: Text, labels: np.ndarray, fits: np.ndarray, scores: np.ndarray, tokens: np.ndarray) -> None:
    """Each sense's row stays sorted, with the best first, and has one token of a sentence at most."""
    for sentence in range(text.starts.size - 1):
        start, end = text.starts[sentence], text.starts[sentence + 1]
        for token in range(start, end):
            sense = labels[token]
            score = (fits[token] if fits.size else 0) - LENGTH_COST * abs(min(end - start, LONGEST) - BEST_LENGTH)
            if score > scores[sense, -1] and not _any_from(tokens[sense], start):
                insert(token, score, tokens[sense], scores[sense])


@inlined
def _any_from(tokens: np.ndarray, start: int) -> bool:
    found = False
    for place in range(tokens.size):
        found |= tokens[place] >= start
    return found
