"""From the decoder's output, which is in lower case and split into words, to text as people write it."""

import re
from collections import ChainMap, Counter
from collections.abc import Iterable
from itertools import pairwise

from kugiri._core.text import folded, normal_form
from kugiri._core.tokenisers import UNSPACED, split_text
from kugiri._core.words import ADDRESS

SENTENCE_ENDS = {".", "!", "?"}
SENTENCE_START = re.compile(r"[.!?:\"“„«¿¡]$")  # after such a word, a capital says nothing of the next
ENGLISH_CAPITALS = {"i": "I", "mr": "Mr", "mrs": "Mrs", "dr": "Dr", "mt": "Mt"}  # whatever it was trained on
SHORT_FORMS = {"etc", "vs", "approx", "inc", "ltd", "jr", "ca", "bzw", "usw"}  # their stop ends no sentence
INITIALS = re.compile(r"(?<!\S)[a-z] \.(?: [a-z] \.)+(?!\S)", re.IGNORECASE)
LOWER_INITIALS = {"a.m.", "p.m.", "e.g.", "i.e."}
SPLIT_ADDRESS = re.compile(
    r"(?<!\S)(?:https? : / / |\w+(?: [.-] \w+)* @ )?(?:www \. |\w+ - )*\w+ \. (?:com|org|net|edu|gov|\w\w \. jp|jp)"
    r"(?: / \w+(?: - \w+)*(?: \. (?:html?|php|pdf))?)*(?!\S)"
)
ELIDED = re.compile(r"(?i)^\w$|(?:qu|ll|un|aujourd)$")
SLASH = re.compile(r"(?<=\w) / (?=\w)")
OPENING = set("([{¿¡")
CLOSING = set(")]},.!?;:%…।،؟")
QUOTES = set("\"“”„«»‘‚'")
CURRENCIES = set("$£¥€#")
SPACED_IN_FRENCH = set("!?;:%«»")
BESIDE_UNSPACED = re.compile(r"(?<![A-Za-zÀ-ž0-9/]) | (?![A-Za-zÀ-ž0-9])")
# Before a number, a hyphen after any other word in lower case is a minus sign.
PREFIXES = {"mid", "pre", "post", "under", "over", "top", "sub", "covid"}


def learn_capitals(sentences: Iterable[str], language: str = "en") -> dict[str, str]:
    """The commonest spelling of each word inside a sentence, where that is not in lower case."""
    if language == "ja":  # it keeps its case
        return {}
    spellings = Counter[str]()
    for sentence in sentences:
        words = split_text(normal_form(sentence), language)
        spellings.update(word for before, word in pairwise(words) if not SENTENCE_START.match(before))
    commonest = {folded(word): word for word, _ in reversed(spellings.most_common())}
    return {lower: word for lower, word in sorted(commonest.items()) if lower != word}


def as_written(lines: Iterable[str], capitals: dict[str, str], language: str = "en") -> list[str]:
    if language == "ja" or language in UNSPACED:
        return [BESIDE_UNSPACED.sub("", line) for line in lines]
    spellings = ChainMap(capitals, ENGLISH_CAPITALS) if language == "en" else capitals
    sentences = ([spellings.get(word, word) for word in _rejoined(line, language).split()] for line in lines)
    return [_joined(_capitalised(words), language) for words in sentences]


def _rejoined(line: str, language: str) -> str:
    """With one word for what splitting took apart: U.S., a.m., example.org/help, km/h."""

    def initials(found: re.Match[str]) -> str:
        joined = found[0].replace(" ", "")
        return joined if joined in LOWER_INITIALS or language != "en" else joined.upper()

    line = SPLIT_ADDRESS.sub(lambda found: found[0].replace(" ", ""), line)
    return SLASH.sub("/", INITIALS.sub(initials, line))


def _joined(words: list[str], language: str) -> str:
    """Each mark leans on the word to its left, on that to its right, or on both."""
    text = ""
    is_quoting = {"'": False, '"': False}
    wants_space = False
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        left = word in CLOSING or (word[0] == "'" and word[1:].isalpha())
        right = word in OPENING or (word in CURRENCIES and after[:1].isdigit())
        if word == "-":
            left = not after[:1].isdigit() or _takes_hyphen(before)  # otherwise it is a minus sign
            right = True
        elif word == "'" and language != "en" and (ELIDED.search(before) or after == "s"):  # l'homme, geht's
            left = right = True
        elif word == "'" and before.endswith("s") and not is_quoting["'"]:  # the boys' toys
            left = True
        elif word in QUOTES:
            kind = "'" if word in "‘‚'" else '"'
            left = is_quoting[kind]
            right = is_quoting[kind] = not left
        if language == "fr" and word in SPACED_IN_FRENCH:
            left = right = False
        text += f" {word}" if wants_space and not left else word
        wants_space = not right
    return text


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
