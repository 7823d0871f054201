"""What the manual promises about the project as a whole."""

import ast
import importlib
import re
import subprocess
import sys

import jupytext
import papermill
import pytest

from kugiri._core.sources import BOOK, NOTEBOOKS, PUBLISHED, ROOT
from kugiri.studies.registry import BENCHMARKS, STUDIES, study

METHODS = {"senses", "paraphrase", "translation"}
LAYERS = [{"__main__"}, {"cli"}, {"batch"}, {"studies"}, {"data"}, METHODS]


def test_the_public_names_are_those_that_the_manual_lists():
    rows = re.findall(r"^\| `(kugiri[.\w]+)` \| (.*) \|$", (BOOK / "manual/library.md").read_text(), re.MULTILINE)
    assert len(rows) == 7
    for module, names in rows:
        assert sorted(importlib.import_module(module).__all__) == re.findall(r"`(\w+)`", names)


def test_imports_run_one_way():
    def depth(part):
        return next((number for number, layer in enumerate(LAYERS) if part in layer), len(LAYERS))

    for path in (ROOT / "src/kugiri").rglob("*.py"):
        own = path.relative_to(ROOT / "src/kugiri").parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("kugiri."):
                other = "text" if node.module == "kugiri.data.text" else node.module.split(".")[1]
                assert other == own or depth(other) > depth(own) or depth(other) == len(LAYERS), (path, node.module)


def test_the_command_line_starts_without_the_heavy_libraries():
    code = "import sys, kugiri.cli; print({'numpy', 'pandas', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("name", STUDIES + BENCHMARKS)
def test_a_notebook_agrees_with_its_script_and_has_no_outputs(name):
    notebook, script = (jupytext.read(NOTEBOOKS / f"{name}{suffix}") for suffix in (".ipynb", ".py"))
    assert [(cell.source, cell.metadata.get("tags")) for cell in notebook.cells] == [
        (cell.source, cell.metadata.get("tags")) for cell in script.cells
    ]
    assert not any(cell.get("outputs") for cell in notebook.cells)


@pytest.mark.parametrize("name", STUDIES + BENCHMARKS)
def test_papermill_describes_every_setting(name):
    parameters = papermill.inspect_notebook(str(NOTEBOOKS / f"{name}.ipynb"))
    assert set(parameters) == set(study(name).settings.model_fields)
    assert [key for key, parameter in parameters.items() if not parameter["help"]] == []


def test_published_records_come_from_clean_commits_and_hold_no_items():
    for name in STUDIES:
        for known in study(name).load(PUBLISHED).provenance.values():
            assert known["clean"] and not known["own_data"] and known["profile"] != "sample"
    assert not list(PUBLISHED.glob("*/items"))
