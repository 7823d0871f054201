"""The front door: train, translate, save, load."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from numbers import Real
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from kugiri._core.files import replacing
from kugiri._core.kernels import Array
from kugiri._core.progress import progress
from kugiri._core.storage import loading, require, save_model
from kugiri._core.validation import as_list, check_names, check_range
from kugiri.cache import NO_CACHE, Cache, check_cache
from kugiri.errors import KugiriError
from kugiri.translation.alignment import past_tags, to_pharaoh, with_english_tags
from kugiri.translation.japanese.preordering import WEIGHTS, in_english_order, learn_order, moved, new_places
from kugiri.translation.language_model.arpa import arpa_lines
from kugiri.translation.language_model.ngrams import LanguageModel, score_sentence
from kugiri.translation.rules.grammar import learn_grammar, rule_lines
from kugiri.translation.rules.phrases import aligned_corpus
from kugiri.translation.saving import decoder_arrays, load_decoder, load_rows, named
from kugiri.translation.search.decoder import Decoder, Translation
from kugiri.translation.search.features import default_weights
from kugiri.translation.sentences import Japanese, english_words, sources
from kugiri.translation.settings import MAX_WORDS, SEARCH_SETTINGS, TranslatorSettings
from kugiri.translation.training import (
    Pair,
    Report,
    estimate_ngrams,
    log,
    pair_tokens,
    read_ngrams,
    tuned_weights,
    word_links,
)
from kugiri.translation.vocabulary import UNKNOWN, Rows, Symbols

NO_ORDER = np.empty(0, np.float32)
LONG_WORD = 5  # characters


@dataclass(eq=False, repr=False)
class Translator:
    """Hierarchical or phrase-based translation from Japanese to English, with or without phrase marks.

    >>> translator = Translator.train(pairs, dev=dev_pairs, tags=["NP", "VP"])
    >>> translator.translate(["彼は駅へ行った。"])
    ['he went to the station .']
    """

    settings: TranslatorSettings
    tokenized: bool
    weights: dict[str, float]
    report: Report
    _decoder: Decoder
    _alignment: Rows  # each training pair's links, as i, j, i, j...
    _order: Array  # the weights of `preordering`, if the settings ask for it

    @classmethod
    def train(
        cls,
        pairs: Iterable[Pair],
        dev: Iterable[Pair] = (),
        *,
        tokenized: bool = False,
        alignment: str | Path | Sequence[str] | None = None,
        language_model: str | Path | None = None,
        seed: int = 1,
        threads: int | None = None,
        cache: Cache = NO_CACHE,
        **settings: Any,
    ) -> "Translator":
        """Learn from (Japanese, English) pairs, and tune the weights on `dev` if it is given.

        `tokenized` says that spaces already mark the words of both sides. `alignment` is a Pharaoh file or its lines,
        one for each pair, over the untagged words. `language_model` is an ARPA file. The manual has the `settings`.
        """
        chosen = TranslatorSettings().but(**settings)
        check_cache(cache)
        check_range("seed", seed, 0, 2**31 - 1)
        check_range("threads", 1 if threads is None else threads, 1, 256)
        dev_source, dev_target = pair_tokens(dev, chosen, tokenized, cache, "development")
        marked, target = pair_tokens(pairs, chosen, tokenized, cache, "training")
        source = [list(sentence.tokens) for sentence in marked]
        usable = [i for i in range(len(source)) if source[i] and target[i]]
        if not usable:
            raise KugiriError("No training pair has words on both sides. Give pairs of Japanese and English sentences.")
        report = Report(pairs=len(usable), skipped=len(source) - len(usable))
        if report.skipped:
            report.note(f"Skipped {report.skipped:,} of {len(source):,} training pairs, which have an empty side.")
        report.check_sides(source, target, "training")

        japanese = Symbols(token for i in usable for token in source[i])
        english = Symbols(word for i in usable for word in target[i])
        # The paper aligns the untagged corpus, so that the two systems differ in their tags alone.
        links = word_links(source, target, usable, alignment, chosen.aligner, int(seed), cache, report)
        shifted = {i: past_tags(links[i], source[i]) for i in usable}
        order = learn_order(marked, links) if chosen.preorder else NO_ORDER
        if chosen.preorder:
            places = new_places(order, marked)
            source = [list(moved(*pair).tokens) for pair in zip(marked, places, strict=True)]
            shifted = {i: [(int(places[i][here]), there) for here, there in links[i]] for i in usable}
        for i in usable if chosen.english_tags else []:
            target[i], shifted[i] = with_english_tags(source[i], target[i], shifted[i])
        target_rows = english.encode_all(target[i] for i in usable)
        if language_model is None:
            ngrams = estimate_ngrams(target_rows, chosen.order, report)
        else:
            ngrams, english = read_ngrams(language_model, english, target_rows, chosen.english_tags, report)
        report.ngrams = np.bincount(ngrams.lengths())[1:].tolist()

        source_rows = japanese.encode_all(source[i] for i in usable)
        corpus = aligned_corpus(source_rows, target_rows, list(shifted.values()), chosen.free_tags)
        grammar = learn_grammar(corpus, chosen, threads)
        report.rules = len(grammar.counts)
        if not report.rules:
            raise KugiriError(
                f"No rule could be learned from {report.pairs:,} pairs. "
                "Give more pairs, an alignment with links in it, or a larger max_phrase."
            )

        decoder = Decoder(japanese, english, grammar, LanguageModel.of(ngrams, len(english)))
        development = in_english_order(order, dev_source), dev_target
        weights = tuned_weights(decoder, *development, chosen, int(seed), threads, cache, report)
        flat = Rows.of([[position for link in line for position in link] for line in links])
        return cls(chosen, tokenized, weights, report, decoder, flat, order)

    def tuned(
        self,
        dev: Iterable[Pair],
        *,
        seed: int = 1,
        threads: int | None = None,
        cache: Cache = NO_CACHE,
        **settings: int,
    ) -> "Translator":
        """A translator with the same rules, tuned on `dev` from the default weights. This one stays as it is.

        `settings` may change those of the search and of tuning.
        """
        chosen = self._with(settings, (*SEARCH_SETTINGS, "tuning_rounds", "n_best"), threads)
        check_cache(cache)
        check_range("seed", seed, 0, 2**31 - 1)
        source, target = pair_tokens(dev, chosen, self.tokenized, cache, "development")
        development = in_english_order(self._order, source), target
        if not source:
            raise KugiriError("There is no development pair to tune on. Give a few hundred.")
        report = self.report.before_tuning()
        weights = tuned_weights(self._decoder, *development, chosen, int(seed), threads, cache, report)
        return replace(self, settings=chosen, weights=weights, report=report)

    def _with(self, changes: dict[str, int], allowed: Sequence[str], threads: int | None) -> TranslatorSettings:
        if unknown := changes.keys() - allowed:
            raise KugiriError(f"{min(unknown)} cannot be set after training. These can: {', '.join(allowed)}.")
        check_range("threads", 1 if threads is None else threads, 1, 256)
        return self.settings.but(**changes)

    def _checked_weights(self) -> dict[str, float]:
        """In the order of the features. A user may have edited them."""
        names = default_weights(self.settings)
        check_names(self.weights, names, "weight")
        for name in names:
            if not isinstance(weight := self.weights.get(name), Real) or not math.isfinite(weight):
                raise KugiriError(f'The weight "{name}" cannot be {weight!r}. Give a finite number.')
        return {name: float(self.weights[name]) for name in names}

    def translate(self, sentences: Iterable[Japanese], **options: Any) -> list[str]:
        """One line of English for each sentence. `options` are those of `n_best`."""
        return [best.text for (best,) in self.n_best(sentences, 1, **options)]

    def n_best(
        self,
        sentences: Iterable[Japanese],
        n: int = 10,
        *,
        tokenized: bool | None = None,
        threads: int | None = None,
        cache: Cache = NO_CACHE,
        **search: int,
    ) -> list[list[Translation]]:
        """Up to `n` different translations of each sentence, best first, with their features and derivations.

        `tokenized` is as in training unless given. `search` may change the settings of the search for this call.
        """
        settings = self._with(search, SEARCH_SETTINGS, threads)
        check_range("n", n, 1, 1000)
        check_cache(cache)
        tokenized = self.tokenized if tokenized is None else tokenized
        tokens = in_english_order(self._order, sources(as_list(sentences), settings, tokenized, cache, "Sentence"))
        weights = np.array([*self._checked_weights().values()])
        if tokenized and any(_unsplit(source.tokens, self._decoder.japanese) for source in tokens):
            log.warning("A sentence is one long unknown word. For Japanese without spaces, pass tokenized=False.")
        found = self._decoder.translations(tokens, weights, settings, n, threads)
        return list(progress(found, label="Translating", total=len(tokens), unit=" sentences"))

    def perplexity(self, sentences: Iterable[str]) -> float:
        """The language model's, on English sentences. Unknown words and each sentence's end count, as in KenLM."""
        words = english_words(as_list(sentences), self.tokenized, "Sentence")
        if not words:
            raise KugiriError("There is no sentence to score. Give at least one.")
        rows = self._decoder.english.encode_all(words)
        total = sum(score_sentence(self._decoder.model, rows.row(i)) for i in range(len(words)))
        return float(np.exp(-total / (len(rows.values) + len(words))))

    def write_rules(self, path: str | Path) -> None:
        """A line for each rule: `source ||| target ||| p(f|e) lex(f|e) p(e|f) lex(e|f) ||| count`."""
        lines = rule_lines(self._decoder.grammar, self._decoder.japanese, self._decoder.english)
        _write(path, progress(lines, label="Writing rules", total=self.report.rules, unit=" rules"))

    def write_alignment(self, path: str | Path) -> None:
        """A Pharaoh file with a line for each pair that `train` was given, which is empty for one that it skipped."""
        rows = map(self._alignment.row, range(len(self._alignment.starts) - 1))
        _write(path, (to_pharaoh(row.reshape(-1, 2).tolist()) for row in rows))

    def write_arpa(self, path: str | Path) -> None:
        _write(path, arpa_lines(self._decoder.model.ngrams, self._decoder.english))

    def save(self, path: str | Path) -> None:
        decoder = self._decoder
        meta = {
            "settings": self.settings.model_dump(),
            "tokenized": self.tokenized,
            "weights": self._checked_weights(),
            "report": asdict(self.report),
            "japanese": decoder.japanese.words,
            "english": decoder.english.words,
            "sizes": [len(decoder.japanese.words), len(decoder.english.words)],
        }
        arrays = decoder_arrays(decoder) | named("alignment", self._alignment) | {"order": self._order}
        save_model(path, "Translator", meta, arrays)

    @classmethod
    def load(cls, path: str | Path) -> "Translator":
        with loading(path, "Translator") as saved:
            settings, report = saved.settings(TranslatorSettings), saved.value("report", Report)
            weights = saved.value("weights", dict[str, Annotated[float, Field(ge=-1e100, le=1e100)]])
            require(weights.keys() == default_weights(settings).keys(), "weights")
            alignment = load_rows(saved, "alignment", None, range(2 * MAX_WORDS**2 + 1), range(MAX_WORDS))
            require(not (alignment.starts % 2).any(), "alignment_starts")
            order = saved.array("order", np.float32, (WEIGHTS if settings.preorder else 0,))
            decoder = load_decoder(saved, settings)
            return cls(settings, saved.value("tokenized", bool), weights, report, decoder, alignment, order)


def _unsplit(tokens: Sequence[str], japanese: Symbols) -> bool:
    return len(tokens) == 1 and len(tokens[0]) >= LONG_WORD and japanese.encode(tokens)[0] == UNKNOWN


def _write(path: str | Path, lines: Iterable[str]) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)
