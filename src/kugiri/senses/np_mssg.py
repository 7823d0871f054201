"""NP-MSSG's training loop (Neelakantan, Shankar, Passos and McCallum 2014).

Word w's senses are the rows from `w * max_senses` on. Threads update the arrays without locks, as word2vec does.
"""

from typing import NamedTuple

import numpy as np

from kugiri._core.kernels import inlined, kernel
from kugiri._core.sampling import AliasTable, draw, next_below, next_uniform
from kugiri.senses.simd import LANES, dot, fetch_rows, load, mean_of_rows, neighbours, prefetch, root, splat, store
from kugiri.senses.vocabulary import Text

ADAGRAD_DELTA = 0.1
SCORE_LIMIT, SIGMOID_STEPS = 8, 2048
# The logistic function at the middle of each step from -8 to 8.
SIGMOID = (1 / (1 + np.exp(SCORE_LIMIT * (1 - (2 * np.arange(SIGMOID_STEPS) + 1) / SIGMOID_STEPS)))).astype(np.float32)


class Weights(NamedTuple):
    vectors: np.ndarray
    # AdaGrad's sums of each coordinate's gradients and of their squares. With plain SGD they have no rows.
    gradients: np.ndarray
    squares: np.ndarray


class Clusters(NamedTuple):
    sums: np.ndarray  # (words * max_senses, width): the sum of a sense's contexts, whose direction is its centre's
    lengths: np.ndarray  # (words * max_senses,) of those sums
    sizes: np.ndarray  # (words * max_senses,) how many contexts
    opened: np.ndarray  # (words,) how many senses


class Recipe(NamedTuple):
    window: int
    negatives: int
    max_senses: int
    threshold: float
    room: np.ndarray  # (words,) the most senses that each may open
    keep: np.ndarray  # (words,) the chance that subsampling keeps a token
    noise: AliasTable


class Scratch(NamedTuple):
    """One thread's working memory."""

    sentence: np.ndarray  # (the longest sentence,) int32
    neighbours: np.ndarray  # (2 * window,) int32
    targets: np.ndarray  # (2 * window, 1 + negatives) int32: a neighbour, then its negatives
    errors: np.ndarray  # (1 + negatives,) float32
    context: np.ndarray  # (1, width)
    # For the improved method's loop.
    pair_errors: np.ndarray  # (2 * window, 1 + negatives) float32
    copies: np.ndarray  # (1 + negatives, width), the targets' rows before a step
    copy_rows: np.ndarray  # (1 + negatives,) int32, counting from 0


@kernel
def train_block(
    text: Text,
    first: int,
    last: int,
    rate: float,
    recipe: Recipe,
    senses: Weights,
    global_: Weights,
    clusters: Clusters,
    scratch: Scratch,
    state: np.ndarray,
) -> None:
    """One pass over the sentences from `first` up to `last`."""
    for sentence in range(first, last):
        length = thin(text, sentence, recipe, scratch, state)
        for position in range(length if length > 1 else 0):
            reach = 1 + next_below(state, recipe.window)
            count = neighbours(scratch.sentence, position, 0, length, reach, scratch.neighbours)
            draw_targets(scratch, count, recipe, state)
            for k in range(1, 1 + recipe.negatives):
                fetch_rows(global_.vectors, scratch.targets[0, k], scratch.targets[0, k] + 1)
            mean_of_rows(global_.vectors, scratch.neighbours, count, scratch.context)
            sense = join_cluster(clusters, scratch.sentence[position], scratch.context, recipe)
            fetch_rows(senses.vectors, sense, sense + 1)
            following = scratch.sentence[min(position + 1, length - 1)]
            row = following * recipe.max_senses
            fetch_rows(clusters.sums, row, row + clusters.opened[following])
            for pair in range(count):
                coming = min(pair + 1, count - 1)
                if senses.squares.shape[0]:
                    adagrad_step(senses, sense, global_, scratch.targets, pair, coming, rate)
                else:
                    sgd_step(senses.vectors, sense, global_.vectors, scratch, pair, coming, rate)


@inlined
def thin(text: Text, sentence: int, recipe: Recipe, scratch: Scratch, state: np.ndarray) -> int:
    """Put the words that subsampling keeps in `scratch.sentence`, and count them."""
    length = 0
    for token in range(text.starts[sentence], text.starts[sentence + 1]):
        if next_uniform(state) < recipe.keep[text.words[token]]:
            scratch.sentence[length] = text.words[token]
            length += 1
    return length


@inlined
def draw_targets(scratch: Scratch, count: int, recipe: Recipe, state: np.ndarray) -> None:
    for pair in range(count):
        draw_row(scratch, pair, scratch.neighbours[pair], recipe, state)


@inlined
def draw_row(scratch: Scratch, row: int, word: int, recipe: Recipe, state: np.ndarray) -> None:
    scratch.targets[row, 0] = word
    for k in range(1, 1 + recipe.negatives):
        scratch.targets[row, k] = draw(recipe.noise, state)


@inlined
def join_cluster(clusters: Clusters, word: int, context: np.ndarray, recipe: Recipe) -> int:
    """Steps 2 and 3: choose the sense whose centre is nearest, or open one, and fold the context into it."""
    first, opened = word * recipe.max_senses, clusters.opened[word]
    chosen, best = first, -np.inf
    for sense in range(first, first + opened):
        projection = dot(clusters.sums, sense, context, 0) / clusters.lengths[sense]
        if projection > best:
            chosen, best = sense, projection
    if opened < recipe.room[word] and best < recipe.threshold * np.sqrt(dot(context, 0, context, 0)):
        chosen = first + opened
        clusters.opened[word] = opened + 1
    for d in range(0, context.shape[1], LANES):
        store(clusters.sums, chosen, d, load(clusters.sums, chosen, d) + load(context, 0, d))
    clusters.lengths[chosen] = np.sqrt(dot(clusters.sums, chosen, clusters.sums, chosen))
    clusters.sizes[chosen] += 1
    return chosen


@inlined
def error(score: np.float32, targets: np.ndarray, pair: int, k: int) -> np.float32:
    """The label less the prediction. A negative that is the neighbour itself teaches nothing."""
    if k > 0 and targets[pair, k] == targets[pair, 0]:
        return np.float32(0)
    place = (score + np.float32(SCORE_LIMIT)) * np.float32(SIGMOID_STEPS / (2 * SCORE_LIMIT))
    # Written so that a NaN, from a learning rate that is far too high, still lands inside the table.
    inside = min(place, np.float32(SIGMOID_STEPS - 1)) if place > 0 else np.float32(0)
    return np.float32(k == 0) - SIGMOID[np.uint32(inside)]


@inlined
def sgd_step(
    senses: np.ndarray, sense: int, global_: np.ndarray, scratch: Scratch, pair: int, coming: int, rate: float
) -> None:
    """Step 4 for one neighbour and its negatives. The rows of the `coming` pair are fetched meanwhile."""
    targets, errors = scratch.targets, scratch.errors
    for k in range(errors.size):
        errors[k] = np.float32(rate) * error(dot(senses, sense, global_, targets[pair, k]), targets, pair, k)
    for d in range(0, senses.shape[1], LANES):
        before = after = load(senses, sense, d)
        for k in range(errors.size):
            prefetch(global_, targets[coming, k], d)
            target = load(global_, targets[pair, k], d)
            after += splat(errors[k]) * target
            store(global_, targets[pair, k], d, target + splat(errors[k]) * before)
        store(senses, sense, d, after)


@inlined
def adagrad_step(
    senses: Weights, sense: int, global_: Weights, targets: np.ndarray, pair: int, coming: int, rate: float
) -> None:
    """Step 4 as the program of NP-MSSG's authors takes it: one target at a time."""
    for k in range(targets.shape[1]):
        target, later = targets[pair, k], targets[coming, k]
        factor = splat(error(dot(senses.vectors, sense, global_.vectors, target), targets, pair, k))
        for d in range(0, senses.vectors.shape[1], LANES):
            prefetch(global_.vectors, later, d)
            prefetch(global_.gradients, later, d)
            prefetch(global_.squares, later, d)
            before = load(senses.vectors, sense, d)
            dual_average(senses, sense, d, factor * load(global_.vectors, target, d), rate)
            dual_average(global_, target, d, factor * before, rate)


@inlined
def dual_average(weights: Weights, row: int, d: int, gradient: np.ndarray, rate: float) -> None:
    """AdaGrad in its dual-averaging form (Duchi, Hazan and Singer 2011)."""
    gradients = load(weights.gradients, row, d) + gradient
    squares = load(weights.squares, row, d) + gradient * gradient
    store(weights.gradients, row, d, gradients)
    store(weights.squares, row, d, squares)
    store(weights.vectors, row, d, splat(rate) * gradients / (splat(ADAGRAD_DELTA) + root(squares)))
