"""What a cell can show besides a table or a figure. None of it needs a script, so a notebook need not be trusted."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup, escape

TINTS = "#0072B240", "#E69F0050", "#009E7345", "#CC79A750", "#88888840"  # translucent, so that they suit both themes
NO_MATHS = "mathjax_ignore tex2jax_ignore"  # the classes under which a $ is only a $


@dataclass(repr=False)
class Markdown:
    text: str

    def _repr_markdown_(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return self.text


@dataclass(repr=False)
class Html:
    markup: str
    text: str  # what a script prints

    def _repr_html_(self) -> str:
        return self.markup

    def __repr__(self) -> str:
        return self.text


def say(*paragraphs: str) -> Markdown:
    """Prose with numbers in it, as Markdown without headings. The lines of a paragraph may be indented."""
    return Markdown("\n\n".join(re.sub(r"\n +", "\n", paragraph.strip()) for paragraph in paragraphs))


def literal(text: object) -> str:
    """A user's text, which stays text in Markdown whatever HTML, MyST or `$` it holds."""
    escaped = str(escape(" ".join(str(text).split())))
    entities = re.sub(r"[\\`*_{}\[\]()!|$~:@%^=+]|(?<!&)#", lambda match: f"&#{ord(match[0])};", escaped)
    return f'<span class="{NO_MATHS}">{entities}</span>'


def marked(text: str, tint: int, gloss: str = "") -> Markup:
    """A phrase on one of five tints, with an optional gloss under it, for a table's cell, a menu's panel or `say`."""
    under = Markup("<small>{}</small>").format(gloss) if gloss else ""
    look = f"background: {TINTS[tint % len(TINTS)]}; border-radius: .25em; padding: 0 .25em; margin: .1em 0"
    stack = "display: inline-flex; flex-direction: column; align-items: center"
    return Markup('<span style="{}; {}">{}{}</span>').format(stack, look, text, under)


def menu(label: str, panels: Mapping[str, Any]) -> Html:
    """Several tables, figures, menus or texts, each folded under its name. The book shows a menu of the names."""
    parts = [f"<p>{escape(label)}</p>"]
    for number, (name, panel) in enumerate(panels.items()):
        body = panel._repr_html_() if hasattr(panel, "_repr_html_") else escape(panel)
        if len(panels) == 1:  # there is nothing to choose
            parts = [f"<p>{escape(label)} <b>{escape(name)}</b></p>{body}"]
        else:
            state = "" if number else " open"
            parts.append(f'<details class="kugiri-panel"{state}><summary>{escape(name)}</summary>{body}</details>')
    markup = f'<div class="kugiri-explorer {NO_MATHS}">{"".join(parts)}</div>'
    return Html(markup, "\n\n".join(f"{label} {name}\n{panel}" for name, panel in panels.items()))
