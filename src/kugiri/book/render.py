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
from nbformat.v4 import new_markdown_cell

from kugiri._core.files import explained
from kugiri._core.ownership import manifest, may_replace, rewriting
from kugiri._core.sources import BOOK, PUBLISHED
from kugiri.batch import notebooks
from kugiri.batch.run import Chapter
from kugiri.book import pages
from kugiri.book.origins import PAPERS, list_of_records, repository
from kugiri.book.pages import CHECKS
from kugiri.book.pdf import PDF, printed
from kugiri.data import published
from kugiri.data.catalogue import catalogue
from kugiri.errors import KugiriError
from kugiri.evaluation import Results
from kugiri.evaluation.results import NUMBERS, quantity_of
from kugiri.studies.registry import BENCHMARKS, STUDIES, design

JUPYTER_BOOK = "from jupyter_book.cli.main import main; main()"
SCORE_TABLES = "metrics", "summary", "gains", "claims", "reasons"
TO_THE_PDF = (
    f'<p class="kugiri-pdf">To print or cite: <a href="{PDF}">the findings and the chapters as one PDF</a>.</p>'
)


def render(
    chapters: Mapping[str, Chapter], target: Path, front: Path | None = None, *, pdf: bool = False, force: bool = False
) -> None:
    """With the executed notebook of the `front` page it is the whole book, and otherwise the chapters alone."""
    print("Rendering", file=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch, explained(target):
        source = Path(scratch) / "book"
        ignored = shutil.ignore_patterns("published", "_build")
        shutil.copytree(BOOK, source, ignore=ignored, copy_function=shutil.copyfile)
        written = _write_pages(chapters, front, source, pdf=pdf)
        _write_generated(source, list(chapters), is_whole=front is not None)
        _configure(source, written, is_whole=front is not None)
        built = _build(source)
        for name, chapter in chapters.items():
            for page in {name, name + CHECKS} & {*written}:  # both offer the whole notebook
                (built / "_sources" / f"{page}.ipynb").write_text(_download(chapter), encoding="utf-8")
        if pdf:
            print("Printing", file=sys.stderr)
            (built / PDF).write_bytes(printed(built))
        files = {path.relative_to(built).as_posix() for path in built.rglob("*") if path.is_file()}
        with rewriting(target, files, force=force):
            shutil.copytree(built, target, dirs_exist_ok=True)


def _write_pages(chapters: Mapping[str, Chapter], front: Path | None, source: Path, *, pdf: bool) -> list[str]:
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
        records = source / "extra" / "records" / name
        _with_text(book[name]).save(records)
        if is_published and (chapter.records / NUMBERS).exists():
            shutil.copyfile(chapter.records / NUMBERS, records / NUMBERS)
        for title, page in pages.as_pages(name, notebook, book, published=is_published).items():
            page.cells.append(new_markdown_cell(list_of_records(records)))
            drawn[title] = page
    shutil.copyfile(published.FILE, source / "extra" / "records" / PAPERS)
    documents = []
    if front:
        drawn |= pages.as_pages("index", pages.tidied(front, {}), book, published=True)
        if pdf:
            drawn["index"].cells.insert(1, new_markdown_cell(TO_THE_PDF))
        documents = [path.relative_to(source).with_suffix("").as_posix() for path in source.rglob("*.md")]
    pages.link_claims(drawn, {name: design(name).claims for name in chapters})
    pages.link_sections(drawn, documents)
    for name, page in drawn.items():
        pages.move_figures(name, page, source / "extra")
        nbformat.write(page, source / f"{name}.ipynb")
    return list(drawn)


def _with_text(results: Results) -> Results:
    """Beside each score and each gain stands its `text`, in the page's rounding and unit."""
    for name in results.tables.keys() & {"summary", "gains"}:
        rows = results.tables[name]
        results.tables[name] = rows.assign(text=[str(quantity_of(row)) for row in rows.to_dict("records")])
    return results


def where_the_source_is() -> str:
    if not repository():
        return "This copy of the book has no address for its source. Use the folder that it was built from."
    return f"The source is at <{repository()}>.\n\n```text\ngit clone {repository()} kugiri && cd kugiri\n```"


def _write_generated(source: Path, studies: list[str], *, is_whole: bool) -> None:
    """What takes the place of a comment in two pages, or a run's list of its reports."""
    if not is_whole:
        links = "".join(f"- {{doc}}`{name}`\n" for name in studies)
        (source / "index.md").write_text(f"# Your run\n\n{links}", encoding="utf-8")
        return
    data_sets = [
        f"- **`{name}`**: {entry.title}. {entry.note}\n  - Credit: {entry.credit}.\n  - Licence: {entry.licence}.\n"
        for name, entry in catalogue().items()
    ]
    for name, text in {"data.md": "".join(data_sets), "manual/install.md": where_the_source_is()}.items():
        page = (source / name).read_text(encoding="utf-8")
        (source / name).write_text(page.replace("<!-- Filled in by `kugiri book`. -->", text), encoding="utf-8")


def _configure(source: Path, written: Collection[str], *, is_whole: bool) -> None:
    config = yaml.safe_load((source / "_config.yml").read_bytes())
    contents = yaml.safe_load((source / "_toc.yml").read_bytes())
    if is_whole and repository():
        config["repository"] = {"url": repository(), "branch": _revision(), "path_to_book": "book"}
        config["html"] |= {"use_repository_button": True, "use_issues_button": True}
        config["sphinx"]["config"]["html_theme_options"] = {"use_source_button": True, "repository_provider": "github"}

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
