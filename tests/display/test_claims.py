"""Names, signs and roundings, which are the same on every page."""

import base64
import re

import pytest

import kugiri
from kugiri import display
from kugiri.display import Quantity
from kugiri.evaluation import Results
from kugiri.evaluation.metrics import METRICS
from kugiri.evaluation.names import NAMES, WORDINGS
from kugiri.evaluation.shown import claim_row
from kugiri.studies.registry import STUDIES, design


def judged(claim, part, effect, low, high, paper=float("nan")):
    row = {"claim": claim, "part": part, "verdict": "reproduced", "effect": effect, "low": low, "high": high}
    rows = [claim_row(row | {"paper_effect": paper})]
    return Results.of_experiment("tagged_mt", "main", {"claims": rows}, {"systems": []})


def test_a_claimed_loss_is_shown_as_a_fall_and_a_majority_as_its_share():
    results = judged("T1", "tatoeba-complex", 1.04, 0.73, 1.32, 1.53)
    loss = results.effect("T1", "tatoeba-complex")
    assert (loss.words, str(loss), str(loss.paper)) == ("on complex sentences", "−1.04 [−1.32, −0.73]", "−1.53")
    assert "reproduced (at 68% of the paper's) −1.04" in repr(display.verdicts(results))
    assert str(judged("P1", "", 0.11, 0.06, 0.16).effect("P1")) == "61% [56, 66]"


@pytest.mark.parametrize(
    ("claim", "in_the_file"),
    [
        ("T1", "-0.11,-0.16,-0.06,-0.2,BLEU"),
        ("P1", "61,56,66,70,percent"),
        ("S4", "11,6,16,20,points"),
        ("S1", "0.11,0.06,0.16,0.2,correlation"),
    ],
)
def test_a_file_has_a_claims_numbers_in_the_pages_sign_and_unit(claim, in_the_file, tmp_path):
    results = judged(claim, "", 0.11, 0.06, 0.16, 0.2)
    results.save(tmp_path)
    assert (tmp_path / "claims.csv").read_text().endswith(f",{in_the_file}\n")
    assert Results.load(tmp_path).claims.effect.item() == float(in_the_file.partition(",")[0])


def test_a_strip_places_the_dot_and_the_cross_in_proportion():
    markup = display.verdicts(judged("T6", "", -1, -1.5, -0.5, 2)).to_html()
    svg = base64.b64decode(re.search('base64,(.*?)"', markup)[1]).decode()
    line, dot, cross = (float(re.search(it, svg)[1]) for it in (r"M(\S+) 0V", 'cx="(.*?)"', r"M(\S+) \d+m"))
    assert cross > line and cross - line == pytest.approx(2 * (line - dot), abs=0.2)


@pytest.mark.parametrize(
    ("quantity", "expected"),
    [
        (Quantity(0.0284, signed=True), "+0.028"),
        (Quantity(-0.0001, signed=True), "0.000"),
        (Quantity(-0.0178, unit="points"), "−1.8"),
        (Quantity(0.611, 0, 1, "share"), "61% [0, 100]"),
        (Quantity(0.0034, -0.0004, 0.0071, "points", signed=True), "+0.3 [−0.04, 0.7]"),
        (Quantity(float("nan"), unit="share"), "undefined"),
        (Quantity(0.0109, 0.008, 0.0142, "share"), "1.1% [0.8, 1.4]"),
    ],
)
def test_a_number_has_its_sign_and_its_units_rounding(quantity, expected):
    assert f"{quantity}" == expected


@pytest.mark.parametrize("study", STUDIES)
def test_every_system_experiment_metric_and_claim_has_words_of_its_own(study):
    for column, keys in {"system": design(study).systems, "experiment": design(study).experiments}.items():
        names = NAMES[study][column]
        assert set(keys) <= set(names) and len(set(names.values())) == len(names)
        assert not [name for name in names.values() if re.search(r"\bours?\b", name)]
    assert set(design(study).claims) <= set(WORDINGS)
    assert set(kugiri.published(study).summary.metric) <= set(METRICS)
