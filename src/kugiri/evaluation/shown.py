"""A file holds a number as the page shows it: a claimed loss is negative, and a difference stands both ways round."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from kugiri.evaluation.effects import Effect
from kugiri.evaluation.metrics import UNITS

FIGURES = "effect", "low", "high", "paper_effect"


def claim_row(judged: Mapping[Any, Any]) -> dict[str, Any]:
    """From a row whose effect is positive when it goes the paper's way, as a verdict needs it."""
    effect = Effect.of(judged, {})
    figures = (UNITS[effect.unit].factor * it for it in (effect.value, effect.low, effect.high, effect.paper.value))
    unit = "percent" if effect.unit == "share" else effect.unit
    return {**judged, **dict(zip(FIGURES, figures, strict=True)), "unit": unit if pd.notna(effect.value) else ""}


def effect_in(row: Mapping[Any, Any], labels: Mapping[str, str]) -> Effect:
    """From a row of `claims` or `effects`."""
    worded = Effect.of(row, labels)
    value, low, high, paper = (row[column] / UNITS[worded.unit].factor for column in FIGURES)
    return replace(worded, value=value, low=low, high=high, paper=replace(worded.paper, value=paper))


def both_ways(gains: pd.DataFrame) -> pd.DataFrame:
    if gains.empty:
        return gains
    turned = gains.assign(
        system=gains.baseline, baseline=gains.system, value=0 - gains.value, low=0 - gains.high, high=0 - gains.low
    )  # a plain minus would write 0 as -0
    key = gains.columns.intersection(["experiment", "variant", "dataset", "split", "system", "baseline", "metric"])
    return pd.concat([gains, turned], ignore_index=True).drop_duplicates(key, ignore_index=True)
