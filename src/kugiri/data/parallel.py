"""Japanese and English sentence pairs: a user's files, Tatoeba, the Kyoto articles, and the sample."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

from kugiri._core.files import as_path
from kugiri._core.text import read_lines
from kugiri.data import SAMPLE
from kugiri.data.archives import members
from kugiri.data.catalogue import catalogue
from kugiri.data.tables import read_table
from kugiri.errors import KugiriError

Pair = tuple[str, str]  # Japanese, English
SAMPLE_FOLDER = SAMPLE / "translation"
LANGUAGES = (".ja", ".en")
READING = re.compile(r"\([ぁ-ゖー・、, ]+\)")  # hiragana in brackets


def parallel_files(name: str | Path) -> list[Path]:
    """The one table, or the two files, that a name stands for. Either of two files stands for both."""
    path = as_path(name)
    if path.is_file() and path.suffix not in LANGUAGES:
        return [path]
    stem = path.with_suffix("") if path.suffix in LANGUAGES and path.is_file() else path
    files = [Path(f"{stem}{language}") for language in LANGUAGES]
    if missing := [file for file in files if not file.is_file()]:
        absent = f"{path}, nor {files[0].name} and {files[1].name} beside it" if len(missing) == 2 else missing[0]
        raise KugiriError(
            f"There is no file {absent}. Give a table with the columns ja and en, or the stem of a .ja and a .en file."
        )
    return files


def read_parallel(name: str | Path, encoding: str = "utf-8") -> list[Pair]:
    """The pairs in the files' order. One with an empty side is kept, so that an alignment still fits."""
    files = parallel_files(name)
    if len(files) == 1:
        table = read_table(files[0], ["ja", "en"], encoding=encoding)
        return list(zip(table["ja"], table["en"], strict=True))
    japanese, english = ([line.strip() for line in read_lines(file, encoding)] for file in files)
    shared = min(len(japanese), len(english))
    if any(japanese[shared:]) or any(english[shared:]):
        raise KugiriError(
            f"{files[0]} has {len(japanese):,} lines and {files[1]} has {len(english):,}, so line {shared + 1:,} has "
            "no partner. Give each sentence's translation on the same line of the other file."
        )
    return list(zip(japanese, english, strict=False))


def lines_of_pairs(name: str | Path, encoding: str) -> list[int]:
    """Where each pair stands in its file, from 1."""
    first, *second = parallel_files(name)
    if second:
        return list(range(1, len(read_lines(first, encoding)) + 1))
    return read_table(first, ["ja", "en"], encoding=encoding).index.tolist()


def read_tatoeba(path: Path) -> list[Pair]:
    """The pairs in Tatoeba's SENTENCES file. Full-width digits and letters become plain ones, as in the English."""
    rows = (line.split("\t") for line in read_lines(path))
    return [(unicodedata.normalize("NFKC", row[1]), row[2]) for row in rows if row[2] != "-"]


def read_kyoto(paths: Path | Sequence[Path]) -> list[list[Pair]]:
    """Each article's pairs, in the order of the files' names, without the readings that the English omits."""
    articles, patterns = {}, catalogue()["kyoto_wiki"].files[0].members or []
    for name, content in members([paths] if isinstance(paths, Path) else paths, patterns):
        try:
            articles[name] = list(map(_kyoto_pair, ElementTree.fromstring(content).iter("sen")))
        except ElementTree.ParseError as error:
            raise KugiriError(f"The Kyoto article {name} is damaged ({error}). Copy the corpus again.") from None
    if not articles:
        raise KugiriError(f"The Kyoto corpus has no file like {patterns[0]}. Run: kugiri data fetch kyoto_wiki")
    return [articles[name] for name in sorted(articles)]


def _kyoto_pair(sentence: ElementTree.Element) -> Pair:
    japanese, english = (
        unicodedata.normalize("NFKC", sentence.findtext(path, "")).strip() for path in ("j", "e[@type='check']")
    )
    return READING.sub("", japanese), english
