"""The one rule on other people's files: we replace or delete only what we wrote and recorded.

Records list their files in their index, and an executed notebook is marked inside. Other folders have a manifest.
"""

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from kugiri._core.files import explained, replacing
from kugiri.errors import KugiriError

MANIFEST = ".kugiri-files"


def may_replace(folder: Path, names: Iterable[str], recorded: Collection[str]) -> None:
    """Fail unless these files can be written. Call it before the work whose results they would hold."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        raise KugiriError(f"Cannot write in {nearest}. Choose a folder that you can write to.")
    for name in names:
        if name not in recorded and os.path.lexists(folder / name):
            raise KugiriError(f"{folder / name} was not written by kugiri. Move it, or choose another output folder.")


def remove(folder: Path, recorded: Iterable[str]) -> None:
    """A record that someone has edited cannot reach outside its folder."""
    for path in (folder / name for name in recorded):
        if path.is_file() and path.resolve().is_relative_to(folder.resolve()):
            with explained(path):
                path.unlink()


def manifest(folder: Path) -> set[str]:
    path = folder / MANIFEST
    return set(path.read_text(encoding="utf-8").splitlines()) if path.is_file() else set()


@contextmanager
def rewriting(folder: Path, names: Collection[str], also_ours: Collection[str] = ()) -> Iterator[None]:
    """The block writes these files, which then replace all that the manifest listed."""
    earlier = manifest(folder) | set(also_ours)
    may_replace(folder, names, earlier)
    _record(folder, earlier | set(names))  # first, so that what a killed run leaves is still ours
    with explained(folder):
        yield
    remove(folder, earlier - set(names))
    _record(folder, names)


def _record(folder: Path, names: Iterable[str]) -> None:
    with replacing(folder / MANIFEST) as draft:
        draft.write_text("\n".join(sorted(names)), encoding="utf-8")
