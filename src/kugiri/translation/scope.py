"""The sentences that a grammar was cut down to, for a translator that was trained with `only_for`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kugiri._core.kernels import Array
from kugiri.errors import KugiriError
from kugiri.translation.japanese.tagging import Source
from kugiri.translation.rules.extraction import Limits
from kugiri.translation.rules.filtering import filter_for
from kugiri.translation.settings import TranslatorSettings
from kugiri.translation.vocabulary import Symbols


@dataclass(frozen=True)
class Scope:
    sentences: frozenset[tuple[str, ...]]  # as they are decoded
    span: int

    @classmethod
    def of(cls, sentences: Sequence[Source], settings: TranslatorSettings) -> "Scope":
        return cls(frozenset(tuple(sentence.tokens) for sentence in sentences), settings.reach)

    def rule_filter(self, source_words: Symbols, settings: TranslatorSettings) -> Array:
        numbered = (np.array(source_words.encode(tokens), np.int32) for tokens in self.sentences)
        return filter_for(numbered, self.span, Limits.of(settings))

    def check(self, sentences: Sequence[Source], settings: TranslatorSettings) -> None:
        """Anything else would be translated with some of its rules missing."""
        if settings.reach > self.span:
            raise KugiriError(f"With only_for, the span cannot rise after training. Train with span={settings.reach}.")
        for number, sentence in enumerate(sentences, start=1):
            if tuple(sentence.tokens) not in self.sentences:
                raise KugiriError(f"Sentence {number} was not in only_for, so it lacks rules. Train again with it.")
