"""A derivation as indented lines, or as boxes in HTML that needs no style sheet and suits a light or a dark page."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import groupby
from typing import NamedTuple

GAPS = ("[X,1]", "[X,2]")
BOX = "border:1px {} currentColor;border-radius:4px;padding:.25em .5em;white-space:nowrap;text-align:center"
STEM = '<div style="height:.7em;width:0;margin:auto;border-left:1px solid currentColor"></div>'
ROW = "display:flex;gap:.5em;align-items:flex-start;justify-content:space-around"


class Branch(NamedTuple):
    rule: str  # as `Step` prints it
    scores: Mapping[str, float]  # none, where a word was copied or a tag dropped
    gaps: Sequence["Branch"]

    def notes(self) -> list[str]:
        shown = [f"{name} {value:.2g}" for name, value in self.scores.items()]
        if shown:
            return [", ".join(shown[:2]), ", ".join(shown[2:])]
        return ["no rule: " + ("copied" if self.rule.partition(" ||| ")[2] else "dropped")]

    def sources(self) -> Iterator[tuple[str, str]]:
        """Each run of translated words, in order, with the source words of the rule that wrote it."""
        source, _, target = self.rule.partition(" ||| ")
        own = " ".join("…" if symbol in GAPS else symbol for symbol in source.split()).strip("… ")
        for is_gap, symbols in groupby(target.split(), GAPS.__contains__):
            if is_gap:
                yield from (run for gap in symbols for run in self.gaps[GAPS.index(gap)].sources())
            else:
                yield " ".join(symbols), own


def tree_lines(branches: Iterable[Branch], depth: int = 0) -> Iterator[str]:
    for number, branch in enumerate(branches, start=1):
        gap = f"{'  ' * depth}[X,{number}] = " if depth else ""
        yield f"{gap}{branch.rule} ||| {', '.join(branch.notes())}"
        yield from tree_lines(branch.gaps, depth + 1)


def tree_html(source: str, target: str, pieces: Iterable[Branch]) -> str:
    pieces = list(pieces)
    runs = "".join(
        f'<div style="text-align:center"><div style="border-bottom:1px solid currentColor">{escape(words)}</div>'
        f'<div style="font-size:.85em">{escape(origin)}</div></div>'
        for piece in pieces
        for words, origin in piece.sources()
    )
    language = "ja" if re.search("[ぁ-ヿ]", source + target) else ""  # so that kanji get their Japanese shapes
    wrapped = f"{ROW};flex-wrap:wrap;justify-content:flex-start"
    return (
        f'<div class="mathjax_ignore tex2jax_ignore" style="line-height:1.35" lang="{language}">'
        f"<div>{escape(source)}</div><div><b>{escape(target)}</b></div>"
        f'<div title="Which words gave which" style="{wrapped};padding-top:.5em">{runs}</div>'
        '<div class="kugiri-scroll" style="overflow-x:auto;padding:.5em 0">'
        f'<div style="{wrapped}">{"".join(map(_branch, pieces))}</div>'
        "</div></div>"
    )


def _branch(branch: Branch, gap: str = "") -> str:
    source, _, target = branch.rule.partition(" ||| ")
    small = "".join(f'<div style="font-size:.75em">{escape(line)}</div>' for line in branch.notes())
    box = f"<div>{gap}{escape(source)}</div><div><b>{escape(target)}</b></div>{small}"
    below = "".join(f"<div>{STEM}{_branch(part, f'[X,{k}] = ')}</div>" for k, part in enumerate(branch.gaps, start=1))
    border = "solid" if branch.scores else "dashed"
    return f'<div><div style="{BOX.format(border)}">{box}</div><div style="{ROW}">{below}</div></div>'
