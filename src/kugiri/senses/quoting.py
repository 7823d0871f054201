"""Sentences of the corpus that show each sense."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kugiri._core.kernels import inlined, kernel
from kugiri._core.words import Sentence, spans, tokenize
from kugiri.senses.vocabulary import Text, Vocabulary

BEST_LENGTH = 18  # known words: enough to show a sense, and quick to read
LONGEST = 40  # of a longer sentence, only the words around the token are kept
LENGTH_COST = 0.005  # of each word more or fewer than the best, on the scale of a cosine


class Quotes(NamedTuple):
    sentences: list[str]
    of_sense: np.ndarray  # (senses, the most for each) places in `sentences`, then -1

    @classmethod
    def none(cls, senses: int) -> "Quotes":
        return cls([], np.zeros((senses, 0), np.int64))

    def showing(self, sense: int) -> list[str]:
        return list(dict.fromkeys(self.sentences[place] for place in self.of_sense[sense] if place >= 0))


def quote(
    corpus: Sequence[Sentence],
    vocabulary: Vocabulary,
    text: Text,
    labels: np.ndarray,
    fits: np.ndarray,
    shape: tuple[int, int],
) -> Quotes:
    """The best sentences for each row of `labels`. `fits` says how typical each token is of its sense, or is empty."""
    tokens = np.full(shape, -1, np.int64)
    _keep_best(text, labels, fits, np.full(shape, -np.inf), tokens)
    found = np.unique(tokens[tokens >= 0])
    by_sentence = defaultdict(list)
    for token, sentence in zip(
        found.tolist(), (np.searchsorted(text.starts, found, "right") - 1).tolist(), strict=True
    ):
        by_sentence[sentence].append(token - text.starts[sentence])
    numbers: dict[str, int] = {}
    places = [
        numbers.setdefault(part, len(numbers))
        for sentence, positions in by_sentence.items()
        for part in _parts(corpus[sentence], positions, text.starts[sentence + 1] - text.starts[sentence], vocabulary)
    ]
    return Quotes(list(numbers), np.where(tokens >= 0, np.array([*places, -1])[np.searchsorted(found, tokens)], -1))


def _parts(sentence: Sentence, positions: list[int], length: int, vocabulary: Vocabulary) -> list[str]:
    """What to quote for each of some known words of a sentence that has `length` of them."""
    if length <= LONGEST:
        return [sentence.strip() if isinstance(sentence, str) else " ".join(sentence)] * len(positions)
    known = [place for place, word in enumerate(tokenize(sentence)) if word in vocabulary.index]
    ranges = [(known[max(at - BEST_LENGTH // 2, 0)], known[min(at + BEST_LENGTH // 2, length - 1)]) for at in positions]
    if not isinstance(sentence, str):
        return [f"… {' '.join(list(sentence)[first : last + 1])} …" for first, last in ranges]
    offsets = spans(sentence)
    return [f"… {sentence[offsets[first][0] : offsets[last][1]]} …" for first, last in ranges]


@kernel
def _keep_best(text: Text, labels: np.ndarray, fits: np.ndarray, scores: np.ndarray, tokens: np.ndarray) -> None:
    """Each sense's row stays sorted, with the best first, and has one token of a sentence at most."""
    for sentence in range(text.starts.size - 1):
        start, end = text.starts[sentence], text.starts[sentence + 1]
        for token in range(start, end):
            sense, place = labels[token], tokens.shape[1] - 1
            score = (fits[token] if fits.size else 0) - LENGTH_COST * abs(min(end - start, LONGEST) - BEST_LENGTH)
            if score <= scores[sense, place] or _any_from(tokens[sense], start):
                continue
            while place and score > scores[sense, place - 1]:
                scores[sense, place], tokens[sense, place] = scores[sense, place - 1], tokens[sense, place - 1]
                place -= 1
            scores[sense, place], tokens[sense, place] = score, token


@inlined
def _any_from(tokens: np.ndarray, start: int) -> bool:
    found = False
    for place in range(tokens.size):
        found |= tokens[place] >= start
    return found
