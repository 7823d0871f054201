"""The settings of the sense model.

The fields' defaults are the paper's and, where it is silent, those of the NP-MSSG authors' program. At those the
vectors collapse, so `SenseModel.train` takes each method's training from `TRAINING`.
"""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from kugiri._core.validation import check_names, validated
from kugiri.errors import KugiriError

STRICT = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class NpMssgSettings(BaseModel):
    """NP-MSSG."""

    model_config = STRICT

    dimensions: int = Field(150, ge=2, le=2000)
    window: int = Field(5, ge=1, le=100)
    max_senses: int = Field(5, ge=1, le=50)
    negatives: int = Field(5, ge=1, le=100)
    threshold: float = Field(1.0, ge=-1, le=1)  # λ: a context whose best cosine is under it opens a sense
    # Only the words between these ranks, counted from the commonest, may have several senses.
    senses_from: int = Field(0, ge=0)
    senses_until: int = Field(10**9, ge=0)
    epochs: int = Field(1, ge=0, le=1000)
    optimizer: Literal["adagrad", "sgd"] = "adagrad"
    learning_rate: float = Field(0.025, gt=0, le=1)
    subsample: float = Field(1e-3, ge=0, lt=1)
    threads: int = Field(1, ge=1, le=256)


class MethodSettings(NpMssgSettings):
    """Every step of both methods."""

    min_count: int = Field(10, ge=1)
    # Re-learning.
    iterations: int = Field(7, ge=0, le=100)
    variance_floor: float = Field(1e-3, ge=1e-9, le=100)  # as a share of the mean variance within senses
    normalised: bool = True  # whether avgSimC's weights are scaled to sum to 1 over a word's senses
    # The improved method.
    whitening: float = Field(0.5, ge=0, le=2)  # 0 only centres the vectors; 1 gives every direction one variance
    smoothing: float = Field(1e-3, gt=0)  # a word with this share of the corpus has half a rare word's weight
    sense_weight: float = Field(1.0, ge=0, le=100)  # how far a sense's usual context moves it from its word
    sense_window: int = Field(20, ge=1, le=1000)  # the neighbours on either side that decide a sense
    merge_from: float = Field(0.46, ge=-1, le=2)  # two clusters of contexts whose likeness reaches it are one sense
    sense_share: float = Field(0.4, ge=0, le=1)  # of the vector that is compared; the rest is the word's
    temperature: float = Field(1.0, ge=1e-3, le=1e6)  # divides what the context says of a sense
    context_weight: float = Field(0.3, ge=0, le=100)  # how far the context at hand moves a sense
    context_window: int = Field(10, ge=1, le=1000)
    spelling: bool = True  # words also match by their letters
    matching: bool = True  # sentences are compared word by word, not as sums


class SenseModelSettings(MethodSettings):
    method: Literal["paper", "improved"] = "paper"


IMPROVED_TRAINING: dict[str, Any] = {"optimizer": "sgd", "epochs": 8, "learning_rate": 0.05, "subsample": 3e-5}
PAPER_TRAINING: dict[str, Any] = {"optimizer": "sgd", "epochs": 5, "learning_rate": 0.1}
TRAINING = {"improved": IMPROVED_TRAINING, "paper": PAPER_TRAINING}
IGNORED = {
    "improved": "threshold iterations variance_floor normalised".split(),
    "paper": (
        "whitening smoothing sense_weight sense_window merge_from sense_share temperature context_weight "
        "context_window spelling matching"
    ).split(),
}


def chosen_settings(given: Mapping[str, Any]) -> SenseModelSettings:
    """What a user gave, with their method's defaults for the rest."""
    method = given.get("method", "improved")
    check_names([method], TRAINING, "method")
    for name in IGNORED[method]:
        if name in given:
            (other,) = TRAINING.keys() - {method}
            raise KugiriError(f'The method "{method}" has no use for {name}. Leave it out, or set method to "{other}".')
    return validated(SenseModelSettings, {**TRAINING[method], **given, "method": method})
