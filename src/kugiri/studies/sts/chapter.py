"""The computed prose, tables and figures of the `sts` chapter. Each is None without its records."""

from itertools import cycle

import numpy as np
import pandas as pd

from kugiri import display
from kugiri.data.published import PAPER
from kugiri.display import charts
from kugiri.display.chapters import too_few
from kugiri.display.charts import Chart
from kugiri.display.claims import finding
from kugiri.display.names import named
from kugiri.display.outputs import (
    Shown,
    change,
    count,
    direction,
    drawn_from,
    explorer,
    listed,
    number,
    say,
    shown,
    table,
)
from kugiri.display.scores import METRICS
from kugiri.evaluation import Results
from kugiri.studies.embeddings import chapter as shared
from kugiri.studies.embeddings.chapter import gain, judged, score
from kugiri.studies.embeddings.settings import JUDGED
from kugiri.studies.sts.claims import COLUMNS, TABLE_8

PANELS = [("mean", "pearson", "mean over the test sets")]
PAPER_MEAN = {column: np.mean([row[column] for row in TABLE_8.values()], axis=0) for column in COLUMNS.values()}
PUBLISHED = {**TABLE_8, "mean": PAPER_MEAN}


def _by_set(results: Results, experiment: str, metric: str) -> pd.DataFrame:
    """Test sets by systems, in the paper's order."""
    rows = results.rows("summary", experiment=experiment, split="test", metric=metric)
    if not len(rows):
        return rows
    names = sorted(dict.fromkeys(rows.dataset), key=lambda name: [*PUBLISHED].index(name) if name in PUBLISHED else -1)
    return rows.pivot(index="dataset", columns="system", values="value").reindex(names)


def _name(system: object) -> str:
    return named("sts", "system", system)


def summary(results: Results) -> Shown:
    overlap = results.find("overlap_gain", experiment=judged(results))
    is_traced = judged(results) == JUDGED and overlap is not None and direction(overlap, "yes", "", "")
    sentences = [
        shared.outcome(results, "S5", "the agreement with people"),
        "The gain needs no vectors: it comes from giving a word that two sentences share the same sense in both."
        * bool(is_traced),
        shared.once_learned(results, "S5"),
    ]
    return too_few(results) or say(" ".join(filter(None, sentences)))


def wins(results: Results) -> Shown | None:
    if finding(results, "S5") is None or too_few(results):
        return None
    sets = _by_set(results, judged(results), "pearson").drop(index="mean")
    scale = None
    if {"untrained", "tf-idf"} <= set(sets):
        scale = (
            f"For scale, one random vector for each word has a mean of {number(sets.untrained.mean())}, and counting "
            f"shared words by TF-IDF has {number(sets['tf-idf'].mean())}."
        )
    return say(
        f"By Pearson's r, re-learning wins on {(sets['relearned-1'] > sets['np-mssg']).sum()} of "
        f"{count(len(sets), 'set')}{', and in the paper on 13 of 16' * (set(TABLE_8) <= set(sets.index))}.",
        scale,
    )


def reason(results: Results) -> Shown | None:
    if (row := results.find("overlap_gain", experiment=judged(results))) is None:
        return None
    text = (
        "Now score a pair only by how many senses its sentences share, with no vectors at all. Then "
        f"re-learning changes the mean r by {change(row)}."
    )
    untrained = gain(results, judged(results), "untrained-relearned", "untrained-senses", "mean", "pearson")
    return say(
        text if untrained is None else f"{text} With vectors that were never trained, it is {change(untrained)}."
    )


def learned(results: Results) -> Shown | None:
    return display.absent(results, "learned") or say(shared.once_learned(results, "S5", "the mean r"))


def improvement(results: Results, experiment: str | None = None) -> Shown | None:
    experiment = experiment or shared.largest(results)
    if (row := gain(results, experiment, "improved", "tf-idf", "mean", "pearson")) is None or too_few(results):
        return None
    ours = score(results, experiment, "mean", "improved", "pearson")
    outcome = direction(row, "ahead of", "behind", "not clearly apart from")
    return say(
        f"{'On' if experiment == 'held_out' else 'In'} {shared.run_name(results, experiment)}, our sense model scores "
        f"{shown(ours)}. It is {outcome} TF-IDF, by {change(row)}."
    )


def table_8(results: Results) -> Shown | None:
    tables = {}
    for place, metric in enumerate(("pearson", "spearman")):
        if (ours := _by_set(results, judged(results), metric)).empty:
            return None
        frame = pd.DataFrame({"set": ours.index}, index=ours.index).replace({"mean": "the mean"})
        if systems := [system for system in COLUMNS if system in ours]:
            if ours.index.isin(list(TABLE_8)).any():
                theirs = {name: [row[COLUMNS[it]][place] for it in systems] for name, row in PUBLISHED.items()}
                frame["the paper"] = pd.Series({name: " → ".join(map(number, row)) for name, row in theirs.items()})
            frame["ours"] = [" → ".join(map(number, row)) for row in ours[systems].to_numpy()]
        for system in shared.added(results):
            frame[system] = _by_set(results, shared.beside_judged(results, system), metric)[system]
        if len(frame.columns) > 1:
            tables[METRICS[metric]] = table(frame.reset_index(drop=True), " → ".join(map(_name, systems)))
    if "np-mssg" in (coverage := _by_set(results, judged(results), "coverage")):
        known = coverage["np-mssg"].map("{:.0%}".format).rename("tokens that our model knows")
        tables["the share of known words"] = table(known.rename_axis("set").reset_index())
    return explorer("The paper's Table 8, by", tables, tables=["summary"], experiments=[judged(results)])


def scores(results: Results) -> Shown | None:
    return display.all_scores(results, ["calibrated", "main", "learned", "longer", "held_out", "large"])


@drawn_from("sentence_example", experiment=judged, system=list(COLUMNS))
def table_9(results: Results, rows: pd.DataFrame) -> Shown:
    lines = []
    for system, own in rows.groupby("system", sort=False):
        marks = own.word + own.sense.map(lambda sense: "?" if pd.isna(sense) else f"#{sense:.0f}")
        first, second = marks.groupby(own.sentence).agg(" ".join)
        published = PAPER["senses"]["sentence_example"][COLUMNS[str(system)]]
        rating = {"ours, 0 to 5": 2.5 * (own.similarity.iloc[0] + 1), "paper": published}
        lines.append({"system": _name(system), **rating, "senses": f"{first} / {second}"})
    caption = "The paper's Table 9: each word's sense (? is unknown). People rated this pair 1.8."
    return table(lines, caption, digits=2)


@drawn_from("changes", experiment=judged)
def changed_senses(results: Results, rows: pd.DataFrame) -> Chart:
    """The paper's Figure 4."""
    drawing, axes = charts.canvas(height=2.5)
    for (system, own), shift in zip(rows.groupby("closer", sort=False), (0.03, 0.07), strict=True):
        label = f"{_name(system)} is closer ({own.pairs.sum():,.0f} pairs)"
        axes.bar(
            own.share_from + shift, own.pairs / own.pairs.sum(), 0.04, color=charts.colour(str(system)), label=label
        )
    axes.set(xlabel="share of a pair's known words whose sense changed", ylabel="share of the pairs", xlim=(0, 1))
    axes.legend()
    alt = "Histograms of the share of changed senses, for the pairs where each system came closer to people."
    return charts.finished(drawing, alt)


def change_gap(results: Results) -> Shown | None:
    direct, standard = finding(results, "S6"), results.find("standardised_gap", experiment=judged(results))
    if direct is None or standard is None:
        return None
    return say(
        f"The two means differ by {direct.ours()}. But “closer” depends on how a cosine is laid on people's scale, "
        "which the paper leaves open: if all the cosines are too high, any change that lowers one wins. With the "
        f"cosines and the ratings standardised within each set, the difference is {change(standard, 'points')} points."
    )


@drawn_from("shared_words", "summary", experiment=judged)
def shared_words(results: Results, rows: pd.DataFrame) -> Shown:
    found = [score(results, judged(results), "mean", system, "pearson") for system in rows.system]
    same = rows.same_sense.map("{:.0%}".format)
    frame = {"system": rows.system.map(_name), "same sense in both": same, "mean Pearson's r": list(map(shown, found))}
    caption = "How often a word that two sentences share has the same sense in both"
    return table(pd.DataFrame(frame), caption)


def improved_by_set(results: Results) -> Chart | None:
    experiment = shared.largest(results)
    names = list(_by_set(results, experiment, "pearson").index)
    rows = results.rows("summary", experiment=experiment, split="test", metric="pearson")
    if not len(rows) or not {"improved", "tf-idf"} <= set(rows.system):
        return None
    drawing, axes = charts.canvas(height=0.7 + 0.21 * len(names))
    own = {system: part.set_index("dataset").reindex(names) for system, part in rows.groupby("system")}
    charts.dots(axes, own["improved"], names, [charts.colour("improved")] * len(names))
    axes.scatter([], [], color=charts.colour("improved"), label=_name("improved"))
    peers = ["tf-idf", *["relearned-1"] * (not shared.has_collapsed(results, experiment)), *results.added(experiment)]
    scores = {system: own[system].value for system in peers if system in own}
    for system in set(results.added()) - scores.keys():
        scores[system] = _by_set(results, "main", "pearson")[system].reindex(names)
    for (system, values), marker in zip(scores.items(), cycle("s^Dv")):
        axes.scatter(values, range(len(names)), 20, charts.colour(system), marker=marker, label=_name(system))
    axes.set_xlabel("Pearson's r")
    axes.legend()
    alt = f"Our sense model, with its 95% interval, beside {listed(list(map(_name, scores)))} on each test set."
    return charts.finished(drawing, alt, tables=["summary"], experiments=[experiment])
