"""A reader's system beside ours."""

import sys

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import kugiri
from kugiri.book.publish import publish
from kugiri.data.sentence_pairs import read_lee
from kugiri.errors import KugiriError
from kugiri.evaluation import Results, provenance

TINY = {"dimensions": 16, "epochs": 1}


def overlap(train, seed):
    return lambda pairs: [len(set(a.split()) & set(b.split())) for a, b in pairs]


def with_system(name, system, out=None, **parameters):
    study = kugiri.study(name, out_dir=out, **parameters)
    study.add("mine", system)
    return study


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    out = tmp_path_factory.mktemp("run")
    return out, with_system("sts", overlap, out, systems=["tf-idf", "np-mssg"], seeds=[1, 2], **TINY).run()


def test_a_comparison_is_scipys_difference_with_scipys_paired_interval(run):
    lee, results = read_lee(), run[1]
    mine, theirs = (
        results.rows("items/outputs", dataset="lee", system=name, seed=1).output for name in ("mine", "tf-idf")
    )
    assert mine.tolist() == overlap(None, 1)(lee.pairs)

    def gap(mine, theirs, ratings, axis=-1):
        return stats.pearsonr(mine, ratings, axis=axis)[0] - stats.pearsonr(theirs, ratings, axis=axis)[0]

    data = mine.to_numpy(), theirs.to_numpy(), lee.ratings
    ends = stats.bootstrap(
        data, gap, paired=True, n_resamples=2000, method="percentile", random_state=0
    ).confidence_interval
    found = results.compare("mine", "tf-idf").set_index(["dataset", "metric"])
    assert list(found.index) == [(name, metric) for name in ("lee", "mean") for metric in ("pearson", "spearman")]
    assert found.effect["lee", "pearson"] == pytest.approx(gap(*data), abs=1e-6)
    assert [found.low["lee", "pearson"], found.high["lee", "pearson"]] == pytest.approx(list(ends), abs=0.01)


@pytest.mark.parametrize("pair", [("mine", "np-mssg"), ("np-mssg", "mine")])
def test_saved_records_give_the_same_comparison(run, pair):
    out, results = run
    pd.testing.assert_frame_equal(
        Results.load(out / "sts").compare(*pair), results.compare(*pair), atol=1e-7, check_dtype=False
    )
    pd.testing.assert_frame_equal(
        results.metrics, pd.read_csv(out / "sts/metrics.csv").assign(variant=""), check_dtype=False
    )


def test_a_system_beside_published_numbers_compares_as_in_the_run_and_trains_nothing(run, tmp_path, monkeypatch):
    publish(run[0], tmp_path, force=True)
    monkeypatch.setattr("kugiri.senses.SenseModel.train", lambda *_, **__: pytest.fail("It trained."))
    monkeypatch.setenv("KUGIRI_CACHE", str(tmp_path / "empty"))
    study = kugiri.study("sts", records=tmp_path)
    study.add("again", overlap)
    beside = study.run()
    # Published numbers have six decimals, which ties a few of the sample's cosines.
    pd.testing.assert_frame_equal(beside.compare("again", "np-mssg"), run[1].compare("mine", "np-mssg"), atol=5e-4)
    assert set(beside.summary.system) == {"tf-idf", "np-mssg", "mine", "again"}
    assert list(pd.read_csv(tmp_path / "sts/numbers.csv.xz")) == ["dataset", "system", "seed", "item", "output"]


def test_stored_numbers_are_not_set_beside_other_items(run, tmp_path, monkeypatch):
    study, lee = kugiri.study("sts", records=run[0]), read_lee()
    study.add("again", overlap)
    lee.pairs.reverse()
    monkeypatch.setattr("kugiri.data.sentence_pairs.read_lee", lambda: lee)
    with pytest.raises(KugiriError, match="not those that the records were made on"):
        study.run()


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda pairs: 1 / 0, "ZeroDivisionError: division by zero, at `"),
        (lambda pairs: [0.5] * 3, "3 outputs for the 1,225 items of lee"),
        (lambda pairs: sys.exit(3), "SystemExit: 3"),
        (lambda pairs: 0.5, "gave a float"),
        (lambda pairs: ["high"] * len(pairs), "gave 'high' for item 0 of lee"),
        (lambda pairs: [np.nan] * len(pairs), "a finite number"),
        (lambda pairs: np.ones((len(pairs), 2)), "a finite number"),
    ],
)
def test_a_failing_system_is_named_and_the_others_records_survive(tmp_path, answer, message):
    study = with_system("sts", lambda train, seed: answer, tmp_path, systems="tf-idf")
    study.add("sound", overlap)
    with pytest.raises(KugiriError, match=f'"mine" failed: .*{message}'):
        study.run()
    assert (
        set(Results.load(tmp_path / "sts").metrics.system) == set(study.results.metrics.system) == {"tf-idf", "sound"}
    )


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("tf-idf", {}, "the study's own"),
        ("", {}, "Give a name"),
        ("mine", {"experiments": "large"}, "large, which would not run"),
        ("mine", {"experiments": "mian"}, 'Did you mean "main"'),
    ],
)
def test_a_system_that_would_not_run_as_asked_is_refused(name, options, message):
    with pytest.raises(KugiriError, match=message):
        kugiri.study("sts").add(name, overlap, **options)


def test_a_lone_system_that_fails_leaves_earlier_records(tmp_path):
    kugiri.study("sts", systems="tf-idf", out_dir=tmp_path).run()
    with pytest.raises(KugiriError, match="No other system ran"):
        with_system("sts", lambda train, seed: None, tmp_path, systems="mine").run()
    assert set(Results.load(tmp_path / "sts").metrics.system) == {"tf-idf"}


def test_no_comparison_outlives_the_system_that_it_was_made_with(run, tmp_path):
    study = kugiri.study("sts", records=run[0], out_dir=tmp_path)
    study.add("tied", overlap)
    study.run()
    with pytest.raises(KugiriError, match="holds the records to compare with"):
        with_system("sts", overlap, tmp_path, records=tmp_path).run()
    replaced = with_system("sts", lambda train, seed: lambda pairs: range(len(pairs)), records=tmp_path).run()
    gaps = replaced.rows("gains").query("system == 'tied' and baseline == 'mine'")
    assert gaps.value.abs().min() > 0.01 and replaced.compare("tied", "mine").effect.abs().min() > 0.01
    with pytest.raises(KugiriError, match="on a dev set"):
        replaced.compare("mine", "tf-idf", split="dev")


def test_an_array_among_the_settings_counts_by_its_whole_content():
    weights, signs = np.ones(2000), []
    for weights[500] in (1, -1):
        study = kugiri.study("sts", systems="mine")
        system = lambda train, seed: lambda pairs: weights[500] * np.array(overlap(train, seed)(pairs))  # noqa: E731
        study.add("mine", system, version=1, settings={"weights": weights})
        signs.append(np.sign(study.run().metrics.value[0]))
    assert signs == [1, -1]


def test_a_passage_cannot_be_changed_for_the_systems_that_follow():
    def masking(pairs):
        pairs[0][0].words[0] = "[MASK]"

    with pytest.raises(KugiriError, match="does not support item assignment"):
        with_system("senses", lambda train, seed: masking, systems="mine").run()


def test_an_unknown_name_is_never_scored():
    with pytest.raises(KugiriError, match='no system "bm25"'):
        kugiri.study("paraphrase", systems=["copy", "bm25"]).run()


def test_a_function_is_cached_only_under_a_version(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    trained = []

    def scaled(train, seed):
        trained.append(seed)
        return lambda pairs: [sign * value for value in overlap(train, seed)(pairs)]

    def score(**options):
        study = kugiri.study("sts", systems="mine")
        study.add("mine", scaled, **options)
        return np.sign(study.run().metrics.value[0])

    found = []
    for sign, options in [(1, {}), (-1, {}), (1, {"version": 1}), (-1, {"version": 1}), (-1, {"version": 2})]:  # noqa: B007
        found.append(score(**options))
    assert (found, len(trained)) == ([1, -1, 1, 1, -1], 4)
    assert not list(tmp_path.iterdir())  # without `out_dir`, a program's run leaves no file


def test_a_system_cannot_spoil_the_data_for_the_others(run):
    def vandal(train, seed):
        train.clear()
        return lambda pairs: [len(pairs.pop()[0]) for _ in range(len(pairs))]

    results = with_system("sts", vandal, systems="np-mssg", **TINY).run()
    assert (
        results.rows("metrics", system="np-mssg").value.tolist()
        == run[1].rows("metrics", system="np-mssg", seed=1).value.tolist()
    )


def test_words_in_context_are_compared_on_the_pairs_that_both_systems_know():
    def lengths(train, seed):
        return lambda pairs: [len(a.word) - len(b.word) if number % 5 else None for number, (a, b) in enumerate(pairs)]

    results = with_system("senses", lengths, systems="np-mssg", min_count=15, **TINY).run()
    outputs = results.rows("items/outputs", dataset="sample").pivot(index="item", columns="system", values="output")
    both = outputs.assign(rating=results.rows("items/inputs", dataset="sample").score.to_numpy()).dropna()
    rho = both.round(6).corr("spearman").rating
    row = results.compare("mine", "np-mssg").set_index(["dataset", "metric"]).loc["sample", "avg_sim_c"]
    assert len(both) < outputs.count().min()
    assert (row["effect"], row["items"]) == pytest.approx((rho["mine"] - rho["np-mssg"], len(both)), abs=1e-6)


def test_a_run_from_the_cache_reports_what_it_first_cost(tmp_path, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr("kugiri._core.costs._clocks", lambda: np.array(clock * 2))

    def slow(train, seed):
        clock[0] += 100
        return overlap(train, seed)

    study = kugiri.study("sts", systems="slow")
    study.add("slow", slow, version=1, settings={"depth": 3})
    first, second = (study.run().provenance["main"] for _ in range(2))
    assert (clock, first["seconds"], second["seconds"], second["cpu_seconds"]) == ([100], 100, 100, 100)
    assert [(system["name"], system["settings"]) for system in second["systems"]] == [("slow", {"depth": 3})]


def test_an_install_from_git_records_its_commit(tmp_path, monkeypatch):
    (info := tmp_path / "kugiri-9.dist-info").mkdir()
    (info / "METADATA").write_text("Name: kugiri\nVersion: 9\n")
    (info / "direct_url.json").write_text('{"url": "file:///x", "vcs_info": {"vcs": "git", "commit_id": "abc123"}}')
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(provenance, "ROOT", tmp_path)
    assert provenance.environment()["commit"] == "abc123"
