"""A paper's claims, and the rule that turns an effect into a verdict."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from kugiri.evaluation.records import Row
from kugiri.evaluation.resampling import Estimate, interval, is_near_call
from kugiri.evaluation.shown import claim_row

NEAR_CALL = "the verdict would turn on the bootstrap's own noise"
MIN_ITEMS = 30  # a bootstrap over fewer is not to be trusted


class Claim(NamedTuple):
    statement: str  # the paper's claim, in one plain sentence
    statistic: str  # what the effect is
    experiment: str = "main"  # which experiment judges it, if that one ran


class Part(NamedTuple):
    """One part of a claim. Its effect is positive when it goes the paper's way. A lone part leaves `name` empty."""

    replicates: np.ndarray  # of the effect
    paper_effect: float | None
    dataset: str
    items: int
    name: str = ""
    doubt: str = ""  # why the claim's premise fails in this run, if it does

    @property
    def effect(self) -> Estimate:
        return interval(self.replicates)

    def verdict(self) -> tuple[str, str]:
        """With the reason, if the claim cannot be judged."""
        if self.items < MIN_ITEMS:
            return "inconclusive", f"a verdict needs {MIN_ITEMS} items, and this has {self.items}"
        if self.doubt:
            return "inconclusive", self.doubt
        value, low, high = self.effect
        half = (self.paper_effect or 0) / 2
        if value > 0 and is_near_call(self.replicates, 0):
            return "inconclusive", NEAR_CALL
        if low > 0:
            return "reproduced", ""
        if value < half and is_near_call(self.replicates, half):
            return "inconclusive", NEAR_CALL
        if high < half:
            return "contradicted", ""
        return "inconclusive", ""


def claim_rows(claims: Mapping[str, Sequence[Part]]) -> Iterator[Row]:
    """Each claim's own row, with an empty `part`, then one for each of its named parts."""
    for claim, parts in claims.items():
        if any(part.name for part in parts):
            datasets = {part.dataset for part in parts}
            verdicts = {part.verdict()[0] for part in parts}
            whole = {"claim": claim, "part": "", "dataset": datasets.pop() if len(datasets) == 1 else ""}
            yield {**whole, "verdict": verdicts.pop() if len(verdicts) == 1 else "inconclusive", "reason": ""}
        for part in parts:
            verdict, reason = part.verdict()
            effect, low, high = part.effect
            row = {"claim": claim, "part": part.name, "dataset": part.dataset, "verdict": verdict, "reason": reason}
            paper = np.nan if part.paper_effect is None else part.paper_effect
            yield claim_row({**row, "effect": effect, "low": low, "high": high, "paper_effect": paper})
