"""The constructions that say the same from the other side, in other words than the input's."""

from collections.abc import Iterator

from kugiri.paraphrase import english
from kugiri.paraphrase.steering import gap_words
from kugiri.paraphrase.steering.plans import Gap
from kugiri.paraphrase.steering.predicates import Predicate
from kugiri.paraphrase.steering.trees import Parts, Tree

# A verb with its preposition, if it takes one.
_CONVERSES = {
    ("owning", ""): ("belonging", "to"),
    ("belonging", "to"): ("owning", ""),
    ("leading", "to"): ("resulting", "from"),
    ("resulting", "in"): ("resulting", "from"),
    ("resulting", "from"): ("leading", "to"),
    ("consisting", "of"): ("making", "up"),
    **{(verb, ""): (verb, "") for verb in ("marrying", "bordering")},
}


def _is_plain_statement(tree: Tree, verb: Predicate) -> bool:
    is_alone = not tree.children(verb.head, "conj", "advcl", "xcomp", "ccomp", "neg")
    return verb.is_main and verb.is_finite and is_alone and not verb.helpers


def converse(tree: Tree, verb: Predicate) -> Iterator[Parts]:
    """The strike led to a shortage: a shortage … from the strike."""
    after = verb.head + 1
    link = tree.words[after] if after in tree.children(verb.head, "prep") else ""
    other = tree.child(after, "pobj") if link else tree.child(verb.head, "dobj")
    if other is None or (verb.action, link) not in _CONVERSES or not _is_plain_statement(tree, verb):
        return
    action, new_link = _CONVERSES[verb.action, link]
    forms = tuple(f"{form} {new_link}".strip() for form in gap_words.tensed(verb._replace(action=action)))
    start, stop = tree.span(other)
    if start == after + bool(link) and "," not in tree.words[start:stop]:
        yield (verb.before, (start, stop), Gap((), closers=forms), verb.subject, (stop, tree.size))


def compared(tree: Tree, verb: Predicate) -> Iterator[Parts]:
    """Paris is larger than Lyon: Lyon … not as large as Paris."""
    quality = tree.child(verb.head, "acomp")
    if quality is None or verb.action != "being" or not _is_plain_statement(tree, verb):
        return
    other, degree = (quality + 2, tree.size), tree.text((verb.head + 1, quality))
    is_comparative = degree == "more" or (not degree and tree.parse.tags[quality] == "JJR")
    if is_comparative and other in tree.sentence.spans and tree.words[quality + 1] == "than":
        plain = {"better": "good", "worse": "bad"}.get(tree.words[quality], tree.parse.lemmas[quality])
        yield (verb.before, other, Gap((), closers=gap_words.be(verb)), f"not as {plain} as", verb.subject)


def caused(tree: Tree, verb: Predicate) -> Iterator[Parts]:
    """Profits fell because of the strike: the strike caused profits to fall."""
    link = next((at for at in range(verb.head, tree.size) if tree.text((at, at + 2)) in ("because of", "due to")), 0)
    if not link or verb.action == "being" or not (verb.is_past and _is_plain_statement(tree, verb)):
        return
    if link in tree.children(verb.head) and "," not in tree.words[verb.head :]:
        effect = (verb.subject, f"to {english.base(verb.action)}", (verb.head + 1, link))
        yield (verb.before, (link + 2, tree.size), "caused", *effect)


def filled(tree: Tree, verb: Predicate) -> Iterator[Parts]:
    """The hall was full of smoke: smoke filled the hall."""
    contents = (verb.head + 3, tree.size)
    is_full = verb.action == "being" and tree.text((verb.head + 1, contents[0])) == "full of"
    if is_full and _is_plain_statement(tree, verb) and not verb.is_person and contents in tree.sentence.spans:
        yield (verb.before, contents, Gap((), closers=gap_words.tensed(verb._replace(action="filling"))), verb.subject)


def consequence(tree: Tree) -> Iterator[Parts]:
    """The road was shut, so we took the train: we took the train because the road was shut."""
    comma = tree.words.index(",") if tree.words.count(",") == 1 else 0
    if not comma or tree.text((comma + 1, comma + 2)) != "so" or tree.sentence.ending.strip() == "?":
        return
    starts = [tree.span(at)[0] for at in tree.having("nsubj", "nsubjpass")]
    if starts == [0, comma + 2] and not any(at > comma for at in tree.having("neg")):
        yield ((comma + 2, tree.size), "because", (0, comma))
