"""A scored grammar: relative frequencies and lexical weights in both directions (Koehn et al. 2003)."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kugiri._core.kernels import Array, kernel
from kugiri.translation.hashing import ABSENT, Numbering, first_arrivals
from kugiri.translation.japanese.tagging import Tag
from kugiri.translation.rules.extraction import (
    LONGEST,
    RULE,
    SOURCE_SIDE,
    TARGET_SIDE,
    Limits,
    count_variants,
    fingerprints,
    spell,
)
from kugiri.translation.rules.phrases import SOURCE, TARGET, Corpus, initial_phrases, lexical_sums
from kugiri.translation.rules.reordering import learn_orientations
from kugiri.translation.settings import TranslatorSettings
from kugiri.translation.threads import in_order
from kugiri.translation.vocabulary import TAG_NUMBERS, Rows, Symbols, is_tag, starts_of, written

SCORES = ("p(f|e)", "lex(f|e)", "p(e|f)", "lex(e|f)")  # f is the Japanese, e the English
BLOCK = 500_000


class Grammar(NamedTuple):
    """Rules with the same source side lie together."""

    sources: Rows  # the distinct source sides
    first_rule: Array  # (sources + 1,)
    targets: Rows  # one for each rule
    scores: Array  # (rules, 4) float32, natural logarithms of SCORES
    counts: Array  # (rules,) float32
    orientations: Array  # (rules, 6) float32, see `reordering`; it has no columns in Hiero

    def with_sources(self, kept: Array) -> "Grammar":
        """The rules of some source sides, with the scores that they had among all."""
        sizes = np.diff(self.first_rule)
        rules = np.flatnonzero(np.repeat(kept, sizes))
        sources, first_rule = self.sources.take(np.flatnonzero(kept)), starts_of(sizes[kept])
        return Grammar(sources, first_rule, self.targets.take(rules), *(array[rules] for array in self[3:]))


def learn_grammar(corpus: Corpus, settings: TranslatorSettings, threads: int | None = None) -> Grammar:
    phrases = initial_phrases(corpus, settings.max_phrase)
    variants, variant_counts = count_variants(corpus, phrases, Limits.of(settings), threads)

    def numbered(cuts: Array, of: int) -> Array:
        numbering = Numbering(len(cuts))
        blocks = np.array_split(cuts, len(cuts) // BLOCK + 1)
        keys = in_order(lambda block: fingerprints(corpus, phrases, block, of), blocks, threads)
        return np.concatenate([numbering.add(block) for block in keys])

    rule = numbered(variants, RULE)
    counts = np.bincount(rule, variant_counts)
    examples = first_arrivals(rule).astype(np.int32)
    source = numbered(variants[examples], SOURCE_SIDE)
    order = np.argsort(source, kind="stable").astype(np.int32)

    scores = np.empty((len(counts), len(SCORES)), np.float32)
    for side, column in ((SOURCE, 1), (TARGET, 3)):
        commonest = examples.copy()
        scratch = np.empty(LONGEST, np.int32), np.empty((2, LONGEST), np.int64)
        _choose_variants(corpus, phrases, variants, variant_counts, rule, side, *scratch, commonest)
        sums = lexical_sums(corpus[side], corpus[1 - side])
        _lexical_weights(phrases, variants, commonest[order], side, sums, scores[:, column])

    cuts, counts, source = variants[examples[order]], counts[order], source[order]
    del variants, variant_counts, rule, examples, commonest, order
    for given, column in ((numbered(cuts, TARGET_SIDE), 0), (source, 2)):
        scores[:, column] = np.log(counts / np.bincount(given, counts)[given])
    first_rule = starts_of(np.bincount(source))
    sources = _spell_all(corpus, phrases, cuts[first_rule[:-1]], SOURCE)
    targets, orientations = _spell_all(corpus, phrases, cuts, TARGET), np.empty((len(cuts), 0), np.float32)
    if settings.decoder == "phrase-based":
        orientations = _orientations(corpus, phrases, cuts)
    grammar = Grammar(sources, first_rule, targets, scores, counts.astype(np.float32), orientations)
    return grammar.with_sources(tags_are_matched(sources)) if settings.matched_tags else grammar


def _orientations(corpus: Corpus, phrases: Array, cuts: Array) -> Array:
    uncut = np.full((len(phrases), 3), ABSENT, np.int32)
    uncut[:, 0] = np.arange(len(phrases))
    numbering = Numbering()
    numbering.add(fingerprints(corpus, phrases, cuts, RULE))
    rules = numbering.add(fingerprints(corpus, phrases, uncut, RULE))
    return learn_orientations(corpus, phrases[rules < len(cuts)], rules[rules < len(cuts)], len(cuts))


def tags_are_matched(sources: Rows) -> Array:
    """For each source side, whether every tag in it has its partner. A closing tag's number follows its opening's."""
    places = np.flatnonzero(is_tag.py_func(sources.values))
    tags, side = sources.values[places], np.searchsorted(sources.starts, places, side="right") - 1
    opens = (tags - TAG_NUMBERS[Tag.OPEN_NP]) % 2 == 0
    paired = opens[:-1] & (tags[1:] == tags[:-1] + 1) & (side[1:] == side[:-1])
    size = len(sources.starts) - 1
    return np.bincount(side, minlength=size) == 2 * np.bincount(side[1:][paired], minlength=size)


@kernel
def _choose_variants(
    corpus: Corpus,
    phrases: Array,
    variants: Array,
    counts: Array,
    rule: Array,
    side: int,
    symbols: Array,
    links: Array,
    best: Array,
) -> None:
    """A rule's lexical weight is that of its commonest variant. As in Moses, a tie goes to the links that sort last."""
    for variant in range(len(variants)):
        rival = best[rule[variant]]
        lead = counts[variant] / counts[rival] - 1
        if lead > 1e-9:
            best[rule[variant]] = variant
        elif lead > -1e-9 and variant != rival:
            spell(corpus, phrases, variants[rival], side, symbols, links[0])
            for k in range(spell(corpus, phrases, variants[variant], side, symbols, links[1])):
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


def _spell_all(corpus: Corpus, phrases: Array, cuts: Array, side: int) -> Rows:
    widths = np.append(phrases[:, side, 1] - phrases[:, side, 0], 1).astype(np.int8)  # an ABSENT gap saves nothing
    starts = starts_of(widths[cuts[:, 0]] - widths[cuts[:, 1]] - widths[cuts[:, 2]] + 2)
    rows = Rows(np.empty(starts[-1], np.int32), starts)
    _spell_into(corpus, phrases, cuts, side, np.empty(LONGEST, np.int64), rows)
    return rows


@kernel
def _spell_into(corpus: Corpus, phrases: Array, cuts: Array, side: int, links: Array, out: Rows) -> None:
    for i in range(len(cuts)):
        spell(corpus, phrases, cuts[i], side, out.values[out.starts[i] :], links)


def rule_lines(grammar: Grammar, japanese: Symbols, english: Symbols) -> Iterator[str]:
    """Each rule as `source ||| target ||| the four scores ||| count`."""
    # The gaps are -1 and -2, so they index from the end.
    source_tokens, target_tokens = ([*map(written, side.tokens), "[X,2]", "[X,1]"] for side in (japanese, english))
    for number in range(len(grammar.first_rule) - 1):
        source = " ".join([source_tokens[symbol] for symbol in grammar.sources.row(number).tolist()])
        for rule in range(grammar.first_rule[number], grammar.first_rule[number + 1]):
            target = " ".join([target_tokens[symbol] for symbol in grammar.targets.row(rule).tolist()])
            scores = " ".join([f"{score:.6g}" for score in np.exp(grammar.scores[rule], dtype=float).tolist()])
            yield f"{source} ||| {target} ||| {scores} ||| {grammar.counts[rule]:.6g}"
