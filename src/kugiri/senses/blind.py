"""The controls that show what context adds to a choice of sense."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from kugiri.senses.lexicon import Lexicon, Words
from kugiri.senses.reading import Reading


@dataclass(frozen=True, eq=False, repr=False)
class Even(Lexicon):
    """NP-MSSG's choices, but with the same weight on each of a word's senses in avgSimC."""

    def read(self, sentences: Sequence[Words]) -> Reading:
        reading = super().read(sentences)
        senses = np.diff(self.embedding.offsets)[reading.text.words, None]
        return replace(reading, log_weights=np.where(np.arange(self.settings.max_senses) < senses, 0, -np.inf))


@dataclass(frozen=True, eq=False, repr=False)
class Blind(Lexicon):
    """NP-MSSG's vectors, chosen with no regard to context: at random with a seed, or else the commonest."""

    seed: int | None = None

    def read(self, sentences: Sequence[Words]) -> Reading:
        reading, offsets = super().read(sentences), self.embedding.offsets
        firsts, senses = offsets[reading.text.words], np.diff(offsets)[reading.text.words]
        places = np.arange(self.settings.max_senses)
        if self.seed is None:
            counts = self.sense_counts.take(firsts[:, None] + places, mode="clip")
            choices = np.where(places < senses[:, None], counts, -1).argmax(axis=1)
        else:
            choices = np.random.default_rng(self.seed).integers(senses)
        return replace(reading, labels=firsts + choices, log_weights=np.where(places == choices[:, None], 0, -np.inf))
