"""What a trained model holds, and how it reads and compares new text, many sentences at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kugiri._core.words import Mention
from kugiri.errors import KugiriError
from kugiri.senses import reading as measures
from kugiri.senses.induction import unit, word_weights
from kugiri.senses.labelling import Gaussians, Window, choose_by_centres, choose_by_gaussians
from kugiri.senses.reading import Reading
from kugiri.senses.settings import SenseModelSettings
from kugiri.senses.training import Embedding
from kugiri.senses.vocabulary import Vocabulary

MAX_MATCHED_WORDS = 2000  # matching is cubic in a sentence's length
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

    def read(self, sentences: Sequence[Words]) -> Reading:
        """Label by the centres, then choose again by the Gaussians. A word with no context goes by its counts."""
        text, embedding = self.vocabulary.encode(sentences), self.embedding
        firsts, places = embedding.offsets[text.words, None], np.arange(self.settings.max_senses)
        counts = self.sense_counts.take(firsts + places, mode="clip")
        counts = np.where(firsts + places < embedding.offsets[text.words + 1, None], counts, 0)
        with np.errstate(divide="ignore"):
            log_weights = np.log(counts / counts.sum(axis=1, keepdims=True))
        labels = (firsts[:, 0] + counts.argmax(axis=1)).astype(np.int32)
        window, by_counts = Window.of(self.settings.window, embedding.global_vectors), log_weights.copy()
        if self.improved:
            rows, vectors = text.words, embedding.global_vectors
        else:
            choose_by_centres(text, embedding, window, labels, log_weights)
            rows, vectors = labels.copy(), embedding.sense_vectors
        if self.gaussians is not None:
            choose_by_gaussians(text, embedding.offsets, self.gaussians, rows, vectors, window, labels, log_weights)
        no_gaussian = np.isneginf(log_weights).all(axis=1)  # the corpus had the word only in one-word sentences
        log_weights[no_gaussian] = by_counts[no_gaussian]
        return Reading(embedding, text, labels, log_weights)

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
        reading, targets = self.read_mentions(mentions, self.settings.window)
        shift = self._context_shift(mentions)
        normalised = self.settings.normalised or self.gaussians is None or self.improved
        result = {name: np.full(len(pairs), np.nan) for name in ("avg_sim_c", "local_sim")}
        result["avg_sim_c"][known] = measures.avg_sim_c(reading, targets, shift, normalised=normalised)
        result["local_sim"][known] = measures.local_sim(reading, targets, shift)
        return result

    def _context_shift(self, mentions: Sequence[Mention]) -> np.ndarray:
        if not self.improved:
            return np.zeros((len(mentions), 1), np.float32)
        cut = [mention.within(self.settings.context_window) for mention in mentions]
        text = self.vocabulary.encode([*words[:position], *words[position + 1 :]] for words, position in cut)
        return self.settings.context_weight * unit(measures.sums(text, text.words, self.embedding.global_vectors))

    def compare_sentences(self, pairs: Sequence[tuple[Words, Words]]) -> np.ndarray:
        sentences = [side for pair in pairs for side in pair]
        if not self.improved:
            return measures.cosine_of_sums(self.read(sentences))
        counts = self.vocabulary.counts
        weights = word_weights(np.append(counts, 0), counts.sum(), self.settings.smoothing)  # the last: unknown words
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
        return measures.matched_share(likeness, weights[left], weights[right])
