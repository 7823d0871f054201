"""`kugiri train translator` and `kugiri translate` from start to end, on raw pairs and with an empty cache.

Where `earlier_src` names the `src` folder of another checkout, its commands take turns with ours.
"""

import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from kugiri._core.files import as_path
from kugiri._core.sources import PACKAGE
from kugiri.data.parallel import Pair, read_multi30k, read_tatoeba
from kugiri.data.parallel_splits import shuffled
from kugiri.evaluation import Row, Run, Tables
from kugiri.evaluation.timing import Timing, in_turns, metric_rows
from kugiri.studies.speed.settings import SpeedSettings
from kugiri.studies.tagged_mt.moses_programs import timed
from kugiri.studies.tagged_mt.settings import MULTI30K, TATOEBA

NEEDS = [TATOEBA, MULTI30K]
JAPANESE_PAIRS = 20_000
WARM_UP = 600  # pairs, enough to be tuned on, and so to compile every kernel
# Only the process itself can tell its peak from its parent's. It prints that last, in kB, as Linux gives it.
PROGRAM = """import atexit, pathlib, runpy
atexit.register(lambda: print(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]))
runpy.run_module("kugiri", run_name="__main__")"""


def _command(source_code: Path, folder: Path, *arguments: str) -> Timing:
    with tempfile.TemporaryDirectory() as cache:
        program = ["env", f"PYTHONPATH={source_code}", f"KUGIRI_CACHE={cache}", sys.executable, "-c", PROGRAM]
        timing = timed([*program, *arguments], folder)
    return timing._replace(peak_mb=int(timing.result[-1]) * 1024 / 1e6)


def _train(source_code: Path, folder: Path, pairs: Sequence[Pair], language: str) -> Timing:
    folder.mkdir(exist_ok=True)
    (folder / "model").unlink(missing_ok=True)
    pd.DataFrame(pairs, columns=[language, "en"]).to_csv(folder / "pairs.csv", index=False)
    (folder / "line").write_text(f"{pairs[0][0]}\n", encoding="utf-8")
    option = [] if language == "ja" else ["--source", language]
    return _command(source_code, folder, "train", "translator", "pairs.csv", "--out", "model", *option)


def _by_itself(source_code: Path, copy: Path) -> Path:
    """With a record of installation that hides ours, whose entry point spaCy would look for in that code."""
    shutil.copytree(source_code, copy)
    record = copy / "kugiri-0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Name: kugiri\nVersion: 0\n", encoding="utf-8")
    return copy


def commands(run: Run[SpeedSettings]) -> Tables:
    """An earlier release may know Japanese alone, so it is given German under that name."""
    tatoeba = read_tatoeba(run.data(TATOEBA) / "SENTENCES")
    corpora = {
        "ja": [tatoeba[i] for i in shuffled(len(tatoeba))[:JAPANESE_PAIRS]],
        "de": read_multi30k(run.data(MULTI30K), "train", ("de", "en")),
    }
    code = {"kugiri": PACKAGE.parent}
    peer = "earlier" if run.settings.earlier_src else None
    metrics: list[Row] = []
    with tempfile.TemporaryDirectory() as scratch:
        if run.settings.earlier_src:
            code["earlier"] = _by_itself(as_path(run.settings.earlier_src), Path(scratch, "src"))
        places = {name: (source_code, Path(scratch, name)) for name, source_code in code.items()}
        first_line = {name: (*place, "translate", "model", "line") for name, place in places.items()}
        for name, place in places.items():
            _train(*place, corpora["ja"][:WARM_UP], "ja")
            _command(*first_line[name])
        for language, pairs in corpora.items():
            jobs = {name: (*place, pairs, "ja" if name == peer else language) for name, place in places.items()}
            training = {"dataset": f"{language}-en", "variant": "train"}
            metrics += metric_rows(in_turns(1, jobs, _train), peer, **training)
            for name, (_, folder) in places.items():
                size = (folder / "model").stat().st_size / 1e6
                metrics.append({**training, "split": "test", "system": name, "metric": "file_mb", "value": size})
            timings = in_turns(run.settings.repeats, first_line, _command)
            metrics += metric_rows(timings, peer, dataset=f"{language}-en", variant="first line")
    return {"metrics": metrics}
