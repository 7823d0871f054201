"""The benchmark of the pretrained paraphraser, with no cache."""

from collections.abc import Callable

from kugiri.evaluation import Row, Run, Tables
from kugiri.evaluation.timing import measure, metric_rows
from kugiri.paraphrase import Paraphraser
from kugiri.studies.paraphrase import STUDY
from kugiri.studies.paraphrase.corpus import GENERAL, load_general_sets
from kugiri.studies.speed.settings import SpeedSettings

ONE_BY_ONE = 4  # every fourth sentence is also timed in a call of its own


def needs(settings: SpeedSettings) -> list[str]:
    return list(GENERAL)


def paraphrasing(calls: list[list[str]]) -> Callable[[], int]:
    model = Paraphraser.pretrained()
    model.paraphrase("A storm destroyed the pier.")  # loads every model
    return lambda: sum(bool(answer.best) for sentences in calls for answer in model.paraphrase(sentences))


def steered(run: Run[SpeedSettings]) -> Tables:
    """On the development sentences of the experiment `general`."""
    chapter = Run(STUDY.configure({"profile": "paper", "general_size": 1}), run.cache, run.hashes)
    sentences = [str(item) for items in load_general_sets(chapter) if items.split == "dev" for item in items.items]
    variants = {"in one call": [sentences], "one by one": [[sentence] for sentence in sentences[::ONE_BY_ONE]]}
    metrics: list[Row] = []
    workload = []
    for variant, calls in variants.items():
        metrics += metric_rows({"kugiri": [measure(paraphrasing, calls)]}, None, dataset="general", variant=variant)
        workload.append({"variant": variant, "amount": sum(map(len, calls)), "unit": "sentences"})
    return {"metrics": metrics, "workload": workload}
