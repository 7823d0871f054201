import errno
import os
import pickle
import signal
import subprocess
import sys
import time
import zlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from kugiri._core import fingerprint as hashing
from kugiri._core.costs import billed
from kugiri._core.fingerprint import fingerprint
from kugiri.cache import Cache
from kugiri.errors import KugiriError
from kugiri.senses import Label
from kugiri.translation import Parse, Tag
from kugiri.translation.settings import TranslatorSettings

CALLS = []
FACTOR = 2


def multiplied(values, factor):
    CALLS.append(list(values))
    if 13 in values:
        raise KeyboardInterrupt
    return [factor * value for value in values]


multiplied.version = 1


def test_each_item_is_computed_once_and_an_interruption_keeps_the_finished_steps(tmp_path):
    cache = Cache(tmp_path)
    CALLS.clear()
    with pytest.raises(KeyboardInterrupt):
        cache.each(multiplied, [1, 2, 1, 13], 2, step=2)
    with billed() as bill:
        assert cache.each(multiplied, [3, 2, 2, 1], 2, step=2) == [6, 4, 4, 2]
    assert cache.each(multiplied, [1], 5, step=2) == Cache(None).each(multiplied, [1], 5, step=2) == [5]
    assert CALLS == [[1, 2], [13], [3], [1], [1]]
    assert len(bill.steps) == 3  # those found in the cache are paid for too


def double(values):
    CALLS.append(1)
    time.sleep(0.05)
    return values * 2


double.version = 1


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
        "count.version = 1\n"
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
    (entry,) = Path(cache.folder).rglob("*.pickle")
    entry.with_name(f".{entry.name}.0123abcd.partial").write_text("x" * 1000)
    mine = [entry.with_name(name) for name in ("notes.txt", f"{entry.name}.bak", f".{entry.name}.swp")]
    for file in mine:
        file.write_text("mine" * 100)
    assert 3000 < cache.sizes()["double"] < 3200
    cache.clear()
    assert (cache.sizes(), sorted(entry.parent.iterdir())) == ({}, sorted([*mine, entry.with_suffix(".lock")]))


def test_the_folder_may_start_at_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    Cache("~/c").call(double, 1)
    assert [path.parts[0] for path in Path().rglob("*.pickle")] == ["home"]


def scaled(value):
    return value * FACTOR


def test_a_changed_global_or_closure_is_never_served_stale(cache, monkeypatch):
    def scaler(factor):
        return lambda value: value * factor

    assert [cache.call(scaler(factor), 5) for factor in (2, 3)] == [10, 15]
    assert cache.call(scaled, 5) == 10
    monkeypatch.setitem(globals(), "FACTOR", 3)
    assert cache.call(scaled, 5) == cache.keep("passed", [scaled, 5], lambda _: scaled(5)) == 15
    assert cache.sizes() == {}


def test_a_new_version_is_computed_again(cache, monkeypatch):
    for version in (1, 1, 2):
        monkeypatch.setattr(double, "version", version)
        cache.call(double, 1)
    assert len(CALLS) == 2


def test_a_cached_step_is_billed_at_its_first_cost(cache, monkeypatch):
    clock = np.zeros(2)
    monkeypatch.setattr("kugiri._core.costs._clocks", clock.copy)

    def spend(*seconds):
        clock[:] += seconds

    def inner():
        return cache.keep("inner", 1, lambda _: spend(10, 20))

    for _ in ("computed", "found"):
        with billed() as bill:
            cache.keep("outer", 2, lambda _: [inner(), spend(1, 2)])
            inner()
        assert bill.total() == [11, 22]
    assert clock.tolist() == [11, 22]


def test_plain_data_and_our_own_records_are_kept(cache):
    records = [Label("a", 1, [0.5]), Parse(("a",), ("X",), (0,), (-1,)), TranslatorSettings(), Tag.OPEN_NP]
    value = {"records": records, (1, b"2"): [{None}, Counter("aab"), np.float32(1)], "array": np.eye(4)[::2]}
    cache.keep("all", 1, lambda _: value)
    assert repr(cache.keep("all", 1, lambda _: pytest.fail("not kept"))) == repr(value)


def test_any_other_value_is_returned_and_not_kept(cache, caplog):
    assert cache.keep("path", 1, lambda _: Path("a")) == Path("a")
    assert cache.sizes() == {} and "path is not cached: it holds a" in caplog.text


@pytest.mark.parametrize("code", ["os mkdir", "kugiri.cache os.mkdir", "kugiri._core.sources Path", "kugiri.gone Type"])
def test_an_entry_that_names_code_is_rebuilt_and_not_run(cache, tmp_path, code):
    cache.call(double, 1)
    (entry,) = Path(cache.folder).rglob("*.pickle")
    call = "c{}\n{}\n(V{}\ntR".format(*code.split(), tmp_path / "made").encode()
    payload = pickle.PROTO + b"\4" + call + pickle.EMPTY_DICT + pickle.TUPLE2 + pickle.STOP
    entry.write_bytes(zlib.crc32(payload).to_bytes(4) + payload)
    assert cache.call(double, 1) == 2 and not (tmp_path / "made").exists()
