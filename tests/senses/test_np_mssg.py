"""The training kernel against NP-MSSG written out in plain Python, fed the same random numbers."""

import numpy as np
import pytest

from kugiri._core.sampling import draw, new_state, next_below, next_uniform
from kugiri.cache import Checkpoint
from kugiri.errors import KugiriError
from kugiri.senses import training
from kugiri.senses.settings import NpMssgSettings
from kugiri.senses.vocabulary import count_words


def cosine(a, b):
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


def slow_np_mssg(text, counts, settings, seed):
    start, start_global, _ = training.start(len(counts), settings, seed)
    size, state = settings.dimensions, new_state(seed, 0)
    senses = start.vectors[:, :size].astype(float).reshape(len(counts), settings.max_senses, size)
    global_ = start_global.vectors[:, :size].astype(float)
    recipe, rate = training.make_recipe(counts, settings), settings.learning_rate
    contexts, sums = [[] for _ in counts], {}

    def adagrad(key, vector, gradient):
        total, squares = sums.setdefault(key, [vector * 0.1 / rate, np.zeros(size)])
        total += gradient
        squares += gradient**2
        vector[:] = rate * total / (0.1 + np.sqrt(squares))

    for sentence in np.split(text.words, text.starts[1:-1]):
        kept = [word for word in sentence if next_uniform(state) < recipe.keep[word]]
        for place, word in enumerate(kept if len(kept) > 1 else []):
            reach = 1 + next_below(state, settings.window)
            around = kept[max(0, place - reach) : place] + kept[place + 1 : place + 1 + reach]
            noise = [[draw(recipe.noise, state) for _ in range(settings.negatives)] for _ in around]
            context = global_[around].mean(axis=0)
            cosines = [cosine(np.mean(members, axis=0), context) for members in contexts[word]]
            if not cosines or (max(cosines) < settings.threshold and len(cosines) < settings.max_senses):
                contexts[word].append([])
                sense = len(cosines)
            else:
                sense = int(np.argmax(cosines))
            contexts[word][sense].append(context)
            vector = senses[word, sense]
            for neighbour, negatives in zip(around, noise, strict=True):
                examples = [(neighbour, 1)] + [(other, 0) for other in negatives if other != neighbour]
                before, targets = vector.copy(), global_.copy()
                for target, label in examples:
                    if settings.optimizer == "adagrad":
                        before, targets = vector.copy(), global_.copy()
                    error = label - 1 / (1 + np.exp(-before @ targets[target]))
                    if settings.optimizer == "adagrad":
                        adagrad((word, sense), vector, error * targets[target])
                        adagrad(target, global_[target], error * before)
                    else:
                        vector += rate * error * global_[target]
                        global_[target] += rate * error * before
    opened = [(word, sense) for word, found in enumerate(contexts) for sense in range(len(found))]
    centres = np.array([np.mean(contexts[word][sense], axis=0) for word, sense in opened])
    return [len(found) for found in contexts], global_, np.array([senses[place] for place in opened]), centres


def test_only_the_words_between_two_ranks_get_several_senses(two_topics):
    vocabulary, text = count_words(two_topics, 3)
    settings = NpMssgSettings(dimensions=4, subsample=0, senses_from=2, senses_until=5)
    offsets = training.train_np_mssg(text, vocabulary.counts, settings, 1, Checkpoint()).offsets
    assert np.diff(offsets).tolist() == [1, 1, 5, 5, 5] + [1] * (len(vocabulary.words) - 5)


def test_the_faster_loop_is_skip_gram_with_shared_negatives(two_topics):
    vocabulary, text = count_words(two_topics[:30], 3)
    settings = NpMssgSettings(dimensions=19, window=3, max_senses=1, negatives=2, subsample=0.02, optimizer="sgd")
    inputs, outputs = (side.vectors[:, :19].astype(float) for side in training.start(21, settings, 1)[:2])
    recipe, state = training.make_recipe(vocabulary.counts, settings), new_state(1, 0)
    for sentence in np.split(text.words, text.starts[1:-1]):
        kept = [word for word in sentence if next_uniform(state) < recipe.keep[word]]
        coming = [draw(recipe.noise, state) for _ in range(2 * (len(kept) > 1))]
        for place, word in enumerate(kept if len(kept) > 1 else []):
            negatives, coming = coming, [draw(recipe.noise, state) for _ in range(2)]
            reach = 1 + next_below(state, 3)
            before, targets = inputs.copy(), outputs.copy()  # all of a token's pairs take one step
            for other in kept[max(0, place - reach) : place] + kept[place + 1 : place + 1 + reach]:
                for target, label in [(word, 1)] + [(noise, 0) for noise in negatives if noise != word]:
                    step = 0.025 * (label - 1 / (1 + np.exp(-before[other] @ targets[target])))
                    inputs[other] += step * targets[target]
                    outputs[target] += step * before[other]
    found = training.train_word_vectors(text, vocabulary.counts, settings, 1, Checkpoint())
    np.testing.assert_allclose(found.sense_vectors[:, :19], inputs, atol=3e-4)
    np.testing.assert_allclose(found.global_vectors[:, :19], outputs, atol=3e-4)


@pytest.mark.parametrize("optimizer", ["sgd", "adagrad"])
@pytest.mark.parametrize(("threshold", "subsample"), [(-1, 0), (0.2, 0.02)])
def test_the_kernel_is_the_algorithm(two_topics, optimizer, threshold, subsample):
    vocabulary, text = count_words(two_topics[:30], 3)
    settings = NpMssgSettings(
        dimensions=19,
        window=3,
        max_senses=3,
        negatives=2,
        threshold=threshold,
        subsample=subsample,
        optimizer=optimizer,
    )
    fast = training.train_np_mssg(text, vocabulary.counts, settings, 4, Checkpoint())
    opened, global_, senses, centres = slow_np_mssg(text, vocabulary.counts, settings, 4)
    assert np.diff(fast.offsets).tolist() == opened
    assert (max(opened) > 1) == (threshold > -1)
    untrained = training.start(len(opened), settings, 4)[1].vectors[:, :19]
    moved = np.abs(global_ - untrained).max()
    assert np.abs(fast.global_vectors[:, :19] - global_).max() < moved / 100  # the kernel's logistic is a table
    assert np.abs(fast.sense_vectors[:, :19] - senses).max() < moved / 100
    assert min(map(cosine, fast.centres[:, :19], centres)) > 0.9999
    assert not fast.sense_vectors[:, 19:].any()


def test_an_interrupted_training_resumes_to_the_same_vectors(two_topics, tmp_path, monkeypatch):
    vocabulary, text = count_words(two_topics, 1)
    settings = NpMssgSettings(dimensions=8, epochs=4)
    whole = training.train_np_mssg(text, vocabulary.counts, settings, 1, Checkpoint())
    monkeypatch.setattr(training, "BLOCKS_PER_ROUND", 1)
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    kernel, calls = training.train_block, []

    def dies_at_the_third(*arguments):
        calls.append(1)
        if len(calls) == 3:
            raise KeyboardInterrupt
        kernel(*arguments)

    monkeypatch.setattr(training, "train_block", dies_at_the_third)
    with pytest.raises(KeyboardInterrupt):
        training.train_np_mssg(text, vocabulary.counts, settings, 1, Checkpoint(tmp_path / "state"))
    resumed = training.train_np_mssg(text, vocabulary.counts, settings, 1, Checkpoint(tmp_path / "state"))
    assert len(calls) == 5
    for first, second in zip(whole, resumed, strict=True):
        np.testing.assert_array_equal(first, second)


def test_divergence_is_an_error(two_topics):
    vocabulary, text = count_words(two_topics, 1)
    settings = NpMssgSettings(optimizer="sgd", learning_rate=1, negatives=100, subsample=0, epochs=3, dimensions=8)
    with pytest.raises(KugiriError, match="learning_rate"):
        training.train_np_mssg(text, vocabulary.counts, settings, 1, Checkpoint())
