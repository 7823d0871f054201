"""The report of a run: what ran and on what, a reader's systems and outputs, and where the records come from."""

import re
from collections import defaultdict
from typing import Any

import pandas as pd

from kugiri.display.markup import Html, Markdown, literal, menu, say
from kugiri.display.scores import headline_rows, score_table
from kugiri.display.tables import Table, table
from kugiri.evaluation import Results
from kugiri.evaluation.names import NAMES
from kugiri.evaluation.results import Names

OUTPUTS_SHOWN = 10
METRICS_IN_A_TABLE = 3  # with their intervals, more would not fit a page
DATA_SETS = {
    key: name for key, name in NAMES[""]["dataset"].items() if "_" in key
}  # the catalogue's, and no plain word
PROFILES = {
    "sample": "**A sample run.** It uses the tiny data that ships with the package, partly model-written and "
    "model-labelled. Its figures show the machinery and support no conclusion.",
    "quick": "**A quick run.** It uses the real data, cut down, so its verdicts are provisional.",
    "paper": "**A run at full size.**",
}


def banner(results: Results) -> Markdown:
    """What was run, and on what."""
    experiment = results.first_experiment
    known = results.provenance[experiment]
    profile = known["profile"]
    kind = (
        f"**On your data**, with the settings of the `{profile}` profile." if known["own_data"] else PROFILES[profile]
    )
    sentences = [kind, _tested_on(results, experiment)]
    if known["own_data"] and "sample" in map(known["settings"].get, ("corpus", "pairs", "train", "test")):
        sentences.append("The tiny sample stands in for the rest of the data, so the figures support no conclusion.")
    learners = defaultdict(list)
    for system in known["systems"]:
        if system["learned_from"] not in ("", "nothing"):
            learners[system["learned_from"]].append(results.labels.get(system["name"], system["name"]))
    for source, names in learners.items():
        who = " and ".join(dict.fromkeys(names)) if len(set(names)) < 3 else "the trained systems"
        readable = re.sub(r"[\w-]+", lambda word: DATA_SETS.get(word[0], word[0]), source)
        sentences.append(f"Training data for {who}: {literal(readable)}.")
    if results.added(experiment):
        sentences.append(f"Added to the study: {', '.join(map(literal, results.added(experiment)))}.")
    if "bleu" in known.get("signatures", {}):
        sentences.append(f"BLEU has the signature `{known['signatures']['bleu']}`.")
    return say("> " + " ".join([*sentences, *map(literal, known["remarks"])]))


def _tested_on(results: Results, experiment: str) -> str:
    rows = results.scores(experiment=experiment, variant=None)
    if rows.empty or "scored" not in rows:  # records of version 1 do not count the items
        return ""
    sizes = headline_rows(rows).groupby("dataset", sort=False).scored.agg(["min", "max"]).dropna()
    sets = []
    for name, (least, most) in sizes.iterrows():
        where = f"{rows.dataset.nunique() - 1} sets" if name == "mean" else literal(results.labels.get(str(name), name))
        sets.append(f"{where} ({most:,.0f} items)" if least == most else f"{where} ({least:,.0f} to {most:,.0f} items)")
    counts = results.rows("metrics", experiment=experiment).groupby("system").seed.nunique()
    seeds = "one seed" if counts.max() == 1 else f"{counts.max()} seeds"
    if counts.min() < counts.max():
        seeds = f"up to {seeds}"
    return f"Scored with {seeds} on {'; '.join(sets) or 'the test sets'}."


def _in_tables(results: Results, name: str, metrics: list[str], **which: Any) -> dict[str, Table]:
    """The panels of a menu: one, or more if the metrics are many."""
    panels = {}
    for first in range(0, len(metrics), METRICS_IN_A_TABLE):
        some = metrics[first : first + METRICS_IN_A_TABLE]
        detail = ": " + ", ".join(results.labels.get(metric, metric) for metric in some)
        panels[name if some == metrics else name + detail] = score_table(results, metrics=some, **which)
    return panels


def all_scores(results: Results, experiment: str | None = None) -> Html | None:
    """A menu of an experiment's scores on each of its data sets, or of every experiment's headline scores."""
    panels: dict[str, Table] = {}
    rows = results.scores(experiment=experiment, split=None, variant=None)
    rows = rows.sort_values(["experiment", "split"], key=lambda column: ~column.isin(["main", "test"]))
    for (name, split), own in rows.groupby(["experiment", "split"], sort=False):
        for dataset in (own if experiment else headline_rows(own)).dataset.unique():
            label = "{}, {} ({})".format(*(results.labels.get(str(key), key) for key in (name, dataset, split)))
            metrics = own.metric[own.dataset == dataset].unique().tolist()
            panels |= _in_tables(results, label, metrics, experiment=name, datasets=dataset, split=split, variant=None)
    return menu("The scores of", panels) if panels else None


def added_systems(results: Results, metrics: Names = None) -> Table | None:
    """Each added system less each other system, on the test sets. By default, by the study's first three metrics."""
    gains = []
    for experiment in results.provenance:
        for system in results.added(experiment):
            for other in results.scores(experiment=experiment, variant=None).system.unique():
                gains.append(results.scores(system, over=other, metric=metrics, experiment=experiment, variant=None))
    rows = pd.concat(gains) if gains else pd.DataFrame()
    if rows.empty:
        return None
    rows = pd.concat(headline_rows(own) for _, own in rows.groupby("experiment", sort=False))
    varied = [column for column in ("experiment", "dataset", "variant") if rows[column].nunique() > 1]
    frame = rows.pivot_table("text", ["system", *varied, "baseline"], "metric", aggfunc="first", sort=False)
    if not metrics:
        frame = frame.iloc[:, :METRICS_IN_A_TABLE]
    frame = frame.rename_axis(index={"dataset": "on", "baseline": "less"})
    return table(frame, "Each added system less each other system, with paired 95% intervals", labels=results.labels)


def own_outputs(results: Results) -> Table | None:
    """What each system gave for the first items of a reader's test set. A public set's text is never shown."""
    known = results.provenance.get("main", {})
    own = set(known.get("own_files", ()))
    is_own_test = own & {"pairs", "test"} or ("train" in own and known["settings"]["test"] is None)
    outputs = results.rows("items/outputs", experiment="main", split="test")
    inputs = results.rows("items/inputs", experiment="main", split="test")
    if outputs.empty or inputs.empty or not is_own_test:
        return None
    given = inputs.drop(columns=["experiment", "split", "marked"], errors="ignore").head(OUTPUTS_SHOWN)
    by_item = outputs.pivot_table("output", ["dataset", "item"], "system", aggfunc="first", sort=False)
    by_item = by_item.rename(columns=results.labels)
    frame = given.merge(by_item, how="left", on=["dataset", "item"], suffixes=("", " (system)"))
    caption = f"The first {len(frame)} items of {frame.dataset.iloc[0]}, with each system's output under the first seed"
    return table(frame.drop(columns="dataset"), caption)


def provenance(results: Results) -> Table:
    """Each experiment's profile, seeds, data and commit."""
    labels = results.labels
    rows = []
    for name, known in results.provenance.items():
        seeds = results.rows("metrics", experiment=name).seed.dropna().astype(int).unique().tolist()
        is_range = len(seeds) > 3 and sorted(seeds) == list(range(min(seeds), max(seeds) + 1))
        rows.append(
            {
                "experiment": f"{labels[name]} ({name})" if name in labels else name,
                "profile": known["profile"],
                "seeds": f"{min(seeds)} to {max(seeds)}" if is_range else ", ".join(map(str, seeds)),
                "data": ", ".join(labels.get(key, key) for key in known["data"]) or "the sample",
                "commit": commit_of(known),
            }
        )
    machines = {"{processor}, {cores} cores, {system}".format(**it["hardware"]) for it in results.provenance.values()}
    filled = pd.DataFrame(rows).replace("", None).dropna(axis="columns", how="all")
    return table(filled, f"Where these records come from. They ran on {'; '.join(sorted(machines))}.")


def commit_of(known: dict[str, Any]) -> str:
    """From an experiment's provenance."""
    commit = (known["commit"] or "unknown")[:7]
    return f"{commit} with edits" if known["clean"] is False else commit
