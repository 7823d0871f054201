"""The parts of the `senses` chapter on the paper's own conditions: finding them, and why its gain appears there."""

import pandas as pd

from kugiri.display import absent
from kugiri.display.outputs import Shown, direction, drawn_from, number, say, shown, table
from kugiri.evaluation import Results
from kugiri.studies.embeddings.chapter import gain, judged, score, test_set
from kugiri.studies.embeddings.settings import CALIBRATED, spelt_out
from kugiri.studies.senses.calibration import FINGERPRINTS
from kugiri.studies.senses.claims import TABLE_3

HEADINGS = {
    "distance": "mean gap",
    "senses": "senses",
    "avg_sim_c": "avgSimC",
    "local_sim": "localSim",
    "negative": "under 0",
    "sentences": "STS",
    "by_set": "gap by set",
    "senses_of_the": "of “the”",
}
SHORT = {"optimizer=sgd learning_rate=": "SGD ", "learning_rate=": "AdaGrad "}


def search(results: Results) -> Shown | None:
    """The paper's baseline, and then each setting that was tried, the nearest first."""
    if (rows := results.rows("calibration")).empty:
        return absent(results, "calibration")
    rows = rows.sort_values("distance")
    names = rows.variant.mask(rows.variant == spelt_out(CALIBRATED), rows.variant + " ← calibrated")
    paper = {"setting": "the paper", **FINGERPRINTS, "senses_of_the": 1}
    frame = pd.DataFrame([paper, *rows.assign(setting=names.replace(SHORT, regex=True)).to_dict("records")])
    for column in ("senses", "senses_of_the"):
        frame[column] = frame[column].map(lambda value: number(value, 0))
    caption = (
        "NP-MSSG at each setting that was tried. STS is its mean score on sentences; the last column counts senses."
    )
    return table(frame[["setting", *HEADINGS]].rename(columns=HEADINGS), caption, tables=["calibration"])


@drawn_from("calibration", variant=spelt_out(CALIBRATED))
def misfit(results: Results, rows: pd.DataFrame) -> Shown:
    others = results.rows("calibration")
    nearest = others.loc[(others.negative - FINGERPRINTS["negative"]).abs().idxmin()]
    return say(
        f"The fit is not whole. Of the calibrated baseline's cosines {rows.negative.iloc[0]:.0%} are negative, and of "
        f"the paper's {FINGERPRINTS['negative']:.0%}. The setting that comes nearest in this has "
        f"{nearest.negative:.0%}, but scores {number(nearest.sentences)} on sentences, where the paper has "
        f"{number(FINGERPRINTS['sentences'])}."
    )


@drawn_from("mechanism", experiment=judged)
def sources_of_gain(results: Results, rows: pd.DataFrame) -> Shown:
    lines = [
        {"re-learned localSim for": row["pairs"], "pairs": row["scored"], "gain in ρ over all the pairs": shown(row)}
        for row in rows.to_dict("records")
    ]
    return table(lines, "Which pairs the gain comes from. The other pairs keep NP-MSSG's localSim.")


def is_from_same_words(results: Results) -> bool:
    rows = results.rows("mechanism", experiment=judged(results))
    return len(rows) > 0 and set(rows.pairs[rows.low > 0]) - {"all pairs"} == {"a word with itself"}


def why(results: Results) -> str | None:
    experiment = judged(results)
    rows = [
        results.find("mechanism", experiment=experiment, pairs=p) for p in ("a word with itself", "different words")
    ]
    alike = results.rows("same_sense", experiment=experiment)
    if any(row is None for row in rows) or alike.share.isna().any():
        return None
    (same, different), shares = rows, alike.set_index("system").share
    if is_from_same_words(results):
        finding = "**What rise there is comes from pairs of a word with itself.**"
    else:
        finding = "In this run no gain can be traced to the pairs of a word with itself alone."
    return (
        f"{finding} Re-learning only those changes ρ by {shown(same)}, and only the others by {shown(different)}. "
        f"Such a pair gets the same sense twice, and so a cosine of 1, {shares['np-mssg']:.0%} of the time under "
        f"NP-MSSG, and {shares.filter(regex='^relearned').mean():.0%} after re-learning."
    )


def reason(results: Results) -> Shown:
    return say(why(results))


def without_training(results: Results) -> Shown | None:
    experiment, name = judged(results), test_set(results)
    scores = [score(results, experiment, name, s, "local_sim") for s in ("untrained-senses", "untrained-relearned")]
    if any(row is None for row in scores):
        return None
    before, after = map(shown, scores)
    text = f"With senses that were never trained, localSim is {before}, and after one iteration {after}."
    if (row := gain(results, experiment, "untrained-relearned", "untrained-senses", name, "local_sim")) is not None:
        outcome = direction(
            row, "So a gain needs no learning.", "So there re-learning does harm.", "That shows no clear gain."
        )
        text += f" The change is {shown(row)}. {outcome}"
    return say(text)


def equal_weights(results: Results) -> Shown | None:
    rows = [score(results, judged(results), test_set(results), s, "avg_sim_c") for s in ("np-mssg", "equal-weights")]
    if any(row is None for row in rows):
        return None
    (baseline, equal), even = rows, TABLE_3["avg_sim_c"][2::2]
    apart = not baseline["low"] <= TABLE_3["avg_sim_c"][0] <= baseline["high"]
    return say(
        f"With the same weight on every sense, whatever the context, our avgSimC is {shown(equal)}. The paper's even "
        f"iterations score {number(min(even))} to {number(max(even))}. But our baseline already has {shown(baseline)}, "
        f"and the paper's {number(TABLE_3['avg_sim_c'][0])}."
        + " **In this the two baselines differ, so read S2's parts with care.**"
        * apart
    )
