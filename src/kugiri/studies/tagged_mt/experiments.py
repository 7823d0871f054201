"""What the experiments record besides the scores: the claims, the tunings, and how the translations were built."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from kugiri.data.published import PAPER
from kugiri.evaluation import Entry, Key, Part, Run, Tables, Trial, claim_rows, interval, labelled, mean, over_seeds
from kugiri.evaluation.timing import peak_mb
from kugiri.studies.tagged_mt import sheet
from kugiri.studies.tagged_mt.claims import JUDGED_SPANS, paper_effect
from kugiri.studies.tagged_mt.corpora import kinds, read_corpus
from kugiri.studies.tagged_mt.examples import alignment_rows, tagging_rows
from kugiri.studies.tagged_mt.settings import COMPARED, TaggedSettings
from kugiri.studies.tagged_mt.steps import LATEST
from kugiri.studies.tagged_mt.systems import Decoding
from kugiri.studies.tagged_mt.task import TranslationTask
from kugiri.translation.tuning import is_flat, merits

RULES_SHOWN = 5
FLAT_ROUNDS = 3
TaggedRun = Run[TaggedSettings]


def tasks(run: TaggedRun, *, choosing: bool = False) -> list[TranslationTask]:
    parsed = bool({"tagged", "improved", "neural-tagged", "neural-preordered"} & set(run.settings.systems))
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
    """What every experiment records of training, tuning and decoding. A variant of the search alone has no tuning."""
    reported = set()
    for entry, corpus, where in _ours(trials):
        for seed, frame in zip(entry.system.seeds, _outputs(entry), strict=True):
            usage = {"variant": entry.system.variant, "split": entry.task.sets[0].split, "seed": seed}
            yield {"usage": [{**where, **usage, **frame.mean(numeric_only=True)}]}
            for tuning in corpus.tunings(seed):
                key = (*where.values(), tuning, str(entry.system.build.method))
                if key not in reported:
                    reported.add(key)
                    variant = "" if entry.system.build.search else entry.system.variant
                    tables = _training(entry.system.build.tuned(corpus, tuning), corpus, variant)
                    yield {name: labelled(rows, **where, seed=tuning) for name, rows in tables.items()}
    run.notes["peak_mb"] = round(peak_mb())
    LATEST.clear()


def _training(tuned: Mapping[str, Any], corpus: Any, variant: str) -> Tables:
    sizes = {"train": tuned["pairs"], "skipped": tuned["skipped"], "dev": len(corpus.dev(1)), "test": len(corpus.test)}
    model = {"rules": tuned["rules"], "ngrams": sum(tuned["ngrams"]), "perplexity": tuned["perplexity"]}
    own, tuning_set = {"variant": variant}, ", ".join(filter(None, ["tuning set", variant]))
    _, kept = max(zip(_merits(tuned), tuned["dev_bleu"], strict=True), default=(0, 0))
    best = {"variant": tuning_set, "split": "dev", "metric": "bleu", "value": kept}
    rounds = enumerate(zip(tuned["dev_bleu"], tuned["dev_length"], strict=True))
    return {
        "training": [{**own, **sizes, "overlap": corpus.overlap, **model, "notes": " ".join(tuned["notes"])}],
        "weights": [{**own, "feature": feature, "weight": weight} for feature, weight in tuned["weights"].items()],
        "tuning": [{**own, "round": number, "bleu": bleu, "length_ratio": length} for number, (bleu, length) in rounds],
        "metrics": [best] if tuned["dev_bleu"] else [],
    }


def _merits(tuned: Mapping[str, Any]) -> list[float]:
    return merits(tuned["dev_bleu"], tuned["dev_length"])


def _lead(trial: Trial, one: str, other: str) -> np.ndarray:
    return trial[one].lead(trial[other], Key(trial.task.sets[0].name, "test", "bleu"))


def was_cut_short(scores: Sequence[float], rounds: int, patience: int | None) -> bool:
    """Whether a tuning ran out of rounds while it was still gaining."""
    return len(scores) > rounds and not is_flat(scores, patience or FLAT_ROUNDS)


def _unsettled(trial: Trial, *systems: str) -> str:
    """Why a verdict must wait, if some tuning was cut short."""
    corpus = trial.task.train.source
    for name in systems:
        build = trial[name].system.build
        for tuning in chain.from_iterable(map(corpus.tunings, trial[name].system.seeds)):
            scores = _merits(build.tuned(corpus, tuning))
            if was_cut_short(scores, build.method.tuning_rounds, build.method.patience):
                return "tuning was still gaining when it stopped"
    return ""


def _part(claim: str, trial: Trial, replicates: np.ndarray, name: str = "", doubt: str = "") -> Part:
    items = trial.task.sets[0]
    return Part(replicates, paper_effect(claim, items.name), items.name, len(items.items), name, doubt)


def _judged(claims: Mapping[str, Sequence[Part]]) -> Tables:
    """Where a claim has several parts, those without a name go by their corpus."""
    named = {}
    for claim, parts in claims.items():
        named[claim] = [part._replace(name=(part.name or part.dataset) if len(parts) > 1 else "") for part in parts]
    return {"claims": claim_rows(named)}


def main(run: TaggedRun, trials: Sequence[Trial]) -> Iterator[Tables]:
    yield {"tagging": tagging_rows(), "alignment": alignment_rows()}
    for entry, corpus, where in _ours(trials):
        worked, *of_paper = entry.system.build.tuned(corpus, run.settings.seeds[0])["examples"]
        seen = {japanese.replace(" ", "") for japanese, _ in entry.task.train}
        trained_on = [row["japanese"] in seen for row in PAPER["tagged_mt"]["translations"]]
        for number, (steps, known) in enumerate(zip(of_paper, trained_on, strict=True)):
            yield {"paper_sentences": labelled(steps, **where, sentence=number, trained_on=known)}
        yield {"example": labelled(worked, **where)}
    tagged = [trial for trial in trials if trial.has("tagged")]
    yield from ({"rules": _commonest_rules(trial)} for trial in tagged)
    readings, by_reader = sheet.judged(sheet.read_answers(run), trials) if run.settings.sheet else ([], [])
    yield {"readings": readings}
    losses = [
        _part("T1", trial, _lead(trial, *COMPARED), doubt=_unsettled(trial, *COMPARED))
        for trial in tagged
        if trial.has("baseline")
    ]
    shares = [_part("T3", trial, _ill_formed_share(trial["tagged"])) for trial in tagged]
    yield _judged({"T1": losses, "T2": by_reader, "T3": shares})
    yield from reports(run, trials)


def controls(run: TaggedRun, trials: Sequence[Trial]) -> Iterator[Tables]:
    """T3's share has its control here: tags at random places are cut in two as well."""
    for entry, _, where in _ours(trials):
        if entry.system.build.method.tags:
            yield {"ill_formed": [{**where, **interval(_ill_formed_share(entry))._asdict()}]}
    yield from reports(run, trials)


def _ill_formed_share(entry: Entry) -> np.ndarray:
    frames = _outputs(entry)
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
        doubt = _unsettled(short, *COMPARED) or doubt
        yield _judged({"T4": [_part("T4", short, loss - _lead(long, *COMPARED), doubt=doubt)]})
    yield from reports(run, trials)


def tag_sets(run: TaggedRun, trials: Sequence[Trial]) -> Iterator[Tables]:
    """Table 13."""
    systems = "tagged", "NP alone"
    both = [trial for trial in trials if trial.has(*systems)]
    yield _judged({"T5": [_part("T5", t, _lead(t, *systems), doubt=_unsettled(t, *systems)) for t in both]})
    yield from reports(run, trials)


def phrase_based(run: TaggedRun, trials: Sequence[Trial]) -> Iterator[Tables]:
    """Table 14, with a part for each limit on jumps."""
    parts = []
    for trial in (trial for trial in trials if trial.has(*COMPARED)):
        name = f"jumps of {trial['tagged'].system.build.method.distortion_limit}"
        parts.append(_part("T6", trial, _lead(trial, "tagged", "baseline"), name, _unsettled(trial, *COMPARED)))
    yield _judged({"T6": parts})
    yield from reports(run, trials)


def moses(run: TaggedRun, trials: Sequence[Trial]) -> Iterator[Tables]:
    """Both decoders also run with Moses' default weights."""
    for entry, corpus, where in _ours([trial for trial in trials if not trial.variant]):
        system, (items,) = replace(entry.system.build, search={"pop_limit": 100}), entry.task.sets
        outputs = system.translate(corpus, None, [japanese for japanese, _ in corpus.test])
        yield {"untuned": [{**where, "bleu": entry.task.bleu(items, outputs)}]}  # type: ignore[attr-defined]
    yield from reports(run, trials)
