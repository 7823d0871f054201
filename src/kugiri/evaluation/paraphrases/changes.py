"""How an output differs from its input: whether its words come in a new order, and what joins them.

It reads the finished text, so every system is measured alike and none is taken at its word.
"""

import re
from collections import Counter
from collections.abc import Container, Sequence

from kugiri.paraphrase import Chunked, english

VOICE = "voice"
REWORDED = "reworded"
MOVED = "moved"
OTHER = "other"
SAME_ORDER = "same order"
# A new article or auxiliary is no new wording.
_SLIGHT = english.ARTICLES | english.BE | english.RELATIVES | {"there"}

Words = Sequence[str]


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def is_reworded(given: str, output: str) -> bool:
    """Whether it does more than move words."""
    before, after = (sorted(english.stem(w) for w in words_of(text) if w not in _SLIGHT) for text in (given, output))
    return before != after


def kind_of_change(sentence: Chunked, output: str) -> str:
    """The first that applies, of SAME_ORDER, VOICE, REWORDED, MOVED (a prepositional phrase) and OTHER."""
    phrases = [words for words in map(words_of, sentence.phrase_texts) if words]
    before = words_of(sentence.text)
    after = words_of(output)
    if not _is_new_order(*([english.stem(w) for w in words if w not in english.CLOSED] for words in (before, after))):
        return SAME_ORDER

    starts = ({words[0] for words in phrases} | english.ARTICLES | english.PRONOUNS) - english.RELATIVES
    active, passive = _voices(before, starts)
    now_active, now_passive = _voices(after, starts)
    if (active - passive) & now_passive or (passive - active) & now_active:
        return VOICE
    if is_reworded(sentence.text, output):
        return REWORDED
    return MOVED if _moves_a_prepositional_phrase(phrases, before, after) else OTHER


def _is_new_order(before: Words, after: Words) -> bool:
    """Whether the words that both have cannot all be paired without crossing. One that is added or lost is ignored."""
    longest = [0] * (len(after) + 1)
    for word in before:
        above = longest[:]
        for at, other in enumerate(after, 1):
            longest[at] = above[at - 1] + 1 if word == other else max(above[at], longest[at - 1])
    return longest[-1] < (Counter(before) & Counter(after)).total()


def _voices(words: Words, starts: Container[str]) -> tuple[set[str], set[str]]:
    """The verbs that have an object, and the past participles that have none."""
    active = set()
    passive = set()
    for at, word in enumerate(words):
        if word in english.CLOSED or word in starts:
            continue
        following = [other for other in words[at + 1 : at + 3] if other not in english.PARTICLES][:1]
        if following and following[0] in starts:
            active.add(english.base(word))
        elif english.is_participle(word):
            passive.add(english.base(word))
    return active, passive


def _moves_a_prepositional_phrase(phrases: Sequence[Words], before: Words, after: Words) -> bool:
    """Whether every phrase keeps its preposition, or its lack of one, and one that has one has passed another."""
    old_places = [_find(phrase, before) for phrase in phrases]
    new_places = [_find(phrase, after) for phrase in phrases]
    if -1 in old_places + new_places:
        return False
    old = [_preposition_before(at, before) for at in old_places]
    new = [_preposition_before(at, after) for at in new_places]
    pairs = list(zip(old_places, new_places, strict=True))
    passed = (any((a < was) != (b < now) for a, b in pairs) for was, now in pairs)
    return old == new and any(preposition and has for preposition, has in zip(old, passed, strict=True))


def _preposition_before(at: int, words: Words) -> str:
    return words[at - 1] if at and words[at - 1] in english.PREPOSITIONS else ""


def _find(phrase: Words, words: Words) -> int:
    return next(
        (at for at, word in enumerate(words) if word == phrase[0] and words[at : at + len(phrase)] == phrase), -1
    )
