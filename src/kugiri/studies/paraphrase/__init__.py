"""The chapter on paraphrase by reordering noun chunks."""

from kugiri.evaluation.pretrained import check_transformers
from kugiri.paraphrase.parsing import parser_version
from kugiri.studies.paraphrase.ablations import ablations
from kugiri.studies.paraphrase.calibration import calibrate
from kugiri.studies.paraphrase.claims import CLAIMS
from kugiri.studies.paraphrase.experiments import main, transfer
from kugiri.studies.paraphrase.ratings import export_sheet, load_sheet
from kugiri.studies.paraphrase.settings import (
    BIGRAMS,
    COCO,
    MULTI30K,
    PROFILES,
    RATINGS,
    SHARED_WORDS,
    SYSTEMS,
    Settings,
)
from kugiri.studies.study import Experiment, Study

__all__ = ["export_sheet", "load_sheet"]


def _thesaurus(settings: Settings) -> list[str]:
    return [settings.thesaurus] if "improved" in settings.systems else []


def _check_installed(settings: Settings) -> None:
    if COCO in (settings.train, settings.test):
        parser_version()
    if (settings.meaning_judge, settings.fluency_judge) != (SHARED_WORDS, BIGRAMS):
        check_transformers()
    if settings.device != "cpu":
        from kugiri.paraphrase.generator.network import find_device

        find_device(settings.device)


EXPERIMENTS = {
    "main": Experiment(main, _thesaurus),
    "judges": Experiment(calibrate, lambda settings: [RATINGS, COCO] if settings.rated_pairs else []),
    "ablations": Experiment(ablations, _thesaurus),
    "transfer": Experiment(transfer, lambda settings: [MULTI30K], tied=True),
}
DATA = ("train", "dev", "test")
STUDY = Study("paraphrase", Settings, PROFILES, EXPERIMENTS, SYSTEMS, CLAIMS, DATA, check_installed=_check_installed)
