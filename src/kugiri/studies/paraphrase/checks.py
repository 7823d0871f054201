"""The judges' marks on the systems' own test outputs, against a reading of them."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from kugiri.evaluation import Tables, Trial
from kugiri.evaluation.sheets import row_id

# Model-labelled verdicts on random test outputs, each under a hash of its input and output.
READINGS = Path(__file__).with_name("readings.csv")


def answers_of(trial: Trial, system: str) -> pd.DataFrame:
    """A row for each test input that the system answered with its first seed, with the judges' marks."""
    entry = trial[system]
    seed = next(iter(entry.outputs))
    rows = pd.concat(
        pd.concat([frame, entry.numbers[seed][items]], axis=1).assign(input=list(map(str, items.items)))
        for items, frame in entry.outputs[seed].items()
        if items.split == "test"
    )
    rows = rows[rows.answered == 1]
    return rows.assign(id=[row_id(f"{given}\n{output}") for given, output in zip(rows.input, rows.output, strict=True)])


def against_readings(trial: Trial) -> Iterator[Tables]:
    labels = pd.read_csv(READINGS)
    for system in filter(trial.has, labels.system.unique()):
        read = answers_of(trial, system).drop_duplicates("id").merge(labels[labels.system == system], on="id")
        for reading, rows in read.groupby("reading"):
            promised = rows.confidence.sum() if "confidence" in rows else np.nan
            counts = {"outputs": len(rows), "useful": rows.useful.sum(), "promised": promised}
            yield {"readings": [{"system": system, "reading": reading, **counts}]}
