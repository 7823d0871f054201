"""From an aligned corpus to its grammar.

The cuts are dealt into parts by their source sides. A part is scored by itself, so its tables fit the processor's
cache and threads can share the work. Only p(f|e) needs the counts of all the parts.
"""

from collections.abc import Iterator

import numpy as np

from kugiri._core.kernels import Array
from kugiri._core.progress import progress
from kugiri.translation.hashing import ABSENT, Numbering, found_in
from kugiri.translation.rules.buffers import Buffer, by_part
from kugiri.translation.rules.extraction import Limits, cuts_of
from kugiri.translation.rules.filtering import passed
from kugiri.translation.rules.grammar import Grammar, tags_are_matched
from kugiri.translation.rules.phrases import SOURCE, TARGET, Corpus, initial_phrases, lexical_sums
from kugiri.translation.rules.pruning import LARGE
from kugiri.translation.rules.reordering import learn_orientations
from kugiri.translation.rules.scoring import GIVEN_TARGET, SCORES, Pruned, Scored, score_cuts
from kugiri.translation.rules.spelling import side_keys, slices, spelt
from kugiri.translation.settings import TranslatorSettings
from kugiri.translation.threads import in_order
from kugiri.translation.vocabulary import starts_of

BLOCK = 20_000  # phrases to a task
MOST_PARTS = 256


def learn_grammar(
    corpus: Corpus, settings: TranslatorSettings, threads: int | None = None, rule_filter: Array | None = None
) -> Grammar | None:
    """With a filter, only the rules that pass it, with the scores that they have among all. None if there is none."""
    if not len(phrases := initial_phrases(corpus, settings.max_phrase)):
        return None
    prune = settings.prune and len(phrases) >= LARGE
    extraction = _Extraction(corpus, phrases, Limits.of(settings), threads, rule_filter, prune)
    sources, sizes, cuts, scores, counts = extraction.rules()
    if not len(counts):
        return None
    grammar = Grammar(
        sources=spelt(corpus, phrases, sources, SOURCE, threads),
        first_rule=starts_of(sizes),
        targets=spelt(corpus, phrases, cuts, TARGET, threads),
        scores=scores,
        counts=counts,
        orientations=np.empty((len(counts), 0), np.float32),
    )
    if settings.decoder == "phrase-based":
        grammar = grammar._replace(orientations=learn_orientations(corpus, grammar.sources, *grammar[1:3], settings))
    return grammar.with_sources(tags_are_matched(grammar.sources)) if settings.matched_tags else grammar


class _Extraction:
    def __init__(
        self,
        corpus: Corpus,
        phrases: Array,
        limits: Limits,
        threads: int | None,
        rule_filter: Array | None,
        prune: bool,
    ) -> None:
        self.corpus = corpus
        self.phrases = phrases
        self.limits = limits
        self.threads = threads
        self.rule_filter = rule_filter
        self.prune = prune
        self.blocks = range(0, len(self.phrases), BLOCK)
        self.parts = min(1 << len(self.blocks).bit_length(), MOST_PARTS)
        self.shares = np.empty(len(self.phrases))  # each initial phrase shares a count of one among its rules

    def rules(self) -> Scored:
        buffers = (
            Buffer(np.int32, 3),
            Buffer(np.int32),
            Buffer(np.int32, 3),
            Buffer(np.float32, len(SCORES)),
            Buffer(np.float64),
        )
        targets, numbers = Numbering(), Buffer(np.int32)
        pruned = []
        for part, target_keys, dropped in self._scored_parts():
            pruned.append(dropped)
            for buffer, rows in zip(buffers, part, strict=True):
                buffer.add(rows)
            numbers.add(targets.add(target_keys))
        rules, totals = Scored(*(buffer.rows for buffer in buffers)), np.zeros(targets.size)
        np.add.at(totals, numbers.rows, rules.counts)
        for keys, counts in pruned:
            found = found_in(targets.index, keys)
            np.add.at(totals, found[found != ABSENT], counts[found != ABSENT])
        for target, shares in () if self.rule_filter is None else self._left_out(targets):
            np.add.at(totals, target, shares)

        def finish(some: slice) -> None:
            rules.scores[some, GIVEN_TARGET] = np.log(rules.counts[some] / totals[numbers.rows[some]])

        list(in_order(finish, slices(len(rules.counts)), self.threads))
        return rules._replace(counts=rules.counts.astype(np.float32))

    def _scored_parts(self) -> Iterator[tuple[Scored, Array, Pruned]]:
        sums = list(in_order(lambda side: lexical_sums(self.corpus[side], self.corpus[1 - side]), (0, 1), self.threads))
        dealt = progress(
            in_order(self._deal, self.blocks, self.threads), label="Extracting rules", total=len(self.blocks)
        )
        parts = progress(by_part(dealt, self.parts), label="Scoring rules", total=self.parts)

        def score(cuts: Array) -> tuple[Scored, Array, Pruned]:
            return score_cuts(self.corpus, self.phrases, sums, cuts, self.shares[cuts[:, 0]], self.prune)

        return in_order(score, filter(len, parts), self.threads)

    def _cuts(self, first: int) -> tuple[Array, Array]:
        cuts = cuts_of(self.corpus, self.phrases, first, min(first + BLOCK, len(self.phrases)), self.limits)
        return cuts, side_keys(self.corpus, self.phrases, cuts, SOURCE)

    def _deal(self, first: int) -> tuple[Array, Array]:
        """A block's cuts, part after part, and where each part begins."""
        cuts, keys = self._cuts(first)
        sizes = np.bincount(cuts[:, 0] - first)
        self.shares[first : first + len(sizes)] = 1 / np.maximum(sizes, 1)
        if self.rule_filter is not None:
            kept = passed(self.rule_filter, keys)
            cuts, keys = cuts.compress(kept, axis=0), keys[kept]
        part = (keys >> 8 & self.parts - 1).astype(np.uint8)
        return cuts.take(np.argsort(part, kind="stable"), axis=0), starts_of(np.bincount(part, minlength=self.parts))

    def _left_out(self, targets: Numbering) -> Iterator[tuple[Array, Array]]:
        """The number and the share of each cut that the filter held back, but whose target side is in the grammar."""

        def count(first: int) -> tuple[Array, Array]:
            cuts, keys = self._cuts(first)
            cuts = cuts.compress(~passed(self.rule_filter, keys), axis=0)  # type: ignore[arg-type]
            numbers = found_in(targets.index, side_keys(self.corpus, self.phrases, cuts, TARGET))
            return numbers[numbers != ABSENT], self.shares[cuts[numbers != ABSENT, 0]]

        counting = in_order(count, self.blocks, self.threads)
        yield from progress(counting, label="Counting other rules", total=len(self.blocks))
