"""Scores and paired differences, for any study and any system."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import pandas as pd
from matplotlib.ticker import LogLocator

from kugiri.display.chapters import absent
from kugiri.display.charts import Chart, canvas, colour, dots, finished
from kugiri.display.outputs import Shown, drawn_from, explorer, number, say, shown, table
from kugiri.evaluation import Results

METRICS = {
    **{"avg_sim_c": "avgSimC", "local_sim": "localSim", "pearson": "Pearson's r", "spearman": "Spearman's ρ"},
    **{"bleu": "BLEU", "chrf": "chrF", "ribes": "RIBES", "self_bleu": "self-BLEU", "ibleu": "iBLEU"},
    "ari": "adjusted Rand index",
}
AXES = {
    **{metric: f"Spearman's ρ of {METRICS[metric]}" for metric in ("avg_sim_c", "local_sim")},
    **{metric: f"share of inputs: {metric}" for metric in ("restructured", "useful")},
}
ON_A_SCALE_OF_100 = ("bleu", "chrf", "self_bleu", "ibleu")
MIDDLE_ITERATIONS = [f"relearned-{number}" for number in range(2, 7)]  # the paper's own table and figure have them
Panel = tuple[str, str, str]  # a data set, a metric and a title


def digits_of(metric: str) -> int:
    return 2 if metric in ON_A_SCALE_OF_100 else 3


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
        panels = [(dataset, metric, dataset) for dataset in own.dataset.unique() for metric in metrics]
    systems = [
        name for name in rows.system.unique() if name not in MIDDLE_ITERATIONS or name in results.added(experiment)
    ]
    chart, axes = canvas(len(panels), height=1.2 + 0.26 * len(systems), sharey=True, squeeze=False)
    for panel, (dataset, metric, title) in zip(axes[0], panels, strict=True):
        own = rows[(rows.dataset == dataset) & (rows.metric == metric)].set_index("system").reindex(systems)
        dots(panel, own, systems, list(map(colour, systems)))
        panel.set_title(title, fontsize="medium")
        panel.set_xlabel(AXES.get(metric) or METRICS.get(metric, metric))
    alt = f"Each system's score with its 95% interval in the experiment {experiment}."
    return finished(chart, alt, tables=["summary"])


def cost_plot(results: Results, experiment: str, dataset: str, metric: str, systems: Sequence[str]) -> Chart | None:
    """Each system's test score against the CPU time that it took to train and to answer, for one seed."""
    described = results.provenance.get(experiment, {}).get("systems", [])
    costs = {system["name"]: system["cpu_seconds"] for system in described if system.get("cpu_seconds")}
    names = [name for name in [*systems, *results.added(experiment)] if name in costs]
    rows = results.rows("summary", experiment=experiment, dataset=dataset, metric=metric, split="test", system=names)
    if rows.empty:
        return None
    chart, axes = canvas(height=3.2, width=6)
    for row, marker in zip(rows.to_dict("records"), cycle("osD^v")):
        name, errors = row["system"], [[max(row["value"] - row["low"], 0)], [max(row["high"] - row["value"], 0)]]
        axes.errorbar(costs[name], row["value"], errors, color=colour(name), marker=marker, linestyle="", label=name)
    axes.set(
        xscale="log", xlabel="CPU seconds to train and answer", ylabel=AXES.get(metric) or METRICS.get(metric, metric)
    )
    axes.xaxis.set(major_formatter="{x:g}", minor_formatter="", major_locator=LogLocator(subs=(1, 2, 5)))
    chart.legend(loc="outside right upper")
    return finished(chart, f"Each system's score on {dataset} against its CPU time.", tables=["summary"])


def by_metric(rows: pd.DataFrame, labels: Sequence[str], caption: str = "") -> Shown:
    """A column for each metric, and a row for each value of the columns `labels`."""
    cells = rows.assign(cell=[shown(row, digits_of(row["metric"])) for row in rows.to_dict("records")])
    frame = cells.pivot_table("cell", list(labels), "metric", aggfunc="first", sort=False)
    return table(frame.rename(columns=METRICS).rename_axis(columns=None).reset_index(), caption, tables=["summary"])


def score_table(results: Results, experiment: str = "main", metrics: Sequence[str] = ()) -> Shown | None:
    """Each system's test scores, as means over the seeds."""
    rows = _test_rows(results, experiment)
    rows = rows[rows.metric.isin(metrics)] if len(rows) and metrics else rows
    if rows.empty:
        return None
    several = rows.dataset.nunique() > 1
    caption = f"On {'the test sets' if several else rows.dataset.iloc[0] + ' (test)'}, with 95% intervals"
    return by_metric(rows, ["dataset", "system"] if several else ["system"], caption)


@drawn_from("summary", "metrics", variant="")
def all_scores(results: Results, rows: pd.DataFrame, experiments: Sequence[str] = ("main",)) -> Shown | None:
    """A menu of every experiment's data sets. A mean stands for its sets, but in the last experiment."""
    panels, present = {}, [name for name in experiments if name in results.provenance]
    for experiment in present:
        groups = list(rows[rows.experiment == experiment].groupby(["dataset", "split"], sort=False))
        means = [group for group in groups if group[0][0] == "mean"]
        whole = experiment == present[-1] or not means or results.added(experiment)
        for (dataset, split), own in [*means, *groups] if whole else means:
            panels[f"{experiment}: {dataset} ({split})"] = by_metric(own, ["system"])
    return explorer("All the scores of", panels)


@drawn_from("gains", split="test")
def added_systems(results: Results, rows: pd.DataFrame) -> Shown | None:
    """Each added system less each other system, paired by item and by seed."""
    panels = {}
    for experiment in results.provenance:
        for system in results.added(experiment):
            if len(own := headline_rows(rows[(rows.experiment == experiment) & (rows.system == system)])):
                frame = own.rename(columns={"baseline": "over"})
                panels[f"{system}, in {experiment}"] = by_metric(
                    frame, ["dataset", "over"], "With paired 95% intervals"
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
        return absent(results, experiment) or say(f"*`{experiment}` ran without the systems for this.*")
    for metric, found in gains.groupby("metric", sort=False):
        rows, digits = [] if panels else list(paper), digits_of(str(metric))
        for row in found.to_dict("records"):
            key = {column: row[column] for column in ("experiment", "dataset", "split", "variant", "metric")}
            means = results.rows("summary", **key).set_index("system").value
            label = ", ".join(filter(None, [row["dataset"], row["variant"], row["system"] * (len(systems) > 1)]))
            scores = {"before": means[baseline], "after": means[row["system"]], "detectable": row["detectable"]}
            rows.append({"": label, "gain": shown(row, digits), **{k: number(v, digits) for k, v in scores.items()}})
        after = "this system" if len(systems) > 1 else systems[0]
        frame = pd.DataFrame(rows, columns=["", "before", "after", "gain", "detectable"]).fillna("")
        headings = {"before": baseline, "after": after, "gain": "gain [95% interval]"}
        panels[METRICS.get(str(metric), str(metric))] = table(frame.rename(columns=headings))
    return explorer(f"{title}, in", panels, tables=["summary", "gains"])
