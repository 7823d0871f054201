"""What a cell can show, apart from a figure. Each looks the same in JupyterLab and in the book."""

import html
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Concatenate, ParamSpec, TypeVar

import pandas as pd

from kugiri.evaluation import Results
from kugiri.evaluation.claims import MIN_ITEMS

P = ParamSpec("P")
Output = TypeVar("Output")
SHORT_CELL = 24  # characters: a number with its interval, or a name, which should stay on one line


@dataclass
class Shown:
    """An output. `tables` names the records that it was drawn from, which the book links to."""

    mime_type: str
    content: str
    tables: Sequence[str] = ()

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> tuple[dict[str, str], dict[str, Any]]:
        # IPython would show the repr in place of an empty string.
        return {self.mime_type: self.content or "<!-- -->"}, {"kugiri": {"tables": list(self.tables)}}

    def __repr__(self) -> str:
        return f"<{self.mime_type}>"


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
                found.tables = name, *others
            return found

        part.__name__, part.__doc__, part.__module__ = draw.__name__, draw.__doc__, draw.__module__
        return part

    return decorate


def say(*paragraphs: str | None) -> Shown:
    """Markdown, without headings. Pass any text of a user's through `escape`."""
    return Shown("text/markdown", "\n\n".join(filter(None, paragraphs)))


def escape(text: object) -> str:
    """Text that stays text in Markdown, whatever HTML, MyST or `$` it holds."""
    literal = html.escape(" ".join(str(text).split()), quote=False)
    entities = re.sub(r"[\\`*_{}\[\]()!|$~:@%^=+]|(?<!&)#", lambda match: f"&#{ord(match[0])};", literal)
    return f'<span class="mathjax_ignore tex2jax_ignore">{entities}</span>'


def table(
    rows: pd.DataFrame | Iterable[Mapping[Any, Any]], caption: str = "", *, tables: Sequence[str] = (), digits: int = 3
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
    body = re.sub(rf"<td>(?=[^<]{{0,{SHORT_CELL}}}</td>)", '<td style="white-space: nowrap">', body)
    heading = f"<p><em>{html.escape(caption)}</em></p>" if caption else ""
    wrapper = '<div class="kugiri-table mathjax_ignore tex2jax_ignore" style="overflow-x: auto">'
    return Shown("text/html", f"{wrapper}{heading}{body}</div>", tables)


def number(value: float, digits: int = 3) -> str:
    return "undefined" if pd.isna(value) else f"{value:z,.{digits:d}f}".replace("-", "−")


def target(value: float, goal: float) -> str:
    return f"Our target of {goal:g} is {'met' if value >= goal else 'missed'}."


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


def shown(row: Any, digits: int = 3, value: str = "value") -> str:
    return "" if row is None else with_interval(row[value], row["low"], row["high"], digits) or "undefined"


def direction(row: Any, above: str, under: str, neither: str) -> str:
    """Words for where an interval lies. Too few items say nothing either way."""
    if row.get("scored", MIN_ITEMS) < MIN_ITEMS or row.get("verdict") == "inconclusive":
        return neither
    return above if row["low"] > 0 else under if row["high"] < 0 else neither


def explorer(label: str, panels: Mapping[str, Shown], *, tables: Sequence[str] = ()) -> Shown | None:
    """A menu that shows one of several tables. Without JavaScript the first stays in view."""
    switch = (
        "this.closest('div').querySelectorAll('.kugiri-panel').forEach((p, n) => p.hidden = n != this.selectedIndex)"
    )
    options = "".join(f"<option>{html.escape(name)}</option>" for name in panels)
    menu = f'<label>{html.escape(label)} <select autocomplete="off" onchange="{switch}">{options}</select></label>'
    bodies = "".join(
        f'<div class="kugiri-panel"{" hidden" * bool(number)}>{panel.content}</div>'
        for number, panel in enumerate(panels.values())
    )
    whole = f'<div class="kugiri-explorer mathjax_ignore tex2jax_ignore">{menu}{bodies}</div>'
    return Shown("text/html", whole, tables) if panels else None
