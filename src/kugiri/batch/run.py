"""`kugiri run` and `kugiri book`: execute the notebooks, then render them."""

import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from kugiri._core.sources import NOTEBOOKS, PUBLISHED
from kugiri._core.validation import check_names
from kugiri.batch.execute import execute, was_executed
from kugiri.batch.render import check_target, render
from kugiri.errors import KugiriError
from kugiri.evaluation.records import PROVENANCE
from kugiri.studies.registry import BENCHMARKS, STUDIES, study


def parameters_by_study(names: Sequence[str], parameters: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """Each study takes the parameters that it has. All are checked here, before any study starts."""
    fields = {name: study(name).settings.model_fields for name in names}
    check_names(parameters, dict.fromkeys(field for known in fields.values() for field in known), "parameter")
    chosen = {name: {key: value for key, value in parameters.items() if key in fields[name]} for name in names}
    for name, values in chosen.items():
        settings = study(name).configure(values)
        if settings.records is None:
            study(name).plan(settings)
            study(name).earlier_records(settings)
        else:
            study(name).load(settings.records)
    return chosen


def run(names: Sequence[str], parameters: Mapping[str, Any], out: Path, notebooks: Path | None = None) -> Path:
    """Leave OUT/STUDY/ and OUT/STUDY.ipynb for each study, and the book of all that OUT holds in OUT/html."""
    if "out_dir" in parameters:
        raise KugiriError("`kugiri run` sets out_dir itself. Use --out.")
    chosen = parameters_by_study(names or STUDIES, {**parameters, "out_dir": str(out)})
    sources = {name: (notebooks or NOTEBOOKS) / f"{name}.ipynb" for name in chosen}
    for name, source in sources.items():
        if not source.is_file():
            raise KugiriError(f"There is no notebook {source}. `kugiri notebooks DIR` copies all of them out.")
        if (target := out / f"{name}.ipynb").exists() and not was_executed(target):
            raise KugiriError(f"The executed notebook would replace your {target}. Choose another folder with --out.")
    check_target(out / "html")
    for name, values in chosen.items():
        print(f"Running {name}", file=sys.stderr)
        execute(sources[name], out / f"{name}.ipynb", values)
    executed = {
        name: (out / f"{name}.ipynb", study(name).find(values.get("records") or out / name))
        for name, values in chosen.items()
    }
    return _render_folder(out, executed, out / "html")


def build_book(out: Path) -> Path:
    """Draw every chapter from its published records, into OUT/html."""
    check_target(out / "html")
    return _render_folder(PUBLISHED, {}, out / "html")


def _render_folder(records: Path, executed: Mapping[str, tuple[Path, Path]], target: Path) -> Path:
    """A chapter that was not just executed is drawn anew, since an older notebook may show other records."""
    chapters = dict(executed)
    with tempfile.TemporaryDirectory() as scratch:
        for name in STUDIES + BENCHMARKS:
            if name not in chapters and (records / name / PROVENANCE).exists():
                print(f"Drawing {name}", file=sys.stderr)
                chapters[name] = Path(scratch) / f"{name}.ipynb", records / name
                execute(NOTEBOOKS / f"{name}.ipynb", chapters[name][0], {"records": str(records / name)}, quiet=True)
        print("Rendering", file=sys.stderr)
        return render(chapters, target)
