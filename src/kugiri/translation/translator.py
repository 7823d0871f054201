"""The front door: train, translate, save, load."""

import filecmp
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import chain
from numbers import Real
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from kugiri._core.files import as_path, replacing
from kugiri._core.kernels import Array
from kugiri._core.progress import progress
from kugiri._core.storage import is_free, loading, require, save_model
from kugiri._core.text import folded, normal_form
from kugiri._core.tokenisers import split_text
from kugiri._core.validation import as_list, check_names, check_range
from kugiri._core.words import lacks_spaces
from kugiri.cache import NO_CACHE, Cache, check_cache
from kugiri.errors import KugiriError
from kugiri.translation.alignment import to_pharaoh, with_words
from kugiri.translation.derivations import Translation
from kugiri.translation.japanese.cutting import Cutter
from kugiri.translation.japanese.preordering import WEIGHTS, in_english_order
from kugiri.translation.japanese.tagging import Source
from kugiri.translation.language_model.arpa import arpa_lines
from kugiri.translation.language_model.ngrams import score_sentence
from kugiri.translation.moses_files import escaped, moses_files
from kugiri.translation.rules.grammar import rule_lines
from kugiri.translation.saving import decoder_arrays, load_decoder, load_rows, named
from kugiri.translation.scope import Scope
from kugiri.translation.search.decoder import Decoder
from kugiri.translation.search.features import default_weights
from kugiri.translation.sentences import (
    UNSPLIT,
    BadSentence,
    Japanese,
    normalised,
    respaced,
    sources_to_translate,
    words_of,
)
from kugiri.translation.settings import MAX_WORDS, SEARCH_SETTINGS, TUNING_SETTINGS, TranslatorSettings
from kugiri.translation.training import (
    Pair,
    Report,
    aligned_bitext,
    also_in_dev,
    checked_pairs,
    fingerprints,
    learn_decoder,
    log,
    pair_tokens,
    tuned_weights,
)
from kugiri.translation.vocabulary import UNKNOWN, Rows
from kugiri.translation.writing import as_written, learn_capitals

UNKNOWN_SHOWN = 10
ONLY_FOR = "In only_for, sentence"
JOINED_MARK = re.compile("[ぁ-ゖ一-鿿][。、?!]")  # split text has a space there


@dataclass(eq=False, repr=False)
class Translator:
    """Hierarchical or phrase-based translation, from Japanese to English unless `source` and `target` say otherwise.

    For example::

        translator = Translator.train(pairs, dev=dev_pairs, tags=["NP", "VP"])
        translator.translate(["彼は駅へ行った。"])  # ['he went to the station .']
    """

    settings: TranslatorSettings
    tokenized: bool
    weights: dict[str, float]
    report: Report
    _decoder: Decoder
    _alignment: Rows  # each training pair's links, as i, j, i, j...
    _fingerprints: Array  # of each training pair; 0 if it was not learned from, or the model is too old to tell
    _order: Array  # the weights of `preordering`, if the settings ask for it
    _capitals: dict[str, str] = field(default_factory=dict)
    _scope: Scope | None = None

    @classmethod
    def train(
        cls,
        pairs: Iterable[Pair],
        dev: Iterable[Pair] = (),
        *,
        source: str = "ja",
        target: str = "en",
        tokenized: bool = False,
        alignment: str | Path | Sequence[str] | None = None,
        language_model: str | Path | None = None,
        only_for: Iterable[Japanese] | None = None,
        seed: int = 1,
        threads: int | None = None,
        cache: Cache = NO_CACHE,
        **settings: Any,
    ) -> "Translator":
        """Learn from (source, target) pairs, and tune the weights on `dev` if it is given.

        A pair that shares a sentence with `dev` is not learned from.
        `tokenized` says that spaces already mark the words of both sides. `alignment` is a Pharaoh file or its lines,
        one for each pair, over the untagged words. `language_model` is an ARPA file. `only_for` keeps just the rules
        that those sentences and `dev` can use, which gives the same translations in a fraction of the memory. The
        manual has the `settings`.
        """
        chosen = TranslatorSettings().but(source=source, target=target, **settings)
        check_cache(cache)
        check_range("seed", seed, 0, 2**31 - 1)
        check_range("threads", 1 if threads is None else threads, 1, 256)
        dev = checked_pairs(dev, "development")
        dev_source, dev_target = pair_tokens(dev, chosen, tokenized, cache, "development")
        wanted = normalised([] if only_for is None else as_list(only_for), ONLY_FOR)
        pairs = checked_pairs(pairs, "training")
        held_out = also_in_dev(pairs, dev)
        report = Report()
        bitext = aligned_bitext(
            *pair_tokens(pairs, chosen, tokenized, cache, "training"),
            alignment,
            chosen,
            int(seed),
            cache,
            report,
            held_out,
        )
        dev_source = list(in_english_order(bitext.order, dev_source))
        scope = None
        if only_for is not None:
            wanted += normalised([text for text, _ in dev], ONLY_FOR)
            known = set(chain.from_iterable(bitext.source))
            found = sources_to_translate(wanted, chosen, known, tokenized, cache, ONLY_FOR)
            scope = Scope.of([*dev_source, *in_english_order(bitext.order, found)], chosen)
        decoder = learn_decoder(bitext, language_model, scope, chosen, threads, report)
        weights = tuned_weights(decoder, dev_source, dev_target, chosen, int(seed), threads, cache, report)
        learned = [("", "") if number in held_out else pair for number, pair in enumerate(pairs)]
        capitals = {} if tokenized else learn_capitals((text for _, text in learned), chosen.target)
        parts = decoder, bitext.alignment, fingerprints(learned), bitext.order, capitals, scope
        return cls(chosen, tokenized, weights, report, *parts)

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

        A pair that it was trained on is left out. `settings` may change those of the search and of tuning.
        """
        chosen = self._with(settings, (*SEARCH_SETTINGS, *TUNING_SETTINGS), threads)
        check_cache(cache)
        check_range("seed", seed, 0, 2**31 - 1)
        dev = checked_pairs(dev, "development")
        source, target = pair_tokens(dev, chosen, self.tokenized, cache, "development")
        new = np.flatnonzero(~np.isin(fingerprints(dev), self._fingerprints[self._fingerprints != 0]))
        if not any(source[i].tokens and target[i] for i in new):
            raise KugiriError("There is no development pair to tune on. Give a few hundred that were not trained on.")
        report = self.report.before_tuning()
        if len(new) < len(dev):
            report.note(f"Left out {len(dev) - len(new):,} of {len(dev):,} development pairs, which were trained on.")
        source = list(self._in_scope(source, chosen))
        development = [source[i] for i in new], [target[i] for i in new]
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

    def _in_scope(self, marked: Sequence[Source], settings: TranslatorSettings) -> Sequence[Source]:
        ordered = in_english_order(self._order, marked)
        if self._scope:
            self._scope.check(ordered, settings)
        return ordered

    @cached_property
    def _cutter(self) -> Cutter:
        return Cutter(self._decoder.source_words, self._decoder.grammar.sources)

    def _sources(
        self, sentences: Iterable[Japanese], settings: TranslatorSettings, tokenized: bool | None, cache: Cache
    ) -> Sequence[Source]:
        given = normalised(as_list(sentences), "Sentence")
        is_split = self.tokenized if tokenized is None else tokenized
        if settings.source == "ja":
            given = [self._cut(text, number, tokenized) for number, text in enumerate(given, start=1)]
            is_split = is_split or self.tokenized
        known = self._decoder.source_words.numbers
        return self._in_scope(sources_to_translate(given, settings, known, is_split, cache, "Sentence"), settings)

    def _cut(self, text: Japanese, number: int, tokenized: bool | None) -> Japanese:
        """Raw Japanese is cut here for a model of split text, and is left to GiNZA for any other."""
        if not isinstance(text, str) or not (tokenized or self.tokenized):
            return text
        if tokenized:
            if self._is_unsplit(text):
                raise BadSentence("Sentence", number, UNSPLIT)
            return text
        is_raw = tokenized is not None or (not self._scope and self._is_unsplit(text))
        return respaced(text, self._cutter.cut) if is_raw else text

    def _is_unsplit(self, text: str) -> bool:
        words = text.split()
        unknown = self._decoder.source_words.encode(words).count(UNKNOWN)
        return unknown == len(words) and (lacks_spaces([text]) or bool(JOINED_MARK.search(text)))

    def translate(self, sentences: Iterable[Japanese], *, readable: bool = False, **options: Any) -> list[str]:
        """One line for each sentence. `options` are those of `n_best`.

        It is words with spaces between them, as BLEU wants, or with `readable` has capitals and ordinary spacing.
        Unknown words are copied, and named in the log.
        """
        found = [best for (best,) in self.n_best(sentences, 1, **options)]
        if unknown := list(dict.fromkeys(word for best in found for word in best.unknown)):
            more = f" and {len(unknown) - UNKNOWN_SHOWN:,} more" * (len(unknown) > UNKNOWN_SHOWN)
            log.warning(f"No rule translates {', '.join(unknown[:UNKNOWN_SHOWN])}{more}. Copied as they are.")
        return self.readable(best.text for best in found) if readable else [best.text for best in found]

    def readable(self, lines: Iterable[str]) -> list[str]:
        """Translations' texts with capitals, as far as the training text had them, and with ordinary spacing."""
        return as_written(as_list(lines), self._capitals, self.settings.target)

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

        Raw text is cut into words as the training text was. A model of split text takes a sentence with spaces as
        split, unless `tokenized` is false. `search` may change the settings of the search for this call.
        """
        settings = self._with(search, SEARCH_SETTINGS, threads)
        check_range("n", n, 1, 1000)
        check_cache(cache)
        sentences = as_list(sentences)
        tokens = self._sources(sentences, settings, tokenized, cache)
        weights = np.array([*self._checked_weights().values()])
        found = self._decoder.translations(tokens, weights, settings, n, threads)
        lists = progress(found, label="Translating", total=len(tokens), unit=" sentences")
        if settings.source == "ja":
            return list(lists)
        return [[self._respelt(it, str(text)) for it in own] for own, text in zip(lists, sentences, strict=True)]

    def _respelt(self, translation: Translation, sentence: str) -> Translation:
        """A known word is put in lower case, and may still find no rule. Its copy gets its capitals back."""
        copied = set(translation.unknown) - self._decoder.target_words.numbers.keys()
        words = split_text(normal_form(sentence), self.settings.source)
        written = {folded(word): word for word in words if folded(word) in copied}
        return replace(translation, text=" ".join(written.get(word, word) for word in translation.text.split()))

    def perplexity(self, sentences: Iterable[str]) -> float:
        """The language model's, on target sentences. Unknown words and each sentence's end count, as in KenLM."""
        words = words_of(as_list(sentences), self.settings.target, self.tokenized, "Sentence")
        if not words:
            raise KugiriError("There is no sentence to score. Give at least one.")
        rows = self._decoder.target_words.encode_all(words)
        total = sum(score_sentence(self._decoder.model, rows.row(i)) for i in range(len(words)))
        return float(np.exp(-total / (len(rows.values) + len(words))))

    def write_rules(self, path: str | Path, *, force: bool = False) -> None:
        """A line for each rule: `source ||| target ||| p(f|e) lex(f|e) p(e|f) lex(e|f) ||| count`.

        Like the other exports, it replaces a file with other contents only with `force`.
        """
        lines = rule_lines(self._decoder.grammar, self._decoder.source_words, self._decoder.target_words)
        _write({as_path(path): lines}, force)

    def write_alignment(self, path: str | Path, pairs: Iterable[Pair] | None = None, *, force: bool = False) -> None:
        """A Pharaoh file with a line for each pair that `train` was given, which is empty for one that it skipped.

        Given those `pairs` again, it writes each line as `source words ||| target words ||| links`.
        """
        rows = [self._alignment.row(i).reshape(-1, 2) for i in range(len(self._alignment.starts) - 1)]
        if pairs is None:
            lines: Iterable[str] = (to_pharaoh(row.tolist()) for row in rows)
        else:
            plain = TranslatorSettings(source=self.settings.source, target=self.settings.target)
            pairs = checked_pairs(pairs, "training")
            source, target = pair_tokens(pairs, plain, self.tokenized, NO_CACHE, "training")
            is_same = [own in (0, given) for own, given in zip(self._fingerprints, fingerprints(pairs), strict=False)]
            lines = with_words(rows, [sentence.tokens for sentence in source], target, is_same)
        _write({as_path(path): lines}, force)

    def write_arpa(self, path: str | Path, *, force: bool = False) -> None:
        _write({as_path(path): arpa_lines(self._decoder.model.ngrams, self._decoder.target_words)}, force)

    def write_moses(
        self,
        folder: str | Path,
        sentences: Iterable[Japanese] | None = None,
        *,
        tokenized: bool | None = None,
        force: bool = False,
    ) -> None:
        """The rules, the language model and `moses.ini`, for `moses -f FOLDER/moses.ini < FOLDER/input`.

        `input` has the `sentences` as the decoder takes them: cut, tagged or preordered, and escaped.
        """
        if self._scope and sentences is None:
            raise KugiriError("This translator has the rules of only_for alone. Give write_moses those sentences.")
        folder = as_path(folder).absolute()
        files = moses_files(self._decoder, self.settings, self._checked_weights(), folder)
        if sentences is not None:
            found = self._sources(sentences, self.settings, tokenized, NO_CACHE)
            files["input"] = (" ".join(map(escaped, source.tokens)) for source in found)
        _write({folder / name: lines for name, lines in files.items()}, force)

    def save(self, path: str | Path, *, force: bool = False) -> None:
        """One file of arrays and JSON. It replaces an earlier `Translator`, and any other file only with `force`."""
        if self._scope:
            raise KugiriError("This translator has the rules of only_for alone. To save one, train without only_for.")
        decoder = self._decoder
        meta = {
            "settings": self.settings.model_dump(),
            "tokenized": self.tokenized,
            "weights": self._checked_weights(),
            "report": asdict(self.report),
            "source_words": decoder.source_words.words,
            "target_words": decoder.target_words.words,
            "capitals": self._capitals,
            "sizes": [len(decoder.source_words.words), len(decoder.target_words.words)],
        }
        arrays = decoder_arrays(decoder) | named("alignment", self._alignment)
        arrays |= {"fingerprints": self._fingerprints, "order": self._order}
        save_model(path, "Translator", meta, arrays, force)

    @classmethod
    def load(cls, path: str | Path) -> "Translator":
        """A model that `save` wrote, in this release or an earlier one."""
        with loading(path, "Translator") as saved:
            settings = saved.settings(TranslatorSettings)
            report = saved.value("report", Report)
            weights = saved.value("weights", dict[str, Annotated[float, Field(ge=-1e100, le=1e100)]])
            require(weights.keys() == default_weights(settings).keys(), "weights")
            alignment = load_rows(saved, "alignment", None, range(2 * MAX_WORDS**2 + 1), range(MAX_WORDS))
            require(not (alignment.starts % 2).any(), "alignment_starts")
            order = saved.array("order", np.float32, (WEIGHTS if settings.preorder else 0,))
            decoder = load_decoder(saved, settings)
            capitals = saved.value("capitals", dict[str, str])
            known = saved.array("fingerprints", np.int64, (len(alignment.starts) - 1,), 0, 2**56)
            parts = decoder, alignment, known, order, capitals
            return cls(settings, saved.value("tokenized", bool), weights, report, *parts)


def _write(files: Mapping[Path, Iterable[str]], force: bool) -> None:
    """All of the files, or none. These formats have no room for a mark, so only an equal file is known to be ours."""
    with ExitStack() as drafts:
        for path, lines in files.items():
            draft = drafts.enter_context(replacing(path))
            with draft.open("w", encoding="utf-8", newline="\n") as file:
                file.writelines(f"{line}\n" for line in progress(lines, label=f"Writing {path.name}", unit=" lines"))
            if not (force or is_free(path) or filecmp.cmp(draft, path, shallow=False)):
                raise KugiriError(f"{path} holds something else. Choose another name, or pass force=True.")
