"""Figures are a reader's to change and to print."""

import subprocess
import sys
from itertools import pairwise

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.figure import Figure

import kugiri
from kugiri import display
from tests.display.conftest import HOSTILE

pytestmark = pytest.mark.filterwarnings("error::UserWarning")  # a missing glyph warns


@pytest.fixture(scope="module")
def published():
    return kugiri.published("sts")


def by_set(published):
    figure, axes = display.subplots(alt="")
    display.dot_plot(axes, published.scores(["tf-idf", "improved"], metric="pearson"), "dataset")
    figure.legend()
    return figure


def test_a_plot_has_the_systems_asked_for_at_their_scores(published):
    (axes,) = display.score_plot(published, metrics="spearman", systems=["improved", "tf-idf"]).axes
    assert [it.get_text() for it in axes.get_yticklabels()] == ["kugiri's sense model", "TF-IDF"]
    rows = published.summary.query(
        "experiment == 'main' and dataset == 'mean' and split == 'test' and metric == 'spearman'"
    )
    for line, system in zip(axes.lines, ["improved", "tf-idf"], strict=True):
        assert line.get_xdata()[:3].tolist() == rows.set_index("system").loc[system, ["low", "value", "high"]].tolist()


def test_an_added_system_is_drawn_and_its_dollars_open_no_formula(own):
    figure = display.score_plot(own)
    figure.draw_without_rendering()
    assert HOSTILE.replace("$", r"\$") in [it.get_text() for it in figure.axes[0].get_yticklabels()]


def test_a_pdf_has_vectors_truetype_fonts_and_a_japanese_title(published, tmp_path):
    figure = display.score_plot(published)
    assert isinstance(figure, Figure)
    figure.suptitle("文の類似度")
    figure.savefig(tmp_path / "scores.pdf")
    content = (tmp_path / "scores.pdf").read_bytes()
    assert b"/CIDFontType2" in content and b"IPAexGothic" in content
    assert b"/Type3" not in content and b"/Subtype /Image" not in content


def test_rcparams_apply_in_full(published):
    style = {
        "font.size": 17,
        "font.family": "serif",
        "figure.figsize": (9, 7),
        "axes.prop_cycle": mpl.cycler(color=["red"]),
    }
    style |= {"axes.spines.top": True, "legend.frameon": True, "lines.linewidth": 4, "lines.markersize": 11}
    with mpl.rc_context(display.STYLE | style):
        figure = by_set(published)
        figure.draw_without_rendering()
    (axes,) = figure.axes
    assert {(it.get_fontsize(), it.get_fontfamily()[0]) for it in (axes.xaxis.label, *axes.get_yticklabels())} == {
        (17, "serif")
    }
    assert {(it.get_color(), it.get_linewidth(), it.get_markersize()) for it in axes.lines} == {("#ff0000", 4, 11)}
    assert figure.get_size_inches().tolist() == [9, 7]
    assert axes.spines["top"].get_visible() and figure.legends[0].get_frame_on()


def test_a_legend_leaves_the_axes_and_follows_a_change_of_colour(published):
    figure = by_set(published)
    figure.axes[0].lines[1].set_color("red")
    figure.draw_without_rendering()
    (legend,) = figure.legends
    assert [mark.get_color() for mark in legend.legend_handles] == [display.colour("tf-idf"), "red"]
    assert not legend.get_window_extent().overlaps(figure.axes[0].get_window_extent())


def test_systems_that_share_a_row_do_not_cover_each_other(published):
    first, second = (line.get_ydata() for line in by_set(published).axes[0].lines)
    assert (first < second).all() and (np.round(first) == np.round(second)).all()


def test_drawing_leaves_rcparams_alone():
    code = """
import matplotlib, kugiri
before = dict.copy(matplotlib.rcParams)
from kugiri import display
display.score_plot(kugiri.published("sts"))._repr_html_()
assert dict.copy(matplotlib.rcParams) == before
"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("size", [10, 14])
def test_the_labels_of_three_panels_of_gains_do_not_cover_each_other(size):
    with mpl.rc_context(display.STYLE | {"font.size": size}):
        figure = display.score_plot(kugiri.published("tagged_mt"), metrics="bleu", over="baseline")
        figure.draw_without_rendering()
    for left, right in pairwise(figure.axes):
        assert not left.xaxis.label.get_window_extent().overlaps(right.xaxis.label.get_window_extent())
        assert not left.title.get_window_extent().overlaps(right.title.get_window_extent())
