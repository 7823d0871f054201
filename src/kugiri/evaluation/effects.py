"""A claim's effect as a page shows it. A `Part` counts it as positive when it goes the paper's way."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from kugiri.evaluation.metrics import Quantity
from kugiri.evaluation.names import WORDINGS, Wording


@dataclass(frozen=True, kw_only=True)
class Effect(Quantity):
    """A `Quantity` that also has its claim's `words`, its `verdict`, the `reason` for none, and the `paper`'s effect.

    A claimed loss is negative, and a share that must pass one half is the share itself.
    """

    claim: str
    part: str
    words: str
    verdict: str
    reason: str
    paper: Quantity
    line: float  # where there is no effect

    @classmethod
    def of(cls, row: Mapping[Any, Any], labels: Mapping[str, str]) -> "Effect":
        """From a row whose numbers are counted as a `Part` counts them."""
        claim = row["claim"]
        part = row["part"]
        wording = WORDINGS.get(claim, Wording(claim))
        if part:
            wording = WORDINGS.get(f"{claim}/{part}", wording._replace(words=f"on {labels.get(part, part)}"))

        def shown(column: str) -> float:
            figure = float(row.get(column, math.nan))
            return wording.line + (-figure if wording.falls else figure)

        low, high = sorted([shown("low"), shown("high")])
        signed = wording.unit != "share"
        reason = row.get("reason")
        return cls(
            shown("effect"),
            low,
            high,
            wording.unit,
            signed,
            claim=claim,
            part=part,
            words=wording.words,
            verdict=row["verdict"],
            reason=reason if isinstance(reason, str) else "",
            paper=Quantity(shown("paper_effect"), unit=wording.unit, signed=signed),
            line=wording.line,
        )
