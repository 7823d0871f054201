"""The computed prose and the tables of the `speed` page. Each is None without its records."""

import pandas as pd

from kugiri.display import absent
from kugiri.display.names import named
from kugiri.display.outputs import Shown, number, say, table
from kugiri.evaluation import Results

HEADINGS = {"cpu_seconds": "CPU seconds", "wall_seconds": "wall seconds", "peak_mb": "peak MB", "bleu": "BLEU"}
OURS = {("threads", "kugiri"): "kugiri, two threads", ("sweep", "kugiri"): "kugiri, two workers"}


def timings(results: Results, experiment: str) -> Shown | None:
    rows = results.rows("metrics", experiment=experiment, metric=list(HEADINGS))
    if not len(rows):
        return absent(results, experiment)
    lines = []
    for (variant, system), own in rows.groupby(["variant", "system"], sort=False):
        values = own.set_index("metric").value
        name = OURS.get((experiment, str(system))) or named("speed", "system", system)
        line = {"system": ", ".join(filter(None, [name, named("speed", "variant", variant)]))}
        line |= {
            heading: number(values[metric], {"peak_mb": 0, "bleu": 2}.get(metric, 1))
            for metric, heading in HEADINGS.items()
            if metric in values
        }
        for work in results.rows("workload", experiment=experiment, variant=variant).to_dict("records"):
            rate = work["amount"] / values["cpu_seconds"]
            line |= {"work": f"{work['amount']:,.0f} {work['unit']}", "per CPU second": number(rate, rate < 100)}
        lines.append(line)
    return table(pd.DataFrame(lines).fillna(""), tables=["metrics"], experiments=[experiment])


def _times(ratio: float) -> str:
    """Two digits are all that a timing bears."""
    return number(ratio, ratio < 10)


def ratio(results: Results, experiment: str, sentence: str, goal: float | None = None, **which: str) -> Shown | None:
    """`sentence` has {} where the ratio goes. A reader may give a `goal` to hold it against."""
    for row in results.rows("metrics", experiment=experiment, metric="ratio", **which).to_dict("records"):
        spread = "" if pd.isna(row["low"]) else f" ({_times(row['low'])} to {_times(row['high'])} over the repeats)"
        verdict = "" if goal is None else f" The goal of {goal:g} is {'met' if row['value'] >= goal else 'missed'}."
        return say(sentence.format(f"**{_times(row['value'])} times**") + f"{spread}.{verdict}")
    return None


def second_thread(results: Results) -> Shown | None:
    """What it gains extraction. Also whether Moses found as many rules."""
    rows = results.rows("metrics", experiment="extraction", system="kugiri", metric="wall_seconds")
    if rows.empty:
        return None
    *_, one, two = rows.value
    work = results.rows("workload", experiment="extraction")
    counts = [
        f"Moses finds {row['moses']:,.0f} rules, and we find {row['amount']:,.0f}. "
        for row in work.to_dict("records")
        if pd.notna(row.get("moses"))
    ]
    return say(f"{''.join(counts)}By the wall clock, a second thread makes ours {_times(one / two)} times as fast.")


def against_moses(results: Results) -> Shown | None:
    lines = []
    for row in results.rows("agreement", experiment="decoding").to_dict("records"):
        sentence = f"With {named('speed', 'variant', row['variant'])}, ours is {{}} as fast"
        if speed := ratio(results, "decoding", sentence, variant=row["variant"]):
            lines.append(f"{speed.content} Of the {row['sentences']} translations, {row['identical']} are identical.")
    return say(*lines) if lines else None


def per_item(results: Results, experiment: str) -> Shown | None:
    """The slowest variant's CPU seconds for one item."""
    if (work := results.rows("workload", experiment=experiment)).empty:
        return None
    rows = results.rows("metrics", experiment=experiment, metric="cpu_seconds").merge(work, on="variant")
    return say(f"In the slower case one takes {(rows.value / rows.amount).max():.2f} CPU seconds on average.")


def memory(results: Results, experiment: str, limit_mb: int) -> Shown | None:
    rows = results.rows("metrics", experiment=experiment, metric="peak_mb")
    if not len(rows):
        return None
    peak = rows.value.max()
    return say(f"Memory peaks at {peak:,.0f} MB, {'within' if peak < limit_mb else 'past'} a limit of {limit_mb:,}.")


def scaling(results: Results, experiment: str = "scaling") -> Shown | None:
    if (work := results.rows("workload", experiment=experiment)).empty:
        return None
    part, whole = results.rows("metrics", experiment=experiment, metric="cpu_seconds").value
    growth = work.amount.iloc[1] / work.amount.iloc[0]
    return say(f"{growth:.1f} times the words take **{whole / part:.1f} times** the CPU time.")
