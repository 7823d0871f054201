"""What a cell can show, apart from a figure. Each looks the same in JupyterLab and in the book."""

import html
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

import pandas as pd

from kugiri.display.names import names_of
from kugiri.evaluation import Results
from kugiri.evaluation.claims import MIN_ITEMS

P = ParamSpec("P")
Output = TypeVar("Output")
SHORT_CELL = 24  # characters: a number or a name, which should stay on one line where there is room
WITH_INTERVAL = re.compile(r"<td>([^<\s]+) (\[[−\d][^<\]]*\])")
# Each unit's factor and digits. A difference of two shares is in points.
UNITS = {"correlation": (1, 3), "BLEU": (1, 2), "share": (100, 0), "points": (100, 1), "count": (1, 1)}
TINTS = "#0072B240", "#E69F0050", "#009E7345", "#CC79A750", "#88888840"  # translucent, so that they suit both themes


@dataclass
class Shown:
    """An output. `tables` and `experiments` name the records that it was drawn from, which the book links to."""

    mime_type: str
    content: str
    tables: Sequence[str] = ()
    experiments: Sequence[str] = ()

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> tuple[dict[str, str], dict[str, Any]]:
        # IPython would show the repr in place of an empty string.
        ours = {"tables": list(self.tables), "experiments": list(self.experiments)}
        return {self.mime_type: self.content or "<!-- -->"}, {"kugiri": ours}

    def __repr__(self) -> str:
        return f"<{self.mime_type}>"


class HasHtml(Protocol):
    @property
    def content(self) -> str: ...


def drawn_from(
    name: str, *others: str, first_seed: bool = False, **values: Any
) -> Callable[
    [Callable[Concatenate[Results, pd.DataFrame, P], Output]], Callable[Concatenate[Results, P], Output | None]
]:
    """Hand a part of a chapter the rows of its table that have these values. Without any, the part is None.

    A value may be a function of the results. The book links a table or a figure to its table and to the `others`.
    """

    def decorate(draw: Any) -> Any:
        def part(results: Results, *arguments: Any, **options: Any) -> Any:
            wanted = {column: value(results) if callable(value) else value for column, value in values.items()}
            if (rows := results.rows(name, **wanted)).empty:
                return None
            found = draw(results, rows[rows.seed == rows.seed.iloc[0]] if first_seed else rows, *arguments, **options)
            if found is not None and getattr(found, "mime_type", "") != "text/markdown":
                found.tables, found.experiments = (name, *others), list(rows.experiment.unique())
            return found

        part.__name__, part.__doc__, part.__module__ = draw.__name__, draw.__doc__, draw.__module__
        vars(part)["draw"] = draw  # whose code the book links to
        return part

    return decorate


def say(*paragraphs: str | None) -> Shown:
    """Markdown, without headings. A user's text must be escaped first."""
    return Shown("text/markdown", "\n\n".join(filter(None, paragraphs)))


def escape(text: object) -> str:
    """Text that stays text in Markdown, whatever HTML, MyST or `$` it holds."""
    literal = html.escape(" ".join(str(text).split()), quote=False)
    entities = re.sub(r"[\\`*_{}\[\]()!|$~:@%^=+]|(?<!&)#", lambda match: f"&#{ord(match[0])};", literal)
    return f'<span class="mathjax_ignore tex2jax_ignore">{entities}</span>'


def said(study: str, column: str, key: object) -> str:
    """A key's readable name, for Markdown."""
    return names_of(study, column).get(str(key)) or escape(key)


def table(
    rows: pd.DataFrame | Iterable[Mapping[Any, Any]],
    caption: str = "",
    *,
    tables: Sequence[str] = (),
    digits: int = 3,
    experiments: Sequence[str] = (),
) -> Shown:
    """A table whose cells are plain text. A named index is shown, and NaN is left blank."""
    frame = rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(list(rows))
    body = frame.to_html(
        index=any(frame.index.names),
        border=0,
        classes="kugiri",
        justify="left",
        na_rep="",
        float_format=lambda value: number(value, digits),
    )
    body = WITH_INTERVAL.sub(r'<td>\1 <small style="white-space: nowrap">\2</small>', body)
    body = re.sub(rf"<td>(?=[^<]{{0,{SHORT_CELL}}}</td>)", '<td style="white-space: nowrap">', body)
    heading = f"<p><em>{html.escape(caption)}</em></p>" if caption else ""
    body = f'<div class="kugiri-scroll" style="overflow-x: auto">{body.replace("<th></th>", "<td></td>")}</div>'
    whole = f'<div class="kugiri-table mathjax_ignore tex2jax_ignore">{heading}{body}</div>'
    return Shown("text/html", whole, tables, experiments)


def number(value: float, digits: int = 3) -> str:
    return "undefined" if pd.isna(value) else f"{value:z,.{digits:d}f}".replace("-", "−")


def count(how_many: int, noun: str) -> str:
    return f"{how_many:,} {noun}{'' if how_many == 1 else 's'}"


def listed(names: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def with_interval(value: float, low: float, high: float, digits: int = 3) -> str:
    """As in "0.412 [0.371, 0.450]"."""
    if pd.isna(value):
        return ""
    return number(value, digits) + ("" if pd.isna(low) else f" [{number(low, digits)}, {number(high, digits)}]")


def in_unit(unit: str, value: float, *, signed: bool = False) -> str:
    """A figure with its unit's one rounding. A `signed` one is a change, and a rise then has a plus."""
    factor, digits = UNITS[unit]
    text = number(factor * value, digits)
    if unit == "share":
        return text + "%" * pd.notna(value)
    return "+" * bool(signed and round(factor * value, digits) > 0) + text


def changes_from_to(unit: str, values: Iterable[float]) -> str:
    """As in "−2.17 to −0.33"."""
    return " to ".join(in_unit(unit, value, signed=True) for value in sorted(values))


def measured(unit: str, value: float, low: float = math.nan, high: float = math.nan, *, signed: bool = False) -> str:
    """As in "+0.028 [−0.006, 0.063]" or "61% [56, 66]"."""
    factor, digits = UNITS[unit]
    # An end just under zero keeps its sign, since a verdict can turn on it.
    ends = ", ".join(f"{factor * end + 0:,.{digits}f}".replace("-", "−") for end in (low, high))
    return in_unit(unit, value, signed=signed) + ("" if pd.isna(low) else f" [{ends}]")


def change(row: Any, unit: str = "correlation") -> str:
    """A row of `gains`, or any other difference, with its sign and its interval."""
    return measured(unit, row["value"], row["low"], row["high"], signed=True)


def shown(row: Any, digits: int = 3, value: str = "value") -> str:
    return "" if row is None else with_interval(row[value], row["low"], row["high"], digits) or "undefined"


def direction(row: Any, above: str, under: str, neither: str) -> str:
    """Words for where an interval lies. Too few items say nothing either way."""
    if row.get("scored", MIN_ITEMS) < MIN_ITEMS or row.get("verdict") == "inconclusive":
        return neither
    return above if row["low"] > 0 else under if row["high"] < 0 else neither


def marked(text: str, tint: int, gloss: str = "") -> str:
    """HTML for a phrase on one of the `TINTS`, with an optional gloss under it."""
    under = f"<small>{html.escape(gloss)}</small>" if gloss else ""
    look = f"background: {TINTS[tint % len(TINTS)]}; border-radius: .25em; padding: 0 .25em; margin: .1em 0"
    stack = "display: inline-flex; flex-direction: column; align-items: center"
    return f'<span style="{stack}; {look}">{html.escape(text)}{under}</span>'


def explorer(
    label: str, panels: Mapping[str, HasHtml], *, tables: Sequence[str] = (), experiments: Sequence[str] = ()
) -> Shown | None:
    """A menu that shows one of several panels: tables, charts, other explorers, or any `Shown` HTML or SVG.

    Without JavaScript the first stays in view. The book keeps the choice in the page's address.
    """
    switch = (
        "this.closest('div').querySelectorAll(':scope > .kugiri-panel')"
        ".forEach((panel, n) => panel.hidden = n != this.selectedIndex)"
    )
    options = "".join(f"<option>{html.escape(name)}</option>" for name in panels)
    menu = f'<label>{html.escape(label)} <select autocomplete="off" onchange="{switch}">{options}</select></label>'
    bodies = "".join(
        f'<div class="kugiri-panel"{" hidden" * bool(number)}>{panel.content}</div>'
        for number, panel in enumerate(panels.values())
    )
    whole = f'<div class="kugiri-explorer mathjax_ignore tex2jax_ignore">{menu}{bodies}</div>'
    return Shown("text/html", whole, tables, experiments) if panels else None
