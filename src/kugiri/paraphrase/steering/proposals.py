"""The orders worth trying, read off the parse. Each moves whole constituents, and leaves a gap where a link changes.

A sentence of seven phrases has 5,039 new orders, and a handful that English can join.
"""

from collections.abc import Callable, Iterator
from itertools import combinations, pairwise

from kugiri.paraphrase import english
from kugiri.paraphrase.steering import moving, relinking
from kugiri.paraphrase.steering.predicates import Predicate, predicates
from kugiri.paraphrase.steering.trees import Parts, Proposal, Tree

OF_A_VERB: dict[str, Callable[[Tree, Predicate], Iterator[Parts]]] = {
    "passive": relinking.passive,
    "active": relinking.active,
    "recipient": relinking.recipient,
    "source": relinking.source,
    "contents": relinking.contents,
    "scene": relinking.scene,
    "located": relinking.located,
    "reported": moving.reported,
    "equated": moving.equated,
    "fronted": moving.fronted,
    "beside subject": moving.beside_subject,
}
OF_A_SENTENCE: dict[str, Callable[[Tree], Iterator[Parts]]] = {"turned": relinking.turned, "deferred": moving.deferred}
NEW_LINKS = {name for name, build in (OF_A_VERB | OF_A_SENTENCE).items() if build.__module__ == relinking.__name__}
_LOCAL = ("passive", "active", "recipient", "fronted")
_QUANTIFIERS = english.SCOPED | {"any", "each", "few", "anyone", "anything"}


def proposals(tree: Tree) -> list[Proposal]:
    """Every construction's plans that have a new order."""
    verbs = predicates(tree)
    built = [(name, parts) for name, build in OF_A_VERB.items() for verb in verbs for parts in build(tree, verb)]
    built += [(name, parts) for name, build in OF_A_SENTENCE.items() for parts in build(tree)]
    found = (tree.proposal(name, parts, recase=name in NEW_LINKS) for name, parts in built)
    return list(dict.fromkeys(each for each in found if each and list(each.order) != sorted(each.order)))


def is_unwise(tree: Tree, proposal: Proposal) -> bool:
    """Whether a phrase would pass one that it points back to, or a quantifier; or a pronoun would end up last."""
    spans = tree.sentence.spans
    has_another = any(mark in (".", "?", "!") and word.isalpha() for mark, word in pairwise(tree.words))
    if has_another and proposal.name not in _LOCAL:
        return True  # it could move a phrase from one sentence of the line into another
    for early, late in combinations(proposal.order, 2):
        if early < late:
            continue
        moved, passed = (set(tree.words[slice(*spans[at])]) for at in (early, late))
        if _QUANTIFIERS & (moved | passed):
            return True
        if proposal.name in NEW_LINKS if tree.is_pronoun(spans[late]) else english.POINTING_BACK & moved:
            return True
    return False
