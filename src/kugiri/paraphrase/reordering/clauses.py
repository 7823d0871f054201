"""A clause's layouts. Its core is the subject, the verb and what completes it, in either voice."""

from collections.abc import Iterator

from kugiri.paraphrase import english
from kugiri.paraphrase.reordering.forms import agreeing_with, as_object, as_subject, for_any_subject, other_voice
from kugiri.paraphrase.reordering.layouts import MOVED, Constituent, Layout, joined
from kugiri.paraphrase.reordering.trees import Tree
from kugiri.paraphrase.sentences import Span

_SUBJECTS = ("nsubj", "nsubjpass", "expl")
_MOVABLE = ("prep", "advcl", "npadvmod")
_ADJUNCTS = (*_MOVABLE, "advmod", "agent")
_CLAUSE_ENDS = ("cc", "conj", "parataxis")


def of_a_clause(tree: Tree, verb: int) -> Iterator[Layout]:
    children = tree.children(verb)
    subject = next(iter(tree.children(verb, _SUBJECTS)), verb)
    sharing = [other for other in tree.children(verb, ["conj"]) if not tree.children(other, _SUBJECTS)]
    is_question = any(at < subject and tree.relations[at][:3] == "aux" for at in children)
    if subject >= verb or is_question or tree.relations[verb] == "relcl":
        return
    leading = [at for at in children if at < subject]
    while not all(_is_movable(tree, at) for at in leading):
        leading.pop(0)  # "but" or "however" stays at the opening
    after = [at for at in children if at > verb]
    while any(tree.relations[at] in _CLAUSE_ENDS for at in after):
        after.pop()
    completing = list(after)
    while completing and tree.relations[completing[-1]] in _ADJUNCTS:
        completing.pop()

    span = tree.span([*leading, subject][0])[0], tree.span(after[-1])[1] if after else verb + 1
    core = tree.span(subject)[0], tree.span(completing[-1])[1] if completing else verb + 1
    # Behind "he said", an opening adjunct would be taken for that verb's.
    opens = tree.relations[verb] in ("ROOT", "conj") or span[0] == 0 or tree.words[span[0] - 1] == "that"
    # In "he was born in May and died in June", it would be taken for both verbs'.
    opens &= not any(tree.is_a_time((at, at + 1)) for other in sharing for at in range(*tree.span(other)))
    adjuncts = {at: _adjunct(tree, at, opens) for at in leading + after[len(completing) :]}
    yield Layout(MOVED, span, joined(tree, core), list(adjuncts.values()))

    if sharing:
        return
    end = min(tree.span(subject)[1], verb)
    group = end + (tree.words[end] == ","), verb + 1
    is_finite = tree.tags[group[0]] != "VB" and tree.words[group[0]] != "to"
    if is_finite and all(tree.relations[at] in ("aux", "auxpass", "advmod") for at in range(group[0], verb)):
        yield from _in_the_other_voice(tree, span, subject, group, completing, adjuncts)
        for rule, part in _with_other_links(tree, subject, group, completing):
            yield Layout(rule, span, part, list(adjuncts.values()))
    if english.base(tree.words[verb]) in english.REPORTING and tree.relations[verb] == "ROOT":
        yield from _reports(tree, subject, verb)


def _is_movable(tree: Tree, head: int) -> bool:
    is_a_time = tree.tags[head] != "WRB" and tree.words[head] in english.TIMES
    return tree.relations[head] in _MOVABLE or (tree.relations[head] == "advmod" and is_a_time)


def _adjunct(tree: Tree, head: int, opens: bool) -> Constituent:
    span = tree.span(head)
    if head < tree.heads[head]:
        return Constituent([tree.text(span)], [span], may_open=True, joints=(" ", ", "))
    is_an_origin = tree.words[head] == "from" and not tree.is_a_time((head + 1, head + 2))
    is_free = _is_movable(tree, head) and tree.words[head] not in english.COMPLETING and not is_an_origin
    return Constituent(
        [tree.text(span)], [span], opens and is_free, (", ", " ") if tree.words[span[0] - 1] == "," else (" ",)
    )


def _as_opening(tree: Tree, span: Span) -> str:
    return as_subject(tree.text(span)) + "," * tree.has_open_comma(span)


def _in_the_other_voice(
    tree: Tree, span: Span, subject: int, group: Span, completing: list[int], adjuncts: dict[int, Constituent]
) -> Iterator[Layout]:
    verb = group[1] - 1
    # In "he bought it to please her", a new subject would be taken to do the pleasing.
    needs_subject = any(not tree.children(at, _SUBJECTS) for at in tree.children(verb, ["advcl"]))
    if needs_subject or english.base(tree.words[verb]) in english.NEVER_PASSIVE:
        return
    old = tree.span(subject)
    demoted = as_object(tree.text(old))
    shape = [tree.relations[at] for at in completing]
    if shape in (["dobj"], ["prt", "dobj"]) and english.DO.isdisjoint(tree.words[slice(*group)]):
        new = tree.span(completing[-1])
        particle = verb + 1, new[0]
        verbs = agreeing_with(tree, completing[-1], other_voice(tree, group))
        forms = [f"{_as_opening(tree, new)} {it} {tree.text(particle)}".strip() for it in verbs]
        agent = Constituent([f"by {demoted}"], [old])
        yield Layout("passive", span, Constituent(forms, [new, group, particle]), [agent, *adjuncts.values()])
    for by in adjuncts:
        if tree.relations[by] == "agent" and not shape and _names_a_doer(tree, by):
            new = by + 1, tree.span(by)[1]
            verbs = agreeing_with(tree, tree.children(by)[0], other_voice(tree, group))
            forms = [f"{_as_opening(tree, new)} {it} {demoted}" for it in verbs]
            others = [part for at, part in adjuncts.items() if at != by]
            yield Layout("active", span, Constituent(forms, [new, group, old]), others)


def _names_a_doer(tree: Tree, by: int) -> bool:
    """The parser also takes "by the lake", "by accident" and "by Monday" for agents."""
    noun = next(iter(tree.children(by)), None)
    if noun is None or tree.is_a_time((noun, noun + 1)):
        return False
    is_a_manner = tree.tags[noun] == "NN" and noun == by + 1
    is_placed = english.base(tree.words[tree.heads[by]]) in english.PLACING
    return not (is_a_manner or is_placed or english.lemma(tree.words[noun]) in english.LANDMARKS)


def _with_other_links(
    tree: Tree, subject: int, group: Span, completing: list[int]
) -> Iterator[tuple[str, Constituent]]:
    shape = [tree.relations[at] for at in completing]
    spans = list(map(tree.span, completing))
    old = tree.span(subject)
    opening = old[0], group[1]
    if shape == ["dative", "dobj"]:
        yield "recipient", joined(tree, opening, spans[1], "to", spans[0])
    if shape == ["dobj", "dative"] and tree.words[spans[1][0]] == "to":
        yield "recipient", joined(tree, opening, (spans[1][0] + 1, spans[1][1]), spans[0])
    # Only two phrases that each pick out one thing can change places around "is".
    is_definite = (
        tree.words[start] in ("the", "one") or tree.tags[start] in ("NNP", "PRP$") for start, _ in (old, *spans)
    )
    if shape == ["attr"] and tree.words[group[1] - 1] in english.BE and all(is_definite):
        verbs = agreeing_with(tree, completing[0], for_any_subject(tree.text(group).split()))
        forms = [f"{_as_opening(tree, spans[0])} {it} {tree.text(old)}" for it in verbs]
        yield "equated", Constituent(forms, [spans[0], group, old])


def _reports(tree: Tree, subject: int, verb: int) -> Iterator[Layout]:
    """What was said can stand before or behind who said it."""
    for said in tree.children(verb, ["ccomp"]):
        start, stop = tree.span(said)
        report = start + (tree.relations[start] == "mark" and tree.words[start] == "that"), stop
        whole = tree.span(verb)
        speaker = tree.span(subject)
        saying = (stop + 1, whole[1]) if said < verb else (speaker[0], start)
        span = min(start, speaker[0]), whole[1]
        if tree.children(said, _SUBJECTS) and tree.words[saying[1] - 1] not in (",", ":"):
            pieces = (saying, "that", report) if said < verb else (report, ",", saying)
            yield Layout("reported", span, joined(tree, *pieces))
            is_plain = len(tree.children(verb)) == 2 and english.base(tree.words[verb]) in ("say", "report")
            if is_plain and tree.words[subject] not in english.PRONOUNS:
                source = Constituent(
                    [f"according to {tree.text(speaker)}"], [saying], may_open=said < verb, joints=[", "]
                )
                yield Layout("source", span, joined(tree, report), [source])
