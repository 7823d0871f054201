"""`kugiri items`, `kugiri score` and `kugiri reproduce`: a study for other programs, and checking it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

import kugiri
from kugiri._core.ownership import manifest, may_replace, rewriting
from kugiri._core.validation import check_names
from kugiri.display.scores import ON_A_SCALE_OF_100, headline_rows
from kugiri.errors import KugiriError
from kugiri.evaluation import Results, Study, Task, labelled, running
from kugiri.evaluation.agreement import MACHINE
from kugiri.evaluation.outputs import system_of_file
from kugiri.evaluation.records import joined
from kugiri.evaluation.results import KEY
from kugiri.evaluation.trial import inputs
from kugiri.studies.registry import STUDIES, design

LINE_FILES = {"sentence": "txt", "ja": "ja", "en": "en"}  # the columns that also get a file with one to a line


def _open(name: str, parameters: Mapping[str, Any], **fixed: Any) -> Study:
    check_names([name], STUDIES, "study with items")
    if taken := {"out_dir", "experiments"} & parameters.keys():
        raise KugiriError(f"This command sets {min(taken)} itself: it is for the experiment main, and writes to --out.")
    return kugiri.study(name, **{"experiments": ["main"], **parameters, **fixed})


def write_items(name: str, parameters: Mapping[str, Any], out: Path) -> list[Path]:
    """The data of `main`, with a folder for each corpus if there are several. The test items come without answers."""
    may_replace(out, ["train.csv", "dev.csv", "test.csv"], manifest(out))
    # No system runs, and naming one that needs no parses spares making them.
    tasks = _open(name, {"systems": design(name).systems[:1], **parameters}).tasks()
    files: dict[str, str] = {}
    for task in tasks:
        for split, rows in _splits(task).items():
            stem = f"{task.sets[-1].name}/{split}" if len(tasks) > 1 else split
            files[f"{stem}.csv"] = rows.to_csv(index=False, lineterminator="\n")
            for column in LINE_FILES.keys() & set(rows):
                files[f"{stem}.{LINE_FILES[column]}"] = "".join(f"{line}\n" for line in rows[column])
    with rewriting(out, files):
        for file, text in files.items():
            (out / file).parent.mkdir(exist_ok=True)
            (out / file).write_text(text, encoding="utf-8", newline="\n")
    return [out / file for file in sorted(files)]


def _splits(task: Task) -> dict[str, pd.DataFrame]:
    columns = ["sentence"] if isinstance(task.train[0], str) else ["ja", "en"]
    splits = {"train": pd.DataFrame(task.train, columns=columns), "dev": pd.DataFrame(task.train.dev, columns=columns)}
    for split, rows in inputs(task).groupby("split"):
        splits[str(split)] = rows.drop(
            columns=["split", "score", "en"] if split == "test" else "split", errors="ignore"
        )
    return {split: rows for split, rows in splits.items() if len(rows)}


def score(name: str, files: Sequence[Path], against: str | None, parameters: Mapping[str, Any], out: Path) -> str:
    """Score each file's outputs as a system, and return the report."""
    stems, ours = [file.stem for file in files], design(name).systems
    if twice := [stem for stem in stems if stems.count(stem) > 1]:
        raise KugiriError(f'A system goes by the stem of its file, and two are "{twice[0]}". Rename one.')
    published = parameters.get("profile") == "paper" and not parameters.keys() - {"profile", *MACHINE}
    if against:
        check_names([against], [*(design(name).headline if published else ours), *stems], "system to compare with")
    chosen = {"records": "published"} if published else {"systems": [against]} if against else {}
    study = _open(name, chosen | dict(parameters), out_dir=out)
    tasks = _open(name, {**parameters, "systems": ours[:1], "records": None}).tasks()
    for file in files:
        study.add(file.stem, system_of_file(file, tasks, study.settings.encoding), splits=["test"])
    results = study.run()
    compared = [against] if against else [*results.trials["main"][0].entries]
    gains = [
        labelled(results.compare(stem, other), system=stem, against=other)
        for stem in stems
        for other in compared
        if other != stem
    ]
    scores = results.rows("summary", experiment="main", split="test", system=[*stems, *compared])
    report = [scores[["system", "dataset", "metric", "value", "low", "high"]], *([pd.concat(gains)] if gains else [])]
    titles = "Scores, with 95% intervals:", "Paired differences, with 95% intervals:"
    return "\n\n".join(f"{title}\n{_printed(headline_rows(rows))}" for title, rows in zip(titles, report, strict=False))


def reproduce(
    name: str,
    records: str,
    paths: Mapping[str, Any],
    experiment: str,
    system: str | None,
    seed: int | None,
    tolerance: float,
) -> tuple[str, bool]:
    """Compute an experiment's stored metrics again. Returns the report, and whether all lie within the tolerance."""
    check_names([name], STUDIES, "study whose results repeat")
    stored = design(name).load(records)
    check_names([experiment], stored.provenance, "experiment in these records")
    rows = stored.rows("metrics", experiment=experiment)
    rows = rows[~rows.system.isin(stored.added(experiment))] if len(rows) else rows
    for column, wanted in (("system", system), ("seed", seed)):
        if wanted is not None:
            check_names([str(wanted)], rows[column].astype(str).unique(), f"{column} in {experiment}")
            rows = rows[rows[column] == wanted]
    if rows.empty:
        raise KugiriError(f"{experiment} has no metrics. Run it with `kugiri run`, and compare its own tables.")
    parameters = design(name).parameters_of(stored.provenance[experiment]) | dict(paths) | {"experiments": experiment}
    (study := kugiri.study(name, **parameters)).check()
    kugiri.study(name, **parameters, records=records)  # which fails if a parameter or a file is not as recorded
    again = _computed(study, experiment, system, seed)
    both = rows.merge(again[[*KEY, "seed", "value"]].rename(columns={"value": "now"}), how="left", indicator=True)
    skipped, both = both[both._merge != "both"], both[both._merge == "both"].rename(columns={"value": "stored"})
    allowed = both.metric.isin(ON_A_SCALE_OF_100).map({True: 100 * tolerance, False: tolerance})
    agree = ((both.now - both.stored).abs() <= allowed) | (both.now.isna() & both.stored.isna())
    table = both[[*KEY[1:], "seed", "stored", "now"]].assign(agree=agree.map({True: "yes", False: "NO"}))
    lines = [
        _printed(table),
        f"{agree.sum()} of {len(both)} agree within {tolerance:g} ({100 * tolerance:g} for BLEU and chrF).",
    ]
    partial = system is not None or seed is not None
    if len(skipped):
        lines.append(
            f"{len(skipped)} stored rows were not computed" + (": they need the whole experiment." if partial else ".")
        )
    return "\n".join(lines), bool(len(both) and agree.all() and (partial or skipped.empty))


def _computed(study: Study, experiment: str, system: str | None, seed: int | None) -> pd.DataFrame:
    """For one system or seed, the experiment's analyses are spared."""
    chosen = [
        it for it in study.systems[experiment].values() if system in (None, it.name) and seed in (None, *it.seeds)
    ]
    if not chosen or (system is None and seed is None):
        return study.run().metrics
    chosen = chosen if seed is None else [replace(it, seeds=[seed]) for it in chosen]
    tables = joined(running.tables_of(running.trials(study.tasks(experiment), chosen, {}), ()))
    return Results.of_experiment(study.design.name, experiment, {"metrics": tables["metrics"]}, {}).metrics


def _printed(rows: pd.DataFrame) -> str:
    return rows.to_string(index=False, na_rep="", float_format=lambda value: f"{value:.4f}")
