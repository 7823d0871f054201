"""The paper's claims, judged on labelled samples of its generator's candidates."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from kugiri.evaluation import Claim, Part, Tables, claim_rows, interval, over_seeds
from kugiri.evaluation.claims import MIN_ITEMS
from kugiri.evaluation.paraphrases.changes import MOVED, VOICE, kind_of_change
from kugiri.evaluation.paraphrases.judges import Judges
from kugiri.evaluation.resampling import rare_share
from kugiri.paraphrase import Chunked, Paraphrases
from kugiri.studies.paraphrase import labels

CLAIMS = {
    "P1": Claim(
        "The noun phrases, in a new order, are joined into fluent sentences.",
        "The fluent share of a random new order's best output, against one half.",
    ),
    "P2": Claim(
        "Changes of structure appear, such as a moved prepositional phrase or a change of voice.",
        "Among inputs of up to three noun phrases, as in the paper, the share whose best-ranked candidate of each kind "
        "is good.",
    ),
    "P3": Claim(
        "Most candidates lose the input's meaning, and for some inputs none keeps it.",
        "The share of random candidates that lose it, against one half; and, among P2's inputs, the share that have "
        "two noun phrases and no candidate that keeps it.",
    ),
    "P4": Claim(
        "Ranking by Sent2Vec picks the candidates that keep the meaning.",
        "The share of first choices that keep it, less the share for a random choice among the same candidates.",
    ),
}
FIRST, RANDOM, ORDER, EVERY = "first choice", "random choice", "random order", "every candidate"
UNLABELLED = "no labels cover these outputs, and the judges alone are often wrong about them"
_COLUMNS = ["sample", "input", "seed", "given", "output"]

Answers = Mapping[int, Sequence[Paraphrases]]  # by seed


def _at_random(answers: Answers, *samples: str) -> Iterator[tuple[str, int, int, str, str]]:
    """Every sample is drawn, wanted or not, so that asking for another changes no output that has been labelled."""
    for seed, found in answers.items():
        random = np.random.default_rng(seed)
        for at, answer in enumerate(found):
            candidates = answer.candidates
            best_of_order = list({candidate.order: candidate for candidate in reversed(candidates)}.values())
            for name, pool in {FIRST: candidates[:1], RANDOM: candidates, ORDER: best_of_order}.items():
                drawn = pool[int(random.integers(len(pool)))] if pool else None
                if drawn and name in samples:
                    yield name, at, seed, answer.sentence, drawn.text


def _searched(sentences: Sequence[Chunked], answers: Answers) -> Iterator[tuple[str, int, int, str, str]]:
    """Each input's best-ranked candidate of each kind and, where two phrases make them few, all of its candidates."""
    for seed, found in answers.items():
        for at, (sentence, answer) in enumerate(zip(sentences, found, strict=True)):
            kinds = {kind_of_change(sentence, it.text): it for it in reversed(answer.candidates)}
            yield from ((kind, at, seed, sentence.text, kinds[kind].text) for kind in (MOVED, VOICE) if kind in kinds)
            if len(sentence.spans) == 2:
                yield from ((EVERY, at, seed, sentence.text, it.text) for it in answer.candidates)


def _judged(judges: Judges, rows: pd.DataFrame, question: str) -> pd.Series:
    if question == "fluent":
        return pd.Series(judges.is_fluent(rows.given.tolist(), rows.output.tolist()), rows.index, float)
    return pd.Series(judges.keeps_meaning(list(zip(rows.given, rows.output, strict=True))), rows.index, float)


def judge_claims(
    judges: Judges,
    tested: Answers,
    ordered: Answers,
    sentences: Sequence[Chunked],
    searched: Answers,
    size: int,
    dataset: str,
) -> Iterator[Tables]:
    """`tested` are the answers to the test inputs, `ordered` those to P1's, and `searched` those to `sentences`."""
    seeds = list(tested)
    inputs = len(tested[seeds[0]])
    orders = len(ordered[seeds[0]])
    outputs = [*_at_random(tested, FIRST, RANDOM), *_at_random(ordered, ORDER), *_searched(sentences, searched)]
    every = pd.DataFrame(outputs, columns=_COLUMNS)
    pools = {name: every[every["sample"] == name] for name in (FIRST, RANDOM, ORDER, MOVED, VOICE, EVERY)}
    if pools[FIRST].empty:
        return
    samples = {name: labels.drawn_from(pools[name], size) for name in (FIRST, RANDOM)}
    samples[ORDER] = labels.drawn_from(pools[ORDER], orders)
    samples[MOVED] = labels.drawn_from(pools[MOVED], size // 4)
    samples[VOICE] = labels.with_labels(pools[VOICE].assign(drawn=True))  # they are rare
    whole = labels.drawn_from(pools[EVERY].drop_duplicates(["input", "seed"]), MIN_ITEMS).query("drawn")
    samples[EVERY] = labels.with_labels(pools[EVERY].merge(whole[["input", "seed", "drawn"]]))
    for name, rows in samples.items():
        if name != FIRST:  # which is the system's own sample
            yield labels.tables(rows, system=f"paper: {name}")

    doubt = "" if all(map(labels.is_covered, samples.values())) else UNLABELLED
    if doubt:
        for rows in samples.values():
            for question in ("meaning", "fluent"):
                rows[question] = _judged(judges, rows[rows.drawn], question)
            rows["good"] = rows.meaning * rows.fluent

    def among_candidates(name: str, question: str, count: int) -> np.ndarray:
        rows = samples[name]
        return labels.share(rows, rows[question], _judged(judges, rows, question), count)

    def among_inputs(pool: pd.DataFrame, rows: pd.DataFrame, marks: pd.Series) -> np.ndarray:
        having = labels.share_of_inputs(pool, seeds, len(sentences))
        return having * np.nan_to_num(labels.share(rows, marks, 0.0, len(sentences))) if len(rows) else having

    voiced = samples[VOICE].query("good == 1")
    none_kept = 1 - samples[EVERY].groupby(["input", "seed"]).meaning.max()
    shares = {
        "fluent orders": among_candidates(ORDER, "fluent", orders),
        MOVED: among_inputs(pools[MOVED], samples[MOVED], samples[MOVED].good),
        VOICE: over_seeds(
            [rare_share(np.isin(range(len(sentences)), voiced.input[voiced.seed == it])) for it in seeds]
        ),
        "none kept": among_inputs(pools[EVERY], none_kept.reset_index(), none_kept.reset_index().meaning),
        FIRST: among_candidates(FIRST, "meaning", inputs),
        RANDOM: among_candidates(RANDOM, "meaning", inputs),
    }
    yield {"candidates": [{"share": name, **interval(values)._asdict()} for name, values in shares.items()]}

    def part(replicates: np.ndarray, name: str = "") -> Part:
        return Part(replicates, None, dataset, inputs, name, doubt)

    parts = {
        "P1": [part(shares["fluent orders"] - 0.5)],
        "P2": [part(shares[MOVED], "a moved prepositional phrase"), part(shares[VOICE], "a change of voice")],
        "P3": [
            part(0.5 - shares[RANDOM], "most candidates lose it"),
            part(shares["none kept"], "for some inputs none keeps it"),
        ],
        "P4": [part(shares[FIRST] - shares[RANDOM])],
    }
    yield {"claims": claim_rows(parts)}
