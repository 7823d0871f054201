"""A noun phrase's layouts: its other forms, and its exchange with a phrase that stands beside it as an equal."""

from collections.abc import Iterator

from kugiri.paraphrase import english
from kugiri.paraphrase.reordering.forms import as_owner
from kugiri.paraphrase.reordering.layouts import Constituent, Layout, joined
from kugiri.paraphrase.reordering.trees import Tree

_JOINING = ("of", "in", "for", "at", "on", "from")
_ORDERING = {"respectively", "former", "latter", "order", "then"}


def of_a_noun(tree: Tree, noun: int) -> Iterator[Layout]:
    yield from _exchanges(tree, noun)
    # What stands before a noun may belong to its conjunct too, and so cannot go behind it.
    if tree.tags[noun] in ("NN", "NNS") and tree.relations[noun] != "compound" and not tree.children(noun, ["conj"]):
        yield from _with_the_head_last(tree, noun)
        if tree.words[noun + 1 : noun + 2] != ("of",) and tree.relations[noun] != "poss":
            yield from _with_the_head_first(tree, noun)


def _with_the_head_last(tree: Tree, noun: int) -> Iterator[Layout]:
    """From "the captain of the team" to "the team's captain"."""
    if noun + 1 not in tree.children(noun, ["prep"]):
        return
    span = start, stop = tree.span(noun)[0], tree.span(noun + 1)[1]
    other = noun + 2, stop
    if other not in tree.sentence.spans or tree.words[stop - 1] in english.PRONOUNS or tree.words[start] != "the":
        return
    head = start + 1, noun + 1
    is_foremost = "JJS" in tree.tags[slice(*head)] or "most" in tree.words[slice(*head)]
    if tree.words[noun + 1] == "of" or (tree.words[noun + 1] == "in" and is_foremost):
        yield Layout(
            "possessive", span, Constituent([f"{as_owner(tree.text(other))} {tree.text(head)}"], [other, head])
        )


def _with_the_head_first(tree: Tree, noun: int) -> Iterator[Layout]:
    """From "the team's captain" or "the team captain" to "the captain of the team"."""
    span = start, stop = tree.span(noun)[0], noun + 1
    for owner in tree.children(noun, ["poss"]):
        if tree.tags[owner][:2] == "NN" and tree.tags[owner + 1] == "POS":
            yield Layout("possessive", span, joined(tree, "the", (owner + 2, stop), "of", (start, owner + 1)))
    if tree.children(noun, ["compound"]) == [noun - 1] and "POS" not in tree.tags[start:stop]:
        other = tree.span(noun - 1)
        text = tree.text(other)
        # "A two-week trial" has no noun to put behind, and "a wine glass" may be empty.
        if "-" in text or english.lemma(tree.words[noun]) in english.CONTAINERS:
            return
        nouns = [text, f"the {text}"] + [english.inflected(text, "NNS")] * (
            tree.tags[noun - 1] == "NN" and text.islower()
        )
        behind = Constituent([f"{link} {form}" for link in _JOINING for form in dict.fromkeys(nouns)], [other])
        head = joined(tree, (start, other[0]), (noun, stop)) if start < other[0] else joined(tree, (noun, stop))
        if other[0] == start + 1 and tree.words[start] in ("a", "an"):
            head = head._replace(forms=[f"{english.indefinite(tree.words[noun])} {tree.text((noun, stop))}"])
        yield Layout("unpacked", span, head, [behind])


def _exchanges(tree: Tree, noun: int) -> Iterator[Layout]:
    """The last two of a list, as in "figs and pears"; or "the coach, Ann Lee"."""
    span = tree.span(noun)
    for other in tree.children(noun, ["conj", "appos"]):
        second = tree.span(other)
        link = tree.words[second[0] - 1]
        end = second[0] - 1 - (tree.words[second[0] - 2] == ",")
        first = span[0], end
        if second[1] != span[1] or second not in tree.sentence.spans or end <= noun:
            continue
        is_definite = [tree.tags[start] in ("DT", "NNP", "PRP$", "CD") for start, _ in (first, second)]
        names = [tree.tags[start] == "NNP" for start, _ in (first, second)]
        # In "the old men and women", the first noun's words may be the second's too.
        is_bare = span[0] == noun and not is_definite[1]
        # "Johnson and Smith" may be one name.
        is_fixed = any(names) or not _ORDERING.isdisjoint(tree.words)
        is_listed = tree.relations[other] == "conj" and link in ("and", "or")
        if is_listed and not is_fixed and (all(is_definite) or is_bare):
            yield Layout("exchanged", span, joined(tree, second, (end, second[0]), first))
        elif tree.relations[other] == "appos" and link == "," and all(is_definite) and sum(names) == 1:
            yield Layout("apposed", span, joined(tree, second, ",", first))
