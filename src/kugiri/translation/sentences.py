"""From what a user passes in to tokens."""

import unicodedata
from collections.abc import Callable, Collection, Container, Iterable, Sequence
from dataclasses import replace
from functools import partial

from kugiri._core.progress import progress
from kugiri._core.text import broken_character, composed, folded, normal_form
from kugiri._core.tokenisers import UNSPACED, split_japanese, split_text
from kugiri._core.validation import as_list
from kugiri._core.words import ADDRESS, in_normal_form, lacks_spaces, origins
from kugiri.cache import NO_CACHE, Cache, check_cache
from kugiri.errors import KugiriError
from kugiri.translation.japanese import parsing
from kugiri.translation.japanese.bunsetsu import ROOT, Parse
from kugiri.translation.japanese.tagging import Source, Tag, phrases, scattered, with_tags
from kugiri.translation.settings import MAX_CHARACTERS, MAX_WORDS, TranslatorSettings

Japanese = str | Parse
PARSES_PER_STEP = 1024  # what an interruption can lose
SUDACHI_BYTES = 65_535  # the most that GiNZA's tokeniser takes, once it has applied NFKC
_NOTHING = Parse((), (), (), ())
PARTS_OF_SPEECH = set("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())
UNSPLIT = "has no spaces between its words. Leave out `tokenized`, and they will be found."


def tag_phrases(
    sentences: Iterable[Japanese],
    *,
    tags: Collection[str] = ("NP", "VP"),
    tokenized: bool = False,
    cache: Cache = NO_CACHE,
) -> list[list[str]]:
    """Each Japanese sentence's words, with the tags among them.

    For example::

        tag_phrases(["政治は国民の生活に深い関係を持っている。"])
        # 政治 は <NP> 国民 の 生活 </NP> に <VP> 深い 関係 を 持っ て いる </VP> 。
    """
    check_cache(cache)
    given = as_list(sentences)
    if tokenized:
        check_spaces(given, "The Japanese")
    found = sources(given, TranslatorSettings().but(tags=tags), tokenized, cache, "Sentence")
    return [_as_given(sentence, source.tokens) for sentence, source in zip(given, found, strict=True)]


def _as_given(sentence: Japanese, tokens: Sequence[str]) -> list[str]:
    """The tokens, which are in the normal form, with each word as wide as the sentence had it."""
    text = composed(sentence if isinstance(sentence, str) else " ".join(sentence.words))
    normal = normal_form(text)
    if normal == text:
        return list(tokens)
    stretches = origins(text, normal_form)
    written: list[str] = []
    end = 0
    for token in tokens:
        if isinstance(token, Tag):
            written.append(token)
            continue
        start = normal.index(token[0], end)
        end = start + len(token)
        written.append("_".join(text[stretches[start][0] : stretches[end - 1][1]].split()))
    return written


def check_spaces(sentences: Sequence[Japanese], what: str) -> None:
    """For text that is said to be split into words."""
    if lacks_spaces([sentence for sentence in sentences if isinstance(sentence, str)]):
        raise KugiriError(f"{what} {UNSPLIT}")


def sources(
    sentences: Sequence[Japanese], settings: TranslatorSettings, tokenized: bool, cache: Cache, what: str
) -> list[Source]:
    """`what` is how a message calls a sentence, before its number."""
    if settings.tags or settings.preorder:
        return [_marked(parse, settings) for parse in parsed(sentences, tokenized, cache, what)]
    return [Source(words) for words in words_of(sentences, settings.source, tokenized, what)]


def _marked(parse: Parse, settings: TranslatorSettings) -> Source:
    found = [phrase for phrase in phrases(parse, settings.phrases) if phrase.kind in settings.tags]
    if settings.random_tags:
        found = scattered(found, parse.words)
    return Source(with_tags(parse.words, found)) if settings.tags_are_tokens else Source(parse.words, found, parse.pos)


def words_of(sentences: Sequence[Japanese], language: str, tokenized: bool, what: str) -> list[list[str]]:
    """Raw text is cut into words and marks and, unless it is Japanese, put in lower case."""
    if language in UNSPACED and not tokenized:
        raise KugiriError(f'kugiri cannot find the words of "{language}". Split them, and set `tokenized`.')

    def words(sentence: Japanese) -> list[str]:
        if isinstance(sentence, Parse):
            return list(sentence.words)
        if tokenized:
            return sentence.split()
        return split_text(sentence if language == "ja" else folded(sentence), language)

    return _check_lengths(list(map(words, normalised(sentences, what))), what)


def normalised(sentences: Sequence[Japanese], what: str) -> list[Japanese]:
    """Checked, and in the normal form."""
    _check_texts([sentence if not isinstance(sentence, Parse) else "" for sentence in sentences], what)
    _check_parses(sentences, what)
    return [
        normal_form(s) if isinstance(s, str) else replace(s, words=tuple(in_normal_form(s.words))) for s in sentences
    ]


def respaced(text: str, cut: Callable[[str], list[str]]) -> str:
    """With spaces where `cut` ends a word. A web or mail address stays one word, so that it is copied whole."""
    words: list[str] = []
    done = 0
    for address in ADDRESS.finditer(text):
        words += [*cut(text[done : address.start()]), address[0]]
        done = address.end()
    return " ".join([*words, *cut(text[done:])])


def sources_to_translate(
    sentences: Sequence[Japanese],
    settings: TranslatorSettings,
    vocabulary: Container[str],
    tokenized: bool,
    cache: Cache,
    what: str,
) -> list[Source]:
    """As `sources`, for text in the normal form. What will be copied stays as written: addresses and unknown words."""
    if settings.source != "ja":
        cut = partial(_known_words, settings.source, vocabulary, tokenized)
        return sources([respaced(str(text), cut) for text in sentences], settings, True, cache, what)
    if not tokenized:
        sentences = [_with_whole_address(text, settings, what, at) for at, text in enumerate(sentences, start=1)]
    return sources(sentences, settings, tokenized, cache, what)


def _with_whole_address(text: Japanese, settings: TranslatorSettings, what: str, number: int) -> Japanese:
    """Raw text as it is, unless GiNZA would take an address in it apart."""
    if isinstance(text, Parse) or not ADDRESS.search(text):
        return text
    spaced = respaced(text, split_japanese)
    if not (settings.tags or settings.preorder):
        words = tuple(spaced.split())
        return Parse(words, ("X",) * len(words), (0,), (ROOT,))  # only its words are read, so no parser is loaded
    try:
        return parsed([spaced], True, NO_CACHE, what)[0]
    except BadSentence as error:
        raise BadSentence(what, number, error.fault) from None


def _known_words(language: str, vocabulary: Container[str], tokenized: bool, text: str) -> list[str]:
    words = []
    for piece in text.split():
        is_whole = tokenized or folded(piece) in vocabulary
        words += [piece] if is_whole else split_text(piece, language)
    return [folded(word) if word not in vocabulary and folded(word) in vocabulary else word for word in words]


def parsed(sentences: Sequence[Japanese], tokenized: bool, cache: Cache, what: str) -> list[Parse]:
    sentences = normalised(sentences, what)
    # What is too long is refused before the slow part. A short text cannot be, so it need not be split for that.
    suspects = [_NOTHING if isinstance(s, str) and len(s) <= MAX_WORDS else s for s in sentences]
    words_of(suspects, "ja", tokenized, what)
    texts = list(dict.fromkeys(sentence for sentence in sentences if isinstance(sentence, str)))
    parses: dict[str, Parse] = {}
    with progress(label="Parsing Japanese", total=len(texts), unit=" sentences") as bar:
        for first in range(0, len(texts), PARSES_PER_STEP):
            some = texts[first : first + PARSES_PER_STEP]
            parses.update(zip(some, cache.call(parsing.parse, some, tokenized, parsing.parser_version()), strict=True))
            bar.update(len(some))
    return [parses[sentence] if isinstance(sentence, str) else sentence for sentence in sentences]


class BadSentence(KugiriError):
    """Keeps the sentence's number apart, for a caller that knows its line in a file."""

    def __init__(self, what: str, number: int, fault: str) -> None:
        super().__init__(what, number, fault)
        self.what, self.number, self.fault = what, number, fault

    def __str__(self) -> str:
        return f"{self.what} {self.number} {self.fault}"


def _check_texts(texts: Sequence[object], what: str) -> None:
    for number, text in enumerate(texts, start=1):
        fault = _fault_in(text)
        if fault:
            raise BadSentence(what, number, fault)


def _fault_in(text: object) -> str:
    cure = "Split it into sentences, or remove it."
    if not isinstance(text, str):
        return (
            f"is a {type(text).__name__}, not text. "
            "Give a string; for words that are already split, join them with spaces and set `tokenized`."
        )
    if len(text) > MAX_CHARACTERS:
        return f"has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}. {cure}"
    if len(text) > MAX_WORDS:  # no character is spelt out in over 33 bytes, so a shorter text is safe
        size = len(unicodedata.normalize("NFKC", text).lower().encode(errors="replace"))
        if size > SUDACHI_BYTES:
            return f"has {size:,} bytes once its ligatures are spelt out, and the limit is {SUDACHI_BYTES:,}. {cure}"
    return broken_character(text)


def _check_parses(sentences: Sequence[Japanese], what: str) -> None:
    for number, parse in enumerate(sentences, start=1):
        if not isinstance(parse, Parse):
            continue
        text = " ".join(parse.words)
        if broken_character(text):
            raise BadSentence(what, number, broken_character(text))
        if text.split() != list(parse.words):
            raise BadSentence(what, number, "has an empty word, or one with a space in it. Join its parts with _.")
        if unknown := set(parse.pos) - PARTS_OF_SPEECH:
            raise BadSentence(
                what, number, f'has the part of speech "{min(unknown)}". Use those of Universal Dependencies.'
            )


def _check_lengths(sentences: list[list[str]], what: str) -> list[list[str]]:
    for number, words in enumerate(sentences, start=1):
        if len(words) > MAX_WORDS:
            raise BadSentence(
                what,
                number,
                f"has {len(words)} words, and the limit is {MAX_WORDS}. Split it into sentences, or remove it.",
            )
    return sentences
