"""Which source sides could match in some sentences, so that a grammar need hold no others.

The filter is a Bloom filter with one hash: a bit for each fingerprint. It passes every side that matches and, by
chance, a few that do not. Those are never used, so the translations are those of the whole grammar.
"""

from collections.abc import Iterable

import numpy as np

from kugiri._core.kernels import Array, inlined, kernel
from kugiri.translation.hashing import mix, scatter
from kugiri.translation.rules.extraction import Limits
from kugiri.translation.vocabulary import FIRST_GAP, SECOND_GAP, counted

BYTES_PER_TOKEN = 512  # a token begins a few hundred sides
LARGEST = 2**28  # bytes


def filter_for(sentences: Iterable[Array], span: int, limits: Limits) -> Array:
    sentences = list(sentences)
    bits = np.zeros(min(1 << (BYTES_PER_TOKEN * sum(map(len, sentences))).bit_length(), LARGEST), np.uint8)
    for tokens in sentences:
        _mark_sides(tokens, counted(tokens, limits.free_tags), span, limits, bits)
    return bits


def passed(bits: Array, keys: Array) -> Array:
    out = np.empty(len(keys), np.bool_)
    _test(bits, keys, out)
    return out


@kernel
def _test(bits: Array, keys: Array, out: Array) -> None:
    for i in range(keys.size):
        out[i] = bits[scatter(keys[i], bits.size)] >> (keys[i] & 7) & 1


@inlined
def _mark(bits: Array, key: int) -> None:
    bits[scatter(key, bits.size)] |= 1 << (key & 7)


@kernel
def _mark_sides(tokens: Array, before: Array, span: int, limits: Limits, bits: Array) -> None:
    """A side is words, a gap, words, a gap and words, as far as it goes. Each loop lengthens one of these."""
    end = 0
    for start in range(tokens.size):
        while end < tokens.size and before[end + 1] - before[start] <= span:
            end += 1
        opening = np.int64(0)
        for first_start in range(start, end):
            room = limits.max_symbols - (before[first_start] - before[start] + 1)
            for first_end in range(first_start + 1, end + 1 if limits.max_gaps and room >= 0 else 0):
                middle = mix(opening, FIRST_GAP)
                _mark_endings(tokens, before, first_end, end, middle, room, bits)
                for second_start in range(first_end + 1, end if limits.max_gaps > 1 else 0):
                    middle = mix(middle, tokens[second_start - 1])
                    left = room - (before[second_start] - before[first_end] + 1)
                    for second_end in range(second_start + 1, end + 1 if left >= 0 else 0):
                        _mark_endings(tokens, before, second_end, end, mix(middle, SECOND_GAP), left, bits)
            opening = mix(opening, tokens[first_start])
            _mark(bits, opening)


@inlined
def _mark_endings(tokens: Array, before: Array, start: int, end: int, key: int, room: int, bits: Array) -> None:
    """A side that ends in a gap, and the same with each run of words that there is room for."""
    _mark(bits, key)
    for position in range(start, end):
        if before[position + 1] - before[start] > room:
            break
        key = mix(key, tokens[position])
        _mark(bits, key)
