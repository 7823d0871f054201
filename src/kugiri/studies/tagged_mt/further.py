"""The chapter's controls, and what it adds to the paper. A part is None where the records lack it."""

from collections import defaultdict
from typing import Any

import pandas as pd

from kugiri.evaluation.records import Records
from kugiri.studies import page
from kugiri.studies.page import Shown, direction, escape, listed, shown
from kugiri.studies.tagged_mt.layout import comparison, gains, usage_table
from kugiri.studies.tagged_mt.settings import CONTROLS, IMPROVED, PROPOSALS

TARGET, CORPORA_NEEDED = 0.5, 2  # BLEU above the baseline, on so many of the three corpora
READINGS = {
    "random places": "Moving the tags to random places",
    "free of limits": "Freeing the tags from the limits of length",
    "no charge": "Letting the decoder skip a tag at no charge",
}


def controls(records: Records) -> Shown:
    return comparison(records, "controls", ["tagged", *CONTROLS], "baseline", "The controls")


def reading_of_controls(records: Records) -> Shown | None:
    lines = []
    for row in gains(records, "controls", list(CONTROLS), "tagged"):
        (whole,) = gains(records, "controls", row["system"])
        lines.append(
            f"- {READINGS[row['system']]} {direction(row, 'raises', 'lowers', 'does not clearly change')} the tagged "
            f"system's BLEU ({shown(row, 2)}). That system is "
            f"{direction(whole, 'above', 'below', 'not clearly apart from')} the baseline."
        )
    return page.say("\n".join(lines)) if lines else None


def usage_in_controls(records: Records) -> Shown | None:
    rows = records.rows("usage", experiment="controls")
    return usage_table(rows) if len(rows) else None


def proposals(records: Records) -> Shown:
    return comparison(records, "proposals", ["tagged", "no charge", *PROPOSALS], "baseline", "On development pairs")


def reading_of_proposals(records: Records) -> Shown | None:
    rows = pd.DataFrame(gains(records, "proposals", list(PROPOSALS)))
    if rows.empty:
        return None
    best = rows.system[rows.value.argmax()]
    above, below = (
        listed([f"`{name}`" for name in rows.system[side]]) or "none" for side in (rows.low > 0, rows.high < 0)
    )
    (chosen,) = (name for name, changes in PROPOSALS.items() if changes == IMPROVED)
    return page.say(
        f"Clearly above the baseline: {above}. Clearly below it: {below}. "
        f"The highest here is `{best}`, and `improved` is `{chosen}`."
    )


def improved(records: Records) -> Shown:
    return comparison(records, "main", "improved", "baseline", "On the test sets")


def _ahead(rows: list[dict[Any, Any]]) -> list[str]:
    return [row["dataset"] for row in rows if row["value"] >= TARGET and row["low"] > 0]


def _corpora(datasets: list[str]) -> str:
    return listed([escape(name) for name in datasets]) or "no corpus"


def reading_of_improved(records: Records) -> Shown | None:
    rows = gains(records, "main", "improved")
    if not rows:
        return None
    moves = defaultdict(list)
    for row in gains(records, "main", "improved", metric="ribes"):
        moves[direction(row, "rises", "falls", "does not clearly move")].append(row["dataset"])
    order = [f"{move} on {_corpora(datasets)}" for move, datasets in moves.items()]
    return page.say(
        f"`improved` gains {TARGET} BLEU or more, with an interval clear of zero, on {_corpora(_ahead(rows))}. "
        f"RIBES, which measures word order, {'; '.join(order)}."
    )


def attribution(records: Records) -> Shown:
    return comparison(records, "attribution", "improved", "no phrases", "The same preordering without and with phrases")


def reading_of_attribution(records: Records) -> Shown | None:
    lines = [
        f"On {escape(row['dataset'])}, preordering without phrases "
        f"{direction(row, 'beats', 'falls below', 'is not clearly apart from')} the plain baseline ({shown(row, 2)})."
        for row in gains(records, "attribution", "no phrases")
    ]
    if not lines:
        return None
    plain, owed = gains(records, "main", "improved"), _ahead(gains(records, "attribution", "improved", "no phrases"))
    both = [dataset for dataset in _ahead(plain) if dataset in owed]
    verdict = f"Our target, two of the three corpora, is {'met' if len(both) >= CORPORA_NEEDED else 'missed'}."
    return page.say(
        " ".join(lines),
        f"`improved` is clearly {TARGET} BLEU or more above both baselines on {_corpora(both)}. " * bool(plain)
        + verdict * (len(plain) == 3),
    )
