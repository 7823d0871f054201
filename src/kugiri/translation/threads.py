"""Sharing work among threads, with results that do not depend on how many there are."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")


def in_order(work: Callable[[Job], Result], tasks: Iterable[Job], threads: int | None) -> Iterator[Result]:
    """`map` on threads, which runs only a little ahead of its reader so that results do not pile up."""
    if isinstance(tasks, Sized) and len(tasks) < 2:
        threads = 1
    elif threads is None:
        from dask.system import CPU_COUNT  # it knows a container's limits, and is slow to import

        threads = min(CPU_COUNT, 8)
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
