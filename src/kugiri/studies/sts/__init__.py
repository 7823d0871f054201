"""Re-learning contexts with sense embeddings, scored on the similarity of sentences."""

from dataclasses import replace

from kugiri.evaluation import Design
from kugiri.studies.embeddings.experiments import shared_experiments
from kugiri.studies.embeddings.settings import DATA_PARAMETERS, EmbeddingSettings, profiles
from kugiri.studies.embeddings.systems import CONTROLS, UNTRAINED_SENSES
from kugiri.studies.sts.claims import CLAIMS
from kugiri.studies.sts.task import HELD_OUT, SentenceTask, needs

_BASELINES = ("untrained", *UNTRAINED_SENSES, "tf-idf", "tf-idf-corpus", "skip-gram", "one-sense")
SYSTEMS = [*_BASELINES, *CONTROLS, "np-mssg", "relearned-1", "improved", "wordllama", "minilm"]
HEADLINE = ("tf-idf", "np-mssg", "relearned-1", "improved", "wordllama", "minilm")
EXPERIMENTS = shared_experiments(SentenceTask, needs)
_LARGE = EXPERIMENTS["large"]
EXPERIMENTS["held_out"] = replace(
    _LARGE,
    enter=SentenceTask.enter,
    changes=lambda settings: {**_LARGE.changes(settings), "pairs": HELD_OUT, "dev": HELD_OUT},
)
PROFILES = profiles("sts", "sts", list(EXPERIMENTS), SYSTEMS[:-2])
STUDY = Design(
    "sts",
    EmbeddingSettings,
    PROFILES,
    EXPERIMENTS,
    SYSTEMS,
    CLAIMS,
    DATA_PARAMETERS,
    ["large_corpus", "ambiguous_words"],
    HEADLINE,
)
