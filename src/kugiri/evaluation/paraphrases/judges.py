"""The judges of meaning and of fluency."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, pairwise
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field

from kugiri.cache import Cache
from kugiri.evaluation import pretrained
from kugiri.evaluation.paraphrases.changes import RESTRUCTURED, SAME_ORDER, kind_of_change, known_verbs, words_of
from kugiri.evaluation.paraphrases.reversals import reverses_a_role
from kugiri.paraphrase import Chunked, english
from kugiri.paraphrase.parsing import parse, parser_version

Pair = tuple[str, str]  # an input and an output
Item = TypeVar("Item", bound=Hashable)
# The sample's judges, which need no download.
SHARED_WORDS, BIGRAMS = "shared-words", "bigrams"


class JudgeSettings(BaseModel):
    meaning_judge: str = Field(default="cross-encoder/nli-deberta-v3-xsmall", min_length=1)
    fluency_judge: str = Field(default="distilbert/distilgpt2", min_length=1)
    role_judge: bool = True
    min_entailment: float = Field(default=0.95, ge=0, le=1)
    fluency_margin: float = 0.5
    device: str = "cpu"


@dataclass
class Judges:
    settings: JudgeSettings
    cache: Cache
    training: Sequence[Chunked]  # gives the verbs, and the sample's bigrams

    @cached_property
    def verbs(self) -> frozenset[str]:
        return known_verbs(self.training)

    @cached_property
    def models(self) -> dict[str, pretrained.Pretrained]:
        names = {role: getattr(self.settings, role) for role in ("meaning_judge", "fluency_judge")}
        return {role: pretrained.Pretrained.find(n) for role, n in names.items() if n not in (SHARED_WORDS, BIGRAMS)}

    def revisions(self) -> dict[str, str]:
        return {Path(name).name if Path(name).is_dir() else name: revision for name, revision in self.models.values()}

    def entailment(self, pairs: Sequence[Pair], *, floor: float = 0.0) -> np.ndarray:
        """The lesser of the two directions' probabilities. Where the first is under `floor`, it stands for both."""
        plain = [(alike(given), alike(output)) for given, output in pairs]
        found = np.ones(len(plain))
        for directed in (plain, [(output, given) for given, output in plain]):
            rows = [at for at, (given, output) in enumerate(plain) if given != output and found[at] >= floor]
            found[rows] = np.minimum(found[rows], _once_each(self._entails, [directed[at] for at in rows]))
        return found

    def keeps_roles(self, pairs: Sequence[Pair]) -> np.ndarray:
        if not (self.settings.role_judge and pairs):
            return np.ones(len(pairs), dtype=bool)
        texts = list(dict.fromkeys(alike(text) for pair in pairs for text in pair))
        parses = dict(zip(texts, self.cache.call(parse, texts, parser_version()), strict=True))
        return np.array([not reverses_a_role(*(parses[alike(text)] for text in pair)) for pair in pairs])

    def keeps_meaning(self, pairs: Sequence[Pair]) -> np.ndarray:
        """No role is reversed, and each sentence entails the other. The cheaper test comes first."""
        kept, least = self.keeps_roles(pairs), self.settings.min_entailment
        kept[kept] = self.entailment(list(compress(pairs, kept)), floor=least) >= least
        return kept

    def added_loss(self, inputs: Sequence[str], outputs: Sequence[str | None]) -> np.ndarray:
        """Each output's loss per token, less its input's. NaN where there is no output."""
        rows = [at for at, output in enumerate(outputs) if output]
        found = np.full(len(inputs), np.nan)
        found[rows] = _once_each(self._losses, [alike(outputs[at] or "") for at in rows])
        # All the inputs in one call, which every system then finds in the cache.
        return found - _once_each(self._losses, [alike(given) for given in inputs])

    def is_fluent(self, inputs: Sequence[str], outputs: Sequence[str | None]) -> np.ndarray:
        return self.added_loss(inputs, outputs) <= self.settings.fluency_margin

    def _entails(self, pairs: list[Pair]) -> np.ndarray:
        if self.settings.meaning_judge == SHARED_WORDS:
            return np.array([_share_of_words(*pair) for pair in pairs])
        return self.cache.call(pretrained.entailment, pairs, self.models["meaning_judge"], self.settings.device)

    def _losses(self, texts: list[str]) -> np.ndarray:
        if self.settings.fluency_judge == BIGRAMS:
            return np.array([self._bigrams.loss(text) for text in texts])
        return self.cache.call(pretrained.loss_per_token, texts, self.models["fluency_judge"], self.settings.device)

    @cached_property
    def _bigrams(self) -> "_Bigrams":
        return _Bigrams([sentence.text for sentence in self.training])


def assess(
    judges: Judges, sentences: Sequence[Chunked], outputs: Sequence[str], shapes: Sequence[str] = ()
) -> pd.DataFrame:
    """A row for each input: the `kind` of change, and which tests it passes. An empty output is a miss.

    The kind is read from `shapes` where the outputs have had nouns replaced.
    """
    texts = [sentence.text for sentence in sentences]
    frame = pd.DataFrame({"answered": list(map(bool, outputs)), "meaning": False, "fluent": False})
    if rows := frame.index[frame.answered].tolist():
        frame.loc[rows, "meaning"] = judges.keeps_meaning([(texts[at], outputs[at]) for at in rows])
        frame.loc[rows, "fluent"] = judges.is_fluent(texts, outputs)[rows]
    frame["kind"] = [
        kind_of_change(sentence, shape, judges.verbs) if shape else ""
        for sentence, shape in zip(sentences, shapes or outputs, strict=True)
    ]
    frame["reordered"] = frame.answered & (frame.kind != SAME_ORDER)
    frame["useful"] = frame.reordered & frame.meaning & frame.fluent
    frame["restructured"] = frame.useful & frame.kind.isin(RESTRUCTURED)
    return frame


def alike(text: str) -> str:
    """One capital and one full stop, so that no system gains by its casing."""
    return text.strip().rstrip(".!?… ").capitalize() + "."


def _once_each(score: Callable[[list[Item]], np.ndarray], items: Sequence[Item]) -> np.ndarray:
    distinct = list(dict.fromkeys(items))
    scores = dict(zip(distinct, score(distinct), strict=True)) if distinct else {}
    return np.array([scores[item] for item in items], dtype=float)


def _share_of_words(premise: str, hypothesis: str) -> float:
    """The sample's judge of meaning: how many of the hypothesis's content words the premise has. It sees no order."""
    function_words = english.CLOSED | english.PRONOUNS | english.HAVE
    given, claimed = (
        {english.ing(w) for w in words_of(text) if w not in function_words} for text in (premise, hypothesis)
    )
    return len(given & claimed) / len(claimed) if claimed else 1.0


class _Bigrams:
    """The sample's judge of fluency: an even mixture of the training text's bigrams and its smoothed word counts."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.pairs = Counter(pair for text in texts for pair in self._pairs_of(text))
        self.words = Counter(first for first, _ in self.pairs.elements())

    @staticmethod
    def _pairs_of(text: str) -> list[tuple[str, str]]:
        return list(pairwise(["", *words_of(text), ""]))

    def loss(self, text: str) -> float:
        total = self.words.total() + len(self.words) + 1
        chances = [
            (self.pairs[first, second] / max(self.words[first], 1) + (self.words[second] + 1) / total) / 2
            for first, second in self._pairs_of(text)
        ]
        return float(-np.log(chances).mean())
