"""The improved method's senses, against plain Python and on text whose senses are known."""

from collections import Counter

import numpy as np
import pytest

from kugiri.senses import SenseModel, induction
from kugiri.senses.clustering import Summary, Uses, find_senses, is_ambiguous, k_means, likeness
from kugiri.senses.contexts import Neighbours, Space
from kugiri.senses.settings import NpMssgSettings
from kugiri.senses.simd import pad, padded
from kugiri.senses.skip_gram import _batch_step
from kugiri.senses.training import make_scratch
from kugiri.senses.vectors import unit
from kugiri.senses.vocabulary import count_words

SMALL = {"method": "improved", "dimensions": 24, "subsample": 0, "epochs": 4, "whitening": 0}


@pytest.fixture(scope="module")
def planted():
    """Twelve topics. "one" stands in the first of them, "two" in two, and "three" in three, of unequal sizes."""
    generator, sentences = np.random.default_rng(0), []
    homes = {0: "one", 1: "two", 2: "two", 3: "three", 4: "three", 5: "three"}
    for topic in [*range(12), 1, 1, 1, 3] * 100:
        words = [f"t{topic}w{number}" for number in generator.integers(12, size=8)] + ["the"]
        sentences.append(generator.permutation([*words, homes.get(topic, "the")]).tolist())
    return sentences


@pytest.fixture(scope="module")
def induced(planted):
    return SenseModel.train(planted, **SMALL)


def test_the_number_of_senses_comes_from_the_text(induced):
    tokens = {word: [sense.tokens for sense in induced.senses(word)] for word in ("one", "two", "three")}
    assert tokens == {"one": [100], "two": [400, 100], "three": [200, 100, 100]}
    assert all(len(induced.senses(f"t7w{number}")) == 1 for number in range(12))
    assert all(word.startswith("t2w") for word, _ in induced.senses("two")[1].neighbours)


@pytest.mark.parametrize(
    ("settings", "senses"), [({"max_senses": 2}, 2), ({"merge_from": -1}, 1), ({"senses_until": 1}, 1)]
)
def test_the_settings_limit_the_senses(planted, settings, senses):
    assert len(SenseModel.train(planted, **SMALL, **settings).senses("three")) == senses


def test_more_evidence_gives_more_confidence(induced):
    chances = [induced.label(["two", *[f"t2w{n}" for n in range(size)]])[0].probabilities[1] for size in (0, 1, 8)]
    assert chances[0] == pytest.approx(0.2) and chances[0] < chances[1] < chances[2] and chances[2] > 0.95


def test_a_choice_is_its_formula(induced):
    lexicon, sentence = induced.lexicon, "t1w0 the two t2w3 two zebra t2w4".split()
    words, shares = lexicon.plain_vectors(), lexicon.vocabulary.counts / lexicon.vocabulary.counts.sum()
    weights = 3e-4 / (3e-4 + shares)
    centred = words - np.average(words, axis=0, weights=weights * shares)
    near = {"t1w0": 2, "the": 1, "t2w3": 1, "t2w4": 3}
    context = sum(
        gap**-0.3 * (weights[:, None] * centred)[lexicon.vocabulary.index[word]] for word, gap in near.items()
    )
    rows = lexicon.embedding.offsets[lexicon.vocabulary.index["two"]] + np.arange(2)
    odds = [0.8, 0.2] * np.exp(16 * lexicon.embedding.centres[rows] @ context / np.sqrt(context @ context + 1))
    assert induced.label(sentence)[2].probabilities == pytest.approx(odds / odds.sum(), abs=1e-4)


def test_contexts_weigh_neighbours_by_mutual_information_and_by_kinship(planted):
    vocabulary, text = count_words(planted[:64], 1)
    shares = vocabulary.counts / vocabulary.counts.sum()
    words = pad(unit(np.random.default_rng(0).normal(size=(len(shares), 5))))
    space = Space.of(words, vocabulary.counts, 3)
    tokens, sentence_of = np.flatnonzero(text.words == vocabulary.index["two"]), text.sentence_of_token()
    around = [
        [
            (text.words[at], abs(at - token))
            for at in np.flatnonzero(sentence_of == sentence_of[token])
            if 0 < abs(at - token) <= 3
        ]
        for token in tokens
    ]
    seen = Counter(word for near in around for word, _ in near)
    focus = {word: 0.3 + max(0, np.log((n + 1) / (seen.total() * shares[word] + 1))) for word, n in seen.items()}
    expected = [sum(gap**-0.3 * focus[word] * space.vectors[word] for word, gap in near) for near in around]
    kinship = np.maximum(words @ words[vocabulary.index["two"]], 0) ** 2
    centred = unit(words - shares @ words)
    kindred = [sum(gap**-0.3 * kinship[word] * centred[word] for word, gap in near) for near in around]
    uses = Uses(padded(len(tokens), 5), padded(len(tokens), 5), np.empty((len(tokens), 2), np.int32))
    weighing = induction.Weighing.of(words, vocabulary.counts)
    places = induction.Places(tokens, sentence_of[tokens])
    induction._read_uses(text, places, space, weighing, Neighbours.of(space), uses)
    np.testing.assert_allclose(uses.focused, unit(np.array(expected)), atol=1e-5)
    np.testing.assert_allclose(uses.kindred, unit(np.array(kindred)), atol=1e-5)
    assert not weighing.tally.any()


def test_a_common_word_is_sampled_from_all_of_the_corpus(planted, monkeypatch):
    monkeypatch.setattr(induction, "MOST_TOKENS", 300)
    by_topic = sorted(planted, key=lambda words: max(word for word in words if word[1].isdigit()))
    assert [sense.tokens for sense in SenseModel.train(by_topic, **SMALL).senses("two")] == [400, 100]


def around(*means):
    """500 noisy contexts around each mean, which is given as its first coordinates."""
    rows = np.repeat([np.pad(mean, (0, 150 - len(mean))) for mean in means], 500, axis=0)
    return pad(unit(rows + 0.1 * np.random.default_rng(0).normal(size=rows.shape)))


WORD = pad(unit(np.pad([[1.0, 1.0]], [(0, 0), (0, 148)])))[0]
HALVES = np.repeat([0, 1], 500)
ANY_NEIGHBOURS = np.random.default_rng(0).integers(20, size=(1000, 2))
RARITY = np.full(40, 0.9)


def test_noise_alone_neither_sets_clusters_apart_nor_makes_a_sense():
    uses = Uses(around([0.4], [0.4]), around([0.4], [0.4]), ANY_NEIGHBOURS)
    few = (np.arange(1000) < 30).astype(int)
    sums = np.array([uses.focused[few == own].sum(axis=0) for own in (0, 1)])
    assert unit(sums)[0] @ unit(sums)[1] < 0.92 < likeness(Summary.of(uses, few, WORD), 0, 1, 0.0)
    assert not find_senses(uses, WORD, RARITY, 5, 0.46, np.random.default_rng(0)).any()


@pytest.mark.parametrize(
    ("kindred", "second_neighbours", "divided"),
    [([0, 1], None, True), ([1, 0], None, False), ([0, 1], 39, False)],
    ids=["senses", "topics with the same kindred", "a set phrase"],
)
def test_two_topics_are_senses_only_with_their_own_kindred_and_in_free_use(kindred, second_neighbours, divided):
    beside = ANY_NEIGHBOURS.copy()
    if second_neighbours:
        beside[500:750, 1] = second_neighbours
    uses = Uses(around([1, 0, 1, 0], [0, 1, 0, 1]), around([1, 0], kindred), beside)
    assert is_ambiguous(uses, HALVES, WORD, RARITY) == divided


@pytest.mark.parametrize("prior", [0, 0.1])
def test_k_means_moves_as_a_plain_one_does(prior):
    contexts = around([0.3], [0, 0.3])
    labels = np.random.default_rng(0).integers(4, size=1000)
    expected = labels.copy()
    for _ in range(3):
        centres = unit(np.eye(4)[expected].T @ contexts)
        expected = np.argmax(contexts @ centres.T + prior * np.log(np.bincount(expected)), axis=1)
    k_means(contexts, labels, 3, prior)
    assert labels.tolist() == expected.tolist()


def test_a_word_that_stands_in_every_topic_has_one_sense(induced):
    assert len(induced.senses("the")) == 1
    assert sorted(induced.ambiguous_words()) == ["three", "two"]


def test_too_little_context_gives_no_sense(induced):
    assert [induced.label(sentence)[-1].sense for sentence in ("two", "zebra two", "the two")] == [None] * 3
    assert induced.label("t2w0 two")[-1].sense is not None
    assert induced.label("one")[0].sense == 0


def test_collocates_are_the_words_of_the_senses_topic(induced):
    first, second = induced.senses("two")
    assert {word[:2] for word in first.collocates} == {"t1"}
    assert {word[:2] for word in second.collocates} == {"t2"}


def test_the_examples_of_a_word_with_one_sense_are_typical_of_it(planted):
    stray = ["one", *[f"t9w{number % 12}" for number in range(17)]]  # of the length that is liked best
    (sense,) = SenseModel.train([stray, *planted], **SMALL).senses("one")
    assert all("t0w" in example for example in sense.examples)


def test_a_batch_step_is_the_gradient_at_the_old_vectors():
    generator = np.random.default_rng(0)
    inputs, outputs = (pad(0.3 * generator.normal(size=(9, 20))) for _ in range(2))
    scratch = make_scratch(10, NpMssgSettings(dimensions=20, negatives=3))
    near = [1, 2, 3, 8]
    targets = [4, 5, 6, 0]
    scratch.neighbours[:4] = near
    scratch.targets[:] = targets
    errors = 0.1 * (np.eye(4)[0] - 1 / (1 + np.exp(-inputs[near] @ outputs[targets].T)))
    expected = inputs[near] + errors @ outputs[targets], outputs[targets] + errors.T @ inputs[near]
    _batch_step(inputs, outputs, scratch, 4, 0, 0.1)
    np.testing.assert_allclose([inputs[near], outputs[targets]], expected, atol=3e-4)
