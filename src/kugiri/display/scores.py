"""Scores and paired differences, for any study and any system."""

from textwrap import fill
from typing import Any

import pandas as pd
from matplotlib.ticker import PercentFormatter

from kugiri.display.charts import Chart, colour, dot_plot, label_of, subplots
from kugiri.display.tables import Table, table
from kugiri.errors import KugiriError
from kugiri.evaluation import Results
from kugiri.evaluation.metrics import metric_named
from kugiri.evaluation.results import Names, as_list, quantity_of

MOST_PANELS = 3


def headline_rows(rows: pd.DataFrame) -> pd.DataFrame:
    """Where there is a mean over data sets, that alone; or the one set that it is of."""
    names = set(rows.dataset)
    stands_for_sets = "mean" in names and len(names) != 2
    return rows[(rows.dataset == "mean") == stands_for_sets]


def _chosen(
    results: Results, experiment: str | None, metrics: Names, systems: Names, datasets: Names, **where: Any
) -> pd.DataFrame:
    experiment = experiment or results.first_experiment
    rows = results.scores(systems, experiment=experiment, metric=metrics, dataset=datasets, **where)
    if rows.empty:
        raise KugiriError(f"The experiment {experiment} has no such scores. `results.summary` lists those it has.")
    for column, names in {"system": systems, "metric": metrics, "dataset": datasets}.items():
        missing = set(as_list(names or [])) - {*rows[column], where["over"]}
        if missing:
            raise KugiriError(
                f"The experiment {experiment} has no such scores for {', '.join(sorted(missing))}. "
                "`results.summary` lists those it has."
            )
    return headline_rows(rows) if datasets is None else rows


def score_table(
    results: Results,
    experiment: str | None = None,
    metrics: Names = None,
    *,
    systems: Names = None,
    datasets: Names = None,
    over: str | None = None,
    split: str = "test",
    variant: Names = "",
) -> Table:
    """A row for each system, and a column for each metric or, if there is one metric, for each data set.

    The scores are means over the seeds, with 95% intervals. With `over`, they are the paired gains over that system.
    By default the table has `main`, all its systems and metrics, and a mean in place of the sets that it is of.
    """
    rows = _chosen(results, experiment, metrics, systems, datasets, over=over, split=split, variant=variant)
    across = "dataset" if rows.metric.nunique() == 1 and rows.dataset.nunique() > 1 else "metric"
    alike = [column for column in ("dataset", "variant") if column != across and rows[column].nunique() == 1]
    down = [column for column in ("dataset", "variant", "system") if column not in [across, *alike]]
    rows = rows.assign(cell=pd.Series(map(quantity_of, rows.to_dict("records")), rows.index))
    frame = rows.pivot_table("cell", down, across, aggfunc="first", sort=False)

    def label(column: str) -> str:
        return results.labels.get(rows[column].iloc[0], rows[column].iloc[0])

    subject = label("metric") if across == "dataset" else f"On {label('dataset')}" if "dataset" in alike else "Scores"
    gain = f", less that of {label('baseline')}" if over else ""
    part = "" if subject == f"On {label('split')}" else f" ({label('split')})"
    caption = f"{subject}{part}{gain}, with 95% intervals"
    return table(frame.rename_axis(index={"dataset": "on", "variant": "setting"}), caption, labels=results.labels)


def score_plot(
    results: Results,
    experiment: str | None = None,
    metrics: Names = None,
    *,
    systems: Names = None,
    datasets: Names = None,
    over: str | None = None,
    split: str = "test",
    variant: str = "",
) -> Chart:
    """What `score_table` holds, as dots with their intervals, in a panel for each data set and metric.

    By default it has the first metric, or the first two where there is one data set.
    """
    rows = _chosen(results, experiment, metrics, systems, datasets, over=over, split=split, variant=variant)
    if metrics is None:
        rows = rows[rows.metric.isin(rows.metric.unique()[: 1 if rows.dataset.nunique() > 1 else 2])]
    panels = rows.groupby(["dataset", "metric"], sort=False)
    if len(panels) > MOST_PANELS:
        raise KugiriError(
            f"A plot has room for {MOST_PANELS} panels, and this has {len(panels)}. Name fewer metrics or datasets."
        )
    systems = rows.system.unique().tolist()
    kind = f"gain over {results.labels.get(over, over)}" if over else "score"
    alt = f"Each system's {kind}, with its 95% interval."
    figure, axes = subplots(1, len(panels), alt=alt, height=1.1 + 0.24 * len(systems), sharey=True, squeeze=False)
    for panel, (_, own) in zip(axes[0], panels, strict=True):
        dot_plot(panel, own.set_index("system").reindex(systems).reset_index(), labels=results.labels)
        metric = metric_named(own.metric.iloc[0])
        panel.set_xlabel(f"{metric.label}: {label_of(kind, {})}" if over and len(panels) == 1 else metric.label)
        if rows.dataset.nunique() > 1:
            panel.set_title(fill(label_of(own.dataset.iloc[0], results.labels), 36 // len(panels)))
        if metric.unit == "share":
            panel.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        if over:
            panel.axvline(0, color=colour(over))
    if over and len(panels) > 1:
        figure.supxlabel(label_of(kind, {}), fontsize="medium")
    if rows.dataset.nunique() == 1:
        figure.suptitle(label_of(rows.dataset.iloc[0], results.labels))
    return figure
