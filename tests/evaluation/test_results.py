"""Asking the published records for a score, a gain or an effect."""

from itertools import combinations

import pandas as pd
import pytest

import kugiri
from kugiri import display
from kugiri._core.sources import PUBLISHED
from kugiri.errors import KugiriError
from kugiri.studies.registry import STUDIES


@pytest.fixture(scope="module")
def sts():
    return kugiri.published("sts")


@pytest.mark.parametrize(
    ("ask", "nearest"),
    [
        (lambda it: it.score("tfidf", metric="pearson"), "tf-idf"),
        (lambda it: it.score("tf-idf", metric="pearsn"), "pearson"),
        (lambda it: it.scores(dataset="sick"), "SICK"),
        (lambda it: it.scores(experiment="lerned"), "learned"),
        (lambda it: it.gain("improved", over="np_mssg", metric="pearson"), "np-mssg"),
        (lambda it: it.compare("improved", "minlm"), "minilm"),
        (lambda it: it.rows("summary", system="improvd"), "improved"),
        (lambda it: it.rows("summary", sytem="improved"), "system"),
        (lambda it: it.rows("sumary"), "summary"),
        (lambda it: it["metric"], "metrics"),
        (lambda it: it.effect("s5"), "S5"),
        (lambda it: display.score_table(it, "mian"), "main"),
        (lambda it: display.score_plot(it, metrics="speerman"), "spearman"),
        (lambda it: display.score_plot(it, systems=["tf-idf", "skipgram"]), "skip-gram"),
        (lambda it: display.all_scores(it, "larg"), "large"),
        (lambda it: display.verdicts(it, experiment="lerned"), "learned"),
        (lambda it: kugiri.published("tagged"), "tagged_mt"),
    ],
)
def test_an_unknown_name_is_an_error_with_the_nearest(sts, ask, nearest):
    with pytest.raises(KugiriError, match=f'Did you mean "{nearest}"'):
        ask(sts)


def test_a_score_that_is_ambiguous_or_absent_says_what_there_is(sts):
    with pytest.raises(KugiriError, match="Name the metric: one of pearson, spearman"):
        sts.score("tf-idf")
    with pytest.raises(KugiriError, match="Name the dataset"):
        kugiri.published("tagged_mt").score("tagged", metric="bleu")
    with pytest.raises(KugiriError, match=r"nothing for minilm .* They have that for .*np-mssg"):
        sts.score("minilm", metric="pearson", experiment="learned")


def test_a_gain_is_the_difference_of_two_scores_either_way_round(sts):
    ours, theirs = (sts.score(system, metric="spearman") for system in ("improved", "tf-idf"))
    ahead, behind = sts.gain("improved", "tf-idf", metric="spearman"), sts.gain("tf-idf", "improved", metric="spearman")
    assert ahead.value == pytest.approx(ours.value - theirs.value, abs=1e-6)
    assert (behind.value, behind.low, behind.high) == (-ahead.value, -ahead.high, -ahead.low)


@pytest.mark.parametrize("study", STUDIES)
def test_any_two_systems_whose_numbers_are_published_can_be_compared(study):
    published = kugiri.published(study)
    systems = pd.read_csv(PUBLISHED / study / "numbers.csv.xz", usecols=["system"]).system.unique()
    for pair in combinations(systems, 2):
        rows = published.compare(*pair)
        assert len(rows) and (rows.low <= rows.high).all(), pair
