"""The computed prose and the tables of the `senses` chapter. Each is None without its records."""

from math import nan

import pandas as pd

from kugiri import display
from kugiri.data.published import PAPER
from kugiri.display.chapters import too_few
from kugiri.display.claims import Finding
from kugiri.display.names import named, readable
from kugiri.display.outputs import Shown, change, drawn_from, explorer, in_unit, number, say, shown, table
from kugiri.display.scores import METRICS, scored
from kugiri.evaluation import Results
from kugiri.studies.embeddings import chapter as shared
from kugiri.studies.embeddings.chapter import gain, judged, score, test_set
from kugiri.studies.embeddings.settings import JUDGED
from kugiri.studies.senses import conditions
from kugiri.studies.senses.claims import STAGES, TABLE_3, TABLE_4, negative_share

ONE_WAY_FROM = 0.9  # the median cosine of two words


def panels(results: Results, metric: str = "local_sim") -> list[tuple[str, str, str]]:
    name = test_set(results)
    return [(name, metric, "all the pairs"), (f"{name}-different", metric, "different words")]


def summary(results: Results) -> Shown | None:
    is_traced = judged(results) == JUDGED and conditions.is_from_same_words(results)
    swing = results.find("claims", claim="S3", part="")
    sentences = [
        shared.outcome(results, "S1", "the agreement with people"),
        "What rise there is comes from giving a word the same sense when it is compared with itself." * is_traced,
        shared.once_learned(results, "S1"),
        "The swing from one iteration to the next, which the paper reports, does not appear."
        * bool(swing is not None and swing["verdict"] == "contradicted"),
    ]
    return too_few(results) or say(" ".join(filter(None, sentences)), collapse(results))


def single_runs(results: Results) -> Shown | None:
    rows = results.rows("metrics", experiment=judged(results), dataset=test_set(results), metric="local_sim")
    if not set(STAGES) <= set(rows.system) or rows.seed.nunique() < 2:
        return None
    by_seed = rows.pivot_table("value", "seed", "system")
    gains = by_seed[STAGES[1:]].mean(axis=1) - by_seed[STAGES[0]]
    least, most = (in_unit("correlation", gain, signed=True) for gain in (gains.min(), gains.max()))
    return say(
        f"The paper reports one run. Averaged over the iterations, the change in localSim in our {len(gains)} single "
        f"runs ranges from {least} to {most}."
    )


def no_alternation(results: Results) -> Shown | None:
    """One part of S2 holds by itself if all the iterations move the same way."""
    parts = [Finding.of(row) for row in results.rows("claims", claim="S2").to_dict("records") if row["part"]]
    if len(parts) != 2 or "reproduced" not in {it.verdict for it in parts} or parts[0].value * parts[1].value <= 0:
        return None
    return say(
        f"Our avgSimC {'falls' if parts[0].value < 0 else 'rises'} at the even iterations and at the odd ones alike. "
        "So one half of that claim is reproduced, but it is no sign of a swing."
    )


def collapse(results: Results) -> str | None:
    """Says so if the judged model's vectors all point one way, as the paper's do not."""
    ours = results.find("confusion", experiment=judged(results))
    if ours is None or not ours["median_cosine"] > ONE_WAY_FROM:
        return None
    negative = [negative_share(row, "related", "unrelated") for row in (ours, TABLE_4["np_mssg"])]
    return (
        f"In this run the vectors point nearly one way: the median localSim is {number(ours['median_cosine'], 2)}, "
        f"and {negative[0]:.0%} are negative, against {negative[1]:.0%} in the paper. So the paper's model was unlike "
        "this one. The run fitted to the paper has one that is like it."
    )


def learned(results: Results) -> Shown | None:
    if (text := shared.once_learned(results, "S1", "localSim")) is None:
        return display.absent(results, "learned")
    if len(rows := results.rows("mechanism", experiment="learned")):
        _, same, different = map(change, rows.to_dict("records"))
        text += f" The pairs of a word with itself give {same} of that, and the others {different}."
    return say(text)


def vocabulary(results: Results, experiment: str = "") -> Shown | None:
    experiment = experiment or judged(results)
    if (size := results.find("vocabulary", experiment=experiment, system="np-mssg")) is None:
        return None
    coverage, paper = score(results, experiment, test_set(results), "np-mssg", "coverage"), PAPER["senses"]["setup"]
    return say(
        f"The corpus has {size['tokens']:,} tokens. NP-MSSG gives its {size['words']:,} words {size['senses']:,} "
        f"senses (the paper: {paper['senses_found']:,}), and {size['in_commonest_sense']:.0%} of the tokens take "
        f"their word's commonest sense. Both words are known in {coverage['value']:.0%} of the pairs "
        f"(the paper: {paper['scws_pairs_scored'] / paper['scws_pairs']:.0%}), and only those are scored.",
        size["note"].partition(". ")[0].removesuffix(".") + "." if size["note"] else None,  # less its advice
    )


def table_3(results: Results, experiment: str = "", variant: str = "") -> Shown | None:
    name, tables = test_set(results), {}
    systems = [*STAGES, *(results.added(experiment) if experiment else shared.added(results))]
    sources = {system: experiment or shared.beside_judged(results, system) for system in systems}
    for metric, published in reversed(TABLE_3.items()):
        theirs = dict(zip(STAGES, published, strict=True))
        lines = [
            {"system": named("senses", "system", system), "the paper": theirs.get(system, nan), "ours": shown(row)}
            for system, source in sources.items()
            if (row := score(results, source, name, system, metric, variant=variant)) is not None
        ]
        if lines:
            tables[METRICS[metric]] = table(
                lines, f"Correlation with people's ratings, on {named('', 'dataset', name)}"
            )
    return explorer(
        "The paper's Table 3, by", tables, tables=["summary"], experiments=[*dict.fromkeys(sources.values())]
    )


def nearest_table(results: Results) -> Shown | None:
    variant = shared.nearest_variant(results)
    return table_3(results, "sensitivity", variant) if variant else None


def table_4(results: Results) -> Shown | None:
    lines, rows = [], results.rows("confusion", experiment=judged(results))
    for (_, row), published in zip(rows.iterrows(), TABLE_4.values(), strict=False):
        for source, counts in (("paper", published), ("ours", dict(row))):
            line = {"system": f"{named('senses', 'system', row['system'])}, {source}"}
            for kind in ("related", "unrelated"):
                sides = f"{counts[f'positive_{kind}']:.0f} / {counts[f'negative_{kind}']:.0f}"
                line[f"{kind}: ≥ 0 / < 0"] = f"{sides} ({negative_share(counts, kind):.0%})"
            ours = {"median cosine": row["median_cosine"], "AUC": shown(row, value="auc")}
            lines.append(line | (ours if source == "ours" else {}))
    caption = "The paper's Table 4: pairs by rating (related from 5) and by the sign of localSim, and the share under 0"
    return table(lines, caption, tables=["confusion"], experiments=[judged(results)]) if lines else None


@drawn_from("dynamics", experiment=judged, back=2)
def table_5(results: Results, rows: pd.DataFrame) -> Shown:
    overlap = rows.groupby("iteration").overlap
    lines = [
        {
            "lists": lists.replace("|", "‖"),
            "paper": published,
            "ours, mean": overlap.mean()[last],
            "range over seeds": f"{overlap.min()[last]:.0f} to {overlap.max()[last]:.0f}",
        }
        for (lists, published), last in zip(PAPER["senses"]["top100_overlap"].items(), (6, 5, 7), strict=True)
    ]
    caption = (
        "The paper's Table 5: senses shared by two lists. The list 4‖2 holds the 100 senses whose Gaussians differ "
        "most, by KL divergence, between iterations 4 and 2."
    )
    return table(lines, caption, digits=1)


@drawn_from("pair_words", "pair_example", experiment=judged)
def table_6(results: Results, rows: pd.DataFrame) -> Shown:
    senses = rows.np_mssg.astype(str) + rows.wordnet.map(lambda known: "" if pd.isna(known) else f" ({known:.0f})")
    frame = rows.assign(senses=senses)[["word", "senses"]]
    passages = [own.reset_index(drop=True) for _, own in frame.groupby(rows.context)]
    caption = (
        "The paper's Table 6: how many senses NP-MSSG gives each word around “role” and “hat”. 0 is unknown, and "
        "WordNet's count is in brackets."
    )
    return table(pd.concat(passages, axis=1), caption)


def pair_example(results: Results) -> Shown | None:
    rows = [results.find("pair_example", experiment=judged(results), system=system) for system in STAGES[:2]]
    if any(row is None for row in rows):
        return None
    before, after = (row["local_sim"] for row in rows)
    ours = "One of the two is not in this vocabulary." if pd.isna(before) else f"Ours goes from {number(before, 2)} to "
    return say(
        "People rate *role* and *hat* 1.8 of 10 here, and the paper's localSim goes from 0.06 to −0.07. "
        + ours
        + ("" if pd.isna(before) else f"{number(after, 2)}.")
    )


def controls(results: Results, experiment: str = "") -> Shown | None:
    name, experiment = test_set(results), experiment or judged(results)
    rows = {
        (system, dataset): score(results, experiment, dataset, system, "local_sim")
        for system in ("untrained", "np-mssg")
        for dataset in (name, f"{name}-different")
    }
    if any(row is None for row in rows.values()):
        return None
    learned = rows["np-mssg", f"{name}-different"]
    sentences = [
        f"One random vector for each word has a localSim of {shown(rows['untrained', name])} on all the pairs, and "
        f"{shown(rows['untrained', f'{name}-different'])} on pairs of different words. On those, in "
        f"{shared.run_name(results, experiment)}, NP-MSSG has {shown(learned)}, "
        f"{'so it has learned something' if learned['low'] > 0 else 'which shows no learning'}."
    ]
    gap = gain(results, experiment, "one-sense", "skip-gram", f"{name}-different", "local_sim")
    if gap is not None and (experiment == "longer" or results.settings(experiment)["optimizer"] == "sgd"):
        sentences.append(f"Our trainer with one sense differs from gensim's skip-gram by {change(gap)} there.")
    return say(" ".join(sentences))


def scores(results: Results) -> Shown | None:
    return display.all_scores(results, ["calibrated", "main", "learned", "longer", "wsi", "large"])


def planted(results: Results) -> Shown | None:
    systems = ("random-senses", "np-mssg", "relearned-7", "improved")
    rows = [score(results, "planted", "planted", system, "accuracy") for system in systems]
    if any(row is None for row in rows):
        return None
    random, before, after, improved = map(scored, rows)
    return say(
        f"Random labels recover the word {random} of the time, NP-MSSG {before}, seven iterations of re-learning "
        f"{after}, and our sense model {improved}."
    )


def improvement(results: Results) -> Shown | None:
    name, experiment = test_set(results), shared.largest(results)
    if (row := gain(results, experiment, "improved", "skip-gram", name, "avg_sim_c")) is None:
        return None
    ours = score(results, experiment, name, "improved", "avg_sim_c")
    return say(
        f"In {shared.run_name(results, experiment)}, our sense model reaches an avgSimC of {number(ours['value'])} on "
        f"the word pairs. That is {change(row)} against skip-gram, but our model also trains for longer."
    )


def ablation(results: Results) -> Shown | None:
    name = test_set(results)
    rows = results.rows("summary", experiment="ablation", split="dev")
    development = [(dataset, "dev") for dataset in dict.fromkeys(rows.get("dataset", []))]
    return shared.ablation(results, "avg_sim_c", [(name, "test"), (f"{name}-different", "test"), *development])


def explore_senses(results: Results) -> Shown | None:
    rows = results.rows("neighbours", experiment=shared.largest(results))
    tables = {}
    for word, own in rows.groupby("word", sort=False) if len(rows) else []:
        senses = own.groupby(["system", "sense", "tokens"], sort=False).neighbour.agg(", ".join)
        tables[str(word)] = table(readable("senses", senses.rename("nearest words").reset_index()))
    return explorer("The senses of", tables, tables=["neighbours"], experiments=[shared.largest(results)])


def worth(results: Results) -> Shown | None:
    """What the senses add without the context's own shift."""
    before, after = (
        score(results, "ablation", test_set(results), "improved", "avg_sim_c", variant=variant)
        for variant in ("no senses, no context", "no context")
    )
    if before is None or after is None:
        return None
    return say(
        f"Where the context does not also move the vectors, the senses take the score from {number(before['value'])} "
        f"to {number(after['value'])}."
    )
