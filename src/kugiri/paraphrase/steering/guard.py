"""The guard: how likely a draft is to be a good paraphrase. Its two models are not those that judge the study."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kugiri._core import pretrained
from kugiri.cache import Cache
from kugiri.paraphrase.orders import Order

MEANING_MODEL, FLUENCY_MODEL = "cross-encoder/nli-MiniLM2-L6-H768", "openai-community/gpt2"
# A logistic regression on 162 model-labelled drafts of development sentences, of which 89 were good.
BIAS, PER_NAT, PER_LOG_ODDS = -0.95, -0.36, 0.83
_SUREST = 0.99  # of entailment. Beyond it the model's probabilities tell nothing.
_IN_A_STEP = 1000


class Verdict(NamedTuple):
    confidence: float
    log_probability: float
    added_loss: float  # nats, over the input's
    entailment: float  # the lesser of the two directions. NaN if fluency alone has ruled the draft out.


def confidence(added_loss: float, entailment: float) -> float:
    entailment = min(max(entailment, 1 - _SUREST), _SUREST)
    odds = BIAS + PER_NAT * max(added_loss, 0) + PER_LOG_ODDS * math.log(entailment / (1 - entailment))
    return (1 + math.tanh(odds / 2)) / 2


@dataclass(frozen=True)
class Guard:
    meaning: pretrained.Pretrained
    fluency: pretrained.Pretrained
    device: str
    cache: Cache

    def verdicts(self, pairs: Sequence[tuple[str, str]], floor: float) -> list[Verdict]:
        """For each input and draft. A draft that can no longer reach the confidence `floor` is tested no further."""
        texts = [_closed(text) for pair in pairs for text in pair]
        found = self.cache.each(pretrained.sentence_loss, texts, self.fluency, self.device, step=_IN_A_STEP)
        losses = [loss for loss, _ in found]
        added = [draft - given for given, draft in zip(losses[::2], losses[1::2], strict=True)]
        entailed: dict[int, float] = {}
        for flip in (0, 1):
            rows = [at for at, loss in enumerate(added) if confidence(loss, entailed.get(at, 1)) >= floor]
            directed = [(texts[2 * at + flip], texts[2 * at + 1 - flip]) for at in rows]
            chances = self.cache.each(pretrained.entailment, directed, self.meaning, self.device, step=_IN_A_STEP)
            entailed |= {at: min(chance, entailed.get(at, 1)) for at, chance in zip(rows, chances, strict=True)}
        return [
            Verdict(confidence(loss, entailed.get(at, 1)), -losses[2 * at + 1], loss, entailed.get(at, math.nan))
            for at, loss in enumerate(added)
        ]


def _closed(text: str) -> str:
    """With a capital and a closing mark, which a language model expects."""
    text = text.lower() if text.isupper() else text
    return text[:1].upper() + text[1:] + "." * text[-1:].isalnum()


def order_in(text: str, phrases: Sequence[str]) -> Order | None:
    """The order in which a text has the phrases, or None if it lacks one. The longest is looked for first."""
    rest, places = text.lower(), {}
    for at in sorted(range(len(phrases)), key=lambda at: -len(phrases[at])):
        if not (found := re.search(rf"(?<!\w){re.escape(phrases[at].lower())}(?!\w)", rest)):
            return None
        rest, places[at] = rest[: found.start()] + "\0" * len(found[0]) + rest[found.end() :], found.start()
    return tuple(sorted(places, key=places.__getitem__))
