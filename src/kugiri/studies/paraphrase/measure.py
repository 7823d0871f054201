"""What the chapter shows of the judges themselves, drawn from records. A part with no records gives None."""

import pandas as pd
from matplotlib.ticker import PercentFormatter

from kugiri.display import charts
from kugiri.display.charts import Chart
from kugiri.display.names import named, readable
from kugiri.display.outputs import Shown, drawn_from, listed, said, say, table
from kugiri.evaluation import Results
from kugiri.studies.paraphrase.calibration import CHOSEN_ON, HELD_OUT, NOW
from kugiri.studies.paraphrase.cases import GOOD, PADDED, STILTED
from kugiri.studies.paraphrase.tables import SETS, estimate


@drawn_from("margins")
def margins(results: Results, rows: pd.DataFrame) -> Chart:
    drawing, axes = charts.canvas(height=2.4)
    for name, colour in {GOOD: charts.BLACK, STILTED: charts.VERMILION, PADDED: charts.PURPLE}.items():
        if len(curve := rows[rows.set == name]):
            axes.plot(curve.margin, curve.value, "o-", color=colour, markersize=4, label=SETS[name])
            axes.fill_between(curve.margin, curve.low, curve.high, color=colour, alpha=0.15, linewidth=0)
    axes.axvline(results.settings("judges")["sentence_margin"], color=charts.GREY, linestyle=":")
    axes.set(xlabel="margin in nats (dotted: in use)", ylabel="share judged fluent", ylim=(0, 1))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.legend()
    return charts.finished(drawing, "The share of good, stilted and padded rewrites that pass as fluent, by margin.")


@drawn_from("paws")
def paws(results: Results, rows: pd.DataFrame) -> Shown:
    halves = {CHOSEN_ON: "chosen on", HELD_OUT: "held out"}
    frame = [
        {
            "half of PAWS": halves[str(half)],
            "pairs": own.pairs.sum(),
            "judges": "the study's" if measure == NOW else "simpler",
            "paraphrases passed": estimate(own[own.paraphrase == 1]),
            "others passed": estimate(own[own.paraphrase == 0]),
        }
        for (half, measure), own in rows.groupby(["half", "measure"], sort=False)
        if len(own) == 2
    ]
    return table(frame, "The judges of meaning against people's labels")


@drawn_from("former", first_seed=True, experiment="main")
def former(results: Results, rows: pd.DataFrame) -> Shown:
    names = {"system": "system", "useful": "useful to the simpler judges", "still_useful": "useful to the study's too"}
    names |= {"not_fluent": "not fluent", "meaning_lost": "meaning lost"}
    caption = f"The same outputs under both measures: counts among {rows.inputs.iloc[0]:,} test sentences"
    return table(readable("paraphrase", rows)[list(names)].rename(columns=names), caption)


@drawn_from("readings")
def readings(results: Results, rows: pd.DataFrame) -> Shown:
    frame = [
        {"system": named("paraphrase", "system", system), "outputs read": own.outputs.sum()}
        | {
            name: f"{part.outputs.sum()} ({part.useful.sum()})"
            for name in ("good", "stilted", "wrong")
            for part in [own[own.reading == name]]
        }
        for system, own in rows.groupby("system", sort=False)
    ]
    return table(frame, "Model-labelled outputs. In brackets: how many of them the judges call useful")


@drawn_from("readings")
def reliability(results: Results, rows: pd.DataFrame) -> Shown:
    passed, good = (part.groupby("system", sort=False).useful.sum() for part in (rows, rows[rows.reading == "good"]))
    shares = [f"{good.get(key, 0)} of {n} for {said('paraphrase', 'system', key)}" for key, n in passed.items()]
    return say(
        "The judges are not equally right about every system. Among random outputs that they call useful, a "
        f"model-labelled reading finds good ones in {listed(shares)}."
    )
