"""The `senses` and `sts` studies, with every experiment that the sample can run."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import kugiri
from kugiri.cache import NO_CACHE
from kugiri.data import PAPER, SAMPLE
from kugiri.data.corpora import gensim_file, read_corpus
from kugiri.data.sentence_pairs import read_lee
from kugiri.data.word_pairs import read_scws
from kugiri.errors import KugiriError
from kugiri.senses import training
from kugiri.studies.embeddings import experiments, settings, systems
from kugiri.studies.embeddings.settings import FITTED, PROGRAM, SLOW, spelt_out
from kugiri.studies.registry import design
from kugiri.studies.senses import calibration
from kugiri.studies.senses.claims import negative_share, period_claim
from kugiri.studies.senses.dynamics import Dynamics
from kugiri.studies.sts import task as sts_task
from kugiri.studies.sts.claims import change_gap, closer
from tests.reports import report_of

NO_SAMPLE = "held_out", "reading"
TINY = {"profile": "sample", "dimensions": 16, "epochs": 1, "improved_epochs": 2, "seeds": [1, 2], "costly_seeds": 1}


def run(name, out, **parameters):
    return kugiri.study(name, **TINY | parameters, out_dir=out).run()


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return tmp_path_factory.mktemp("out")


@pytest.fixture(scope="module")
def results(out):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(calibration, "SEARCHED", [PROGRAM, SLOW])
        names = {name: [key for key in design(name).experiments if key not in NO_SAMPLE] for name in ("senses", "sts")}
        return {name: run(name, out, experiments=chosen) for name, chosen in names.items()}


@pytest.mark.parametrize(("name", "metric", "dataset"), [("senses", "avg_sim_c", "sample"), ("sts", "spearman", "lee")])
def test_scores_follow_from_the_outputs_by_scipy(results, name, metric, dataset):
    pairs = read_lee() if name == "sts" else read_scws(SAMPLE / "senses/word_pairs.tsv", "", "")
    rows = results[name].rows("metrics", experiment="main", dataset=dataset, metric=metric)
    assert set(rows.system) == set(design(name).systems) - {"minilm", "wordllama", "distilbert", "two-means"}
    for row in rows.itertuples():
        outputs = results[name].rows(
            "items/outputs", experiment="main", dataset=dataset, system=row.system, seed=row.seed
        )
        assert outputs["item"].tolist() == list(range(len(pairs.ratings)))
        expected = stats.spearmanr(outputs.output.round(6), pairs.ratings, nan_policy="omit")[0]
        assert row.value == pytest.approx(expected, abs=0.005)


def test_effects_follow_from_the_scores(results):
    def means(name, metric, dataset):
        return (
            results[name]
            .rows("metrics", experiment="main", dataset=dataset, split="test", metric=metric)
            .groupby("system")
            .value.mean()
        )

    local, pearson = means("senses", "local_sim", "sample"), means("sts", "pearson", "mean")
    gain = local.filter(regex="^relearned").mean() - local["np-mssg"]
    assert results["senses"].rows("effects", experiment="main", claim="S1").effect.item() == pytest.approx(
        gain, abs=1e-6
    )
    gain = pearson["relearned-1"] - pearson["np-mssg"]
    assert results["sts"].rows("effects", experiment="main", claim="S5").effect.item() == pytest.approx(gain, abs=1e-6)


@pytest.mark.parametrize("name", ["senses", "sts"])
def test_no_default_trains_the_collapsed_model_and_none_is_published(name):
    for profile in design(name).profiles:
        study = kugiri.study(name, profile=profile, experiments=list(design(name).experiments))
        entered = [system for systems in study.systems.values() for system in systems.values()]
        assert len(entered) > 20 and not [it.name for it in entered if it.settings.get("optimizer") == "adagrad"]
    published = kugiri.published(name)
    assert published.collapse.one_way.max() < experiments.COLLAPSED_FROM
    assert set(published.claims.experiment) == {"main"}  # whose numbers `kugiri score` compares with


def test_a_setting_that_an_experiment_overrides_is_named(caplog):
    kugiri.study("sts", profile="paper", systems="np-mssg")
    assert not caplog.text
    kugiri.study("sts", profile="paper", systems="np-mssg", epochs=2)
    assert "learned keeps epochs = 5" in caplog.text


def test_the_claims_are_judged_at_the_settings_that_the_published_search_chooses():
    published = design("senses").load("published")
    tried = published.rows("calibration")
    fitted = set(tried.variant[tried.distance <= tried.distance.min() + 0.01])
    assert fitted == set(map(spelt_out, FITTED)) == set(published.rows("effects", experiment="main").variant) - {""}
    assert not {*published.settings("calibration")["seeds"]} & {*published.settings()["seeds"]}


def test_the_search_measures_the_baseline_that_the_study_scores(results):
    found = results["senses"].rows("calibration", variant="the program's defaults").iloc[0]
    with_one_seed = {"optimizer": "adagrad", "seeds": 1, "systems": "np-mssg"}
    for name, dataset, metric, column in [
        ("senses", "sample", "local_sim", "local_sim"),
        ("sts", "mean", "pearson", "sentences"),
    ]:
        scores = kugiri.study(name, **TINY | with_one_seed).run()
        expected = scores.score("np-mssg", dataset=dataset, metric=metric).value
        assert found[column] == pytest.approx(expected, abs=0.01)


def test_no_claim_is_judged_on_a_collapsed_baseline(tmp_path):
    found = run("sts", tmp_path, optimizer="adagrad", systems=["np-mssg", "relearned-1"])
    assert found.collapse.one_way.item() > 0.8 and set(found.claims.verdict) == {"inconclusive"}
    assert set(found.reasons.reason) == {experiments.COLLAPSED}


def test_the_papers_fingerprints_follow_from_its_tables():
    paper = PAPER["senses"]
    assert paper["baseline"] == pytest.approx(
        {
            "senses": paper["setup"]["senses_found"],
            "avg_sim_c": paper["scws"]["avg_sim_c"][0],
            "local_sim": paper["scws"]["local_sim"][0],
            "negative": negative_share(paper["confusion"]["np_mssg"], "related", "unrelated"),
            "sentences": np.mean([row["np_mssg"][0] for row in paper["sts"].values()]),
        }
    )


def test_untrained_senses_keep_their_random_vectors():
    recipes = systems.recipes(design("senses").configure({"subsample": 0}))
    lexicon = systems.lexicon_of("untrained-senses", recipes["untrained-senses"], ["a b c d e f"] * 30, 1)
    start = training.start(6, lexicon.settings, 1)[0].vectors
    assert np.array_equal(lexicon.embedding.sense_vectors, start)


def test_the_gain_on_all_pairs_is_s1s(results):
    whole = results["senses"].rows("mechanism", experiment="main", pairs="all pairs").value.item()
    assert whole == pytest.approx(results["senses"].effect("S1").value, abs=1e-6)


def test_overlap_counts_the_shared_senses():
    lexicon = systems.lexicon_of("untrained", {"max_senses": 1, "epochs": 0, "iterations": 0}, ["a b c d"] * 10, 1)
    found = sts_task.answer(lexicon, [("a a b", "a c zebra"), ("zebra", "a")])
    assert found.overlap.tolist() == pytest.approx([2 / np.sqrt(5 * 2), 0])


def test_the_seeds_take_the_fitted_settings_in_turn_and_each_gets_its_own_effects(tmp_path, monkeypatch):
    one_sense = SLOW | {"threshold": -1}
    monkeypatch.setattr(settings, "FITTED", [SLOW, one_sense])
    found = run("sts", tmp_path, **SLOW, fitted=True, claim_seeds=4, systems=["untrained", "np-mssg", "relearned-1"])
    scores = found.rows("metrics", dataset="mean", split="test", metric="pearson")
    scores = scores.pivot_table("value", "seed", "system")
    gains = scores["relearned-1"] - scores["np-mssg"]
    assert scores.untrained.count() == 2 and gains[[1, 3]].tolist() == [0, 0] and gains[[2, 4]].all()
    assert found.effect("S5").value == pytest.approx(gains.mean(), abs=1e-5)
    assert found.effect("S5", variant=spelt_out(SLOW)).value == pytest.approx(gains[[2, 4]].mean(), abs=1e-5)
    assert found.effect("S5", variant=spelt_out(one_sense)).verdict == "inconclusive"


def test_the_matched_system_labels_the_corpus_as_its_last_iteration_did():
    corpus = read_corpus([gensim_file("lee_background.cor")], "", "utf-8", 10_000)
    recipe = {"dimensions": 8, "min_count": 3, "epochs": 2, "optimizer": "sgd", "iterations": 3}
    choices = []
    systems.train(corpus, recipe, 1, NO_CACHE, on_iteration=lambda _, chosen: choices.append(chosen.copy()))
    agreement = {}
    for name in (systems.MATCHED, "relearned-3"):
        reading = systems.lexicon_of(name, recipe, corpus, 1).read([sentence.split() for sentence in corpus])
        agreement[name] = np.mean(reading.labels - reading.embedding.offsets[reading.text.words] == choices[-1])
    assert agreement["relearned-3"] < 0.999 < agreement[systems.MATCHED]


def test_the_controls_are_what_they_say(results):
    same = results["sts"].rows("shared_words", experiment="main").set_index("system").same_sense
    assert same["commonest-sense"] == 1 and same["random-senses"] == pytest.approx(1 / 5, abs=0.03)


@pytest.mark.parametrize("name", ["senses", "sts"])
def test_the_report_has_every_experiment_and_draws_any_one_alone(results, out, name):
    assert "plain word vectors" in report_of(name, out)
    for experiment in ("large", "calibration" if name == "senses" else "learned"):
        assert f"({experiment})" in report_of(name, out, experiments=experiment)


def test_a_seed_gives_the_same_records_from_an_empty_cache(results, tmp_path, monkeypatch):
    monkeypatch.setenv("KUGIRI_CACHE", str(tmp_path / "cache"))
    for name, frame in run("senses", tmp_path).tables.items():
        earlier = results["senses"].rows(name, experiment="main").reset_index(drop=True)
        pd.testing.assert_frame_equal(frame, earlier[frame.columns], check_dtype=False)


def test_too_small_a_corpus_leaves_nothing(tmp_path):
    (tmp_path / "corpus.txt").write_text("one two three\n" * 9)
    with pytest.raises(KugiriError, match=r"Only 0 of the 48 pairs.*larger corpus"):
        run("senses", tmp_path / "out", corpus=str(tmp_path / "corpus.txt"))
    assert not (tmp_path / "out").exists()


def test_a_true_period_of_two_would_be_found():
    same = {(n, back): np.full(10, 0.9 if back == 2 else 0.5) for n in range(2, 8) for back in (1, 2)}
    top = {3: np.arange(100), 5: np.arange(73, 173), 7: np.arange(119, 219)}
    period, overlap = period_claim([Dynamics(same, {}, top)], "x")
    assert (period.effect.value, overlap.effect.value) == pytest.approx((0.4, 54 - 27))


def test_the_gap_between_the_two_histograms():
    winners = closer(
        np.array([0.0, 0, 0, 0]), np.array([0.5, 0.5, 0, -0.5]), np.array([5, 0, 5, 1]), standardised=False
    )
    assert winners.tolist() == [1, -1, 0, 1]
    assert change_gap([np.array([0.8, 0.1, 0.9, 0.4])], [winners])[0] == pytest.approx(0.6 - 0.1)
