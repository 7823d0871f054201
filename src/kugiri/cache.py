"""The cache of heavy steps: parses, alignments, models.

A step is a module-level function of kugiri's. Its key is the content of its arguments and its code (see `fingerprint`),
so a step must read nothing but its arguments. Any other function is computed every time, unless it has an attribute
`version`. An entry is written whole or not at all, a damaged one is rebuilt, and of several processes that want the
same step one computes it while the others wait. An entry is a pickle of data alone: see `pickles` for what it may hold.

    model = default_cache().call(train, sentences, settings, seed=1)
"""

import logging
import os
import pickle
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from filelock import FileLock
from platformdirs import user_cache_path

from kugiri._core import pickles
from kugiri._core.costs import billed
from kugiri._core.files import PARTIAL, as_path, explained, replacing
from kugiri._core.fingerprint import Unversioned, fingerprint
from kugiri.errors import KugiriError

__all__ = ["Cache", "default_cache"]

P = ParamSpec("P")
T = TypeVar("T")
_ABSENT: Any = object()
_OURS = re.compile(
    rf"[0-9a-f]{{32}}\.(pickle|checkpoint)|\.[0-9a-f]{{32}}\.(pickle|checkpoint)\.[0-9a-f]{{8}}\{PARTIAL}"
)


@dataclass(frozen=True)
class Checkpoint:
    """Where a long step keeps its state. `load` gives the last state saved, or None at a fresh start."""

    path: Path | None = None

    def load(self) -> Any:
        state = _ABSENT if self.path is None else _read(self.path)
        return None if state is _ABSENT else state

    def save(self, state: Any) -> None:
        if self.path is not None:
            _write(self.path, state)


@dataclass(frozen=True)
class Cache:
    """A folder of finished steps. With no folder, every step is computed. As a step's argument it leaves no trace."""

    folder: str | Path | None = field(compare=False)

    def __post_init__(self) -> None:
        if self.folder is not None:
            object.__setattr__(self, "folder", as_path(self.folder))

    def call(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """`function(*args, **kwargs)`, computed at most once."""
        return self._step(function, args, kwargs, lambda _: function(*args, **kwargs))

    def resumable(self, function: Callable[..., T], /, *args: Any, **kwargs: Any) -> T:
        """As `call`, and `function` also gets `checkpoint=`, which outlives an interruption."""
        return self._step(function, args, kwargs, lambda kept: function(*args, **kwargs, checkpoint=kept))

    def each(self, function: Callable[..., Sequence[T]], items: Sequence[Any], /, *args: Any, step: int) -> list[T]:
        """`function(items, *args)`, where each item's value depends on no other item, and is computed at most once.

        New items are computed `step` at a time, so an interruption loses no more than that.
        """
        names = [fingerprint(item)[:24] for item in items]
        new = dict(zip(names, items, strict=True))
        if self.folder is None or not new:
            values = dict(zip(new, function(list(new.values()), *args) if new else (), strict=True))
            return [values[name] for name in names]
        key = fingerprint([function, args])[:32]
        entry = Path(self.folder) / "steps" / function.__name__ / f"{key}.pickle"
        with billed() as bill, _locked(entry):
            known = {} if (found := _read(entry)) is _ABSENT else found  # each item's value, and its share of the cost
            waiting = [name for name in new if name not in known]
            for start in range(0, len(waiting), step):
                part = waiting[start : start + step]
                with billed() as work:
                    computed = function([new[name] for name in part], *args)
                cost = (work.own / len(part)).tolist()
                known |= {name: (value, cost) for name, value in zip(part, computed, strict=True)}
                _write(entry, known)
            bill.steps |= {key + name: known[name][1] for name in new}
        return [known[name][0] for name in names]

    def sizes(self) -> dict[str, int]:
        """The bytes that each kind of step takes, the largest last."""
        folders = [] if self.folder is None else Path(self.folder).glob("steps/*/")
        sizes = {folder.name: sum(file.stat().st_size for file in _entries(folder)) for folder in folders}
        return {name: size for name, size in sorted(sizes.items(), key=lambda item: item[1]) if size}

    def clear(self) -> None:
        """Delete the entries, and nothing else. The locks stay, since a run may be holding one."""
        for folder in [] if self.folder is None else Path(self.folder).glob("steps/*/"):
            for file in _entries(folder):
                with explained(file):
                    file.unlink(missing_ok=True)

    def _step(self, function: Callable[..., T], args: Any, kwargs: Any, compute: Callable[[Checkpoint], T]) -> T:
        return self.keep(getattr(function, "__name__", "step"), [function, args, sorted(kwargs.items())], compute)

    def keep(self, kind: str, inputs: Any, compute: Callable[[Checkpoint], T]) -> T:
        """What `compute` gives, which must depend on nothing but `inputs`."""
        try:
            key = None if self.folder is None else fingerprint(inputs)[:32]
        except Unversioned:
            key = None
        if key is None or self.folder is None:
            return compute(Checkpoint())
        entry = Path(self.folder) / "steps" / kind / f"{key}.pickle"
        with billed() as bill:
            found = _read(entry)
            value, bill.steps = _computed_once(entry, compute) if found is _ABSENT else found
        return value


def _computed_once(entry: Path, compute: Callable[[Checkpoint], T]) -> tuple[T, dict[str, list[float]]]:
    """A step's value, and what it and each step inside it cost."""
    state = entry.with_suffix(".checkpoint")
    with _locked(entry):
        if (found := _read(entry)) is _ABSENT:
            with billed() as work:
                value = compute(Checkpoint(state))
            _write(entry, found := (value, work.steps | {entry.stem: work.own.tolist()}))
            state.unlink(missing_ok=True)
        return found


@contextmanager
def _locked(entry: Path) -> Iterator[None]:
    lock = FileLock(entry.with_suffix(".lock"))
    with explained(entry.parent):
        entry.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    try:
        for leftover in entry.parent.glob(f".{entry.stem}*{PARTIAL}"):  # from a killed run
            if _OURS.fullmatch(leftover.name):
                leftover.unlink()
        yield
    finally:
        lock.release()


NO_CACHE = Cache(None)


def check_cache(cache: object) -> None:
    if not isinstance(cache, Cache):
        raise KugiriError(
            f"cache cannot be {cache!r}. Give Cache(folder) or default_cache(), from kugiri.cache, or leave it out."
        )


def cache_folder() -> Path:
    return as_path(os.environ.get("KUGIRI_CACHE") or user_cache_path("kugiri")).absolute()


def default_cache() -> Cache:
    """The cache at `KUGIRI_CACHE`, or in the user's cache folder."""
    return Cache(cache_folder())


def _entries(folder: Path) -> list[Path]:
    return [file for file in folder.iterdir() if _OURS.fullmatch(file.name)]


def _write(path: Path, value: Any) -> None:
    try:
        payload = pickles.dumps(value)
    except (pickle.PicklingError, TypeError) as error:
        logging.getLogger("kugiri").warning(f"The step {path.parent.name} is not cached: {error}.")
        return
    with replacing(path) as draft, draft.open("wb") as file:
        file.write(zlib.crc32(payload).to_bytes(4))
        file.write(payload)


def _read(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            checksum, payload = int.from_bytes(file.read(4)), file.read()
        return pickles.loads(payload) if zlib.crc32(payload) == checksum else _ABSENT
    except Exception:  # there is no entry, or it is one that we did not write, which can fail in any way
        return _ABSENT
