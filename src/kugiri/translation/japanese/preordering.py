"""Moving marked phrases into English order before translation (after Jehl et al. 2014).

A phrase's *parts* are the phrases directly inside it, and its other words one by one. A logistic model, learned from
the word alignment, says for each two parts whether English swaps them. Each phrase then takes the order that agrees
best with it, among those that swapping neighbouring blocks can reach. A part moves whole, and never leaves its phrase.
"""

import math
import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from kugiri._core.kernels import Array, inlined, kernel
from kugiri.translation.aligner import Links
from kugiri.translation.hashing import mix
from kugiri.translation.japanese.tagging import Phrase, Source
from kugiri.translation.vocabulary import starts_of

WEIGHTS = 2**20  # features are hashed into so many
EPOCHS, RATE = 2, 0.1  # of AdaGrad
START, END, KIND, HEAD, LAST, PLACE = range(6)  # a part's columns; positions count through all the sentences
BODY, ENDING = 0, 1  # a part's PLACE in its phrase
TEMPLATES = 14
Part = tuple[int, int, int, int, int, int]


class _Phrases(NamedTuple):
    parts: Array  # phrase after phrase
    first: Array  # (phrases + 1,)
    whole: Array  # (phrases, columns), each phrase as a part


def learn_order(sentences: Sequence[Source], links: Sequence[Links]) -> Array:
    """The model's weights."""
    phrases, starts = _cut(sentences), starts_of([len(sentence.tokens) for sentence in sentences])
    flat = [(start + i, j) for start, line in zip(starts, links, strict=False) for i, j in line]
    here, there = np.array(flat, np.int64).reshape(-1, 2).T
    counts, sums = (np.bincount(here + 1, weights, starts[-1] + 1).cumsum() for weights in (None, there))
    start, end = phrases.parts[:, START], phrases.parts[:, END]
    with np.errstate(invalid="ignore"):  # a part with no link has no place in the English
        english = (sums[end] - sums[start]) / (counts[end] - counts[start])
    weights, squares, random = np.zeros(WEIGHTS, np.float32), np.ones(WEIGHTS, np.float32), np.random.default_rng(0)
    for _ in range(EPOCHS):
        _learn(
            phrases, english, random.permutation(len(phrases.whole)), weights, squares, np.empty(TEMPLATES, np.int64)
        )
    return weights


def new_places(weights: Array, sentences: Sequence[Source]) -> list[Array]:
    """For each sentence, where each of its words goes."""
    phrases, starts = _cut(sentences), starts_of([len(sentence.tokens) for sentence in sentences])
    size, steps = np.diff(phrases.first).max(initial=0) + 1, np.zeros(starts[-1] + 1, np.int64)
    room = np.empty((2, size, size)), np.empty((size, size), np.int64), np.empty((size, 2), np.int64)
    _order(phrases, weights, np.empty(TEMPLATES, np.int64), *room, steps)
    shifts = steps.cumsum()
    return [np.arange(end - start) + shifts[start:end] for start, end in pairwise(starts)]


def moved(sentence: Source, places: Array) -> Source:
    return Source([sentence.tokens[i] for i in np.argsort(places).tolist()])


def in_english_order(weights: Array, sentences: Sequence[Source]) -> Sequence[Source]:
    """With no weights, the sentences as they are."""
    return list(map(moved, sentences, new_places(weights, sentences))) if weights.size else sentences


@lru_cache(2**17)
def _code(text: str) -> int:
    return zlib.crc32(text.encode(errors="surrogatepass"))


def _cut(sentences: Sequence[Source]) -> _Phrases:
    starts = starts_of([len(sentence.tokens) for sentence in sentences]).tolist()
    found = [row for sentence, start in zip(sentences, starts, strict=False) for row in _cut_one(sentence, start)]
    parts = np.array([part for _, own in found for part in own], np.int64).reshape(-1, 6)
    wholes = np.array([whole for whole, _ in found], np.int64).reshape(-1, 6)
    return _Phrases(parts, starts_of([len(own) for _, own in found]), wholes)


def _cut_one(sentence: Source, offset: int) -> list[tuple[Part, list[Part]]]:
    """Each phrase with its parts. The whole sentence is a phrase too."""
    words, kinds = list(map(_code, sentence.tokens)), list(map(_code, sentence.pos))
    waiting, found = sorted(sentence.phrases, key=lambda phrase: (-phrase.start, phrase.reach)), []

    def cut(phrase: Phrase, place: int) -> Part:
        own, at = [], phrase.start
        while at < phrase.reach:
            where = ENDING if at >= phrase.end else BODY
            while waiting and waiting[-1].start < at:
                waiting.pop()
            if waiting and waiting[-1].start == at and waiting[-1].reach <= phrase.reach:
                own.append(cut(waiting.pop(), where))
            else:
                own.append((offset + at, offset + at + 1, kinds[at], words[at], words[at], where))
            at = own[-1][END] - offset
        comma = phrase.reach > phrase.end and sentence.pos[phrase.reach - 1] == "PUNCT"
        head, last = words[phrase.end - 1], words[phrase.reach - 1 - comma]
        whole = (offset + phrase.start, offset + phrase.reach, _code(phrase.kind) + comma, head, last, place)
        found.append((whole, own))
        return whole

    if words:
        cut(Phrase("sentence", 0, len(words), len(words)), BODY)
    return found


@inlined
def _swap_probability(phrases: _Phrases, phrase: int, a: int, b: int, weights: Array, features: Array) -> float:
    """That English puts part b before the earlier part a. Leaves the pair's features in `features`."""
    one, other, whole = phrases.parts[a], phrases.parts[b], phrases.whole[phrase]
    after_one = phrases.parts[a + 1]
    before_other = phrases.parts[b - 1]
    after_other = phrases.parts[b + 1, LAST] if b + 1 < phrases.first[phrase + 1] else 0
    kinds = mix(mix(mix(0, one[KIND]), other[KIND]), 2 * one[PLACE] + other[PLACE])
    distance = min(b - a, 3)
    lengths = 8 * int(math.log2(one[END] - one[START])) + int(math.log2(other[END] - other[START]))
    features[0] = mix(kinds, distance)
    features[1] = mix(mix(kinds, whole[KIND]), lengths)
    features[2] = mix(kinds, one[LAST])
    features[3] = mix(kinds, other[LAST])
    features[4] = mix(mix(kinds, one[LAST]), other[LAST])
    features[5] = mix(mix(kinds, one[LAST]), one[HEAD])
    features[6] = mix(mix(kinds, other[LAST]), other[HEAD])
    features[7] = mix(mix(kinds, one[LAST]), whole[LAST])
    features[8] = mix(mix(kinds, other[LAST]), whole[LAST])
    features[9] = mix(mix(mix(kinds, one[LAST]), distance), a == phrases.first[phrase])
    features[10] = mix(mix(kinds, one[LAST]), after_one[LAST])
    features[11] = mix(mix(kinds, other[LAST]), after_other)
    features[12] = mix(mix(mix(kinds, one[LAST]), after_one[KIND]), before_other[KIND])
    features[13] = mix(mix(mix(kinds, one[LAST]), whole[HEAD]), whole[KIND])
    score = 0.0
    for k in range(TEMPLATES):
        features[k] = mix(features[k], k) & (weights.size - 1)
        score += weights[features[k]]
    return 1 / (1 + math.exp(-score))


@kernel
def _learn(phrases: _Phrases, english: Array, order: Array, weights: Array, squares: Array, features: Array) -> None:
    for phrase in order:
        for a in range(phrases.first[phrase], phrases.first[phrase + 1]):
            for b in range(a + 1, phrases.first[phrase + 1]):
                if english[a] < english[b] or english[b] < english[a]:
                    error = (english[b] < english[a]) - _swap_probability(phrases, phrase, a, b, weights, features)
                    for feature in features:
                        squares[feature] += error * error
                        weights[feature] += RATE * error / math.sqrt(squares[feature])


@kernel
def _order(
    phrases: _Phrases, weights: Array, features: Array, tables: Array, splits: Array, stack: Array, steps: Array
) -> None:
    """Add each word's move to `steps`, as the difference from the move of the word before it."""
    gains, best = tables[0], tables[1]  # gains[i, j] sums what swapping gains, over a < i and b < j
    for phrase in range(len(phrases.whole)):
        first, size = phrases.first[phrase], phrases.first[phrase + 1] - phrases.first[phrase]
        for i in range(size + 1):
            for j in range(size + 1):
                gains[i, j] = gains[i - 1, j] + gains[i, j - 1] - gains[i - 1, j - 1] if i and j else 0.0
                if 0 < i < j:
                    gains[i, j] += (
                        _swap_probability(phrases, phrase, first + i - 1, first + j - 1, weights, features) - 0.5
                    )
        for length in range(1, size + 1):
            for i in range(size - length + 1):
                j = i + length
                best[i, j] = 0.0 if length == 1 else -np.inf
                for middle in range(i + 1, j):
                    swap = gains[middle, j] - gains[i, j] - gains[middle, middle] + gains[i, middle]
                    score = best[i, middle] + best[middle, j] + max(swap, 0.0)
                    if score > best[i, j]:
                        best[i, j], splits[i, j] = score, -middle if swap > 1e-9 else middle
        stack[0, 0], stack[0, 1], depth = 0, size, 1
        while depth:
            depth -= 1
            i, j = stack[depth, 0], stack[depth, 1]
            if j - i == 1:
                continue
            middle = abs(splits[i, j])
            if splits[i, j] < 0:
                start, seam = phrases.parts[first + i, START], phrases.parts[first + middle, START]
                end = phrases.parts[first + j - 1, END]
                steps[start] += end - seam
                steps[seam] -= end - start
                steps[end] += seam - start
            stack[depth, 1], stack[depth + 1, 0], stack[depth + 1, 1] = middle, middle, j
            depth += 2
