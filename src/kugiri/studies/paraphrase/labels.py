"""Shares that rest on labels. A model read a random sample of the outputs, blind, under `rubric.md`."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from kugiri.evaluation import Entry, Row, Tables, interval, labelled, mean, over_seeds
from kugiri.evaluation.paraphrases.changes import is_reworded, words_of
from kugiri.evaluation.resampling import prediction_powered
from kugiri.evaluation.sheets import row_id

LABELS = Path(__file__).with_name("labels.csv")  # each under a hash of its input and output
COVERAGE = 0.9  # of a sample. Another machine's outputs differ a little, and another profile's altogether.


def drawn_from(outputs: pd.DataFrame, size: int) -> pd.DataFrame:
    """The outputs, with labels on `size` of them: the same inputs for every system, and the seeds in turn.

    `outputs` has a row for each `input` (a number) and `seed`, with the `given` text and the `output`.
    """
    seeds = np.sort(outputs.seed.unique())
    in_turn = outputs[outputs.seed == seeds[outputs.input % len(seeds)]] if len(seeds) else outputs
    chosen = in_turn.given.map(row_id).sort_values(kind="stable").index[:size]
    return with_labels(outputs.assign(drawn=outputs.index.isin(chosen)))


def with_labels(outputs: pd.DataFrame) -> pd.DataFrame:
    """`meaning`, `fluent` and `good` are 1 or 0 where an output was `drawn` and has a label, and otherwise NaN."""
    ids = [row_id(f"{given}\n{output}") for given, output in zip(outputs.given, outputs.output, strict=True)]
    labels = pd.read_csv(LABELS, index_col="id").reindex(ids).set_axis(outputs.index).where(outputs.drawn, axis=0)
    meaning = labels.meaning.map({"kept": 1.0, "dropped": 0.0, "changed": 0.0})
    fluent = labels.fluent.map({"yes": 1.0, "no": 0.0})
    return outputs.assign(id=ids, meaning=meaning, fluent=fluent, good=meaning * fluent).join(
        labels.add_prefix("read_")
    )


def is_covered(outputs: pd.DataFrame) -> bool:
    return outputs.good.count() >= COVERAGE * outputs.drawn.sum()


def share(outputs: pd.DataFrame, labels: pd.Series, predictions: pd.Series | float, inputs: int) -> np.ndarray:
    """The replicates of a share of the outputs. The inputs are resampled, so that two shares are paired."""
    both = outputs[["input", "seed"]].assign(label=labels, prediction=predictions).astype({"prediction": float})
    wide = both.pivot(index="input", columns="seed").reindex(range(inputs))
    return prediction_powered(wide["label"].to_numpy(), wide["prediction"].to_numpy()).clip(0, 1)


def share_of_inputs(outputs: pd.DataFrame, seeds: list[int], inputs: int) -> np.ndarray:
    """The replicates of the share that has an output."""
    return over_seeds([mean(np.isin(range(inputs), outputs.input[outputs.seed == seed])) for seed in seeds])


def tables(outputs: pd.DataFrame, **names: str) -> Tables:
    """The sample with its text, for a reader to label, and its labels without the text, for the book."""
    drawn = outputs[outputs.drawn].rename(columns={"given": "sentence"})
    read = drawn[drawn.good.notna()]
    columns = [read[["seed", "id"]], read.filter(regex="^read_").rename(columns=lambda name: name[5:])]
    columns.append(read.filter(regex="^judged_|^confidence|^rule"))
    return {
        "items/drawn": labelled(drawn[["seed", "id", "sentence", "output"]], **names),
        "labels": labelled(pd.concat(columns, axis=1), **names),
    }


def answers_of(entry: Entry) -> tuple[pd.DataFrame, int]:
    """A system's test outputs that are no copies, with the judges' marks; and the number of inputs."""
    tests = [items for items in entry.task.sets if items.split == "test"]
    given = [str(item) for items in tests for item in items.items]
    parts = []
    for seed, outputs in entry.outputs.items():
        marks = pd.concat([entry.numbers[seed][items] for items in tests], ignore_index=True)
        rows = pd.concat([outputs[items] for items in tests], ignore_index=True)
        rows = rows.assign(input=rows.index, seed=seed, given=given).join(
            marks[["meaning", "fluent"]].add_prefix("judged_")
        )
        parts.append(rows[(rows.output != "") & (rows.output.map(words_of) != rows.given.map(words_of))])
    return pd.concat(parts, ignore_index=True), len(given)


def estimates(entry: Entry, size: int) -> Iterator[Tables]:
    """What the labels say of a system, if they cover it."""
    answers, inputs = answers_of(entry)
    if answers.empty:
        return
    answers = drawn_from(answers, size)
    yield tables(answers, system=entry.system.name)
    if is_covered(answers):
        rows = _shares(answers, share_of_inputs(answers, list(entry.outputs), inputs), inputs)
        yield {"estimates": labelled(rows, system=entry.system.name, inputs=inputs, labelled=answers.good.count())}


def _shares(answers: pd.DataFrame, answered: np.ndarray, inputs: int) -> Iterator[Row]:
    passed = answers.judged_meaning * answers.judged_fluent
    reworded = pd.Series(map(is_reworded, answers.given, answers.output), answers.index)
    dropped = (answers.read_meaning == "dropped").where(answers.good.notna()).astype(float)
    good = share(answers, answers.good, passed, inputs)
    shares = {
        "answered": answered,
        "reworded": share_of_inputs(answers[reworded], list(answers.seed.unique()), inputs),
        "good": answered * good,
        "good and reworded": answered * share(answers, answers.good * reworded, passed * reworded, inputs),
        "good answers": good,
        "fluent answers": share(answers, answers.fluent, answers.judged_fluent, inputs),
        "answers that keep the meaning": share(answers, answers.meaning, answers.judged_meaning, inputs),
        "answers that drop a fact": share(answers, dropped, 0.0, inputs),
    }
    return ({"share": name, **interval(replicates)._asdict()} for name, replicates in shares.items())
