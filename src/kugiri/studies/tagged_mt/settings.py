"""The chapter's parameters, and what each profile sets them to."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from kugiri._core.text import check_encoding
from kugiri.evaluation import RunSettings
from kugiri.translation.settings import ModelSettings

SYSTEMS = (
    "baseline",
    "tagged",
    "improved",
    "hiero",
    "phrase-based",
    "neural-plain",
    "neural-tagged",
    "neural-preordered",
)
SAMPLE, TATOEBA, KYOTO, SMALL_PARALLEL = "sample", "tatoeba_jpn", "kyoto_wiki", "small_parallel_enja"
MULTI30K = "multi30k_task1_de_en"
Kind = Literal["simple", "complex", "long"]
# Sized to tell half of the paper's loss from none, as far as the corpora go. Every run sets these aside.
TEST_SIZES = {"simple": 36_000, "complex": 12_000, "long": 5000}
TUNING_SETS = 10  # that Tatoeba and Kyoto set aside. Those of long sentences have half of `dev_size`

# Where the defaults of Moses differ from the paper's settings.
MOSES_HIERO: dict[str, Any] = {"max_words": 5, "span": 20}
MOSES_PHRASES: dict[str, Any] = {"decoder": "phrase-based", "max_phrase": 7, "max_words": 7}

# Each is the tagged system with these changes.
UNTAGGED: dict[str, Any] = {"tags": []}
CONTROLS: dict[str, dict[str, Any]] = {
    "random places": {"random_tags": True},
    "free of limits": {"free_tags": True},
    "no charge": {"tag_penalty": 0.0},
}
BOOKKEEPING: dict[str, dict[str, Any]] = {  # the same for the phrase-based system
    "free of limits": {"free_tags": True},
    "blind reordering": {"blind_reordering": True},
    "free, blind, no charge": {"free_tags": True, "blind_reordering": True, "tag_penalty": 0.0},
    "random places": {"random_tags": True},
}
PROPOSALS: dict[str, dict[str, Any]] = {
    "matched rules": {"matched_tags": True, "tag_penalty": 0.0},
    "English tags": {"english_tags": True},
    "longest phrases": {"phrases": "longest"},
    "soft runs": {"soft_tags": True},
    "soft nested": {"soft_tags": True, "phrases": "nested"},
    "preordered runs": {"preorder": True},
    "preordered nested": {"preorder": True, "phrases": "nested"},
}
AUTHORS = ("matched rules", "English tags", "longest phrases")  # the three that the paper leaves for later
IMPROVED = PROPOSALS["preordered nested"]
NO_PHRASES: dict[str, Any] = {"preorder": True, "tags": []}  # all that `improved` has, but the marks
RIVALS: dict[str, dict[str, Any]] = {  # the best that each decoder does with no parse
    "span of 20": {**UNTAGGED, "span": 20},
    "jumps of 20": {**UNTAGGED, **MOSES_PHRASES, "distortion_limit": 20},
}
MAIN = {"baseline": UNTAGGED, "tagged": {}, "improved": IMPROVED}
COMPARED = ["baseline", "tagged"]  # the paper's two
NEURAL = {"neural-plain": UNTAGGED, "neural-tagged": {}, "neural-preordered": IMPROVED}


class TaggedSettings(RunSettings, ModelSettings):
    training_parameter = "train"
    selecting_parameters: ClassVar = ("corpora",)
    size_parameters: ClassVar = {"train": "train_size", "dev": "dev_size"}

    train: str = Field(default=TATOEBA, min_length=1)
    dev: str | None = Field(default=None, min_length=1)  # None takes that of `train`'s data set, or holds pairs out
    test: str | None = Field(default=None, min_length=1)
    tokenized: bool = False
    alignment: str | None = Field(default=None, min_length=1)
    # Tatoeba is two corpora, and Kyoto's long sentences make the third. Other data is one corpus.
    corpora: list[Kind] = Field(default=["simple", "complex", "long"], min_length=1)
    train_size: int | None = Field(default=100_000, ge=1)  # None for all of a user's own, as is dev_size
    dev_size: int | None = Field(default=500, ge=1)
    choice_size: int = Field(default=2000, ge=2)  # development pairs that are not tuned on; half as many long ones
    test_size: int = Field(default=10_000, ge=1)  # of a test set that is held out
    folds: int = Field(default=1, ge=1, le=TUNING_SETS)  # of the test set, each with a tuning of its own
    long_train_size: int = Field(default=50_000, ge=1)
    long_test_size: int = Field(default=1251, ge=1)  # as the paper has of patents

    tags: list[Literal["NP", "VP"]] = Field(default=["NP", "VP"], min_length=1)  # of every system but the baseline
    spans: list[Annotated[int, Field(ge=1, le=50)]] = Field(default=[10, 11, 12, 13, 14], min_length=1)
    long_jump: int = Field(default=20, ge=0, le=30)  # the other distortion_limit, since the paper states none
    weak_train_size: int = Field(default=8000, ge=1)  # for a baseline about as weak as the paper's
    neural_steps: int = Field(default=4000, ge=1)
    device: Literal["cpu", "cuda"] = "cpu"  # of the networks
    sheet: str | None = Field(default=None, min_length=1)
    sheet_encoding: Annotated[str, AfterValidator(check_encoding)] = "utf-8"
    prune: bool = False  # the paper keeps every rule
    threads: int | None = Field(default=None, ge=1, le=256)

    moses_corpus: Literal["sample", "small_parallel_enja"] = "small_parallel_enja"
    moses_tuning_pop_limit: int = Field(default=1000, ge=1, le=5000)
    moses_dir: str | None = Field(default=None, min_length=1)
    moses_test_size: int = Field(default=1000, ge=1)  # the sentences that Moses itself translates

    @model_validator(mode="after")
    def _sheet_is_read(self) -> Self:
        if self.sheet and (self.records or "main" not in self.experiments):
            raise ValueError("A sheet is judged by running the experiment main. Add it, and leave `records` unset.")
        return self

    @model_validator(mode="after")
    def _moses_is_named(self) -> Self:
        if "through_moses" in self.experiments and not (self.moses_dir or self.records):
            raise ValueError(
                "The experiment through_moses runs Moses itself. Set moses_dir to the folder of its programs."
            )
        return self


PROFILES: dict[str, dict[str, Any]] = {
    "sample": {
        "experiments": ["main", "phrase_based", "moses"],
        "train": SAMPLE,
        "tuning_rounds": 3,
        "neural_steps": 10,
        "moses_corpus": SAMPLE,
        "moses_tuning_pop_limit": 100,
    },
    "quick": {
        "experiments": ["main", "moses"],
        "corpora": ["simple"],
        "train_size": 15_000,
        "test_size": 2000,
        "tuning_rounds": 6,
        "moses_tuning_pop_limit": 200,
    },
    "paper": {
        "experiments": [
            *("moses", "proposals", "main", "rivals", "future_work", "attribution", "span", "controls", "tag_sets"),
            *("phrase_based", "bookkeeping", "weak_baseline", "neural", "german"),
        ],
        "seeds": [1, 2, 3],
        "folds": TUNING_SETS,
        "test_size": TEST_SIZES["simple"],
        "long_test_size": TEST_SIZES["long"],
        "long_train_size": 30_000,
        "tuning_rounds": 20,
        "patience": 2,
    },
}
