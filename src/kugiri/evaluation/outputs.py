"""Checking what a system gave, whether a function returned it or another program wrote it to a file."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from kugiri._core.text import read_lines
from kugiri.data.tables import parse_number, read_table
from kugiri.errors import KugiriError
from kugiri.evaluation.task import Items, ItemSet, Task

COLUMNS = ["dataset", "item", "output"]
MISSING = ("", "nan", "na", "none")  # as programs write a similarity that they lack


def as_columns(outputs: Any, items: ItemSet, task: Task) -> dict[str, list[Any]]:
    """`outputs` is a list, or a data frame that has `output` among its columns."""
    if isinstance(outputs, pd.DataFrame) and "output" in outputs:
        columns = {str(name): outputs[name].tolist() for name in outputs}
    elif isinstance(outputs, Iterable) and not isinstance(outputs, str | Mapping | set | pd.DataFrame):
        columns = {"output": outputs.tolist() if hasattr(outputs, "tolist") else list(outputs)}
    else:
        raise KugiriError(f"it gave a {type(outputs).__name__}. Return a list, with an output for each item.")
    if (given := len(columns["output"])) != len(items.items):
        raise KugiriError(
            f"it gave {given:,} outputs for the {len(items.items):,} items of {items.name}. Return one for each."
        )
    if task.categorical:
        columns["output"] = _numbered(columns["output"])
    check = _as_number if task.numeric else _as_text
    checked = [check(output, task.may_skip) for output in columns["output"]]
    if None in checked:
        at, wanted = checked.index(None), "a finite number" if task.numeric else "a string, or None"
        raise KugiriError(
            f"it gave {columns['output'][at]!r:.60} for item {items.places[at]} of {items.name}. Return {wanted}."
        )
    return columns | {"output": checked}


def _as_number(output: Any, may_skip: bool) -> float | None:
    output = np.nan if output is None else output.item() if getattr(output, "ndim", None) == 0 else output
    fits = isinstance(output, Real) and (np.isfinite(float(output)) or (may_skip and np.isnan(float(output))))
    return float(output) if fits else None


def _as_text(output: Any, _: bool) -> str | None:
    return str(output).strip() if isinstance(output, str) else "" if pd.isna(output) is True else None


def _numbered(classes: list[Any]) -> list[Any]:
    """Names become numbers, in the order in which they first occur. None is the class -1."""
    if all(name is None or isinstance(name, str) for name in classes):
        return pd.factorize(np.array(classes, object))[0].tolist()
    return [-1 if name is None else name for name in classes]


def system_of_file(path: Path, tasks: Sequence[Task], encoding: str) -> Callable[..., Callable[[Items], list[Any]]]:
    """A system that gives a file's outputs: a line for each item, or a table with dataset, item and output."""
    sets, task = [items for task in tasks for items in task.sets if items.split == "test"], tasks[0]
    lines = read_lines(path, encoding)
    headed = any(all(column in line.lower() for column in COLUMNS) for line in lines[:50])
    cells = _of_table(path, sets, encoding) if headed or len(sets) > 1 else _of_lines(path, lines, sets[0])

    def output(line: int, cell: str) -> Any:
        if not task.numeric:
            return cell
        return None if task.may_skip and cell.lower() in MISSING else parse_number(cell, f"{path}, line {line}")

    outputs = {name: [output(*cell) for cell in own] for name, own in cells.items()}
    return lambda train, seed: lambda items: outputs[items.dataset]


def _of_lines(path: Path, lines: list[str], items: ItemSet) -> dict[str, list[tuple[int, str]]]:
    size = len(items.items)
    if len(lines) < size or any(map(str.strip, lines[size:])):
        raise KugiriError(
            f"{path} has {len(lines):,} lines, and {items.name} has {size:,} items. Give a line for each item and no "
            "header, and use the profile and parameters that `kugiri items` had."
        )
    return {items.name: list(enumerate(map(str.strip, lines[:size]), 1))}


def _of_table(path: Path, sets: Sequence[ItemSet], encoding: str) -> dict[str, list[tuple[int, str]]]:
    found: dict[tuple[str, float], tuple[int, str]] = {}
    wanted = dict.fromkeys((items.name, place) for items in sets for place in items.places)
    for line, dataset, item, output in read_table(path, COLUMNS, numbers=["item"], encoding=encoding).itertuples():
        if (dataset, item) in found or (dataset, item) not in wanted:
            fault = "stands twice" if (dataset, item) in found else "is not among the test items"
            raise KugiriError(f'{path}, line {line}: item {item:g} of "{dataset}" {fault}. Give each row of test.csv.')
        found[dataset, item] = line, output
    if missing := [key for key in wanted if key not in found]:
        raise KugiriError(
            f"{path} lacks {len(missing):,} of the test items, such as item {missing[0][1]} of {missing[0][0]}. "
            "Give a row for each."
        )
    return {items.name: [found[items.name, place] for place in items.places] for items in sets}
