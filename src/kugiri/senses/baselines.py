"""What the sense models are set against: gensim's skip-gram, with one vector for each word, and TF-IDF."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from kugiri._core.progress import progress
from kugiri._core.words import tokenize

GENSIM_SENTENCE_LIMIT = 10_000  # it drops the rest of a longer sentence


@dataclass(frozen=True)
class Rereadable:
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
    model.build_vocab(Rereadable(corpus))
    if epochs:
        model.train(Rereadable(corpus), total_examples=model.corpus_count, epochs=epochs)
    return model.wv[words]


def tf_idf(documents: Sequence[str]) -> Callable[[Sequence[tuple[str, str]]], list[float]]:
    """Gives the cosine of each pair's TF-IDF vectors, with smoothed inverse frequencies from `documents`."""
    frequency, size = Counter(word for document in documents for word in set(tokenize(document))), len(documents)

    def vector(sentence: str) -> dict[str, float]:
        counts = Counter(tokenize(sentence))
        weights = {word: n * (1 + math.log((1 + size) / (1 + frequency[word]))) for word, n in counts.items()}
        length = math.hypot(*weights.values())
        return {word: weight / length for word, weight in weights.items()}

    def cosine(left: dict[str, float], right: dict[str, float]) -> float:
        return sum(weight * right.get(word, 0.0) for word, weight in left.items())

    return lambda pairs: [cosine(vector(left), vector(right)) for left, right in pairs]
