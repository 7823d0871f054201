"""sacreBLEU's scores, as counts for each sentence. The counts add up, so a resample costs one sum."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
import pandas as pd
from sacrebleu.metrics.base import Metric

from kugiri.evaluation.resampling import totals


class Overlap(NamedTuple):
    """It goes through the two methods that sacreBLEU's own significance tests resample by."""

    name: str
    metric: Metric

    def counts(self, outputs: Sequence[str], references: Sequence[Sequence[str]]) -> pd.DataFrame:
        """A row for each output, which has one reference or more."""
        found = self.metric._extract_corpus_statistics(list(outputs), list(zip_longest(*references)))
        return pd.DataFrame(found).add_prefix(f"{self.name}_")

    def replicates(self, frame: pd.DataFrame) -> np.ndarray:
        counts = frame.filter(regex=rf"^{self.name}_\d+$")
        return np.array([self.metric._compute_score_from_stats(row).score for row in totals(counts).tolist()])

    def signature(self) -> dict[str, str]:
        return {self.name: str(self.metric.get_signature())} if hasattr(self.metric, "num_refs") else {}
