"""Each metric's name and unit, and a number as a page shows it."""

import math
from dataclasses import dataclass
from functools import total_ordering
from typing import NamedTuple, SupportsFloat


class Scale(NamedTuple):
    factor: float  # from the records' number to the page's
    digits: int
    sign: str = ""  # it follows the number


UNITS = {
    "correlation": Scale(1, 3),
    "BLEU": Scale(1, 2),
    "share": Scale(100, 0, "%"),
    "points": Scale(100, 1),  # a difference of two shares
    "count": Scale(1, 1),
}


class Metric(NamedTuple):
    name: str  # in the records
    label: str
    unit: str = "correlation"

    @property
    def unit_of_gain(self) -> str:
        return "points" if self.unit == "share" else self.unit


METRICS = {
    metric.name: metric
    for metric in [
        Metric("avg_sim_c", "avgSimC"),
        Metric("local_sim", "localSim"),
        Metric("pearson", "Pearson's r"),
        Metric("spearman", "Spearman's ρ"),
        Metric("coverage", "coverage", "share"),
        Metric("ari", "adjusted Rand index"),
        Metric("restructured", "restructured", "share"),
        Metric("useful", "useful", "share"),
        Metric("answered", "gave an output", "share"),
        Metric("reordered", "new order", "share"),
        Metric("meaning", "meaning kept", "share"),
        Metric("fluent", "fluent", "share"),
        Metric("tree_distance", "edits to the tree", "count"),
        Metric("self_bleu", "self-BLEU", "BLEU"),
        Metric("ibleu", "iBLEU", "BLEU"),
        Metric("bleu", "BLEU", "BLEU"),
        Metric("chrf", "chrF", "BLEU"),
        Metric("ribes", "RIBES"),
        Metric("length_ratio", "length over the references'"),
    ]
}


def metric_named(name: str) -> Metric:
    """Stored records may hold one that no study has now."""
    return METRICS.get(name, Metric(name, name))


def number(value: float, digits: int = 3) -> str:
    return "undefined" if math.isnan(value) else f"{value:z,.{digits}f}".replace("-", "−")


@total_ordering
@dataclass(frozen=True)
class Quantity:
    """A `value` with its 95% interval, from `low` to `high`.

    In text it is rounded as its `unit` has it: "correlation", "BLEU", "share", "points" or "count". A change is
    `signed`. With a format, as in `f"{gain:+.3f}"`, the value stands alone. It sorts by its value.

    >>> gain = Quantity(0.0284, -0.006, 0.063, signed=True)
    >>> f"{gain}, or {gain.brief}, or {gain:.0%}"
    '+0.028 [−0.006, 0.063], or +0.028, or 3%'
    """

    value: float
    low: float = math.nan
    high: float = math.nan
    unit: str = "correlation"
    signed: bool = False

    @property
    def brief(self) -> str:
        """Without the interval."""
        factor, digits, sign = UNITS[self.unit]
        text = number(factor * self.value, digits)
        if math.isnan(self.value):
            return text
        if self.low > 0 or self.high < 0:
            text = self._end(self.value)
        if self.signed and (self.low > 0 or round(factor * self.value, digits) > 0):
            text = "+" + text
        return text + sign

    def _end(self, end: float) -> str:
        # A verdict can turn on which side of zero an end lies, so one near zero gets a further digit or two.
        factor, digits, _ = UNITS[self.unit]
        if self.unit == "share" and self.low < self.high and round(factor * self.low) == round(factor * self.high):
            digits += 1  # for "1% [1, 1]"
        shown = (more for more in range(digits, digits + 3) if round(factor * end, more))
        return number(factor * end, next(shown, digits))

    def __str__(self) -> str:
        if math.isnan(self.low):
            return self.brief
        return f"{self.brief} [{self._end(self.low)}, {self._end(self.high)}]"

    def __float__(self) -> float:
        return float(self.value)

    def __lt__(self, other: SupportsFloat) -> bool:
        return self.value < float(other)

    def __format__(self, form: str) -> str:
        return format(self.value, form).replace("-", "−") if form else str(self)
