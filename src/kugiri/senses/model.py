"""The front door of the senses package."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from kugiri._core.progress import progress
from kugiri._core.text import folded
from kugiri._core.validation import as_list, check_names, check_range, part_of
from kugiri._core.words import Mention, Sentence, sentences_in, tokenize
from kugiri.cache import NO_CACHE, Cache, check_cache
from kugiri.errors import KugiriError
from kugiri.senses import contexts, editing, induction, relearning
from kugiri.senses.annotating import annotate, concordance
from kugiri.senses.answers import Label, Sense, Senses
from kugiri.senses.collocates import find_collocates
from kugiri.senses.editing import ShownSense
from kugiri.senses.improved import Induced
from kugiri.senses.labelling import NO_SCORES
from kugiri.senses.lexicon import Lexicon
from kugiri.senses.quoting import Quotes, quote, typicality
from kugiri.senses.saving import Glosses, load_lexicon, save_lexicon
from kugiri.senses.settings import NpMssgSettings, SenseModelSettings, chosen_settings
from kugiri.senses.training import Embedding, most_senses, train_np_mssg, train_word_vectors
from kugiri.senses.vectors import unit, word_vectors, word_weights
from kugiri.senses.vocabulary import Text, Vocabulary, check_corpus, count_words

if TYPE_CHECKING:
    import pandas as pd
    from gensim.models import KeyedVectors

NEARLY_ALL = 0.95


class Stage(NamedTuple):
    lexicon: Lexicon
    choices: np.ndarray  # each token's sense within its word


class SenseModel:
    """Several vectors for each word, and a way to choose among them in context.

        model = SenseModel.train(open("corpus.txt"))
        model.senses("bank")
        model.label("The bank gave way in the flood.")

    A sentence is a string, which is cut into lower-case words as the model's `language` needs, or a list of words.
    """

    def __init__(self, lexicon: Lexicon, glosses: Glosses | None = None) -> None:
        self.lexicon = lexicon  # for the studies; not among the public names
        self._glosses = glosses or Glosses.none(len(lexicon.sense_counts))

    def __repr__(self) -> str:
        words = len(self.lexicon.vocabulary.words)
        senses = len(self._edited().sense_counts)
        return f"<SenseModel: {self.lexicon.settings.method}, {words:,} words, {senses:,} senses>"

    def __contains__(self, word: str) -> bool:
        return isinstance(word, str) and self._spelling(word) in self.lexicon.vocabulary.index

    @property
    def language(self) -> str:
        """The one that it was trained with."""
        return self._glosses.language

    @classmethod
    def train(
        cls,
        sentences: Iterable[Sentence],
        *,
        language: str = "en",
        seed: int = 1,
        cache: Cache = NO_CACHE,
        on_iteration: Callable[["SenseModel", np.ndarray], None] | None = None,
        examples: int = 3,
        **settings: Any,
    ) -> "SenseModel":
        """Cluster contexts around word vectors or, with `method="paper"`, train NP-MSSG and re-learn its contexts.

        `on_iteration(model, choices)` is called after NP-MSSG and after each iteration, with the model so far and the
        sense of each of the corpus's tokens that is in the vocabulary. On one thread, a seed fixes the result.
        The model keeps so many of the sentences as `examples` of each sense, in memory. With `language="ja"`, strings
        are cut into GiNZA's words. Any other language must have spaces between its words.
        """
        chosen = chosen_settings(settings)
        check_range("seed", seed, 0, 2**32 - 1)
        check_range("examples", examples, 0, 100)
        check_cache(cache)
        corpus = as_list(sentences)
        check_corpus(corpus, language)
        vocabulary, text = cache.call(count_words, corpus, chosen.min_count, language)
        given = text, vocabulary, chosen, seed, cache
        stages = [_improve(*given)] if chosen.method == "improved" else _relearn(*given, every=bool(on_iteration))
        for lexicon, choices in stages:
            model = cls(lexicon, _gloss(corpus, language, text, Stage(lexicon, choices), examples))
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
        """A word's senses, which draw themselves in a notebook. One that no token has is no one's neighbour."""
        entries = self._entries(word)
        check_range("neighbours", neighbours, 0, 2**31)
        shown = self._edited()
        words = shown.vocabulary.words
        own = shown.vocabulary.index[self._spelling(word)]
        result = Senses()
        for number, entry in enumerate(entries):
            row = shown.embedding.offsets[own] + number
            tokens = int(shown.sense_counts[row])
            learned = [self.lexicon.embedding.offsets[own] + part for part in entry.parts]
            examples = [example for part in learned for example in self._glosses.quotes.showing(part)]
            collocates = self._glosses.collocates[learned].T.ravel()  # the best of each part first
            sense = Sense(
                number,
                tokens,
                shown.nearest_words(row, own, neighbours),
                list(dict.fromkeys(examples)),
                share=tokens / int(shown.vocabulary.counts[own]),
                collocates=list(dict.fromkeys(words[other] for other in collocates if other >= 0)),
                name=entry.name,
            )
            result.append(sense)
        return result

    def ambiguous_words(self) -> list[str]:
        """The words that have several senses, the commonest first."""
        sizes = np.diff(self._edited().embedding.offsets)
        return [self.lexicon.vocabulary.words[word] for word in np.flatnonzero(sizes > 1)]

    def merge(self, word: str, first: int, second: int) -> None:
        """Make two of a word's senses one, under the lower number. Later senses move down by one."""
        entries = self._entries(word, first, second)
        self._glosses.edits[self._spelling(word)] = editing.merged(entries, first, second)

    def rename(self, word: str, sense: int, name: str | None) -> None:
        """Give one of a word's senses a name, such as "money", or with None take it away."""
        self._glosses.edits[self._spelling(word)] = editing.named(self._entries(word, sense), sense, name)

    def label(self, sentence: Sentence) -> list[Label]:
        """Each word's sense. It is None for an unknown word, or where too little of the context is known."""
        return self.label_many([sentence])[0]

    def label_many(self, sentences: Iterable[Sentence], *, only: Iterable[str] | None = None) -> list[list[Label]]:
        """`label` for each sentence, and quicker. With `only`, just those words get a label."""
        wanted = None if only is None else set(self.lexicon.vocabulary.spelt(tokenize(as_list(only))))
        return [list(labels.values()) for labels in annotate(self.lexicon, self._glosses, as_list(sentences), wanted)]

    def concordance(self, word: str, text: str | Iterable[Sentence]) -> "pd.DataFrame":
        """Every use of a word in running text or in sentences: its sense, left, word, right and probability.

        The rows go by sense, with the surest first, and the index is the sentence's number from 0. A sense that has a
        name is given by it. Uses with too little context come last, with no sense.
        """
        self._entries(word)
        sentences = sentences_in(text) if isinstance(text, str) else as_list(text)
        return concordance(self.lexicon, self._glosses, self._spelling(word), sentences)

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
        first = _find(word1, self._words(sentence1), occurrences[0])
        pair = first, _find(word2, self._words(sentence2), occurrences[1])
        return float(self.lexicon.compare_words([pair])[measure][0])

    def sentence_similarity(self, sentence1: Sentence, sentence2: Sentence) -> float:
        """How alike two sentences are, up to 1. It is 0 where either has nothing that the model can compare."""
        return float(self.lexicon.compare_sentences([(self._words(sentence1), self._words(sentence2))])[0])

    def keyed_vectors(self, *, senses: bool = True) -> "KeyedVectors":
        """The sense vectors for gensim, under keys such as "bank#0". The plain "bank" finds its commonest sense.

        Without `senses`, there is one vector for each word.
        """
        from kugiri.senses import export  # gensim takes a second to import

        return export.of_senses(self._edited()) if senses else export.of_words(self.lexicon)

    def save(self, path: str | Path, examples: bool = False, *, force: bool = False) -> None:
        """Write one file of arrays and JSON. Only with `examples` does it hold sentences of the corpus.

        It replaces an earlier `SenseModel`, and any other file only with `force`.
        """
        quotes = self._glosses.quotes if examples else Quotes.none(len(self.lexicon.sense_counts))
        save_lexicon(path, self.lexicon, self._glosses._replace(quotes=quotes), force)

    @classmethod
    def load(cls, path: str | Path) -> "SenseModel":
        """A model that `save` wrote, in this release or an earlier one."""
        return cls(*load_lexicon(path))

    def _spelling(self, word: str) -> str:
        return self._words([word])[0]

    def _words(self, sentence: Sentence) -> list[str]:
        return self.lexicon.vocabulary.spelt(tokenize(sentence, self.language))

    def _edited(self) -> Lexicon:
        return editing.as_edited(self.lexicon, self._glosses.edits)

    def _entries(self, word: str, *numbers: int) -> list[ShownSense]:
        """The word's senses as the user left them. It must be known, and have senses of these `numbers`."""
        if word not in self:
            raise KugiriError(
                f'"{word}" is not in the vocabulary. Give one word that the corpus has at least '
                f"{self.lexicon.settings.min_count} times, or train with a lower min_count."
            )
        spelling = self._spelling(word)
        own = self.lexicon.vocabulary.index[spelling]
        learned = range(self.lexicon.embedding.offsets[own + 1] - self.lexicon.embedding.offsets[own])
        entries = self._glosses.edits.get(spelling) or [ShownSense([part]) for part in learned]
        for number in numbers:
            check_range(f'A sense of "{word}"', number, 0, len(entries) - 1)
        return entries


def _gloss(corpus: list[Sentence], language: str, text: Text, stage: Stage, examples: int) -> Glosses:
    """The improved method's senses get collocates, and examples that are typical of them."""
    lexicon = stage.lexicon
    embedding = lexicon.embedding
    senses = len(lexicon.sense_counts)
    glosses = Glosses.none(senses)._replace(language=language)
    if not (examples or lexicon.improved):
        return glosses
    labels = relearning.as_rows(text, embedding, stage.choices)
    if lexicon.improved:
        collocates = find_collocates(text, labels, lexicon.sense_counts, lexicon.vocabulary.counts)
        glosses = glosses._replace(collocates=collocates)
    if not examples:
        return glosses
    fits = np.zeros(0, np.float32)
    if lexicon.improved:
        fits = typicality(text, labels, embedding.global_vectors, embedding.sense_vectors)
    return glosses._replace(quotes=quote(corpus, lexicon.vocabulary, text, labels, fits, (senses, examples), language))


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
    choices = cache.call(contexts.choose, text, space, inventory, settings.temperature, NO_SCORES).choices
    senses = induction.sense_vectors(words, inventory.offsets, shifts, settings.sense_weight)
    embedding = Embedding(inventory.offsets, weighted, senses, inventory.directions)
    lexicon = Induced(
        settings, vocabulary, embedding, _count(text, embedding, choices), log_shares=inventory.log_shares
    )
    return Stage(lexicon, choices)


def _count(text: Text, embedding: Embedding, choices: np.ndarray) -> np.ndarray:
    return np.bincount(relearning.as_rows(text, embedding, choices), minlength=embedding.offsets[-1])


def _find(word: str, words: list[str], occurrence: int) -> Mention:
    wanted = folded(tokenize([word])[0])
    places = [place for place, other in enumerate(words) if folded(other) == wanted]
    if not 0 <= occurrence < len(places):
        raise KugiriError(
            f'"{word}" occurs {len(places)} times in its sentence, so it has no occurrence {occurrence}. '
            "Give it as one word, spelt as the sentence has it."
        )
    return Mention(words, places[occurrence])
