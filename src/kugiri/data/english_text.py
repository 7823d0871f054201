"""English sentences as people write them, from the catalogue's sets of general text."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from kugiri._core.text import read_lines
from kugiri._core.words import SENTENCE_END
from kugiri.data.parallel import read_tatoeba

NEWS, WIKIPEDIA, TATOEBA = "lm1b_heldout", "enwiki_articles", "tatoeba_jpn"
FEWEST_WORDS, MOST_WORDS = 4, 30
_SPACING = [
    (re.compile(r'" ([^"]*) "'), r'"\1"'),
    (re.compile(r"`` ?| ?''"), '"'),
    (re.compile(r" ([,.;:!?)\]%]|n't\b|'(?:s|re|m|ve|ll|d)\b|(?<=s )'(?= ))"), r"\1"),
    (re.compile(r"([(\[$£€]) "), r"\1"),
]


def detokenised(text: str) -> str:
    """Close the spaces that a tokeniser put around marks and clitics."""
    for pattern, replacement in _SPACING:
        text = pattern.sub(replacement, text)
    return text.strip()


def read_general(name: str, files: Sequence[Path]) -> list[str]:
    """A corpus's distinct sentences of 4 to 30 words that open with a capital and close with . or ? or !"""
    whole = (text for text in _sentences(name, files) if re.fullmatch(r"[A-Z][^<>]*[.?!]", text))
    return list(dict.fromkeys(text for text in whole if FEWEST_WORDS <= len(text.split()) <= MOST_WORDS))


def _sentences(name: str, files: Sequence[Path]) -> Iterator[str]:
    for file in files:
        if name == TATOEBA:
            yield from (english for _, english in read_tatoeba(file))
        elif name == NEWS:
            yield from map(detokenised, read_lines(file))
        else:
            # Splitting takes the mark that closes a quotation or an aside, so such a sentence is not whole.
            parts = (part for line in read_lines(file) for part in SENTENCE_END.split(line))
            yield from (part for part in parts if part.count('"') % 2 == 0 and part.count("(") == part.count(")"))
