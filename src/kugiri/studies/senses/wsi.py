"""Word sense induction: do a system's senses divide a word's sentences as its true senses do?"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd
from scipy.cluster.vq import kmeans, vq

from kugiri._core.words import Mention
from kugiri.cache import Cache
from kugiri.data import SAMPLE
from kugiri.data.catalogue import catalogue
from kugiri.data.senses_in_context import read_words
from kugiri.data.wordnet import count_noun_senses
from kugiri.errors import KugiriError, missing_extra
from kugiri.evaluation import Add, Frames, ItemSet, Key, Row, Score, Tables, Task, Training, Trial, labelled, weights
from kugiri.evaluation.resampling import over_seeds, totals
from kugiri.senses.lexicon import Lexicon
from kugiri.senses.vectors import unit, word_weights
from kugiri.studies.embeddings import systems, yardsticks
from kugiri.studies.embeddings.experiments import EmbeddingRun
from kugiri.studies.embeddings.settings import LEARNED, Changes, EmbeddingSettings

PUBLIC = "coarsewsd20"
OURS = ("np-mssg", "relearned-1", "improved")
HALVES = ("first half", "second half")  # of the words. Choices are made on the first half's training sentences.
COMMON = 200  # tokens
CONFIDENCE_BINS = np.array([0, 0.6, 0.7, 0.8, 0.9, 0.97])


def answer(lexicon: Lexicon, mentions: Sequence[Mention]) -> pd.DataFrame:
    """Each mention's sense, and the `chances` of all its word's senses."""
    known = [number for number, mention in enumerate(mentions) if mention.word in lexicon.vocabulary.index]
    reading, targets = lexicon.read_mentions([mentions[number] for number in known], lexicon.reach)
    firsts, lasts = (lexicon.embedding.offsets[reading.text.words[targets] + step] for step in (0, 1))
    rows: list[tuple[int | None, list[float]]] = [(None, [])] * len(mentions)
    senses, chances = reading.labels[targets] - firsts, reading.probabilities(targets)
    for number, sense, row, size in zip(known, senses.tolist(), chances.tolist(), lasts - firsts, strict=True):
        rows[number] = sense, row[:size]
    return pd.DataFrame(rows, columns=["output", "chances"], dtype=object)


def two_means(recipe: Changes, corpus: Training, seed: int) -> Callable[[Any], np.ndarray]:
    """The plainest use of our word vectors: sum a sentence's, rare words counting most, and make two clusters."""
    lexicon = systems.lexicon_of("improved", recipe, corpus, seed)
    vocabulary = lexicon.vocabulary
    vectors = lexicon.plain_vectors() * word_weights(vocabulary.counts, vocabulary.counts.sum(), 1e-3)[:, None]

    def contexts(mentions: Sequence[Mention]) -> np.ndarray:
        around = ([word for word in it.words if word != it.word and word in vocabulary.index] for it in mentions)
        return unit(np.array([vectors[[vocabulary.index[word] for word in words]].sum(axis=0) for words in around]))

    def senses(items: Any) -> np.ndarray:
        known = contexts(corpus.source[items.dataset])
        return vq(contexts(items), kmeans(known, 2, rng=seed)[0])[0]

    return senses


def enter(settings: EmbeddingSettings, add: Add) -> None:
    for name, recipe in systems.recipes(settings).items():
        if name in OURS and name in settings.systems:
            systems.enter(add, answer, name, recipe)
    if "two-means" in settings.systems:
        add("two-means", partial(two_means, settings.improved()), settings=settings.improved())
    systems.enter_yardstick(add, settings, "distilbert", yardsticks.distilbert_senses)


def changes(settings: EmbeddingSettings) -> Changes:
    """The paper's method is well trained. Ours has training settings of its own."""
    return settings.on_large_corpus() | LEARNED


def needs(settings: EmbeddingSettings) -> list[str]:
    return [PUBLIC, "wordnet"] if settings.ambiguous_words == PUBLIC else []


def adjusted_rand_index(found: Sequence[Any], true: Sequence[Any], drawn: np.ndarray) -> np.ndarray:
    """Hubert and Arabie's, on each resample. 0 is chance, and 1 the same partition.

    Two copies of an item are no pair: they always agree, and would lift every resample above the data.
    """
    copies = np.einsum("ri,ri->r", drawn, drawn, dtype=float)

    def pairs_together(*labellings: Sequence[Any]) -> np.ndarray:
        groups = pd.MultiIndex.from_arrays(list(map(np.array, labellings))).factorize()[0]
        sizes = totals(groups[:, None] == np.flatnonzero(np.bincount(groups)), drawn)
        return ((sizes**2).sum(axis=1) - copies) / 2

    ours, theirs, both = pairs_together(found), pairs_together(true), pairs_together(found, true)
    chance = ours * theirs / np.maximum((len(true) ** 2 - copies) / 2, 1)
    room = (ours + theirs) / 2 - chance
    return np.divide(both - chance, room, out=np.ones(len(room)), where=room > 1e-9)


class SenseTask(Task):
    """The training text is the corpus and then the words' training sentences, without their senses."""

    numeric = categorical = True

    def __init__(self, run: EmbeddingRun) -> None:
        name = run.settings.ambiguous_words
        if name in catalogue() and name != PUBLIC:
            raise KugiriError(f"{name} has no true senses. Give ambiguous_words {PUBLIC}, or a folder in its layout.")
        folder = SAMPLE / "senses" / "ambiguous" if name == "sample" else run.data(name)
        words = read_words(folder, "utf-8" if name in ("sample", PUBLIC) else run.settings.encoding)
        if taken := words.keys() & {"mean", *HALVES}:
            raise KugiriError(f'"{min(taken)}" names an average in the records. Move that folder out of {folder}.')
        self.first_half = list(words)[: (len(words) + 1) // 2]
        self.sets = [ItemSet(word, "test", *words[word]["test"]) for word in words]
        self.sets += [ItemSet(word, "dev", *words[word]["train"]) for word in self.first_half]
        by_word = {word: splits["train"].mentions for word, splits in words.items()}
        extra = [" ".join(mention.words) for mentions in by_word.values() for mention in mentions]
        self.train = Training([*systems.load_corpus(run), *extra], source=by_word)

    def describe(self, items: ItemSet) -> pd.DataFrame:
        rows = [(mention.position, " ".join(mention.words)) for mention in items.items]
        return pd.DataFrame(rows, columns=["position", "sentence"]).assign(sense=items.answers)

    def is_headline(self, dataset: str) -> bool:
        return dataset in ("mean", *HALVES)

    def score(self, numbers: Frames) -> Iterator[Score]:
        groups: dict[tuple[str, str], list[Score]] = {}
        for items, frame in numbers.items():
            drawn = weights(len(frame), stream=self.sets.index(items) + 1)
            index = adjusted_rand_index(frame.output.tolist(), items.answers, drawn)
            yield (score := Score(Key(items.name, items.split, "ari"), index, len(frame)))
            half = [HALVES[items.name not in self.first_half]] * (items.split == "test")
            for group in ("mean", *half):
                groups.setdefault((group, items.split), []).append(score)
        for (group, split), scores in groups.items():
            _, by_word, sizes = zip(*scores, strict=True)
            yield Score(Key(group, split, "ari"), over_seeds(by_word), sum(sizes))  # it draws the words anew too


def analyse(run: EmbeddingRun, trials: Sequence[Trial]) -> Iterator[Tables]:
    (trial,) = trials
    for system in filter(trial.has, OURS):
        tests = [
            (seed, items, frame)
            for seed, outputs in trial[system].outputs.items()
            for items, frame in outputs.items()
            if items.split == "test"
        ]
        yield {
            "sense_counts": [
                {"system": system, "seed": seed, "word": items.name, "true": len(set(items.answers)), "found": found}
                for seed, items, frame in tests
                for found in [int(frame.chances.map(len).median())]
            ],
            "confidence": _confidence(
                system, [graded(frame.chances.tolist(), items.answers) for _, items, frame in tests]
            ),
        }
    if trial.has("improved") and needs(run.settings):
        improved = trial["improved"].system
        for seed in improved.seeds:
            words, tokens, found = run.cache.call(inventory, trial.task.train, dict(improved.settings), seed, run.cache)
            yield {
                "nouns": labelled(_nouns(run, words, tokens, found), seed=seed),
                "stop_words": [{"seed": seed, **stop_words("en", words, found)}],
            }


def graded(chances: Sequence[list[float]], true: Sequence[str]) -> pd.DataFrame:
    """The likeliest true sense's probability, and whether it is right. A sense stands for its commonest."""
    size = int(np.median(list(map(len, chances))))
    kept = [number for number, row in enumerate(chances) if len(row) == size > 0]
    if not kept:
        return pd.DataFrame({"confidence": [], "right": []})
    table, truth = np.array([chances[number] for number in kept]), pd.factorize(np.array(true)[kept])[0]
    classes = np.eye(truth.max() + 1)
    by_class = table @ classes[(table.T @ classes[truth]).argmax(axis=1)]
    return pd.DataFrame({"confidence": by_class.max(axis=1), "right": by_class.argmax(axis=1) == truth})


def _confidence(system: str, words: Sequence[pd.DataFrame]) -> list[Row]:
    """Each word has the same weight, as in the score."""
    rows = pd.concat([frame.assign(weight=1 / max(len(frame), 1) / len(words)) for frame in words])
    return [
        {
            "system": system,
            "share": own.weight.sum(),
            **{name: np.average(own[name].astype(float), weights=own.weight) for name in ("confidence", "right")},
        }
        for _, own in rows.groupby(np.digitize(rows.confidence, CONFIDENCE_BINS))
    ]


def _nouns(run: EmbeddingRun, words: list[str], tokens: np.ndarray, found: np.ndarray) -> Iterator[Row]:
    """How many of the corpus's nouns get one sense, by how many WordNet gives them."""
    listed = run.cache.call(count_noun_senses, run.data("wordnet") / "wordnet.zip", words)
    senses = np.array([listed.get(word, 0) for word in words])
    for kind, members in {"one": senses == 1, "two": senses == 2, "three or more": senses >= 3}.items():
        for least in (0, COMMON):
            chosen = _second_half(words, members & (tokens >= least))
            if chosen:
                single = np.mean(found[chosen] == 1)
                yield {"wordnet_senses": kind, "least_tokens": least, "nouns": len(chosen), "single": single}


def _second_half(words: list[str], members: np.ndarray) -> list[int]:
    """Every second member, in alphabetical order. The method's constants were chosen on the others."""
    return sorted(np.flatnonzero(members).tolist(), key=words.__getitem__)[1::2]


def stop_words(language: str, words: list[str], found: np.ndarray) -> Row:
    """The share of spaCy's stop words that have several senses."""
    if not find_spec("spacy"):
        raise missing_extra("The lists of stop words are spaCy's", "english")
    listed = np.isin(words, list(import_module(f"spacy.lang.{language}.stop_words").STOP_WORDS))
    chosen = _second_half(words, listed)
    return {"language": language, "words": len(chosen), "divided": np.mean(found[chosen] > 1)}


def inventory(
    corpus: list[str], recipe: dict[str, Any], seed: int, cache: Cache
) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The words, with each one's tokens and number of senses."""
    lexicon = systems.train(corpus, recipe, seed, cache).lexicon
    return lexicon.vocabulary.words, lexicon.vocabulary.counts, np.diff(lexicon.embedding.offsets)
