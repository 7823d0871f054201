import numpy as np
import pytest
from scipy.stats import binomtest

from kugiri.evaluation import Part, claim_rows, interval, mean, over_seeds, weights
from kugiri.evaluation.resampling import prediction_powered, rare_share


def test_the_bootstrap_gives_the_textbook_interval_of_a_mean():
    values = np.random.default_rng(1).normal(3, 2, 400)
    reach = 1.96 * values.std() / 20
    expected = pytest.approx((values.mean(), values.mean() - reach, values.mean() + reach), abs=0.15 * reach)
    assert interval(mean(values)) == expected


def test_a_row_of_weights_is_a_resample_written_out():
    flags = np.arange(600) % 7 > 0  # more than a byte can count
    assert mean(flags)[:20] == pytest.approx([np.repeat(flags, counts).mean() for counts in weights(600)[:20]])
    assert set(weights(600).sum(axis=1)) == {600}


def test_seeds_that_disagree_widen_the_interval():
    assert interval(over_seeds([np.full(1001, value) for value in (1.0, 3.0)])) == (2, 1, 3)


def between(low, high):
    """Replicates with that interval, and none beyond it."""
    return np.r_[(low + high) / 2, np.linspace(low - 0.1 * (high - low), high + 0.1 * (high - low), 10_000)].clip(
        low, high
    )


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
    part = Part(between(low, high), paper, "x", 30)
    assert part.verdict() == (expected, "")
    assert part._replace(items=29).verdict() == ("inconclusive", "a verdict needs 30 items, and this has 29")
    assert part._replace(doubt="nothing changed").verdict() == ("inconclusive", "nothing changed")


@pytest.mark.parametrize("sign", [1, -1])
def test_no_verdict_is_given_that_another_seed_of_the_bootstrap_would_overturn(sign):
    noise = np.random.default_rng(1).normal(size=200)
    noise, near = (noise - noise.mean()) / noise.std() * 200**0.5, []
    for distance in np.arange(1.7, 2.25, 0.02):  # of the mean from zero, in standard errors
        by_seed = [weights(200, seed) @ (sign * (noise + distance)) / 200 for seed in range(1, 7)]
        clear = {min(abs(np.sign(interval(it).low) + np.sign(interval(it).high)), 1) for it in by_seed}
        verdict, reason = Part(by_seed[0], None, "x", 200).verdict()
        assert clear == {1} or verdict == "inconclusive"
        near += [distance] * bool(reason)
    assert near and 1.8 < min(near) < max(near) < 2.15


def test_a_claim_takes_a_verdict_only_when_its_parts_agree():
    up, down = Part(between(1, 3), None, "x", 30, "a"), Part(between(-3, -1), None, "x", 30, "b")
    assert [row["verdict"] for row in claim_rows({"C": [up, down]})] == ["inconclusive", "reproduced", "contradicted"]
    assert [(row["part"], row["verdict"]) for row in claim_rows({"C": [up]})] == [
        ("", "reproduced"),
        ("a", "reproduced"),
    ]


def test_prediction_powered_intervals_cover_the_truth_and_a_good_predictor_narrows_them():
    random = np.random.default_rng(0)
    covered, widths = [], {"good": [], "biased": []}
    for _ in range(40):
        truth = (random.random((400, 1)) < 0.3).astype(float)
        labels = np.where(np.arange(400)[:, None] < 80, truth, np.nan)
        predictions = {
            "good": np.where(random.random((400, 1)) < 0.05, 1 - truth, truth),
            "biased": random.random((400, 1)) < 0.9,
        }
        for name, predicted in predictions.items():
            _, low, high = interval(prediction_powered(labels, predicted.astype(float)))
            covered.append(low < 0.3 < high)
            widths[name].append(high - low)
    assert np.mean(covered) > 0.88
    assert np.mean(widths["biased"]) == pytest.approx(2 * 1.96 * np.sqrt(0.3 * 0.7 / 80), rel=0.1)
    assert np.mean(widths["good"]) < 0.7 * np.mean(widths["biased"])


def test_with_every_label_the_predictions_change_nothing():
    labels, predictions = np.random.default_rng(0).integers(2, size=(2, 50, 1)).astype(float)
    assert prediction_powered(labels, labels * predictions) == pytest.approx(mean(labels[:, 0]))


def test_a_rare_shares_lower_end_is_the_exact_binomial_one():
    flags = np.arange(600) < 3
    assert interval(mean(flags)).low == 0
    assert interval(rare_share(flags)).low == pytest.approx(binomtest(3, 600).proportion_ci().low, rel=0.1)
    assert interval(rare_share(np.zeros(600))) == (0, 0, 0)
