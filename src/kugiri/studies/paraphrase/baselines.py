"""Two rules that reorder a sentence without a model. Each gives None where it does not apply."""

import numpy as np

from kugiri.paraphrase.sentences import Chunked, Piece

# "of" is left out: its phrase belongs to the noun before it.
_PREPOSITIONS = (
    "next to, close to, inside of, outside of, out of, above, across, against, along, "
    "alongside, amid, among, around, at, atop, behind, below, beneath, beside, between, by, down, during, for, from, "
    "in, inside, into, near, on, onto, outside, over, past, through, to, toward, towards, under, underneath, up, "
    "with, within, without"
)
PREPOSITIONS = [tuple(preposition.split()) for preposition in _PREPOSITIONS.split(", ")]


def shuffle(sentence: Chunked, random: np.random.Generator) -> str | None:
    """Swap the noun phrases into a random new order, and leave every other word where it is."""
    phrases = sentence.phrases
    if len(set(phrases)) < 2:
        return None
    order = list(range(len(phrases)))
    while tuple(phrases[at] for at in order) == phrases:
        random.shuffle(order)
    pieces: list[Piece] = []
    done = 0
    for (start, stop), other in zip(sentence.spans, order, strict=True):
        pieces += [(done, start), sentence.spans[other]]
        done = stop
    pieces.append((done, len(sentence.tokens)))
    return sentence.write(piece for piece in pieces if piece[0] != piece[1])


def front(sentence: Chunked) -> str | None:
    """Move a closing prepositional phrase to the front: "On a hill, a man flies a kite"."""
    words, spans = sentence.words, sentence.spans
    if not spans or spans[-1][1] != len(words):
        return None
    for (_, before), (start, _) in zip(spans[-2::-1], spans[::-1], strict=False):
        gap = words[before:start]
        for preposition in PREPOSITIONS:
            if gap[-len(preposition) :] == preposition:
                cut = start - len(preposition)
                return sentence.write([(cut, len(words)), ",", (0, cut - (words[cut - 1] == ","))])
        if gap != ("of",):  # "on top of a hill" and "with a slice of cake" move whole
            return None
    return None
