"""Writing CSV that a spreadsheet opens as it is: text stays text, and is never run as a formula."""

import re
from typing import Any

import pandas as pd

# Text that has the mark already gets one more, so that taking one off always gives the original. A number needs none.
_FORMULA = re.compile(r"(?!-?[\d.]+(?:e[+-]?\d+)?\Z)'*\s*[=+\-@＝＋－＠\t\r]")
_MARK = "'"


def as_csv(frame: pd.DataFrame, **options: Any) -> bytes:
    """UTF-8, with a ' before any text that opens as a formula does."""
    text_columns = frame.select_dtypes(exclude=["number", "bool"])
    marked = frame.assign(**{str(name): cells.map(_marked) for name, cells in text_columns.items()})
    return marked.to_csv(index=False, lineterminator="\n", **options).encode(errors="backslashreplace")


def _marked(cell: Any) -> Any:
    return _MARK + cell if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unmarked(cell: str) -> str:
    """The text that `as_csv` was given."""
    return cell[1:] if cell.startswith(_MARK) and _FORMULA.match(cell[1:]) else cell
