"""A test set in folds, each translated after a tuning of its own.

The folds' scores then differ by their test sentences and their tunings, and on Tatoeba and Kyoto by their tuning sets.
Student's t over them covers these, though not the one alignment that they share. No sentence is translated twice.
"""

from itertools import pairwise

import numpy as np

from kugiri.evaluation.resampling import RESAMPLES


def fold_slices(size: int, folds: int) -> list[slice]:
    return [slice(*bounds) for bounds in pairwise(size * fold // folds for fold in range(folds + 1))]


def whole_and_folds(size: int, folds: int) -> np.ndarray:
    """For `totals`: a row that counts every item, and then one for each fold."""
    counts = np.zeros((1 + folds, size), np.uint8)
    counts[0] = 1
    for row, part in zip(counts[1:], fold_slices(size, folds), strict=True):
        row[part] = 1
    return counts


def over_folds(scores: np.ndarray) -> np.ndarray:
    """Replicates from the whole's score and each fold's. All systems share the draws, so a difference is paired."""
    whole, parts = scores[0], scores[1:]
    folds = len(parts)
    random = np.random.default_rng(0)
    draws = random.normal(size=(RESAMPLES, folds)) / np.sqrt(folds * random.chisquare(folds - 1, (RESAMPLES, 1)))
    return whole + np.concatenate([[0], draws @ (parts - parts.mean())])
