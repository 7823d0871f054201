"""The improved method's senses: one good vector for each word first, and then clusters of its wide contexts.

NP-MSSG splits a word's tokens among its senses before any vector means anything, and each sense then learns from only
its share. Here a sense is its word's vector, moved toward the contexts that set the sense apart.
"""

from typing import NamedTuple

import numpy as np

from kugiri._core.kernels import inlined, kernel
from kugiri._core.progress import progress
from kugiri.senses.clustering import TOKENS_PER_CLUSTER, find_senses, sums_of
from kugiri.senses.contexts import Inventory, Neighbours, Space, gather, weighted_sum
from kugiri.senses.simd import LANES, dot, load, pad, padded, splat, store
from kugiri.senses.vectors import unit
from kugiri.senses.vocabulary import Text

MOST_TOKENS = 2000  # of a word are clustered, spread evenly over the corpus
UNRELATED = 0.3  # the weight of a neighbour that is no commoner near the word than anywhere else
SHIFT = 3.0  # how far a sense's contexts move it at a `sense_weight` of 1


class Places(NamedTuple):
    tokens: np.ndarray
    sentences: np.ndarray


def induce(
    text: Text, words: np.ndarray, counts: np.ndarray, reach: int, most: np.ndarray, merge_from: float, seed: int
) -> tuple[Inventory, np.ndarray]:
    """Every word's senses, up to its `most`, and how each sense's mean context differs from its word's."""
    space, width, shares = Space.of(words, counts, reach), words.shape[1], counts / counts.sum()
    wanted = np.where((counts >= 2 * TOKENS_PER_CLUSTER) & (most > 1), np.minimum(counts, MOST_TOKENS), 0)
    starts = np.concatenate([[0], np.cumsum(wanted)])
    places = Places(np.empty(starts[-1], np.int64), np.empty(starts[-1], np.int64))
    _sample(text, counts, starts, np.zeros(len(counts), np.int64), places)
    near, tally = Neighbours.of(space), np.zeros(len(counts), np.float32)
    plain, focused = padded(MOST_TOKENS, width), padded(MOST_TOKENS, width)
    sizes, means = [np.ones(1)] * len(counts), [np.zeros((1, width), np.float32)] * len(counts)
    for word in progress(np.flatnonzero(wanted), label="finding senses", unit="word"):
        own = Places(*(part[starts[word] : starts[word + 1]] for part in places))
        _contexts(text, own, space, shares, near, tally, plain, focused)
        generator = np.random.default_rng([seed, word])
        labels = find_senses(focused[: wanted[word]], words[word], most[word], merge_from, generator)
        if labels.any():
            sizes[word] = np.bincount(labels) / len(labels)
            means[word] = sums_of(plain[: wanted[word]], labels) / np.bincount(labels)[:, None].astype(np.float32)
    offsets = np.concatenate([[0], np.cumsum(list(map(len, sizes)))])
    share, mean = np.concatenate(sizes), np.concatenate(means)
    usual = np.add.reduceat(mean * share[:, None].astype(np.float32), offsets[:-1])
    return Inventory(offsets, pad(unit(mean)), np.log(share)), mean - np.repeat(usual, np.diff(offsets), axis=0)


def sense_vectors(words: np.ndarray, offsets: np.ndarray, shifts: np.ndarray, sense_weight: float) -> np.ndarray:
    return unit(np.repeat(words, np.diff(offsets), axis=0) + np.float32(SHIFT * sense_weight) * shifts)


@kernel
def _sample(text: Text, counts: np.ndarray, starts: np.ndarray, seen: np.ndarray, places: Places) -> None:
    """Word w's tokens are cut into as many runs as it has places from `starts[w]` on, and each run's last is kept."""
    for sentence in range(text.starts.size - 1):
        for token in range(text.starts[sentence], text.starts[sentence + 1]):
            word = text.words[token]
            wanted = starts[word + 1] - starts[word]
            if wanted:
                place = starts[word] + seen[word] * wanted // counts[word]
                places.tokens[place], places.sentences[place] = token, sentence
                seen[word] += 1


@kernel
def _contexts(
    text: Text,
    places: Places,
    space: Space,
    shares: np.ndarray,
    near: Neighbours,
    tally: np.ndarray,
    plain: np.ndarray,
    focused: np.ndarray,
) -> None:
    """One word's contexts, of length 1. In `focused`, a neighbour also counts by its mutual information with the word.

    `tally` is all 0 before and after. It holds first each neighbour's count, and then its weight, negated.
    """
    total = 0
    for row in range(places.tokens.size):
        for k in range(gather(text, places.sentences[row], places.tokens[row], space, near)):
            tally[near.words[k]] += 1
            total += 1
    for row in range(places.tokens.size):
        count = gather(text, places.sentences[row], places.tokens[row], space, near)
        weighted_sum(space.vectors, near, count, plain, row)
        for k in range(count):
            other = near.words[k]
            if tally[other] > 0:
                tally[other] = -(max(np.log((tally[other] + 1) / (total * shares[other] + 1)), 0) + UNRELATED)
            near.weights[k] *= -tally[other]
        weighted_sum(space.vectors, near, count, focused, row)
        _normalise(plain, row)
        _normalise(focused, row)
    for row in range(places.tokens.size):
        for k in range(gather(text, places.sentences[row], places.tokens[row], space, near)):
            tally[near.words[k]] = 0


@inlined
def _normalise(matrix: np.ndarray, row: int) -> None:
    scale = splat(1 / max(np.sqrt(dot(matrix, row, matrix, row)), 1e-15))
    for d in range(0, matrix.shape[1], LANES):
        store(matrix, row, d, load(matrix, row, d) * scale)
