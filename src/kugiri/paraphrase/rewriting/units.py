"""A sentence as a row of units, each a noun phrase or one other word. The rewriter moves and adds units."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from kugiri.paraphrase import english
from kugiri.paraphrase.rewriting.lexicon import Usage
from kugiri.paraphrase.sentences import Chunked, Piece, Span

NEW = -1
_QUOTES = ('"', "“", "”")
_DETERMINERS = english.ARTICLES | english.POSSESSIVES | {"each", "some"}


class Unit(NamedTuple):
    words: tuple[str, ...]  # in lower case
    pieces: tuple[Piece, ...]  # how it is written
    phrase: int | None = None  # which of the input's phrases it is, or NEW
    is_name: bool = False  # nothing but proper nouns, and so singular whatever its ending

    @property
    def word(self) -> str:
        return " ".join(self.words)

    @property
    def is_noun(self) -> bool:
        """spaCy makes a chunk of a relative pronoun too."""
        return self.phrase is not None and self.word not in english.RELATIVES

    @property
    def head(self) -> str:
        return english.lemma(self.words[-1])


Units = tuple[Unit, ...]


def new_words(text: str) -> Units:
    return tuple(Unit((word,), (word,)) for word in text.split())


def mended(sentence: Chunked, lexicon: Usage) -> Chunked:
    """Mend the parser's commonest slips: a verb taken into a chunk, and a phrase, name or number left out of all.

    A quotation becomes one phrase, so that nothing cuts it.
    """
    words = sentence.words
    marks = [at for at, word in enumerate(words) if word in _QUOTES]
    spans = [(start, stop + 1) for start, stop in zip(marks[::2], marks[1::2], strict=False)]
    spans += [(start, _true_end(words, start, stop, lexicon)) for start, stop in sentence.spans]
    joined: list[Span] = []
    for start, stop in sorted(spans):
        if joined and start < joined[-1][1]:
            start, before = joined.pop()
            stop = max(stop, before)
        joined.append((start, stop))
    names = [0] * _opens_with_name(sentence, lexicon) + [at for at in sentence.names if at]
    sentence = replace(sentence, spans=tuple(joined), names=tuple(names))
    return replace(sentence, spans=tuple(sorted([*joined, *_missed(sentence, lexicon)])))


def _opens_with_name(sentence: Chunked, lexicon: Usage) -> bool:
    """The first word has a capital anyway, so the parser often errs there, and the counts are asked."""
    word = "".join(sentence.words[:1])
    if 0 in sentence.names:
        is_adjective = (0, 1) not in sentence.spans and english.is_adjective(word)
        return 1 in sentence.names or not (lexicon.seldom_name(word) or is_adjective)
    is_common = word in english.PEOPLE | {"it", "this"} or english.is_plural([word]) or lexicon.seldom_name(word)
    return (0, 1) in sentence.spans and not is_common


def _true_end(words: Sequence[str], start: int, stop: int, lexicon: Usage) -> int:
    last, following = words[stop - 1], words[stop : stop + 2]
    if stop - start > 1 and words[stop - 2] not in _DETERMINERS and lexicon.count("head", words[stop - 2]):
        if english.is_ing(last) and lexicon.mostly_verb(last):  # [a little girl playing]
            return stop - 1
        disagrees = (
            words[start] in ("a", "an")
            and english.lemma(last) != last
            and not english.is_plural(words[start : stop - 1])
        )
        if disagrees and last.endswith("s") and lexicon.count("outside", english.ing(last)):  # [a cow grazes]
            return stop - 1
    if following[:1] == ("can",) and not any(map(english.may_follow_modal, following[1:])):  # [a trash] can
        return stop + 1
    return stop + (bool(following) and lexicon.mostly_noun(following[0]) and last not in english.RELATIVES)


def _missed(sentence: Chunked, lexicon: Usage) -> Iterator[Span]:
    words, outside = sentence.words, set(sentence.outside)
    stop = 0
    for start in sorted(outside):
        word = words[start]
        opens = word in _DETERMINERS or word[0].isdigit() or start in sentence.names or lexicon.mostly_noun(word)
        if start >= stop and opens:
            stop = start + 1
            while stop in outside and words[stop] not in english.CLOSED and words[stop] not in ".;:!?()":
                if words[stop - 1] not in _DETERMINERS and lexicon.mostly_verb(words[stop]):
                    break
                stop += 1
            yield start, stop


def units_of(sentence: Chunked) -> Units:
    words = sentence.words
    found = [(span, at) for at, span in enumerate(sentence.spans)] + [((at, at + 1), None) for at in sentence.outside]
    return tuple(
        Unit(words[slice(*span)], (span,), phrase, set(range(*span)) <= set(sentence.names))
        for span, phrase in sorted(found, key=lambda each: each[0])
    )


def as_chunked(units: Sequence[Unit]) -> Chunked:
    """The units in lower case, as the generator reads a sentence."""
    tokens: list[str] = []
    spans = []
    for unit in units:
        if unit.phrase is not None:
            spans.append((len(tokens), len(tokens) + len(unit.words)))
        tokens += unit.words
    return Chunked(tuple(tokens), tuple(spans))


def written(sentence: Chunked, units: Sequence[Unit]) -> str:
    """The units as text. Stretches that were neighbours in the input keep their spacing."""
    pieces: list[Piece] = []
    for piece in (piece for unit in units for piece in unit.pieces):
        if pieces and isinstance(piece, tuple) and isinstance(last := pieces[-1], tuple) and last[1] == piece[0]:
            pieces[-1] = (last[0], piece[1])
        else:
            pieces.append(piece)
    return sentence.write(pieces)
