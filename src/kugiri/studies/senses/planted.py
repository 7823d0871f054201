"""Planted senses: two real words are merged into one, and a method should pull them apart again."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from kugiri.cache import Cache
from kugiri.errors import KugiriError
from kugiri.evaluation import Run, Tables, Trial, mean, score_rows
from kugiri.senses import SenseModel
from kugiri.studies.embeddings.settings import LONGER, EmbeddingSettings, variant_name
from kugiri.studies.embeddings.systems import load_corpus, stage_name, train

PAIRS = 50
RANKS = slice(200, 1000)  # past the function words, and common enough for several senses


def choose_pairs(corpus: list[str], min_count: int) -> list[tuple[str, str]]:
    """Neighbours in frequency, so that guessing the commoner word is right about half the time."""
    common = Counter(word for sentence in corpus for word in sentence.split()).most_common()[RANKS]
    words = [word for word, count in common if count >= max(min_count, 4)]
    pairs = list(zip(words[::2], words[1::2], strict=False))
    if len(pairs) < PAIRS:
        raise KugiriError(
            f"The corpus is too small to plant {PAIRS} senses in. Give more text, or leave out `planted`."
        )
    return [pairs[n] for n in sorted(np.random.default_rng(0).choice(len(pairs), PAIRS, replace=False))]


def recovery(senses: np.ndarray, truth: np.ndarray) -> float:
    """Name each sense after its commoner word in one half of the tokens, and score that on the other half."""
    right = 0
    for half in (0, 1):
        votes = np.bincount(senses[half::2], 2.0 * truth[half::2] - 1, minlength=senses.max() + 1)
        right += np.sum((votes[senses[1 - half :: 2]] > 0) == truth[1 - half :: 2])
    return right / len(truth)


def separate(
    corpus: list[str], pairs: list[tuple[str, str]], settings: dict[str, Any], seed: int, cache: Cache
) -> dict[str, np.ndarray]:
    """Each stage's recovery of each pair."""
    kept = {second: first for first, second in pairs}
    merged = [" ".join(kept.get(word, word) for word in sentence.split()) for sentence in corpus]
    results: dict[str, np.ndarray] = {}
    tokens: list[tuple[np.ndarray, np.ndarray]] = []

    def look(model: SenseModel, choices: np.ndarray) -> None:
        lexicon, generator = model.lexicon, np.random.default_rng(seed)
        if not tokens:
            code = {word: 2 * number + side for number, pair in enumerate(pairs) for side, word in enumerate(pair)}
            known = lexicon.vocabulary.index
            codes = np.array([code.get(w, -2) for line in corpus for w in line.split() if kept.get(w, w) in known])
            for number in range(len(pairs)):
                places = generator.permutation(np.flatnonzero(codes // 2 == number))
                tokens.append((places, codes[places] % 2))
        stages = {stage_name(lexicon): choices}
        if "np-mssg" in stages:
            stages["random-senses"] = generator.integers(lexicon.settings.max_senses, size=len(choices))
        for system, labels in stages.items():
            results[system] = np.array([recovery(labels[places], truth) for places, truth in tokens])

    train(merged, settings, seed, cache, on_iteration=look)
    return results


def planted(run: Run[EmbeddingSettings], _: Sequence[Trial]) -> Iterator[Tables]:
    corpus, settings = load_corpus(run), run.settings
    pairs, key = choose_pairs(corpus, settings.min_count), {"dataset": "planted", "split": "test", "metric": "accuracy"}
    for changes, recipe in (({}, settings.method()), ({}, settings.improved()), (LONGER, settings.method(**LONGER))):
        found = {seed: run.cache.call(separate, corpus, pairs, recipe, seed, run.cache) for seed in settings.seeds}
        for system in found[settings.seeds[0]]:
            by_seed = {seed: mean(shares[system]) for seed, shares in found.items()}
            yield score_rows(by_seed, PAIRS, **key, variant=variant_name(changes), system=system)
