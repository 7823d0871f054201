import errno
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from kugiri._core import fingerprint as hashing
from kugiri._core.fingerprint import fingerprint
from kugiri.cache import Cache
from kugiri.errors import KugiriError

CALLS = []


def double(values):
    CALLS.append(1)
    time.sleep(0.05)
    return values * 2


@pytest.fixture
def cache(tmp_path):
    CALLS.clear()
    return Cache(tmp_path / "cache")


def test_a_step_is_keyed_by_the_content_of_its_arguments(cache):
    for values in (np.arange(3), np.arange(3), np.arange(3.0), np.arange(4)):
        np.testing.assert_array_equal(cache.call(double, values), values * 2)
    assert len(CALLS) == 3


def test_a_file_counts_by_what_it_holds(tmp_path):
    for name, text in {"a": "x", "b": "x", "c": "y"}.items():
        (tmp_path / name).write_text(text)
    assert fingerprint(tmp_path / "a") == fingerprint(tmp_path / "b") != fingerprint(tmp_path / "c")


def test_the_key_follows_imported_code_and_ignores_comments(tmp_path, monkeypatch):
    monkeypatch.setattr(hashing, "SOURCE", tmp_path)
    (tmp_path / "kugiri").mkdir()
    (tmp_path / "kugiri/step.py").write_text("def run():\n    from kugiri import helper\n")

    def key(helper):
        (tmp_path / "kugiri/helper.py").write_text(helper)
        hashing._read_module.cache_clear()
        return hashing.module_digests("kugiri.step")

    assert key('"""One."""\nX = 1') == key('"""Two."""\nX = 1  # why') != key('"""One."""\nX = 2')


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-3], lambda data: b"", lambda data: data.replace(b"abab", b"abcd")]
)
def test_a_damaged_entry_is_rebuilt(cache, damage):
    cache.call(double, "ab")
    (entry,) = Path(cache.folder).rglob("*.pickle")
    entry.write_bytes(damage(entry.read_bytes()))
    assert cache.call(double, "ab") == cache.call(double, "ab") == "abab"
    assert len(CALLS) == 2


def test_those_who_want_one_step_compute_it_once(cache):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: cache.call(double, 2), range(4))) == [4] * 4
    assert len(CALLS) == 1


def test_a_killed_process_resumes_from_its_checkpoint(tmp_path):
    script = tmp_path / "count.py"
    script.write_text(
        "import os, signal, sys\nfrom kugiri.cache import Cache\n"
        "def count(checkpoint):\n"
        "    for n in range(checkpoint.load() or 0, 4):\n"
        "        print(n, flush=True)\n"
        "        checkpoint.save(n + 1)\n"
        "        if n == 1: os.kill(os.getpid(), signal.SIGKILL)\n"
        "Cache(sys.argv[1]).resumable(count)\n"
    )
    runs = [subprocess.run([sys.executable, script, tmp_path], capture_output=True, text=True) for _ in range(3)]
    assert [(run.returncode, run.stdout.split()) for run in runs] == [
        (-signal.SIGKILL, ["0", "1"]),
        (0, ["2", "3"]),
        (0, []),
    ]
    assert not list(tmp_path.rglob("*.checkpoint"))


def test_a_full_disk_is_named_and_leaves_nothing(cache, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(Path, "replace", full)
    with pytest.raises(KugiriError, match=r"is full\. Free some space"):
        cache.call(double, 1)
    assert {path.suffix for path in Path(cache.folder).rglob("*") if path.is_file()} <= {".lock"}


def test_clearing_removes_entries_and_no_one_elses_files(cache):
    cache.call(double, "x" * 1000)
    (notes := Path(cache.folder) / "steps/double/notes.txt").write_text("mine")
    assert 2000 < cache.sizes()["double"] < 2100
    cache.clear()
    assert (cache.sizes(), notes.read_text()) == ({}, "mine")
