"""No run loses what another left, and one bad output costs that item alone."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import kugiri
from kugiri.batch.notebooks import copy_notebooks
from kugiri.book.publish import publish
from kugiri.errors import KugiriError
from kugiri.evaluation import Results


def run(out, sign=1, name="mine", **parameters):
    study = kugiri.study("sts", systems=name, out_dir=out, **parameters)
    study.add(name, lambda train, seed: lambda pairs: [sign * len(a) / len(b) for a, b in pairs])
    return study.run()


def test_what_a_run_replaces_is_kept_unless_it_was_the_same_or_the_run_is_forced(tmp_path, caplog):
    first = run(tmp_path)
    run(tmp_path)
    assert not (tmp_path / "replaced").exists()
    run(tmp_path, sign=-1)
    (backup,) = tmp_path.glob("replaced/*")
    assert kugiri.study("sts", records=backup).run().metrics.equals(first.metrics) and str(backup) in caplog.text
    assert Results.load(backup / "sts")["items/outputs"].equals(first["items/outputs"])
    run(tmp_path, name="other", force=True)
    assert list(tmp_path.glob("replaced/*")) == [backup]


@pytest.mark.parametrize("file", ["metrics.csv", "provenance.json"])
def test_only_force_replaces_an_edited_file(tmp_path, file):
    first = run(tmp_path)
    (tmp_path / "sts" / file).write_text("edited")
    with pytest.raises(KugiriError, match="damaged"):
        run(tmp_path)
    assert run(tmp_path, force=True).metrics.equals(first.metrics)


def test_two_runs_at_once_both_leave_their_records(tmp_path):
    both_started = threading.Barrier(2, timeout=60)

    def start(experiment):
        def system(train, seed):
            both_started.wait()
            return lambda pairs: range(len(pairs))

        study = kugiri.study("sts", systems="mine", experiments=experiment, out_dir=tmp_path)
        study.add("mine", system, experiments=experiment)
        study.run()

    with ThreadPoolExecutor() as pool:
        list(pool.map(start, ["main", "learned"]))
    assert set(Results.load(tmp_path / "sts").metrics.experiment) == {"main", "learned"}


def test_a_run_that_is_not_the_books_is_not_published(tmp_path):
    run(tmp_path / "out", window=2)
    with pytest.raises(KugiriError, match=r"the sample profile, .*window = 2.*an added system.*--force"):
        publish(tmp_path / "out", tmp_path / "book")
    assert not (tmp_path / "book").exists()


def test_an_edited_notebook_is_replaced_only_by_force(tmp_path):
    copy = copy_notebooks(tmp_path)[0]
    original = copy_notebooks(tmp_path)[0].read_bytes()
    copy.write_text("edited")
    with pytest.raises(KugiriError, match="may hold your edits"):
        copy_notebooks(tmp_path)
    assert copy_notebooks(tmp_path, force=True)[0].read_bytes() == original


@pytest.mark.parametrize("bad", ["a \ud83d b", "a\0b", ". " * 3000, 7])
def test_a_bad_output_costs_its_item_alone(tmp_path, bad):
    study = kugiri.study("tagged_mt", systems="=1+1", experiments="main", out_dir=tmp_path)
    references = study.tasks()[0].sets[0].answers
    study.add("=1+1", lambda train, seed: lambda items: [bad, *references[1:]])
    study.add("silent", lambda train, seed: lambda items: [None, *references[1:]])
    with pytest.raises(KugiriError, match=r'"=1\+1", 1 of the outputs count as no answer.*item 0 of sample'):
        study.run()
    assert set(Results.load(tmp_path / "tagged_mt").compare("=1+1", "silent").effect) == {0}
    assert ",=1+1" not in (tmp_path / "tagged_mt/metrics.csv").read_text()
