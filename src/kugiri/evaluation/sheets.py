"""What the sheets that a reader fills in have in common."""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import pandas as pd

from kugiri._core.files import as_path, replacing
from kugiri.errors import KugiriError
from kugiri.evaluation.results import Results


def row_id(text: str) -> str:
    """It starts with a letter, so that a spreadsheet does not take it for a number."""
    return "r" + hashlib.sha256(text.encode()).hexdigest()[:10]


def finished_run(run: str | Path, study: str) -> Results:
    folder = as_path(run)
    return Results.load(folder / study if (folder / study).is_dir() else folder)


def write_sheet(rows: pd.DataFrame, questions: Sequence[str], sheet: str | Path) -> None:
    if (sheet := as_path(sheet)).exists():
        raise KugiriError(f"{sheet} exists, and may hold ratings. Choose another name.")
    # A spreadsheet would run a cell that opens with one of these as a formula.
    rows = rows.replace(r"^([=+\-@])", r"'\1", regex=True).assign(**dict.fromkeys(questions, ""))
    with replacing(sheet) as draft:
        rows.to_csv(draft, index=False, encoding="utf-8-sig")


def known_rows(
    filled: pd.DataFrame, known: Collection[str], sheet: str | Path
) -> Iterator[tuple[object, str, pd.Series]]:
    """Each row's line, id and cells. An id must be known, and stand once."""
    seen = set()
    for line, row in filled.iterrows():
        name = row["id"].lower()
        if name in seen:
            raise KugiriError(f'{sheet}, line {line}: the id "{row["id"]}" is on the sheet twice. Delete one.')
        if name not in known:
            raise KugiriError(
                f'{sheet}, line {line}: the id "{row["id"]}" is not of this run. Give the sheet\'s own run.'
            )
        seen.add(name)
        yield line, name, row
