"""Other pairs than Japanese and English. The sentences are model-written."""

from itertools import product

import pytest
from click.testing import CliRunner

from kugiri.cli import main
from kugiri.errors import KugiriError
from kugiri.translation import Translator
from kugiri.translation.sentences import words_of
from kugiri.translation.writing import as_written, learn_capitals

ANIMALS = {"Hund": "dog", "Vogel": "bird", "Fuchs": "fox", "Igel": "hedgehog"}
VERBS = {"sieht": "sees", "hört": "hears", "grüßt": "greets"}
NAMES = ["Anna", "Jörg", "Mia"]
PAIRS = [
    (f"Der {animal} {verb} {name}.", f"The {ANIMALS[animal]} {VERBS[verb]} {name}.")
    for animal, verb, name in product(ANIMALS, VERBS, NAMES)
]
LINKS = ["0-0 1-1 2-2 3-3 4-4"] * (len(PAIRS) - 1)


@pytest.mark.parametrize("languages", [("de", "en"), ("en", "de")])
def test_raw_text_goes_in_and_readable_text_comes_out(languages, tmp_path):
    *pairs, (new, translation) = PAIRS if languages[0] == "de" else [pair[::-1] for pair in PAIRS]
    Translator.train(pairs, source=languages[0], target=languages[1], alignment=LINKS).save(tmp_path / "model")
    translator = Translator.load(tmp_path / "model")
    assert translator.translate([new, new.upper().replace("SS", "ß")], readable=True) == [translation] * 2
    for name in ("McCoy", "Info@Example.org"):
        assert translator.translate([new.replace("Mia", name)], readable=True) == [translation.replace("Mia", name)]


def test_english_to_japanese_has_no_spaces():
    pytest.importorskip("sudachipy", reason="needs GiNZA")
    pairs = [("Cats sleep.", "猫が寝る。"), ("Dogs run.", "犬が走る。")]
    translator = Translator.train(pairs, source="en", target="ja", alignment=["0-0 1-2 2-3"] * 2)
    assert translator.translate(["Dogs sleep."], readable=True)[0] in ("犬が寝る。", "犬寝る。")
    assert as_written(["José Álvarez を 見る 。"], {}, "ja") == ["José Álvarezを見る。"]


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("de", "Er kauft ein T-Shirt für 3,50 € (im Jahr 1990) und sagt „nein“."),
        ("de", "Es gibt's ca. drei 'rote' Hüte."),
        ("fr", "Pourquoi l'homme a-t-il dit « non » ?"),
        ("es", "¿Dónde está María? ¡Aquí!"),
        ("ru", "Он сказал «нет» в 2020."),
        ("hi", "वह किताब पढ़ता है।"),
        ("en", "The boys' toys are 'new', at $5."),
    ],
)
def test_text_comes_back_as_it_was_written(language, sentence):
    (words,) = words_of([sentence], language, False, "")
    assert words[-1] in ".?!।"
    assert as_written([" ".join(words)], learn_capitals([sentence], language), language) == [sentence]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"source": "de", "tags": "NP"}, "need a parse of Japanese"),
        ({"source": "German"}, "source"),
        ({"source": "zh"}, "cannot find the words"),
    ],
)
def test_what_cannot_work_is_refused(options, message):
    with pytest.raises(KugiriError, match=message):
        Translator.train(PAIRS, **options)


@pytest.mark.parametrize("options", [{"source": "jpn"}, {"source": "zh", "tokenized": True}])
def test_text_without_spaces_is_refused_under_any_code(options):
    with pytest.raises(KugiriError, match="no spaces between its words"):
        Translator.train([("私は犬が好きです。", "I like dogs.")], **options)


def test_a_known_word_that_no_rule_covers_is_copied_with_its_capitals():
    translator = Translator.train([("Der Hund bellt", "The dog barks")], source="de", alignment=["0-0 2-2"])
    assert translator.translate(["Hund"]) == ["Hund"]


def test_only_for_changes_no_translation():
    wanted = ["Der Hund sieht McCoy, https://Example.org/a_b?x=1."]
    whole, cut = (Translator.train(PAIRS[1:], source="de", alignment=LINKS, only_for=it) for it in (None, wanted))
    assert cut.translate(wanted) == whole.translate(wanted)


def test_a_saved_model_is_not_tuned_on_its_training_pairs_and_holds_nothing_of_dev(tmp_path):
    dev = [("Der Hund sieht Zoe.", "The dog sees Zoe.")]
    Translator.train([*PAIRS[1:], *dev], dev, source="de", alignment=[*LINKS, ""]).save(tmp_path / "model")
    translator = Translator.load(tmp_path / "model")
    assert translator.readable(["a zoe"]) == ["A zoe"]
    assert translator.tuned([*dev, PAIRS[5]]).report.dev_bleu == translator.tuned(dev).report.dev_bleu
    for pairs in (PAIRS[1:], [("", "")]):
        with pytest.raises(KugiriError, match="no development pair"):
            translator.tuned(pairs)


def test_every_pair_has_its_line_of_words_and_links(tmp_path):
    pairs = [("", "Nothing."), *PAIRS[1:-1]]
    translator = Translator.train(pairs, source="de", alignment=["", *LINKS[1:]])
    translator.write_alignment(tmp_path / "links", pairs)
    lines = (tmp_path / "links").read_text("utf-8").splitlines()
    assert len(lines) == len(pairs)
    assert lines[:2] == [" ||| nothing . ||| ", "der hund sieht jörg . ||| the dog sees jörg . ||| " + LINKS[1]]
    for others in (pairs[1:], pairs[::-1], [(de, f"So {en}") for de, en in pairs]):
        with pytest.raises(KugiriError, match="that the translator was trained on"):
            translator.write_alignment(tmp_path / "wrong", others)


def test_two_commands_go_from_a_table_to_an_explained_sentence(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pairs.csv").write_text("EN;DE\n" + "".join(f"{en};{de}\n" for de, en in PAIRS[:-1]), "utf-8")
    run = CliRunner().invoke
    assert "--source and --target" in run(main, "train translator pairs.csv --out model").stderr
    assert run(main, "train translator pairs.csv --source de --target en --out model").exit_code == 0
    german, english = PAIRS[-1]
    assert run(main, "translate model", german).stdout == f"{english}\n"

    assert run(main, "translate model -n 2 --explain", "\n").stdout == "\n"

    (found,) = Translator.load("model").n_best([german], 2)
    lines = run(main, "translate model -n 2", german).stdout.splitlines()
    assert [float(line.split("\t")[0]) for line in lines[:-1]] == pytest.approx([it.score for it in found], abs=1e-3)
    first, features, *rules, blank = run(main, "translate model --explain", german).stdout.splitlines()
    steps = [step for piece in found[0].derivation for step in piece.walk()]
    assert (first, blank) == (english, "") and "language model" in features
    for step, line in zip(steps, rules, strict=True):
        assert f"{step} ||| p(f|e) {step.scores['p(f|e)']:.2g}" in line
