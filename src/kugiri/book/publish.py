"""`kugiri publish`: putting a run's records where the book is drawn from."""

from pathlib import Path

from kugiri._core.files import replacing
from kugiri._core.ownership import remove
from kugiri._core.sources import IN_CHECKOUT, PUBLISHED
from kugiri.book import readme
from kugiri.errors import KugiriError
from kugiri.evaluation.records import PROVENANCE
from kugiri.evaluation.results import NUMBERS, Results
from kugiri.studies.registry import BENCHMARKS, STUDIES, design


def publish(run: Path, published: Path = PUBLISHED) -> list[str]:
    """Put a run's experiments in place of the published ones of the same names. Returns a line on each."""
    if published == PUBLISHED and not IN_CHECKOUT:
        raise KugiriError("Publishing writes into the project's own book. Run it in a clone of the repository.")
    names = [name for name in STUDIES + BENCHMARKS if (run / name / PROVENANCE).exists()]
    if not names:
        raise KugiriError(f"{run} holds no study's records. Give the folder that `kugiri run --out` wrote.")
    given = {name: design(name).load(run / name) for name in names}
    if any("beside" in known for records in given.values() for known in records.provenance.values()):
        raise KugiriError(f"{run} holds scores beside stored records. Give what `kugiri run` computed.")
    report = []
    for name, records in given.items():
        folder = published / name
        earlier = Results.load(folder) if (folder / PROVENANCE).exists() else Results(name)
        design(name).save(earlier.updated(records), folder)
        if "main" in records.provenance:
            _publish_numbers(name, run / name, folder)
        for experiment, known in records.provenance.items():
            doubts = ["on your data"] * known["own_data"] + ["not from a clean commit"] * (not known["clean"])
            report.append(f"{name}/{experiment}: {', '.join([known['profile'], *doubts])}")
    readme.write(published)
    return report


def _publish_numbers(name: str, run: Path, folder: Path) -> None:
    """What each item earned the headline systems. It has no text, and chrF's counts would take too much room."""
    if (rows := Results.load(run).numbers(run)).empty:
        remove(folder, [NUMBERS])
        return
    numbers = rows.select_dtypes("number").filter(regex="^(?!chrf)").round(6)
    kept = rows[["dataset", "system"]].join(numbers)[rows.system.isin(design(name).headline)]
    with replacing(folder / NUMBERS) as draft:
        kept.to_csv(draft, index=False, float_format="%.8g", lineterminator="\n", compression="xz")
