"""The systems of each experiment."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import Any

import pandas as pd

from kugiri.cache import default_cache
from kugiri.evaluation import Add, Row, Training
from kugiri.studies.tagged_mt.corpora import ParallelCorpus
from kugiri.studies.tagged_mt.examples import example_parses
from kugiri.studies.tagged_mt.folds import fold_slices
from kugiri.studies.tagged_mt.settings import COMPARED, MAIN, MOSES_HIERO, MOSES_PHRASES, TaggedSettings
from kugiri.studies.tagged_mt.steps import Learner, translate_set, tune_system
from kugiri.translation.sentences import Japanese
from kugiri.translation.settings import TranslatorSettings

FOR_PERPLEXITY = 1000  # test sentences


@dataclass(frozen=True)
class Decoding:
    """A system whose seeds are tunings. `search` is how it departs from the search that it is tuned with."""

    method: TranslatorSettings
    threads: int | None = None
    search: Mapping[str, int] = field(default_factory=dict)
    widest: int = 0  # the longest span of the experiment, so that its variants can share one grammar
    whole: bool = False  # whether to keep the rules that no sentence of the study can use

    def __call__(self, train: Training, seed: int) -> Callable[[Sequence[Any]], pd.DataFrame]:
        corpus = train.source

        def translate(items: Sequence[Any]) -> pd.DataFrame:
            weights = [self.tuned(corpus, tuning)["weights"] for tuning in corpus.tunings(seed)]
            folds = [[item.parse for item in items[part]] for part in fold_slices(len(items), corpus.folds)]
            return pd.concat(map(partial(self.translate, corpus), weights, folds), ignore_index=True)

        return translate

    def learner(self, corpus: ParallelCorpus, **changes: int) -> Learner:
        pairs = chain(corpus.scored, *corpus.dev_sets)
        wanted = None if self.whole else [*(japanese for japanese, _ in pairs), *example_parses()]
        method, digest = self.method.but(**changes), f"{corpus.digest} {self.whole}"
        return Learner(digest, method, corpus.train, wanted, corpus.alignment, default_cache(), self.threads)

    def tuned(self, corpus: ParallelCorpus, seed: int) -> Row:
        references = [english for _, english in corpus.test[:FOR_PERPLEXITY]]
        learner = self.learner(corpus)
        return default_cache().call(tune_system, learner, corpus.dev(seed), seed, references, example_parses())

    def translate(
        self, corpus: ParallelCorpus, weights: dict[str, float] | None, sentences: list[Japanese]
    ) -> pd.DataFrame:
        learner, search = self.learner(corpus), self.changes
        if search.get("span", 0) > self.method.span:
            learner = self.learner(corpus, span=self.widest)
        return pd.DataFrame(default_cache().call(translate_set, learner, weights, sentences, search))

    @property
    def changes(self) -> dict[str, int]:
        return {name: value for name, value in self.search.items() if value != getattr(self.method, name)}

    def enter(self, add: Add, name: str, **options: Any) -> None:
        tuned_with = {f"{key} in tuning": getattr(self.method, key) for key in self.changes}
        add(name, self, settings=self.method.model_dump() | self.changes | tuned_with, **options)


def entering(
    systems: Mapping[str, Mapping[str, Any]], *, along_with: str = ""
) -> Callable[[TaggedSettings, Add], None]:
    """Each is the run's tagged system with some changes. The parameter `systems` names it, or else `along_with`."""

    def enter(settings: TaggedSettings, add: Add) -> None:
        for name, changes in systems.items():
            if (along_with or name) in settings.systems:
                Decoding(settings.part(TranslatorSettings).but(**changes), settings.threads).enter(add, name)

    return enter


def enter_spans(settings: TaggedSettings, add: Add) -> None:
    """With the weights of `main`."""
    for name in filter(settings.systems.__contains__, COMPARED):
        method = settings.part(TranslatorSettings).but(**MAIN[name])
        for span in settings.spans:
            system = Decoding(method, settings.threads, {"span": span}, widest=max(settings.spans))
            system.enter(add, name, variant=f"span={span}")


def phrase_based(settings: TaggedSettings, name: str, **changes: int) -> Decoding:
    return Decoding(settings.part(TranslatorSettings).but(**MAIN[name], **MOSES_PHRASES, **changes), settings.threads)


def enter_jumps(settings: TaggedSettings, add: Add) -> None:
    """Each is tuned at its own limit."""
    for limit in dict.fromkeys([settings.distortion_limit, settings.long_jump]):
        for name in filter(settings.systems.__contains__, COMPARED):
            variant = f"distortion_limit={limit}" * (limit != settings.distortion_limit)
            phrase_based(settings, name, distortion_limit=limit).enter(add, name, variant=variant)


def like_moses(settings: TaggedSettings, system: str) -> TranslatorSettings:
    hiero = {**MOSES_HIERO, "pop_limit": settings.moses_tuning_pop_limit}
    method = hiero if system == "hiero" else {**MOSES_PHRASES, "aligner": "fast_align"}
    return TranslatorSettings(**method, prune=False, tuning_rounds=settings.tuning_rounds, patience=settings.patience)


def enter_like_moses(settings: TaggedSettings, add: Add) -> None:
    hiero, phrases = (like_moses(settings, name) for name in ("hiero", "phrase-based"))
    systems = {
        ("hiero", ""): Decoding(hiero, settings.threads, {"pop_limit": 1000}, whole=True),
        ("hiero", "pop_limit=100"): Decoding(hiero, settings.threads, {"pop_limit": 100}, whole=True),
        ("phrase-based", ""): Decoding(phrases, settings.threads, whole=True),
        ("phrase-based", "aligner=eflomal"): Decoding(phrases.but(aligner="eflomal"), settings.threads, whole=True),
    }
    for (name, variant), system in systems.items():
        if name in settings.systems:
            system.enter(add, name, variant=variant)
