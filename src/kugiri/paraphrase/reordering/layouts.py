"""What the search may write: a stretch of the sentence, cut into parts that are each written once.

A layout has a core, and adjuncts that may stand in any order behind it or, some of them, before it. All else is copied.
"""

from collections.abc import Sequence
from typing import NamedTuple

from kugiri.paraphrase.reordering.trees import Tree
from kugiri.paraphrase.sentences import Span

MOVED = "moved"
_LINKS = {",", "that", "by", "to", "of", "in", "the", "'s", "’s", "'", "’"}


class Constituent(NamedTuple):
    forms: Sequence[str]  # the language model chooses one
    spans: Sequence[Span]  # the stretches of the input that it holds, in its own order
    may_open: bool = False  # whether it can stand before the core
    joints: Sequence[str] = (" ",)  # what can stand before it, behind the core


class Layout(NamedTuple):
    rule: str  # MOVED, or the form that the core takes
    span: Span
    core: Constituent
    adjuncts: Sequence[Constituent] = ()

    def is_whole(self, tree: Tree) -> bool:
        """Whether it holds each word but the links once, and cuts nothing that must stay in one piece.

        The parser's constituents can overlap, or leave a dash or a quotation mark between them.
        """
        start = self.span[0]
        if not self.core.forms:
            return False
        if start and (tree.words[start - 1] in (".", "?", "!") or tree.has_capital_by_position(start)):
            return False  # a second sentence begins here
        spans = [span for part in (self.core, *self.adjuncts) for span in part.spans]
        held = [at for span in spans for at in range(*span)]
        dropped = {tree.words[at] for at in set(range(*self.span)).difference(held)}
        edges = {edge for span in (self.span, *spans) for edge in span}
        return len(held) == len(set(held)) and dropped <= _LINKS and edges <= tree.cuts


def joined(tree: Tree, *pieces: str | Span) -> Constituent:
    """A part with one form, of words and of stretches of the input."""
    text = " ".join(piece if isinstance(piece, str) else tree.text(piece) for piece in pieces)
    return Constituent([text.replace(" ,", ",")], [piece for piece in pieces if not isinstance(piece, str)])
