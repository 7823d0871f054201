"""The experiment `map`: our model's senses for a few thousand words, each laid out flat with its nearest words."""

from collections.abc import Iterator, Sequence

import numpy as np

from kugiri.evaluation import Row, Run, Tables, Trial
from kugiri.senses.lexicon import Lexicon
from kugiri.senses.vectors import unit
from kugiri.studies.embeddings.settings import Changes, EmbeddingSettings
from kugiri.studies.embeddings.systems import load_corpus, train

SIZE, NEIGHBOURS = 3000, 5
LEAST_TOKENS = 40  # of a neighbour: the vectors of rarer words are noisy
FUNCTION_WORDS = 50  # so many of the commonest words are left out
# Rarer words that a reader is likely to try.
ALSO = (
    "bank cell rock plant court star party fire match power bat spring right apple arm bass bow chair crane deck digit "
    "hood jaguar java mole mouse pitcher seal trunk"
).split()


def changes(settings: EmbeddingSettings) -> Changes:
    return settings.on_large_corpus() | {"seeds": (settings.other_seeds or settings.seeds)[:1]}


def analyse(run: Run[EmbeddingSettings], trials: Sequence[Trial]) -> Iterator[Tables]:
    model = train(load_corpus(run), run.settings.improved(), run.settings.seeds[0], run.cache)
    yield {"sense_map": rows(model.lexicon)}


def rows(lexicon: Lexicon) -> Iterator[Row]:
    """One for each sense. `x` and `y` list its own place, and then its neighbours'."""
    vocabulary, vectors = lexicon.vocabulary, unit(lexicon.embedding.sense_vectors)
    owners = np.repeat(range(len(vocabulary.words)), np.diff(lexicon.embedding.offsets))
    plain = [word for word in vocabulary.words[FUNCTION_WORDS:] if word.isalpha() and len(word) > 2]
    others = [vocabulary.index[word] for word in plain]  # the commonest come first
    common = int(np.sum(vocabulary.counts[others] >= LEAST_TOKENS))
    pool = np.flatnonzero(np.isin(owners, others[: max(SIZE, common)]))
    near = vectors[pool]
    for word in dict.fromkeys([*plain[:SIZE], *(word for word in ALSO if word in vocabulary.index)]):
        own = np.flatnonzero(owners == (number := vocabulary.index[word]))
        points = np.array([[sense, *pool[nearest(near @ vectors[sense], owners[pool], number)]] for sense in own])
        places = flattened(vectors[points.ravel()]).reshape(*points.shape, 2)
        for sense, (row, place) in enumerate(zip(points, places, strict=True)):
            x, y = (" ".join(map(str, axis)) for axis in place.T)
            neighbours, tokens = [vocabulary.words[owner] for owner in owners[row[1:]]], lexicon.sense_counts[row[0]]
            yield {"word": word, "sense": sense, "tokens": tokens, "neighbours": " ".join(neighbours), "x": x, "y": y}


def nearest(cosines: np.ndarray, owners: np.ndarray, word: int) -> list[int]:
    """The nearest sense of each of the nearest other words."""
    best: dict[int, int] = {}
    for sense in np.argsort(-cosines):
        if owners[sense] != word:
            best.setdefault(owners[sense], sense)
        if len(best) == NEIGHBOURS:
            break
    return list(best.values())


def flattened(vectors: np.ndarray) -> np.ndarray:
    """The first two principal components, each stretched over the whole numbers from 0 to 99."""
    places = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False).U[:, :2]
    places *= np.where(places[0] > 0, -1, 1)  # a component's sign is arbitrary
    return np.rint(99 * (places - places.min(axis=0)) / np.ptp(places, axis=0)).astype(int)
