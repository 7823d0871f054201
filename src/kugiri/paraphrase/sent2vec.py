"""Sent2Vec (Pagliardini, Gupta and Jaggi, 2018): a sentence is the mean of its word and word-bigram vectors.

The vectors are trained by negative sampling, so that the rest of a sentence predicts each of its words. Bigrams are
listed rather than hashed, and those under the minimum count are left out.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from kugiri._core.kernels import kernel
from kugiri._core.progress import progress
from kugiri._core.sampling import AliasTable, alias_table, draw, new_state, next_uniform
from kugiri.errors import KugiriError
from kugiri.paraphrase.settings import RankerSettings

Words = Sequence[str]
ABSENT = -1


class FeatureRows(NamedTuple):
    """Sentences end to end, as rows of the feature table or ABSENT."""

    word: np.ndarray  # (tokens,)
    bigram: np.ndarray  # (tokens,), the bigram that ends at this token
    starts: np.ndarray  # (sentences + 1,)


class Matrices(NamedTuple):
    source: np.ndarray  # (words + bigrams, dimensions)
    target: np.ndarray  # (words, dimensions)


@dataclass(eq=False)
class Sent2Vec:
    features: list[str]  # words, then bigrams written with a space
    vectors: np.ndarray

    def __post_init__(self) -> None:
        self._rows = {feature: row for row, feature in enumerate(self.features)}

    def knows(self, words: Words) -> bool:
        """Whether a word or a bigram was common enough in training to have a vector."""
        return " ".join(words) in self._rows

    def embed(self, sentences: Iterable[Words]) -> np.ndarray:
        """A unit vector for each sentence, so that a dot product is a cosine. Zero where no feature is known."""
        sums = []
        for words in sentences:
            rows = [self._rows[feature] for feature in chain(words, _bigrams(words)) if feature in self._rows]
            sums.append(self.vectors[sorted(rows)].sum(0, dtype=np.float64))  # sorted: equal bags tie exactly
        matrix = np.array(sums).reshape(-1, self.vectors.shape[1])
        return matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-12)

    def encode(self, sentences: Sequence[Words]) -> FeatureRows:
        row = self._rows.get
        word = [row(word, ABSENT) for words in sentences for word in words]
        bigram = [row(pair, ABSENT) for words in sentences if words for pair in ("", *_bigrams(words))]
        starts = np.cumsum([0, *map(len, sentences)])
        return FeatureRows(np.array(word, dtype=np.int32), np.array(bigram, dtype=np.int32), starts)


def _bigrams(words: Words) -> list[str]:
    return [f"{first} {second}" for first, second in pairwise(words)]


def train_sent2vec(sentences: Sequence[Words], settings: RankerSettings, seed: int) -> Sent2Vec:
    least = settings.ranker_min_count
    words = {w: n for w, n in Counter(chain.from_iterable(sentences)).items() if n >= least}
    pairs = [p for p, n in Counter(chain.from_iterable(map(_bigrams, sentences))).items() if n >= least]
    if len(words) < 2:
        raise KugiriError(
            f"The training text is too small: under two words occur {least} times. Add text, or lower ranker_min_count."
        )
    random = np.random.default_rng(seed)
    size = settings.ranker_dimensions
    source = random.uniform(-1 / size, 1 / size, (len(words) + len(pairs), size)).astype(np.float32)
    model = Sent2Vec([*words, *pairs], source)
    weights = Matrices(source, np.zeros((len(words), size), dtype=np.float32))

    frequency = np.array(list(words.values())) / sum(words.values())
    keep = np.sqrt(settings.ranker_subsample / frequency) + settings.ranker_subsample / frequency
    noise, text, state = alias_table(np.sqrt(frequency)), model.encode(sentences), new_state(seed)
    rates = np.linspace(settings.ranker_learning_rate, 0, settings.ranker_epochs * len(sentences), endpoint=False)
    for epoch_rates in progress(np.split(rates, settings.ranker_epochs), label="Sent2Vec", unit="epoch"):
        order = random.permutation(len(sentences))
        train_epoch(weights, text, order, epoch_rates, keep, noise, settings.ranker_negatives, state)
    return model


@kernel(allocates=True)
def train_epoch(
    weights: Matrices,
    text: FeatureRows,
    order: np.ndarray,
    rates: np.ndarray,
    keep: np.ndarray,
    noise: AliasTable,
    negatives: int,
    state: np.ndarray,
) -> None:
    """One pass over the sentences in `order`. Word w is a target with probability `keep[w]`."""
    context = np.empty(2 * np.diff(text.starts).max(), dtype=np.int32)
    targets = np.empty(1 + negatives, dtype=np.int32)
    for turn, sentence in enumerate(order):
        start, stop = text.starts[sentence], text.starts[sentence + 1]
        for at in range(start, stop):
            if text.word[at] == ABSENT or next_uniform(state) >= keep[text.word[at]]:
                continue
            size = _gather_context(text, start, stop, at, context)
            targets[0] = text.word[at]
            for k in range(negatives):
                targets[1 + k] = draw(noise, state)
            if size:
                _descend(weights, context[:size], targets, rates[turn])


@kernel
def _gather_context(text: FeatureRows, start: int, stop: int, hidden: int, context: np.ndarray) -> int:
    """Fill `context` with the sentence's features, less the hidden word and the two bigrams that hold it."""
    size = 0
    for at in range(start, stop):
        if at != hidden and text.word[at] != ABSENT:
            context[size] = text.word[at]
            size += 1
        if at != hidden and at != hidden + 1 and text.bigram[at] != ABSENT:
            context[size] = text.bigram[at]
            size += 1
    return size


@kernel(allocates=True, fastmath=True)
def _descend(weights: Matrices, context: np.ndarray, targets: np.ndarray, rate: float) -> None:
    """One gradient step on the logistic loss. The first target is the true word, and the rest are noise."""
    source, target = weights
    dimensions = source.shape[1]
    share = np.float32(1 / context.size)
    mean = np.zeros(dimensions, dtype=np.float32)
    for row in context:
        for d in range(dimensions):
            mean[d] += share * source[row, d]

    gradient = np.zeros(dimensions, dtype=np.float32)
    for k, word in enumerate(targets):
        if k > 0 and word == targets[0]:
            continue
        score = np.float32(0)
        for d in range(dimensions):
            score += mean[d] * target[word, d]
        pull = np.float32(rate * ((k == 0) - 0.5 * (1 + np.tanh(0.5 * score))))  # the sigmoid, free of overflow
        for d in range(dimensions):
            gradient[d] += pull * target[word, d]
            target[word, d] += pull * mean[d]

    for row in context:
        for d in range(dimensions):
            source[row, d] += share * gradient[d]
