"""The chapter on paraphrase by reordering noun chunks."""

from dataclasses import replace
from functools import partial

from kugiri.evaluation import Design, Experiment
from kugiri.evaluation.pretrained import check_transformers
from kugiri.paraphrase.parsing import parser_version
from kugiri.studies.paraphrase import experiments, settings
from kugiri.studies.paraphrase.calibration import calibrate
from kugiri.studies.paraphrase.claims import CLAIMS
from kugiri.studies.paraphrase.ratings import export_sheet, load_sheet
from kugiri.studies.paraphrase.settings import COCO, PROFILES, SYSTEMS, ParaphraseSettings
from kugiri.studies.paraphrase.systems import enter

__all__ = ["export_sheet", "load_sheet"]


def _thesaurus(chosen: ParaphraseSettings) -> list[str]:
    return [chosen.thesaurus] if "improved" in chosen.systems else []


def _check(chosen: ParaphraseSettings) -> None:
    if COCO in (chosen.train, chosen.test):
        parser_version()
    if (chosen.meaning_judge, chosen.fluency_judge) != (settings.SHARED_WORDS, settings.BIGRAMS):
        check_transformers()
    if chosen.device != "cpu":
        from kugiri.paraphrase.generator.network import find_device

        find_device(chosen.device)


def _rated(chosen: ParaphraseSettings) -> list[str]:
    return [settings.RATINGS, COCO] if chosen.rated_pairs else []


_SCORED = Experiment(experiments.on_captions, enter, experiments.main, SYSTEMS[:-1], needs=_thesaurus)
_TRANSFER = replace(_SCORED, tasks=experiments.on_other_captions, analyse=experiments.kinds_of_change, tied=True)
_ABLATIONS = Experiment(experiments.on_fewer_captions, partial(enter, ablations=True), experiments.ablations)
EXPERIMENTS = {
    "main": replace(_SCORED, reads=["judged_inputs", "judged_phrases"]),
    "judges": Experiment(analyse=calibrate, needs=_rated, reads=["calibration_size", "rated_pairs"]),
    "ablations": replace(_ABLATIONS, needs=_thesaurus, reads=["ablation_size"]),
    "transfer": replace(_TRANSFER, needs=lambda _: [settings.MULTI30K], reads=["transfer_size"]),
}
DATA = ("train", "dev", "test")
STUDY = Design("paraphrase", ParaphraseSettings, PROFILES, EXPERIMENTS, SYSTEMS, CLAIMS, DATA, (), SYSTEMS, _check)
