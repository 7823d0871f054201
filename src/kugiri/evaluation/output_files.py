"""Reading the outputs that another program wrote: a line for each item, a column, or a table with the items' keys."""

import csv
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from kugiri._core.text import read_lines
from kugiri.data.spreadsheets import unmarked
from kugiri.data.tables import (
    HEADER_WITHIN_LINES,
    SEPARATORS,
    parse_number,
    quoted_by_spreadsheet,
    read_table,
    split_rows,
)
from kugiri.errors import KugiriError
from kugiri.evaluation.task import Items, ItemSet, Task

COLUMNS = ["dataset", "item", "output"]
MISSING = ("", "nan", "na", "none")  # as programs write a similarity that they lack
_HEADER = re.compile(
    r"(\w+[ _])?(output|translation|hyp|hypothes[ie]|prediction|paraphrase|similarity|score)s?"
    r"|en|english|text|sentence",
    re.IGNORECASE,
)
_LABEL = re.compile(r"[^\W\d][\w-]*( [\w-]+){0,2}")  # what any other header might look like

Cell = tuple[int, str]  # with its line


def system_of_file(path: Path, tasks: Sequence[Task], encoding: str) -> Callable[..., Callable[[Items], list[Any]]]:
    sets = [items for task in tasks for items in task.sets if items.split == "test"]
    task = tasks[0]
    try:
        lines = read_lines(path, encoding)
    except KugiriError as error:
        if isinstance(error.__cause__, UnicodeError):
            raise KugiriError(f"{path} is not {encoding} text. Give its encoding, as in --encoding utf-16.") from error
        raise
    has_keys = any(all(column in line.lower() for column in COLUMNS) for line in lines[:HEADER_WITHIN_LINES])
    if has_keys or len(sets) > 1:
        cells = _by_keys(path, sets, encoding)
    else:
        cells = {sets[0].name: _in_order(path, _column(path, lines), sets[0])}

    def output(line: int, cell: str) -> Any:
        if not task.numeric:
            return cell
        return None if cell.lower() in MISSING else parse_number(cell, f"{path}, line {line}")

    outputs = {name: [output(*cell) for cell in own] for name, own in cells.items()}
    return lambda train, seed: lambda items: outputs[items.dataset]


def _column(path: Path, lines: list[str]) -> list[Cell]:
    """Each line's text, without the quotes and the empty cells that a spreadsheet or a CSV writer puts around it."""
    filled = [line for line in lines if line.strip()]
    if all(line.endswith((",", ";")) for line in filled):
        lines = [line.rstrip(filled[0][-1]) for line in lines]
    lines = [line.rstrip("\t") for line in lines]
    if _has_columns(path, lines):
        raise KugiriError(
            f"{path} has several columns. Give the outputs alone, or the columns dataset, item and output."
        )
    lines = [line.replace("\t", " ") for line in lines]
    # In a text file, a line in quotes may be a quotation. It is a cell only if no comma stands outside quotes.
    with_marks = [line for line in lines if "," in line or '""' in line]
    all_quoted = with_marks and all(line.startswith('"') for line in with_marks)
    if (all_quoted or path.suffix.lower() in (".csv", ".tsv")) and quoted_by_spreadsheet(lines):
        return [(number, "".join(cells)) for number, cells in split_rows(path, lines, 0, "\t")]
    return list(enumerate(map(str.strip, lines), 1))


def _has_columns(path: Path, lines: list[str]) -> bool:
    """Whether every row has the same number of cells, and several. A number may have a decimal comma, though."""
    filled = [line for line in lines if line.strip()]
    if all(re.fullmatch(r"[-\d]+,\d+", line.strip()) for line in filled[1:]):
        return len(filled) > 2 and all(line.startswith(f"{at},") for at, line in enumerate(filled))
    for separator in SEPARATORS if path.suffix.lower() == ".csv" else "\t":
        widths = {len(next(csv.reader([line], delimiter=separator))) for line in filled}
        if len(widths) == 1 and widths != {1}:
            return True
    return False


def _in_order(path: Path, cells: list[Cell], items: ItemSet) -> list[Cell]:
    """An empty line is an empty output, so a header is never told by the count of lines alone."""
    size = len(items.items)
    first = cells[0][1]
    spare = max(len(cells) - size, 1)  # a title may stand above the header
    headers = [at for at, (_, text) in enumerate(cells[:spare]) if _HEADER.fullmatch(text)]
    if headers:
        cells = cells[headers[0] + 1 :]
    elif len(cells) > size and (first == "0" or _LABEL.fullmatch(first)):
        raise KugiriError(
            f'{path} has {len(cells):,} lines for {size:,} items, so its first line, "{first}", may be a header. '
            "If it is, name it output. If not, delete the lines after the last output."
        )
    if len(cells) < size or any(text for _, text in cells[size:]):
        raise KugiriError(
            f"{path} has {len(cells):,} lines, and {items.name} has {size:,} items. Give one line for each item, "
            "even for an empty output, and no other. Use the profile and parameters that `kugiri items` had."
        )
    return cells[:size]


def _by_keys(path: Path, sets: Sequence[ItemSet], encoding: str) -> dict[str, list[Cell]]:
    found: dict[tuple[str, float], Cell] = {}
    wanted = dict.fromkeys((items.name, place) for items in sets for place in items.places)
    for line, dataset, item, output in read_table(path, COLUMNS, numbers=["item"], encoding=encoding).itertuples():
        key = unmarked(dataset), item
        if key in found or key not in wanted:
            fault = "stands twice" if key in found else "is not among the test items"
            raise KugiriError(f'{path}, line {line}: item {item:g} of "{dataset}" {fault}. Give each row of test.csv.')
        found[key] = line, unmarked(output)
    missing = [key for key in wanted if key not in found]
    if missing:
        dataset, item = missing[0]
        raise KugiriError(
            f"{path} lacks {len(missing):,} of the test items, such as item {item} of {dataset}. Give a row for each."
        )
    return {items.name: [found[items.name, place] for place in items.places] for items in sets}
