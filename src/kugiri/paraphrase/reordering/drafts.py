"""A paraphrase as far as it is written, and the ways to go on from it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kugiri.paraphrase.orders import Order
from kugiri.paraphrase.reordering.clauses import of_a_clause
from kugiri.paraphrase.reordering.layouts import MOVED, Constituent, Layout
from kugiri.paraphrase.reordering.nouns import of_a_noun
from kugiri.paraphrase.reordering.trees import Tree
from kugiri.paraphrase.sentences import Span

LOOKAHEAD = 2  # tokens of the unchanged rest. They show whether it still fits.


class Draft(NamedTuple):
    tree: Tree
    layout: Layout
    body: str  # with no opening capital, and nothing that follows the layout
    placed: tuple[Constituent, ...] = ()

    @property
    def waiting(self) -> list[Constituent]:
        parts = [part for part in (self.layout.core, *self.layout.adjuncts) if part not in self.placed]
        return sorted(parts, key=lambda part: min(part.spans))

    @property
    def spans(self) -> list[Span]:
        """The whole input in its new order, if what is still to be placed keeps its own."""
        start, stop = self.layout.span
        inner = [span for part in (*self.placed, *self.waiting) for span in part.spans]
        return [(0, start), *inner, (stop, self.tree.size)]

    @property
    def order(self) -> Order:
        """Of the noun phrases. One whose own words have changed places counts where its last word stands."""
        lasts = {stop - 1: phrase for phrase, (_, stop) in enumerate(self.tree.sentence.spans)}
        return tuple(lasts[at] for span in self.spans for at in range(*span) if at in lasts)

    @property
    def rule(self) -> str:
        """The core's form or, if that is unchanged, what became of the adjuncts."""
        if self.layout.rule != MOVED:
            return self.layout.rule
        core = self.layout.core.spans[0]
        before = self.spans[: self.spans.index(core)]
        if max(before) > core:
            return "fronted"
        return "deferred" if sum(span < core for span in self.spans) > len(before) else MOVED

    def can_have(self, order: Order) -> bool:
        """Whether the phrases that it has written so far begin that order."""
        unwritten = {at for part in self.waiting for span in part.spans for at in range(*span)}
        lasts = [self.tree.sentence.spans[phrase][1] - 1 for phrase in self.order]
        written = next((at for at, last in enumerate(lasts) if last in unwritten), len(order))
        return self.order[:written] == order[:written]

    def text(self, *, whole: bool = False) -> str:
        """What a language model reads of it. A finished draft has a little of the rest of the sentence, or all."""
        if self.waiting:
            return self.tree.opened(self.body)
        start = self.layout.span[1]
        stop = self.tree.size if whole else min(start + LOOKAHEAD, self.tree.size)
        space = " " * self.tree.tokens[start - 1].endswith(" ")
        text = self.tree.opened((self.body + space + self.tree.text((start, stop))).strip())
        return self.tree.closed(text) if stop == self.tree.size else text

    def continuations(self) -> Iterator[list["Draft"]]:
        """For each part that can come next, a draft for each way to write it."""
        has_core = self.layout.core in self.placed
        for part in self.waiting:
            # A second adjunct stands before the core only if it did so in the input.
            may_open = part.may_open and (
                not self.placed or self.placed[-1].spans[-1] < part.spans[0] < min(self.layout.core.spans)
            )
            if has_core or may_open or part == self.layout.core:
                bodies = (self.body + joint + form for joint in self._joints(part, has_core) for form in part.forms)
                yield [self._replace(body=body, placed=(*self.placed, part)) for body in bodies]

    def _joints(self, part: Constituent, has_core: bool) -> Sequence[str]:
        if not self.placed:
            return [""]
        last = self.placed[-1].spans[-1]
        if last[1] == part.spans[0][0]:
            return [" "]
        return part.joints if has_core and not self.tree.has_open_comma(last) else [", "]


def empty_drafts(tree: Tree) -> Iterator[Draft]:
    """One for each layout, with the input's unchanged opening."""
    for head, tag in enumerate(tree.tags[: tree.size]):
        for layout in of_a_clause(tree, head) if tag[:2] == "VB" else of_a_noun(tree, head) if tag[:2] == "NN" else ():
            if layout.is_whole(tree):
                yield Draft(tree, layout, "".join(tree.tokens[: layout.span[0]]))
