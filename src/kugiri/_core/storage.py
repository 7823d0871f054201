"""The file of a saved model: one NumPy `.npz` archive, whose member `header` is JSON. Nothing in it is a pickle."""

import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from kugiri._core.files import replacing
from kugiri.errors import KugiriError

FORMAT_VERSION = 1


def save_model(path: str | Path, kind: str, meta: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> None:
    """Write exactly `path`. `kind` is the class's name, and `meta` anything that JSON can hold."""
    header = json.dumps({"format_version": FORMAT_VERSION, "kind": kind, "meta": meta, "arrays": [*arrays]}).encode()
    with replacing(Path(path)) as draft, draft.open("wb") as file:
        np.savez(file, header=np.frombuffer(header, np.uint8), allow_pickle=False, **arrays)


def load_model(path: str | Path, kind: str) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """The `meta` and `arrays` that `save_model` was given."""
    if not Path(path).is_file():
        raise KugiriError(f"There is no file {path}. Give the path that {kind}.save wrote.")
    try:
        with Path(path).open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            header = json.loads(archive["header"].tobytes())
            check_format(header["format_version"], path)
            if header["kind"] != kind:
                raise KugiriError(f"{path} holds a {header['kind']}, not a {kind}. Use {header['kind']}.load.")
            return header["meta"], {name: archive[name] for name in header["arrays"]}
    except (zipfile.BadZipFile, KeyError, ValueError, TypeError, EOFError, OSError, RuntimeError) as error:
        raise KugiriError(f"{path} is damaged, or is not a saved {kind}. Copy it again, or train anew.") from error


def check_format(version: int, path: str | Path) -> None:
    if version > FORMAT_VERSION:
        raise KugiriError(
            f"{path} has format version {version}, and this kugiri reads up to {FORMAT_VERSION}. Upgrade kugiri."
        )
