"""WordNet 3.0, read from its archive by NLTK."""

import warnings
from pathlib import Path
from typing import Any


def open_wordnet(archive: Path) -> Any:
    """NLTK's reader, with no need of its own data folder."""
    import nltk
    from nltk.corpus.reader import WordNetCorpusReader

    class Reader(WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """NLTK would load a second WordNet here, to map other languages onto this one."""

    if str(archive.parent) not in nltk.data.path:  # NLTK opens files only under its own search path
        nltk.data.path.append(str(archive.parent))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        return Reader(nltk.data.ZipFilePathPointer(str(archive), "wordnet/"), None)


def count_senses(archive: Path, words: list[str]) -> list[int]:
    wordnet = open_wordnet(archive)
    return [len(wordnet.synsets(word)) for word in words]


def count_noun_senses(archive: Path, words: list[str]) -> dict[str, int]:
    """Of the words that WordNet lists as they are spelt, and only as nouns."""
    wordnet = open_wordnet(archive)
    found = {word: wordnet.synsets(word) for word in words if wordnet.lemmas(word)}
    return {word: len(senses) for word, senses in found.items() if all(sense.pos() == "n" for sense in senses)}
