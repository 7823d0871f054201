"""`kugiri sweep`: one study over a grid of settings, on Dask.

A worker computes a cell's records and sends them back, and only this process writes the output folder. A cell's folder
is named by its settings, its data and the study's code, so a sweep that is run again does only what is missing.
"""

import logging
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

import dask
import pandas as pd
from dask.system import CPU_COUNT
from distributed import Client, KilledWorker, LocalCluster, as_completed
from pydantic import BaseModel, ConfigDict, Field

import kugiri
from kugiri._core import migrations
from kugiri._core.files import replacing
from kugiri._core.fingerprint import fingerprint, module_digests
from kugiri._core.ownership import manifest, may_replace, rewriting
from kugiri._core.progress import progress
from kugiri._core.text import read_text, read_yaml
from kugiri._core.validation import check_names, validated
from kugiri.batch.sweep_plot import plot_development_scores
from kugiri.errors import KugiriError
from kugiri.evaluation.design import files_at
from kugiri.evaluation.records import COLUMNS, Records, check_ours
from kugiri.studies.registry import design

MAX_CELLS = 10_000
CONNECT_SECONDS = 10
SUMMARIES = ("metrics.csv", "development.png")
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


class Grid(BaseModel):
    model_config = ConfigDict(extra="forbid")

    study: str
    profile: str = "sample"
    parameters: dict[str, Any] | None = None  # the same in every cell
    grid: dict[str, Any] = Field(min_length=1)


@dataclass(frozen=True)
class Cell:
    study: str
    swept: dict[str, Any]
    parameters: dict[str, Any]
    key: str

    def __str__(self) -> str:
        return " ".join(f"{name}={value}" for name, value in self.swept.items())


def read_cells(path: Path) -> list[Cell]:
    """Every cell of a grid file, checked."""
    plan = validated(Grid, read_yaml(read_text(path), path))
    chosen, same, cells = design(plan.study), plan.parameters or {}, {}
    axes = {name: values if isinstance(values, list) else [values] for name, values in plan.grid.items()}
    if not 0 < (size := prod(map(len, axes.values()))) <= MAX_CELLS:
        raise KugiriError(f"{path} has {size:,} cells. Give each parameter a value, and at most {MAX_CELLS:,} cells.")
    if fixed := {"out_dir", "records"} & {*axes, *same}:
        raise KugiriError(f"A sweep cannot set {min(fixed)}. Take it out of {path}.")
    if twice := axes.keys() & same.keys():
        raise KugiriError(f"{path} has {min(twice)} under both parameters and grid. Take one out.")
    code = module_digests(f"kugiri.studies.{plan.study}")
    for values in product(*axes.values()):
        parameters = {"profile": plan.profile, **same, **dict(zip(axes, values, strict=True))}
        study = kugiri.study(plan.study, **parameters)
        check_names((settings := study.settings).systems, chosen.systems, "system")
        study.check()
        if "threads" in chosen.settings.model_fields:
            parameters.setdefault("threads", 1)  # the workers already fill the cores
        paths = chosen.own_paths(settings)
        parameters |= {name: str(path.absolute()) for name, path in paths.items()}  # a worker starts in another folder
        files = [file for path in paths.values() for file in files_at(path)]
        key = fingerprint([plan.study, chosen.configure(parameters), files, code])[:16]
        cells[key] = Cell(plan.study, {name: getattr(settings, name) for name in axes}, parameters, key)
    return list(cells.values())


def compute(name: str, parameters: Mapping[str, Any]) -> Records:
    results = kugiri.study(name, **parameters).run()
    return Records(name, results.tables, results.provenance)


def sweep(path: Path, out: Path, workers: int | None = None, scheduler: str | None = None) -> tuple[int, int]:
    """Returns how many cells there are, and how many were computed now. Fails at the end if any cell did."""
    cells, failures = read_cells(path), {}
    may_replace(out, SUMMARIES, manifest(out) | migrations.sweep_files(out))
    missing = [cell for cell in cells if not _finished(out / "cells" / cell.key)]
    if missing:
        with _client(min(workers or CPU_COUNT, len(missing)), scheduler) as client:
            futures = {client.submit(compute, cell.study, cell.parameters, pure=False): cell for cell in missing}
            for future in progress(as_completed(futures), label="sweep", total=len(futures), unit="cell"):
                cell = futures.pop(future)
                try:
                    records = future.result()
                except Exception as error:
                    failures[cell.key] = f"{cell}: {_cause(error)}"
                    print(f"The cell {cell} failed.", file=sys.stderr)
                else:
                    records.save(out / "cells" / cell.key)
    if done := [cell for cell in cells if cell.key not in failures]:
        _summarise(done, out)
    if failures:
        causes = "\n".join(failures.values())
        raise KugiriError(f"{len(failures)} of {len(cells)} cells failed; running again does only these.\n{causes}")
    return len(cells), len(missing)


def _finished(folder: Path) -> bool:
    """A damaged table is written again, since the index lists it. A damaged index is an error: it lists nothing."""
    check_ours(folder, COLUMNS)
    try:
        return bool(Records.load(folder).provenance)
    except KugiriError:
        return False


def _cause(error: Exception) -> str:
    if isinstance(error, KilledWorker):
        return "its worker died each time, perhaps for want of memory. Use fewer workers."
    return str(error) if isinstance(error, KugiriError) else f"{type(error).__name__}: {error}"


@contextmanager
def _client(workers: int, scheduler: str | None) -> Iterator[Client]:
    if scheduler:
        try:
            client = Client(scheduler, timeout=CONNECT_SECONDS)
        except (OSError, ValueError) as error:
            raise KugiriError(f"No Dask scheduler answers at {scheduler}. Start one with `dask scheduler`.") from error
        with client:
            yield client
        return
    options = {
        "distributed.scheduler.worker-ttl": None,  # a long kernel is no sign of death
        "distributed.worker.profile.enabled": False,
        "distributed.nanny.pre-spawn-environ": {**ONE_THREAD, "TQDM_DISABLE": "1"},
    }
    with (
        dask.config.set(options),
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            memory_limit=0,
            silence_logs=logging.CRITICAL,
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


def _summarise(cells: list[Cell], out: Path) -> None:
    tables = []
    for cell in cells:
        metrics = Records.load(out / "cells" / cell.key, items=False).metrics
        swept = {name: ",".join(map(str, v)) if isinstance(v, list) else v for name, v in cell.swept.items()}
        tables.append(metrics.assign(**swept, cell=cell.key)[[*swept, *metrics.columns, "cell"]])
    table = pd.concat(tables, ignore_index=True)
    chart = plot_development_scores(table, list(cells[0].swept))
    with rewriting(out, SUMMARIES[: 2 if chart else 1], migrations.sweep_files(out)):
        with replacing(out / SUMMARIES[0]) as draft:
            table.to_csv(draft, index=False, lineterminator="\n")
        if chart:
            with replacing(out / SUMMARIES[1]) as draft:
                chart.savefig(draft, format="png", dpi=120)
    chosen = design(cells[0].study)
    settings = chosen.configure(cells[0].parameters)
    if "pairs" in (own := chosen.own_paths(settings)) and "dev" not in own:
        print("The picture shows the profile's development set, not your pairs. Set `dev` too.", file=sys.stderr)
