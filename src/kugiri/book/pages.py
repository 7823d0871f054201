"""An executed notebook as the book has it: a download, a chapter or a report, and a page of checks."""

import base64
import re
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook, new_output

from kugiri.batch import notebooks
from kugiri.batch.notebooks import tags_of
from kugiri.book.origins import folded_origin, sources_of_cells
from kugiri.evaluation import Results

HIDDEN_CELLS = {"injected-parameters", "papermill-error-cell-tag"}
SHOWN_CODE = {"live", "own-run", "parameters"}
CHECKS = "_checks"  # ends the name of the page that starts at the cell tagged `checks`
HEADING = re.compile(r"^#+ (.+)$", re.MULTILINE)
LINK = re.compile(r"\[([^\[\]]+)\]\((?:(\w+)\.ipynb|\.\./book/([\w/-]+)\.md|(?=#))(?:#([^\s)]+))?\)")  # as JupyterLab's
CLAIM = re.compile(r'(?<=<span class="kugiri-claim">)([^<]+) (<small>\((\w+)\))')
FIGURE = re.compile(r'(<img class="kugiri-figure"[^>]* src=")data:image/svg\+xml;base64,([^"]+)">')


def tidied(executed: Path, parameters: Mapping[str, Any]) -> NotebookNode:
    """The notebook without progress bars and warnings, and with these values in its parameters cell."""
    notebook = notebooks.read(executed)
    notebook.metadata.pop("papermill", None)
    notebook.cells = [cell for cell in notebook.cells if HIDDEN_CELLS.isdisjoint(tags_of(cell))]
    notebooks.set_parameters(notebook, parameters)
    for cell in notebook.cells:
        for key in ("papermill", "execution"):
            cell.metadata.pop(key, None)
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
    return notebook


def as_pages(
    name: str, notebook: NotebookNode, book: Mapping[str, Results], *, published: bool
) -> dict[str, NotebookNode]:
    """Only the code that teaches stays in view. That of a finding is folded under it, with its records."""
    pages = {name: new_notebook(metadata=notebook.metadata)}
    for cell, sources in zip(notebook.cells, list(sources_of_cells(name, notebook)), strict=True):
        tags = tags_of(cell)
        if "checks" in tags:
            name += CHECKS
            pages[name] = new_notebook(metadata=notebook.metadata)
        if "parameters" in tags:
            cell.source = notebooks.without_defaults(cell.source)
            cell.metadata["mystnb"] = {"code_prompt_show": "Show the parameters of these results"}
        if cell.cell_type == "code" and SHOWN_CODE.isdisjoint(tags):
            if not cell.outputs:
                continue
            tags.append("remove-input")
            origin = folded_origin(cell.source, sources, book, published=published)
            if origin:
                cell.outputs.append(new_output("display_data", {"text/html": origin}))
        pages[name].cells.append(cell)
    return pages


def link_claims(pages: Mapping[str, NotebookNode], claims: Mapping[str, Collection[str]]) -> None:
    """Lead each study's claims, in every table of verdicts, to the cell tagged with their names.

    A claim that no cell names leads to where its statistic is given.
    """
    places = {}
    for study, names in claims.items():
        cells = [(page, cell) for page in (study, study + CHECKS) if page in pages for cell in pages[page].cells]
        statistics = [(page, cell) for page, cell in cells if "display.statistics(" in cell.source]
        for name in names:
            tagged = [(page, cell) for page, cell in cells if name in tags_of(cell)]
            for page, cell in (tagged + statistics)[:1]:
                pages[page].cells.insert(pages[page].cells.index(cell), new_markdown_cell(f'<div id="{name}"></div>'))
                places[name] = f"{page}.html#{name}"

    def linked(match: re.Match[str]) -> str:
        words, rest, name = match.groups()
        return f'<a href="{places[name]}">{words}</a> {rest}' if name in places else match[0]

    for notebook in pages.values():
        _rewrite_html(notebook, CLAIM, linked)


def _rewrite_html(page: NotebookNode, pattern: re.Pattern[str], rewritten: Callable[[re.Match[str]], str]) -> None:
    for output in (output for cell in page.cells for output in cell.get("outputs", [])):
        if "text/html" in output.get("data", {}):
            output.data["text/html"] = pattern.sub(rewritten, output.data["text/html"])


def _label(page: str, heading: str) -> str:
    return "-".join([page.removesuffix(CHECKS), *re.findall(r"[^\W_]+", heading.lower())])


def link_sections(pages: Mapping[str, NotebookNode], others: Collection[str]) -> None:
    """Turn the pages' Markdown into MyST. A link to a heading leads to whichever page has it.

    A link to anything that is not among these pages, or the `others`, becomes plain words.
    """
    prose = [(name, cell) for name, page in pages.items() for cell in page.cells if cell.cell_type == "markdown"]
    headings = {_label(name, heading) for name, cell in prose for heading in HEADING.findall(cell.source)}
    wanted = set()

    def as_myst(name: str, text: str) -> str:
        def link(match: re.Match[str]) -> str:
            words, notebook, document, heading = match.groups()
            page = notebook or document or name
            if heading and _label(page, heading) in headings:
                wanted.add(_label(page, heading))
                return f"[{words}](#{_label(page, heading)})"
            return f"[{words}]({page})" if not heading and page in [*pages, *others] else words

        return LINK.sub(link, notebooks.with_citations(text))

    for name, page in pages.items():
        for cell in page.cells:
            if cell.cell_type == "markdown":
                cell.source = as_myst(name, cell.source)
            for output in cell.get("outputs", []):
                if "text/markdown" in output.get("data", {}):
                    output.data["text/markdown"] = as_myst(name, output.data["text/markdown"])
    for name, cell in prose:
        for heading in HEADING.finditer(cell.source):
            label = _label(name, heading[1])
            if label in wanted:
                wanted.remove(label)
                cell.source = cell.source.replace(heading[0], f"({label})=\n{heading[0]}", 1)


def move_figures(name: str, page: NotebookNode, folder: Path) -> None:
    """Give each figure a file of its own in `folder`, and a link that enlarges it."""
    (folder / "figures").mkdir(parents=True, exist_ok=True)
    written: list[str] = []

    def linked(match: re.Match[str]) -> str:
        file = f"figures/{name}-{len(written) + 1}.svg"
        written.append(file)
        (folder / file).write_bytes(base64.b64decode(match[2]))
        return f'<a class="kugiri-enlarge" href="{file}" title="Enlarge">{match[1]}{file}"></a>'

    _rewrite_html(page, FIGURE, linked)
