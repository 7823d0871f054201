"""`kugiri train`: from a user's file to a saved model."""

import logging
import warnings
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kugiri._core.files import explained, replacing, sha256
from kugiri._core.fingerprint import fingerprint
from kugiri._core.storage import is_free
from kugiri._core.text import read_lines, readable
from kugiri._core.tokenisers import language_name
from kugiri._core.validation import check_names, validated
from kugiri.cache import default_cache
from kugiri.cli.corpus import corpus_files, read_sentences
from kugiri.data.parallel import pairs_by_line, parallel_files
from kugiri.data.parallel_splits import HELD_OUT, all_keys, draw, shuffled
from kugiri.data.tables import MissingColumn
from kugiri.errors import KugiriError

if TYPE_CHECKING:
    from kugiri.senses import SenseModel
    from kugiri.translation import Translator

FEWEST_TO_TUNE = 50  # pairs
MOST_TO_TUNE = 500
FILE_SETTINGS = ("alignment", "language_model")  # what -p may set besides `threads` and the translator's settings
Pairs = list[tuple[str, str]]
log = logging.getLogger("kugiri")


@dataclass(frozen=True)
class Destination:
    """Where a model goes. Its archive's comment is a hash of the command and its files, by which a rerun knows it."""

    path: Path
    origin: bytes
    force: bool

    @classmethod
    def checked(cls, path: Path, inputs: Sequence[Path], options: Mapping[str, Any], force: bool) -> "Destination":
        """Before the work, so that a refusal costs nothing."""
        if path.exists() and any(path.samefile(file) for file in inputs):
            raise KugiriError(f"{path} is the training data, which the model would replace. Give --out another name.")
        spelt = sorted((name, str(value)) for name, value in options.items() if name != "threads")
        destination = cls(path, fingerprint([[sha256(readable(file)) for file in inputs], spelt]).encode(), force)
        destination.check()
        with explained(path):
            path.parent.mkdir(parents=True, exist_ok=True)
        return destination

    def check(self) -> None:
        if not (self.force or is_free(self.path) or self._holds_same_model()):
            raise KugiriError(
                f"{self.path} is there, and this command did not make it from these files and settings. "
                "Give --out another name, or add --force."
            )

    def _holds_same_model(self) -> bool:
        try:
            with zipfile.ZipFile(self.path) as archive:
                return archive.comment == self.origin
        except (zipfile.BadZipFile, OSError):
            return False

    def save(self, model: "SenseModel | Translator", **options: Any) -> None:
        with replacing(self.path) as draft:
            model.save(draft, **options)
            with zipfile.ZipFile(draft, "a") as archive:
                archive.comment = self.origin
            self.check()  # another run may have written there meanwhile


def train_senses(
    corpus: Path,
    out: Path,
    *,
    language: str,
    encoding: str,
    examples: bool,
    seed: int,
    force: bool,
    settings: dict[str, Any],
) -> None:
    from kugiri.senses import SenseModel
    from kugiri.senses.settings import SenseModelSettings

    check_names(settings, [*SenseModelSettings.model_fields, "examples"], "parameter")
    if not examples:
        settings.setdefault("examples", 0)
    files = corpus_files(corpus)
    destination = Destination.checked(out, files, {**settings, "seed": seed, "language": language}, force)
    sentences, _ = read_sentences(files, encoding)
    warnings.filterwarnings("ignore", ".* at λ = ")  # it is said below, without a line of our source
    model = SenseModel.train(sentences, language=language, seed=seed, **settings)
    if model.note():
        click.echo(model.note(), err=True)
    destination.save(model, examples=True)  # it has none that were not asked for
    words = len(model.lexicon.vocabulary.words)
    senses = len(model.lexicon.sense_counts)
    hint = " No word has a second sense: that takes more text, usually millions of words." if senses == words else ""
    source = f" from {len(files):,} files" if len(files) > 1 else ""
    click.echo(f"Learned {senses:,} senses of {words:,} words{source}.{hint} The model is {out}.", err=True)


def train_translator(
    name: Path,
    dev_name: Path | None,
    out: Path,
    *,
    source: str,
    target: str,
    encoding: str,
    tokenized: bool,
    seed: int,
    force: bool,
    settings: dict[str, Any],
) -> None:
    from kugiri.translation import Translator
    from kugiri.translation.alignment import fitted
    from kugiri.translation.settings import TranslatorSettings

    settings = {"source": source, "target": target, **settings}
    check_names(settings, [*TranslatorSettings.model_fields, *FILE_SETTINGS, "threads"], "parameter")
    files = {key: readable(str(settings.pop(key))) for key in FILE_SETTINGS if key in settings}
    chosen = validated(TranslatorSettings, {key: value for key, value in settings.items() if key != "threads"})
    languages = chosen.source, chosen.target
    if chosen.source == chosen.target:
        raise KugiriError(f"The source and the target are both {chosen.source}. Give both --source and --target.")
    inputs = [
        *parallel_files(name, languages),
        *(parallel_files(dev_name, languages) if dev_name else []),
        *files.values(),
    ]
    destination = Destination.checked(out, inputs, {**settings, "seed": seed, "tokenized": tokenized}, force)

    try:
        pairs, left_out = _usable_pairs(name, encoding, languages, tokenized)
    except MissingColumn as error:
        raise KugiriError(f"{error} If they hold other languages, give their codes as --source and --target.") from None
    dev, dev_left_out = _usable_pairs(dev_name, encoding, languages, tokenized) if dev_name else ([], set())
    if chosen.tuning_rounds and not dev_name:
        dev = _held_out(pairs)
    if "alignment" in files:
        lines = fitted(read_lines(files["alignment"], encoding), len(pairs))
        settings["alignment"] = ["" if number in left_out else line for number, line in enumerate(lines)]
    settings["language_model"] = files.get("language_model")
    translator = Translator.train(pairs, dev, tokenized=tokenized, seed=seed, cache=default_cache(), **settings)
    destination.save(translator)

    report = translator.report
    tuning = "It is not tuned."
    if report.dev_bleu:
        tuning = f"Tuning on {len(dev):,} others gave BLEU {report.tuned_bleu:.1f}."
    click.echo(f"Learned {report.rules:,} rules from {report.pairs:,} pairs. {tuning} The model is {out}.", err=True)
    if left_out or dev_left_out:
        raise KugiriError(f"The model lacks the pairs named above: {len(left_out) + len(dev_left_out):,} in all.")


def _usable_pairs(name: Path, encoding: str, languages: Sequence[str], tokenized: bool) -> tuple[Pairs, set[int]]:
    """The pairs, and the numbers of those that are too long. Each of these is named, and an empty one has its place."""
    from kugiri.translation.sentences import BadSentence, words_of
    from kugiri.translation.settings import MAX_WORDS

    pairs = []
    left_out = set()
    for number, (line, pair) in enumerate(pairs_by_line(name, encoding, languages).items()):
        try:
            for text, language in zip(pair, languages, strict=True):
                if len(text) > MAX_WORDS:
                    words_of([text], language, tokenized, language_name(language))
            pairs.append(pair)
        except BadSentence as error:
            log.warning(f"Left out {name}, line {line}: the {error.what} {error.fault}")
            pairs.append(("", ""))
            left_out.add(number)
    return pairs, left_out


def _held_out(pairs: Pairs) -> Pairs:
    """Pairs to tune on, if enough others share no sentence with them. `Translator.train` keeps them out of training."""
    order = shuffled(len(pairs))
    size = min(MOST_TO_TUNE, len(pairs) // HELD_OUT)
    dev = [pairs[i] for i in draw(pairs, (i for i in order if all(pairs[i])), size, set())]
    others = draw(pairs, iter(order), len(pairs), all_keys(dev))
    if len(dev) < FEWEST_TO_TUNE or len(others) < len(pairs) / 2:
        log.warning(f"There are too few different pairs to set {FEWEST_TO_TUNE} aside for tuning. Give more, or --dev.")
        return []
    return dev
