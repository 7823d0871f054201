"""The experiments that both chapters run."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

import numpy as np

from kugiri.errors import KugiriError
from kugiri.evaluation import Add, Experiment, Part, Row, Run, Tables, Task, Trial, claim_rows, labelled, running
from kugiri.studies.embeddings import systems
from kugiri.studies.embeddings.settings import (
    CALIBRATED,
    FRESH,
    LEARNED,
    LONGER,
    SENSITIVITY,
    Changes,
    EmbeddingSettings,
    variant_name,
)

BASELINES = ("skip-gram", "one-sense", "np-mssg", "tf-idf")
FRESH_SEED_OFFSET = 1000
COLLAPSED_FROM = 0.8  # the mean cosine of two senses
COLLAPSED = "the baseline has collapsed, so that its vectors point one way"
LARGE = ("costly_seeds", "large_corpus", "large_corpus_words")
EmbeddingRun = Run[EmbeddingSettings]


class SimilarityTask(Task):
    """With what a chapter makes of a trial on it."""

    numeric = True
    paper_systems: ClassVar[Sequence[str]]
    ablations: ClassVar[Mapping[str, Changes]]
    answer: ClassVar[systems.Answer]  # with a column `one_way`
    yardstick: ClassVar[tuple[str, Callable[..., Any]]]

    def __init__(self, run: EmbeddingRun) -> None:
        self.run = run

    @abstractmethod
    def effects(self, trial: Trial) -> dict[str, list[Part]]:
        """Of the claims that the trial's systems can judge."""

    @abstractmethod
    def analyse(self, trial: Trial) -> Iterator[Tables]:
        """The paper's other tables and figures."""

    @abstractmethod
    def gaps_from_paper(self, trial: Trial) -> list[float]:
        """Our scores less those in the paper's table."""

    def claims(self, trial: Trial) -> list[Row]:
        """No claim is judged on a collapsed baseline, or where re-learning changed nothing."""
        if not (effects := self.effects(trial)):
            return []
        before, after = (trial[system].outputs.values() for system in self.paper_systems[:2])
        same = all(
            old[items].output.equals(new[items].output) for old, new in zip(before, after, strict=True) for items in old
        )
        doubt = COLLAPSED if self.one_way(trial) >= COLLAPSED_FROM else "re-learning changed nothing" * same
        return list(
            claim_rows(
                {name: [part._replace(doubt=doubt or part.doubt) for part in parts] for name, parts in effects.items()}
            )
        )

    def one_way(self, trial: Trial) -> float:
        return float(np.mean([outputs[self.sets[0]].one_way[0] for outputs in trial["np-mssg"].outputs.values()]))

    @classmethod
    def enter(cls, settings: EmbeddingSettings, add: Add) -> None:
        for name, recipe in systems.recipes(settings).items():
            if name in settings.systems:
                systems.enter(add, cls.answer, name, recipe)
        systems.enter_yardstick(add, settings, *cls.yardstick)

    @classmethod
    def enter_open_points(cls, settings: EmbeddingSettings, add: Add) -> None:
        if settings.iterations < len(cls.paper_systems) - 1:
            raise KugiriError(f"The experiment sensitivity needs iterations of {len(cls.paper_systems) - 1}. Raise it.")
        for changes in SENSITIVITY:
            for name in cls.paper_systems:
                recipe = systems.recipes(settings, **changes)[name]
                systems.enter(add, cls.answer, name, recipe, variant=variant_name(changes), **settings.fewer_seeds())

    @classmethod
    def enter_ablations(cls, settings: EmbeddingSettings, add: Add) -> None:
        """The improved method with one part taken out at a time."""
        recipes = {name: settings.improved(**changes) for name, changes in {"": {}, **cls.ablations}.items()}
        recipes[systems.PLAIN] = {**settings.improved(max_senses=1, iterations=0), "method": systems.PLAIN}
        for variant, recipe in recipes.items():
            systems.enter(add, cls.answer, "improved", recipe, variant=variant)


def headline(run: EmbeddingRun, trials: Sequence[Trial], *, judged: bool = False) -> Iterator[Tables]:
    """The claims' effects are always recorded, and are verdicts if `judged`."""
    task: Any = trials[0].task
    effects = task.claims(trials[0])
    yield {"effects": labelled(effects, variant=""), "claims": effects if judged else []}
    if trials[0].has("np-mssg"):
        yield {"collapse": [{"one_way": task.one_way(trials[0])}]}
    yield from task.analyse(trials[0])


def sensitivity(run: EmbeddingRun, trials: Sequence[Trial]) -> Iterator[Tables]:
    """The claims at each open setting. The one nearest to the paper's table runs again, on fresh seeds."""
    task: Any = trials[0].task

    def distance(trial: Trial) -> float:
        return float(np.sqrt(np.mean(np.square(task.gaps_from_paper(trial) or np.nan))))

    nearest = min(trials, key=lambda trial: np.nan_to_num(distance(trial), nan=np.inf))
    again: Changes = {"variant": FRESH + nearest.variant, "seeds": [n + FRESH_SEED_OFFSET for n in run.settings.seeds]}
    fresh = running.trials([task], [replace(nearest[name].system, **again) for name in task.paper_systems], {})
    yield from running.tables_of(fresh, (), brief=True)
    for trial in [*trials, *fresh]:
        yield {"effects": labelled(task.claims(trial), variant=trial.variant)}
        yield {"distances": [{"variant": trial.variant, "distance": distance(trial)}]}


def ablation(run: EmbeddingRun, trials: Sequence[Trial]) -> Iterator[Tables]:
    whole, *others = (trial for trial in trials if trial.has("improved"))
    for trial in others:
        rows = (row for row in whole["improved"].gains(trial["improved"]) if trial.task.is_headline(row["dataset"]))
        yield {"gains": labelled(rows, baseline=trial.variant)}


def shared_experiments(
    task: type[SimilarityTask], needs: Callable[[EmbeddingSettings], Sequence[str]]
) -> dict[str, Experiment[EmbeddingSettings]]:
    base = Experiment(lambda run: [task(run)], task.enter, headline, BASELINES, needs=needs)
    judged, yardstick = partial(headline, judged=True), task.yardstick[0]
    controls = (*systems.UNTRAINED_SENSES, "equal-weights")  # of what the paper's figures owe to chance
    others = (yardstick, "improved", "skip-gram", "one-sense")

    def calibrated(settings: EmbeddingSettings) -> Changes:
        return CALIBRATED | settings.without(*others) | {"seeds": settings.calibrated_seeds}

    def longer(settings: EmbeddingSettings) -> Changes:
        return LONGER | settings.fewer_seeds() | settings.without(yardstick, *controls)

    def on_large_corpus(settings: EmbeddingSettings) -> Changes:
        return settings.on_large_corpus() | settings.without(*controls)

    large = replace(base, changes=on_large_corpus, reads=LARGE, tied=True)
    return {
        "main": replace(base, analyse=judged),
        "calibrated": replace(
            base,
            analyse=judged,
            baselines=("np-mssg", "untrained-senses"),
            changes=calibrated,
            reads=["calibrated_seeds"],
            fixes=[*CALIBRATED, "seeds"],
            tied=True,
        ),
        "learned": replace(base, changes=lambda settings: LEARNED | settings.without(*others, *controls)),
        "longer": replace(base, changes=longer, reads=LARGE[:1]),
        "large": large,
        "sensitivity": replace(
            base, enter=task.enter_open_points, analyse=sensitivity, baselines=(), brief=True, reads=LARGE[:1]
        ),
        "ablation": replace(large, enter=task.enter_ablations, analyse=ablation, brief=True),
    }
