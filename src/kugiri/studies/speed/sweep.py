"""A sweep of eight equal cells, on two workers and on one, timed as the whole command from an empty cache."""

import os
import subprocess
import sys
import tempfile
import time
from math import nan
from pathlib import Path

import yaml

from kugiri.evaluation import Run, Tables
from kugiri.evaluation.timing import Timing, in_turns, metric_rows
from kugiri.studies.speed.senses import sense_corpus, sense_settings
from kugiri.studies.speed.settings import SpeedSettings

CELLS = 8


def _timed(profile: str, workers: int, cells: int = CELLS) -> Timing:
    parameters = {"experiments": ["main"], "systems": ["np-mssg"], "optimizer": "sgd", "epochs": 5}
    grid = {"study": "senses", "profile": profile, "parameters": parameters, "grid": {"seeds": list(range(cells))}}
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "grid.yml").write_text(yaml.safe_dump(grid))
        command = [sys.executable, "-m", "kugiri", "sweep", "grid.yml", "--workers", str(workers)]
        start = time.perf_counter()
        subprocess.run(
            command, cwd=folder, env={**os.environ, "KUGIRI_CACHE": folder}, check=True, stdout=subprocess.PIPE
        )
        return Timing(nan, time.perf_counter() - start, nan, None)


def sweep(run: Run[SpeedSettings]) -> Tables:
    sense_corpus(run)  # the cells read it in other processes, unseen by the provenance
    profile = run.settings.profile
    _timed(profile, workers=1, cells=1)  # or the first sweep alone would pay for compiling
    timings = in_turns(run.settings.repeats, {"kugiri": (profile, 2), "one-worker": (profile, 1)}, _timed)
    rows = metric_rows(timings, "one-worker", clock="wall_seconds", dataset=sense_settings(run.settings).corpus)
    return {"metrics": [row for row in rows if row["metric"] in ("wall_seconds", "ratio")]}
