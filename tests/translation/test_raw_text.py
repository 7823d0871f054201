"""Raw Japanese in, and readable English out."""

import html
import re

import pytest
import sacrebleu

from kugiri.data.parallel import read_parallel
from kugiri.translation import Translator
from kugiri.translation.japanese import parsing
from kugiri.translation.sentences import words_of
from kugiri.translation.trees import Branch
from kugiri.translation.writing import as_written, learn_capitals
from tests.translation.helpers import exported_rules, trained

CORPUS = [
    ("私 は 学生 で す 。".split(), "i am a student .".split(), [(0, 0), (2, 3), (3, 1), (4, 1), (5, 4)]),
    ("彼 は 勉強 し た 。".split(), "he studied .".split(), [(0, 0), (2, 1), (3, 1), (4, 1), (5, 2)]),
    ("木 の した 。".split(), "under the tree .".split(), [(0, 2), (2, 0), (3, 3)]),
]


@pytest.mark.parametrize(
    "words",
    [
        "私 は 学生 で す 。",
        "私 は 勉強 し た 。",
        "木 の した",
        "彼 は エンジニア で す 。",
        "私 は NASA の 2026 学生",
        "私 は 1,000.5 の 木",
        "",
    ],
)
def test_raw_text_is_cut_as_the_training_text_was(monkeypatch, words):
    monkeypatch.setattr(parsing, "_ginza", lambda: pytest.fail("It needs no GiNZA."))
    translator = trained(CORPUS, min_gap=1)
    assert translator.n_best([words.replace(" ", "")], tokenized=False) == translator.n_best([words])
    assert translator.n_best([words], tokenized=False) == translator.n_best([words])


def test_raw_text_scores_within_one_bleu_of_split_text(real_data):
    train, test = (read_parallel(real_data("small_parallel_enja") / split) for split in ("train", "test"))
    translator = Translator.train(train, tokenized=True, aligner="fast_align", max_words=5)
    japanese, english = zip(*test, strict=True)
    split, raw = (
        sacrebleu.corpus_bleu(outputs, [english], tokenize="none", force=True).score
        for outputs in (
            translator.translate(japanese),
            translator.translate([sentence.replace(" ", "") for sentence in japanese], tokenized=False),
        )
    )
    assert raw > split - 1 > 20


def test_unknown_words_are_reported(caplog):
    translator = trained(CORPUS, min_gap=1)
    ((best,),) = translator.n_best(["彼 は 医者 で す 。"], 1)
    assert best.unknown == ["医者"]
    assert translator.translate(["彼 は 医者 で す 。"]) == [best.text]
    assert "No rule translates 医者." in caplog.text


@pytest.mark.parametrize(
    "sentence",
    [
        "I don't know Tom's twenty-one friends.",
        'He paid $3.50 in Kyoto (and left), saying "no".',
        "Is it <b> & 猫?",
        '"Stop," he said. Why? Nobody knows.',
        "The U.S. team left at 7 a.m. and reached Washington, D.C.",
        "It fell to -5 degrees in the mid-1990s, and the B-29 lost 3-5.",
        "-5 is cold. So am I. Mr. Smith drove at 90 km/h, etc. and left İzmir.",
        "See example.org/help or https://www.example.co.jp/a/b.html, or write to tom@example.com.",
        "",
    ],
)
def test_english_comes_back_as_it_was_written(sentence):
    capitals = learn_capitals([sentence, "He left. He said so, and he paid.", "And I did."])
    (found,) = as_written([" ".join(words_of([sentence], "en", False, "")[0])], capitals)
    assert found == sentence.replace("<b>", "< b >")


def test_capitals_are_saved_and_words_stay_the_default(sample, tagged_translator, folder):
    tagged_translator.save(folder / "model")
    japanese, english = next(pair for pair in sample["train"] if re.search(r" [A-Z][a-z]+\.$", pair[1]))
    loaded = Translator.load(folder / "model")
    assert loaded.translate([japanese], readable=True) == [english]
    assert loaded.translate([japanese]) == [english.lower().replace(".", " .")]


def test_a_translation_draws_every_rule_with_its_scores_and_its_text_as_text(folder):
    translator = trained(CORPUS, min_gap=1)
    translator.weights["glue"] = -5.0
    ((best,),) = translator.n_best(["彼 は <script> で す 。"], 1)
    page, rules = best._repr_html_(), exported_rules(translator, folder)
    assert "<script>" not in page and "no rule: copied" in page
    steps = [step for piece in best.derivation for step in piece.walk() if step.learned]
    assert any(step.gaps for step in steps)
    for step in steps:
        source, target = (tuple(side.split()) for side in str(step).split(" ||| "))
        assert list(step.scores.values()) == pytest.approx(rules[source, target][:4], rel=1e-4)
        assert html.escape(" ".join(source)) in page and f"p(e|f) {rules[source, target][2]:.2g}" in page


def test_a_copied_name_and_an_abbreviation_keep_their_case():
    assert as_written(["iPhone rang at 9 a . m . today . yes"], {}) == ["iPhone rang at 9 a.m. today. Yes"]


@pytest.mark.parametrize("address", ["example.org/help", "https://Example.org/a?b=1&c", "tom.b@example.co.jp"])
@pytest.mark.parametrize("tokenized", [True, False])
def test_an_address_is_copied_whole(address, tokenized):
    if not tokenized:
        pytest.importorskip("ginza", reason="needs GiNZA")
    pairs = [("猫 を 見る 。", "cats win ."), ("a . b", "one dot two")]
    translator = Translator.train(pairs, tokenized=tokenized, alignment=["0-0 2-1 3-2", "0-0 1-1 2-2"])
    assert translator.translate([f"{address}を見る。"], tokenized=False, readable=True) == [f"{address} win."]


def test_each_run_of_words_is_traced_to_the_words_of_its_rule():
    fillers = [Branch("魚 ||| fish", {}, []), Branch("猫 ||| the cat", {}, [])]
    tree = Branch("[X,1] を [X,2] が 食べ た ||| [X,2] has eaten [X,1]", {}, fillers)
    assert list(tree.sources()) == [("the cat", "猫"), ("has eaten", "を … が 食べ た"), ("fish", "魚")]
