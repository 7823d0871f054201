"""The systems of each experiment."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from kugiri.cache import default_cache
from kugiri.evaluation import Add, Row, Training
from kugiri.studies.tagged_mt.claims import JUDGED_SPANS
from kugiri.studies.tagged_mt.corpora import ParallelCorpus
from kugiri.studies.tagged_mt.examples import WORKED_EXAMPLE, stored_parses
from kugiri.studies.tagged_mt.settings import MAIN, MOSES_HIERO, MOSES_PHRASES, TaggedSettings
from kugiri.studies.tagged_mt.steps import Learner, translate_set, tune_system
from kugiri.translation.sentences import Japanese
from kugiri.translation.settings import TranslatorSettings


@dataclass(frozen=True)
class Decoding:
    """A system whose seeds are tunings. `search` is how it departs from the search that it is tuned with."""

    method: TranslatorSettings
    threads: int | None = None
    search: Mapping[str, int] = field(default_factory=dict)

    def __call__(self, train: Training, seed: int) -> Callable[[Sequence[Any]], pd.DataFrame]:
        weights = self.tuned(train.source, seed)["weights"]
        return lambda items: self.translate(train.source, weights, [item.parse for item in items])

    def learner(self, corpus: ParallelCorpus) -> Learner:
        return Learner(
            corpus.digest, self.method, corpus.train, corpus.dev, corpus.alignment, default_cache(), self.threads
        )

    def tuned(self, corpus: ParallelCorpus, seed: int) -> Row:
        references, example = [english for _, english in corpus.test], stored_parses()[WORKED_EXAMPLE]
        return default_cache().call(tune_system, self.learner(corpus), seed, references, example)

    def translate(
        self, corpus: ParallelCorpus, weights: dict[str, float] | None, sentences: list[Japanese]
    ) -> pd.DataFrame:
        return pd.DataFrame(default_cache().call(translate_set, self.learner(corpus), weights, sentences, self.changes))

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
    """With the weights of `main`. The spans that T4 does not compare take its first tuning alone."""
    for name in filter(settings.systems.__contains__, ("baseline", "tagged")):
        for span in settings.spans:
            system = Decoding(settings.part(TranslatorSettings).but(**MAIN[name]), settings.threads, {"span": span})
            system.enter(add, name, variant=f"span={span}", seeds=settings.seeds[: None if span in JUDGED_SPANS else 1])


def like_moses(settings: TaggedSettings, system: str) -> TranslatorSettings:
    hiero = {**MOSES_HIERO, "pop_limit": settings.moses_tuning_pop_limit}
    method = hiero if system == "hiero" else {**MOSES_PHRASES, "aligner": "fast_align"}
    return TranslatorSettings(**method, tuning_rounds=settings.tuning_rounds)


def enter_like_moses(settings: TaggedSettings, add: Add) -> None:
    searches = [("hiero", "", 1000), ("hiero", "pop_limit=100", 100), ("phrase-based", "", 100)]
    for name, variant, pop_limit in searches:
        if name in settings.systems:
            system = Decoding(like_moses(settings, name), settings.threads, {"pop_limit": pop_limit})
            system.enter(add, name, variant=variant)
