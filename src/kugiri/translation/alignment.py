"""Links between words: moving them past tags, and the Pharaoh format.

A link is (source position, target position), from 0.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from kugiri._core.kernels import Array
from kugiri.errors import KugiriError
from kugiri.translation.aligner import Links, Sentences
from kugiri.translation.japanese.tagging import Tag
from kugiri.translation.vocabulary import written


def diagonal(source_length: int, target_length: int) -> Links:
    """Link words by their place alone."""
    steps = max(source_length, target_length)
    return [(k * source_length // steps, k * target_length // steps) for k in range(steps)]


def past_tags(links: Links, tokens: Sequence[str]) -> Links:
    """Move links from the untagged sentence to the tagged one. The tags stay unaligned."""
    places = [place for place, token in enumerate(tokens) if type(token) is not Tag]
    return [(places[i], j) for i, j in links]


def with_english_tags(tokens: Sequence[str], english: Sequence[str], links: Links) -> tuple[list[str], Links]:
    """Tag the English words that each tagged phrase is linked to, unless other words' links lie among them.

    The links are over `tokens`, tags included. Those returned also join each new tag to its Japanese partner.
    """
    places = [place for place, token in enumerate(tokens) if isinstance(token, Tag)]
    added = []  # the English word that a tag stands before, whether it opens, and its partner
    for opening, closing in zip(places[::2], places[1::2], strict=True):
        inside = [j for i, j in links if opening < i < closing]
        if inside and sum(min(inside) <= j <= max(inside) for _, j in links) == len(inside):
            added += [(min(inside), True, opening), (max(inside) + 1, False, closing)]
    added.sort()
    tagged = list(english)
    for before, _, partner in reversed(added):
        tagged.insert(before, tokens[partner])
    moved = [(i, j + sum(before <= j for before, _, _ in added)) for i, j in links]
    return tagged, sorted(moved + [(partner, before + k) for k, (before, _, partner) in enumerate(added)])


def fitted(lines: list[str], pairs: int) -> list[str]:
    """The lines of a Pharaoh file, which must be one for each pair, less any blank ones at the end."""
    if len(lines) < pairs or any(line.strip() for line in lines[pairs:]):
        raise KugiriError(
            f"The alignment has {len(lines):,} lines for {pairs:,} pairs, so line {min(len(lines), pairs) + 1:,} has "
            "no partner. Give one line for each pair, empty where the pair has no links."
        )
    return lines[:pairs]


def from_pharaoh(line: str, number: int, source_length: int, target_length: int) -> Links:
    """Read a line such as `0-0 2-1`, and check it against its sentences. `number` is for messages."""
    if not isinstance(line, str):
        raise KugiriError(f'Line {number} of the alignment is not text. Write links as in "0-0 2-1".')
    try:
        links = sorted(set(map(_link, line.split())))
    except ValueError as error:
        raise KugiriError(f'Line {number} of the alignment has "{error}". Write links as in "0-0 2-1".') from None
    for i, j in links:
        if i >= source_length or j >= target_length:
            raise KugiriError(
                f"Line {number} of the alignment has the link {i}-{j}, but that pair has {source_length} source and "
                f"{target_length} target words. Count from 0, put the source first, and align the same words."
            )
    return links


@lru_cache(2**16)
def _link(text: str) -> tuple[int, int]:
    if not (link := re.fullmatch(r"([0-9]{1,6})-([0-9]{1,6})", text)):
        raise ValueError(text[:20])
    return int(link[1]), int(link[2])


def to_pharaoh(links: Iterable[Sequence[int]]) -> str:
    return " ".join(f"{i}-{j}" for i, j in links)


def with_words(links: Sequence[Array], source: Sentences, target: Sentences, is_same: list[bool]) -> Iterator[str]:
    """Each pair's line, as `source words ||| target words ||| links`."""
    cure = "Give the pairs that the translator was trained on, in their order."
    if len(links) != len(source):
        raise KugiriError(f"The alignment is of {len(links):,} pairs, and these are {len(source):,}. {cure}")
    for number, (own, *sides) in enumerate(zip(links, source, target, strict=True), start=1):
        if not is_same[number - 1] or (own >= list(map(len, sides))).any():
            raise KugiriError(f"Pair {number} is not the one that was aligned. {cure}")
        yield " ||| ".join([*(" ".join(map(written, words)) for words in sides), to_pharaoh(own.tolist())])
