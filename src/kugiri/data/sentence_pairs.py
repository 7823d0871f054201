"""Pairs of sentences with people's ratings of their similarity."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from kugiri._core.text import read_lines
from kugiri._core.words import tokenize
from kugiri.data.corpora import gensim_file
from kugiri.data.tables import read_table
from kugiri.errors import KugiriError

TABLE_SUFFIXES = (".csv", ".tsv", ".txt")
MIN_PAIRS = 3  # for a correlation to mean anything at all
MIN_DEV_PAIRS = 100  # a public development set with fewer left is dropped


@dataclass(frozen=True)
class SentencePairs:
    name: str
    split: str
    pairs: list[tuple[str, str]]
    ratings: np.ndarray

    @classmethod
    def of(cls, name: str, split: str, rows: Iterable[Sequence[str | float]]) -> "SentencePairs":
        rows = list(rows)
        return cls(name, split, [(str(a), str(b)) for a, b, _ in rows], np.array([float(row[2]) for row in rows]))


def read_own(path: Path, split: str, encoding: str) -> list[SentencePairs]:
    """A table with sentence1, sentence2 and score, or a folder of them. Each goes by its stem."""
    files = [path]
    if path.is_dir():
        files = [file for file in sorted(path.iterdir()) if file.suffix.lower() in TABLE_SUFFIXES]
        files = [file for file in files if not file.name.startswith(".")]
    stems = [file.stem for file in files]
    if not files:
        raise KugiriError(f"{path} holds no table. Put files there that end in {', '.join(TABLE_SUFFIXES)}.")
    if clash := next((stem for stem in stems if stems.count(stem) > 1 or stem == "mean"), None):
        raise KugiriError(f'A set goes by the stem of its file, and "{clash}" is taken. Rename that file in {path}.')
    sets = []
    for file in files:
        table = read_table(file, ["sentence1", "sentence2", "score"], numbers=["score"], encoding=encoding)
        if len(blank := table.index[(table.sentence1 == "") | (table.sentence2 == "")]):
            raise KugiriError(f"{file}, line {blank[0]}, lacks a sentence. Fill it in or, if it is a total, remove it.")
        if len(table) < MIN_PAIRS or table.score.min() == table.score.max():
            raise KugiriError(f"{file} needs {MIN_PAIRS} pairs or more, with differing scores, for a correlation.")
        sets.append(SentencePairs.of(file.stem, split, table.itertuples(index=False)))
    return sets


def read_lee() -> SentencePairs:
    """All pairs of the 50 short news texts that Lee, Pincombe and Welsh (2005) had people compare."""
    texts, ratings = read_lines(gensim_file("lee.cor"), "latin-1"), np.loadtxt(gensim_file("similarities0-1.txt"))
    rows = [(texts[i], texts[j], ratings[i, j]) for i, j in combinations(range(len(ratings)), 2)]
    return SentencePairs.of("lee", "test", rows)


def read_test_sets(sts: Path, sick: Path, pit: Path) -> list[SentencePairs]:
    """The paper's sixteen sets."""
    return [
        *(pairs for year in (2012, 2013, 2014) for pairs in _semeval(sts / f"STS{year}-gold", str(year), "test")),
        SentencePairs.of("SICK", "test", _columns(sick / "SICK_test_annotated.txt", 1)[1:]),
        SentencePairs.of("PIT", "test", _columns(pit / "test.data", 2)),
    ]


def read_dev_sets(test_sets: Sequence[SentencePairs], sts: Path, sick: Path, pit: Path) -> list[SentencePairs]:
    """The development sets, less every pair that shares a sentence with a test set."""
    sick_rows = [row for name in ("train", "trial") for row in _columns(sick / f"SICK_{name}.txt", 1)[1:]]
    # PIT's development label is five people's votes, as "(yes, no)".
    pit_rows = [(first, second, votes[1]) for first, second, votes in _columns(pit / "dev.data", 2)]
    whole = [
        *_semeval(sts / "STS2012-train", "2012 train", "dev"),
        SentencePairs.of("SICK train", "dev", sick_rows),
        SentencePairs.of("PIT dev", "dev", pit_rows),
    ]
    cleaned = [without_overlap(dev, test_sets) for dev in whole]
    return [dev for dev in cleaned if len(dev.pairs) >= MIN_DEV_PAIRS]


def without_overlap(dev: SentencePairs, test_sets: Sequence[SentencePairs]) -> SentencePairs:
    taken = {tuple(tokenize(sentence)) for test in test_sets for pair in test.pairs for sentence in pair}
    kept = [n for n, pair in enumerate(dev.pairs) if not any(tuple(tokenize(side)) in taken for side in pair)]
    return SentencePairs(dev.name, dev.split, [dev.pairs[n] for n in kept], dev.ratings[kept])


def read_cxc_test(cxc: Path, coco: Path) -> SentencePairs:
    """The rows of Crisscrossed Captions' test split for which we have both captions."""
    captions = {
        f"COCO_val2014:sentid:{annotation['id']}": annotation["caption"]
        for name in ("captions_val2017.json", "val2014_subset_a.json", "val2014_subset_b.json")
        for annotation in json.loads((coco / name).read_bytes())["annotations"]
    }
    table = pd.read_csv(cxc / "sts_test.csv")
    joined = table.assign(caption1=table.caption1.map(captions), caption2=table.caption2.map(captions)).dropna()
    return SentencePairs.of("cxc_sts", "test", joined[["caption1", "caption2", "agg_score"]].itertuples(index=False))


def _semeval(folder: Path, prefix: str, split: str) -> list[SentencePairs]:
    sets = []
    for inputs in sorted(folder.glob("STS.input.*.txt")):
        ratings = read_lines(inputs.with_name(inputs.name.replace("input", "gs")))
        rows = [(*pair[:2], rating) for pair, rating in zip(_columns(inputs, 0), ratings, strict=True)]
        sets.append(SentencePairs.of(f"{prefix} {inputs.name.split('.')[-2]}", split, rows))
    return sets


def _columns(path: Path, first: int) -> list[list[str]]:
    return [line.split("\t")[first : first + 3] for line in read_lines(path)]
