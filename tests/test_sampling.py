import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from kugiri._core.sampling import alias_table, draw, new_state, next_bits, next_uniform


def test_the_generator_is_splitmix64():
    assert next_bits(np.zeros(1, np.uint64)) == 0xE220A8397B1DCDAF
    state = new_state(1)
    assert stats.kstest([next_uniform(state) for _ in range(2000)], "uniform").pvalue > 0.01


@given(st.lists(st.integers(0, 1000), min_size=1, max_size=30).filter(any))
def test_an_alias_table_holds_the_distribution(weights):
    table = alias_table(np.array(weights))
    own = table.threshold / 2**32
    mass = own + np.bincount(table.alias, 1 - own, minlength=len(weights))
    np.testing.assert_allclose(mass / len(weights), np.array(weights) / sum(weights), atol=1e-8)


def test_draws_follow_the_weights():
    table, state = alias_table(np.array([1, 2, 7])), new_state(3)
    counts = np.bincount([draw(table, state) for _ in range(5000)])
    assert stats.chisquare(counts, [500, 1000, 3500]).pvalue > 0.01
