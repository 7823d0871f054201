"""Scores and paired differences, for any study and any system."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from textwrap import fill
from typing import Any

import pandas as pd
from matplotlib.ticker import LogLocator, PercentFormatter

from kugiri.display.chapters import absent
from kugiri.display.charts import Chart, canvas, colour, dots, finished, legend
from kugiri.display.names import named, names_of, readable
from kugiri.display.outputs import Shown, change, drawn_from, explorer, in_unit, measured, said, say, table
from kugiri.evaluation import Results

METRICS = names_of("", "metric")
SHARES = ("restructured", "useful", "answered", "reordered", "meaning", "fluent", "coverage", "accuracy")
ON_A_SCALE_OF_100 = ("bleu", "chrf", "self_bleu", "ibleu")
MIDDLE_ITERATIONS = [f"relearned-{number}" for number in range(2, 7)]  # the paper's own table and figure have them
METRICS_IN_A_TABLE = 3  # with their intervals, more would not fit a page
Panel = tuple[str, str, str]  # a data set, a metric and a title


def unit_of(metric: str, *, gain: bool = False) -> str:
    if metric in SHARES:
        return "points" if gain else "share"
    return "BLEU" if metric in ON_A_SCALE_OF_100 else "correlation"


def scored(row: Any) -> str:
    """A row of `summary` or of `gains`, in its metric's unit and with its interval."""
    gain = "baseline" in row
    return measured(unit_of(row["metric"], gain=gain), row["value"], row["low"], row["high"], signed=gain)


def headline_rows(rows: pd.DataFrame) -> pd.DataFrame:
    """Where there is a mean over data sets, that alone; or the one set that it is of."""
    names = set(rows.dataset)
    return rows[(rows.dataset == "mean") == ("mean" in names and len(names) != 2)]


def _test_rows(results: Results, experiment: str) -> pd.DataFrame:
    rows = results.rows("summary", experiment=experiment, split="test", variant="")
    return headline_rows(rows) if len(rows) else rows


def score_plot(results: Results, experiment: str = "main", panels: Sequence[Panel] = ()) -> Chart | Shown | None:
    """Each system's test scores with their intervals. By default a panel shows each data set, or each first metric."""
    rows = results.rows("summary", experiment=experiment, split="test", variant="")
    if rows.empty:
        return absent(results, experiment)
    if not panels:
        own = _test_rows(results, experiment)
        metrics = own.metric.unique()[: 2 if own.dataset.nunique() == 1 else 1]
        panels = [
            (dataset, metric, named(results.study, "dataset", dataset))
            for dataset in own.dataset.unique()
            for metric in metrics
        ]
    systems = [
        name for name in rows.system.unique() if name not in MIDDLE_ITERATIONS or name in results.added(experiment)
    ]
    chart, axes = canvas(len(panels), height=1.1 + 0.22 * len(systems), sharey=True, squeeze=False)
    has_titles = len({title for _, _, title in panels}) == len(panels)
    if not has_titles:
        chart.suptitle(", ".join(dict.fromkeys(title for _, _, title in panels)), fontsize="medium")
    for panel, (dataset, metric, title) in zip(axes[0], panels, strict=True):
        own = rows[(rows.dataset == dataset) & (rows.metric == metric)].set_index("system").reindex(systems)
        dots(panel, own, [named(results.study, "system", name) for name in systems], list(map(colour, systems)))
        panel.set_title(fill(title, 36 // len(panels)) * has_titles, fontsize="medium")
        panel.set_xlabel(METRICS.get(metric, metric))
        if metric in SHARES:
            panel.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    alt = f"Each system's score with its 95% interval, in {named(results.study, 'experiment', experiment)}."
    return finished(chart, alt, tables=["summary"], experiments=[experiment])


def cost_plot(results: Results, experiment: str, dataset: str, metric: str, systems: Sequence[str]) -> Chart | None:
    """Each system's test score against the CPU time that it took to train and to answer, for one seed."""
    described = results.provenance.get(experiment, {}).get("systems", [])
    costs = {system["name"]: system["cpu_seconds"] for system in described if system.get("cpu_seconds")}
    names = [name for name in [*systems, *results.added(experiment)] if name in costs]
    rows = results.rows("summary", experiment=experiment, dataset=dataset, metric=metric, split="test", system=names)
    if rows.empty:
        return None
    chart, axes = canvas(height=2.6)
    for row, marker in zip(rows.to_dict("records"), cycle("osD^v")):
        name, errors = row["system"], [[max(row["value"] - row["low"], 0)], [max(row["high"] - row["value"], 0)]]
        look = {"color": colour(name), "marker": marker, "linestyle": "", "label": named(results.study, "system", name)}
        axes.errorbar(costs[name], row["value"], errors, **look)
    axes.set(xscale="log", xlabel="CPU seconds to train and answer", ylabel=METRICS.get(metric, metric))
    axes.xaxis.set(major_formatter="{x:g}", minor_formatter="", major_locator=LogLocator(subs=(1, 3)))
    legend(chart, *axes.get_legend_handles_labels())
    alt = f"Each system's {METRICS.get(metric, metric)} against its CPU time."
    return finished(chart, alt, tables=["summary"], experiments=[experiment])


def by_metric(rows: pd.DataFrame, labels: Sequence[str], caption: str = "", study: str = "") -> Shown:
    """A column for each metric, and a row for each value of the columns `labels`, under the `study`'s names."""
    cells = readable(study, rows).assign(cell=list(map(scored, rows.to_dict("records"))))
    frame = cells.pivot_table("cell", list(labels), "metric", aggfunc="first", sort=False).rename_axis(columns=None)
    frame = frame.reset_index().rename(columns={"dataset": "on", "baseline": "over"})
    return table(frame, caption, tables=["summary"], experiments=list(rows.experiment.unique()))


def score_table(results: Results, experiment: str = "main", metrics: Sequence[str] = ()) -> Shown | None:
    """Each system's test scores, as means over the seeds."""
    rows = _test_rows(results, experiment)
    rows = rows[rows.metric.isin(metrics)] if len(rows) and metrics else rows
    if rows.empty:
        return None
    several = rows.dataset.nunique() > 1
    where = "the test sets" if several else f"{named(results.study, 'dataset', rows.dataset.iloc[0])} (test)"
    return by_metric(
        rows, ["dataset", "system"] if several else ["system"], f"On {where}, with 95% intervals", results.study
    )


@drawn_from("summary", "metrics", variant="")
def all_scores(results: Results, rows: pd.DataFrame, experiments: Sequence[str] = ("main",)) -> Shown | None:
    """A menu of every experiment's data sets. A mean stands for its sets, but in the last experiment."""
    panels, present = {}, [name for name in experiments if name in results.provenance]
    for experiment in present:
        groups = list(rows[rows.experiment == experiment].groupby(["dataset", "split"], sort=False))
        means = [group for group in groups if group[0][0] == "mean"]
        whole = experiment == present[-1] or not means or results.added(experiment)
        for (dataset, split), own in [*means, *groups] if whole else means:
            keys = {"experiment": experiment, "dataset": dataset, "split": split}
            label = "{}: {} ({})".format(*(named(results.study, *pair) for pair in keys.items()))
            panels[label] = by_metric(own, ["system"], study=results.study)
    return explorer("All the scores of", panels)


@drawn_from("gains", split="test")
def added_systems(results: Results, rows: pd.DataFrame) -> Shown | None:
    """Each added system less each other system, paired by item and by seed."""
    panels = {}
    for experiment in results.provenance:
        for system in results.added(experiment):
            if len(own := headline_rows(rows[(rows.experiment == experiment) & (rows.system == system)])):
                label, metrics = f"{system}, in {named(results.study, 'experiment', experiment)}", own.metric.unique()
                for first in range(0, len(metrics), METRICS_IN_A_TABLE):
                    some = metrics[first : first + METRICS_IN_A_TABLE]
                    which = f": {', '.join(METRICS.get(it, it) for it in some)}" * (len(some) < len(metrics))
                    panels[label + which] = by_metric(
                        own[own.metric.isin(some)], ["dataset", "baseline"], "With paired 95% intervals", results.study
                    )
    return explorer("The gain of", panels)


def comparison(
    results: Results,
    experiment: str,
    systems: Sequence[str],
    baseline: str,
    title: str,
    paper: Sequence[Mapping[str, str]] = (),
) -> Shown | None:
    """Systems beside a baseline, with a menu of the metrics. The paper's rows go above those of the first metric."""
    systems, panels = [*systems, *results.added(experiment)], dict[str, Shown]()
    gains = results.rows("gains", experiment=experiment, system=systems, baseline=baseline)
    if gains.empty:
        name = said(results.study, "experiment", experiment)
        return absent(results, experiment) or say(f"*This run had {name}, but not with the systems for this table.*")
    if in_title := len(systems) > 1 and gains.dataset.nunique() == 1 and not paper:
        title += f", on {named(results.study, 'dataset', gains.dataset.iloc[0])}"
    for metric, found in gains.groupby("metric", sort=False):
        rows, unit = [] if panels else list(paper), unit_of(str(metric))
        for row, words in zip(found.to_dict("records"), readable(results.study, found).to_dict("records"), strict=True):
            key = {column: row[column] for column in ("experiment", "dataset", "split", "variant", "metric")}
            means = results.rows("summary", **key).set_index("system").value
            corpus = words["dataset"] * (not in_title)
            label = ", ".join(filter(None, [corpus, words["variant"], words["system"] * (len(systems) > 1)]))
            scores = {"before": means[baseline], "after": means[row["system"]], "detectable": row["detectable"]}
            rows.append({"": label, "gain": change(row, unit), **{k: in_unit(unit, v) for k, v in scores.items()}})
        after = "this system" if len(systems) > 1 else named(results.study, "system", systems[0])
        # The gain comes first, so that a narrow screen shows it without scrolling.
        frame = pd.DataFrame(rows, columns=["", "gain", "before", "after", "detectable"]).fillna("")
        headings = {"before": named(results.study, "system", baseline), "after": after, "gain": "gain [95% interval]"}
        panels[METRICS.get(str(metric), str(metric))] = table(frame.rename(columns=headings))
    return explorer(f"{title}, in", panels, tables=["summary", "gains"], experiments=[experiment])
