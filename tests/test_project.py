"""What the manual promises about the project as a whole."""

import ast
import graphlib
import importlib
import re
import subprocess
import sys
from collections import Counter

import jupytext
import pandas as pd
import papermill
import pytest

from kugiri._core.sources import BOOK, NOTEBOOKS, PUBLISHED, ROOT
from kugiri.book.scripts import generated
from kugiri.studies.registry import BENCHMARKS, STUDIES, design

# A package may import those on an earlier line, and none beside it.
LAYERS = [
    {"errors"},
    {"_core"},
    {"cache"},
    {"senses", "paraphrase", "translation", "data"},
    {"evaluation", "spacy_component"},
    {"display"},
    {"studies"},
    {"__init__"},
    {"batch"},
    {"book"},
    {"cli"},
    {"__main__"},
]
SOURCE = ROOT / "src/kugiri"
TREES = {path: ast.parse(path.read_text(encoding="utf-8")) for path in SOURCE.rglob("*.py")}


def test_the_public_names_are_those_that_the_manual_lists():
    rows = re.findall(r"^\| `(kugiri[.\w]*)` \| (.*) \|$", (BOOK / "manual/library.md").read_text(), re.MULTILINE)
    assert len(rows) == 10
    for module, names in rows:
        assert sorted(importlib.import_module(module).__all__) == re.findall(r"`(\w+)`", names)


def module_name(path):
    return ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts).removesuffix(".__init__")


MODULES = set(map(module_name, TREES))


def imported(tree):
    """The modules of kugiri that a file imports, however and wherever it does so."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name in MODULES)
        if isinstance(node, ast.ImportFrom):
            assert not node.level
        if isinstance(node, ast.ImportFrom) and node.module in MODULES:
            for alias in node.names:
                inner = f"{node.module}.{alias.name}"
                yield inner if inner in MODULES else node.module


def part_of(module):
    return [*module.split("."), "__init__"][1]


def test_imports_run_one_way():
    depth = {part: number for number, layer in enumerate(LAYERS) for part in layer}
    for path, tree in TREES.items():
        own = part_of(module_name(path))
        others = set(map(part_of, imported(tree))) - {own}
        assert [other for other in others if depth[other] >= depth[own]] == [], path


def test_no_modules_import_each_other_in_a_circle():
    graph = {module_name(path): set(imported(tree)) for path, tree in TREES.items()}
    order = list(graphlib.TopologicalSorter(graph).static_order())  # a circle raises, and names its modules
    assert order.index("kugiri.evaluation.design") < order.index("kugiri.evaluation.study")


def test_a_class_name_has_one_meaning_and_one_module_compiles_kernels():
    classes = Counter(node.name for tree in TREES.values() for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, times in classes.items() if times > 1] == []
    assert [path.name for path, tree in TREES.items() if "njit" in ast.dump(tree)] == ["kernels.py"]


def test_the_command_line_starts_without_the_heavy_libraries():
    code = "import sys, kugiri.cli; print({'numpy', 'pandas', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("name", ["index", *STUDIES, *BENCHMARKS])
def test_a_notebook_agrees_with_its_script_and_has_no_outputs(name):
    notebook, script = (jupytext.read(NOTEBOOKS / f"{name}{suffix}") for suffix in (".ipynb", ".py"))
    assert [(cell.source, cell.metadata.get("tags")) for cell in notebook.cells] == [
        (cell.source, cell.metadata.get("tags")) for cell in script.cells
    ]
    assert not any(cell.get("outputs") for cell in notebook.cells)


@pytest.mark.parametrize("name", STUDIES + BENCHMARKS)
def test_papermill_describes_every_setting(name):
    parameters = papermill.inspect_notebook(str(NOTEBOOKS / f"{name}.ipynb"))
    assert set(parameters) == set(design(name).settings.model_fields)
    assert [key for key, parameter in parameters.items() if not parameter["help"]] == []


@pytest.mark.parametrize("name", ["index", *STUDIES, *BENCHMARKS])
def test_a_notebooks_defaults_and_references_are_current_and_it_reads_in_jupyterlab(name):
    script = (NOTEBOOKS / f"{name}.py").read_text(encoding="utf-8")
    assert script == generated(name, script), "Run: python -m kugiri.book.scripts"
    assert not re.search(r"\{(cite|doc|ref)\b|^# \(.*\)=$", script, re.MULTILINE)
    for target in re.findall(r"\]\(([\w./-]+)\)", script):
        assert (NOTEBOOKS / target).is_file(), target


def test_a_default_is_shown_for_each_profile_that_changes_it():
    assert (
        "(default 20; quick 5; paper 1)" in papermill.inspect_notebook(str(NOTEBOOKS / "sts.ipynb"))["epochs"]["help"]
    )


def test_the_published_numbers_are_small_and_hold_no_text():
    files = [PUBLISHED / name / "numbers.csv.xz" for name in STUDIES]
    assert sum(file.stat().st_size for file in files) <= 5_000_000
    for file in files:
        assert list(pd.read_csv(file).select_dtypes(exclude="number")) == ["dataset", "system"]


def test_published_records_come_from_clean_commits_and_hold_no_items():
    for name in STUDIES:
        for known in design(name).load(PUBLISHED).provenance.values():
            assert known["clean"] and not known["own_data"] and known["profile"] != "sample"
    assert not list(PUBLISHED.glob("*/items"))
