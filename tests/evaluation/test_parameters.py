"""The parameters, as every study takes them."""

import dataclasses
from importlib import metadata
from pathlib import Path

import numpy as np
import pytest

import kugiri
from kugiri.display import banner
from kugiri.errors import KugiriError
from kugiri.evaluation import Study
from kugiri.evaluation.design import files_at
from kugiri.studies.registry import design

SENSES = design("senses")


@pytest.mark.parametrize(
    ("name", "given", "expected"),
    [
        ("seeds", 3, [3]),
        ("seeds", "3", [3]),
        ("seeds", "[1,2]", [1, 2]),
        ("seeds", "1, 2, 1", [1, 2]),
        ("systems", "np-mssg", ["np-mssg"]),
        ("normalised", "false", False),
        ("subsample", "1e-5", 1e-5),
        ("corpus_words", "1e6", 1_000_000),
        ("window", None, 5),
        ("corpus", 2024, "2024"),
        ("corpus", Path("a/b.txt"), str(Path("a/b.txt"))),
        ("window", np.int64(3), 3),
        ("seeds", np.arange(2), [0, 1]),
        ("seeds", [np.int32(4)], [4]),
        ("spelling", np.bool_(False), False),
        ("profile", np.str_("quick"), "quick"),
    ],
)
def test_values_as_a_command_line_or_a_cell_gives_them(name, given, expected):
    assert getattr(SENSES.configure({name: given}), name) == expected


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"windw": 2}, 'no parameter "windw". Did you mean "window"'),
        ({"window": "wide"}, "window cannot be 'wide'"),
        ({"window": True}, "must be a number"),
        ({"pairs": ""}, "pairs cannot be"),
        ({"seeds": "[]"}, "seeds cannot be"),
        ({"seeds": "[1"}, r"write a list as \[a, b\]"),
        ({"threshold": "nan"}, "threshold cannot be"),
        ({"profile": "quik"}, 'Did you mean "quick"'),
        ({"systems": "word2vec"}, 'no system "word2vec". Choose from: untrained'),
        ({"experiments": "Large"}, 'Did you mean "large"'),
        ({"encoding": "base64"}, "not a text encoding"),
    ],
)
def test_a_bad_parameter_is_named(parameters, message):
    with pytest.raises(KugiriError, match=message):
        kugiri.study("senses", **parameters).run()


def test_a_missing_data_set_gives_the_command_before_any_work(tmp_path, monkeypatch):
    monkeypatch.setenv("KUGIRI_DATA", str(tmp_path))
    with pytest.raises(KugiriError, match="kugiri data fetch lm1b_heldout"):
        kugiri.study("senses", profile="quick", out_dir=tmp_path / "out").run()
    assert not list(tmp_path.iterdir())


def test_a_misspelt_path_or_data_set_fails_before_any_work():
    with pytest.raises(KugiriError, match=r"no file nope\.txt"):
        kugiri.study("senses", large_corpus="nope.txt").check()
    with pytest.raises(KugiriError, match='Did you mean "lm1b_heldout"'):
        kugiri.study("senses", corpus="lm1b_heldut").check()


def test_a_misspelt_name_in_the_parameters_cell_is_an_error_until_it_is_mended(caplog):
    cell = 'profile = "sample"\nout_dir = None\nrecords = None\n'
    with pytest.raises(KugiriError, match=r'no parameter "windows"\. Did you mean "window"'):
        kugiri.study("sts", {"In": [cell + "windows = 2"], "windows": 2})
    mended = [
        cell + "windows = 2",
        cell + 'window = 2\nbase = "data"\nseed = 3\nseeds = [seed]',
        "system = 1",
        "not Python",
    ]
    assert kugiri.study("sts", {"In": mended, "windows": 2, "window": 2, "system": 1}).settings.window == 2
    assert [record.message.split('"')[1] for record in caplog.records] == ["base"]


def test_a_scratch_variable_does_not_turn_into_a_parameter():
    cell = "profile = out_dir = records = pairs = None\nwindow = width + 1"
    scratch = "pairs = [('a', 'b')]\nwindow = 'open'\nepochs = 9"
    namespace = {"In": [cell, "# Parameters\nseeds = 4", scratch], "width": 2}
    for source in namespace["In"]:
        exec(source, namespace)
    settings = kugiri.study("sts", namespace).settings
    assert (settings.pairs, settings.window, settings.seeds, settings.epochs) == ("sample", 3, [4], 20)
    assert namespace["pairs"] == [("a", "b")]


def opened(design, **parameters):
    return Study(design, parameters)


@pytest.fixture
def toy():
    """The real experiments' settings, with nothing to compute."""
    idle = {
        "tasks": None,
        "enter": lambda settings, add: None,
        "analyse": lambda run, trials: (),
        "needs": lambda _: (),
    }
    experiments = {name: dataclasses.replace(experiment, **idle) for name, experiment in SENSES.experiments.items()}
    return dataclasses.replace(SENSES, experiments=experiments, profiles={"sample": {}, "quick": {}, "paper": {}})


@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"profile": "paper", "experiments": "large", "window": 2},
        {"profile": "paper", "systems": "np-mssg"},
        {"profile": "paper", "seeds": 2},
    ],
)
def test_a_paper_run_is_not_lost_to_a_smaller_one_or_to_other_settings(tmp_path, toy, parameters):
    opened(toy, profile="paper", out_dir=tmp_path).run()
    before = toy.load(tmp_path).provenance
    opened(toy, out_dir=tmp_path, **parameters).run()
    (backup,) = tmp_path.glob("replaced/*")
    assert toy.load(backup).provenance == before


def test_an_experiment_stays_only_while_its_own_settings_hold(tmp_path, toy, caplog):
    def run(**parameters):
        return list(opened(toy, out_dir=tmp_path, **parameters).run().provenance)

    assert run(experiments=["main", "large", "learned"]) == ["main", "large", "learned"]
    assert run(seeds=[5], systems="np-mssg") == ["large", "learned", "main"]
    assert run(experiments="calibration", large_corpus_words=50) == ["learned", "main", "calibration"]
    assert run(epochs=3) == ["learned", "main"]  # `learned` sets its own epochs
    assert run(epochs=3, window=2) == ["main"]
    assert "Moved the earlier records of learned, main to" in caplog.text


def test_the_provenance_has_the_settings_that_an_experiment_really_had(toy):
    known = (
        opened(toy, experiments=["learned", "large"], large_corpus=__file__, seeds=[1, 2], costly_seeds=1)
        .run()
        .provenance
    )
    assert [known["learned"]["settings"][name] for name in ("optimizer", "epochs", "seeds")] == ["sgd", 5, [1, 2]]
    assert (known["large"]["settings"]["corpus"], known["large"]["own_data"]) == ("test_parameters.py", True)
    assert not known["learned"]["own_data"] and "large_corpus" not in known["learned"]["settings"]


@pytest.mark.parametrize(
    "parameters", [{"window": 2}, {"pairs": "nofile.csv"}, {"profile": "quick"}, {"seeds": [9]}, {"systems": "tf-idf"}]
)
def test_a_parameter_that_stored_records_would_ignore_is_an_error(parameters):
    with pytest.raises(KugiriError, match=f"{min(parameters)} = .* would be ignored.*set records to None"):
        kugiri.study("sts", records="published", **parameters)


def test_parameters_that_agree_with_stored_records_are_taken():
    study = kugiri.study("sts", records="published", profile="paper", window=5, experiments="large")
    assert list(study.run().provenance) == ["large"]


@pytest.mark.parametrize(("name", "message"), [("tagged_mt", "needs GiNZA"), ("paraphrase", "need transformers")])
def test_a_missing_optional_part_fails_before_any_work(monkeypatch, name, message):
    def absent(package):
        raise metadata.PackageNotFoundError(package)

    monkeypatch.setattr("kugiri.evaluation.design.locate", lambda data: None)
    monkeypatch.setattr("importlib.util.find_spec", lambda package: None)
    monkeypatch.setattr(metadata, "version", absent)
    parameters = {"profile": "quick"} if name == "tagged_mt" else {"meaning_judge": "a/model"}
    with pytest.raises(KugiriError, match=message):
        kugiri.study(name, **parameters).check()


def test_either_of_two_parallel_files_stands_for_both(tmp_path):
    both = [tmp_path / "c.en", tmp_path / "c.ja"]
    for file in both:
        file.touch()
    assert [files_at(tmp_path / name) for name in ("c", "c.ja", "c.en")] == [both] * 3


def test_a_folder_never_mixes_two_data_sets(tmp_path, toy, caplog):
    def run(experiment, file, text=""):
        (tmp_path / file).write_text(text)
        parameters = {"experiments": experiment, "pairs": str(tmp_path / file), "out_dir": str(tmp_path)}
        return opened(toy, profile="sample", **parameters).run()

    assert [list(run(*job).provenance) for job in [("learned", "a"), ("main", "a"), ("main", "b")]] == [
        ["learned"],
        ["learned", "main"],
        ["main"],
    ]
    assert "Moved the earlier records of learned, main to" in caplog.text
    assert list(run("learned", "b", "corrected").provenance) == ["learned"]
    assert "the rest of the data, so the figures support no conclusion" in banner(run("main", "b")).text


def test_own_data_skips_the_experiments_tied_to_a_corpus():
    assert kugiri.study("senses", corpus=__file__, experiments=["large", "main"]).experiments == ["main"]
    assert kugiri.study("senses", experiments=["large", "main"]).experiments == ["large", "main"]


def test_one_corpus_can_be_chosen_from_records_that_have_more():
    study = kugiri.study("tagged_mt", records="published", experiments="main", corpora="simple")
    assert study.settings.corpora == ["simple"]
    with pytest.raises(KugiriError, match="folds = 3 would be ignored"):
        kugiri.study("tagged_mt", records="published", experiments="main", corpora="simple", folds=3)
