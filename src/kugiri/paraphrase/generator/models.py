"""The trained parts of the paper's method, as plain data."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from kugiri.paraphrase.generator.vocabulary import Actions
from kugiri.paraphrase.sent2vec import Sent2Vec

if TYPE_CHECKING:
    from kugiri.paraphrase.generator.network import Network


@dataclass(frozen=True, eq=False)
class Models:
    vocabulary: Actions
    dimensions: int
    layers: int
    weights: dict[str, np.ndarray]
    ranker: Sent2Vec

    def network(self, device: str) -> "Network":
        import torch

        from kugiri.paraphrase.generator.network import Network

        with torch.random.fork_rng(devices=[]):  # building a network draws numbers that the caller may count on
            network = Network(len(self.vocabulary.words), self.vocabulary.actions, self.dimensions, self.layers)
        network.restore(self.weights)
        return network.to(device).eval()
