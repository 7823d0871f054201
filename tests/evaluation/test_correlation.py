import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

from kugiri.evaluation.correlation import auc, pearson, spearman


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5), st.integers(0, 3)), min_size=4, max_size=20))
def test_counts_stand_for_the_resample_written_out(rows):
    x, y, counts = np.array(rows).T
    long_x, long_y, weights = np.repeat(x, counts), np.repeat(y, counts), counts[None].astype(np.uint8)
    assume(len(set(long_x)) > 1 and len(set(long_y)) > 1)
    assert pearson(x, y, weights)[0] == pytest.approx(stats.pearsonr(long_x, long_y)[0], abs=1e-9)
    assert spearman(x, y, weights)[0] == pytest.approx(stats.spearmanr(long_x, long_y)[0], abs=1e-9)


def test_the_auc_is_mann_and_whitneys():
    generator = np.random.default_rng(0)
    x, members, weights = generator.integers(9, size=50), generator.random(50) < 0.4, np.ones((1, 50), np.uint8)
    expected = stats.mannwhitneyu(x[members], x[~members]).statistic / members.sum() / (~members).sum()
    assert auc(x, members, weights)[0] == pytest.approx(expected)


def test_every_block_of_resamples_is_scored():
    generator = np.random.default_rng(0)
    (x, y), weights = generator.integers(9, size=(2, 40)), generator.integers(3, size=(300, 40), dtype=np.uint8)
    written_out = [(np.repeat(x, counts), np.repeat(y, counts)) for counts in weights]
    assert pearson(x, y, weights) == pytest.approx([stats.pearsonr(*pair)[0] for pair in written_out])
    assert spearman(x, y, weights) == pytest.approx([stats.spearmanr(*pair)[0] for pair in written_out])


def test_a_constant_has_no_correlation():
    assert np.isnan(pearson(np.full(5, 0.1), np.arange(5), np.ones((1, 5), np.uint8))[0])


@pytest.mark.parametrize("change", [lambda x: x * 1e-12, lambda x: x * 1e9, lambda x: np.exp(-9.0 * (9 - x))])
def test_ranks_do_not_depend_on_the_scale(change):
    x, y = np.random.default_rng(0).integers(9, size=(2, 50))
    assert spearman(change(x), y, np.ones((1, 50), np.uint8))[0] == pytest.approx(stats.spearmanr(x, y)[0])


def test_cosines_of_one_tie_despite_rounding():
    cosines, ratings = np.array([1 - 6e-8, 1, 1 + 1.2e-7, 0.5, 0]), np.array([3, 5, 4, 2, 1])
    assert spearman(cosines, ratings, np.ones((1, 5), np.uint8))[0] == pytest.approx(
        stats.spearmanr(cosines.round(2), ratings)[0]
    )
