"""The manual's examples, executed; and the package as a wheel installs it."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from kugiri._core.sources import BOOK, ROOT


def blocks(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    assert found
    return "".join(found)


@pytest.mark.parametrize(
    ("page", "made"),
    [
        ("running", ["out/narrow/html/senses.html", "out/run/html/senses.html", "out/mine/sts/metrics.csv"]),
        ("own-data", ["out/run/sts/items/outputs.csv"]),
        ("sweeps", ["out/sweep/metrics.csv", "out/sweep/development.png"]),
    ],
)
def test_the_commands_on_a_page_run(page, made, tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "KUGIRI_CACHE": str(tmp_path / "cache")}
    script = blocks(BOOK / f"manual/{page}.md", "console")
    subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=environment, check=True)
    assert [name for name in made if not (tmp_path / name).is_file()] == []


@pytest.mark.parametrize("page", [ROOT / "README.md", BOOK / "manual/senses.md"], ids=["readme", "senses"])
def test_the_library_example_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(blocks(page, "python"), names := {})
    assert len(names["model"].senses("fire")) > 1


def test_an_installed_wheel_renders_the_sample_book(tmp_path):
    install = ["install", "--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--target", tmp_path / "site"]
    subprocess.run([sys.executable, "-m", "pip", *install, ROOT], check=True)
    for folder, installed in {"src/kugiri": "", "notebooks": "notebooks", "book": "book"}.items():
        for path in (ROOT / folder).rglob("*.*"):
            if not {"__pycache__", ".ipynb_checkpoints"} & set(path.parts):
                assert (tmp_path / "site/kugiri" / installed / path.relative_to(ROOT / folder)).exists()
    # As after a plain install, the optional parts cannot be imported.
    for extra in ("spacy", "ginza", "transformers"):
        (tmp_path / f"site/{extra}.py").write_text("raise ModuleNotFoundError(name=__name__)")
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    where = [sys.executable, "-c", "import kugiri._core.sources as s; print(s.NOTEBOOKS)"]
    assert subprocess.check_output(where, env=environment, text=True) == f"{tmp_path}/site/kugiri/notebooks\n"
    subprocess.run([sys.executable, "-m", "kugiri", "run"], env=environment, cwd=tmp_path, check=True)
    assert "Table 6" in (tmp_path / "out/run/html/tagged_mt.html").read_text(encoding="utf-8")
