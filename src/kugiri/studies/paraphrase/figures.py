"""The chapter's figures, drawn from records. A part with no records gives None."""

import pandas as pd
from matplotlib.ticker import MaxNLocator

from kugiri.evaluation.records import Records
from kugiri.studies import page, plots
from kugiri.studies.page import Shown
from kugiri.studies.paraphrase.calibration import GOOD, SHUFFLE, SWAPPED
from kugiri.studies.paraphrase.measure import HEADLINE, MOST_PHRASES
from kugiri.studies.paraphrase.tables import SETS, first_seed, scores_of


def headline(records: Records) -> Shown | None:
    rows = scores_of(records, "main")
    if rows.empty:
        return None
    drawing, panels = page.canvas(2, height=0.9 + 0.3 * rows.name.nunique(), sharey=True)
    for axes, metric in zip(panels, HEADLINE, strict=True):
        shown = rows[rows.metric == metric]
        plots.dots(axes, shown, shown.name.tolist(), [page.colour(system) for system in shown.system])
        axes.set(xlabel=f"share of inputs: {metric}", xlim=(-0.03, 1))
    alt = "Each system's shares of restructured and of useful outputs on the test sentences, with 95% intervals."
    return page.figure(drawing, alt=alt, tables=["metrics"])


def learning_curve(records: Records) -> Shown | None:
    rows = records.rows("training", experiment="main")
    if rows.empty:
        return None
    drawing, axes = page.canvas(height=2.6, width=6)
    for at, (_, run) in enumerate(rows.groupby("seed")):
        for column, label, style in (("train_loss", "training", "o--"), ("dev_loss", "development", "o-")):
            if (loss := pd.to_numeric(run[column], errors="coerce")).notna().any():
                colour = page.colour("paper") if column == "dev_loss" else page.GREY
                axes.plot(run.epoch, loss, style, color=colour, markersize=4, label=None if at else label)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set(xlabel="epoch", ylabel="loss for each action (nats)")
    axes.legend()
    return page.figure(drawing, alt="The generator's training and development loss by epoch.", tables=["training"])


def thresholds(records: Records) -> Shown | None:
    rows = records.rows("thresholds")
    if rows.empty:
        return None
    drawing, axes = page.canvas(height=2.8, width=6)
    tried = sorted(rows.threshold.unique())
    for name, colour in {GOOD: page.BLACK, SHUFFLE: page.colour("shuffle"), SWAPPED: page.PURPLE}.items():
        if len(curve := rows[rows.set == name]):
            axes.plot(range(len(tried)), curve.value, "o-", color=colour, markersize=4, label=SETS[name])
            axes.fill_between(range(len(tried)), curve.low, curve.high, color=colour, alpha=0.15, linewidth=0)
    chosen = records.provenance["judges"]["settings"]["min_entailment"]
    axes.axvline(min(range(len(tried)), key=lambda at: abs(tried[at] - chosen)), color=page.GREY, linestyle=":")
    axes.set_xticks(range(len(tried)), [f"{threshold:g}" for threshold in tried])
    axes.set(
        xlabel="least probability of entailment (dotted: in use)", ylabel="share that passes all tests", ylim=(0, 1)
    )
    drawing.legend(loc="outside upper center", ncols=3)
    alt = "The share of good, shuffled and swapped sentences that pass the judges, by the threshold of entailment."
    return page.figure(drawing, alt=alt, tables=["thresholds"])


def meaning_by_rank(records: Records) -> Shown | None:
    rows = first_seed(records, "ranks")
    if rows.empty:
        return None
    drawing, axes = page.canvas(height=2.8, width=6)
    places = range(len(rows))
    axes.plot(places, rows.value, "o-", color=page.colour("paper"), markersize=4)
    axes.vlines(places, rows.low, rows.high, color=page.colour("paper"))
    axes.set_xticks(places, [f"{first}–{2 * first - 1}" if first > 1 else "1" for first in rows.first_rank])
    axes.set(xlabel="rank by Sent2Vec", ylabel="share that keeps the meaning", ylim=(0, None))
    alt = "The share of the paper's candidates that keep the meaning, by their Sent2Vec rank, with 95% intervals."
    return page.figure(drawing, alt=alt, tables=["ranks"])


def by_phrase_count(records: Records) -> Shown | None:
    rows = first_seed(records, "phrases", split="test")
    rows = rows[(rows.phrases > 1) & (rows.system != "copy")] if len(rows) else rows
    if rows.empty:
        return None
    drawing, panels = page.canvas(2, height=3.2, sharey=True)
    sizes = rows.groupby("phrases").inputs.first()
    labels = [f"{phrases}{'+' * (phrases == MOST_PHRASES)}\n({inputs:,})" for phrases, inputs in sizes.items()]
    for axes, metric in zip(panels, HEADLINE, strict=True):
        for at, (system, line) in enumerate(rows[rows.metric == metric].groupby("system", sort=False)):
            places, colour = line.phrases + 0.06 * (at - 1.5), page.colour(str(system))
            axes.plot(places, line.value, "o-", color=colour, markersize=4, label=system if axes is panels[0] else None)
            axes.vlines(places, line.low, line.high, color=colour, linewidth=1)
        axes.set_xticks(sizes.index, labels)
        axes.set(title=metric, xlabel="noun phrases (inputs)", ylim=(-0.03, 1))
    panels[0].set_ylabel("share of inputs")
    drawing.legend(loc="outside lower center", ncols=4)
    alt = "Each system's restructured and useful shares by the input's number of noun phrases, with 95% intervals."
    return page.figure(drawing, alt=alt, tables=["phrases"])
