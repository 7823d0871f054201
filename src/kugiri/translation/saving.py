"""A decoder in a translator's file, and what its kernels take for granted."""

import numpy as np

from kugiri._core.kernels import Array
from kugiri._core.storage import Saved, require
from kugiri.translation.hashing import ABSENT
from kugiri.translation.language_model.ngrams import EMPTY, LanguageModel, NGrams
from kugiri.translation.rules.grammar import Grammar
from kugiri.translation.rules.reordering import ORIENTATIONS
from kugiri.translation.rules.scoring import SCORES
from kugiri.translation.rules.spelling import LONGEST
from kugiri.translation.search.decoder import Decoder
from kugiri.translation.settings import TranslatorSettings
from kugiri.translation.vocabulary import END, FIRST_GAP, SECOND_GAP, START, UNKNOWN, Rows, Symbols

ROUNDING = 1e-3  # how far above 0 the logarithm of a probability may lie


def named(name: str, part: Rows | NGrams) -> dict[str, Array]:
    return {f"{name}_{field}": array for field, array in part._asdict().items()}


def decoder_arrays(decoder: Decoder) -> dict[str, Array]:
    arrays = decoder.grammar._asdict()
    sides = named("sources", arrays.pop("sources")) | named("targets", arrays.pop("targets"))
    return arrays | sides | named("ngrams", decoder.model.ngrams)


def load_decoder(saved: Saved, settings: TranslatorSettings) -> Decoder:
    source_words, target_words = Symbols(saved.words("source_words")), Symbols(saved.words("target_words"))
    sizes = [len(source_words.words), len(target_words.words)]
    require(saved.meta["sizes"] == sizes, "source_words or target_words")
    grammar = _grammar(saved, len(source_words), len(target_words), settings.decoder == "phrase-based")
    decoder = Decoder(
        source_words, target_words, grammar, LanguageModel.of(_ngrams(saved, len(target_words)), len(target_words))
    )
    require(np.count_nonzero(decoder.index.slots != ABSENT) == len(grammar.first_rule) - 1, "sources_values")
    return decoder


def load_rows(saved: Saved, name: str, rows: int | None, lengths: range, values: range) -> Rows:
    starts = saved.starts(f"{name}_starts", rows, lengths[0], lengths[-1])
    return Rows(saved.array(f"{name}_values", np.int32, (starts[-1],), values[0], values[-1]), starts)


def _grammar(saved: Saved, source_words: int, target_words: int, phrase_based: bool) -> Grammar:
    first_rule = saved.starts("first_rule", None, 1)
    rules, lowest = first_rule[-1], 0 if phrase_based else SECOND_GAP
    sources = load_rows(saved, "sources", len(first_rule) - 1, range(1, LONGEST), range(lowest, source_words))
    targets = load_rows(saved, "targets", rules, range(1, LONGEST), range(lowest, target_words))
    gaps = []
    for name, (values, starts) in {"sources_values": sources, "targets_values": targets}.items():
        first, second = (np.add.reduceat(values == gap, starts[:-1], dtype=np.int8) for gap in (FIRST_GAP, SECOND_GAP))
        require(((second <= first) & (first <= 1)).all() and not ((values >= UNKNOWN) & (values <= END)).any(), name)
        gaps.append(first + second)
    require((gaps[0] < np.diff(sources.starts)).all(), "sources_values")
    require((np.repeat(gaps[0], np.diff(first_rule)) == gaps[1]).all(), "targets_values")
    return Grammar(
        sources,
        first_rule,
        targets,
        saved.array("scores", np.float32, (rules, len(SCORES)), high=ROUNDING),
        saved.array("counts", np.float32, (rules,), low=0),
        saved.array("orientations", np.float32, (rules, len(ORIENTATIONS) * phrase_based), high=ROUNDING),
    )


def _ngrams(saved: Saved, target_words: int) -> NGrams:
    word = saved.array("ngrams_word", np.int32, (None,), 0, target_words - 1)
    context, shorter = (saved.array(f"ngrams_{name}", np.int32, word.shape, 0) for name in ("context", "shorter"))
    require((np.maximum(context, shorter) < np.arange(len(word)).clip(1)).all(), "ngrams_context or ngrams_shorter")
    overlap = (word[shorter] == word) & (context[shorter] == shorter[context]) & (shorter != EMPTY)
    require(np.where(context == EMPTY, shorter == EMPTY, overlap).all(), "ngrams_shorter")
    earlier = context
    for _ in range(6):  # each pass doubles the reach, to 64 words
        earlier = earlier[earlier]
    keys = np.sort(context[1:].astype(np.int64) << 32 | word[1:])
    require(not earlier.any() and np.diff(keys).all() and keys[:3].tolist() == [UNKNOWN, START, END], "ngrams_word")
    logs = (saved.array(f"ngrams_log_{name}", np.float32, word.shape) for name in ("probability", "backoff"))
    return NGrams(context, word, shorter, *logs)
