"""A sentence with its noun phrases marked, and the way back from reordered pieces to text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from kugiri._core.text import composed, folded
from kugiri.errors import KugiriError
from kugiri.paraphrase.parsing import EnglishParse

Span = tuple[int, int]
Piece = str | Span  # a word of its own, or a stretch of the input copied as it stands

_MARKED_TOKEN = re.compile(
    r"(\[?)(\d+(?:[.,:]\d+)+|\w+(?=n['’]t\b)|n['’]t\b|\w+|['’](?i:s|m|re|ve|ll|d)\b|[^\s\[\]])(\]?)(\s*)"
)
_NO_SPACE_BEFORE = re.compile(r"[,.;:!?)\]/%-]+|['’](?:s|re|m|ve|ll|d)|n['’]t", re.IGNORECASE)
_NO_SPACE_AFTER = {"(", "[", "/", "-", "$"}


@dataclass(frozen=True, slots=True)
class Chunked:
    """Tokens, and the spans of the noun phrases among them.

    >>> Chunked.from_marked("[A man] rides [a horse].").phrases
    (('a', 'man'), ('a', 'horse'))
    """

    tokens: tuple[str, ...]  # as written, each with the space that follows it
    spans: tuple[Span, ...]  # in order, and never overlapping
    names: tuple[int, ...] = ()  # the positions of proper nouns
    ending: str = ""  # the closing punctuation, which the model never sees
    parse: EnglishParse | None = field(default=None, compare=False, repr=False)  # if spaCy marked the phrases

    @classmethod
    def build(cls, tokens: Iterable[str], spans: Iterable[Span], names: Iterable[int] = ()) -> "Chunked":
        """Set the closing punctuation apart, and clip the spans to what remains."""
        body = list(tokens)
        ending = ""
        while body and not body[-1].strip(".!?… "):
            ending = body.pop() + ending
        size = len(body)
        clipped = tuple((start, min(stop, size)) for start, stop in spans if start < size)
        return cls(tuple(body), clipped, tuple(at for at in names if at < size), ending)

    @classmethod
    def from_marked(cls, line: str) -> "Chunked":
        """Read a sentence whose noun phrases stand in square brackets. No parser is needed."""
        if not isinstance(line, str):
            raise KugiriError(f"A sentence must be text, and one is {line!r:.40}.")
        matches = list(_MARKED_TOKEN.finditer(composed(line).strip()))
        starts = [at for at, match in enumerate(matches) if match[1]]
        stops = [at + 1 for at, match in enumerate(matches) if match[3]]
        balanced = len(starts) == len(stops) == line.count("[") == line.count("]")
        if not balanced or not re.fullmatch(r"[^\[\]]*(\[[^\[\]]+\][^\[\]]*)*", line):
            raise KugiriError(f"The brackets in {line!r} do not pair up. Write: [a man] rides [a horse]")
        words = [at for at, match in enumerate(matches) if match[2][0].isalnum()]
        names = [at for at in words[1:] if matches[at][2].istitle()]
        tokens = [match[2] + (" " if match[4] else "") for match in matches]
        return cls.build(tokens, zip(starts, stops, strict=True), names)

    @property
    def text(self) -> str:
        return ("".join(self.tokens) + self.ending).strip()

    @property
    def marked(self) -> str:
        """The sentence with its noun phrases in square brackets."""
        tokens = list(self.tokens)
        for start, stop in self.spans:
            tokens[start] = "[" + tokens[start]
            last = tokens[stop - 1].rstrip()
            tokens[stop - 1] = last + "]" + tokens[stop - 1][len(last) :]
        return ("".join(tokens) + self.ending).strip()

    @property
    def words(self) -> tuple[str, ...]:
        """The tokens as the models see them: in the normal form, and in lower case."""
        return tuple(folded(token.strip()) for token in self.tokens)

    @property
    def phrases(self) -> tuple[tuple[str, ...], ...]:
        words = self.words
        return tuple(words[start:stop] for start, stop in self.spans)

    @property
    def phrase_texts(self) -> tuple[str, ...]:
        return tuple("".join(self.tokens[start:stop]).strip() for start, stop in self.spans)

    @property
    def outside(self) -> list[int]:
        """The positions that lie in no noun phrase."""
        edges = [(0, 0), *self.spans, (len(self.tokens), len(self.tokens))]
        return [at for (_, start), (stop, _) in pairwise(edges) for at in range(start, stop)]

    def words_of(self, pieces: Iterable[Piece]) -> tuple[str, ...]:
        words = self.words
        return tuple(word for p in pieces for word in ((p,) if isinstance(p, str) else words[p[0] : p[1]]))

    def write(self, pieces: Iterable[Piece]) -> str:
        """Join pieces into a sentence that is cased and closed like this one."""
        shouting = self.text.isupper()
        tokens = list(self.tokens)
        first = next((at for at, token in enumerate(tokens) if token[0].isalnum()), 0)
        needs_capital = tokens[first][0].isupper()
        if first not in self.names and not shouting and _capital_by_position(tokens[first].strip()):
            tokens[first] = tokens[first].lower()

        text, glued = "", True
        for piece in pieces:
            part = [piece.upper() if shouting else piece] if isinstance(piece, str) else tokens[piece[0] : piece[1]]
            for at, token in enumerate(part):
                if needs_capital and token[0].isalnum():
                    part[at] = token.capitalize() if token.islower() else token  # "iPhone" stays as it is
                    needs_capital = False
            glued = glued or (piece not in self.spans and bool(_NO_SPACE_BEFORE.fullmatch(part[0].strip())))
            text += ("" if glued else " ") + "".join(part).strip()
            glued = part[-1] in _NO_SPACE_AFTER
        return text + self.ending.strip()


def _capital_by_position(word: str) -> bool:
    """Whether a sentence's first word would lose its capital elsewhere. "I" and "NASA" would not."""
    return word != "I" and word == word.capitalize()
