"""Marked phrases as soft features (after Marton and Resnik 2008): no token is added, and no rule is lost.

Each span that a derivation uses has *traits*, which say how it lies against the phrases, and one *role*. There is a
feature for each role and trait, so tuning can learn, say, to move whole noun phrases and to glue between phrases.
"""

from collections.abc import Sequence

import numpy as np

from kugiri._core.kernels import Array, kernel
from kugiri.translation.japanese.tagging import Phrase

ROLES = ("glued", "in place", "moved")  # the last two are of a span that fills a gap
GLUED, IN_PLACE, MOVED = range(len(ROLES))
TRAITS = ("is an NP", "is a VP", "opens a phrase", "closes a phrase", "cuts off a start", "cuts off an end")
IS_NP, IS_VP, OPENS, CLOSES, CUTS_START, CUTS_END = range(len(TRAITS))
MARK_FEATURES = tuple(f"{role}, {trait}" for role in ROLES for trait in TRAITS)


def span_traits(phrases: Sequence[Phrase], length: int, cells: int) -> Array:
    """A row of TRAITS, each 0 or 1, for each cell of `matching`. Those of the glue have none."""
    rows = [(IS_VP if phrase.kind == "VP" else IS_NP, phrase.start, phrase.end, phrase.reach) for phrase in phrases]
    traits = np.zeros((cells, len(TRAITS)))
    _describe(np.array(rows, np.int64).reshape(-1, 4), length, cells - length - 2, traits)
    return traits


def span_bonuses(traits: Array, weights: Array) -> Array:
    """What using each cell in each role adds to the score."""
    return (traits[:, None, :] * weights.reshape(len(ROLES), len(TRAITS))).sum(axis=2)


def mark_features(traits: Array, roles: Array) -> Array:
    """The MARK_FEATURES of some items, from the traits (items, 2, TRAITS) and roles (items, 2) of their gaps."""
    return np.einsum("igr,igt->irt", np.eye(len(ROLES))[roles], traits).reshape(len(traits), -1)


@kernel
def _describe(phrases: Array, length: int, spans: int, out: Array) -> None:
    for cell in range(len(out) if length else 0):
        start = cell % length
        end = start + cell // length + 1
        for k in range(len(phrases) if cell < spans else 0):
            kind, first, last, reach = phrases[k, 0], phrases[k, 1], phrases[k, 2], phrases[k, 3]
            if start == first:
                out[cell, OPENS] = 1
            if last <= end <= reach:
                out[cell, CLOSES] = 1
                if start == first:
                    out[cell, kind] = 1
            if start < first < end < last:
                out[cell, CUTS_START] = 1
            if first < start < last and reach < end:
                out[cell, CUTS_END] = 1
