"""The chapter's account of the paper: verdicts, method and tables. A part is None where the records lack it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import pandas as pd

from kugiri import display
from kugiri.data.published import PAPER
from kugiri.display.chapters import Front, too_few
from kugiri.display.outputs import Shown, direction, drawn_from, escape, explorer, listed, number, say, shown, table
from kugiri.display.scores import comparison
from kugiri.evaluation import Results
from kugiri.evaluation.claims import MIN_ITEMS
from kugiri.studies.tagged_mt.claims import CLAIMS, JUDGED_SPANS, paper_effect

PUBLISHED = PAPER["tagged_mt"]
EARLIER_ROUND = r"Tuning lowered the development BLEU .*? Kept the weights of round \d+\."  # too common to list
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
    frame = means.T.rename_axis(columns=None).reset_index(names="in a mean test sentence")
    return table(frame, tables=["usage"], digits=2)


def summary(results: Results) -> Shown:
    tagged = [
        f"On {escape(row['dataset'])}, **the tags "
        f"{direction(row, 'raise BLEU', 'lower BLEU', 'make no clear difference to BLEU')}**: {shown(row, 2)}"
        + ("." if (loss := paper_effect("T1", row["dataset"])) is None else f", where the paper has −{loss:.2f}.")
        for row in gains(results, "main", "tagged")
    ]
    if not tagged:
        tagged = ["This run does not compare the two systems: that takes `main` with `baseline` and `tagged`."]
    improved = [f"{shown(row, 2)} on {escape(row['dataset'])}" for row in gains(results, "main", "improved")]
    ours = (
        f"Our `improved` system uses phrases to reorder the Japanese instead. It changes BLEU by {'; '.join(improved)}."
    )
    return too_few(results) or say(" ".join(tagged), ours if improved else None)


def claims(results: Results) -> Shown:
    return display.verdicts(results, CLAIMS, digits=2)


def statistics(results: Results) -> Shown:
    judged = set(results.claims[results.claims.verdict != "untested"].claim)
    lines = [f"- **{name}'s effect.** {claim.statistic}" for name, claim in CLAIMS.items() if name in judged]
    unrun = ", ".join(name for name in CLAIMS if name not in {*judged, "T2"})
    return say(
        "\n".join(lines),
        f"T2 stays untested until a person answers {MIN_ITEMS} rows of a corpus on the sheet." * ("T2" not in judged),
        f"This run lacks the experiment or the settings for {unrun}." if unrun else None,
    )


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
    rows, panels = results.rows("example", experiment="main"), {}
    for (dataset, system), steps in rows.groupby(["dataset", "system"], sort=False) if len(rows) else []:
        tokens = steps.japanese.iloc[0].split()
        covered = [" ".join(tokens[start:end]) for start, end in zip(steps.start, steps.end, strict=True)]
        frame = pd.DataFrame({"the rule covers": covered, "and gives": steps.target.to_numpy()})
        panels[f"{system}, for {dataset}" if rows.dataset.nunique() > 1 else str(system)] = table(
            frame, caption=f"Its output: {steps.english.iloc[0]}"
        )
    return explorer("The derivation of", panels, tables=["example"])


@drawn_from("training", experiment="main")
def setup(results: Results, training: pd.DataFrame) -> Shown:
    sizes = training.groupby("dataset", sort=False)[["train", "dev", "test"]].first().astype(float)
    rules = training.pivot_table("rules", "dataset", "system", sort=False).add_prefix("rules, ")
    frame = sizes.set_axis(["training pairs", "tuning pairs", "test pairs"], axis=1).join(rules).reset_index()
    return table(frame, caption="What each system learned from", digits=0)


def remarks(results: Results) -> Shown | None:
    """Whatever did not go the usual way."""
    training, lines = results.rows("training"), []
    for row in training.to_dict("records"):
        where = f"`{row['experiment']}`, {escape(row['dataset'])}"
        if row["overlap"]:
            lines.append(
                f"- {where}: {row['overlap']:,} of the {row['test']:,} test pairs have a Japanese or an English "
                "sentence that is also in training or tuning, which flatters the scores."
            )
        if notes := re.sub(EARLIER_ROUND, "", row["notes"]).strip():
            lines.append(f"- {where}, `{row['system']}`, seed {row['seed']}: {escape(notes)}")
    tunings = training[training.experiment == "main"] if len(training) else training
    if len(tunings) and (earlier := tunings.notes.str.contains(EARLIER_ROUND).sum()):
        lines.append(f"- In {earlier} of the {len(tunings)} tunings of `main`, an earlier round beat the last.")
    return say("\n".join(dict.fromkeys(lines))) if lines else None


def _paper_row(label: str, before: float, after: float) -> dict[str, str]:
    return {
        "": f"paper: {label}",
        "before": f"{before:.2f}",
        "after": f"{after:.2f}",
        "gain": number(after - before, 2),
    }


def table6(results: Results) -> Shown | None:
    paper = [_paper_row(name, row["baseline"], row["tagged"]) for name, row in PUBLISHED["hierarchical"].items()]
    return comparison(results, "main", ["tagged"], "baseline", "Table 6: hierarchical translation", paper)


def reading_of_table6(results: Results) -> Shown | None:
    rows = gains(results, "main", "tagged")
    if not rows:
        return None
    same = "; ".join(f"{row['identical']:.0%} on {escape(row['dataset'])}" for row in rows)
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
        panels[str(dataset)] = table(frame, digits=0)
    label = "After Table 11: the short rules with tags that were used most, on"
    return explorer(label, panels, tables=["rules"])


def usage(results: Results) -> Shown | None:
    rows = results.rows("usage", experiment="main")
    panels = {str(name): usage_table(own) for name, own in (rows.groupby("dataset", sort=False) if len(rows) else [])}
    return explorer("How the translations were built, on", panels, tables=["usage"])


def table12(results: Results) -> Shown | None:
    spans = PUBLISHED["max_span"]
    rows = zip(spans["span"], spans["baseline"], spans["tagged"], strict=True)
    paper = [_paper_row(f"patent, span={span}", baseline, tagged) for span, baseline, tagged in rows]
    return comparison(results, "span", ["tagged"], "baseline", "Table 12: the span limit", paper)


def reading_of_table12(results: Results) -> Shown | None:
    for row in results.rows("effects", claim="T4").to_dict("records"):
        short, long = JUDGED_SPANS
        return say(
            f"From span {short} to {long}, the tags' loss {direction(row, 'shrinks', 'grows', 'does not clearly move')}"
            f": T4's effect is {shown(row, 2)}, and the test could detect {row['detectable']:.2f}."
        )
    return None


def table13(results: Results) -> Shown | None:
    paper = [_paper_row("simple", PUBLISHED["tag_sets"]["np_only"], PUBLISHED["tag_sets"]["np_and_vp"])]
    return comparison(results, "tag_sets", ["tagged"], "NP alone", "Table 13: NP tags alone, and with VP tags", paper)


def table14(results: Results) -> Shown | None:
    paper = [_paper_row("corpus not stated", *PUBLISHED["phrase_based"].values())]
    return comparison(results, "phrase_based", ["tagged"], "baseline", "Table 14: phrase-based translation", paper)


def reading_of_table14(results: Results) -> Shown | None:
    for row in gains(results, "phrase_based", "tagged"):
        (order,) = gains(results, "phrase_based", "tagged", metric="ribes")
        tokens = results.rows("usage", experiment="phrase_based").groupby("system").tokens.mean()
        return say(
            f"Here the tags {direction(row, 'raise', 'lower', 'do not clearly change')} BLEU, and "
            f"{direction(order, 'raise', 'lower', 'do not clearly change')} RIBES. They make the mean sentence "
            f"{tokens['tagged'] / tokens['baseline'] - 1:.0%} longer, and both a jump and a phrase count them, so the "
            "tagged system cannot move a word as far."
        )
    return None


def _by_corpus(rows: list[dict[Any, Any]]) -> str | None:
    corpora = defaultdict(list)
    for row in rows:
        outcome = direction(row, "help", "do harm", "make no clear difference")
        corpora[outcome].append(f"{escape(row['dataset'])} ({shown(row, 2)})")
    return "; they ".join(f"{outcome} on {listed(names)}" for outcome, names in corpora.items()) or None


def _finding(results: Results) -> str | None:
    tags = _by_corpus(gains(results, "main", "tagged"))
    return tags and f"By BLEU, the usual score of a translation, tags {tags}."


def _our_finding(results: Results) -> str | None:
    whole = _by_corpus(gains(results, "main", "improved"))
    owed = _by_corpus(gains(results, "attribution", "improved", "no phrases"))
    control = f" Against moving single words in the same way, they {owed}." if owed else ""
    return whole and f"When the phrases are moved into English order instead of tagged, they {whole}.{control}"


FRONT = Front("Phrase tags", ["bleu"], ["baseline", "no phrases"], _finding, _our_finding)
