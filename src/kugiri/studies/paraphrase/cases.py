"""Sentences with a rewrite that is known to be good or known to be bad, on which the judges are tried."""

from collections.abc import Container, Iterator, Sequence

import numpy as np

from kugiri._core.text import read_lines
from kugiri.data import SAMPLE
from kugiri.paraphrase import Chunked, english
from kugiri.paraphrase.baselines import front, shuffle
from kugiri.studies.paraphrase.corpus import drawn

GOOD, STILTED, PADDED, DROPPED = "good", "stilted", "padded", "dropped"
SHUFFLE, SWAPPED, SWAPPED_OWN = "shuffle", "swapped", "swapped, own"

Case = tuple[Chunked, str]
Cases = list[Case]


def written(name: str) -> Cases:
    """The sample's model-written sentences, each with a model-written rewrite."""
    rows = [line.split(" | ") for line in read_lines(SAMPLE / "paraphrase" / f"{name}.txt")]
    return [(Chunked.from_marked(marked), rewrite) for marked, rewrite in rows]


def case_sets(dev: Sequence[Chunked], verbs: Container[str], size: int) -> dict[str, Cases]:
    random, fewer = np.random.default_rng(0), size // 3 + 1
    captions, good = [dev[at] for at in drawn(len(dev), len(dev))], written("restructurings")
    sets = {
        GOOD: good,
        STILTED: written("stilted"),
        PADDED: list(_padded(captions))[:fewer],
        DROPPED: list(_dropped(captions))[:fewer],
        SHUFFLE: [(sentence, output) for sentence in captions[:size] if (output := shuffle(sentence, random))],
        SWAPPED: list(_swapped(dev, verbs))[:fewer],
        SWAPPED_OWN: list(_swapped([sentence for sentence, _ in good], verbs)),
    }
    return {name: cases for name, cases in sets.items() if cases}


def _padded(sentences: Sequence[Chunked]) -> Iterator[Case]:
    """ "A truck parked near a barn" as "a barn with a truck parked near it"."""
    for sentence in sentences:
        words, (start, stop) = sentence.words, (*sentence.spans[-1:], (0, 0))[0]
        closes_with_place = stop == len(words) and start and words[start - 1] in english.PLACES
        has_tense = not english.BE.isdisjoint(words)
        if closes_with_place and not has_tense and words[start] in english.ARTICLES and sentence.spans[0][0] == 0:
            pronoun = "them" if english.is_plural(words[start:]) else "it"
            yield sentence, sentence.write([(start, stop), "with", (0, start), pronoun])


def _dropped(sentences: Sequence[Chunked]) -> Iterator[Case]:
    """Without the closing prepositional phrase."""
    for sentence in sentences:
        if len(sentence.spans) > 2 and "," not in sentence.words and (moved := front(sentence)):
            yield sentence, moved.partition(", ")[2]


def _swapped(sentences: Sequence[Chunked], verbs: Container[str]) -> Iterator[Case]:
    """The subject and the object exchanged, where a sentence opens with the two and has only a verb between them."""
    for sentence in sentences:
        if len(sentence.spans) > 1 and sentence.spans[0][0] == 0:
            first, second = sentence.spans[:2]
            between = [word for word in sentence.words[first[1] : second[0]] if word not in english.BE]
            is_verb = len(between) == 1 and between[0] not in english.CLOSED and english.ing(between[0]) in verbs
            if is_verb and sentence.words[second[1] : second[1] + 1] not in (("of",), ("and",)):
                pieces = [second, (first[1], second[0]), first, (second[1], len(sentence.tokens))]
                yield sentence, sentence.write(piece for piece in pieces if piece[0] != piece[1])
