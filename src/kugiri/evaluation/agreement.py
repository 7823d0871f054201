"""Whether stored records agree with the parameters at hand, so that a page never shows one thing and says another."""

import logging
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from kugiri._core.fingerprint import fingerprint
from kugiri._core.validation import check_names
from kugiri.errors import KugiriError
from kugiri.evaluation.design import Design, S, files_at
from kugiri.evaluation.records import COLUMNS, PROVENANCE, check_ours
from kugiri.evaluation.results import Results
from kugiri.evaluation.settings import RunSettings

MACHINE = {"out_dir", "records", "force", "encoding", "device", "threads"}  # how a run is made, more than what it finds
# Each experiment states its own seeds and systems, and a sheet adds a verdict without changing any other.
MAY_DIFFER = {"seeds", "costly_seeds", "systems", "sheet", "sheet_encoding", "device", "threads"}


def still_valid(design: Design[Any], settings: RunSettings, running: Collection[str], folder: Path) -> Results:
    """The experiments in an output folder that may stay beside those that are about to run."""
    check_ours(folder, COLUMNS)
    earlier = Results.load(folder) if (folder / PROVENANCE).exists() else Results(design.name)
    causes = {name: _change(design, settings, name, known) for name, known in earlier.provenance.items()}
    dropped = {name: cause for name, cause in causes.items() if cause and name not in running}
    if settings.records is not None and design.find(settings.records).resolve() == folder.resolve():
        raise KugiriError(f"{folder} holds the records to compare with. Choose another output folder.")
    for name, known in earlier.provenance.items():
        if known["profile"] == "paper" and "beside" not in known:  # it took hours
            loss = causes[name] if name not in running else _shrinks(design.parameters_of(known), settings)
            if loss:
                raise KugiriError(
                    f"{folder} holds a paper run, whose experiment {name} had {loss}, and would be lost. "
                    "Use its settings, choose another output folder, or delete that one."
                )
    for name, cause in dropped.items():
        logging.getLogger("kugiri").warning(f"Dropping the earlier experiment {name}, which had {cause}.")
    return earlier.select(name for name, cause in causes.items() if not cause)


def _shrinks(then: Mapping[str, Any], settings: RunSettings) -> str:
    if settings.profile != "paper" or settings.records is not None:
        return "its own run at the paper profile"
    return " and ".join(
        f"more {name}" for name in ("seeds", "systems") if set(then[name]) - set(getattr(settings, name))
    )


def _change(design: Design[Any], settings: RunSettings, experiment: str, known: Mapping[str, Any]) -> str:
    if experiment not in design.experiments:  # it no longer exists, so it stays wherever `main` would
        known = {**known, "settings": {}}
        experiment = next(iter(design.experiments))
    now = design.conditions(experiment, settings)
    if known["profile"] != now["profile"]:
        return f"the profile {known['profile']}"
    if known["own_files"] != now["own_files"] or design.skips(experiment, settings):
        return "other data"
    then = design.conditions(experiment, design.configure(design.parameters_of(known)))["settings"]
    then |= known["settings"]
    changed = [name for name, value in now["settings"].items() if then[name] != value and name not in MAY_DIFFER]
    return ", ".join(f"{name} = {then[name]!r}" for name in changed)


def drawn_from(design: Design[S], settings: S, given: set[str]) -> tuple[Results, S]:
    """The records that `settings` name, and the settings that made them. A parameter that differs is an error."""
    results = design.load(str(settings.records))
    if any(known["own_data"] for known in results.provenance.values()):  # its page shows its outputs
        results = design.load(str(settings.records), items=True)
    if "experiments" in given:
        check_names(settings.experiments, results.provenance, "experiment among the records named")
        results = results.select(settings.experiments)
    now = {**design.portable(settings), "profile": settings.profile}
    # "sample" is what the parameters cell has until it is edited.
    asked = given - MACHINE - {"experiments", "profile" if settings.profile == "sample" else ""}
    for known in results.provenance.values():
        then = {**design.portable(design.configure(design.parameters_of(known))), "profile": known["profile"]}
        for name in sorted(asked):
            path, digest = design.own_paths(settings).get(name), known["own_files"].get(name)
            if now[name] != then[name] or (path and digest and digest != fingerprint(files_at(path))):
                other = "another version of that file" if now[name] == then[name] else f"{name} = {then[name]!r}"
                raise KugiriError(
                    f"{name} = {now[name]!r} would be ignored: these records were made with {other}. "
                    f"To compute with it, set records to None. To draw from them, set {name} to None."
                )
    first = results.provenance.get("main") or next(iter(results.provenance.values()))
    # A path that is given says where its file now lies. None of our systems will run.
    kept: dict[str, Any] = {name: getattr(settings, name) for name in given - {"profile"}} | {"systems": []}
    return results, design.configure(design.parameters_of(first)).model_copy(update=kept)
