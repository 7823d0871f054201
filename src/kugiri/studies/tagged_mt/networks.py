"""The chapter's account of the neural systems. A part is None where the records lack it."""

import pandas as pd
from matplotlib.ticker import ScalarFormatter

from kugiri.display import absent, charts
from kugiri.display.charts import Chart
from kugiri.display.names import named
from kugiri.display.outputs import Shown, change, direction, drawn_from, escape, listed, say
from kugiri.display.scores import comparison
from kugiri.evaluation import Results
from kugiri.studies.tagged_mt.chapter import gains
from kugiri.studies.tagged_mt.settings import MAIN, NEURAL

COUNTERPARTS = dict(zip(NEURAL, MAIN, strict=True))  # a network has the colour of the system with the same Japanese


@drawn_from("learning")
def learning(results: Results, rows: pd.DataFrame) -> Chart:
    """Test BLEU against the time of training: a line for each network and seed, and a square for each grammar."""
    drawing, axis = charts.canvas(height=3.2)
    ends = []
    for system, own in rows.groupby("system", sort=False):
        name, colour = named(results.study, "system", system), charts.colour(COUNTERPARTS.get(str(system), str(system)))
        if system in NEURAL:
            for turn, (_, run) in enumerate(own.groupby("seed")):
                axis.plot(run.cpu_minutes, run.bleu, ".-", color=colour, linewidth=1, label=None if turn else name)
        else:
            axis.plot(own.cpu_minutes, own.bleu, "s", color=colour, label=f"hierarchical, {name}")
        last = own[own.cpu_minutes == own.cpu_minutes.max()]
        ends.append(f"{name}: {last.bleu.mean():.1f} after {last.cpu_minutes.mean():.0f} minutes")
    axis.set(xscale="log", xlabel="CPU minutes of training", ylabel="BLEU")
    axis.set_xticks(
        [tick for tick in (1, 2, 5, 10, 20, 40) if tick <= 1.5 * rows.cpu_minutes.max()] or axis.get_xticks()
    )
    axis.xaxis.set_major_formatter(ScalarFormatter())
    axis.minorticks_off()
    axis.legend()
    return charts.finished(drawing, f"Test BLEU against the CPU minutes of training. {'; '.join(ends)}.")


def reading(results: Results) -> Shown | None:
    if "learning" not in results:
        return absent(results, "neural")
    standings = [
        f"{direction(row, 'ahead', 'behind', 'level')} by {named('', 'metric', metric)} ({change(row, 'BLEU')})"
        for metric in ("bleu", "chrf")
        for row in gains(results, "neural", "neural-plain", metric=metric)
    ]
    against = (
        f"Against the hierarchical translator, with no tags in either, the network is {listed(standings)}, which "
        f"matches characters. {_cost(results)}"
    )
    effects = [
        f"{what} {direction(row, 'help', 'harm', 'make no clear difference to')} the network "
        f"({change(row, 'BLEU')} BLEU)."
        for system, what in (("neural-tagged", "The paper's tags"), ("neural-preordered", "Phrases in English order"))
        for row in gains(results, "neural", system, "neural-plain")
    ]
    found = " ".join([f"**{effects[0]}**", *effects[1:]]) if effects else None
    return say(found, against if standings else None) if effects or standings else None


def _cost(results: Results) -> str:
    minutes = results.rows("learning").groupby("system").cpu_minutes.max()
    if not {"neural-plain", "baseline"} <= set(minutes.index):
        return ""
    return f"It trains for {minutes['neural-plain']:.0f} CPU minutes, against {minutes['baseline']:.0f}."


def scores(results: Results) -> Shown | None:
    others = [name for name in (*NEURAL, *MAIN) if name != "neural-plain"]
    return comparison(results, "neural", others, "neural-plain", "The other networks and the hierarchical translators")


@drawn_from("learning", system=list(NEURAL))
def machine(results: Results, rows: pd.DataFrame) -> Shown | None:
    if not (others := [escape(name) for name in rows.trained_on.unique() if name != "CPU"]):
        return None
    return say(
        f"These networks were trained on a GPU ({listed(others)}, PyTorch {escape(rows.torch.iloc[0])}), so their CPU "
        "minutes were not spent: they are what the same steps take at the pace that was timed. On a CPU, the same seed "
        "gives other random numbers, so expect scores that differ as two seeds do."
    )
