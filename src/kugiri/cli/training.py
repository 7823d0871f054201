"""`kugiri train`: from a user's file to a saved model. Each returns a line on what it made."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from kugiri._core.files import explained
from kugiri._core.text import read_lines
from kugiri._core.validation import check_names, validated
from kugiri.cache import default_cache
from kugiri.data.corpora import SENTENCE_END
from kugiri.data.parallel import lines_of_pairs, parallel_files, read_parallel
from kugiri.data.parallel_splits import HELD_OUT, all_keys, draw, shuffled
from kugiri.errors import KugiriError

FEWEST_TO_TUNE, MOST_TO_TUNE = 50, 500  # pairs
OF_TRAINING = ("threads", "language_model")  # what -p may set besides the settings
Pairs = list[tuple[str, str]]
log = logging.getLogger("kugiri")


def _check_out(out: Path, inputs: Sequence[Path]) -> None:
    """Before the work, and not after it."""
    if out.exists() and any(out.samefile(file) for file in inputs):
        raise KugiriError(f"{out} is the training data, which the model would replace. Give --out another name.")
    with explained(out):
        out.parent.mkdir(parents=True, exist_ok=True)


def train_senses(corpus: Path, out: Path, encoding: str, seed: int, settings: Mapping[str, Any]) -> str:
    from kugiri.senses import SenseModel
    from kugiri.senses.settings import SenseModelSettings

    check_names(settings, [*SenseModelSettings.model_fields, "examples"], "parameter")
    _check_out(out, [corpus])
    sentences = [sentence for line in read_lines(corpus, encoding) for sentence in SENTENCE_END.split(line)]
    model = SenseModel.train(sentences, seed=seed, **{"method": "improved", **settings})
    model.save(out)
    words, senses = len(model.lexicon.vocabulary.words), len(model.lexicon.sense_counts)
    hint = " No word has a second sense: that takes more text, usually millions of words." * (senses == words)
    return f"Learned {senses:,} senses of {words:,} words.{hint} The model is {out}."


def train_translator(
    name: Path, dev_name: Path | None, out: Path, encoding: str, tokenized: bool, seed: int, settings: Mapping[str, Any]
) -> str:
    from kugiri.translation import Translator
    from kugiri.translation.settings import TranslatorSettings

    chosen = validated(TranslatorSettings, {key: value for key, value in settings.items() if key not in OF_TRAINING})
    _check_out(out, [file for given in (name, dev_name) if given for file in parallel_files(given)])
    pairs = _usable_pairs(name, encoding, tokenized)
    if dev_name:
        dev = _usable_pairs(dev_name, encoding, tokenized)
    else:
        pairs, dev = _held_out(pairs) if chosen.tuning_rounds else (pairs, [])
    translator = Translator.train(pairs, dev, tokenized=tokenized, seed=seed, cache=default_cache(), **settings)
    translator.save(out)
    report = translator.report
    tuning = (
        f"Tuning on {len(dev):,} others gave BLEU {max(report.dev_bleu):.1f}."
        if report.dev_bleu
        else "It is not tuned."
    )
    return f"Learned {report.rules:,} rules from {report.pairs:,} pairs. {tuning} The model is {out}."


def _usable_pairs(name: Path, encoding: str, tokenized: bool) -> Pairs:
    """A pair that is too long is named and left out."""
    from kugiri.translation.sentences import BadSentence, english_words, japanese_words
    from kugiri.translation.settings import MAX_WORDS

    usable, faults = [], {}
    for number, (japanese, english) in enumerate(read_parallel(name, encoding)):
        try:
            if max(len(japanese), len(english)) > MAX_WORDS:
                english_words([english], tokenized, "English")
                japanese_words([japanese], tokenized, "Japanese")
            usable.append((japanese, english))
        except BadSentence as error:
            faults[number] = f"the {error.what} {error.fault}"
    lines = lines_of_pairs(name, encoding) if faults else []  # it reads the file again
    for number, fault in faults.items():
        log.warning(f"Left out {name}, line {lines[number]}: {fault}")
    return usable


def _held_out(pairs: Pairs) -> tuple[Pairs, Pairs]:
    """Those to train on, and those to tune on, which share no sentence."""
    size, order = min(MOST_TO_TUNE, len(pairs) // HELD_OUT), shuffled(len(pairs))
    dev = [pairs[i] for i in draw(pairs, (i for i in order if all(pairs[i])), size, set())]
    train = [pairs[i] for i in draw(pairs, iter(order), len(pairs), all_keys(dev))]
    if len(dev) < FEWEST_TO_TUNE or len(train) < len(pairs) / 2:
        log.warning(f"There are too few different pairs to set {FEWEST_TO_TUNE} aside for tuning. Give more, or --dev.")
        return pairs, []
    return train, dev
