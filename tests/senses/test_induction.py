"""The improved method's senses, against plain Python and on text whose senses are known."""

from collections import Counter

import numpy as np
import pytest

from kugiri.senses import SenseModel, induction
from kugiri.senses.clustering import find_senses, likeness
from kugiri.senses.contexts import Neighbours, Space
from kugiri.senses.simd import pad, padded
from kugiri.senses.vectors import unit
from kugiri.senses.vocabulary import count_words

SMALL = {"method": "improved", "dimensions": 24, "subsample": 0, "epochs": 4}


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


def test_focused_contexts_weigh_neighbours_by_mutual_information(planted):
    vocabulary, text = count_words(planted[:64], 1)
    generator, shares = np.random.default_rng(0), vocabulary.counts / vocabulary.counts.sum()
    space = Space.of(pad(generator.normal(size=(len(shares), 5))), vocabulary.counts, 3)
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
    tally, plain, focused = np.zeros(len(shares), np.float32), padded(len(tokens), 5), padded(len(tokens), 5)
    places = induction.Places(tokens, sentence_of[tokens])
    induction._contexts(text, places, space, shares, Neighbours.of(space), tally, plain, focused)
    np.testing.assert_allclose(focused, unit(np.array(expected)), atol=1e-5)
    assert not tally.any()


def test_a_common_word_is_sampled_from_all_of_the_corpus(planted, monkeypatch):
    monkeypatch.setattr(induction, "MOST_TOKENS", 100)
    by_topic = sorted(planted, key=lambda words: max(word for word in words if word[1].isdigit()))
    assert [sense.tokens for sense in SenseModel.train(by_topic, **SMALL).senses("two")] == [400, 100]


def test_noise_alone_neither_sets_clusters_apart_nor_makes_a_sense():
    generator = np.random.default_rng(0)
    mean = np.eye(150)[0]
    contexts = pad(unit(mean + 0.25 * generator.normal(size=(2000, 150))))
    sums = np.array([contexts[:30].sum(axis=0), contexts[30:].sum(axis=0)])
    assert unit(sums)[0] @ unit(sums)[1] < 0.92 < likeness(sums, np.array([30, 1970]))[0, 1]
    assert not find_senses(contexts, pad(mean[None])[0], 5, 0.44, generator).any()
