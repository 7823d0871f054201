"""The benchmarks of the translator, on the Hiero system of the `moses` experiment at the same profile.

Moses is not run. Its published times are scaled by a yardstick that was measured beside them, and again here.
"""

import lzma
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from sacrebleu import corpus_bleu

from kugiri.data import moses
from kugiri.evaluation import Run, Tables
from kugiri.evaluation.timing import Timing, measure, metric_rows
from kugiri.studies.speed.settings import SpeedSettings
from kugiri.studies.tagged_mt import STUDY
from kugiri.studies.tagged_mt.corpora import ParallelCorpus, moses_corpus
from kugiri.studies.tagged_mt.settings import SMALL_PARALLEL
from kugiri.studies.tagged_mt.systems import Decoding, like_moses
from kugiri.translation import Translator
from kugiri.translation.training import Pair

YARDSTICK = "lm1b_heldout"
SHARES = (0.1, 1)
THREADS = 2
WARM_UP = 20  # pairs, enough to compile the kernels or to load them


def needs(settings: SpeedSettings) -> list[str]:
    corpus = STUDY.configure({"profile": settings.profile}).moses_corpus
    return [corpus, YARDSTICK] if corpus == SMALL_PARALLEL else []


def compressing(files: Sequence[Path]) -> Callable[[], int]:
    text = b"".join(file.read_bytes() for file in files)
    return lambda: len(lzma.compress(text))


def training(pairs: list[Pair], links: list[str], method: dict[str, Any], threads: int) -> Callable[[], int]:
    def rules(size: int) -> int:
        options = {"tokenized": True, "alignment": links[:size], "threads": threads, **method}
        return Translator.train(pairs[:size], **options).report.rules

    rules(WARM_UP)
    return lambda: rules(len(pairs))


def translating(model: Path, test: list[Pair], pop_limit: int, threads: int) -> Callable[[], list[str]]:
    translator, sentences = Translator.load(model), [japanese for japanese, _ in test]
    translator.translate(["。"])
    return lambda: translator.translate(sentences, pop_limit=pop_limit, threads=threads)


def _system(run: Run[SpeedSettings]) -> tuple[Decoding, ParallelCorpus]:
    settings = STUDY.configure({"profile": run.settings.profile})
    return Decoding(like_moses(settings, "hiero")), moses_corpus(Run(settings, run.cache, run.hashes))


def _shares(system: Decoding, corpus: ParallelCorpus, folder: Path) -> Iterator[tuple[float, list[Pair], list[str]]]:
    """The first tenth of the corpus and all of it, each with its lines of the whole corpus's alignment."""
    system.learner(corpus).untuned().write_alignment(folder / "links")
    pairs, links = corpus.train, (folder / "links").read_text(encoding="utf-8").splitlines()
    for share in SHARES:
        size = round(share * len(pairs))
        yield share, pairs[:size], links[:size]


def _yardstick(run: Run[SpeedSettings]) -> float | None:
    """How many times as long a job takes here as where Moses was timed. None for the sample, which Moses never saw."""
    if not needs(run.settings):
        return None
    files = run.files(YARDSTICK)
    return min(measure(compressing, files).cpu_seconds for _ in range(run.settings.repeats)) / moses.YARDSTICK_SECONDS


def _rows(timings: list[Timing], moses_seconds: float | None, **labels: str) -> Iterator[dict[str, Any]]:
    if moses_seconds is None:
        return metric_rows({"kugiri": timings}, None, **labels)
    theirs = [Timing(moses_seconds, float("nan"), float("nan"), None)] * len(timings)
    rows = metric_rows({"kugiri": timings, "Moses (estimated)": theirs}, "Moses (estimated)", **labels)
    return (row for row in rows if row["system"] == "kugiri" or row["metric"] == "cpu_seconds")


def extraction(run: Run[SpeedSettings]) -> Tables:
    (system, corpus), scale, metrics, workload = _system(run), _yardstick(run), list[dict[str, Any]](), []
    with tempfile.TemporaryDirectory() as folder:
        for share, pairs, links in _shares(system, corpus, Path(folder)):
            for threads in (1, THREADS) if share == 1 else (1,):
                job = (training, pairs, links, system.method.model_dump(), threads)
                timings, variant = [measure(*job) for _ in range(run.settings.repeats)], f"share={share}, {threads=}"
                rules, compared = timings[0].result, share == 1 and threads == 1
                theirs = scale * moses.EXTRACTION_SECONDS * rules / moses.RULES["hiero"] if scale and compared else None
                metrics += _rows(timings, theirs, dataset=corpus.name, variant=variant)
                workload.append({"variant": variant, "amount": rules, "unit": "rules"})
    return {"metrics": metrics, "workload": workload}


def decoding(run: Run[SpeedSettings]) -> Tables:
    """Both sizes of model have the weights of the whole one's first tuning."""
    (system, corpus), scale, metrics = _system(run), _yardstick(run), list[dict[str, Any]]()
    test, method = corpus.test, system.method.model_dump()
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "model.npz"
        for share, pairs, links in _shares(system, corpus, Path(folder)):
            translator = Translator.train(pairs, tokenized=True, alignment=links, **method)
            translator.weights = system.tuned(corpus, 1)["weights"]
            translator.save(model)
            for pop_limit, threads in [(1000, 1), (1000, THREADS), (100, 1)] if share == 1 else [(1000, 1)]:
                timings = [measure(translating, model, test, pop_limit, threads) for _ in range(run.settings.repeats)]
                theirs = scale * moses.DECODING_SECONDS[pop_limit] if scale and share == threads == 1 else None
                labels = {"dataset": corpus.name, "variant": f"share={share}, {pop_limit=}, {threads=}"}
                bleu = corpus_bleu(timings[0].result, [[english for _, english in test]], tokenize="none", force=True)
                metrics += _rows(timings, theirs, **labels)
                metrics.append({**labels, "split": "test", "system": "kugiri", "metric": "bleu", "value": bleu.score})
    return {"metrics": metrics}
