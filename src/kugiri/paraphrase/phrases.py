"""From what a user gives to sentences with their noun phrases marked."""

from collections.abc import Iterable
from dataclasses import replace

from kugiri._core.text import broken_character, composed
from kugiri._core.validation import as_list
from kugiri.cache import NO_CACHE, Cache, check_cache
from kugiri.errors import KugiriError
from kugiri.paraphrase.parsing import EnglishParse, parse, parser_version
from kugiri.paraphrase.sentences import Chunked
from kugiri.paraphrase.settings import MAX_CHARACTERS

Sentence = str | Chunked


def find_phrases(sentences: Iterable[Sentence], cache: Cache = NO_CACHE) -> list[Chunked]:
    """Mark each sentence's noun phrases with spaCy. Sentences that are already marked pass through without it."""
    check_cache(cache)
    given = as_list(sentences)
    for at, sentence in enumerate(given, 1):
        if fault_in(sentence):
            raise KugiriError(f"Sentence {at} ({text_of(sentence)[:40]!r}) {fault_in(sentence)}")
    raw = [composed(sentence) for sentence in given if isinstance(sentence, str)]
    parsed = map(chunked, cache.call(parse, raw, parser_version()) if raw else ())
    return [next(parsed) if isinstance(sentence, str) else sentence for sentence in given]


def chunked(parsed: EnglishParse) -> Chunked:
    names = (at for at, tag in enumerate(parsed.tags) if tag[:3] == "NNP")
    return replace(Chunked.build(parsed.tokens, parsed.chunks, names), parse=parsed)


def text_of(sentence: Sentence) -> str:
    if not isinstance(sentence, Sentence):
        raise KugiriError(f"A sentence must be text, and one is {sentence!r:.40}. Remove it, or join its words.")
    return sentence if isinstance(sentence, str) else sentence.text


def fault_in(sentence: Sentence) -> str:
    """Why no method can read it, to follow its name in a message. Otherwise empty."""
    text = text_of(sentence)
    if len(text.strip()) > MAX_CHARACTERS:
        return f"is over {MAX_CHARACTERS} characters long. Give one sentence at a time."
    return broken_character(text)
