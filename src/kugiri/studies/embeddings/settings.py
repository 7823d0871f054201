"""The parameters and profiles of both chapters, and the trainings that were tried for the paper's baseline."""

from typing import Annotated, Any, ClassVar

from pydantic import Field

from kugiri.evaluation import RunSettings
from kugiri.senses.settings import IMPROVED_TRAINING, MethodSettings

Changes = dict[str, Any]
DATA_PARAMETERS = ("corpus", "pairs", "dev")
# The defaults of the program by NP-MSSG's authors. On a million words they collapse, so only the search tries them.
PROGRAM: Changes = {
    "optimizer": "adagrad",
    "learning_rate": 0.025,
    "epochs": 1,
    "subsample": 1e-3,
    "threshold": 1,
    "senses_from": 0,
}
GENSIM: Changes = {"optimizer": "sgd", "epochs": 5, "learning_rate": 0.025}  # its defaults
LEARNED: Changes = GENSIM | {"learning_rate": 0.1}  # the best of four on the development sets
SLOW: Changes = PROGRAM | {"optimizer": "sgd", "learning_rate": 4e-4}  # the vectors hardly leave their random start

_ONE_SENSE_FOR_THE = (3e-4, 1), (4e-4, 1), (2.5e-4, 10), (1.5e-4, 100), (2e-4, 100), (2.5e-4, 100)
SEARCHED: list[Changes] = [
    *(PROGRAM | {"learning_rate": rate} for rate in (0.025, 0.1, 1e-4, 1.3e-4)),
    *(SLOW | {"learning_rate": rate} for rate in (2e-4, 3e-4, 4e-4, 5e-4, 7e-4, 1.3e-3, 0.2)),
    *(SLOW | {"learning_rate": rate, "subsample": share} for rate, share in ((3e-4, 0), (1e-3, 1e-4), (5e-3, 1e-5))),
    *(SLOW | {"learning_rate": rate, "senses_from": rank} for rate, rank in _ONE_SENSE_FOR_THE),
    SLOW | {"senses_until": 4000},
    SLOW | {"threshold": 0.1},
    SLOW | {"learning_rate": 2e-4, "epochs": 2},
]
# Within 0.01 of the nearest to the paper's baseline, which is about what the search's seeds leave in doubt.
FITTED: list[Changes] = [
    *(SLOW | {"learning_rate": rate} for rate in (3e-4, 4e-4, 5e-4)),
    *(SLOW | {"learning_rate": rate, "senses_from": 1} for rate in (3e-4, 4e-4)),
    SLOW | {"learning_rate": 1e-3, "subsample": 1e-4},
    SLOW | {"learning_rate": 5e-3, "subsample": 1e-5},
    SLOW | {"threshold": 0.1},
    SLOW | {"learning_rate": 2e-4, "epochs": 2},
]


class EmbeddingSettings(RunSettings, MethodSettings):
    training_parameter = "corpus"
    size_parameters: ClassVar = {"corpus": "corpus_words", "large_corpus": "large_corpus_words"}
    untrained_systems: ClassVar = {
        "tf-idf": "the words of the test sentences",
        "distilbert": "its pretraining",
        "minilm": "its pretraining",
        "wordllama": "its pretraining",
    }

    corpus: str = Field("sample", min_length=1)
    corpus_words: int | None = Field(100_000_000, ge=1)  # None for all of a user's own
    large_corpus: str = Field("sample", min_length=1)
    large_corpus_words: int | None = Field(10_000_000, ge=1)
    pairs: str = Field("sample", min_length=1)
    dev: str = Field("sample", min_length=1)
    ambiguous_words: str = Field("sample", min_length=1)
    other_seeds: list[Annotated[int, Field(ge=0, lt=2**31)]] | None = Field(None, min_length=1)  # of all but `main`
    fitted: bool = False
    claim_seeds: int = Field(1, ge=1, le=1000)  # the least number of seeds that the paper's own systems get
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
        return self.method(**IMPROVED_TRAINING | training | changes) | {"method": "improved"}

    def trainings(self) -> list[Changes]:
        """What the paper's method takes in turn, a seed at a time. A reader's own training takes their place."""
        return FITTED if self.fitted and self.method().items() >= SLOW.items() else [{}]

    def seeds_for_claims(self) -> list[int]:
        following = range(max(self.seeds) + 1, max(self.seeds) + 1 + self.claim_seeds - len(self.seeds))
        return [*self.seeds, *following]

    def fewer_seeds(self) -> dict[str, Any]:
        return {"seeds": (self.other_seeds or self.seeds)[: self.costly_seeds]}

    def only(self, *systems: str) -> dict[str, Any]:
        return {"systems": [name for name in self.systems if name in systems]}

    def on_large_corpus(self) -> dict[str, Any]:
        return {**self.fewer_seeds(), "corpus": self.large_corpus, "corpus_words": self.large_corpus_words}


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
            **SLOW,
            "fitted": True,
            "seeds": list(range(1001, 1001 + len(FITTED))),  # no earlier run or search had them
            "claim_seeds": 99,  # set before the run, to tell half of the paper's gain in localSim from none
            "other_seeds": [1, 2, 3, 4, 5],
            "experiments": experiments,
        },
    }
