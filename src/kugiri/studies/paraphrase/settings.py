"""The chapter's parameters, and what each profile sets them to."""

from typing import Any, ClassVar

from pydantic import Field

from kugiri.evaluation import RunSettings
from kugiri.evaluation.paraphrases.judges import BIGRAMS, SHARED_WORDS, JudgeSettings
from kugiri.paraphrase.settings import ParaphraserSettings, SearchSettings
from kugiri.paraphrase.steering.steered import GENERATOR, MIN_CONFIDENCE, PROMPT

BASELINES = ("copy", "shuffle", "front")
TRAINED, PRETRAINED = ("paper", "improved"), ("unsteered", "steered")
SYSTEMS = (*BASELINES, *TRAINED, *PRETRAINED)
COCO = "mscoco_captions"
PAWS = "paws"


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
    judged_inputs: int = Field(default=200, ge=0)  # test inputs of which every candidate is judged
    judged_phrases: int = Field(default=4, ge=2)  # the most noun phrases that those may have
    general_size: int = Field(default=300, ge=1)  # of each of three corpora
    calibration_size: int = Field(default=300, ge=1)  # development captions that the judges are tried on
    paws_pairs: int = Field(default=600, ge=0)  # of the held-out half; half as many of the other
    generator: str = Field(default=GENERATOR, min_length=1)
    prompt: str = Field(default=PROMPT, pattern=r"\{\}")
    min_confidence: float = Field(default=MIN_CONFIDENCE, ge=0, le=1)
    min_roles: float = Field(default=1.0, ge=0, le=1)
    threads: int = Field(default=1, ge=1, le=256)


PROFILES: dict[str, dict[str, Any]] = {
    "sample": {
        "experiments": ["main", "judges"],
        "systems": [*BASELINES, *TRAINED],
        "train": "sample",
        "test": "sample",
        "thesaurus": "sample",
        "paws_pairs": 0,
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
        "judged_inputs": 15,
        "general_size": 50,
        "calibration_size": 100,
        "paws_pairs": 100,
        "dimensions": 128,
        "batch_size": 128,
        "learning_rate": 0.01,
    },
    "paper": {"experiments": ["main", "judges", "general"]},
}
