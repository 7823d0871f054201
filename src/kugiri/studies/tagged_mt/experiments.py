"""The experiments."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from kugiri.errors import KugiriError
from kugiri.evaluation.records import Tables
from kugiri.evaluation.resampling import Part, claim_rows, interval
from kugiri.studies.study import Run
from kugiri.studies.tagged_mt import sheet
from kugiri.studies.tagged_mt.claims import JUDGED_SPANS, ill_formed_share, paper_effect
from kugiri.studies.tagged_mt.corpora import kind_for, kinds, moses_corpus, read_corpus
from kugiri.studies.tagged_mt.examples import alignment_rows, tagging_rows
from kugiri.studies.tagged_mt.settings import (
    CONTROLS,
    IMPROVED,
    MOSES_HIERO,
    MOSES_PHRASES,
    NO_PHRASES,
    PROPOSALS,
    Settings,
)
from kugiri.studies.tagged_mt.tables import Bench, BySeed, lead, summarised
from kugiri.translation.settings import TranslatorSettings

Rows = defaultdict[str, list[dict[str, Any]]]
RULES_SHOWN = 5
UNTAGGED: dict[str, Any] = {"tags": []}
MAIN = {"baseline": UNTAGGED, "tagged": {}, "improved": IMPROVED}
MOSES_SEARCHES = {"": {"pop_limit": 1000}, "pop_limit=100": {"pop_limit": 100}}


def _chosen(settings: Settings, experiment: str, systems: Sequence[str]) -> list[str]:
    """Those of an experiment's systems that the run names. None is an error, unless other experiments remain."""
    chosen = [system for system in systems if system in settings.systems]
    if not chosen and len(settings.experiments) == 1:
        raise KugiriError(f"The experiment {experiment} has the systems {', '.join(systems)}. Name one in `systems`.")
    return chosen


def _bench(run: Run[Settings], kind: str, tables: Rows, *, choosing: bool = False) -> Bench:
    parsed = bool({"tagged", "improved"} & set(run.settings.systems))
    bench = Bench(run, read_corpus(run, kind, parsed=parsed, choosing=choosing), tables)
    if choosing:
        bench.split, bench.seeds = "choice", bench.seeds[:1]
    bench.add_references()
    return bench


def _judge(bench: Bench, claim: str, replicates: Any) -> Part:
    name = bench.corpus.name
    bench.add("effects", claim=claim, **summarised(replicates))
    return Part(interval(replicates), paper_effect(claim, name), name)


def main(run: Run[Settings]) -> Tables:
    systems = _chosen(run.settings, "main", list(MAIN))
    if not systems:
        return {}
    answers = sheet.read_answers(run) if run.settings.sheet else None
    tables: Rows = defaultdict(list, tagging=tagging_rows(), alignment=alignment_rows())
    parts: defaultdict[str, list[Part]] = defaultdict(list)
    for kind in kinds(run.settings):
        bench, found = _bench(run, kind, tables), {}
        for name in systems:
            system = bench.system(**MAIN[name])
            found[name] = bench.score(name, system, {"": {}})[""]
            for row in system.tuned(bench.seeds[0]).example:
                bench.add("example", system=name, **row)
        bench.compare(found)
        if "tagged" in found:
            _add_commonest_rules(bench, found["tagged"])
            parts["T3"].append(_judge(bench, "T3", ill_formed_share(found["tagged"])))
        if {"baseline", "tagged"} <= found.keys():
            parts["T1"].append(_judge(bench, "T1", lead(found["baseline"], found["tagged"])))
    if answers is not None:
        tables["readings"], parts["T2"] = sheet.judged(answers, tables)
    for claim, judged in sorted(parts.items()):
        tables["claims"] += claim_rows(claim, [part._replace(name=part.dataset * (len(judged) > 1)) for part in judged])
    return tables


def span(run: Run[Settings]) -> Tables:
    """Table 12, with the weights of `main`. The spans that T4 does not compare take its first tuning alone."""
    tables: Rows = defaultdict(list)
    if systems := _chosen(run.settings, "span", ["baseline", "tagged"]):
        bench = _bench(run, kind_for(run.settings, "long"), tables)
        searches = {f"span={span}": {"span": span} for span in run.settings.spans}
        between = [variant for variant, search in searches.items() if search["span"] not in JUDGED_SPANS]
        found = {name: bench.score(name, bench.system(**MAIN[name]), searches, once=between) for name in systems}
        for variant in searches:
            bench.compare({name: tests[variant] for name, tests in found.items()}, variant=variant)
        if len(found) == 2 and set(JUDGED_SPANS) <= set(run.settings.spans):
            short, long = (lead(found["baseline"][f"span={n}"], found["tagged"][f"span={n}"]) for n in JUDGED_SPANS)
            tables["claims"] += claim_rows("T4", [_judge(bench, "T4", short - long)])
    return tables


def tag_sets(run: Run[Settings]) -> Tables:
    """Table 13."""
    tables: Rows = defaultdict(list)
    if _chosen(run.settings, "tag_sets", ["tagged"]):
        bench = _bench(run, kind_for(run.settings, "simple"), tables)
        alone, both = bench.test("NP alone", tags=["NP"]), bench.test("tagged", tags=["NP", "VP"])
        bench.compare({"NP alone": alone, "tagged": both}, "NP alone")
        tables["claims"] += claim_rows("T5", [_judge(bench, "T5", lead(both, alone))])
    return tables


def phrase_based(run: Run[Settings]) -> Tables:
    """Table 14."""
    tables: Rows = defaultdict(list)
    if systems := _chosen(run.settings, "phrase_based", ["baseline", "tagged"]):
        bench = _bench(run, kind_for(run.settings, "simple"), tables)
        found = {name: bench.test(name, **MAIN[name], **MOSES_PHRASES) for name in systems}
        bench.compare(found)
        if len(found) == 2:
            tables["claims"] += claim_rows("T6", [_judge(bench, "T6", lead(found["tagged"], found["baseline"]))])
    return tables


def controls(run: Run[Settings]) -> Tables:
    """Why the tags do what they do. One tuning each, since these are the largest grammars."""
    tables: Rows = defaultdict(list)
    if _chosen(run.settings, "controls", ["tagged"]):
        bench = _bench(run, kind_for(run.settings, "long"), tables)
        bench.seeds = bench.seeds[:1]
        found = {name: bench.test(name, **changes) for name, changes in {"tagged": {}, **CONTROLS}.items()}
        bench.compare({"baseline": bench.test("baseline", **UNTAGGED), **found})
        bench.compare(found, "tagged")
    return tables


def attribution(run: Run[Settings]) -> Tables:
    """Whether `improved` owes its gain to the phrases: the baseline gets the same preordering. One tuning each."""
    tables: Rows = defaultdict(list)
    for kind in kinds(run.settings) if _chosen(run.settings, "attribution", ["improved"]) else []:
        bench = _bench(run, kind, tables)
        bench.seeds = bench.seeds[:1]
        systems = {"baseline": UNTAGGED, "no phrases": NO_PHRASES, "improved": IMPROVED}
        found = {name: bench.test(name, **changes) for name, changes in systems.items()}
        bench.compare(found)
        bench.compare({name: found[name] for name in ("no phrases", "improved")}, "no phrases")
    return tables


def proposals(run: Run[Settings]) -> Tables:
    """The candidates for `improved`, tuned once and scored on development pairs that they were not tuned on."""
    tables: Rows = defaultdict(list)
    if _chosen(run.settings, "proposals", ["improved"]):
        bench = _bench(run, kind_for(run.settings, "complex"), tables, choosing=True)
        candidates = {"baseline": UNTAGGED, "tagged": {}, "no charge": CONTROLS["no charge"], **PROPOSALS}
        bench.compare({name: bench.test(name, **changes) for name, changes in candidates.items()})
    return tables


def like_moses(settings: Settings, system: str) -> TranslatorSettings:
    hiero = {**MOSES_HIERO, "pop_limit": settings.moses_tuning_pop_limit}
    method = hiero if system == "hiero" else {**MOSES_PHRASES, "aligner": "fast_align"}
    return TranslatorSettings(**method, tuning_rounds=settings.tuning_rounds)


def moses(run: Run[Settings]) -> Tables:
    """Both decoders with the settings of Moses, tuned and with its default weights."""
    tables: Rows = defaultdict(list)
    if systems := _chosen(run.settings, "moses", ["hiero", "phrase-based"]):
        bench = Bench(run, moses_corpus(run), tables)
        bench.add_references()
        for name in systems:
            system = bench.of(like_moses(run.settings, name))
            bench.score(name, system, MOSES_SEARCHES if name == "hiero" else {"": {}})
            bench.add("untuned", system=name, bleu=system.tested(None, pop_limit=100).scores["bleu"][0])
    return tables


def _add_commonest_rules(bench: Bench, tagged: BySeed) -> None:
    uses = sum((test.tag_rules for test in tagged), Counter[tuple[str, bool]]())
    for ill_formed in (False, True):
        rules = [(rule, count) for (rule, unmatched), count in uses.most_common() if unmatched == ill_formed]
        for rule, count in rules[:RULES_SHOWN]:
            bench.add("rules", ill_formed=ill_formed, rule=rule, uses=count / len(tagged))
