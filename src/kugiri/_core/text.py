"""From a file to text, and from text to its normal form."""

import codecs
import re
import unicodedata
from pathlib import Path
from typing import Any

import yaml

from kugiri._core.files import as_path
from kugiri.errors import KugiriError

MAX_FILE_BYTES = 2**31
# Full-width letters, digits and marks, half-width kana, and Latin ligatures. The rest of NFKC would turn 10² into 102.
_VARIANTS = re.compile("[\u3000\uff01-\uffe2\uffe5\uffe6\ufb00-\ufb06]+")
_DOTTED_I = re.compile("i\u0307+")  # what Python gives for İ in lower case
_SURROGATE = re.compile("[\ud800-\udfff]")


def composed(text: str) -> str:
    """The same characters however they were saved: が is one, and there is no byte-order mark."""
    return unicodedata.normalize("NFC", text.removeprefix("\ufeff"))


def normal_form(text: str) -> str:
    """Text as every model sees it, in training and in use: composed, with ３ as 3, ｶﾞ as ガ and ﬁ as fi."""
    if text.isascii():
        return text
    plain = _VARIANTS.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text.replace("\ufeff", ""))
    return composed(_DOTTED_I.sub("i", plain))


def folded(text: str) -> str:
    """The normal form in lower case."""
    return normal_form(text.lower())


def broken_character(text: str) -> str:
    """What is wrong with a text that no encoding can write, to follow its name in a message. Otherwise empty."""
    if text.isascii():
        return ""
    found = _SURROGATE.search(text)
    if found is None:
        return ""
    return f"has a lone surrogate, U+{ord(found[0]):X}, which is no character. Read the text in its own encoding."


def readable(path: str | Path) -> Path:
    path = as_path(path)
    if not path.is_file():
        raise KugiriError(f"There is no file {path}. Check the path.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise KugiriError(f"{path} is larger than {MAX_FILE_BYTES // 2**30} GB, the limit for a file. Use part of it.")
    return path


def read_text(path: str | Path, encoding: str = "utf-8", *, may_be_empty: bool = False) -> str:
    """The file's text, composed, with line feeds. An empty file is an error, unless it `may_be_empty`."""
    path = readable(path)
    try:
        with path.open(encoding=encoding, newline="") as file:
            text = file.read()
        if 2 * text.count("\0") > text.count("\n"):  # UTF-16 can pass for UTF-8, but has a NUL at each line end
            raise UnicodeError
    except (UnicodeError, LookupError) as error:
        line = f", line {error.object[: error.start].count(10) + 1}," if isinstance(error, UnicodeDecodeError) else ""
        raise KugiriError(
            f"{path}{line} is not {encoding} text. Set `encoding`, or --encoding: cp932 for Shift-JIS as Windows "
            "writes it, utf-16 for Excel's Unicode Text (utf-16-le or utf-16-be without a byte-order mark), or cp1252 "
            "for Western European text. A workbook must first be saved as CSV, and an archive unpacked."
        ) from error
    except OSError as error:
        raise KugiriError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from error
    text = composed(with_line_feeds(text).replace("\0", " "))
    if not (may_be_empty or text.strip()):
        raise KugiriError(f"{path} is empty. Give a file with text in it.")
    return text


def with_line_feeds(text: str) -> str:
    """A carriage return on its own ends a line only where most lines end so. Elsewhere it is a space."""
    text = re.sub(r"\r\r?\n", "\n", text)
    return text.replace("\r", "\n" if text.count("\r") > text.count("\n") else " ")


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


class _OnceEach(yaml.SafeLoader):
    """PyYAML would keep the last of two equal keys."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        names = [str(key.value) for key, _ in node.value]
        if twice := [name for name in names if names.count(name) > 1]:
            raise yaml.MarkedYAMLError(problem=f"{twice[0]} is given twice", problem_mark=node.start_mark)
        return super().construct_mapping(node, deep)


def read_yaml(text: str, where: object) -> dict[str, Any]:
    try:
        values = yaml.load(text, _OnceEach)
    except yaml.YAMLError as error:
        raise KugiriError(f"{where} is not valid YAML. Mend it here: {error}") from None
    if not isinstance(values, dict):
        raise KugiriError(f"{where} must hold lines of the form `name: value`.")
    return values
