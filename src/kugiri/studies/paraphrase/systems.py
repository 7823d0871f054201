"""What each system gives for a list of sentences."""

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from kugiri._core.text import read_lines
from kugiri.data import SAMPLE
from kugiri.data.wordnet import open_wordnet
from kugiri.evaluation import Add, Run, Training
from kugiri.evaluation.paraphrases.judges import revisions
from kugiri.paraphrase import Chunked, Paraphraser, Paraphrases
from kugiri.paraphrase.baselines import front, shuffle
from kugiri.paraphrase.settings import ParaphraserSettings, SearchSettings
from kugiri.paraphrase.steering.steered import Steered
from kugiri.studies.paraphrase.corpus import Captions, chunks_of
from kugiri.studies.paraphrase.settings import PRETRAINED, SYSTEMS, ParaphraseSettings


def _every_rewrite(model: Paraphraser, sentences: Sequence[Chunked], options: dict[str, Any]) -> list[Paraphrases]:
    return model.paraphrase(sentences, n=sys.maxsize, **options)


@dataclass
class Paraphrasers:
    """The methods, with one seed. A model is trained or loaded only if a method needs it."""

    run: Run[ParaphraseSettings]
    corpus: Captions
    seed: int

    @cached_property
    def model(self) -> Paraphraser:
        settings = self.run.settings
        return Paraphraser.train(
            self.corpus.train,
            dev=self.corpus.dev,
            seed=self.seed,
            cache=self.run.cache,
            device=settings.device,
            threads=settings.threads,
            **settings.part(ParaphraserSettings).model_dump(),
        )

    @cached_property
    def thesaurus(self) -> dict[str, list[str]]:
        if self.run.settings.thesaurus == "sample":
            groups = [line.split() for line in read_lines(SAMPLE / "paraphrase" / "thesaurus.txt")]
            return {noun: [other for other in group if other != noun] for group in groups for noun in group}
        return self.model.thesaurus_from(open_wordnet(self.run.data("wordnet") / "wordnet.zip"))

    def paper(self, sentences: Sequence[Chunked]) -> list[Paraphrases]:
        search = self.run.settings.part(SearchSettings)
        return self.model.candidates(sentences, cache=self.run.cache, **search.model_dump())

    def improved(self, sentences: Sequence[Chunked], **changes: Any) -> list[Paraphrases]:
        options = {"min_roles": self.run.settings.min_roles, "max_orders": self.run.settings.max_orders, **changes}
        return self.run.cache.call(_every_rewrite, self.model, sentences, options)

    @cached_property
    def pretrained(self) -> Steered:
        settings = self.run.settings
        machine: dict[str, Any] = {"cache": self.run.cache, "device": settings.device, "threads": settings.threads}
        model = Paraphraser.pretrained(settings.generator, prompt=settings.prompt, **machine)
        used = model.generator, model.guard.meaning, model.guard.fluency
        self.run.notes["system_models"] = revisions(used)
        return model

    def steered(self, sentences: Sequence[Chunked]) -> list[Paraphrases]:
        return self.pretrained.paraphrase(sentences, min_confidence=self.run.settings.min_confidence)

    def unsteered(self, sentences: Sequence[Chunked]) -> list[Paraphrases]:
        least = self.run.settings.min_confidence
        return self.pretrained.unsteered(sentences, self.seed, min_confidence=least)


def _best(answers: Iterable[Paraphrases]) -> list[str]:
    return [answer.best or "" for answer in answers]


def _shuffled(ours: Paraphrasers, sentences: list[Chunked]) -> list[str | None]:
    random = np.random.default_rng(ours.seed)
    return [shuffle(sentence, random) for sentence in sentences]


def _with_confidence(answers: Iterable[Paraphrases]) -> pd.DataFrame:
    best = [(it.best, it.candidates[0].confidence) if it.candidates else ("", 0) for it in answers]
    return pd.DataFrame(best, columns=["output", "confidence"])


OUTPUTS: dict[str, Callable[[Paraphrasers, list[Chunked]], Any]] = {
    "copy": lambda ours, given: [sentence.text for sentence in given],
    "shuffle": _shuffled,
    "front": lambda ours, given: map(front, given),
    "paper": lambda ours, given: _best(ours.paper(given)),
    "improved": lambda ours, given: _best(ours.improved(given)),
    "unsteered": lambda ours, given: _best(ours.unsteered(given)),
    "steered": lambda ours, given: _with_confidence(ours.steered(given)),
}


def _system(outputs: Callable[[Paraphrasers, list[Chunked]], Any]) -> Callable[[Training, int], Any]:
    return lambda train, seed: lambda items: outputs(train.source(seed), chunks_of(items))


def enter(settings: ParaphraseSettings, add: Add, *, among: Sequence[str] = SYSTEMS) -> None:
    trained = {*ParaphraserSettings.model_fields, "max_orders"}
    read = {"paper": {*trained, "beam"}, "improved": {*trained, "min_roles"}}
    read |= {name: {"generator", "prompt", "min_confidence"} for name in PRETRAINED}
    for name, outputs in OUTPUTS.items():
        if name in settings.systems and name in among:
            add(name, _system(outputs), settings=settings.model_dump(include=read.get(name, set())))
