"""Progress bars. They go to standard error, which a run passes to the terminal and the book leaves out."""

from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress(items: Iterable[Any] | None = None, *, label: str, total: int | None = None, unit: str = "it") -> tqdm:
    """A bar that appears only if the step outlasts two seconds."""
    return tqdm(items, desc=label, total=total, unit=unit, unit_scale=True, delay=2, mininterval=2, ncols=100)
