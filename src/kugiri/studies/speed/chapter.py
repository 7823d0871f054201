"""The computed prose and the tables of the `speed` page. Each is None without its records."""

import pandas as pd

from kugiri.display import absent
from kugiri.display.outputs import Shown, number, say, table, target
from kugiri.evaluation import Results

HEADINGS = {"cpu_seconds": "CPU seconds", "wall_seconds": "wall seconds", "peak_mb": "peak MB", "bleu": "BLEU"}


def timings(results: Results, experiment: str) -> Shown | None:
    rows = results.rows("metrics", experiment=experiment, metric=list(HEADINGS))
    if not len(rows):
        return absent(results, experiment)
    lines = []
    for (variant, system), own in rows.groupby(["variant", "system"], sort=False):
        values = own.set_index("metric").value
        line = {"system": f"{system} {variant}".strip()}
        line |= {
            heading: number(values[metric], {"peak_mb": 0, "bleu": 2}.get(metric, 1))
            for metric, heading in HEADINGS.items()
            if metric in values
        }
        for work in results.rows("workload", experiment=experiment, variant=variant).to_dict("records"):
            rate = work["amount"] / values["cpu_seconds"]
            line["per CPU second"] = f"{number(rate, rate < 100)} {work['unit']}"
        lines.append(line)
    return table(pd.DataFrame(lines).fillna(""), tables=["metrics"])


def ratio(results: Results, experiment: str, sentence: str, goal: float | None, **which: str) -> Shown | None:
    """`sentence` has {} where the ratio goes."""
    for row in results.rows("metrics", experiment=experiment, metric="ratio", **which).to_dict("records"):
        spread = "" if pd.isna(row["low"]) else f" ({row['low']:.2f} to {row['high']:.2f} over the repeats)"
        verdict = "" if goal is None else target(row["value"], goal)
        return say(sentence.format(f"**{row['value']:.2f} times**") + f"{spread}. {verdict}")
    return None


def per_item(results: Results, experiment: str, limit: float) -> Shown | None:
    """The slowest variant's CPU seconds for one item, against a limit."""
    if (work := results.rows("workload", experiment=experiment)).empty:
        return None
    rows = results.rows("metrics", experiment=experiment, metric="cpu_seconds").merge(work, on="variant")
    most = (rows.value / rows.amount).max()
    standing = "within" if most <= limit else "past"
    return say(f"In the slower case one takes {most:.2f} CPU seconds on average, {standing} our limit of {limit:g}.")


def memory(results: Results, experiment: str, limit_mb: int) -> Shown | None:
    rows = results.rows("metrics", experiment=experiment, metric="peak_mb")
    if not len(rows):
        return None
    peak = rows.value.max()
    return say(f"Memory peaks at {peak:,.0f} MB, {'within' if peak < limit_mb else 'past'} our limit of {limit_mb:,}.")


def scaling(results: Results, experiment: str = "scaling", most: int | None = None) -> Shown | None:
    """`most` is our limit on the time that ten times the text may take, as a multiple."""
    if (work := results.rows("workload", experiment=experiment)).empty:
        return None
    part, whole = results.rows("metrics", experiment=experiment, metric="cpu_seconds").value
    growth = work.amount.iloc[1] / work.amount.iloc[0]
    text = f"{growth:.1f} times the words take **{whole / part:.1f} times** the CPU time"
    if most is None:
        return say(f"{text}.")
    return say(f"{text}, {'within' if whole / part / growth <= most / 10 else 'past'} our limit of {most} for ten.")


def seconds(results: Results, experiment: str, limit: int) -> Shown | None:
    if (rows := results.rows("metrics", experiment=experiment, metric="cpu_seconds")).empty:
        return None
    most = rows.value.max()
    return say(f"All of it takes {most:.0f} CPU seconds, {'within' if most <= limit else 'past'} our limit of {limit}.")
