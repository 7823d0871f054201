"""The parts that every chapter has: what kind of run it shows, its verdicts, and where its numbers come from."""

from collections.abc import Mapping

import pandas as pd

from kugiri.display.claims import claim_rows_html, claims_html, findings
from kugiri.display.names import named, names_of
from kugiri.display.outputs import Shown, count, escape, explorer, said, say, table
from kugiri.evaluation import Claim, Results
from kugiri.evaluation.claims import MIN_ITEMS

OUTPUTS_SHOWN = 20
PROFILE_NOTES = {
    "sample": "**A sample run.** It uses the tiny data that ships with the package, partly model-written and "
    "model-labelled. Its figures show the machinery and support no conclusion.",
    "quick": "**A quick run.** It uses the real data, cut down, and by default one seed. Its verdicts are provisional.",
}


def absent(results: Results, experiment: str) -> Shown | None:
    """A line that says how to run an experiment, if the results lack it."""
    if experiment in results.provenance:
        return None
    name = said(results.study, "experiment", experiment)
    return say(f"*This run did not include {name}. For that, add `{experiment}` to the parameter `experiments`.*")


def on_own_data(results: Results) -> bool:
    return any(known["own_data"] for known in results.provenance.values())


def sample_inputs(results: Results) -> list[str]:
    """The training and test data that are the sample's."""
    settings = [known["settings"] for known in results.provenance.values()]
    return [name for name in ("corpus", "pairs", "train", "test") if any(s.get(name) == "sample" for s in settings)]


def banner(results: Results) -> Shown:
    """What kind of run the page shows. Every chapter opens with it."""
    profiles = {known["profile"] for known in results.provenance.values()}
    notes = [note for profile, note in PROFILE_NOTES.items() if profile in profiles]
    if len(profiles) > 1:
        kinds = ", ".join(f"`{name}`: {known['profile']}" for name, known in results.provenance.items())
        notes.append(f"The experiments come from different profiles ({kinds}).")
    if on_own_data(results):
        notes = [f"**On your data**, with the settings of the `{min(profiles)}` profile."]
        if still := ", ".join(f"`{name}`" for name in sample_inputs(results)):
            notes.append(f"The tiny sample still stands in for {still}, so the figures support no conclusion.")
    if added := ", ".join(map(escape, results.added())):
        notes.append(f"Added to the study: {added}.")
    return say(*(f"> {note}" for note in notes))


def too_few(results: Results) -> Shown | None:
    """What stands in place of a chapter's findings when its test set cannot bear any."""
    size = results.rows("summary", experiment="main", split="test").get("scored", pd.Series()).max()
    if not size < MIN_ITEMS:
        return None
    return say(f"**With {count(int(size), 'test item')}, this run gives no verdict.** That takes {MIN_ITEMS}.")


def verdicts(results: Results, claims: Mapping[str, Claim], digits: int = 3) -> Shown:
    """The claims, each with its verdict and its effect beside the paper's. `digits` is ignored: a unit has its own."""
    caption = "The claims, on your data" if on_own_data(results) else "The paper's claims"
    whole = claims_html("".join(claim_rows_html(findings(results, claims))), f"{caption}, with 95% intervals")
    judged = results.claims[results.claims.verdict != "untested"]
    return Shown("text/html", whole, ["claims"], list(judged.experiment.unique()))


def own_outputs(results: Results) -> Shown | None:
    """What each system gave for the first items of a reader's test set. A public set's text is never shown."""
    known = results.provenance.get("main", {})
    own = {*known.get("own_files", ())}
    outputs = results.rows("items/outputs", experiment="main", split="test")
    if outputs.empty or not (own & {"pairs", "test"} or ("train" in own and known["settings"]["test"] is None)):
        return None
    inputs, panels = results.rows("items/inputs", experiment="main", split="test"), {}
    for dataset, rows in outputs.drop_duplicates(["dataset", "system", "item"]).groupby("dataset", sort=False):
        frame = rows.pivot(index="item", columns="system", values="output")[rows.system.unique()].head(OUTPUTS_SHOWN)
        frame = frame.rename(columns=names_of(results.study, "system"))
        if len(inputs):
            given = inputs[inputs.dataset == dataset].drop(columns=["experiment", "dataset", "split"]).set_index("item")
            frame = pd.concat([given.drop(columns="marked", errors="ignore"), frame], axis=1, join="inner")
        caption = f"The first {len(frame)} items, with the first seed. items/outputs.csv has them all."
        panels[str(dataset)] = table(frame.rename_axis(columns=None).reset_index(), caption)
    return explorer("Each system's outputs on", panels)


def provenance(results: Results) -> Shown:
    """Where the page's numbers come from, and the keys that its names have in the records and the parameters."""
    study = results.study
    rows = [
        {
            "experiment": name if (words := named(study, "experiment", name)) == name else f"{words} ({name})",
            "profile": known["profile"],
            "seeds": ", ".join(f"{n:.0f}" for n in results.rows("metrics", experiment=name).seed.dropna().unique()),
            "data": ", ".join(named(study, "dataset", key) for key in known["data"]) or "the sample",
            "commit": (known["commit"] or "none")[:7] + (" with edits" if known["clean"] is False else ""),
        }
        for name, known in results.provenance.items()
    ]
    machines = ("{processor}, {cores} cores, {system}".format(**it["hardware"]) for it in results.provenance.values())
    filled = pd.DataFrame(rows).loc[:, lambda frame: (frame != "").any()]
    runs = table(filled, f"Where these records come from. They ran on {'; '.join(dict.fromkeys(machines))}.")
    keys = [
        {"on these pages": name, "kind": column, "key": key}
        for column in ("system", "dataset", "metric")
        for key in results.metrics[column].unique()
        if (name := named(study, column, key)) != key
    ]
    folded = f"<details><summary>The keys that these names have in the records</summary>{table(keys).content}</details>"
    return Shown("text/html", runs.content + folded * bool(keys), ["metrics"], list(results.provenance))
