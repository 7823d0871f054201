"""The folder that a run writes to. Runs may share it, and none of them loses what another left there."""

from pathlib import Path
from typing import Any

from kugiri._core.ownership import backup_folder, locked
from kugiri.errors import KugiriError
from kugiri.evaluation.agreement import may_stand_beside
from kugiri.evaluation.design import Design
from kugiri.evaluation.records import COLUMNS, PROVENANCE, check_ours, table_as_csv
from kugiri.evaluation.results import KEY, Results
from kugiri.evaluation.settings import RunSettings


def check_folder(design: Design[Any], settings: RunSettings, out: Path) -> None:
    """Fail before the work if its records could not be added to `out`."""
    folder = out / design.name
    check_ours(folder, COLUMNS, force=settings.force)
    if settings.records is not None and design.find(settings.records).resolve() == folder.resolve():
        raise KugiriError(f"{folder} holds the records to compare with. Choose another output folder.")
    if folder.exists():
        with locked(out):
            _earlier(design, settings, folder)


def add_experiment(design: Design[Any], settings: RunSettings, new: Results, out: Path) -> Results:
    """Returns all that the study's folder then holds, as it reads back.

    A folder never mixes data or settings, so the experiments that had others leave it. They go to a dated folder, as
    does the one that `new` replaces, unless it was the same.
    """
    folder = out / design.name
    with locked(out):
        earlier = _earlier(design, settings, folder)
        staying = []
        for name, known in earlier.provenance.items():
            if name in new.provenance:
                stays = _summary(earlier, name) == _summary(new, name)
            else:
                stays = may_stand_beside(design, settings, name, known)
            if stays:
                staying.append(name)
        leaving = [name for name in earlier.provenance if name not in staying]
        if leaving and not settings.force:
            backup = backup_folder(out, f"the earlier records of {', '.join(leaving)}")
            design.save(earlier.select(leaving), backup / design.name)
        design.save(earlier.select(staying).updated(new), folder, force=settings.force)
        return Results.load(folder)


def _earlier(design: Design[Any], settings: RunSettings, folder: Path) -> Results:
    try:
        if (folder / PROVENANCE).exists():
            return Results.load(folder)
    except KugiriError:
        if not settings.force:
            raise
    return Results(design.name)


def _summary(results: Results, experiment: str) -> list[Any]:
    """What an experiment was given and what it found, to the digits that are stored."""
    known = results.provenance[experiment]
    scores = results.rows("metrics", experiment=experiment).reindex(columns=[*KEY, "seed", "value"])
    return [known["profile"], known["parameters"], known["own_files"], table_as_csv(scores.astype({"value": float}))]
