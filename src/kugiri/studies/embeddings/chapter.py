"""The prose, tables and figures that the `senses` and `sts` chapters share. Each is None without its records."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from kugiri import display
from kugiri.display import absent
from kugiri.display.charts import Chart
from kugiri.display.outputs import Shown, count, direction, escape, number, say, shown, table
from kugiri.display.scores import METRICS
from kugiri.display.variants import AS_JUDGED, effects, effects_plot, verdicts_by_variant
from kugiri.evaluation import Results
from kugiri.studies.embeddings.settings import FRESH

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


def _variants(results: Results) -> pd.DataFrame:
    rows = results.rows("effects", experiment="sensitivity")
    if not len(rows):
        return rows
    idle = rows.variant.str.startswith("normalised") & (results.study == "sts")  # it changes only avgSimC
    return rows[~rows.variant.str.startswith(FRESH) & ~idle]


def sensitivity_plot(results: Results, claims: Sequence[str]) -> Chart | None:
    rows = _variants(results)
    return effects_plot(rows.replace({"variant": {"threshold": "λ"}}, regex=True), claims) if len(rows) else None


def sensitivity_summary(results: Results) -> Shown | None:
    return verdicts_by_variant(rows) if len(rows := _variants(results)) else absent(results, "sensitivity")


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
