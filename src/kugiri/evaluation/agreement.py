"""Whether stored records agree with the parameters at hand, so that a page never shows one thing and says another."""

from collections.abc import Mapping
from typing import Any

from kugiri._core.fingerprint import fingerprint
from kugiri._core.validation import check_names
from kugiri.errors import KugiriError
from kugiri.evaluation.design import Design, S, files_at
from kugiri.evaluation.results import Results
from kugiri.evaluation.settings import RunSettings

# How a run is made, more than what it finds.
MACHINE = {"out_dir", "records", "force", "encoding", "device", "threads"}
# Each experiment states its own seeds and systems, and a sheet adds a verdict without changing any other.
MAY_DIFFER = {"seeds", "costly_seeds", "systems", "sheet", "sheet_encoding", "device", "threads"}


def may_stand_beside(design: Design[Any], settings: RunSettings, experiment: str, known: Mapping[str, Any]) -> bool:
    """Whether an earlier experiment, of which `known` is the provenance, had what `settings` would give it."""
    if experiment in design.experiments:
        had = known["settings"]
    else:  # it no longer exists, and stays wherever the study's first would
        had = {}
        experiment = next(iter(design.experiments))
    now = design.conditions(experiment, settings)
    if known["profile"] != now["profile"] or known["own_files"] != now["own_files"]:
        return False
    # A setting that came later takes its default.
    then = design.conditions(experiment, design.configure(design.parameters_of(known)))["settings"] | had
    changed = {name for name, value in now["settings"].items() if then[name] != value}
    return changed <= MAY_DIFFER and not design.skips(experiment, settings)


def open_records(design: Design[S], settings: S, given: set[str]) -> tuple[Results, S]:
    """The records that `settings` name, and the settings that made them. A parameter that differs is an error."""
    results = design.load(str(settings.records))
    if any(known["own_data"] for known in results.provenance.values()):  # its page shows its outputs
        results = design.load(str(settings.records), items=True)
    if "experiments" in given:
        check_names(settings.experiments, results.provenance, "experiment among the records named")
        results = results.select(settings.experiments)
    for known in results.provenance.values():
        _check_agree(design, settings, given - MACHINE - {"experiments"}, known)
    first = results.provenance.get("main") or next(iter(results.provenance.values()))
    # A path that is given says where its file now lies. None of our systems will run.
    changes: dict[str, Any] = {name: getattr(settings, name) for name in given} | {"systems": []}
    return results, design.configure(design.parameters_of(first)).model_copy(update=changes)


def _check_agree(design: Design[S], settings: S, names: set[str], known: Mapping[str, Any]) -> None:
    now = design.portable(settings) | {"profile": settings.profile}
    then = design.portable(design.configure(design.parameters_of(known))) | {"profile": known["profile"]}
    paths = design.own_paths(settings)
    for name in sorted(names):
        digest = known["own_files"].get(name)
        if name in settings.selecting_parameters and set(now[name]) <= set(then[name]):
            continue
        if now[name] != then[name]:
            other = f"{name} = {then[name]!r}"
        elif digest and name in paths and digest != fingerprint(files_at(paths[name])):
            other = "another version of that file"
        else:
            continue
        raise KugiriError(
            f"{name} = {now[name]!r} would be ignored: these records were made with {other}. "
            f"To compute with it, set records to None. To draw from them, set {name} to None."
        )
