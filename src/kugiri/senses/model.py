"""The front door of the senses package."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from kugiri._core.progress import progress
from kugiri._core.text import composed
from kugiri._core.validation import as_list, check_names, check_range, part_of, validated
from kugiri._core.words import Mention, Sentence, tokenize
from kugiri.cache import NO_CACHE, Cache, check_cache
from kugiri.errors import KugiriError
from kugiri.senses import induction, relearning
from kugiri.senses.labelling import Gaussians
from kugiri.senses.lexicon import Lexicon
from kugiri.senses.saving import load_lexicon, save_lexicon
from kugiri.senses.settings import IMPROVED_TRAINING, NpMssgSettings, SenseModelSettings
from kugiri.senses.training import Embedding, train_np_mssg
from kugiri.senses.vocabulary import Text, count_words

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

NEARLY_ALL = 0.95
Stage = tuple[SenseModelSettings, Embedding, Gaussians | None, np.ndarray]


class Sense(NamedTuple):
    number: int  # counts from 0 within the word
    tokens: int  # how many of the corpus's tokens have it
    neighbours: list[tuple[str, float]]  # other words, each with the cosine of its nearest sense


class Label(NamedTuple):
    word: str
    sense: int | None  # None for an unknown word
    probabilities: list[float]  # one for each of the word's senses


class SenseModel:
    """Several vectors for each word, and a way to choose among them in context.

        model = SenseModel.train(open("corpus.txt"), method="improved")
        model.senses("bank")
        model.label("The bank gave way in the flood.")

    A sentence is a string, which is cut into lower-case runs of letters and digits, or a list of words.
    """

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon  # for the studies; not among the public names

    def __repr__(self) -> str:
        words, senses = len(self.lexicon.vocabulary.words), len(self.lexicon.sense_counts)
        return f"<SenseModel: {self.lexicon.settings.method}, {words:,} words, {senses:,} senses>"

    def __contains__(self, word: str) -> bool:
        return isinstance(word, str) and self._spelling(word) in self.lexicon.vocabulary.index

    @classmethod
    def train(
        cls,
        sentences: Iterable[Sentence],
        *,
        seed: int = 1,
        cache: Cache = NO_CACHE,
        on_iteration: Callable[["SenseModel", np.ndarray], None] | None = None,
        **settings: Any,
    ) -> "SenseModel":
        """Train NP-MSSG and re-learn its contexts or, with `method="improved"`, cluster contexts around word vectors.

        `on_iteration(model, choices)` is called after NP-MSSG and after each iteration, with the model so far and the
        sense of each of the corpus's tokens that is in the vocabulary. On one thread, a seed fixes the result.
        """
        chosen = validated(
            SenseModelSettings, {**(IMPROVED_TRAINING if settings.get("method") == "improved" else {}), **settings}
        )
        check_range("seed", seed, 0, 2**32 - 1)
        check_cache(cache)
        vocabulary, text = cache.call(count_words, as_list(sentences), chosen.min_count)
        given = text, vocabulary.counts, chosen, seed, cache
        stages = _improve(*given) if chosen.method == "improved" else _relearn(*given, every=bool(on_iteration))
        for so_far, embedding, gaussians, choices in stages:
            counts = np.bincount(relearning.as_rows(text, embedding, choices), minlength=embedding.offsets[-1])
            model = cls(Lexicon(so_far, vocabulary, embedding, counts, gaussians))
            if on_iteration:
                on_iteration(model, choices)
        if note := model.note():
            warnings.warn(note, stacklevel=2)
        return model

    def note(self) -> str | None:
        """Says so if the threshold λ gave nearly every word one sense, or all that it may have."""
        settings, senses = self.lexicon.settings, np.diff(self.lexicon.embedding.offsets)
        if self.lexicon.improved or settings.max_senses == 1:
            return None
        for count, words, cure in ((1, "one sense", "Raise"), (settings.max_senses, "all their senses", "Lower")):
            if (share := np.mean(senses == count)) >= NEARLY_ALL:
                return (
                    f"{share:.1%} of the words have {words} at λ = {settings.threshold:g}. "
                    f"{cure} `threshold` to let the contexts decide how many a word has."
                )
        return None

    def senses(self, word: str, neighbours: int = 5) -> list[Sense]:
        """A word's senses. Senses that no token of the corpus has are no one's neighbours."""
        lexicon, offsets = self.lexicon, self.lexicon.embedding.offsets
        if word not in self:
            raise KugiriError(
                f'"{word}" is not in the vocabulary. Test with `word in model`, or train with a lower min_count.'
            )
        check_range("neighbours", neighbours, 0, 2**31)
        own, vectors = lexicon.vocabulary.index[self._spelling(word)], lexicon.embedding.sense_vectors
        lengths, result = np.sqrt(np.einsum("sd,sd->s", vectors, vectors)), []
        for number, row in enumerate(range(offsets[own], offsets[own + 1])):
            cosines = np.einsum("sd,d->s", vectors, vectors[row]) / (lengths * lengths[row])
            best = np.maximum.reduceat(np.where(lexicon.sense_counts > 0, cosines, -np.inf), offsets[:-1])
            nearest = [other for other in np.argsort(-best, kind="stable")[: neighbours + 1] if other != own]
            found = [(lexicon.vocabulary.words[other], float(best[other])) for other in nearest[:neighbours]]
            result.append(Sense(number, int(lexicon.sense_counts[row]), found))
        return result

    def label(self, sentence: Sentence) -> list[Label]:
        """Each word's sense. A word with no known neighbour takes its commonest; an empty sentence gives no label."""
        words, offsets = tokenize(sentence), self.lexicon.embedding.offsets
        reading = self.lexicon.read([words])
        known = (
            (int(label - offsets[word]), chances[: offsets[word + 1] - offsets[word]].tolist())
            for word, label, chances in zip(reading.text.words, reading.labels, reading.probabilities(), strict=True)
        )
        index = self.lexicon.vocabulary.index
        return [Label(word, *next(known)) if word in index else Label(word, None, []) for word in words]

    def word_similarity(
        self,
        word1: str,
        sentence1: Sentence,
        word2: str,
        sentence2: Sentence,
        *,
        measure: Literal["avg_sim_c", "local_sim"] = "avg_sim_c",
        occurrences: tuple[int, int] = (0, 0),
    ) -> float:
        """How alike two words are, each in its sentence. NaN if either is unknown.

        Where a word occurs more than once, `occurrences` says which is meant, counting from 0.
        """
        check_names([measure], ["avg_sim_c", "local_sim"], "measure")
        pair = _find(word1, sentence1, occurrences[0]), _find(word2, sentence2, occurrences[1])
        return float(self.lexicon.compare_words([pair])[measure][0])

    def sentence_similarity(self, sentence1: Sentence, sentence2: Sentence) -> float:
        """How alike two sentences are, up to 1. It is 0 where either has nothing that the model can compare."""
        return float(self.lexicon.compare_sentences([(tokenize(sentence1), tokenize(sentence2))])[0])

    def keyed_vectors(self) -> "KeyedVectors":
        """The sense vectors for gensim, under keys such as "bank#0"."""
        from gensim.models import KeyedVectors

        lexicon, dimensions = self.lexicon, self.lexicon.settings.dimensions
        words = zip(lexicon.vocabulary.words, np.diff(lexicon.embedding.offsets), strict=True)
        vectors = KeyedVectors(dimensions)
        keys = [f"{word}#{number}" for word, senses in words for number in range(senses)]
        vectors.add_vectors(keys, lexicon.embedding.sense_vectors[:, :dimensions])
        for key, count in zip(keys, lexicon.sense_counts, strict=True):
            vectors.set_vecattr(key, "count", count)
        return vectors

    def save(self, path: str | Path) -> None:
        """Write one file of arrays and JSON."""
        save_lexicon(path, self.lexicon)

    @classmethod
    def load(cls, path: str | Path) -> "SenseModel":
        return cls(load_lexicon(path))

    def _spelling(self, word: str) -> str:
        return composed(word if composed(word) in self.lexicon.vocabulary.index else word.lower())


def _relearn(
    text: Text, counts: np.ndarray, settings: SenseModelSettings, seed: int, cache: Cache, *, every: bool
) -> Iterator[Stage]:
    """The last stage, or `every` one."""
    embedding = cache.resumable(train_np_mssg, text, counts, part_of(settings, NpMssgSettings), seed)
    choices = cache.call(relearning.first_choices, text, embedding, settings.window)
    if every or not settings.iterations:
        yield settings.model_copy(update={"iterations": 0}), embedding, None, choices
    sizes = settings.window, settings.dimensions, settings.variance_floor
    for done in progress(range(1, settings.iterations + 1), label="re-learning", unit="iteration"):
        round_ = relearning.Round(text, embedding, choices, *sizes)
        choices = cache.call(relearning.next_choices, round_)
        if every or done == settings.iterations:
            yield settings.model_copy(update={"iterations": done}), embedding, round_.gaussians, choices


def _improve(text: Text, counts: np.ndarray, settings: SenseModelSettings, seed: int, cache: Cache) -> Iterator[Stage]:
    one_sense = cache.resumable(train_np_mssg, text, counts, part_of(settings, NpMssgSettings, max_senses=1), seed)
    words = induction.word_vectors(one_sense, settings.dimensions, settings.whitening)
    weighted = words * induction.word_weights(counts, counts.sum(), settings.smoothing)[:, None]
    sizes = settings.dimensions, settings.window, settings.max_senses
    clustering = cache.call(induction.cluster_contexts, text, weighted, counts, *sizes, seed)
    senses = induction.sense_vectors(words, clustering, settings.sense_weight)
    embedding = Embedding(clustering.offsets, weighted, senses, centres=senses[:0])
    yield settings, embedding, induction.tempered_gaussians(clustering, settings.temperature), clustering.choices


def _find(word: str, sentence: Sentence, occurrence: int) -> Mention:
    words, wanted = tokenize(sentence), tokenize([word])[0].lower()
    places = [place for place, other in enumerate(words) if composed(other.lower()) == composed(wanted)]
    if not 0 <= occurrence < len(places):
        raise KugiriError(
            f'"{word}" occurs {len(places)} times in its sentence, so it has no occurrence {occurrence}. '
            "Give it as one word, spelt as the sentence has it."
        )
    return Mention(words, places[occurrence])
