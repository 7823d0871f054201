"""The paper's third step: a phrase's head is replaced by a synonym."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from pydantic import TypeAdapter, ValidationError

from kugiri._core.text import composed, folded
from kugiri.errors import KugiriError
from kugiri.paraphrase import english
from kugiri.paraphrase.reordering.trees import Tree
from kugiri.paraphrase.sentences import Chunked

Thesaurus = Mapping[str, Sequence[str]]  # a noun in the singular, and its synonyms with the best first


def count_nouns(sentences: Iterable[Chunked]) -> Counter[str]:
    """How often each noun, in the singular, heads a phrase."""
    return Counter(english.lemma(phrase[-1]) for sentence in sentences for phrase in sentence.phrases)


def wordnet_synonyms(wordnet: Any, counts: Mapping[str, int], min_count: int) -> dict[str, list[str]]:
    """Pair the nouns whose commonest sense is the same, the commoner first. `wordnet` is NLTK's reader.

    So "sofa" gets "couch", and "bicycle" does not get "bike", which is first of all a motorcycle.
    """
    sharing: dict[str, list[str]] = {}
    for noun, count in Counter(counts).most_common():
        senses = wordnet.synsets(noun, "n") if noun.isalpha() and count >= min_count else []
        if senses and noun in senses[0].lemma_names():  # NLTK also finds a word by stripping its endings
            sharing.setdefault(senses[0].name(), []).append(noun)
    return {noun: [n for n in group if n != noun] for group in sharing.values() if len(group) > 1 for noun in group}


def checked(thesaurus: Thesaurus | None) -> Thesaurus:
    try:
        entries = TypeAdapter(dict[str, list[str]]).validate_python(thesaurus or {})
    except ValidationError:
        raise KugiriError('A thesaurus gives each noun a list of synonyms, as in {"sofa": ["couch"]}.') from None
    return {folded(noun): list(map(composed, synonyms)) for noun, synonyms in entries.items()}


def with_synonyms(sentence: Chunked, text: str, thesaurus: Thesaurus, accepts: Callable[[str, str], bool]) -> str:
    """The sentence's rewrite, with each head replaced by its first synonym that is accepted.

    A name stays, and so does a word in a quotation or in any other stretch that is never cut.
    """
    if not thesaurus:
        return text
    cuts = Tree(sentence).cuts
    for _, stop in sentence.spans:
        if stop - 1 in sentence.names or not {stop - 1, stop} <= cuts:
            continue
        word = sentence.words[stop - 1]
        noun = english.lemma(word)
        # A word that stands twice, or with a mark against it, may be quoted or no head.
        places = list(
            re.finditer(rf"(?i)(?<!\S)(an? )?{re.escape(sentence.tokens[stop - 1].strip())}(?=[ ,.?!]|$)", text)
        )
        for synonym in thesaurus.get(noun, ()) if len(places) == 1 else ():
            new = synonym if noun == word else english.inflected(synonym, "NNS")
            new = f"{english.indefinite(new)} {new}" if places[0][1] else new
            new = new[0].upper() + new[1:] if places[0][0][0].isupper() else new
            replaced = text[: places[0].start()] + new + text[places[0].end() :]
            if accepts(text, replaced):
                text = replaced
                break
    return text
