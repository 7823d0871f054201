"""How a model of the improved method reads and compares new text."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from kugiri._core.words import Mention
from kugiri.errors import KugiriError
from kugiri.senses import contexts
from kugiri.senses import reading as measures
from kugiri.senses.contexts import Inventory, Space
from kugiri.senses.labelling import Window, choose_by_gaussians
from kugiri.senses.lexicon import Lexicon, Words
from kugiri.senses.reading import Reading
from kugiri.senses.training import Embedding
from kugiri.senses.vectors import unit, word_weights

MAX_MATCHED_WORDS = 2000  # matching is cubic in a sentence's length


@dataclass(frozen=True, eq=False, repr=False)
class Matching(Lexicon):
    """The improved method's similarities. Its global vectors are the word vectors, weighted by `smoothing`."""

    match_power: ClassVar[float]  # people's ratings rise faster over the first shared words than over the last

    def weights(self) -> np.ndarray:
        """What each word counts for in a sentence. The last is for the unknown ones."""
        counts = self.vocabulary.counts
        return word_weights(np.append(counts, 0), counts.sum(), self.settings.smoothing)

    def plain_vectors(self) -> np.ndarray:
        return unit(self.embedding.global_vectors)

    def context_shift(self, mentions: Sequence[Mention]) -> np.ndarray:
        cut = [mention.within(self.settings.context_window) for mention in mentions]
        text = self.vocabulary.encode([*words[:position], *words[position + 1 :]] for words, position in cut)
        return self.settings.context_weight * unit(measures.sums(text, text.words, self.embedding.global_vectors))

    def compare_sentences(self, pairs: Sequence[tuple[Words, Words]]) -> np.ndarray:
        sentences, weights = [side for pair in pairs for side in pair], self.weights()
        reading = self.read(sentences)
        if not self.settings.matching:
            return measures.cosine_of_sums(reading, weights[reading.text.words])
        if (longest := max(map(len, sentences), default=0)) > MAX_MATCHED_WORDS:
            raise KugiriError(f"A sentence has {longest:,} words, and the limit is {MAX_MATCHED_WORDS:,}. Split it.")
        return np.array([self._match(reading, number, pair, weights) for number, pair in enumerate(pairs)])

    def _match(self, reading: Reading, number: int, pair: tuple[Words, Words], weights: np.ndarray) -> float:
        left, right = (np.array([self.vocabulary.index.get(word, -1) for word in side], np.int64) for side in pair)
        start, middle, end = reading.text.starts[2 * number : 2 * number + 3]
        tokens = slice(start, end)
        expected = unit(np.einsum("ts,tsd->td", reading.probabilities(tokens), reading.senses_of(tokens)))
        likeness = np.zeros((len(left), len(right)))
        cosines = np.einsum("id,jd->ij", expected[: middle - start], expected[middle - start :])
        likeness[np.ix_(left >= 0, right >= 0)] = cosines
        if self.settings.spelling:
            likeness = np.maximum(likeness, measures.spelling_likeness(*pair))
        return measures.matched_share(likeness, weights[left], weights[right]) ** self.match_power


@dataclass(frozen=True, eq=False, repr=False)
class Induced(Matching):
    """Senses are chosen from wide contexts. `embedding.centres` has their directions."""

    log_shares: np.ndarray = field(kw_only=True)
    match_power = 0.5

    def weights(self) -> np.ndarray:
        """Times the word's surprisal, which also tells rare words from very rare ones."""
        counts = self.vocabulary.counts
        return super().weights() * -np.log(np.append(counts, counts.min()) / counts.sum()).astype(np.float32)

    @property
    def reach(self) -> int:
        return 2 * self.settings.sense_window  # the window skips unknown words

    def read(self, sentences: Sequence[Words]) -> Reading:
        reading = self.by_counts(sentences)
        inventory = Inventory(self.embedding.offsets, self.embedding.centres, self.log_shares)
        chosen = contexts.choose(reading.text, self._space, inventory, self.settings.temperature, reading.log_weights)
        labels = inventory.offsets[reading.text.words] + chosen.choices
        return replace(reading, embedding=self._compared, labels=labels, unsure=chosen.unsure)

    @cached_property
    def _space(self) -> Space:
        return Space.of(self.plain_vectors(), self.vocabulary.counts, self.settings.sense_window)

    @cached_property
    def _compared(self) -> Embedding:
        """A sense may be chosen wrongly, and people hear a word's other senses too. So the word's vector stays in."""
        words, share = np.repeat(self.plain_vectors(), np.diff(self.embedding.offsets), 0), self.settings.sense_share
        return self.embedding._replace(sense_vectors=unit((1 - share) * words + share * self.embedding.sense_vectors))


@dataclass(frozen=True, eq=False, repr=False)
class Windowed(Matching):
    """A saved model of format version 1, whose senses are Gaussians over the mean of a narrow window."""

    match_power = 0.7

    def choose(self, reading: Reading) -> None:
        text, vectors = reading.text, self.embedding.global_vectors
        given = text.words, vectors, Window.of(self.settings.window, vectors), reading.labels, reading.log_weights
        choose_by_gaussians(text, self.embedding.offsets, self.gaussians, *given)
