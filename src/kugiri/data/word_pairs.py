"""Pairs of words in context, with people's ratings: SCWS, WiC, and pairs of words set in a corpus's sentences."""

import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kugiri._core.text import read_lines
from kugiri._core.words import Mention, tokenize
from kugiri.data.corpora import gensim_file
from kugiri.data.tables import SEPARATORS, parse_number, read_table_lines, split_rows
from kugiri.errors import KugiriError

MARKED = re.compile(r"(.*?)<b>\s*(\S.*?)\s*</b>(.*)", re.DOTALL | re.IGNORECASE)
LAYOUT = "SCWS's layout is: id, word 1, POS 1, word 2, POS 2, context 1, context 2, rating."


@dataclass(frozen=True)
class WordPairs:
    name: str
    split: str
    pairs: list[tuple[Mention, Mention]]
    ratings: np.ndarray

    def different(self) -> np.ndarray:
        """Which pairs are of two different words."""
        return np.array([first.word != second.word for first, second in self.pairs])


def mention(before: str, word: str, after: str) -> Mention:
    left = tokenize(before)
    return Mention([*left, word.lower(), *tokenize(after)], len(left))


def read_scws(path: Path, name: str, split: str, encoding: str = "utf-8") -> WordPairs:
    """A file in SCWS's layout. Whatever stands above the first row with a marked word is a title or a header."""
    lines = read_table_lines(path, encoding)
    start = next((number for number, line in enumerate(lines) if MARKED.match(line)), None)
    if start is None:
        raise KugiriError(f"{path} has no context that marks its word as <b> word </b>. {LAYOUT}")
    separator = min(SEPARATORS, key=lambda mark: (lines[start] + mark).index(mark))  # the one after the id
    while start and re.match(rf"\W*\d+\W*?{separator}(.*{separator}){{6}}", lines[start - 1]):
        start -= 1  # a numbered row that lacks its marks is a fault, and no title
    pairs, ratings = [], []
    for line, cells in split_rows(path, lines, start, separator):
        if not any(cells):
            continue
        contexts = [match for cell in cells[5:7] if (match := MARKED.fullmatch(cell))]
        if len(cells) < 8 or len(contexts) < 2:
            raise KugiriError(
                f"{path}, line {line}, lacks a rating, or a context that marks its word as <b> word </b>. {LAYOUT}"
            )
        pairs.append((mention(*contexts[0].groups()), mention(*contexts[1].groups())))
        ratings.append(parse_number(cells[7], f"{path}, line {line}: the rating"))
        if not 0 <= ratings[-1] <= 10:
            raise KugiriError(f"{path}, line {line}, has the rating {cells[7]}. Put the ratings on a scale of 0 to 10.")
    if min(ratings) == max(ratings):
        raise KugiriError(f"All the pairs in {path} have one rating. A correlation needs ratings that differ.")
    return WordPairs(name, split, pairs, np.array(ratings))


def read_wic(folder: Path) -> WordPairs:
    """WiC's development set and MCL-WiC's English pairs. A rating is 1 for the same sense and 0 for another."""
    rows = [json.loads(line) for line in read_lines(folder / "val.jsonl")]
    with zipfile.ZipFile(folder / "SemEval-2021_MCL-WiC_all-datasets.zip") as archive:
        for stem in ("MCL-WiC/training/training.en-en", "MCL-WiC/dev/multilingual/dev.en-en"):
            tags = {row["id"]: row["tag"] for row in json.loads(archive.read(f"{stem}.gold"))}
            rows += [{**row, "label": tags[row["id"]] == "T"} for row in json.loads(archive.read(f"{stem}.data"))]

    def side(row: dict[str, str], number: int) -> Mention:
        sentence, start, end = row[f"sentence{number}"], int(row[f"start{number}"]), int(row[f"end{number}"])
        return mention(sentence[:start], sentence[start:end], sentence[end:])

    pairs = [(side(row, 1), side(row, 2)) for row in rows]
    return WordPairs("wic", "dev", pairs, np.array([float(row["label"]) for row in rows]))


def rated_words_in_context(corpus: Sequence[str], test_pairs: Sequence[tuple[str, str]]) -> WordPairs:
    """WordSim-353 and SimLex-999 less the test set's pairs, each word in a sentence drawn from the corpus.

    WiC pairs a word only with itself, and this is the development set for pairs of different words. People rated the
    words out of context, so it shows what a choice of sense costs and not what it gains.
    """
    taken, rated = {frozenset(pair) for pair in test_pairs}, []
    for file in ("wordsim353.tsv", "simlex999.txt"):
        for line in read_lines(gensim_file(file)):
            if not line.startswith("#"):
                first, second, rating = line.lower().split("\t")
                if first != second and frozenset((first, second)) not in taken:
                    taken.add(frozenset((first, second)))
                    rated.append((first, second, float(rating)))
    wanted, homes = {word for row in rated for word in row[:2]}, defaultdict(list)
    for sentence in corpus:
        for word in wanted.intersection(sentence.split()):
            homes[word].append(sentence)
    generator = np.random.default_rng(0)

    def place(word: str) -> Mention:
        words = homes[word][generator.integers(len(homes[word]))].split() if homes[word] else [word]
        return Mention(words, words.index(word))

    pairs = [(place(first), place(second)) for first, second, _ in rated]
    return WordPairs("rated-words", "dev", pairs, np.array([row[2] for row in rated]))
