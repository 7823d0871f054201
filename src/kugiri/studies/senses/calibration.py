"""The search for a baseline like the paper's. It looks only at NP-MSSG, and at nothing that re-learning produces."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from kugiri._core.words import tokenize
from kugiri.data.published import PAPER
from kugiri.evaluation import Row, Tables, Trial
from kugiri.senses.lexicon import Lexicon
from kugiri.studies.embeddings import systems
from kugiri.studies.embeddings.experiments import EmbeddingRun
from kugiri.studies.embeddings.settings import SEARCHED, Changes, EmbeddingSettings, spelt_out
from kugiri.studies.senses.examples import TARGETS
from kugiri.studies.senses.task import WordTask
from kugiri.studies.sts import task as sentences
from kugiri.studies.sts.claims import TABLE_8

BY_SET = {name: row["np_mssg"][0] for name, row in TABLE_8.items()}
FINGERPRINTS = PAPER["senses"]["baseline"]
UNDIVIDED = PAPER["senses"]["marks"]["np_mssg"]


def _for_sentences(settings: EmbeddingSettings) -> EmbeddingSettings:
    return settings.model_copy(update={"pairs": "sts" if settings.pairs == "scws" else "sample", "dev": "sample"})


def needs(settings: EmbeddingSettings) -> list[str]:
    return sentences.needs(_for_sentences(settings))


def fingerprints(lexicon: Lexicon, words: WordTask, texts: sentences.SentenceTask) -> Row:
    """What the paper tells of its baseline, measured on ours. `by_set` and `marks` are already gaps from it."""
    found = pd.DataFrame(lexicon.compare_words(words.test.items)).assign(rating=words.test.answers).dropna()
    pearsons = {
        items.name: np.corrcoef(lexicon.compare_sentences(pairs), items.answers)[0, 1]
        for items in texts.tests
        for pairs in [[(tokenize(left), tokenize(right)) for left, right in items.items]]
    }
    gaps = [abs(value - BY_SET[name]) for name, value in pearsons.items() if name in BY_SET]
    senses = dict(zip(lexicon.vocabulary.words, np.diff(lexicon.embedding.offsets), strict=True))
    marked = {word for target in TARGETS for word in target.words}
    return {
        "senses": len(lexicon.sense_counts),
        **found.corr("spearman").rating.drop("rating"),
        "negative": np.mean(found.local_sim < 0),
        "sentences": np.mean(list(pearsons.values())),
        "by_set": np.mean(gaps) if gaps else np.nan,
        "marks": np.mean([(senses.get(word, 0) < 2) != (word in UNDIVIDED) for word in marked]),
        "one_way": systems.one_way(lexicon),
    }


def distance(found: pd.Series) -> float:
    """The mean absolute gap, so that one fingerprint which no setting reaches cannot outweigh the rest."""
    gaps = (found[list(FINGERPRINTS)] - pd.Series(FINGERPRINTS)).abs()
    gaps["senses"] /= FINGERPRINTS["senses"]
    return float(np.nanmean([*gaps, found.by_set, found.marks]))


def search(run: EmbeddingRun, _: Sequence[Trial]) -> Iterator[Tables]:
    words = WordTask(replace(run, settings=run.settings.model_copy(update={"dev": "sample"})))
    texts = sentences.SentenceTask(replace(run, settings=_for_sentences(run.settings)))

    def measured(changes: Changes, seed: int) -> Row:
        recipe = run.settings.method(**changes, iterations=0)
        return fingerprints(systems.train(words.train, recipe, seed, run.cache).lexicon, words, texts)

    for changes in SEARCHED:
        found = pd.DataFrame([measured(changes, seed) for seed in run.settings.seeds]).mean()
        variant = spelt_out(changes) or "the program's defaults"
        yield {"calibration": [{"variant": variant, **found, "distance": distance(found)}]}
