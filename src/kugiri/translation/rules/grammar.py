"""A scored grammar, and its text."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kugiri._core.kernels import Array
from kugiri.translation.japanese.tagging import Tag
from kugiri.translation.vocabulary import TAG_NUMBERS, Rows, Symbols, is_tag, starts_of, written


class Grammar(NamedTuple):
    """Rules with the same source side lie together."""

    sources: Rows  # the distinct source sides
    first_rule: Array  # (sources + 1,)
    targets: Rows  # one for each rule
    scores: Array  # (rules, 4) float32, natural logarithms of `scoring.SCORES`
    counts: Array  # (rules,) float32
    orientations: Array  # (rules, 6) float32, see `reordering`; it has no columns in Hiero

    def with_sources(self, kept: Array) -> "Grammar":
        """The rules of some source sides, with the scores that they had among all."""
        sizes = np.diff(self.first_rule)
        rules = np.flatnonzero(np.repeat(kept, sizes))
        sources, first_rule = self.sources.take(np.flatnonzero(kept)), starts_of(sizes[kept])
        return Grammar(sources, first_rule, self.targets.take(rules), *(array[rules] for array in self[3:]))


def tags_are_matched(sources: Rows) -> Array:
    """For each source side, whether every tag in it has its partner. A closing tag's number follows its opening's."""
    places = np.flatnonzero(is_tag.py_func(sources.values))
    tags, side = sources.values[places], np.searchsorted(sources.starts, places, side="right") - 1
    opens = (tags - TAG_NUMBERS[Tag.OPEN_NP]) % 2 == 0
    paired = opens[:-1] & (tags[1:] == tags[:-1] + 1) & (side[1:] == side[:-1])
    size = len(sources.starts) - 1
    return np.bincount(side, minlength=size) == 2 * np.bincount(side[1:][paired], minlength=size)


def rule_lines(grammar: Grammar, source_words: Symbols, target_words: Symbols) -> Iterator[str]:
    """Each rule as `source ||| target ||| the four scores ||| count`."""
    # The gaps are -1 and -2, so they index from the end.
    source_tokens, target_tokens = (
        [*map(written, side.tokens), "[X,2]", "[X,1]"] for side in (source_words, target_words)
    )
    for number in range(len(grammar.first_rule) - 1):
        source = " ".join([source_tokens[symbol] for symbol in grammar.sources.row(number).tolist()])
        for rule in range(grammar.first_rule[number], grammar.first_rule[number + 1]):
            target = " ".join([target_tokens[symbol] for symbol in grammar.targets.row(rule).tolist()])
            scores = " ".join([f"{score:.6g}" for score in np.exp(grammar.scores[rule], dtype=float).tolist()])
            yield f"{source} ||| {target} ||| {scores} ||| {grammar.counts[rule]:.6g}"
