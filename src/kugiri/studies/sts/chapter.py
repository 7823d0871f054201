"""The computed prose, tables and figures of the `sts` chapter. Each is None without its records."""

from itertools import cycle

import numpy as np
import pandas as pd

from kugiri import display
from kugiri.data.published import PAPER
from kugiri.display import charts
from kugiri.display.chapters import Front, too_few
from kugiri.display.charts import Chart
from kugiri.display.outputs import Shown, count, direction, drawn_from, explorer, number, say, shown, table, target
from kugiri.display.scores import METRICS
from kugiri.evaluation import Results
from kugiri.studies.embeddings import chapter as shared
from kugiri.studies.embeddings.chapter import gain, judged, score
from kugiri.studies.embeddings.settings import JUDGED
from kugiri.studies.sts.claims import COLUMNS, TABLE_8

TARGET = 0.65  # mean Pearson's r in `large`
PANELS = [("mean", "pearson", "mean over the test sets"), ("mean", "spearman", "")]
PAPER_MEAN = {column: np.mean([row[column] for row in TABLE_8.values()], axis=0) for column in COLUMNS.values()}
PUBLISHED = {**TABLE_8, "mean": PAPER_MEAN}


def _by_set(results: Results, experiment: str, metric: str) -> pd.DataFrame:
    """Test sets by systems, in the paper's order."""
    rows = results.rows("summary", experiment=experiment, split="test", metric=metric)
    if not len(rows):
        return rows
    names = sorted(dict.fromkeys(rows.dataset), key=lambda name: [*PUBLISHED].index(name) if name in PUBLISHED else -1)
    return rows.pivot(index="dataset", columns="system", values="value").reindex(names)


def summary(results: Results) -> Shown:
    effect, sentences = results.find("claims", claim="S5"), []
    if effect is not None and pd.notna(effect["effect"]):
        sets = _by_set(results, judged(results), "pearson").drop(index="mean")
        ruled_out = " The interval rules out even half of that." * (effect["verdict"] == "contradicted")
        sentences.append(
            f"{shared.change(results, 'S5', 'the mean correlation')}{ruled_out} "
            f"Re-learning wins on {(sets['relearned-1'] > sets['np-mssg']).sum()} "
            f"of {count(len(sets), 'set')}{', and in the paper on 13 of 16' * (set(TABLE_8) <= set(sets.index))}."
        )
    rows = [
        score(results, judged(results), "mean", system, "pearson") for system in ("relearned-1", "untrained", "tf-idf")
    ]
    if all(row is not None for row in rows):
        relearned, untrained, tf_idf = (number(row["value"]) for row in rows)
        sentences.append(
            f"The re-learned senses score {relearned}, untrained vectors {untrained}, and TF-IDF {tf_idf}."
        )
    baseline = score(results, judged(results), "mean", "np-mssg", "pearson")
    if baseline is not None and set(TABLE_8) <= set(results.summary.dataset):
        sentences.append(
            f"Our NP-MSSG starts from {shown(baseline)}, and the paper's from {PAPER_MEAN['np_mssg'][0]:.3f}."
        )
    return too_few(results) or say(
        " ".join(sentences),
        _why(results) if judged(results) == JUDGED else None,
        _scale_note(results),
        shared.once_learned(results, "S5", "the mean r"),
        _improvement(results, shared.largest(results)),
    )


def _why(results: Results) -> str | None:
    if (row := results.find("overlap_gain", experiment=judged(results))) is None:
        return None
    shares = results.rows("shared_words", experiment=judged(results)).set_index("system").same_sense
    outcome = direction(row, "**A gain needs no vectors.** ", "", "")
    return (
        f"{outcome}If a pair is scored only by how many senses its sentences share, re-learning changes the mean r by "
        f"{shown(row)}. A word in both sentences gets the same sense {shares['np-mssg']:.0%} of the time before it, "
        f"and {shares['relearned-1']:.0%} after."
    )


def reason(results: Results) -> Shown:
    row = gain(results, judged(results), "untrained-relearned", "untrained-senses", "mean", "pearson")
    untrained = None if row is None else f"With senses that were never trained, the change is {shown(row)}."
    return say(_why(results), untrained)


def learned(results: Results) -> Shown | None:
    return display.absent(results, "learned") or say(shared.once_learned(results, "S5", "the mean r"))


def _scale_note(results: Results) -> str | None:
    direct, standard = results.find("claims", claim="S6"), results.find("standardised_gap", experiment=judged(results))
    if standard is None or direction(direct, "+", "-", "") == direction(standard, "+", "-", ""):
        return None
    return (
        "S6's verdict depends on how a cosine is laid on people's scale, which the paper leaves open: with both "
        f"standardised, its effect is {shown(standard, 4)}."
    )


def _improvement(results: Results, experiment: str) -> str | None:
    if (row := gain(results, experiment, "improved", "tf-idf", "mean", "pearson")) is None:
        return None
    ours = score(results, experiment, "mean", "improved", "pearson")
    outcome = direction(row, "ahead of", "behind", "not clearly apart from")
    text = f"In `{experiment}` our `improved` method scores {shown(ours)}, {outcome} TF-IDF: the gap is {shown(row)}."
    return f"{text} {target(ours['value'], TARGET)}" if experiment == "large" else text


def improvement(results: Results, experiment: str | None = None) -> Shown:
    return say(_improvement(results, experiment or shared.largest(results)))


def table_8(results: Results) -> Shown | None:
    tables = {}
    coverage = _by_set(results, judged(results), "coverage")
    for place, metric in enumerate(("pearson", "spearman")):
        ours = _by_set(results, judged(results), metric)
        for system in shared.added(results):
            ours[system] = _by_set(results, shared.beside_judged(results, system), metric)[system]
        if not (systems := [system for system in [*COLUMNS, *shared.added(results)] if system in ours]):
            return None
        frame = pd.DataFrame({"set": ours.index}, index=ours.index)
        for system in systems:
            if system in COLUMNS and ours.index.isin(list(TABLE_8)).any():
                published = {name: row[COLUMNS[system]][place] for name, row in PUBLISHED.items()}
                frame[f"{system}, paper"] = pd.Series(published)
            frame[f"{system}, ours" if system in COLUMNS else system] = ours[system]
        frame["tokens known"] = coverage[systems[0]].map("{:.0%}".format)
        tables[METRICS[metric]] = table(frame.reset_index(drop=True))
    return explorer("The paper's Table 8, by", tables, tables=["summary"])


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
        lines.append({"system": system, "sentence 1": first, "sentence 2": second, **rating})
    caption = "The paper's Table 9: each word's sense (? is unknown). People rated this pair 1.8."
    return table(lines, caption, digits=2)


@drawn_from("changes", experiment=judged)
def changed_senses(results: Results, rows: pd.DataFrame) -> Chart:
    """The paper's Figure 4."""
    drawing, axes = charts.canvas(height=2.8, width=6)
    for (system, own), shift in zip(rows.groupby("closer", sort=False), (0.03, 0.07), strict=True):
        label = f"{system} is closer ({own.pairs.sum():,.0f} pairs)"
        axes.bar(
            own.share_from + shift, own.pairs / own.pairs.sum(), 0.04, color=charts.colour(str(system)), label=label
        )
    axes.set(xlabel="share of a pair's known words whose sense changed", ylabel="share of the pairs", xlim=(0, 1))
    axes.legend()
    alt = "Histograms of the share of changed senses, for the pairs where each system came closer to people."
    return charts.finished(drawing, alt)


def change_gap(results: Results) -> Shown | None:
    direct, standard = results.find("claims", claim="S6"), results.find("standardised_gap", experiment=judged(results))
    if standard is None:
        return None
    return say(
        f"The two means differ by {shown(direct, 4, 'effect')}. But “closer” depends on how a cosine is laid on "
        "people's scale: if all the cosines are too high, any change that lowers one wins. With the cosines and the "
        f"ratings standardised within each set, the difference is {shown(standard, 4)}."
    )


@drawn_from("shared_words", "summary", experiment=judged)
def shared_words(results: Results, rows: pd.DataFrame) -> Shown:
    found = [score(results, judged(results), "mean", system, "pearson") for system in rows.system]
    frame = {"system": rows.system, "same sense in both": rows.same_sense, "mean Pearson's r": list(map(shown, found))}
    caption = "How often a word that two sentences share has the same sense in both"
    return table(pd.DataFrame(frame), caption)


def improved_by_set(results: Results) -> Chart | None:
    experiment = shared.largest(results)
    names = list(_by_set(results, experiment, "pearson").index)
    rows = results.rows("summary", experiment=experiment, split="test", metric="pearson")
    if not len(rows) or not {"improved", "tf-idf"} <= set(rows.system):
        return None
    drawing, axes = charts.canvas(height=1.3 + 0.24 * len(names), width=6.5)
    own = {system: part.set_index("dataset").reindex(names) for system, part in rows.groupby("system")}
    charts.dots(axes, own["improved"], names, [charts.colour("improved")] * len(names))
    axes.scatter([], [], color=charts.colour("improved"), label="improved, with 95% interval")
    scores = {
        system: own[system].value for system in ("tf-idf", "relearned-1", *results.added(experiment)) if system in own
    }
    for system in set(results.added()) - scores.keys():
        scores[system] = _by_set(results, "main", "pearson")[system].reindex(names)
    for (system, values), marker in zip(scores.items(), cycle("s^Dv")):
        axes.scatter(values, range(len(names)), 20, charts.colour(system), marker=marker, label=system)
    axes.set_xlabel("Pearson's r")
    drawing.legend(loc="outside lower center", ncols=3)
    return charts.finished(drawing, "The improved method beside TF-IDF on each test set.", tables=["summary"])


def _finding(results: Results) -> str | None:
    row = results.find("claims", claim="S5")
    if row is None or pd.isna(row["effect"]):
        return None
    learned = results.find("effects", experiment="learned", claim="S5")
    return (
        f"For sentences, re-learning {direction(row, 'raises', 'lowers', 'does not clearly change')} the correlation: "
        f"{shown(row, value='effect')}, where the paper gains {number(row['paper_effect'])}."
    ) + ("" if learned is None else f" With well-trained vectors that becomes {shown(learned, value='effect')}.")


FRONT = Front(
    "Word senses",
    ["pearson"],
    ["tf-idf", "no senses"],
    _finding,
    lambda results: shared.worth_of_senses(results, "sentences", "mean", "pearson"),
)
