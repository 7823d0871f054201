"""Cutting raw text into words and marks, by language. A library is imported only here, and only when it is needed."""

import re
import threading
from functools import cache
from typing import Any

from kugiri.errors import missing_extra

# Sudachi takes 65,535 bytes after NFKC, which can make 33 of one character. A longer text is cut, best at a stop.
_PIECE = re.compile(r".{1,1400}\Z|.{1,1400}[。！？!?、\s]|.{1,1400}", re.DOTALL)
_ENGLISH_WORD = re.compile(r"(?<=\w)'\w+|\d+(?:[.,:]\d+)+|\w+|\S")
# Languages with no spaces between words, and no tokeniser here.
UNSPACED = set("zh zho cmn yue th tha lo lao km khm my mya bo bod".split())
_NAMES = {"ja": "Japanese", "en": "English", "de": "German"}
_thread = threading.local()  # a Sudachi tokeniser may be used by one thread only


def language_name(language: str) -> str:
    """For a message."""
    return _NAMES.get(language, f'"{language}" text')


def split_text(text: str, language: str) -> list[str]:
    """Words and marks, in the case that they had. English is also cut before clitics: I don 't know ."""
    if language == "ja":
        return split_japanese(text)
    text = text.replace("’", "'")
    if language == "en":
        return _ENGLISH_WORD.findall(text)
    return _international()(f" {text} ").split()  # without the space, a closing stop would stay on a number


@cache
def _international() -> Any:
    from sacrebleu.tokenizers.tokenizer_intl import TokenizerV14International

    return TokenizerV14International()


@cache
def japanese_dictionary() -> Any:
    try:
        from sudachipy import Dictionary

        return Dictionary()
    except ModuleNotFoundError:
        raise missing_extra("Splitting Japanese needs GiNZA's tokeniser", "japanese") from None


def japanese_pieces(text: str) -> list[str]:
    """GiNZA's words, marks and spaces, which join to give the text again. No parser is loaded."""
    if not hasattr(_thread, "sudachi"):
        _thread.sudachi = japanese_dictionary().create("C")
    return [word.raw_surface() for piece in _PIECE.findall(text) for word in _thread.sudachi.tokenize(piece)]


def split_japanese(text: str) -> list[str]:
    """The words and marks that GiNZA's parse would have."""
    return [as_one_word(piece) for piece in japanese_pieces(text) if piece.strip()]


def as_one_word(piece: str) -> str:
    return "_".join(piece.split())  # the dictionary has entries such as "New York"
