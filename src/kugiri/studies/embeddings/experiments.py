"""The experiments that both chapters run."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

import numpy as np

from kugiri.errors import KugiriError
from kugiri.evaluation import Add, Experiment, Part, Row, Run, Tables, Task, Trial, claim_rows, labelled
from kugiri.studies.embeddings import systems
from kugiri.studies.embeddings.settings import LEARNED, Changes, EmbeddingSettings, open_points

COLLAPSED_FROM = 0.8  # the mean cosine of two senses
COLLAPSED = "the baseline has collapsed, so that its vectors point one way"
SEEDS = ("other_seeds", "costly_seeds")
LARGE = (*SEEDS, "large_corpus", "large_corpus_words")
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

    def claims(self, trial: Trial) -> list[Row]:
        """No claim is judged on a collapsed baseline, or where re-learning changed nothing."""
        effects = self.effects(trial)
        if not effects:
            return []
        doubt = self._doubt(trial)
        for parts in effects.values():
            parts[:] = [part._replace(doubt=doubt or part.doubt) for part in parts]
        return list(claim_rows(effects))

    def _doubt(self, trial: Trial) -> str:
        if self.one_way(trial) >= COLLAPSED_FROM:
            return COLLAPSED
        before, after = (trial[system].outputs.values() for system in self.paper_systems[:2])
        for old, new in zip(before, after, strict=True):
            if any(not old[items].output.equals(new[items].output) for items in old):
                return ""
        return "re-learning changed nothing"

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
        for variant, changes in open_points(settings).items():
            for name in cls.paper_systems:
                recipe = systems.recipes(settings, **changes)[name]
                systems.enter(add, cls.answer, name, recipe, variant=variant)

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
    """The claims at each open setting."""
    task: Any = trials[0].task
    for trial in trials:
        yield {"effects": labelled(task.claims(trial), variant=trial.variant)}


def ablation(run: EmbeddingRun, trials: Sequence[Trial]) -> Iterator[Tables]:
    whole, *others = (trial for trial in trials if trial.has("improved"))
    for trial in others:
        rows = (row for row in whole["improved"].gains(trial["improved"]) if trial.task.is_headline(row["dataset"]))
        yield {"gains": labelled(rows, baseline=trial.variant)}


def shared_experiments(
    task: type[SimilarityTask], needs: Callable[[EmbeddingSettings], Sequence[str]]
) -> dict[str, Experiment[EmbeddingSettings]]:
    yardstick = task.yardstick[0]
    base = Experiment(lambda run: [task(run)], task.enter, headline, needs=needs, fixes=["seeds"])

    def learned(settings: EmbeddingSettings) -> Changes:
        peers = settings.only("untrained", "tf-idf", "tf-idf-corpus", *systems.CONTROLS, *task.paper_systems)
        return LEARNED | peers | {"seeds": settings.other_seeds or settings.seeds}

    def on_large_corpus(settings: EmbeddingSettings) -> Changes:
        return settings.on_large_corpus() | settings.only("untrained", "tf-idf", "skip-gram", "improved", yardstick)

    large = replace(base, changes=on_large_corpus, reads=LARGE, tied=True)
    return {
        "main": replace(base, analyse=partial(headline, judged=True)),
        "learned": replace(base, changes=learned, reads=SEEDS[:1], fixes=[*LEARNED, "seeds"]),
        "large": large,
        "sensitivity": replace(
            base,
            enter=task.enter_open_points,
            analyse=sensitivity,
            changes=EmbeddingSettings.fewer_seeds,
            brief=True,
            reads=SEEDS,
        ),
        "ablation": replace(large, enter=task.enter_ablations, analyse=ablation, brief=True),
    }
