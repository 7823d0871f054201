"""Finding the senses among one word's contexts: too many clusters, merged while they are alike, and then a test.

Any word stands in many topics, so its contexts always fall into clusters. Two clusters are two senses only if they are
much nearer to the word than to each other, above all in the word's kindred that stand near it: the "loan" or the
"shore" beside "bank". The kindred of "because" are the same in every topic. The constants were chosen on half of
CoarseWSD-20's words, of the stop words and of WordNet's one-sense nouns.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from kugiri._core.kernels import inlined, kernel
from kugiri.senses.contexts import CONCENTRATION
from kugiri.senses.simd import LANES, dot, dots, load, splat, store

FIRST_CLUSTERS = 12
TOKENS_PER_CLUSTER = 15
ROUNDS, LAST_ROUNDS = 7, 2  # of k-means before the merging, and with the senses' shares as a prior after it
FEWEST_TOKENS, LEAST_SHARE = 10, 0.05  # of a sense
# Merging. Two clusters count as less alike where both are closely tied to their word, and where both are large.
KINDRED_IN_MERGING = 0.25
USUAL_TIE, TIE_WEIGHT = 0.45, 0.4
USUAL_SHARE, SHARE_WEIGHT = 0.15, 0.02
# The test.
KINDRED_IN_TEST = 0.65
GREATER_TIE_WEIGHT = 0.5
MARGIN = 0.2
DOUBT = 8.0  # divided by the smaller cluster's tokens: k-means finds a pattern in any few
# "New York" and "Lloyd Webber" are no senses, and the words right beside them give them away.
SET_PHRASE = 0.2  # of a cluster's tokens have the same rare word on one side
LEAST_OVERLAP, OVERLAP_WEIGHT = 0.25, 2.0  # of two clusters' words on either side; less counts against them


class Uses(NamedTuple):
    """Some tokens of one word. A context has length 1, or 0 if it is empty."""

    focused: np.ndarray  # (tokens, width): a neighbour counts by its mutual information with the word
    kindred: np.ndarray  # (tokens, width): a neighbour counts by its squared cosine with the word
    beside: np.ndarray  # (tokens, 2) int32: the words before and after, or -1


class Summary(NamedTuple):
    """All that merging needs to know, so that it never goes back to the tokens."""

    focused: np.ndarray  # (clusters, clusters), the products of their summed contexts
    kindred: np.ndarray  # (clusters, clusters), the same
    with_word: np.ndarray  # (clusters,) the product of the focused sum with the word's vector
    sizes: np.ndarray  # (clusters,); 0 once merged into another

    @classmethod
    def of(cls, uses: Uses, labels: np.ndarray, word: np.ndarray) -> "Summary":
        focused = sums_of(uses.focused, labels).astype(np.float64)
        kindred = sums_of(uses.kindred, labels).astype(np.float64)
        return cls(_products(focused), _products(kindred), np.einsum("id,d->i", focused, word), np.bincount(labels))


def find_senses(
    uses: Uses, word: np.ndarray, rarity: np.ndarray, most: int, merge_from: float, generator: np.random.Generator
) -> np.ndarray:
    """A sense for each use. The commonest sense is 0. `rarity` has each word's weight, from 0 to 1."""
    contexts = uses.focused
    clusters = min(len(contexts) // TOKENS_PER_CLUSTER, max(FIRST_CLUSTERS, 2 * most))
    seeds = generator.choice(len(contexts), max(clusters, 1), replace=False)
    labels = np.zeros(len(contexts), np.int64)
    _nearest_seeds(contexts, seeds, np.empty(len(seeds), np.float32), labels)
    k_means(contexts, labels, ROUNDS, prior=0)
    owners = np.arange(labels.max() + 1)
    _merge(Summary.of(uses, labels, word), most, merge_from, owners)
    labels = _by_size(owners[labels])
    if not labels.any():
        return labels
    k_means(contexts, labels, LAST_ROUNDS, prior=1 / CONCENTRATION)
    labels = _by_size(labels)
    return labels if is_ambiguous(uses, labels, word, rarity) else np.zeros_like(labels)


def is_ambiguous(uses: Uses, labels: np.ndarray, word: np.ndarray, rarity: np.ndarray) -> bool:
    """Whether any two clusters are far enough apart to be senses.

    It judges the word as a whole. To drop the clusters that fail would force their tokens into a wrong sense.
    """
    clusters = Summary.of(uses, labels, word)
    room = {}  # by which each pair passes
    for first, second in combinations(np.flatnonzero(clusters.sizes).tolist(), 2):
        lesser, greater = sorted((tie(clusters, first), tie(clusters, second)))
        alike = likeness(clusters, first, second, KINDRED_IN_TEST) + DOUBT / clusters.sizes[second]
        room[first, second] = lesser + GREATER_TIE_WEIGHT * greater - alike - MARGIN
    if max(room.values(), default=0) <= 0:
        return False
    overlap, is_phrase = _words_beside(uses.beside, labels, rarity)
    return any(
        spare > OVERLAP_WEIGHT * max(LEAST_OVERLAP - overlap[pair], 0)
        for pair, spare in room.items()
        if not is_phrase[list(pair)].any()
    )


def _words_beside(beside: np.ndarray, labels: np.ndarray, rarity: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How far each two clusters' adjacent words overlap, on the side where that is less; and which are set phrases."""
    sizes = np.bincount(labels)
    overlap = np.full((len(sizes), len(sizes)), np.inf)
    is_phrase = np.zeros(len(sizes), bool)
    for side in beside.T:
        words, columns = np.unique(side, return_inverse=True)
        counts = np.zeros((len(sizes), len(words)))
        np.add.at(counts, (labels, columns), 1)
        is_phrase |= (counts * np.where(words < 0, 0, rarity[words])).max(axis=1) >= SET_PHRASE * sizes
        weighted = counts / np.sqrt(counts.sum(axis=0))
        products = np.einsum("iw,jw->ij", weighted, counts)
        noise = weighted.sum(axis=1)  # each token's product with itself
        lengths = np.sqrt(np.maximum(np.diag(products) - noise, 0.05 * noise + 1e-9))
        overlap = np.minimum(overlap, products / np.outer(lengths, lengths))
    return overlap, is_phrase


@kernel
def likeness(clusters: Summary, first: int, second: int, kindred_share: float) -> float:
    """A weighted mean of two clusters' cosines in the two kinds of context."""
    focused = _true_cosine(clusters.focused, clusters.sizes, first, second)
    kindred = _true_cosine(clusters.kindred, clusters.sizes, first, second)
    return (1 - kindred_share) * focused + kindred_share * kindred


@kernel
def tie(clusters: Summary, own: int) -> float:
    """The cosine of a cluster's mean context with its word."""
    return clusters.with_word[own] / np.sqrt(max(clusters.focused[own, own], 1e-9))


@inlined
def _true_cosine(products: np.ndarray, sizes: np.ndarray, first: int, second: int) -> float:
    """A sum's squared length holds each context's product with itself, which is noise and sets small clusters apart."""
    first_square = max(products[first, first] - sizes[first], 1e-3)
    second_square = max(products[second, second] - sizes[second], 1e-3)
    return products[first, second] / np.sqrt(first_square * second_square)


@kernel
def _merge(clusters: Summary, most: int, merge_from: float, owners: np.ndarray) -> None:
    """Join the likest two while they are alike enough, one is too small, or there are too many."""
    sizes = clusters.sizes
    least = max(FEWEST_TOKENS, LEAST_SHARE * sizes.sum())
    while True:
        left = smallest = 0
        for own in range(sizes.size):
            if sizes[own] and (not left or sizes[own] < sizes[smallest]):
                smallest = own
            left += sizes[own] > 0
        if left == 1:
            return
        kept, merged, alike = _likest(clusters, 0, sizes.size)
        if alike < merge_from and sizes[smallest] < least:
            kept, merged, _ = _likest(clusters, smallest, smallest + 1)
        elif alike < merge_from and left <= most:
            return
        _join(clusters, kept, merged, owners)


@inlined
def _likest(clusters: Summary, start: int, end: int) -> tuple[int, int, float]:
    """The likest pair of which one lies from `start` up to `end`, and how alike they are."""
    sizes = clusters.sizes
    tokens = sizes.sum()
    best = (0, 0, -np.inf)
    for first in range(start, end):
        for second in range(sizes.size):
            if first == second or not sizes[first] or not sizes[second]:
                continue
            alike = likeness(clusters, first, second, KINDRED_IN_MERGING)
            alike -= TIE_WEIGHT * (min(tie(clusters, first), tie(clusters, second)) - USUAL_TIE)
            alike -= SHARE_WEIGHT * np.log(min(sizes[first], sizes[second]) / tokens / USUAL_SHARE)
            if alike > best[2]:
                best = (first, second, alike)
    return best


@inlined
def _join(clusters: Summary, kept: int, merged: int, owners: np.ndarray) -> None:
    for products in (clusters.focused, clusters.kindred):
        for other in range(owners.size):
            products[kept, other] += products[merged, other]
        for other in range(owners.size):
            products[other, kept] += products[other, merged]
    clusters.with_word[kept] += clusters.with_word[merged]
    clusters.sizes[kept] += clusters.sizes[merged]
    clusters.sizes[merged] = 0
    for own in range(owners.size):
        if owners[own] == merged:
            owners[own] = kept


def _products(sums: np.ndarray) -> np.ndarray:
    return np.einsum("id,jd->ij", sums, sums)


def sums_of(contexts: np.ndarray, labels: np.ndarray) -> np.ndarray:
    sums = np.zeros((labels.max() + 1, contexts.shape[1]), np.float32)
    _add_up(contexts, labels, sums)
    return sums


def k_means(contexts: np.ndarray, labels: np.ndarray, rounds: int, prior: float) -> None:
    """Move each context, in `labels`, to the cluster whose cosine with it plus `prior` * log size is highest."""
    sums = sums_of(contexts, labels)
    scores = np.empty((2, len(sums)), np.float32)
    _k_means(contexts, labels, rounds, prior, sums, np.bincount(labels), sums.copy(), np.arange(len(sums)), scores)


def _by_size(labels: np.ndarray) -> np.ndarray:
    """Renumbered from the largest cluster, with no gaps."""
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]


@kernel
def _add_up(contexts: np.ndarray, labels: np.ndarray, sums: np.ndarray) -> None:
    for row in range(len(contexts)):
        for d in range(0, contexts.shape[1], LANES):
            store(sums, labels[row], d, load(sums, labels[row], d) + load(contexts, row, d))


@kernel
def _nearest_seeds(contexts: np.ndarray, seeds: np.ndarray, cosines: np.ndarray, labels: np.ndarray) -> None:
    for row in range(len(contexts)):
        dots(contexts, row, contexts, seeds, cosines)
        labels[row] = cosines.argmax()


@kernel
def _k_means(
    contexts: np.ndarray,
    labels: np.ndarray,
    rounds: int,
    prior: float,
    sums: np.ndarray,
    sizes: np.ndarray,
    centres: np.ndarray,
    clusters: np.ndarray,
    scores: np.ndarray,
) -> None:
    """The sums and sizes follow each move, and the centres stand still for a round."""
    cosines = scores[0]
    bonus = scores[1]
    for _ in range(rounds):
        for own in clusters:
            scale = splat(1 / max(np.sqrt(dot(sums, own, sums, own)), 1e-15))
            for d in range(0, sums.shape[1], LANES):
                store(centres, own, d, load(sums, own, d) * scale)
            bonus[own] = prior * np.log(sizes[own]) if sizes[own] else -np.inf
        moves = 0
        for row in range(len(contexts)):
            dots(contexts, row, centres, clusters, cosines)
            was = best = labels[row]
            for own in clusters:
                if cosines[own] + bonus[own] > cosines[best] + bonus[best]:
                    best = own
            if best == was:
                continue
            for d in range(0, sums.shape[1], LANES):
                store(sums, was, d, load(sums, was, d) - load(contexts, row, d))
                store(sums, best, d, load(sums, best, d) + load(contexts, row, d))
            sizes[was] -= 1
            sizes[best] += 1
            labels[row] = best
            moves += 1
        if not moves:
            return
