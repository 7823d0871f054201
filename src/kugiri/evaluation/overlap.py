"""How far a text overlaps with references. sacreBLEU's counts add up over sentences, so a resample costs one sum."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
import pandas as pd
from sacrebleu.metrics.base import Metric

from kugiri.evaluation.resampling import totals
from kugiri.translation.sentences import ENGLISH_WORD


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


def as_words(output: str, source: str) -> str:
    """Ordinary English in lower case and split as a reference is. An output that is so already stays as it is."""

    def split(text: str) -> list[str]:
        return ENGLISH_WORD.findall(text.lower().replace("’", "'"))

    words, copied = output.split(), source.split()
    ready = all(split(word) == [word] or word in copied or re.fullmatch(r"'\w+", word) for word in words)
    return " ".join(words if ready else split(output))


def ribes(output: str, reference: str) -> float:
    from nltk.translate.ribes_score import sentence_ribes  # NLTK takes a second to load

    return sentence_ribes([reference.split()], output.split()) if reference and output else 0.0
