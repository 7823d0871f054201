"""Tuning by k-best batch MIRA (Cherry and Foster 2012). It knows a decoder only as a source of n-best lists.

BLEU alone does not fix the length of the output. On short sentences, leaving out a word raises the precisions by about
as much as the brevity penalty takes away, and MIRA drifts up to a tenth short. So after each round the weight of the
word count is set to give the references' length, and a round that misses that length is marked down.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from kugiri._core.kernels import Array, kernel
from kugiri._core.progress import progress
from kugiri.cache import Checkpoint
from kugiri.translation.bleu import COUNTS, REFERENCE_LENGTH, TOTALS, bleu, bleu_counts
from kugiri.translation.search.features import LANGUAGE_MODEL, WORDS
from kugiri.translation.vocabulary import Rows, starts_of

EPOCHS = 60
LARGEST_STEP = 0.01  # the paper's C
DECAY = 0.999  # of the counts that a sentence's BLEU is judged against
FLAT = 0.1  # BLEU
LENGTH_SLACK = 0.015  # about the chance in the length of 500 sentences
LENGTH_COST = 3  # beyond the slack, each hundredth of length marks a round down by so many hundredths
TRIAL_SENTENCES = 25  # see `_collect` for these three
RUNAWAY = 1.3
HALVINGS = 8

Lists = Iterable[tuple[Rows, Array]]  # each sentence's translations, and their features


@dataclass
class Tuning:
    """The first weights, then those after each round, and how each did on the development pairs."""

    tried: list[Array] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)  # BLEU
    lengths: list[float] = field(default_factory=list)  # over the references'
    collapsed: bool = False

    @property
    def kept(self) -> int:
        return int(np.argmax(merits(self.scores, self.lengths)))

    @property
    def weights(self) -> Array:
        return self.tried[self.kept]

    def remarks(self) -> Iterator[str]:
        """What a user should know, if tuning went wrong."""
        best = self.scores[self.kept]
        kept = f"Kept the weights of round {self.kept}" if self.kept else "Kept the default weights"
        if self.collapsed:
            yield f"Round {len(self.scores)} of tuning collapsed the weights. {kept} (development BLEU {best:.2f})."
        elif self.kept == 0:
            yield f"Tuning did not raise the development BLEU above {best:.2f}. {kept}."


def merits(scores: Sequence[float], lengths: Sequence[float]) -> list[float]:
    """What rounds are compared by: BLEU, marked down where the output is too short or too long."""
    miss = np.abs(np.subtract(lengths, 1)) - LENGTH_SLACK
    return (scores * np.exp(-LENGTH_COST * miss.clip(0))).tolist()


class _Pool(NamedTuple):
    """The translations from all rounds so far, sentence after sentence."""

    features: Array
    counts: Array
    starts: Array


def tune(
    decode: Callable[[Array], Lists],
    references: Sequence[Array],
    weights: Array,
    free: int,
    rounds: int,
    seed: int,
    checkpoint: Checkpoint,
    patience: int | None = None,
) -> Tuning:
    """Tune the first `free` weights. Those that decoded best are kept, so a round that goes wrong does no harm."""
    size = len(weights)
    random = np.random.default_rng(seed)
    seen = [np.empty((0, size + COUNTS)) for _ in references]
    tuning = Tuning()
    longest = np.inf
    if saved := checkpoint.load():
        weights, seen, tuning, longest, random.bit_generator.state = saved
    for round_number in progress(range(len(tuning.tried), rounds + 1), label="Tuning", unit=" rounds"):
        before = sum(map(len, seen))
        for limit in [longest] * HALVINGS + [np.inf]:
            counts, length = _collect(decode(weights), references, seen, limit)
            if length <= limit:
                break
            weights = _halfway(tuning.weights, weights, free)
        if not tuning.tried:
            longest = RUNAWAY * max(length, sum(map(len, references[:TRIAL_SENTENCES])))
        tuning.tried.append(weights)
        tuning.scores.append(100 * bleu(counts))
        tuning.lengths.append(float(counts[TOTALS] / counts[REFERENCE_LENGTH]))
        # The first rounds may swing in length, and so count for less than the start. That is no sign of an end.
        is_settled = patience and tuning.kept > 0 and is_flat(merits(tuning.scores, tuning.lengths), patience)
        if round_number == rounds or sum(map(len, seen)) == before or is_settled:
            break
        rows = np.concatenate(seen)
        pool = _Pool(rows[:, :size].copy(), rows[:, size:].copy(), starts_of([len(part) for part in seen]))
        weights = _with_right_length(pool, _optimise(pool, tuning.weights, free, random))
        tuning.collapsed = not np.isfinite(weights).all() or np.abs(weights[:free]).max() < 1e-6
        if tuning.collapsed:
            break
        checkpoint.save((weights, seen, tuning, longest, random.bit_generator.state))
    return tuning


def is_flat(scores: Sequence[float], rounds: int) -> bool:
    """Whether the last so many rounds gained next to nothing on the best before them."""
    return len(scores) > rounds and max(scores[-rounds:]) < max(scores[:-rounds]) + FLAT


def _collect(lists: Lists, references: Sequence[Array], seen: list[Array], limit: float) -> tuple[Array, int]:
    """Add the lists to those seen. Gives BLEU's counts and the length of the first few, and stops past `limit`.

    A long sentence's list is narrow. If all of it is too short, MIRA sees only gain in length, and steps to where
    every rule adds words. Its hopes then lie among those translations, so it would not come back by itself.
    """
    total, length = np.zeros(COUNTS), 0
    for i, (words, features) in enumerate(lists):
        counts = bleu_counts(words, references[i])
        total += counts[0]
        length += len(words.row(0)) * (i < TRIAL_SENTENCES)
        seen[i] = np.unique(np.concatenate([seen[i], np.hstack([features.round(4), counts])]), axis=0)
        if i + 1 == TRIAL_SENTENCES and length > limit:
            break
    return total, length


def _halfway(best: Array, weights: Array, free: int) -> Array:
    scale = np.abs(weights[:free]).sum() / np.abs(best[:free]).sum()  # only their direction matters
    return np.concatenate([(weights[:free] + scale * best[:free]) / 2, weights[free:]])


def _optimise(pool: _Pool, weights: Array, free: int, random: np.random.Generator) -> Array:
    """Of the running averages of the weights after each epoch, the one that picks best from the pool."""
    sentences = len(pool.starts) - 1
    weights, summed, background = weights.copy(), np.zeros(len(weights)), np.ones(COUNTS)
    averages, scores = [], []
    for epoch in range(1, EPOCHS + 1):
        _epoch(pool, random.permutation(sentences), free, weights, summed, background, np.empty(COUNTS))
        averages.append(np.concatenate([summed[:free] / (epoch * sentences), weights[free:]]))
        scores.append(_pool_bleu(pool, averages[-1], np.zeros(COUNTS)))
    return averages[int(np.argmax(scores))]


def _with_right_length(pool: _Pool, weights: Array) -> Array:
    """Bisect the weight of the word count, within bounds, since an early pool may hold nothing long enough."""
    weights = weights.copy()
    step = abs(weights[LANGUAGE_MODEL]) / 2
    for _ in range(12):
        counts = np.zeros(COUNTS)
        _pool_bleu(pool, weights, counts)
        weights[WORDS] += step * np.sign(counts[REFERENCE_LENGTH] - counts[TOTALS])
        step /= 2
    return weights


@kernel
def _model_score(pool: _Pool, row: int, weights: Array) -> float:
    score = 0.0
    for feature in range(weights.size):
        score += weights[feature] * pool.features[row, feature]
    return score


@kernel
def _gain(pool: _Pool, row: int, background: Array, scratch: Array) -> float:
    """BLEU of one translation added to those lately seen, scaled so that it does not fade as they grow."""
    for k in range(COUNTS):
        scratch[k] = background[k] + pool.counts[row, k]
    return bleu(scratch) * scratch[REFERENCE_LENGTH]


@kernel
def _epoch(
    pool: _Pool, order: Array, free: int, weights: Array, summed: Array, background: Array, scratch: Array
) -> None:
    """Move towards each sentence's hope (likely and good) and away from its fear (likely and bad)."""
    for sentence in order:
        hope = fear = pool.starts[sentence]
        hope_score = fear_score = -np.inf
        for row in range(pool.starts[sentence], pool.starts[sentence + 1]):
            score, gain = _model_score(pool, row, weights), _gain(pool, row, background, scratch)
            if score + gain > hope_score:
                hope, hope_score = row, score + gain
            if score - gain > fear_score:
                fear, fear_score = row, score - gain
        loss = fear_score - (_model_score(pool, hope, weights) - _gain(pool, hope, background, scratch))
        distance = 0.0
        for feature in range(free):
            distance += (pool.features[hope, feature] - pool.features[fear, feature]) ** 2
        step = min(LARGEST_STEP, loss / distance) if loss > 0 and distance > 0 else 0.0
        for feature in range(free):
            weights[feature] += step * (pool.features[hope, feature] - pool.features[fear, feature])
            summed[feature] += weights[feature]
        for k in range(COUNTS):
            background[k] = DECAY * background[k] + pool.counts[hope, k]


@kernel
def _pool_bleu(pool: _Pool, weights: Array, total: Array) -> float:
    for sentence in range(pool.starts.size - 1):
        best, best_score = pool.starts[sentence], -np.inf
        for row in range(pool.starts[sentence], pool.starts[sentence + 1]):
            score = _model_score(pool, row, weights)
            if score > best_score:
                best, best_score = row, score
        for k in range(COUNTS):
            total[k] += pool.counts[best, k]
    return bleu(total)
