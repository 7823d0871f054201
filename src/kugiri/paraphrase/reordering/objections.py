"""The changes of meaning that a new order can make, and that a language model does not see."""

from itertools import combinations

from kugiri.paraphrase import english
from kugiri.paraphrase.reordering.drafts import Draft

_OUT_OF_REACH = {"if", "unless", "although", "though", "despite"}  # of a negation in their clause


def objection(draft: Draft) -> str:
    """Why the input's stretches cannot stand in the draft's order. Empty if they can."""
    tree = draft.tree
    opening = [part.spans[0] for part in draft.layout.adjuncts if part.may_open]
    for ahead, passed in combinations(draft.spans, 2):
        if ahead < passed:
            continue
        moved = set(tree.words[slice(*ahead)])
        scoped = english.SCOPED & {*moved, *tree.words[slice(*passed)]}
        settings = [
            span for span in (ahead, passed) if span in opening and english.SCOPED.isdisjoint(tree.words[slice(*span)])
        ]
        if scoped and not any(tree.is_a_time(span) or tree.words[span[0]] in _OUT_OF_REACH for span in settings):
            return f'It has "{min(scoped)}", whose reach a new order could change.'
        if ahead in opening:  # "in her youth, Ann ..." is plain enough
            moved -= {"he", "she", "his", "her"}
        if draft.layout.rule == "passive" and ahead[1] - ahead[0] == 1:  # "him" cannot be its own verb's subject
            moved -= english.PRONOUNS
        nouns = [at for at in range(*passed) if tree.tags[at][:2] == "NN"]
        if passed in opening and tree.is_a_time(passed):  # "during the war" names nobody
            nouns = [at for at in nouns if tree.relations[at] not in ("pobj", "npadvmod", "compound")]
        for pointers in english.POINTERS:
            # In "she left because she was ill", whoever she is was named before this sentence.
            if nouns and moved & pointers and tree.words[0] not in pointers:
                return f'A new order would put "{min(moved & pointers)}" ahead of what it may point back to.'
    return ""
