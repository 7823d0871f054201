"""Scores with their bootstrap replicates, and the records made of them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from kugiri.evaluation.resampling import Estimate, Part, claim_rows, interval, over_seeds

Row = dict[str, Any]
Rows = dict[str, list[Row]]


class Key(NamedTuple):
    dataset: str
    split: str
    system: str
    metric: str


@dataclass
class Scores:
    """Each score of each seed, on the data (first) and on its resamples. Coverage has no resamples."""

    replicates: dict[Key, dict[int, np.ndarray]] = field(default_factory=lambda: defaultdict(dict))

    def add(self, key: Key, seed: int, replicates: np.ndarray | float) -> None:
        self.replicates[key][seed] = np.atleast_1d(replicates)

    def pooled(self, key: Key) -> np.ndarray:
        """The mean over the seeds."""
        return over_seeds(list(self.replicates[key].values()))

    def has(self, systems: Iterable[str]) -> bool:
        return set(systems) <= {key.system for key in self.replicates}

    def tables(self, variant: str = "") -> Rows:
        """`metrics` has a row for each seed, and `summary` their mean, with an interval over items and seeds."""
        metrics = [
            {"variant": variant, **key._asdict(), "seed": seed, **interval(replicates)._asdict()}
            for key, seeds in self.replicates.items()
            for seed, replicates in seeds.items()
        ]
        summary = [
            {"variant": variant, **key._asdict(), **interval(self.pooled(key))._asdict()} for key in self.replicates
        ]
        return {"metrics": metrics, "summary": summary}

    def gains(self, system: str, baseline: str, datasets: Sequence[str]) -> Iterator[Row]:
        """`system` less `baseline`, paired by item and by seed."""
        for key in self.replicates:
            other = key._replace(system=baseline)
            wanted = key.system == system and key.metric != "coverage" and key.dataset in datasets
            if wanted and other in self.replicates:
                yield {**key._asdict(), "baseline": baseline, **self.difference(key, other)._asdict()}

    def difference(self, key: Key, other: Key) -> Estimate:
        return interval(self.pooled(key) - self.pooled(other))


def effect_rows(claims: Mapping[str, Sequence[Part]], **labels: str) -> list[Row]:
    return [{**labels, **row} for claim, parts in claims.items() for row in claim_rows(claim, parts)]


def joined(parts: Iterable[Mapping[str, Iterable[Row]]]) -> Rows:
    tables: Rows = defaultdict(list)
    for part in parts:
        for name, rows in part.items():
            tables[name] += rows
    return tables
