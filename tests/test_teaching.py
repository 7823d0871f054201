"""The chapters' working code: the cells tagged `live`, and the exercises' folded solutions."""

import ast
import builtins
import importlib
import re
import sys

import jupytext
import pytest

from kugiri._core.sources import BOOK, NOTEBOOKS
from kugiri.book.origins import global_names

pytestmark = pytest.mark.parametrize("name", ["senses", "sts", "paraphrase", "tagged_mt"])

SOLUTION = re.compile(r"<details><summary>Solution</summary>\n\n```python\n(.+?)\n```\n\n.+\n\n</details>", re.DOTALL)
OPTIONAL_PACKAGES = ("spacy", "ginza", "transformers")


def cells(name):
    return jupytext.read(NOTEBOOKS / f"{name}.py").cells


def tagged(name, tag):
    return [cell.source for cell in cells(name) if tag in cell.metadata.get("tags", ())]


def solutions(name):
    return [SOLUTION.fullmatch(cell.source)[1] for cell in cells(name) if "<summary>Solution" in cell.source]


@pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
def test_the_live_cells_and_the_solutions_run_without_the_study(name, tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    importlib.import_module("lemminflect")  # it takes a None in sys.modules for spaCy itself
    for package in OPTIONAL_PACKAGES:
        monkeypatch.setitem(sys.modules, package, None)
    namespace = {}
    for number, source in enumerate(tagged(name, "live"), start=1):
        exec(compile(source, f"{name}, live cell {number}", "exec"), namespace)
    for number, source in enumerate(solutions(name), start=1):
        # A copy, since a reader may skip any exercise.
        exec(compile(source, f"{name}, solution {number}", "exec"), dict(namespace))
    assert not caplog.records
    assert not list(tmp_path.iterdir())


def test_the_method_is_shown_in_short_live_cells_and_checked(name):
    live, methods = tagged(name, "live"), tagged(name, "method")
    assert methods and set(methods) <= set(live)
    for source in methods:
        assert 10 <= len(source.splitlines()) <= 25, source
    assert "assert " in live[live.index(methods[-1]) + 1]


def test_each_exercise_has_a_solution_that_ends_in_a_check(name):
    prompts = [source for source in tagged(name, "live") if not ast.parse(source).body]
    assert len(solutions(name)) == len(prompts) >= 2
    for source in solutions(name):
        assert source.splitlines()[-1].lstrip().startswith("assert "), source


def test_a_finding_spoils_no_name_that_an_exercise_needs(name):
    live, _ = global_names("\n".join(tagged(name, "live")))
    code = [cell for cell in cells(name) if cell.cell_type == "code"]
    others, _ = global_names("\n".join(cell.source for cell in code if "live" not in cell.metadata.get("tags", ())))
    for source in solutions(name) + tagged(name, "method"):
        bound, read = global_names(source)
        assert not (read - bound) & live & others
        assert not bound & set(dir(builtins))


def test_a_notebook_imports_only_public_names(name):
    rows = re.findall(r"^\| `(kugiri[.\w]*)` \| (.*) \|$", (BOOK / "manual/library.md").read_text(), re.MULTILINE)
    public = {f"{module}.{each}" for module, names in rows for each in re.findall(r"`(\w+)`", names)}
    imported = set()
    for node in ast.walk(ast.parse("\n".join([(NOTEBOOKS / f"{name}.py").read_text("utf-8"), *solutions(name)]))):
        if isinstance(node, ast.Import):
            imported |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            imported |= {f"{node.module}.{alias.name}" for alias in node.names}
    ours = {each for each in imported if each.startswith("kugiri")}
    assert ours and ours <= public | {"kugiri", "kugiri.display"}
