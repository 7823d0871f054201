"""What the experiments record besides the scores: the claims, the kinds of change, and what each part is worth."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from kugiri.evaluation import Row, Run, Tables, Trial, claim_rows, interval, labelled, mean
from kugiri.paraphrase import Chunked
from kugiri.paraphrase.parsing import EnglishParse, parse, parser_version
from kugiri.studies.paraphrase import checks, claims, controls, examples
from kugiri.studies.paraphrase.corpus import (
    chunks_of,
    drawn,
    item_set,
    load_corpus,
    load_general_sets,
    load_transfer_set,
)
from kugiri.studies.paraphrase.settings import ParaphraseSettings
from kugiri.studies.paraphrase.task import HEADLINE, ParaphraseTask

MOST_PHRASES = 6
ParaphraseRun = Run[ParaphraseSettings]


def on_captions(run: ParaphraseRun) -> list[ParaphraseTask]:
    return [ParaphraseTask(run, load_corpus(run))]


def on_other_captions(run: ParaphraseRun) -> list[ParaphraseTask]:
    return [ParaphraseTask(run, load_corpus(run), [load_transfer_set(run)])]


def on_general_text(run: ParaphraseRun) -> list[ParaphraseTask]:
    """The captions give the judges their verbs. Nothing is trained on them."""
    return [ParaphraseTask(run, load_corpus(run), list(load_general_sets(run)))]


def on_fewer_captions(run: ParaphraseRun) -> list[ParaphraseTask]:
    test = (corpus := load_corpus(run)).sets[-1]
    chosen = drawn(len(test.items), run.settings.ablation_size)
    fewer = item_set(test.name, "test", [test.answers[at] for at in chosen], [test.items[at].parse for at in chosen])
    return [ParaphraseTask(run, corpus, [fewer])]


def main(run: ParaphraseRun, trials: Sequence[Trial]) -> Iterator[Tables]:
    task: Any = trials[0].task
    yield {"corpus": [task.corpus.counts]}
    yield from kinds_of_change(run, trials)
    yield from checks.of_steered(trials[0])
    yield from checks.against_readings(trials[0])
    yield {"examples": examples.judged(trials[0], examples.captions())}
    if "paper" in run.settings.systems:
        yield from _judge_claims(run.settings, task)
    for seed in run.settings.seeds if {"paper", "improved"} & set(run.settings.systems) else ():
        yield {name: labelled(rows, seed=seed) for name, rows in examples.tables(task.train.source(seed)).items()}


def general(run: ParaphraseRun, trials: Sequence[Trial]) -> Iterator[Tables]:
    yield from kinds_of_change(run, trials)
    yield from checks.of_steered(trials[0])
    yield from checks.against_readings(trials[0])
    yield {"examples": examples.judged(trials[0], examples.everyday())}
    for items in (items for items in trials[0].task.sets if items.split == "test"):
        parses = run.cache.each(parse, list(map(str, items.items)), parser_version(), step=len(items.items))
        questions = sum(text.endswith("?") for text in items.items)
        counts = {"inputs": len(parses), "questions": questions, "commands": sum(map(_is_command, parses))}
        yield {"sentences": [{"dataset": items.name, **counts}]}


def _is_command(sentence: EnglishParse) -> bool:
    root = sentence.relations.index("ROOT")
    own = {relation for relation, head in zip(sentence.relations, sentence.heads, strict=True) if head == root}
    return sentence.tags[root] == "VB" and own.isdisjoint(["nsubj", "expl"])


def kinds_of_change(run: ParaphraseRun, trials: Sequence[Trial]) -> Iterator[Tables]:
    for system, entry in trials[0].entries.items():
        for seed, numbers in entry.numbers.items():
            for items, verdicts in numbers.items():
                where = {"dataset": items.name, "split": items.split, "system": system, "seed": seed}
                kinds = verdicts[verdicts.answered == 1].groupby("kind").useful.agg(outputs="size", useful="sum")
                yield {"kinds": labelled(kinds.reset_index(), **where, inputs=len(verdicts))}
                yield {"phrases": labelled(_by_phrase_count(chunks_of(items.items), verdicts), **where)}


def _by_phrase_count(sentences: Sequence[Chunked], verdicts: pd.DataFrame) -> Iterator[Row]:
    """The headline shares by the input's number of noun phrases. The last row holds `MOST_PHRASES` and more."""
    for phrases, group in verdicts.groupby(np.minimum([len(sentence.spans) for sentence in sentences], MOST_PHRASES)):
        for metric in HEADLINE:
            yield {
                "phrases": phrases,
                "inputs": len(group),
                "metric": metric,
                **interval(mean(group[metric]))._asdict(),
            }


def ablations(run: ParaphraseRun, trials: Sequence[Trial]) -> Iterator[Tables]:
    """Each variant less its system."""
    whole = next(trial for trial in trials if not trial.variant)
    for system, entry in (pair for trial in trials for pair in trial.entries.items() if whole.has(pair[0])):
        rows = labelled(row for row in entry.gains(whole[system]) if row["metric"] in HEADLINE)
        rows = rows.assign(inputs=rows.scored, changed=1 - rows.identical)
        yield {"ablations": rows[["system", "variant", "inputs", "changed", "metric", "value", "low", "high"]]}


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
