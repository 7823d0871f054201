"""Reading users' tables. Every notebook reads through this, so all accept the same things."""

import csv
import math
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from kugiri._core.text import read_lines
from kugiri.errors import KugiriError

MAX_ROW_CHARACTERS = 100_000
SEPARATORS = "\t,;"
HEADER_WITHIN_LINES = 50


class MissingColumn(KugiriError):
    """For a caller that knows of another cure."""


def read_table_lines(path: str | Path, encoding: str) -> list[str]:
    lines = read_lines(path, encoding)
    if too_long := next((n for n, line in enumerate(lines, 1) if len(line) > MAX_ROW_CHARACTERS), None):
        raise KugiriError(f"{path}, line {too_long}, is over {MAX_ROW_CHARACTERS:,} characters long. Shorten it.")
    return lines


def read_table(
    path: str | Path, columns: Sequence[str], *, numbers: Sequence[str] = (), encoding: str = "utf-8"
) -> pd.DataFrame:
    """The named columns of a table as a spreadsheet saves it, indexed by line number.

    The header is the first line that holds all of `columns`, in any letter case, between tabs, commas or semicolons.
    Cells stay text, stripped of outer spaces, but for the columns in `numbers`. Empty rows are left out.
    """
    lines = read_table_lines(path, encoding)
    start, separator, header = _find_header(path, lines, columns)
    places = [header.index(column) for column in columns]
    rows: dict[int, list[Any]] = {}
    for line, cells in split_rows(path, lines, start, separator):
        if not any(cells) or [cell.lower() for cell in cells] == header:
            continue
        # In a row that is too long, what follows the wanted cells may have spilled out of one of them.
        if len(cells) <= max(places) or (len(cells) > len(header) and any(cells[max(places) + 1 :])):
            raise KugiriError(
                f"{path}, line {line}, has {len(cells)} cells where the header has {len(header)}. "
                f"Fill in what is missing, or put quotes around a cell that holds {separator!r}."
            )
        rows[line] = [
            parse_number(cells[place], f"{path}, line {line}: {column}") if column in numbers else cells[place]
            for column, place in zip(columns, places, strict=True)
        ]
    if not rows:
        raise KugiriError(f"{path} has a header and no rows. Add rows under it.")
    return pd.DataFrame(list(rows.values()), columns=list(columns), index=list(rows))


def parse_number(cell: str, where: str) -> float:
    """A finite number, with a decimal point or a decimal comma, in half- or full-width digits."""
    try:
        value = float(unicodedata.normalize("NFKC", cell).replace(",", ".").replace("−", "-"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise KugiriError(f'{where} is "{cell[:40]}", which is not a number. Write one such as 3.5, or remove the row.')
    return value


def _find_header(path: str | Path, lines: list[str], columns: Sequence[str]) -> tuple[int, str, list[str]]:
    candidates = [
        (number, separator, [cell.strip().lower() for cell in next(csv.reader([line], **_dialect(separator)), [])])
        for number, line in enumerate(lines[:HEADER_WITHIN_LINES], 1)
        for separator in SEPARATORS
    ]

    def merit(number: int, separator: str, cells: list[str]) -> tuple[int, bool]:
        # A space after the separator is prose: the row "Sentence, word and sign" is no better header than "sentence".
        return len(set(columns) & set(cells)), len(cells) > 1 and f"{separator} " not in lines[number - 1]

    best = max(candidates, key=lambda candidate: merit(*candidate))
    header = best[2]
    if missing := [column for column in columns if column not in header]:
        raise MissingColumn(
            f'{path} has no column "{missing[0]}" (it has: {", ".join(cell[:30] for cell in header[:10])}). '
            f"Rename the columns to {', '.join(columns)}."
        )
    if twice := [column for column in columns if header.count(column) > 1]:
        raise KugiriError(f'{path} has two columns named "{twice[0]}". Rename one of them.')
    return best


def split_rows(path: str | Path, lines: list[str], start: int, separator: str) -> list[tuple[int, list[str]]]:
    """The cells of the rows after the first `start` lines, each with its line number."""
    body = lines[start:]
    if separator == "\t" and not quoted_by_spreadsheet(body):
        return [(n, [cell.strip() for cell in line.split("\t")]) for n, line in enumerate(body, start + 1)]
    reader = csv.reader((line + "\n" for line in body), strict=True, **_dialect(separator))
    rows, line = [], start + 1
    try:
        for cells in reader:
            rows.append((line, [cell.strip() for cell in cells]))
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise KugiriError(
            f"{path}, line {line}, has a stray quote. Put the whole cell in quotes, and double the quotes inside it."
        ) from error
    return rows


def quoted_by_spreadsheet(lines: list[str]) -> bool:
    """A spreadsheet quotes every cell that holds a quote. In any other tab-separated file a quote is just text."""
    return '"' not in re.sub(r'(?:^|(?<=\t))"(?:[^"\t]|"")*"(?=\t|$)', "", "\n".join(lines), flags=re.MULTILINE)


def _dialect(separator: str) -> dict[str, Any]:
    return {"delimiter": separator, "skipinitialspace": separator != "\t"}
