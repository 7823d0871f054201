"""Tuning and testing one system: the steps that the cache keeps.

A system's rules are learned once, from one alignment, and each seed is a tuning. The rules are too large to keep, so
they are learned only when a step that needs them is not in the cache.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from kugiri.cache import Cache
from kugiri.studies.tagged_mt.corpora import Corpus
from kugiri.studies.tagged_mt.examples import derivation_rows
from kugiri.studies.tagged_mt.scores import score
from kugiri.translation import Step, Tag, Translation, Translator
from kugiri.translation.japanese.tagging import has_unmatched_tag
from kugiri.translation.settings import TranslatorSettings
from kugiri.translation.training import Pair, Report

SHORT_RULE = 5  # symbols on either side; a longer rule could be a data set's sentence, and is never shown


@dataclass
class Tuned:
    report: Report
    weights: dict[str, float]
    perplexity: float
    example: list[dict[str, Any]]  # the worked example's derivation


@dataclass
class Scored:
    outputs: list[str]
    scores: dict[str, np.ndarray]
    usage: list[dict[str, int]]  # for each sentence
    tag_rules: Counter[tuple[str, bool]]  # uses of short rules that hold a tag, by text and whether one is unmatched


@dataclass(frozen=True)
class System:
    corpus: Corpus
    method: TranslatorSettings
    # These cannot change a result, and so stay out of the cache's keys.
    cache: Cache = field(compare=False)
    threads: int | None = field(compare=False)

    @cached_property
    def untuned(self) -> Translator:
        corpus, settings = self.corpus, self.method.model_dump()
        return Translator.train(
            corpus.train, alignment=corpus.alignment, tokenized=True, threads=self.threads, cache=self.cache, **settings
        )

    def tuned(self, seed: int) -> Tuned:
        return self.cache.call(tune_system, self, seed)

    def tested(self, seed: int | None, split: str = "test", **search: int) -> Scored:
        """With the weights of one tuning, or with the default ones for no seed."""
        changes = {name: value for name, value in search.items() if value != getattr(self.method, name)}
        weights = None if seed is None else self.tuned(seed).weights
        return self.cache.call(score_system, self, weights, getattr(self.corpus, split), changes)


def tune_system(system: System, seed: int) -> Tuned:
    translator = system.untuned.tuned(system.corpus.dev, seed=seed, threads=system.threads, cache=system.cache)
    perplexity = translator.perplexity(english for _, english in system.corpus.test)
    return Tuned(translator.report, translator.weights, perplexity, derivation_rows(translator))


def score_system(
    system: System, weights: dict[str, float] | None, pairs: Sequence[Pair], search: Mapping[str, Any]
) -> Scored:
    translator = replace(system.untuned, weights=weights or system.untuned.weights)
    found = translator.n_best([japanese for japanese, _ in pairs], 1, threads=system.threads, **search)
    best = [first for (first,) in found]
    outputs = [translation.text for translation in best]
    return Scored(outputs, score(outputs, [english for _, english in pairs]), list(map(_usage, best)), _tag_rules(best))


def _steps(translation: Translation) -> list[Step]:
    return [step for piece in translation.derivation for step in piece.walk()]


def _tokens(step: Step) -> list[str]:
    return [symbol for symbol in step.source if isinstance(symbol, str)]


def _usage(translation: Translation) -> dict[str, int]:
    steps = _steps(translation)
    rules = [_tokens(step) for step in steps if step.learned]
    tokens = [token for step in steps for token in _tokens(step)]
    return {
        "tokens": len(tokens),
        "tags": sum(isinstance(token, Tag) for token in tokens),
        "rules": len(rules),
        "rules_with_tags": sum(any(isinstance(token, Tag) for token in rule) for rule in rules),
        "ill_formed_rules": sum(map(has_unmatched_tag, rules)),
        "pieces": len(translation.derivation),
        "unknown_words": round(translation.features["unknown words"]),
        "dropped_tags": round(translation.features["dropped tags"]),
    }


def _tag_rules(translations: list[Translation]) -> Counter[tuple[str, bool]]:
    return Counter(
        (str(step), has_unmatched_tag(_tokens(step)))
        for translation in translations
        for step in _steps(translation)
        if step.learned and max(len(step.source), len(step.target)) <= SHORT_RULE
        if any(isinstance(symbol, Tag) for symbol in step.source)
    )
