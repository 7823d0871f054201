"""The chapter's figures. Each is drawn from the records, and is None where they lack its experiment."""

from typing import Any

import pandas as pd
from matplotlib.ticker import MaxNLocator

from kugiri.display import charts
from kugiri.display.charts import Chart
from kugiri.display.names import readable
from kugiri.display.outputs import Shown, change, drawn_from, explorer
from kugiri.evaluation import Results
from kugiri.studies.tagged_mt.chapter import gains
from kugiri.studies.tagged_mt.claims import paper_effect
from kugiri.studies.tagged_mt.examples import GLOSSES


@drawn_from("alignment")
def alignment(results: Results, links: pd.DataFrame) -> Chart:
    """The tagged worked example below its English, with a line for each link."""
    tokens, words = links.japanese.iloc[0].split(), links.english.iloc[0].split()
    drawing, axis = charts.canvas(height=1.9, width=8.3)
    _draw_tokens(axis, tokens)
    step = len(tokens) / len(words)
    for place, word in enumerate(words):
        axis.text((place + 0.5) * step, 2.4, word, ha="center", va="center")
    for token, word in zip(links.token, links.word, strict=True):
        axis.plot([token + 0.5, (word + 0.5) * step], [0, 2], color=charts.BLUE, linewidth=1)
    axis.set(xlim=(0, len(tokens)), ylim=(-1.4, 2.8))
    axis.axis("off")
    pairs = ", ".join(f"{tokens[i]} to {words[j]}" for i, j in zip(links.token, links.word, strict=True))
    alt = f"Lines link {pairs}. No line reaches a tag."
    return charts.finished(drawing, alt)


def _draw_tokens(axis: Any, tokens: list[str]) -> None:
    for place, token in enumerate(tokens):
        style = {"color": charts.VERMILION, "size": "small"} if token.startswith("<") else {}
        axis.text(place + 0.5, -0.45, token, ha="center", va="center", **style)
        axis.text(place + 0.5, -1.1, GLOSSES.get(token, ""), ha="center", va="center", size="small", color="#555555")


@drawn_from("example")
def derivations(results: Results, steps: pd.DataFrame) -> Chart:
    """The worked example as each system translated it: a bar over the tokens that each rule covers.

    Readers' copies of the first notebook call this. Today's has `sentences.trees`.
    """
    systems = list(steps[steps.dataset == steps.dataset.iloc[0]].groupby("system", sort=False))
    heights = [rows.height.max() + 3.2 for _, rows in systems]
    drawing, axes = charts.canvas(
        rows=len(systems), height=0.36 * sum(heights), width=8.5, height_ratios=heights, squeeze=False
    )
    for axis, (system, rows) in zip(axes[:, 0], systems, strict=True):
        _draw_derivation(axis, str(system), rows)
    readings = "; ".join(f"{system}: {rows.english.iloc[0]}" for system, rows in systems)
    alt = f"Bars above one Japanese sentence show the rules that translated it. The results are, for {readings}"
    return charts.finished(drawing, alt)


def _draw_derivation(axis: Any, system: str, steps: pd.DataFrame) -> None:
    tokens, colour = steps.japanese.iloc[0].split(), charts.colour(system)
    _draw_tokens(axis, tokens)
    for step in steps.to_dict("records"):
        width, level = step["end"] - step["start"], step["height"] + 0.45
        look = {"color": (colour, 0.15), "edgecolor": colour, "linestyle": "--" if step["ill_formed"] else "-"}
        axis.barh(level, width - 0.08, 0.8, step["start"] + 0.04, **look)
        label = step["target"] or "(none)"
        size = min(9.0, 1000 * width / len(tokens) / len(label))  # narrow bars get smaller type
        axis.text(step["start"] + width / 2, level, label, ha="center", va="center", size=size)
    axis.set_title(f"{system}: {steps.english.iloc[0]}", loc="left", fontsize="medium", color=colour)
    axis.set(xlim=(0, len(tokens)), ylim=(-1.5, steps.height.max() + 1))
    axis.axis("off")


def gains_by_corpus(results: Results) -> Chart | None:
    """What the tags and our use of the phrases do to BLEU, beside the paper's figures."""
    rows = pd.DataFrame(gains(results, "main", ["tagged", "improved", *results.added()]))
    if rows.empty:
        return None
    rows = rows.sort_values("system", ascending=False, kind="stable")
    words = readable(results.study, rows)
    labels = list(words.system + ",\n" + words.dataset)
    drawing, axis = charts.canvas(height=0.9 + 0.42 * len(rows))
    charts.dots(axis, rows, labels, list(map(charts.colour, rows.system)))
    losses = pd.Series([paper_effect("T1", dataset) for dataset in rows.dataset], dtype=float)
    charts.paper_marks(axis, -losses.where(rows.system.to_numpy() == "tagged"))
    axis.axvline(0, color=charts.GREY, linewidth=1)
    axis.set(xlabel="change in BLEU, against no tags (×: the paper)")
    found = "; ".join(
        f"{label}: {change(row, 'BLEU')}" for label, row in zip(labels, rows.to_dict("records"), strict=True)
    )
    return charts.finished(drawing, f"BLEU above the baseline. {found}.", tables=["gains"], experiments=["main"])


@drawn_from("tuning", experiment=["main", "phrase_based"])
def tuning(results: Results, rounds: pd.DataFrame) -> Shown | None:
    """The development BLEU after each round, with a line for each system and seed."""
    panels, rounds = {}, readable(results.study, rounds.assign(key=rounds.system))
    where = rounds.filter(["experiment", "dataset", "variant"]).fillna("")
    for keys, rows in rounds.groupby([where[column] for column in where], sort=False):
        drawing, axis = charts.canvas(height=2.6)
        for system, runs in rows.groupby("system", sort=False):
            for turn, (_, run) in enumerate(runs.groupby("seed")):
                colour, label = charts.colour(run.key.iloc[0]), None if turn else system
                axis.plot(run["round"], run.bleu, "o-", markersize=3, color=colour, label=label)
        axis.set(xlabel="round of tuning", ylabel="development BLEU")
        axis.xaxis.set_major_locator(MaxNLocator(integer=True))
        axis.legend()
        alt = "Development BLEU by round of tuning, from the default weights at round 0."
        panels[", ".join(filter(None, map(str, keys)))] = charts.finished(drawing, alt)
    return explorer("The tuning of", panels)
