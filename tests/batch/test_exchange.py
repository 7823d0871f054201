"""`kugiri items`, `kugiri score` and `kugiri reproduce`."""

from pathlib import Path

import pandas as pd
import pytest
import sacrebleu
from click.testing import CliRunner
from sacremoses import MosesTokenizer
from scipy import stats

import kugiri
from kugiri.cli import main
from kugiri.data.parallel import SAMPLE_FOLDER, read_parallel
from kugiri.data.sentence_pairs import read_lee
from kugiri.evaluation import Results

UNTUNED = ["-p", "tuning_rounds", "0"]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def value(study, system, metric, out="out/score"):
    return Results.load(f"{out}/{study}").rows("metrics", system=system, metric=metric, split="test").value.iloc[0]


@pytest.mark.parametrize(
    ("study", "columns"),
    [
        ("senses", ["word1", "word2", "context1", "context2"]),
        ("sts", ["sentence1", "sentence2"]),
        ("paraphrase", ["sentence", "marked"]),
        ("tagged_mt", ["ja"]),
    ],
)
def test_the_items_come_with_training_and_development_data_and_no_answers(study, columns):
    command("items", study, "--out", "items")
    train, dev, test = (pd.read_csv(f"items/{split}.csv") for split in ("train", "dev", "test"))
    assert list(test) == ["dataset", "item", *columns] and len(train) > len(dev) * (study != "senses") and len(dev)


def test_items_replace_only_their_own_files(tmp_path):
    command("items", "tagged_mt", "--out", "items")
    (tmp_path / "items/test.out").write_text("mine")
    command("items", "tagged_mt", "--out", "items")
    assert not (tmp_path / "items/replaced").exists()
    (tmp_path / "items/test.ja").write_text("edited")
    command("items", "sts", "--out", "items")
    assert (tmp_path / "items/test.out").exists() and not (tmp_path / "items/test.ja").exists()
    assert [copy.read_text() for copy in tmp_path.glob("items/replaced/*/test.ja")] == ["edited"]
    (tmp_path / "train.txt").write_text("mine")
    assert "train.txt was not written by kugiri" in command("items", "sts", "--out", ".", status=1)
    assert (tmp_path / "train.txt").read_text() == "mine"
    command("items", "sts", "--out", ".", "--force")
    assert (tmp_path / "train.txt").read_text() != "mine"


def test_lines_and_a_table_in_any_order_score_as_scipy_does(tmp_path):
    command("items", "sts", "--out", "items")
    test = pd.read_csv("items/test.csv").assign(output=lambda rows: rows.sentence1.str.len() / rows.sentence2.str.len())
    (tmp_path / "lines.txt").write_text("\r\n".join(map(str, test.output)) + "\r\n\r\n")
    table = test[::-1].rename(columns=str.title).to_csv(sep=";", decimal=",", index=False)
    (tmp_path / "table.csv").write_text(f"My run\n{table}")
    report = command("score", "sts", "lines.txt", "table.csv", "--against", "tf-idf")
    expected = stats.pearsonr(test.output, read_lee().ratings)[0]
    assert [value("sts", name, "pearson") for name in ("lines", "table")] == pytest.approx([expected] * 2)
    assert f"{expected - value('sts', 'tf-idf', 'pearson'):.4f}" in report.partition("Paired")[2]


def test_ordinary_english_scores_as_the_same_words_split(tmp_path):
    raw = [english for _, english in read_parallel(SAMPLE_FOLDER / "test.tsv")]
    references = kugiri.study("tagged_mt").tasks()[0].sets[0].answers
    for name, lines in {"raw": raw, "split": references}.items():
        (tmp_path / f"{name}.en").write_text("\n".join(["", *lines[1:]]), encoding="utf-8")
    report = command("score", "tagged_mt", "raw.en", "split.en", "--against", "baseline", *UNTUNED)
    assert "bleu: form:kugiri.whole_words|nrefs:1|case:lc|" in report and "baseline: 174 pairs of sample" in report
    expected = sacrebleu.corpus_bleu(["", *raw[1:]], [raw], lowercase=True).score
    assert [value("tagged_mt", name, "bleu") for name in ("raw", "split")] == pytest.approx([expected] * 2)


def test_a_copy_of_the_paraphrase_items_scores_as_copy_does():
    command("items", "paraphrase", "--out", "items")
    lines = Path("items/test.txt").read_text().splitlines()
    Path("split.txt").write_text("".join(f"{MosesTokenizer().tokenize(line, return_str=True)}\n" for line in lines))
    command("score", "paraphrase", "items/test.txt", "split.txt", "--against", "copy")
    for name in ("test", "split"):
        assert set(Results.load("out/score/paraphrase").compare(name, "copy").effect) == {0}


def test_with_no_training_data_a_file_is_scored_alone_in_its_own_encoding(tmp_path, monkeypatch):
    monkeypatch.setenv("KUGIRI_DATA", str(tmp_path))
    Path("mine.csv").write_text("ja,en\n猫 だ,It is a big cat.\n犬 だ,It is a big dog.\n", encoding="utf-8")
    Path("hyp.en").write_text("it is a big cat .\nit is a big dog .\n", encoding="utf-16")
    arguments = ["score", "tagged_mt", "hyp.en", "-p", "test", "mine.csv", "-p", "tokenized", "true"]
    assert "--encoding" in command(*arguments, status=1)
    report = command(*arguments, "--against", "baseline", "--encoding", "utf-16")
    assert "Paired" not in report and "There is no training data" in report and "fetch tatoeba_jpn" in report
    assert value("tagged_mt", "hyp", "bleu") == pytest.approx(100)


def test_one_missing_number_is_reported_after_the_scores(tmp_path):
    Path("gap.txt").write_text("\n".join(["nan", *map(str, read_lee().ratings[1:])]))
    report = command("score", "sts", "gap.txt", "--against", "tf-idf", status=1)
    assert "Paired" in report and "1 of the outputs count as no answer" in report
    assert 0.99 < value("sts", "gap", "pearson") < 1


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "1\n2\n", "has 2 lines, and lee has 1,225 items"),
        ("a.txt", "1\nhigh\n" + "1\n" * 1223, 'a.txt, line 2 is "high"'),
        ("a.csv", "dataset,item,output\nlee,0,1\nlee,0,2", 'line 3: item 0 of "lee" stands twice'),
        ("a.csv", "dataset,item,output\nlea,0,1", "is not among the test items"),
        ("a.csv", "dataset,item,output\nlee,0,1", "lacks 1,224 of the test items, such as item 1 of lee"),
        ("tf-idf.txt", "1\n" * 1225, "one of the study's own"),
    ],
)
def test_a_faulty_file_is_named_before_any_work(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    assert message in command("score", "sts", name, status=1)
    assert not (tmp_path / "out").exists()


def test_at_the_paper_profile_a_published_system_is_met_again_without_training(real_data, monkeypatch):
    for name in ("sts", "sick", "pit", "lm1b_heldout"):
        real_data(name)
    monkeypatch.setattr("kugiri.senses.SenseModel.train", lambda *_, **__: pytest.fail("It trained."))
    study = kugiri.study("sts", profile="paper", experiments="main", systems="tf-idf", seeds=1)
    study.run().rows("items/outputs", split="test").to_csv("again.csv", index=False)
    command("score", "sts", "again.csv", "--profile", "paper", "--against", "tf-idf")
    assert Results.load("out/score/sts").compare("again", "tf-idf").effect.abs().max() < 1e-4


def test_reproduce_passes_on_true_records_and_fails_on_a_changed_number(monkeypatch, tmp_path):
    results = kugiri.study(
        "sts", systems=["tf-idf", "np-mssg"], seeds=[1, 2], dimensions=16, epochs=1, out_dir="run"
    ).run()
    monkeypatch.setenv("KUGIRI_CACHE", str(tmp_path / "empty"))
    assert f"{len(results.metrics)} of {len(results.metrics)} agree" in command("reproduce", "sts", "--records", "run")
    one = ["reproduce", "sts", "--records", "run", "--system", "np-mssg", "--seed"]
    at = results.rows("metrics", system="np-mssg", seed=2).index[0]
    results.metrics.loc[at, "value"] += 0.01
    results.save("run/sts")
    assert "12 of 12 agree" in command(*one, 1)
    report = command(*one, 2, status=1)
    assert (
        "11 of 12 agree" in report
        and f"{results.metrics.value[at]:.4f} {results.metrics.value[at] - 0.01:.4f}" in report
    )
    assert 'no seed in main "7"' in command(*one, 7, status=1)


def test_reproduce_is_told_where_a_file_lies_and_sees_that_it_changed(tmp_path):
    (file := tmp_path / "data/own.csv").parent.mkdir()
    file.write_text("sentence1,sentence2,score\na b,a b,5\na b,a c,3\na,d,0\n")
    kugiri.study("sts", profile="sample", systems="tf-idf", pairs=file, out_dir="run").run()
    assert "agree within" in command("reproduce", "sts", "--records", "run", "-p", "pairs", file)
    file.write_text(file.read_text().replace("3", "4"))
    assert "another version of that file" in command(
        "reproduce", "sts", "--records", "run", "-p", "pairs", file, status=1
    )
