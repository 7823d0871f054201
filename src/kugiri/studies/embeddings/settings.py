"""The parameters and profiles of both chapters, and the settings that `sensitivity` and `ablation` try."""

from typing import Any

from pydantic import Field

from kugiri.evaluation import RunSettings
from kugiri.senses.settings import IMPROVED_TRAINING, MethodSettings


class EmbeddingSettings(RunSettings, MethodSettings):
    corpus: str = Field("sample", min_length=1)
    corpus_words: int = Field(100_000_000, ge=1, le=100_000_000)
    large_corpus: str = Field("sample", min_length=1)
    large_corpus_words: int = Field(10_000_000, ge=1, le=100_000_000)
    pairs: str = Field("sample", min_length=1)
    dev: str = Field("sample", min_length=1)
    costly_seeds: int = Field(3, ge=1)  # the experiments other than `main` take this many of `seeds`
    improved_epochs: int = Field(IMPROVED_TRAINING["epochs"], ge=1, le=1000)
    improved_learning_rate: float = Field(IMPROVED_TRAINING["learning_rate"], gt=0, le=1)
    improved_subsample: float = Field(IMPROVED_TRAINING["subsample"], ge=0, lt=1)

    def method(self, **changes: Any) -> dict[str, Any]:
        """What `SenseModel.train` takes for the paper's method."""
        return self.part(MethodSettings, **changes).model_dump()

    def improved(self, **changes: Any) -> dict[str, Any]:
        """And for the improved one, which has its own training settings."""
        training = {name: getattr(self, f"improved_{name}") for name in ("epochs", "learning_rate", "subsample")}
        return {**self.method(**{**IMPROVED_TRAINING, **training, **changes}), "method": "improved"}

    def fewer_seeds(self) -> dict[str, Any]:
        return {"seeds": self.seeds[: self.costly_seeds]}

    def on_large_corpus(self) -> dict[str, Any]:
        return {**self.fewer_seeds(), "corpus": self.large_corpus, "corpus_words": self.large_corpus_words}


Changes = dict[str, Any]
# gensim's defaults. One pass over a million words, which the claims are judged at, learns next to nothing.
LONGER: Changes = {"optimizer": "sgd", "epochs": 5}
DATA_PARAMETERS = ("corpus", "pairs", "dev")
FRESH = "fresh seeds: "  # opens the name of the variant that is run again

# The paper's open points, one at a time, then epochs against λ. The first is the setting that claims are judged at.
SENSITIVITY: list[Changes] = [
    {},
    *({"threshold": value} for value in (-0.5, 0.1, 0.9)),
    {"epochs": 3},
    *({"subsample": value} for value in (0, 1e-4)),
    *({"variance_floor": value} for value in (1e-6, 0.1)),
    {"normalised": False},
    {"learning_rate": 0.0025},
    {"optimizer": "sgd"},
    {"optimizer": "sgd", "learning_rate": 0.0025},
    LONGER,
    *({"epochs": 3, "threshold": value} for value in (0.1, 0.9)),
]

_SHARED: dict[str, Changes] = {"no senses": {"max_senses": 1}, "no whitening": {"whitening": 0}}
_BARE: Changes = {"max_senses": 1, "whitening": 0}
WORD_ABLATIONS: dict[str, Changes] = {
    **_SHARED,
    "no context": {"context_weight": 0},
    "no senses, no context": {"max_senses": 1, "context_weight": 0},
    "densities tempered by 5": {"temperature": 5},
    "centred word vectors alone": {**_BARE, "context_weight": 0},
}
SENTENCE_ABLATIONS: dict[str, Changes] = {
    **_SHARED,
    "no spelling": {"spelling": False},
    "no matching, no spelling": {"matching": False},
    "centred word vectors alone": {**_BARE, "matching": False, "smoothing": 1e6},
}


def variant_name(changes: Changes) -> str:
    return " ".join(f"{name}={value}" for name, value in changes.items())


def profiles(pairs: str, dev: str, experiments: list[str]) -> dict[str, dict[str, Any]]:
    real = {
        "corpus": "lm1b_heldout",
        "corpus_words": 1_000_000,
        "large_corpus": "enwiki_articles",
        "pairs": pairs,
        "dev": dev,
    }
    return {
        "sample": {**LONGER, "epochs": 20, "dimensions": 48, "min_count": 3, "improved_subsample": 1e-3},
        "quick": {**real, **LONGER},
        "paper": {**real, "seeds": [1, 2, 3, 4, 5], "experiments": experiments},
    }
