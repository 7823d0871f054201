"""The benchmarks of the paraphraser, with the captions and the model of its study at the same profile."""

from collections.abc import Callable
from typing import Any

from kugiri.cache import Checkpoint
from kugiri.evaluation import Run, Tables
from kugiri.evaluation.timing import in_turns, measure, metric_rows
from kugiri.paraphrase import Chunked, Paraphraser
from kugiri.paraphrase.generator.actions import Example
from kugiri.paraphrase.generator.vocabulary import Actions
from kugiri.paraphrase.settings import SearchSettings
from kugiri.studies.paraphrase import STUDY
from kugiri.studies.paraphrase.corpus import drawn, load_corpus
from kugiri.studies.paraphrase.settings import ParaphraseSettings
from kugiri.studies.paraphrase.systems import Paraphrasers
from kugiri.studies.speed.settings import SpeedSettings

BATCHES = 5
CAPTIONS = 100
PEER = "plain-pytorch"


def _settings(settings: SpeedSettings) -> ParaphraseSettings:
    return STUDY.configure({"profile": settings.profile})


def needs(settings: SpeedSettings) -> list[str]:
    return [_settings(settings).train]


def training(
    examples: list[Example], vocabulary: Actions, settings: ParaphraseSettings, plain: bool
) -> Callable[[], float]:
    """One pass, with the optimiser, the batches and the seed the same for both. Dropout is off, so the losses agree."""
    from kugiri.paraphrase.generator.network import Network
    from kugiri.paraphrase.generator.training import Schedule, Shape, train_generator
    from kugiri.studies.speed.plain_lstm import plain_losses

    shape = Shape(len(vocabulary.words), vocabulary.actions, settings.dimensions, settings.layers, dropout=0.0)
    schedule = Schedule(1, settings.batch_size, settings.learning_rate)
    losses = plain_losses if plain else Network.losses

    def train(part: list[Example]) -> float:
        trained = train_generator(part, [], shape, schedule, 1, "cpu", 1, checkpoint=Checkpoint(), losses=losses)
        return trained.history[0][0]

    train(examples[: settings.batch_size // 4 + 1])
    return lambda: train(examples)


def generation(model: Paraphraser, sentences: list[Chunked], search: SearchSettings) -> Callable[[], int]:
    model.candidates(sentences[:1], max_orders=1)
    return lambda: sum(len(answer.candidates) for answer in model.candidates(sentences, **search.model_dump()))


def lstm(run: Run[SpeedSettings]) -> Tables:
    """`variant` is "training", beside the plain loop, or "generation": the paper's search over every order."""
    settings = _settings(run.settings)
    chapter = Run(settings, run.cache, run.hashes)
    corpus = load_corpus(chapter)
    vocabulary = Actions.count(corpus.train, settings.min_count)
    sentences = [corpus.train[at] for at in drawn(len(corpus.train), BATCHES * settings.batch_size)]
    examples = [vocabulary.example(sentence) for sentence in sentences]

    job = (training, examples, vocabulary, settings)
    timings = in_turns(run.settings.repeats, {"kugiri": (*job, False), PEER: (*job, True)})
    metrics = list(metric_rows(timings, PEER, dataset=settings.train, variant="training"))
    key: dict[str, Any] = {"variant": "training", "dataset": settings.train, "split": "test", "metric": "loss"}
    metrics += [{**key, "system": system, "value": found[0].result} for system, found in timings.items()]

    captions = corpus.dev[:: max(len(corpus.dev) // CAPTIONS, 1)][:CAPTIONS]
    model = Paraphrasers(chapter, corpus, settings.seeds[0]).model
    searched = measure(generation, model, captions, settings.part(SearchSettings))
    metrics += metric_rows({"kugiri": [searched]}, None, dataset=settings.train, variant="generation")
    workload = [
        {"variant": "training", "amount": sum(len(sentence.tokens) for sentence in sentences), "unit": "tokens"},
        {"variant": "generation", "amount": len(captions), "unit": "captions"},
    ]
    return {"metrics": metrics, "workload": workload}
