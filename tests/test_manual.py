"""The manual's examples, executed."""

import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from kugiri._core.sources import BOOK, ROOT
from kugiri.data import SAMPLE
from kugiri.data.parallel import read_parallel
from kugiri.paraphrase import Paraphraser


def blocks(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    assert found
    return "".join(found)


@pytest.mark.parametrize(
    ("page", "made"),
    [
        ("running", ["out/narrow/html/senses.html", "out/run/html/senses.html", "out/mine/sts/metrics.csv"]),
        ("own-data", ["out/run/sts/items/outputs.csv"]),
        ("own-system", ["items/test.csv", "out/score/paraphrase/gains.csv"]),
        ("sweeps", ["out/sweep/metrics.csv", "out/sweep/development.png"]),
    ],
)
def test_the_commands_on_a_page_run(page, made, tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "KUGIRI_DATA": str(tmp_path)}
    script = blocks(BOOK / f"manual/{page}.md", "console")
    subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=environment, check=True)
    assert [name for name in made if not (tmp_path / name).is_file()] == []


@pytest.mark.parametrize("page", [ROOT / "README.md", BOOK / "manual/senses.md"], ids=["readme", "senses"])
def test_the_library_example_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(blocks(page, "python"), names := {})
    near = {word for sense in names["model"].senses("fire", 20) for word, _ in sense.neighbours}
    assert near & {"firefighters", "blaze", "crews"}


def test_the_example_of_asking_the_records_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(blocks(BOOK / "manual/editing.md", "python"), {})
    assert (tmp_path / "scores.pdf").is_file() and "MiniLM & 0." in capsys.readouterr().out


def test_the_example_of_a_system_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(blocks(BOOK / "manual/own-system.md", "python"), {})
    assert (tmp_path / "scores.pdf").is_file() and "overlap" in (tmp_path / "out/overlap/sts/metrics.csv").read_text()


def test_the_paraphrasers_examples_run(tmp_path, monkeypatch):
    pytest.importorskip("en_core_web_sm", reason="needs spaCy's English model")
    monkeypatch.chdir(tmp_path)
    # In place of the download: a WordNet that knows no word.
    monkeypatch.setattr("nltk.corpus.wordnet", SimpleNamespace(synsets=lambda *_, **__: [], NOUN="n"), raising=False)
    pytest.importorskip("transformers", reason="needs the extra `judges`")
    pretrained = Paraphraser.pretrained  # in place of the default model, a smaller one
    monkeypatch.setattr(Paraphraser, "pretrained", lambda: pretrained("HuggingFaceTB/SmolLM2-135M-Instruct"))
    Path("captions.txt").write_text(re.sub(r"[][]", "", (SAMPLE / "paraphrase/train.txt").read_text()))
    exec(blocks(BOOK / "manual/paraphrase.md", "python"), names := {})
    assert "kite" in names["answer"].best and names["found"].best == "During the night, a fox dug a hole."


def test_the_translators_examples_run(tmp_path, monkeypatch):
    pytest.importorskip("ginza", reason="needs GiNZA")
    monkeypatch.chdir(tmp_path)
    pairs, dev = (read_parallel(SAMPLE / f"translation/{split}.tsv") for split in ("train", "dev"))
    exec(blocks(BOOK / "manual/translation.md", "python"), names := {"pairs": pairs, "dev_pairs": dev[:5]})
    assert "shoes" in names["improved"].translate(["私の姉は駅の近くで新しい靴を買った。"])[0]


def test_no_page_has_python_that_no_test_runs():
    pages = {page.stem for page in BOOK.glob("manual/*.md") if "```python" in page.read_text(encoding="utf-8")}
    assert pages == {"senses", "paraphrase", "translation", "own-system", "editing"}
