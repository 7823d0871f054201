import numpy as np
import pytest

from kugiri.senses import SenseModel

TOPICS = (
    "river water boat shore fish mud reed stream flood ferry".split(),
    "money loan cash account credit debt clerk interest vault cheque".split(),
)


@pytest.fixture(scope="session")
def two_topics():
    """Sentences on one topic or the other. "bank" is in both, and no other word is.

    Text without it follows, since a word that stands everywhere is like "the".
    """
    generator = np.random.default_rng(0)
    sentences = []
    for number in range(600):
        words = generator.choice(TOPICS[number % 2], 6).tolist()
        words.insert(generator.integers(7), "bank")
        sentences.append(words)
    for number in range(600):
        sentences.append([f"t{number % 4}w{word}" for word in generator.integers(6, size=7)])
    return sentences


@pytest.fixture(scope="session")
def small():
    return {"dimensions": 20, "subsample": 0, "max_senses": 2, "epochs": 5, "optimizer": "sgd"}


@pytest.fixture(scope="session", params=["paper", "improved"])
def model(request, two_topics, small):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(SenseModel, "note", lambda self: None)
        own = {"paper": {"learning_rate": 0.025}, "improved": {"smoothing": 1}}[request.param]
        return SenseModel.train(two_topics, method=request.param, **small, **own)
