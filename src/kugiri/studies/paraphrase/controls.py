"""What the claims' statistics give where no model is at work: the controls, and the premises that rest on them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from kugiri.evaluation import interval, mean
from kugiri.evaluation.claims import MIN_ITEMS
from kugiri.evaluation.paraphrases.changes import MOVED, SAME_ORDER, VOICE, kind_of_change
from kugiri.evaluation.paraphrases.judges import Judges
from kugiri.paraphrase import Chunked
from kugiri.paraphrase.baselines import front, in_place
from kugiri.paraphrase.orders import new_orders

Shares = dict[str, np.ndarray]


def controls(judges: Judges, sentences: Sequence[Chunked], tries: Sequence[int]) -> Shares:
    """`shuffle` with as many `tries` at each input as the model had, and the losses of meaning found in `front`."""
    shuffles = pd.DataFrame(
        {"input": at, "given": sentence.text, "output": text, "kind": kind_of_change(sentence, text, judges.verbs)}
        for at, sentence in enumerate(sentences)
        for order in new_orders(sentence.phrases, tries[at])
        for text in [in_place(sentence, order)]
    )
    shuffles["fluent"] = judges.is_fluent(shuffles.given.tolist(), shuffles.output.tolist())
    fluent = shuffles[shuffles.fluent & (shuffles.kind != SAME_ORDER)]
    useful = fluent.loc[judges.keeps_meaning(list(zip(fluent.given, fluent.output, strict=True)))]
    inputs, counts = pd.RangeIndex(len(sentences)), shuffles.groupby("input").fluent

    moved = [(sentence.text, front(sentence) or sentence.text) for sentence in sentences]
    tried = mean([given != output for given, output in moved])
    lost = mean(~judges.keeps_meaning(moved)) / np.where(tried > 0, tried, np.nan)
    return {
        "fluent orders": mean(counts.sum()) / mean(counts.count()),
        **{kind: mean(inputs.isin(useful.input[useful.kind == kind])) for kind in (MOVED, VOICE)},
        "any useful": mean(inputs.isin(useful.input)),
        "tries": mean(counts.count()),
        "lost": lost,
        "none kept": lost,
    }


def doubts(shares: Shares, control: Shares, mixed_inputs: int) -> dict[str, str]:
    """For each statistic, why its premise fails, if it does."""

    def is_clear(name: str) -> bool:
        return interval(shares[name] - control[name]).low > 0

    by_chance = "`shuffle` with as many tries is not clearly behind"
    premises = {
        "fluent orders": (control["fluent orders"][0] < 0.5, "the judge of fluency passes most shuffles too"),
        MOVED: (is_clear(MOVED), by_chance),
        VOICE: (is_clear(VOICE), by_chance),
        "lost": (control["lost"][0] < 0.5, "the judge of meaning turns away most phrases that only move"),
        "none kept": (is_clear("none kept"), "the judge's own false alarms could explain it"),
        "first choice": (mixed_inputs >= MIN_ITEMS, f"only {mixed_inputs} inputs have both good and bad candidates"),
    }
    # A share of nothing needs no control: the claim has failed by itself.
    return {name: "" if holds or not shares[name][0] else why for name, (holds, why) in premises.items()}
