"""A table whose text stays text in HTML, in LaTeX and in a terminal."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from functools import partial
from typing import Any

import pandas as pd
from markupsafe import Markup, escape
from pandas.io.formats.style import Styler

from kugiri.display.markup import NO_MATHS
from kugiri.evaluation.metrics import number

INTERVAL = re.compile(r"(?<=\S) (\[[−\d][\d.,]*, [−\d][\d.,]*\])")
LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "\\": r"\textbackslash{}"}
    | {"<": "$<$", ">": "$>$", "|": "$|$", "−": "$-$", "×": r"$\times$", "→": r"$\to$", "●": r"$\bullet$"}
    | {"ρ": r"$\rho$", "λ": r"$\lambda$", "≥": r"$\geq$"}
)


def as_html(text: str) -> str:
    return INTERVAL.sub(r' <small style="white-space: nowrap">\1</small>', escape(text))


def as_text(text: str) -> str:
    return text.striptags() if isinstance(text, Markup) else text


def as_latex(text: str) -> str:
    return as_text(text).translate(LATEX)


# A Styler has one formatter for every kind of output, so ours asks which is being written.
_escape: ContextVar[Callable[[str], str]] = ContextVar("escape", default=as_html)


def _cell(value: Any, digits: int) -> str:
    if not isinstance(value, str):
        if pd.isna(value):
            return ""
        value = number(value, digits) if isinstance(value, float) else str(value)
    return _escape.get()(value)


class Table(Styler):
    """A `Styler` that escapes its text for whichever output is asked for, and prints as text."""

    data: pd.DataFrame
    caption: Markup | None
    digits = 3

    def _with(self, escaping: Callable[[str], str], write: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        token = _escape.set(escaping)
        try:
            return write(*arguments, **options)
        finally:
            _escape.reset(token)

    def format(self, formatter: Any = None, subset: Any = None, *arguments: Any, **options: Any) -> Any:
        """pandas resets the columns that `formatter` leaves out, so those with text get their escaping back."""
        super().format(formatter, subset, *arguments, **options)
        if subset is None and isinstance(formatter, dict | None):
            text = self.data.select_dtypes(exclude="number").columns.difference(list(formatter or {}))
            super().format(partial(_cell, digits=self.digits), subset=text)
        return self

    def to_latex(self, *arguments: Any, **options: Any) -> Any:
        options.setdefault("caption", as_latex(self.caption or "") or None)
        return self._with(as_latex, super().to_latex, *arguments, **options)

    def to_string(self, *arguments: Any, **options: Any) -> Any:
        return self._with(as_text, super().to_string, *arguments, **options)

    def _repr_html_(self) -> str:
        return f'<div class="kugiri-scroll {NO_MATHS}" style="overflow-x: auto">{self.to_html()}</div>'

    def __repr__(self) -> str:
        cells = self._with(as_text, self.data.map, _cell, digits=self.digits)
        return f"{as_text(self.caption or '')}\n{cells.to_string(index=False)}".lstrip("\n")


def table(
    rows: pd.DataFrame | Iterable[Mapping[Any, Any]],
    caption: str = "",
    *,
    labels: Mapping[str, str] | None = None,
    digits: int = 3,
) -> Table:
    """A `Styler` for a data frame or a list of rows, with `to_latex`, `to_html`, and its cells in `data`.

    A named index is shown, and NaN is left blank. `labels`, such as `results.labels`, renames the index and columns.

    >>> print(table([{"system": "a & b", "r": -0.25}]).to_latex())
    \\begin{tabular}{lr}
    system & r \\\\
    a \\& b & $-$0.250 \\\\
    \\end{tabular}
    <BLANKLINE>
    """
    frame = rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(list(rows))
    frame = frame.rename(index=labels or {}, columns=labels or {}).rename_axis(columns=None)
    styler = Table(frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True), cell_ids=False)
    styler.digits = digits
    styler.format(partial(_cell, digits=digits))
    styler.format_index(partial(_cell, digits=digits), axis="columns")
    styler.hide(axis="index")
    styler.set_table_attributes('class="kugiri dataframe"')
    if caption:
        styler.set_caption(escape(caption))
    return styler
