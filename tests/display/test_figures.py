"""Figures are a reader's to change, and show every system."""

import subprocess
import sys

import matplotlib as mpl
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text

import kugiri
from kugiri import display
from kugiri.studies.paraphrase import chapter as paraphrase
from kugiri.studies.paraphrase import figures as paraphrase_figures
from kugiri.studies.paraphrase import tables as paraphrase_tables
from kugiri.studies.senses import chapter as senses
from kugiri.studies.senses import figures as senses_figures
from kugiri.studies.sts import chapter as sts
from kugiri.studies.tagged_mt import chapter as tagged_mt
from kugiri.studies.tagged_mt import figures as tagged_figures
from kugiri.studies.tagged_mt import further

TINY = {"dimensions": 16, "epochs": 1, "improved_epochs": 1}
CASES = {
    "senses": (
        {"systems": "np-mssg", **TINY},
        lambda pairs: [len(a.word) for a, _ in pairs],
        [senses.table_3, senses.scores, senses_figures.scores_by_iteration],
    ),
    "sts": (
        {"systems": ["tf-idf", "np-mssg", "improved"], **TINY},
        lambda pairs: [len(a) for a, _ in pairs],
        [sts.table_8, sts.scores, sts.improved_by_set],
    ),
    "paraphrase": (
        {"systems": "front", "experiments": "main"},
        lambda sentences: [" ".join(reversed(sentence.split())) for sentence in sentences],
        [
            paraphrase_tables.scores,
            paraphrase_tables.overlap_scores,
            paraphrase_tables.kinds,
            paraphrase_figures.by_phrase_count,
        ],
    ),
    "tagged_mt": (
        {"systems": "baseline", "experiments": "main", "tuning_rounds": 0},
        lambda sentences: ["It is a cat."] * len(sentences),
        [tagged_mt.table6, further.improved, tagged_figures.gains_by_corpus],
    ),
}


def text_of(part):
    return " ".join(text.get_text() for text in part.findobj(Text)) if isinstance(part, Figure) else part.content


@pytest.mark.parametrize("name", CASES)
def test_a_system_named_bm25_shows_in_every_table_and_plot(name):
    parameters, answer, parts = CASES[name]
    study = kugiri.study(name, **parameters)
    study.add("bm25", lambda train, seed: answer)
    results = study.run()
    for part in [display.score_plot, display.score_table, display.all_scores, display.added_systems, *parts]:
        assert "bm25" in text_of(part(results)), part.__name__


def test_a_name_stays_text_in_a_sentence_and_no_one_leads_with_nothing():
    study = kugiri.study("paraphrase", systems="copy", experiments="main")
    study.add("x` <b>y", lambda train, seed: lambda sentences: [" "] * len(sentences))
    said = paraphrase.reading_of_scores(results := study.run()).content
    assert "&lt;b&gt;y" in said and "<b>" not in said and "most restructured" not in said
    assert results.rows("metrics", system="x` <b>y", metric="answered").value.max() == 0


@pytest.fixture(scope="module")
def published():
    return kugiri.study("sts", records="published").run()


@pytest.mark.parametrize(("suffix", "opening"), [("pdf", b"%PDF"), ("svg", b"<?xml")])
def test_a_figure_takes_a_title_and_is_saved_as_vectors(published, tmp_path, suffix, opening):
    figure = display.score_plot(published)
    figure.suptitle("Mine")
    figure.savefig(path := tmp_path / f"figure.{suffix}")
    assert path.read_bytes().startswith(opening) and b"<image" not in path.read_bytes()


def test_rcparams_apply(published):
    with mpl.rc_context({"font.size": 17, "font.family": "serif", "axes.facecolor": "yellow"}):
        axes = display.score_plot(published).axes[0]
    assert {text.get_fontsize() for text in (axes.title, axes.xaxis.label, *axes.get_yticklabels())} == {17}
    assert (axes.title.get_fontfamily()[0], axes.get_facecolor()) == ("serif", (1, 1, 0, 1))


def test_drawing_leaves_rcparams_alone():
    code = """
import matplotlib, kugiri
before = dict.copy(matplotlib.rcParams)
from kugiri.studies.tagged_mt import figures
figures.alignment(kugiri.study("tagged_mt", records="published").run())._repr_mimebundle_()
assert dict.copy(matplotlib.rcParams) == before
"""
    subprocess.run([sys.executable, "-W", "error::UserWarning", "-c", code], check=True)  # a missing glyph warns
