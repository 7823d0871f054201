import pytest
import torch

from kugiri.errors import KugiriError
from kugiri.paraphrase import Paraphraser
from kugiri.paraphrase.generator.network import Network, cpu_threads
from kugiri.paraphrase.parsing import parser_version
from kugiri.studies.paraphrase.corpus import stored


@pytest.fixture(autouse=True)
def one_thread():
    with cpu_threads(1):
        yield


@pytest.fixture(scope="session")
def english():
    try:
        parser_version()
    except KugiriError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def captions():
    return [sentence for scene in stored("train") for sentence in scene]


@pytest.fixture(scope="session")
def model(captions):
    small = {"dimensions": 24, "epochs": 6, "batch_size": 32, "learning_rate": 0.02, "ranker_dimensions": 16}
    return Paraphraser.train(captions, min_count=2, ranker_min_count=1, **small)


@pytest.fixture
def network():
    """Untrained, with two words to write and weights large enough that the context matters."""
    torch.manual_seed(0)
    network = Network(words=12, actions=5, dimensions=6, layers=2).double().eval()
    for parameter in network.parameters():
        parameter.data *= 3
    return network
