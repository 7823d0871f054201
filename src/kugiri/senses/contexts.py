"""A token's wide context, and the improved method's choice of its sense.

The context is the sum of its neighbours' vectors, in which rare and near words count most. The token's own word is left
out wherever it stands. A sense is a direction, and its log weight is

    log share + concentration * (direction . context) / sqrt(|context|^2 + 1)

So a long context is judged by its cosine, while a word or two move the choice only a little from the senses' shares.
"""

from typing import NamedTuple

import numpy as np

from kugiri._core.kernels import inlined, kernel
from kugiri.senses.simd import LANES, dot, fetch_rows, load, pad, padded, splat, store
from kugiri.senses.vectors import word_weights
from kugiri.senses.vocabulary import Text

SMOOTHING = 3e-4  # a word with this share of the corpus has half a rare word's weight
DECAY = 0.3  # a neighbour's weight falls as this power of its distance
CONCENTRATION = 16.0  # of a sense's contexts about its direction; it gave the least Brier score on development words
# A shorter context told development words' senses no better than their shares did. The rarest word beside the token
# gives a length of about 1 on this scale, and "the" next to nothing.
LEAST_CONTEXT = 0.3


class Space(NamedTuple):
    """What contexts are summed from."""

    vectors: np.ndarray  # (words, width), weighted, and centred so that the corpus's mean context is 0
    nearness: np.ndarray  # (reach + 1,) the weight at each distance
    least_length: float  # of a context that can decide a sense

    @classmethod
    def of(cls, words: np.ndarray, counts: np.ndarray, reach: int) -> "Space":
        weights = word_weights(counts, counts.sum(), SMOOTHING)
        mean = np.einsum("w,wd->d", weights * counts / np.sum(weights * counts), words).astype(np.float32)
        nearness = np.maximum(np.arange(reach + 1), 1) ** -DECAY
        return cls(
            pad((words - mean) * weights[:, None]), nearness.astype(np.float32), LEAST_CONTEXT * float(weights.max())
        )


class Inventory(NamedTuple):
    """Word w's senses are the rows from `offsets[w]` up to `offsets[w + 1]`."""

    offsets: np.ndarray  # (words + 1,)
    directions: np.ndarray  # (senses, width), of length 1; 0 for a word's only sense
    log_shares: np.ndarray  # (senses,)


class Neighbours(NamedTuple):
    """Working memory for one token."""

    words: np.ndarray  # (2 * reach,) int32
    weights: np.ndarray  # (2 * reach,) float32

    @classmethod
    def of(cls, space: Space) -> "Neighbours":
        return cls(np.empty(2 * len(space.nearness), np.int32), np.empty(2 * len(space.nearness), np.float32))


@inlined
def gather(text: Text, sentence: int, token: int, space: Space, near: Neighbours) -> int:
    """Fill `near` with the token's neighbours, and count them."""
    count, reach = 0, space.nearness.size - 1
    for other in range(max(text.starts[sentence], token - reach), min(text.starts[sentence + 1], token + reach + 1)):
        if text.words[other] != text.words[token]:
            near.words[count], near.weights[count] = text.words[other], space.nearness[abs(other - token)]
            count += 1
    return count


@inlined
def weighted_sum(vectors: np.ndarray, near: Neighbours, count: int, result: np.ndarray, row: int) -> None:
    for d in range(0, vectors.shape[1], LANES):
        sums = splat(0.0)
        for k in range(count):
            sums += splat(near.weights[k]) * load(vectors, near.words[k], d)
        store(result, row, d, sums)


class Chosen(NamedTuple):
    choices: np.ndarray  # (tokens,) int8, each token's sense within its word
    unsure: np.ndarray  # (tokens,) bool: the word has several senses, and too little context to choose one


def choose(text: Text, space: Space, inventory: Inventory, temperature: float, scores: np.ndarray) -> Chosen:
    """If `scores` has rows, `scores[token, k]` gets the k-th sense's log weight, for the words that have several."""
    chosen = Chosen(np.zeros(len(text.words), np.int8), np.zeros(len(text.words), bool))
    context = padded(1, space.vectors.shape[1])
    _choose(text, space, inventory, CONCENTRATION / temperature, Neighbours.of(space), context, chosen, scores)
    return chosen


@kernel
def _choose(
    text: Text,
    space: Space,
    inventory: Inventory,
    concentration: float,
    near: Neighbours,
    context: np.ndarray,
    chosen: Chosen,
    scores: np.ndarray,
) -> None:
    for sentence in range(text.starts.size - 1):
        for token in range(text.starts[sentence], text.starts[sentence + 1]):
            first, last = inventory.offsets[text.words[token]], inventory.offsets[text.words[token] + 1]
            if last - first == 1:
                continue
            fetch_rows(inventory.directions, first, last)
            weighted_sum(space.vectors, near, gather(text, sentence, token, space, near), context, 0)
            square = dot(context, 0, context, 0)
            chosen.unsure[token] = square < space.least_length**2
            best = -np.inf
            for sense in range(first, last):
                fit = dot(inventory.directions, sense, context, 0) / np.sqrt(square + 1)
                score = inventory.log_shares[sense] + concentration * fit
                if score > best:
                    chosen.choices[token] = sense - first
                    best = score
                if scores.shape[0]:
                    scores[token, sense - first] = score
