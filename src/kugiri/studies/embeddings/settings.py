"""The parameters and profiles of both chapters, and the settings that `sensitivity` and `ablation` try."""

from typing import Annotated, Any, ClassVar

from pydantic import Field

from kugiri.evaluation import RunSettings
from kugiri.senses.settings import IMPROVED_TRAINING, MethodSettings


class EmbeddingSettings(RunSettings, MethodSettings):
    training_parameter = "corpus"
    size_parameters: ClassVar = {"corpus": "corpus_words", "large_corpus": "large_corpus_words"}
    untrained_systems: ClassVar = {
        "tf-idf": "the words of the test sentences",
        "distilbert": "its pretraining",
        "minilm": "its pretraining",
    }

    corpus: str = Field("sample", min_length=1)
    corpus_words: int | None = Field(100_000_000, ge=1)  # None for all of a user's own
    large_corpus: str = Field("sample", min_length=1)
    large_corpus_words: int | None = Field(10_000_000, ge=1)
    pairs: str = Field("sample", min_length=1)
    dev: str = Field("sample", min_length=1)
    ambiguous_words: str = Field("sample", min_length=1)
    costly_seeds: int = Field(3, ge=1)  # the costlier experiments take this many of `seeds`
    calibrated_seeds: list[Annotated[int, Field(ge=0, lt=2**31)]] = Field([101], min_length=1)  # none was searched with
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

    def without(self, *systems: str) -> dict[str, Any]:
        return {"systems": [name for name in self.systems if name not in systems]}

    def on_large_corpus(self) -> dict[str, Any]:
        return {**self.fewer_seeds(), "corpus": self.large_corpus, "corpus_words": self.large_corpus_words}


Changes = dict[str, Any]
PROGRAM: Changes = {"optimizer": "adagrad", "learning_rate": 0.025, "epochs": 1, "subsample": 1e-3, "threshold": 1}
# The nearest of `SEARCHED` to the paper's baseline in which, as there, "the" has one sense. The claims are judged here.
CALIBRATED: Changes = PROGRAM | {"optimizer": "sgd", "learning_rate": 2e-4, "senses_from": 100}
LONGER: Changes = {"optimizer": "sgd", "epochs": 5}  # gensim's defaults
LEARNED: Changes = LONGER | {"learning_rate": 0.1}  # the best of four on the development sets, with no collapse
JUDGED = "calibrated"  # the experiment whose verdicts stand. A run without it takes those of `main`.
DATA_PARAMETERS = ("corpus", "pairs", "dev")
FRESH = "fresh seeds: "  # opens the name of the variant that is run again

_ONE_SENSE_FOR_THE = (3e-4, 1), (4e-4, 1), (2.5e-4, 10), (1.5e-4, 100), (2e-4, 100), (2.5e-4, 100)
_SGD = PROGRAM | {"optimizer": "sgd"}
SEARCHED: list[Changes] = [
    *(PROGRAM | {"learning_rate": rate} for rate in (0.025, 0.1, 1e-4, 1.3e-4)),
    *(_SGD | {"learning_rate": rate} for rate in (2e-4, 3e-4, 4e-4, 5e-4, 7e-4, 1.3e-3, 0.2)),
    *(_SGD | {"learning_rate": rate, "subsample": share} for rate, share in ((3e-4, 0), (1e-3, 1e-4), (5e-3, 1e-5))),
    *(_SGD | {"learning_rate": rate, "senses_from": rank} for rate, rank in _ONE_SENSE_FOR_THE),
    _SGD | {"learning_rate": 4e-4, "senses_until": 4000},
    _SGD | {"learning_rate": 4e-4, "threshold": 0.1},
    _SGD | {"learning_rate": 2e-4, "epochs": 2},
]

# The run's own setting and its neighbours, and then the calibrated one and its, with other readings of Algorithm 1.
SENSITIVITY: list[Changes] = [
    {},
    {"threshold": 0.1},
    {"optimizer": "sgd"},
    CALIBRATED,
    *(CALIBRATED | {"learning_rate": rate} for rate in (1e-4, 4e-4)),
    CALIBRATED | {"learning_rate": 4e-4, "senses_from": 0},
    *(CALIBRATED | {"variance_floor": value} for value in (1e-9, 1)),
    CALIBRATED | {"normalised": False},
]

_SHARED: dict[str, Changes] = {"no senses": {"max_senses": 1}, "no whitening": {"whitening": 0}}
_BARE: Changes = {"max_senses": 1, "whitening": 0}
WORD_ABLATIONS: dict[str, Changes] = {
    **_SHARED,
    "no context": {"context_weight": 0},
    "no senses, no context": {"max_senses": 1, "context_weight": 0},
    "senses without their word's vector": {"sense_share": 1},
    "centred word vectors alone": {**_BARE, "context_weight": 0},
}
SENTENCE_ABLATIONS: dict[str, Changes] = {
    **_SHARED,
    "no spelling": {"spelling": False},
    "no matching, no spelling": {"matching": False},
    "centred word vectors alone": {**_BARE, "matching": False, "smoothing": 1e6},
}


def variant_name(changes: Changes) -> str:
    if changes.keys() >= CALIBRATED.keys():
        return f"calibrated {spelt_out(changes, CALIBRATED)}".strip()
    return spelt_out(changes, {})


def spelt_out(changes: Changes, usual: Changes = PROGRAM) -> str:
    return " ".join(f"{name}={value}" for name, value in changes.items() if usual.get(name) != value)


def profiles(pairs: str, dev: str, experiments: list[str], systems: list[str]) -> dict[str, dict[str, Any]]:
    """`systems` are those that download nothing. The `paper` profile has the others too."""
    real = {
        "corpus": "lm1b_heldout",
        "corpus_words": 1_000_000,
        "large_corpus": "enwiki_articles",
        "ambiguous_words": "coarsewsd20",
        "pairs": pairs,
        "dev": dev,
    }
    return {
        "sample": {
            **LONGER,
            "epochs": 20,
            "dimensions": 48,
            "min_count": 3,
            "improved_subsample": 1e-3,
            "systems": systems,
        },
        "quick": {**real, **LONGER, "systems": systems},
        "paper": {
            **real,
            "seeds": [1, 2, 3, 4, 5],
            "calibrated_seeds": list(range(101, 111)),
            "experiments": experiments,
        },
    }
