"""The front door of the senses package."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from kugiri._core.progress import progress
from kugiri._core.text import folded, normal_form
from kugiri._core.validation import as_list, check_names, check_range, part_of
from kugiri._core.words import Mention, Sentence, spans, tokenize
from kugiri.cache import NO_CACHE, Cache, check_cache
from kugiri.errors import KugiriError
from kugiri.senses import contexts, induction, relearning
from kugiri.senses.answers import Label, Sense
from kugiri.senses.improved import Induced
from kugiri.senses.labelling import NO_SCORES
from kugiri.senses.lexicon import Lexicon
from kugiri.senses.quoting import Quotes, quote
from kugiri.senses.saving import load_lexicon, save_lexicon
from kugiri.senses.settings import NpMssgSettings, SenseModelSettings, chosen_settings
from kugiri.senses.training import Embedding, most_senses, train_np_mssg, train_word_vectors
from kugiri.senses.vectors import unit, word_vectors, word_weights
from kugiri.senses.vocabulary import Text, Vocabulary, check_corpus, count_words

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

NEARLY_ALL = 0.95


class Stage(NamedTuple):
    lexicon: Lexicon
    choices: np.ndarray  # each token's sense within its word
    fits: np.ndarray = np.zeros(0, np.float32)  # how typical each token is of that sense, where the method can say


class SenseModel:
    """Several vectors for each word, and a way to choose among them in context.

        model = SenseModel.train(open("corpus.txt"))
        model.senses("bank")
        model.label("The bank gave way in the flood.")

    A sentence is a string, which is cut into lower-case runs of letters and digits, or a list of words.
    """

    def __init__(self, lexicon: Lexicon, quotes: Quotes | None = None) -> None:
        self.lexicon = lexicon  # for the studies; not among the public names
        self._quotes = quotes or Quotes.none(len(lexicon.sense_counts))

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
        examples: int = 3,
        **settings: Any,
    ) -> "SenseModel":
        """Cluster contexts around word vectors or, with `method="paper"`, train NP-MSSG and re-learn its contexts.

        `on_iteration(model, choices)` is called after NP-MSSG and after each iteration, with the model so far and the
        sense of each of the corpus's tokens that is in the vocabulary. On one thread, a seed fixes the result.
        The model keeps so many of the sentences as `examples` of each sense, in memory.
        """
        chosen = chosen_settings(settings)
        check_range("seed", seed, 0, 2**32 - 1)
        check_range("examples", examples, 0, 100)
        check_cache(cache)
        corpus = as_list(sentences)
        check_corpus(corpus)
        vocabulary, text = cache.call(count_words, corpus, chosen.min_count)
        given = text, vocabulary, chosen, seed, cache
        stages = [_improve(*given)] if chosen.method == "improved" else _relearn(*given, every=bool(on_iteration))
        for lexicon, choices, fits in stages:
            quotes = None
            if examples:
                labels = relearning.as_rows(text, lexicon.embedding, choices)
                quotes = quote(corpus, vocabulary, text, labels, fits, (len(lexicon.sense_counts), examples))
            model = cls(lexicon, quotes)
            if on_iteration:
                on_iteration(model, choices)
        note = model.note()
        if note:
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
            result.append(Sense(number, int(lexicon.sense_counts[row]), found, self._quotes.showing(row)))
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
        places = spans(sentence) if isinstance(sentence, str) else [(None, None)] * len(words)
        labels = []
        for word, (start, end) in zip(words, places, strict=True):
            sense, probabilities = next(known) if word in index else (None, [])
            labels.append(Label(word, sense, probabilities, start, end))
        return labels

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

    def keyed_vectors(self, *, senses: bool = True) -> "KeyedVectors":
        """The sense vectors for gensim, under keys such as "bank#0". The plain "bank" finds its commonest sense.

        Without `senses`, there is one vector for each word.
        """
        from kugiri.senses import export  # gensim takes a second to import

        return export.of_senses(self.lexicon) if senses else export.of_words(self.lexicon)

    def save(self, path: str | Path, examples: bool = False, *, force: bool = False) -> None:
        """Write one file of arrays and JSON. Only with `examples` does it hold sentences of the corpus.

        It replaces an earlier `SenseModel`, and any other file only with `force`.
        """
        quotes = self._quotes if examples else Quotes.none(len(self.lexicon.sense_counts))
        save_lexicon(path, self.lexicon, quotes, force)

    @classmethod
    def load(cls, path: str | Path) -> "SenseModel":
        """A model that `save` wrote, in this release or an earlier one."""
        return cls(*load_lexicon(path))

    def _spelling(self, word: str) -> str:
        spelling = normal_form(word)
        return spelling if spelling in self.lexicon.vocabulary.index else folded(word)


def _relearn(
    text: Text, vocabulary: Vocabulary, settings: SenseModelSettings, seed: int, cache: Cache, *, every: bool
) -> Iterator[Stage]:
    """The last stage, or `every` one."""
    embedding = cache.resumable(train_np_mssg, text, vocabulary.counts, part_of(settings, NpMssgSettings), seed)
    choices = cache.call(relearning.first_choices, text, embedding, settings.window)

    def stage(done: int, gaussians: Any = None) -> Stage:
        so_far = settings.model_copy(update={"iterations": done})
        return Stage(Lexicon(so_far, vocabulary, embedding, _count(text, embedding, choices), gaussians), choices)

    if every or not settings.iterations:
        yield stage(0)
    sizes = settings.window, settings.dimensions, settings.variance_floor
    for done in progress(range(1, settings.iterations + 1), label="re-learning", unit="iteration"):
        round_ = relearning.Round(text, embedding, choices, *sizes)
        choices = cache.call(relearning.next_choices, round_)
        if every or done == settings.iterations:
            yield stage(done, round_.gaussians)


def _improve(text: Text, vocabulary: Vocabulary, settings: SenseModelSettings, seed: int, cache: Cache) -> Stage:
    counts, reach = vocabulary.counts, settings.sense_window
    one_sense = cache.resumable(train_word_vectors, text, counts, part_of(settings, NpMssgSettings, max_senses=1), seed)
    weights = word_weights(counts, counts.sum(), settings.smoothing)
    weighted = word_vectors(one_sense, settings.dimensions, settings.whitening) * weights[:, None]
    words = unit(weighted)  # to the last bit as a loaded model will find them
    most = most_senses(len(counts), settings)
    inventory, shifts = cache.call(induction.induce, text, words, counts, reach, most, settings.merge_from, seed)
    space = contexts.Space.of(words, counts, reach)
    choices, fits = cache.call(contexts.choose, text, space, inventory, settings.temperature, NO_SCORES)
    senses = induction.sense_vectors(words, inventory.offsets, shifts, settings.sense_weight)
    embedding = Embedding(inventory.offsets, weighted, senses, inventory.directions)
    lexicon = Induced(
        settings, vocabulary, embedding, _count(text, embedding, choices), log_shares=inventory.log_shares
    )
    return Stage(lexicon, choices, fits)


def _count(text: Text, embedding: Embedding, choices: np.ndarray) -> np.ndarray:
    return np.bincount(relearning.as_rows(text, embedding, choices), minlength=embedding.offsets[-1])


def _find(word: str, sentence: Sentence, occurrence: int) -> Mention:
    words = tokenize(sentence)
    wanted = folded(tokenize([word])[0])
    places = [place for place, other in enumerate(words) if folded(other) == wanted]
    if not 0 <= occurrence < len(places):
        raise KugiriError(
            f'"{word}" occurs {len(places)} times in its sentence, so it has no occurrence {occurrence}. '
            "Give it as one word, spelt as the sentence has it."
        )
    return Mention(words, places[occurrence])
