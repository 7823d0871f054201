"""From the decoder's English, which is in lower case and split into words, to English as people write it."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise

from kugiri._core.text import folded, normal_form
from kugiri._core.words import ADDRESS
from kugiri.translation.sentences import ENGLISH_WORD

SENTENCE_ENDS = {".", "!", "?"}
SENTENCE_START = re.compile(r"[.!?:\"“]$")  # after such a word, a capital says nothing of the next
CAPITALS = {"i": "I", "mr": "Mr", "mrs": "Mrs", "dr": "Dr", "mt": "Mt"}  # also where the training text had none
SHORT_FORMS = {"etc", "vs", "approx", "inc", "ltd", "jr"}  # a stop after one need not end the sentence
INITIALS = re.compile(r"(?<!\S)[a-z] \.(?: [a-z] \.)+(?!\S)")
LOWER_INITIALS = {"a.m.", "p.m.", "e.g.", "i.e."}
SPLIT_ADDRESS = re.compile(
    r"(?<!\S)(?:https? : / / |\w+(?: [.-] \w+)* @ )?(?:www \. |\w+ - )*\w+ \. (?:com|org|net|edu|gov|\w\w \. jp|jp)"
    r"(?: / \w+(?: - \w+)*(?: \. (?:html?|php|pdf))?)*(?!\S)"
)
SLASH = re.compile(r"(?<=\w) / (?=\w)")
# sacremoses would run two copied words together, and they would be scored as one. A NUL holds the space meanwhile.
BETWEEN_JAPANESE = re.compile("(?<=[\u2e80-\ua4cf]) (?=[\u2e80-\ua4cf])")
# Before a number, a hyphen after any other word in lower case is a minus sign.
PREFIXES = {"mid", "pre", "post", "under", "over", "top", "sub", "covid"}


def learn_capitals(sentences: Iterable[str]) -> dict[str, str]:
    """The commonest spelling of each word inside a sentence, where that is not in lower case."""
    spellings = Counter[str]()
    for sentence in sentences:
        words = ENGLISH_WORD.findall(normal_form(sentence).replace("’", "'"))
        spellings.update(word for before, word in pairwise(words) if not SENTENCE_START.match(before))
    commonest = {folded(word): word for word, _ in reversed(spellings.most_common())}
    return {lower: word for lower, word in sorted(commonest.items()) if lower != word}


def as_written(lines: Iterable[str], capitals: Mapping[str, str]) -> list[str]:
    from sacremoses import MosesDetokenizer

    joiner = MosesDetokenizer("en")
    spellings = {**CAPITALS, **capitals}
    written = []
    for line in lines:
        words = [spellings.get(word, word) for word in BETWEEN_JAPANESE.sub("\0", _rejoined(line)).split()]
        written.append(joiner.detokenize(_capitalised(_with_hyphens(words)), unescape=False).replace("\0", " "))
    return written


def _rejoined(line: str) -> str:
    """With one word for what splitting took apart: U.S., a.m., example.org/help, km/h."""

    def initials(found: re.Match[str]) -> str:
        joined = found[0].replace(" ", "")
        return joined if joined in LOWER_INITIALS else joined.upper()

    line = SPLIT_ADDRESS.sub(lambda found: found[0].replace(" ", ""), line)
    return SLASH.sub("/", INITIALS.sub(initials, line))


def _with_hyphens(words: list[str]) -> list[str]:
    """A minus sign joins its number. Any other hyphen becomes the mark by which sacremoses joins both sides."""
    joined: list[str] = []
    for place, word in enumerate(words):
        before = words[place - 2] if place > 1 else ""
        if place and words[place - 1] == "-" and word[0].isdigit() and not _takes_hyphen(before):
            joined[-1] = f"-{word}"
        else:
            joined.append("@-@" if word == "-" else word)
    return joined


def _takes_hyphen(word: str) -> bool:
    """Whether a number can be hyphenated to it, as in 3-5, B-29 and mid-1990s."""
    return word in PREFIXES or bool(re.match(r"[A-Z0-9]|[b-z]$", word))


def _capitalised(words: list[str]) -> list[str]:
    """A sentence starts with a capital, unless its first word has one already, as iPhone does, or is an address."""
    spelt = []
    opens = True
    for before, word in pairwise(["", *words]):
        is_plain = word.islower() and word[0].isalpha() and not ADDRESS.match(word)
        spelt.append(word.capitalize() if opens and is_plain else word)
        if word in SENTENCE_ENDS:
            opens = word != "." or before.lower() not in SHORT_FORMS
        elif word.lstrip("-")[:1].isalnum():
            opens = False
    return spelt
