from itertools import pairwise

import numpy as np
import torch

from kugiri._core.sampling import alias_table, draw, new_state, next_uniform
from kugiri.paraphrase.sent2vec import Matrices, Sent2Vec, train_epoch, train_sent2vec
from kugiri.paraphrase.settings import RankerSettings

WORDS = ["a", "cat", "dog", "sees", "runs"]
FEATURES = [*WORDS, "a cat", "a dog", "cat sees", "sees a"]
SENTENCES = [line.split() for line in ["a cat sees a dog", "dog", "a zebra runs", "", "a dog sees a cat"]]


def test_the_kernel_follows_the_gradient_of_the_loss():
    random = np.random.default_rng(0)
    start = Matrices(*(random.normal(size=(len(rows), 4)).astype(np.float32) for rows in (FEATURES, WORDS)))
    keep, noise = np.array([0.5, 1, 1, 1, 1]), alias_table(np.arange(1.0, 6))
    order, rates = np.array([4, 0, 1, 3, 2]), np.linspace(0.2, 0.1, 5)
    fast = Matrices(start.source.copy(), start.target.copy())
    train_epoch(fast, Sent2Vec(FEATURES, fast.source).encode(SENTENCES), order, rates, keep, noise, 1, new_state(3))

    source, target = (torch.tensor(matrix, requires_grad=True) for matrix in start)
    state = new_state(3)
    for words, rate in zip((SENTENCES[at] for at in order), rates, strict=True):
        for at, word in enumerate(words):
            if word not in WORDS or next_uniform(state) >= keep[WORDS.index(word)]:
                continue
            negative = draw(noise, state)
            sides = (words[:at], words[at + 1 :])
            rest = [feature for side in sides for feature in [*side, *map(" ".join, pairwise(side))]]
            if rows := [FEATURES.index(feature) for feature in rest if feature in FEATURES]:
                scores = target @ source[rows].mean(0)
                loss = torch.log1p(torch.exp(-scores[WORDS.index(word)]))
                if WORDS[negative] != word:
                    loss = loss + torch.log1p(torch.exp(scores[negative]))
                for matrix, gradient in zip((source, target), torch.autograd.grad(loss, (source, target)), strict=True):
                    matrix.data -= rate * gradient

    assert not np.allclose(fast.source, start.source, atol=1e-2)
    np.testing.assert_allclose(fast.source, source.detach(), atol=1e-5)
    np.testing.assert_allclose(fast.target, target.detach(), atol=1e-5)


def test_a_sentence_is_the_direction_of_its_words_and_bigrams():
    vectors = Sent2Vec(FEATURES, np.eye(len(FEATURES))).embed([["a", "cat", "zebra"], ["zebra"]])
    expected = np.isin(FEATURES, ["a", "cat", "a cat"]) / np.sqrt(3)
    np.testing.assert_allclose(vectors, [expected, np.zeros(len(FEATURES))])


def test_sentences_of_one_topic_are_near_without_a_shared_word():
    random = np.random.default_rng(0)
    topics = "abcdefghijklmnopqrst"
    sentences = [[f"{topic}{n}" for n in random.permutation(10)[:5]] for topic in topics * 40]
    model = train_sent2vec(sentences, RankerSettings(ranker_dimensions=24), seed=1)
    first, second = (model.embed([f"{topic}{n}" for n in half] for topic in topics) for half in ("01234", "56789"))
    assert (first @ second.T).argmax(1).tolist() == list(range(len(topics)))
