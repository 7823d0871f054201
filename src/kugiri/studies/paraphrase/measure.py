"""The measure: which outputs are useful and which are restructured, and the records that say so."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from kugiri.evaluation.resampling import interval, over_seeds
from kugiri.paraphrase import Chunked
from kugiri.studies.paraphrase.changes import RESTRUCTURED, SAME_ORDER, kind_of_change
from kugiri.studies.paraphrase.corpus import InputSet
from kugiri.studies.paraphrase.judges import Judges
from kugiri.studies.paraphrase.scores import bleu_scores, resampled_share, share

Row = dict[str, Any]
Outputs = Sequence[str | None]
HEADLINE = ("restructured", "useful")
SHARES = (*HEADLINE, "answered", "reordered", "meaning", "fluent")
MOST_PHRASES = 6


def assess(
    judges: Judges,
    sentences: Sequence[Chunked],
    outputs: Outputs,
    *,
    shapes: Outputs | None = None,
    known: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """A row for each input: its `output`, the `kind` of change, and each of `SHARES` as true or false.

    The kind is read from `shapes` where the outputs have had nouns replaced. `known` is an earlier result for the same
    inputs, whose verdicts are kept where the output is the same.
    """
    texts = [sentence.text for sentence in sentences]
    frame = pd.DataFrame({"output": [output or "" for output in outputs], "meaning": False, "fluent": False})
    frame["answered"] = fresh = frame.output != ""
    if known is not None:
        same = frame.output == known.output
        frame.loc[same, ["meaning", "fluent"]] = known.loc[same, ["meaning", "fluent"]]
        fresh = fresh & ~same
    if rows := frame.index[fresh].tolist():
        frame.loc[rows, "meaning"] = judges.keeps_meaning([(texts[at], frame.output[at]) for at in rows])
        frame.loc[rows, "fluent"] = judges.is_fluent(texts, frame.output.where(fresh, "").tolist())[rows]
    frame["kind"] = [
        kind_of_change(sentence, shape, judges.verbs) if shape else ""
        for sentence, shape in zip(sentences, shapes or outputs, strict=True)
    ]
    frame["reordered"] = frame.answered & (frame.kind != SAME_ORDER)
    frame["useful"] = frame.reordered & frame.meaning & frame.fluent
    frame["restructured"] = frame.useful & frame.kind.isin(RESTRUCTURED)
    return frame


def score_rows(inputs: InputSet, verdicts: pd.DataFrame, **labels: Any) -> dict[str, list[Row]]:
    """One system's rows of `metrics`, `items/outputs` and `items/judgements`."""
    key = {"variant": "", "dataset": inputs.dataset, "split": inputs.split, **labels}
    given = inputs.inputs
    scores = {name: share(verdicts[name].tolist()) for name in SHARES}
    scores |= bleu_scores([each.text for each in given], verdicts.output.tolist(), [each.references for each in given])
    items = verdicts.astype(dict.fromkeys(SHARES, int)).assign(**key, item=[each.item for each in given])
    return {
        "metrics": [{**key, "metric": metric, **estimate._asdict()} for metric, estimate in scores.items()],
        "items/outputs": _rows(items[[*key, "item", "output"]]),
        "items/judgements": _rows(items[[*key, "item", "kind", *SHARES]]),
    }


def _rows(frame: pd.DataFrame) -> list[Row]:
    return [{str(name): value for name, value in row.items()} for row in frame.to_dict("records")]


def differences(first: Sequence[pd.DataFrame], second: Sequence[pd.DataFrame]) -> Iterator[Row]:
    """The headline shares of `first` less those of `second`, paired by input. Each holds a table for each seed."""
    for metric in HEADLINE:
        gaps = [a[metric].to_numpy(float) - b[metric].to_numpy(float) for a, b in zip(first, second, strict=True)]
        yield {"metric": metric, **interval(over_seeds([resampled_share(gap) for gap in gaps]))._asdict()}


def gain_rows(inputs: InputSet, verdicts: Mapping[str, Sequence[pd.DataFrame]]) -> Iterator[Row]:
    """`improved` less each other system."""
    key = {"dataset": inputs.dataset, "split": inputs.split, "system": "improved"}
    for baseline in verdicts if "improved" in verdicts else ():
        if baseline != "improved":
            for row in differences(verdicts["improved"], verdicts[baseline]):
                yield {**key, "baseline": baseline, **row}


def kind_rows(verdicts: pd.DataFrame) -> Iterator[Row]:
    for kind, group in verdicts[verdicts.answered].groupby("kind"):
        yield {"kind": kind, "inputs": len(verdicts), "outputs": len(group), "useful": int(group.useful.sum())}


def phrase_count_rows(sentences: Sequence[Chunked], verdicts: pd.DataFrame) -> Iterator[Row]:
    """The headline shares by the input's number of noun phrases. The last row holds `MOST_PHRASES` and more."""
    for phrases, group in verdicts.groupby(np.minimum([len(sentence.spans) for sentence in sentences], MOST_PHRASES)):
        for metric in HEADLINE:
            yield {
                "phrases": phrases,
                "inputs": len(group),
                "metric": metric,
                **share(group[metric].tolist())._asdict(),
            }
