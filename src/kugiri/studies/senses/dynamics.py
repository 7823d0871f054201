"""How the labels and the Gaussians move from one iteration to the next."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from kugiri.cache import Cache
from kugiri.evaluation import Row
from kugiri.senses import SenseModel
from kugiri.senses.labelling import Gaussians
from kugiri.senses.relearning import divergences
from kugiri.studies.embeddings.systems import train

BLOCKS = 100
TOP = 100


@dataclass
class Dynamics:
    """Each is keyed by an iteration and how many iterations back it is compared."""

    same: dict[tuple[int, int], np.ndarray] = field(default_factory=dict)  # each block's share of equal labels
    divergence: dict[tuple[int, int], tuple[float, float]] = field(default_factory=dict)  # mean and median over senses
    top: dict[int, np.ndarray] = field(default_factory=dict)  # the senses that moved most since two iterations back

    def recurs(self, earlier: int, later: int) -> np.ndarray:
        """Which of the later list's senses are in the earlier one, padded to `TOP` places."""
        found = np.isin(self.top[later], self.top[earlier])
        return np.pad(found, (0, TOP - len(found)))

    def rows(self, seed: int) -> Iterator[Row]:
        for (iteration, back), same in self.same.items():
            mean, median = self.divergence.get((iteration, back), (np.nan, np.nan))
            overlap = self.recurs(iteration - 2, iteration).sum() if back == 2 and iteration - 2 in self.top else np.nan
            yield {
                "seed": seed,
                "iteration": iteration,
                "back": back,
                "same_label": same.mean(),
                "mean_kl": mean,
                "median_kl": median,
                "overlap": overlap,
            }


def follow(corpus: list[str], settings: dict[str, Any], seed: int, cache: Cache) -> Dynamics:
    dynamics = Dynamics()
    recent: list[tuple[np.ndarray, Gaussians | None]] = []

    def look(model: SenseModel, choices: np.ndarray) -> None:
        iteration, gaussians = model.lexicon.settings.iterations, model.lexicon.gaussians
        for back, (old_choices, old) in enumerate(recent, 1):
            blocks = np.array_split(choices == old_choices, min(BLOCKS, len(choices)))
            dynamics.same[iteration, back] = np.array([block.mean() for block in blocks])
            if gaussians is not None and old is not None:
                moved = divergences(gaussians, old, settings["dimensions"])
                dynamics.divergence[iteration, back] = float(np.nanmean(moved)), float(np.nanmedian(moved))
                if back == 2:  # a sense that did not move is in no list, or stillness would pass for recurrence
                    dynamics.top[iteration] = np.argsort(-moved, kind="stable")[: min(TOP, np.sum(moved > 0))]
        recent[:] = [(choices, gaussians), *recent[:1]]

    train(corpus, settings, seed, cache, on_iteration=look)
    return dynamics
