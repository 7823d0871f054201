"""The chapter's tables and its explorer, drawn from records. A part with no records gives None."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from kugiri.evaluation.records import Records
from kugiri.studies import page
from kugiri.studies.page import Shown, shown, with_interval
from kugiri.studies.paraphrase.calibration import GOOD, SHUFFLE, SWAPPED, SWAPPED_OWN
from kugiri.studies.paraphrase.changes import KINDS, SAME_ORDER
from kugiri.studies.paraphrase.measure import SHARES
from kugiri.studies.published import PAPER

SETS = {
    GOOD: "good restructurings",
    SHUFFLE: "shuffled captions",
    SWAPPED: "swapped captions",
    SWAPPED_OWN: "swapped sentences of ours",
}
_OVERLAPS = {"bleu": "BLEU", "self_bleu": "self-BLEU", "ibleu": "iBLEU"}


def first_seed(records: Records, table: str, **values: Any) -> pd.DataFrame:
    rows = records.rows(table, experiment="main", **values)
    return rows[rows.seed == rows.seed.iloc[0]] if len(rows) else rows


def scores_of(records: Records, experiment: str) -> pd.DataFrame:
    """The test rows, each named by its system and, where there are several, its seed."""
    rows = records.rows("metrics", experiment=experiment, split="test")
    if rows.empty:
        return rows
    return rows.assign(name=rows.system + (", seed " + rows.seed.astype(str) if rows.seed.nunique() > 1 else ""))


def estimate(rows: pd.DataFrame) -> str:
    """The first row's value with its interval."""
    return shown(rows.iloc[0], 2)


def _renamed(rows: pd.DataFrame, names: Mapping[str, str], caption: str, table: str) -> Shown | None:
    if rows.empty:
        return None
    return page.table(rows[list(names)].rename(columns=names), caption=caption, tables=[table], digits=2)


def _orders(rows: pd.DataFrame) -> Shown | None:
    names = {
        "order": "order asked for",
        "likeliest": "the generator's likeliest",
        "nearest": "the nearest by Sent2Vec",
        "similarity": "cosine",
    }
    if rows.empty:
        return None
    part = f": the best {len(rows)} of {rows.orders.iloc[0]} new orders" if len(rows) < rows.orders.iloc[0] else ""
    caption = f"The paper's method on “{rows.input.iloc[0]}”{part}"
    return _renamed(rows, names, caption, "orders")


def _rewrites(rows: pd.DataFrame) -> Shown | None:
    if rows.empty:
        return None
    names = {"output": "rewrite", "rule": "rule", "roles": "roles kept", "score": "score"}
    return _renamed(rows, names, f"The improved method on “{rows.input.iloc[0]}”", "rewrites")


def worked_example(records: Records) -> Shown | None:
    rows = first_seed(records, "orders")
    return _orders(rows[rows.input == rows.input.iloc[0]]) if len(rows) else None


def worked_rewrite(records: Records) -> Shown | None:
    """For the second input of Table 1, which has both an object and a place."""
    rows = first_seed(records, "rewrites")
    return _rewrites(rows[rows.input == rows.input.unique()[:2][-1]]) if len(rows) else None


def explorer(records: Records) -> Shown | None:
    panels: dict[str, str] = {}
    for name, draw in (("orders", _orders), ("rewrites", _rewrites)):
        rows = first_seed(records, name)
        for sentence, group in rows.groupby("input", sort=False) if len(rows) else ():
            if shown := draw(group):
                label = str(sentence).replace("[", "").replace("]", "")
                panels[label] = panels.get(label, "") + shown.content
    tables = [name for name in ("orders", "rewrites") if name in records]
    views = {label: Shown("text/html", content) for label, content in panels.items()}
    return page.explorer("Sentence", views, tables=tables) if views else None


def setup(records: Records) -> Shown | None:
    if "main" not in records.provenance:
        return None
    counts, theirs = records.rows("corpus", experiment="main").iloc[0], PAPER["paraphrase"]["setup"]
    ours = records.provenance["main"]["settings"]
    rows = [
        ("training sentences", theirs["captions"]["train"], counts["train"]),
        ("development sentences", theirs["captions"]["validation"], counts["dev"]),
        ("test sentences paraphrased", theirs["captions"]["test"], counts["test_inputs"]),
        *((name, theirs[name], ours[name]) for name in ("layers", "dimensions", "beam")),
    ]
    cells = [*((name, f"{a:,}", f"{b:,}") for name, a, b in rows), ("epochs", "not given", str(ours["epochs"]))]
    frame = pd.DataFrame(cells, columns=["size", "paper", "this run"])
    return page.table(frame, caption="The two experiments", tables=["corpus"])


def table1(records: Records) -> Shown | None:
    rows = first_seed(records, "table1")
    if rows.empty:
        return None
    frame = pd.DataFrame(
        {
            "input": row["input"] if row["rank"] == 1 else "",
            "the paper's outputs": row["paper_output"] + (" †" if row["paper_lost_meaning"] else ""),
            "their rank among ours": (
                "absent" if pd.isna(rank := row["paper_output_rank"]) else f"{rank:.0f} of {row['candidates']}"
            ),
            "our best two": row["output"],
        }
        for row in rows.to_dict("records")
    )
    caption = "The paper's Table 1 beside ours. † marks an output that the authors say loses the meaning."
    return page.table(frame, caption=caption, tables=["table1"])


def examples(records: Records, system: str) -> Shown | None:
    rows = first_seed(records, "examples", system=system)
    if rows.empty:
        return None
    frame = pd.DataFrame(
        {"input": row["input"], "first choice": row["output"] or f"None. {row['reason']}", "judged": _verdict(row)}
        for row in rows.to_dict("records")
    )
    return page.table(frame, caption=f"Model-written inputs, drawn at random: {system}", tables=["examples"])


def _verdict(row: Mapping[Any, Any]) -> str:
    faults = {"reordered": "same order", "meaning": "meaning lost", "fluent": "not fluent"}
    found = [fault for name, fault in faults.items() if not row[name]]
    return "a miss" if not row["output"] else ", ".join(found) or ("restructured" if row["restructured"] else "useful")


def open_problems(records: Records) -> Shown | None:
    names = {"input": "input", "paper": "paper", "improved": "improved", "thesaurus": "with the thesaurus"}
    caption = "Sentences chosen to show what the paper leaves open"
    return _renamed(first_seed(records, "open_problems"), names, caption, "open_problems")


def calibration(records: Records) -> Shown | None:
    rows = records.rows("calibration")
    if rows.empty:
        return None
    frame = pd.DataFrame(
        {
            "set": SETS[str(name)],
            "pairs": group.pairs.iloc[0],
            **{judge: group.value[group.judge == judge].iloc[0] for judge in ("entailment", "roles", "fluent")},
            "all three": estimate(group[group.judge == "all"]),
            "new link": group.value[group.judge == "new link"].iloc[0],
        }
        for name, group in rows.groupby("set", sort=False)
    )
    caption = "The share that passes each test. Only the first row should pass."
    return page.table(frame, caption=caption, tables=["calibration"], digits=2)


def scores(records: Records, experiment: str = "main") -> Shown | None:
    return _scores(records, experiment, {name: name for name in SHARES}, "Shares of the inputs", with_intervals=2)


def overlap_scores(records: Records, experiment: str = "main") -> Shown | None:
    return _scores(records, experiment, _OVERLAPS, "Overlap of n-grams", with_intervals=3)


def _scores(
    records: Records, experiment: str, titles: Mapping[str, str], what: str, with_intervals: int
) -> Shown | None:
    rows = scores_of(records, experiment)
    if rows.empty:
        return None
    cells: dict[str, dict[str, str]] = {name: {"system": name} for name in rows.name}
    for at, (metric, title) in enumerate(titles.items()):
        for row in rows[rows.metric == metric].to_dict("records"):
            low = row["low"] if at < with_intervals else float("nan")
            cells[row["name"]][title] = with_interval(row["value"], low, row["high"], 1 if metric in _OVERLAPS else 2)
    caption = f"{what}, on {rows.dataset.iloc[0]} (test), with 95% intervals"
    return page.table(pd.DataFrame(cells.values()), caption=caption, tables=["metrics"])


def kinds(records: Records) -> Shown | None:
    rows = first_seed(records, "kinds", split="test")
    rows = rows[rows.system != "copy"] if len(rows) else rows
    if rows.empty:
        return None
    cells = rows.assign(cell=rows.useful.map("{:,}".format) + " of " + rows.outputs.map("{:,}".format))
    frame = cells.pivot_table("cell", "kind", "system", aggfunc="first")
    frame = frame.reindex(index=[*KINDS, SAME_ORDER], columns=rows.system.unique()).fillna("")
    frame = frame.rename_axis(index="kind of change", columns=None).reset_index()
    return page.table(frame, caption="Useful outputs among all the outputs of each kind", tables=["kinds"])


def ablations(records: Records) -> Shown | None:
    rows = scores_of(records, "ablations")
    if rows.empty:
        return None
    means = rows.groupby(["system", "variant", "metric"], sort=False).value.mean().unstack(sort=False)
    frame = means[["restructured", "useful", "meaning", "fluent"]].assign(**{"self-BLEU": means.self_bleu.round()})
    frame = (
        frame.astype({"self-BLEU": int}).rename_axis(columns=None).reset_index().replace({"variant": {"": "as above"}})
    )
    caption = f"One part changed at a time, on {records.ablations.inputs.iloc[0]:,} of the test sentences"
    return page.table(frame, caption=caption, tables=["metrics", "ablations"], digits=2)
