"""A model's vectors as gensim's `KeyedVectors`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gensim.models import KeyedVectors

from kugiri.senses.lexicon import Lexicon


class SenseVectors(KeyedVectors):
    """A plain word finds its commonest sense. It has no row of its own, or it would be its own nearest neighbour."""

    commonest: dict[str, str]

    def get_index(self, key: Any, default: Any = None) -> Any:
        return super().get_index(key if key in self.key_to_index else self.commonest.get(key, key), default)

    def evaluate_word_pairs(self, *arguments: Any, **options: Any) -> Any:
        return self._of_plain_words().evaluate_word_pairs(*arguments, **options)

    def evaluate_word_analogies(self, *arguments: Any, **options: Any) -> Any:
        return self._of_plain_words().evaluate_word_analogies(*arguments, **options)

    def _of_plain_words(self) -> KeyedVectors:
        """gensim's evaluations know only the keys that have a row."""
        vectors = KeyedVectors(self.vector_size)
        vectors.add_vectors(list(self.commonest), self[list(self.commonest.values())])
        return vectors

    def __reduce__(self) -> tuple[Any, ...]:
        """Saved as gensim's own class, so that the file opens without kugiri."""
        state = {name: value for name, value in vars(self).items() if name != "commonest"}
        return KeyedVectors, (self.vector_size,), state


def of_senses(lexicon: Lexicon) -> KeyedVectors:
    words, counts = lexicon.vocabulary.words, np.split(lexicon.sense_counts, lexicon.embedding.offsets[1:-1])
    keys = [f"{word}#{number}" for word, own in zip(words, counts, strict=True) for number in range(len(own))]
    vectors = SenseVectors(lexicon.settings.dimensions)
    vectors.commonest = {word: f"{word}#{own.argmax()}" for word, own in zip(words, counts, strict=True)}
    return _filled(vectors, keys, lexicon.embedding.sense_vectors, lexicon.sense_counts)


def of_words(lexicon: Lexicon) -> KeyedVectors:
    words, counts = lexicon.vocabulary.words, lexicon.vocabulary.counts
    return _filled(KeyedVectors(lexicon.settings.dimensions), words, lexicon.plain_vectors(), counts)


def _filled(vectors: KeyedVectors, keys: Sequence[str], rows: np.ndarray, counts: np.ndarray) -> KeyedVectors:
    vectors.add_vectors(keys, rows[:, : vectors.vector_size])
    for key, count in zip(keys, counts, strict=True):
        vectors.set_vecattr(key, "count", count)
    return vectors
