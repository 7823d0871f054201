"""What each system gives for a list of sentences."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from kugiri._core.text import read_lines
from kugiri.data import SAMPLE
from kugiri.data.wordnet import open_wordnet
from kugiri.paraphrase import Chunked, Paraphraser, Paraphrases
from kugiri.paraphrase.baselines import front, shuffle
from kugiri.paraphrase.settings import ParaphraserSettings, SearchSettings
from kugiri.studies.paraphrase.corpus import Corpus
from kugiri.studies.paraphrase.settings import Settings
from kugiri.studies.study import Run


def _every_rewrite(model: Paraphraser, sentences: Sequence[Chunked], options: dict[str, Any]) -> list[Paraphrases]:
    return model.paraphrase(sentences, n=sys.maxsize, **options)


@dataclass
class Systems:
    """The systems of one seed. The model is trained only if one of them needs it."""

    run: Run[Settings]
    corpus: Corpus
    seed: int
    _searched: dict[tuple[Chunked, ...], list[Paraphrases]] = field(default_factory=dict)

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
        if (key := tuple(sentences)) not in self._searched:
            self._searched[key] = self.search(sentences)
        return self._searched[key]

    def search(self, sentences: Sequence[Chunked], **changes: Any) -> list[Paraphrases]:
        search = self.run.settings.part(SearchSettings, **changes)
        return self.model.candidates(sentences, cache=self.run.cache, **search.model_dump())

    def improved(self, sentences: Sequence[Chunked], **changes: Any) -> list[Paraphrases]:
        options = {"min_roles": self.run.settings.min_roles, "max_orders": self.run.settings.max_orders, **changes}
        return self.run.cache.call(_every_rewrite, self.model, sentences, options)

    def outputs(self, system: str, sentences: Sequence[Chunked]) -> list[str | None]:
        if system in ("paper", "improved"):
            return [answer.best for answer in (self.paper if system == "paper" else self.improved)(sentences)]
        if system == "shuffle":
            random = np.random.default_rng(self.seed)
            return [shuffle(sentence, random) for sentence in sentences]
        return [front(sentence) if system == "front" else sentence.text for sentence in sentences]
