"""A binary heap of numbers, the best score on top. Its user keeps its size."""

import numpy as np

from kugiri._core.kernels import Array, inlined

_PLACE = np.dtype([("score", "f8"), ("number", "i8")])


def empty_heap(capacity: int) -> Array:
    return np.empty(capacity, _PLACE)


@inlined
def push(heap: Array, size: int, score: float, number: int) -> None:
    place = size
    while place > 0 and heap[(place - 1) >> 1]["score"] < score:
        heap[place] = heap[(place - 1) >> 1]
        place = (place - 1) >> 1
    heap[place]["score"], heap[place]["number"] = score, number


@inlined
def pop(heap: Array, size: int) -> int:
    best, last, place = heap[0]["number"], heap[size - 1]["score"], 0
    while 2 * place + 1 < size - 1:
        child = 2 * place + 1
        child += (child + 1 < size - 1) & (heap[child + 1]["score"] > heap[child]["score"])
        if heap[child]["score"] <= last:
            break
        heap[place], place = heap[child], child
    heap[place] = heap[size - 1]
    return best
