import numpy as np
import pytest

from kugiri.evaluation.resampling import (
    Estimate,
    Part,
    bootstrap,
    claim_rows,
    interval,
    over_seeds,
    resampling_weights,
    verdict,
)


def test_both_bootstraps_give_the_textbook_interval_of_a_mean():
    values = np.random.default_rng(1).normal(3, 2, 400)
    reach = 1.96 * values.std() / 20
    expected = pytest.approx((values.mean(), values.mean() - reach, values.mean() + reach), abs=0.15 * reach)
    assert bootstrap(lambda items, _: values[items].mean(), 400) == expected
    assert interval(resampling_weights(400, 1) @ values / 400) == expected


def test_seeds_that_disagree_widen_the_interval():
    seeds = np.array([1.0, 3.0])
    assert interval(over_seeds([np.full(1001, value) for value in seeds])) == (2, 1, 3)
    assert bootstrap(lambda _, drawn: seeds[drawn].mean(), 10, 2) == (2, 1, 3)


@pytest.mark.parametrize(
    ("low", "high", "paper", "expected"),
    [
        (0.01, 0.02, 1.0, "reproduced"),
        (-0.1, 0.49, 1.0, "contradicted"),
        (0.0, 0.5, 1.0, "inconclusive"),
        (-0.2, -0.1, None, "contradicted"),
        (-0.2, 0.0, None, "inconclusive"),
        (np.nan, np.nan, 1.0, "inconclusive"),
    ],
)
def test_verdicts(low, high, paper, expected):
    assert verdict(Estimate(low, low, high), paper) == expected


def test_a_claim_takes_a_verdict_only_when_its_parts_agree():
    up, down = Part(Estimate(2, 1, 3), None, "x", "a"), Part(Estimate(-2, -3, -1), None, "x", "b")
    assert [row["verdict"] for row in claim_rows("C", [up, down])] == ["inconclusive", "reproduced", "contradicted"]
    assert [(row["part"], row["verdict"]) for row in claim_rows("C", [up])] == [("", "reproduced"), ("a", "reproduced")]
