"""The chapter's account of the paper: verdicts, method and tables. A part is None where the records lack it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import pandas as pd

from kugiri import display
from kugiri.data.published import PAPER
from kugiri.display.chapters import too_few
from kugiri.display.names import named, names_of, readable
from kugiri.display.outputs import (
    Shown,
    change,
    changes_from_to,
    direction,
    drawn_from,
    escape,
    explorer,
    in_unit,
    listed,
    said,
    say,
    table,
)
from kugiri.display.scores import comparison, unit_of
from kugiri.evaluation import Results
from kugiri.studies.tagged_mt import sentences
from kugiri.studies.tagged_mt.claims import CLAIMS, JUDGED_SPANS, STANDS_FOR, paper_effect

PUBLISHED = PAPER["tagged_mt"]
EARLIER_ROUND = r"Tuning lowered the development BLEU .*? Kept the weights of round \d+\."  # too common to list
UNCLEAR = "make no clear difference"
USAGE = {
    "tokens": "source tokens",
    "tags": "tags among them",
    "rules": "rules used",
    "rules_with_tags": "rules that hold a tag",
    "ill_formed_rules": "rules with an unmatched tag",
    "pieces": "pieces glued left to right",
    "unknown_words": "words copied as unknown",
    "dropped_tags": "tags that no rule covered",
}


def gains(
    results: Results, experiment: str, system: str | Sequence[str], baseline: str = "baseline", metric: str = "bleu"
) -> list[dict[Any, Any]]:
    rows = results.rows("gains", experiment=experiment, system=system, baseline=baseline, metric=metric)
    return rows.to_dict("records")


def usage_table(rows: pd.DataFrame) -> Shown:
    means = rows.groupby("system", sort=False)[list(USAGE)].mean().rename(columns=USAGE)
    frame = (
        means.rename(index=names_of("tagged_mt", "system"))
        .T.rename_axis(columns=None)
        .reset_index(names="in a mean test sentence")
    )
    return table(frame, tables=["usage"], digits=2, experiments=list(rows.experiment.unique()))


def by_corpus(results: Results, rows: list[dict[Any, Any]], *outcomes: str) -> str:
    """As in "lower BLEU on a (−1.00) and b (−2.00), and make no clear difference on c (+0.10)"."""
    corpora = defaultdict(list)
    for row in rows:
        figure = in_unit(unit_of(row["metric"]), row["value"], signed=True)
        corpora[direction(row, *outcomes)].append(f"{said(results.study, 'dataset', row['dataset'])} ({figure})")
    return ", and ".join(f"{outcome} on {listed(names)}" for outcome, names in corpora.items())


def summary(results: Results) -> Shown:
    lines, (loss_low, *_, loss_high) = [], sorted(paper_effect("T1", name) or 0 for name in STANDS_FOR)
    if rows := gains(results, "main", "tagged"):
        lines.append(
            f"The paper found that tags cost a hierarchical translator {loss_low:.2f} to {loss_high:.2f} BLEU. **In "
            f"this run they {by_corpus(results, rows, 'raise it', 'lower it', UNCLEAR)}.**"
        )
    if rows := gains(results, "phrase_based", "tagged"):
        outcomes = {direction(row, "help it too", "harm it", f"{UNCLEAR} to it") for row in rows}
        figures = changes_from_to("BLEU", (row["value"] for row in rows))
        freed = "".join(
            f" At its default limit on jumps, tags that use up none of its limits {outcome}."
            for row in gains(results, "bookkeeping", "free of limits")
            for outcome in [direction(row, "help", "still harm it", UNCLEAR)]
        )
        lines.append(
            f"It also found that they help a phrase-based translator, by {paper_effect('T6', 'tatoeba-simple'):.2f}. "
            f"**Here they {' or '.join(sorted(outcomes))} ({figures}).**{freed}"
        )
    missing = "This run does not compare the two systems: that takes `main` with `baseline` and `tagged`."
    return too_few(results) or say(*lines or [missing])


def claims(results: Results) -> Shown:
    return display.verdicts(results, CLAIMS)


def statistics(results: Results) -> Shown:
    return display.statistics(CLAIMS)


def tagging(results: Results) -> Shown | None:
    rows = [
        {
            "the paper's tags": row["paper"],
            "ours": "the same" if row["ours"] == row["paper"] else row["ours"],
            "meaning (model-written)": example["meaning"],
        }
        for row, example in zip(results.rows("tagging").to_dict("records"), PUBLISHED["examples"], strict=False)
    ]
    return table(rows, caption="The paper's five examples", tables=["tagging"]) if rows else None


def explore_derivations(results: Results) -> Shown | None:
    return sentences.trees(results)


@drawn_from("training", experiment="main")
def setup(results: Results, training: pd.DataFrame) -> Shown:
    sizes = training.groupby("dataset", sort=False)[["train", "dev", "test"]].first().astype(float)
    rules = training.pivot_table("rules", "dataset", "system", sort=False)
    rules = rules.rename(columns=names_of(results.study, "system")).add_prefix("rules, ")
    frame = sizes.set_axis(["training pairs", "tuning pairs", "test pairs"], axis=1).join(rules).reset_index()
    return table(readable(results.study, frame), caption="What each system learned from", digits=0)


def remarks(results: Results) -> Shown | None:
    """Whatever did not go the usual way."""
    training, lines = results.rows("training"), []
    for row in training.to_dict("records"):
        experiment, dataset, system = (
            said(results.study, key, row[key]) for key in ("experiment", "dataset", "system")
        )
        where = f"In {experiment}, on {dataset}"
        if row["overlap"]:
            lines.append(
                f"- {where}: {row['overlap']:,} of the {row['test']:,} test pairs have a Japanese or an English "
                "sentence that is also in training or tuning, which flatters the scores."
            )
        if notes := re.sub(EARLIER_ROUND, "", row["notes"]).strip():
            lines.append(f"- {where}, with {system} and seed {row['seed']}: {escape(notes)}")
    tunings = training[training.experiment == "main"] if len(training) else training
    if len(tunings) and (earlier := tunings.notes.str.contains(EARLIER_ROUND).sum()):
        lines.append(
            f"- In {earlier} of the hierarchical translator's {len(tunings)} tunings, an earlier round beat the last."
        )
    return say("\n".join(dict.fromkeys(lines))) if lines else None


def _paper_row(label: str, before: float, after: float) -> dict[str, str]:
    return {
        "": f"paper: {label}",
        "before": f"{before:.2f}",
        "after": f"{after:.2f}",
        "gain": in_unit("BLEU", after - before, signed=True),
    }


def table6(results: Results) -> Shown | None:
    paper = [_paper_row(name, row["baseline"], row["tagged"]) for name, row in PUBLISHED["hierarchical"].items()]
    return comparison(results, "main", ["tagged"], "baseline", "Table 6: hierarchical translation", paper)


def reading_of_table6(results: Results) -> Shown | None:
    rows = gains(results, "main", "tagged")
    if not rows:
        return None
    same = "; ".join(f"{row['identical']:.0%} on {said(results.study, 'dataset', row['dataset'])}" for row in rows)
    alone = len(results.settings()["seeds"]) == 1
    return say(
        f"The share of sentences that the two systems translate alike is {same}.",
        "With one seed, the intervals leave out the chance in tuning." if alone else None,
    )


def readings(results: Results) -> Shown:
    paper = [{"dataset": f"paper: {name}", **row} for name, row in PUBLISHED["pairwise"].items()]
    ours = results.rows("readings").drop(columns="experiment", errors="ignore").to_dict("records")
    frame = pd.DataFrame(paper + ours).rename(columns=lambda name: name.replace("_", " "))
    caption = "Tables 7 and 8: outputs compared by a reader"
    return table(frame, caption, tables=["readings"] if ours else [], digits=0)


def table11(results: Results) -> Shown | None:
    rules, panels = results.rows("rules"), {}
    for dataset, rows in rules.groupby("dataset", sort=False) if len(rules) else []:
        kinds = rows.ill_formed.map({False: "matched", True: "unmatched"})
        frame = pd.DataFrame({"tags": kinds, "rule": rows.rule, "uses": rows.uses.astype(float)})
        panels[named(results.study, "dataset", dataset)] = table(frame, digits=0)
    label = "After Table 11: the short rules with tags that were used most, on"
    return explorer(label, panels, tables=["rules"])


def usage(results: Results) -> Shown | None:
    rows = results.rows("usage", experiment="main")
    corpora = list(rows.groupby("dataset", sort=False)) if len(rows) else []
    panels = {named(results.study, "dataset", name): usage_table(own) for name, own in corpora}
    return explorer("How the translations were built, on", panels, tables=["usage"], experiments=["main"])


def table12(results: Results) -> Shown | None:
    spans = PUBLISHED["max_span"]
    rows = zip(spans["span"], spans["baseline"], spans["tagged"], strict=True)
    paper = [_paper_row(f"patents, span {span}", baseline, tagged) for span, baseline, tagged in rows]
    return comparison(results, "span", ["tagged"], "baseline", "Table 12: the span limit", paper)


def reading_of_table12(results: Results) -> Shown | None:
    for row in results.rows("effects", claim="T4").to_dict("records"):
        short, long = JUDGED_SPANS
        return say(
            f"From span {short} to {long}, the tags' loss {direction(row, 'shrinks', 'grows', 'does not clearly move')}"
            f": the gap between the two systems moves by {change(row, 'BLEU')} in the tags' favour, and the test could "
            f"detect {row['detectable']:.2f}."
        )
    return None


def table13(results: Results) -> Shown | None:
    paper = [_paper_row("simple", PUBLISHED["tag_sets"]["np_only"], PUBLISHED["tag_sets"]["np_and_vp"])]
    return comparison(results, "tag_sets", ["tagged"], "NP alone", "Table 13: NP tags alone, and with VP tags", paper)


def table14(results: Results) -> Shown | None:
    paper = [_paper_row("corpus not stated", *PUBLISHED["phrase_based"].values())]
    return comparison(results, "phrase_based", ["tagged"], "baseline", "Table 14: phrase-based translation", paper)


def reading_of_table14(results: Results) -> Shown | None:
    if not gains(results, "phrase_based", "tagged"):
        return None
    tokens = results.rows("usage", experiment="phrase_based").groupby("system").tokens.mean()
    return say(f"The tags make the mean sentence {tokens['tagged'] / tokens['baseline'] - 1:.0%} longer.")


def memory(results: Results) -> Shown | None:
    peaks = {name: known["peak_mb"] for name, known in results.provenance.items() if "peak_mb" in known}
    if not peaks:
        return None
    name = max(peaks, key=peaks.__getitem__)
    others = listed([said(results.study, "experiment", it) for it in results.provenance if it not in peaks])
    return say(
        f"Memory peaked at {peaks[name] / 1000:.2f} GB, in {said(results.study, 'experiment', name)}."
        + f" It was not measured for {others}." * bool(others)
    )
