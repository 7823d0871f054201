"""The notebooks as text: their parameters, and copies for editing."""

import ast
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from kugiri._core.files import explained, replacing
from kugiri._core.sources import NOTEBOOKS
from kugiri.errors import KugiriError
from kugiri.evaluation.notebook import parsed_cell

PARAMETER = re.compile(r"^(\w+) = ([^#\n]*?)(  # .*?)?( \(default .*\))?$", re.MULTILINE)
CITATION = re.compile(r'\[([^\]]+)\]\(#References "(\w+)"\)')
PARTS = "this-run", "our-data", "published"


def read(path: Path) -> NotebookNode:
    try:
        return nbformat.read(path, as_version=4)
    except (OSError, ValueError) as error:
        raise KugiriError(f"There is no notebook {path}. `kugiri notebooks DIR` copies all of them out.") from error


def tags_of(cell: NotebookNode) -> list[str]:
    return cell.metadata.setdefault("tags", [])


def _parameters_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if "parameters" in tags_of(cell)]


def as_report(notebook: NotebookNode, *, own_data: bool) -> NotebookNode:
    """What a run of a reader's own shows: none of the published findings and, on their data, nothing of ours.

    A cell that has one of `PARTS` among its tags opens that part.
    """
    left_out = {"published", "our-data"} if own_data else {"published"}
    part = "this-run"
    kept = []
    for cell in notebook.cells:
        part = next((tag for tag in tags_of(cell) if tag in PARTS), part)
        if part not in left_out:
            kept.append(cell)
    return nbformat.v4.new_notebook(cells=kept, metadata=notebook.metadata)


def saved_parameters(notebook: NotebookNode) -> dict[str, Any]:
    """The values in a notebook's parameters cell. One that the cell computes is not known yet, and is left out."""
    found = {}
    statements = (node for cell in _parameters_cells(notebook) for node in parsed_cell(cell.source).body)
    for statement in statements:
        if not isinstance(statement, ast.Assign | ast.AnnAssign) or (value := statement.value) is None:
            continue
        name = ast.unparse(statement.targets[0] if isinstance(statement, ast.Assign) else statement.target)
        try:
            found[name] = ast.literal_eval(value)
        except ValueError:
            if name == "records":
                raise KugiriError("`kugiri run` must know where `records` lies. Write it as a plain string.") from None
    return found


def set_parameters(notebook: NotebookNode, values: Mapping[str, Any]) -> None:
    """Write values into the parameters cell, as a reader would."""
    for cell in _parameters_cells(notebook):
        cell.source = PARAMETER.sub(
            lambda line: (
                f"{line[1]} = {values[line[1]]!r}{line[3] or ''}{line[4] or ''}" if line[1] in values else line[0]
            ),
            cell.source,
        )


def without_defaults(cell: str) -> str:
    """A parameters cell for a page, which shows the values that a run had."""
    return re.sub(r" \(default .*\)$", "", cell, flags=re.MULTILINE)


def with_citations(markdown: str) -> str:
    """The notebooks' Markdown is plain, so that JupyterLab reads it. The book has citations of its own."""
    return CITATION.sub(lambda link: f"{{cite:{'t' if link[1].endswith(')') else 'alp'}}}`{link[2]}`", markdown)


def outside_a_clone(text: str, online: str | None = None) -> str:
    """There the manual does not lie beside the notebooks, so its links lead `online`, or become plain words."""
    link = r"\[([^\[\]]+)\]\(\.\./(book/[\w/.-]+)\)"
    return re.sub(link, lambda match: f"[{match[1]}]({online}/{match[2]})" if online else match[1], text)


def copy_notebooks(folder: Path, *, force: bool = False) -> list[Path]:
    """Copy the notebooks out for editing. Nothing is copied if any of them is there with other content."""
    copies = {
        folder / source.name: outside_a_clone(source.read_text(encoding="utf-8")).encode()
        for source in sorted(NOTEBOOKS.glob("*.ipynb"))
    }
    with explained(folder):
        for copy, content in copies.items():
            if not force and copy.exists() and copy.read_bytes() != content:
                raise KugiriError(f"{copy} may hold your edits. Move it, choose another folder, or use --force.")
    for copy, content in copies.items():
        with replacing(copy) as draft:
            draft.write_bytes(content)
    return list(copies)
