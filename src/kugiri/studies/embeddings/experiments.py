"""The experiments that both chapters run. A `Task` says how a chapter scores a system and judges its claims."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from kugiri._core.progress import progress
from kugiri.errors import KugiriError
from kugiri.evaluation.records import Tables
from kugiri.evaluation.resampling import Part
from kugiri.studies.embeddings.scores import Key, Row, Rows, Scores, effect_rows, joined
from kugiri.studies.embeddings.settings import LONGER, Settings
from kugiri.studies.embeddings.systems import RELEARNED, Scorer, load_corpus, predictions, score_model
from kugiri.studies.embeddings.variants import FRESH, FRESH_SEED_OFFSET, SENSITIVITY, Changes, variant_name
from kugiri.studies.study import Experiment, Run

BASELINES = ("skip-gram", "one-sense", "np-mssg", "tf-idf")


@dataclass
class Trial:
    """Some systems at one setting, on several seeds."""

    corpus: list[str]
    seeds: Sequence[int]
    changes: Changes
    outputs: dict[tuple[str, int], Any] = field(default_factory=dict)  # by system and seed
    scores: Scores = field(default_factory=Scores)


class Task(ABC):
    """One chapter's test sets, read for one run."""

    paper_systems: ClassVar[Sequence[str]]
    ablations: ClassVar[Mapping[str, Changes]]
    predict: ClassVar[Scorer]
    sets: Any
    headline_datasets: Sequence[str]  # the ones that gains and variants are recorded for

    def __init__(self, run: Run[Settings], *, large: bool = False) -> None:
        self.run, self.corpus = run, load_corpus(run, large=large)

    @abstractmethod
    def score(self, output: Any) -> Iterator[tuple[str, str, str, np.ndarray | float]]:
        """The dataset, split, metric and replicates of each score of one system."""

    @abstractmethod
    def items(self, output: Any) -> Iterator[tuple[str, str, np.ndarray]]:
        """The dataset, split and per-item similarities."""

    @abstractmethod
    def judge(self, trial: Trial) -> dict[str, list[Part]]:
        """The claims that the trial's systems can judge."""

    @abstractmethod
    def analyse(self, trial: Trial) -> Rows:
        """The paper's other tables and figures."""

    @abstractmethod
    def distance_from_paper(self, scores: Scores) -> float:
        """The root mean square gap between our table and the paper's."""

    def untrained_outputs(self, systems: Sequence[str]) -> dict[str, Any]:
        """The outputs of the systems that need no vectors."""
        return {}

    def trial(self, systems: Sequence[str], seeds: Sequence[int], changes: Changes) -> Trial:
        trial, fixed = Trial(self.corpus, seeds, changes), self.untrained_outputs(systems)
        for seed in seeds:
            trained = predictions(self.run, self.corpus, systems, seed, type(self).predict, self.sets, **changes)
            outputs = {**fixed, **dict(trained)}
            for system in filter(outputs.__contains__, systems):
                self.add(trial, system, seed, outputs[system])
        return trial

    def add(self, trial: Trial, system: str, seed: int, output: Any) -> None:
        trial.outputs[system, seed] = output
        for dataset, split, metric, replicates in self.score(output):
            trial.scores.add(Key(dataset, split, system, metric), seed, replicates)

    def brief(self, scores: Scores, variant: str) -> Rows:
        """The scores on the headline data sets alone."""
        tables = scores.tables(variant)
        return {
            name: [row for row in rows if row["dataset"] in self.headline_datasets] for name, rows in tables.items()
        }


def headline(task: Task, seeds: Sequence[int], changes: Changes, *, judged: bool = False) -> Tables:
    """Every system, with the analyses. The claims' effects are always recorded, and are verdicts if `judged`."""
    trial = task.trial(task.run.settings.systems, seeds, changes)
    pairs = [("improved", baseline) for baseline in BASELINES] + [("one-sense", "skip-gram"), (RELEARNED[0], "np-mssg")]
    outputs = [
        pd.DataFrame({"item": np.arange(len(values)), "output": values}).assign(
            dataset=dataset, split=split, system=system, seed=seed
        )
        for (system, seed), output in trial.outputs.items()
        for dataset, split, values in task.items(output)
    ]
    claims = task.judge(trial)
    return {
        **trial.scores.tables(),
        **task.analyse(trial),
        "gains": [row for pair in pairs for row in trial.scores.gains(*pair, task.headline_datasets)],
        "effects": effect_rows(claims, variant=""),
        "claims": effect_rows(claims) if judged else [],
        "items/outputs": pd.concat(outputs) if outputs else [],
    }


def sensitivity(task: Task) -> Tables:
    """The claims at each open setting. The one nearest to the paper's table runs again, on fresh seeds."""
    if task.run.settings.iterations < len(task.paper_systems) - 1:
        raise KugiriError(f"The experiment sensitivity needs iterations of {len(task.paper_systems) - 1}. Raise it.")
    seeds, parts, distances = costly_seeds(task.run), [], []
    for changes in progress(SENSITIVITY, label="sensitivity", unit="setting"):
        trial = task.trial(task.paper_systems, seeds, changes)
        distances.append(task.distance_from_paper(trial.scores))
        parts.append(_variant_tables(task, trial, variant_name(changes), distances[-1]))
    nearest = SENSITIVITY[int(np.argmin(np.nan_to_num(distances, nan=np.inf)))]
    fresh = task.trial(task.paper_systems, [seed + FRESH_SEED_OFFSET for seed in task.run.settings.seeds], nearest)
    name = FRESH + variant_name(nearest)
    return joined([*parts, _variant_tables(task, fresh, name, task.distance_from_paper(fresh.scores))])


def _variant_tables(task: Task, trial: Trial, variant: str, distance: float) -> Rows:
    return {
        **task.brief(trial.scores, variant),
        "effects": effect_rows(task.judge(trial), variant=variant),
        "distances": [{"variant": variant, "distance": distance}],
    }


def ablation(task: Task) -> Tables:
    """The improved method with one part taken out at a time."""
    run, trial = task.run, Trial(task.corpus, costly_seeds(task.run), {})
    recipes = {name: run.settings.improved(**changes) for name, changes in {"": {}, **task.ablations}.items()}
    # Plain skip-gram vectors from our trainer, given as much training as the improved method has.
    recipes["plain word vectors"] = {**run.settings.improved(max_senses=1, iterations=0), "method": "paper"}
    for name, recipe in progress(recipes.items(), label="ablation", unit="setting"):
        for seed in trial.seeds:
            output = run.cache.call(score_model, task.corpus, recipe, seed, type(task).predict, task.sets, run.cache)
            task.add(trial, name, seed, output)

    def as_variant(row: Row, column: str) -> Row:
        return {**row, "variant": row[column], "system": "improved"}

    tables = {name: [as_variant(row, "system") for row in rows] for name, rows in task.brief(trial.scores, "").items()}
    losses = [row for name in recipes if name for row in trial.scores.gains("", name, task.headline_datasets)]
    return {**tables, "gains": [{**row, "system": "improved"} for row in losses]}


def costly_seeds(run: Run[Settings]) -> list[int]:
    return run.settings.seeds[: run.settings.costly_seeds]


def shared_experiments(task: type[Task], needs: Any) -> dict[str, Experiment[Settings]]:
    def needs_large(settings: Settings) -> list[str]:
        return [*needs(settings), settings.large_corpus]

    return {
        "main": Experiment(lambda run: headline(task(run), run.settings.seeds, {}, judged=True), needs),
        "longer": Experiment(lambda run: headline(task(run), costly_seeds(run), LONGER), needs),
        "large": Experiment(lambda run: headline(task(run, large=True), costly_seeds(run), {}), needs_large, tied=True),
        "sensitivity": Experiment(lambda run: sensitivity(task(run)), needs),
        "ablation": Experiment(lambda run: ablation(task(run, large=True)), needs_large, tied=True),
    }
