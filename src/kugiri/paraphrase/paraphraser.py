"""The front door: train a paraphraser on raw sentences, keep it, and use it; or take a pretrained one."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, NamedTuple, overload

import numpy as np
from pydantic import Field

from kugiri._core.storage import loading, require, save_model
from kugiri._core.validation import check_range, part_of, validated
from kugiri._core.words import tokenize
from kugiri.cache import NO_CACHE, Cache, check_cache
from kugiri.errors import KugiriError
from kugiri.paraphrase import refusals
from kugiri.paraphrase.candidates import Candidate, Paraphrases
from kugiri.paraphrase.generator.actions import SPECIALS
from kugiri.paraphrase.generator.models import Models
from kugiri.paraphrase.generator.vocabulary import Actions
from kugiri.paraphrase.parsing import parser_version
from kugiri.paraphrase.phrases import Sentence, find_phrases
from kugiri.paraphrase.reordering.prompted import GENERATOR, PROMPT, PromptedModel, announced
from kugiri.paraphrase.reordering.rewriter import Rewriter
from kugiri.paraphrase.reordering.thesaurus import Thesaurus, count_nouns, wordnet_synonyms
from kugiri.paraphrase.reordering.trained import TrainedModel
from kugiri.paraphrase.reordering.trees import Tree
from kugiri.paraphrase.sent2vec import Sent2Vec, train_sent2vec
from kugiri.paraphrase.sentences import Chunked
from kugiri.paraphrase.settings import (
    ParaphraserSettings,
    RankerSettings,
    SearchSettings,
)

# The modules that need PyTorch are imported where they are used, so that drawing a chapter does not wait for it.

NOUN = "noun "  # in a saved model's lexicon, it opens the key of a noun's count


class Epoch(NamedTuple):
    """Losses in nats for each action. `dev_loss` is None without development sentences."""

    train_loss: float
    dev_loss: float | None


@dataclass(eq=False)
class Paraphraser:
    """Paraphrases a sentence by putting its noun phrases in a new order and joining them anew.

    For example::

        model = Paraphraser.train(captions, dimensions=128)
        model.paraphrase("A man flies a kite on the beach.").best
    """

    settings: ParaphraserSettings
    history: list[Epoch] = field(repr=False)
    _models: Models = field(repr=False)
    _lexicon: dict[str, int] = field(repr=False)
    device: str = "cpu"
    threads: int = 1

    @classmethod
    def train(
        cls,
        sentences: Iterable[Sentence],
        *,
        dev: Iterable[Sentence] = (),
        seed: int = 1,
        cache: Cache = NO_CACHE,
        device: str = "cpu",
        threads: int = 1,
        **settings: Any,
    ) -> "Paraphraser":
        """Learn from raw sentences. `settings` are the fields of `ParaphraserSettings`.

        `dev` picks the epoch whose weights are kept, and its sentences are not learned from. With a cache, an
        interrupted run resumes at its last epoch.
        """
        from kugiri.paraphrase.generator.training import Schedule, Shape, train_generator

        chosen = validated(ParaphraserSettings, settings)
        check_range("seed", seed, 0, 2**32 - 1)
        _check_machine(device, threads)
        training, held_out = ([s for s in find_phrases(part, cache) if s.tokens] for part in (sentences, dev))
        training = _without(training, held_out)
        if not any(sentence.spans for sentence in training):
            raise KugiriError("The training text has no noun phrase. Give English sentences, one to an item or line.")
        vocabulary = Actions.count(training, chosen.min_count)
        if vocabulary.actions == len(SPECIALS):
            raise KugiriError(
                f"The training text is too small: no word occurs {chosen.min_count} times outside the noun phrases. "
                "Add text, or lower min_count."
            )
        ranker_settings = part_of(chosen, RankerSettings)
        ranker = cache.call(train_sent2vec, [sentence.words for sentence in training], ranker_settings, seed)
        lexicon = {NOUN + noun: count for noun, count in count_nouns(training).items()}
        examples, dev_examples = ([vocabulary.example(s) for s in part] for part in (training, held_out))
        shape = Shape(len(vocabulary.words), vocabulary.actions, chosen.dimensions, chosen.layers, chosen.dropout)
        schedule = Schedule(chosen.epochs, chosen.batch_size, chosen.learning_rate)
        weights, losses = cache.resumable(
            train_generator, examples, dev_examples, shape, schedule, seed, device, threads
        )
        models = Models(vocabulary, chosen.dimensions, chosen.layers, weights, ranker)
        return cls(chosen, [Epoch(*epoch) for epoch in losses], models, lexicon, device, threads)

    @staticmethod
    def pretrained(
        model: str | Path = GENERATOR,
        *,
        prompt: str = PROMPT,
        cache: Cache = NO_CACHE,
        device: str = "cpu",
        threads: int = 1,
    ) -> Rewriter:
        """A paraphraser that needs no training, and has `paraphrase`. Its model is downloaded on first use.

        `model` is a causal model's name on the Hugging Face hub, or its folder. The sentence goes at the `prompt`'s {}.
        """
        if not isinstance(model, str | Path) or not str(model).strip():
            raise KugiriError(f"model cannot be {model!r:.60}. Give a name on the Hugging Face hub, or a folder.")
        if not isinstance(prompt, str) or "{}" not in prompt:
            raise KugiriError(
                f'prompt cannot be {prompt!r:.60}. Write {{}} where the sentence goes, as in "Rewrite: {{}}".'
            )
        check_cache(cache)
        _check_machine(device, threads)
        parser_version()
        found = announced(str(model))
        from kugiri.paraphrase.reordering.causal import check_causal

        check_causal(found, device)
        return Rewriter(PromptedModel(found, prompt, device), threads, cache)

    def save(self, path: str | Path, *, force: bool = False) -> None:
        """One file of arrays and JSON. It replaces an earlier `Paraphraser`, and any other file only with `force`."""
        meta = {
            "settings": self.settings.model_dump(),
            "history": self.history,
            "words": self._models.vocabulary.words,
            "actions": self._models.vocabulary.actions,
            "ranker_features": self._models.ranker.features,
            "lexicon": self._lexicon,
        }
        save_model(path, "Paraphraser", meta, {**self._models.weights, "ranker": self._models.ranker.vectors}, force)

    @classmethod
    def load(cls, path: str | Path, *, device: str = "cpu", threads: int = 1) -> "Paraphraser":
        """A model that `save` wrote, in this release or an earlier one."""
        _check_machine(device, threads)
        with loading(path, "Paraphraser") as saved:
            settings, words = saved.settings(ParaphraserSettings), saved.words("words", marks=len(SPECIALS))
            actions, features = saved.value("actions", int), saved.value("ranker_features", list[str])
            require(tuple(words[: len(SPECIALS)]) == SPECIALS and len(SPECIALS) < actions <= len(words), "words")
            ranker = Sent2Vec(features, saved.array("ranker", np.float32, (len(features), settings.ranker_dimensions)))
            saved.array("embedding.weight", np.float32, (len(words), settings.dimensions))
            names = [name for name in saved.arrays if name != "ranker"]
            weights = {name: saved.array(name, np.float32, np.shape(saved.arrays[name])) for name in names}
            models = Models(Actions(words, actions), settings.dimensions, settings.layers, weights, ranker)
            models.network("cpu")  # PyTorch checks the names and the other shapes
            counts = saved.value("lexicon", dict[str, Annotated[int, Field(ge=0, le=2**53)]])
            return cls(settings, saved.value("history", list[Epoch]), models, counts, device, threads)

    @overload
    def paraphrase(self, sentences: Sentence, n: int = ..., **options: Any) -> Paraphrases: ...

    @overload
    def paraphrase(self, sentences: Iterable[Sentence], n: int = ..., **options: Any) -> list[Paraphrases]: ...

    def paraphrase(
        self,
        sentences: Sentence | Iterable[Sentence],
        n: int = 1,
        *,
        thesaurus: Thesaurus | None = None,
        order: Sequence[int] | None = None,
        **options: Any,
    ) -> Paraphrases | list[Paraphrases]:
        """The best `n` distinct paraphrases of one sentence, or of each of many, from the input's own words.

        `options` are `min_confidence`, `min_roles`, `beam` and `max_orders`.
        A `thesaurus` gives nouns their synonyms, and turns replacing on.
        `order` gives the noun phrases' new order, counted from 0.
        """
        return self._rewriter.paraphrase(sentences, n, thesaurus=thesaurus, order=order, **options)

    def candidates(self, sentences: Iterable[Sentence], *, cache: Cache = NO_CACHE, **search: Any) -> list[Paraphrases]:
        """The paper's method as it stands: every candidate for each sentence, ranked, with no check.

        `search` is `beam` and `max_orders`.
        """
        from kugiri.paraphrase.generator.generation import generate

        chosen, given = validated(SearchSettings, search), find_phrases(sentences, cache)
        found = cache.each(generate, given, self._models, chosen, self.device, self.threads, step=500)
        reason = "The search found no sentence that holds each noun phrase once. Try a wider beam."
        return [_answer(sentence, candidates, reason) for sentence, candidates in zip(given, found, strict=True)]

    def similarity(self, first: Iterable[Sentence], second: Iterable[Sentence]) -> list[float]:
        """The Sent2Vec cosine of each sentence of `first` with the one at its place in `second`."""
        left, right = (self._models.ranker.embed(s.words for s in part) for part in _paired(first, second))
        return (left * right).sum(1).tolist()

    def roles_kept(self, first: Iterable[Sentence], second: Iterable[Sentence]) -> list[float]:
        """For each sentence of `first`, the share of its roles that the one at its place in `second` keeps."""
        return [Tree(given).roles_kept(Tree(other)) for given, other in zip(*_paired(first, second), strict=True)]

    def thesaurus_from(self, wordnet: Any) -> dict[str, list[str]]:
        """A thesaurus of the training text's nouns, from NLTK's WordNet reader. The commoner synonym comes first."""
        counts = {key.removeprefix(NOUN): count for key, count in self._lexicon.items() if key.startswith(NOUN)}
        return wordnet_synonyms(wordnet, counts, self.settings.min_count)

    @cached_property
    def _rewriter(self) -> Rewriter:
        return Rewriter(TrainedModel(self._models, self.device), self.threads)


def _without(training: list[Chunked], dev: list[Chunked]) -> list[Chunked]:
    """Two sentences are the same if they have the same words, whatever their case and punctuation."""
    if not dev:
        return training
    held_out = {tuple(tokenize(sentence.text)) for sentence in dev}
    kept = [sentence for sentence in training if tuple(tokenize(sentence.text)) not in held_out]
    if training and not kept:
        raise KugiriError("Every training sentence is also in dev. Give dev other sentences, or leave it out.")
    if len(kept) < len(training):
        taken = f"{len(training) - len(kept):,} of {len(training):,}"
        logging.getLogger("kugiri").warning(f"Took {taken} sentences out of training, since they are also in dev.")
    return kept


def _answer(sentence: Chunked, candidates: Sequence[Candidate], otherwise: str) -> Paraphrases:
    reason = "" if candidates else refusals.no_new_order(sentence) or otherwise
    return Paraphrases(sentence.text, sentence.phrase_texts, tuple(candidates), reason)


def _paired(first: Iterable[Sentence], second: Iterable[Sentence]) -> tuple[list[Chunked], list[Chunked]]:
    left, right = find_phrases(first), find_phrases(second)
    if len(left) != len(right):
        raise KugiriError(f"There are {len(left)} sentences on one side and {len(right)} on the other. Give pairs.")
    return left, right


def _check_machine(device: str, threads: int) -> None:
    from kugiri.paraphrase.generator.network import find_device

    find_device(device)
    check_range("threads", threads, 1, 256)
