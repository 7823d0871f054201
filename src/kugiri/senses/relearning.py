"""The steps of re-learning (Konaka, Shirai and Miura 2017, Algorithm 1). The sense vectors stay fixed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kugiri.senses.labelling import NO_SCORES, Gaussians, Moments, Window, choose_by_centres, choose_by_gaussians
from kugiri.senses.training import Embedding
from kugiri.senses.vocabulary import Text

SENSES_AT_ONCE = 10_000


def as_rows(text: Text, embedding: Embedding, choices: np.ndarray) -> np.ndarray:
    """From each token's sense within its word, which takes a byte, to its row of the sense vectors."""
    return embedding.offsets.astype(np.int32)[text.words] + choices


def as_choices(text: Text, embedding: Embedding, labels: np.ndarray) -> np.ndarray:
    return (labels - as_rows(text, embedding, np.zeros(1, np.int8))).astype(np.int8)


def first_choices(text: Text, embedding: Embedding, window: int) -> np.ndarray:
    """Step 1: label the corpus by NP-MSSG's centres."""
    labels = as_rows(text, embedding, np.zeros(1, np.int8))
    choose_by_centres(text, embedding, Window.of(window, embedding.centres), labels, NO_SCORES)
    return as_choices(text, embedding, labels)


def fit(text: Text, embedding: Embedding, choices: np.ndarray, window: int, dimensions: int, floor: float) -> Gaussians:
    """Step 2.1. A variance is raised to `floor` times the mean variance, since a sense with one token has none."""
    labels, vectors = as_rows(text, embedding, choices), embedding.sense_vectors
    moments = Moments.of(text, labels, len(vectors), labels, vectors, window)
    lowest = np.float32(floor * moments.pooled_variance(dimensions).mean())
    # In place, since each of these arrays takes over 100 MB on ten million words.
    values = moments.squares[:, :dimensions]
    values /= np.maximum(moments.counts, 1).astype(np.float32)[:, None]
    np.reciprocal(np.maximum(values, lowest, out=values), out=values)
    log_scale = 0.5 * (np.log(values).sum(axis=1, dtype=np.float64) - dimensions * np.log(2 * np.pi))
    return Gaussians(moments.mean, moments.squares, np.where(moments.counts > 0, log_scale, -np.inf))


@dataclass(frozen=True)
class Round:
    """One iteration, from the choices before it. Its Gaussians are too large for the cache, so are fitted on demand."""

    text: Text
    embedding: Embedding
    choices: np.ndarray
    window: int
    dimensions: int
    floor: float

    @cached_property
    def gaussians(self) -> Gaussians:
        return fit(self.text, self.embedding, self.choices, self.window, self.dimensions, self.floor)


def next_choices(round_: Round) -> np.ndarray:
    """Steps 2.2 and 2.3: every token chooses from the old labels, and then all are replaced at once."""
    text, embedding = round_.text, round_.embedding
    previous, vectors = as_rows(text, embedding, round_.choices), embedding.sense_vectors
    labels, around = previous.copy(), Window.of(round_.window, vectors)
    choose_by_gaussians(text, embedding.offsets, round_.gaussians, previous, vectors, around, labels, NO_SCORES)
    return as_choices(text, embedding, labels)


def divergences(new: Gaussians, old: Gaussians, dimensions: int) -> np.ndarray:
    """Equation 5, KL(new ‖ old), for each sense. NaN where either has no tokens."""
    result = np.empty(len(new.mean))
    for start in range(0, len(result), SENSES_AT_ONCE):
        part = np.s_[start : start + SENSES_AT_ONCE, :dimensions]
        ratio, gap = old.precision[part] / new.precision[part], new.mean[part] - old.mean[part]
        terms = ratio - 1 - np.log(ratio) + gap * gap * old.precision[part]
        result[part[0]] = 0.5 * terms.sum(axis=1, dtype=np.float64)
    return np.where(np.isfinite(new.log_scale + old.log_scale), result, np.nan)
