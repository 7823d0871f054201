"""The constructions that move a time, a reason, a clause or a place to the other end of its sentence."""

import re
from collections.abc import Iterator

from kugiri.paraphrase import english
from kugiri.paraphrase.sentences import Span
from kugiri.paraphrase.steering import gap_words
from kugiri.paraphrase.steering.predicates import Predicate
from kugiri.paraphrase.steering.trees import Parts, Tree

_PLACES = set("in on at near next inside outside under behind beside throughout".split())
_SCENES = (english.SCENERY | english.SETTINGS) - {"air", "motion"} | set(
    "woods grass snow sand water ocean sea sky storm".split()
)
_ALWAYS_TIMES = {"during", "after", "before", "since", "following"}
_SOMETIMES_TIMES = set("in on at by for over until throughout within".split())
_REASONS = {"because", "due", "despite", "according", "thanks", "owing"}
_CLAUSES = set("because although though when while if after before since unless once as until whenever".split())
_ASIDES = {"although", "though", "despite", "according", "while"}  # these take a comma at either end
_UNDER_NEGATION = set("because due for until since as before when".split())  # "he did not leave because it rained"
_LEANING = set(
    "than early late only just even soon shortly long right from and or".split()
)  # on the phrase that follows
_TIMES = set(
    "january february march april may june july august september october november december monday tuesday wednesday "
    "thursday friday saturday sunday morning afternoon evening night weekend spring summer autumn winter noon midnight "
    "dawn dusk hour day week month year decade century".split()
)
_STANDING = {"sitting", "standing", "lying", "resting", "hanging", "being"}
_POSES = {"sitting", "standing", "lying", "laying", "kneeling", "walking", "running", "riding"}
_INDEFINITE = {"a", "an", "some", "several", "many"}


def fronted(tree: Tree, verb: Predicate) -> Iterator[Parts]:
    """Profits fell because of the strike: because of the strike, profits fell."""
    for span in _closing_adjuncts(tree, verb):
        if not _is_place(tree, span) and not _is_under_negation(tree, verb.head, span):
            yield from _opening_with(tree, verb, span)


def fronted_place(tree: Tree, verb: Predicate) -> Iterator[Parts]:
    """A man flying a kite on the beach: on the beach, a man … a kite."""
    for start, stop in _closing_places(tree, verb):
        between = tree.words[verb.head + 1 : start]
        if not between or "with" in between:
            continue
        # Any other place may be the object's ("a pizza on a tray"), or no place at all ("a vote on the motion").
        is_subjects = _opens_with_a_new_thing(tree) and not tree.children(verb.head, "dobj")
        if _is_scene(tree, (start, stop)) or (is_subjects and tree.words[start] in ("in", "on", "at", "under")):
            yield from _opening_with(tree, verb, (start, stop))


def inverted(tree: Tree, verb: Predicate) -> Iterator[Parts]:
    """A tower standing on a hill: on a hill … a tower. English does this only to bring a new thing on the scene."""
    stands = verb.action in _STANDING and verb.is_simple and not verb.is_passive
    if stands and _opens_with_a_new_thing(tree) and not verb.is_person:
        for start, stop in _closing_places(tree, verb):
            is_plain = "VBG" not in tree.parse.tags[start:stop]  # not "in a field grazing stands a cow"
            if start == verb.head + 1 and is_plain and tree.words[start] != "at":
                yield ((start, stop), gap_words.inverted(tree, verb), verb.subject)


def beside_subject(tree: Tree, verb: Predicate) -> Iterator[Parts]:
    """A man flying a kite on the beach: a man on the beach flying a kite."""
    if not verb.is_finite and tree.children(verb.head, "dobj"):
        for start, stop in _closing_places(tree, verb):
            if _is_scene(tree, (start, stop)):
                yield ((0, verb.subject[1]), (start, stop), (verb.subject[1], start))


def behind_action(tree: Tree) -> Iterator[Parts]:
    """A man on the beach flying a kite: a man flying a kite on the beach."""
    subject, action = _caption(tree)
    for start, stop in tree.sentence.spans[1:]:
        place = (subject, stop)
        if stop == action and start == subject + 1 and _is_place(tree, place) and _is_scene(tree, place):
            yield ((0, subject), (action, tree.size), place)


def simultaneous(tree: Tree) -> Iterator[Parts]:
    """A man sitting on a bench reading a book: a man reading a book while sitting on a bench."""
    subject, action = _caption(tree)
    first = next((at for at in tree.sentence.outside if tree.parse.tags[at] == "VBG"), 0)
    if 0 < subject <= first < action - 1 and english.lemma(tree.words[subject - 1]) in english.PEOPLE:
        stop = action - (tree.words[action - 1] in ("while", "and"))
        # The second verb could be said of another person.
        is_alone = english.PEOPLE.isdisjoint(map(english.lemma, tree.words[subject:action]))
        acts = stop < action or tree.children(action, "dobj")  # not "on a boat floating in water"
        is_plain = (english.BE | {"and", "with", ","}).isdisjoint(tree.words[first:stop])
        if is_alone and acts and is_plain and tree.words[first] in _POSES:
            yield ((0, first), (action, tree.size), "while", (first, stop))


def _caption(tree: Tree) -> tuple[int, int]:
    """Where the first phrase ends, and where the last verb stands if it is an -ing form with one phrase to follow."""
    spans = tree.sentence.spans
    action = max((at for at in tree.sentence.outside if tree.parse.tags[at].startswith("VB")), default=0)
    is_plain = action and tree.parse.tags[action] == "VBG" and sum(start > action for start, _ in spans) == 1
    return (spans[0][1], action) if is_plain and (spans[0][0], spans[-1][1]) == (0, tree.size) else (0, 0)


def existential(tree: Tree) -> Iterator[Parts]:
    """There is a cat under the table: under the table there is a cat."""
    root = tree.having("ROOT")[0]
    if tree.parse.relations[0] == "expl" and (thing := tree.child(root, "attr")) is not None:
        for start, stop in map(tree.span, tree.children(root, "prep", "advmod") + tree.children(thing, "prep")):
            if stop == tree.size and _is_place(tree, (start, stop)):
                yield ((start, stop), (0, start))


def deferred(tree: Tree) -> Iterator[Parts]:
    """After the storm, the town was quiet: the town was quiet after the storm."""
    root = tree.having("ROOT")[0]
    for head in tree.children(root, "prep", "advcl")[:1]:
        start, stop = tree.span(head)
        has_subject = any(stop <= at < root for at in tree.children(root, "nsubj", "nsubjpass", "expl"))
        if start or not (has_subject and _is_movable(tree, head)) or _is_under_negation(tree, root, (start, stop)):
            continue
        is_aside = tree.words[0] in _ASIDES
        # After a second clause, it would be read as that clause's.
        has_second = not {",", ";", "that", "which", "who", "and", "but"}.isdisjoint(tree.words[root:])
        if is_aside or not (has_second or any(at > root for at in tree.having("ccomp", "advcl", "relcl"))):
            rest = (stop + (tree.words[stop] == ","), tree.size)
            yield (rest, *[","] * is_aside, (0, stop - (tree.words[stop - 1] == ",")))


def _opening_with(tree: Tree, verb: Predicate, span: Span) -> Iterator[Parts]:
    start, stop = span
    end = start - (tree.words[start - 1] == ",")
    if verb.is_finite:
        yield (verb.before, span, ",", (verb.subject[0], end), (stop, tree.size))
    elif verb.is_simple and not verb.helpers and stop == tree.size:
        yield (verb.before, span, ",", verb.subject, gap_words.with_tense(tree, verb), (verb.head + 1, end))


def _closing_places(tree: Tree, verb: Predicate) -> list[Span]:
    spans = () if verb.action in english.COMPLETED else _closing_adjuncts(tree, verb)
    return [span for span in spans if span[1] == tree.size and _is_place(tree, span)]


def _closing_adjuncts(tree: Tree, verb: Predicate) -> Iterator[Span]:
    """Those of a main verb that opens its sentence. At the front, one would also be said of a second verb."""
    opens = tree.text(verb.before) in ("", "but", "and", "yet")
    is_alone = not tree.children(verb.head, "conj", "cc")
    if verb.is_main and opens and is_alone and not verb.is_question:
        yield from _adjuncts_under(tree, verb.head)


def _adjuncts_under(tree: Tree, head: int) -> Iterator[Span]:
    """The parser may have hung a place or a time on the noun before it."""
    for child in tree.children(head, "prep", "advmod", "advcl", "dobj", "pobj", "agent"):
        start, stop = tree.span(child)
        relation, closes = tree.parse.relations[child], tree.text((stop, stop + 1)) in ("", ",")
        if start <= head or tree.words[child] in ("of", "with") or tree.words[start - 1] in _LEANING:
            continue
        if relation in ("prep", "advmod", "advcl") and _is_movable(tree, child):
            is_verbs_date = tree.parse.tags[head].startswith("VB") and is_date(tree, (start, stop))
            if closes or (is_verbs_date and tree.words[start] in ("in", "on") and tree.words[stop] != "to"):
                yield start, stop
        elif closes and relation != "advcl" and "," not in tree.words:
            yield from _adjuncts_under(tree, child)


def _is_movable(tree: Tree, head: int) -> bool:
    span = tree.span(head)
    if tree.parse.relations[head] == "advcl":
        is_comparison = tree.text((span[0], span[0] + 2)) in ("as if", "as though")
        return tree.words[span[0]] in _CLAUSES and not is_comparison
    return tree.words[span[0]] in _PLACES | _ALWAYS_TIMES | _REASONS or is_date(tree, span)


def _is_place(tree: Tree, span: Span) -> bool:
    return tree.words[span[0]] in _PLACES and not is_date(tree, span)


def _is_scene(tree: Tree, place: Span) -> bool:
    """Whether the whole of what happens can be in it."""
    heads = (tree.words[stop - 1] for start, stop in tree.sentence.spans if start > place[0])
    return next((head for head in heads if head not in english.SIDES), "") in _SCENES


def _opens_with_a_new_thing(tree: Tree) -> bool:
    return tree.words[0] in _INDEFINITE or tree.parse.tags[0] == "CD"


def is_date(tree: Tree, span: Span) -> bool:
    words = tree.words[slice(*span)]
    is_named = any(english.lemma(word) in _TIMES or re.fullmatch(r"[12]\d{3}s?", word) for word in words[-2:])
    return words[0] in _SOMETIMES_TIMES and len(words) <= 6 and is_named


def _is_under_negation(tree: Tree, verb: int, span: Span) -> bool:
    is_negated = tree.children(verb, "neg") or {"hardly", "scarcely"}.intersection(tree.words)
    return tree.words[span[0]] in _UNDER_NEGATION and bool(is_negated)
