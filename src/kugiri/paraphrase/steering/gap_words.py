"""What the model may write in a gap: words of grammar in the input's tense, and forms of the input's own verb."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from kugiri.paraphrase import english
from kugiri.paraphrase.sentences import Span
from kugiri.paraphrase.steering.plans import Choice, Gap
from kugiri.paraphrase.steering.predicates import Predicate
from kugiri.paraphrase.steering.trees import Part, Proposal, Tree

_PRESENT, _PAST = ("is", "are", "am"), ("was", "were")
_TURNING = english.PLACES | {"with", "of"}  # a new order may call for another in place of one of these
_GRAMMAR = ("being", "be", "been", "by", "with", "of", "in", "on", "to", "from", "that", "who", "there", ",")


def be(verb: Predicate) -> Choice:
    return _PAST if verb.is_past else _PRESENT


def passive(tree: Tree, verb: Predicate, particle: Span) -> tuple[list[Part], Gap]:
    """What opens a question, and the gap between the new subject and the agent."""
    lemmas = [tree.parse.lemmas[at] for at in verb.helpers]
    helpers: list[Choice] = [*_modals(tree, verb)]
    if "have" in lemmas:
        helpers += [_have(verb, after_modal=bool(helpers)), ("been",)]
    elif helpers:
        helpers.append(("be",))
    elif verb.is_finite:
        helpers.append(be(verb))
    helpers += [("being",)] * (tree.parse.tags[verb.head] == "VBG")
    offers = () if verb.is_finite else ("is", "are")
    main = f"{english.participle(verb.action)} {tree.text(particle)}".strip()
    opening: list[Part] = [Gap((), closers=helpers.pop(0))] if verb.is_question and helpers else []
    closers = ("in",) if verb.action == "including" else ("by", "with") if verb.action in english.COVERING else ("by",)
    return opening, Gap(offers, (*helpers, *_adverbs(tree, verb), (main,)), closers)


def active(tree: Tree, verb: Predicate) -> Gap:
    words, action = [tree.words[at] for at in verb.helpers], verb.action
    helpers: list[Choice] = [*_modals(tree, verb)]
    if "been" in words:
        helpers += [_have(verb, after_modal=bool(helpers)), (english.participle(action),)]
    elif helpers:
        helpers.append((english.base(action),))
    elif not verb.is_finite:
        helpers.append((action, *tensed(verb)))
    elif "being" in words:
        helpers += [be(verb), (action,)]
    else:
        helpers.append(tensed(verb))
    return Gap((), (*helpers, *_adverbs(tree, verb)))


def inverted(tree: Tree, verb: Predicate) -> Gap:
    """The verb between a place and its subject."""
    if verb.action == "being":
        return Gap((), (*_adverbs(tree, verb), be(verb)))
    return Gap((), (*_modals(tree, verb), *_adverbs(tree, verb), tensed(verb)))


def with_tense(tree: Tree, verb: Predicate) -> Gap:
    """A caption's participle, as the verb of a sentence."""
    continuous = tuple(f"{form} {tree.words[verb.head]}" for form in ("is", "are"))
    return Gap((), closers=continuous + tensed(verb) * (not verb.is_passive))


def tensed(verb: Predicate) -> Choice:
    action = verb.action
    return (english.past(action),) if verb.is_past else (english.third_person(action), english.base(action))


def _have(verb: Predicate, *, after_modal: bool) -> Choice:
    return ("have",) if after_modal else ("had",) if verb.is_past else ("has", "have")


def _modals(tree: Tree, verb: Predicate) -> Iterator[Choice]:
    words = (tree.words[at] for at in verb.helpers if tree.parse.tags[at] == "MD")
    return (("will" if word.endswith("ll") and len(word) == 3 else word,) for word in words)


def _adverbs(tree: Tree, verb: Predicate) -> Iterator[Choice]:
    return ((tree.words[at],) for at in verb.helpers if tree.parse.relations[at] == "advmod")


def in_order(tree: Tree, order: Sequence[int]) -> Proposal | None:
    """A plan for any order at all. The input's other content words must be written in some gap, a verb in any form."""
    spans, tags = tree.sentence.spans, tree.parse.tags
    runs = [spans[order[0]]]
    for last, at in pairwise(order):
        link = range(spans[last][1], spans[at][0])
        if at == last + 1 and not any(tags[k].startswith("VB") for k in link):
            runs[-1] = runs[-1][0], spans[at][1]  # neighbours still, and so joined as they were
        else:
            runs.append(spans[at])
    loose = [at for at in range(tree.size) if not any(start <= at < stop for start, stop in runs)]
    needs = tuple(forms for at in loose if (forms := _needed(tree, at, runs)))
    own = [tree.words[at] for at in loose if tree.words[at] in _TURNING]
    auxiliaries = (*_PAST, "had") if "VBD" in tags else (*_PRESENT, "has", "have")
    gap = Gap(tuple(dict.fromkeys([*auxiliaries, *own, *_GRAMMAR])), settles=False)
    parts: list[Part] = [part for run in runs for part in (gap, run)]
    return tree.proposal("chosen order", [gap._replace(needs=needs), *parts[1:], Gap(())], recase=True)


def _needed(tree: Tree, at: int, runs: Sequence[Span]) -> Choice:
    word, tag, relation = tree.words[at], tree.parse.tags[at], tree.parse.relations[at]
    if tag != "MD" and (relation in ("aux", "auxpass", "agent", "expl") or word in english.BE | _TURNING | {","}):
        return ()
    if not tag.startswith("VB"):
        return (tree.sentence.tokens[at].strip() if at or 0 in tree.sentence.names else word,)
    subject, target = tree.child(at, "nsubj"), tree.child(at, "dobj")
    if subject is not None and target is not None:
        first = next((k for start, stop in runs for k in (subject, target) if start <= k < stop), None)
        if first == target:  # any other form would exchange their roles
            return (f"{english.participle(word)} by",)
    forms = (english.base, english.third_person, english.past, english.participle, english.ing)
    return tuple(dict.fromkeys(form(word) for form in forms))
