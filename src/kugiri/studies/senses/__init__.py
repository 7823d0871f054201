"""Re-learning contexts with sense embeddings, scored on words in context."""

from kugiri.evaluation import Design, Experiment
from kugiri.studies.embeddings.experiments import shared_experiments
from kugiri.studies.embeddings.settings import DATA_PARAMETERS, EmbeddingSettings, profiles
from kugiri.studies.embeddings.systems import CONTROLS, RELEARNED
from kugiri.studies.senses.claims import CLAIMS
from kugiri.studies.senses.planted import planted
from kugiri.studies.senses.task import WordTask, needs

SYSTEMS = ["untrained", "skip-gram", "one-sense", *CONTROLS, "np-mssg", *RELEARNED, "improved"]
EXPERIMENTS = shared_experiments(WordTask, needs)
EXPERIMENTS["planted"] = Experiment(analyse=planted, changes=EmbeddingSettings.fewer_seeds, reads=["costly_seeds"])
PROFILES = profiles("scws", "wic", list(EXPERIMENTS))
STUDY = Design(
    "senses", EmbeddingSettings, PROFILES, EXPERIMENTS, SYSTEMS, CLAIMS, DATA_PARAMETERS, ["large_corpus"], SYSTEMS
)
