"""Sharing work among threads, with results that do not depend on how many there are."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from dask.system import CPU_COUNT

Job = TypeVar("Job")
Result = TypeVar("Result")


def in_order(work: Callable[[Job], Result], tasks: Iterable[Job], threads: int | None) -> Iterator[Result]:
    """`map` on threads, which runs only a little ahead of its reader so that results do not pile up."""
    threads = threads or min(CPU_COUNT, 8)
    if threads == 1:  # in a pool of one, the reader would be a second thread
        yield from map(work, tasks)
        return
    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[Result]] = deque()
        for task in tasks:
            running.append(pool.submit(work, task))
            if len(running) > 2 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
