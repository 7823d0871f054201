"""The commands, as a user runs them: every notebook on the sample, and what goes wrong."""

import json
import os
import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest

import kugiri
from kugiri._core.sources import NOTEBOOKS, ROOT
from kugiri.book.build import build_book
from kugiri.book.build import run_and_render as run
from kugiri.book.publish import publish
from kugiri.errors import KugiriError
from kugiri.evaluation.records import COLUMNS, Records
from kugiri.studies.registry import STUDIES, design


def command(*arguments, cwd, module="kugiri", env=None):
    words = [sys.executable, "-m", module, *map(str, arguments)]
    return subprocess.run(words, cwd=cwd, env=env, capture_output=True, text=True)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The package as a wheel installs it. As after a plain install, the optional parts cannot be imported."""
    site = tmp_path_factory.mktemp("site")
    install = ["install", "--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--target", site]
    subprocess.run([sys.executable, "-m", "pip", *install, ROOT], check=True)
    for extra in ("spacy", "ginza", "transformers"):
        (site / f"{extra}.py").write_text("raise ModuleNotFoundError(name=__name__)")
    for compiled in (ROOT / "src").rglob("*.nb[ic]"):  # kernels that other tests have compiled from the same source
        (copy := site / compiled.relative_to(ROOT / "src")).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(compiled, copy)
    return site


@pytest.fixture(scope="module")
def sample(tmp_path_factory, site):
    folder = tmp_path_factory.mktemp("run")
    environment = {**os.environ, "PYTHONPATH": str(site), "KUGIRI_CACHE": str(folder / "cache")}
    result = command("run", "--out", "my {out}", cwd=folder, env=environment)
    assert result.returncode == 0, result.stderr
    assert result.stdout == f"{folder}/my {{out}}/html/index.html\n"
    assert "is not cached" not in result.stderr
    return folder / "my {out}"


def test_an_installed_wheel_has_every_file_and_renders_the_sample_book(site, sample):
    for folder, installed in {"src/kugiri": "", "notebooks": "sources/notebooks", "book": "sources/book"}.items():
        for path in (ROOT / folder).rglob("*.*"):
            if not {"__pycache__", ".ipynb_checkpoints"} & set(path.parts):
                assert (site / "kugiri" / installed / path.relative_to(ROOT / folder)).exists()
    where = [sys.executable, "-c", "import kugiri._core.sources as s; print(s.NOTEBOOKS)"]
    assert (
        subprocess.check_output(where, env={**os.environ, "PYTHONPATH": str(site)}, text=True)
        == f"{site}/kugiri/sources/notebooks\n"
    )
    assert "Table 6" in (sample / "html/tagged_mt.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", STUDIES)
def test_a_study_leaves_its_records_and_its_page(sample, name):
    for table, columns in COLUMNS.items():
        frame = pd.read_csv(sample / name / f"{table}.csv")
        assert list(frame) == columns and len(frame)
    claims = Records.load(sample / name).claims
    assert claims[claims.part == ""].claim.tolist() == list(design(name).claims)
    page = (sample / f"html/{name}.html").read_text(encoding="utf-8")
    assert f'href="records/{name}/claims.csv"' in page and (sample / f"html/records/{name}/claims.csv").exists()
    assert not re.search(rf"%\||Warning|Traceback|{re.escape(str(sample.parent))}|my \{{out", page)


def test_a_runs_pages_are_reports_that_say_what_they_are_of(sample):
    for name in STUDIES:
        page = (sample / f"html/{name}.html").read_text(encoding="utf-8")
        assert "support no conclusion" in page and "Exercises" in page and "Going further" not in page
    assert not list(sample.glob("html/*_checks.html"))
    assert not list(sample.glob("html/**/outputs.csv"))


def test_publishing_replaces_only_the_experiments_given(sample, tmp_path):
    senses = design("senses")
    main = senses.load(sample)
    renamed = {name: frame.assign(experiment="large") for name, frame in main.tables.items() if name != "claims"}
    doubled = {**main.tables, "metrics": main.metrics.assign(value=2.0)}
    earlier = Records("senses", doubled, main.provenance).updated(Records("senses", renamed, {"large": {}}))
    earlier.save(tmp_path / "senses")
    assert publish(sample, tmp_path, force=True)[0].startswith("senses/main: the sample profile")
    after = Records.load(tmp_path / "senses")
    assert set(after.provenance) == {"main", "large"}
    for experiment in after.provenance:
        assert after.rows("metrics", experiment=experiment).value.tolist() == main.metrics.value.tolist()
    assert not list(tmp_path.glob("*/items"))


def test_edited_notebooks_run_on_own_data_whose_text_stays_text(tmp_path):
    name = "<img src=x onerror=y> $q$ {ref}`b` *c*"
    (tmp_path / f"{name}.csv").write_text(
        "Sentence1;Sentence2;Score\nRain fell;It rained;4,5\nNA;null;0\nHe won;He lost;2"
    )
    (tmp_path / f"{name}.txt").write_text("Rain fell and it rained. He won and he lost.\n" * 30)
    assert command("notebooks", "mine", cwd=tmp_path).returncode == 0
    copy = tmp_path / "mine/sts.ipynb"
    edited = copy.read_text().replace("comparing sentences", "my own heading")
    copy.write_text(edited.replace("records = None", "records = 'published'"))  # which the command line overrides
    assert "may hold your edits" in command("notebooks", "mine", cwd=tmp_path).stderr
    assert "sts.ipynb was not written by kugiri" in command("run", "sts", "--out", "mine", cwd=tmp_path).stderr
    (tmp_path / "p.yml").write_text("subsample: 1e-5\nspelling: false")
    data = [
        "-p",
        "pairs",
        f"{name}.csv",
        "-p",
        "corpus",
        f"{name}.txt",
        "--profile",
        "sample",
        "-y",
        "seeds: [3]",
        "-f",
        "p.yml",
    ]
    result = command("run", "sts", "--notebooks", "mine", *data, "--out", "out", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    page = (tmp_path / "out/html/sts.html").read_text(encoding="utf-8")
    assert "my own heading" in page and "On your data" in page and "&lt;img src=x" in page
    assert "<img src=x" not in page and "<em>c</em>" not in page and r"\(q\)" not in page
    assert ">It rained</td>" in page and "a verdict needs 30 items, and this has 3" in page
    assert not re.search(r"contradicted|ahead of|no clear difference|fourteen from SemEval|Exercises", page)
    settings = json.loads((tmp_path / "out/sts/provenance.json").read_text())["experiments"]["main"]["settings"]
    assert (settings["seeds"], settings["subsample"], settings["spelling"]) == ([3], 1e-5, False)


def test_a_chapter_that_did_not_run_is_drawn_from_its_own_records(sample, tmp_path):
    shutil.copytree(sample / "senses", tmp_path / "senses")
    shutil.copy(sample / "paraphrase.ipynb", tmp_path / "senses.ipynb")  # left by some other run
    (tmp_path / "mine").mkdir()
    saved = (NOTEBOOKS / "sts.ipynb").read_text(encoding="utf-8").replace("records = None", "records = 'published'")
    (tmp_path / "mine/sts.ipynb").write_text(saved, encoding="utf-8")
    (tmp_path / "sts.failed.ipynb").write_text(saved, encoding="utf-8")
    assert command("run", "sts", "--notebooks", "mine", "--out", ".", cwd=tmp_path).returncode == 0
    assert (tmp_path / "sts.failed.ipynb").read_text(encoding="utf-8") == saved
    words, sentences = ((tmp_path / f"html/{name}.html").read_text(encoding="utf-8") for name in ("senses", "sts"))
    assert "A sample run" in words and "SCWS" in words
    assert "A sample run" not in sentences and "Why a gain appears" in sentences


def test_a_failing_notebook_gives_a_short_message_and_is_kept(tmp_path):
    (tmp_path / "empty.txt").touch()
    result = command("run", "senses", "-p", "corpus", "empty.txt", "--profile", "sample", "--out", "out", cwd=tmp_path)
    assert result.returncode == 1 and len(result.stderr.splitlines()) == 3
    assert "empty.txt is empty. Give a file" in result.stderr
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["senses.failed.ipynb"]


def test_plain_papermill_fails_on_a_misspelt_parameter(tmp_path):
    result = command(NOTEBOOKS / "sts.ipynb", "out.ipynb", "-p", "windw", "2", cwd=tmp_path, module="papermill")
    assert result.returncode and 'There is no parameter "windw". Did you mean "window"?' in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["out.ipynb"]


def test_someone_elses_html_folder_is_left_alone(tmp_path):
    (tmp_path / "html").mkdir()
    (tmp_path / "html/index.html").write_text("mine")
    result = command("book", "--out", ".", cwd=tmp_path)
    assert result.returncode == 1 and "not written by kugiri" in result.stderr
    assert (tmp_path / "html/index.html").read_text() == "mine"


def test_a_folder_that_cannot_be_written_is_noticed_before_the_work(tmp_path, monkeypatch):
    monkeypatch.setattr("os.access", lambda path, mode: False)  # root may write anywhere
    monkeypatch.setattr("kugiri.batch.run.execute", lambda *_: pytest.fail("It started."))
    for start in (lambda out: run(["sts"], {}, out), build_book, lambda out: kugiri.study("sts", out_dir=out).run()):
        with pytest.raises(KugiriError, match=f"Cannot write in {re.escape(str(tmp_path))}"):
            start(tmp_path / "new")


def test_the_benchmarks_run_and_their_ratio_is_the_peers_time_over_ours(tmp_path):
    result = command(NOTEBOOKS / "speed.ipynb", "out.ipynb", cwd=tmp_path, module="papermill")
    assert result.returncode == 0, result.stderr
    records = Records.load(tmp_path / "out/speed")
    assert set(records.provenance) == {"np_mssg", "lstm", "induction"}
    values = records.rows("metrics", experiment="np_mssg").set_index(["system", "metric"]).value
    assert values["kugiri", "ratio"] == pytest.approx(values["gensim", "cpu_seconds"] / values["kugiri", "cpu_seconds"])
