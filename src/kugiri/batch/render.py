"""Rendering executed notebooks, with the pages around them, as a Jupyter Book."""

import html
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
import yaml
from nbformat import NotebookNode
from nbformat.v4 import new_output

from kugiri._core.files import explained
from kugiri._core.ownership import manifest, may_replace, rewriting
from kugiri._core.sources import BOOK
from kugiri.batch import notebooks, overview
from kugiri.display.chapters import on_own_data
from kugiri.display.charts import as_html
from kugiri.errors import KugiriError
from kugiri.evaluation import Results
from kugiri.evaluation.records import PROVENANCE
from kugiri.studies.registry import BENCHMARKS, STUDIES

JUPYTER_BOOK = "from jupyter_book.cli.main import main; main()"
HIDDEN_CELLS = {"injected-parameters", "papermill-error-cell-tag"}


class Chapter(NamedTuple):
    executed: Path  # its notebook
    records: Path  # the folder that it was drawn from
    parameters: Mapping[str, Any]  # those that it was given


def render(chapters: Mapping[str, Chapter], target: Path) -> Path:
    """Returns the book's front page."""
    book = {name: Results.load(chapter.records, items=False) for name, chapter in chapters.items()}
    with tempfile.TemporaryDirectory() as scratch, explained(target):
        source, built = Path(scratch) / "book", Path(scratch) / "book/_build/html"
        shutil.copytree(
            BOOK, source, ignore=shutil.ignore_patterns("published", "_build"), copy_function=shutil.copyfile
        )
        for folder in ("generated", "extra"):
            (source / folder).mkdir()
        for name in STUDIES + BENCHMARKS:
            if name in chapters:
                nbformat.write(as_page(chapters[name], book[name]), source / f"{name}.ipynb")
                book[name].save(source / "extra" / "records" / name)
            else:
                (source / f"{name}.md").write_text(overview.absent_chapter(name), encoding="utf-8")
        for name, text in overview.fragments(book).items():
            (source / "generated" / f"{name}.md").write_text(text, encoding="utf-8")
        config, contents = (yaml.safe_load((source / name).read_bytes()) for name in ("_config.yml", "_toc.yml"))
        config["html"]["announcement"] = overview.announcement(book)
        between = contents["parts"][0]["chapters"]
        between[:] = [*({"file": name} for name in STUDIES), *between, *({"file": name} for name in BENCHMARKS)]
        for name, content in {"_config.yml": config, "_toc.yml": contents}.items():
            (source / name).write_text(yaml.safe_dump(content), encoding="utf-8")
        command = [sys.executable, "-c", JUPYTER_BOOK, "build", "-W", "--keep-going", "-q", str(source)]
        if (build := subprocess.run(command, capture_output=True, text=True)).returncode:
            report = build.stderr.partition("Traceback")[0].strip() or build.stderr.strip()
            raise KugiriError(f"The book did not build. Mend what Sphinx reports:\n{report[-2000:]}")
        for name, chapter in chapters.items():
            download = notebooks.outside_a_clone(nbformat.writes(as_download(chapter)))
            (built / "_sources" / f"{name}.ipynb").write_text(download, encoding="utf-8")
        with rewriting(target, {path.relative_to(built).as_posix() for path in built.rglob("*") if path.is_file()}):
            shutil.copytree(built, target, dirs_exist_ok=True)
    return target / "index.html"


def as_download(chapter: Chapter) -> NotebookNode:
    """The notebook without progress bars and warnings, and with the parameters that draw its page again."""
    notebook = notebooks.read(chapter.executed)
    notebook.metadata.pop("papermill", None)
    notebook.cells = [cell for cell in notebook.cells if HIDDEN_CELLS.isdisjoint(cell.metadata.get("tags", []))]
    notebooks.set_parameters(notebook, chapter.parameters)
    for cell in notebook.cells:
        for key in ("papermill", "execution"):
            cell.metadata.pop(key, None)
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
    return notebook


def as_page(chapter: Chapter, results: Results) -> NotebookNode:
    """That notebook without this machine's paths, in MyST, and with links to each figure's records."""
    names = {
        key: Path(value).name if isinstance(value, str) and Path(value).exists() else value
        for key, value in chapter.parameters.items()
    }
    notebook = as_download(chapter._replace(parameters=names))
    notebook.cells = [cell for cell in notebook.cells if _belongs(cell, results)]
    for cell in notebook.cells:
        if cell.cell_type != "code":
            cell.source = notebooks.as_myst(cell.source)
            continue
        ours = [output for output in cell.outputs if "kugiri" in output.get("metadata", {})]
        for output in ours:
            if "image/png" in output.data:
                output.data = {"text/html": as_html(output.data, output.metadata)}
            elif "text/markdown" in output.data:
                output.data["text/markdown"] = notebooks.as_myst(output.data["text/markdown"])
        tables = [table for output in ours for table in output.metadata.kugiri.tables if table in results]
        if tables and "own-run" not in cell.metadata.get("tags", []):
            cell.outputs.append(new_output("display_data", {"text/html": _links(results.study, tables)}))
    return notebook


def _belongs(cell: NotebookNode, results: Results) -> bool:
    """Not a lone call whose experiment did not run, nor an account of our data on a page about the reader's."""
    if cell.cell_type == "code":
        return bool(cell.outputs) or not re.fullmatch(r"\w+\.\w+\(results\b[^\n]*", cell.source)
    return not ("our-data" in cell.metadata.get("tags", []) and on_own_data(results))


def _links(study: str, tables: list[str]) -> str:
    files = {**{f"{table}.csv": f"{table}.csv" for table in tables}, "commit and settings": PROVENANCE}
    links = [f'<a href="records/{study}/{html.escape(file)}">{html.escape(text)}</a>' for text, file in files.items()]
    return f'<p class="kugiri-records">Records: {" · ".join(links)}</p>'


def check_target(target: Path) -> None:
    """A folder of pages is ours alone, or new."""
    ours = manifest(target)
    may_replace(target, [] if ours or not target.is_dir() else [path.name for path in target.iterdir()], ours)
