"""The chapter's controls, and what it adds to the paper. A part is None where the records lack it."""

from collections import defaultdict
from typing import Any

import pandas as pd

from kugiri.display.outputs import Shown, direction, escape, listed, say, shown
from kugiri.display.scores import comparison
from kugiri.evaluation import Results
from kugiri.studies.tagged_mt.chapter import gains, usage_table
from kugiri.studies.tagged_mt.settings import CONTROLS, IMPROVED, PROPOSALS

TARGET, CORPORA_NEEDED = 0.5, 2  # BLEU above the baseline, on so many of the three corpora
READINGS = {
    "random places": "Moving the tags to random places",
    "free of limits": "Freeing the tags from the limits of length",
    "no charge": "Letting the decoder skip a tag at no charge",
}


def controls(results: Results) -> Shown | None:
    return comparison(results, "controls", ["tagged", *CONTROLS], "baseline", "The controls")


def reading_of_controls(results: Results) -> Shown | None:
    lines = []
    for row in gains(results, "controls", list(CONTROLS), "tagged"):
        (whole,) = gains(results, "controls", row["system"])
        lines.append(
            f"- {READINGS[row['system']]} {direction(row, 'raises', 'lowers', 'does not clearly change')} the tagged "
            f"system's BLEU ({shown(row, 2)}). That system is "
            f"{direction(whole, 'above', 'below', 'not clearly apart from')} the baseline."
        )
    return say("\n".join(lines)) if lines else None


def usage_in_controls(results: Results) -> Shown | None:
    rows = results.rows("usage", experiment="controls")
    return usage_table(rows) if len(rows) else None


def proposals(results: Results) -> Shown | None:
    return comparison(results, "proposals", ["tagged", "no charge", *PROPOSALS], "baseline", "On development pairs")


def reading_of_proposals(results: Results) -> Shown | None:
    rows = pd.DataFrame(gains(results, "proposals", list(PROPOSALS)))
    if rows.empty:
        return None
    best = rows.system[rows.value.argmax()]
    above, below = (
        listed([f"`{name}`" for name in rows.system[side]]) or "none" for side in (rows.low > 0, rows.high < 0)
    )
    (chosen,) = (name for name, changes in PROPOSALS.items() if changes == IMPROVED)
    return say(
        f"Clearly above the baseline: {above}. Clearly below it: {below}. "
        f"The highest here is `{best}`, and `improved` is `{chosen}`."
    )


def improved(results: Results) -> Shown | None:
    return comparison(results, "main", ["improved"], "baseline", "On the test sets")


def _ahead(rows: list[dict[Any, Any]]) -> list[str]:
    return [row["dataset"] for row in rows if row["value"] >= TARGET and row["low"] > 0]


def _corpora(datasets: list[str]) -> str:
    return listed([escape(name) for name in datasets]) or "no corpus"


def reading_of_improved(results: Results) -> Shown | None:
    rows = gains(results, "main", "improved")
    if not rows:
        return None
    moves = defaultdict(list)
    for row in gains(results, "main", "improved", metric="ribes"):
        moves[direction(row, "rises", "falls", "does not clearly move")].append(row["dataset"])
    order = [f"{move} on {_corpora(datasets)}" for move, datasets in moves.items()]
    return say(
        f"`improved` gains {TARGET} BLEU or more, with an interval clear of zero, on {_corpora(_ahead(rows))}. "
        f"RIBES, which measures word order, {'; '.join(order)}."
    )


def attribution(results: Results) -> Shown | None:
    title = "The same preordering without and with phrases"
    return comparison(results, "attribution", ["improved"], "no phrases", title)


def reading_of_attribution(results: Results) -> Shown | None:
    lines = [
        f"On {escape(row['dataset'])}, preordering without phrases "
        f"{direction(row, 'beats', 'falls below', 'is not clearly apart from')} the plain baseline ({shown(row, 2)})."
        for row in gains(results, "attribution", "no phrases")
    ]
    if not lines:
        return None
    plain, owed = gains(results, "main", "improved"), _ahead(gains(results, "attribution", "improved", "no phrases"))
    both = [dataset for dataset in _ahead(plain) if dataset in owed]
    verdict = f"Our target, two of the three corpora, is {'met' if len(both) >= CORPORA_NEEDED else 'missed'}."
    return say(
        " ".join(lines),
        f"`improved` is clearly {TARGET} BLEU or more above both baselines on {_corpora(both)}. " * bool(plain)
        + verdict * (len(plain) == 3),
    )
