"""The paper's tagging rule. A run is a stretch of bunsetsu in which each depends on the next.

1. A run that holds a noun and no verb or auxiliary is an NP.
2. A run that holds a verb or an auxiliary is a VP.
3. Particles and symbols at the run's end stay outside the tags.
4. What is left is tagged only if it has two words or more.

The paper used CaboCha. Where GiNZA cuts a sentence otherwise, a comment says how that is evened out.
"""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import accumulate
from random import Random
from typing import NamedTuple

from kugiri.translation.japanese.bunsetsu import ROOT, Parse

NOUNS = {"NOUN", "PROPN", "PRON", "NUM"}
VERBS = {"VERB", "AUX"}
PARTICLES_AND_SYMBOLS = {"ADP", "SCONJ", "PART", "PUNCT", "SYM"}
COMMAS = {"、", "，", ","}


class Tag(StrEnum):
    """A tag prints and compares as its text. `isinstance(token, Tag)` tells it from a word that is spelt the same."""

    OPEN_NP = "<NP>"
    CLOSE_NP = "</NP>"
    OPEN_VP = "<VP>"
    CLOSE_VP = "</VP>"


class Phrase(NamedTuple):
    kind: str
    start: int
    end: int  # one past the last word
    reach: int  # one past the particles and symbols that follow it


class Source(NamedTuple):
    """A Japanese sentence as a decoder takes it."""

    tokens: Sequence[str]
    phrases: Sequence[Phrase] = ()  # those that are not written as tags
    pos: Sequence[str] = ()  # with them, each word's part of speech


def with_tags(words: Sequence[str], found: Sequence[Phrase]) -> list[str]:
    """The words with the tags among them. The phrases come from left to right, and do not overlap."""
    tokens = list(words)
    for phrase in reversed(found):
        tokens.insert(phrase.end, Tag(f"</{phrase.kind}>"))
        tokens.insert(phrase.start, Tag(f"<{phrase.kind}>"))
    return tokens


def phrases(parse: Parse, which: str = "runs") -> list[Phrase]:
    """The paper's `runs`, the `longest` phrases under the main predicate, or the `nested` phrase of every bunsetsu."""
    groups = _groups(parse)
    spans = {"runs": _runs, "longest": _longest, "nested": _nested}[which](groups)
    found = []
    for start, decisive, reach in spans:
        end = _without_ending(parse, start, reach)
        held = set(parse.pos[decisive:end])
        if end - start >= (1 if which == "nested" else 2) and held & (NOUNS | VERBS):
            found.append(Phrase("VP" if held & VERBS else "NP", start, end, reach))
    return found


def scattered(found: Sequence[Phrase], words: Sequence[str]) -> list[Phrase]:
    """Phrases of the same kinds, lengths and nesting, at random places. A sentence always gets the same ones."""
    random = Random(" ".join(words))
    waiting = sorted(found, key=lambda phrase: (-phrase.start, phrase.reach))

    def shuffled(start: int, end: int, reach: int) -> list[Phrase]:
        """The phrases that begin in start..end, counted from `start`, in a random order among the loose words."""
        blocks: list[tuple[int, list[Phrase]]] = []
        place = start
        while place < end:
            if waiting and waiting[-1].start == place and waiting[-1].reach <= reach:
                phrase = waiting.pop()
                inner = shuffled(place, phrase.end, phrase.end)
                blocks.append((phrase.reach - place, [_shifted(phrase, -place), *inner]))
            else:
                blocks.append((1, []))
            place += blocks[-1][0]
            while waiting and waiting[-1].start < place:
                waiting.pop()
        random.shuffle(blocks)
        offsets = accumulate((size for size, _ in blocks), initial=0)
        return [
            _shifted(phrase, offset) for offset, (_, inner) in zip(offsets, blocks, strict=False) for phrase in inner
        ]

    return shuffled(0, len(words), len(words))


def _shifted(phrase: Phrase, by: int) -> Phrase:
    return Phrase(phrase.kind, phrase.start + by, phrase.end + by, phrase.reach + by)


def has_unmatched_tag(tokens: Iterable[str]) -> bool:
    """Whether a rule's source side is ill formed in the sense of the paper's Table 11."""
    tags = [token for token in tokens if isinstance(token, Tag)]
    pairs = zip(tags[::2], tags[1::2], strict=False)
    return len(tags) % 2 == 1 or any(closing != f"</{opening[1:]}" for opening, closing in pairs)


class _Group(NamedTuple):
    """A bunsetsu as CaboCha would have cut it."""

    start: int
    end: int
    head: int  # a group's number, or ROOT


Spans = Iterator[tuple[int, int, int]]  # a phrase's start, the start of the words that decide its kind, and its reach


def _groups(parse: Parse) -> list[_Group]:
    # GiNZA gives 来た in 訪ねて来た a bunsetsu that depends leftwards; CaboCha has one bunsetsu there.
    firsts: list[int] = []
    group_of = {ROOT: ROOT}
    for number, head in enumerate(parse.heads):
        if not (firsts and firsts[-1] <= head < number):
            firsts.append(number)
        group_of[number] = len(firsts) - 1
    bounds = [*(parse.starts[first] for first in firsts), len(parse.words)]
    for k in range(1, len(firsts)):
        while bounds[k] < len(parse.words) and parse.words[bounds[k]] in COMMAS:  # GiNZA may open a bunsetsu with one
            bounds[k] += 1
    return [_Group(bounds[k], bounds[k + 1], group_of[parse.heads[first]]) for k, first in enumerate(firsts)]


def _runs(groups: Sequence[_Group]) -> Spans:
    start = 0
    for number, group in enumerate(groups):
        if group.head != number + 1:
            yield start, start, group.end
            start = group.end


def _first_under(groups: Sequence[_Group], number: int) -> int:
    """The first of the groups just before this one that all hang from it."""
    first = number
    while first > 0 and first - 1 < groups[first - 1].head <= number:
        first -= 1
    return first


def _nested(groups: Sequence[_Group]) -> Spans:
    for number, group in enumerate(groups):
        yield groups[_first_under(groups, number)].start, group.start, group.end


def _longest(groups: Sequence[_Group]) -> Spans:
    """Each dependent of a root with all that hangs from it. As in a run, the nearest one joins the root."""
    start = 0
    for number, group in enumerate(groups):
        if group.head <= number or (group.head != number + 1 and groups[group.head].head == ROOT):
            yield start, group.start, group.end
            start = group.end


def _without_ending(parse: Parse, start: int, end: int) -> int:
    while end > start:
        if parse.pos[end - 1] in PARTICLES_AND_SYMBOLS:
            end -= 1
        elif end - start >= 2 and list(parse.words[end - 2 : end]) == ["の", "で"] and parse.pos[end - 2] == "SCONJ":
            end -= 2  # ので is one particle to CaboCha, and a particle and an auxiliary to GiNZA
        else:
            break
    return end
