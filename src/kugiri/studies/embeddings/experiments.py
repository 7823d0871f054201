"""The experiments that both chapters run."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

import numpy as np

from kugiri.evaluation import Add, Experiment, Part, Row, Run, Tables, Task, Trial, claim_rows, labelled
from kugiri.studies.embeddings import systems
from kugiri.studies.embeddings.settings import LEARNED, Changes, EmbeddingSettings, spelt_out

COLLAPSED_FROM = 0.8  # the mean cosine of two senses
COLLAPSED = "the baseline has collapsed, so that its vectors point one way"
SEEDS = ("other_seeds", "costly_seeds")
LARGE = (*SEEDS, "large_corpus", "large_corpus_words")
EmbeddingRun = Run[EmbeddingSettings]


class SimilarityTask(Task):
    """With what a chapter makes of a trial on it."""

    numeric = True
    paper_systems: ClassVar[Sequence[str]]
    answer: ClassVar[systems.Answer]  # with a column `one_way`
    yardsticks: ClassVar[Mapping[str, Callable[..., Any]]]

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
                judged = name in [*cls.paper_systems, systems.MATCHED]
                systems.enter(add, cls.answer, name, recipe, seeds=settings.seeds_for_claims() if judged else None)
        for name, yardstick in cls.yardsticks.items():
            systems.enter_yardstick(add, settings, name, yardstick)

    @classmethod
    def enter_with_parts(cls, settings: EmbeddingSettings, add: Add) -> None:
        """Also our model without its senses, and without anything but the word vectors that its training leaves."""
        cls.enter(settings, add)
        if "improved" in settings.systems:
            single = settings.improved(max_senses=1)
            systems.enter(add, cls.answer, systems.WITHOUT_SENSES, single)
            systems.enter(add, cls.answer, systems.PLAIN, single | {"iterations": 0, "method": systems.PLAIN})


def headline(run: EmbeddingRun, trials: Sequence[Trial], *, judged: bool = False) -> Iterator[Tables]:
    """The claims' effects are always recorded, over all the trainings and at each. They are verdicts if `judged`."""
    trial = trials[0]
    task: Any = trial.task
    effects = task.claims(trial)
    yield {"effects": labelled(effects, variant=""), "claims": effects if judged else []}
    trainings = run.settings.trainings()
    for turn, training in enumerate(trainings if len(trainings) > 1 else []):
        seeds = [seed for seed in run.settings.seeds_for_claims() if seed % len(trainings) == turn]
        if set(seeds) & set(run.settings.seeds):
            yield {"effects": labelled(task.claims(trial.with_seeds(seeds)), variant=spelt_out(training))}
    if trial.has("np-mssg"):
        yield {"collapse": [{"one_way": task.one_way(trial)}]}
    yield from task.analyse(trial)


def shared_experiments(
    task: type[SimilarityTask], needs: Callable[[EmbeddingSettings], Sequence[str]]
) -> dict[str, Experiment[EmbeddingSettings]]:
    base = Experiment(lambda run: [task(run)], task.enter, headline, needs=needs, fixes=["seeds"])

    def learned(settings: EmbeddingSettings) -> Changes:
        peers = settings.only("untrained", "tf-idf", *task.paper_systems)
        return LEARNED | peers | {"seeds": settings.other_seeds or settings.seeds, "claim_seeds": 1}

    def on_large_corpus(settings: EmbeddingSettings) -> Changes:
        return settings.on_large_corpus() | settings.only("tf-idf", "skip-gram", "improved", *task.yardsticks)

    return {
        "main": replace(base, analyse=partial(headline, judged=True)),
        "learned": replace(base, changes=learned, reads=SEEDS[:1], fixes=[*LEARNED, "seeds"]),
        "large": replace(base, enter=task.enter_with_parts, changes=on_large_corpus, reads=LARGE, tied=True),
    }
