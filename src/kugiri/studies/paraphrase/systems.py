"""What each system gives for a list of sentences."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from kugiri._core.pretrained import Pretrained
from kugiri._core.text import read_lines
from kugiri.data import SAMPLE
from kugiri.data.wordnet import open_wordnet
from kugiri.evaluation import Add, Run, Training
from kugiri.evaluation.paraphrases.judges import revisions
from kugiri.paraphrase import Chunked, Paraphraser, Paraphrases
from kugiri.paraphrase.reordering.prompted import announced
from kugiri.paraphrase.reordering.thesaurus import count_nouns, with_synonyms, wordnet_synonyms
from kugiri.paraphrase.settings import ParaphraserSettings, SearchSettings
from kugiri.studies.paraphrase.baselines import front, shuffle
from kugiri.studies.paraphrase.corpus import Captions, chunks_of
from kugiri.studies.paraphrase.settings import ParaphraseSettings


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
        wordnet = open_wordnet(self.run.data("wordnet") / "wordnet.zip")
        return wordnet_synonyms(wordnet, count_nouns(self.corpus.train), self.run.settings.min_count)

    def paper(self, sentences: Sequence[Chunked]) -> list[Paraphrases]:
        search = self.run.settings.part(SearchSettings)
        return self.model.candidates(sentences, cache=self.run.cache, **search.model_dump())

    def searched(self, system: str, sentences: Sequence[Chunked], **changes: Any) -> list[Paraphrases]:
        """By our search, with the language model of `improved`, `steered` or `smaller`."""
        settings = self.run.settings
        options = settings.model_dump(include={"min_confidence", "min_roles", "max_orders"}) | changes
        if system == "improved":
            return self.model.paraphrase(sentences, **options)
        name = settings.smaller_generator if system == "smaller" else settings.generator
        self._noted(name)
        machine = settings.model_dump(include={"prompt", "device", "threads"}, exclude_none=True)
        return Paraphraser.pretrained(name, cache=self.run.cache, **machine).paraphrase(sentences, **options)

    def asked(self, sentences: Sequence[Chunked]) -> list[str]:
        from kugiri.studies.paraphrase.peers import asked  # it needs PyTorch

        settings = self.run.settings
        texts = [sentence.text for sentence in sentences]
        return self.run.cache.each(asked, texts, self._noted(settings.generator), settings.device, step=200)

    def _noted(self, name: str) -> Pretrained:
        model = announced(name)
        self.run.notes.setdefault("system_models", {}).update(revisions([model]))
        return model


def _shuffled(ours: Paraphrasers, sentences: list[Chunked]) -> list[str | None]:
    random = np.random.default_rng(ours.seed)
    return [shuffle(sentence, random) for sentence in sentences]


def _replaced(ours: Paraphrasers, sentences: list[Chunked]) -> list[str | None]:
    texts = [with_synonyms(sentence, sentence.text, ours.thesaurus, lambda *_: True) for sentence in sentences]
    return [text if text != sentence.text else None for text, sentence in zip(texts, sentences, strict=True)]


def _searched(system: str, ours: Paraphrasers, sentences: list[Chunked]) -> pd.DataFrame:
    first = (answer.candidates[0] if answer.candidates else None for answer in ours.searched(system, sentences))
    rows = [(it.text, it.confidence, it.rule) if it else ("", 0, "") for it in first]
    return pd.DataFrame(rows, columns=["output", "confidence", "rule"])


OUTPUTS: dict[str, Callable[[Paraphrasers, list[Chunked]], Any]] = {
    "copy": lambda ours, given: [sentence.text for sentence in given],
    "shuffle": _shuffled,
    "front": lambda ours, given: list(map(front, given)),
    "synonyms": _replaced,
    "paper": lambda ours, given: [answer.best for answer in ours.paper(given)],
    **{name: partial(_searched, name) for name in ("improved", "steered", "smaller")},
    "unsteered": Paraphrasers.asked,
}


def _system(outputs: Callable[[Paraphrasers, list[Chunked]], Any]) -> Callable[[Training, int], Any]:
    return lambda train, seed: lambda items: outputs(train.source(seed), chunks_of(items))


def enter(settings: ParaphraseSettings, add: Add, *, among: Sequence[str]) -> None:
    """Only the paper's method, which the verdicts are about, is run with each seed."""
    trained = {*ParaphraserSettings.model_fields, "max_orders"}
    limits = {"min_confidence", "min_roles"}
    read = {
        "paper": {*trained, "beam"},
        "improved": trained | limits,
        "steered": {"generator", "prompt", *limits},
        "smaller": {"smaller_generator", "prompt", *limits},
        "unsteered": {"generator"},
    }
    for name, outputs in OUTPUTS.items():
        if name in settings.systems and name in among:
            seeds = settings.seeds if name == "paper" else settings.seeds[:1]
            add(name, _system(outputs), settings=settings.model_dump(include=read.get(name, set())), seeds=seeds)
