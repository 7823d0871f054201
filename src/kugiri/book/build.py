"""`kugiri run` and `kugiri book`: execute the notebooks, then render them."""

import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from kugiri._core.sources import NOTEBOOKS
from kugiri.batch.execute import execute
from kugiri.batch.run import Chapter, run
from kugiri.book.render import check_target, render
from kugiri.evaluation.records import PROVENANCE
from kugiri.studies.registry import BENCHMARKS, STUDIES, design


def run_and_render(names: Sequence[str], parameters: Mapping[str, Any], out: Path, copies: Path | None = None) -> Path:
    """Run the studies into OUT, and render all that it then holds into OUT/html."""
    check_target(out / "html")
    chapters = run(names, parameters, out, copies)
    return _render_folder(str(out.absolute()), chapters, out / "html")


def build_book(out: Path) -> Path:
    """Draw every chapter from its published records, into OUT/html."""
    check_target(out / "html")
    return _render_folder("published", {}, out / "html")


def _render_folder(records: str, executed: Mapping[str, Chapter], target: Path) -> Path:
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
        return render(chapters, target)
