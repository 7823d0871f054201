"""The chapter's tables and its explorer, drawn from records. A part with no records gives None."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import pandas as pd

from kugiri import display
from kugiri.data.published import PAPER
from kugiri.display import outputs
from kugiri.display.names import named, names_of, readable
from kugiri.display.outputs import Shown, drawn_from, measured, table
from kugiri.evaluation import Results
from kugiri.evaluation.paraphrases.changes import KINDS, SAME_ORDER
from kugiri.studies.paraphrase.cases import DROPPED, GOOD, PADDED, SHUFFLE, STILTED, SWAPPED, SWAPPED_OWN
from kugiri.studies.paraphrase.task import SHARES

SETS = {
    GOOD: "good restructurings",
    STILTED: "stilted rewrites",
    PADDED: "padded captions",
    DROPPED: "captions less a phrase",
    SHUFFLE: "shuffled captions",
    SWAPPED: "swapped captions",
    SWAPPED_OWN: "swapped sentences of ours",
}


def first_seed(results: Results, table: str, experiment: str = "main", **values: Any) -> pd.DataFrame:
    rows = results.rows(table, experiment=experiment, **values)
    return rows[rows.seed == rows.seed.iloc[0]] if len(rows) else rows


def estimate(rows: pd.DataFrame) -> str:
    """The first row's share with its interval."""
    return measured("share", *rows.iloc[0][["value", "low", "high"]])


def _renamed(rows: pd.DataFrame, names: Mapping[str, str], caption: str, name: str) -> Shown:
    return table(rows[list(names)].rename(columns=names), caption, tables=[name], digits=2, experiments=["main"])


def _orders(rows: pd.DataFrame) -> Shown:
    names = {"order": "order asked for", "likeliest": "the generator's likeliest"}
    names |= {"nearest": "the nearest by Sent2Vec", "similarity": "cosine"}
    part = f": the best {len(rows)} of {rows.orders.iloc[0]} new orders" if len(rows) < rows.orders.iloc[0] else ""
    caption = f"The paper's method on “{rows.input.iloc[0]}”{part}"
    return _renamed(rows, names, caption, "orders")


def _rewrites(rows: pd.DataFrame) -> Shown:
    names = {"output": "rewrite", "rule": "rule", "roles": "roles kept", "score": "score"}
    return _renamed(rows, names, f"Our grammar rules on “{rows.input.iloc[0]}”", "rewrites")


def worked_example(results: Results) -> Shown | None:
    rows = first_seed(results, "orders")
    return _orders(rows[rows.input == rows.input.iloc[0]]) if len(rows) else None


def worked_rewrite(results: Results) -> Shown | None:
    """For the second input of Table 1, which has both an object and a place."""
    rows = first_seed(results, "rewrites")
    return _rewrites(rows[rows.input == rows.input.unique()[:2][-1]]) if len(rows) else None


def explorer(results: Results) -> Shown | None:
    panels: dict[str, Shown] = defaultdict(lambda: Shown("text/html", ""))
    for name, draw in (("orders", _orders), ("rewrites", _rewrites)):
        for sentence, group in rows.groupby("input", sort=False) if len(rows := first_seed(results, name)) else ():
            panels[str(sentence).replace("[", "").replace("]", "")].content += draw(group).content
    return outputs.explorer("Sentence", panels, tables=["orders", "rewrites"])


def setup(results: Results) -> Shown | None:
    if "main" not in results.provenance:
        return None
    counts, theirs = results.rows("corpus", experiment="main").iloc[0], PAPER["paraphrase"]["setup"]
    ours = results.settings()
    rows = [
        ("training sentences", theirs["captions"]["train"], counts["train"]),
        ("development sentences", theirs["captions"]["validation"], counts["dev"]),
        ("test sentences paraphrased", theirs["captions"]["test"], counts["test_inputs"]),
        *((name, theirs[name], ours[name]) for name in ("layers", "dimensions", "beam")),
    ]
    cells = [*((name, f"{a:,}", f"{b:,}") for name, a, b in rows), ("epochs", "not given", str(ours["epochs"]))]
    frame = pd.DataFrame(cells, columns=["size", "paper", "this run"])
    return table(frame, caption="The two experiments", tables=["corpus"], experiments=["main"])


@drawn_from("table1", first_seed=True, experiment="main")
def table1(results: Results, rows: pd.DataFrame) -> Shown:
    frame = pd.DataFrame(
        {
            "input": row["input"] if row["rank"] == 1 else "",
            "our best two": row["output"],
            "the paper's two": row["paper_output"]
            + (" †" if row["paper_lost_meaning"] else "")
            + ("" if pd.isna(rank := row["paper_output_rank"]) else f" (our no. {rank:.0f} of {row['candidates']})"),
        }
        for row in rows.to_dict("records")
    )
    caption = "The paper's Table 1 beside ours. † marks an output that the authors say loses the meaning."
    return table(frame, caption)


def examples(results: Results, system: str, experiment: str = "main") -> Shown | None:
    if (rows := first_seed(results, "examples", experiment, system=system)).empty:
        return None
    rows = rows.fillna({"output": "", "reason": ""})
    frame = pd.DataFrame(
        {"input": row["input"], "first choice": row["output"] or f"None. {row['reason']}", "judged": _verdict(row)}
        for row in rows.to_dict("records")
    )
    caption = f"Model-written inputs, drawn at random, and {named('paraphrase', 'system', system)}"
    return table(frame, caption, tables=["examples"], experiments=[experiment])


def peers_examples(results: Results, experiment: str = "main") -> Shown | None:
    """Those of the systems that have no table of their own."""
    found = {system: examples(results, system, experiment) for system in ("front", "shuffle", "unsteered")}
    panels = {named("paraphrase", "system", system): it for system, it in found.items() if it}
    return outputs.explorer("Examples from", panels, tables=["examples"], experiments=[experiment])


def _verdict(row: Mapping[Any, Any]) -> str:
    faults = {"reordered": "same order", "meaning": "meaning lost", "fluent": "not fluent"}
    found = [fault for name, fault in faults.items() if not row[name]]
    return "a miss" if not row["output"] else ", ".join(found) or ("restructured" if row["restructured"] else "useful")


@drawn_from("open_problems", first_seed=True, experiment="main")
def open_problems(results: Results, rows: pd.DataFrame) -> Shown:
    systems = {system: named("paraphrase", "system", system) for system in ("paper", "improved")}
    names = {"input": "input", **systems, "thesaurus": "with the thesaurus"}
    caption = "Sentences chosen to show what the paper leaves open"
    return _renamed(rows.fillna("").replace("", "(declines)"), names, caption, "open_problems")


@drawn_from("calibration")
def calibration(results: Results, rows: pd.DataFrame) -> Shown | None:
    judges = {
        "all the tests together": {"all": "pass", "former": "pass the simpler judges"},
        "each test": {judge: judge for judge in ("facts", "roles", "entailment", "fluent", "new link")},
    }
    panels = {
        label: table(
            {"set": f"{SETS[str(name)]} ({group.pairs.iloc[0]})"}
            | {heading: estimate(own) for judge, heading in columns.items() if len(own := group[group.judge == judge])}
            for name, group in rows.groupby("set", sort=False)
        )
        for label, columns in judges.items()
    }
    return outputs.explorer("Only the first row should pass. The share that passes", panels)


def scores(results: Results, experiment: str = "main") -> Shown | None:
    return display.score_table(results, experiment, SHARES)


def overlap_scores(results: Results, experiment: str = "main") -> Shown | None:
    return display.score_table(results, experiment, ["bleu", "self_bleu", "ibleu"])


@drawn_from("kinds", first_seed=True, experiment="main", split="test")
def kinds(results: Results, rows: pd.DataFrame) -> Shown | None:
    if (rows := rows[rows.system != "copy"]).empty:
        return None
    cells = rows.assign(cell=rows.useful.map("{:,}".format) + " of " + rows.outputs.map("{:,}".format))
    frame = cells.pivot_table("cell", "kind", "system", aggfunc="first")
    frame = frame.reindex(index=[*KINDS, SAME_ORDER], columns=rows.system.unique()).fillna("")
    frame = frame.rename(columns=names_of("paraphrase", "system"))
    frame = frame.rename_axis(index="kind of change", columns=None).reset_index()
    return table(frame, caption="Useful outputs among all the outputs of each kind")


@drawn_from("summary", "ablations", experiment="ablations")
def ablations(results: Results, rows: pd.DataFrame) -> Shown:
    means = rows.groupby(["system", "variant", "metric"], sort=False).value.mean().unstack(sort=False)
    frame = means[["restructured", "useful", "meaning", "fluent"]].map("{:.0%}".format)
    frame = frame.assign(**{"self-BLEU": means.self_bleu})
    frame = frame.sort_index(level="system", ascending=False, sort_remaining=False).rename_axis(columns=None)
    frame = readable("paraphrase", frame.reset_index()).replace({"variant": {"": "unchanged"}})
    caption = f"One part changed at a time, on {results.ablations.inputs.iloc[0]:,} of the test sentences"
    return table(frame, caption, digits=2)
