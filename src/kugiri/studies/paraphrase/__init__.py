"""The chapter on paraphrase by reordering noun chunks."""

from functools import partial

from kugiri._core.pretrained import check_transformers
from kugiri.evaluation import Design, Experiment
from kugiri.paraphrase.parsing import parser_version
from kugiri.studies.paraphrase import experiments, settings
from kugiri.studies.paraphrase.claims import CLAIMS
from kugiri.studies.paraphrase.corpus import GENERAL
from kugiri.studies.paraphrase.ratings import export_sheet, load_sheet
from kugiri.studies.paraphrase.settings import (
    BASELINES,
    COCO,
    PRETRAINED,
    PROFILES,
    SYSTEMS,
    TRAINED,
    ParaphraseSettings,
)
from kugiri.studies.paraphrase.systems import enter

__all__ = ["export_sheet", "load_sheet"]


def _thesaurus(chosen: ParaphraseSettings) -> list[str]:
    return [chosen.thesaurus] if "synonyms" in chosen.systems else []


def _check(chosen: ParaphraseSettings) -> None:
    steers = not set(PRETRAINED).isdisjoint(chosen.systems)
    if steers or COCO in (chosen.train, chosen.test):
        parser_version()
    if steers or (chosen.meaning_judge, chosen.fluency_judge) != (settings.SHARED_WORDS, settings.BIGRAMS):
        check_transformers()
    if chosen.device != "cpu":
        from kugiri.paraphrase.generator.network import find_device

        find_device(chosen.device)


EXPERIMENTS = {
    "main": Experiment(
        experiments.on_captions,
        partial(enter, among=(*BASELINES, *TRAINED, "steered")),
        experiments.main,
        needs=_thesaurus,
        reads=["ordered_inputs", "judged_inputs"],
    ),
    "general": Experiment(
        experiments.on_general_text,
        partial(enter, among=("front", *PRETRAINED)),
        experiments.general,
        needs=lambda _: GENERAL,
        reads=["general_size", "smaller_generator"],
        tied=True,
    ),
}
DATA = ("train", "dev", "test")
STUDY = Design("paraphrase", ParaphraseSettings, PROFILES, EXPERIMENTS, SYSTEMS, CLAIMS, DATA, (), SYSTEMS, _check)
