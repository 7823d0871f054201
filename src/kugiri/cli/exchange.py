"""`kugiri items`, `kugiri score` and `kugiri reproduce`: a study for other programs, and checking it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

import kugiri
from kugiri._core.ownership import manifest, may_replace, write_files
from kugiri._core.validation import check_names
from kugiri.data.spreadsheets import as_csv
from kugiri.display.scores import headline_rows
from kugiri.errors import KugiriError
from kugiri.evaluation import Results, Study, Task, labelled, running
from kugiri.evaluation.agreement import MACHINE
from kugiri.evaluation.metrics import metric_named
from kugiri.evaluation.output_files import system_of_file
from kugiri.evaluation.records import joined
from kugiri.evaluation.results import KEY
from kugiri.evaluation.trial import inputs
from kugiri.studies.registry import STUDIES, design

SCORE_COLUMNS = ["dataset", "metric", "value", "low", "high"]
LINE_FILES = {"sentence": "txt", "ja": "ja", "en": "en"}  # the columns that also get a file with one to a line


def _open(name: str, parameters: Mapping[str, Any], **fixed: Any) -> Study:
    taken = {"out_dir", "experiments"} & parameters.keys()
    if taken:
        raise KugiriError(f"This command sets {min(taken)} itself: it is for the experiment main, and writes to --out.")
    return kugiri.study(name, **{"experiments": ["main"], **parameters, **fixed})


def write_items(name: str, parameters: Mapping[str, Any], out: Path, *, force: bool = False) -> list[Path]:
    """The data of `main`, with a folder for each corpus if there are several. The test items come without answers."""
    check_names([name], STUDIES, "study with items")
    may_replace(out, ["train.csv", "dev.csv", "test.csv"], manifest(out), force=force)
    # No system runs, and naming one that needs no parses spares making them.
    tasks = _open(name, {"systems": design(name).systems[:1], **parameters}).tasks(announce=True)
    files = {}
    for task in tasks:
        for split, rows in _splits(task).items():
            stem = f"{task.sets[-1].name}/{split}" if len(tasks) > 1 else split
            files[f"{stem}.csv"] = as_csv(rows)
            for column in LINE_FILES.keys() & set(rows):
                files[f"{stem}.{LINE_FILES[column]}"] = "".join(f"{line}\n" for line in rows[column]).encode()
    write_files(out, files, force=force)
    return [out / file for file in sorted(files)]


def _splits(task: Task) -> dict[str, pd.DataFrame]:
    splits = {}
    for split, examples in {"train": task.train, "dev": task.train.dev}.items():
        if examples:
            splits[split] = pd.DataFrame(
                examples, columns=["sentence"] if isinstance(examples[0], str) else ["ja", "en"]
            )
    for name, rows in inputs(task).groupby("split"):
        answers = ["score", "en"] if name == "test" else []
        splits[str(name)] = rows.drop(columns=["split", *answers], errors="ignore")
    return splits


def score(
    name: str,
    files: Sequence[Path],
    against: str | None,
    parameters: Mapping[str, Any],
    out: Path,
    encoding: str | None,
) -> Study:
    """Score each file's outputs as a system. Returns the study, which has its results."""
    check_names([name], STUDIES, "study with items")
    stems = [file.stem for file in files]
    for stem in stems:
        if stems.count(stem) > 1:
            raise KugiriError(f'A system goes by the stem of its file, and two are "{stem}". Rename one.')
    ours = design(name).systems
    chosen: dict[str, Any] = {}
    harmless = {"profile", *MACHINE, *design(name).settings.selecting_parameters}
    if parameters.get("profile") == "paper" and parameters.keys() <= harmless:
        chosen["records"] = "published"
        ours = design(name).headline
    elif against:
        chosen["systems"] = [against]
    if against:
        check_names([against], [*ours, *stems], "system to compare with")
    study = _open(name, {**chosen, **parameters}, out_dir=out)
    tasks = _open(name, parameters, systems=design(name).systems[:1], records=None).tasks()
    for file in files:
        study.add(file.stem, system_of_file(file, tasks, encoding or study.settings.encoding), splits=["test"])
    study.compute()
    return study


def report(study: Study, against: str | None) -> str:
    """The scores of the files and their peers, the differences, and all that a reader needs to judge them."""
    results = study.results
    assert results is not None
    known = results.provenance["main"]
    entries = results.trials["main"][0].entries
    files = [name for name, entry in entries.items() if entry.system.added]
    peers = [name for name in entries if against in (None, name)]
    scores = results.rows("summary", experiment="main", split="test", system=[*files, *peers])
    scores = scores[scores.dataset.isin(scores.dataset[scores.system.isin(files)])]
    sections = {"Scores, with 95% intervals": _printed(headline_rows(scores[["system", *SCORE_COLUMNS]]))}
    gains = [
        labelled(results.compare(file, peer), system=file, against=peer)
        for file in files
        for peer in peers
        if peer != file
    ]
    if gains:
        sections["Paired differences, with 95% intervals"] = _printed(headline_rows(pd.concat(gains)))
    sources = {system["name"]: system["learned_from"] for system in known["systems"] if system["name"] in peers}
    sections["What each peer learned from"] = _listed(sources)
    sections["Signatures"] = _listed(known.get("beside", known).get("signatures", {}))
    sections["Of the data"] = "\n".join(known["remarks"])
    return "\n\n".join(f"{title}:\n{text}" for title, text in sections.items() if text)


def _listed(values: Mapping[str, str]) -> str:
    return "\n".join(f"  {name}: {value}" for name, value in values.items() if value)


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
    rows = rows[~rows.system.isin(stored.added(experiment))]
    for column, wanted in (("system", system), ("seed", seed)):
        if wanted is not None:
            check_names([str(wanted)], rows[column].astype(str).unique(), f"{column} in {experiment}")
            rows = rows[rows[column] == wanted]
    if rows.empty:
        raise KugiriError(f"{experiment} has no metrics. Run it with `kugiri run`, and compare its own tables.")
    parameters = design(name).parameters_of(stored.provenance[experiment]) | dict(paths) | {"experiments": experiment}
    study = kugiri.study(name, **parameters)
    study.check()
    kugiri.study(name, **parameters, records=records)  # which fails if a parameter or a file is not as recorded
    again = _computed(study, experiment, system, seed)
    both = rows.merge(again[[*KEY, "seed", "value"]].rename(columns={"value": "now"}), how="left", indicator=True)
    skipped = both[both._merge != "both"]
    both = both[both._merge == "both"].rename(columns={"value": "stored"})
    allowed = both.metric.map(lambda name: 100 * tolerance if metric_named(name).unit == "BLEU" else tolerance)
    agree = ((both.now - both.stored).abs() <= allowed) | (both.now.isna() & both.stored.isna())
    table = both[[*KEY[1:], "seed", "stored", "now"]].assign(agree=agree.map({True: "yes", False: "NO"}))
    lines = [
        _printed(table),
        f"{agree.sum()} of {len(both)} agree within {tolerance:g} ({100 * tolerance:g} for BLEU and chrF).",
    ]
    partial = system is not None or seed is not None
    if len(skipped):
        cause = ": they need the whole experiment" if partial else ""
        lines.append(f"{len(skipped)} stored rows were not computed{cause}.")
    return "\n".join(lines), bool(len(both) and agree.all() and (partial or skipped.empty))


def _computed(study: Study, experiment: str, system: str | None, seed: int | None) -> pd.DataFrame:
    """For one system or seed, the experiment's analyses are spared."""
    chosen = [
        it for it in study.systems[experiment].values() if system in (None, it.name) and seed in (None, *it.seeds)
    ]
    if not chosen or (system is None and seed is None):
        return study.run().metrics
    if seed is not None:
        chosen = [replace(it, seeds=[seed]) for it in chosen]
    tables = joined(running.tables_of(running.trials(study.tasks(experiment), chosen, {})))
    return Results.of_experiment(study.design.name, experiment, {"metrics": tables["metrics"]}, {}).metrics


def _printed(rows: pd.DataFrame) -> str:
    return rows.to_string(index=False, na_rep="", float_format=lambda value: f"{value:.4f}")
