"""From text to words."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import regex

from kugiri._core.text import folded, normal_form
from kugiri._core.tokenisers import as_one_word, japanese_pieces
from kugiri.errors import KugiriError

Sentence = str | Sequence[str]
# A web or mail address. It does not end in the punctuation of the sentence around it.
ADDRESS = re.compile(
    r"(?<![\w.@+-])(?:https?://|www\.|[\w.+-]+@\w|[\w.-]+\.(?:com|org|net|edu|gov|io|jp|uk|de)\b)(?:[!#-'*-;=?-~]*[\w/])?",
    re.ASCII | re.IGNORECASE,
)
# What is written as one word, though a sense model reads several: won't, U.S., 3.5, snake_case.
COMPOUND = re.compile(r"(?<![^\W_])[^\W_]+(?:(?:['’._]|(?<=\d)[,:](?=\d))[^\W_]+)+")
ASCII_COMPOUND = re.compile(COMPOUND.pattern, re.ASCII)  # in Japanese, letters run on for a whole clause
JOINER = re.compile(r"['’._:@]\S|\d,\d")  # a line without one has no compound or address, and those are slow to find
CLITIC = re.compile(r"['’](?:s|d|m|ll|re|ve)", re.IGNORECASE)
_WRAPPED = re.compile(r"(?<=[\w,;]) *\r?\n *(?=[a-z])")
SENTENCE_END = re.compile(r"(?<=[^\sA-Z][.!?])[\"”’)]?\s+(?=[\"“‘(]?[A-Z])")
_JAPANESE_END = re.compile(r"(?<=[。！？])(?=[^。！？」』）)])")
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*")  # the marks are vowels in Hindi, for one
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+")  # the same, and quicker
_JAPANESE_RUN = re.compile("[ぁ-ヿ一-鿿々]+")
_KATAKANA = re.compile("[ァ-ヿ]+")
LONGEST_MEAN_WORD = 4  # characters. Japanese words average under two, and the runs between punctuation over ten.


def tokenize(sentence: Sentence, language: str = "en") -> list[str]:
    """The runs of letters and digits in a text, in lower case. A list of words keeps its case and its cuts.

    Japanese is cut into GiNZA's words, of which those with a letter or a digit are kept.
    """
    if isinstance(sentence, str):
        text = folded(sentence)
        if language == "ja":
            return [as_one_word(piece) for piece in japanese_pieces(text) if piece.isalnum() or _WORD.search(piece)]
        return (_ASCII_WORD if text.isascii() else _WORD).findall(text)
    if not isinstance(sentence, Collection) or not all(isinstance(word, str) for word in sentence):
        raise KugiriError(f"{str(sentence)[:40]} is not a sentence. Give each as a string, or as a list of strings.")
    return in_normal_form(sentence)


def in_normal_form(words: Collection[str]) -> list[str]:
    """Most lists are so already, and one look at the whole is quicker than one at each word."""
    text = "\n".join(words)
    return list(words) if normal_form(text) == text else list(map(normal_form, words))


def pair_keys(pair: Iterable[str]) -> set[tuple[int, str]]:
    """A pair's two sentences, without what may differ between copies: case, width, spaces and punctuation."""
    letters = (re.sub(r"\W", "", folded(text)) for text in pair)
    return {(side, key) for side, key in enumerate(letters) if key}


def sentences_in(text: str) -> list[str]:
    """A sentence ends at a line end, at 。, or at a full stop, ? or ! before a capital.

    In prose with capitals and full stops, a line that breaks off before a small letter runs on.
    """
    if "." in text and not text.islower():
        text = _WRAPPED.sub(" ", text)
    sentences = [sentence for line in text.splitlines() for sentence in SENTENCE_END.split(line)]
    if text.isascii():
        return sentences
    return [part for sentence in sentences for part in _JAPANESE_END.split(sentence)]


def written_ends(line: str, places: Iterable[tuple[Any, Any]], language: str) -> Iterator[int | None]:
    """Where the word at each start and end stops as written, as in bank's. None inside won't, U.S. or an address."""
    ends: dict[int, int] = {}  # of the compound or the address that a place lies in
    patterns = [ASCII_COMPOUND if language == "ja" else COMPOUND, ADDRESS] if JOINER.search(line) else []
    for pattern in patterns:
        for found in pattern.finditer(line):
            ends |= dict.fromkeys(range(*found.span()), found.end())
    for start, end in places:
        if start not in ends:
            yield end
        elif start - 1 not in ends and CLITIC.fullmatch(line, end, ends[start]):
            yield ends[start]
        else:
            yield None


def spans(sentence: str, language: str = "en") -> list[tuple[int, int]]:
    """Where each word of `tokenize` starts and ends in the text, whose length folding may change."""
    text = folded(sentence)
    if language == "ja":
        bounds = accumulate(map(len, japanese_pieces(text)), initial=0)
        words = [(start, end) for start, end in pairwise(bounds) if _WORD.search(text, start, end)]
    else:
        words = [word.span() for word in (_ASCII_WORD if text.isascii() else _WORD).finditer(text)]
    if len(text) == len(sentence) and normal_form(sentence) == sentence:
        return words
    sources = origins(sentence, folded)
    return [(sources[start][0], sources[end - 1][1]) for start, end in words]


def origins(sentence: str, form: Callable[[str], str]) -> list[tuple[int, int]]:
    """For each character of `form(sentence)`, the stretch of the sentence that it comes from."""
    return [(start, end) for start, end in pairwise(_cuts(sentence)) for _ in form(sentence[start:end])]


def _cuts(sentence: str) -> Iterator[int]:
    """The places at which the two sides fold as they would alone."""
    start = 0
    yield start
    for place in range(1, len(sentence)):
        alone = folded(sentence[place])
        if not alone or unicodedata.combining(alone[0]):
            continue
        if len(folded(sentence[start : place + 1])) == len(folded(sentence[start:place])) + len(alone):
            start = place
            yield start
    yield len(sentence)


def lacks_spaces(sentences: Sequence[Sentence]) -> bool:
    """Whether sentences are mostly Japanese or Chinese with no spaces between the words. A thousand are read."""
    sample = sentences[:: len(sentences) // 1000 + 1]
    text = " ".join(word for sentence in sample for word in tokenize(sentence))
    if text.isascii():
        return False
    runs = [run for run in _JAPANESE_RUN.findall(text) if not _KATAKANA.fullmatch(run)]  # a loanword may be long
    letters = sum(map(len, runs))
    return letters > LONGEST_MEAN_WORD * len(runs) and letters > len(_ASCII_WORD.findall(text))


class Mention(NamedTuple):
    """A word at its place in a sentence."""

    words: Sequence[str]
    position: int

    @property
    def word(self) -> str:
        return self.words[self.position]

    def within(self, reach: int) -> "Mention":
        """With `reach` words kept on either side."""
        start = max(self.position - reach, 0)
        return Mention(self.words[start : self.position + reach + 1], self.position - start)
