"""Re-learning contexts with sense embeddings, scored on the similarity of sentences."""

from dataclasses import replace

from kugiri.evaluation import Design
from kugiri.studies.embeddings.experiments import shared_experiments
from kugiri.studies.embeddings.settings import DATA_PARAMETERS, EmbeddingSettings, profiles
from kugiri.studies.embeddings.systems import CONTROLS
from kugiri.studies.sts.claims import CLAIMS
from kugiri.studies.sts.task import HELD_OUT, SentenceTask, needs

_BASELINES = ("untrained", "tf-idf", "tf-idf-corpus", "skip-gram", "one-sense")
SYSTEMS = (*_BASELINES, *CONTROLS, "np-mssg", "relearned-1", "improved")
HEADLINE = ("tf-idf", "np-mssg", "relearned-1", "improved")
EXPERIMENTS = shared_experiments(SentenceTask, needs)
EXPERIMENTS["held_out"] = replace(
    EXPERIMENTS["large"], changes=lambda settings: settings.on_large_corpus() | {"pairs": HELD_OUT, "dev": HELD_OUT}
)
PROFILES = profiles("sts", "sts", list(EXPERIMENTS))
STUDY = Design(
    "sts", EmbeddingSettings, PROFILES, EXPERIMENTS, SYSTEMS, CLAIMS, DATA_PARAMETERS, ["large_corpus"], HEADLINE
)
