"""Choosing a token's sense: by NP-MSSG's centres, or by the Gaussians of re-learning (Konaka et al., Algorithm 1).

A label is a row of the sense vectors. A token's local context is the mean of the vectors of its neighbours within the
sentence: their global vectors for the centres, their labels' sense vectors for the Gaussians. Both choosers fill
`scores[token, k]` with a log weight for the word's k-th sense, unless `scores` has no rows. A token that is alone in
its sentence has no context: its label and its scores are left as they are.
"""

from typing import NamedTuple

import numpy as np

from kugiri._core.kernels import inlined, kernel
from kugiri.senses.simd import LANES, dot, fetch_rows, load, mean_of_rows, neighbours, padded, splat, store, total
from kugiri.senses.training import Embedding
from kugiri.senses.vocabulary import Text

MIN_DISTANCE = 1e-6  # of a context from a centre, so that its inverse is finite
MIN_VARIANCE = 1e-18  # for a corpus in which a sense's contexts are all the same
AHEAD = 2  # tokens. On a large corpus most rows are out of the processor's cache, so they are asked for early.
NO_SCORES = np.empty((0, 0))


class Gaussians(NamedTuple):
    """One diagonal Gaussian per sense."""

    mean: np.ndarray  # (senses, width)
    precision: np.ndarray  # (senses, width), 1 / variance; 0 in the padding
    log_scale: np.ndarray  # (senses,) the log of the normalising constant; -inf for a sense with no token


class Moments(NamedTuple):
    """Of each sense's contexts."""

    counts: np.ndarray  # (senses,)
    mean: np.ndarray  # (senses, width)
    squares: np.ndarray  # (senses, width), the summed squared gaps from the mean

    @classmethod
    def of(
        cls, text: Text, labels: np.ndarray, senses: int, rows: np.ndarray, vectors: np.ndarray, reach: int
    ) -> "Moments":
        moments = cls(np.zeros(senses, np.int64), padded(senses, vectors.shape[1]), padded(senses, vectors.shape[1]))
        add_contexts(text, labels, rows, vectors, Window.of(reach, vectors), moments)
        return moments

    def pooled_variance(self, dimensions: int) -> np.ndarray:
        """Each dimension's variance within senses."""
        return self.squares[:, :dimensions].sum(axis=0, dtype=np.float64) / max(self.counts.sum(), 1) + MIN_VARIANCE


class Window(NamedTuple):
    reach: int
    rows: np.ndarray  # (2 * reach,) int32
    context: np.ndarray  # (1, width)

    @classmethod
    def of(cls, reach: int, vectors: np.ndarray) -> "Window":
        return cls(reach, np.empty(2 * reach, np.int32), padded(1, vectors.shape[1]))


@inlined
def local_context(text: Text, sentence: int, token: int, rows: np.ndarray, vectors: np.ndarray, window: Window) -> bool:
    """Put the token's context in `window.context`, if it has one."""
    ahead = rows[min(token + window.reach + AHEAD, rows.size - 1)]
    fetch_rows(vectors, ahead, ahead + 1)
    count = neighbours(rows, token, text.starts[sentence], text.starts[sentence + 1], window.reach, window.rows)
    if count:
        mean_of_rows(vectors, window.rows, count, window.context)
    return count > 0


@kernel
def choose_by_centres(text: Text, embedding: Embedding, window: Window, labels: np.ndarray, scores: np.ndarray) -> None:
    """The sense whose centre has the highest cosine with the context. Its weight is the inverse cosine distance."""
    for sentence in range(text.starts.size - 1):
        for token in range(text.starts[sentence], text.starts[sentence + 1]):
            if not local_context(text, sentence, token, text.words, embedding.global_vectors, window):
                continue
            length = max(np.sqrt(dot(window.context, 0, window.context, 0)), np.float32(1e-30))
            first, best = embedding.offsets[text.words[token]], -np.inf
            for sense in range(first, embedding.offsets[text.words[token] + 1]):
                cosine = dot(embedding.centres, sense, window.context, 0) / length
                if cosine > best:
                    labels[token], best = sense, cosine
                if scores.shape[0]:
                    scores[token, sense - first] = -np.log(max(1 - cosine, MIN_DISTANCE))


@inlined
def log_density(gaussians: Gaussians, sense: int, context: np.ndarray) -> float:
    """Equation 1 of Konaka et al., in logarithms because the density over- and underflows."""
    distance = splat(0.0)
    for d in range(0, context.shape[1], LANES):
        gap = load(context, 0, d) - load(gaussians.mean, sense, d)
        distance += gap * gap * load(gaussians.precision, sense, d)
    return gaussians.log_scale[sense] - 0.5 * total(distance)


@kernel
def choose_by_gaussians(
    text: Text,
    offsets: np.ndarray,
    gaussians: Gaussians,
    rows: np.ndarray,
    vectors: np.ndarray,
    window: Window,
    labels: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Equation 2: the sense of highest density, where each neighbour's vector is `vectors[rows[neighbour]]`."""
    for sentence in range(text.starts.size - 1):
        for token in range(text.starts[sentence], text.starts[sentence + 1]):
            if not local_context(text, sentence, token, rows, vectors, window):
                continue
            coming = text.words[min(token + 1, text.words.size - 1)]
            fetch_rows(gaussians.mean, offsets[coming], offsets[coming + 1])
            fetch_rows(gaussians.precision, offsets[coming], offsets[coming + 1])
            first, best = offsets[text.words[token]], -np.inf
            for sense in range(first, offsets[text.words[token] + 1]):
                score = log_density(gaussians, sense, window.context)
                if score > best:
                    labels[token], best = sense, score
                if scores.shape[0]:
                    scores[token, sense - first] = score


@kernel
def add_contexts(
    text: Text,
    labels: np.ndarray,
    rows: np.ndarray,
    vectors: np.ndarray,
    window: Window,
    moments: Moments,
) -> None:
    """Fold each token's context into its label's moments, by Welford's method."""
    counts, mean, squares = moments
    for sentence in range(text.starts.size - 1):
        for token in range(text.starts[sentence], text.starts[sentence + 1]):
            if not local_context(text, sentence, token, rows, vectors, window):
                continue
            sense, coming = labels[token], labels[min(token + AHEAD, labels.size - 1)]
            fetch_rows(mean, coming, coming + 1)
            fetch_rows(squares, coming, coming + 1)
            counts[sense] += 1
            for d in range(0, mean.shape[1], LANES):
                context, before = load(window.context, 0, d), load(mean, sense, d)
                after = before + (context - before) * splat(1 / counts[sense])
                store(mean, sense, d, after)
                store(squares, sense, d, load(squares, sense, d) + (context - before) * (context - after))
