"""Correlations on the data and on all its bootstrap resamples at once. A resample is a row of `weights`."""

import numpy as np

from kugiri._core.kernels import kernel


def pearson(x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return _pearson_rows(x.astype(np.float64), y.astype(np.float64), weights)


def spearman(x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return _spearman_rows(_levels(x), _levels(y), weights)


def mean_rank(x: np.ndarray, members: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The members' mean rank among all, from 0 (lowest) to 1."""
    return _mean_rank_rows(_levels(x), members, weights)


def _levels(values: np.ndarray) -> np.ndarray:
    # The cosine of a vector with itself is 1 give or take rounding, so values that agree in six digits must tie.
    values = values.astype(np.float64)
    scale = 10 ** np.ceil(np.log10(np.maximum(np.abs(values), 1e-300)))
    return np.unique(np.round(values / scale, 6) * scale, return_inverse=True)[1]


@kernel
def _pearson(x: np.ndarray, y: np.ndarray, counts: np.ndarray) -> float:
    size = mean_x = mean_y = xx = yy = xy = 0.0
    for i in range(x.size):
        size += counts[i]
        mean_x += counts[i] * (x[i] - x[0])
        mean_y += counts[i] * (y[i] - y[0])
    for i in range(x.size):
        gap_x, gap_y = x[i] - x[0] - mean_x / size, y[i] - y[0] - mean_y / size
        xx += counts[i] * gap_x * gap_x
        yy += counts[i] * gap_y * gap_y
        xy += counts[i] * gap_x * gap_y
    return xy / np.sqrt(xx * yy)


@kernel(allocates=True)
def _ranks(levels: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Tied items share the middle of their ranks."""
    tied = np.zeros(levels.size)
    for i in range(levels.size):
        tied[levels[i]] += counts[i]
    below, ranks = 0.0, np.empty(levels.size)
    for level in range(levels.size):
        tied[level], below = below + tied[level] / 2, below + tied[level]
    for i in range(levels.size):
        ranks[i] = tied[levels[i]]
    return ranks


@kernel(allocates=True)
def _pearson_rows(x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return np.array([_pearson(x, y, counts) for counts in weights])


@kernel(allocates=True)
def _spearman_rows(x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return np.array([_pearson(_ranks(x, counts), _ranks(y, counts), counts) for counts in weights])


@kernel(allocates=True)
def _mean_rank_rows(levels: np.ndarray, members: np.ndarray, weights: np.ndarray) -> np.ndarray:
    result = np.empty(len(weights))
    for row, counts in enumerate(weights):
        ranks, summed, size = _ranks(levels, counts), 0.0, 0.0
        for i in np.flatnonzero(members):
            summed += counts[i] * ranks[i]
            size += counts[i]
        result[row] = summed / size / levels.size
    return result
