"""What can be set in training and in generation. The defaults are the paper's, where it gives them."""

from pydantic import BaseModel, ConfigDict, Field

MAX_CHARACTERS = 500
MAX_PHRASES = 20
MIN_CONFIDENCE = 0.8


class _Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class GeneratorSettings(_Settings):
    dimensions: int = Field(default=256, ge=1, le=2048)
    layers: int = Field(default=2, ge=1, le=8)
    min_count: int = Field(default=3, ge=1)
    epochs: int = Field(default=3, ge=1)
    batch_size: int = Field(default=256, ge=1)
    learning_rate: float = Field(default=0.005, gt=0, le=1)
    dropout: float = Field(default=0.2, ge=0, lt=1)


class RankerSettings(_Settings):
    ranker_dimensions: int = Field(default=100, ge=1, le=2048)
    ranker_min_count: int = Field(default=3, ge=1)
    ranker_epochs: int = Field(default=10, ge=1)
    ranker_negatives: int = Field(default=10, ge=1, le=100)
    ranker_learning_rate: float = Field(default=0.5, gt=0, le=1)
    ranker_subsample: float = Field(default=1e-3, gt=0)


class ParaphraserSettings(GeneratorSettings, RankerSettings):
    """The generator's settings and the ranker's. Changing one kind does not retrain the other model."""


class SearchSettings(_Settings):
    beam: int = Field(default=10, ge=1, le=1000)
    max_orders: int = Field(default=120, ge=1, le=5040)  # the default covers every order of five phrases


class RewriteSettings(_Settings):
    n: int = Field(default=1, ge=1)
    min_confidence: float = Field(default=MIN_CONFIDENCE, ge=0, le=1)
    min_roles: float = Field(default=0.0, ge=0, le=1)
    beam: int = Field(default=6, ge=1, le=32)
    max_orders: int = Field(default=120, ge=1, le=5040)
