"""A rough parse from the marked noun phrases alone, for a sentence that spaCy has not read.

It knows one clause: a subject, a verb, an object and prepositional phrases. What it does not know is a "dep", which
stays where it is.
"""

from kugiri.paraphrase import english
from kugiri.paraphrase.parsing import EnglishParse
from kugiri.paraphrase.sentences import Chunked

_AUXILIARIES = english.BE | english.HAVE | english.DO | english.MODALS


def shallow_parse(sentence: Chunked) -> EnglishParse:
    words = sentence.words
    outside = sentence.outside
    verbs = [at for at in outside if words[at] not in english.CLOSED and "VERB" in english.word_classes(words[at])]
    auxiliaries = [at for at in outside if words[at] in _AUXILIARIES]
    first = min(verbs + auxiliaries, default=len(words))
    root = first
    while root in auxiliaries and root + 1 in verbs + auxiliaries:
        root += 1

    heads = [root] * len(words)
    relations = ["dep"] * len(words)
    tags = ["NNP" if at in sentence.names else "XX" if at in outside else "NN" for at in range(len(words))]
    if root < len(words):
        relations[first : root + 1] = ["aux"] * (root - first) + ["ROOT"]
        tags[first : root + 1] = [_verb_tag(word) for word in words[first : root + 1]]
        if root > first and english.is_participle(words[root]):
            tags[root] = "VBN"
            relations[root - 1] = "auxpass" if words[root - 1] in english.BE else "aux"
    is_passive = "auxpass" in relations

    last_noun = None
    for start, stop in sentence.spans:
        noun = stop - 1
        heads[start:noun] = [noun] * (noun - start)
        relations[start:noun] = ["det" if word in english.ARTICLES else "amod" for word in words[start:noun]]
        if start < noun and tags[start] == "NN":
            tags[start] = "DT"
        if words[noun] in english.PRONOUNS:
            tags[noun] = "PRP"
        elif tags[noun] == "NN" and english.lemma(words[noun]) != words[noun]:
            tags[noun] = "NNS"
        link = words[start - 1] if start - 1 in outside else ""
        if link in english.PREPOSITIONS or link == "and":
            heads[noun] = start - 1
            relations[noun] = "pobj"
            relations[start - 1] = "agent" if link == "by" and is_passive else "prep"
            if last_noun is not None and (link in ("of", "and") or start < root):
                relations[start - 1] = "conj" if link == "and" else "prep"
                heads[start - 1] = last_noun
        elif stop <= first and not any(relation.startswith("nsubj") for relation in relations):
            relations[noun] = "nsubjpass" if is_passive else "nsubj"
        elif start == root + 1:
            relations[noun] = "attr" if words[root] in english.BE else "dobj"
        last_noun = noun
    for at in outside:
        if words[at] == ",":
            relations[at] = "punct"
    return EnglishParse(sentence.tokens, sentence.spans, words, tuple(tags), tuple(heads), tuple(relations))


def _verb_tag(word: str) -> str:
    if word in ("was", "were"):
        return "VBD"
    return next((tag for tag in ("VBG", "VBZ", "VBD") if english.inflected(english.base(word), tag) == word), "VBP")
