"""The chapter's controls, and what it adds to the paper. A part is None where the records lack it."""

import pandas as pd

from kugiri.display.outputs import Shown, change, direction, listed, said, say
from kugiri.display.scores import comparison
from kugiri.evaluation import Results
from kugiri.studies.tagged_mt import causes
from kugiri.studies.tagged_mt.chapter import by_corpus, gains, usage_table
from kugiri.studies.tagged_mt.settings import CONTROLS, IMPROVED, PROPOSALS


def controls(results: Results) -> Shown | None:
    return comparison(results, "controls", ["tagged", *CONTROLS], "baseline", "The controls")


def reading_of_controls(results: Results) -> Shown | None:
    return causes.accounts(results, "controls")


def usage_in_controls(results: Results) -> Shown | None:
    rows = results.rows("usage", experiment="controls")
    return usage_table(rows) if len(rows) else None


def proposals(results: Results) -> Shown | None:
    return comparison(
        results, "proposals", ["tagged", "no charge", *PROPOSALS], "baseline", "The proposals, by development pairs"
    )


def reading_of_proposals(results: Results) -> Shown | None:
    rows = pd.DataFrame(gains(results, "proposals", list(PROPOSALS)))
    if rows.empty:
        return None
    above, below = (
        listed([f"“{said(results.study, 'system', name)}”" for name in rows.system[side]]) or "none"
        for side in (rows.low > 0, rows.high < 0)
    )
    (chosen,) = (name for name, changes in PROPOSALS.items() if changes == IMPROVED)
    best, ours = (said(results.study, "system", name) for name in (rows.system[rows.value.argmax()], chosen))
    choice = "which is the one that we chose" if best == ours else f"and we chose {ours}"
    return say(
        f"Of the proposals, these are clearly above no tags: {above}. These are clearly below: {below}. "
        f"The highest here is {best}, {choice}."
    )


def improved(results: Results) -> Shown | None:
    return comparison(results, "main", ["improved"], "baseline", "On the test sets")


def reading_of_reordering(results: Results) -> Shown | None:
    if not (rows := gains(results, "main", "improved")):
        return None
    moves = by_corpus(results, rows, "raises BLEU", "lowers BLEU", "makes no clear difference")
    theirs = (
        f" Moving the paper's own phrases {direction(row, 'helps too', 'does harm', 'makes no clear difference')} on "
        f"development sentences: {change(row, 'BLEU')}."
        for row in gains(results, "proposals", "preordered runs")
    )
    return say(f"Moving the nested phrases {moves}.{''.join(theirs)}")


def reading_of_improved(results: Results) -> Shown | None:
    if not (rows := gains(results, "main", "improved", metric="ribes")):
        return None
    moves = by_corpus(results, rows, "rises", "falls", "does not clearly move")
    return say(f"RIBES, a score that looks chiefly at word order, {moves}.")


def attribution(results: Results) -> Shown | None:
    title = "The same preordering without and with phrases"
    return comparison(results, "attribution", ["improved"], "no phrases", title)


def reading_of_attribution(results: Results) -> Shown | None:
    alone, owed = gains(results, "attribution", "no phrases"), gains(results, "attribution", "improved", "no phrases")
    if not alone:
        return None
    words = "beats", "falls below", "is level with"
    return say(
        "Against leaving the order alone, moving single words "
        f"{by_corpus(results, alone, 'helps', 'does harm', 'makes no clear difference')}. "
        f"Moving phrases {by_corpus(results, owed, *(f'{word} moving words' for word in words))}."
    )
