"""The words that are typical of each sense's surroundings."""

import numpy as np

from kugiri._core.kernels import kernel
from kugiri.senses.induction import MOST_TOKENS, Places, sample
from kugiri.senses.vocabulary import Text

KEPT = 8  # for each sense
REACH = 5  # known words on either side
FEWEST = 3  # meetings
LEAST_RATIO = 3.0  # of meetings to those that chance would give


def find_collocates(text: Text, labels: np.ndarray, sense_counts: np.ndarray, word_counts: np.ndarray) -> np.ndarray:
    """(senses, `KEPT`) words, the best first and then -1, by local mutual information: seen * log(seen / expected)."""
    starts, places = sample(text, labels, sense_counts, np.minimum(sense_counts, MOST_TOKENS))
    best = np.full((len(sense_counts), KEPT), -1, np.int32)
    met = np.empty(2 * REACH * MOST_TOKENS, np.int32)
    shares = word_counts / word_counts.sum()
    _find(text, starts, places, shares, np.zeros(len(shares), np.int32), met, np.empty(KEPT), best)
    return best


@kernel
def _find(
    text: Text,
    starts: np.ndarray,
    places: Places,
    shares: np.ndarray,
    tally: np.ndarray,
    met: np.ndarray,
    scores: np.ndarray,
    best: np.ndarray,
) -> None:
    for sense in range(len(best)):
        total = 0
        for place in range(starts[sense], starts[sense + 1]):
            token = places.tokens[place]
            sentence = places.sentences[place]
            first = max(text.starts[sentence], token - REACH)
            for other in range(first, min(text.starts[sentence + 1], token + REACH + 1)):
                if text.words[other] != text.words[token]:
                    met[total] = text.words[other]
                    tally[met[total]] += 1
                    total += 1
        scores[:] = 0
        for word in met[:total]:
            seen = tally[word]
            tally[word] = 0
            if seen >= FEWEST and seen >= LEAST_RATIO * total * shares[word]:
                insert(word, seen * np.log(seen / (total * shares[word])), best[sense], scores)


@kernel
def insert(item: int, score: float, items: np.ndarray, scores: np.ndarray) -> None:
    """Put an item in its place in a short list that has the best first, if it is good enough."""
    place = scores.size - 1
    if score <= scores[place]:
        return
    while place and score > scores[place - 1]:
        scores[place] = scores[place - 1]
        items[place] = items[place - 1]
        place -= 1
    scores[place] = score
    items[place] = item
