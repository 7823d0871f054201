"""Interpolated modified Kneser-Ney estimation (Chen and Goodman 1999), as KenLM does it (Heafield et al. 2013)."""

from typing import NamedTuple

import numpy as np

from kugiri._core.kernels import Array
from kugiri.translation.language_model.ngrams import EMPTY, NGrams
from kugiri.translation.vocabulary import END, START, UNKNOWN, Rows

FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)  # KenLM's, for a text too small to give its own


class Smoothed(NamedTuple):
    ngrams: NGrams
    discounts: list[tuple[float, ...]]  # for each order, of the counts 1, 2, and 3 or more
    fell_back: list[int]  # the orders that took FALLBACK_DISCOUNTS


def estimate(sentences: Rows, order: int) -> Smoothed:
    context, word, shorter, length, counts = _count(sentences, order)

    # Below the top order, an n-gram counts the different words seen before it, unless nothing can stand there.
    extensions = np.bincount(shorter[1:], minlength=len(word))
    counts = np.where(extensions > 0, extensions, counts)
    is_start = (length == 1) & (word == START)
    counts[is_start] = 0

    probability, backoff = np.zeros(len(word)), np.ones(len(word))
    probability[EMPTY] = 1 / (np.count_nonzero(length == 1) - 1)  # uniform over all but the start mark
    discounts, fell_back = [], []
    for n in range(1, order + 1):
        here = np.flatnonzero(length == n)
        estimated = _discounts(counts[here])
        discounts.append(estimated or FALLBACK_DISCOUNTS)
        if estimated is None:
            fell_back.append(n)
        discount = np.array([0, *discounts[-1]])[np.minimum(counts[here], 3)]
        totals = np.bincount(context[here], counts[here], len(word))
        np.divide(np.bincount(context[here], discount, len(word)), totals, out=backoff, where=totals > 0)
        probability[here] = (counts[here] - discount) / totals[context[here]]
        probability[here] += backoff[context[here]] * probability[shorter[here]]
    probability[is_start] = probability[EMPTY] = backoff[EMPTY] = 1
    logs = np.log([probability, backoff]).astype(np.float32)
    return Smoothed(NGrams(context, word, shorter, logs[0], logs[1]), discounts, fell_back)


def _count(sentences: Rows, order: int) -> tuple[Array, Array, Array, Array, Array]:
    """Each distinct n-gram's context, last word, suffix, length and count, shortest first."""
    marks = np.repeat(sentences.starts, 2)[1:-1]
    text = np.insert(sentences.values, marks, np.tile([START, END], len(marks) // 2))
    text = np.append(UNKNOWN, text).astype(np.int64)  # the unknown word is a unigram that was never seen

    columns = [np.zeros((5, 1), np.int64)]
    ending_at, positions = np.full(len(text), EMPTY), np.arange(len(text))
    size = 1
    for n in range(1, order + 1):
        keys = ending_at[positions - 1] << 32 | text[positions]
        keys, first, numbers, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
        words = keys & 0xFFFFFFFF
        counts[words == UNKNOWN] = 0
        columns.append(np.stack([keys >> 32, words, ending_at[positions[first]], np.full(len(keys), n), counts]))
        ending_at[positions] = numbers + size
        size += len(keys)
        positions = positions[(text[positions] != END) & (text[positions] != UNKNOWN)] + 1
    context, word, shorter, length, counts = np.concatenate(columns, axis=1).astype(np.int32)
    return context, word, shorter, length, counts


def _discounts(counts: Array) -> tuple[float, ...] | None:
    """Equation 26 of Chen and Goodman, or None where it gives no usable discounts."""
    n = np.bincount(np.minimum(counts, 5), minlength=6).tolist()
    if not all(n[1:4]):
        return None
    y = n[1] / (n[1] + 2 * n[2])
    discounts = tuple(k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3))
    return discounts if min(discounts) > 0 else None
