"""Bootstrap intervals over test items and seeds.

A statistic travels as its *replicates*: its value on the data itself, then on each resample. Every system is given the
same resamples, so the difference of two systems' replicates is a paired comparison.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

RESAMPLES = 1000


class Estimate(NamedTuple):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


@lru_cache(32)
def weights(size: int, stream: int = 1) -> np.ndarray:
    """How often each of `size` things occurs in the data (row 0) and in each resample. Streams are independent."""
    draws = np.random.default_rng([stream, size]).multinomial(size, np.full(size, 1 / size), RESAMPLES)
    return np.vstack([np.ones(size, np.uint8), draws.astype(np.uint8)])


def totals(values: ArrayLike) -> np.ndarray:
    """The replicates of the sum of a value, or of a row of values, for each item."""
    values = np.asarray(values, float)
    return weights(len(values)) @ values


def mean(values: ArrayLike) -> np.ndarray:
    return totals(values) / len(np.asarray(values))


def over_seeds(replicates: Sequence[np.ndarray]) -> np.ndarray:
    """Average each seed's replicates over the seeds, drawing the seeds anew for each resample."""
    table = np.column_stack(replicates)
    return (table * weights(len(replicates), stream=0)[: len(table)]).sum(axis=1) / len(replicates)


def interval(replicates: np.ndarray) -> Estimate:
    draws = replicates[1:][np.isfinite(replicates[1:])]
    low, high = np.percentile(draws, [2.5, 97.5]) if draws.size else (np.nan, np.nan)
    return Estimate(float(replicates[0]), float(low), float(high))
