"""Timing a piece of work in a process of its own, so that its peak memory is its own too."""

import multiprocessing
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from kugiri._core.progress import progress

# A job does its untimed set-up (reading, compiling) and returns the work to be timed.
Job = Callable[..., Callable[[], Any]]


class Timing(NamedTuple):
    cpu_seconds: float
    wall_seconds: float
    peak_mb: float  # of the whole process, set-up included
    result: Any


def measure(job: Job, *arguments: Any) -> Timing:
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_time, job, arguments).result()


def in_turns(
    repeats: int, arguments: Mapping[str, Sequence[Any]], timer: Callable[..., Timing] = measure
) -> dict[str, list[Timing]]:
    """`timer` on each system's arguments in turn, so that a slow spell of the machine falls on them all."""
    turns = progress(range(repeats), label="timing", unit="repeat")
    rounds = [{system: timer(*given) for system, given in arguments.items()} for _ in turns]
    return {system: [timings[system] for timings in rounds] for system in arguments}


def _time(job: Job, arguments: Sequence[Any]) -> Timing:
    work = job(*arguments)
    cpu = time.process_time()
    wall = time.perf_counter()
    result = work()
    return Timing(time.process_time() - cpu, time.perf_counter() - wall, peak_mb(), result)


def peak_mb() -> float:
    """The most memory that this process has held so far."""
    if sys.platform == "linux":  # where getrusage would report the parent's peak
        status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
        return int(status["VmHWM"].split()[0]) * 1024 / 1e6
    import resource  # Windows has none

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def metric_rows(timings: Mapping[str, Sequence[Timing]], peer: str | None, **labels: Any) -> Iterator[dict[str, Any]]:
    """Each system's median over its repeats, with their range as `low` and `high`, and the peer's time over ours."""
    found = {
        (system, metric): [getattr(timing, metric) for timing in repeats]
        for system, repeats in timings.items()
        for metric in ("cpu_seconds", "wall_seconds", "peak_mb")
    }
    if peer is not None:
        pairs = zip(found[peer, "cpu_seconds"], found["kugiri", "cpu_seconds"], strict=True)
        found["kugiri", "ratio"] = [theirs / ours for theirs, ours in pairs]
    for (system, metric), values in found.items():
        spread = {"low": min(values), "high": max(values)} if len(values) > 1 else {}
        yield {"split": "test", **labels, "system": system, "metric": metric, "value": median(values), **spread}
