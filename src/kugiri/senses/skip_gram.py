"""The training loop of the improved method: skip-gram with one vector for each word, and one draw of negatives a token.

NP-MSSG's loop spends its time waiting for the rows of the negatives, which are new for every neighbour. Here all of a
token's neighbours predict it against the same negatives, so those rows are fetched once.
"""

import numpy as np

from kugiri._core.kernels import kernel
from kugiri._core.sampling import next_below
from kugiri.senses.np_mssg import Clusters, Recipe, Scratch, Weights, adagrad_step, draw_row, sgd_step, thin
from kugiri.senses.simd import fetch_rows, neighbours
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
            for k in range(neighbours(scratch.sentence, position, 0, length, reach, scratch.neighbours)):
                if inputs.squares.shape[0]:
                    adagrad_step(inputs, scratch.neighbours[k], outputs, scratch.targets, now, coming, rate)
                else:
                    sgd_step(inputs.vectors, scratch.neighbours[k], outputs.vectors, scratch, now, coming, rate)
