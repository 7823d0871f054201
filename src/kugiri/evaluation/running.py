"""Running one experiment, from its systems to its records."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from statistics import fmean
from typing import Any

import pandas as pd

from kugiri._core.costs import billed
from kugiri._core.progress import progress
from kugiri.cache import default_cache
from kugiri.errors import KugiriError
from kugiri.evaluation.design import Design, Run, without_folders
from kugiri.evaluation.provenance import environment
from kugiri.evaluation.records import Row, Tables, joined
from kugiri.evaluation.results import KEY, Results
from kugiri.evaluation.shown import both_ways
from kugiri.evaluation.task import Task
from kugiri.evaluation.trial import Entry, System, Trial, inputs

Failures = dict[str, BaseException]  # by system


def trials(tasks: Sequence[Task], systems: Sequence[System], failures: Failures) -> list[Trial]:
    """A trial for each task and variant. A reader's systems run first, so that a slip in one shows at once."""
    entries = {}
    for task in tasks:
        for system in progress(sorted(systems, key=lambda system: not system.added), label="systems", unit="system"):
            try:
                if system.name not in failures:
                    entries[task, system.variant, system.name] = Entry.of(system, task, default_cache())
            except (Exception, SystemExit) as error:
                if not system.added:
                    raise
                failures[system.name] = error
    found: dict[tuple[Task, str], Trial] = {}
    for task in tasks:
        for system in systems:
            if system.name not in failures:
                trial = found.setdefault((task, system.variant), Trial(task, system.variant))
                trial.entries[system.name] = entries[task, system.variant, system.name]
    return list(found.values())


def experiment(design: Design[Any], settings: Any, name: str, systems: Sequence[System], failures: Failures) -> Results:
    chosen = design.experiments[name]
    run = design.start(name, settings)
    known = design.conditions(name, settings) | environment()
    known["started"] = datetime.now(UTC).isoformat(timespec="seconds")
    with billed() as bill:
        tasks = list(chosen.tasks(run)) if chosen.tasks and systems else []
        found = trials(tasks, systems, failures)
        analyses = chosen.analyse(run, found) if found or not chosen.tasks else ()
        tables = joined([*tables_of(found), *analyses])
    if "claims" in tables:
        reasons = tables["claims"][["claim", "part"]].assign(reason=tables["claims"].pop("reason"))
        tables["reasons"] = reasons[reasons.reason != ""]
    seconds, cpu_seconds = bill.total()
    known |= {
        "seconds": round(seconds, 1),
        "cpu_seconds": round(cpu_seconds, 1),
        "data": run.hashes,
        "systems": _describe_systems(run, found),
        "remarks": list(dict.fromkeys(run.remarks)),
        "test_sets": {items.name: items.digest for task in tasks for items in task.sets if items.split == "test"},
        **run.notes,
    }
    for task in tasks:
        known |= task.provenance()
    results = Results.of_experiment(design.name, name, tables, known)
    results.trials = {name: found}
    return results


def beside_stored(
    design: Design[Any], settings: Any, name: str, systems: Sequence[System], failures: Failures
) -> Results:
    """Score the added systems alone, and compare them with the numbers that were stored for each test item."""
    stored = design.load(settings.records, items=True).select([name])
    numbers = stored.numbers(design.find(settings.records))
    known = stored.provenance[name]
    read_tasks = design.experiments[name].tasks
    if numbers.empty or not known["test_sets"] or not read_tasks:
        raise KugiriError("These records have no numbers for each item. Set records to None, to compute them.")
    if "retired_measure" in known:
        raise KugiriError(
            f"These records were judged with {known['retired_measure']}, which no longer exists, so no new system "
            "compares with them. Set records to None, to compute them again."
        )
    run = design.start(name, settings)
    tasks = list(read_tasks(run))
    for task in tasks:
        task.sets = [items for items in task.sets if items.split == "test"]
        for items in task.sets:
            if known["test_sets"].get(items.name) != items.digest:
                raise KugiriError(
                    f"The items of {items.name} are not those that the records were made on. Run `kugiri data verify`, "
                    "and install the versions of the parsers that provenance.json names."
                )
    found = trials(tasks, systems, failures)
    added = [system.name for system in systems]
    for trial in found:
        _enter_stored(trial, numbers[~numbers.system.isin(added)])
    kept = {
        table: rows[~rows.filter(["system", "baseline"]).isin(added).any(axis=1)]
        for table, rows in stored.tables.items()
        if table != "items/inputs"
    }
    described = [system for system in known["systems"] if system["name"] not in added] + _describe_systems(run, found)
    known = known | {"systems": described, "beside": environment() | tasks[0].provenance()}
    tables = joined([kept, *tables_of(found)])
    # The numbers may be of fewer seeds than the stored scores, and the differences must follow from the scores shown.
    for table, key in {"summary": KEY[1:], "metrics": [*KEY[1:], "seed"]}.items():
        tables[table] = tables[table].drop_duplicates(key, keep="last")
    results = Results.of_experiment(design.name, name, tables, known)
    results.trials = {name: found}
    return results


def _enter_stored(trial: Trial, numbers: pd.DataFrame) -> None:
    for (name, seed), rows in numbers.groupby(["system", "seed"], sort=False):
        entry = trial.entries.setdefault(str(name), Entry(System(str(name), None, []), trial.task))
        own = rows.drop(columns=["dataset", "system", "seed", "item"])
        frames = {items: own[rows.dataset == items.name].reset_index(drop=True) for items in trial.task.sets}
        entry.add(int(str(seed)), frames)


def tables_of(found: Sequence[Trial]) -> Iterator[Tables]:
    """What every experiment records of its systems."""
    for trial in found:
        for entry in trial.entries.values():
            yield from entry.tables()
        yield {"gains": both_ways(pd.DataFrame(trial.gains()))}
    for task in dict.fromkeys(trial.task for trial in found):
        yield {"items/inputs": inputs(task)}


def entries_run(found: Sequence[Trial]) -> list[Entry]:
    """Without those that only stored numbers stand for."""
    return [entry for trial in found for entry in trial.entries.values() if entry.outputs]


def _describe_systems(run: Run[Any], found: Sequence[Trial]) -> list[Row]:
    """A system's `cpu_seconds` are for one seed, summed over the tasks."""
    training = "; ".join(f"{amount} of {source}" for source, amount in run.training.items()) or "nothing"
    rows: dict[tuple[str, str], Row] = {}
    for entry in entries_run(found):
        system = entry.system
        row = {name: getattr(system, name) for name in ("name", "variant", "seeds", "added", "version")}
        row["settings"] = without_folders(system.settings)
        row["learned_from"] = "" if system.added else run.settings.untrained_systems.get(system.name, training)
        row = rows.setdefault((system.variant, system.name), row)
        row["cpu_seconds"] = round(row.get("cpu_seconds", 0) + fmean(entry.cpu_seconds), 2)
    return list(rows.values())
