"""The computed prose and the tables of the `senses` chapter. Each is None without its records."""

import pandas as pd

from kugiri import display
from kugiri.data.published import PAPER
from kugiri.display.chapters import Front, too_few
from kugiri.display.outputs import Shown, drawn_from, explorer, number, say, shown, table, target
from kugiri.display.scores import METRICS
from kugiri.evaluation import Results, Row
from kugiri.studies.embeddings import chapter as shared
from kugiri.studies.embeddings.chapter import gain, judged, score, test_set
from kugiri.studies.embeddings.settings import JUDGED
from kugiri.studies.senses import conditions, inventory
from kugiri.studies.senses.claims import STAGES, TABLE_3, TABLE_4, negative_share

COLLAPSED_FROM = 0.9  # the median cosine of two words
TARGET = 0.02  # avgSimC over the same recipe with one sense


def panels(results: Results) -> list[tuple[str, str, str]]:
    name = test_set(results)
    return [(name, "avg_sim_c", f"{name}: all pairs"), (f"{name}-different", "avg_sim_c", "pairs of different words")]


def finding(results: Results) -> str | None:
    if (text := shared.change(results, "S1", "localSim")) is None:
        return None
    rows = results.rows("metrics", experiment=judged(results), dataset=test_set(results), metric="local_sim")
    by_seed = rows.pivot_table("value", "seed", "system")
    if len(gains := by_seed[STAGES[1:]].mean(axis=1) - by_seed[STAGES[0]]) > 1:
        text += (
            f" The paper has one run, and our single runs range from {number(gains.min())} to {number(gains.max())}."
        )
    return text


def summary(results: Results) -> Shown | None:
    name, chance = test_set(results), None
    if (untrained := score(results, judged(results), name, "untrained", "local_sim")) is not None and name == "scws":
        chance = (
            f"One random vector for each word scores {number(untrained['value'])} on the same pairs, and the paper's "
            f"best localSim is {number(max(TABLE_3['local_sim']))}."
        )
    why = conditions.why(results) if judged(results) == JUDGED else None
    return too_few(results) or say(
        finding(results),
        " ".join(filter(None, [why, chance])),
        collapse(results),
        _no_alternation(results),
        _once_learned(results),
        inventory.finding(results) or _improvement(results),
    )


def _no_alternation(results: Results) -> str | None:
    """One part of S2 holds by itself if all the iterations move the same way."""
    parts = results.rows("claims", claim="S2").dropna(subset="effect")
    if len(parts) != 2 or "reproduced" not in set(parts.verdict) or (parts.effect > 0).nunique() == 1:
        return None
    even, odd = parts.effect
    return (
        f"One part of S2 holds, but it is no sign of alternation: avgSimC changes by {number(even)} at the even "
        f"iterations, and by {number(-odd)} at the odd ones."
    )


def collapse(results: Results) -> str | None:
    """Says so if the judged model's vectors all point one way, as the paper's do not."""
    ours = results.find("confusion", experiment=judged(results))
    if ours is None or not ours["median_cosine"] > COLLAPSED_FROM:
        return None
    negative = [negative_share(row, "related", "unrelated") for row in (ours, TABLE_4["np_mssg"])]
    return (
        f"In this run the vectors point nearly one way: the median localSim is {number(ours['median_cosine'], 2)}, "
        f"and {negative[0]:.0%} are negative, against {negative[1]:.0%} in the paper. So the paper's model was unlike "
        f"this one. The experiment `{JUDGED}` has one that is like it."
    )


def caveat(results: Results) -> str | None:
    if judged(results) != JUDGED:
        return collapse(results)
    return (
        "The paper does not state how its baseline was trained. Our setting was fitted to that baseline's published "
        "scores, after our first results and after a trial nearby had shown a gain. Its vectors are almost untrained."
    )


def _once_learned(results: Results) -> str | None:
    rows = results.rows("mechanism", experiment="learned")
    if (text := shared.once_learned(results, "S1", "localSim")) is None or rows.empty:
        return text
    _, same, different = map(shown, rows.to_dict("records"))
    return f"{text} The pairs of a word with itself give {same} there, and the others {different}."


def learned(results: Results) -> Shown | None:
    if (row := results.find("collapse", experiment="learned")) is None:
        return display.absent(results, "learned")
    apart = f"The mean cosine of two senses is {number(row['one_way'], 2)}."
    known = controls(results, "learned")
    return say(f"{known.content} {apart}" if known else apart, _once_learned(results))


def _improvement(results: Results) -> str | None:
    name, experiment = test_set(results), shared.largest(results)
    if (row := gain(results, experiment, "improved", "skip-gram", name, "avg_sim_c")) is None:
        return None
    ours = score(results, experiment, name, "improved", "avg_sim_c")
    text = (
        f"Our `improved` method reaches an avgSimC of {number(ours['value'])} in `{experiment}`. Its gain over "
        f"skip-gram at that experiment's settings is {shown(row)}."
    )
    if (equal := shared.loss(results, "plain word vectors", name, "avg_sim_c")) is not None:
        reading = (
            "so the recipe adds to what training gives" if equal["low"] > 0 else "**so the lead is the training's**"
        )
        text += (
            f" But `improved` also trains for longer. Over plain word vectors with the same training its gain is "
            f"{shown(equal)}, {reading}."
        )
    return text


def vocabulary(results: Results, experiment: str = "") -> Shown | None:
    experiment = experiment or judged(results)
    if (size := results.find("vocabulary", experiment=experiment, system="np-mssg")) is None:
        return None
    coverage, paper = score(results, experiment, test_set(results), "np-mssg", "coverage"), PAPER["senses"]["setup"]
    return say(
        f"The corpus has {size['tokens']:,} tokens. NP-MSSG gives its {size['words']:,} words {size['senses']:,} "
        f"senses (the paper: {paper['senses_found']:,}), and {size['in_commonest_sense']:.0%} of the tokens take "
        f"their word's commonest sense. Both words are known in {coverage['value']:.1%} of the pairs "
        f"(the paper: {paper['scws_pairs_scored'] / paper['scws_pairs']:.1%}), and only those are scored.",
        size["note"],
    )


def table_3(results: Results, experiment: str = "", variant: str = "") -> Shown | None:
    name, lines = test_set(results), []
    for iteration, system in enumerate(
        [*STAGES, *(results.added(experiment) if experiment else shared.added(results))]
    ):
        line: Row = {"system": system}
        source = experiment or shared.beside_judged(results, system)
        for metric, published in TABLE_3.items():
            if (row := score(results, source, name, system, metric, variant=variant)) is not None:
                theirs = published[iteration] if system in STAGES else float("nan")
                line |= {f"{METRICS[metric]}, paper": theirs, f"{METRICS[metric]}, ours": shown(row)}
        lines += [line] * (len(line) > 1)
    caption = f"The paper's Table 3, beside Spearman's ρ on {name}" + (f" ({variant})" if variant else "")
    return table(lines, caption, tables=["summary"]) if lines else None


def nearest_table(results: Results) -> Shown | None:
    variant = shared.nearest_variant(results)
    return table_3(results, "sensitivity", variant) if variant else None


def table_4(results: Results) -> Shown | None:
    lines, rows = [], results.rows("confusion", experiment=judged(results))
    for (_, row), published in zip(rows.iterrows(), TABLE_4.values(), strict=False):
        for source, counts in (("paper", published), ("ours", dict(row))):
            line = {"system": f"{row['system']}, {source}"}
            for kind in ("related", "unrelated"):
                sides = f"{counts[f'positive_{kind}']:.0f} / {counts[f'negative_{kind}']:.0f}"
                line[f"{kind}: ≥ 0 / < 0"] = f"{sides} ({negative_share(counts, kind):.0%})"
            ours = {"median cosine": row["median_cosine"], "AUC": shown(row, value="auc")}
            lines.append(line | (ours if source == "ours" else {}))
    caption = "The paper's Table 4: pairs by rating (related from 5) and by the sign of localSim, and the share under 0"
    return table(lines, caption, tables=["confusion"]) if lines else None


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
    lines = [
        {"": label, **{str(place - 5).replace("0", "target"): cell for place, cell in enumerate(cells)}}
        for _, own in rows.groupby("context")
        for label, cells in (
            ("word", own.word),
            ("NP-MSSG", own.np_mssg),
            ("WordNet", ["" if pd.isna(n) else int(n) for n in own.wordnet]),
        )
        if any(cell != "" for cell in cells)
    ]
    caption = "The paper's Table 6: how many senses each word has (0 is unknown)"
    return table(lines, caption)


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
        f"In `{experiment}`, untrained vectors have a localSim of {shown(rows['untrained', name])} on all the pairs, "
        f"and {shown(rows['untrained', f'{name}-different'])} on pairs of different words. There NP-MSSG has "
        f"{shown(learned)}, {'which is above zero' if learned['low'] > 0 else 'which shows no learning'}."
    ]
    gap = gain(results, experiment, "one-sense", "skip-gram", f"{name}-different", "local_sim")
    if gap is not None and (experiment == "longer" or results.settings(experiment)["optimizer"] == "sgd"):
        sentences.append(f"Our trainer with one sense differs from gensim's skip-gram by {shown(gap)} on those pairs.")
    return say(" ".join(sentences))


def scores(results: Results) -> Shown | None:
    return display.all_scores(results, ["calibrated", "main", "learned", "longer", "wsi", "large"])


def planted(results: Results) -> Shown | None:
    systems = ("random-senses", "np-mssg", "relearned-7", "improved")
    rows = [score(results, "planted", "planted", system, "accuracy") for system in systems]
    if any(row is None for row in rows):
        return None
    random, before, after, improved = map(shown, rows)
    return say(
        f"Random labels recover the word {random} of the time, NP-MSSG {before}, seven iterations of re-learning "
        f"{after}, and `improved` {improved}."
    )


def improvement(results: Results) -> Shown:
    return say(_improvement(results))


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
        tables[str(word)] = table(senses.rename("nearest words").reset_index())
    return explorer("The senses of", tables, tables=["neighbours"])


def worth(results: Results) -> Shown | None:
    """What the senses add, with the context's own shift and without it."""
    name = test_set(results)
    row = shared.loss(results, "no senses", name, "avg_sim_c")
    bare = [
        score(results, "ablation", name, "improved", "avg_sim_c", variant=v)
        for v in ("no context", "no senses, no context")
    ]
    if row is None or any(other is None for other in bare):
        return None
    return say(
        f"{target(row['value'], TARGET)} Where the context does not also move the vectors, the "
        f"senses take the score from {number(bare[1]['value'])} to {number(bare[0]['value'])}."
    )


def _front_finding(results: Results) -> str | None:
    found = shared.change(results, "S1", "the correlation with people's ratings of words")
    if found and judged(results) == JUDGED and conditions.is_from_same_words(results):
        found += " What rise there is comes from giving a word the same sense when it is paired with itself."
    if found and (learned := results.find("effects", experiment="learned", claim="S1")) is not None:
        found += f" With well-trained vectors the change is {shown(learned, value='effect')}."
    return found and found.replace("**", "")


def _our_finding(results: Results) -> str | None:
    worth = shared.worth_of_senses(results, "words", test_set(results), "avg_sim_c")
    return " ".join(filter(None, [inventory.finding(results), worth])) or None


FRONT = Front(
    "Word senses",
    ["avg_sim_c"],
    ["skip-gram", "plain word vectors", "no senses"],
    _front_finding,
    _our_finding,
    caveat,
)
