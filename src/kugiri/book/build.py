"""`kugiri run` and `kugiri book`: execute the notebooks, then render them."""

import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from kugiri._core.ownership import locked
from kugiri._core.sources import NOTEBOOKS
from kugiri.batch.execute import execute, was_executed
from kugiri.batch.run import Chapter, run
from kugiri.book.render import check_target, render
from kugiri.errors import KugiriError
from kugiri.evaluation.records import PROVENANCE
from kugiri.studies.registry import BENCHMARKS, STUDIES, design


def run_and_render(
    names: Sequence[str], parameters: Mapping[str, Any], out: Path, copies: Path | None = None, *, force: bool = False
) -> Path:
    """Run the studies into OUT, and render all that it then holds into OUT/html."""
    check_target(out / "html", force=force)
    chapters = run(names, parameters, out, copies, force=force)
    with locked(out):  # another run may be adding records, or rendering them
        return _render_folder(str(out.absolute()), chapters, out / "html", force)


def build_book(out: Path, *, force: bool = False) -> Path:
    """Draw every chapter from its published records, into OUT/html."""
    check_target(out / "html", force=force)
    if not force and any(was_executed(out / f"{name}.ipynb") for name in STUDIES + BENCHMARKS):
        raise KugiriError(f"{out} holds the pages of a run. Choose another output folder, or use --force.")
    return _render_folder("published", {}, out / "html", force)


def _render_folder(records: str, executed: Mapping[str, Chapter], target: Path, force: bool) -> Path:
    """A chapter that was not just executed is drawn anew, since an older notebook may show other records."""
    chapters = dict(executed)
    with tempfile.TemporaryDirectory() as scratch:
        for name in STUDIES + BENCHMARKS:
            folder = design(name).find(records)
            if name not in chapters and folder.name == name and (folder / PROVENANCE).exists():
                print(f"Drawing {name}", file=sys.stderr)
                chapters[name] = Chapter(Path(scratch) / f"{name}.ipynb", folder, {"records": records})
                execute(NOTEBOOKS / f"{name}.ipynb", chapters[name].executed, {"records": records}, quiet=True)
        print("Rendering", file=sys.stderr)
        return render(chapters, target, force=force)
