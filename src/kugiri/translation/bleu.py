"""BLEU (Papineni et al. 2002) for the tuner, from counts that add up over sentences."""

import math

import numpy as np

from kugiri._core.kernels import Array, kernel
from kugiri.translation.vocabulary import Rows

ORDERS = 4
MATCHES, TOTALS, REFERENCE_LENGTH = 0, ORDERS, 2 * ORDERS  # where each lies in a row of counts
COUNTS = 2 * ORDERS + 1


def bleu_counts(hypotheses: Rows, reference: Array) -> Array:
    counts = np.zeros((len(hypotheses.starts) - 1, COUNTS))
    _count(hypotheses, reference, np.empty(len(reference), np.bool_), counts)
    return counts


@kernel
def _count(hypotheses: Rows, reference: Array, used: Array, out: Array) -> None:
    for row in range(len(out)):
        words = hypotheses.values[hypotheses.starts[row] : hypotheses.starts[row + 1]]
        out[row, REFERENCE_LENGTH] = reference.size
        for n in range(1, ORDERS + 1):
            out[row, TOTALS + n - 1] = max(0, words.size - n + 1)
            for j in range(used.size):
                used[j] = False
            for i in range(words.size - n + 1):
                for j in range(reference.size - n + 1):
                    same = 0
                    while same < n and words[i + same] == reference[j + same]:
                        same += 1
                    if same == n and not used[j]:
                        used[j] = True
                        out[row, MATCHES + n - 1] += 1
                        break


@kernel
def bleu(counts: Array) -> float:
    """From 0 to 1, unsmoothed."""
    precision = 1.0
    for n in range(ORDERS):
        if counts[MATCHES + n] == 0:
            return 0.0
        precision *= counts[MATCHES + n] / counts[TOTALS + n]
    return math.sqrt(math.sqrt(precision)) * math.exp(min(0.0, 1 - counts[REFERENCE_LENGTH] / counts[TOTALS]))
