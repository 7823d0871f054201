"""The corpus, and the systems trained on it."""

import logging
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from kugiri._core.fingerprint import fingerprint, module_digests
from kugiri._core.validation import part_of
from kugiri.cache import Cache, default_cache
from kugiri.data.catalogue import catalogue
from kugiri.data.corpora import apart_from, gensim_file, read_corpus
from kugiri.errors import KugiriError, missing_extra
from kugiri.evaluation import Add, Run
from kugiri.evaluation.design import is_path
from kugiri.evaluation.settings import NO_DATA
from kugiri.senses import SenseModel
from kugiri.senses.baselines import skip_gram_vectors
from kugiri.senses.blind import Blind, Even
from kugiri.senses.labelling import Gaussians, Window, choose_by_gaussians
from kugiri.senses.lexicon import Lexicon
from kugiri.senses.reading import Reading
from kugiri.senses.settings import IGNORED, NpMssgSettings, SenseModelSettings
from kugiri.senses.simd import pad
from kugiri.senses.training import train_word_vectors
from kugiri.senses.vectors import unit
from kugiri.senses.vocabulary import count_words
from kugiri.studies.embeddings import yardsticks
from kugiri.studies.embeddings.settings import GENSIM, Changes, EmbeddingSettings

CORPORA = ("lm1b_heldout", "enwiki_articles")
RELEARNED = [f"relearned-{number}" for number in range(1, 8)]
CONTROLS = ("random-senses", "commonest-sense")
# Five random vectors for a word, chosen by NP-MSSG's centres, and then after one iteration.
UNTRAINED_SENSES = ("untrained-senses", "untrained-relearned")
STILL: Changes = {"optimizer": "sgd", "epochs": 1, "learning_rate": 1e-30}  # the centres form, and no vector moves
MATCHED = "relearned-matched"
PLAIN = "plain-vectors"
WITHOUT_SENSES = "improved-one-sense"
GENSIM_SETTINGS = ("dimensions", "window", "negatives", "epochs", "subsample", "min_count")
Answer = Callable[[Lexicon, Any], pd.DataFrame]  # what a model gives for a chapter's items


def load_corpus(run: Run[EmbeddingSettings], scored: Iterable[str] = ()) -> list[str]:
    """Where the corpus or the pairs are a user's own, it is without the sentences of the texts that are `scored`."""
    if run.settings.corpus == NO_DATA:
        return []
    corpus = _read_corpus(run)
    if is_path(run.settings.corpus) or is_path(run.settings.pairs):
        kept = apart_from(corpus, scored)
        if corpus and not kept:
            raise KugiriError("Every sentence of the corpus is also scored on. Give other text to learn from.")
        run.took_out(len(corpus) - len(kept), "sentences")
        corpus = kept
    words = sum(sentence.count(" ") + 1 for sentence in corpus)
    run.training.setdefault(Path(run.settings.corpus).name, f"{words:,} words")
    return corpus


def _read_corpus(run: Run[EmbeddingSettings]) -> list[str]:
    name, words = run.settings.corpus, run.settings.corpus_words
    if name == "sample":
        return read_corpus([gensim_file("lee_background.cor")], "", "utf-8", words)
    if name in CORPORA:
        return run.cache.call(read_corpus, run.files(name), name, "utf-8", words)
    if name in catalogue() or not (path := run.data(name)).is_file():
        raise KugiriError(f"{name} is not running text. Give corpus a text file, or one of {', '.join(CORPORA)}.")
    return run.cache.call(read_corpus, [path], "", run.settings.encoding, words)


def used_of(recipe: Changes) -> Changes:
    """A recipe has every setting of a run, and `SenseModel.train` takes those of one method, the paper's if unnamed."""
    method = recipe.get("method", "paper")
    return {name: value for name, value in recipe.items() if name not in IGNORED[method]} | {"method": method}


def train(corpus: Sequence[str], settings: dict[str, Any], seed: int, cache: Cache, **options: Any) -> SenseModel:
    """A recipe may have `trainings`, of which the seed picks one."""
    recipe = dict(settings)
    trainings = recipe.pop("trainings", [{}])
    recipe |= trainings[seed % len(trainings)]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* at λ = ")  # the paper's own λ gives nearly every word all its senses
        return SenseModel.train(corpus, seed=seed, cache=cache, examples=0, **options, **used_of(recipe))


def recipes(settings: EmbeddingSettings) -> dict[str, Changes]:
    """What each system is trained with."""
    usual = settings.method()
    paper = usual | {"trainings": settings.trainings()}
    return {
        "untrained": usual | {"max_senses": 1, "iterations": 0, "epochs": 0},
        **{name: usual | STILL | {"iterations": n} for n, name in enumerate(UNTRAINED_SENSES)},
        "skip-gram": {name: usual[name] for name in GENSIM_SETTINGS} | {"learning_rate": GENSIM["learning_rate"]},
        "one-sense": paper | {"max_senses": 1, "iterations": 0},
        **dict.fromkeys([*CONTROLS, "equal-weights", "np-mssg"], paper | {"iterations": 0}),
        **{name: paper | {"iterations": n} for n, name in enumerate(RELEARNED[: settings.iterations], 1)},
        MATCHED: paper,
        "improved": settings.improved(),
    }


@dataclass(frozen=True, eq=False, repr=False)
class Matched(Lexicon):
    """It takes new text through every iteration, as the corpus went, and not from NP-MSSG straight to the last."""

    stages: Sequence[Gaussians] = ()

    def choose(self, reading: Reading) -> None:
        super().choose(reading)
        vectors = self.embedding.sense_vectors
        window = Window.of(self.settings.window, vectors)
        for gaussians in self.stages:
            around = reading.labels.copy(), vectors, window
            choose_by_gaussians(
                reading.text, self.embedding.offsets, gaussians, *around, reading.labels, reading.log_weights
            )


def lexicon_of(name: str, recipe: Changes, corpus: list[str], seed: int) -> Lexicon:
    cache = default_cache()
    if name == "skip-gram":  # gensim's vectors, in the frame of an untrained model of ours
        frame = train(corpus, {**recipe, "epochs": 0, "max_senses": 1, "iterations": 0}, seed, cache).lexicon
        vectors = pad(cache.call(skip_gram_vectors, corpus, frame.vocabulary.words, seed, **recipe))
        return replace(frame, embedding=frame.embedding._replace(sense_vectors=vectors))
    if recipe.get("method") == PLAIN:  # the improved method's, as its training leaves them
        settings = SenseModelSettings(**recipe | {"method": "paper"})
        vocabulary, text = cache.call(count_words, list(corpus), settings.min_count)
        plain = cache.resumable(train_word_vectors, text, vocabulary.counts, part_of(settings, NpMssgSettings), seed)
        return Lexicon(settings, vocabulary, plain, vocabulary.counts)
    if name == MATCHED:
        lexicons: list[Lexicon] = []
        train(corpus, recipe, seed, cache, on_iteration=lambda model, _: lexicons.append(model.lexicon))
        return Matched(**vars(lexicons[0]), stages=[it.gaussians for it in lexicons if it.gaussians])
    lexicon = train(corpus, recipe, seed, cache).lexicon
    if name == "equal-weights":
        return Even(**vars(lexicon))
    return Blind(**vars(lexicon), seed=seed if name == "random-senses" else None) if name in CONTROLS else lexicon


def enter(add: Add, answer: Answer, name: str, recipe: Changes, **options: Any) -> None:
    def system(corpus: list[str], seed: int) -> Callable[[Any], pd.DataFrame]:
        return partial(answer, lexicon_of(name, recipe, corpus, seed))

    version = fingerprint([module_digests(__name__), answer])[:16]
    add(name, system, settings=recipe, version=version, **options)


def enter_yardstick(add: Add, settings: EmbeddingSettings, name: str, system: Callable[..., Any]) -> None:
    """It runs with one seed, and on the test sets alone: nothing is chosen for it."""
    if name not in settings.systems:
        return
    if not all(map(find_spec, ["wordllama"] if name == "wordllama" else ["transformers", "sklearn"])):
        logging.getLogger("kugiri").warning(missing_extra(f"{name} is left out, as it needs more packages", "judges"))
        return
    model, revision = yardsticks.MODELS[name]
    add(name, system, settings={"model": model, "revision": revision}, seeds=settings.seeds[:1], splits=["test"])


def one_way(lexicon: Lexicon) -> float:
    """The squared length of the mean unit sense vector: the mean cosine of two senses, and 1 if all point one way."""
    return float(np.sum(unit(lexicon.embedding.sense_vectors).mean(axis=0, dtype=np.float64) ** 2))
