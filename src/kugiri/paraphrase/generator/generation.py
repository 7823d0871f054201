"""The paper's method, from a sentence to its ranked candidates: orders, then beam search, then Sent2Vec."""

from collections.abc import Sequence

from kugiri._core.progress import progress
from kugiri.paraphrase.candidates import Candidate
from kugiri.paraphrase.generator.actions import PLACE
from kugiri.paraphrase.generator.models import Models
from kugiri.paraphrase.generator.network import cpu_threads
from kugiri.paraphrase.generator.search import Hypothesis, Request, beam_search
from kugiri.paraphrase.generator.vocabulary import Actions
from kugiri.paraphrase.orders import Order, new_orders
from kugiri.paraphrase.sent2vec import Sent2Vec, Words
from kugiri.paraphrase.sentences import Chunked, Piece
from kugiri.paraphrase.settings import MAX_PHRASES, SearchSettings

# Hypotheses in one batch of the search: enough to fill the matrix products, and small in memory.
_ROWS = 1024


def generate(
    sentences: Sequence[Chunked], models: Models, settings: SearchSettings, device: str, threads: int
) -> list[list[Candidate]]:
    """Each sentence's distinct candidates, the most similar first."""
    network, vocabulary = models.network(device), models.vocabulary
    plans = [(s, new_orders(s.phrases, settings.max_orders) if len(s.spans) <= MAX_PHRASES else []) for s in sentences]
    tasks = [task for sentence, orders in plans for task in _tasks(sentence, orders, vocabulary)]
    size = max(_ROWS // settings.beam, 1)
    searched = (
        found
        for start in range(0, len(tasks), size)
        for found in beam_search(network, tasks[start : start + size], settings.beam)
    )
    ranked = []
    with cpu_threads(threads):
        for sentence, orders in progress(plans, label="paraphrasing", unit="sentence"):
            found = [(order, hypothesis) for order in orders for hypothesis in next(searched)]
            ranked.append(_rank(sentence, found, vocabulary, models.ranker))
    return ranked


def _tasks(sentence: Chunked, orders: Sequence[Order], vocabulary: Actions) -> list[Request]:
    phrases = [vocabulary.encode(phrase) for phrase in sentence.phrases]
    # Room for the input's own joining words, and for a passive or a relative clause more.
    max_words = len(sentence.outside) + len(phrases) + 5
    return [Request(tuple(phrases[at] for at in order), max_words) for order in orders]


def _pieces(sentence: Chunked, order: Order, actions: Sequence[int], vocabulary: Actions) -> list[Piece]:
    spans = (sentence.spans[at] for at in order)
    return [next(spans) if action == PLACE else vocabulary.words[action] for action in actions]


def _rank(
    sentence: Chunked, found: list[tuple[Order, Hypothesis]], vocabulary: Actions, ranker: Sent2Vec
) -> list[Candidate]:
    pieces = [_pieces(sentence, order, hypothesis.actions, vocabulary) for order, hypothesis in found]
    words = [sentence.words_of(each) for each in pieces]
    similarity = (ranker.embed(words) * ranker.embed([sentence.words])).sum(1).tolist()

    phrases = sentence.phrases
    expected = [sum(_occurrences(phrase, other) for other in phrases) for phrase in phrases]
    candidates = []
    seen = {sentence.words}
    for at in sorted(range(len(found)), key=lambda at: (-similarity[at], -found[at][1].log_probability)):
        if words[at] not in seen and not _repeats_a_phrase(words[at], phrases, expected):
            seen.add(words[at])
            order, hypothesis = found[at]
            text = sentence.write(pieces[at])
            candidates.append(Candidate(text, order, similarity[at], similarity[at], hypothesis.log_probability))
    return candidates


def _repeats_a_phrase(words: Words, phrases: Sequence[Words], expected: Sequence[int]) -> bool:
    """The parser misses some phrases in training, so the generator can spell out one that it has also placed."""
    return any(_occurrences(phrase, words) > count for phrase, count in zip(phrases, expected, strict=True))


def _occurrences(phrase: Words, words: Words) -> int:
    return sum(words[at : at + len(phrase)] == phrase for at, word in enumerate(words) if word == phrase[0])
