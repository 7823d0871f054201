"""What a piece of work cost in all, with the steps that it found in the cache at the price that they once had."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

import numpy as np


@dataclass
class Bill:
    """Each cost is wall seconds and CPU seconds. A step that is used twice is paid for once."""

    steps: dict[str, list[float]] = field(default_factory=dict)  # by key, each without the steps inside it
    own: np.ndarray = field(default_factory=lambda: np.zeros(2))

    def total(self) -> list[float]:
        return np.sum([self.own, *self.steps.values()], axis=0).tolist()


_OPEN: ContextVar[Bill | None] = ContextVar("bill", default=None)


@contextmanager
def billed() -> Iterator[Bill]:
    """A bill inside another passes its steps on, and keeps its own time to itself."""
    bill, outer, start = Bill(), _OPEN.get(), _clocks()
    token = _OPEN.set(bill)
    try:
        yield bill
    finally:
        _OPEN.reset(token)
        elapsed = _clocks() - start
        bill.own += elapsed
        if outer:
            outer.own -= elapsed
            outer.steps |= bill.steps


def _clocks() -> np.ndarray:
    return np.array([time.perf_counter(), sum(os.times()[:4])])
