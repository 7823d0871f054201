"""The file of a sense model."""

from pathlib import Path

import numpy as np

from kugiri._core.storage import LARGEST, loading, require, save_model
from kugiri.senses.labelling import Gaussians
from kugiri.senses.lanes import padded
from kugiri.senses.lexicon import Lexicon
from kugiri.senses.settings import SenseModelSettings
from kugiri.senses.training import Embedding
from kugiri.senses.vocabulary import Vocabulary

MOST_TOKENS = 2**40


def save_lexicon(path: str | Path, lexicon: Lexicon) -> None:
    arrays = {"word_counts": lexicon.vocabulary.counts, "sense_counts": lexicon.sense_counts}
    arrays |= lexicon.embedding._asdict() | (lexicon.gaussians._asdict() if lexicon.gaussians else {})
    meta = {"settings": lexicon.settings.model_dump(), "words": lexicon.vocabulary.words}
    save_model(path, "SenseModel", meta, arrays)


def load_lexicon(path: str | Path) -> Lexicon:
    with loading(path, "SenseModel") as saved:
        settings, words = saved.settings(SenseModelSettings), saved.words("words")
        offsets = saved.starts("offsets", len(words), 1, settings.max_senses)
        senses, improved = offsets[-1], settings.method == "improved"
        word_counts = saved.array("word_counts", np.int64, (len(words),), 1, MOST_TOKENS)
        sense_counts = saved.array("sense_counts", np.int64, (senses,), 0, MOST_TOKENS)
        require((np.add.reduceat(sense_counts, offsets[:-1]) == word_counts).all(), "sense_counts")

        def matrix(name: str, rows: int, *bounds: float) -> np.ndarray:
            values = saved.array(name, np.float32, (rows, padded(0, settings.dimensions).shape[1]), *bounds)
            require(not values[:, settings.dimensions :].any(), name)
            return values

        vectors = matrix("global_vectors", len(words)), matrix("sense_vectors", senses)
        require(vectors[1].any(axis=1).all(), "sense_vectors")  # a cosine divides by the length
        embedding, gaussians = Embedding(offsets, *vectors, matrix("centres", 0 if improved else senses)), None
        require(("mean" in saved.arrays) == (improved or settings.iterations > 0), "mean")
        if "mean" in saved.arrays:
            log_scale = saved.array("log_scale", np.float64, (senses,), low=-np.inf)
            gaussians = Gaussians(matrix("mean", senses), matrix("precision", senses, 0, LARGEST**2), log_scale)
    return Lexicon(settings, Vocabulary(words, word_counts), embedding, sense_counts, gaussians)
