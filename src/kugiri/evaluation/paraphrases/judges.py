"""The judges of meaning and of fluency."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field, model_validator

from kugiri._core import pretrained
from kugiri.cache import Cache
from kugiri.evaluation.paraphrases.changes import REWORDED, SAME_ORDER, VOICE, kind_of_change, words_of
from kugiri.evaluation.paraphrases.omissions import content_of, drops_a_fact
from kugiri.evaluation.paraphrases.reversals import exchanges_words, reverses_a_role
from kugiri.paraphrase import Chunked
from kugiri.paraphrase.parsing import parse, parser_version

Pair = tuple[str, str]  # an input and an output
# The sample's judges, which need no download.
SHARED_WORDS = "shared-words"
BIGRAMS = "bigrams"
# The default judge of meaning sees only the pairs that a small model passes. The two err on different pairs.
MEANING_JUDGE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
SCREEN = "cross-encoder/nli-deberta-v3-xsmall"
SCREEN_THRESHOLD = 0.5
LONE_THRESHOLD = 0.95  # of entailment, for any other model, which judges with no screen
_IN_A_STEP = 2000  # texts, which are cached together


class JudgeSettings(BaseModel):
    meaning_judge: str = Field(default=MEANING_JUDGE, min_length=1)
    fluency_judge: str = Field(default="distilbert/distilgpt2", min_length=1)
    role_judge: bool = True
    min_entailment: float = Field(default=0.7, ge=0, le=1)
    sentence_margin: float = 6.0  # nats for the whole sentence
    device: str = "cpu"

    @model_validator(mode="before")
    @classmethod
    def _threshold_follows_judge(cls, given: Any) -> Any:
        is_lone = isinstance(given, dict) and given.get("meaning_judge", MEANING_JUDGE) != MEANING_JUDGE
        return {"min_entailment": LONE_THRESHOLD, **given} if is_lone else given


@dataclass
class Judges:
    settings: JudgeSettings
    cache: Cache
    training: Sequence[Chunked]  # for the sample's bigrams

    @property
    def _is_screened(self) -> bool:
        return self.settings.meaning_judge == MEANING_JUDGE

    @cached_property
    def models(self) -> dict[str, pretrained.Pretrained]:
        names = {role: getattr(self.settings, role) for role in ("meaning_judge", "fluency_judge")}
        if self._is_screened:
            names["screen"] = SCREEN
        return {role: pretrained.Pretrained.find(n) for role, n in names.items() if n not in (SHARED_WORDS, BIGRAMS)}

    def entailment(self, pairs: Sequence[Pair], *, floor: float = 0.0, role: str = "meaning_judge") -> np.ndarray:
        """The lesser of the two directions' probabilities. Where the first is under `floor`, it stands for both."""
        plain = [(alike(given), alike(output)) for given, output in pairs]
        found = np.ones(len(plain))
        for directed in (plain, [(output, given) for given, output in plain]):
            rows = [at for at, (given, output) in enumerate(plain) if given != output and found[at] >= floor]
            found[rows] = np.minimum(found[rows], self._entails([directed[at] for at in rows], role))
        return found

    def screened(self, pairs: Sequence[Pair], floor: float) -> np.ndarray:
        """As `entailment`, and 0 for a pair that the screen turns away."""
        if not self._is_screened:
            return self.entailment(pairs, floor=floor)
        found = np.zeros(len(pairs))
        passed = self.entailment(pairs, floor=SCREEN_THRESHOLD, role="screen") >= SCREEN_THRESHOLD
        found[passed] = self.entailment(list(compress(pairs, passed)), floor=floor)
        return found

    def keeps_roles(self, pairs: Sequence[Pair]) -> np.ndarray:
        if not (self.settings.role_judge and pairs):
            return np.ones(len(pairs), dtype=bool)
        texts = list(dict.fromkeys(alike(text) for pair in pairs for text in pair))
        parses = dict(zip(texts, self.cache.each(parse, texts, parser_version(), step=10 * _IN_A_STEP), strict=True))
        faults = (reverses_a_role, exchanges_words)
        return np.array([not any(has(parses[alike(a)], parses[alike(b)]) for has in faults) for a, b in pairs])

    def keeps_meaning(self, pairs: Sequence[Pair]) -> np.ndarray:
        """Nothing is dropped, no role is reversed, and each sentence entails the other. Cheap tests come first."""
        least = self.settings.min_entailment
        kept = np.array([not drops_a_fact(*pair) for pair in pairs], dtype=bool)
        kept[kept] = self.keeps_roles(list(compress(pairs, kept)))
        kept[kept] = self.screened(list(compress(pairs, kept)), least) >= least
        return kept

    def added_loss(self, inputs: Sequence[str], outputs: Sequence[str | None]) -> np.ndarray:
        """How many nats less probable each output is than its input. NaN where there is no output."""
        rows = [at for at, output in enumerate(outputs) if output]
        given = self._losses([alike(inputs[at]) for at in rows])
        written = self._losses([alike(outputs[at] or "") for at in rows])
        found = np.full(len(inputs), np.nan)
        found[rows] = written - given
        return found

    def is_fluent(self, inputs: Sequence[str], outputs: Sequence[str | None]) -> np.ndarray:
        return self.added_loss(inputs, outputs) <= self.settings.sentence_margin

    def _entails(self, pairs: list[Pair], role: str) -> list[float]:
        if self.settings.meaning_judge == SHARED_WORDS:
            return [_share_of_words(*pair) for pair in pairs]
        model = self.models[role]
        return self.cache.each(pretrained.entailment, pairs, model, self.settings.device, step=_IN_A_STEP)

    def _losses(self, texts: list[str]) -> np.ndarray:
        if self.settings.fluency_judge == BIGRAMS:
            return np.array([self._bigrams.loss(text) for text in texts])
        model = self.models["fluency_judge"]
        found = self.cache.each(pretrained.sentence_loss, texts, model, self.settings.device, step=_IN_A_STEP)
        return np.array([loss for loss, _ in found])

    @cached_property
    def _bigrams(self) -> "_Bigrams":
        return _Bigrams([sentence.text for sentence in self.training])


def revisions(models: Iterable[pretrained.Pretrained]) -> dict[str, str]:
    """For the records, which name a folder and never its path."""
    return {Path(name).name if Path(name).is_dir() else name: revision for name, revision in models}


def assess(judges: Judges, sentences: Sequence[Chunked], outputs: Sequence[str]) -> pd.DataFrame:
    """A row for each input: the `kind` of change, and which tests it passes. An empty output is a miss."""
    texts = [sentence.text for sentence in sentences]
    frame = pd.DataFrame({"answered": list(map(bool, outputs)), "meaning": False, "fluent": False})
    rows = frame.index[frame.answered].tolist()
    if rows:
        frame.loc[rows, "meaning"] = judges.keeps_meaning([(texts[at], outputs[at]) for at in rows])
        frame.loc[rows, "fluent"] = judges.is_fluent(texts, outputs)[rows]
    frame["kind"] = [
        kind_of_change(sentence, output) if output else "" for sentence, output in zip(sentences, outputs, strict=True)
    ]
    frame["reordered"] = frame.answered & (frame.kind != SAME_ORDER)
    frame["useful"] = frame.reordered & frame.meaning & frame.fluent
    frame["restructured"] = frame.useful & frame.kind.isin([VOICE, REWORDED])
    return frame


def alike(text: str) -> str:
    """An opening capital and one closing mark, so that no system gains by either. Names keep their capitals."""
    body = text.strip().rstrip(".!?… ")
    if body.isupper() or body.istitle():
        body = body.lower()
    return body[:1].upper() + body[1:] + ("?" if text.rstrip().endswith("?") else ".")


def _share_of_words(premise: str, hypothesis: str) -> float:
    """The sample's judge of meaning: how many of the hypothesis's content words the premise has. It sees no order."""
    given = content_of(premise)
    claimed = content_of(hypothesis)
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
        return float(-np.log(chances).sum())
