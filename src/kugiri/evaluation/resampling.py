"""Bootstrap intervals over test items and seeds.

A statistic travels as its *replicates*: its value on the data itself, then on each resample. Every system is given the
same resamples, so the difference of two systems' replicates is a paired comparison.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from kugiri._core.kernels import kernel
from kugiri._core.sampling import new_state, next_below

RESAMPLES = 10_000
TAIL = 0.025  # of the resamples lies beyond either end of an interval
AT_ONCE = 256  # resamples. Their sums must fit in the processor's cache.


class Estimate(NamedTuple):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


@lru_cache(32)
def weights(size: int, stream: int = 1) -> np.ndarray:
    """How often each of `size` things occurs in the data (row 0) and in each resample. Streams are independent."""
    counts = np.zeros((size, 1 + RESAMPLES), np.uint8)  # by item, so that a kernel's inner loop runs over resamples
    counts[:, 0] = 1
    _draw(counts, new_state(stream, size))
    return counts.T


@kernel
def _draw(counts: np.ndarray, state: np.ndarray) -> None:
    for resample in range(1, counts.shape[1]):
        for _ in range(len(counts)):
            counts[next_below(state, len(counts)), resample] += 1


def totals(values: ArrayLike, drawn: np.ndarray | None = None) -> np.ndarray:
    """The replicates of the sum of a value, or of a row of values, for each item. `drawn` stands in for `weights`."""
    values = np.asarray(values, float)
    counts = np.ascontiguousarray((weights(len(values)) if drawn is None else drawn).T)
    sums = np.zeros((values.shape[1] if values.ndim > 1 else 1, counts.shape[1]))
    _add_up(np.ascontiguousarray(values.reshape(len(values), len(sums))), counts, sums)
    return sums.T if values.ndim > 1 else sums[0]


@kernel
def _add_up(values: np.ndarray, counts: np.ndarray, sums: np.ndarray) -> None:
    for first in range(0, counts.shape[1], AT_ONCE):
        for item in range(len(values)):
            drawn = counts[item, first : first + AT_ONCE]
            for column in range(len(sums)):
                value, part = values[item, column], sums[column, first : first + AT_ONCE]
                for r in range(drawn.size):
                    part[r] += value * drawn[r]


def mean(values: ArrayLike) -> np.ndarray:
    return totals(values) / len(np.asarray(values))


def rare_share(flags: ArrayLike) -> np.ndarray:
    """As `mean`, by the Bayesian bootstrap. An ordinary resample often misses all of a few events, and gives zero."""
    values = np.asarray(flags, float)
    draws = np.random.default_rng(0).dirichlet(np.ones(len(values)), RESAMPLES) @ values
    return np.append(values.mean(), draws)


def over_seeds(replicates: Sequence[np.ndarray]) -> np.ndarray:
    """Average each seed's replicates over the seeds, drawing the seeds anew for each resample."""
    table = np.column_stack(replicates)
    return (table * weights(len(replicates), stream=0)[: len(table)]).sum(axis=1) / len(replicates)


def prediction_powered(labels: np.ndarray, predictions: np.ndarray) -> np.ndarray:
    """The replicates of the mean label, from a random few labels and a prediction of each (Angelopoulos et al., 2023).

    Both have a row for each item and a column for each seed, and are NaN where there is none. The predictions' mean is
    corrected by their mean error on the labelled ones, so a bad predictor costs no accuracy. They count by how well
    they follow the labels, and a good one narrows the interval.
    """
    is_labelled = ~np.isnan(labels)
    is_predicted = ~np.isnan(predictions)
    known = predictions[is_labelled]
    weight = np.clip(np.polyfit(known, labels[is_labelled], 1)[0], 0, 1) if np.ptp(known) else 0
    errors = np.nansum(labels - weight * predictions, axis=1)
    with np.errstate(invalid="ignore"):  # a resample can miss every label
        by_seed = totals(np.nan_to_num(predictions)) / totals(is_predicted)
        return weight * over_seeds(list(np.nan_to_num(by_seed).T)) + totals(errors) / totals(is_labelled.sum(axis=1))


def interval(replicates: np.ndarray) -> Estimate:
    draws = replicates[1:][np.isfinite(replicates[1:])]
    low, high = np.percentile(draws, [100 * TAIL, 100 - 100 * TAIL]) if draws.size else (np.nan, np.nan)
    return Estimate(float(replicates[0]), float(low), float(high))


def is_near_call(replicates: np.ndarray, bound: float) -> bool:
    """Whether resamples drawn from another seed could well put an end of the interval on the other side of `bound`.

    The count of resamples beyond a bound is binomial, so the test is whether it lies within three of its standard
    deviations of the count that puts an end exactly there.
    """
    draws = replicates[1:][np.isfinite(replicates[1:])]
    beyond = min(np.sum(draws <= bound), np.sum(draws >= bound))
    return bool(abs(beyond - TAIL * draws.size) < 3 * np.sqrt(draws.size * TAIL * (1 - TAIL)))
