"""The prose, tables and figures that the `senses` and `sts` chapters share. Each is None without its records."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from kugiri import display
from kugiri.display import absent, charts
from kugiri.display.chapters import EFFECT_HEADINGS, effect_cells
from kugiri.display.charts import Chart
from kugiri.display.outputs import (
    Shown,
    count,
    direction,
    escape,
    number,
    say,
    shown,
    table,
)
from kugiri.display.scores import METRICS
from kugiri.evaluation import Results
from kugiri.studies.embeddings.settings import FRESH

AS_JUDGED = "as judged"
statistics, systems_plot = display.statistics, display.score_plot  # as the first release named them


def score(results: Results, experiment: str, dataset: str, system: str, metric: str, **values: Any) -> Any:
    wanted = {"experiment": experiment, "dataset": dataset, "system": system, "metric": metric}
    return results.find("summary", **{"variant": "", "split": "test", **wanted, **values})


def setting(results: Results) -> Shown | None:
    if "main" not in results.provenance:
        return absent(results, "main")
    chosen = results.settings()
    optimizer = {"sgd": "SGD", "adagrad": "AdaGrad"}[chosen["optimizer"]]
    return say(
        f"This run trains on {_corpus(chosen['corpus'])} "
        f"with {chosen['dimensions']} dimensions, window {chosen['window']}, "
        f"{chosen['negatives']} negatives, minimum count {chosen['min_count']} and at most {chosen['max_senses']} "
        f"senses. Its open points are λ = {chosen['threshold']:g}, {count(chosen['epochs'], 'epoch')} of "
        f"{optimizer} at rate {chosen['learning_rate']:g}, and subsampling at {chosen['subsample']:g}. Scores are "
        f"means over {count(len(chosen['seeds']), 'seed')}; brackets hold 95% bootstrap intervals over test "
        "items and seeds."
    )


def large_corpus(results: Results) -> Shown | None:
    if "large" not in results.provenance:
        return None
    chosen, size = results.settings("large"), results.rows("vocabulary", experiment="large")
    words = f"{size.tokens.iloc[0]:,}" if len(size) else f"at most {chosen['large_corpus_words']:,}"
    return say(f"In this run `large` trains on {_corpus(chosen['large_corpus'])}, of which it reads {words} words.")


def _corpus(name: str) -> str:
    return "the Lee news corpus" if name == "sample" else escape(name)


def effects(results: Results, experiment: str, variant: str = "", *, caption: str) -> Shown | None:
    if (rows := results.rows("effects", experiment=experiment, variant=variant)).empty:
        return None
    frame = [
        {
            "claim": f"{row['claim']} {row['part']}".strip(),
            **dict(zip(EFFECT_HEADINGS, effect_cells(row), strict=True)),
            "would be": row["verdict"],
        }
        for row in rows[rows.effect.notna()].to_dict("records")
    ]
    return table(frame, caption, tables=["effects"])


def _variants(results: Results) -> pd.DataFrame:
    rows = results.rows("effects", experiment="sensitivity")
    if not len(rows):
        return rows
    idle = rows.variant.str.startswith("normalised") & (results.study == "sts")  # it changes only avgSimC
    return rows[~rows.variant.str.startswith(FRESH) & ~idle]


def sensitivity_plot(results: Results, claims: Sequence[str]) -> Chart | None:
    if (rows := _variants(results)).empty:
        return None
    variants, in_parts = list(rows.variant.unique()), rows.claim.isin(rows.claim[rows.part != ""])
    if not (panels := list(rows[rows.claim.isin(claims) & (rows.part != "").eq(in_parts)].groupby(["claim", "part"]))):
        return None
    drawing, axes = charts.canvas(len(panels), height=1.4 + 0.21 * len(variants), sharey=True, squeeze=False, width=8)
    for panel, ((claim, part), own) in zip(axes[0], panels, strict=True):
        own = own.set_index("variant").reindex(variants)
        labels = [name.replace("threshold", "λ") or AS_JUDGED for name in variants]
        charts.dots(panel, own, labels, [charts.VERDICT_COLOURS[verdict] for verdict in own.verdict], "effect")
        charts.paper_marks(panel, own.paper_effect)
        panel.axvline(0, color=charts.GREY, linewidth=0.8)
        panel.set_title(f"{claim}\n{part}", fontsize="small")
        panel.set_xlabel("effect")
    charts.verdict_legend(drawing)
    alt = f"The effects of {', '.join(claims)} at each of {len(variants)} settings, coloured by verdict."
    return charts.finished(drawing, alt, tables=["effects"])


def sensitivity_summary(results: Results) -> Shown | None:
    rows = _variants(results)
    if not len(rows):
        return absent(results, "sensitivity")
    lines, whole = [], rows[rows.part == ""]
    for claim, own in whole.groupby("claim"):
        counts = ", ".join(f"{verdict} at {n}" for verdict, n in own.verdict.value_counts().items())
        lines.append(f"- **{claim}** is {counts}.")
    return say(f"Over the {whole.variant.nunique()} settings:", "\n".join(lines))


def nearest_variant(results: Results) -> str | None:
    rows = results.rows("distances", experiment="sensitivity")
    return str(rows.variant.iloc[-1]) if len(rows) and rows.distance.notna().all() else None


def nearest(results: Results, which: str) -> Shown | None:
    if (variant := nearest_variant(results)) is None:
        return None
    distance = results.rows("distances", experiment="sensitivity").set_index("variant").distance
    name = variant.removeprefix(FRESH)
    return say(
        f"The setting that lies nearest to the paper's {which} is `{name or AS_JUDGED}`: its root mean square gap "
        f"from that table is {number(distance[name])}, against {number(distance[''])} for the setting that the claims "
        "are judged at. We found it by looking at the test scores, so it is a second result and no verdict. On fresh "
        f"seeds its gap is {number(distance[variant])}, and it gives the effects below."
    )


def nearest_effects(results: Results) -> Shown | None:
    variant = nearest_variant(results)
    return effects(results, "sensitivity", variant, caption="The nearest setting, on fresh seeds") if variant else None


def ablation(results: Results, metric: str, datasets: Sequence[tuple[str, str]]) -> Shown | None:
    """Each variant's score, and for the first data set what the whole recipe gains over it."""
    rows = results.rows("summary", experiment="ablation", metric=metric)
    if not len(rows):
        return absent(results, "ablation")
    lines = []
    for variant in dict.fromkeys(rows.variant):
        line = {"recipe": variant or "improved, whole"}
        for dataset, split in datasets:
            row = score(results, "ablation", dataset, "improved", metric, variant=variant, split=split)
            line[f"{dataset} ({split})"] = "" if row is None else number(row["value"])
        line[f"loss on {datasets[0][0]} (test)"] = shown(loss(results, variant, datasets[0][0], metric))
        lines.append(line)
    caption = f"{METRICS[metric]} with parts of the improved method taken out"
    return table(lines, caption, tables=["summary", "gains"])


def gain(results: Results, experiment: str, system: str, baseline: str, dataset: str, metric: str) -> Any:
    wanted = {"system": system, "baseline": baseline, "dataset": dataset, "metric": metric}
    return results.find("gains", experiment=experiment, split="test", **wanted)


def loss(results: Results, variant: str, dataset: str, metric: str) -> Any:
    return gain(results, "ablation", "improved", variant, dataset, metric)


def share_of_senses(results: Results, dataset: str, metric: str) -> Shown | None:
    whole, senses = (loss(results, variant, dataset, metric) for variant in ("plain word vectors", "no senses"))
    if whole is None or senses is None:
        return None
    verdict = direction(
        senses,
        "So the senses earn a part of it.",
        "**None of the gain is due to the senses**: the recipe does better without them.",
        "**No part of the gain can be credited to the senses.**",
    )
    dev = results.rows("summary", experiment="ablation", split="dev", metric=metric, variant=["", "no senses"])
    by_set = dev.pivot_table("value", "dataset", "variant") if dev.variant.nunique() == 2 else None
    prefer_none = by_set is not None and (by_set["no senses"] > by_set[""]).all()
    return say(
        f"Over plain word vectors that had the same training, the whole recipe gains {shown(whole)}. "
        f"Of that, the senses give {shown(senses, 4)}. {verdict}",
        "The development data also prefers the recipe without senses. They stay in `improved` because it is a model "
        "of senses: for similarity alone, set `max_senses` to 1."
        if prefer_none
        else None,
    )


def worth_of_senses(results: Results, unit: str, dataset: str, metric: str) -> str | None:
    if (row := loss(results, "no senses", dataset, metric)) is None:
        return None
    outcome = direction(row, "help", "do harm", "make no clear difference")
    return f"On {unit}, against the same method with one vector for each word, senses {outcome} ({shown(row)})."


def largest(results: Results) -> str:
    """The experiment that the improved method is reported from."""
    return "large" if "large" in results.provenance else "main"
