"""From the cuts of some source sides to their rules: relative frequencies and lexical weights (Koehn et al. 2003)."""

from typing import NamedTuple

import numpy as np

from kugiri._core.kernels import Array, kernel
from kugiri.translation.hashing import ABSENT, first_arrivals, numbers_of
from kugiri.translation.rules.phrases import SOURCE, TARGET, Corpus
from kugiri.translation.rules.pruning import worth_keeping
from kugiri.translation.rules.spelling import LONGEST, link_sets, rule_keys, side_keys, variant_keys

SCORES = ("p(f|e)", "lex(f|e)", "p(e|f)", "lex(e|f)")  # f is the source, e the target
GIVEN_TARGET, SOURCE_WEIGHT, GIVEN_SOURCE, TARGET_WEIGHT = range(len(SCORES))


class Scored(NamedTuple):
    """Rules with the same source side lie together, in the order in which the corpus first has them."""

    sources: Array  # a cut for each source side
    sizes: Array  # how many rules each has
    cuts: Array  # one for each rule
    scores: Array  # all but GIVEN_TARGET, which takes the rules of other source sides too
    counts: Array


class Pruned(NamedTuple):
    """What rules that were not kept still add to p(f|e)."""

    target_keys: Array
    counts: Array


def score_cuts(
    corpus: Corpus, phrases: Array, sums: list[Array], cuts: Array, shares: Array, prune: bool
) -> tuple[Scored, Array, Pruned]:
    """The rules, and the fingerprint of each one's target side. `sums` has `lexical_sums` for either side."""
    source_keys, target_keys = (side_keys(corpus, phrases, cuts, side) for side in (SOURCE, TARGET))
    rule = numbers_of(rule_keys(phrases, cuts, source_keys, target_keys))
    examples = first_arrivals(rule)
    source = numbers_of(source_keys[examples])
    counts = np.bincount(rule, shares)
    source_counts = np.bincount(source, counts)

    kept = worth_keeping(corpus, phrases, cuts, rule, examples) if prune else np.ones(len(examples), bool)
    pruned = Pruned(target_keys[examples[~kept]], counts[~kept])
    order = np.flatnonzero(kept)[np.argsort(source[kept], kind="stable")]
    counts, source = counts[order], source[order]

    scores = np.empty((len(counts), len(SCORES)), np.float32)
    scores[:, GIVEN_SOURCE] = np.log(counts / source_counts[source])
    for side, commonest in enumerate(_commonest_variants(corpus, phrases, cuts, shares, rule, examples)):
        column = SOURCE_WEIGHT if side == SOURCE else TARGET_WEIGHT
        _lexical_weights(phrases, cuts, commonest[order], side, sums[side], scores[:, column])

    examples = examples[order]
    firsts = first_arrivals(source)
    sizes = np.diff(firsts, append=len(source)).astype(np.int32)
    rules = Scored(cuts.take(examples[firsts], axis=0), sizes, cuts.take(examples, axis=0), scores, counts)
    return rules, target_keys[examples], pruned


def _commonest_variants(
    corpus: Corpus, phrases: Array, cuts: Array, shares: Array, rule: Array, examples: Array
) -> Array:
    """For either side and each rule, a cut with the links that the rule most often has. Most rules have one cut."""
    repeated = np.flatnonzero(np.bincount(rule)[rule] > 1)
    variant = numbers_of(variant_keys(corpus, phrases, cuts.take(repeated, axis=0), rule[repeated]))
    variants, counts = repeated[first_arrivals(variant)], np.zeros(len(cuts))
    counts[variants] = np.bincount(variant, shares[repeated])
    best = np.stack([examples, examples])
    for side in (SOURCE, TARGET):
        _choose(corpus, phrases, cuts, variants, counts, rule, side, np.empty((2, LONGEST), np.int64), best[side])
    return best


@kernel
def _choose(
    corpus: Corpus,
    phrases: Array,
    cuts: Array,
    variants: Array,
    counts: Array,
    rule: Array,
    side: int,
    links: Array,
    best: Array,
) -> None:
    """As in Moses, a tie goes to the links that sort last."""
    for variant in variants:
        rival = best[rule[variant]]
        lead = counts[variant] / counts[rival] - 1
        if lead > 1e-9:
            best[rule[variant]] = variant
        elif lead > -1e-9 and variant != rival:
            link_sets(corpus, phrases, cuts[rival], side, links[0])
            for k in range(link_sets(corpus, phrases, cuts[variant], side, links[1])):
                if links[0, k] != links[1, k]:
                    if _sorts_before(links[0, k], links[1, k]):
                        best[rule[variant]] = variant
                    break


@kernel
def _sorts_before(one: int, other: int) -> bool:
    """Compare two different sets of bits as rising lists of positions."""
    while one and other and one & -one == other & -other:
        one, other = one & (one - 1), other & (other - 1)
    return one & -one < other & -other


@kernel
def _lexical_weights(phrases: Array, cuts: Array, chosen: Array, side: int, sums: Array, out: Array) -> None:
    for i in range(chosen.size):
        weight = 0.0
        for part in range(3):
            phrase = cuts[chosen[i], part]
            if phrase != ABSENT:
                inside = sums[phrases[phrase, side, 1]] - sums[phrases[phrase, side, 0]]
                weight += -inside if part else inside
        out[i] = weight
