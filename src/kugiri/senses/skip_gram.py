"""The training loop of the improved method: skip-gram with one vector for each word, and one draw of negatives a token.

NP-MSSG's loop spends its time waiting for the rows of the negatives, which are new for every neighbour. Here all of a
token's neighbours predict it against the same negatives, so those rows are fetched once. The errors of all those pairs
are found before any row moves, as in Ji, Satish, Li and Dubey (2016), so that no step waits for the one before it.
"""

import numpy as np

from kugiri._core.kernels import inlined, kernel
from kugiri._core.sampling import next_below
from kugiri.senses.np_mssg import Clusters, Recipe, Scratch, Weights, adagrad_step, draw_row, error, thin
from kugiri.senses.simd import GROUP, LANES, dots, fetch_rows, load, neighbours, splat, store
from kugiri.senses.vocabulary import Text


@kernel
def train_word_block(
    text: Text,
    first: int,
    last: int,
    rate: float,
    recipe: Recipe,
    inputs: Weights,
    outputs: Weights,
    _: Clusters,
    scratch: Scratch,
    state: np.ndarray,
) -> None:
    """One pass over the sentences from `first` up to `last`. The first two rows of `scratch.targets` take turns."""
    for sentence in range(first, last):
        length = thin(text, sentence, recipe, scratch, state)
        if length < 2:
            continue
        draw_row(scratch, 0, scratch.sentence[0], recipe, state)
        for position in range(length):
            now, coming = position % 2, 1 - position % 2
            draw_row(scratch, coming, scratch.sentence[min(position + 1, length - 1)], recipe, state)
            ahead = scratch.sentence[min(position + recipe.window + 1, length - 1)]
            fetch_rows(inputs.vectors, ahead, ahead + 1)
            reach = 1 + next_below(state, recipe.window)
            count = neighbours(scratch.sentence, position, 0, length, reach, scratch.neighbours)
            if inputs.squares.shape[0]:
                for k in range(count):
                    adagrad_step(inputs, scratch.neighbours[k], outputs, scratch.targets, now, coming, rate)
            else:
                _batch_step(inputs.vectors, outputs.vectors, scratch, count, now, rate)


@inlined
def _batch_step(inputs: np.ndarray, outputs: np.ndarray, scratch: Scratch, count: int, now: int, rate: float) -> None:
    """SGD for `count` neighbours and the targets in row `now`. The other row's are fetched meanwhile."""
    near, targets, errors = scratch.neighbours, scratch.targets[now], scratch.pair_errors
    for k in range(targets.size):
        for d in range(0, outputs.shape[1], LANES):
            store(scratch.copies, k, d, load(outputs, targets[k], d))
    for n in range(count):
        dots(inputs, near[n], scratch.copies, scratch.copy_rows, errors[n])
    for n in range(count):
        for k in range(targets.size):
            errors[n, k] = np.float32(rate) * error(errors[n, k], scratch.targets, now, k)
    for k in range(targets.size):
        later = scratch.targets[1 - now, k]
        fetch_rows(outputs, later, later + 1)
        _add_rows(outputs, targets[k], inputs, near[:count], errors[:, k])
    for n in range(count):
        _add_rows(inputs, near[n], scratch.copies, scratch.copy_rows, errors[n])


@inlined
def _add_rows(left: np.ndarray, row: int, right: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> None:
    """Add some rows of `right`, each times its weight, to a row of `left`. A short group is filled at weight 0."""
    for a in range(0, rows.size, GROUP):
        row_a = rows[a]
        row_b = rows[min(a + 1, rows.size - 1)]
        row_c = rows[min(a + 2, rows.size - 1)]
        weight_a = splat(weights[a])
        weight_b = splat(weights[a + 1] if a + 1 < rows.size else np.float32(0))
        weight_c = splat(weights[a + 2] if a + 2 < rows.size else np.float32(0))
        for d in range(0, left.shape[1], LANES):
            values = load(left, row, d) + weight_a * load(right, row_a, d)
            store(left, row, d, values + weight_b * load(right, row_b, d) + weight_c * load(right, row_c, d))
