import numpy as np
import pytest
import torch

from kugiri.cache import Checkpoint
from kugiri.paraphrase import Chunked
from kugiri.paraphrase.generator.actions import SPECIALS
from kugiri.paraphrase.generator.network import Network
from kugiri.paraphrase.generator.prefixes import PrefixTree
from kugiri.paraphrase.generator.training import Schedule, Shape, mean_loss, train_generator
from kugiri.paraphrase.generator.vocabulary import Actions
from kugiri.studies.speed.plain_lstm import plain_losses
from tests.paraphrase import reference

VOCABULARY = Actions([*SPECIALS, "on", "is", "a", "cat", "mat", "dog", "the", "big", "red"], actions=5)
LINES = [
    "[a cat] is on [the big red mat]",
    "[the dog] is [a cat] on [the big red mat]",
    "on [a mat] [a zebra] sleeps",
    "is on",
    "[a cat] on [a cat] on [a cat]",
    "[the big red mat]",
]


def test_a_sentence_becomes_its_actions():
    example = VOCABULARY.example(Chunked.from_marked("On [a mat] [the zebra] is red."))
    assert [VOCABULARY.words[a] for a in example.actions] == ["on", "<np>", "<np>", "is", "<unk>", "<EOS>"]
    assert [VOCABULARY.words[w] for w in example.last_words[1:]] == ["on", "mat", "<unk>", "is", "<unk>"]
    assert example.placed == (0, 0, 1, 2, 2, 2)


def test_only_words_seen_outside_phrases_can_be_written():
    vocabulary = Actions.count(map(Chunked.from_marked, LINES), min_count=2)
    assert set(vocabulary.words[len(SPECIALS) : vocabulary.actions]) == {"on", "is"}
    assert set(vocabulary.words[vocabulary.actions :]) == {"a", "cat", "the", "big", "red", "mat"}


@pytest.mark.parametrize("lines", [LINES, LINES[::-1], ["is on"]])
def test_the_batched_loss_and_its_gradient_equal_the_slow_ones(network, lines):
    examples = [VOCABULARY.example(Chunked.from_marked(line)) for line in lines]
    weights = torch.arange(1.0, len(lines) + 1)
    each = network.losses(examples).split([len(example.actions) for example in examples])
    fast = sum(weight * losses.sum() for weight, losses in zip(weights, each, strict=True))
    slow = -sum(
        w * reference.log_probability(network, e.phrases, e.actions) for w, e in zip(weights, examples, strict=True)
    )
    gradients = [torch.autograd.grad(loss, network.parameters(), materialize_grads=True) for loss in (fast, slow)]
    torch.testing.assert_close(fast, slow)
    torch.testing.assert_close(*gradients)


def test_the_benchmarks_plain_loop_has_the_same_loss(network):
    examples = [VOCABULARY.example(Chunked.from_marked(line)) for line in LINES]
    torch.testing.assert_close(plain_losses(network, examples).sum(), network.losses(examples).sum())


def test_each_distinct_prefix_is_read_once():
    words = ["cat", "car", "ca", "dog", "cat"]
    tree = PrefixTree(words)
    assert len(tree.symbols) == len({word[:stop] for word in words for stop in (1, 2, 3)})
    assert ["".join(tree.symbols[prefix] for prefix in path) for path in tree.paths] == words


def test_lists_read_together_equal_lists_read_alone(network):
    random = np.random.default_rng(0)
    lists = [
        tuple(tuple(random.integers(3, 12, random.integers(1, 4)).tolist()) for _ in range(random.integers(0, 5)))
        for _ in range(60)
    ]
    with torch.no_grad():
        table, rows = network.encode_lists(lists)
        for phrases, row in zip(lists, rows, strict=True):
            for placed in range(len(phrases) + 1):
                torch.testing.assert_close(table[row[placed]], reference.encode(network, phrases[placed:]))


def test_an_interrupted_training_resumes_to_the_same_weights(captions, tmp_path):
    saves = []

    class Interrupted(Checkpoint):
        def save(self, state):
            super().save(state)
            saves.append(len(state["history"]))
            if len(saves) == 1:
                raise KeyboardInterrupt

    vocabulary = Actions.count(captions, min_count=3)
    examples = [vocabulary.example(sentence) for sentence in captions[:70]]
    shape = Shape(len(vocabulary.words), vocabulary.actions, dimensions=8, layers=2, dropout=0.2)
    arguments = (
        examples[:60],
        examples[60:],
        shape,
        Schedule(epochs=3, batch_size=16, learning_rate=0.01),
        1,
        "cpu",
        1,
    )
    whole = train_generator(*arguments, checkpoint=Checkpoint())
    with pytest.raises(KeyboardInterrupt):
        train_generator(*arguments, checkpoint=Interrupted(tmp_path / "state"))
    resumed = train_generator(*arguments, checkpoint=Interrupted(tmp_path / "state"))
    assert saves == [1, 2, 3]
    assert resumed.history == whole.history
    np.testing.assert_equal(resumed.weights, whole.weights)


def test_the_epoch_with_the_lowest_development_loss_is_kept():
    # The better the training order is learned, the worse the development sentence fares.
    usual, other = (
        VOCABULARY.example(Chunked.from_marked(s)) for s in ("[a cat] is on [a mat]", "on [a cat] is [a mat]")
    )
    shape = Shape(len(VOCABULARY.words), VOCABULARY.actions, dimensions=16, layers=2, dropout=0)
    schedule = Schedule(epochs=6, batch_size=2, learning_rate=0.03)
    trained = train_generator([usual] * 8, [other], shape, schedule, 1, "cpu", 1, checkpoint=Checkpoint())
    network = Network(*shape)
    network.restore(trained.weights)
    losses = [dev_loss for _, dev_loss in trained.history]
    assert min(losses) < losses[-1]
    assert mean_loss(network, [other]) == pytest.approx(min(losses))
