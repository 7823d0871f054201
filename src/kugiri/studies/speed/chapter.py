"""The computed prose and the tables of the `speed` page. Each is None without its records."""

import pandas as pd

from kugiri.evaluation.records import Records
from kugiri.studies import page
from kugiri.studies.page import Shown, number, say

HEADINGS = {"cpu_seconds": "CPU seconds", "wall_seconds": "wall seconds", "peak_mb": "peak MB", "bleu": "BLEU"}


def timings(records: Records, experiment: str) -> Shown | None:
    rows = records.rows("metrics", experiment=experiment, metric=list(HEADINGS))
    if not len(rows):
        return page.absent(records, experiment)
    lines = []
    for (variant, system), own in rows.groupby(["variant", "system"], sort=False):
        values = own.set_index("metric").value
        line = {"system": f"{system} {variant}".strip()}
        line |= {
            heading: number(values[metric], {"peak_mb": 0, "bleu": 2}.get(metric, 1))
            for metric, heading in HEADINGS.items()
            if metric in values
        }
        for work in records.rows("workload", experiment=experiment, variant=variant).to_dict("records"):
            rate = work["amount"] / values["cpu_seconds"]
            line["per CPU second"] = f"{number(rate, rate < 100)} {work['unit']}"
        lines.append(line)
    return page.table(pd.DataFrame(lines).fillna(""), tables=["metrics"])


def ratio(records: Records, experiment: str, sentence: str, goal: float | None, **which: str) -> Shown | None:
    """`sentence` has {} where the ratio goes."""
    for row in records.rows("metrics", experiment=experiment, metric="ratio", **which).to_dict("records"):
        spread = "" if pd.isna(row["low"]) else f" ({row['low']:.2f} to {row['high']:.2f} over the repeats)"
        verdict = "" if goal is None else page.target(row["value"], goal)
        return say(sentence.format(f"**{row['value']:.2f} times**") + f"{spread}. {verdict}")
    return None


def memory(records: Records, experiment: str, limit_mb: int) -> Shown | None:
    rows = records.rows("metrics", experiment=experiment, metric="peak_mb")
    if not len(rows):
        return None
    peak = rows.value.max()
    return say(f"Memory peaks at {peak:,.0f} MB, {'within' if peak < limit_mb else 'past'} our limit of {limit_mb:,}.")


def scaling(records: Records) -> Shown | None:
    work = records.rows("workload", experiment="scaling")
    if not len(work):
        return None
    part, whole = records.rows("metrics", experiment="scaling", metric="cpu_seconds").value
    growth = work.amount.iloc[1] / work.amount.iloc[0]
    return say(f"{growth:.1f} times the words take **{whole / part:.1f} times** the CPU time.")
