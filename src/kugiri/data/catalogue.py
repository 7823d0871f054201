"""The public data sets: where they lie, whom they credit, and the hashes of their files (`catalogue.json`)."""

import functools
import hashlib
import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from kugiri._core.files import as_path, sha256
from kugiri._core.validation import check_names
from kugiri.data import archives
from kugiri.errors import KugiriError


@dataclass(frozen=True)
class File:
    name: str
    url: str
    sha256: str | None = None
    # An archive that can be packed in several ways is checked by what it holds: see `members_sha256`.
    members: list[str] | None = None
    members_sha256: str | None = None


@dataclass(frozen=True)
class DataSet:
    name: str
    title: str
    credit: str
    licence: str
    files: list[File]
    note: str = ""
    by_hand: bool = False  # there is no address to download it from
    used: bool = True  # by a study

    @property
    def folder(self) -> Path:
        return data_folder() / self.name

    def paths(self) -> list[Path]:
        """The files on disk that stand for the set."""
        return [path for file in self.files for path in self._found(file)]

    def missing(self) -> list[File]:
        return [file for file in self.files if not self._found(file)]

    def damaged(self) -> list[File]:
        """The files that are there, and differ from the catalogue's."""
        return [file for file in self.files if (paths := self._found(file)) and not intact(file, *paths)]

    def _found(self, file: File) -> list[Path]:
        """An archive that the user packs may have any name and kind, or lie unpacked."""
        if (self.folder / file.name).is_file():
            return [self.folder / file.name]
        if not (self.by_hand and file.members):
            return []
        packed = [path for path in sorted(self.folder.glob("[!.]*")) if path.name.endswith(archives.SUFFIXES)]
        return packed[:1] or sorted(path for path in self.folder.rglob("*") if archives.matches(path, file.members))


def data_folder() -> Path:
    return as_path(os.environ.get("KUGIRI_DATA") or user_data_path("kugiri")).absolute()


@functools.cache
def catalogue() -> dict[str, DataSet]:
    entries = json.loads((Path(__file__).parent / "catalogue.json").read_bytes())
    return {
        name: DataSet(name, **{**entry, "files": [File(**file) for file in entry["files"]]})
        for name, entry in entries.items()
    }


def choose(names: Sequence[str]) -> list[DataSet]:
    """The data sets with these names or, with none, all that the studies use."""
    check_names(names, catalogue(), "data set")
    return [data_set for name, data_set in catalogue().items() if name in names or (data_set.used and not names)]


def locate(name: str) -> Path:
    """The folder of a data set, all of whose files are there."""
    (data_set,) = choose([name])
    if missing := data_set.missing():
        raise KugiriError(
            f"The data set {name} is missing: there is no {data_set.folder / missing[0].name}. "
            f"Run `kugiri data fetch {name}`, or set KUGIRI_DATA to the folder that holds it."
        )
    return data_set.folder


def intact(file: File, *paths: Path) -> bool:
    if file.members is None:
        return sha256(paths[0]) == file.sha256
    try:
        return members_sha256(paths, file.members) == file.members_sha256
    except KugiriError:
        return False


def members_sha256(paths: Sequence[Path], patterns: list[str]) -> str:
    """The hash of the sorted hashes of an archive's members that match one of the patterns."""
    digests = [hashlib.sha256(content).digest() for _, content in archives.members(paths, patterns)]
    return hashlib.sha256(b"".join(sorted(digests))).hexdigest()
