"""Correlations on the data and on all its bootstrap resamples at once. A resample is a row of `weights`."""

from collections.abc import Iterator

import numpy as np

from kugiri._core.kernels import kernel
from kugiri.evaluation.resampling import totals

AT_ONCE = 128  # resamples. Their ranks must fit in the processor's cache.


def pearson(x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    x, y = (values - np.median(values) for values in (x.astype(np.float64), y.astype(np.float64)))
    size, sum_x, sum_y, xx, yy, xy = totals(np.column_stack([np.ones(len(x)), x, y, x * x, y * y, x * y]), weights).T
    spread_x, spread_y = xx - sum_x**2 / size, yy - sum_y**2 / size
    varies = (spread_x > 1e-12 * xx) & (spread_y > 1e-12 * yy)
    return (xy - sum_x * sum_y / size) / np.sqrt(np.where(varies, spread_x * spread_y, np.nan))


def spearman(x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    x, y = _levels(x), _levels(y)
    sums = [_rank_products(x, y, counts) for counts in _blocks(weights)]
    xx, yy, xy = np.concatenate(sums, axis=1)
    return xy / np.sqrt(np.where(xx * yy > 0, xx * yy, np.nan))


def auc(x: np.ndarray, members: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The chance that a member scores above another item, from the members' ranks as in Mann and Whitney's test."""
    x, sums = _levels(x), []
    for counts in _blocks(weights):
        sums.append(np.sum(_ranks(x, counts)[x[members]] * counts[members], axis=0, dtype=np.float64))
    pairs = totals(members, weights) * totals(~members, weights)
    return 0.5 + np.concatenate(sums) / np.where(pairs > 0, pairs, np.nan)


def _blocks(weights: np.ndarray) -> Iterator[np.ndarray]:
    """(items, resamples), so that a kernel's inner loop runs over resamples."""
    for first in range(0, len(weights), AT_ONCE):
        yield np.ascontiguousarray(weights[first : first + AT_ONCE].T)


def _levels(values: np.ndarray) -> np.ndarray:
    # The cosine of a vector with itself is 1 give or take rounding, so values that agree in six digits must tie.
    values = values.astype(np.float64)
    scale = 10 ** np.ceil(np.log10(np.maximum(np.abs(values), 1e-300)))
    return np.unique(np.round(values / scale, 6) * scale, return_inverse=True)[1]


def _rank_products(x: np.ndarray, y: np.ndarray, counts: np.ndarray) -> np.ndarray:
    sums = np.zeros((3, counts.shape[1]))
    _add_products(x, y, _ranks(x, counts), _ranks(y, counts), counts, sums)
    return sums


def _ranks(levels: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """(levels, resamples): each level's rank less the mean rank. Tied items share the middle of their ranks."""
    ranks = np.zeros((levels.max() + 1, counts.shape[1]), np.float32)
    _fill_ranks(levels, counts, ranks, np.zeros(counts.shape[1], np.float32))
    return ranks


@kernel
def _fill_ranks(levels: np.ndarray, counts: np.ndarray, ranks: np.ndarray, below: np.ndarray) -> None:
    half = np.float32(0.5)
    for item in range(levels.size):
        tied, drawn = ranks[levels[item]], counts[item]
        for r in range(drawn.size):
            tied[r] += np.float32(drawn[r])
            below[r] -= half * np.float32(drawn[r])
    for level in range(len(ranks)):
        tied = ranks[level]
        for r in range(tied.size):
            tied[r], below[r] = below[r] + half * tied[r], below[r] + tied[r]


@kernel
def _add_products(
    x: np.ndarray, y: np.ndarray, ranks_x: np.ndarray, ranks_y: np.ndarray, counts: np.ndarray, sums: np.ndarray
) -> None:
    xx, yy, xy = sums[0], sums[1], sums[2]
    for item in range(x.size):
        drawn, left, right = counts[item], ranks_x[x[item]], ranks_y[y[item]]
        for r in range(drawn.size):
            times, a, b = np.float64(drawn[r]), np.float64(left[r]), np.float64(right[r])
            xx[r] += times * a * a
            yy[r] += times * b * b
            xy[r] += times * a * b
