"""The paper's generator as the search's language model. It does not see the input, so it judges fluency alone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

from kugiri.paraphrase import english
from kugiri.paraphrase.generator.models import Models
from kugiri.paraphrase.sentences import Chunked


def marked_like(sentence: Chunked, text: str) -> Chunked:
    """A rewrite, with the input's noun phrases marked in it. A pronoun may have changed its case."""
    phrases = sorted({*map(_unbracketed, sentence.phrase_texts), *english.PRONOUNS}, key=len, reverse=True)
    pattern = rf"(?i)(?<!\S)(?:{'|'.join(map(re.escape, phrases))})(?=[\s,.?!]|$)"
    return Chunked.from_marked(re.sub(pattern, r"[\g<0>]", _unbracketed(text)))


def _unbracketed(text: str) -> str:
    return text.replace("[", "(").replace("]", ")")


@dataclass(frozen=True)
class TrainedModel:
    models: Models
    device: str

    @cached_property
    def _network(self) -> Any:
        return self.models.network(self.device)

    def scorer(self, sentence: Chunked) -> "_Beginnings":
        return _Beginnings(self, sentence)

    def log_probabilities(self, sentence: Chunked, texts: Sequence[str], *, closed: bool = True) -> list[float]:
        import torch

        if not texts:
            return []
        examples = [self.models.vocabulary.example(marked_like(sentence, text)) for text in texts]
        with torch.no_grad():
            losses = self._network.losses(examples).split([len(example.actions) for example in examples])
        return [-(each if closed else each[:-1]).sum().item() for each in losses]

    def accepts(self, text: str, replaced: str) -> bool:
        """Whether the training text has the new word after the same word. So "a hot dog" stays one."""
        before, after = (Chunked.from_marked(_unbracketed(it)).words for it in (text, replaced))
        new = [pair for pair in pairwise(after) if pair[1] not in (*before, "a", "an")]
        return all(map(self.models.ranker.knows, new))


@dataclass
class _Beginnings:
    model: TrainedModel
    sentence: Chunked
    floor: float = -float("inf")
    known: dict[str, float] = field(default_factory=dict)

    def log_probabilities(self, texts: Sequence[str], *, read: bool = True) -> list[float]:
        """The model is so small that it need not guess."""
        new = [text for text in texts if text not in self.known]
        self.known |= zip(new, self.model.log_probabilities(self.sentence, new, closed=False), strict=True)
        return [self.known[text] for text in texts]
