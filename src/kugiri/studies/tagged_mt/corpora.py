"""The corpora that the settings name, ready for `Translator`."""

from collections.abc import Sequence
from sys import intern
from typing import NamedTuple

from kugiri._core.fingerprint import fingerprint
from kugiri._core.text import read_lines
from kugiri._core.words import pair_keys
from kugiri.data.catalogue import catalogue
from kugiri.data.moses import with_moses_words
from kugiri.data.parallel import SAMPLE_FOLDER, pairs_by_line, parallel_files, read_parallel
from kugiri.data.parallel_splits import NamedPairs, all_keys, hold_out, split_kyoto, split_tatoeba
from kugiri.errors import KugiriError
from kugiri.evaluation import Run
from kugiri.evaluation.english_words import whole_words
from kugiri.evaluation.settings import NO_DATA
from kugiri.studies.tagged_mt.examples import stored_parses
from kugiri.studies.tagged_mt.folds import fold_slices
from kugiri.studies.tagged_mt.settings import (
    KYOTO,
    SAMPLE,
    SMALL_PARALLEL,
    TATOEBA,
    TEST_SIZES,
    TUNING_SETS,
    TaggedSettings,
)
from kugiri.translation import Parse, sentences
from kugiri.translation.alignment import fitted, from_pharaoh
from kugiri.translation.japanese.parsing import parser_version
from kugiri.translation.sentences import BadSentence, Japanese, words_of

SPLITS = ("dev", "test", "train")
DRAWN = ("dev", "test", "choice", "train")  # from Tatoeba and Kyoto, in an order that keeps `dev` alike at every size


class ParallelCorpus(NamedTuple):
    """Each split is pairs of a parse or spaced Japanese words, and spaced English words."""

    name: str
    digest: str  # stands for `train` and `alignment` in the cache's keys, which would be slow to hash at every step
    train: list[tuple[Japanese, str]]
    dev_sets: list[list[tuple[Japanese, str]]]  # Tatoeba and Kyoto have one for each tuning, and other data has one
    test: list[tuple[Japanese, str]]
    scored: list[tuple[Japanese, str]]  # `test` or, to choose among systems on, other development pairs
    alignment: list[str] | None = None
    overlap: int = 0  # test pairs that have a sentence in `train` or `dev`, as only the corpus that Moses saw can
    folds: int = 1

    def tunings(self, seed: int) -> range:
        """The seed of each fold's tuning."""
        return range(seed, seed + self.folds)

    def dev(self, tuning: int) -> list[tuple[Japanese, str]]:
        return self.dev_sets[(tuning - 1) % len(self.dev_sets)]


def kinds(settings: TaggedSettings) -> Sequence[str]:
    """One for each corpus."""
    return list(dict.fromkeys(settings.corpora)) if TATOEBA in (settings.train, settings.dev, settings.test) else [""]


def check_parser(settings: TaggedSettings) -> None:
    if {TATOEBA, KYOTO} & {settings.train, settings.dev, settings.test}:
        parser_version()


def read_corpus(run: Run[TaggedSettings], kind: str, *, parsed: bool, choosing: bool = False) -> ParallelCorpus:
    settings = run.settings
    splits = {}
    for split in SPLITS:
        name = getattr(settings, split) or (settings.train if _has_splits(settings.train) else None)
        if name and name != NO_DATA:
            splits[split] = _read(run, name, split, kind)
    if "train" not in splits:
        if "test" not in splits:
            raise KugiriError("There is nothing to test on. Set test, or train.")
        nothing = NamedPairs(NO_DATA, [], tokenized=True)
        return _prepared(run, {"train": nothing, "dev": nothing} | splits, None, parsed)
    source = splits["train"].name
    if settings.train in (TATOEBA, KYOTO):
        splits = {name: _as_raw(split) for name, split in splits.items()}
    if len(kinds(settings)) > 1 and (settings.test or settings.train) != TATOEBA:  # one test set, several corpora
        named = splits.get("test", splits["train"])
        named.name = f"{named.name}-{kind}"
    alignment = _read_alignment(run, splits["train"])
    sizes = {split: getattr(settings, f"{split}_size") for split in SPLITS}
    is_dev_drawn = (settings.dev or settings.train) in (TATOEBA, KYOTO)
    kept, repeats = hold_out(splits, sizes | {"dev": None} if is_dev_drawn else sizes)
    run.took_out(repeats, "pairs")
    run.training[source] = f"{len(kept):,} pairs"
    if choosing:
        source = settings.dev or settings.train
        splits["choice"] = _read(run, source, "choice", kind) if source in (TATOEBA, KYOTO) else splits["dev"]
    links = None if alignment is None else [alignment[i] for i in kept]
    return _prepared(run, splits, links, parsed, _sets_needed(settings) if is_dev_drawn else 1)


def _sets_needed(settings: TaggedSettings) -> int:
    """Tuning 1 has the first set, and so on round."""
    return 1 + max((seed - 1 + fold) % TUNING_SETS for seed in settings.seeds for fold in range(settings.folds))


def moses_corpus(run: Run[TaggedSettings]) -> ParallelCorpus:
    """Whole and as published, since Moses saw it so."""
    splits = {split: _read(run, run.settings.moses_corpus, split, "") for split in SPLITS}
    splits["train"].pairs = with_moses_words(splits["train"].pairs)
    run.training[run.settings.moses_corpus] = f"{len(splits['train'].pairs):,} pairs"
    return _prepared(run, splits, None, needs_parses=False)


def _as_raw(split: NamedPairs) -> NamedPairs:
    """A system would not know words that were cut in another way than those of its training data."""
    if not split.tokenized:
        return split
    pairs = [(japanese.replace(" ", ""), whole_words(english)) for japanese, english in split.pairs]
    return NamedPairs(split.name, pairs, tokenized=False)


def _has_splits(name: str) -> bool:
    return name == SAMPLE or name in catalogue()


def _read(run: Run[TaggedSettings], name: str, split: str, kind: str) -> NamedPairs:
    settings = run.settings
    if name == SAMPLE:
        return NamedPairs(name, read_parallel(SAMPLE_FOLDER / f"{split}.tsv"), tokenized=False)
    if name == SMALL_PARALLEL:
        return NamedPairs(name, read_parallel(run.data(name) / split), tokenized=True)
    if name in (TATOEBA, KYOTO):
        return _drawn(run, "long" if name == KYOTO else kind, split)
    if name in catalogue():
        raise KugiriError(f"{split} cannot be {name}. Give {TATOEBA}, {KYOTO}, {SMALL_PARALLEL}, {SAMPLE} or a path.")
    files = [run.data(file) for file in parallel_files(name)]
    found = NamedPairs(files[0].stem, read_parallel(name, settings.encoding), settings.tokenized)
    # Checked here, where a message can name the file, and before the slow steps.
    try:
        _words(found)
    except BadSentence as error:
        line = list(pairs_by_line(name, settings.encoding))[error.number - 1]
        raise KugiriError(f"{name}, line {line}: the {error.what} {error.fault}") from None
    if not any(all(pair) for pair in found.pairs):
        raise KugiriError(f"{name} has no pair with both a Japanese and an English side. Fill in both.")
    return found


def _drawn(run: Run[TaggedSettings], kind: str, split: str) -> NamedPairs:
    """A small run sets the whole test set aside too, so that it never learns or chooses on a full run's test pairs."""
    settings = run.settings
    full = TaggedSettings()
    # These are None where that split is a user's own, and so is not drawn here.
    dev = settings.dev_size or full.dev_size or 0
    train = settings.train_size or 1
    if kind == "long":
        name = "kyoto-long"
        dev = -(-dev // 2)
        test = min(settings.test_size, settings.long_test_size)
        sizes = [dev * TUNING_SETS, max(test, TEST_SIZES[kind]), settings.choice_size // 2]
        sets = run.cache.call(split_kyoto, run.files(KYOTO), [*sizes, min(train, settings.long_train_size)])
    else:
        name = f"tatoeba-{kind}"
        test = min(settings.test_size, TEST_SIZES[kind])
        sizes = [dev * TUNING_SETS, TEST_SIZES[kind], settings.choice_size, train]
        sets = run.cache.call(split_tatoeba, run.data(TATOEBA) / "SENTENCES", kind, sizes, parser_version())
    if not sets[-1]:
        raise KugiriError(f"dev_size, choice_size and test_size leave nothing of {name} to train on. Lower them.")
    wanted = {"dev": dev * _sets_needed(settings), "test": test}
    return NamedPairs(name, sets[DRAWN.index(split)][: wanted.get(split)], tokenized=False)


def _words(split: NamedPairs) -> tuple[list[list[str]], list[list[str]]]:
    english = words_of([pair[1] for pair in split.pairs], "en", split.tokenized, "English")
    return words_of(_japanese(split), "ja", split.tokenized, "Japanese"), english


def _japanese(split: NamedPairs) -> list[Japanese]:
    stored = {} if split.tokenized else stored_parses()
    return [stored.get(japanese, japanese) for japanese, _ in split.pairs]


def _read_alignment(run: Run[TaggedSettings], train: NamedPairs) -> list[str] | None:
    if run.settings.alignment is None:
        return None
    lines = fitted(read_lines(run.data(run.settings.alignment), run.settings.encoding), len(train.pairs))
    for number, (line, japanese, english) in enumerate(zip(lines, *_words(train), strict=True), start=1):
        from_pharaoh(line, number, len(japanese), len(english))
    return lines


def _spaced(sentences: Sequence[Japanese], tokenized: bool, what: str, version: str) -> list[str]:
    """Splitting a large corpus takes minutes. `version` is the parser's, for the cache to see."""
    return [" ".join(words) for words in words_of(sentences, "ja", tokenized, what)]


def _shared(parse: Parse) -> Parse:
    """With one string for each word, three corpora take a third of the memory."""
    return Parse(tuple(map(intern, parse.words)), tuple(map(intern, parse.pos)), parse.starts, parse.heads)


def _prepared(
    run: Run[TaggedSettings],
    splits: dict[str, NamedPairs],
    alignment: list[str] | None,
    needs_parses: bool,
    tuning_sets: int = 1,
) -> ParallelCorpus:
    ready = {}
    for name, split in splits.items():
        what = f"In {split.name}, pair"
        japanese = _japanese(split)
        if needs_parses:
            japanese = [*map(_shared, sentences.parsed(japanese, split.tokenized, run.cache, what))]
        else:
            raw = not split.tokenized and any(isinstance(sentence, str) for sentence in japanese)
            japanese = [*run.cache.call(_spaced, japanese, split.tokenized, what, parser_version() if raw else "")]
        english = words_of([pair[1] for pair in split.pairs], "en", split.tokenized, what)
        ready[name] = list(zip(japanese, map(" ".join, english), strict=True))
    seen = all_keys([*splits["train"].pairs, *splits["dev"].pairs])
    overlap = sum(not seen.isdisjoint(pair_keys(pair)) for pair in splits["test"].pairs)
    scored = ready.get("choice", ready["test"])
    return ParallelCorpus(
        name=splits["test"].name,
        digest=fingerprint([ready["train"], alignment]),
        train=ready["train"],
        dev_sets=[ready["dev"][part] for part in fold_slices(len(ready["dev"]), tuning_sets)],
        test=ready["test"],
        scored=scored,
        alignment=alignment,
        overlap=overlap,
        folds=min(run.settings.folds, len(scored)),
    )
