"""A user's running text: one file, or a folder of them."""

from collections.abc import Sequence
from pathlib import Path

from kugiri._core.text import read_text
from kugiri._core.words import sentences_in
from kugiri.errors import KugiriError


def corpus_files(corpus: Path) -> list[Path]:
    """The file itself, or the .txt files at any depth in a folder, in the order of their paths.

    Hidden files and folders are left out.
    """
    if not corpus.is_dir():
        return [corpus]
    files = [
        file
        for file in sorted(corpus.rglob("*"))
        if file.suffix.lower() == ".txt"
        and not any(part.startswith(".") for part in file.relative_to(corpus).parts)
        and file.is_file()
    ]
    if not files:
        raise KugiriError(f"{corpus} has no .txt file. Give a text file, or a folder of .txt files.")
    return files


def read_sentences(files: Sequence[Path], encoding: str) -> tuple[list[str], list[Path]]:
    """The sentences, and the file of each."""
    sentences, sources = [], []
    for file in files:
        found = sentences_in(read_text(file, encoding, may_be_empty=len(files) > 1))
        sentences += found
        sources += [file] * len(found)
    return sentences, sources
