"""From a file to text."""

import codecs
import unicodedata
from pathlib import Path
from typing import Any

import yaml

from kugiri.errors import KugiriError

MAX_FILE_BYTES = 2**31


def read_text(path: str | Path, encoding: str = "utf-8") -> str:
    """The file's text, with line feeds, composed accents and no byte-order mark. An empty file is an error."""
    path = Path(path)
    if not path.is_file():
        raise KugiriError(f"There is no file {path}. Check the path.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise KugiriError(f"{path} is larger than {MAX_FILE_BYTES // 2**30} GB, the limit for a file. Use part of it.")
    try:
        text = path.read_text(encoding).removeprefix("\ufeff")
    except UnicodeError as error:
        line = f", line {error.object[: error.start].count(10) + 1}," if isinstance(error, UnicodeDecodeError) else ""
        raise KugiriError(
            f"{path}{line} is not {encoding} text. Set the parameter `encoding`: cp932 for Shift-JIS as Windows "
            "writes it, utf-16 for Excel's Unicode Text, or cp1252 for Western European text. "
            "A workbook must first be saved as CSV, and an archive unpacked."
        ) from error
    except OSError as error:
        raise KugiriError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from error
    if not text.strip():
        raise KugiriError(f"{path} is empty. Give a file with text in it.")
    return unicodedata.normalize("NFC", text)


def check_encoding(name: str) -> str:
    try:
        codecs.lookup(name)
        "".encode(name)
    except LookupError:
        raise ValueError("it is not a text encoding that Python knows, such as utf-8, cp932 or utf-16") from None
    return name


def read_lines(path: str | Path, encoding: str = "utf-8") -> list[str]:
    """Every line, empty ones too. Only a line end ends a line, so files that are aligned by line stay aligned."""
    return read_text(path, encoding).removesuffix("\n").split("\n")


def read_yaml(text: str, where: object) -> dict[str, Any]:
    try:
        values = yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise KugiriError(f"{where} is not valid YAML. Mend it here: {error}") from None
    if not isinstance(values, dict):
        raise KugiriError(f"{where} must hold lines of the form `name: value`.")
    return values
