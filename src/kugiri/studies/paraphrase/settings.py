"""The chapter's parameters, and what each profile sets them to."""

from typing import Any, ClassVar

from pydantic import Field

from kugiri.evaluation import RunSettings
from kugiri.evaluation.paraphrases.judges import BIGRAMS, SHARED_WORDS, JudgeSettings
from kugiri.paraphrase.reordering.prompted import GENERATOR
from kugiri.paraphrase.settings import MIN_CONFIDENCE, ParaphraserSettings, SearchSettings

BASELINES = ("copy", "shuffle", "front")
TRAINED = ("synonyms", "paper", "improved")
PRETRAINED = ("steered", "smaller", "unsteered")
SYSTEMS = (*BASELINES, *TRAINED, *PRETRAINED)
COCO = "mscoco_captions"


class ParaphraseSettings(RunSettings, ParaphraserSettings, SearchSettings, JudgeSettings):
    training_parameter = "train"
    size_parameters: ClassVar = {"train": "train_size", "dev": "dev_size", "test": "test_size"}
    untrained_systems: ClassVar = dict.fromkeys(BASELINES, "nothing") | dict.fromkeys(PRETRAINED, "its pretraining")

    train: str = Field(default=COCO, min_length=1)
    dev: str | None = Field(default=None, min_length=1)  # None holds images out of `train`
    test: str = Field(default=COCO, min_length=1)
    thesaurus: str = Field(default="wordnet", pattern="^(wordnet|sample)$")
    train_size: int | None = Field(default=None, ge=1)
    dev_size: int | None = Field(default=2000, ge=0)
    dev_inputs: int = Field(default=200, ge=0)  # how many of those are also paraphrased
    test_size: int | None = Field(default=1000, ge=1)
    ordered_inputs: int = Field(default=2000, ge=1)  # for P1, whose share is near one half: two points either way
    # For P2 and P3. A trial had one good change of voice in 1,200, so this gives each training a few.
    judged_inputs: int = Field(default=5000, ge=1)
    general_size: int = Field(default=50, ge=1)  # of each of three corpora
    labelled_outputs: int = Field(default=240, ge=4)  # in the sample of a system, or of a claim
    generator: str = Field(default=GENERATOR, min_length=1)
    smaller_generator: str = Field(default="HuggingFaceTB/SmolLM2-135M-Instruct", min_length=1)
    prompt: str | None = Field(default=None, pattern=r"\{\}")
    min_confidence: float = Field(default=MIN_CONFIDENCE, ge=0, le=1)
    min_roles: float = Field(default=0.0, ge=0, le=1)
    threads: int = Field(default=1, ge=1, le=256)


PROFILES: dict[str, dict[str, Any]] = {
    "sample": {
        "systems": [*BASELINES, *TRAINED],
        "train": "sample",
        "test": "sample",
        "thesaurus": "sample",
        "meaning_judge": SHARED_WORDS,
        "fluency_judge": BIGRAMS,
        "role_judge": False,
        "min_entailment": 0.8,
        "dimensions": 48,
        "min_count": 1,
        "epochs": 20,
        "batch_size": 32,
        "learning_rate": 0.02,
        "ranker_dimensions": 32,
        "ranker_min_count": 1,
        "ranker_epochs": 30,
        "ranker_subsample": 0.01,
    },
    "quick": {
        "systems": [*BASELINES, *TRAINED],
        "train_size": 30_000,
        "dev_size": 1000,
        "dev_inputs": 50,
        "test_size": 200,
        "ordered_inputs": 200,
        "judged_inputs": 200,
        "labelled_outputs": 100,
        "dimensions": 128,
        "batch_size": 128,
        "learning_rate": 0.01,
    },
    "paper": {"experiments": ["main", "general"], "seeds": [1, 2, 3], "dev_inputs": 0, "test_size": 200},
}
