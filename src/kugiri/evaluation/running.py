"""Running one experiment, from its systems to its records."""

import traceback
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from statistics import fmean
from typing import Any

from kugiri._core.costs import billed
from kugiri._core.progress import progress
from kugiri.cache import default_cache
from kugiri.errors import KugiriError
from kugiri.evaluation.design import Design, Run
from kugiri.evaluation.provenance import environment
from kugiri.evaluation.records import Row, Tables, joined
from kugiri.evaluation.results import Results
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
    sound = [system for system in systems if system.name not in failures]
    return [
        Trial(task, variant, {s.name: entries[task, variant, s.name] for s in sound if s.variant == variant})
        for task in tasks
        for variant in dict.fromkeys(system.variant for system in sound)
    ]


def cause(error: BaseException) -> str:
    """A notebook shows a `KugiriError` without its stack, so this names the line of the reader's that raised."""
    if isinstance(error, KugiriError):
        return str(error)
    own = [at for at in traceback.extract_tb(error.__traceback__) if Path(at.filename).parent != Path(__file__).parent]
    return f"{type(error).__name__}: {error}" + "".join(f", at `{at.line}`" for at in own[:1] if at.line)


def experiment(design: Design[Any], settings: Any, name: str, systems: Sequence[System], failures: Failures) -> Results:
    chosen, run = design.experiments[name], Run(design.settings_of(name, settings), default_cache())
    known = {**design.conditions(name, settings), **environment()}
    known["started"] = datetime.now(UTC).isoformat(timespec="seconds")
    with billed() as bill:
        tasks = list(chosen.tasks(run)) if chosen.tasks and systems else []
        found = trials(tasks, systems, failures)
        analyses = chosen.analyse(run, found) if found or not chosen.tasks else ()
        tables = joined([*tables_of(found, chosen.baselines, brief=chosen.brief), *analyses])
    if "claims" in tables:
        reasons = tables["claims"][["claim", "part"]].assign(reason=tables["claims"].pop("reason"))
        tables["reasons"] = reasons[reasons.reason != ""]
    known["seconds"], known["cpu_seconds"] = (round(seconds, 1) for seconds in bill.total())
    known |= {"data": run.hashes, "systems": _described(found), **run.notes}
    known["test_sets"] = {items.name: items.digest for task in tasks for items in task.sets if items.split == "test"}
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
    numbers, known = stored.numbers(design.find(settings.records)), stored.provenance[name]
    if numbers.empty or not known["test_sets"]:
        raise KugiriError("These records have no numbers for each item. Set records to None, to compute them.")
    read = design.experiments[name].tasks
    tasks = list(read(Run(design.settings_of(name, settings), default_cache()))) if read else []
    for task in tasks:
        task.sets = [items for items in task.sets if items.split == "test"]
        if other := [items.name for items in task.sets if known["test_sets"].get(items.name) != items.digest]:
            raise KugiriError(
                f"The items of {other[0]} are not those that the records were made on. Run `kugiri data verify`, and "
                "install the versions of the parsers that provenance.json names."
            )
    found, new = trials(tasks, systems, failures), [system.name for system in systems]
    for (system, seed), rows in numbers[~numbers.system.isin(new)].groupby(["system", "seed"], sort=False):
        by_set = dict(list(rows.drop(columns=["system", "seed", "item"]).groupby("dataset")))
        for trial in found:
            entry = trial.entries.setdefault(str(system), Entry(System(str(system), None, []), trial.task))
            frames = {items: by_set[items.name].drop(columns="dataset") for items in trial.task.sets}
            entry.add(int(str(seed)), {items: frame.reset_index(drop=True) for items, frame in frames.items()})
    kept = {
        key: rows[~rows.filter(["system", "baseline"]).isin(new).any(axis=1)] for key, rows in stored.tables.items()
    }
    tables = joined([kept | {"items/inputs": []}, *tables_of(found, ())])
    described = [system for system in known["systems"] if system["name"] not in new] + _described(found)
    results = Results.of_experiment(design.name, name, tables, known | {"systems": described, "beside": environment()})
    results.trials = {name: found}
    return results


def tables_of(found: Sequence[Trial], baselines: Sequence[str], *, brief: bool = False) -> Iterator[Tables]:
    """What every experiment records of its systems."""
    for trial in found:
        for entry in (entry for entry in trial.entries.values() if entry.outputs):
            yield from entry.tables(brief=brief)
        yield {"gains": trial.gains(baselines)}
    for task in () if brief else dict.fromkeys(trial.task for trial in found):
        yield {"items/inputs": inputs(task)}


def _described(found: Sequence[Trial]) -> list[Row]:
    """A system's `cpu_seconds` are for one seed, summed over the tasks."""
    rows: dict[tuple[str, str], Row] = {}
    fields = "name", "variant", "seeds", "added", "version", "settings"
    for entry in (entry for trial in found for entry in trial.entries.values() if entry.outputs):
        system = {name: getattr(entry.system, name) for name in fields}
        row = rows.setdefault((system["variant"], system["name"]), system | {"cpu_seconds": 0})
        row["cpu_seconds"] = round(row["cpu_seconds"] + fmean(entry.cpu_seconds), 2)
    return list(rows.values())
