"""`main` scores every system and judges the claims. `transfer` scores the systems on captions from elsewhere."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from kugiri.evaluation.records import Tables
from kugiri.evaluation.resampling import interval
from kugiri.studies.paraphrase import claims, examples, measure
from kugiri.studies.paraphrase.corpus import InputSet, drawn, load_corpus, load_transfer_set
from kugiri.studies.paraphrase.judges import Judges
from kugiri.studies.paraphrase.measure import Row
from kugiri.studies.paraphrase.settings import BASELINES, Settings
from kugiri.studies.paraphrase.systems import Systems
from kugiri.studies.study import Run

Rows = dict[str, list[Row]]


def extend(tables: Rows, more: Mapping[str, Iterable[Mapping[Any, Any]]], **labels: Any) -> None:
    for name, rows in more.items():
        tables[name] += [{**labels, **row} for row in rows]


def main(run: Run[Settings]) -> Tables:
    corpus = load_corpus(run)
    judges = Judges(run.settings, run.cache, corpus.train)
    by_seed = [Systems(run, corpus, seed) for seed in run.settings.seeds]
    tables: Rows = defaultdict(list, corpus=[corpus.counts])
    for inputs in corpus.input_sets:
        _compare(inputs, by_seed, judges, tables)
    if "paper" in run.settings.systems:
        _judge_claims(corpus.test, by_seed, judges, tables)
    if set(run.settings.systems) - set(BASELINES):
        for systems in by_seed:
            extend(tables, examples.tables(systems, judges), seed=systems.seed)
    return tables


def transfer(run: Run[Settings]) -> Tables:
    corpus = load_corpus(run)
    tables: Rows = defaultdict(list)
    by_seed = [Systems(run, corpus, seed) for seed in run.settings.seeds]
    _compare(load_transfer_set(run), by_seed, Judges(run.settings, run.cache, corpus.train), tables)
    return tables


def _compare(inputs: InputSet, by_seed: Sequence[Systems], judges: Judges, tables: Rows) -> None:
    key = {"dataset": inputs.dataset, "split": inputs.split}
    given = zip(inputs.inputs, inputs.sentences, strict=True)
    tables["items/inputs"] += [{**key, "item": each.item, "input": s.text, "marked": s.marked} for each, s in given]
    verdicts = defaultdict(list)
    for systems in by_seed:
        for system in judges.settings.systems:
            found = measure.assess(judges, inputs.sentences, systems.outputs(system, inputs.sentences))
            verdicts[system].append(found)
            extend(tables, measure.score_rows(inputs, found, system=system, seed=systems.seed))
            parts = {"kinds": measure.kind_rows(found), "phrases": measure.phrase_count_rows(inputs.sentences, found)}
            extend(tables, parts, **key, system=system, seed=systems.seed)
    tables["gains"] += measure.gain_rows(inputs, verdicts)


def _judge_claims(test: InputSet, by_seed: Sequence[Systems], judges: Judges, tables: Rows) -> None:
    settings = judges.settings
    answers = [systems.paper(test.sentences) for systems in by_seed]
    answered = [at for at in range(len(test.sentences)) if all(found[at].candidates for found in answers)]
    small = [at for at in answered if len(test.sentences[at].spans) <= settings.judged_phrases]
    chosen = [small[at] for at in drawn(len(small), settings.judged_inputs)]
    if not chosen:
        return
    judged: list[pd.DataFrame] = []
    for systems, found in zip(by_seed, answers, strict=True):
        candidates = claims.judge_candidates(
            judges, [test.sentences[at] for at in chosen], [found[at] for at in chosen]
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
        items = candidates.assign(item=[test.inputs[chosen[at]].item for at in candidates.input]).drop(columns="input")
        extend(tables, {"search": [search], "ranks": claims.rank_rows(candidates)}, seed=systems.seed)
        extend(tables, {"items/candidates": items.to_dict("records")}, seed=systems.seed)
    shares = claims.pooled(judged)
    tables["candidates"] = [{"share": name, **interval(values)._asdict()} for name, values in shares.items()]
    tables["claims"] = list(claims.verdict_rows(shares, test.dataset))
