"""The constructions that exchange two parts of a sentence, and keep the link between them."""

from collections.abc import Iterator
from itertools import pairwise

from kugiri.paraphrase import english
from kugiri.paraphrase.sentences import Span
from kugiri.paraphrase.steering import gap_words
from kugiri.paraphrase.steering.plans import Gap
from kugiri.paraphrase.steering.predicates import Predicate, report_of
from kugiri.paraphrase.steering.trees import Parts, Tree

# Like a person or a name, these readily take an 's.
_BODIES = set(
    "company firm government country nation state city town school university team club band group party army navy "
    "church court committee council board film album book novel game song ship president king queen author".split()
)
# What follows their "of" names them or measures them, and does not own them.
_UNOWNED = english.SIDES | set(
    "city town village state province county island kingdom republic region district port month year day age time "
    "summer winter spring autumn morning night start beginning rest number majority part half kind sort type name "
    "title rank role post position office use north south east west coast outskirts heart case issue question idea "
    "concept course sake like form amount lack absence presence rule battle".split()
)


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
            yield (verb.before, span, Gap((), closers=gap_words.be(verb)), verb.subject)


def possessive(tree: Tree) -> Iterator[Parts]:
    """The mayor of Leeds resigned: Leeds's mayor resigned."""
    words, tags = tree.words, tree.parse.tags
    for (start, link), owner in pairwise(tree.sentence.spans):
        head, last = link - 1, owner[1] - 1
        if words[start] != "the" or tree.text((link, owner[0])) != "of" or tags[head] not in ("NN", "NNS"):
            continue
        is_whole = tree.span(last) == owner and tree.span(head) == (start, owner[1]) and "POS" not in tags[start:last]
        is_definite = words[owner[0]] == "the" or tags[owner[0]] == "PRP$"
        owns = tags[last] == "NNP" or (is_definite and english.lemma(words[last]) in english.PEOPLE | _BODIES)
        is_owned = words[head].isalpha() and not english.is_ing(words[head])  # not "the bombing of Dresden"
        if is_whole and owns and is_owned and english.lemma(words[head]) not in _UNOWNED:
            mark = "'" if tags[last] == "NNS" and words[last].endswith("s") else "'s"
            yield ((0, start), owner, mark, (start + 1, link), (owner[1], tree.size))


def apposed(tree: Tree) -> Iterator[Parts]:
    """The coach, Ann Lee, resigned: Ann Lee, the coach, resigned."""
    tags = tree.parse.tags
    for head in tree.having("appos"):
        noun, (start, stop) = tree.parse.heads[head], tree.span(head)
        stop -= tree.words[stop - 1] == ","
        first = (tree.span(noun)[0], start - 1)
        if noun > head or tree.words[start - 1] != "," or tree.text((stop, stop + 1)) not in ("", ","):
            continue
        is_list = tree.children(noun, "conj") or tree.children(head, "conj") or tree.span(noun)[1] > stop + 1
        if is_list or "," in tree.words[slice(*first)] + tree.words[start:stop]:
            continue
        second = (start, stop)
        # A role can follow any name, but only a short and definite one can lead up to it.
        can_lead = stop - start <= 5 and (tree.words[start] == "the" or tags[start] == "PRP$")
        if (_is_name(tree, second) and tags[first[0]] in ("DT", "PRP$")) or (_is_name(tree, first) and can_lead):
            yield ((0, first[0]), second, ",", first, (stop, tree.size))


def _is_name(tree: Tree, span: Span) -> bool:
    return set(tree.parse.tags[slice(*span)]) == {"NNP"}
