"""A blind sheet on which a reader rates outputs, and the comparison of those ratings with the judges'."""

from pathlib import Path

import pandas as pd

from kugiri._core.validation import check_range
from kugiri.data.tables import read_table
from kugiri.errors import KugiriError
from kugiri.evaluation.sheets import finished_run, known_rows, row_id, write_sheet

QUESTIONS = ("meaning", "fluent")
_ANSWERS = {**dict.fromkeys(["yes", "y", "1", "true"], 1.0), **dict.fromkeys(["no", "n", "0", "false"], 0.0)}


def export_sheet(run: str | Path, sheet: str | Path, *, inputs: int = 50) -> None:
    """Write a CSV file with every system's output for some test inputs, mixed, and with no system's name.

    Fill in `meaning` and `fluent` with yes or no. `run` is the folder of a finished run.
    """
    check_range("inputs", inputs, 1, 1_000_000)
    outputs = _outputs(run)
    chosen = sorted(set(outputs.input), key=row_id)[:inputs]
    rows = outputs[outputs.input.isin(chosen)].drop_duplicates("id").sort_values("id")[["id", "input", "output"]]
    write_sheet(rows, QUESTIONS, sheet)


def load_sheet(run: str | Path, sheet: str | Path, *, encoding: str = "utf-8") -> pd.DataFrame:
    """The rows `rated`, the share passed by the `reader` and by the `judge`, and their `agreement`.

    There is a row for each system and question. A cell that is left empty is not counted.
    """
    outputs, filled = _outputs(run), read_table(sheet, ["id", *QUESTIONS], encoding=encoding)
    ratings = []
    for line, name, row in known_rows(filled, set(outputs.id), sheet):
        for question in filter(row.get, QUESTIONS):
            if row[question].lower() not in _ANSWERS:
                raise KugiriError(f'{sheet}, line {line}: {question} is "{row[question]}". Write yes or no.')
            ratings.append({"id": name, "question": question, "reader": _ANSWERS[row[question].lower()]})
    if not ratings:
        raise KugiriError(f"{sheet} holds no rating. Write yes or no under {' and '.join(QUESTIONS)}.")
    judged = outputs.melt(["id", "system"], QUESTIONS, var_name="question", value_name="judge")
    both = judged.merge(pd.DataFrame(ratings)).assign(agreement=lambda rows: rows.reader == rows.judge)
    means = {name: (name, "mean") for name in ("reader", "judge", "agreement")}
    return both.groupby(["system", "question"]).agg(rated=("id", "size"), **means).reset_index()


def _outputs(run: str | Path) -> pd.DataFrame:
    """The test outputs of `main` that differ from their inputs, with the judges' verdicts."""
    records = finished_run(run, "paraphrase")
    tables = [
        records.rows(f"items/{name}", experiment="main", split="test") for name in ("inputs", "outputs", "judgements")
    ]
    if any(table.empty for table in tables):
        raise KugiriError(f"{run} holds no outputs; published records leave them out. Run: kugiri run paraphrase")
    rows = tables[0].rename(columns={"sentence": "input"}).merge(tables[1]).merge(tables[2])
    rows = rows[(rows.output != "") & (rows.system != "copy")]
    return rows.assign(id=[row_id(f"{given}\n{output}") for given, output in zip(rows.input, rows.output, strict=True)])
