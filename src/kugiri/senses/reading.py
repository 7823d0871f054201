"""New text with its words' senses chosen, and the similarities that follow from it."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from scipy.special import logsumexp

from kugiri.senses.training import Embedding
from kugiri.senses.vectors import unit
from kugiri.senses.vocabulary import Text

GRAM_LENGTHS = (3, 4)


@dataclass(frozen=True)
class Reading:
    """The known words of some sentences. Sentences 2n and 2n + 1 form a pair."""

    embedding: Embedding
    text: Text
    labels: np.ndarray  # (tokens,) rows of the sense vectors
    log_weights: np.ndarray  # (tokens, max_senses), -inf where the word has no such sense
    unsure: np.ndarray | None = None  # (tokens,) bool: too little context stands behind the label

    def probabilities(self, tokens: np.ndarray | slice = slice(None)) -> np.ndarray:
        return np.exp(self.log_weights[tokens] - logsumexp(self.log_weights[tokens], axis=1, keepdims=True))

    def senses_of(self, tokens: np.ndarray | slice) -> np.ndarray:
        """(tokens, max_senses, width). A place beyond the word's senses holds a vector whose probability is 0."""
        rows = self.embedding.offsets[self.text.words[tokens], None] + np.arange(self.log_weights.shape[1])
        return self.embedding.sense_vectors.take(rows, axis=0, mode="clip")


def paired_dots(vectors: np.ndarray) -> np.ndarray:
    return np.einsum("pd,pd->p", vectors[0::2], vectors[1::2], dtype=np.float64)


def sums(text: Text, rows: np.ndarray, vectors: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """Each sentence's sum of `vectors[rows[token]]`."""
    weights = np.ones(len(rows), np.float32) if weights is None else weights
    return sparse.csr_array((weights, rows, text.starts), shape=(len(text.starts) - 1, len(vectors))) @ vectors


def local_sim(reading: Reading, targets: np.ndarray, shift: np.ndarray) -> np.ndarray:
    """Equation 4: the cosine of the chosen senses. `shift` is added to each; in the paper it is 0."""
    return paired_dots(unit(unit(reading.embedding.sense_vectors[reading.labels[targets]]) + shift))


def avg_sim_c(reading: Reading, targets: np.ndarray, shift: np.ndarray, *, normalised: bool) -> np.ndarray:
    """Equation 3. The sum over all pairs of senses is the product of the two words' expected unit vectors.

    Raw weights, when not `normalised`, would overflow. The result is then x's signed logarithm, sign(x) log(1 + |x|),
    which has the same ranks.
    """
    senses = unit(unit(reading.senses_of(targets)) + shift[:, None])
    similarity = paired_dots(np.einsum("ts,tsd->td", reading.probabilities(targets), senses))
    if normalised:
        return similarity
    mass = logsumexp(reading.log_weights[targets], axis=1)
    with np.errstate(divide="ignore"):
        return np.sign(similarity) * np.logaddexp(0, np.log(np.abs(similarity)) + mass[0::2] + mass[1::2])


def cosine_of_sums(reading: Reading, weights: np.ndarray | None = None) -> np.ndarray:
    """Equation 6: a sentence is the sum of its chosen sense vectors. With no known word, the cosine is 0."""
    return paired_dots(unit(sums(reading.text, reading.labels, reading.embedding.sense_vectors, weights)))


def matched_share(likeness: np.ndarray, left_weights: np.ndarray, right_weights: np.ndarray) -> float:
    """The share of two sentences' weight that the best one-to-one matching of their words accounts for."""
    if not likeness.size:
        return 0.0
    gains = likeness.clip(0, 1) * (left_weights[:, None] + right_weights)
    matched = gains[linear_sum_assignment(gains, maximize=True)].sum()
    return float(min(matched / (left_weights.sum() + right_weights.sum()), 1))


def spelling_likeness(left: Sequence[str], right: Sequence[str]) -> np.ndarray:
    """The cosine of each two words' sets of character n-grams."""
    firsts, seconds = [_grams(word) for word in left], [_grams(word) for word in right]
    shared = np.array([len(first & second) for first in firsts for second in seconds]).reshape(len(left), len(right))
    return shared / np.sqrt(np.outer(list(map(len, firsts)), list(map(len, seconds))))


@functools.lru_cache(2**14)
def _grams(word: str) -> frozenset[str]:
    marked = f"<{word}>"
    return frozenset(marked[at : at + n] for n in GRAM_LENGTHS for at in range(max(1, len(marked) - n + 1)))
