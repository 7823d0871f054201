"""A table is a Styler, whose text stays text wherever it is written."""

import pandas as pd
import pytest
from pandas.io.formats.style import Styler

import kugiri
from kugiri import display
from kugiri.errors import KugiriError
from tests.display.conftest import HOSTILE

TABLES = [display.score_table, display.added_systems]


@pytest.mark.parametrize("draw", TABLES)
def test_a_name_stays_text_in_html_in_latex_and_in_print(own, draw):
    table = draw(own)
    assert isinstance(table, Styler)
    assert r"$<$b$>$\$x\$ \& 50\% \textbackslash{}\_" in table.to_latex()
    assert "&lt;b&gt;$x$ &amp; 50%" in table._repr_html_() and "<b>" not in table.to_html()
    assert HOSTILE in str(table) and HOSTILE in table.to_string()


def test_a_name_stays_text_in_the_banner_and_in_a_menu(own):
    for markup in (display.banner(own)._repr_markdown_(), display.all_scores(own)._repr_html_()):
        assert "&lt;b&gt;" in markup and "<b>" not in markup


def test_an_added_system_never_has_the_label_of_one_of_ours(own):
    assert {"TF-IDF", "TF-IDF (added)"} <= set(display.score_table(own).data.system)


def test_a_table_holds_the_numbers_of_the_file():
    published = kugiri.published("tagged_mt")
    rows = published.summary.query("experiment == 'main' and metric == 'chrf' and system == 'improved'")
    table = display.score_table(published, metrics="chrf", systems=["improved", "baseline"])
    assert table.data.iloc[0, 1:].astype(float).tolist() == rows.value.tolist()
    assert table.data.iloc[0, 1:].map(str).tolist() == [
        f"{it.value:.2f} [{it.low:.2f}, {it.high:.2f}]" for it in rows.itertuples()
    ]
    assert table.data.system.tolist() == ["phrases in English order", "no tags"]
    assert "−" not in display.score_table(published, over="baseline").to_latex()


def test_scores_are_compared_as_numbers_and_none_is_rounded_out_of_its_interval():
    scores = [display.Quantity(value, value - 1, value + 1, "BLEU") for value in (9.1, 27.9)]
    table = display.table(pd.DataFrame({"BLEU": [*scores, None]})).highlight_max(props="bfseries: ;")
    assert [line for line in table.to_latex().splitlines() if "bfseries" in line] == [
        r"\bfseries 27.90 [26.90, 28.90] \\"
    ]
    assert str(display.Quantity(0.004, 0.001, 0.01, "share")) == "0.4% [0.1, 1]"


def test_a_reader_restyles_a_table_as_any_other():
    table = display.table(pd.DataFrame({"a_b": [0.1, 0.25]}), "5% of it").highlight_max(props="font-weight: bold")
    assert "font-weight: bold" in table._repr_html_()
    latex = table.format("{:.1%}", escape="latex").to_latex(convert_css=True)
    assert r"\bfseries 25.0" in latex and r"\caption{5\% of it}" in latex and r"a\_b" in latex


def test_each_panel_of_a_menu_has_its_name_and_needs_no_script():
    markup = display.menu("Of", {"<one>": display.table([{"x": 1}]), "two": "<i>"})._repr_html_()
    assert "<summary>&lt;one&gt;</summary>" in markup and "<summary>two</summary>&lt;i&gt;" in markup
    assert markup.count(" open>") == 1 and "<script" not in markup and "onchange" not in markup


@pytest.mark.parametrize("style", [{"precision": 1}, {"formatter": {"r": "{:.1f}"}}])
def test_text_stays_text_when_a_reader_formats_the_numbers(style):
    table = display.table([{"system": "<b>5%", "r": 0.26}]).format(**style)
    assert r"$<$b$>$5\% & 0.3 " in table.to_latex()
    assert "&lt;b&gt;5%" in table.to_html()


@pytest.mark.parametrize("draw", [display.score_table, display.score_plot])
def test_a_system_that_was_asked_for_is_never_left_out_in_silence(own, draw):
    with pytest.raises(KugiriError, match="no such scores for minilm"):
        draw(own, systems=["tf-idf", "minilm"])
