"""BLEU, chrF and RIBES on words as they stand, for the test set itself and for each of its bootstrap resamples."""

from collections.abc import Sequence

import numpy as np
from nltk.translate.ribes_score import sentence_ribes
from sacrebleu.metrics import BLEU, CHRF

from kugiri.evaluation.resampling import resampling_weights

STREAM = 1  # the same resamples for every system, which pairs the comparisons


def score(outputs: Sequence[str], references: Sequence[str]) -> dict[str, np.ndarray]:
    """Each metric's replicates, as `kugiri.statistics.interval` takes them."""
    weights = resampling_weights(len(outputs), STREAM)
    replicates = {}
    for name, metric in (("bleu", BLEU(tokenize="none", force=True)), ("chrf", CHRF())):
        # sacreBLEU's own significance tests resample through these two methods.
        totals = weights @ np.array(metric._extract_corpus_statistics(outputs, [references]), float)
        replicates[name] = np.array([metric._compute_score_from_stats(row).score for row in totals.tolist()])
    pairs = [(reference.split(), output.split()) for reference, output in zip(references, outputs, strict=True)]
    ribes = [sentence_ribes([reference], output) if reference and output else 0.0 for reference, output in pairs]
    return replicates | {"ribes": weights @ np.array(ribes) / len(pairs)}


def share(parts: Sequence[int], wholes: Sequence[int]) -> np.ndarray:
    """The replicates of sum(parts) / sum(wholes), with one of each for a sentence."""
    weights = resampling_weights(len(parts), STREAM)
    return weights @ np.array(parts) / np.maximum(weights @ np.array(wholes), 1)
