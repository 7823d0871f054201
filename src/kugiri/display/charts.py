"""Figures that a notebook shows and a paper can take, and the plot that most findings use: a dot with its interval."""

import base64
import io
import math
import re
import zlib
from collections.abc import Mapping
from itertools import cycle
from textwrap import fill
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from markupsafe import escape
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.text import Text

# Okabe and Ito's colours, with two of Paul Tol's, in the order of matplotlib's own hues.
PALETTE = "#0072B2 #E69F00 #009E73 #D55E00 #CC79A7 #882255 #332288 #8A8A8A #999933 #56B4E9".split()
STYLE = {
    "axes.prop_cycle": f"cycler(color={PALETTE})",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": "medium",
    "figure.titlesize": "medium",
    "legend.columnspacing": 1,
    "legend.frameon": False,
    "legend.handlelength": 1.5,
    "lines.markersize": 4.5,
}
CONTROLS = (
    "untrained untrained-senses untrained-relearned equal-weights random-senses commonest-sense tf-idf-corpus".split()
)
# Blue is what a paper starts from, red its method, green kugiri's, and grey a control.
COLOURS = {
    "C0": ["np-mssg", "baseline", "hiero", "steered", "inconclusive"],
    "C1": ["skip-gram", "front", "phrase-based"],
    "C2": ["improved", "kugiri", "reproduced"],
    "C3": ["relearned", "paper", "tagged", "contradicted"],
    "C4": ["tf-idf", "unsteered"],
    "C7": [*CONTROLS, "copy", "random places", "control", "untested"],
    "C9": ["one-sense", "shuffle"],
    "#222222": ["minilm", "wordllama", "distilbert", "published"],
}
OTHER_COLOURS = "C5", "C6", "C8"
JAPANESE = "IPAexGothic"
WIDTH = 5.4  # inches, at which type of the usual size can still be read on a phone
LEAST_TYPE = 9  # pixels. A page scrolls a figure, rather than shrink its type under this.
ZOOM = 1.45  # pixels to a point, where there is room


class Chart(Figure):
    """A `Figure` that a notebook shows without pyplot. Japanese has a font in it, and its legend follows its lines."""

    alt = ""  # what it shows, for a reader who cannot see it

    def legend(self, *arguments: Any, **options: Any) -> Legend:
        """By default it has each label once, and stands under the axes in as many columns as fit."""
        if arguments or "handles" in options:
            return super().legend(*arguments, **options)
        drawn: dict[str, Any] = {}
        for axes in self.axes:
            handles, labels = axes.get_legend_handles_labels()
            drawn |= dict(zip(labels, handles, strict=True))
        entry = mpl.rcParams["font.size"] / 72 * (0.55 * max(map(len, drawn), default=0) + 3)  # inches
        usual: dict[str, Any] = {"loc": "outside lower center", "ncols": max(1, int(self.get_figwidth() / entry))}
        return super().legend(drawn.values(), drawn.keys(), **(usual | options))

    def _recolour_legends(self) -> None:
        """A legend's marks are copies, which matplotlib leaves as they were."""
        colours = {line.get_label(): line.get_color() for axes in self.axes[::-1] for line in axes.lines}
        for legend in self.legends:
            for mark, text in zip(legend.legend_handles, legend.get_texts(), strict=True):
                if isinstance(mark, Line2D):
                    mark.set_color(colours.get(text.get_text(), mark.get_color()))

    def draw(self, renderer: Any) -> None:
        with mpl.rc_context():  # importing it registers its font, and would also make that everyone's default
            import matplotlib_fontja  # noqa: F401
        for text in self.findobj(Text):
            if JAPANESE not in text.get_fontfamily():
                text.set_fontfamily([*text.get_fontfamily(), JAPANESE])
        self._recolour_legends()
        super().draw(renderer)

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with mpl.rc_context({"pdf.fonttype": 42, "ps.fonttype": 42}):  # publishers refuse matplotlib's Type 3 fonts
            super().savefig(*arguments, **options)

    def _repr_html_(self) -> str:
        """An image, since Jupyter hides an SVG output until its notebook is trusted."""
        svg = io.BytesIO()
        with mpl.rc_context({"svg.hashsalt": "kugiri", "svg.fonttype": "path"}):  # the same bytes, with no font needed
            self.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
        sizes = [text.get_fontproperties().get_size_in_points() for text in self.findobj(Text) if text.get_text()]
        width, height = 72 * self.get_size_inches()
        least_width = math.ceil(width * LEAST_TYPE / min(sizes, default=10))
        content = base64.b64encode(svg.getvalue()).decode()
        style = f"width: {width * ZOOM:.0f}px; min-width: {least_width}px; max-width: 100%"
        return (
            '<div class="kugiri-scroll" style="overflow-x: auto">'
            f'<img class="kugiri-figure" style="{style}; aspect-ratio: {width:.0f} / {height:.0f}" '
            f'alt="{escape(self.alt)}" src="data:image/svg+xml;base64,{content}"></div>'
        )


def colour(system: str) -> str:
    """A system's or a verdict's colour, which is the same in every chapter and comes from `rcParams`' cycle.

    The papers' own numbers are "published", and any control can be "control".
    """
    key = re.sub(r"^relearned-\d$", "relearned", system)
    other = OTHER_COLOURS[zlib.crc32(key.encode()) % len(OTHER_COLOURS)]
    return to_hex(next((hue for hue, keys in COLOURS.items() if key in keys), other))


def subplots(rows: int = 1, columns: int = 1, *, alt: str, height: float = 3.2, **options: Any) -> tuple[Chart, Any]:
    """A figure and its axes, as `pyplot.subplots` gives them. `alt` says what it shows, for those who cannot see it.

    `height` is in inches, and gives way to a `figure.figsize` that you have set. `figure.legend()` goes under the axes.
    """
    size = mpl.rcParams["figure.figsize"]
    if size == mpl.rcParamsDefault["figure.figsize"]:
        scale = mpl.rcParams["font.size"] / 10
        size = WIDTH * scale, height * scale
    figure = Chart(figsize=size, layout="constrained")
    figure.alt = alt
    return figure, figure.subplots(rows, columns, **options)


def label_of(key: object, labels: Mapping[str, str]) -> str:
    """A $ in a name does not open a formula."""
    return labels.get(str(key), str(key)).replace("$", r"\$")


def dot_plot(
    axes: Axes, rows: pd.DataFrame, y: str = "system", *, hue: str = "system", labels: Mapping[str, str] | None = None
) -> None:
    """Draw each row's `value` as a dot, on a line from `low` to `high`.

    The values of the column `y` run down the side. Each value of `hue` has a colour, and is one line of `axes.lines`.
    """
    places = {name: place for place, name in enumerate(rows[y].unique())}
    is_shared = rows[y].duplicated().any()
    hues = rows[hue].unique()
    shifts = np.linspace(-0.4, 0.4, len(hues) + 2)[1:-1] if is_shared else np.zeros(len(hues))
    markers = cycle("os^Dv" if is_shared else "o")
    for name, shift, marker in zip(hues, shifts, markers, strict=False):
        own = rows[rows[hue] == name]
        # One line through low, value, high and a gap for each row, so that one `set_color` changes all of it.
        xs = own.reindex(columns=["low", "value", "high", "a gap"]).to_numpy(float).ravel()
        ys = np.repeat(own[y].map(places).to_numpy(float) + shift, 4)
        label = label_of(name, labels or {})
        axes.plot(xs, ys, marker=marker, markevery=slice(1, None, 4), color=colour(str(name)), label=label)
    axes.set_yticks(range(len(places)), [fill(label_of(name, labels or {}), 32) for name in places])
    axes.set_ylim(len(places) - 0.4, -0.6)
    axes.locator_params(axis="x", nbins=3)
    axes.xaxis.label.set_wrap(True)
