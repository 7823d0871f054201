"""English in one form, however a program spaced, cased or escaped it, so that a score depends on the words alone.

Outputs and references pass through the same function. It splits words itself, so that no change to the translator's
tokeniser can move the measure.
"""

import html
import re

from kugiri._core.text import folded

_MARKS = {
    **dict.fromkeys(["‘", "’"], "'"),
    **dict.fromkeys(["“", "”", "``", "''"], '"'),
    "@-@": "-",  # Moses
    "-lrb-": "(",  # the Penn Treebank
    "-rrb-": ")",
    "-lsb-": "[",
    "-rsb-": "]",
    "-lcb-": "{",
    "-rcb-": "}",
}
_MARK = re.compile("|".join(_MARKS), re.IGNORECASE | re.ASCII)
_ESCAPE = re.compile(r"&(?:amp|apos|quot|lt|gt|#\d+);")
_CLITIC = r"(?:s|t|m|d|re|ve|ll|clock)\b"
_WORD = re.compile(r"'\w+|\d+(?:[.,:]\d+)+|\w+|\S")
# A ' before a word opens a quotation, unless a tokeniser has cut "don 't" or "man 'yoshu" there.
_OPENING_QUOTE = re.compile(
    rf"""(?<!\w) ' (?!{_CLITIC}) (?:
        (?<!\w\ ')                            # no word stands before it,
        | (?=.*\S'(?!\w))                     # or a word ends in a closing quote,
        | (?!(?<=n\ ')[aeiouy]) (?=.*'(?!\w)) # or one stands alone, and this is no Japanese n'
    )""",
    re.VERBOSE,
)
# The spaces that only some tokenisers make.
_CUTS = re.compile(
    rf"""(?<=\w\ ')\ (?={_CLITIC}(?!\ [-']))
    | (?<=\bcan)\ (?=not\b) | (?<=\b[gw][oa]n)\ (?=na\b) | (?<=\bgot)\ (?=ta\b) | (?<=\b[gl][ie]m)\ (?=me\b)
    | (?<=\d)\ (?=:\ \d\d\b) | (?<=\d\ :)\ (?=\d\d\b)""",
    re.VERBOSE,
)


def without_escapes(text: str) -> str:
    """With plain marks for those that tokenisers and word processors write."""
    text = _ESCAPE.sub(lambda escape: html.unescape(escape[0]), " ".join(text.split()))
    return _MARK.sub(lambda mark: _MARKS[mark[0].lower()], text)


def split_words(text: str) -> str:
    """In lower case, and split at punctuation and before clitics.

    >>> split_words("I do n't know.")
    "i don 't know ."
    """
    text = without_escapes(folded(text)).replace(" n't", "n't")
    words = _WORD.findall(_OPENING_QUOTE.sub("' ", text))
    return _CUTS.sub("", " ".join(words))


def whole_words(text: str) -> str:
    """The same, but a word keeps its hyphens and apostrophes, as it does in sacreBLEU's 13a.

    >>> whole_words("A man 's T - shirt.")
    "a man's t-shirt ."
    """
    joined = re.sub(r"(?<=\w) - (?=\w)", "-", split_words(text))
    return re.sub(r"(?<=\w) '(?=\w)|(?<=s) '", "'", joined)
