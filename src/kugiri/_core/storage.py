"""The file of a saved model: one NumPy `.npz` archive, whose member `header` is JSON. Nothing in it is a pickle."""

import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import TypeAdapter, ValidationError

from kugiri._core.files import as_path, replacing
from kugiri._core.migrations import migrate_model
from kugiri._core.validation import Model
from kugiri.errors import KugiriError

FORMAT_VERSION = 1
LATER_VERSIONS = {"SenseModel": 3, "Translator": 2, "Records": 2}  # of the kinds whose files have changed since
LARGEST = 1e15  # no trained number comes near it, and sums of its squares stay finite in float32
_UNREADABLE = zipfile.BadZipFile, zlib.error, LookupError, ValueError, TypeError, EOFError, OSError, RuntimeError


def save_model(
    path: str | Path, kind: str, meta: Mapping[str, Any], arrays: Mapping[str, np.ndarray], force: bool = False
) -> None:
    """Write exactly `path`. `kind` is the class's name, and `meta` anything that JSON can hold."""
    path = as_path(path)
    version = LATER_VERSIONS.get(kind, FORMAT_VERSION)
    header = json.dumps({"format_version": version, "kind": kind, "meta": meta, "arrays": [*arrays]}).encode()
    with replacing(path) as draft, draft.open("wb") as file:
        if not force and not is_free(path) and _kind_in(path) != kind:
            raise KugiriError(f"{path} is there, and is not a saved {kind}. Choose another name, or pass force=True.")
        np.savez(file, header=np.frombuffer(header, np.uint8), allow_pickle=False, **arrays)


def is_free(path: Path) -> bool:
    """Whether writing there would lose nothing. An empty file is what `tempfile` makes."""
    return not path.exists() or (path.is_file() and path.stat().st_size == 0)


def _kind_in(path: Path) -> str | None:
    try:
        with np.lib.npyio.NpzFile(path, allow_pickle=False) as archive:  # type: ignore[arg-type]
            return _header(archive)["kind"]
    except _UNREADABLE:
        return None


def _header(archive: np.lib.npyio.NpzFile) -> dict[str, Any]:
    return json.loads(np.asarray(archive["header"]).tobytes())


class _Unfit(ValueError):
    """Names the part of a saved model that is wrong."""


def require(holds: object, part: str) -> None:
    if not holds:
        raise _Unfit(part)


@dataclass(frozen=True)
class Saved:
    """What `save_model` was given. Kernels check no index, so each part is taken with what it must be."""

    meta: dict[str, Any]
    arrays: dict[str, np.ndarray]

    def value(self, name: str, kind: Any) -> Any:
        try:
            return TypeAdapter(kind).validate_python(self.meta[name])
        except (KeyError, ValidationError):
            raise _Unfit(name) from None

    def settings(self, model: type[Model]) -> Model:
        settings = self.value("settings", model)
        require(settings.model_fields_set == set(model.model_fields), "settings")
        return settings

    def words(self, name: str, marks: int = 0) -> list[str]:
        """Distinct words, after so many marks."""
        words = self.value(name, list[str])
        require(len(set(words[marks:])) == len(words) - marks > 0, name)
        return words

    def array(
        self, name: str, dtype: type, shape: tuple[int | None, ...], low: float = -LARGEST, high: float = LARGEST
    ) -> np.ndarray:
        """None in `shape` is any size. NaN lies in no range."""
        array = self.arrays.get(name)
        if not isinstance(array, np.ndarray) or array.dtype != dtype or array.ndim != len(shape):
            raise _Unfit(name)
        require(all(size in (None, found) for size, found in zip(shape, array.shape, strict=True)), name)
        require(not array.size or low <= array.min() <= array.max() <= high, name)
        return np.ascontiguousarray(array)

    def starts(self, name: str, rows: int | None, shortest: int, longest: float = LARGEST) -> np.ndarray:
        """Where each of some rows begins, and where the last ends."""
        starts = self.array(name, np.int64, (None if rows is None else rows + 1,), low=0)
        lengths = np.diff(starts)
        require(lengths.size and starts[0] == 0 and shortest <= lengths.min() <= lengths.max() <= longest, name)
        return starts


@contextmanager
def loading(path: str | Path, kind: str) -> Iterator[Saved]:
    """Whatever the block finds wrong with the file becomes one message."""
    path = as_path(path)
    if not path.is_file():
        raise KugiriError(f"There is no file {path}. Give the path that {kind}.save wrote.")
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            header = _header(archive)
            check_format(header["format_version"], path, header.get("kind", ""))
            if header["kind"] != kind:
                raise KugiriError(f"{path} holds a {header['kind']}, not a {kind}. Use {header['kind']}.load.")
            saved = Saved(header["meta"], {name: archive[name] for name in header["arrays"]})
        migrate_model(kind, header["format_version"], saved.meta, saved.arrays)
        yield saved
    except (*_UNREADABLE, MemoryError) as error:
        fault = f': its part "{error}" is missing or does not fit the rest' if isinstance(error, _Unfit) else ""
        raise KugiriError(
            f"{path} is damaged, or is not a saved {kind}{fault}. Copy it again, or train anew."
        ) from error


def check_format(version: int, path: str | Path, kind: str = "") -> None:
    if version > (newest := LATER_VERSIONS.get(kind, FORMAT_VERSION)):
        raise KugiriError(f"{path} has format version {version}, and this kugiri reads up to {newest}. Upgrade kugiri.")
