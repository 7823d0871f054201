"""How far a text overlaps with references. sacreBLEU's counts add up over sentences, so a resample costs one sum."""

from collections.abc import Callable, Sequence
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
    form: Callable[[str], str] = str  # that outputs and references are put in first

    def counts(self, outputs: Sequence[str], references: Sequence[Sequence[str]]) -> pd.DataFrame:
        """A row for each output, which has one reference or more."""
        streams = list(zip_longest(*(map(self.form, own) for own in references)))
        found = self.metric._extract_corpus_statistics(list(map(self.form, outputs)), streams)
        return pd.DataFrame(found).add_prefix(f"{self.name}_")

    def replicates(self, frame: pd.DataFrame, drawn: np.ndarray | None = None) -> np.ndarray:
        counts = frame.filter(regex=rf"^{self.name}_\d+$")
        sums = totals(counts, drawn).tolist()
        return np.array([self.metric._compute_score_from_stats(row).score for row in sums])

    def signature(self) -> dict[str, str]:
        """sacreBLEU's, after the name of the form. It has none until it has counted."""
        if not hasattr(self.metric, "num_refs"):
            return {}
        form = "" if self.form is str else f"form:kugiri.{self.form.__name__}|"
        return {self.name: f"{form}{self.metric.get_signature()}"}


def ribes(output: str, reference: str) -> float:
    from nltk.translate.ribes_score import sentence_ribes  # NLTK takes a second to load

    return sentence_ribes([reference.split()], output.split()) if reference and output else 0.0
