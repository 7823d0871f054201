"""Hiero rule extraction (Chiang 2007, section 3.2), counted as Moses counts.

A rule is an initial phrase with up to two smaller phrases cut out of it. Until the grammar is written, it is held as
a *cut*: the three numbers (phrase, first gap, second gap), with ABSENT for a gap that it lacks. Equal rules are found
by 64-bit fingerprints; among fifty million, the chance that any two collide is under one in ten thousand.
"""

from typing import NamedTuple

import numpy as np

from kugiri._core.kernels import Array, inlined, kernel
from kugiri._core.progress import progress
from kugiri.translation.hashing import ABSENT, Numbering, first_arrivals, mix
from kugiri.translation.rules.phrases import SOURCE, TARGET, Corpus, Side, link_count, width
from kugiri.translation.settings import TranslatorSettings
from kugiri.translation.threads import in_order
from kugiri.translation.vocabulary import FIRST_GAP, SECOND_GAP

BLOCK = 20_000  # phrases to a task
LONGEST = 63  # more than TranslatorSettings allows a phrase, even with free tags in it


class Limits(NamedTuple):
    max_words: int
    max_symbols: int
    max_gaps: int
    min_gap: int
    free_tags: bool

    @classmethod
    def of(cls, settings: TranslatorSettings) -> "Limits":
        gaps = settings.max_gaps if settings.decoder == "hiero" else 0
        return cls(settings.max_words, settings.max_symbols, gaps, settings.min_gap, settings.free_tags)


def count_variants(corpus: Corpus, phrases: Array, limits: Limits, threads: int | None) -> tuple[Array, Array]:
    """One cut for each variant (a rule with the links inside it), and the variant's count.

    Each initial phrase shares a count of one among its rules.
    """

    def extract(first: int) -> tuple[Array, Array, Array]:
        last = min(first + BLOCK, len(phrases))
        cuts = np.empty((0, 3), np.int32)
        cuts = np.empty((_list_cuts(corpus, phrases, first, last, limits, cuts), 3), np.int32)
        _list_cuts(corpus, phrases, first, last, limits, cuts)
        phrase = cuts[:, 0] - first
        return cuts, fingerprints(corpus, phrases, cuts, VARIANT), 1 / np.bincount(phrase)[phrase]

    variants, examples, counts = Numbering(), [np.empty((0, 3), np.int32)], np.zeros(0)
    blocks = range(0, len(phrases), BLOCK)
    for cuts, keys, shares in progress(in_order(extract, blocks, threads), label="Extracting rules", total=len(blocks)):
        known = variants.size
        numbers = variants.add(keys)
        examples.append(cuts[first_arrivals(numbers, known)])
        if len(counts) < variants.size:
            counts = np.pad(counts, (0, len(variants.index.keys) - len(counts)))
        np.add.at(counts, numbers, shares)
    counts = counts[: variants.size].copy()
    del variants  # a gigabyte or two on long sentences, which the joined examples need
    return np.concatenate(examples), counts


@inlined
def _fits(source: Side, phrases: Array, gap: int, phrase: int, min_gap: int) -> bool:
    """Whether a phrase whose source starts inside another can be cut out of it."""
    return (
        phrases[gap, SOURCE, 1] <= phrases[phrase, SOURCE, 1]
        and width(source, phrases[gap, SOURCE, 0], phrases[gap, SOURCE, 1]) >= min_gap
        and phrases[gap, TARGET, 0] >= phrases[phrase, TARGET, 0]
        and phrases[gap, TARGET, 1] <= phrases[phrase, TARGET, 1]
    )


@inlined
def _put(out: Array, found: int, phrase: int, first: int, second: int) -> int:
    if found < len(out):
        out[found, 0], out[found, 1], out[found, 2] = phrase, first, second
    return found + 1


@kernel
def _list_cuts(corpus: Corpus, phrases: Array, begin: int, stop: int, limits: Limits, out: Array) -> int:
    """Count the cuts of some phrases, and write as many as fit."""
    source = corpus[SOURCE]
    found = 0
    for phrase in range(begin, stop):
        start, end = phrases[phrase, SOURCE, 0], phrases[phrase, SOURCE, 1]
        if width(source, start, end) <= limits.max_words:
            found = _put(out, found, phrase, ABSENT, ABSENT)
        if limits.max_gaps == 0:
            continue
        nearest = phrase
        while nearest > 0 and phrases[nearest - 1, SOURCE, 0] == start:
            nearest -= 1
        for first in range(nearest, len(phrases)):
            first_start, first_end = phrases[first, SOURCE, 0], phrases[first, SOURCE, 1]
            symbols = width(source, start, first_start) + 1  # up to and with the gap
            if first_start >= end or symbols > limits.max_symbols:
                break
            links = link_count(source, start, end) - link_count(source, first_start, first_end)
            if links <= 0 or not _fits(source, phrases, first, phrase, limits.min_gap):  # an aligned word must remain
                continue
            if symbols + width(source, first_end, end) <= limits.max_symbols:
                found = _put(out, found, phrase, first, ABSENT)
            if limits.max_gaps == 1:
                continue
            for second in range(first + 1, len(phrases)):
                second_start, second_end = phrases[second, SOURCE, 0], phrases[second, SOURCE, 1]
                more_symbols = symbols + width(source, first_end, second_start) + 1
                if second_start >= end or more_symbols > limits.max_symbols:
                    break
                if (
                    second_start > first_end  # gaps never touch on the source side
                    and more_symbols + width(source, second_end, end) <= limits.max_symbols
                    and _fits(source, phrases, second, phrase, limits.min_gap)
                    and links > link_count(source, second_start, second_end)
                    and (
                        phrases[second, TARGET, 0] >= phrases[first, TARGET, 1]
                        or phrases[second, TARGET, 1] <= phrases[first, TARGET, 0]
                    )
                ):
                    found = _put(out, found, phrase, first, second)
    return found


@inlined
def spell(corpus: Corpus, phrases: Array, cut: Array, side: int, symbols: Array, links: Array) -> int:
    """Write one side of a rule, with each symbol's links as a set of bits. Returns its length."""
    half, other = corpus[side], 1 - side
    position, length = phrases[cut[0], side, 0], 0
    while position < phrases[cut[0], side, 1]:
        gap = 0
        for which in (1, 2):
            if cut[which] != ABSENT and phrases[cut[which], side, 0] == position:
                gap = which
        links[length] = 0
        if gap:
            symbols[length] = FIRST_GAP if gap == 1 else SECOND_GAP
            position = phrases[cut[gap], side, 1]
        else:
            symbols[length] = half.sentences.values[position]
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


# What a fingerprint takes in. A target side alone does not tell its gaps apart.
SOURCE_SIDE, TARGET_SIDE, RULE, VARIANT = range(4)


def fingerprints(corpus: Corpus, phrases: Array, cuts: Array, of: int) -> Array:
    out = np.empty(len(cuts), np.int64)
    _fingerprint(corpus, phrases, cuts, of, np.empty(LONGEST, np.int32), np.empty(LONGEST, np.int64), out)
    return out


@kernel
def _fingerprint(
    corpus: Corpus, phrases: Array, cuts: Array, of: int, symbols: Array, links: Array, out: Array
) -> None:
    for i in range(len(cuts)):
        key = 0
        for side in range(int(of == TARGET_SIDE), 2 - int(of == SOURCE_SIDE)):
            length = spell(corpus, phrases, cuts[i], side, symbols, links)
            key = mix(key, length)
            for k in range(length):
                key = mix(key, max(symbols[k], FIRST_GAP) if of == TARGET_SIDE else symbols[k])
                if of == VARIANT:
                    key = mix(key, links[k])
        out[i] = key
