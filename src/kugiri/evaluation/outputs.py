"""Checking what a system gave. One bad output costs that item alone."""

import re
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from kugiri.errors import KugiriError
from kugiri.evaluation.task import ItemSet, Task

FAULT = "fault"  # the column that says what was wrong with an output, where any was bad
MAX_CHARACTERS = 2000  # NLTK's RIBES takes no more words than that
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def as_columns(outputs: Any, items: ItemSet, task: Task) -> dict[str, list[Any]]:
    """`outputs` is a list, or a data frame that has `output` among its columns."""
    if isinstance(outputs, pd.DataFrame) and "output" in outputs:
        columns = {str(name): outputs[name].tolist() for name in outputs}
    elif isinstance(outputs, Iterable) and not isinstance(outputs, str | Mapping | set | pd.DataFrame):
        columns = {"output": outputs.tolist() if hasattr(outputs, "tolist") else list(outputs)}
    else:
        raise KugiriError(f"it gave a {type(outputs).__name__}. Return a list, with an output for each item.")
    given = _numbered(columns["output"]) if task.categorical else columns["output"]
    if len(given) != len(items.items):
        raise KugiriError(
            f"it gave {len(given):,} outputs for the {len(items.items):,} items of {items.name}. Return one for each."
        )
    if task.numeric:
        checked: list[Any] = [_as_number(output, task.may_skip) for output in given]
        wanted = "a finite number"
    else:
        checked = list(map(_as_text, given))
        wanted = f"valid Unicode text of at most {MAX_CHARACTERS:,} characters, or None"
    if None not in checked:
        return columns | {"output": checked}
    faults = [
        f"it gave {output!r:.60} for item {place} of {items.name}. Return {wanted}." if good is None else ""
        for output, good, place in zip(given, checked, items.places, strict=True)
    ]
    sound = [output for output in checked if output is not None]
    if 2 * len(sound) < len(checked):  # the fault is then the system's
        raise KugiriError(faults[checked.index(None)])
    blank = _no_answer(task, sound)
    return columns | {"output": [blank if output is None else output for output in checked], FAULT: faults}


def _no_answer(task: Task, sound: list[Any]) -> Any:
    """What a bad output is scored as. Where each item needs a number, the mean of the others says nothing of it."""
    if not task.numeric:
        return ""
    if task.categorical:
        return -1
    return np.nan if task.may_skip else np.mean(sound)


def _as_number(output: Any, may_skip: bool) -> float | None:
    if output is None:
        output = np.nan
    if getattr(output, "ndim", None) == 0:
        output = output.item()
    if not isinstance(output, Real):
        return None
    number = float(output)
    return number if np.isfinite(number) or (may_skip and np.isnan(number)) else None


def _as_text(output: Any) -> str | None:
    if not isinstance(output, str):
        return "" if pd.isna(output) is True else None
    return None if len(output) > MAX_CHARACTERS or _NOT_TEXT.search(output) else str(output).strip()


def _numbered(classes: list[Any]) -> list[Any]:
    """Names become numbers, in the order in which they first occur. None is the class -1."""
    if all(name is None or isinstance(name, str) for name in classes):
        return pd.factorize(np.array(classes, object))[0].tolist()
    return [-1 if name is None else name for name in classes]
