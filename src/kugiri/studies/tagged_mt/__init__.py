"""The chapter on phrase tags in statistical machine translation."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from kugiri.cache import NO_CACHE
from kugiri.evaluation import Design, Experiment, Run
from kugiri.studies.tagged_mt import experiments, german, moses_programs, neural, sheet, systems, through_moses
from kugiri.studies.tagged_mt import settings as fixed
from kugiri.studies.tagged_mt.claims import CLAIMS
from kugiri.studies.tagged_mt.corpora import SPLITS, check_parser, kinds, moses_corpus
from kugiri.studies.tagged_mt.settings import BOOKKEEPING, CONTROLS, MAIN, MOSES_PHRASES, UNTAGGED, TaggedSettings
from kugiri.studies.tagged_mt.sheet import export_sheet
from kugiri.studies.tagged_mt.systems import entering
from kugiri.studies.tagged_mt.task import TranslationTask
from kugiri.translation.settings import ModelSettings

__all__ = ["export_sheet"]

SPLITTING = ("corpora", "tokenized", "folds", *(name for name in TaggedSettings.model_fields if name.endswith("_size")))


def _experiment(
    enter: Callable[..., None],
    *,
    analyse: Any = experiments.reports,
    corpora: Sequence[str] = (),
    folds: int = 1,
    tests: int = 10_000,
    tunings: int | None = None,
    reads: tuple[str, ...] = (),
    choosing: bool = False,
    more_patience: int = 0,
    **departures: int,
) -> Experiment[TaggedSettings]:
    """With `corpora`, it runs on those alone or, if the run has none of them, on the first.

    In a run with folds, it has at most so many `folds` and `tests`. Folds take the place of the seeds after the first.
    """

    def changes(settings: TaggedSettings) -> dict[str, Any]:
        own_folds = min(folds, settings.folds)
        return {
            "corpora": [it for it in settings.corpora if it in corpora or not corpora] or settings.corpora[:1],
            "folds": own_folds,
            "test_size": min(tests, settings.test_size) if settings.folds > 1 else settings.test_size,
            "seeds": settings.seeds[: 1 if own_folds > 1 else tunings],
            "patience": settings.patience and settings.patience + more_patience,
            **departures,
        }

    def needs(settings: TaggedSettings) -> list[str]:
        return [fixed.KYOTO] if "long" in kinds(settings) else []

    tasks = partial(experiments.tasks, choosing=choosing)
    return Experiment(tasks, enter, analyse, changes, (*SPLITTING, *reads), needs)


def _as_moses(settings: TaggedSettings) -> dict[str, Any]:
    """Hiero's settings. Those of the phrase-based system stand with it in the provenance."""
    hiero = systems.like_moses(settings, "hiero").model_dump(include=set(ModelSettings.model_fields))
    return {**hiero, **dict.fromkeys(SPLITS, settings.moses_corpus), "alignment": None, "folds": 1}


def _check(settings: TaggedSettings) -> None:
    check_parser(settings)
    if settings.moses_dir:
        moses_programs.program(settings.moses_dir, "moses")
    if settings.sheet:
        sheet.read_answers(Run(settings, NO_CACHE))


_TAG_SETS = {"NP alone": {"tags": ["NP"]}, "tagged": {"tags": ["NP", "VP"]}}
_PHRASE_BASED = {name: MAIN[name] | MOSES_PHRASES for name in fixed.COMPARED}
_BOOKKEEPING = {
    name: changes | MOSES_PHRASES for name, changes in {"tagged": {}, **BOOKKEEPING, "baseline": UNTAGGED}.items()
}
_CONTROLS = {"tagged": {}, **CONTROLS, "baseline": UNTAGGED}
_ATTRIBUTION = {"baseline": UNTAGGED, "no phrases": fixed.NO_PHRASES, "improved": fixed.IMPROVED}
_RIVALS = {"improved": fixed.IMPROVED, **fixed.RIVALS}
_AUTHORS = {"baseline": UNTAGGED, "tagged": {}, **{name: fixed.PROPOSALS[name] for name in fixed.AUTHORS}}
_PROPOSALS = {"baseline": UNTAGGED, "tagged": {}, "no charge": CONTROLS["no charge"], **fixed.PROPOSALS}
# The tagged phrase-based system climbs in small steps, with pauses between them.
_PHRASES: dict[str, Any] = {"corpora": ["simple"], "max_phrase": 7, "max_words": 7, "more_patience": 1}
_WHOLE: dict[str, Any] = {"folds": fixed.TUNING_SETS, "tests": sys.maxsize}  # for the claims that need it
_WEAK = _experiment(entering(_PHRASE_BASED), reads=("weak_train_size",), **_PHRASES)


def _on_fewer_pairs(settings: TaggedSettings) -> dict[str, Any]:
    return {**_WEAK.changes(settings), "train_size": min(settings.train_size or sys.maxsize, settings.weak_train_size)}


EXPERIMENTS = {
    "main": _experiment(entering(MAIN), analyse=experiments.main, reads=("sheet", "sheet_encoding"), **_WHOLE),
    "span": _experiment(systems.enter_spans, analyse=experiments.span, corpora=["complex"], reads=("spans",), **_WHOLE),
    "tag_sets": _experiment(
        entering(_TAG_SETS, along_with="tagged"), analyse=experiments.tag_sets, corpora=["simple"], **_WHOLE
    ),
    "phrase_based": _experiment(
        systems.enter_jumps, analyse=experiments.phrase_based, reads=("long_jump",), folds=5, **_PHRASES
    ),
    # Why the tags do what they do, in each decoder.
    "controls": _experiment(
        entering(_CONTROLS, along_with="tagged"), analyse=experiments.controls, corpora=["long"], tests=1251
    ),
    "bookkeeping": _experiment(entering(_BOOKKEEPING, along_with="tagged"), **_PHRASES),
    "weak_baseline": replace(_WEAK, changes=_on_fewer_pairs),
    # Whether `improved` owes its gain to the phrases: the baseline gets the same preordering.
    "attribution": _experiment(entering(_ATTRIBUTION, along_with="improved"), tunings=1),
    "rivals": _experiment(entering(_RIVALS, along_with="improved"), corpora=["simple", "complex"], folds=5, tests=6000),
    "future_work": _experiment(entering(_AUTHORS, along_with="tagged"), corpora=["complex"], folds=5, tests=6000),
    # The candidates for `improved`, scored on development pairs that they were not tuned on.
    "proposals": _experiment(
        entering(_PROPOSALS, along_with="improved"), corpora=["complex"], tunings=1, choosing=True
    ),
    "neural": _experiment(
        neural.enter,
        analyse=neural.learning_curves,
        corpora=["simple"],
        tunings=2,
        reads=("neural_steps", "device"),
    ),
    "through_moses": replace(
        _experiment(through_moses.enter, tunings=1, reads=("moses_dir", "moses_test_size"), **_PHRASES),
        tasks=through_moses.tasks,
        analyse=through_moses.agreement,
    ),
    "german": Experiment(
        german.tasks,
        german.enter,
        changes=lambda settings: {
            "seeds": settings.seeds[:1],
            **dict.fromkeys(SPLITS, fixed.MULTI30K),
        },
        reads=("train_size", "dev_size"),
        tied=True,
    ),
    "moses": Experiment(
        lambda run: [TranslationTask(moses_corpus(run))],
        systems.enter_like_moses,
        experiments.moses,
        changes=_as_moses,
        reads=("moses_corpus", "moses_tuning_pop_limit"),
        tied=True,
    ),
}
DATA = ("train", "dev", "test", "alignment")
STUDY = Design(
    "tagged_mt",
    TaggedSettings,
    fixed.PROFILES,
    EXPERIMENTS,
    fixed.SYSTEMS,
    CLAIMS,
    DATA,
    ["sheet", "moses_dir"],
    list(MAIN),
    _check,
)
