"""The paper's third step: a phrase's head is replaced by a synonym."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pydantic import TypeAdapter, ValidationError

from kugiri._core.text import composed, folded
from kugiri.errors import KugiriError
from kugiri.paraphrase import english
from kugiri.paraphrase.rewriting.units import Unit
from kugiri.paraphrase.sent2vec import Sent2Vec
from kugiri.paraphrase.sentences import Chunked

Thesaurus = Mapping[str, Sequence[str]]  # a noun in the singular, and its synonyms with the best first


def wordnet_synonyms(wordnet: Any, nouns: Iterable[str]) -> dict[str, list[str]]:
    """Pair the nouns whose commonest sense is the same. `wordnet` is NLTK's reader.

    So "sofa" gets "couch", and "bicycle" does not get "bike", which is first of all a motorcycle.
    """
    senses = {noun: found[0].name() for noun in nouns if noun.isalpha() and (found := wordnet.synsets(noun, "n"))}
    sharing: dict[str, list[str]] = {}
    for noun, sense in senses.items():
        if noun in wordnet.synset(sense).lemma_names():  # NLTK also finds a word by stripping its endings
            sharing.setdefault(sense, []).append(noun)
    return {noun: [n for n in group if n != noun] for group in sharing.values() if len(group) > 1 for noun in group}


def checked(thesaurus: Thesaurus | None) -> Thesaurus:
    try:
        entries = TypeAdapter(dict[str, list[str]]).validate_python(thesaurus or {})
    except ValidationError:
        raise KugiriError('A thesaurus gives each noun a list of synonyms, as in {"sofa": ["couch"]}.') from None
    return {folded(noun): list(map(composed, synonyms)) for noun, synonyms in entries.items()}


def replaced(unit: Unit, sentence: Chunked, thesaurus: Thesaurus, ranker: Sent2Vec) -> Unit:
    """The phrase with a new head, if the training text has that head after the same word. So "a hot dog" stays one."""
    span = unit.pieces[-1]
    if not unit.is_noun or isinstance(span, str) or span[1] - 1 in sentence.names:
        return unit
    *before, last = unit.words
    for synonym in thesaurus.get(unit.head, ()):
        head = synonym if unit.head == last else english.plural(synonym)
        if before in (["a"], ["an"]):
            words = (english.indefinite(head), head)
            new = Unit(words, words, unit.phrase)
        else:
            kept = [(span[0], span[1] - 1)] * (span[1] - span[0] > 1)
            new = Unit((*before, head), (*unit.pieces[:-1], *kept, head), unit.phrase)
        if ranker.knows(new.words[-2:]):
            return new
    return unit
