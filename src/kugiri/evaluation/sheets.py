"""What the sheets that a reader fills in have in common."""

import codecs
import hashlib
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import pandas as pd

from kugiri._core.files import as_path, replacing
from kugiri.data.spreadsheets import as_csv
from kugiri.errors import KugiriError
from kugiri.evaluation.results import Results


def row_id(text: str) -> str:
    """It starts with a letter, so that a spreadsheet does not take it for a number."""
    return "r" + hashlib.sha256(text.encode()).hexdigest()[:10]


def finished_run(run: str | Path, study: str) -> Results:
    folder = as_path(run)
    return Results.load(folder / study if (folder / study).is_dir() else folder)


def write_sheet(rows: pd.DataFrame, questions: Sequence[str], sheet: str | Path) -> None:
    sheet = as_path(sheet)
    if sheet.exists():
        raise KugiriError(f"{sheet} exists, and may hold ratings. Choose another name.")
    with replacing(sheet) as draft:  # the mark tells Excel that it is UTF-8
        draft.write_bytes(codecs.BOM_UTF8 + as_csv(rows.assign(**dict.fromkeys(questions, ""))))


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
