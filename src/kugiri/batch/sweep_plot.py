"""The picture of a sweep. It shows development scores alone, so that no choice is made on a test set."""

from pathlib import Path
from textwrap import fill

import pandas as pd

from kugiri.display.charts import Chart, colour, label_of, subplots

MAX_PANELS = 8


def plot_development_scores(metrics: pd.DataFrame, swept: list[str]) -> Chart | None:
    """A row for each data set and metric, a column for each parameter, and a line for each system."""
    scores = metrics[(metrics.split == "dev") & (metrics.metric != "coverage") & (metrics.variant == "")]
    sets = ", ".join(scores.dataset[scores.dataset != "mean"].unique())
    if (scores.dataset == "mean").any():
        scores = scores[scores.dataset == "mean"]
    panels = list(scores.groupby(["experiment", "dataset", "metric"], sort=False))[:MAX_PANELS]
    if not panels:
        return None
    title = f"Development scores on {sets}, averaged over the seeds and the other parameters"
    figure, axes = subplots(
        len(panels), len(swept), alt=title, height=2.6 * len(panels) + 1.4, squeeze=False, sharey="row"
    )
    figure.set_figwidth(4 * len(swept) + 2)
    for row, ((experiment, dataset, metric), rows) in zip(axes, panels, strict=True):
        row[0].set_ylabel(label_of(f"{metric} on {dataset}\n({experiment})", {}))
        for panel, parameter in zip(row, swept, strict=True):
            values = list(dict.fromkeys(metrics[parameter]))
            for system, own in rows.groupby("system", sort=False):
                means = own.groupby(parameter).value.mean().reindex(values)
                panel.plot(range(len(values)), means, marker="o", color=colour(str(system)), label=system)
            names = [Path(str(value)).name for value in values]
            ticks = names if len(set(names)) == len(names) else values
            panel.set_xticks(range(len(values)), [label_of(tick, {}) for tick in ticks])
            panel.set_xlabel(parameter)
    figure.legend()
    figure.suptitle(fill(label_of(title, {}), 70), fontsize="medium")
    return figure
