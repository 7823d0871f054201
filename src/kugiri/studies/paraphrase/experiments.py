"""What the experiments record besides the judges' scores: the labels' estimates, the claims and the examples."""

from collections.abc import Iterator, Sequence
from typing import Any

from kugiri.evaluation import Run, Tables, Trial, labelled
from kugiri.paraphrase import Chunked
from kugiri.studies.paraphrase import claims, examples, labels
from kugiri.studies.paraphrase.corpus import Captions, chunks_of, load_corpus, load_general_sets
from kugiri.studies.paraphrase.settings import ParaphraseSettings
from kugiri.studies.paraphrase.task import ParaphraseTask

ParaphraseRun = Run[ParaphraseSettings]


def on_captions(run: ParaphraseRun) -> list[ParaphraseTask]:
    return [ParaphraseTask(run, load_corpus(run))]


def on_general_text(run: ParaphraseRun) -> list[ParaphraseTask]:
    return [ParaphraseTask(run, Captions([], [], list(load_general_sets(run)), [], [], {}))]


def main(run: ParaphraseRun, trials: Sequence[Trial]) -> Iterator[Tables]:
    task: Any = trials[0].task
    settings = run.settings
    yield {"corpus": [task.corpus.counts]}
    yield from _of_each_system(
        trials[0], examples.captions(), settings.labelled_outputs // 4, settings.labelled_outputs
    )
    if "paper" in settings.systems:
        test = task.sets[-1]
        models = {seed: task.train.source(seed) for seed in settings.seeds}
        tested, ordered, searched = (
            {seed: ours.paper(sentences) for seed, ours in models.items()}
            for sentences in (chunks_of(test.items), task.corpus.ordered, task.corpus.searched)
        )
        yield from claims.judge_claims(
            task.judges, tested, ordered, task.corpus.searched, searched, settings.labelled_outputs, test.name
        )
    first = settings.seeds[0]
    yield {name: labelled(rows, seed=first) for name, rows in examples.tables(task.train.source(first)).items()}


def general(run: ParaphraseRun, trials: Sequence[Trial]) -> Iterator[Tables]:
    yield from _of_each_system(
        trials[0], examples.everyday(), run.settings.labelled_outputs // 4, run.settings.labelled_outputs
    )


def _of_each_system(trial: Trial, shown: Sequence[Chunked], few: int, many: int) -> Iterator[Tables]:
    """The systems that a finding is about get `many` labels, and the controls `few`."""
    for name, entry in trial.entries.items():
        if not entry.system.added and name != "copy":
            yield from labels.estimates(entry, many if name in ("paper", "steered", "smaller") else few)
            yield {"examples": examples.of_a_system(entry, shown)}
