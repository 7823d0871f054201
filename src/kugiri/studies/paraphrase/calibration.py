"""The experiment `judges`: how often the judges are right, on sets where the answer is known."""

from collections.abc import Iterator, Sequence

import numpy as np

from kugiri.data.english_text import read_paws
from kugiri.evaluation import Row, Run, Tables, Trial, interval, mean
from kugiri.evaluation.paraphrases.judges import Judges, revisions
from kugiri.studies.paraphrase.cases import Cases, case_sets
from kugiri.studies.paraphrase.corpus import drawn, load_corpus
from kugiri.studies.paraphrase.settings import PAWS, ParaphraseSettings

THRESHOLDS = (0.5, 0.7, 0.8, 0.9, 0.95, 0.97, 0.98, 0.99, 0.995)
CHOSEN_ON, HELD_OUT = "first", "second"  # the halves of PAWS


def calibrate(run: Run[ParaphraseSettings], _: Sequence[Trial]) -> Iterator[Tables]:
    corpus = load_corpus(run)
    judges = Judges(run.settings, run.cache, corpus.train)
    for name, cases in case_sets(corpus.dev, judges.verbs, run.settings.calibration_size).items():
        yield _on_cases(judges, name, cases)
    if run.settings.paws_pairs:
        yield {"paws": _on_paws(run, judges)}
    run.notes["models"] = revisions(judges.models.values())


def _on_cases(judges: Judges, name: str, cases: Cases) -> Tables:
    inputs, outputs = [sentence.text for sentence, _ in cases], [output for _, output in cases]
    pairs = list(zip(inputs, outputs, strict=True))
    least = judges.settings.min_entailment
    entailment = judges.screened(pairs, min(*THRESHOLDS, least))
    tests = {"facts": judges.keeps_facts(pairs), "roles": judges.keeps_roles(pairs)}
    tests["fluent"] = judges.is_fluent(inputs, outputs)
    others = np.all(list(tests.values()), axis=0)
    tests |= {
        "entailment": entailment >= least,
        "all": others & (entailment >= least),
    }
    return {
        "calibration": [
            {"set": name, "pairs": len(cases), "judge": judge, **_share(it)} for judge, it in tests.items()
        ],
        "thresholds": [
            {"set": name, "threshold": threshold, **_share(others & (entailment >= threshold))}
            for threshold in sorted({*THRESHOLDS, least})
        ],
    }


def _share(passed: np.ndarray) -> dict[str, float]:
    return interval(mean(passed))._asdict()


def _on_paws(run: Run[ParaphraseSettings], judges: Judges) -> Iterator[Row]:
    """The share of people's paraphrases, and of their non-paraphrases, in which the judges find the meaning kept."""
    pairs, size = read_paws(run.files(PAWS)[0]), run.settings.paws_pairs
    middle = len(pairs) // 2
    for half, pool, wanted in ((CHOSEN_ON, pairs[:middle], size // 2), (HELD_OUT, pairs[middle:], size)):
        chosen = [pool[at] for at in drawn(len(pool), wanted)]
        labels = np.array([pair.is_paraphrase for pair in chosen], dtype=bool)
        passed = judges.keeps_meaning([(pair.first, pair.second) for pair in chosen])
        for label in np.unique(labels):
            where = {"half": half, "paraphrase": int(label)}
            yield {**where, "pairs": int((labels == label).sum()), **_share(passed[labels == label])}
