"""The constructions that move a phrase or a clause, and keep its link."""

import re
from collections.abc import Iterator

from kugiri.paraphrase import english
from kugiri.paraphrase.sentences import Span
from kugiri.paraphrase.steering import joints
from kugiri.paraphrase.steering.plans import Gap
from kugiri.paraphrase.steering.predicates import Predicate, report_of
from kugiri.paraphrase.steering.trees import Parts, Tree

_SCENES = set("in on at during after before since near next inside outside under behind throughout despite".split())
_TIMES = set(
    "january february march april may june july august september october november december monday tuesday wednesday "
    "thursday friday saturday sunday morning afternoon evening night weekend spring summer autumn winter".split()
)
_STANDING = {"sitting", "standing", "lying", "resting", "hanging", "being"}
_CLAUSES = set("because although though when while if after before since unless once as until whenever".split())


def reported(tree: Tree, verb: Predicate) -> Iterator[Parts]:
    """Police said the road was shut: the road was shut, police said."""
    if report := report_of(tree, verb):
        saying = (verb.subject[0], verb.head + 1)
        yield (report, ",", saying) if report[0] > verb.head else (saying, "that", report)


def equated(tree: Tree, verb: Predicate) -> Iterator[Parts]:
    """Lima is the capital of Peru: the capital of Peru … Lima."""
    other = tree.child(verb.head, "attr")
    if other is not None and verb.action == "being" and not verb.helpers and not tree.is_pronoun(verb.subject):
        span = tree.span(other)
        if span == (verb.head + 1, tree.size) and tree.words[span[0]] == "the" and "," not in tree.words[span[0] :]:
            yield (verb.before, span, Gap((), closers=joints.be(verb)), verb.subject)


def fronted(tree: Tree, verb: Predicate) -> Iterator[Parts]:
    """A man flying a kite on the beach: on the beach, a man … a kite."""
    if not verb.is_main or verb.subject[0] or verb.is_question:
        return
    for start, stop in _closing_adjuncts(tree, verb.head):
        end = start - (tree.words[start - 1] == ",")
        is_place = tree.words[start] in _SCENES and not _is_time(tree, (start, stop))
        if is_place and (verb.action in english.COMPLETED or stop < tree.size):
            continue
        if is_place and end == verb.head + 1:
            stands = verb.action in _STANDING and verb.is_simple and not verb.is_passive
            if stands and not tree.is_pronoun(verb.subject):  # "on a hill stands a tower"
                yield ((start, stop), joints.inverted(tree, verb), verb.subject)
        elif verb.is_finite:
            yield ((start, stop), ",", (0, end), (stop, tree.size))
        elif verb.is_simple and not verb.helpers and stop == tree.size:
            yield ((start, stop), ",", verb.subject, joints.with_tense(tree, verb), (verb.head + 1, end))


def _is_time(tree: Tree, span: Span) -> bool:
    words = tree.words[slice(*span)]
    is_date = len(words) <= 6 and any(word in _TIMES or re.fullmatch(r"[12]\d{3}s?", word) for word in words)
    return is_date or words[0] in ("during", "after", "before", "since")


def beside_subject(tree: Tree, verb: Predicate) -> Iterator[Parts]:
    """A man flying a kite on the beach: a man on the beach flying a kite."""
    if (
        verb.is_main
        and not verb.is_finite
        and verb.action not in english.COMPLETED
        and tree.children(verb.head, "dobj")
    ):
        for start, stop in _closing_adjuncts(tree, verb.head):
            if tree.words[start] in english.PLACES and stop == tree.size:
                yield ((0, verb.subject[1]), (start, stop), (verb.subject[1], start))


def _closing_adjuncts(tree: Tree, head: int) -> Iterator[Span]:
    """The places, times and clauses that end the clause. The parser may have hung a place on the noun before it."""
    for child in tree.children(head, "prep", "advmod", "advcl", "dobj", "pobj", "agent"):
        start, stop = tree.span(child)
        relation = tree.parse.relations[child]
        if (
            start <= head
            or tree.text((stop, stop + 1)) not in ("", ",", "and", "but")
            or tree.words[child] in ("of", "with")
        ):
            continue
        if relation not in ("dobj", "pobj") and tree.words[start] in (_CLAUSES if relation == "advcl" else _SCENES):
            yield start, stop
        elif relation != "advcl" and "," not in tree.words:
            yield from _closing_adjuncts(tree, child)


def deferred(tree: Tree) -> Iterator[Parts]:
    """After the storm, the town was quiet: the town was quiet after the storm."""
    root = tree.having("ROOT")[0]
    for head in tree.children(root, "prep", "advcl")[:1]:
        start, stop = tree.span(head)
        if start == 0 and stop <= root and tree.words[0] in _SCENES | _CLAUSES | {"for", "according"}:
            comma = tree.words[0] in ("although", "though", "despite", "according", "while")
            rest = (stop + (tree.words[stop] == ","), tree.size)
            # After a second clause, it would be read as that clause's.
            if comma or not {",", "that", "which", "who", "and", "but"} & set(tree.words[root:]):
                yield (rest, *[","] * comma, (0, stop - (tree.words[stop - 1] == ",")))
