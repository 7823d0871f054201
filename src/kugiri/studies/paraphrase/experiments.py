"""What the experiments record besides the scores: the claims, the examples, and the judges against a reading."""

from collections.abc import Iterator, Sequence
from typing import Any

from kugiri.evaluation import Run, Tables, Trial, claim_rows, interval, labelled
from kugiri.studies.paraphrase import checks, claims, controls, examples
from kugiri.studies.paraphrase.corpus import (
    chunks_of,
    drawn,
    load_corpus,
    load_general_sets,
)
from kugiri.studies.paraphrase.settings import ParaphraseSettings
from kugiri.studies.paraphrase.task import ParaphraseTask

ParaphraseRun = Run[ParaphraseSettings]


def on_captions(run: ParaphraseRun) -> list[ParaphraseTask]:
    return [ParaphraseTask(run, load_corpus(run))]


def on_general_text(run: ParaphraseRun) -> list[ParaphraseTask]:
    """The captions give the judges their verbs. Nothing is trained on them."""
    return [ParaphraseTask(run, load_corpus(run), list(load_general_sets(run)))]


def main(run: ParaphraseRun, trials: Sequence[Trial]) -> Iterator[Tables]:
    task: Any = trials[0].task
    yield {"corpus": [task.corpus.counts]}
    yield from checks.against_readings(trials[0])
    yield {"examples": examples.judged(trials[0], examples.captions())}
    if "paper" in run.settings.systems:
        yield from _judge_claims(run.settings, task)
    for seed in run.settings.seeds if {"paper", "improved"} & set(run.settings.systems) else ():
        yield {name: labelled(rows, seed=seed) for name, rows in examples.tables(task.train.source(seed)).items()}


def general(run: ParaphraseRun, trials: Sequence[Trial]) -> Iterator[Tables]:
    yield from checks.against_readings(trials[0])
    yield {"examples": examples.judged(trials[0], examples.everyday())}


def _judge_claims(settings: ParaphraseSettings, task: ParaphraseTask) -> Iterator[Tables]:
    test, sentences = task.sets[-1], chunks_of(task.sets[-1].items)
    answers = {seed: task.train.source(seed).paper(sentences) for seed in settings.seeds}
    answered = [at for at in range(len(sentences)) if all(found[at].candidates for found in answers.values())]
    small = [at for at in answered if len(sentences[at].spans) <= settings.judged_phrases]
    if not (chosen := [small[at] for at in drawn(len(small), settings.judged_inputs)]):
        return
    judged = []
    for seed, found in answers.items():
        candidates = claims.judge_candidates(
            task.judges, [sentences[at] for at in chosen], [found[at] for at in chosen]
        )
        judged.append(candidates)
        search = {
            "test_inputs": len(found),
            "test_candidates": sum(len(answer.candidates) for answer in found),
            "answered": len(answered),
            "eligible": len(small),
            "inputs": len(chosen),
            "orders": int(candidates.leads.sum()),
            "candidates": len(candidates),
            "intact": int(candidates.intact.sum()),
        }
        items = candidates.assign(item=[test.places[chosen[at]] for at in candidates.input]).drop(columns="input")
        tables: Tables = {"search": [search], "ranks": claims.rank_rows(candidates), "items/candidates": items}
        yield {name: labelled(rows, seed=seed) for name, rows in tables.items()}
    shares = claims.pooled(judged)
    yield {"candidates": [{"share": name, **interval(values)._asdict()} for name, values in shares.items()]}
    tries = judged[0].groupby("input").size().tolist()
    control = controls.controls(task.judges, [sentences[at] for at in chosen], tries)
    yield {"controls": [{"share": name, **interval(values)._asdict()} for name, values in control.items()]}
    mixed = min(int((candidates.groupby("input").meaning.nunique() > 1).sum()) for candidates in judged)
    yield {"claims": claim_rows(claims.parts(shares, controls.doubts(shares, control, mixed), test.name, len(chosen)))}
