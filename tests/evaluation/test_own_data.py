"""On a user's data: real settings, whole files, and nothing scored that was trained on."""

import json

import pytest

import kugiri
from kugiri._core.sources import NOTEBOOKS
from kugiri.batch import notebooks
from kugiri.book.publish import publish
from kugiri.data import SAMPLE
from kugiri.data.corpora import apart_from
from kugiri.data.parallel import SAMPLE_FOLDER, read_parallel
from kugiri.data.parallel_splits import NamedPairs, hold_out
from kugiri.errors import KugiriError
from kugiri.studies.registry import STUDIES, design

TINY = {"dimensions": 16, "epochs": 1, "min_count": 1}


@pytest.fixture(autouse=True)
def no_public_data(tmp_path, monkeypatch):
    monkeypatch.setenv("KUGIRI_DATA", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        ("senses", {"corpus": "a.txt"}, {"corpus_words": None, "dimensions": 150, "pairs": "sample"}),
        ("sts", {"corpus": "a.txt", "corpus_words": 9}, {"corpus_words": 9, "epochs": 5}),
        ("sts", {"corpus": "enwiki_articles"}, {"corpus_words": 100_000_000}),
        ("sts", {"corpus": "a.txt", "profile": "paper"}, {"corpus_words": None}),
        ("paraphrase", {"test": "a.txt"}, {"test_size": None, "train": "none", "role_judge": True}),
        ("tagged_mt", {"train": "a.csv", "dev": "b.csv"}, {"train_size": None, "dev_size": None, "tuning_rounds": 6}),
    ],
)
def test_own_files_are_used_whole_with_real_settings(name, data, expected):
    assert design(name).configure(data).model_dump(include=set(expected)) == expected


@pytest.mark.parametrize("name", STUDIES)
def test_a_notebook_leaves_the_profile_to_the_data(name):
    assert notebooks.saved_parameters(notebooks.read(NOTEBOOKS / f"{name}.ipynb"))["profile"] is None


def test_peers_learn_from_the_public_set_where_it_is_there(monkeypatch):
    monkeypatch.setattr("pathlib.Path.is_file", lambda path: True)
    assert design("tagged_mt").configure({"test": "mine.csv"}).train == "tatoeba_jpn"


def test_with_nothing_to_learn_from_only_the_systems_that_need_nothing_run(caplog):
    results = kugiri.study("sts", pairs=SAMPLE / "senses/sentence_pairs.csv").run()
    assert set(results.metrics.system) == {"tf-idf"} and "There is no training data" in caplog.text

    study = kugiri.study("senses", pairs=SAMPLE / "senses/word_pairs.tsv")
    with pytest.raises(KugiriError, match="Set corpus to your own, or run: kugiri data fetch lm1b_heldout"):
        study.run()
    study.add("mine", lambda train, seed: lambda pairs: [len(train) + len(a.word) for a, _ in pairs])
    assert study.run()["items/outputs"].output.max() < 20


def test_test_pairs_leave_the_training_and_tuning_pairs():
    pairs = [(f"文{n}", f"sentence {n}") for n in range(100)]
    test = [(f"文{n}。".replace("1", "１"), f"Other {n}.") for n in range(20)]
    splits = {
        name: NamedPairs(name, own, False) for name, own in [("train", pairs), ("dev", pairs[15:25]), ("test", test)]
    }
    kept, repeats = hold_out(splits, dict.fromkeys(splits))
    assert (kept, repeats) == (list(range(25, 100)), 25 + 5)
    assert (splits["dev"].pairs, splits["test"].pairs) == (pairs[20:25], test)


def test_a_translator_is_not_scored_on_what_it_learned(tmp_path):
    train, test = (read_parallel(SAMPLE_FOLDER / f"{split}.tsv") for split in ("train", "test"))
    (tmp_path / "both.tsv").write_text("\n".join(map("\t".join, [("ja", "en"), *train, *test])), encoding="utf-8")
    runs = [
        kugiri.study(
            "tagged_mt",
            train=file,
            test=SAMPLE_FOLDER / "test.tsv",
            dev=SAMPLE_FOLDER / "dev.tsv",
            systems="baseline",
            tuning_rounds=0,
        ).run()
        for file in ("both.tsv", SAMPLE_FOLDER / "train.tsv")
    ]
    assert runs[0].metrics.value.tolist() == runs[1].metrics.value.tolist()
    known = runs[0].provenance["main"]
    assert f"{len(test)} of the pairs" in known["remarks"][0]
    assert known["systems"][0]["learned_from"] == f"{len(train)} pairs of both"


def test_a_corpus_loses_the_sentences_that_are_scored_on():
    corpus = ["rain fell", "rain", "the bank of the river rose", "the bank of the river fell"]
    assert apart_from(corpus, ["Rain fell.", "At noon, the bank of the river rose."]) == corpus[1::2]


def test_a_run_on_own_data_holds_no_folder_or_sentence_outside_its_items_and_is_never_published(tmp_path):
    (tmp_path / "pairs.csv").write_text(
        "sentence1,sentence2,score\nzeb ate,zeb ran,5\nzeb ran far,a dog,0\na dog,a cat,2"
    )
    (tmp_path / "corpus.txt").write_text("zeb ate a cat and a dog ran far\nzeb ran\n" * 20)
    data = {"pairs": tmp_path / "pairs.csv", "corpus": tmp_path / "corpus.txt"}
    results = kugiri.study("sts", systems=["np-mssg", "relearned-1"], out_dir="out", **data, **TINY).run()
    assert results.provenance["main"]["systems"][0]["learned_from"] == "180 words of corpus.txt"
    for file in tmp_path.glob("out/sts/*.*"):
        assert "zeb " not in file.read_text() and json.dumps(str(tmp_path))[1:-1] not in file.read_text()
    with pytest.raises(KugiriError, match="your own data"):
        publish(tmp_path / "out", tmp_path / "book", force=True)


def test_a_models_folder_goes_by_its_name(tmp_path):
    paraphrase = design("paraphrase")
    assert paraphrase.portable(paraphrase.configure({"generator": tmp_path / "t5"}))["generator"] == "t5"
