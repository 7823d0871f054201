"""Training NP-MSSG: the arrays, the schedule, the threads and the checkpoints around its loop."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from kugiri._core.progress import progress
from kugiri._core.sampling import alias_table, new_state
from kugiri.cache import Checkpoint
from kugiri.errors import KugiriError
from kugiri.senses.np_mssg import ADAGRAD_DELTA, Clusters, Recipe, Scratch, Weights, train_block
from kugiri.senses.settings import NpMssgSettings
from kugiri.senses.simd import padded
from kugiri.senses.skip_gram import train_word_block
from kugiri.senses.vocabulary import Text

BLOCK_TOKENS = 10_000  # the learning rate and the random stream change from block to block
BLOCKS_PER_ROUND = 200  # the threads meet after each round, which is when a checkpoint can be taken
CHECKPOINT_SECONDS = 60
LAST_RATE_SHARE = 0.004  # SGD's rate falls in a line to this share of the first, as gensim's does


class Embedding(NamedTuple):
    """What NP-MSSG learns. Word w's senses are the rows from `offsets[w]` up to `offsets[w + 1]`."""

    offsets: np.ndarray  # (words + 1,)
    global_vectors: np.ndarray  # (words, width), where a width is the dimensions padded with zeros
    sense_vectors: np.ndarray  # (senses, width)
    centres: np.ndarray  # (senses, width), of length 1


def train_np_mssg(
    text: Text, counts: np.ndarray, settings: NpMssgSettings, seed: int, checkpoint: Checkpoint
) -> Embedding:
    return _train(train_block, text, counts, settings, seed, checkpoint)


def train_word_vectors(
    text: Text, counts: np.ndarray, settings: NpMssgSettings, seed: int, checkpoint: Checkpoint
) -> Embedding:
    """One sense for each word, by the faster loop."""
    return _train(train_word_block, text, counts, settings.model_copy(update={"max_senses": 1}), seed, checkpoint)


def _train(
    loop: Callable[..., None],
    text: Text,
    counts: np.ndarray,
    settings: NpMssgSettings,
    seed: int,
    checkpoint: Checkpoint,
) -> Embedding:
    senses, global_, clusters = start(len(counts), settings, seed)
    arrays = [*senses, *global_, *clusters]
    done, saved = checkpoint.load() or (0, [])
    for array, values in zip(arrays, saved, strict=False):
        array[...] = values
    del saved
    recipe, blocks = make_recipe(counts, settings), cut_blocks(text)
    total, longest = len(blocks) * settings.epochs, int(np.diff(text.starts).max())

    def train(number: int) -> None:
        first, last = blocks[number % len(blocks)]
        rate, scratch = learning_rate(number / total, settings), make_scratch(longest, settings)
        loop(text, first, last, rate, recipe, senses, global_, clusters, scratch, new_state(seed, number))

    saved_at = time.monotonic()
    with ThreadPoolExecutor(settings.threads) as pool, progress(label="training", total=total, unit="block") as bar:
        bar.update(done)
        while done < total:
            numbers = range(done, min(done + BLOCKS_PER_ROUND, total))
            for _ in pool.map(train, numbers):
                bar.update()
            done = numbers.stop
            if done < total and time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
                checkpoint.save((done, arrays))
                saved_at = time.monotonic()
    if not np.isfinite(np.einsum("ij,ij", global_.vectors, global_.vectors)):
        raise KugiriError(f"Training diverged at learning_rate={settings.learning_rate}. Lower it.")
    return keep_opened(senses.vectors, global_.vectors, clusters, settings.max_senses)


def start(words: int, settings: NpMssgSettings, seed: int) -> tuple[Weights, Weights, Clusters]:
    generator, rows = np.random.default_rng(seed), words * settings.max_senses

    def weights(count: int) -> Weights:
        vectors = padded(count, settings.dimensions)
        uniform = generator.random((count, settings.dimensions), np.float32)
        vectors[:, : settings.dimensions] = (2 * uniform - 1) / settings.dimensions
        gradients, squares = (padded(count * (settings.optimizer == "adagrad"), settings.dimensions) for _ in range(2))
        gradients += vectors[: len(gradients)] * (ADAGRAD_DELTA / settings.learning_rate)
        return Weights(vectors, gradients, squares)

    sums, lengths = padded(rows, settings.dimensions), np.zeros(rows, np.float32)
    return weights(rows), weights(words), Clusters(sums, lengths, np.zeros(rows, np.int32), np.zeros(words, np.int32))


def make_recipe(counts: np.ndarray, settings: NpMssgSettings) -> Recipe:
    rarity = settings.subsample * counts.sum() / counts if settings.subsample else np.ones(len(counts))
    keep = (np.sqrt(rarity) + rarity).astype(np.float32)  # word2vec's formula
    noise = alias_table(counts**0.75)
    room = most_senses(len(counts), settings)
    return Recipe(settings.window, settings.negatives, settings.max_senses, settings.threshold, room, keep, noise)


def most_senses(words: int, settings: NpMssgSettings) -> np.ndarray:
    """How many senses each word may have, from the commonest word on."""
    most = np.ones(words, np.int32)
    most[settings.senses_from : settings.senses_until] = settings.max_senses
    return most


def make_scratch(longest: int, settings: NpMssgSettings) -> Scratch:
    pairs, targets = 2 * settings.window, 1 + settings.negatives
    return Scratch(
        np.empty(longest, np.int32),
        np.empty(pairs, np.int32),
        np.empty((pairs, targets), np.int32),
        np.empty(targets, np.float32),
        padded(1, settings.dimensions),
        np.empty((pairs, targets), np.float32),
        padded(targets, settings.dimensions),
        np.arange(targets, dtype=np.int32),
    )


def cut_blocks(text: Text) -> list[tuple[int, int]]:
    """Ranges of sentences of about `BLOCK_TOKENS` tokens each."""
    cuts = np.searchsorted(text.starts, np.arange(0, len(text.words), BLOCK_TOKENS))
    bounds = np.unique([*cuts, len(text.starts) - 1]).tolist()
    return list(pairwise(bounds))


def learning_rate(share_done: float, settings: NpMssgSettings) -> float:
    fall = share_done * (1 - LAST_RATE_SHARE) if settings.optimizer == "sgd" else 0
    return settings.learning_rate * (1 - fall)


def keep_opened(senses: np.ndarray, global_: np.ndarray, clusters: Clusters, max_senses: int) -> Embedding:
    """A word that training never met keeps one sense, with its first random vector."""
    opened = np.maximum(clusters.opened, 1)
    rows = np.flatnonzero(np.arange(max_senses) < opened[:, None])
    centres = clusters.sums[rows]
    centres /= np.maximum(clusters.lengths[rows], np.float32(1e-30))[:, None]
    return Embedding(np.concatenate([[0], np.cumsum(opened)]), global_, senses[rows], centres)
