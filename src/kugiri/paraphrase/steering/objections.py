"""Why a plan is not tried: the changes of meaning and the clumsy orders that the guard's models do not see."""

from itertools import combinations, pairwise

from kugiri.paraphrase import english
from kugiri.paraphrase.sentences import Span
from kugiri.paraphrase.steering.trees import Proposal, Tree

_WITHIN_A_CLAUSE = {"passive", "active", "recipient", "possessive", "apposed"}
_KEEP_A_PRONOUN_CLEAR = {"passive", "active", "recipient"}  # "him" cannot be its own verb's subject
_DEMOTE_A_SUBJECT = {"passive", "converse", "filled", "caused", "contents", "located", "scene", "turned"}
_QUANTIFIERS = english.SCOPED | {"any", "each", "few", "most", "anyone", "anything", "everyone", "everything"}
_POINTERS = english.POINTING_BACK - {"this", "these", "those"}
_OF_PEOPLE = {"he", "him", "his", "she", "her"}
_ONE_REFERENT = ({"he", "him", "his"}, {"she", "her"}, {"they", "them", "their"}, {"it", "its"})


def objection(tree: Tree, proposal: Proposal) -> str:
    """Empty if there is none."""
    spans, texts = tree.sentence.spans, tree.sentence.phrase_texts
    has_another = any(mark in (".", "?", "!") and word.isalpha() for mark, word in pairwise(tree.words))
    if has_another and proposal.name not in _WITHIN_A_CLAUSE:
        return "A phrase could move from one of its sentences into another. Give one sentence at a time."
    for moved, passed in combinations(proposal.order, 2):
        if moved < passed:
            continue
        if found := _QUANTIFIERS.intersection(tree.words[slice(*spans[moved])] + tree.words[slice(*spans[passed])]):
            return f'It has "{min(found)}", whose reach a new order could change.'
        if tree.is_pronoun(spans[passed]):
            if proposal.name in _DEMOTE_A_SUBJECT:
                return f'A new order would move the pronoun "{texts[passed]}" to the end, which reads badly.'
        elif _may_point_back(tree, spans[moved], spans[passed], proposal.name):
            return f'A new order would put "{texts[moved]}" ahead of "{texts[passed]}", which it may point back to.'
    return ""


def _may_point_back(tree: Tree, phrase: Span, passed: Span, construction: str) -> bool:
    pointers = _POINTERS.intersection(tree.words[slice(*phrase)])
    if construction in _KEEP_A_PRONOUN_CLEAR and tree.parse.relations[phrase[0]] == "dobj":
        pointers -= english.PRONOUNS
    if _is_a_thing(tree, passed):
        pointers -= _OF_PEOPLE
    # "She stayed at home because she was ill": whoever she is, she was named before this sentence.
    opening = tree.words[tree.sentence.spans[0][0]]
    return bool(pointers.difference(*(forms for forms in _ONE_REFERENT if opening in forms)))


def _is_a_thing(tree: Tree, phrase: Span) -> bool:
    """A time or a place, as far as the parse shows: no name, no person, and only a preposition's noun."""
    words, tags = tree.words[slice(*phrase)], tree.parse.tags[slice(*phrase)]
    is_person = "NNP" in tags or "POS" in tags or not english.PEOPLE.isdisjoint(map(english.lemma, words))
    return tree.parse.relations[phrase[1] - 1] == "pobj" and not is_person
