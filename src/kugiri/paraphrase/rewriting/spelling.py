"""What the rules do not read: contractions are spelt out for them, and marks must come through a rewrite whole."""

import re
from dataclasses import replace

from kugiri.paraphrase import english
from kugiri.paraphrase.sentences import Chunked

FULL_FORMS = {"m": "am", "re": "are", "ve": "have", "ll": "will", "nt": "not"}
UNCLEAR = ("'d", "’d")  # "had" or "would"

# A line feed stands for either end of the sentence.
_MARKED = re.compile(
    r"""\n(?:[#>*+•–—-]+|\d+[.)])[ ]                       # a heading's or a list item's mark
    | (?<!\w)(?P<mark>[*_`~]+)\S.*?(?P=mark)               # emphasis
    | <(?P<tag>\w+)[^<>]*>.*?</(?P=tag)>
    | (?:\[\d+\]|[\u2600-\u27bf\U0001f000-\U0001faff])\n   # a footnote's number, or an emoji
    | \[[^\[\]]*\](?:\([^()]*\))? | \{[^{}]*\}
    | \w*[ ]?\([^()]*\)                                    # an aside, with the word that it is about
    | (?<!\w)["“]\S.*?["”]
    | (?<!\w)['‘]\w.*?['’](?!\w)""",
    re.VERBOSE,
)


def spelt_out(sentence: Chunked) -> Chunked:
    """With "I am" for "I'm". The rules read 's as "is", so it is spelt out only where it must be "has"."""
    tokens, words = list(sentence.tokens), (*sentence.words, "", "")
    for at in range(1, len(tokens)):
        is_has = words[at] in ("'s", "’s") and english.is_past(words[at + 1]) and words[at + 2] in english.ARTICLES
        full = "has" if is_has else FULL_FORMS.get(words[at].lstrip("'’"))
        if full and tokens[at - 1][-1].isalpha():
            tokens[at - 1] += " "
            tokens[at] = (full.upper() if tokens[at].isupper() else full) + " " * tokens[at].endswith(" ")
    return replace(sentence, tokens=tuple(tokens))


def broken_mark(given: str, offered: str) -> str | None:
    """The first marked stretch of a sentence that its rewrite cuts, or moves from its end."""
    stretches = (match[0] for match in _MARKED.finditer(f"\n{given}\n"))
    return next((text.strip() for text in stretches if text.lower() not in f"\n{offered.lower()}\n"), None)
