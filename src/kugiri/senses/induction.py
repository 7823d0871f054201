"""The improved method's senses: one good vector per word first, then clusters of its contexts.

NP-MSSG splits a word's tokens among its senses before any vector means anything, and each sense then learns from only
its share. Here a sense is its word's vector, moved toward the contexts that set the sense apart.
"""

from typing import NamedTuple

import numpy as np

from kugiri._core.progress import progress
from kugiri.senses.labelling import NO_SCORES, Gaussians, Moments, Window, choose_by_centres
from kugiri.senses.lanes import pad
from kugiri.senses.training import Embedding
from kugiri.senses.vocabulary import Text

TOKENS_PER_SENSE = 30
ROUNDS = 4
OUTPUT_SHARE = 0.5  # of a word's output vector, added to its input vector


class Clustering(NamedTuple):
    offsets: np.ndarray  # (words + 1,)
    choices: np.ndarray  # (tokens,) int8, each token's sense within its word
    counts: np.ndarray  # (senses,)
    mean: np.ndarray  # (senses, width) of the contexts
    variance: np.ndarray  # (dimensions,), shared by all the senses


def unit(vectors: np.ndarray) -> np.ndarray:
    """Rows of length 1. A row of zeros stays."""
    lengths = np.sqrt(np.einsum("...d,...d->...", vectors, vectors))
    return vectors / np.maximum(lengths, 1e-30)[..., None]


def word_weights(counts: np.ndarray, total: int, smoothing: float) -> np.ndarray:
    """Smooth inverse frequency (Arora, Liang and Ma 2017)."""
    return (smoothing / (smoothing + counts / total)).astype(np.float32)


def word_vectors(one_sense: Embedding, dimensions: int, whitening: float) -> np.ndarray:
    """Centred, partly whitened, and of length 1."""
    inputs, outputs = (
        v[:, :dimensions].astype(np.float64) for v in (one_sense.sense_vectors, one_sense.global_vectors)
    )
    vectors = unit(inputs) + OUTPUT_SHARE * unit(outputs - outputs.mean(axis=0))
    vectors -= vectors.mean(axis=0)
    variances, axes = np.linalg.eigh(np.einsum("wi,wj->ij", vectors, vectors))
    scales = np.maximum(variances, 1e-6 * variances.max()) ** (-whitening / 2)
    return pad(unit(vectors @ (axes * scales) @ axes.T))


def cluster_contexts(
    text: Text, weighted: np.ndarray, counts: np.ndarray, dimensions: int, window: int, max_senses: int, seed: int
) -> Clustering:
    """Spherical k-means over each word's contexts. No context depends on a label, so the labels cannot oscillate."""
    senses = np.clip(counts // TOKENS_PER_SENSE, 1, max_senses).astype(np.int8)
    offsets = np.concatenate([[0], np.cumsum(senses)])
    firsts = offsets.astype(np.int32)[text.words]
    labels = firsts + np.random.default_rng(seed).integers(senses[text.words], dtype=np.int8)
    moments = Moments.of(text, labels, offsets[-1], text.words, weighted, window)
    for _ in progress(range(ROUNDS if max_senses > 1 else 0), label="clustering", unit="round"):
        centres = Embedding(offsets, weighted, weighted, unit(moments.mean))
        choose_by_centres(text, centres, Window.of(window, weighted), labels, NO_SCORES)
        moments = Moments.of(text, labels, offsets[-1], text.words, weighted, window)
    choices = (labels - firsts).astype(np.int8)
    return Clustering(offsets, choices, moments.counts, moments.mean, moments.pooled_variance(dimensions))


def sense_vectors(words: np.ndarray, clustering: Clustering, sense_weight: float) -> np.ndarray:
    starts, senses = clustering.offsets[:-1], np.diff(clustering.offsets)
    sizes = clustering.counts.astype(np.float32)[:, None]
    usual = np.add.reduceat(clustering.mean * sizes, starts) / np.maximum(np.add.reduceat(sizes, starts), 1)
    shift = (clustering.mean - np.repeat(usual, senses, axis=0)) * (sizes > 0)
    shift *= np.float32(sense_weight / np.sqrt(clustering.variance.sum()))
    return unit(np.repeat(words, senses, axis=0) + shift)


def tempered_gaussians(clustering: Clustering, temperature: float) -> Gaussians:
    """One variance for all, and a sense's count as its prior."""
    precision = np.tile(pad(1 / (temperature * clustering.variance[None])), (len(clustering.mean), 1))
    with np.errstate(divide="ignore"):
        return Gaussians(clustering.mean, precision, np.log(clustering.counts))
