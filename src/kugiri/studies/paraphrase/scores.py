"""Scores that need no judge: BLEU and its kin, and whether an output holds its phrases."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from sacrebleu.metrics import BLEU

from kugiri.evaluation.resampling import Estimate, interval, resampling_weights

IBLEU_ALPHA = 0.9


def share(flags: Sequence[float]) -> Estimate:
    return interval(resampled_share(np.array(flags, dtype=float)))


def resampled_share(flags: np.ndarray) -> np.ndarray:
    return _weights(len(flags)) @ flags / len(flags)


@lru_cache(maxsize=4)
def _weights(size: int) -> np.ndarray:
    return resampling_weights(size, stream=1)


def bleu_scores(
    inputs: Sequence[str], outputs: Sequence[str | None], references: Sequence[Sequence[str]]
) -> dict[str, Estimate]:
    """BLEU against the references, self-BLEU against the input, and iBLEU (Sun and Zhou, 2012), in lower case.

    A system that gives nothing has left the input as it was, and is scored so. BLEU and iBLEU are taken over the
    inputs that have references, and are left out where none has.
    """
    texts = [output or given for given, output in zip(inputs, outputs, strict=True)]
    scores = {"self_bleu": _resampled_bleu(texts, [[given] for given in inputs])}
    if kept := [at for at, others in enumerate(references) if others]:
        bleu = _resampled_bleu([texts[at] for at in kept], [references[at] for at in kept])
        own = _resampled_bleu([texts[at] for at in kept], [[inputs[at]] for at in kept])
        scores |= {"bleu": bleu, "ibleu": IBLEU_ALPHA * bleu - (1 - IBLEU_ALPHA) * own}
    return {name: interval(replicates) for name, replicates in scores.items()}


def _resampled_bleu(texts: Sequence[str], references: Sequence[Sequence[str]]) -> np.ndarray:
    """Corpus BLEU on the data and on each resample, from statistics counted once for each sentence."""
    metric = BLEU(lowercase=True, effective_order=True, smooth_method="none")
    each = [metric.sentence_score(text, others) for text, others in zip(texts, references, strict=True)]
    statistics = np.array([[*score.counts, *score.totals, score.sys_len, score.ref_len] for score in each])
    sums = (_weights(len(texts)) @ statistics).astype(int).tolist()
    return np.array([BLEU.compute_bleu(row[:4], row[4:8], row[8], row[9], "exp").score for row in sums])


def holds_phrases(text: str, phrases: Sequence[str], order: Sequence[int]) -> bool:
    """Whether `text` has each phrase once, in `order`. It reads the finished text, and shares no code with the search.

    A phrase may also stand inside a longer one, as "a dog" does in "a dog house".
    """
    if sorted(order) != list(range(len(phrases))):
        return False
    patterns = [rf"(?<!\w){re.escape(phrase.lower())}(?!\w)" for phrase in phrases]
    in_order = re.search(".*?".join(patterns[at] for at in order), text.lower())
    whole_list = "\n".join(phrases).lower()
    return bool(in_order) and all(len(re.findall(p, text.lower())) == len(re.findall(p, whole_list)) for p in patterns)
