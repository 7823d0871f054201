"""A claim as every page shows it: its words, its verdict, and its effect with one sign and one rounding."""

import html
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from kugiri.display.charts import VERDICT_COLOURS
from kugiri.display.names import WORDINGS, Wording, named
from kugiri.display.outputs import Shown, in_unit, measured
from kugiri.evaluation import Claim, Results

STRIP_WIDTH, STRIP_HEIGHT = 130, 24
SUFFIXES = {"BLEU": " BLEU", "points": " points", "count": " senses"}


@dataclass(frozen=True)
class Finding:
    """A row of `claims` or `effects`. Its figures are the change or the share itself, whichever way the claim goes."""

    claim: str
    part: str
    verdict: str
    reason: str
    wording: Wording
    value: float
    low: float
    high: float
    paper: float
    reach: float = 1  # how far from the line its strip's ends stand

    @classmethod
    def of(cls, row: Mapping[Any, Any], statement: str = "") -> "Finding":
        claim, part, reason = row["claim"], row["part"], row.get("reason")
        wording = WORDINGS.get(claim, Wording(statement))
        if part:
            wording = WORDINGS.get(f"{claim}/{part}", wording._replace(words=f"on {named('', 'dataset', part)}"))
        figures = np.array([row.get(column, np.nan) for column in ("effect", "low", "high", "paper_effect")], float)
        value, *ends, paper = wording.line + (-figures if wording.falls else figures)
        low, high = sorted(ends)
        return cls(
            claim, part, row["verdict"], reason if isinstance(reason, str) else "", wording, value, low, high, paper
        )

    @property
    def has_effect(self) -> bool:
        return not np.isnan(self.value)

    def ours(self, *, interval: bool = True) -> str:
        ends = (self.low, self.high) if interval else ()
        return measured(self.wording.unit, self.value, *ends, signed=True) + SUFFIXES.get(self.wording.unit, "")

    def theirs(self) -> str:
        return "" if np.isnan(self.paper) else in_unit(self.wording.unit, self.paper, signed=True)

    def figures(self, *, interval: bool = True) -> str:
        """As in "ours +0.029, the paper's +0.048"."""
        return f"ours {self.ours(interval=interval)}" + (
            f", the\xa0paper's\xa0{self.theirs()}" if self.theirs() else ""
        )

    def remark(self) -> str:
        """What follows the verdict."""
        if self.reason:
            return f": {self.reason}"
        return (
            f", at {self.value / self.paper:.0%} of the paper's"
            if self.verdict == "reproduced" and self.theirs()
            else ""
        )

    def strip(self) -> str:
        """SVG shapes: a line at no effect, our dot with its interval, and the paper's cross."""
        middle, y, colour = STRIP_WIDTH / 2, STRIP_HEIGHT // 2, VERDICT_COLOURS[self.verdict]
        value, low, high, paper = (
            round(middle + (middle - 6) * (figure - self.wording.line) / self.reach, 1)
            for figure in (self.value, self.low, self.high, self.paper)
        )
        shapes = (
            f'<path d="M0 {y}H{STRIP_WIDTH}" stroke="currentColor" opacity=".15"/>'
            f'<path d="M{middle} 0V{STRIP_HEIGHT}" stroke="currentColor" opacity=".6"/>'
            f'<path d="M{low} {y}H{high}" stroke="{colour}" stroke-width="3"/>'
            f'<circle cx="{value}" cy="{y}" r="4.5" fill="{colour}"/>'
        )
        cross = f'<path d="M{paper} {y}m-4-4l8 8m0-8l-8 8" stroke="currentColor" stroke-width="1.8"/>'
        return shapes + cross * bool(self.theirs())


def finding(results: Results, claim: str, experiment: str = "") -> Finding | None:
    """A claim's verdict or, with an `experiment`, what that one alone would find. None if it has no effect there."""
    table, which = ("effects", {"experiment": experiment}) if experiment else ("claims", {})
    row = results.find(table, claim=claim, part="", **which)
    return found if row is not None and (found := Finding.of(row)).has_effect else None


def findings(results: Results, claims: Mapping[str, Claim]) -> list[Finding]:
    """Each claim and then its parts. One that the records lack is untested."""
    found = []
    for name, claim in claims.items():
        reasons = {(row["experiment"], row["part"]): row["reason"] for row in _rows(results, "reasons", name)}
        for row in _rows(results, "claims", name) or [{"claim": name, "part": "", "verdict": "untested"}]:
            reason = reasons.get((row.get("experiment"), row["part"]), "")
            reason = re.sub("`(.+?)`", lambda key: f"“{named(results.study, 'system', key[1])}”", reason)
            found.append(Finding.of({**row, "reason": reason}, claim.statement))
    return on_one_scale(found)


def on_one_scale(found: list[Finding]) -> list[Finding]:
    """The strips of a claim's parts share a scale, if they share a unit."""

    def reach(it: Finding) -> float:
        alike = [other for other in found if (other.claim, other.wording.unit) == (it.claim, it.wording.unit)]
        gaps = [abs(end - other.wording.line) for other in alike for end in (other.low, other.high, other.paper)]
        return float(np.nanmax([1e-9, *gaps]))

    return [replace(it, reach=reach(it)) for it in found]


def _rows(results: Results, table: str, claim: str) -> list[dict[Any, Any]]:
    return results.rows(table, claim=claim).to_dict("records")


def claim_rows_html(found: list[Finding], *, brief: bool = False, page: str = "") -> Iterator[str]:
    """A table's row for each. A `brief` one leaves the interval to its strip, and links to its chapter's `page`."""
    for it in found:
        words, strip, figures = html.escape(it.wording.words), "", ""
        if not it.part:
            words = f'<a href="{page}">{words}</a>' if page else words
            words = f"{words} <small>({it.claim})</small>"
        if it.has_effect:
            size = f'width="{STRIP_WIDTH}" height="{STRIP_HEIGHT}"'
            strip = f'<svg {size} role="img" aria-label="{html.escape(it.figures())}">{it.strip()}</svg>'
            figures = f"<br><small>{html.escape(it.figures(interval=not brief))}</small>"
        verdict = it.verdict if it.part else f"<b>{it.verdict}</b>"
        remark = html.escape(it.remark()) * (not brief)
        kind = "kugiri-part" if it.part else "kugiri-claim"
        yield f'<tr class="{kind}"><td>{words}</td><td>{strip}</td><td>{verdict}{remark}{figures}</td></tr>'


def claims_html(rows: str, caption: str, outcome: str = "We find") -> str:
    head = f"<tr><th>The paper says</th><th>● ours, × the paper's</th><th>{outcome}</th></tr>"
    return (
        f'<div class="kugiri-table mathjax_ignore tex2jax_ignore"><p><em>{html.escape(caption)}</em></p>'
        f'<table class="kugiri kugiri-claims"><thead>{head}</thead><tbody>{rows}</tbody></table></div>'
    )


def statistics(claims: Mapping[str, Claim]) -> Shown:
    """What each claim's effect is."""
    lines = []
    for name, claim in claims.items():
        turned = any(it.falls for key, it in WORDINGS.items() if key.partition("/")[0] == name)
        note = " The pages show it as a change, so with the opposite sign." * turned
        lines.append(f"- **{name}.** {claim.statement} *Its effect:* {claim.statistic}{note}")
    return Shown("text/markdown", "\n".join(lines))
