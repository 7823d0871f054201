"""Rendering executed notebooks, with the pages around them, as a Jupyter Book."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Collection, Mapping
from pathlib import Path

import nbformat
import yaml

from kugiri._core.files import explained
from kugiri._core.ownership import manifest, may_replace, rewriting
from kugiri._core.sources import BOOK, PUBLISHED
from kugiri.batch import notebooks
from kugiri.batch.run import Chapter
from kugiri.book import library, overview, pages
from kugiri.book.origins import Origins
from kugiri.book.pages import CHECKS
from kugiri.errors import KugiriError
from kugiri.evaluation import Results
from kugiri.studies.registry import BENCHMARKS, STUDIES

JUPYTER_BOOK = "from jupyter_book.cli.main import main; main()"


def render(chapters: Mapping[str, Chapter], target: Path, *, force: bool = False) -> Path:
    """Returns the book's front page."""
    book, origins = {name: Results.load(it.records, items=False) for name, it in chapters.items()}, Origins()
    with tempfile.TemporaryDirectory() as scratch, explained(target):
        source, built = Path(scratch) / "book", Path(scratch) / "book/_build/html"
        shutil.copytree(
            BOOK, source, ignore=shutil.ignore_patterns("published", "_build"), copy_function=shutil.copyfile
        )
        written = _write_pages(chapters, book, origins, source)
        _configure(source, written, overview.announcement(book), origins)
        command = [sys.executable, "-c", JUPYTER_BOOK, "build", "-W", "--keep-going", "-q", str(source)]
        if (build := subprocess.run(command, capture_output=True, text=True)).returncode:
            report = build.stderr.partition("Traceback")[0].strip() or build.stderr.strip()
            raise KugiriError(f"The book did not build. Mend what Sphinx reports:\n{report[-2000:]}")
        manual = origins.address and f"{origins.address}/blob/{origins.revision}"
        for name, chapter in chapters.items():
            download = notebooks.outside_a_clone(nbformat.writes(pages.as_download(chapter, book[name])), manual)
            for page in {name, name + CHECKS} & {*written}:  # both offer the whole notebook
                (built / "_sources" / f"{page}.ipynb").write_text(download, encoding="utf-8")
        with rewriting(
            target, {path.relative_to(built).as_posix() for path in built.rglob("*") if path.is_file()}, force=force
        ):
            shutil.copytree(built, target, dirs_exist_ok=True)
    return target / "index.html"


def _write_pages(chapters: Mapping[str, Chapter], book: overview.Book, origins: Origins, source: Path) -> list[str]:
    """Returns the names of those that are notebooks."""
    extra, generated = source / "extra", source / "generated"
    extra.mkdir()
    generated.mkdir()
    published = {name for name, chapter in chapters.items() if chapter.records.parent == PUBLISHED}
    drawn: dict[str, nbformat.NotebookNode] = {}
    for name in STUDIES + BENCHMARKS:
        if name in chapters:
            drawn |= pages.as_pages(chapters[name], book[name], origins, published=name in published)
            book[name].save(extra / "records" / name)
        else:
            (source / f"{name}.md").write_text(overview.absent_chapter(name), encoding="utf-8")
    pages.link_sections(drawn)
    for name, page in drawn.items():
        pages.move_figures(name, page, extra)
        nbformat.write(page, source / f"{name}.ipynb")
    for name, text in {**overview.fragments(book, origins, published), "library": library.reference()}.items():
        (generated / f"{name}.md").write_text(text, encoding="utf-8")
    origins.copy_code(extra)
    return list(drawn)


def _configure(source: Path, written: Collection[str], announcement: str, origins: Origins) -> None:
    config, contents = (yaml.safe_load((source / name).read_bytes()) for name in ("_config.yml", "_toc.yml"))
    config["html"]["announcement"] = announcement
    if origins.address:
        config["repository"] = {"url": origins.address, "branch": origins.revision, "path_to_book": "book"}
        config["html"] |= {"use_repository_button": True, "use_issues_button": True}
        config["sphinx"]["config"]["html_theme_options"] = {"use_source_button": True}

    def entry(name: str) -> dict[str, object]:
        return {"file": name, "sections": [{"file": name + CHECKS}]} if name + CHECKS in written else {"file": name}

    between = contents["parts"][0]["chapters"]
    between[:] = [*map(entry, STUDIES), *between, *map(entry, BENCHMARKS)]
    for name, content in {"_config.yml": config, "_toc.yml": contents}.items():
        (source / name).write_text(yaml.safe_dump(content), encoding="utf-8")


def check_target(target: Path, *, force: bool = False) -> None:
    """A folder of pages is ours alone, or new."""
    ours = manifest(target)
    may_replace(
        target, [] if ours or not target.is_dir() else [path.name for path in target.iterdir()], ours, force=force
    )
