"""The experiments that both chapters run."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

import numpy as np

from kugiri.errors import KugiriError
from kugiri.evaluation import Add, Experiment, Part, Run, Tables, Task, Trial, claim_rows, labelled, running
from kugiri.studies.embeddings import systems
from kugiri.studies.embeddings.settings import FRESH, LONGER, SENSITIVITY, Changes, EmbeddingSettings, variant_name

BASELINES = ("skip-gram", "one-sense", "np-mssg", "tf-idf")
FRESH_SEED_OFFSET = 1000
LARGE = ("costly_seeds", "large_corpus", "large_corpus_words")
EmbeddingRun = Run[EmbeddingSettings]


class SimilarityTask(Task):
    """With what a chapter makes of a trial on it."""

    numeric = True
    paper_systems: ClassVar[Sequence[str]]
    ablations: ClassVar[Mapping[str, Changes]]
    answer: ClassVar[systems.Answer]

    def __init__(self, run: EmbeddingRun) -> None:
        self.run = run

    @abstractmethod
    def claims(self, trial: Trial) -> dict[str, list[Part]]:
        """Those that the trial's systems can judge."""

    @abstractmethod
    def analyse(self, trial: Trial) -> Iterator[Tables]:
        """The paper's other tables and figures."""

    @abstractmethod
    def gaps_from_paper(self, trial: Trial) -> list[float]:
        """Our scores less those in the paper's table."""

    @classmethod
    def enter(cls, settings: EmbeddingSettings, add: Add) -> None:
        for name, recipe in systems.recipes(settings).items():
            if name in settings.systems:
                systems.enter(add, cls.answer, name, recipe)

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
        # Plain skip-gram vectors from our trainer, given as much training as the improved method has.
        recipes["plain word vectors"] = {**settings.improved(max_senses=1, iterations=0), "method": "paper"}
        for variant, recipe in recipes.items():
            systems.enter(add, cls.answer, "improved", recipe, variant=variant)


def headline(run: EmbeddingRun, trials: Sequence[Trial], *, judged: bool = False) -> Iterator[Tables]:
    """The claims' effects are always recorded, and are verdicts if `judged`."""
    task: Any = trials[0].task
    effects = list(claim_rows(task.claims(trials[0])))
    yield {"effects": labelled(effects, variant=""), "claims": effects if judged else []}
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
        yield {"effects": labelled(claim_rows(task.claims(trial)), variant=trial.variant)}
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
    large = replace(base, changes=EmbeddingSettings.on_large_corpus, reads=LARGE, tied=True)
    return {
        "main": replace(base, analyse=partial(headline, judged=True)),
        "longer": replace(base, changes=lambda settings: settings.fewer_seeds() | LONGER, reads=LARGE[:1]),
        "large": large,
        "sensitivity": replace(
            base, enter=task.enter_open_points, analyse=sensitivity, baselines=(), brief=True, reads=LARGE[:1]
        ),
        "ablation": replace(large, enter=task.enter_ablations, analyse=ablation, brief=True),
    }
