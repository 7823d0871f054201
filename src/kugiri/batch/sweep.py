"""`kugiri sweep`: one study over a grid of settings, on Dask.

A worker computes a cell's records and sends them back, and only this process writes the output folder. A cell's folder
is named by its settings, its data and the study's code, so a sweep that is run again does only what is missing.
"""

import io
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
from kugiri._core.fingerprint import fingerprint, module_digests
from kugiri._core.ownership import locked, manifest, may_replace, write_files
from kugiri._core.progress import progress
from kugiri._core.text import read_text, read_yaml
from kugiri._core.validation import check_names, validated
from kugiri.batch.sweep_plot import plot_development_scores
from kugiri.data.spreadsheets import as_csv
from kugiri.errors import KugiriError
from kugiri.evaluation.design import files_at
from kugiri.evaluation.records import COLUMNS, Records, check_ours
from kugiri.studies.registry import design

MAX_CELLS = 10_000
CONNECT_SECONDS = 10
BEST_ROWS = 10
SUMMARIES = ("metrics.csv", "development.png")
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


class Grid(BaseModel):
    model_config = ConfigDict(extra="forbid")

    study: str
    profile: str | None = None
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
    chosen = design(plan.study)
    same = plan.parameters or {}
    axes = {name: values if isinstance(values, list) else [values] for name, values in plan.grid.items()}
    size = prod(map(len, axes.values()))
    if not 0 < size <= MAX_CELLS:
        raise KugiriError(f"{path} has {size:,} cells. Give each parameter a value, and at most {MAX_CELLS:,} cells.")
    for name in [*axes, *same]:
        if name in ("out_dir", "records", "force"):
            raise KugiriError(f"A sweep cannot set {name}. Take it out of {path}.")
        if name in axes and name in same:
            raise KugiriError(f"{path} has {name} under both parameters and grid. Take one out.")
    cells = {}
    code = module_digests(f"kugiri.studies.{plan.study}")
    for values in product(*axes.values()):
        parameters = {"profile": plan.profile, **same, **dict(zip(axes, values, strict=True))}
        study = kugiri.study(plan.study, **parameters)
        settings = study.settings
        check_names(settings.systems, chosen.systems, "system")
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


def sweep(
    path: Path, out: Path, workers: int | None = None, scheduler: str | None = None, *, force: bool = False
) -> tuple[int, int]:
    """Returns how many cells there are, and how many were computed now. Fails at the end if any cell did."""
    cells = read_cells(path)
    may_replace(out, SUMMARIES, manifest(out) | migrations.sweep_files(out), force=force)
    missing = [cell for cell in cells if not _finished(out / "cells" / cell.key, force)]
    failures = {}
    if missing:
        with _client(min(workers or CPU_COUNT, len(missing)), scheduler) as client:
            for cell, outcome in progress(_outcomes(client, missing), label="sweep", total=len(missing), unit="cell"):
                if isinstance(outcome, Records):
                    with locked(out):
                        outcome.save(out / "cells" / cell.key, force=force)
                else:
                    failures[cell.key] = f"{cell}: {_cause(outcome)}"
                    print(f"The cell {cell} failed.", file=sys.stderr)
    done = [cell for cell in cells if cell.key not in failures]
    if done:
        _summarise(done, out, force)
    if failures:
        causes = "\n".join(failures.values())
        raise KugiriError(f"{len(failures)} of {len(cells)} cells failed; running again does only these.\n{causes}")
    return len(cells), len(missing)


def _outcomes(client: Client, cells: list[Cell]) -> Iterator[tuple[Cell, Records | Exception]]:
    """Each cell's records, or its error.

    Dask counts a worker's death against every cell that the worker held. So those are tried again in halves, and a cell
    is blamed only for a death when it ran alone.
    """
    futures = {client.submit(compute, cell.study, cell.parameters, pure=False): cell for cell in cells}
    suspects = []
    for future in as_completed(futures):
        cell = futures.pop(future)
        try:
            outcome = future.result()
        except Exception as error:
            outcome = error
        if isinstance(outcome, KilledWorker) and len(cells) > 1:
            suspects.append(cell)
        else:
            yield cell, outcome
    if suspects:
        yield from _outcomes(client, suspects[0::2])
        yield from _outcomes(client, suspects[1::2])


def _finished(folder: Path, force: bool = False) -> bool:
    """A damaged table is written again, since the index lists it. A damaged index is an error: it lists nothing."""
    check_ours(folder, COLUMNS, force=force)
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
        "distributed.scheduler.allowed-failures": 1,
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


def _summarise(cells: list[Cell], out: Path, force: bool) -> None:
    tables = []
    for cell in cells:
        metrics = Records.load(out / "cells" / cell.key, items=False).metrics
        swept = {name: ",".join(map(str, v)) if isinstance(v, list) else v for name, v in cell.swept.items()}
        tables.append(metrics.assign(**swept, cell=cell.key)[[*swept, *metrics.columns, "cell"]])
    table = pd.concat(tables, ignore_index=True)
    swept_names = list(cells[0].swept)
    files = {"metrics.csv": as_csv(table)}
    chart = plot_development_scores(table, swept_names)
    if chart:
        picture = io.BytesIO()
        chart.savefig(picture, format="png", dpi=120)
        files["development.png"] = picture.getvalue()
    write_files(out, files, force=force, also_ours=migrations.sweep_files(out))
    settings = design(cells[0].study).configure(cells[0].parameters)
    if settings.profile != "sample" and getattr(settings, "dev", None) == "sample":
        print("No cell is named the best, since the development set is the sample's. Give dev.", file=sys.stderr)
    else:
        print(best_cells(table, swept_names), file=sys.stderr)


def best_cells(metrics: pd.DataFrame, swept: list[str]) -> str:
    """Each system's best cells by the study's first metric, averaged over the seeds and the development sets."""
    scores = metrics[(metrics.split == "dev") & (metrics.dataset != "mean")]
    if scores.empty:
        return "No cell has a development score, so none is named the best. Give dev."
    first = scores.iloc[0]
    same = ["experiment", "variant", "metric"]
    scores = scores[(scores[same] == first[same]).all(axis=1)]
    means = scores.groupby(["system", *swept, "cell"], dropna=False).value.mean().sort_values(ascending=False)
    best = means.groupby("system").head(max(1, BEST_ROWS // scores.system.nunique())).rename(first.metric)
    table = best.reset_index().to_string(index=False, formatters={first.metric: "{:.4f}".format})
    return f"The best cells, on the development data ({', '.join(scores.dataset.unique())}):\n{table}"
