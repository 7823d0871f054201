"""The prose, tables and figures that the `senses` and `sts` chapters share. Each is None without its records."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from kugiri import display
from kugiri.display import absent
from kugiri.display.claims import finding
from kugiri.display.names import named
from kugiri.display.outputs import Shown, change, count, direction, listed, number, said, say, table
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


def outcome(results: Results, claim: str, measure: str) -> str | None:
    """A claim's effect in words. An interval that holds zero is not passed off as no effect."""
    if (row := results.find("claims", claim=claim)) is None or pd.isna(row["effect"]):
        return None
    fitted = judged(results) == JUDGED and results.provenance[JUDGED]["profile"] != "sample"
    subject = "On a baseline fitted to the paper's, re-learning" if fitted else "Re-learning"
    unclear = f"may raise {measure}, but not clearly" if row["effect"] > 0 else f"does not clearly change {measure}"
    return f"**{subject} {direction(row, f'raises {measure}', f'lowers {measure}', unclear)}.**"


def run_name(results: Results, experiment: str) -> str:
    return named(results.study, "experiment", experiment)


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
    single = f" The {first} commonest words keep one sense each." if (first := chosen.get("senses_from")) else ""
    optimizer = {"sgd": "SGD", "adagrad": "AdaGrad"}[chosen["optimizer"]]
    return say(
        f"The verdicts are those of {run_name(results, experiment)}, averaged over "
        f"{count(len(chosen['seeds']), 'seed')}. It trains on {_corpus(chosen['corpus'])} with {chosen['dimensions']} "
        f"dimensions, a window of {chosen['window']} and at most {chosen['max_senses']} senses, for "
        f"{count(chosen['epochs'], 'epoch')} of {optimizer} at a rate of {chosen['learning_rate']:g}.{single}"
    )


def other_settings(results: Results) -> Shown | None:
    if (experiment := judged(results)) not in results.provenance:
        return None
    chosen = results.settings(experiment)
    return say(
        f"Besides the settings that the chapter gives, {run_name(results, experiment)} has λ = "
        f"{chosen['threshold']:g}, {chosen['negatives']} negatives, a minimum count of {chosen['min_count']}, and "
        f"subsampling at {chosen['subsample']:g}."
    )


def has_collapsed(results: Results, experiment: str) -> bool:
    """Whether NP-MSSG's vectors all point one way there, so that it is no fair peer."""
    row = results.find("collapse", experiment=experiment)
    return row is not None and row["one_way"] >= COLLAPSED_FROM


def collapse(results: Results, claim: str) -> Shown | None:
    """What `main` shows, if its baseline has collapsed."""
    row, effect = results.find("collapse", experiment="main"), finding(results, claim, "main")
    if not has_collapsed(results, "main"):
        return None
    return say(
        f"**In the default run the baseline has collapsed**: the mean cosine of two senses is "
        f"{number(row['one_way'], 2)}, so no claim is judged there."
        + ("" if effect is None else f" The effect of {claim} would be {effect.ours()}.")
    )


def once_learned(results: Results, claim: str, measure: str = "") -> str | None:
    """With the change in the `measure`, if one is named."""
    if (row := results.find("effects", experiment="learned", claim=claim)) is None:
        return None
    words = direction(row.drop("verdict"), "helps", "does harm", "makes no clear difference")
    figure = f": {measure} changes by {change(row.rename({'effect': 'value'}))}" * bool(measure)
    return f"In a well-trained model, re-learning {words}{figure}."


def large_corpus(results: Results) -> Shown | None:
    if "large" not in results.provenance:
        return None
    chosen, size = results.settings("large"), results.rows("vocabulary", experiment="large")
    words = f"{size.tokens.iloc[0]:,}" if len(size) else f"at most {chosen['large_corpus_words']:,}"
    return say(f"Here the larger corpus is {_corpus(chosen['large_corpus'])}, of which we read {words} words.")


def _corpus(name: str) -> str:
    return "the Lee news corpus" if name == "sample" else said("", "dataset", name)


def _variants(results: Results) -> pd.DataFrame:
    rows = results.rows("effects", experiment="sensitivity")
    if not len(rows):
        return rows
    idle = rows.variant.str.contains("normalised") & (results.study == "sts")  # it changes only avgSimC
    rows = rows[~rows.variant.str.startswith(FRESH) & ~idle]
    collapsed = rows.variant.isin(rows.variant[rows.get("reason", rows.variant) == COLLAPSED])
    names = rows.variant.map(lambda variant: named(results.study, "variant", variant or "main"))
    return rows.assign(variant=names.mask(collapsed, names + " (collapsed)"))


def sensitivity_plot(results: Results, claims: Sequence[str]) -> Shown | None:
    return effects_plot(rows, claims) if len(rows := _variants(results)) else None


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
        f"The setting that lies nearest to the paper's {which} is “{named(results.study, 'variant', name or 'main')}”. "
        f"Its root mean square gap from that table is {number(distance[name])}, against {number(as_judged)} "
        "for the setting that the claims are judged at. We found it by looking at the test scores, so it is a second "
        f"result and no verdict. On fresh seeds its gap is {number(distance[variant])}, and it gives the effects below."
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
        lead = loss(results, variant, datasets[0][0], metric)
        line = {"recipe": variant or "the whole", "the whole's lead": "" if lead is None else change(lead)}
        for dataset, split in datasets:
            row = score(results, "ablation", dataset, "improved", metric, variant=variant, split=split)
            heading = f"{named('', 'dataset', dataset)} ({named('', 'split', split)})"
            line[heading] = "" if row is None else number(row["value"])
        lines.append(line)
    caption = f"{METRICS[metric]} with parts of our sense model taken out. The lead is on the first set."
    return table(lines, caption, tables=["summary", "gains"], experiments=["ablation"])


def gain(results: Results, experiment: str, system: str, baseline: str, dataset: str, metric: str) -> Any:
    wanted = {"system": system, "baseline": baseline, "dataset": dataset, "metric": metric}
    return results.find("gains", experiment=experiment, split="test", **wanted)


def loss(results: Results, variant: str, dataset: str, metric: str) -> Any:
    return gain(results, "ablation", "improved", variant, dataset, metric)


def share_of_senses(results: Results, dataset: str, metric: str) -> Shown | None:
    whole, senses = (loss(results, variant, dataset, metric) for variant in ("plain word vectors", "no senses"))
    if whole is None or senses is None:
        return None
    lead = direction(whole, "beats", "falls behind", "has no clear lead over")
    credit = direction(senses, "The senses add something", "The senses do harm", "The senses add nothing clear")
    return say(
        f"**It {lead} plain word vectors with the same training:** {change(whole)}. {credit}: against itself with one "
        f"sense for each word, it has {change(senses)}."
    )


def senses_on_development(results: Results, metric: str) -> Shown | None:
    rows = results.rows("gains", experiment="ablation", split="dev", metric=metric, baseline="no senses")
    gains = [f"{change(row)} on {said('', 'dataset', row['dataset'])}" for row in rows.to_dict("records")]
    return say(f"On the development data, the senses give {listed(gains)}.") if gains else None


def largest(results: Results) -> str:
    """The experiment that the improved method is reported from."""
    return "large" if "large" in results.provenance else "main"
