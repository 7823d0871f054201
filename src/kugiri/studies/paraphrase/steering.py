"""What the chapter shows of the pretrained systems, drawn from records. A part with no records gives None."""

import pandas as pd

from kugiri.display.outputs import Shown, drawn_from, say, table
from kugiri.display.scores import by_metric, headline_rows
from kugiri.evaluation import Results
from kugiri.studies.paraphrase.tables import estimate


def overall(results: Results, experiment: str) -> pd.DataFrame:
    """A row for each system and a column for each measure, over all the experiment's test sentences."""
    rows = results.rows("summary", experiment=experiment, split="test", variant="")
    return rows if rows.empty else headline_rows(rows).pivot_table("value", "system", "metric")


@drawn_from("summary", experiment="general", split="test", metric=["restructured", "useful", "answered"])
def general_scores(results: Results, rows: pd.DataFrame) -> Shown:
    by_corpus = pd.concat([own for _, own in rows.groupby("dataset", sort=False)])
    by_corpus = by_corpus.sort_values("dataset", key=lambda names: names == "mean", kind="stable")
    return by_metric(by_corpus, ["dataset", "system"], "On general text, with 95% intervals", "paraphrase")


@drawn_from("sentences", experiment="general")
def general_sentences(results: Results, rows: pd.DataFrame) -> Shown:
    return say(
        f"Of these {rows.inputs.sum():,} test sentences, {rows.questions.sum():,} are questions, and "
        f"{rows.commands.sum():,} are commands by the parser's reading."
    )


@drawn_from("constructions")
def constructions(results: Results, rows: pd.DataFrame) -> Shown:
    totals = rows.groupby("rule")[["answers", "useful", "restructured"]].sum().sort_values("answers", ascending=False)
    return table(
        totals.reset_index(names="construction"), "The first choices of our steered model, on all the test sentences"
    )


@drawn_from("confidence")
def confidence(results: Results, rows: pd.DataFrame) -> Shown:
    frame = [
        {
            "on": "captions" if row.experiment.item() == "main" else "general text",
            "confidence from": row.least.item(),
            "answers": row.answers.item(),
            "mean confidence": row.confidence.item(),
            "judged useful": estimate(row),
        }
        for row in (rows.iloc[[at]] for at in range(len(rows)))
    ]
    return table(frame, "The confidence of our steered model, against the judges", digits=2)


@drawn_from("readings", system="steered")
def reading_of_confidence(results: Results, rows: pd.DataFrame) -> Shown:
    good = rows.outputs[rows.reading == "good"].sum()
    return say(
        f"Of the {rows.outputs.sum()} outputs that we read, their confidences promised {rows.promised.sum():.0f} good "
        f"ones, and the model-labelled count is {good}."
        + " So rank and filter by it, but do not take it for a probability."
        * bool(good < 0.9 * rows.promised.sum())
    )
