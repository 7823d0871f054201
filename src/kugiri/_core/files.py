"""A user's path, writing a file whole or not at all, and hashing one."""

import errno
import hashlib
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kugiri.errors import KugiriError

PARTIAL = ".partial"


def as_path(path: object) -> Path:
    """With ~ for the home folder."""
    if not isinstance(path, str | os.PathLike):
        raise KugiriError(f"{path!r:.60} is not a path. Give a string or a Path.")
    return Path(os.path.expanduser(path))  # noqa: PTH111 - Path's own fails on a name such as ~draft.txt


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn a failure to write at `path` into a message with a cure."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise KugiriError(f"The disk that holds {path} is full. Free some space and run again.") from error
        raise KugiriError(f"Cannot write {path}: {error.strerror}. Choose a place that you can write to.") from error


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Give a temporary path, which takes the place of `path` if the block succeeds."""
    path = as_path(path)
    with explained(path):
        if path.is_dir():
            raise KugiriError(f"{path} is a folder. Give the name of a file.")
        draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}{PARTIAL}")
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
