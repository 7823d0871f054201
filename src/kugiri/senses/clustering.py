"""Finding the senses among one word's contexts: too many clusters first, and then merging those that are alike."""

import numpy as np

from kugiri._core.kernels import kernel
from kugiri.senses.contexts import CONCENTRATION
from kugiri.senses.simd import LANES, dot, load, store

FIRST_CLUSTERS = 10
TOKENS_PER_CLUSTER = 20
ROUNDS, LAST_ROUNDS = 8, 2  # of k-means before the merging, and with the senses' shares as a prior after it
FEWEST_TOKENS, LEAST_SHARE = 15, 0.05  # of a sense
DOUBT = 0.7  # two clusters count as more alike where either rests on little evidence
# A cluster is a mere topic, which any word could stand in, if its cosine with its word and its mean's length are lower.
LEAST_TIE, TIGHT = 0.3, 0.6


def find_senses(
    contexts: np.ndarray, word: np.ndarray, most: int, merge_from: float, generator: np.random.Generator
) -> np.ndarray:
    """A sense for each context, which is a row of length 1. The commonest sense is 0."""
    clusters = int(np.clip(len(contexts) // TOKENS_PER_CLUSTER, 1, max(FIRST_CLUSTERS, 2 * most)))
    labels = generator.integers(clusters, size=len(contexts))
    for _ in range(ROUNDS):
        before, labels = labels, nearest(contexts, sums_of(contexts, labels))
        if np.array_equal(before, labels):
            break
    while True:
        labels = _by_size(labels)
        sums, sizes = sums_of(contexts, labels), np.bincount(labels)
        if len(sizes) == 1:
            return labels
        alike = likeness(sums, sizes)
        alike_enough = alike.max() >= merge_from
        weak = [] if alike_enough else _weak(sums, sizes, word)
        if alike_enough or (len(sizes) > most and not weak):
            kept, merged = np.unravel_index(alike.argmax(), alike.shape)
            labels[labels == merged] = kept
        elif weak:
            dropped, barred = labels == weak[-1], np.where(np.arange(len(sizes)) == weak[-1], -np.inf, 0)
            labels[dropped] = nearest(contexts[dropped], sums, barred)
        else:
            break
    for _ in range(LAST_ROUNDS):
        labels = _by_size(nearest(contexts, sums_of(contexts, labels), np.log(np.bincount(labels)) / CONCENTRATION))
    return labels


def likeness(sums: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The cosine of each two clusters' true means, with a margin for doubt.

    A sum's squared length holds each context's product with itself, which is noise and would set small clusters apart.
    """
    products = np.einsum("id,jd->ij", sums, sums)
    lengths = np.sqrt(np.maximum(np.diag(products) - sizes, 1e-3))
    alike = products / np.outer(lengths, lengths) + DOUBT / np.minimum.outer(lengths, lengths)
    np.fill_diagonal(alike, -np.inf)
    return alike


def _weak(sums: np.ndarray, sizes: np.ndarray, word: np.ndarray) -> list[int]:
    """The clusters that cannot be a sense: too small, or loose and hardly tied to their word."""
    small = sizes < max(FEWEST_TOKENS, LEAST_SHARE * sizes.sum())
    lengths = np.sqrt(np.einsum("sd,sd->s", sums, sums))
    topics = (np.einsum("sd,d->s", sums, word) < LEAST_TIE * lengths) & (lengths < TIGHT * sizes)
    return np.flatnonzero(small | topics).tolist()


def sums_of(contexts: np.ndarray, labels: np.ndarray) -> np.ndarray:
    sums = np.zeros((labels.max() + 1, contexts.shape[1]), np.float32)
    _add_up(contexts, labels, sums)
    return sums


def nearest(contexts: np.ndarray, sums: np.ndarray, bonus: np.ndarray | None = None) -> np.ndarray:
    """For each context, the cluster whose cosine with it, plus its bonus, is highest."""
    labels = np.zeros(len(contexts), np.int64)
    _nearest(contexts, sums, np.zeros(len(sums)) if bonus is None else bonus, np.empty(len(sums)), labels)
    return labels


def _by_size(labels: np.ndarray) -> np.ndarray:
    """Renumbered from the largest cluster, with no gaps."""
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]


@kernel
def _add_up(contexts: np.ndarray, labels: np.ndarray, sums: np.ndarray) -> None:
    for row in range(len(contexts)):
        for d in range(0, contexts.shape[1], LANES):
            store(sums, labels[row], d, load(sums, labels[row], d) + load(contexts, row, d))


@kernel
def _nearest(contexts: np.ndarray, sums: np.ndarray, bonus: np.ndarray, scales: np.ndarray, labels: np.ndarray) -> None:
    for cluster in range(len(sums)):
        scales[cluster] = 1 / max(np.sqrt(dot(sums, cluster, sums, cluster)), 1e-15)
    for row in range(len(contexts)):
        best = -np.inf
        for cluster in range(len(sums)):
            score = dot(contexts, row, sums, cluster) * scales[cluster] + bonus[cluster]
            if score > best:
                labels[row], best = cluster, score
