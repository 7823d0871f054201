"""The parts of the `senses` chapter on the experiment `wsi`. Each is None without its records."""

import pandas as pd

from kugiri.display import absent, charts
from kugiri.display.charts import Chart
from kugiri.display.outputs import Shown, drawn_from, listed, number, say, shown, table, target
from kugiri.evaluation import Results
from kugiri.studies.embeddings.chapter import score
from kugiri.studies.senses.wsi import COMMON, HALVES

TARGET = 0.55  # the mean adjusted Rand index
TARGET_SINGLE = 0.7  # of the nouns with one sense in WordNet


def finding(results: Results) -> str | None:
    rows = {name: score(results, "wsi", "mean", name, "ari") for name in ("improved", "relearned-1", "distilbert")}
    if (ours := rows.pop("improved")) is None:
        return None
    names = {"relearned-1": "the paper's method", "distilbert": "clustered DistilBERT states"}
    peers = [f"{names[name]} {number(row['value'], 2)}" for name, row in rows.items() if row is not None]
    untuned = ""
    if (fresh := score(results, "wsi", HALVES[1], "improved", "ari")) is not None:
        untuned = f", or {number(fresh['value'], 2)} on the words that it was not tuned on"
    return (
        "Our `improved` method learns how many senses a word has. Its senses agree with the true ones at an adjusted "
        f"Rand index of {number(ours['value'], 2)}{untuned}, where 0 is chance and 1 is perfect."
    ) + f" Over all the words the others score: {listed(peers)}." * bool(peers)


def scores(results: Results) -> Shown | None:
    rows = results.rows("summary", experiment="wsi", split="test", dataset=["mean", *HALVES])
    if rows.empty:
        return absent(results, "wsi")
    cells = rows.assign(cell=list(map(shown, rows.to_dict("records"))))
    frame = cells.pivot_table("cell", "system", "dataset", aggfunc="first", sort=False)
    frame = frame.rename(columns={"mean": "all the words"}).rename_axis(columns=None).reset_index()
    caption = "The adjusted Rand index on the test sentences. No choice was made on the second half of the words."
    return table(frame, caption, tables=["summary"])


@drawn_from("sense_counts", system="improved")
def targets(results: Results, rows: pd.DataFrame) -> Shown:
    several = (rows.found > 1).groupby(rows.seed).sum()
    mean = score(results, "wsi", "mean", "improved", "ari")["value"]
    seeds = results.rows("metrics", experiment="wsi", dataset="mean", split="test", system="improved").value
    return say(
        f"Over all the words `improved` scores {number(mean)}, and from {number(seeds.min())} to {number(seeds.max())} "
        f"with one seed. {target(mean, TARGET)} It gives several senses to at least "
        f"{several.min()} of the {rows.word.nunique()} words with every seed."
    )


@drawn_from("sense_counts", "summary", system="improved")
def by_word(results: Results, rows: pd.DataFrame) -> Chart:
    counts = rows.groupby("word", sort=False)[["true", "found"]].median()
    found = results.rows("summary", experiment="wsi", split="test")
    own = {name: part.set_index("dataset").reindex(counts.index) for name, part in found.groupby("system", sort=False)}
    drawing, axes = charts.canvas(height=1.3 + 0.22 * len(counts), width=6.5)
    labels = [f"{word} ({row.true:.0f} true, {row.found:.0f} found)" for word, row in counts.iterrows()]
    charts.dots(axes, own.pop("improved"), labels, [charts.colour("improved")] * len(labels))
    axes.scatter([], [], color=charts.colour("improved"), label="improved, with 95% interval")
    for system, part in own.items():
        axes.scatter(part.value, range(len(labels)), 18, charts.colour(str(system)), marker="s", label=system)
    axes.set_xlabel("adjusted Rand index")
    drawing.legend(loc="outside lower center", ncols=2)
    return charts.finished(drawing, "How well each system's senses match the true ones, for each word.")


@drawn_from("nouns")
def nouns(results: Results, rows: pd.DataFrame) -> Shown:
    means = rows.groupby(["wordnet_senses", "least_tokens"], sort=False)[["nouns", "single"]].mean()
    cells = means.single.map("{:.0%}".format) + means.nouns.map(" of {:,.0f}".format)
    frame = cells.unstack(sort=False).rename(columns={0: "all nouns", COMMON: f"nouns with {COMMON} tokens or more"})
    caption = "The nouns to which improved gives a single sense. A rare noun has too few contexts to be divided."
    if ("one", 0) in means.index:
        caption += f" {target(means.single['one', 0], TARGET_SINGLE)[:-1]} in the first cell."
    return table(frame.rename_axis(index="senses in WordNet", columns=None).reset_index(), caption)


@drawn_from("confidence")
def confidence(results: Results, rows: pd.DataFrame) -> Chart:
    drawing, axes = charts.canvas(height=3.2, width=5)
    axes.plot([0.3, 1], [0.3, 1], color=charts.GREY, linewidth=0.8)
    for system, own in rows.groupby("system", sort=False):
        gap, tint = (own.share * (own.confidence - own.right).abs()).sum(), charts.colour(str(system))
        axes.plot(own.confidence, own.right, color=tint, label=f"{system}: mean gap {gap:.2f}")
        axes.scatter(own.confidence, own.right, 8 + 150 * own.share, tint)
    axes.set(xlabel="probability of the likeliest sense", ylabel="share that is right")
    axes.legend(fontsize="small")
    return charts.finished(drawing, "Each system's stated probability against how often it is right.")
