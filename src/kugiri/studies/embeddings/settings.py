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
    other_seeds: list[Annotated[int, Field(ge=0, lt=2**31)]] | None = Field(None, min_length=1)  # of all but `main`
    costly_seeds: int = Field(3, ge=1)  # the costlier experiments take this many of them
    improved_epochs: int = Field(IMPROVED_TRAINING["epochs"], ge=1, le=1000)
    improved_learning_rate: float = Field(IMPROVED_TRAINING["learning_rate"], gt=0, le=1)
    improved_subsample: float = Field(IMPROVED_TRAINING["subsample"], ge=0, lt=1)

    def method(self, **changes: Any) -> dict[str, Any]:
        """What `SenseModel.train` takes for the paper's method."""
        return self.part(MethodSettings, **changes).model_dump()

    def improved(self, **changes: Any) -> dict[str, Any]:
        """And for the improved one, which has its own training settings."""
        training = {name: getattr(self, f"improved_{name}") for name in ("epochs", "learning_rate", "subsample")}
        return self.method(**IMPROVED_TRAINING | training | {"senses_from": 0} | changes) | {"method": "improved"}

    def fewer_seeds(self) -> dict[str, Any]:
        return {"seeds": (self.other_seeds or self.seeds)[: self.costly_seeds]}

    def only(self, *systems: str) -> dict[str, Any]:
        return {"systems": [name for name in self.systems if name in systems]}

    def on_large_corpus(self) -> dict[str, Any]:
        return {**self.fewer_seeds(), "corpus": self.large_corpus, "corpus_words": self.large_corpus_words}


Changes = dict[str, Any]
# The defaults of the program by NP-MSSG's authors. On a million words they collapse, so only the search tries them.
PROGRAM: Changes = {
    "optimizer": "adagrad",
    "learning_rate": 0.025,
    "epochs": 1,
    "subsample": 1e-3,
    "threshold": 1,
    "senses_from": 0,
}
# The nearest of `SEARCHED` to the paper's baseline in which, as there, "the" has one sense. The claims are judged here.
CALIBRATED: Changes = PROGRAM | {"optimizer": "sgd", "learning_rate": 2e-4, "senses_from": 100}
GENSIM: Changes = {"optimizer": "sgd", "epochs": 5, "learning_rate": 0.025}  # its defaults
LEARNED: Changes = GENSIM | {"learning_rate": 0.1, "senses_from": 0}  # the best of four on the development sets
DATA_PARAMETERS = ("corpus", "pairs", "dev")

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


def open_points(settings: EmbeddingSettings) -> dict[str, Changes]:
    """The run's own setting, its neighbours, and other readings of the paper's Algorithm 1."""
    rate = settings.learning_rate
    return {
        "as in the main run": {},
        "half the rate": {"learning_rate": rate / 2},
        "twice the rate": {"learning_rate": rate * 2},
        "twice the rate, with every word divided": {"learning_rate": rate * 2, "senses_from": 0},
        "next to no floor under the variances": {"variance_floor": 1e-9},
        "a high floor": {"variance_floor": 1},
        "raw densities": {"normalised": False},
    }


def spelt_out(changes: Changes) -> str:
    return " ".join(f"{name}={value}" for name, value in changes.items() if PROGRAM.get(name) != value)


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
            **GENSIM,
            "epochs": 20,
            "dimensions": 48,
            "min_count": 3,
            "improved_subsample": 1e-3,
            "systems": systems,
        },
        "quick": {**real, **GENSIM, "systems": systems},
        "paper": {
            **real,
            **CALIBRATED,
            "seeds": list(range(101, 111)),  # the search for the baseline used none of them
            "other_seeds": [1, 2, 3, 4, 5],
            "experiments": experiments,
        },
    }
