import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
import yaml
from distributed import Client

import kugiri
from kugiri.batch.sweep import _finished, read_cells, sweep
from kugiri.errors import KugiriError
from kugiri.evaluation.records import Records

FIXED = {"systems": ["np-mssg", "relearned-1"], "dimensions": 16, "epochs": 1}


def grid(folder, fixed=FIXED, **axes):
    (folder / "grid.yml").write_text(
        yaml.safe_dump({"study": "senses", "profile": "sample", "parameters": fixed, "grid": axes})
    )
    return folder / "grid.yml"


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def test_cells_share_steps_match_a_plain_run_and_are_not_repeated(tmp_path, monkeypatch):
    monkeypatch.setenv("KUGIRI_CACHE", str(tmp_path / "cache"))
    out = tmp_path / "out"
    with pytest.raises(KugiriError, match=r"(?s)2 of 4 cells failed.*min_count=99999.*too small"):
        sweep(grid(tmp_path, variance_floor=["1e-3", 0.5], min_count=[3, 99999]), out, workers=2)
    assert len(list(tmp_path.glob("cache/steps/train_np_mssg/*.pickle"))) == 1
    table = pd.read_csv(out / "metrics.csv")
    assert (set(table.variance_floor), set(table.min_count)) == ({0.001, 0.5}, {3})
    assert (out / "development.png").read_bytes().startswith(b"\x89PNG")

    monkeypatch.setenv("KUGIRI_CACHE", str(tmp_path / "another"))
    plain = kugiri.study("senses", **FIXED, variance_floor=0.5).run()
    assert table[table.variance_floor == 0.5].value.tolist() == plain.metrics.value.tolist()
    (out / ".kugiri-files").unlink()  # as the first release left it
    assert sweep(grid(tmp_path, variance_floor=[0.001, 0.5], min_count=[3]), out) == (2, 0)

    cell = out / "cells" / table.cell[0]
    for name in ("metrics.csv", "notes.csv"):  # one of ours is damaged, beside one of the user's
        (cell / name).write_text("mine")
    assert not _finished(cell) and (cell / "notes.csv").read_text() == "mine"


def test_a_real_scheduler_outlives_a_killed_worker(tmp_path):
    environment = {**os.environ, "KUGIRI_CACHE": str(tmp_path / "cache"), "OMP_NUM_THREADS": "1"}
    processes = []

    def start(*arguments):
        options = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *options, "--scheduler-file", tmp_path / "scheduler.json"]
        processes.append(subprocess.Popen(command, env=environment, cwd=tmp_path, stderr=subprocess.DEVNULL))

    try:
        start("scheduler", "--port", "0")
        for _ in range(2):
            start("worker", "--nthreads", "1", "--no-nanny")
        with Client(scheduler_file=tmp_path / "scheduler.json", timeout=120) as client, ThreadPoolExecutor() as pool:
            client.wait_for_workers(2, timeout=120)
            running = pool.submit(
                sweep, grid(tmp_path, window=[1, 2, 3]), tmp_path / "out", None, client.scheduler.address
            )
            wait_for(lambda: all(client.processing().values()))
            processes[1].send_signal(signal.SIGKILL)
            assert running.result(timeout=300) == (3, 3)
    finally:
        for process in processes:
            process.kill()
            process.wait()
    assert set(pd.read_csv(tmp_path / "out/metrics.csv").window) == {1, 2, 3}


def test_only_the_cell_that_kills_its_worker_is_blamed(tmp_path, monkeypatch, capsys):
    def compute(name, parameters):
        if parameters["window"] == 2:
            os._exit(1)
        rows = [
            {"dataset": "d", "split": split, "system": "=1+1", "seed": 1, "metric": "m", "value": value}
            for split, value in {"dev": parameters["window"], "test": -parameters["window"]}.items()
        ]
        return Records.of_experiment(name, "main", {"metrics": rows}, {})

    monkeypatch.setattr("kugiri.batch.sweep.compute", compute)
    with pytest.raises(KugiriError, match=r"1 of 3 cells failed.*\nwindow=2: its worker died"):
        sweep(grid(tmp_path, window=[1, 2, 3]), tmp_path / "out", workers=1)
    best = capsys.readouterr().err.partition("The best cells")[2].splitlines()[2:]
    assert [line.split()[1] for line in best] == ["3", "1"]
    assert set(pd.read_csv(tmp_path / "out/metrics.csv").system) == {"'=1+1"}

    both = (tmp_path / "out/metrics.csv").read_bytes()
    assert sweep(grid(tmp_path, window=[3]), tmp_path / "out") == (1, 0)
    assert [copy.read_bytes() for copy in tmp_path.glob("out/replaced/*/metrics.csv")] == [both]


@pytest.mark.parametrize("name", ["metrics.csv", "development.png"])
def test_someone_elses_file_is_not_replaced(tmp_path, name):
    (tmp_path / name).write_text("mine")
    (tmp_path / "cells").mkdir()
    with pytest.raises(KugiriError, match="not written by kugiri"):
        sweep(grid(tmp_path, window=2), tmp_path)
    assert (tmp_path / name).read_text() == "mine"


def test_a_cell_whose_first_save_was_killed_is_not_finished(tmp_path):
    Records("senses").save(tmp_path)
    assert not _finished(tmp_path)


def test_a_grid_may_leave_its_parameters_empty(tmp_path):
    (tmp_path / "grid.yml").write_text("study: senses\nparameters:\ngrid: {window: [1, 2]}")
    assert len(read_cells(tmp_path / "grid.yml")) == 2


def test_a_cell_is_new_when_its_file_changes(tmp_path):
    keys = []
    for text in ("one", "one", "two"):
        (tmp_path / "corpus.txt").write_text(text)
        keys.append(read_cells(grid(tmp_path, {"corpus": str(tmp_path / "corpus.txt")}, window=2))[0].key)
    assert keys[0] == keys[1] != keys[2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("study: senses\ngrid: {windw: [1]}", 'Did you mean "window"'),
        ("study: senses\ngrid: {window: [2, 0]}", "window cannot be 0"),
        ("study: senses\ngrid: {window: []}", "has 0 cells"),
        ("study: sense\ngrid: {window: [1]}", 'Did you mean "senses"'),
        ("study: senses", "grid is missing"),
        ("study: [", "not valid YAML"),
        ("study: senses\ngrid:\n  window: [1]\n  window: [2]", "window.*twice"),
        ("study: senses\nparameters: {window: 1}\ngrid: {window: [2]}", "under both"),
        ("study: senses\ngrid: {systems: [bm25]}", 'no system "bm25"'),
    ],
)
def test_a_bad_grid_is_refused_before_any_work(tmp_path, text, message):
    (tmp_path / "grid.yml").write_text(text)
    with pytest.raises(KugiriError, match=message):
        sweep(tmp_path / "grid.yml", tmp_path / "out")
    assert not (tmp_path / "out").exists()
