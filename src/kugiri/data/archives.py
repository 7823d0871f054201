"""The files in a zip or tar archive, or in a folder that one was unpacked into."""

import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from kugiri.errors import KugiriError

SUFFIXES = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")


def matches(name: str | Path, patterns: Sequence[str]) -> bool:
    """macOS packs a hidden twin, ._NAME, beside each file."""
    return not Path(name).name.startswith(".") and any(map(Path(name).match, patterns))


def members(paths: Sequence[Path], patterns: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    """The name and content of each file that matches a pattern, among `paths` or inside them."""
    for path in paths:
        try:
            if not path.name.endswith(SUFFIXES) and matches(path, patterns):
                yield path.name, path.read_bytes()
            elif zipfile.is_zipfile(path):
                with zipfile.ZipFile(path) as zipped:
                    for name in zipped.namelist():
                        if not name.endswith("/") and matches(name, patterns):
                            yield Path(name).name, zipped.read(name)
            else:
                with tarfile.open(path) as tarred:
                    for member in tarred:
                        if matches(member.name, patterns) and (file := tarred.extractfile(member)):
                            yield Path(member.name).name, file.read()
        except (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, OSError, EOFError) as error:
            raise KugiriError(f"{path} cannot be read, or is not a whole zip or tar archive. Copy it again.") from error
