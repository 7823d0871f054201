"""What a trained model holds, and how the paper's method reads and compares new text, many sentences at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kugiri._core.words import Mention
from kugiri.senses import reading as measures
from kugiri.senses.labelling import Gaussians, Window, choose_by_centres, choose_by_gaussians
from kugiri.senses.reading import Reading
from kugiri.senses.settings import SenseModelSettings
from kugiri.senses.training import Embedding
from kugiri.senses.vocabulary import Vocabulary

Words = Sequence[str]


@dataclass(frozen=True, eq=False, repr=False)
class Lexicon:
    settings: SenseModelSettings
    vocabulary: Vocabulary
    embedding: Embedding
    sense_counts: np.ndarray  # (senses,) how many of the corpus's tokens have each
    gaussians: Gaussians | None = None

    @property
    def improved(self) -> bool:
        return self.settings.method == "improved"

    @property
    def reach(self) -> int:
        """How many words on either side bear on a word's sense."""
        return self.settings.window

    def plain_vectors(self) -> np.ndarray:
        """A vector for each word, in the senses' space: the mean of its senses' over the corpus."""
        starts, sizes = self.embedding.offsets[:-1], self.sense_counts.astype(np.float32)[:, None]
        return np.add.reduceat(self.embedding.sense_vectors * sizes, starts) / np.add.reduceat(sizes, starts)

    def nearest_words(self, sense: int, word: int, count: int) -> list[tuple[str, float]]:
        """The words other than `word` that are nearest to a row of the sense vectors, each by its nearest sense."""
        vectors = self.embedding.sense_vectors
        lengths = np.sqrt(np.einsum("sd,sd->s", vectors, vectors))
        cosines = np.einsum("sd,d->s", vectors, vectors[sense]) / (lengths * lengths[sense])
        best = np.maximum.reduceat(np.where(self.sense_counts > 0, cosines, -np.inf), self.embedding.offsets[:-1])
        nearest = [other for other in np.argsort(-best, kind="stable")[: count + 1] if other != word]
        return [(self.vocabulary.words[other], float(best[other])) for other in nearest[:count]]

    def by_counts(self, sentences: Sequence[Words]) -> Reading:
        """Each word in its commonest sense, with the corpus's shares as its weights."""
        text, embedding = self.vocabulary.encode(sentences), self.embedding
        firsts, places = embedding.offsets[text.words, None], np.arange(self.settings.max_senses)
        counts = self.sense_counts.take(firsts + places, mode="clip")
        counts = np.where(firsts + places < embedding.offsets[text.words + 1, None], counts, 0)
        with np.errstate(divide="ignore"):
            log_weights = np.log(counts / counts.sum(axis=1, keepdims=True))
        return Reading(embedding, text, (firsts[:, 0] + counts.argmax(axis=1)).astype(np.int32), log_weights)

    def read(self, sentences: Sequence[Words]) -> Reading:
        """A word with no context goes by its counts."""
        reading = self.by_counts(sentences)
        by_counts = reading.log_weights.copy()
        self.choose(reading)
        no_gaussian = np.isneginf(reading.log_weights).all(axis=1)  # the corpus had it only in one-word sentences
        reading.log_weights[no_gaussian] = by_counts[no_gaussian]
        return reading

    def choose(self, reading: Reading) -> None:
        """Label by the centres, and then choose again by the Gaussians."""
        embedding, results = self.embedding, (reading.labels, reading.log_weights)
        window = Window.of(self.settings.window, embedding.global_vectors)
        choose_by_centres(reading.text, embedding, window, *results)
        if self.gaussians is not None:
            neighbours = reading.labels.copy(), embedding.sense_vectors
            choose_by_gaussians(reading.text, embedding.offsets, self.gaussians, *neighbours, window, *results)

    def read_mentions(self, mentions: Sequence[Mention], reach: int) -> tuple[Reading, np.ndarray]:
        """The reading of `reach` words on either side of each known word, and which tokens those words are."""
        cut, known = [mention.within(reach) for mention in mentions], self.vocabulary.index
        reading = self.read([mention.words for mention in cut])
        before = [sum(word in known for word in mention.words[: mention.position]) for mention in cut]
        return reading, reading.text.starts[:-1] + np.array(before, np.int64)

    def compare_words(self, pairs: Sequence[tuple[Mention, Mention]]) -> dict[str, np.ndarray]:
        """Each pair's `avg_sim_c` and `local_sim`, which are NaN where a word is unknown."""
        known = np.array([all(side.word in self.vocabulary.index for side in pair) for pair in pairs], bool)
        mentions = [side for pair, kept in zip(pairs, known, strict=True) if kept for side in pair]
        reading, targets = self.read_mentions(mentions, self.reach)
        shift = self.context_shift(mentions)
        normalised = self.settings.normalised or self.gaussians is None or self.improved
        result = {name: np.full(len(pairs), np.nan) for name in ("avg_sim_c", "local_sim")}
        result["avg_sim_c"][known] = measures.avg_sim_c(reading, targets, shift, normalised=normalised)
        result["local_sim"][known] = measures.local_sim(reading, targets, shift)
        return result

    def context_shift(self, mentions: Sequence[Mention]) -> np.ndarray:
        """What is added to each mention's senses before they are compared. The paper adds nothing."""
        return np.zeros((len(mentions), 1), np.float32)

    def compare_sentences(self, pairs: Sequence[tuple[Words, Words]]) -> np.ndarray:
        return measures.cosine_of_sums(self.read([side for pair in pairs for side in pair]))
