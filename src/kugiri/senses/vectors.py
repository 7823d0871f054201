"""The improved method's word vectors and weights."""

import numpy as np

from kugiri.senses.simd import pad
from kugiri.senses.training import Embedding

OUTPUT_SHARE = 0.5  # of a word's output vector, added to its input vector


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
