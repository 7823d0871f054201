"""The experiment `judges`: how often the judges are right, on sets where the answer is known."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from kugiri._core.text import read_lines
from kugiri.data import SAMPLE
from kugiri.data.captions import read_rated_pairs
from kugiri.evaluation import Row, Run, Tables, Trial, interval, mean, weights
from kugiri.evaluation.correlation import spearman
from kugiri.evaluation.paraphrases.changes import RESTRUCTURED, kind_of_change
from kugiri.evaluation.paraphrases.judges import Judges
from kugiri.paraphrase import Chunked, english
from kugiri.paraphrase.baselines import shuffle
from kugiri.studies.paraphrase.corpus import drawn, load_corpus
from kugiri.studies.paraphrase.settings import COCO, RATINGS, ParaphraseSettings

GOOD, SHUFFLE, SWAPPED, SWAPPED_OWN = "good", "shuffle", "swapped", "swapped, own"
THRESHOLDS = (0.5, 0.7, 0.8, 0.9, 0.95, 0.97, 0.98, 0.99, 0.995)
RATING_BANDS = (0, 2, 3, 4, 4.5, 5.001)

Cases = list[tuple[Chunked, str]]


def calibrate(run: Run[ParaphraseSettings], _: Sequence[Trial]) -> list[Tables]:
    corpus = load_corpus(run)
    judges = Judges(run.settings, run.cache, corpus.train)
    calibration, thresholds = [], []
    for name, cases in case_sets(corpus.dev, judges, run.settings.calibration_size).items():
        inputs, outputs = [sentence.text for sentence, _ in cases], [output for _, output in cases]
        pairs = list(zip(inputs, outputs, strict=True))
        entailment, roles = judges.entailment(pairs), judges.keeps_roles(pairs)
        fluent = judges.is_fluent(inputs, outputs)
        entailed = entailment >= run.settings.min_entailment
        seen = np.array([kind_of_change(sentence, output, judges.verbs) in RESTRUCTURED for sentence, output in cases])
        tests = {"entailment": entailed, "roles": roles, "fluent": fluent, "all": entailed & roles & fluent}
        for judge, passed in (tests | {"new link": seen}).items():
            calibration.append({"set": name, "pairs": len(cases), "judge": judge, **interval(mean(passed))._asdict()})
        for threshold in sorted({*THRESHOLDS, run.settings.min_entailment}):
            passed = (entailment >= threshold) & roles & fluent
            thresholds.append({"set": name, "threshold": threshold, **interval(mean(passed))._asdict()})
    run.notes["models"] = judges.revisions()
    return [{"calibration": calibration, "thresholds": thresholds}, _against_people(run, judges)]


def restructurings() -> Cases:
    """100 model-written sentences, each with a model-written paraphrase that has a new voice, verb or preposition."""
    rows = [line.split(" | ") for line in read_lines(SAMPLE / "paraphrase" / "restructurings.txt")]
    return [(Chunked.from_marked(marked), paraphrase) for marked, paraphrase in rows]


def case_sets(dev: Sequence[Chunked], judges: Judges, size: int) -> dict[str, Cases]:
    random = np.random.default_rng(0)
    captions = [dev[at] for at in drawn(len(dev), size)]
    good = restructurings()
    sets = {
        GOOD: good,
        SHUFFLE: [(sentence, output) for sentence in captions if (output := shuffle(sentence, random))],
        SWAPPED: list(_swapped(dev, judges))[: size // 3 + 1],
        SWAPPED_OWN: list(_swapped([sentence for sentence, _ in good], judges)),
    }
    return {name: cases for name, cases in sets.items() if cases}


def _swapped(sentences: Sequence[Chunked], judges: Judges) -> Iterator[tuple[Chunked, str]]:
    """The subject and the object exchanged, where a sentence opens with the two and has only a verb between them."""
    for sentence in sentences:
        if len(sentence.spans) > 1 and sentence.spans[0][0] == 0:
            first, second = sentence.spans[:2]
            between = [word for word in sentence.words[first[1] : second[0]] if word not in english.BE]
            is_verb = len(between) == 1 and between[0] not in english.CLOSED and english.ing(between[0]) in judges.verbs
            if is_verb and sentence.words[second[1] : second[1] + 1] not in (("of",), ("and",)):
                pieces = [second, (first[1], second[0]), first, (second[1], len(sentence.tokens))]
                yield sentence, sentence.write(piece for piece in pieces if piece[0] != piece[1])


def _against_people(run: Run[ParaphraseSettings], judges: Judges) -> dict[str, list[Row]]:
    if not run.settings.rated_pairs:
        return {}
    pairs = read_rated_pairs(run.data(RATINGS), run.data(COCO))
    bands, ratings, scores = [], [], []
    for least, most in pairwise(RATING_BANDS):
        within = [pair for pair in pairs if least <= pair.rating < most]
        chosen = [within[at] for at in drawn(len(within), run.settings.rated_pairs)]
        texts = [(pair.first, pair.second) for pair in chosen]
        entailment = judges.entailment(texts)
        passed = interval(mean((entailment >= run.settings.min_entailment) & judges.keeps_roles(texts)))
        bands.append({"least": least, "most": round(most, 1), "pairs": len(chosen), **passed._asdict()})
        ratings += [pair.rating for pair in chosen]
        scores += entailment.tolist()
    correlation = interval(spearman(np.array(ratings), np.array(scores), weights(len(ratings))))
    return {"ratings": bands, "rating_correlation": [{"pairs": len(ratings), **correlation._asdict()}]}
