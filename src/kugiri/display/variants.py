"""The claims' effects at other settings than the one that judges them, from the table `effects`."""

from collections.abc import Sequence

import pandas as pd

from kugiri.display import charts
from kugiri.display.chapters import EFFECT_HEADINGS, effect_cells
from kugiri.display.outputs import Shown, say, table
from kugiri.evaluation import Results

AS_JUDGED = "as judged"


def effects(results: Results, experiment: str, variant: str = "", *, caption: str) -> Shown | None:
    if (rows := results.rows("effects", experiment=experiment, variant=variant)).empty:
        return None
    lines = [
        {
            "claim": f"{row['claim']} {row['part']}".strip(),
            **dict(zip(EFFECT_HEADINGS, effect_cells(row), strict=True)),
            "would be": row["verdict"] + f": {row.get('reason')}" * bool(pd.notna(row.get("reason")) and row["reason"]),
        }
        for row in rows[rows.effect.notna()].to_dict("records")
    ]
    return table(lines, caption, tables=["effects"])


def effects_plot(rows: pd.DataFrame, claims: Sequence[str]) -> charts.Chart | None:
    """A panel for each claim, or for each of its parts, with a row for each variant."""
    variants, in_parts = list(rows.variant.unique()), rows.claim.isin(rows.claim[rows.part != ""])
    if not (panels := list(rows[rows.claim.isin(claims) & (rows.part != "").eq(in_parts)].groupby(["claim", "part"]))):
        return None
    chart, axes = charts.canvas(len(panels), height=1.4 + 0.21 * len(variants), sharey=True, squeeze=False, width=8)
    for panel, ((claim, part), own) in zip(axes[0], panels, strict=True):
        own = own.set_index("variant").reindex(variants)
        colours = [charts.VERDICT_COLOURS[verdict] for verdict in own.verdict]
        charts.dots(panel, own, [name or AS_JUDGED for name in variants], colours, "effect")
        charts.paper_marks(panel, own.paper_effect)
        panel.axvline(0, color=charts.GREY, linewidth=0.8)
        panel.set_title(f"{claim}\n{part}", fontsize="small")
        panel.set_xlabel("effect")
    charts.verdict_legend(chart)
    alt = f"The effects of {', '.join(claims)} at each of {len(variants)} settings, coloured by verdict."
    return charts.finished(chart, alt, tables=["effects"])


def verdicts_by_variant(rows: pd.DataFrame) -> Shown:
    lines, whole = [], rows[rows.part == ""]
    for claim, own in whole.groupby("claim"):
        counts = ", ".join(f"{verdict} at {times}" for verdict, times in own.verdict.value_counts().items())
        lines.append(f"- **{claim}** is {counts}.")
    return say(f"Over the {whole.variant.nunique()} settings:", "\n".join(lines))
