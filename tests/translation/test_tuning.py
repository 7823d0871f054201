import numpy as np
import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

from kugiri.cache import Checkpoint
from kugiri.translation import tuning
from kugiri.translation.bleu import bleu, bleu_counts
from kugiri.translation.vocabulary import Rows

WORDS = st.lists(st.integers(0, 2), min_size=1, max_size=12)
REFERENCE = np.arange(8)


def padded(first, second, words=0.0, fixed=2.0):
    """The first two of the decoder's features, the language model, the word count, and one that is not tuned."""
    return np.column_stack(np.broadcast_arrays(first, 0.0, 0.0, 0.0, second, words, fixed))


(START,) = padded(-0.1, 0.5)


@given(st.lists(st.tuples(WORDS, WORDS), min_size=1, max_size=5))
def test_bleu_is_sacrebleus(pairs):
    counts = sum(bleu_counts(Rows.of([output]), np.array(reference))[0] for output, reference in pairs)
    outputs, references = ([" ".join(map(str, words)) for words in side] for side in zip(*pairs, strict=True))
    expected = sacrebleu.corpus_bleu(outputs, [references], tokenize="none", smooth_method="none").score
    assert 100 * bleu(counts) == pytest.approx(expected)


def decode(weights):
    """Thirty lists in which the first feature counts the right words, and the others are noise."""
    random = np.random.default_rng(0)
    for _ in range(30):
        features = padded(np.arange(4, 9), random.normal(size=5), 8, random.normal(size=5) / 100)
        order = np.argsort(-features @ weights)
        yield Rows.of([[*range(right), *[99] * (8 - right)] for right in order + 4]), features[order]


def tune(decoder=decode, path=None):
    return tuning.tune(decoder, [REFERENCE] * 30, START, free=6, rounds=3, seed=1, checkpoint=Checkpoint(path))


def test_an_interrupted_tuning_resumes_to_the_same_weights(tmp_path):
    asked = []

    def dies_once(weights):
        asked.append(weights)
        if len(asked) == 2:
            raise KeyboardInterrupt
        return decode(weights)

    with pytest.raises(KeyboardInterrupt):
        tune(dies_once, tmp_path / "state")
    resumed, whole = tune(dies_once, tmp_path / "state"), tune()
    assert (resumed.weights.tolist(), resumed.scores) == (whole.weights.tolist(), whole.scores)
    assert len(asked) == len(whole.scores) + 1


def test_tuning_finds_the_feature_that_matters_and_leaves_fixed_weights():
    tuned = tune()
    assert tuned.scores[0] < 75
    assert tuned.scores[tuned.kept] == pytest.approx(100)
    assert tuned.weights[-1] == START[-1]
    assert not list(tuned.remarks())


@pytest.mark.parametrize(
    ("proposal", "remark"),
    [([0, 0], "collapsed"), ([np.nan, 1], "collapsed"), ([-5, 0], "did not raise")],
)
def test_a_round_that_goes_wrong_keeps_the_best_weights_and_says_so(monkeypatch, proposal, remark):
    monkeypatch.setattr(tuning, "_optimise", lambda *_: padded(*proposal)[0])
    tuned = tune()
    assert tuned.weights.tolist() == START.tolist()
    (said,) = tuned.remarks()
    assert remark in said
    assert "Kept the default weights" in said


def test_a_step_to_runaway_length_is_halved(monkeypatch):
    def cliff(weights):
        """Narrow lists, whose length grows with the first weight and explodes soon after the right one."""
        share = weights[0] / np.abs(weights[[0, 4]]).sum()
        length = 5 if share < 0.3 else 8 if share < 0.6 else 80
        for _ in range(30):
            yield Rows.of([range(length), range(length + 1)]), padded([length, length + 1], 1, 0, 0)

    monkeypatch.setattr(tuning, "_optimise", lambda *_: padded(9, 1)[0])
    monkeypatch.setattr(tuning, "_with_right_length", lambda _, weights: weights)
    tuned = tune(cliff)
    assert tuned.scores[0] < 60
    assert tuned.scores[1] == pytest.approx(100)
    assert min(tuned.scores) == tuned.scores[0]


def test_the_output_gets_the_references_length_even_where_bleu_would_rather_have_it_short():
    def either(weights):
        """The last word of the whole translation is always wrong."""
        random = np.random.default_rng(0)
        for _ in range(30):
            features = padded(0, random.normal(size=2) / 4, [7, 8], 0)
            order = np.argsort(-features @ weights)
            yield Rows.of([[*range(7), *[99] * extra] for extra in order]), features[order]

    short, whole = (100 * bleu(counts) for counts in bleu_counts(Rows.of([range(7), [*range(7), 99]]), REFERENCE))
    tuned = tune(either)
    assert short > whole
    assert tuned.lengths[tuned.kept] == pytest.approx(1, abs=0.015)


@pytest.mark.parametrize(
    ("gains", "rounds"),
    [([5, 0.05, 0.04, 9], 3), ([5, -1, 1.2, 0, 0, 9], 5), ([1] * 6, 6), ([-2, 1, 5, 0, 0, 9], 5)],
)
def test_patience_ends_a_tuning_that_is_flat_and_no_other(monkeypatch, gains, rounds):
    scores = iter(np.cumsum([20, *gains]))

    def collect(lists, references, seen, limit):
        seen[0] = np.ones((len(seen[0]) + 1, seen[0].shape[1]))
        return np.ones(9), 0

    monkeypatch.setattr(tuning, "_collect", collect)
    monkeypatch.setattr(tuning, "bleu", lambda _: next(scores) / 100)
    monkeypatch.setattr(tuning, "_with_right_length", lambda _, weights: weights)
    monkeypatch.setattr(tuning, "_optimise", lambda *_: START)
    assert len(tuning.tune(decode, [REFERENCE], START, 2, 6, 1, Checkpoint(), patience=2).scores) == 1 + rounds
