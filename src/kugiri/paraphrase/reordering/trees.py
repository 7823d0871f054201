"""A sentence's dependency tree: its constituents, where it may be cut, and who does what in it."""

import re
from collections.abc import Container
from itertools import accumulate

from kugiri.paraphrase import english
from kugiri.paraphrase.reordering.shallow import shallow_parse
from kugiri.paraphrase.sentences import Chunked, Span

Role = tuple[str, str, str]  # a word, what another is to it, and that other

_UNBROKEN = re.compile(
    r"""(?<!\w)(?P<mark>[*_`~]+)\S.*?(?P=mark)               # emphasis
    | <(?P<tag>\w+)[^<>]*>.*?</(?P=tag)>
    | \[[^\[\]]*\](?:\([^()]*\))? | \{[^{}]*\}
    | \w*[ ]?\([^()]*\)                                      # an aside, with the word that it is about
    | ".*""                                                  # a quotation that ends with an inner one
    | (?<!\w)["“]\S.*?(?:["”]|$)
    | (?<!\w)['‘]\w.*?['’](?!\w)
    | \w[^\s,;]*\w                                           # a word with a hyphen or an apostrophe, or an address
    | \d,\d""",
    re.VERBOSE,
)
_YEAR = re.compile(r"(1\d|20)\d\d")
# Roles that two wordings name differently.
_SAME_ROLE = {"nsubjpass": "dobj", "agent": "nsubj", "attr": "nsubj", "dative": "to", "poss": "of", "compound": "of"}


class Tree:
    def __init__(self, sentence: Chunked) -> None:
        self.sentence = sentence
        self.words = sentence.words
        self.size = len(self.words)
        parse = sentence.parse or shallow_parse(sentence)
        self.tags = parse.tags
        self.heads = list(parse.heads[: self.size])
        self.relations = list(parse.relations[: self.size])
        self._make_a_caption_a_clause()
        self._give_times_to_their_verbs()

        self.tokens = list(sentence.tokens)
        if self.size and self.has_capital_by_position(0):
            self.tokens[0] = self.tokens[0].lower()
        offsets = [0, *accumulate(map(len, self.tokens))]
        unbroken = [match.span() for match in _UNBROKEN.finditer("".join(self.tokens))]
        self.cuts = {at for at, place in enumerate(offsets) if not any(a < place < b for a, b in unbroken)}
        self.cuts |= {at for at, tag in enumerate(self.tags) if tag == "POS" and {at - 1, at + 1} <= self.cuts}

    def children(self, head: int, relations: Container[str] | None = None) -> list[int]:
        found = [at for at, other in enumerate(self.heads) if other == head != at and self.relations[at] != "punct"]
        return [at for at in found if relations is None or self.relations[at] in relations]

    def span(self, head: int) -> Span:
        """Of a word and all that depends on it, without a comma at either end."""
        below = [head]
        for at in below:
            below += [child for child, other in enumerate(self.heads) if other == at != child]
        kept = [at for at in below if self.words[at] != "," or at == head]
        return min(kept), max(kept) + 1

    def text(self, span: Span) -> str:
        return "".join(self.tokens[slice(*span)]).strip()

    def opened(self, text: str) -> str:
        """With a capital, if the input has one. "iPhone" stays as it is."""
        first = re.match(r"[a-z]+\b", text)
        return text[0].upper() + text[1:] if first and not self.sentence.tokens[0].islower() else text

    def closed(self, text: str) -> str:
        """With the input's closing mark. An abbreviation's stop closes the sentence too."""
        mark = self.sentence.ending.strip() or "." * self.sentence.text.endswith(".")
        return text if mark == "." and text.endswith(".") else text + mark

    def is_a_time(self, span: Span) -> bool:
        words = self.words[slice(*span)]
        return any(english.lemma(word) in english.TIMES or _YEAR.match(word) for word in words[:5])

    def has_open_comma(self, span: Span) -> bool:
        """Whether it ends in an aside, such as "Ann, the coach", that a second comma must close in mid-sentence."""
        start, stop = span
        commas = [at for at in range(start, stop) if self.words[at] == ","]
        if not commas:
            return False
        is_a_list = not {"and", "or"}.isdisjoint(self.words[commas[-1] : stop])
        return self.words[stop : stop + 1] == (",",) or (len(commas) % 2 == 1 and not is_a_list)

    def roles(self) -> set[Role]:
        """They are the same in either voice, and wherever a phrase stands."""
        found = set()
        for at, head in enumerate(self.heads):
            role = self.relations[at]
            if role == "pobj":
                role = self.words[head] if self.relations[head] == "prep" else self.relations[head]
                head = self.heads[head]
            if self.tags[at][:2] in ("NN", "PR", "CD", "VB") and role not in ("ROOT", "aux", "auxpass"):
                word = self.words[head] if head < self.size else ""
                found.add((english.stem(word), _SAME_ROLE.get(role, role), english.stem(self.words[at])))
        return found

    def roles_kept(self, other: "Tree") -> float:
        roles = self.roles()
        return len(roles & other.roles()) / len(roles) if roles else 1.0

    def has_capital_by_position(self, at: int) -> bool:
        """ "The" has. "I", "NASA", "Maria" and "American" would have theirs anywhere."""
        word = self.words[at]
        is_common = self.tags[at][:2] not in ("NN", "JJ") or english.word_classes(word)
        is_a_name = word == "i" or word in english.NAMES_TOO or at in self.sentence.names
        return bool(is_common) and self.tokens[at].istitle() and not is_a_name

    def _give_times_to_their_verbs(self) -> None:
        """The parser often hangs a closing "in May" on the last noun. With `there is`, it does so with a place too."""
        for at, noun in enumerate(self.heads):
            if self.relations[at] != "prep" or self.words[at] not in ("in", "on", "at", "during", "after", "before"):
                continue
            verb = noun
            while verb < self.size and self.relations[verb] in ("dobj", "pobj", "prep", "attr", "acomp", "agent"):
                verb = self.heads[verb]
            if verb < at and self.tags[verb][:2] == "VB" and self.span(at)[1] == self.span(verb)[1]:
                is_a_place = self.heads[noun] == verb and self.children(verb, ["expl"])
                self.heads[at] = verb if is_a_place or self.is_a_time(self.span(at)) else noun

    def _make_a_caption_a_clause(self) -> None:
        """In "a man flying a kite", the verb becomes the root and the noun its subject."""
        for verb, noun in enumerate(self.heads):
            is_under_root = noun < self.size and self.relations[noun] == "ROOT" and self.tags[noun][:2] == "NN"
            if self.relations[verb] == "acl" and is_under_root and self.children(noun)[-1] == verb:
                self.heads[verb] = self.heads[noun] = verb
                self.relations[verb] = "ROOT"
                self.relations[noun] = "nsubj" if self.tags[verb] == "VBG" else "nsubjpass"
