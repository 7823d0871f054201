"""Tuning a translator and decoding with it: the steps that the cache keeps, under this module's code.

A system's rules are learned once, from one alignment, and each seed is a tuning. The rules are too large to store, so
they are learned only when a step that needs them is not in the cache.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from kugiri.cache import Cache
from kugiri.translation import Parse, Step, Tag, Translation, Translator
from kugiri.translation.japanese.tagging import has_unmatched_tag
from kugiri.translation.rules.scoring import SCORES
from kugiri.translation.sentences import Japanese
from kugiri.translation.settings import TranslatorSettings
from kugiri.translation.training import Pair

SHORT_RULE = 5  # symbols on either side; a longer rule could be a data set's sentence, and is never shown
LATEST: dict[object, Translator] = {}  # one at most, since a grammar can take gigabytes


@dataclass(frozen=True)
class Learner:
    digest: str  # stands for the training pairs and the alignment, which would be slow to hash at every step
    method: TranslatorSettings
    train: Sequence[Pair] = field(compare=False)
    wanted: Sequence[Japanese] | None = field(compare=False)  # all that it will translate; None keeps every rule
    alignment: list[str] | None = field(compare=False)
    cache: Cache = field(compare=False)
    threads: int | None = field(compare=False)

    def untuned(self) -> Translator:
        key = (self.digest, str(self.method), self.wanted and tuple(self.wanted))
        if key not in LATEST:
            LATEST.clear()
            options: dict[str, Any] = {"alignment": self.alignment, "threads": self.threads, "cache": self.cache}
            settings = self.method.model_dump()
            LATEST[key] = Translator.train(self.train, tokenized=True, only_for=self.wanted, **options, **settings)
        return LATEST[key]

    def weighted(self, weights: dict[str, float] | None) -> Translator:
        """With no weights, the default ones serve."""
        return replace(self.untuned(), weights=weights or self.untuned().weights)


def tune_system(
    learner: Learner, dev: Sequence[Pair], seed: int, references: Sequence[str], examples: Sequence[Parse]
) -> dict[str, Any]:
    """The report of training, with the weights, the perplexity of `references`, and how `examples` are translated."""
    translator = learner.untuned().tuned(dev, seed=seed, threads=learner.threads)
    derivations = [_derivation(best) for (best,) in translator.n_best(examples, 1)]
    found = {"weights": translator.weights, "perplexity": translator.perplexity(references), "examples": derivations}
    return asdict(translator.report) | found


def _derivation(translation: Translation) -> list[dict[str, Any]]:
    """A row for each step, which is followed by those in its gaps."""
    return [
        {
            "japanese": " ".join(translation.source),
            "english": translation.text,
            "start": step.start,
            "end": step.end,
            "height": _height(step),
            "gaps": len(step.gaps),
            **dict(zip(("source", "target"), str(step).split(" ||| "), strict=True)),
            "ill_formed": step.learned and has_unmatched_tag(_tokens(step)),
            **{name: step.scores.get(name) for name in SCORES},
        }
        for step in _steps(translation)
    ]


def translate_set(
    learner: Learner, weights: dict[str, float] | None, sentences: Sequence[Japanese], search: Mapping[str, Any]
) -> list[dict[str, Any]]:
    """Each sentence's `output`, and how it was built."""
    found = learner.weighted(weights).n_best(sentences, 1, threads=learner.threads, **search)
    return [_described(best) for (best,) in found]


def _described(translation: Translation) -> dict[str, Any]:
    steps = _steps(translation)
    rules = [step for step in steps if step.learned]
    with_tags = [rule for rule in rules if any(isinstance(symbol, Tag) for symbol in rule.source)]
    short = [rule for rule in with_tags if max(len(rule.source), len(rule.target)) <= SHORT_RULE]
    tokens = [token for step in steps for token in _tokens(step)]
    return {
        "output": translation.text,
        "tokens": len(tokens),
        "tags": sum(isinstance(token, Tag) for token in tokens),
        "rules": len(rules),
        "rules_with_tags": len(with_tags),
        "ill_formed_rules": sum(has_unmatched_tag(_tokens(rule)) for rule in rules),
        "pieces": len(translation.derivation),
        "unknown_words": round(translation.features["unknown words"]),
        "dropped_tags": round(translation.features["dropped tags"]),
        "tag_rules": [(str(rule), has_unmatched_tag(_tokens(rule))) for rule in short],
    }


def _steps(translation: Translation) -> list[Step]:
    return [step for piece in translation.derivation for step in piece.walk()]


def _tokens(step: Step) -> list[str]:
    return [symbol for symbol in step.source if isinstance(symbol, str)]


def _height(step: Step) -> int:
    return max((_height(gap) + 1 for gap in step.gaps), default=0)
