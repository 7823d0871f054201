"""The paper's claims, and the statistics that judge them from every candidate of some test inputs."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from kugiri._core.progress import progress
from kugiri.evaluation import Claim, Part, interval, mean, over_seeds
from kugiri.evaluation.paraphrases.changes import MOVED, SAME_ORDER, VOICE, holds_phrases, kind_of_change
from kugiri.evaluation.paraphrases.judges import Judges
from kugiri.paraphrase import Chunked, Paraphrases

CLAIMS = {
    "P1": Claim(
        "The noun phrases, in a new order, are joined into fluent sentences.",
        "The fluent share of each new order's best output, less one half.",
    ),
    "P2": Claim(
        "Changes of structure appear, such as a moved prepositional phrase or a change of voice.",
        "The share of inputs with a useful candidate, for each of the two kinds.",
    ),
    "P3": Claim(
        "Most candidates lose the input's meaning, and for some inputs none keeps it.",
        "The share of candidates that lose it, less one half; and the share of such inputs.",
    ),
    "P4": Claim(
        "Ranking by Sent2Vec picks the candidates that keep the meaning.",
        "The share of first choices that keep it, less the share for a random choice among the same candidates.",
    ),
}
_INPUTS_IN_A_STEP = 20  # each step is cached, so an interrupted run loses no more than this


def judge_candidates(judges: Judges, sentences: Sequence[Chunked], answers: Sequence[Paraphrases]) -> pd.DataFrame:
    """A row for each candidate. Fluency is judged only where a claim needs it, and is false elsewhere."""
    steps = progress(range(0, len(sentences), _INPUTS_IN_A_STEP), label="judging every candidate", unit="step")
    parts = [
        _judge(judges, sentences, answers, range(start, min(start + _INPUTS_IN_A_STEP, len(sentences))))
        for start in steps
    ]
    return pd.concat(parts, ignore_index=True)


def _judge(judges: Judges, sentences: Sequence[Chunked], answers: Sequence[Paraphrases], part: range) -> pd.DataFrame:
    frame = pd.DataFrame(
        {
            "input": at,
            "rank": rank,
            "order": candidate.order,
            "output": candidate.text,
            "kind": kind_of_change(sentences[at], candidate.text, judges.verbs),
            "intact": holds_phrases(candidate.text, answers[at].phrases, candidate.order),
        }
        for at in part
        for rank, candidate in enumerate(answers[at].candidates, 1)
    )
    texts = [sentences[at].text for at in frame.input]
    frame["leads"] = ~frame.duplicated(["input", "order"])
    frame["meaning"] = judges.keeps_meaning(list(zip(texts, frame.output, strict=True)))
    needed = frame.leads | (frame.meaning & frame.kind.isin([MOVED, VOICE]))
    frame["fluent"] = judges.is_fluent(texts, frame.output.where(needed, "").tolist())
    return frame.drop(columns="order")


def statistics(candidates: pd.DataFrame) -> dict[str, np.ndarray]:
    """Each share on the data and on each resample. Inputs are resampled, since one input's candidates are alike."""
    useful = candidates.meaning & candidates.fluent & (candidates.kind != SAME_ORDER)
    counts = pd.DataFrame(
        {
            "candidates": 1,
            "orders": candidates.leads,
            "fluent": candidates.leads & candidates.fluent,
            "kept": candidates.meaning,
            "first": candidates.meaning & (candidates["rank"] == 1),
            MOVED: useful & (candidates.kind == MOVED),
            VOICE: useful & (candidates.kind == VOICE),
        }
    )
    counts = counts.groupby(candidates.input).sum()

    return {
        "fluent orders": mean(counts.fluent) / mean(counts.orders),
        MOVED: mean(counts[MOVED] > 0),
        VOICE: mean(counts[VOICE] > 0),
        "lost": 1 - mean(counts.kept) / mean(counts.candidates),
        "none kept": mean(counts.kept == 0),
        "first choice": mean(counts["first"]),
        "random choice": mean(counts.kept / counts.candidates),
    }


def pooled(by_seed: Sequence[pd.DataFrame]) -> dict[str, np.ndarray]:
    each = [statistics(candidates) for candidates in by_seed]
    return {name: over_seeds([shares[name] for shares in each]) for name in each[0]}


def parts(shares: dict[str, np.ndarray], doubts: dict[str, str], dataset: str, inputs: int) -> dict[str, list[Part]]:
    def part(share: str, less: float | np.ndarray = 0.0, name: str = "") -> Part:
        return Part(shares[share] - less, None, dataset, inputs, name, doubts[share])

    return {
        "P1": [part("fluent orders", 0.5)],
        "P2": [part(MOVED, name="a moved prepositional phrase"), part(VOICE, name="a change of voice")],
        "P3": [part("lost", 0.5, "most candidates lose it"), part("none kept", name="for some inputs none keeps it")],
        "P4": [part("first choice", shares["random choice"])],
    }


def rank_rows(candidates: pd.DataFrame) -> Iterator[dict[str, object]]:
    """The share that keeps the meaning at Sent2Vec's ranks 1, 2 to 3, 4 to 7, and so on."""
    for power, group in candidates.groupby(np.log2(candidates["rank"]).astype(int)):
        meaning = group.groupby("input").meaning
        share = mean(meaning.sum()) / mean(meaning.count())
        yield {"first_rank": 2 ** int(str(power)), "candidates": len(group), **interval(share)._asdict()}
