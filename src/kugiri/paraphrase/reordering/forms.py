"""The other forms that a word or a verb group can take. The language model chooses among them."""

from kugiri.paraphrase import english
from kugiri.paraphrase.reordering.trees import Tree
from kugiri.paraphrase.sentences import Span

_MANY = {"couple", "pair", "group", "number", "lot", "majority", "half", "percent", "police", "staff"}
_BE_FOR = {"VB": ["be"], "VBD": ["was", "were"], "VBG": ["being"], "VBN": ["been"]}
_TAGS_FOR = {"be": ["VB"], "was": ["VBD"], "were": ["VBD"], "being": ["VBG"], "been": ["VBN"]}


def as_subject(text: str) -> str:
    return english.SUBJECT_CASE.get(text, text)


def as_object(text: str) -> str:
    return english.OBJECT_CASE.get(text.lower(), text)


def as_owner(text: str) -> str:
    is_plural = text.endswith("s") and english.lemma(text.split()[-1].lower()) != text.split()[-1].lower()
    return text + ("'" if is_plural else "'s")


def for_any_subject(group: list[str]) -> list[str]:
    """A verb group, with each form of its first auxiliary."""
    return [" ".join([first, *group[1:]]) for first in english.agreeing(group[0])]


def agreeing_with(tree: Tree, noun: int, groups: list[str]) -> list[str]:
    """Without those that plainly disagree. "A pair of birds" or "Ann and I" is left to the language model."""
    barred = set() if tree.words[noun] in ("i", "me") else {"am"}
    if tree.tags[noun] == "NNS" or tree.words[noun] in ("we", "us", "they", "them", "you"):
        barred |= {"is", "was", "has", "does"}
    elif tree.tags[noun] in ("NN", "NNP") and tree.words[noun] not in _MANY and not tree.children(noun, ["conj"]):
        barred |= {"are", "were", "have", "do"}
    return [group for group in groups if group.partition(" ")[0] not in barred]


def _inflected(verb: str, tag: str) -> str:
    """A regular past keeps the writer's spelling, as in "cancelled"."""
    form = english.inflected(english.base(verb), tag)
    return verb if tag in ("VBD", "VBN") and form.endswith("ed") and verb[-3:] == form[-3:] else form


def other_voice(tree: Tree, group: Span) -> list[str]:
    """The verb hands its tense to a new "be", or takes it from the one that goes. Modals and adverbs stay."""
    start, stop = group
    verb = tree.words[stop - 1]
    before = [tree.words[at] for at in range(start, stop - 1) if tree.relations[at] != "auxpass"]
    auxiliaries = [tree.words[at] for at in range(start, stop) if tree.relations[at] == "auxpass"]
    has_auxiliary = "aux" in tree.relations[start:stop]
    if auxiliaries:
        tags = _TAGS_FOR.get(auxiliaries[-1], ["VBZ", "VBP"])
        groups = [[*before, _inflected(verb, tag)] for tag in tags]
    elif tree.tags[stop - 1] == "VBN" and not has_auxiliary:
        groups = [[*before, _inflected(verb, "VBG")]]  # a caption's "pulled by"
    else:
        participle = _inflected(verb, "VBN")
        forms = _BE_FOR.get(tree.tags[stop - 1], ["is", "are", "am"])
        groups = [[*before, be, participle] if has_auxiliary else [be, *before, participle] for be in forms]
    return list(dict.fromkeys(text for words in groups for text in for_any_subject(words)))
