"""The benchmarks of the translator, on the Hiero system of the `moses` experiment at the same profile.

Where `moses_dir` names Moses' programs, they take turns with ours.
"""

import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sacrebleu import corpus_bleu

from kugiri.evaluation import Row, Run, Tables
from kugiri.evaluation.timing import Timing, in_turns, measure, metric_rows
from kugiri.studies.speed import moses_training
from kugiri.studies.speed.settings import SpeedSettings
from kugiri.studies.tagged_mt import STUDY, moses_programs
from kugiri.studies.tagged_mt.corpora import ParallelCorpus, moses_corpus
from kugiri.studies.tagged_mt.settings import MOSES_HIERO, SMALL_PARALLEL
from kugiri.translation import Translator
from kugiri.translation.training import Pair

MOSES = "Moses"
EVERY_RULE = {**MOSES_HIERO, "prune": False}
SHARES = (0.1, 1)
THREADS = 2
WARM_UP = 20  # pairs, enough to compile the kernels or to load them


def needs(settings: SpeedSettings) -> list[str]:
    corpus = STUDY.configure({"profile": settings.profile}).moses_corpus
    return [corpus] if corpus == SMALL_PARALLEL else []


def check(settings: SpeedSettings) -> None:
    for name in ("moses", "extract-rules", "score", "consolidate") if settings.moses_dir else ():
        moses_programs.program(str(settings.moses_dir), name)


def training(pairs: list[Pair], links: list[str], threads: int) -> Callable[[], int]:
    def rules(size: int) -> int:
        options = {"tokenized": True, "alignment": links[:size], "threads": threads, **EVERY_RULE}
        return Translator.train(pairs[:size], **options).report.rules

    rules(WARM_UP)
    return lambda: rules(len(pairs))


def translating(model: Path, sentences: list[str], pop_limit: int, threads: int) -> Callable[[], list[str]]:
    translator = Translator.load(model)
    translator.n_best(["。"], 1)
    return lambda: [best.text for (best,) in translator.n_best(sentences, 1, pop_limit=pop_limit, threads=threads)]


def _aligned(run: Run[SpeedSettings], folder: Path) -> tuple[ParallelCorpus, list[str]]:
    corpus = moses_corpus(Run(STUDY.configure({"profile": run.settings.profile}), run.cache, run.hashes))
    Translator.train(corpus.train, tokenized=True, max_phrase=3, cache=run.cache).write_alignment(folder / "links")
    return corpus, (folder / "links").read_text(encoding="utf-8").splitlines()


def _shares(corpus: ParallelCorpus, links: list[str]) -> Iterator[tuple[float, list[Pair], list[str]]]:
    """The first tenth of the corpus and all of it, each with its lines of the whole corpus's alignment."""
    for share in SHARES:
        size = round(share * len(links))
        yield share, corpus.train[:size], links[:size]


def _timed(run: Run[SpeedSettings], ours: Sequence[Any], theirs: Sequence[Any] | None) -> dict[str, list[Timing]]:
    """Each is a function that gives a `Timing`, and then its arguments."""
    jobs = {"kugiri": ours, MOSES: theirs} if theirs and run.settings.moses_dir else {"kugiri": ours}
    return in_turns(run.settings.repeats, jobs, lambda timer, *arguments: timer(*arguments))


def _rows(timings: dict[str, list[Timing]], **labels: str) -> list[Row]:
    rows = metric_rows(timings, MOSES if MOSES in timings else None, **labels)
    return [row for row in rows if not np.isnan(row["value"])]


def extraction(run: Run[SpeedSettings]) -> Tables:
    metrics, workload = list[Row](), list[Row]()
    with tempfile.TemporaryDirectory() as folder:
        corpus, alignment = _aligned(run, Path(folder))
        for share, pairs, links in _shares(corpus, alignment):
            for threads in (1, THREADS) if share == 1 else (1,):
                theirs = (moses_training.extract, run.settings.moses_dir, pairs, links, Path(folder))
                ours, variant = (measure, training, pairs, links, threads), f"share={share}, {threads=}"
                timings = _timed(run, ours, theirs if share == threads == 1 else None)
                metrics += _rows(timings, dataset=corpus.name, variant=variant)
                rules = {system: repeats[0].result for system, repeats in timings.items()}
                workload.append(
                    {"variant": variant, "amount": rules["kugiri"], "unit": "rules", "moses": rules.get(MOSES)}
                )
    return {"metrics": metrics, "workload": workload}


def _moses_decoding(moses_dir: str, folder: Path, pop_limit: int) -> Timing:
    """Less the time that it takes to load the model, and translate nothing."""
    whole = moses_programs.decode(moses_dir, folder, "-cube-pruning-pop-limit", str(pop_limit))
    loading = moses_programs.decode(moses_dir, folder, "-input-file", os.devnull)
    return Timing(whole[0] - loading[0], whole[1] - loading[1], np.nan, whole.result)


def decoding(run: Run[SpeedSettings]) -> Tables:
    """At the default weights. Moses is given only the rules that the sentences can use, as its users would give it."""
    metrics, agreement = list[Row](), list[Row]()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        corpus, alignment = _aligned(run, folder)
        sentences, references = (list(side) for side in zip(*corpus.test, strict=True))
        for share, pairs, links in _shares(corpus, alignment):
            options = {"tokenized": True, "alignment": links, **EVERY_RULE}
            Translator.train(pairs, **options).save(folder / "model")
            if share == 1 and run.settings.moses_dir:
                Translator.train(pairs, only_for=sentences, **options).write_moses(folder, sentences)
            for pop_limit, threads in [(1000, 1), (1000, THREADS), (100, 1)] if share == 1 else [(1000, 1)]:
                theirs = (_moses_decoding, run.settings.moses_dir, folder, pop_limit)
                ours = (measure, translating, folder / "model", sentences, pop_limit, threads)
                timings = _timed(run, ours, theirs if share == threads == 1 else None)
                labels = {"dataset": corpus.name, "variant": f"share={share}, {pop_limit=}, {threads=}"}
                metrics += _rows(timings, **labels)
                for system, (first, *_) in timings.items():
                    bleu = corpus_bleu(first.result, [references], tokenize="none", force=True).score
                    metrics.append({**labels, "split": "test", "system": system, "metric": "bleu", "value": bleu})
                if MOSES in timings:
                    same = sum(map(str.__eq__, timings["kugiri"][0].result, timings[MOSES][0].result))
                    agreement.append({**labels, "identical": same, "sentences": len(sentences)})
    return {"metrics": metrics, "agreement": agreement}
