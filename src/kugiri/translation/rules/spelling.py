"""From a cut (see `extraction`) to the two sides of its rule, or to their fingerprints.

Equal rules are found by 64-bit fingerprints. Among fifty million, the chance that any two collide is under one in ten
thousand.
"""

import numpy as np

from kugiri._core.kernels import Array, inlined, kernel
from kugiri.translation.hashing import ABSENT, extend, mix
from kugiri.translation.rules.phrases import SOURCE, Corpus
from kugiri.translation.threads import in_order
from kugiri.translation.vocabulary import FIRST_GAP, SECOND_GAP, Rows, starts_of

LONGEST = 63  # more than TranslatorSettings allows a phrase, even with free tags in it
RULES_TO_A_TASK = 100_000


def side_keys(corpus: Corpus, phrases: Array, cuts: Array, side: int) -> Array:
    """Gaps are numbered from the left, so a target side alone does not tell which goes where."""
    keys = np.empty(len(cuts), np.int64)
    _side_keys(corpus[side].sentences.values, phrases, cuts, side, keys)
    return keys


def rule_keys(phrases: Array, cuts: Array, sources: Array, targets: Array) -> Array:
    keys = np.empty(len(cuts), np.int64)
    _rule_keys(phrases, cuts, sources, targets, keys)
    return keys


def variant_keys(corpus: Corpus, phrases: Array, cuts: Array, rules: Array) -> Array:
    """A variant is a rule with the links inside it."""
    keys = rules.astype(np.int64)
    _add_links(corpus, phrases, cuts, np.empty(LONGEST, np.int64), keys)
    return keys


def _lengths(phrases: Array, cuts: Array, side: int) -> Array:
    lengths = np.empty(len(cuts), np.int8)
    _measure(phrases, cuts, side, lengths)
    return lengths


def slices(rules: int) -> list[slice]:
    return [slice(first, first + RULES_TO_A_TASK) for first in range(0, rules, RULES_TO_A_TASK)]


def spelt(corpus: Corpus, phrases: Array, cuts: Array, side: int, threads: int | None) -> Rows:
    """One side of each cut's rule."""
    parts = [cuts[some] for some in slices(len(cuts))]
    lengths = list(in_order(lambda part: _lengths(phrases, part, side), parts, threads))
    first_rows, first_values = starts_of(list(map(len, parts))), starts_of([part.sum() for part in lengths])
    rows = Rows(np.empty(first_values[-1], np.int32), np.zeros(first_rows[-1] + 1, np.int64))

    def write(k: int) -> None:
        rows.starts[first_rows[k] + 1 : first_rows[k + 1] + 1] = first_values[k] + lengths[k].cumsum()
        _spell(corpus[side].sentences.values, phrases, parts[k], side, rows.values[first_values[k] :])

    list(in_order(write, range(len(parts)), threads))
    return rows


@inlined
def _swaps(phrases: Array, cut: Array, side: int) -> bool:
    return cut[2] != ABSENT and phrases[cut[2], side, 0] < phrases[cut[1], side, 0]


@kernel
def _side_keys(tokens: Array, phrases: Array, cuts: Array, side: int, out: Array) -> None:
    for i in range(len(cuts)):
        cut, key = cuts[i], np.int64(0)
        start, swap = np.int64(phrases[cut[0], side, 0]), _swaps(phrases, cut, side)
        for k in range(2):
            gap = cut[1 + (k ^ swap)]
            if gap != ABSENT:
                key = mix(extend(key, tokens, start, phrases[gap, side, 0]), SECOND_GAP if k else FIRST_GAP)
                start = np.int64(phrases[gap, side, 1])
        out[i] = extend(key, tokens, start, phrases[cut[0], side, 1])


@kernel
def _rule_keys(phrases: Array, cuts: Array, sources: Array, targets: Array, out: Array) -> None:
    for i in range(len(cuts)):
        out[i] = mix(mix(sources[i], _swaps(phrases, cuts[i], 1 - SOURCE)), targets[i])


@kernel
def _measure(phrases: Array, cuts: Array, side: int, out: Array) -> None:
    for i in range(len(cuts)):
        out[i] = phrases[cuts[i, 0], side, 1] - phrases[cuts[i, 0], side, 0]
        for which in (1, 2):
            if cuts[i, which] != ABSENT:
                out[i] -= phrases[cuts[i, which], side, 1] - phrases[cuts[i, which], side, 0] - 1


@kernel
def _spell(tokens: Array, phrases: Array, cuts: Array, side: int, out: Array) -> None:
    written = 0
    for i in range(len(cuts)):
        cut = cuts[i]
        start, swap = phrases[cut[0], side, 0], _swaps(phrases, cut, side)
        for k in range(2):
            gap = cut[1 + (k ^ swap)]
            if gap != ABSENT:
                written = _copy(tokens, start, phrases[gap, side, 0], out, written)
                out[written] = SECOND_GAP if k ^ swap else FIRST_GAP
                start, written = phrases[gap, side, 1], written + 1
        written = _copy(tokens, start, phrases[cut[0], side, 1], out, written)


@inlined
def _copy(tokens: Array, start: int, end: int, out: Array, written: int) -> int:
    for position in range(start, end):
        out[written + position - start] = tokens[position]
    return written + end - start


@kernel
def _add_links(corpus: Corpus, phrases: Array, cuts: Array, links: Array, keys: Array) -> None:
    for i in range(len(cuts)):
        keys[i] = extend(mix(0, keys[i]), links, 0, link_sets(corpus, phrases, cuts[i], SOURCE, links))


@inlined
def link_sets(corpus: Corpus, phrases: Array, cut: Array, side: int, links: Array) -> int:
    """For each symbol on one side of a rule, write the places that it is linked to, as bits. Returns their number."""
    half, other = corpus[side], 1 - side
    position, length = phrases[cut[0], side, 0], 0
    while position < phrases[cut[0], side, 1]:
        gap = 0
        for which in (1, 2):
            if cut[which] != ABSENT and phrases[cut[which], side, 0] == position:
                gap = which
        links[length] = 0
        if gap:
            position = phrases[cut[gap], side, 1]
        else:
            for link in range(half.links.starts[position], half.links.starts[position + 1]):
                there = half.links.values[link]
                place = there - phrases[cut[0], other, 0]
                for which in (1, 2):
                    if cut[which] != ABSENT and phrases[cut[which], other, 0] < there:
                        place -= phrases[cut[which], other, 1] - phrases[cut[which], other, 0] - 1
                links[length] |= 1 << place
            position += 1
        length += 1
    return length
