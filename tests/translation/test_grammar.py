from collections import Counter
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kugiri.translation.hashing import Numbering
from kugiri.translation.rules import learning
from tests.translation import reference
from tests.translation.helpers import corpora, exported_rules, trained

LIMITS = st.fixed_dictionaries(
    {
        "max_phrase": st.sampled_from([10, 5, 3]),
        "max_words": st.sampled_from([10, 2]),
        "max_symbols": st.sampled_from([5, 3, 2]),
        "max_gaps": st.sampled_from([2, 2, 1, 0]),
        "min_gap": st.sampled_from([1, 2]),
    }
)
LONG_PAIR = (list("あいうあいいう"), list("abcabcb"), [(0, 4), (1, 5), (3, 3), (4, 0), (4, 1), (6, 2)])


def assert_same_rules(ours, theirs):
    assert ours.keys() == theirs.keys()
    np.testing.assert_allclose([ours[rule] for rule in ours], [theirs[rule] for rule in ours], rtol=2e-5)


@given(corpora(), LIMITS)
def test_rules_and_scores_are_those_of_brute_force(folder, corpus, limits):
    assert_same_rules(exported_rules(trained(corpus, **limits), folder), reference.scored_rules(corpus, **limits))


@pytest.mark.parametrize("threads", [1, 3])
def test_blocks_and_threads_change_nothing(folder, monkeypatch, threads):
    monkeypatch.setattr(learning, "BLOCK", 3)
    limits = {"max_phrase": 10, "max_words": 10, "max_symbols": 5, "max_gaps": 2, "min_gap": 1}
    corpus = [LONG_PAIR, (list("あいう"), list("cba"), [(0, 2), (1, 1), (2, 0)]), LONG_PAIR]
    rules = exported_rules(trained(corpus, threads=threads, **limits), folder)
    assert (("[X,1]", "い", "[X,2]"), ("[X,2]", "b", "[X,1]")) in rules
    assert_same_rules(rules, reference.scored_rules(corpus, **limits))


@given(corpora(), LIMITS)
def test_pruning_keeps_short_phrases_and_rules_of_two_pairs_with_their_scores(folder, corpus, limits):
    corpus = [LONG_PAIR, *corpus, corpus[0]]
    pairs_with = Counter(rule for pair in corpus for rule in reference.scored_rules([pair], **limits))
    expected = {
        (source, target): scores
        for (source, target), scores in reference.scored_rules(corpus, **limits).items()
        if pairs_with[source, target] > 1 or (len(source) <= 3 and "[X,1]" not in source)
    }
    with patch.object(learning, "LARGE", 0), patch.object(learning, "BLOCK", 5):
        assert_same_rules(exported_rules(trained(corpus, **limits), folder), expected)


@given(st.lists(st.lists(st.integers(-(2**63), 2**63 - 1) | st.integers(-3, 3))))
def test_numbering_is_a_dictionary(batches):
    numbering, expected = Numbering(), {}
    for batch in batches:
        numbers = numbering.add(np.array(batch, np.int64))
        assert numbers.tolist() == [expected.setdefault(key, len(expected)) for key in batch]
