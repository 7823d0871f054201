"""What a chapter shows: computed prose, tables and figures. Each looks the same in JupyterLab and in the book.

Make one the last expression of a cell. `None` shows nothing, for a part whose experiment did not run. In the book, a
cell tagged `remove-input` shows its output alone, and one tagged `hide-input` folds its code away.
"""

import base64
import html
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib as mpl
import matplotlib_fontja
import pandas as pd
from matplotlib.figure import Figure

from kugiri.evaluation.records import Records
from kugiri.studies.study import Claim

# Okabe and Ito's colours. Blue is what a paper starts from, vermilion its method, green ours, and grey a control.
BLUE, VERMILION, GREEN, ORANGE, SKY, PURPLE = "#0072B2", "#D55E00", "#009E73", "#E69F00", "#56B4E9", "#CC79A7"
GREY, BLACK = "#8A8A8A", "#222222"
COLOURS = {
    **dict.fromkeys(["np-mssg", "baseline", "hiero"], BLUE),
    **dict.fromkeys(["relearned", "paper", "tagged"], VERMILION),
    **dict.fromkeys(["improved", "kugiri"], GREEN),
    **dict.fromkeys(["skip-gram", "front", "phrase-based"], ORANGE),
    **dict.fromkeys(["one-sense", "shuffle"], SKY),
    "tf-idf": PURPLE,
    "published": BLACK,
}
STYLE: Any = {
    "font.family": ["DejaVu Sans", "IPAexGothic"],
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}
EFFECT_HEADINGS = ("paper's effect", "ours [95% interval]")
SHORT_CELL = 24  # characters: a number with its interval, or a name, which should stay on one line
PROFILE_NOTES = {
    "sample": "**A sample run.** It uses the tiny data that ships with the package, partly model-written and "
    "model-labelled. Its figures show the machinery and support no conclusion.",
    "quick": "**A quick run.** It uses the real data, cut down, and by default one seed. Its verdicts are provisional.",
}


@dataclass(frozen=True)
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


def say(*paragraphs: str | None) -> Shown:
    """Markdown, without headings. Pass any text of a user's through `escape`."""
    return Shown("text/markdown", "\n\n".join(filter(None, paragraphs)))


def escape(text: object) -> str:
    """Text that stays text in Markdown, whatever HTML, MyST or `$` it holds."""
    literal = html.escape(" ".join(str(text).split()), quote=False)
    entities = re.sub(r"[\\`*_{}\[\]()!|$~:@%^=+]|(?<!&)#", lambda match: f"&#{ord(match[0])};", literal)
    return f'<span class="mathjax_ignore tex2jax_ignore">{entities}</span>'


def table(frame: pd.DataFrame, *, caption: str = "", tables: Sequence[str] = (), digits: int = 3) -> Shown:
    """A table whose cells are plain text. A named index is shown, and NaN is left blank."""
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
    """Words for where an interval lies."""
    return above if row["low"] > 0 else under if row["high"] < 0 else neither


def absent(records: Records, experiment: str) -> Shown | None:
    if experiment in records.provenance:
        return None
    return say(f"*This run did not include the experiment `{experiment}`. Add it to the parameter `experiments`.*")


def colour(system: str) -> str:
    """One colour for a system in every chapter. The papers' own numbers are the system "published"."""
    return COLOURS.get(re.sub(r"-\d+$", "", system), GREY)


def canvas(columns: int = 1, *, rows: int = 1, height: float = 3.2, width: float = 7.5, **options: Any) -> Any:
    """A figure and its axes, as `pyplot.subplots` gives them, in the book's style."""
    mpl.font_manager.fontManager.addfont(matplotlib_fontja.get_font_ttf_path())
    mpl.rcParams.update(STYLE)
    drawing = Figure(figsize=(width, height), layout="constrained")
    return drawing, drawing.subplots(rows, columns, **options)


def figure(drawing: Figure, *, alt: str, tables: Sequence[str] = (), fine_print: bool = False) -> Shown:
    """`alt` says what the figure shows to a reader who cannot see it. One with `fine_print` scrolls on a phone."""
    png = io.BytesIO()
    drawing.savefig(png, format="png", dpi=150, facecolor="white", metadata={"Software": None})
    source = "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
    style = "max-width: 100%" + "; min-width: 40rem" * fine_print
    image = f'<img class="kugiri-figure" style="{style}" alt="{html.escape(alt)}" src="{source}">'
    return Shown("text/html", f'<div style="overflow-x: auto">{image}</div>', tables)


def explorer(label: str, panels: Mapping[str, Shown], *, tables: Sequence[str] = ()) -> Shown:
    """A menu that shows one of several tables or figures. Without JavaScript the first stays in view."""
    switch = (
        "this.closest('div').querySelectorAll('.kugiri-panel').forEach((p, n) => p.hidden = n != this.selectedIndex)"
    )
    options = "".join(f"<option>{html.escape(name)}</option>" for name in panels)
    menu = f'<label>{html.escape(label)} <select autocomplete="off" onchange="{switch}">{options}</select></label>'
    bodies = "".join(
        f'<div class="kugiri-panel"{" hidden" * bool(number)}>{panel.content}</div>'
        for number, panel in enumerate(panels.values())
    )
    return Shown(
        "text/html", f'<div class="kugiri-explorer mathjax_ignore tex2jax_ignore">{menu}{bodies}</div>', tables
    )


def on_own_data(records: Records) -> bool:
    return any(known["own_data"] for known in records.provenance.values())


def sample_inputs(records: Records) -> list[str]:
    """The training and test data that are the sample's."""
    settings = [known["settings"] for known in records.provenance.values()]
    return [name for name in ("corpus", "pairs", "train", "test") if any(s.get(name) == "sample" for s in settings)]


def banner(records: Records) -> Shown:
    """What kind of run the page shows. Every chapter opens with it."""
    profiles = {known["profile"] for known in records.provenance.values()}
    notes = [note for profile, note in PROFILE_NOTES.items() if profile in profiles]
    if len(profiles) > 1:
        kinds = ", ".join(f"`{name}`: {known['profile']}" for name, known in records.provenance.items())
        notes.append(f"The experiments come from different profiles ({kinds}).")
    if on_own_data(records):
        notes = [f"**On your data**, with the settings of the `{min(profiles)}` profile."]
        if still := ", ".join(f"`{name}`" for name in sample_inputs(records)):
            notes.append(f"The tiny sample still stands in for {still}, so the figures support no conclusion.")
    return say(*(f"> {note}" for note in notes))


def effect_cells(row: Mapping[Any, Any], digits: int = 3) -> tuple[str, str]:
    """The paper's effect and ours, from a row of claims. Effects that are counts get fewer digits."""
    digits = 1 if abs(row["paper_effect"]) >= 10 else digits
    paper = "" if pd.isna(row["paper_effect"]) else number(row["paper_effect"], digits)
    return paper, with_interval(row["effect"], row["low"], row["high"], digits)


def verdicts(records: Records, claims: Mapping[str, Claim], digits: int = 3) -> Shown:
    """The table of the claims, their effects and their verdicts."""
    rows = [
        {
            "claim": f"{row['claim']}: {row['part'] or claims[row['claim']].statement}",
            "verdict": row["verdict"],
            **dict(zip(EFFECT_HEADINGS, effect_cells(row, digits), strict=True)),
        }
        for row in records.rows("claims", claim=list(claims)).to_dict("records")
    ]
    caption = "The claims, on your data" if on_own_data(records) else "The paper's claims"
    return table(pd.DataFrame(rows), caption=caption, tables=["claims"])


def provenance(records: Records) -> Shown:
    """Where the page's numbers come from. Every chapter closes with it."""
    rows = [
        {
            "experiment": name,
            "profile": known["profile"],
            "seeds": ", ".join(
                f"{seed:.0f}" for seed in records.rows("metrics", experiment=name).seed.dropna().unique()
            ),
            "data": ", ".join(known["data"]) or "the sample",
            "commit": (known["commit"] or "none")[:10] + (" with edits" if known["clean"] is False else ""),
            "machine": "{processor}, {cores} cores, {system}".format(**known["hardware"]),
        }
        for name, known in records.provenance.items()
    ]
    return table(pd.DataFrame(rows), caption="Where these records come from", tables=["metrics"])
