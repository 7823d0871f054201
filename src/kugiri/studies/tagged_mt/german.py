"""The translator as a user gets it, on raw German and English, under sacreBLEU's default signature."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from sacrebleu.metrics import BLEU, CHRF

from kugiri.cache import default_cache
from kugiri.data.parallel import read_multi30k
from kugiri.evaluation import Add, Run, Training
from kugiri.evaluation.overlap import Overlap
from kugiri.studies.tagged_mt.corpora import ParallelCorpus
from kugiri.studies.tagged_mt.settings import MULTI30K, TaggedSettings
from kugiri.studies.tagged_mt.task import TranslationTask
from kugiri.translation import Translator

DIRECTIONS = {"multi30k-de-en": ("de", "en"), "multi30k-en-de": ("en", "de")}
SPLITS = ("train", "val", "test_2016_flickr")


def tasks(run: Run[TaggedSettings]) -> list[TranslationTask]:
    found = []
    for name, languages in DIRECTIONS.items():
        splits: list[Any] = [read_multi30k(run.data(MULTI30K), split, languages) for split in SPLITS]
        train, dev, test = splits
        train = train[: run.settings.train_size]
        run.training[MULTI30K] = f"{len(train):,} pairs"
        task = TranslationTask(ParallelCorpus(name, "", train, [dev[: run.settings.dev_size]], test, test))
        task.overlaps = (Overlap("bleu", BLEU()), Overlap("chrf", CHRF()))
        found.append(task)
    return found


@dataclass(frozen=True)
class OutOfTheBox:
    prune: bool

    def __call__(self, train: Training, seed: int) -> Callable[[Sequence[str]], list[str]]:
        source, target = DIRECTIONS[train.source.name]
        translator = Translator.train(
            train, train.dev, source=source, target=target, prune=self.prune, seed=seed, cache=default_cache()
        )
        return lambda sentences: translator.translate(sentences, readable=True)


def enter(settings: TaggedSettings, add: Add) -> None:
    if "hiero" in settings.systems:
        add("hiero", OutOfTheBox(prune=True))
        add("every rule", OutOfTheBox(prune=False))
