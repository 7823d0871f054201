"""gensim's skip-gram: the baseline with one vector for each word, and the peer of our trainer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from kugiri._core.progress import progress

GENSIM_SENTENCE_LIMIT = 10_000  # it drops the rest of a longer sentence


@dataclass(frozen=True)
class Sentences:
    """gensim reads a corpus once to count and once for each epoch."""

    lines: Sequence[str]

    def __iter__(self) -> Iterator[list[str]]:
        for line in progress(self.lines, label="skip-gram", unit="sentence"):
            words = line.split()
            for start in range(0, len(words), GENSIM_SENTENCE_LIMIT):
                yield words[start : start + GENSIM_SENTENCE_LIMIT]


def skip_gram(
    seed: int, *, dimensions: int, window: int, negatives: int, learning_rate: float, subsample: float, min_count: int
) -> Any:
    """An untrained model on one thread, which is repeatable."""
    from gensim.models import Word2Vec

    return Word2Vec(
        sg=1,
        vector_size=dimensions,
        window=window,
        negative=negatives,
        alpha=learning_rate,
        min_alpha=0.004 * learning_rate,
        sample=subsample,
        min_count=min_count,
        seed=seed,
        workers=1,
    )


def skip_gram_vectors(
    corpus: Sequence[str], words: list[str], seed: int, *, epochs: int, **settings: Any
) -> np.ndarray:
    model = skip_gram(seed, **settings)
    model.build_vocab(Sentences(corpus))
    if epochs:
        model.train(Sentences(corpus), total_examples=model.corpus_count, epochs=epochs)
    return model.wv[words]
