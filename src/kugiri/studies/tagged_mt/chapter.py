"""The chapter's account of the paper: verdicts, method and tables. A part is None where the records lack it."""

import re

import pandas as pd

from kugiri.evaluation.records import Records
from kugiri.studies import page
from kugiri.studies.page import Shown, direction, escape, shown
from kugiri.studies.published import PAPER
from kugiri.studies.tagged_mt.claims import CLAIMS, JUDGED_SPANS, paper_effect
from kugiri.studies.tagged_mt.examples import PAPER_MEANINGS
from kugiri.studies.tagged_mt.layout import comparison, gains, usage_table
from kugiri.studies.tagged_mt.sheet import FEWEST

PUBLISHED = PAPER["tagged_mt"]
EARLIER_ROUND = r"Tuning lowered the development BLEU .*? Kept the weights of round \d+\."  # too common to list


def summary(records: Records) -> Shown:
    tagged = [
        f"On {escape(row['dataset'])}, **the tags "
        f"{direction(row, 'raise BLEU', 'lower BLEU', 'make no clear difference to BLEU')}**: {shown(row, 2)}"
        + ("." if (loss := paper_effect("T1", row["dataset"])) is None else f", where the paper has −{loss:.2f}.")
        for row in gains(records, "main", "tagged")
    ]
    if not tagged:
        tagged = ["This run does not compare the two systems: that takes `main` with `baseline` and `tagged`."]
    improved = [f"{shown(row, 2)} on {escape(row['dataset'])}" for row in gains(records, "main", "improved")]
    ours = (
        f"Our `improved` system uses phrases to reorder the Japanese instead. It changes BLEU by {'; '.join(improved)}."
    )
    return page.say(" ".join(tagged), ours if improved else None)


def claims(records: Records) -> Shown:
    return page.verdicts(records, CLAIMS, digits=2)


def statistics(records: Records) -> Shown:
    judged = set(records.claims[records.claims.verdict != "untested"].claim)
    lines = [f"- **{name}'s effect.** {claim.statistic}" for name, claim in CLAIMS.items() if name in judged]
    unrun = ", ".join(name for name in CLAIMS if name not in {*judged, "T2"})
    return page.say(
        "\n".join(lines),
        None
        if "T2" in judged
        else f"T2 stays untested until a person answers {FEWEST} rows of a corpus on the sheet below.",
        f"This run lacks the experiment or the settings for {unrun}." if unrun else None,
    )


def tagging(records: Records) -> Shown | None:
    rows = [
        {
            "the paper's tags": row["paper"],
            "ours": "the same" if row["ours"] == row["paper"] else row["ours"],
            "meaning (model-written)": meaning,
        }
        for row, meaning in zip(records.rows("tagging").to_dict("records"), PAPER_MEANINGS, strict=False)
    ]
    return page.table(pd.DataFrame(rows), caption="The paper's five examples", tables=["tagging"]) if rows else None


def explore_derivations(records: Records) -> Shown | None:
    rows, panels = records.rows("example", experiment="main"), {}
    for (dataset, system), steps in rows.groupby(["dataset", "system"], sort=False) if len(rows) else []:
        tokens = steps.japanese.iloc[0].split()
        covered = [" ".join(tokens[start:end]) for start, end in zip(steps.start, steps.end, strict=True)]
        frame = pd.DataFrame({"the rule covers": covered, "and gives": steps.target.to_numpy()})
        panels[f"{system}, trained on {dataset}"] = page.table(frame, caption=f"Its output: {steps.english.iloc[0]}")
    return page.explorer("The derivation of", panels, tables=["example"]) if panels else None


def setup(records: Records) -> Shown | None:
    training = records.rows("training", experiment="main")
    if training.empty:
        return None
    sizes = training.groupby("dataset", sort=False)[["train", "dev", "test"]].first().astype(float)
    rules = training.pivot_table("rules", "dataset", "system", sort=False).add_prefix("rules, ")
    frame = sizes.set_axis(["training pairs", "tuning pairs", "test pairs"], axis=1).join(rules).reset_index()
    return page.table(frame, caption="What each system learned from", tables=["training"], digits=0)


def remarks(records: Records) -> Shown | None:
    """Whatever did not go the usual way."""
    training, lines = records.rows("training"), []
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
    return page.say("\n".join(dict.fromkeys(lines))) if lines else None


def _paper_row(label: str, before: float, after: float) -> dict[str, str]:
    return {
        "": f"paper: {label}",
        "before": f"{before:.2f}",
        "after": f"{after:.2f}",
        "gain": page.number(after - before, 2),
    }


def table6(records: Records) -> Shown | None:
    paper = [_paper_row(name, row["baseline"], row["tagged"]) for name, row in PUBLISHED["hierarchical"].items()]
    return comparison(records, "main", "tagged", "baseline", "Table 6: hierarchical translation", paper)


def reading_of_table6(records: Records) -> Shown | None:
    rows = gains(records, "main", "tagged")
    if not rows:
        return None
    same = "; ".join(f"{row['identical']:.0%} on {escape(row['dataset'])}" for row in rows)
    alone = len(records.provenance["main"]["settings"]["seeds"]) == 1
    return page.say(
        f"The share of sentences that the two systems translate alike is {same}.",
        "With one seed, the intervals leave out the chance in tuning." if alone else None,
    )


def readings(records: Records) -> Shown:
    paper = [{"dataset": f"paper: {name}", **row} for name, row in PUBLISHED["pairwise"].items()]
    ours = records.rows("readings").drop(columns="experiment", errors="ignore").to_dict("records")
    frame = pd.DataFrame(paper + ours).rename(columns=lambda name: name.replace("_", " "))
    caption = "Tables 7 and 8: outputs compared by a reader"
    return page.table(frame, caption=caption, tables=["readings"] if ours else [], digits=0)


def table11(records: Records) -> Shown | None:
    rules, panels = records.rows("rules"), {}
    for dataset, rows in rules.groupby("dataset", sort=False) if len(rules) else []:
        kinds = rows.ill_formed.map({False: "matched", True: "unmatched"})
        frame = pd.DataFrame({"tags": kinds, "rule": rows.rule, "uses": rows.uses.astype(float)})
        panels[str(dataset)] = page.table(frame, digits=0)
    label = "After Table 11: the short rules with tags that were used most, on"
    return page.explorer(label, panels, tables=["rules"]) if panels else None


def usage(records: Records) -> Shown | None:
    rows = records.rows("usage", experiment="main")
    panels = {str(name): usage_table(own) for name, own in (rows.groupby("dataset", sort=False) if len(rows) else [])}
    return page.explorer("How the translations were built, on", panels, tables=["usage"]) if panels else None


def table12(records: Records) -> Shown | None:
    spans = PUBLISHED["max_span"]
    rows = zip(spans["span"], spans["baseline"], spans["tagged"], strict=True)
    paper = [_paper_row(f"patent, span={span}", baseline, tagged) for span, baseline, tagged in rows]
    return comparison(records, "span", "tagged", "baseline", "Table 12: the span limit", paper)


def reading_of_table12(records: Records) -> Shown | None:
    for row in records.rows("effects", claim="T4").to_dict("records"):
        short, long = JUDGED_SPANS
        return page.say(
            f"From span {short} to {long}, the tags' loss {direction(row, 'shrinks', 'grows', 'does not clearly move')}"
            f": T4's effect is {shown(row, 2)}, and the test could detect {row['detectable']:.2f}."
        )
    return None


def table13(records: Records) -> Shown | None:
    paper = [_paper_row("simple", PUBLISHED["tag_sets"]["np_only"], PUBLISHED["tag_sets"]["np_and_vp"])]
    return comparison(records, "tag_sets", "tagged", "NP alone", "Table 13: NP tags alone, and with VP tags", paper)


def table14(records: Records) -> Shown | None:
    paper = [
        _paper_row("corpus not stated", PUBLISHED["phrase_based"]["baseline"], PUBLISHED["phrase_based"]["tagged"])
    ]
    return comparison(records, "phrase_based", "tagged", "baseline", "Table 14: phrase-based translation", paper)


def reading_of_table14(records: Records) -> Shown | None:
    for row in gains(records, "phrase_based", "tagged"):
        (order,) = gains(records, "phrase_based", "tagged", metric="ribes")
        tokens = records.rows("usage", experiment="phrase_based").groupby("system").tokens.mean()
        return page.say(
            f"Here the tags {direction(row, 'raise', 'lower', 'do not clearly change')} BLEU, and "
            f"{direction(order, 'raise', 'lower', 'do not clearly change')} RIBES. They make the mean sentence "
            f"{tokens['tagged'] / tokens['baseline'] - 1:.0%} longer, and both a jump and a phrase count them, so the "
            "tagged system cannot move a word as far."
        )
    return None
