"""Sentence pairs: a user's files, Tatoeba, the Kyoto articles, and the sample."""

import gzip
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

Pair = tuple[str, str]  # source, target
SAMPLE_FOLDER = SAMPLE / "translation"
LANGUAGES = ("ja", "en")
READING = re.compile(r"\([ぁ-ゖー・、, ]+\)")  # hiragana in brackets


def parallel_files(name: str | Path, languages: Sequence[str] = LANGUAGES) -> list[Path]:
    """The one table, or the two files, that a name stands for. Either of two files stands for both."""
    path = as_path(name)
    if path.is_file() and path.suffix[1:] not in languages:
        return [path]
    stem = path.with_suffix("") if path.is_file() else path
    files = [Path(f"{stem}.{language}") for language in languages]
    if missing := [file for file in files if not file.is_file()]:
        absent = f"{path}, nor {files[0].name} and {files[1].name} beside it" if len(missing) == 2 else missing[0]
        source, target = languages
        raise KugiriError(
            f"There is no file {absent}. Give a table with the columns {source} and {target}, or the stem of a "
            f".{source} and a .{target} file."
        )
    return files


def read_parallel(name: str | Path, encoding: str = "utf-8", languages: Sequence[str] = LANGUAGES) -> list[Pair]:
    """The pairs in the files' order. One with an empty side is kept, so that an alignment still fits."""
    return list(pairs_by_line(name, encoding, languages).values())


def pairs_by_line(name: str | Path, encoding: str, languages: Sequence[str] = LANGUAGES) -> dict[int, Pair]:
    files = parallel_files(name, languages)
    if len(files) == 1:
        table = read_table(files[0], languages, encoding=encoding)
        return {line: (source, target) for line, source, target in table.itertuples()}
    source, target = ([line.strip() for line in read_lines(file, encoding)] for file in files)
    shared = min(len(source), len(target))
    if any(source[shared:]) or any(target[shared:]):
        raise KugiriError(
            f"{files[0]} has {len(source):,} lines and {files[1]} has {len(target):,}, so line {shared + 1:,} has "
            "no partner. Give each sentence's translation on the same line of the other file."
        )
    return dict(enumerate(zip(source, target, strict=False), start=1))


def read_multi30k(folder: Path, split: str, languages: Sequence[str]) -> list[Pair]:
    """`split` is train, val or test_2016_flickr."""
    texts = (gzip.decompress((folder / f"{split}.{language}.gz").read_bytes()).decode() for language in languages)
    source, target = (text.removesuffix("\n").split("\n") for text in texts)
    return list(zip(source, target, strict=True))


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
