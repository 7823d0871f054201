"""The cosine of two sentences' TF-IDF vectors: the baseline that learns nothing."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from kugiri._core.words import tokenize


def tf_idf(sets: Sequence[Sequence[tuple[str, str]]], documents: Iterable[str]) -> list[np.ndarray]:
    """Each set's similarities, with smoothed inverse frequencies from `documents`."""
    frequency: Counter[str] = Counter()
    size = 0
    for document in documents:
        frequency.update(set(tokenize(document)))
        size += 1

    def vector(sentence: str) -> dict[str, float]:
        counts = Counter(tokenize(sentence))
        weights = {word: n * (1 + math.log((1 + size) / (1 + frequency[word]))) for word, n in counts.items()}
        length = math.hypot(*weights.values())
        return {word: weight / length for word, weight in weights.items()}

    def cosine(left: dict[str, float], right: dict[str, float]) -> float:
        return sum(weight * right.get(word, 0.0) for word, weight in left.items())

    return [np.array([cosine(vector(left), vector(right)) for left, right in pairs], float) for pairs in sets]
