"""The steps of training that have something to report: tokens, links, the language model, rules, tuning."""

import logging
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from kugiri._core.files import as_path
from kugiri._core.kernels import Array
from kugiri._core.text import read_lines
from kugiri._core.tokenisers import language_name
from kugiri._core.words import lacks_spaces, pair_keys
from kugiri.cache import Cache, Checkpoint
from kugiri.errors import KugiriError
from kugiri.translation.aligner import Links, align, aligner_version
from kugiri.translation.alignment import diagonal, fitted, from_pharaoh, past_tags, with_english_tags
from kugiri.translation.japanese.preordering import learn_order, moved, new_places
from kugiri.translation.japanese.tagging import Source, Tag
from kugiri.translation.language_model import kneser_ney
from kugiri.translation.language_model.arpa import from_arpa, read_arpa
from kugiri.translation.language_model.ngrams import LanguageModel, NGrams
from kugiri.translation.rules.learning import learn_grammar
from kugiri.translation.rules.phrases import Corpus, aligned_corpus
from kugiri.translation.scope import Scope
from kugiri.translation.search.decoder import Decoder
from kugiri.translation.search.features import UNKNOWN_WORDS, default_weights
from kugiri.translation.sentences import Japanese, check_spaces, sources, words_of
from kugiri.translation.settings import TranslatorSettings
from kugiri.translation.threads import in_order
from kugiri.translation.tuning import Tuning, merits, tune
from kugiri.translation.vocabulary import Rows, Symbols, starts_of

Pair = tuple[Japanese, str]
Sentences = list[list[str]]
UNLISTED_SHARE = 0.05  # of running words; a language model of other text in the same spelling lacks fewer
JAPANESE_LETTER = re.compile("[ぁ-ヿ一-鿿]")
log = logging.getLogger("kugiri")


@dataclass
class Report:
    """What training did."""

    pairs: int = 0
    skipped: int = 0  # training pairs with an empty side
    rules: int = 0
    ngrams: list[int] = field(default_factory=list)  # how many of each order
    discounts: list[list[float]] = field(default_factory=list)
    dev_bleu: list[float] = field(default_factory=list)  # before tuning, then after each round
    dev_length: list[float] = field(default_factory=list)  # likewise, the output's length over the references'
    notes: list[str] = field(default_factory=list)  # whatever did not go the usual way; each is also logged

    def note(self, message: str) -> None:
        self.notes.append(message)
        log.warning(message)

    @property
    def tuned_bleu(self) -> float:
        """The development BLEU of the round that was kept."""
        return self.dev_bleu[int(np.argmax(merits(self.dev_bleu, self.dev_length or [1.0])))]

    def check_sides(self, source: Sentences, target: Sentences, settings: TranslatorSettings, kind: str) -> None:
        first, second = (sum(bool(JAPANESE_LETTER.search("".join(s))) for s in side) for side in (source, target))
        if (settings.source == "ja" and first < second) or (settings.target == "ja" and second < first):
            self.note(
                f"The sides of the {kind} pairs look swapped: Japanese script is on the wrong side. Give each pair as "
                f"({settings.source}, {settings.target}), or exchange the names of the columns."
            )

    def before_tuning(self) -> "Report":
        """Every note on tuning, and no other, speaks of the development pairs or their BLEU."""
        notes = [note for note in self.notes if "development" not in note]
        return replace(self, dev_bleu=[], dev_length=[], notes=notes)


def checked_pairs(pairs: Iterable[Pair], kind: str) -> list[Pair]:
    if isinstance(pairs, str) or not isinstance(pairs, Iterable):
        raise KugiriError(f"The {kind} pairs cannot be a {type(pairs).__name__}. Give a list of (source, target).")
    pairs = list(pairs)
    for number, pair in enumerate(pairs, start=1):
        if not isinstance(pair, (tuple, list, np.ndarray)) or len(pair) != 2:
            raise KugiriError(f"Item {number} of the {kind} pairs is not a pair. Give each as (source, target).")
    return pairs


def pair_tokens(
    pairs: Sequence[Pair], settings: TranslatorSettings, tokenized: bool, cache: Cache, kind: str
) -> tuple[list[Source], Sentences]:
    source_name, target_name = (f"The {language_name(it)} of" for it in (settings.source, settings.target))
    source, target = ([pair[side] for pair in pairs] for side in (0, 1))
    for language, texts, name in ((settings.source, source, source_name), (settings.target, target, target_name)):
        if tokenized and language == "ja":
            check_spaces(texts, f"{name} the {kind} pairs")
        elif language not in ("ja", "en") and lacks_spaces([text for text in texts if isinstance(text, str)]):
            raise KugiriError(
                f"{name} the {kind} pairs has no spaces between its words. If it is Japanese, give it the code ja. "
                "Otherwise split it, and set `tokenized`."
            )
    target_words = words_of(target, settings.target, tokenized, f"{target_name} {kind} pair")
    return sources(source, settings, tokenized, cache, f"{source_name} {kind} pair"), target_words


def _keys(pair: Pair) -> set[tuple[int, str]]:
    return pair_keys(side if isinstance(side, str) else " ".join(side.words) for side in pair)


def also_in_dev(pairs: Sequence[Pair], dev: Sequence[Pair]) -> set[int]:
    """The numbers of the pairs that share a sentence with `dev`, whatever its case, spaces and punctuation."""
    held_out = {key for pair in dev for key in _keys(pair)}
    return {number for number, pair in enumerate(pairs) if held_out and not held_out.isdisjoint(_keys(pair))}


def fingerprints(pairs: Sequence[Pair]) -> Array:
    """A number by which a model knows each pair again, or 0 for one without a word."""
    texts = ("\t".join(key for _, key in sorted(_keys(pair))) for pair in pairs)
    digests = (blake2b(text.encode(), digest_size=7).digest() if text else b"" for text in texts)
    return np.array([int.from_bytes(digest) for digest in digests], np.int64)


class Bitext(NamedTuple):
    """The training pairs as rules are learned from them: tagged or preordered, and without those that are empty."""

    source: Sentences
    target: Sentences
    links: list[Links]
    alignment: Rows  # the links of every pair that was given, over its own words, as i, j, i, j...
    order: Array  # the weights of `preordering`, if the settings ask for it


def aligned_bitext(
    marked: Sequence[Source],
    target: Sentences,
    given: str | Path | Sequence[str] | None,
    settings: TranslatorSettings,
    seed: int,
    cache: Cache,
    report: Report,
    held_out: Collection[int] = (),
) -> Bitext:
    """The pairs whose numbers are `held_out` keep their lines in the alignment, and nothing else."""
    source = [list(sentence.tokens) for sentence in marked]
    tagged = settings.tags and settings.tags_are_tokens
    whole = [i for i in range(len(source)) if source[i] and target[i]]
    if not whole:
        raise KugiriError("No training pair has words on both sides. Give sentences with their translations.")
    usable = [i for i in whole if i not in held_out]
    if not usable:
        raise KugiriError("Every training pair shares a sentence with the dev pairs. Tune on other pairs than these.")
    report.pairs = len(usable)
    report.skipped = len(source) - len(whole)
    if report.skipped:
        report.note(f"Skipped {report.skipped:,} of {len(source):,} training pairs, each empty on a side or too long.")
    if len(usable) < len(whole):
        taken = f"{len(whole) - len(usable):,} of {len(source):,}"
        report.note(f"Took {taken} pairs out of training, since each is tuned on, or shares a sentence with one.")
    report.check_sides(source, target, settings, "training")

    # The paper aligns the untagged corpus, so that the two systems differ in their tags alone.
    words = [[token for token in tokens if type(token) is not Tag] for tokens in source] if tagged else source
    links = word_links(words, target, usable, given, settings.aligner, seed, cache, report)
    for i in held_out:
        links[i] = []
    flat = np.fromiter(chain.from_iterable(chain.from_iterable(links)), np.int32)
    alignment, order = Rows(flat, 2 * starts_of(list(map(len, links)))), np.empty(0, np.float32)
    if tagged:
        links = list(map(past_tags, links, source))
    if settings.preorder:
        order = learn_order(marked, links)
        places = new_places(order, marked)
        source = [list(moved(*pair).tokens) for pair in zip(marked, places, strict=True)]
        links = [[(int(place[i]), j) for i, j in line] for place, line in zip(places, links, strict=True)]
    for i in usable if settings.english_tags else []:
        target[i], links[i] = with_english_tags(source[i], target[i], links[i])
    return Bitext(
        [source[i] for i in usable], [target[i] for i in usable], [links[i] for i in usable], alignment, order
    )


def learn_decoder(
    bitext: Bitext,
    language_model: str | Path | None,
    scope: Scope | None,
    settings: TranslatorSettings,
    threads: int | None,
    report: Report,
) -> Decoder:
    """It empties `bitext`, whose lists of a large corpus take as much memory as its rules."""
    source_words, target_words = (
        Symbols(chain.from_iterable(bitext.source)),
        Symbols(chain.from_iterable(bitext.target)),
    )
    target = target_words.encode_all(bitext.target)

    def learn_model() -> tuple[LanguageModel, Symbols]:
        if language_model is None:
            ngrams, words = estimate_ngrams(target, settings.order, report), target_words
        else:
            ngrams, words = read_ngrams(language_model, target_words, target, settings.english_tags, report)
        report.ngrams = np.bincount(ngrams.lengths())[1:].tolist()
        return LanguageModel.of(ngrams, len(words)), words

    def number_corpus() -> Corpus:
        corpus = aligned_corpus(source_words.encode_all(bitext.source), target, bitext.links, settings.free_tags)
        for sentences in bitext[:3]:
            sentences.clear()
        return corpus

    done: list[Any] = list(in_order(lambda step: step(), [learn_model, number_corpus], threads))
    (model, target_words), corpus = done
    grammar = learn_grammar(corpus, settings, threads, scope.rule_filter(source_words, settings) if scope else None)
    if grammar is None or not len(grammar.counts):
        raise KugiriError(
            f"No rule could be learned from {report.pairs:,} pairs{' for the sentences of only_for' * bool(scope)}. "
            "Give more pairs, an alignment with links in it, or a larger max_phrase."
        )
    report.rules = len(grammar.counts)
    return Decoder(source_words, target_words, grammar, model)


def estimate_ngrams(sentences: Rows, order: int, report: Report) -> NGrams:
    estimate = kneser_ney.estimate(sentences, order)
    report.discounts = [list(discounts) for discounts in estimate.discounts]
    if estimate.fell_back:
        report.note(
            "The target side is too small or too repetitive to estimate the language model's discounts of order "
            f"{', '.join(map(str, estimate.fell_back))}. Used {', '.join(map(str, kneser_ney.FALLBACK_DISCOUNTS))}."
        )
    return estimate.ngrams


def read_ngrams(
    path: str | Path, target_words: Symbols, sentences: Rows, tagged: bool, report: Report
) -> tuple[NGrams, Symbols]:
    ngrams, target_words = from_arpa(read_arpa(path), str(path), target_words, tagged)
    missing = 1 - np.isin(sentences.values, ngrams.word[ngrams.lengths() == 1]).mean()
    if missing > UNLISTED_SHARE:
        report.note(
            f"The language model lacks {missing:.0%} of the words of the target side. "
            "Check that both have the same letter case, and are split into words alike."
        )
    return ngrams, target_words


def word_links(
    words: Sentences,
    target: Sentences,
    usable: list[int],
    given: str | Path | Sequence[str] | None,
    aligner: str,
    seed: int,
    cache: Cache,
    report: Report,
) -> list[Links]:
    """The links of every pair, usable or not, so that a pair and its line never part."""
    if given is None:
        found = cache.call(
            align, [words[i] for i in usable], [target[i] for i in usable], aligner, seed, aligner_version()
        )
        if aligner_version().startswith("nltk"):
            report.note(f"Aligned with NLTK's IBM Model 2, which is slower and worse: {aligner} needs sil-thot.")
        if not any(found):
            report.note("The corpus is too small for the aligner to find any link. Linked the words in their order.")
            found = [diagonal(len(words[i]), len(target[i])) for i in usable]
        by_pair = dict(zip(usable, found, strict=True))
        return [by_pair.get(i, []) for i in range(len(words))]
    is_file = isinstance(given, str | Path) or not isinstance(given, Iterable)
    lines = fitted(read_lines(as_path(given)) if is_file else list(given), len(words))  # type: ignore[arg-type]
    return [from_pharaoh(line, i + 1, len(words[i]), len(target[i])) for i, line in enumerate(lines)]


def tuned_weights(
    decoder: Decoder,
    source: Sequence[Source],
    target: Sentences,
    settings: TranslatorSettings,
    seed: int,
    threads: int | None,
    cache: Cache,
    report: Report,
) -> dict[str, float]:
    usable = [i for i in range(len(source)) if source[i].tokens and target[i]]
    if skipped := len(source) - len(usable):
        report.note(f"Skipped {skipped:,} of {len(source):,} development pairs, each empty on a side or too long.")
    report.check_sides([list(sentence.tokens) for sentence in source], target, settings, "development")
    if not usable or not settings.tuning_rounds:
        return default_weights(settings)
    pairs = [(source[i], target[i]) for i in usable]
    tuning = cache.resumable(tune_decoder, _Learned(decoder, threads), pairs, settings, seed)
    report.dev_bleu = tuning.scores
    report.dev_length = tuning.lengths
    for message in tuning.remarks():
        report.note(message)
    return dict(zip(default_weights(settings), tuning.weights.tolist(), strict=True))


@dataclass(frozen=True)
class _Learned:
    """A decoder as the cache sees it: by what it learned, and not by its indexes or its threads."""

    decoder: Decoder = field(compare=False)
    threads: int | None = field(compare=False)
    learned: tuple[Any, ...] = field(init=False)

    def __post_init__(self) -> None:
        decoder = self.decoder
        learned = decoder.source_words.words, decoder.target_words.words, decoder.grammar, decoder.model.ngrams
        object.__setattr__(self, "learned", learned)


def tune_decoder(
    model: _Learned,
    pairs: list[tuple[Source, list[str]]],
    settings: TranslatorSettings,
    seed: int,
    checkpoint: Checkpoint,
) -> Tuning:
    sentences = [source for source, _ in pairs]
    weights = np.array([*default_weights(settings).values()])
    return tune(
        lambda tried: model.decoder.hypotheses(sentences, tried, settings, model.threads),
        [model.decoder.target_numbers(target, source.tokens) for source, target in pairs],
        weights,
        len(weights) + UNKNOWN_WORDS,
        settings.tuning_rounds,
        seed,
        checkpoint,
        settings.patience,
    )
