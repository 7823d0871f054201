"""The judges' check of roles, which NLI models are weak at. It reads spaCy's dependencies."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from kugiri.paraphrase.parsing import EnglishParse

_SYMMETRIC = {"near", "by", "beside", "alongside", "to", "with", "and", "opposite", "against"}

Triple = tuple[str, str, str]


def reverses_a_role(given: EnglishParse, output: EnglishParse) -> bool:
    """Whether two nouns have changed places around one verb or preposition: "a horse rides a man"."""
    before = set(_triples(given))
    after = set(_triples(output))
    return any((second, link, first) in before for first, link, second in after - before)


def exchanges_words(given: EnglishParse, output: EnglishParse) -> bool:
    """Whether each of two words is now said of what the other was: "a red cup on a blue tray", and the reverse."""
    before = _attachments(given)
    after = _attachments(output)
    moved = [word for word in before if before[word] != after.get(word, before[word])]
    return any((before[a], before[b]) == (after[b], after[a]) for a, b in combinations(moved, 2))


def _attachments(parse: EnglishParse) -> dict[str, tuple[str, str]]:
    """For each content word that occurs once, the word that it is said of, and the preposition between them."""
    _, _, lemmas, tags, heads, relations = parse
    found = {}
    times = Counter(lemmas)
    for at, lemma in enumerate(lemmas):
        if times[lemma] == 1 and tags[at][:2] in ("NN", "JJ", "RB", "VB", "CD"):
            while relations[at] == "conj":  # conjuncts may change places
                at = heads[at]
            head = heads[at]
            found[lemma] = (lemmas[heads[head]], lemmas[head]) if relations[at] == "pobj" else (lemmas[head], "")
    return found


def _triples(parse: EnglishParse) -> Iterator[Triple]:
    """(agent, verb, patient) in either voice, and (noun, preposition, noun)."""
    _, _, lemmas, _, heads, relations = parse
    for at, relation in enumerate(relations):
        head = heads[at]
        if relation not in ("dobj", "pobj"):
            continue
        subject = _subject(parse, head if relation == "dobj" else heads[head])
        if subject is None:
            continue
        if relation == "pobj" and relations[head] == "agent":
            yield lemmas[at], lemmas[heads[head]], lemmas[subject]
        elif relation == "dobj" or lemmas[head] not in _SYMMETRIC:
            yield lemmas[subject], lemmas[head], lemmas[at]


def _subject(parse: EnglishParse, at: int) -> int | None:
    """The noun that a word is said of. A noun stands for itself."""
    while not parse.tags[at].startswith("NN"):
        subjects = [k for k, head in enumerate(parse.heads) if head == at and parse.relations[k].startswith("nsubj")]
        if subjects and parse.relations[at] != "relcl":
            return subjects[0]
        if parse.heads[at] == at:
            return None
        at = parse.heads[at]
    return at
