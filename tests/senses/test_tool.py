"""What a linguist does with a trained model: a concordance, merging and naming, Japanese, spaCy, and the command."""

import copy
import csv
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from kugiri._core.words import sentences_in, spans, tokenize
from kugiri.cli import main
from kugiri.errors import KugiriError
from kugiri.senses import SenseModel
from tests.senses.conftest import TOPICS

TEXT = 'River water, BANK; boat shore. Bankers bank.\n=cash("loan") bank $x^ \x1b[2J credit debt\nNothing here.'
LETTERS = str.maketrans("012345", "abcdef")  # a digit would be cut from its word
JAPANESE = {"bank": "バス"}
JAPANESE |= zip(TOPICS[0], "駅 道路 切符 運転 乗客 電車 渋滞 料金 路線 交通".split(), strict=True)
JAPANESE |= zip(TOPICS[1], "音楽 合唱 歌手 楽譜 低音 舞台 指揮 演奏 歌劇 楽器".split(), strict=True)


@pytest.fixture(scope="module")
def trained(two_topics, small):
    return SenseModel.train(two_topics, **small, smoothing=1)


@pytest.fixture
def own(trained):
    return copy.deepcopy(trained)


@pytest.fixture(scope="module")
def money(trained):
    return trained.label("cash loan bank")[2].sense


def kugiri(*arguments, given=None, status=0):
    done = CliRunner().invoke(main, list(map(str, arguments)), input=given, catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


def test_a_list_of_capitalised_words_is_read_as_its_text_is(model):
    words = ["River", "BANK", "Boat"]
    assert [tuple(label)[1:] for label in model.label(words)] == [
        tuple(it)[1:] for it in model.label("river bank boat")
    ]
    assert [label.word for label in model.label(words)] == words
    assert model.sentence_similarity(words, "fish mud") == model.sentence_similarity("river bank boat", "fish mud")
    assert model.word_similarity("Bank", words, "bank", "river bank boat", measure="local_sim") == pytest.approx(1)


def test_many_sentences_are_labelled_as_each_is_alone(model):
    sentences = [*sentences_in(TEXT), "", ["Loan", "bank"]]
    alone = list(map(model.label, sentences))
    assert model.label_many(sentences) == alone
    banks = [[label for label in labels if label.word.lower() == "bank"] for labels in alone]
    assert model.label_many(sentences, only=["Bank"]) == banks


def test_a_concordance_counts_no_piece_of_another_word_and_reads_over_a_wrapped_line(trained):
    assert trained.concordance("bank", "The bank's loan. See www.bank.com, or bank_2.").right.tolist() == ["'s loan."]
    wrapped = trained.concordance("bank", "River water by the\r\nbank\r\nand a boat.")
    assert wrapped.equals(trained.concordance("bank", "River water by the bank and a boat."))
    assert sentences_in("one line\nanother line .") == ["one line", "another line ."]


def test_a_concordance_has_each_use_as_written_with_its_label(trained, money):
    uses = trained.concordance("bank", TEXT)
    assert list(uses) == ["sense", "left", "word", "right", "probability"]
    assert uses.sense.tolist() == [0, 1, None]
    assert uses.loc[0].tolist()[:4] == [1 - money, "River water,", "BANK", "; boat shore."]
    assert uses.probability[0] == max(trained.label(sentences_in(TEXT)[0])[2].probabilities)
    assert trained.concordance("Bank", [["a", "Bank", "b", "c"]]).iloc[0].tolist()[1:4] == ["a", "Bank", "b c"]
    assert trained.concordance("bank", "No such word.").empty


def test_merged_and_named_senses_are_kept_by_the_file(model, tmp_path):
    own = copy.deepcopy(model)
    own.rename("Bank", 1, "either")
    assert [sense.name for sense in own.senses("bank")] == [None, "either"]
    own.merge("bank", 1, 0)
    own.save(tmp_path / "model")
    loaded = SenseModel.load(tmp_path / "model")
    (sense,) = loaded.senses("bank")
    assert (sense.number, sense.tokens, sense.share, sense.name) == (0, 600, 1, "either")
    for sentence in ("bank", "river boat bank", "cash loan bank"):
        label = loaded.label(sentence)[-1]
        assert (label.sense, label.probabilities, label.name) == (0, [pytest.approx(1)], "either")
    assert loaded.label("cash loan bank")[:2] == model.label("cash loan bank")[:2]
    assert "bank" not in loaded.ambiguous_words()
    before = model.keyed_vectors()
    after = loaded.keyed_vectors()
    assert "bank#1" not in after.key_to_index
    assert after["bank#0"] == pytest.approx((before["bank#0"] + before["bank#1"]) / 2, abs=1e-6)
    assert after["loan#0"] == pytest.approx(before["loan#0"])


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda model: model.merge("bank", 0, 0), "with itself"),
        (lambda model: model.merge("bank", 0, 2), "from 0 to 1"),
        (lambda model: model.merge("zebra", 0, 1), "not in the vocabulary"),
        (lambda model: model.rename("bank", 0, "river side"), "cannot be a name"),
        (lambda model: model.rename("bank", 0, "1"), "cannot be a name"),
        (lambda model: model.rename("bank", 0, "_side"), "cannot be a name"),
        (lambda model: [model.rename("bank", sense, "same") for sense in (0, 1)], "Another of the word's senses"),
        (lambda model: model.concordance("zebra", TEXT), "not in the vocabulary"),
        (lambda model: model.label_many("river bank"), "not one string"),
        (lambda _: SenseModel.train(["a b"], language="Japanese"), "Give a code"),
    ],
)
def test_a_bad_request_names_the_cure(own, attempt, message):
    with pytest.raises(KugiriError, match=message):
        attempt(own)
    assert len(own.senses("bank")) == 2


@pytest.mark.parametrize("name", ["किनारा", "ตลิ่ง", "cafe\u0301", "川岸", "river-side_2"])
def test_a_name_may_be_in_any_script(own, name, tmp_path):
    own.rename("bank", 0, name)
    own.save(tmp_path / "model")
    assert SenseModel.load(tmp_path / "model").senses("bank")[0].name == name


def test_senses_draw_themselves_with_text_as_text():
    page = SenseModel.train([["<b>", "x", "&"]] * 10, dimensions=4, epochs=1).senses("x")._repr_html_()
    assert "100%" in page and "&lt;b&gt; x &amp;" in page and "<b>" not in page


def test_the_spacy_component_labels_as_the_model_does(own, money, tmp_path):
    spacy = pytest.importorskip("spacy", reason="needs spaCy")
    import kugiri.spacy_component  # noqa: F401 - an installed package's entry point does this

    own.rename("bank", money, "money")
    own.save(tmp_path / "model")
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("kugiri_senses", config={"model": str(tmp_path / "model")})
    doc = nlp("River water, Bank. Cash loan bank. Zebra bank.")
    banks = [(token._.sense, token._.sense_name) for token in doc if token.lower_ == "bank"]
    assert banks == [(1 - money, None), (money, "money"), (None, None)]
    assert not nlp("")


def test_japanese_words_keep_their_places_in_any_width_length_and_thread():
    pytest.importorskip("sudachipy", reason="needs GiNZA")
    text = "ＮＨＫの ﾊﾞｽで、国立博物館へ…行った。"
    words = ["nhk", "の", "バス", "で", "国立", "博物館", "へ", "行っ", "た"]
    assert "".join(tokenize(text, "ja")) == "".join(words) and tokenize(text, "ja")[:4] == words[:4]
    assert [text[start:end] for start, end in spans(text, "ja")][:3] == ["ＮＨＫ", "の", "ﾊﾞｽ"]
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(tokenize, [text * 1000] * 2, ["ja"] * 2)) == [tokenize(text, "ja") * 1000] * 2
    assert sentences_in("行く。「来い。」と言う！\nA b. C d.") == ["行く。", "「来い。」と言う！", "A b.", "C d."]


def test_raw_japanese_is_learned_from_a_folder_and_labelled(two_topics, tmp_path):
    pytest.importorskip("sudachipy", reason="needs GiNZA")
    lines = ["、".join(JAPANESE.get(word) or word.translate(LETTERS) for word in words) + "。" for words in two_topics]
    (tmp_path / "texts/more").mkdir(parents=True)
    for name, part in {"a.txt": lines[:500], "more/B.TXT": lines[500:], ".a.txt": lines, "empty.txt": []}.items():
        (tmp_path / "texts" / name).write_text("".join(part), encoding="utf-8")
    path = tmp_path / "texts/model.npz"
    train = "train", "senses", tmp_path / "texts", "--out", path, "-p", "dimensions", 20, "-p", "subsample", 0
    kugiri(*train, "--language", "ja")
    model = SenseModel.load(path)
    assert model.language == "ja"
    assert [sense.tokens for sense in model.senses("バス")] == [300, 300]
    road = model.label("駅でバスの切符を買う。")[2].sense
    done = kugiri("label", path, given="駅でバスの切符を買う。\n合唱のバス歌手\n")
    assert done.output == f"駅でバス#{road} の切符を買う。\n合唱のバス#{1 - road} 歌手\n"
    assert model.concordance("バス", "駅でバスの切符を買う。合唱のバス歌手").left.sort_index().tolist() == [
        "駅で",
        "合唱の",
    ]


def test_the_command_shows_writes_and_replaces_nothing_unasked(trained, money, tmp_path):
    model, corpus, table, picture = (tmp_path / name for name in ("model.npz", "text.txt", "uses.csv", "uses.svg"))
    trained.save(model)
    corpus.write_text(TEXT)
    asked = "senses", model, "bank", "--corpus", corpus
    shown = kugiri(*asked, "--csv", table, "--plot", picture).stdout
    assert "bank#0: 50%, 300 tokens" in shown and "River water, [BANK] ; boat shore." in shown
    assert "too little context: 1 of 3" in shown and "\x1b" not in shown
    rows = list(csv.DictReader(table.read_text("utf-8-sig").splitlines()))
    assert [row["sense"] for row in rows] == ["0", "1", ""] and rows[0]["file"] == "text.txt"
    assert rows[money]["left"] == '\'=cash("loan")'
    assert "sentence of the corpus" in picture.read_text()
    for refused in (["--csv", table], ["--csv", corpus, "--force"], ["--csv", model, "--force"], ["--merge", 0, 1]):
        before = [file.read_bytes() for file in (model, corpus, table)]
        kugiri(*asked, *refused, status=1)
        assert [file.read_bytes() for file in (model, corpus, table)] == before
    kugiri("senses", model, "bank", "--csv", table, "--name", money, "money", "--out", model, "--force")
    assert table.read_text("utf-8-sig").splitlines()[1 + money].startswith("money,300,0.5,")
    assert kugiri("label", model, given="Cash loan bank.\nThe bank.\n").stdout == "Cash loan bank#money.\nThe bank.\n"


def test_the_command_makes_every_change_by_the_first_numbers_or_none(two_topics, small, tmp_path):
    path = tmp_path / "model.npz"
    with pytest.warns(UserWarning, match="all their senses"):
        model = SenseModel.train(two_topics, method="paper", iterations=0, **small | {"max_senses": 4})
    tokens = [sense.tokens for sense in model.senses("bank")]
    model.rename("bank", 0, "second")
    model.rename("bank", 3, "first")
    model.save(path)
    asked = "senses", path, "bank", "--out", path, "--force", "--merge", 0, 1
    before = path.read_bytes()
    kugiri(*asked, "--csv", path / "uses.csv", status=1)
    assert "from 0 to 3" in kugiri(*asked, "--merge", 2, 4, status=1).output
    assert path.read_bytes() == before
    kugiri(*asked, "--merge", 2, 3, "--name", 0, "first", "--name", 3, "second")
    senses = [(sense.name, sense.tokens) for sense in SenseModel.load(path).senses("bank")]
    assert senses == [("first", sum(tokens[:2])), ("second", sum(tokens[2:]))]
