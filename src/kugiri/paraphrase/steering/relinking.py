"""The constructions that give the phrases a new link: another voice, verb or preposition."""

from collections.abc import Iterator

from kugiri.paraphrase import english
from kugiri.paraphrase.sentences import Span
from kugiri.paraphrase.steering import gap_words
from kugiri.paraphrase.steering.adjuncts import is_date
from kugiri.paraphrase.steering.plans import Gap
from kugiri.paraphrase.steering.predicates import Predicate, report_of
from kugiri.paraphrase.steering.trees import Parts, Tree

_WITHIN = ("in", "on", "at", "inside", "on top of")
_GIVING = set("giving sending showing lending offering handing selling teaching bringing passing paying".split())
_PROVIDING = set("buying making cooking baking building pouring fetching".split())


def passive(tree: Tree, verb: Predicate) -> Iterator[Parts]:
    """A storm hit the coast on Monday: the coast … a storm on Monday."""
    target = tree.child(verb.head, "dobj")
    if target is None or verb.is_passive or verb.action in english.NO_PASSIVE - {"including"} or not verb.is_simple:
        return
    if _is_idiom(tree, verb, target) or tree.text(verb.subject) in ("people", "someone", "somebody"):
        return  # "tennis is being played by a man", "it is said by people"
    start, stop = _up_to(tree, target, "prep", "advmod")
    particle = tree.child(verb.head, "prt")
    if start != verb.head + 1 + (particle == verb.head + 1) or (particle or 0) > start or "," in tree.words[start:stop]:
        return
    if not english.ANAPHORS.isdisjoint(tree.words[stop : verb.stop]):
        return  # "a phone is held by a woman in her hand"
    opening, gap = gap_words.passive(tree, verb, (verb.head + 1, start))
    if tree.text((stop, stop + 1)) not in ("of", "into"):  # these complete the verb: "acquitted of theft by a jury"
        yield (verb.before, *opening, (start, stop), gap, verb.subject, (stop, tree.size))
    if (
        verb.stop > stop
        and tree.words[stop] in english.PREPOSITIONS - {"with"}
        and "," not in tree.words[stop : verb.stop]
    ):
        own = (stop, verb.stop)
        yield (verb.before, *opening, (start, stop), gap._replace(closers=()), own, "by", verb.subject, verb.after)


def _is_idiom(tree: Tree, verb: Predicate, target: int) -> bool:
    """As in "give rise" and "play tennis"."""
    is_bare = tree.parse.tags[target] == "NN" and tree.span(target)[0] == target
    return is_bare and (verb.is_person or verb.action in ("giving", "making", "playing"))


def active(tree: Tree, verb: Predicate) -> Iterator[Parts]:
    """The hall was built in 1890 by a mason: a mason … the hall in 1890."""
    if not (verb.is_passive and verb.is_simple) or verb.is_question or verb.action in english.POSTURES:
        return
    link, after = tree.child(verb.head, "agent"), verb.head + 1
    if link is None and verb.action in english.COVERING and tree.text((after, after + 1)) in ("with", "in"):
        link = after
    if link is not None and not tree.children(verb.head, "prt") and (agent := tree.child(link, "pobj")) is not None:
        start, stop = _up_to(tree, agent, "prep", "advmod", "acl")
        if not is_date(tree, (link, stop)):  # "withdrawn by the end of 2011"
            gap = gap_words.active(tree, verb)
            yield (verb.before, (start, stop), gap, verb.subject, (after, link), (stop, tree.size))


def _up_to(tree: Tree, head: int, *relations: str) -> Span:
    """A noun with what is said of it, up to a place or a posture: the parser hangs those on the nearest noun."""
    start, stop = tree.span(head)
    later = (at for at in tree.children(head, *relations) if at > head)
    return start, next((tree.span(at)[0] for at in later if tree.words[at] in english.PLACES | english.POSTURES), stop)


def recipient(tree: Tree) -> Iterator[Parts]:
    """She gave the boy a map: she gave a map to the boy. And the reverse."""
    for what in tree.having("dobj"):
        verb, gift = tree.parse.heads[what], tree.span(what)
        action = english.ing(tree.words[verb])
        link = "to" if action in _GIVING else "for" if action in _PROVIDING else ""
        if not link or gift[1] - gift[0] > 5 or tree.is_pronoun(gift):
            continue
        for at in tree.children(verb, "dative", "prep"):
            start, stop = tree.span(at)
            if (start, stop) == (verb + 1, gift[0]) and tree.words[at] not in english.PREPOSITIONS:
                yield ((0, start), gift, link, (start, stop), (gift[1], tree.size))
            elif gift == (verb + 1, start) and tree.words[at] == link and (start + 1, stop) in tree.sentence.spans:
                # A name may be a place's, and nobody sends France troops.
                is_named = tree.parse.tags[stop - 1] == "NNP" and action in ("giving", "lending", "handing", "showing")
                if is_named or english.lemma(tree.words[stop - 1]) in english.PEOPLE:
                    yield ((0, verb + 1), (start + 1, stop), gift, (stop, tree.size))


def source(tree: Tree, verb: Predicate) -> Iterator[Parts]:
    """Police said the road was shut: the road was shut, according to police."""
    report = report_of(tree, verb)
    if not report or verb.action not in ("saying", "reporting") or verb.helpers or tree.is_pronoun(verb.subject):
        return
    if english.POINTING_BACK.isdisjoint(tree.words[slice(*report)]):
        ascribed = ("according to", verb.subject)
        yield (report, ",", *ascribed) if report[0] > verb.head else (*ascribed, ",", report)


def contents(tree: Tree, verb: Predicate) -> Iterator[Parts]:
    """A kitchen has a stove: there … a stove … a kitchen."""
    held = tree.child(verb.head, "dobj")
    if held is None or verb.action not in ("having", "containing", "featuring") or verb.helpers or verb.is_person:
        return
    if verb.is_finite and (inside := _inside(tree, (verb.head + 1, tree.size), verb.subject)):
        yield (verb.before, "there", Gap((), closers=gap_words.be(verb)), *inside)


def _inside(tree: Tree, held: Span, holder: Span) -> Parts:
    links = [at for at in tree.sentence.outside if at >= held[0] and tree.words[at] in english.PREPOSITIONS - {"of"}]
    if len(links) == 1 and tree.words[-1] in ("it", "them"):
        return (held[0], held[1] - 1), holder  # "a tray with figs on it"
    is_room = tree.words[holder[1] - 1] in english.SCENERY and not english.PRONOUNS & set(tree.words[held[0] :])
    is_clear = not links or (is_room and not {"in", "with"} & {tree.words[at] for at in links})
    return (held, Gap((), closers=("in", "on", "at")), holder) if is_clear else ()


def turned(tree: Tree) -> Iterator[Parts]:
    """A caption with no verb between its first two things. A van behind a shed: a shed … a van."""
    words, outside = tree.words, tree.sentence.outside
    link = next((at for at in outside if words[at] not in ("of", "and", ",")), 0)
    if not link or tree.sentence.spans[0][0] or not tree.parse.tags[tree.having("ROOT")[0]].startswith("NN"):
        return
    if english.FRAMES.intersection(words[:link]) or not (found := _relation(tree, link)):
        return
    relation, other = found
    has_person = not english.PEOPLE.isdisjoint(map(english.lemma, words[:link]))
    is_place = words[other[0]] in ("a", "an") and words[other[1] - 1] not in english.SETTINGS
    if relation in ("with", "full of") and not has_person:
        yield from filter(None, [_inside(tree, (other[0], tree.size), (0, link))])
    elif other[1] < tree.size:
        return  # what follows could be about either
    elif relation in _WITHIN and is_place and (_is_scenery(tree, other) or not has_person):
        yield (other, Gap((), closers=("with", "holding", "containing")), (0, link))
    elif relation not in _WITHIN and _converses(relation):
        yield (other, Gap((), closers=_converses(relation)), (0, link))


def scene(tree: Tree, verb: Predicate) -> Iterator[Parts]:
    """A caption can open with its scene. Two boys flying a kite on a beach: a beach with two boys flying a kite."""
    if not verb.is_main or verb.is_finite or verb.subject[0] or tree.sentence.spans[-1][1] != tree.size:
        return
    place = tree.sentence.spans[-1]
    link = place[0] - 1
    is_complete = link > verb.head + 1 or verb.action not in english.POSTURES | english.COMPLETED
    if link > verb.head and tree.words[link] in ("in", "on", "at") and _is_scenery(tree, place) and is_complete:
        yield (place, "with", (0, link))


def _is_scenery(tree: Tree, span: Span) -> bool:
    return tree.words[span[0]] in ("a", "an") and tree.words[span[1] - 1] in english.SCENERY


def located(tree: Tree, verb: Predicate) -> Iterator[Parts]:
    """The bank is behind the station: the station … the bank."""
    if verb.action == "being" and verb.is_main and not verb.helpers and (found := _relation(tree, verb.head + 1)):
        relation, other = found
        if links := tuple(f"{be} {link}" for be in gap_words.be(verb) for link in _converses(relation)):
            yield (verb.before, other, Gap((), closers=links), verb.subject, (other[1], tree.size))


def _relation(tree: Tree, at: int) -> tuple[str, Span] | None:
    """The preposition that starts here, which may be "in front of", and its noun."""
    words = tree.words
    start = next(
        (start for start, stop in tree.sentence.spans if start > at and words[stop - 1] not in english.SIDES), 0
    )
    ends = (k for k in tree.sentence.outside if k > start and words[k] not in ("of", "and", ","))
    return (tree.text((at, start)), (start, next(ends, tree.size))) if start else None


def _converses(relation: str) -> tuple[str, ...]:
    return tuple(link for link in english.CONVERSES.get(relation, ()) if link != relation)
