"""The chapter's account of why the tags cost what they do. A part is None where the records lack it."""

from collections.abc import Sequence

import pandas as pd

from kugiri.display import absent, charts
from kugiri.display.charts import Chart
from kugiri.display.names import named
from kugiri.display.outputs import Shown, change, direction, drawn_from, in_unit, measured, said, say, table
from kugiri.display.scores import comparison
from kugiri.evaluation import Results
from kugiri.studies.tagged_mt.chapter import PUBLISHED, gains
from kugiri.studies.tagged_mt.experiments import was_cut_short
from kugiri.studies.tagged_mt.settings import BOOKKEEPING, CONTROLS

ALL_THREE = "free, blind, no charge"
RELIEVING = [name for name in CONTROLS | BOOKKEEPING if name != "random places"]


def _plot(results: Results, experiment: str, systems: Sequence[str]) -> Chart | Shown | None:
    rows = pd.DataFrame(gains(results, experiment, ["tagged", *systems]))
    if rows.empty:
        return absent(results, experiment)
    labels = [named(results.study, "system", name) for name in rows.system]
    drawing, axis = charts.canvas(height=0.9 + 0.3 * len(rows))
    charts.dots(axis, rows, labels, [charts.VERMILION if name == "tagged" else charts.GREY for name in rows.system])
    axis.axvline(0, color=charts.BLUE, linewidth=1)
    axis.set(xlabel="change in BLEU, against no tags")
    found = "; ".join(
        f"{label}: {change(row, 'BLEU')}" for label, (_, row) in zip(labels, rows.iterrows(), strict=True)
    )
    alt = f"BLEU less that of the system without tags, with 95% intervals. {found}."
    return charts.finished(drawing, alt, tables=["gains"], experiments=[experiment])


def in_phrases(results: Results) -> Chart | Shown | None:
    """The phrase-based system with its tags, and with each of their side effects taken away."""
    return _plot(results, "bookkeeping", list(BOOKKEEPING))


def in_hiero(results: Results) -> Chart | Shown | None:
    """The same for the hierarchical system."""
    return _plot(results, "controls", list(CONTROLS))


def accounts(results: Results, experiment: str = "bookkeeping") -> Shown | None:
    """How much of the tags' effect is left under the control that did best on the development sentences."""
    tuned = results.rows("metrics", experiment=experiment, variant="tuning set", system=RELIEVING)
    if tuned.empty:
        return None
    freed = str(tuned.groupby("system").value.mean().idxmax())
    tagged, left = (gains(results, experiment, name) for name in ("tagged", freed))
    back, random = (gains(results, experiment, name, "tagged") for name in (freed, "random places"))
    if not (tagged and left and back and random):
        return None
    whole, regained, rest = tagged[0], back[0], left[0]
    lines = [
        f"On {said(results.study, 'dataset', whole['dataset'])}, the control that did best in tuning is "
        f"{said(results.study, 'system', freed)}. It takes the tags' effect from "
        f"{in_unit('BLEU', whole['value'], signed=True)} to {in_unit('BLEU', rest['value'], signed=True)}, which is "
        f"{direction(rest, 'a gain', 'still a loss', 'not clearly a gain or a loss')}."
    ]
    if whole["high"] < 0 and regained["low"] > 0:
        part = regained["value"] / -whole["value"]
        share = "all" if part >= 1 else f"{'most' if part > 0.5 else 'part'} (roughly {part:.0%})"
        lines.append(f"**So bookkeeping accounts for {share} of the loss.**")
    lines += [
        f"But the controls do not add up: taking all three costs away leaves {change(row, 'BLEU')}."
        for row in gains(results, experiment, ALL_THREE)
        if row["high"] < 0 and row["value"] < rest["value"]
    ]
    standing = direction(random[0], "better than", "worse than", "about as well as")
    lines.append(f"Tags at random places do {standing} the real ones.")
    settings, tunings = results.settings(experiment), results.rows("tuning", experiment=experiment)
    curves = [rows.bleu.tolist() for _, rows in tunings.groupby(["system", "seed"])] if len(tunings) else []
    if any(was_cut_short(scores, settings["tuning_rounds"], settings.get("patience")) for scores in curves):
        lines.append("Some of these tunings were still gaining when they stopped, so take the figures as rough.")
    return say(" ".join(lines))


def weak_baseline(results: Results) -> Shown | None:
    """The phrase-based comparison again, with a baseline that is about as weak as the paper's."""
    for row in gains(results, "weak_baseline", "tagged"):
        (level,) = results.rows("summary", experiment="weak_baseline", system="baseline", metric="bleu").value
        pairs = results.rows("training", experiment="weak_baseline").train.iloc[0]
        return say(
            f"The paper's baseline scores {PUBLISHED['phrase_based']['baseline']:.2f}, and tags might do more for a "
            f"weak translator. Trained on {pairs:,} pairs, ours scores {level:.2f}, and the tags "
            f"{direction(row, 'help it', 'still harm it', 'make no clear difference')}: {change(row, 'BLEU')}."
        )
    return None


def bookkeeping(results: Results) -> Shown | None:
    return comparison(results, "bookkeeping", ["tagged", *BOOKKEEPING], "baseline", "The phrase-based controls")


@drawn_from("ill_formed")
def unmatched(results: Results, rows: pd.DataFrame) -> Shown:
    """T3's share beside that of its controls."""
    frame = pd.DataFrame(
        {
            "system": [named(results.study, "system", name) for name in rows.system],
            "rules used that hold an unmatched tag": [
                measured("share", *row) for row in rows[["value", "low", "high"]].values
            ],
        }
    )
    return table(frame, f"On {named(results.study, 'dataset', rows.dataset.iloc[0])}")


@drawn_from("ill_formed", system=["tagged", "random places"])
def reading_of_unmatched(results: Results, rows: pd.DataFrame) -> Shown | None:
    if len(rows) < 2:
        return None
    real, random = (rows[rows.system == name].iloc[0] for name in ("tagged", "random places"))
    if real.high < random.low:
        return say("The real tags' share is lower than that of random ones, so they do hold some rules together.")
    return say(
        "The real tags' share is no lower than that of random ones, so they show no sign of holding rules together."
    )


def by_moses(results: Results) -> Shown | None:
    """The same two phrase-based models, decoded by Moses."""
    rows = {row["variant"]: row for row in gains(results, "through_moses", "tagged")}
    if len(rows) < 2:
        return None
    ours, theirs = rows.pop(""), rows.popitem()[1]
    same, cleared = results.rows("agreement").identical.mean(), ours["high"] < 0 and theirs["high"] < 0
    return say(
        f"{'Our decoder is not the cause. ' * cleared}We gave both models to Moses itself, with the first "
        f"{theirs['scored']:,.0f} test sentences and the first tuning. There the tags change BLEU by "
        f"{change(theirs, 'BLEU')}, and with our decoder by {change(ours, 'BLEU')}. The two decoders give the same "
        f"translation for {in_unit('share', same)} of them."
    )
