"""`kugiri train`, `translate` and `label`."""

import csv
import json
import os
import re
import subprocess
import sys

import pytest
from click.testing import CliRunner

from kugiri._core.words import spans
from kugiri.cli import main
from kugiri.cli.filters import with_senses
from kugiri.data.corpora import gensim_file
from kugiri.senses import Label, SenseModel
from kugiri.translation import Translator

SMALL = ("-p", "dimensions", "4", "-p", "epochs", "1")
NOUNS = {"猫": "the cat", "犬": "the dog", "トム": "Tom", "メアリー": "Mary", "鳥": "the bird"}
VERBS = {"見 た": "saw", "助け た": "helped", "待っ た": "didn't leave"}


def kugiri(*words, given=None):
    return CliRunner().invoke(main, list(map(str, words)), input=given, catch_exceptions=False)


def write_pairs(path, pairs, **dialect):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, **dialect).writerows([("JA", "EN"), *pairs])
    return path


def toy_pairs():
    return [
        (f"{one} が {other} を {verb} 。", f"{NOUNS[one][0].upper()}{NOUNS[one][1:]} {does} {NOUNS[other]}.")
        for one in NOUNS
        for other in NOUNS
        for verb, does in VERBS.items()
    ]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("translator")
    pairs = [(japanese, " ".join(re.findall(r"'?\w+|\.", english.lower()))) for japanese, english in toy_pairs()]
    table = write_pairs(folder / "pairs.csv", [*pairs, ("猫 " * 201, "cats")], delimiter=";")
    done = kugiri("train", "translator", table, "--out", folder / "model", "--tokenized", "-p", "aligner", "fast_align")
    assert "from 75 pairs. It is not tuned" in done.stderr
    return folder / "model"


@pytest.mark.parametrize("from_file", [False, True])
def test_a_line_for_a_line_whatever_is_wrong_with_one(model, tmp_path, from_file):
    lines = ["猫が犬を見た。", "", "猫" * 2001, "猫が犬を見た。象", "猫 が 鳥 を 待っ た 。", "猫が" * 101]
    given = "\r\n".join(lines).encode("utf-8-sig") + b"\r\n\xff\xfe\r\n" + "犬が猫を見た。".encode()
    (tmp_path / "in").write_bytes(given)
    done = kugiri("translate", model, tmp_path / "in") if from_file else kugiri("translate", model, given=given)
    assert done.stdout.split("\n") == [
        *("The cat saw the dog.", "", "", "The cat saw the dog. 象", "The cat didn't leave the bird.", "", ""),
        *("The dog saw the cat.", ""),
    ]
    assert done.exit_code == 1 and "3 of 8 lines could not be answered" in done.stderr
    for remark in (
        "3 has 2,001 characters",
        "4 has unknown words, left as they are: 象",
        "6 has 202 words",
        "7 is not",
    ):
        assert f"Line {remark}" in done.stderr


def test_a_pipe_is_answered_before_it_closes(model):
    command = [sys.executable, "-m", "kugiri", "translate", model, "--words"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        print("猫が犬を見た。", file=process.stdin, flush=True)
        assert process.stdout.readline() == "the cat saw the dog .\n"
    assert process.returncode == 0


def test_raw_pairs_give_names_their_capitals_and_many_are_tuned_on(tmp_path):
    pytest.importorskip("ginza", reason="needs GiNZA")
    pairs = [(f"{n}時に{ja.replace(' ', '')}", f"{en[:-1]} at {n}.") for ja, en in toy_pairs() for n in range(1, 9)]
    table = write_pairs(tmp_path / "pairs.csv", pairs)
    done = kugiri("train", "translator", table, "--out", tmp_path / "new/model", "-p", "tuning_rounds", "1")
    assert "from 540 pairs. Tuning on 60 others" in done.stderr
    translated = kugiri(
        "translate", tmp_path / "new/model", "--encoding", "cp932", given="3時に猫がトムを見た。".encode("cp932")
    )
    assert translated.stdout == "The cat saw Tom at 3.\n"


def test_slips_are_named_and_harm_nothing(model):
    table = model.with_name("pairs.csv")
    before = table.read_bytes()
    for words, message in [
        (["train", "translator", table, "--out", table], "would replace"),
        (["train", "translator", table, "--out", table, "--force"], "would replace"),
        (["train", "translator", table, "--out", model, "-p", "spam", "3"], 'Did you mean "span"'),
        (["train", "translator", table.with_name("none"), "--out", model], "There is no file"),
        (["train", "senses", table, "--out", model, "-p", "seed", "3"], 'no parameter "seed"'),
        (["translate", model, "-p", "order", "3"], 'no setting of the search "order"'),
        (["translate", model, "--encoding", "klingon"], "not klingon text"),
        (["label", model], "holds a Translator"),
    ]:
        done = kugiri(*words, given="")
        assert done.exit_code == 1 and message in done.stderr
    assert table.read_bytes() == before


def test_senses_are_trained_and_labelled(tmp_path):
    corpus, path = gensim_file("lee_background.cor"), tmp_path / "model"
    done = kugiri("train", "senses", corpus, "--out", path, "-p", "method", "paper", *SMALL)
    assert "have all their senses at λ = 1" in done.stderr
    line = "The Police said: zzz!"
    labels = SenseModel.load(path).label(line)
    assert all(len(label.probabilities) > 1 for label in labels[:3])
    the, police, said = (label.sense for label in labels[:3])
    done = kugiri("label", path, given=f"{line}\n\n{'a' * 100_001}\n")
    assert done.stdout == f"The#{the} Police#{police} said#{said}: zzz!\n\n\n"
    assert "Line 3 has 100,001 characters" in done.stderr
    unsplit = kugiri("label", path, given="私は学生です。")
    assert unsplit.stdout == "私は学生です。\n" and "Line 1 has no spaces" in unsplit.stderr
    words = json.loads(kugiri("label", path, "--json", given=line).stdout)["words"]
    assert [(line[word["start"] : word["end"]], word["sense"]) for word in words][1::2] == [
        ("Police", police),
        ("zzz", None),
    ]


def test_a_pair_that_is_too_long_is_named_and_left_out(model, tmp_path, caplog):
    done = kugiri("train", "translator", model.with_name("pairs.csv"), "--out", tmp_path / "model", "--tokenized")
    assert (
        done.exit_code == 1 and (tmp_path / "model").is_file() and "line 77: the Japanese has 201 words" in caplog.text
    )


@pytest.mark.parametrize(("given", "lines"), [("猫が\r犬を\r見た。\n", 1), ("猫\r犬\r", 2), ("猫\ufffd\r\r\n犬", 2)])
def test_lines_end_where_the_file_ends_them(model, given, lines):
    done = kugiri("translate", model, given=given.encode())
    assert len([line for line in done.stdout.split("\n")[:-1] if line]) == done.stdout.count("\n") == lines


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "corpus.txt").write_text("Ann keeps a secret café.\n" * 10, encoding="utf-8")
    return tmp_path / "corpus.txt"


def test_only_the_same_commands_model_is_replaced_unless_forced(corpus, tmp_path):
    out = tmp_path / "notes.txt"
    out.write_text("my notes")
    train = ("train", "senses", corpus, "--out", out, *SMALL)
    done = kugiri(*train)
    assert done.exit_code == 1 and "--force" in done.stderr and out.read_text() == "my notes"
    assert kugiri(*train, "--force").exit_code == kugiri(*train).exit_code == 0
    first = out.read_bytes()
    assert kugiri(*train, "--seed", "2").exit_code == 1
    corpus.write_text("Bob keeps another secret.\n" * 10)
    assert kugiri(*train).exit_code == 1 and out.read_bytes() == first


@pytest.mark.parametrize("asked", [(), ("--examples",), ("-p", "examples", "1")])
def test_a_model_holds_sentences_only_if_asked(corpus, tmp_path, asked):
    kugiri("train", "senses", corpus, "--out", tmp_path / "model", *SMALL, *asked)
    assert (b"Ann keeps a secret" in (tmp_path / "model").read_bytes()) == bool(asked)


def test_train_takes_the_parameter_that_its_message_names(corpus, tmp_path):
    corpus.write_bytes(corpus.read_text(encoding="utf-8").encode("cp1252"))
    train = ("train", "senses", corpus, "--out", tmp_path / "model", *SMALL)
    assert "Set `encoding`" in kugiri(*train).stderr
    assert kugiri(*train, "-p", "encoding", "cp1252").exit_code == 0
    assert "café" in SenseModel.load(tmp_path / "model")


def test_an_alignment_keeps_its_lines_when_pairs_are_left_out(tmp_path, caplog):
    pairs = [("猫 " * 201, "cats"), ("鳥 飛ぶ", "birds fly"), ("猫 寝る", "sleep cats"), ("犬 走る", "dogs run")]
    table = write_pairs(tmp_path / "pairs.csv", pairs)
    dev = write_pairs(tmp_path / "dev.csv", pairs[1:2])
    (tmp_path / "links").write_text("200-0\n0-0\n0-1 1-0\n0-0 1-1\n")
    options = ("--tokenized", "--dev", dev, "-p", "alignment", tmp_path / "links")
    done = kugiri("train", "translator", table, "--out", tmp_path / "model", *options)
    assert "from 2 pairs" in done.stderr and "Took 1 of 4 pairs out of training" in caplog.text
    assert Translator.load(tmp_path / "model").translate(["猫", "犬", "鳥"]) == ["cats", "dogs", "鳥"]


def test_output_is_utf_8_whatever_the_systems_encoding(model):
    command = [sys.executable, "-m", "kugiri", "translate", model, "--words"]
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, input="象".encode(), capture_output=True, env=environment, check=True)
    assert done.stdout.decode() == "象\n"


@pytest.mark.parametrize(
    "marked",
    [
        "I#1 won't see#1 O'Brien at#1 the#1 bank's#1 well#1-known#1 door#1.",
        "The#1 U.S. paid#1 1,000.50 at#1 7:30, 'twice#1'.",
        "See#1 https://example.org/help?a=b or#1 tom@example.com.",
        "ＡＢＣ#1 cafe\u0301#1  İzmir#1",
    ],
)
def test_a_label_leaves_the_text_as_it_was_written(marked):
    line = marked.replace("#1", "")
    assert with_senses(line, [Label("", 1, [0.4, 0.6], *span) for span in spans(line)]) == marked
