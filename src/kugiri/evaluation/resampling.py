"""Bootstrap intervals over test items and seeds, and the rule that turns an effect into a verdict."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

RESAMPLES = 1000


class Estimate(NamedTuple):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


def bootstrap(
    statistic: Callable[[np.ndarray, np.ndarray], float], items: int, seeds: int = 1, *, resamples: int = RESAMPLES
) -> Estimate:
    """The percentile interval of `statistic(item_indices, seed_indices)`, with both drawn with replacement.

    Take a difference between systems inside `statistic`, and the comparison is paired.
    """
    value = statistic(np.arange(items), np.arange(seeds))
    generator = np.random.default_rng(0)
    draws = [
        statistic(generator.integers(items, size=items), generator.integers(seeds, size=seeds))
        for _ in range(resamples)
    ]
    return interval(np.array([value, *draws]))


def resampling_weights(size: int, stream: int, resamples: int = RESAMPLES) -> np.ndarray:
    """How often each of `size` things occurs in the data itself (row 0) and in each resample (the other rows).

    For statistics that can be computed for all resamples at once. The same `stream` gives the same rows.
    """
    draws = np.random.default_rng([stream, size]).multinomial(size, np.full(size, 1 / size), resamples)
    return np.vstack([np.ones(size), draws])


def over_seeds(replicates: Sequence[np.ndarray]) -> np.ndarray:
    """Average each seed's replicates over the seeds, drawing the seeds anew for each resample."""
    table = np.column_stack(replicates)
    weights = resampling_weights(table.shape[1], stream=0, resamples=len(table) - 1)
    return (table * weights).sum(axis=1) / table.shape[1]


def interval(replicates: np.ndarray) -> Estimate:
    """The estimate from a statistic on the data itself (first) and on its resamples (the rest)."""
    draws = replicates[1:][np.isfinite(replicates[1:])]
    low, high = np.percentile(draws, [2.5, 97.5]) if draws.size else (np.nan, np.nan)
    return Estimate(float(replicates[0]), float(low), float(high))


def verdict(effect: Estimate, paper_effect: float | None) -> str:
    """An effect is positive when it goes the paper's way."""
    if effect.low > 0:
        return "reproduced"
    if effect.high < (0 if paper_effect is None else paper_effect / 2):
        return "contradicted"
    return "inconclusive"


class Part(NamedTuple):
    """One part of a claim. A claim with a single part leaves `name` empty."""

    effect: Estimate
    paper_effect: float | None
    dataset: str
    name: str = ""


def claim_rows(claim: str, parts: Sequence[Part]) -> Iterator[dict[str, object]]:
    """The rows of `claims.csv`: the claim's own, with an empty `part`, then one for each named part."""
    verdicts = [verdict(part.effect, part.paper_effect) for part in parts]
    if any(part.name for part in parts):
        datasets = {part.dataset for part in parts}
        yield {
            "claim": claim,
            "part": "",
            "dataset": datasets.pop() if len(datasets) == 1 else "",
            "verdict": verdicts[0] if len(set(verdicts)) == 1 else "inconclusive",
        }
    for part, outcome in zip(parts, verdicts, strict=True):
        yield {
            "claim": claim,
            "part": part.name,
            "dataset": part.dataset,
            "verdict": outcome,
            "effect": part.effect.value,
            "low": part.effect.low,
            "high": part.effect.high,
            "paper_effect": part.paper_effect,
        }
