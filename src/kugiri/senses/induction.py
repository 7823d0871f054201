"""The improved method's senses: one good vector for each word first, and then clusters of its wide contexts.

NP-MSSG splits a word's tokens among its senses before any vector means anything, and each sense then learns from only
its share. Here a sense is its word's vector, moved toward the contexts that set the sense apart.
"""

from typing import NamedTuple

import numpy as np

from kugiri._core.kernels import inlined, kernel
from kugiri._core.progress import progress
from kugiri.senses.clustering import Uses, find_senses, sums_of
from kugiri.senses.contexts import SMOOTHING, Inventory, Neighbours, Space, gather, weighted_sum
from kugiri.senses.simd import LANES, dot, fetch_rows, load, pad, padded, splat, store
from kugiri.senses.vectors import unit, word_weights
from kugiri.senses.vocabulary import Text

FEWEST_TO_DIVIDE = 40  # tokens
MOST_TOKENS = 2000  # of a word are clustered, spread evenly over the corpus
UNRELATED = 0.3  # the weight of a neighbour that is no commoner near the word than anywhere else
LEAST_LEANING = 0.17  # the length of a word's mean context. Under it, the word stands anywhere, and has one sense.
SHIFT = 1.5  # how far a sense's contexts move it at a `sense_weight` of 1


class Places(NamedTuple):
    tokens: np.ndarray
    sentences: np.ndarray


class Weighing(NamedTuple):
    """What a word's neighbours are weighed with. One matrix serves both kinds of context, to spare the cache."""

    words: np.ndarray  # (words, width), of length 1
    centres: np.ndarray  # (2, width): the corpus's mean word, weighted by rarity and plain
    shares: np.ndarray  # (words,) of the corpus
    rarity: np.ndarray  # (words,) the weight in a context
    distances: np.ndarray  # (words,) from the plain centre
    # Working memory.
    tally: np.ndarray  # (words,) each neighbour's count until it is weighed, and otherwise 0
    weights: np.ndarray  # (words, 2) each neighbour's in the focused and in the kindred context

    @classmethod
    def of(cls, words: np.ndarray, counts: np.ndarray) -> "Weighing":
        rarity = word_weights(counts, counts.sum(), SMOOTHING)
        centres = pad(np.array([np.einsum("w,wd->d", part / part.sum(), words) for part in (rarity * counts, counts)]))
        distances = np.maximum(np.linalg.norm(words - centres[1], axis=1), 1e-6)
        working = np.zeros(len(words), np.int32), np.zeros((len(words), 2), np.float32)
        return cls(pad(words), centres, counts / counts.sum(), rarity, distances, *working)


def induce(
    text: Text, words: np.ndarray, counts: np.ndarray, reach: int, most: np.ndarray, merge_from: float, seed: int
) -> tuple[Inventory, np.ndarray]:
    """Every word's senses, up to its `most`, and how each sense's mean context differs from its word's."""
    width = words.shape[1]
    space = Space.of(words, counts, reach)
    near = Neighbours.of(space)
    weighing = Weighing.of(words, counts)
    wanted = np.where((counts >= FEWEST_TO_DIVIDE) & (most > 1), np.minimum(counts, MOST_TOKENS), 0)
    starts, places = sample(text, text.words, counts, wanted)
    room = Uses(padded(MOST_TOKENS, width), padded(MOST_TOKENS, width), np.empty((MOST_TOKENS, 2), np.int32))
    sizes = [np.ones(1)] * len(counts)
    means = [np.zeros((1, width), np.float32)] * len(counts)
    for word in progress(np.flatnonzero(wanted), label="finding senses", unit="word"):
        own = Places(*(part[starts[word] : starts[word + 1]] for part in places))
        uses = Uses(*(part[: wanted[word]] for part in room))
        _read_uses(text, own, space, weighing, near, uses)
        generator = np.random.default_rng([seed, word])
        labels = find_senses(uses, words[word], weighing.rarity, most[word], merge_from, generator)
        if not labels.any():
            continue
        plain = padded(len(labels), width)
        _plain_contexts(text, own, space, near, plain)
        if np.linalg.norm(plain.mean(axis=0)) > LEAST_LEANING:
            sizes[word] = np.bincount(labels) / len(labels)
            means[word] = sums_of(plain, labels) / np.bincount(labels)[:, None].astype(np.float32)
    offsets = np.concatenate([[0], np.cumsum(list(map(len, sizes)))])
    share = np.concatenate(sizes)
    mean = np.concatenate(means)
    usual = np.add.reduceat(mean * share[:, None].astype(np.float32), offsets[:-1])
    return Inventory(offsets, pad(unit(mean)), np.log(share)), mean - np.repeat(usual, np.diff(offsets), axis=0)


def sense_vectors(words: np.ndarray, offsets: np.ndarray, shifts: np.ndarray, sense_weight: float) -> np.ndarray:
    return unit(np.repeat(words, np.diff(offsets), axis=0) + np.float32(SHIFT * sense_weight) * shifts)


def sample(text: Text, kinds: np.ndarray, counts: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, Places]:
    """So many tokens of each kind, spread evenly over the corpus. Kind k's places begin at `starts[k]`."""
    starts = np.concatenate([[0], np.cumsum(wanted)])
    places = Places(np.empty(starts[-1], np.int64), np.empty(starts[-1], np.int64))
    _sample(text, kinds, counts, starts, np.zeros(len(counts), np.int64), places)
    return starts, places


@kernel
def _sample(
    text: Text, kinds: np.ndarray, counts: np.ndarray, starts: np.ndarray, seen: np.ndarray, places: Places
) -> None:
    """A kind's tokens are cut into as many runs as it has places, and each run's last is kept."""
    for sentence in range(text.starts.size - 1):
        for token in range(text.starts[sentence], text.starts[sentence + 1]):
            kind = kinds[token]
            wanted = starts[kind + 1] - starts[kind]
            if wanted:
                place = starts[kind] + seen[kind] * wanted // counts[kind]
                places.tokens[place] = token
                places.sentences[place] = sentence
                seen[kind] += 1


@kernel
def _read_uses(text: Text, places: Places, space: Space, weighing: Weighing, near: Neighbours, uses: Uses) -> None:
    """Fill `uses` for one word."""
    word = text.words[places.tokens[0]]
    total = 0
    for row in range(places.tokens.size):
        for k in range(gather(text, places.sentences[row], places.tokens[row], space, near)):
            weighing.tally[near.words[k]] += 1
            total += 1
    for row in range(places.tokens.size):
        sentence = places.sentences[row]
        token = places.tokens[row]
        count = gather(text, sentence, token, space, near)
        for other in near.words[:count]:
            fetch_rows(weighing.words, other, other + (weighing.tally[other] > 0))
        for other in near.words[:count]:
            if weighing.tally[other]:
                _weigh(weighing, word, other, total)
        _sum_both(weighing, near, count, uses, row)
        uses.beside[row, 0] = text.words[token - 1] if token > text.starts[sentence] else -1
        uses.beside[row, 1] = text.words[token + 1] if token + 1 < text.starts[sentence + 1] else -1


@inlined
def _weigh(weighing: Weighing, word: int, other: int, total: int) -> None:
    """`total` is the count of all the word's neighbours."""
    information = np.log((weighing.tally[other] + 1) / (total * weighing.shares[other] + 1))
    cosine = dot(weighing.words, word, weighing.words, other)
    weighing.weights[other, 0] = (max(information, 0) + UNRELATED) * weighing.rarity[other]
    weighing.weights[other, 1] = max(cosine, 0) ** 2 / weighing.distances[other]
    weighing.tally[other] = 0


@inlined
def _sum_both(weighing: Weighing, near: Neighbours, count: int, uses: Uses, row: int) -> None:
    for d in range(0, weighing.words.shape[1], LANES):
        focused_centre = load(weighing.centres, 0, d)
        kindred_centre = load(weighing.centres, 1, d)
        focused = kindred = splat(0.0)
        for k in range(count):
            other = np.uint32(near.words[k])
            vector = load(weighing.words, other, d)
            focused += splat(near.weights[k] * weighing.weights[other, 0]) * (vector - focused_centre)
            kindred += splat(near.weights[k] * weighing.weights[other, 1]) * (vector - kindred_centre)
        store(uses.focused, row, d, focused)
        store(uses.kindred, row, d, kindred)
    _normalise(uses.focused, row)
    _normalise(uses.kindred, row)


@kernel
def _plain_contexts(text: Text, places: Places, space: Space, near: Neighbours, result: np.ndarray) -> None:
    """The contexts that new text will be labelled by, at length 1."""
    for row in range(places.tokens.size):
        count = gather(text, places.sentences[row], places.tokens[row], space, near)
        weighted_sum(space.vectors, near, count, result, row)
        _normalise(result, row)


@inlined
def _normalise(matrix: np.ndarray, row: int) -> None:
    scale = splat(1 / max(np.sqrt(dot(matrix, row, matrix, row)), 1e-15))
    for d in range(0, matrix.shape[1], LANES):
        store(matrix, row, d, load(matrix, row, d) * scale)
