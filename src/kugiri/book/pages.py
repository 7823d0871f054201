"""An executed notebook as the book has it: a download, a chapter, and a page of checks."""

import base64
import re
from collections.abc import Mapping
from pathlib import Path
from textwrap import wrap
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_notebook, new_output

from kugiri.batch import notebooks
from kugiri.batch.run import Chapter
from kugiri.book.origins import Origins, called, folded, imported_names
from kugiri.display import charts
from kugiri.display.chapters import on_own_data
from kugiri.evaluation import Results
from kugiri.evaluation.notebook import parsed_cell
from kugiri.studies.registry import design

HIDDEN_CELLS = {"injected-parameters", "papermill-error-cell-tag"}
CHECKS = "_checks"  # ends the name of the page that starts at the cell tagged `checks`
PARAMETERS_NOTE = "# What the run was given. An experiment may change some: provenance.json has its own.\n"
HEADING = re.compile(r"^#+ (.+)$", re.MULTILINE)
SECTION_LINK = re.compile(r"\]\((?:(\w+)\.ipynb)?#([^\s)]+)\)")  # as JupyterLab writes one
FIGURE = re.compile(rf'(<img class="kugiri-figure"[^>]* src=")data:{re.escape(charts.SVG)};base64,([^"]+)">')


def _tags(cell: NotebookNode) -> list[str]:
    return cell.metadata.setdefault("tags", [])


def recorded_parameters(results: Results) -> dict[str, Any]:
    """Those on which all the experiments agree."""
    first, *others = (design(results.study).parameters_of(known) for known in results.provenance.values())
    return {name: value for name, value in first.items() if all(other.get(name, value) == value for other in others)}


def _departures(results: Results) -> str:
    """Comments on how the experiments behind the verdicts depart from the run's parameters."""
    lines = []
    for name in results.claims.experiment[results.claims.verdict != "untested"].unique():
        known = results.provenance[name]
        given = design(results.study).parameters_of(known)
        own = [
            f"{key}={value!r}"
            for key, value in known["settings"].items()
            if given.get(key, value) != value and key != "systems"
        ]
        claims = ", ".join(results.claims.claim[results.claims.experiment == name].unique())
        lines += wrap(f"For {claims}, the experiment {name} sets {', '.join(own)}.", 80) if own else []
    return "".join(f"# {line}\n" for line in lines) + "\n"


def as_download(chapter: Chapter, results: Results) -> NotebookNode:
    """The notebook without progress bars and warnings, and with the parameters that draw its page again."""
    notebook = notebooks.read(chapter.executed)
    notebook.metadata.pop("papermill", None)
    notebook.cells = [cell for cell in notebook.cells if HIDDEN_CELLS.isdisjoint(cell.metadata.get("tags", []))]
    profile = {name: value for name, value in recorded_parameters(results).items() if name == "profile"}
    notebooks.set_parameters(notebook, {**profile, **chapter.parameters})
    for cell in notebook.cells:
        for key in ("papermill", "execution"):
            cell.metadata.pop(key, None)
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
    return notebook


def as_pages(chapter: Chapter, results: Results, origins: Origins, *, published: bool) -> dict[str, NotebookNode]:
    """That notebook with its records' parameters, none of this machine's paths, and each figure's origin."""
    given = {
        key: Path(value).name if isinstance(value, str) and Path(value).exists() else value
        for key, value in chapter.parameters.items()
    }
    notebook = as_download(chapter._replace(parameters=given | recorded_parameters(results)), results)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    names = imported_names([statement for cell in code for statement in parsed_cell(cell.source).body])
    for cell in code:
        if "parameters" in _tags(cell):
            cell.source = PARAMETERS_NOTE + _departures(results) + notebooks.without_defaults(cell.source)
            cell.metadata["mystnb"] = {"code_prompt_show": "Show the parameters of these results"}
        ours = [output for output in cell.outputs if "kugiri" in output.get("metadata", {})]
        for output in ours:
            if charts.SVG in output.data:
                output.data = {"text/html": charts.as_html(output.data, output.metadata)}
        statements = parsed_cell(cell.source).body
        function = called(statements[-1], names) if statements else None
        if function and len(statements) == 1 and {"own-run", "remove-input"}.isdisjoint(_tags(cell)):
            _tags(cell).append("remove-input")  # it teaches nothing, and its origin has it
        for known in (output.metadata.kugiri for output in ours if "own-run" not in _tags(cell)):
            if tables := [table for table in known.tables if table in results]:
                records = origins.records(results, tables, known.get("experiments", []), published=published)
                origin = folded(origins.drawn_by(function, cell.source.splitlines()[-1]), records)
                cell.outputs.append(new_output("display_data", {"text/html": origin}))
    cells = [cell for cell in notebook.cells if _belongs(cell, results)]
    cut = next((at for at, cell in enumerate(cells) if "checks" in _tags(cell)), len(cells))
    parts = {results.study: cells[:cut], results.study + CHECKS: cells[cut:]}
    return {name: new_notebook(cells=part, metadata=notebook.metadata) for name, part in parts.items() if part}


def _belongs(cell: NotebookNode, results: Results) -> bool:
    """Not a lone call that shows nothing, nor an account of our data on a page about the reader's."""
    if cell.cell_type == "code":
        return bool(cell.outputs) or "remove-input" not in _tags(cell)
    return not ("our-data" in _tags(cell) and on_own_data(results))


def _label(study: str, heading: str) -> str:
    return "-".join([study.removesuffix(CHECKS), *re.findall(r"[^\W_]+", heading.lower())])


def link_sections(pages: Mapping[str, NotebookNode]) -> None:
    """Turn the pages' Markdown into MyST, with a link to a heading led to whichever page that heading is on."""
    prose = [(name, cell) for name, page in pages.items() for cell in page.cells if cell.cell_type == "markdown"]
    headings = {_label(name, heading) for name, cell in prose for heading in HEADING.findall(cell.source)}
    wanted = set()

    def as_myst(name: str, text: str) -> str:
        def link(match: re.Match[str]) -> str:
            study = match[1] or name.removesuffix(CHECKS)
            wanted.add(label := _label(study, match[2]))
            return f"](#{label})" if label in headings else f"]({study})"  # its chapter may not have run

        return notebooks.as_myst(SECTION_LINK.sub(link, text))

    for name, page in pages.items():
        for cell in page.cells:
            if cell.cell_type == "markdown":
                cell.source = as_myst(name, cell.source)
            for output in cell.get("outputs", []):
                if "kugiri" in output.get("metadata", {}) and "text/markdown" in output.data:
                    output.data["text/markdown"] = as_myst(name, output.data["text/markdown"])
    for name, cell in prose:
        for heading in HEADING.finditer(cell.source):
            if (label := _label(name, heading[1])) in wanted:
                wanted.remove(label)
                cell.source = cell.source.replace(heading[0], f"({label})=\n{heading[0]}", 1)


def move_figures(name: str, page: NotebookNode, folder: Path) -> None:
    """Give each figure a file of its own in `folder`, and a link that enlarges it."""
    (folder / "figures").mkdir(exist_ok=True)
    written: list[str] = []

    def linked(match: re.Match[str]) -> str:
        written.append(file := f"figures/{name}-{len(written) + 1}.svg")
        (folder / file).write_bytes(base64.b64decode(match[2]))
        return f'<a class="kugiri-enlarge" href="{file}" title="Enlarge">{match[1]}{file}"></a>'

    for output in (output for cell in page.cells for output in cell.get("outputs", [])):
        if "text/html" in output.get("data", {}):
            output.data["text/html"] = FIGURE.sub(linked, output.data["text/html"])
