"""The prose, tables and figures that the `senses` and `sts` chapters share. Each is None without its records."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from kugiri import display
from kugiri.display import absent
from kugiri.display.charts import Chart
from kugiri.display.outputs import Shown, count, direction, escape, listed, number, say, shown, table
from kugiri.display.scores import METRICS
from kugiri.display.scores import cost_plot as cost_plot
from kugiri.display.variants import effects, effects_plot, verdicts_by_variant
from kugiri.evaluation import Results
from kugiri.studies.embeddings.experiments import COLLAPSED, COLLAPSED_FROM
from kugiri.studies.embeddings.settings import FRESH, JUDGED

statistics, systems_plot = display.statistics, display.score_plot  # as the first release named them


def score(results: Results, experiment: str, dataset: str, system: str, metric: str, **values: Any) -> Any:
    wanted = {"experiment": experiment, "dataset": dataset, "system": system, "metric": metric}
    return results.find("summary", **{"variant": "", "split": "test", **wanted, **values})


def judged(results: Results) -> str:
    """The experiment that the verdicts, and the paper's tables and figures, are drawn from."""
    return JUDGED if JUDGED in results.provenance else "main"


def change(results: Results, claim: str, measure: str) -> str | None:
    """A claim's effect in words. An interval that holds zero is not passed off as no effect."""
    if (row := results.find("claims", claim=claim)) is None or pd.isna(row["effect"]):
        return None
    fitted = judged(results) == JUDGED and results.provenance[JUDGED]["profile"] != "sample"
    subject = "On a baseline fitted to the paper's, re-learning" if fitted else "Re-learning"
    unclear = f"may raise {measure}, but not clearly" if row["effect"] > 0 else f"does not clearly change {measure}"
    return (
        f"**{subject} {direction(row, f'raises {measure}', f'lowers {measure}', unclear)}**: the change is "
        f"{shown(row, value='effect')}, where the paper gains {number(row['paper_effect'])}."
    )


def beside_judged(results: Results, system: str) -> str:
    """Where a system's scores are, for a table of that experiment. A reader's system runs in `main` unless told."""
    return "main" if system in results.added() and system not in results.added(judged(results)) else judged(results)


def added(results: Results) -> list[str]:
    return list(dict.fromkeys([*results.added(judged(results)), *results.added()]))


def test_set(results: Results) -> str:
    rows = results.rows("summary", split="test")
    return next((str(row.dataset) for row in rows.itertuples() if row.experiment not in ("planted", "wsi")), "")


def setting(results: Results) -> Shown | None:
    if (experiment := judged(results)) not in results.provenance:
        return absent(results, "main")
    chosen = results.settings(experiment)
    single = f"The {first} commonest words have one sense each. " if (first := chosen.get("senses_from")) else ""
    optimizer = {"sgd": "SGD", "adagrad": "AdaGrad"}[chosen["optimizer"]]
    return say(
        f"The verdicts are those of `{experiment}`. It trains on {_corpus(chosen['corpus'])} "
        f"with {chosen['dimensions']} dimensions, window {chosen['window']}, "
        f"{chosen['negatives']} negatives, minimum count {chosen['min_count']} and at most {chosen['max_senses']} "
        f"senses. Its open points are λ = {chosen['threshold']:g}, {count(chosen['epochs'], 'epoch')} of "
        f"{optimizer} at rate {chosen['learning_rate']:g}, and subsampling at {chosen['subsample']:g}. {single}"
        f"Scores are means over {count(len(chosen['seeds']), 'seed')}; brackets hold 95% bootstrap intervals over "
        "test items and seeds."
    )


def collapse(results: Results, claim: str) -> Shown | None:
    """What `main` shows, if its baseline has collapsed."""
    row, effect = results.find("collapse", experiment="main"), results.find("effects", experiment="main", claim=claim)
    if row is None or row["one_way"] < COLLAPSED_FROM:
        return None
    return say(
        f"**In `main` the baseline has collapsed**: the mean cosine of two senses is {number(row['one_way'], 2)}, so "
        "no claim is judged there."
        + ("" if effect is None else f" {claim}'s effect would be {shown(effect, value='effect')}.")
    )


def once_learned(results: Results, claim: str, measure: str) -> str | None:
    if (row := results.find("effects", experiment="learned", claim=claim)) is None:
        return None
    outcome = direction(row.drop("verdict"), "helps", "does harm", "makes no clear difference")
    change = shown(row, value="effect")
    return f"**On a model that has learned something, re-learning {outcome}**: {measure} changes by {change}."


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
    idle = rows.variant.str.contains("normalised") & (results.study == "sts")  # it changes only avgSimC
    rows = rows[~rows.variant.str.startswith(FRESH) & ~idle]
    collapsed = rows.variant.isin(rows.variant[rows.get("reason", rows.variant) == COLLAPSED])
    names = rows.variant.where(rows.variant.str.startswith(JUDGED), ("main " + rows.variant).str.strip())
    return rows.assign(variant=names.mask(collapsed, names + " (collapsed)"))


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
    name, as_judged = variant.removeprefix(FRESH), distance.get(judged(results), distance[""])
    if name == judged(results):
        return say(f"No other of these settings lies nearer to the paper's {which}. Here it is again on other seeds.")
    return say(
        f"The setting that lies nearest to the paper's {which} is `{name or 'main'}`: its root mean square gap "
        f"from that table is {number(distance[name])}, against {number(as_judged)} for the setting that the claims "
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
        "So the senses earn something.",
        "**None of the gain is due to the senses**: the recipe does better without them.",
        "**No part of the gain can be credited to the senses.**",
    )
    dev = results.rows("gains", experiment="ablation", split="dev", metric=metric, baseline="no senses")
    on_dev = listed([shown(row) + f" on {escape(row['dataset'])}" * (len(dev) > 1) for row in dev.to_dict("records")])
    return say(
        f"Over plain word vectors that had the same training, the whole recipe gains {shown(whole)}. "
        f"Over the same recipe with one sense for each word, it gains {shown(senses, 4)}. {verdict}",
        on_dev and f"On the development data the senses give {on_dev}.",
    )


def worth_of_senses(results: Results, unit: str, dataset: str, metric: str) -> str | None:
    if (row := loss(results, "no senses", dataset, metric)) is None:
        return None
    outcome = direction(row, "help", "do harm", "make no clear difference")
    return f"On {unit}, against the same method with one vector for each word, senses {outcome} ({shown(row)})."


def largest(results: Results) -> str:
    """The experiment that the improved method is reported from."""
    return "large" if "large" in results.provenance else "main"
