"""How an output differs from its input: whether its noun phrases come in a new order, and what joins them.

It reads the finished text, so every system is measured alike and none is taken at its word.
"""

import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence

from kugiri.paraphrase import Chunked, english

VOICE = "voice"
VERB = "verb"
PREPOSITION = "preposition"
MOVED = "moved"
OTHER = "other"
SAME_ORDER = "same order"
RESTRUCTURED = (VOICE, VERB, PREPOSITION)
KINDS = (*RESTRUCTURED, MOVED, OTHER)

Words = Sequence[str]


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def known_verbs(sentences: Iterable[Chunked]) -> frozenset[str]:
    """The -ing forms that stand outside the noun phrases. They tell a new verb from a new adverb or adjective."""
    outside = {sentence.tokens[at].strip().lower() for sentence in sentences for at in sentence.outside}
    return frozenset(word for word in outside if english.is_ing(word) and word not in english.CLOSED)


def kind_of_change(sentence: Chunked, output: str, verbs: Container[str]) -> str:
    """The first kind that applies, in the order of `KINDS`; or SAME_ORDER."""
    phrases = [words for words in map(words_of, sentence.phrase_texts) if words]
    heads = {english.lemma(words[-1]) for words in phrases} - english.RELATIVES
    before = words_of(sentence.text)
    after = words_of(output)

    def heads_among(words: Words) -> list[str]:
        return [noun for noun in map(english.lemma, words) if noun in heads]

    if not _is_new_order(heads_among(before), heads_among(after)):
        return SAME_ORDER

    starts = {words[0] for words in phrases} | english.ARTICLES | english.PRONOUNS | english.SUBJECT_CASE.keys()
    starts -= english.RELATIVES
    active, passive = _voices(before, starts)
    now_active, now_passive = _voices(after, starts)
    if (active - passive) & now_passive or (passive - active) & now_active:
        return VOICE
    new = Counter(after) - Counter(before)
    nouns = [at for at, word in enumerate(after) if english.lemma(word) in heads or word in english.PRONOUNS]
    own_verbs = {english.ing(word) for word in before}
    for at in range(nouns[0] + 1, nouns[-1]):
        if after[at] in new and _is_main_verb(after, at, verbs) and english.ing(after[at]) not in own_verbs:
            return VERB
    if any(
        after[at] in english.PREPOSITIONS and after[at] in new and after[at + 1] in starts for at in range(nouns[-1])
    ):
        return PREPOSITION
    return MOVED if _moves_a_prepositional_phrase(phrases, before, after) else OTHER


def holds_phrases(text: str, phrases: Sequence[str], order: Sequence[int]) -> bool:
    """Whether `text` has each phrase once, in `order`. It reads the finished text, and shares no code with the search.

    A phrase may also stand inside a longer one, as "a dog" does in "a dog house".
    """
    if sorted(order) != list(range(len(phrases))):
        return False
    patterns = [rf"(?<!\w){re.escape(phrase.lower())}(?!\w)" for phrase in phrases]
    in_order = re.search(".*?".join(patterns[at] for at in order), text.lower())
    whole_list = "\n".join(phrases).lower()
    return bool(in_order) and all(len(re.findall(p, text.lower())) == len(re.findall(p, whole_list)) for p in patterns)


def _is_new_order(before: Words, after: Words) -> bool:
    """Whether the heads that both have cannot all be paired without crossing. One that is added or lost is ignored."""
    longest = [0] * (len(after) + 1)
    for head in before:
        above = longest[:]
        for at, other in enumerate(after, 1):
            longest[at] = above[at - 1] + 1 if head == other else max(above[at], longest[at - 1])
    return longest[-1] < (Counter(before) & Counter(after)).total()


def _voices(words: Words, starts: Container[str]) -> tuple[set[str], set[str]]:
    """The verbs that have an object, and the past participles that have none."""
    active = set()
    passive = set()
    for at, word in enumerate(words):
        following = [other for other in words[at + 1 : at + 3] if other not in english.PARTICLES][:1]
        if word in english.CLOSED or word in starts:
            continue
        if following and following[0] in starts:
            active.add(english.ing(word))
        elif english.is_past(word) and word == english.participle(english.ing(word)):
            passive.add(english.ing(word))
    return active, passive


def _is_main_verb(words: Words, at: int, verbs: Container[str]) -> bool:
    word = words[at]
    following = words[at + 1]
    if word in english.HAVE or english.ing(word) in ("getting", "doing"):
        return not (following in ("been", "not") or english.is_past(following))
    return word not in english.CLOSED and english.ing(word) in verbs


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
