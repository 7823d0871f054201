"""Rendering executed notebooks, with the pages around them, as a Jupyter Book."""

import html
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

import nbformat
import yaml
from nbformat.v4 import new_output

from kugiri._core.files import explained
from kugiri._core.sources import BOOK
from kugiri.errors import KugiriError
from kugiri.evaluation.records import PROVENANCE, Records
from kugiri.studies import overview
from kugiri.studies.registry import BENCHMARKS, STUDIES

MANIFEST = ".kugiri-files"
JUPYTER_BOOK = "from jupyter_book.cli.main import main; main()"
HIDDEN_CELLS = {"injected-parameters", "papermill-error-cell-tag"}


def render(chapters: Mapping[str, tuple[Path, Path]], target: Path) -> Path:
    """Build the book from each study's executed notebook and its records' folder. Returns its front page."""
    records = {name: Records.load(folder, items=False) for name, (_, folder) in chapters.items()}
    with tempfile.TemporaryDirectory() as scratch, explained(target):
        source = Path(scratch) / "book"
        shutil.copytree(
            BOOK, source, ignore=shutil.ignore_patterns("published", "_build"), copy_function=shutil.copyfile
        )
        for name in STUDIES + BENCHMARKS:
            if name in chapters:
                nbformat.write(as_page(chapters[name][0], records[name]), source / f"{name}.ipynb")
                records[name].save(source / "extra" / "records" / name)
            else:
                (source / f"{name}.md").write_text(overview.absent_chapter(name), encoding="utf-8")
        (source / "generated").mkdir()
        for name, text in overview.fragments(records).items():
            (source / "generated" / f"{name}.md").write_text(text, encoding="utf-8")
        (source / "extra").mkdir(exist_ok=True)
        config = yaml.safe_load((source / "_config.yml").read_bytes())
        config["html"]["announcement"] = overview.announcement(records)
        (source / "_config.yml").write_text(yaml.safe_dump(config), encoding="utf-8")
        build = subprocess.run(
            [sys.executable, "-c", JUPYTER_BOOK, "build", "-W", "--keep-going", "-q", source],
            capture_output=True,
            text=True,
        )
        if build.returncode:
            report = build.stderr.partition("Traceback")[0].strip() or build.stderr.strip()
            raise KugiriError(f"The book did not build. Mend what Sphinx reports:\n{report[-2000:]}")
        _install(source / "_build" / "html", target)
    return target / "index.html"


def as_page(executed: Path, records: Records) -> nbformat.NotebookNode:
    """The notebook without progress bars, warnings and this machine's paths, with links to each figure's records."""
    notebook = nbformat.read(executed, as_version=4)
    notebook.metadata.pop("papermill", None)
    notebook.cells = [cell for cell in notebook.cells if HIDDEN_CELLS.isdisjoint(cell.metadata.get("tags", []))]
    for cell in notebook.cells:
        for key in ("papermill", "execution"):
            cell.metadata.pop(key, None)
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
            tables = [t for out in cell.outputs for t in out.get("metadata", {}).get("kugiri", {}).get("tables", [])]
            if present := [table for table in dict.fromkeys(tables) if table in records]:
                cell.outputs.append(new_output("display_data", {"text/html": _links(records.study, present)}))
    notebook.cells = [cell for cell in notebook.cells if not _shows_nothing(cell)]
    return notebook


def _shows_nothing(cell: nbformat.NotebookNode) -> bool:
    """A lone call that gave no output: a table or figure whose experiment did not run."""
    if cell.cell_type != "code" or cell.outputs:
        return False
    return re.fullmatch(r"\w+\.\w+\(results\b[^\n]*", cell.source) is not None


def _links(study: str, tables: list[str]) -> str:
    files = {**{f"{table}.csv": f"{table}.csv" for table in tables}, "commit and settings": PROVENANCE}
    links = [f'<a href="records/{study}/{html.escape(file)}">{html.escape(text)}</a>' for text, file in files.items()]
    return f'<p class="kugiri-records">Records: {" · ".join(links)}</p>'


def check_target(target: Path) -> None:
    if target.exists() and not (target / MANIFEST).exists() and (target.is_file() or any(target.iterdir())):
        raise KugiriError(f"{target} holds files that kugiri did not write. Move them, or choose another --out.")


def _install(built: Path, target: Path) -> None:
    """Replace the files of the last rendering, which its manifest lists, and no others."""
    files = {path.relative_to(built).as_posix() for path in built.rglob("*") if path.is_file()}
    manifest = target / MANIFEST
    earlier = set(manifest.read_text(encoding="utf-8").splitlines()) if manifest.exists() else set()
    target.mkdir(parents=True, exist_ok=True)
    manifest.write_text("\n".join(sorted(files | earlier)), encoding="utf-8")
    shutil.copytree(built, target, dirs_exist_ok=True)
    for name in earlier - files:
        if (target / name).resolve().is_relative_to(target.resolve()):
            (target / name).unlink(missing_ok=True)
    manifest.write_text("\n".join(sorted(files)), encoding="utf-8")
