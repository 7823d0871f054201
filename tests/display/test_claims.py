"""Names, signs and roundings, which are the same on every page."""

import re

import pandas as pd
import pytest

from kugiri.display import charts
from kugiri.display.claims import STRIP_WIDTH, Finding, on_one_scale
from kugiri.display.names import WORDINGS, names_of, readable
from kugiri.display.outputs import measured, said
from kugiri.studies.registry import STUDIES, design


def found(claim, part, effect, low, high, paper=float("nan"), verdict="reproduced"):
    row = {"claim": claim, "part": part, "verdict": verdict, "effect": effect, "low": low, "high": high}
    return Finding.of({**row, "paper_effect": paper})


def test_a_claimed_loss_is_shown_as_a_fall_and_a_majority_as_its_share():
    loss = found("T1", "tatoeba-complex", 1.04, 0.73, 1.32, 1.53)
    assert (loss.wording.words, loss.ours(), loss.theirs()) == (
        "on complex sentences",
        "−1.04 [−1.32, −0.73] BLEU",
        "−1.53",
    )
    assert loss.remark() == ", at 68% of the paper's"
    assert found("P1", "", 0.11, 0.06, 0.16).ours() == "61% [56, 66]"


def test_a_strip_places_the_dot_and_the_cross_in_proportion():
    (it,) = on_one_scale([found("T6", "", -1, -1.5, -0.5, 2)])
    dot, cross = (
        float(re.search(pattern, it.strip())[1]) - STRIP_WIDTH / 2 for pattern in ('cx="(.*?)"', r"M(\S+) \d+m")
    )
    assert cross == pytest.approx(-2 * dot, abs=0.2) and 0 < cross < STRIP_WIDTH / 2


@pytest.mark.parametrize(
    ("unit", "value", "expected"),
    [
        ("correlation", 0.0284, "+0.028"),
        ("correlation", -0.0001, "0.000"),
        ("points", -0.0178, "−1.8"),
        ("share", 0.611, "61%"),
    ],
)
def test_a_change_has_its_sign_and_its_units_rounding(unit, value, expected):
    assert measured(unit, value, signed=True) == expected


def test_an_interval_that_just_holds_zero_shows_it():
    assert measured("points", 0.0034, -0.0004, 0.0071, signed=True) == "+0.3 [−0.0, 0.7]"
    assert measured("points", 0.0034, 0.0004, 0.0071, signed=True) == "+0.3 [0.0, 0.7]"


@pytest.mark.parametrize("study", STUDIES)
def test_every_system_experiment_and_claim_has_words_of_its_own(study):
    for column, keys in {"system": design(study).systems, "experiment": design(study).experiments}.items():
        names = names_of(study, column)
        assert set(keys) <= set(names) and len(set(names.values())) == len(names)
    assert set(design(study).claims) <= set(WORDINGS)


def test_a_readers_name_is_not_taken_for_another_studys_and_stays_text():
    rows = pd.DataFrame({"system": ["baseline", "np-mssg"], "output": ["np-mssg", "mean"]})
    assert readable("sts", rows).to_numpy().tolist() == [["baseline", "np-mssg"], ["NP-MSSG", "mean"]]
    assert "<b>" not in said("sts", "system", "<b>")


def test_a_legend_leaves_the_axes():
    chart, axes = charts.canvas()
    axes.plot([0, 1], label="a line")
    axes.legend(loc="center")
    charts.finished(chart, "").draw_without_rendering()
    (legend,) = chart.legends
    assert axes.get_legend() is None and not legend.get_window_extent().overlaps(axes.get_window_extent())
