"""The file of a sense model."""

from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kugiri._core.storage import LARGEST, Saved, loading, require, save_model
from kugiri.senses.editing import NAME, Edits
from kugiri.senses.improved import Induced, Windowed
from kugiri.senses.labelling import Gaussians
from kugiri.senses.lexicon import Lexicon
from kugiri.senses.quoting import Quotes
from kugiri.senses.settings import SenseModelSettings
from kugiri.senses.simd import padded
from kugiri.senses.training import Embedding
from kugiri.senses.vocabulary import Vocabulary

MOST_TOKENS = 2**40


class Glosses(NamedTuple):
    """What a model holds besides what it reads text with."""

    language: str
    quotes: Quotes
    collocates: np.ndarray  # (senses, the most for each) words, then -1
    edits: Edits

    @classmethod
    def none(cls, senses: int) -> "Glosses":
        return cls("en", Quotes.none(senses), np.zeros((senses, 0), np.int32), {})


def save_lexicon(path: str | Path, lexicon: Lexicon, glosses: Glosses, force: bool) -> None:
    arrays = {"word_counts": lexicon.vocabulary.counts, "sense_counts": lexicon.sense_counts}
    arrays |= lexicon.embedding._asdict() | (lexicon.gaussians._asdict() if lexicon.gaussians else {})
    arrays |= {"quotes": glosses.quotes.of_sense, "collocates": glosses.collocates}
    if isinstance(lexicon, Induced):
        arrays["log_shares"] = lexicon.log_shares
    meta = {
        "settings": lexicon.settings.model_dump(),
        "words": lexicon.vocabulary.words,
        "sentences": glosses.quotes.sentences,
        "language": glosses.language,
        "edits": glosses.edits,
    }
    save_model(path, "SenseModel", meta, arrays, force)


def load_lexicon(path: str | Path) -> tuple[Lexicon, Glosses]:
    with loading(path, "SenseModel") as saved:
        settings = saved.settings(SenseModelSettings)
        words, induced = saved.words("words"), "log_shares" in saved.arrays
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
        embedding = Embedding(offsets, *vectors, matrix("centres", 0 if improved and not induced else senses))
        vocabulary = Vocabulary(words, word_counts)
        parts = settings, vocabulary, embedding, sense_counts
        glosses = _glosses(saved, vocabulary, offsets)
        require(("mean" in saved.arrays) == (not induced and (improved or settings.iterations > 0)), "mean")
        if induced:
            require(improved, "log_shares")
            return Induced(*parts, log_shares=saved.array("log_shares", np.float64, (senses,), high=0)), glosses
        if "mean" not in saved.arrays:
            return Lexicon(*parts), glosses
        log_scale = saved.array("log_scale", np.float64, (senses,), low=-np.inf)
        gaussians = Gaussians(matrix("mean", senses), matrix("precision", senses, 0, LARGEST**2), log_scale)
        return (Windowed if improved else Lexicon)(*parts, gaussians), glosses


def _glosses(saved: Saved, vocabulary: Vocabulary, offsets: np.ndarray) -> Glosses:
    sentences = saved.value("sentences", list[str])
    quotes = Quotes(sentences, saved.array("quotes", np.int64, (offsets[-1], None), -1, len(sentences) - 1))
    collocates = saved.array("collocates", np.int32, (offsets[-1], None), -1, len(vocabulary.words) - 1)
    edits = saved.value("edits", Edits)
    sizes = np.diff(offsets)
    for word, entries in edits.items():
        parts = [entry.parts for entry in entries]
        require(word in vocabulary.index and all(parts) and parts == sorted(map(sorted, parts)), "edits")
        require(sorted(chain.from_iterable(parts)) == list(range(sizes[vocabulary.index[word]])), "edits")
        require(all(entry.name is None or NAME.fullmatch(entry.name) for entry in entries), "edits")
    return Glosses(saved.value("language", str), quotes, collocates, edits)
