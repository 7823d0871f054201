"""The computed prose, tables and figures of the `sts` chapter. Each is None without its records."""

import numpy as np
import pandas as pd

from kugiri.evaluation.records import Records
from kugiri.studies import page, plots
from kugiri.studies.embeddings import chapter as shared
from kugiri.studies.embeddings.chapter import METRICS, find, gain, score
from kugiri.studies.page import Shown, direction, number, say, shown
from kugiri.studies.published import PAPER
from kugiri.studies.sts.claims import COLUMNS, TABLE_8

TARGET = 0.65  # mean Pearson's r in `large`
PANELS = [("mean", "pearson", "mean over the test sets"), ("mean", "spearman", "")]
PAPER_MEAN = {column: np.mean([row[column] for row in TABLE_8.values()], axis=0) for column in COLUMNS.values()}
PUBLISHED = {**TABLE_8, "mean": PAPER_MEAN}


def _by_set(records: Records, experiment: str, metric: str) -> pd.DataFrame:
    """Test sets by systems, in the paper's order."""
    rows = records.rows("summary", experiment=experiment, split="test", metric=metric)
    if not len(rows):
        return rows
    names = sorted(dict.fromkeys(rows.dataset), key=lambda name: [*PUBLISHED].index(name) if name in PUBLISHED else -1)
    return rows.pivot(index="dataset", columns="system", values="value").reindex(names)


def summary(records: Records) -> Shown:
    effect, sentences = find(records, "claims", claim="S5", experiment="main"), []
    if effect is not None and pd.notna(effect["effect"]):
        sets = _by_set(records, "main", "pearson").drop(index="mean")
        outcome = direction(effect, "helps", "does harm", "makes no clear difference")
        ruled_out = " The interval rules out even half of that." * (effect["verdict"] == "contradicted")
        sentences.append(
            f"**Re-learning {outcome}**: the mean Pearson's r changes by {shown(effect, value='effect')}, where the "
            f"paper gains {number(effect['paper_effect'])}.{ruled_out} "
            f"Re-learning wins on {(sets['relearned-1'] > sets['np-mssg']).sum()} "
            f"of {page.count(len(sets), 'set')}, and in the paper on 13 of 16."
        )
    rows = [score(records, "main", "mean", system, "pearson") for system in ("relearned-1", "untrained", "tf-idf")]
    if all(row is not None for row in rows):
        relearned, untrained, tf_idf = (number(row["value"]) for row in rows)
        sentences.append(
            f"The re-learned senses score {relearned}, untrained vectors {untrained}, and TF-IDF {tf_idf}."
        )
    baseline = score(records, "main", "mean", "np-mssg", "pearson")
    if baseline is not None and set(TABLE_8) <= set(records.summary.dataset):
        sentences.append(
            f"Our NP-MSSG starts from {shown(baseline)}, and the paper's from {PAPER_MEAN['np_mssg'][0]:.3f}."
        )
    return say(" ".join(sentences), _scale_note(records), _improvement(records, shared.largest(records)))


def _scale_note(records: Records) -> str | None:
    direct, standard = find(records, "claims", claim="S6"), find(records, "standardised_gap", experiment="main")
    if standard is None or direction(direct, "+", "-", "") == direction(standard, "+", "-", ""):
        return None
    return (
        "S6's verdict depends on how a cosine is laid on people's scale, which the paper leaves open: with both "
        f"standardised, its effect is {shown(standard, 4)}."
    )


def _improvement(records: Records, experiment: str) -> str | None:
    if (row := gain(records, experiment, "improved", "tf-idf", "mean", "pearson")) is None:
        return None
    ours = score(records, experiment, "mean", "improved", "pearson")
    outcome = direction(row, "ahead of", "behind", "not clearly apart from")
    text = f"In `{experiment}` our `improved` method scores {shown(ours)}, {outcome} TF-IDF: the gap is {shown(row)}."
    return f"{text} {page.target(ours['value'], TARGET)}" if experiment == "large" else text


def improvement(records: Records, experiment: str | None = None) -> Shown:
    return say(_improvement(records, experiment or shared.largest(records)))


def table_8(records: Records) -> Shown | None:
    tables = {}
    coverage = _by_set(records, "main", "coverage")
    for place, metric in enumerate(("pearson", "spearman")):
        ours = _by_set(records, "main", metric)
        if not (systems := [system for system in COLUMNS if system in ours]):
            return None
        frame = pd.DataFrame({"set": ours.index}, index=ours.index)
        for system in systems:
            if ours.index.isin(list(TABLE_8)).any():
                published = {name: row[COLUMNS[system]][place] for name, row in PUBLISHED.items()}
                frame[f"{system}, paper"] = pd.Series(published)
            frame[f"{system}, ours"] = ours[system]
        frame["tokens known"] = coverage[systems[0]].map("{:.0%}".format)
        tables[METRICS[metric]] = page.table(frame.reset_index(drop=True))
    return page.explorer("The paper's Table 8, by", tables, tables=["summary"])


def scores(records: Records) -> Shown | None:
    """Every score of every system, with coverage, for whichever experiment and set the reader picks."""
    tables = {}
    for experiment in ("main", "longer", "large", "held_out"):
        rows = records.rows("summary", experiment=experiment)
        groups = list(rows.groupby(["dataset", "split"], sort=False)) if len(rows) else []
        for (dataset, split), own in sorted(groups, key=lambda group: group[0][0] != "mean"):
            if dataset == "mean" or experiment == shared.largest(records):
                tables[f"{experiment}: {dataset} ({split})"] = shared.score_table(own)
    return page.explorer("All the scores of", tables, tables=["summary", "metrics"]) if tables else None


def table_9(records: Records) -> Shown | None:
    rows = records.rows("sentence_example", experiment="main", system=list(COLUMNS))
    if not len(rows):
        return None
    lines = []
    for system, own in rows.groupby("system", sort=False):
        marks = own.word + own.sense.map(lambda sense: "?" if pd.isna(sense) else f"#{sense:.0f}")
        first, second = marks.groupby(own.sentence).agg(" ".join)
        published = PAPER["senses"]["sentence_example"][COLUMNS[str(system)]]
        rating = {"ours, 0 to 5": 2.5 * (own.similarity.iloc[0] + 1), "paper": published}
        lines.append({"system": system, "sentence 1": first, "sentence 2": second, **rating})
    caption = "The paper's Table 9: each word's sense (? is unknown). People rated this pair 1.8."
    return page.table(pd.DataFrame(lines), caption=caption, tables=["sentence_example"], digits=2)


def changed_senses(records: Records) -> Shown | None:
    """The paper's Figure 4."""
    rows = records.rows("changes", experiment="main")
    if not len(rows):
        return None
    drawing, axes = page.canvas(height=2.8, width=6)
    for (system, own), shift in zip(rows.groupby("closer", sort=False), (0.03, 0.07), strict=True):
        label = f"{system} is closer ({own.pairs.sum():,.0f} pairs)"
        axes.bar(own.share_from + shift, own.pairs / own.pairs.sum(), 0.04, color=page.colour(str(system)), label=label)
    axes.set(xlabel="share of a pair's known words whose sense changed", ylabel="share of the pairs", xlim=(0, 1))
    axes.legend()
    alt = "Histograms of the share of changed senses, for the pairs where each system came closer to people."
    return page.figure(drawing, alt=alt, tables=["changes"])


def change_gap(records: Records) -> Shown | None:
    direct, standard = find(records, "claims", claim="S6"), find(records, "standardised_gap", experiment="main")
    if standard is None:
        return None
    return say(
        f"The two means differ by {shown(direct, 4, 'effect')}. But “closer” depends on how a cosine is laid on "
        "people's scale: if all the cosines are too high, any change that lowers one wins. With the cosines and the "
        f"ratings standardised within each set, the difference is {shown(standard, 4)}."
    )


def shared_words(records: Records) -> Shown | None:
    rows = records.rows("shared_words", experiment="main")
    if not len(rows):
        return None
    found = [score(records, "main", "mean", system, "pearson") for system in rows.system]
    frame = {"system": rows.system, "same sense in both": rows.same_sense, "mean Pearson's r": list(map(shown, found))}
    caption = "How often a word that two sentences share has the same sense in both"
    return page.table(pd.DataFrame(frame), caption=caption, tables=["shared_words", "summary"])


def improved_by_set(records: Records) -> Shown | None:
    experiment = shared.largest(records)
    names = list(_by_set(records, experiment, "pearson").index)
    rows = records.rows("summary", experiment=experiment, split="test", metric="pearson")
    if not len(rows) or not {"improved", "tf-idf"} <= set(rows.system):
        return None
    drawing, axes = page.canvas(height=1.3 + 0.24 * len(names), width=6.5)
    own = {system: part.set_index("dataset").reindex(names) for system, part in rows.groupby("system")}
    plots.dots(axes, own["improved"], names, [page.colour("improved")] * len(names))
    axes.scatter([], [], color=page.colour("improved"), label="improved, with 95% interval")
    for system, marker in (("tf-idf", "s"), ("relearned-1", "^")):
        if system in own:
            axes.scatter(own[system].value, range(len(names)), 20, page.colour(system), marker=marker, label=system)
    axes.set_xlabel("Pearson's r")
    drawing.legend(loc="outside lower center", ncols=3)
    return page.figure(drawing, alt="The improved method beside TF-IDF on each test set.", tables=["summary"])
