"""Re-learning contexts with sense embeddings, scored on words in context."""

from kugiri.evaluation import Design, Experiment
from kugiri.studies.embeddings.experiments import LARGE, SEEDS, shared_experiments
from kugiri.studies.embeddings.settings import DATA_PARAMETERS, LEARNED, EmbeddingSettings, profiles
from kugiri.studies.embeddings.systems import CONTROLS, MATCHED, RELEARNED, UNTRAINED_SENSES
from kugiri.studies.senses import calibration, reading, sense_map, wsi
from kugiri.studies.senses.claims import CLAIMS
from kugiri.studies.senses.task import WordTask, needs

_BASELINES = ["untrained", *UNTRAINED_SENSES, "skip-gram", "one-sense", *CONTROLS, "equal-weights"]
SYSTEMS = [*_BASELINES, "np-mssg", *RELEARNED, MATCHED, "two-means", "improved", "distilbert"]
_FEWER = EmbeddingSettings.fewer_seeds
EXPERIMENTS = shared_experiments(WordTask, needs) | {
    "calibration": Experiment(
        analyse=calibration.search, changes=_FEWER, reads=SEEDS, needs=calibration.needs, tied=True
    ),
    "wsi": Experiment(
        lambda run: [wsi.SenseTask(run)],
        wsi.enter,
        wsi.analyse,
        changes=wsi.changes,
        fixes=[*LEARNED, "seeds"],
        reads=[*LARGE, "ambiguous_words"],
        needs=wsi.needs,
        tied=True,
    ),
    "map": Experiment(analyse=sense_map.analyse, changes=sense_map.changes, reads=LARGE, tied=True),
    "reading": Experiment(
        analyse=reading.analyse, changes=_FEWER, reads=SEEDS, needs=lambda _: [reading.CORPUS], tied=True
    ),
}
PROFILES = profiles("scws", "wic", list(EXPERIMENTS), SYSTEMS[:-1])
_OTHER_FILES = ["large_corpus", "ambiguous_words"]
STUDY = Design(
    "senses", EmbeddingSettings, PROFILES, EXPERIMENTS, SYSTEMS, CLAIMS, DATA_PARAMETERS, _OTHER_FILES, SYSTEMS
)
