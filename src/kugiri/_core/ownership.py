"""The rules that keep a user's files. `force` lifts the first two.

1. We replace or delete only what we wrote and recorded. Records list their files in their index, an executed notebook
   is marked inside, and other folders have a manifest.
2. What we wrote is replaced by something different only once a copy is in a dated folder, under `replaced/`.
3. One process at a time changes an output folder.
"""

import logging
import os
import shutil
import tempfile
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from kugiri._core.files import explained, replacing
from kugiri.errors import KugiriError

MANIFEST = ".kugiri-files"
LOCK = ".kugiri-lock"
REPLACED = "replaced"


def may_replace(folder: Path, names: Iterable[str], recorded: Collection[str], *, force: bool = False) -> None:
    """Fail unless these files can be written. Call it before the work whose results they would hold."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        raise KugiriError(f"Cannot write in {nearest}. Choose a folder that you can write to.")
    for name in names:
        if not force and name not in recorded and os.path.lexists(folder / name):
            raise KugiriError(
                f"{folder / name} was not written by kugiri. Move it, choose another output folder, or use --force."
            )


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    with explained(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / LOCK):
            yield


def backup_folder(folder: Path, what: str) -> Path:
    """A new folder for a copy of `what`, of which the user is told."""
    with explained(folder):
        (folder / REPLACED).mkdir(exist_ok=True)
        backup = Path(tempfile.mkdtemp(prefix=time.strftime("%Y-%m-%d_%H%M%S_"), dir=folder / REPLACED))
    logging.getLogger("kugiri").warning(f"Moved {what} to {backup}.")
    return backup


def back_up(folder: Path, names: Collection[str]) -> None:
    backup = backup_folder(folder, f"the earlier {', '.join(sorted(names))}")
    for name in names:
        with replacing(backup / name) as draft:
            shutil.copyfile(folder / name, draft)


def write_files(
    folder: Path, files: Mapping[str, bytes], *, force: bool = False, also_ours: Collection[str] = ()
) -> None:
    """Write these files in place of all that the manifest lists."""
    with locked(folder):
        earlier = [name for name in {*manifest(folder), *also_ours} if _is_inside(folder / name, folder)]
        may_replace(folder, files, earlier, force=force)
        changed = [name for name in earlier if (folder / name).read_bytes() != files.get(name)]
        if changed and not force:
            back_up(folder, changed)
        with rewriting(folder, files, earlier, force=force):
            for name, content in files.items():
                with replacing(folder / name) as draft:
                    draft.write_bytes(content)


@contextmanager
def rewriting(
    folder: Path, names: Collection[str], also_ours: Collection[str] = (), *, force: bool = False
) -> Iterator[None]:
    """The block writes these files, which then replace all that the manifest listed. No copy is kept."""
    earlier = manifest(folder) | set(also_ours)
    may_replace(folder, names, earlier, force=force)
    _write_manifest(folder, earlier | set(names))  # first, so that what a killed run leaves is still ours
    with explained(folder):
        yield
    remove(folder, earlier - set(names))
    _write_manifest(folder, names)


def remove(folder: Path, recorded: Iterable[str]) -> None:
    for name in recorded:
        if _is_inside(folder / name, folder):
            with explained(folder / name):
                (folder / name).unlink()


def manifest(folder: Path) -> set[str]:
    path = folder / MANIFEST
    return set(path.read_text(encoding="utf-8").splitlines()) if path.is_file() else set()


def _is_inside(file: Path, folder: Path) -> bool:
    """A list of our files that someone has edited cannot reach outside its folder."""
    return file.is_file() and file.resolve().is_relative_to(folder.resolve())


def _write_manifest(folder: Path, names: Iterable[str]) -> None:
    with replacing(folder / MANIFEST) as draft:
        draft.write_text("\n".join(sorted(names)), encoding="utf-8")
