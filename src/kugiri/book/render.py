"""Rendering executed notebooks as a Jupyter Book: the whole book, or the reports of a reader's run."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import nbformat
import yaml
from nbformat import NotebookNode

from kugiri._core.files import explained
from kugiri._core.ownership import manifest, may_replace, rewriting
from kugiri._core.sources import BOOK, PUBLISHED
from kugiri.batch import notebooks
from kugiri.batch.run import Chapter
from kugiri.book import pages
from kugiri.book.origins import repository
from kugiri.book.pages import CHECKS
from kugiri.data.catalogue import catalogue
from kugiri.errors import KugiriError
from kugiri.evaluation import Results
from kugiri.studies.registry import BENCHMARKS, STUDIES

JUPYTER_BOOK = "from jupyter_book.cli.main import main; main()"
SCORE_TABLES = "metrics", "summary", "gains", "claims", "reasons"


def render(chapters: Mapping[str, Chapter], target: Path, front: Path | None = None, *, force: bool = False) -> None:
    """With the executed notebook of the `front` page it is the whole book, and otherwise the chapters alone."""
    print("Rendering", file=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch, explained(target):
        source = Path(scratch) / "book"
        ignored = shutil.ignore_patterns("published", "_build")
        shutil.copytree(BOOK, source, ignore=ignored, copy_function=shutil.copyfile)
        written = _write_pages(chapters, front, source)
        _write_generated(source, list(chapters), is_whole=front is not None)
        _configure(source, written, is_whole=front is not None)
        built = _build(source)
        for name, chapter in chapters.items():
            for page in {name, name + CHECKS} & {*written}:  # both offer the whole notebook
                (built / "_sources" / f"{page}.ipynb").write_text(_download(chapter), encoding="utf-8")
        files = {path.relative_to(built).as_posix() for path in built.rglob("*") if path.is_file()}
        with rewriting(target, files, force=force):
            shutil.copytree(built, target, dirs_exist_ok=True)


def _write_pages(chapters: Mapping[str, Chapter], front: Path | None, source: Path) -> list[str]:
    """Returns their names."""
    book = {name: Results.load(chapter.records, items=False) for name, chapter in chapters.items()}
    drawn: dict[str, NotebookNode] = {}
    for name, chapter in chapters.items():
        known = book[name].provenance[book[name].first_experiment]
        is_published = chapter.records.parent == PUBLISHED
        # The records' own parameters, which hold no folder of this machine.
        parameters = {**known["parameters"], "profile": known["profile"], "records": None, "out_dir": None}
        notebook = pages.tidied(chapter.executed, parameters)
        if not is_published:
            notebook = notebooks.as_report(notebook, own_data=known["own_data"])
        if front:
            notebook.cells = [cell for cell in notebook.cells if "report-only" not in notebooks.tags_of(cell)]
        if known["own_data"]:  # its other tables may hold its words
            book[name].tables = {table: rows for table, rows in book[name].tables.items() if table in SCORE_TABLES}
        book[name].save(source / "extra" / "records" / name)
        drawn |= pages.as_pages(name, notebook, book, published=is_published)
    documents = []
    if front:
        drawn |= pages.as_pages("index", pages.tidied(front, {}), book, published=True)
        documents = [path.relative_to(source).with_suffix("").as_posix() for path in source.rglob("*.md")]
    pages.link_sections(drawn, documents)
    for name, page in drawn.items():
        pages.move_figures(name, page, source / "extra")
        nbformat.write(page, source / f"{name}.ipynb")
    return list(drawn)


def _write_generated(source: Path, studies: list[str], *, is_whole: bool) -> None:
    """The Markdown that the pages include, or a run's list of its reports."""
    if not is_whole:
        links = "".join(f"- {{doc}}`{name}`\n" for name in studies)
        (source / "index.md").write_text(f"# Your run\n\n{links}", encoding="utf-8")
        return
    data_sets = [
        f"- **`{name}`**: {entry.title}. {entry.note}\n  - Credit: {entry.credit}.\n  - Licence: {entry.licence}.\n"
        for name, entry in catalogue().items()
    ]
    clone = f"```text\ngit clone {repository()} kugiri && cd kugiri\n```\n" if repository() else ""
    (source / "generated").mkdir()
    for name, text in {"data_sets": "".join(data_sets), "clone": clone}.items():
        (source / "generated" / f"{name}.md").write_text(text, encoding="utf-8")


def _configure(source: Path, written: Collection[str], *, is_whole: bool) -> None:
    config = yaml.safe_load((source / "_config.yml").read_bytes())
    contents = yaml.safe_load((source / "_toc.yml").read_bytes())
    if is_whole and repository():
        config["repository"] = {"url": repository(), "branch": _revision(), "path_to_book": "book"}
        config["html"] |= {"use_repository_button": True, "use_issues_button": True}
        config["sphinx"]["config"]["html_theme_options"] = {"use_source_button": True}

    def entries(names: Collection[str]) -> list[dict[str, Any]]:
        return [
            {"file": name, "sections": [{"file": name + CHECKS}]} if name + CHECKS in written else {"file": name}
            for name in names
            if name in written
        ]

    if is_whole:
        between = contents["parts"][0]["chapters"]
        between[:] = [*entries(STUDIES), *between, *entries(BENCHMARKS)]
    else:
        contents["parts"] = [{"chapters": [*entries(STUDIES + BENCHMARKS), {"file": "references"}]}]
    for name, content in {"_config.yml": config, "_toc.yml": contents}.items():
        (source / name).write_text(yaml.safe_dump(content), encoding="utf-8")


def _revision() -> str:
    return os.environ.get("GITHUB_SHA", "HEAD")


def _build(source: Path) -> Path:
    command = [sys.executable, "-c", JUPYTER_BOOK, "build", "-W", "--keep-going", "-q", str(source)]
    build = subprocess.run(command, capture_output=True, text=True)
    if build.returncode:
        report = build.stderr.partition("Traceback")[0].strip() or build.stderr.strip()
        raise KugiriError(f"The book did not build. Mend what Sphinx reports:\n{report[-2000:]}")
    return source / "_build" / "html"


def _download(chapter: Chapter) -> str:
    """The notebook with the parameters that draw its page again."""
    notebook = pages.tidied(chapter.executed, chapter.parameters)
    for cell in notebook.cells:
        cell.metadata.pop("records", None)
    online = repository() and f"{repository()}/blob/{_revision()}"
    return notebooks.outside_a_clone(nbformat.writes(notebook), online)


def check_target(target: Path, *, force: bool = False) -> None:
    """A folder of pages is ours alone, or new."""
    ours = manifest(target)
    present = [path.name for path in target.iterdir()] if target.is_dir() and not ours else []
    may_replace(target, present, ours, force=force)
