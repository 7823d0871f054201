"""The benchmarks of the sense model. They use the corpus and settings of the `senses` study at the same profile."""

from collections.abc import Callable
from typing import Any

from kugiri.cache import Checkpoint
from kugiri.evaluation import Run, Tables
from kugiri.evaluation.timing import in_turns, measure, metric_rows
from kugiri.senses import SenseModel
from kugiri.senses.baselines import skip_gram
from kugiri.senses.settings import NpMssgSettings
from kugiri.senses.training import train_np_mssg
from kugiri.senses.vocabulary import count_words
from kugiri.studies.embeddings.settings import GENSIM, EmbeddingSettings
from kugiri.studies.embeddings.systems import load_corpus, used_of
from kugiri.studies.senses import STUDY
from kugiri.studies.speed.settings import SpeedSettings

WARM_UP = ["a b c d"] * 50  # enough to compile the kernels, or to load them


def sense_settings(settings: SpeedSettings) -> EmbeddingSettings:
    """As gensim trains."""
    return STUDY.configure({"profile": settings.profile, **GENSIM})


def needs(settings: SpeedSettings) -> list[str]:
    return [sense_settings(settings).corpus]


def needs_large(settings: SpeedSettings) -> list[str]:
    return [sense_settings(settings).large_corpus]


def sense_corpus(run: Run[SpeedSettings], experiment: str = "main") -> list[str]:
    return load_corpus(Run(STUDY.settings_of(experiment, sense_settings(run.settings)), run.cache, run.hashes))


def our_training(corpus: list[str], settings: EmbeddingSettings) -> Callable[[], int]:
    training = settings.part(NpMssgSettings)
    small_vocabulary, small = count_words(WARM_UP, 1)
    train_np_mssg(small, small_vocabulary.counts, training, 1, Checkpoint())
    vocabulary, text = count_words(corpus, settings.min_count)
    return lambda: int(train_np_mssg(text, vocabulary.counts, training, 1, Checkpoint()).offsets[-1])


def gensim_training(corpus: list[str], settings: EmbeddingSettings) -> Callable[[], Any]:
    names = {"dimensions", "window", "negatives", "learning_rate", "subsample", "min_count"}
    model, sentences = skip_gram(1, **settings.model_dump(include=names)), [line.split() for line in corpus]
    model.build_vocab(sentences)
    return lambda: model.train(sentences, total_examples=len(sentences), epochs=GENSIM["epochs"])


def whole_method(corpus: list[str], recipe: dict[str, Any]) -> Callable[[], str]:
    small: dict[str, Any] = recipe | {"min_count": 1}
    SenseModel.train(WARM_UP, **small)
    return lambda: repr(SenseModel.train(corpus, **recipe))


def _words(corpus: list[str]) -> int:
    return sum(line.count(" ") + 1 for line in corpus)


def np_mssg(run: Run[SpeedSettings]) -> Tables:
    corpus, settings = sense_corpus(run), sense_settings(run.settings)
    jobs = {"kugiri": (our_training, corpus, settings), "gensim": (gensim_training, corpus, settings)}
    timings = in_turns(run.settings.repeats, jobs)
    return {
        "metrics": metric_rows(timings, "gensim", dataset=settings.corpus),
        "workload": [{"variant": "", "amount": _words(corpus) * GENSIM["epochs"], "unit": "words"}],
    }


def induction(run: Run[SpeedSettings]) -> Tables:
    """From text to the improved method's senses, once on a tenth of the large corpus and once on all of it."""
    whole = sense_corpus(run, "large")
    settings = sense_settings(run.settings)
    recipe = used_of(settings.improved())
    metrics: list[dict[str, Any]] = []
    workload = []
    for variant, corpus in {"share=0.1": whole[: len(whole) // 10], "share=1": whole}.items():
        timings = {"kugiri": [measure(whole_method, corpus, recipe)]}
        metrics += metric_rows(timings, None, dataset=settings.large_corpus, variant=variant)
        workload.append({"variant": variant, "amount": _words(corpus), "unit": "words"})
    return {"metrics": metrics, "workload": workload}
