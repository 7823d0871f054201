"""Figures in the book's style, and the plot that most findings take: a dot and an interval for each row."""

import base64
import html
import io
import re
import zlib
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.text import Text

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
    "steered": BLUE,
    "unsteered": PURPLE,
    **dict.fromkeys(["minilm", "distilbert"], BLACK),
    **dict.fromkeys(["untrained-senses", "untrained-relearned", "equal-weights"], GREY),
    **dict.fromkeys(["untrained", "copy", "random-senses", "commonest-sense", "tf-idf-corpus"], GREY),
    "published": BLACK,
}
OTHER_COLOURS = "#332288", "#882255", "#999933", "#661100"  # Paul Tol's, for the systems that a reader adds
VERDICT_COLOURS = {"reproduced": GREEN, "contradicted": VERMILION, "inconclusive": BLUE, "untested": GREY}
JAPANESE = "IPAexGothic"
SHARPNESS = 1.5  # pixels of a picture for each of the screen's


class Chart(Figure):
    """A matplotlib figure that a notebook shows without pyplot, with what the book needs to know of it."""

    alt = ""  # what it shows, for a reader who cannot see it
    tables: Sequence[str] = ()  # the records that it was drawn from
    fine_print = False  # such a figure scrolls on a phone

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> tuple[dict[str, str], dict[str, Any]]:
        self.savefig(png := io.BytesIO(), format="png", dpi=SHARPNESS * self.dpi, metadata={"Software": None})
        data = {"image/png": base64.b64encode(png.getvalue()).decode(), "text/plain": self.alt}
        ours = {"alt": self.alt, "tables": list(self.tables), "fine_print": self.fine_print}
        return data, {"image/png": {"width": round(self.get_figwidth() * self.dpi)}, "kugiri": ours}


def as_html(data: Mapping[str, str], metadata: Mapping[str, Any]) -> str:
    """A chart's output as the book has it."""
    style = "max-width: 100%" + "; min-width: 40rem" * metadata["kugiri"]["fine_print"]
    alt, source = html.escape(metadata["kugiri"]["alt"]), f"data:image/png;base64,{data['image/png']}"
    return f'<div style="overflow-x: auto"><img class="kugiri-figure" style="{style}" alt="{alt}" src="{source}"></div>'


def colour(system: str) -> str:
    """One colour for a system in every chapter. The papers' own numbers are the system "published"."""
    other = OTHER_COLOURS[zlib.crc32(system.encode()) % len(OTHER_COLOURS)]
    return COLOURS.get(re.sub(r"^relearned-\d$", "relearned", system), other)


def canvas(columns: int = 1, *, rows: int = 1, height: float = 3.2, width: float = 7.5, **options: Any) -> Any:
    """A figure and its axes, as `pyplot.subplots` gives them."""
    chart = Chart(figsize=(width, height), layout="constrained")
    return chart, chart.subplots(rows, columns, **options)


def finished(chart: Chart, alt: str, *, tables: Sequence[str] = (), fine_print: bool = False) -> Chart:
    """Give it the book's style and a Japanese font, and keep its text as text. `rcParams` are left as they are."""
    with mpl.rc_context():  # importing it registers its font, and would also make that everyone's default
        import matplotlib_fontja  # noqa: F401
    for text in chart.findobj(Text):
        text.set(fontfamily=[*text.get_fontfamily(), JAPANESE], parse_math=False)
    for axes in chart.axes:
        axes.spines[["top", "right"]].set_visible(False)
    for legend in chart.findobj(Legend):
        legend.set_frame_on(False)
    chart.alt, chart.tables, chart.fine_print = alt, tables, fine_print
    return chart


def dots(axes: Any, rows: pd.DataFrame, labels: Sequence[str], colours: Sequence[str], value: str = "value") -> None:
    """One line for each row, from the top down, with its interval from `low` to `high`."""
    places = np.arange(len(rows))
    axes.hlines(places, rows.low, rows.high, colors=list(colours), linewidth=1.6)
    axes.scatter(rows[value], places, c=list(colours), s=22, zorder=3)
    axes.set_yticks(places, list(labels))
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.locator_params(axis="x", nbins=4)
    axes.grid(axis="y", color="#EEEEEE")
    axes.set_axisbelow(True)


def paper_marks(axes: Any, values: Sequence[float] | pd.Series) -> None:
    axes.scatter(values, np.arange(len(values)), marker="x", color=BLACK, s=26, linewidth=1.2, zorder=4)


def verdict_legend(drawing: Any) -> None:
    marks = [
        Line2D([], [], color=c, marker="o", label=name) for name, c in VERDICT_COLOURS.items() if name != "untested"
    ]
    marks.append(Line2D([], [], color=BLACK, marker="x", linestyle="", label="the paper's effect"))
    drawing.legend(handles=marks, loc="outside lower center", ncols=4)
