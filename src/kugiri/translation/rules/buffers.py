"""Gathering many small arrays in a few large ones, which unlike the small go back to the system once they are free."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import DTypeLike

from kugiri._core.kernels import Array

BUFFERS = 8


class Buffer:
    """Rows that are added at the end. The array grows in place, so it must have no view until the last is added."""

    def __init__(self, dtype: DTypeLike, *row: int) -> None:
        self.rows = np.empty((0, *row), dtype)

    def add(self, rows: Array) -> None:
        size = len(self.rows)
        self.rows.resize((size + len(rows), *self.rows.shape[1:]), refcheck=False)
        self.rows[size:] = rows


def by_part(blocks: Iterable[tuple[Array, Array]], parts: int) -> Iterator[Array]:
    """Each part's cuts, from blocks that hold theirs part after part, and say where each begins.

    `parts` is a power of two. Neighbouring parts share a buffer, which is freed when the last of them has been taken.
    """
    step = max(parts // BUFFERS, 1)
    buffers = [(Buffer(np.int32, 3), list[Array]()) for _ in range(parts // step)]
    for cuts, starts in blocks:
        for number, (buffer, places) in enumerate(buffers):
            own = starts[number * step : (number + 1) * step + 1]
            places.append(own - own[0] + len(buffer.rows))
            buffer.add(cuts[own[0] : own[-1]])
    return _emptied(buffers, step)


def _emptied(buffers: list[tuple[Buffer, list[Array]]], step: int) -> Iterator[Array]:
    while buffers:
        buffer, places = buffers.pop(0)
        for k in range(step):
            yield np.concatenate([buffer.rows[own[k] : own[k + 1]] for own in places])
