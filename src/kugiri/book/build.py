"""`kugiri run` and `kugiri book`: execute the notebooks, then render them."""

import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from kugiri._core.ownership import locked, manifest, may_replace, write_files
from kugiri._core.sources import NOTEBOOKS
from kugiri.batch import notebooks
from kugiri.batch.execute import execute, was_executed
from kugiri.batch.run import Chapter, run
from kugiri.book.pdf import PDF, chromium
from kugiri.book.render import check_target, render
from kugiri.errors import KugiriError
from kugiri.evaluation.records import PROVENANCE
from kugiri.studies.registry import BENCHMARKS, STUDIES, design


def run_and_render(
    names: Sequence[str], parameters: Mapping[str, Any], out: Path, copies: Path | None = None, *, force: bool = False
) -> Path:
    """Run the studies into OUT, and render all that it then holds into OUT/html. Returns the page to open."""
    check_target(out / "html", force=force)
    chapters = run(names, parameters, out, copies, force=force)
    page = f"{names[0]}.html" if len(chapters) == 1 else "index.html"
    with locked(out), tempfile.TemporaryDirectory() as scratch:  # another run may be adding records, or rendering them
        for name in STUDIES + BENCHMARKS:
            if name not in chapters and (out / name / PROVENANCE).exists():
                chapters[name] = _drawn(name, str(out.absolute()), Path(scratch))
        render(chapters, out / "html", force=force)
    return out / "html" / page


def build_book(out: Path, *, pdf: bool = False, force: bool = False) -> Path:
    """Draw every chapter from its published records, into OUT/html and, with `pdf`, into OUT/kugiri.pdf."""
    check_target(out / "html", force=force)
    if pdf:
        may_replace(out, [PDF], manifest(out), force=force)
        chromium()
    if not force and any(was_executed(out / f"{name}.ipynb") for name in STUDIES + BENCHMARKS):
        raise KugiriError(f"{out} holds the pages of a run. Choose another output folder, or use --force.")
    with tempfile.TemporaryDirectory() as scratch:
        chapters = {name: _drawn(name, "published", Path(scratch)) for name in STUDIES + BENCHMARKS}
        front = Path(scratch) / "index.ipynb"
        execute(notebooks.read(NOTEBOOKS / front.name), front, {}, quiet=True)
        render(chapters, out / "html", front, pdf=pdf, force=force)
    if pdf:
        write_files(out, {PDF: (out / "html" / PDF).read_bytes()}, force=force)
    return out / "html" / "index.html"


def _drawn(name: str, records: str, scratch: Path) -> Chapter:
    """A chapter from stored records. An older executed notebook may show other ones."""
    print(f"Drawing {name}", file=sys.stderr)
    chapter = Chapter(scratch / f"{name}.ipynb", design(name).find(records), {"records": records})
    notebook = notebooks.read(NOTEBOOKS / f"{name}.ipynb")
    if records != "published":
        own_data = any(known["own_data"] for known in design(name).load(records).provenance.values())
        notebook = notebooks.as_report(notebook, own_data=own_data)
    execute(notebook, chapter.executed, chapter.parameters, quiet=True)
    return chapter
