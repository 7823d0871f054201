"""Cutting pairs into development, test and training sets that share no sentence on either side."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from kugiri._core.tokenisers import japanese_dictionary
from kugiri._core.words import pair_keys
from kugiri.data.parallel import Pair, read_kyoto, read_tatoeba
from kugiri.errors import KugiriError

PREDICATES = {"動詞", "形容詞"}
COPULAS = {"助動詞-ダ", "助動詞-デス"}
NEW_TOPIC = {"名詞", "代名詞", "副詞", "連体詞", "接続詞", "形状詞", "補助記号"}
LONG = range(20, 41)  # English words between spaces
MOST_CHARACTERS = 120  # in the Japanese of a long pair
PER_ARTICLE = 5  # at most so many pairs of one article are held out, so that no topic rules a set
HELD_OUT = 10  # at most one pair in so many goes to a set that the user did not give


@dataclass
class NamedPairs:
    name: str
    pairs: list[Pair]
    tokenized: bool


def all_keys(pairs: Iterable[Pair]) -> set[tuple[int, str]]:
    return {key for pair in pairs for key in pair_keys(pair)}


def shuffled(size: int) -> list[int]:
    """One fixed order, so that every seed and system sees the same sets."""
    return np.random.default_rng(0).permutation(size).tolist()


def draw(pairs: Sequence[Pair], order: Iterator[int], size: int, taken: set[tuple[int, str]]) -> list[int]:
    """The numbers of the next `size` pairs that hold no sentence in `taken`, in the file's order."""
    return sorted(islice((i for i in order if taken.isdisjoint(pair_keys(pairs[i]))), size))


def hold_out(splits: dict[str, NamedPairs], sizes: Mapping[str, int | None]) -> tuple[list[int], int]:
    """Take the splits that were not given out of `train`, and cut the sets to size. None is no limit.

    No sentence stays in two splits: a test sentence leaves `dev`, and one of either leaves `train`. Returns the numbers
    of the training pairs kept, and how many pairs left for repeating a split that was given.
    """
    train = splits["train"]
    pairs = train.pairs
    repeats = 0
    if "dev" in splits:
        dev = splits["dev"]
        tested = all_keys(splits["test"].pairs if "test" in splits else [])
        apart = [pair for pair in dev.pairs if tested.isdisjoint(pair_keys(pair))]
        repeats = len(dev.pairs) - len(apart)
        dev.pairs = apart[: sizes["dev"]]
        if not apart:
            raise KugiriError(f"Every pair of {dev.name} has a test sentence. Give other pairs as dev, or none.")
    taken = all_keys(pair for name, split in splits.items() if name != "train" for pair in split.pairs)
    clear = sum(taken.isdisjoint(pair_keys(pair)) for pair in pairs)
    if not clear:
        raise KugiriError(f"Every pair of {train.name} has a sentence of dev or test. Give other pairs to train on.")
    order = (i for i in shuffled(len(pairs)) if all(pairs[i]))
    missing = [split for split in ("dev", "test") if split not in splits]
    for split in missing:
        size = min(sizes[split] or len(pairs), len(pairs) // HELD_OUT)
        splits[split] = NamedPairs(train.name, [pairs[i] for i in draw(pairs, order, size, taken)], train.tokenized)
        taken |= all_keys(splits[split].pairs)
    kept = draw(pairs, iter(shuffled(len(pairs))), sizes["train"] or len(pairs), taken)
    train.pairs = [pairs[i] for i in kept]
    if not all(split.pairs for split in splits.values()):
        raise KugiriError(
            f"{train.name} has too few different pairs ({len(set(pairs))}) to hold out {' and '.join(missing)}. "
            f"Give more pairs, or set {' and '.join(missing)}."
        )
    return kept, repeats + len(pairs) - clear


def split_tatoeba(path: Path, kind: str, sizes: Sequence[int], version: str) -> list[list[Pair]]:
    """Sets of the given sizes, as far as the sentences of one kind go. `version` is there for the cache to see.

    Each is in a random order, so that any stretch of it is a fair sample.
    """
    tokenizer = japanese_dictionary().create()
    pairs = read_tatoeba(path)

    def kind_of(pair: Pair) -> str:
        words = [(word.surface(), word.part_of_speech()) for word in tokenizer.tokenize(pair[0])]
        return "simple" if count_clauses(words) <= 1 else "complex"

    order = (i for i in shuffled(len(pairs)) if kind_of(pairs[i]) == kind)
    sets: list[list[Pair]] = []
    for size in sizes:
        taken = all_keys(pair for earlier in sets for pair in earlier)
        drawn = draw(pairs, order, size, taken)
        sets.append([pairs[drawn[place]] for place in shuffled(len(drawn))])
    return sets


def split_kyoto(paths: Path | Sequence[Path], sizes: Sequence[int]) -> list[list[Pair]]:
    """Sets of long pairs that share no article. The last is for training, and takes its articles whole."""
    articles = read_kyoto(paths)
    unused = (articles[i] for i in shuffled(len(articles)))
    sets: list[list[Pair]] = []
    for size in sizes:
        taken = all_keys(pair for earlier in sets for pair in earlier)
        share = None if len(sets) == len(sizes) - 1 else PER_ARTICLE
        pairs = (pair for article in unused for pair in _long_pairs(article, taken)[:share])
        sets.append(list(islice(pairs, size)))
    return sets


def _long_pairs(article: Sequence[Pair], taken: set[tuple[int, str]]) -> list[Pair]:
    return [
        (japanese, english)
        for japanese, english in (article[i] for i in shuffled(len(article)))
        if japanese.endswith("。") and len(japanese) <= MOST_CHARACTERS and len(english.split()) in LONG
        if taken.isdisjoint(pair_keys((japanese, english)))
    ]


def count_clauses(words: Iterable[tuple[str, Sequence[str]]]) -> int:
    """Count predicates among words with Sudachi's parts of speech. A chain such as 食べていなかった is one."""
    clauses, in_predicate = 0, False
    for word, (kind, _, _, _, conjugation, form) in words:
        modifies = kind != "動詞" and (form in ("連体形-一般", "連用形-ニ") or word.endswith("く"))  # 赤い花, 早く走る
        if (kind in PREDICATES or conjugation in COPULAS) and not modifies:
            clauses += not in_predicate
            in_predicate = True
        elif kind in NEW_TOPIC and word != "ん":
            in_predicate = False
    return clauses
