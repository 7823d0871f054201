"""Both decoders: tokens in, translations with their derivations out.

Sentences are shared among threads. Each is searched on its own, so its result depends neither on the number of
threads nor on the other sentences.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from kugiri._core.kernels import Array
from kugiri.translation.derivations import Step, Translation
from kugiri.translation.hashing import ABSENT, Numbering
from kugiri.translation.japanese.tagging import Source, Tag
from kugiri.translation.language_model.ngrams import LanguageModel, empty_seams
from kugiri.translation.rules.extraction import Limits
from kugiri.translation.rules.grammar import Grammar
from kugiri.translation.rules.scoring import SCORES
from kugiri.translation.search.chart import fill_chart
from kugiri.translation.search.features import LANGUAGE_MODEL, OWN, UNKNOWN_WORDS, default_weights
from kugiri.translation.search.forest import Search
from kugiri.translation.search.k_best import SPARE_PER_TRANSLATION, Hypotheses, best_translations
from kugiri.translation.search.marks import mark_features, span_bonuses, span_traits
from kugiri.translation.search.matching import CELL, GROUP, index_sources, match, span_of, with_glue
from kugiri.translation.search.options import BEGIN, BUILT_IN, COPIED, Options, choose_options, option_features
from kugiri.translation.search.stacks import Counted, fill_stacks, option_orientations, reordering_features
from kugiri.translation.settings import TranslatorSettings
from kugiri.translation.threads import in_order
from kugiri.translation.vocabulary import UNKNOWN, Rows, Symbols

BATCH = 500  # sentences that share one table of options
Result = TypeVar("Result")


class _Searched(NamedTuple):
    tokens: Sequence[str]
    options: Options
    items: Array
    hypotheses: Hypotheses
    features: Array  # a row for each hypothesis


class Decoder:
    def __init__(self, source_words: Symbols, target_words: Symbols, grammar: Grammar, model: LanguageModel) -> None:
        self.source_words, self.target_words, self.grammar, self.model = source_words, target_words, grammar, model
        self.index = index_sources(grammar.sources)
        self._estimates = np.zeros(len(grammar.counts), np.float32)

    def translations(
        self, sentences: Sequence[Source], weights: Array, settings: TranslatorSettings, count: int, threads: int | None
    ) -> Iterator[list[Translation]]:
        names = list(default_weights(settings))
        return self._decode(sentences, weights, settings, count, threads, lambda done: self._translations(done, names))

    def hypotheses(
        self, sentences: Sequence[Source], weights: Array, settings: TranslatorSettings, threads: int | None
    ) -> Iterator[tuple[Rows, Array]]:
        """For tuning: each sentence's n-best list as words, numbered as by `target_numbers`, and features."""
        return self._decode(
            sentences, weights, settings, settings.n_best, threads, lambda done: (done.hypotheses.words, done.features)
        )

    def target_numbers(self, words: Sequence[str], tokens: Sequence[str]) -> Array:
        """An unknown word that could be copied from `tokens` gets a number past the vocabulary's."""
        places = {token: len(self.target_words) + i for i, token in enumerate(tokens) if not isinstance(token, Tag)}
        numbers = zip(words, self.target_words.encode(words), strict=True)
        return np.array([places.get(word, UNKNOWN) if n == UNKNOWN else n for word, n in numbers], np.int64)

    def _decode(
        self,
        sentences: Sequence[Source],
        weights: Array,
        settings: TranslatorSettings,
        count: int,
        threads: int | None,
        read: Callable[[_Searched], Result],
    ) -> Iterator[Result]:
        limits, phrase_based = Limits.of(settings), settings.decoder == "phrase-based"

        def edges_of(sentence: Source) -> Array:
            numbers = np.array(self.source_words.encode(sentence.tokens), np.int32)
            edges = match(self.index, numbers, settings.reach, limits)
            return edges if phrase_based else with_glue(edges, len(numbers))

        def search(task: tuple[Source, Array, Options, Array]) -> Result:
            return read(self._search(*task, weights, settings, count))

        for first in range(0, len(sentences), BATCH):
            batch = sentences[first : first + BATCH]
            graphs = list(in_order(edges_of, batch, threads))
            options = self._options(graphs, weights, settings)
            turns = np.empty((0, 0))
            if phrase_based:
                turns = option_orientations(self.grammar, options, np.arange(len(options.rule)))
                turns *= weights[OWN + 1 : UNKNOWN_WORDS]
            yield from in_order(search, [(*pair, options, turns) for pair in zip(batch, graphs, strict=True)], threads)

    def _options(self, graphs: Sequence[Array], weights: Array, settings: TranslatorSettings) -> Options:
        """The options of the groups that these edges use. The edges are renumbered to match."""
        groups = Numbering()
        groups.add(np.arange(BUILT_IN))
        for edges in graphs:
            edges[:, GROUP] = groups.add(edges[:, GROUP])
        sources = groups.index.keys[BUILT_IN : groups.size] - BUILT_IN
        return choose_options(self.grammar, self.model, self._estimates, sources, weights, settings.rule_limit)

    def _search(
        self,
        source: Source,
        edges: Array,
        options: Options,
        turns: Array,
        weights: Array,
        settings: TranslatorSettings,
        count: int,
    ) -> _Searched:
        tokens, spare, phrase_based = source.tokens, SPARE_PER_TRANSLATION * (count - 1), len(turns) > 0
        seams = empty_seams(len(tokens) * 10 * (settings.stack if phrase_based else 2 * settings.pop_limit))
        search = Search(self.model, seams, weights[LANGUAGE_MODEL], options, edges, self.target_numbers(tokens, tokens))
        if phrase_based:
            places = Counted.of(np.array(self.source_words.encode(tokens), np.int32), settings)
            forest = fill_stacks(search, places, turns, weights, settings, spare)
        elif settings.soft_tags:
            traits = span_traits(source.phrases, len(tokens), edges[-1, CELL] + 1)
            bonuses = span_bonuses(traits, weights[OWN + 1 : UNKNOWN_WORDS])
            forest = fill_chart(search, bonuses, settings.pop_limit, spare)
        else:
            forest = fill_chart(search, np.zeros((0, 0)), settings.pop_limit, spare)
        best = best_translations(search, forest, count)

        used, uses = np.unique(best.items.values, return_inverse=True)
        items = forest.items[used]
        features = option_features(self.grammar, options, items["option"], len(weights))
        features[:, LANGUAGE_MODEL] = items["language_model"]
        if phrase_based:
            features[:, OWN:UNKNOWN_WORDS] = reordering_features(self.grammar, options, forest.items, used, places)
        elif settings.soft_tags:
            gaps = np.column_stack([items["first"], items["second"]])
            filling = traits[forest.items["cell"][gaps] * (gaps != ABSENT)] * (gaps != ABSENT)[..., None]
            features[:, OWN + 1 : UNKNOWN_WORDS] = mark_features(filling, options.roles[items["option"]])
        return _Searched(tokens, options, forest.items, best, np.add.reduceat(features[uses], best.items.starts[:-1]))

    def _translations(self, searched: _Searched, names: Sequence[str]) -> list[Translation]:
        tokens, _, items, best, features = searched
        known = len(self.target_words)
        found = []
        for i, top in enumerate(best.items.values[best.items.starts[:-1]]):
            pieces, joined = [], items[items[top]["first"]]
            while joined["option"] != BEGIN:
                pieces.append(self._step(searched, joined["second"]))
                joined = items[joined["first"]]
            words = [
                self.target_words.tokens[n] if n < known else tokens[n - known] for n in best.words.row(i).tolist()
            ]
            values = dict(zip(names, features[i].tolist(), strict=True))
            score = float(items[top]["score"])
            found.append(Translation(" ".join(words), score, values, tuple(pieces[::-1]), tuple(tokens)))
        return found

    def _step(self, searched: _Searched, number: int) -> Step:
        item, tokens = searched.items[number], searched.tokens
        start, end = span_of.py_func(int(item["cell"]), len(tokens))
        gaps = tuple(self._step(searched, filler) for filler in (item["first"], item["second"]) if filler != ABSENT)
        source: list[str | int] = list(tokens[start:end])
        for which, gap in reversed(list(enumerate(gaps, start=1))):
            source[gap.start - start : gap.end - start] = [which]
        target = tuple(
            tokens[start] if symbol == COPIED else -symbol if symbol < 0 else self.target_words.tokens[symbol]
            for symbol in searched.options.targets.row(item["option"]).tolist()
        )
        rule = searched.options.rule[item["option"]]
        scores = {} if rule == ABSENT else dict(zip(SCORES, np.exp(self.grammar.scores[rule]).tolist(), strict=True))
        return Step(tuple(source), target, start, end, gaps, bool(scores), scores)
