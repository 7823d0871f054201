"""Executing the studies' notebooks into one folder."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import kugiri
from kugiri._core.ownership import may_replace
from kugiri._core.sources import NOTEBOOKS
from kugiri._core.validation import check_names
from kugiri.batch import notebooks
from kugiri.batch.execute import execute, was_executed
from kugiri.errors import KugiriError
from kugiri.evaluation.agreement import MACHINE
from kugiri.studies.registry import STUDIES, design


class Chapter(NamedTuple):
    executed: Path  # its notebook
    records: Path  # the folder that it was drawn from
    parameters: Mapping[str, Any]  # those that it was given


def run(
    names: Sequence[str], parameters: Mapping[str, Any], out: Path, copies: Path | None = None, *, force: bool = False
) -> dict[str, Chapter]:
    """Leave OUT/STUDY/ and OUT/STUDY.ipynb for each study.

    Each study takes the parameters that it has. All are checked before any study starts.
    """
    if "out_dir" in parameters:
        raise KugiriError("`kugiri run` sets out_dir itself. Use --out.")
    fields = {name: design(name).settings.model_fields for name in names or STUDIES}
    check_names(parameters, dict.fromkeys(field for known in fields.values() for field in known), "parameter")
    source = copies or NOTEBOOKS
    writing = {"out_dir": str(out), "force": True} if force else {"out_dir": str(out)}  # no page shows these
    chapters = {}
    to_run = {}
    for name, known in fields.items():
        given = {key: value for key, value in parameters.items() if key in known}
        to_run[name] = notebooks.read(source / f"{name}.ipynb")
        saved = notebooks.saved_parameters(to_run[name])
        if saved.get("records") and given.keys() - MACHINE:  # a setting on the command line asks for a computation
            given = {"records": None, **given}
        study = kugiri.study(name, **{key: value for key, value in (saved | given | writing).items() if key in known})
        if copies is None and study.stored is None:  # a copy may add systems
            check_names(study.settings.systems, study.design.systems, "system")
        study.check()
        if copies is None and study.settings.records != "published":  # a copy's own cells may need any of ours
            to_run[name] = notebooks.as_report(to_run[name], own_data=study.design.has_own_data(study.settings))
        executed = out / f"{name}.ipynb"
        may_replace(out, [] if was_executed(executed) else [executed.name], recorded=(), force=force)
        chapters[name] = Chapter(executed, design(name).find(study.settings.records or out / name), given)
    for name, chapter in chapters.items():
        print(f"Running {name}", file=sys.stderr)
        execute(to_run[name], chapter.executed, {**chapter.parameters, **writing})
    return chapters
