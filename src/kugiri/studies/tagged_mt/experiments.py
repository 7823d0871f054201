"""What the experiments record besides the scores: the claims, the tunings, and how the translations were built."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from kugiri.evaluation import Entry, Key, Part, Run, Tables, Trial, claim_rows, interval, labelled, mean, over_seeds
from kugiri.evaluation.trial import DETECTABLE
from kugiri.studies.tagged_mt import sheet
from kugiri.studies.tagged_mt.claims import JUDGED_SPANS, paper_effect
from kugiri.studies.tagged_mt.corpora import kinds, read_corpus
from kugiri.studies.tagged_mt.examples import alignment_rows, tagging_rows
from kugiri.studies.tagged_mt.settings import TaggedSettings
from kugiri.studies.tagged_mt.steps import LATEST
from kugiri.studies.tagged_mt.systems import Decoding
from kugiri.studies.tagged_mt.task import TranslationTask

RULES_SHOWN = 5
TaggedRun = Run[TaggedSettings]
Effects = Mapping[str, Sequence[tuple[Trial, np.ndarray]]]  # each claim's replicates, on each corpus


def tasks(run: TaggedRun, *, choosing: bool = False) -> list[TranslationTask]:
    parsed = bool({"tagged", "improved"} & set(run.settings.systems))
    corpora = (read_corpus(run, kind, parsed=parsed, choosing=choosing) for kind in kinds(run.settings))
    return [TranslationTask(corpus, choosing=choosing) for corpus in corpora]


def _ours(trials: Sequence[Trial]) -> Iterator[tuple[Entry, Any, dict[str, str]]]:
    """Each of our systems, with its corpus and the labels of its rows."""
    for entry in (entry for trial in trials for entry in trial.entries.values()):
        if isinstance(entry.system.build, Decoding):
            corpus = entry.task.train.source
            yield entry, corpus, {"dataset": corpus.name, "system": entry.system.name}


def _outputs(entry: Entry) -> list[pd.DataFrame]:
    return [frame for outputs in entry.outputs.values() for frame in outputs.values()]


def reports(run: TaggedRun, trials: Sequence[Trial]) -> Iterator[Tables]:
    """What every experiment records of training, tuning and decoding."""
    reported = set()
    for entry, corpus, where in _ours(trials):
        for seed, frame in zip(entry.system.seeds, _outputs(entry), strict=True):
            usage = {"variant": entry.system.variant, "split": entry.task.sets[0].split, "seed": seed}
            yield {"usage": [{**where, **usage, **frame.mean(numeric_only=True)}]}
            if (tuning := (*where.values(), seed)) not in reported:
                reported.add(tuning)
                tables = _training(entry.system.build.tuned(corpus, seed), corpus)
                yield {name: labelled(rows, **where, seed=seed) for name, rows in tables.items()}
    LATEST.clear()


def _training(tuned: Mapping[str, Any], corpus: Any) -> Tables:
    sizes = {"train": tuned["pairs"], "skipped": tuned["skipped"], "dev": len(corpus.dev), "test": len(corpus.test)}
    model = {"rules": tuned["rules"], "ngrams": sum(tuned["ngrams"]), "perplexity": tuned["perplexity"]}
    best = {"variant": "tuning set", "split": "dev", "metric": "bleu", "value": max(tuned["dev_bleu"], default=0)}
    return {
        "training": [{**sizes, "overlap": corpus.overlap, **model, "notes": " ".join(tuned["notes"])}],
        "weights": [{"feature": feature, "weight": weight} for feature, weight in tuned["weights"].items()],
        "tuning": [{"round": number, "bleu": bleu} for number, bleu in enumerate(tuned["dev_bleu"])],
        "metrics": [best] if tuned["dev_bleu"] else [],
    }


def _lead(trial: Trial, one: str, other: str) -> np.ndarray:
    return trial[one].lead(trial[other], Key(trial.task.sets[0].name, "test", "bleu"))


def _judged(effects: Effects, by_reader: Sequence[Part] = (), doubt: str = "") -> Iterator[Tables]:
    claims = defaultdict(list, T2=list(by_reader))
    for claim, by_corpus in effects.items():
        for trial, replicates in by_corpus:
            items, effect = trial.task.sets[0], interval(replicates)
            paper = paper_effect(claim, items.name)
            claims[claim].append(Part(replicates, paper, items.name, len(items.items), doubt=doubt))
            detectable = DETECTABLE * replicates[1:].std()
            yield {"effects": [{"dataset": items.name, "claim": claim, **effect._asdict(), "detectable": detectable}]}
    named = {claim: [p._replace(name=p.dataset * (len(parts) > 1)) for p in parts] for claim, parts in claims.items()}
    yield {"claims": claim_rows(named)}


def main(run: TaggedRun, trials: Sequence[Trial]) -> Iterator[Tables]:
    yield {"tagging": tagging_rows(), "alignment": alignment_rows()}
    for entry, corpus, where in _ours(trials):
        yield {"example": labelled(entry.system.build.tuned(corpus, run.settings.seeds[0])["example"], **where)}
    tagged = [trial for trial in trials if trial.has("tagged")]
    yield from ({"rules": _commonest_rules(trial)} for trial in tagged)
    readings, by_reader = sheet.judged(sheet.read_answers(run), trials) if run.settings.sheet else ([], [])
    yield {"readings": readings}
    losses = [(trial, _lead(trial, "baseline", "tagged")) for trial in tagged if trial.has("baseline")]
    yield from _judged({"T1": losses, "T3": [(trial, _ill_formed_share(trial)) for trial in tagged]}, by_reader)
    yield from reports(run, trials)


def _ill_formed_share(trial: Trial) -> np.ndarray:
    frames = _outputs(trial["tagged"])
    return over_seeds([mean(frame.ill_formed_rules) / np.maximum(mean(frame.rules), 1e-9) for frame in frames])


def _commonest_rules(trial: Trial) -> Iterator[dict[str, Any]]:
    frames, name = _outputs(trial["tagged"]), trial.task.sets[0].name
    uses = Counter(rule for frame in frames for rules in frame.tag_rules for rule in rules)
    for ill_formed in (False, True):
        rules = [(rule, count) for (rule, unmatched), count in uses.most_common() if unmatched == ill_formed]
        for rule, count in rules[:RULES_SHOWN]:
            yield {"dataset": name, "ill_formed": ill_formed, "rule": rule, "uses": count / len(frames)}


def span(run: TaggedRun, trials: Sequence[Trial]) -> Iterator[Tables]:
    """Table 12."""
    both = {trial.variant: trial for trial in trials if trial.has("baseline", "tagged")}
    short, long = (both.get(f"span={span}") for span in JUDGED_SPANS)
    if short and long:
        loss = _lead(short, "baseline", "tagged")
        doubt = "" if interval(loss).low > 0 else f"at span {JUDGED_SPANS[0]} there is no clear loss to shrink"
        yield from _judged({"T4": [(short, loss - _lead(long, "baseline", "tagged"))]}, doubt=doubt)
    yield from reports(run, trials)


def lead_of_tags(run: TaggedRun, trials: Sequence[Trial], *, claim: str, over: str) -> Iterator[Tables]:
    """Tables 13 and 14."""
    yield from _judged({claim: [(t, _lead(t, "tagged", over)) for t in trials if t.has("tagged", over)]})
    yield from reports(run, trials)


def moses(run: TaggedRun, trials: Sequence[Trial]) -> Iterator[Tables]:
    """Both decoders also run with Moses' default weights."""
    for entry, corpus, where in _ours([trial for trial in trials if not trial.variant]):
        system, (items,) = replace(entry.system.build, search={"pop_limit": 100}), entry.task.sets
        outputs = system.translate(corpus, None, [japanese for japanese, _ in corpus.test])
        bleu = next(entry.task.score({items: entry.task.judge(items, outputs)})).replicates[0]
        yield {"untuned": [{**where, "bleu": bleu}]}
    yield from reports(run, trials)
