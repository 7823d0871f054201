"""T2: a blind sheet on which a reader compares the baseline's and the tagged system's translations.

A row's id is a hash of its texts and decides which system is A, so the sheet needs no key and holds no clue.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from kugiri._core.validation import check_range
from kugiri.data.tables import read_table
from kugiri.errors import KugiriError
from kugiri.evaluation import Part, Run, Trial, claims, interval, mean
from kugiri.evaluation.records import joined
from kugiri.evaluation.running import tables_of
from kugiri.evaluation.sheets import finished_run, known_rows, row_id, write_sheet
from kugiri.studies.tagged_mt.claims import MARGIN
from kugiri.studies.tagged_mt.settings import COMPARED, TaggedSettings

SAME = "same"


def export_sheet(run: str | Path, sheet: str | Path, *, pairs: int = 100) -> None:
    """Write a CSV file with up to `pairs` test sentences of each corpus, which the two systems translate differently.

    Fill in `better` with A, B or same. `run` is the folder of a finished run.
    """
    check_range("pairs", pairs, 1, 10_000)
    records = finished_run(run, "tagged_mt")
    rows = _pairs(*(records.rows(f"items/{name}", experiment="main") for name in ("outputs", "inputs")))
    if rows.empty:
        raise KugiriError(f"In {run}, the two systems translate every test sentence alike. Give a larger run.")
    rows = rows.groupby("dataset").head(pairs)
    rows = rows.assign(japanese=rows.ja.str.replace(" ", ""), reference=rows.en)
    write_sheet(rows[["id", "japanese", "reference", "A", "B"]], ["better"], sheet)


def read_answers(run: Run[TaggedSettings]) -> pd.DataFrame:
    path = run.data(str(run.settings.sheet))
    try:
        filled = read_table(path, ["id", "better"], encoding=run.settings.sheet_encoding)
    except KugiriError as error:
        raise KugiriError(str(error).replace("`encoding`", "`sheet_encoding`")) from None
    answers = filled.better.str.normalize("NFKC").str.lower()
    for line in filled.index[~answers.isin(["a", "b", SAME, ""])][:1]:
        raise KugiriError(f'{path}, line {line}: better is "{filled.better[line][:40]}". Write A, B or same.')
    if not answers.any():
        raise KugiriError(f"{path} holds no answer. Write A, B or same under better.")
    return filled.assign(better=answers, path=str(path))


def judged(answers: pd.DataFrame, trials: Sequence[Trial]) -> tuple[list[dict[str, Any]], list[Part]]:
    """The reader's counts for each corpus, and T2's part for each that has enough of them."""
    tables = joined(tables_of(trials))
    rows = _pairs(tables["items/outputs"], tables["items/inputs"]).set_index("id")
    given = {name: row["better"] for _, name, row in known_rows(answers, rows.index, answers.path.iloc[0])}
    rows = rows.assign(better=pd.Series(given)).loc[[name for name in rows.index if given.get(name)]]
    counts, parts = [], []
    for dataset, read in rows.groupby("dataset", sort=False):
        votes = np.where(read.better == SAME, 0, np.where((read.better == "a") == read.baseline_first, 1, -1))
        tally = {"baseline_better": sum(votes > 0), "tagged_better": sum(votes < 0), "no_difference": sum(votes == 0)}
        counts.append({"dataset": dataset, **tally})
        if len(votes) >= claims.MIN_ITEMS:
            net = mean(votes)
            lead = net if interval(net).high >= -interval(net).low else -net  # of the system that may be further ahead
            parts.append(Part(MARGIN - lead.clip(0), MARGIN, str(dataset), len(votes)))
    return counts, parts


def _pairs(outputs: pd.DataFrame, references: pd.DataFrame) -> pd.DataFrame:
    """The first seed's outputs that differ, in the order of their ids."""
    if outputs.empty or not set(COMPARED) <= set(outputs.system):
        raise KugiriError(
            "The sheet needs the outputs of baseline and tagged in main, which published records leave out. "
            "Run: kugiri run tagged_mt"
        )
    first = outputs[(outputs.seed == outputs.seed.iloc[0]) & outputs.system.isin(COMPARED)]
    rows = first.pivot(index=["dataset", "item"], columns="system", values="output")[COMPARED].reset_index()
    rows = rows[rows.baseline != rows.tagged].merge(references, on=["dataset", "item"])
    texts = zip(rows.dataset, rows.ja, rows.baseline, rows.tagged, strict=True)
    rows["id"] = [row_id("\n".join(row)) for row in texts]
    rows["baseline_first"] = straight = np.array([int(row_id(name)[-1], 16) % 2 == 0 for name in rows.id], bool)
    rows["A"], rows["B"] = (
        np.where(straight, rows.baseline, rows.tagged),
        np.where(straight, rows.tagged, rows.baseline),
    )
    return rows.drop_duplicates("id").sort_values("id")
