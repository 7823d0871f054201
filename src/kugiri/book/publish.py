"""`kugiri publish`: putting a run's records where the book is drawn from."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from kugiri._core.files import replacing
from kugiri._core.ownership import remove
from kugiri._core.sources import IN_CHECKOUT, PUBLISHED
from kugiri.errors import KugiriError
from kugiri.evaluation.agreement import MACHINE
from kugiri.evaluation.records import PROVENANCE
from kugiri.evaluation.results import NUMBERS, Results
from kugiri.studies.registry import BENCHMARKS, STUDIES, design


def publish(run: Path, published: Path = PUBLISHED, *, force: bool = False) -> list[str]:
    """Put a run's experiments in place of the published ones of the same names. Returns a line on each.

    An experiment that the study no longer has is dropped. Unless all of them are fit for the book, nothing is written.
    """
    if published == PUBLISHED and not IN_CHECKOUT:
        raise KugiriError("Publishing writes into the project's own book. Run it in a clone of the repository.")
    names = [name for name in STUDIES + BENCHMARKS if (run / name / PROVENANCE).exists()]
    if not names:
        raise KugiriError(f"{run} holds no study's records. Give the folder that `kugiri run --out` wrote.")
    given = {name: design(name).load(run / name) for name in names}
    report = []
    for name, records in given.items():
        for experiment, known in records.provenance.items():
            if "beside" in known:
                raise KugiriError(f"{run} holds scores beside stored records. Give what `kugiri run` computed.")
            if known["own_data"]:
                raise KugiriError(f"{name}/{experiment} ran on your own data, whose words its tables may hold.")
            doubts = ", ".join(_departures(name, known))
            if doubts and not force:
                raise KugiriError(
                    f"{name}/{experiment} is not the book's run: it has {doubts}. Run it with --profile paper alone, "
                    "from a clean commit, or publish it with --force."
                )
            report.append(f"{name}/{experiment}: {doubts or 'paper'}")
    for name, records in given.items():
        folder = published / name
        earlier = Results.load(folder) if (folder / PROVENANCE).exists() else Results(name)
        design(name).save(earlier.updated(records).select(design(name).experiments), folder)
        if "main" in records.provenance:
            _publish_numbers(name, run / name, folder)
    return report


def _departures(name: str, known: Mapping[str, Any]) -> Iterator[str]:
    chosen = design(name)
    if known["profile"] != "paper":
        yield f"the {known['profile']} profile"
    usual = chosen.portable(chosen.configure({"profile": known["profile"]}))
    for parameter, value in known["parameters"].items():
        if value != usual.get(parameter, value) and parameter not in (*MACHINE, *chosen.other_files):
            yield f"{parameter} = {value!r}"
    if any(system["added"] for system in known["systems"]):
        yield "an added system"
    if not known["clean"]:
        yield "code that is not committed"


def _publish_numbers(name: str, run: Path, folder: Path) -> None:
    """What each item earned the headline systems. It has no text, and chrF's counts would take too much room."""
    results = Results.load(run)
    rows = results.numbers(run)
    if rows.empty:
        remove(folder, [NUMBERS])
        return
    numbers = rows.select_dtypes("number").filter(regex="^(?!chrf)").round(6)
    kept = rows[["dataset", "system"]].join(numbers)
    kept = kept[rows.system.isin(design(name).headline) & rows.seed.isin(results.settings()["seeds"])]
    with replacing(folder / NUMBERS) as draft:
        kept.to_csv(draft, index=False, float_format="%.8g", lineterminator="\n", compression="xz")
