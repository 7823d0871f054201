import sys
import unicodedata
from pathlib import Path

import pytest
import sacrebleu

from kugiri.errors import KugiriError
from kugiri.translation import Parse, Translator, tag_phrases
from kugiri.translation.sentences import words_of
from tests.translation.helpers import exported_rules

PAIRS = [("猫 が 寝る", "cats sleep"), ("犬 が 走る", "dogs run")]
DEV = [("猫 が 走る", "cats run"), ("犬 が 寝る", "dogs sleep")]
LINKS = ["0-0 2-1", "0-0 2-1"]


def small(pairs=PAIRS, alignment=LINKS, **options):
    return Translator.train(pairs, tokenized=True, alignment=alignment, **options)


def edited(**weights):
    translator = small()
    translator.weights.update(weights)
    return translator


def test_tuning_again_forgets_the_earlier_tunings_notes():
    first = small(dev=[*DEV, ("", "")])
    assert first.tuned(DEV).report == small(dev=DEV).report != first.report


def test_it_learns_the_sample(sample, tagged_translator):
    japanese, english = zip(*sample["test"], strict=True)
    references = [" ".join(words) for words in words_of(english, "en", False, "")]
    assert sacrebleu.corpus_bleu(tagged_translator.translate(japanese), [references], force=True).score > 50


def test_the_reported_development_score_is_that_of_the_kept_weights(sample, tagged_translator):
    japanese, english = zip(*sample["dev"], strict=True)
    references = [" ".join(words) for words in words_of(english, "en", False, "")]
    score = sacrebleu.corpus_bleu(
        tagged_translator.translate(japanese), [references], tokenize="none", force=True
    ).score
    assert score == pytest.approx(max(tagged_translator.report.dev_bleu))
    assert score > tagged_translator.report.dev_bleu[0]


def test_raw_japanese(sample, tagged_translator):
    pytest.importorskip("ja_ginza", reason='needs GiNZA: pip install ".[japanese]"')
    parses = [japanese for japanese, _ in sample["test"][:5]]
    raw = ["".join(parse.words) for parse in parses]
    assert tagged_translator.translate([*raw, "", "　"]) == [*tagged_translator.translate(parses), "", ""]


def test_raw_english():
    assert words_of(["I don’t owe Café-Bar $1,200.50!"], "en", False, "") == [
        ["i", "don", "'t", "owe", "café", "-", "bar", "$", "1,200.50", "!"]
    ]


def test_a_saved_model_is_the_same_model(sample, tagged_translator, tmp_path):
    tagged_translator.save(tmp_path / "model")
    loaded = Translator.load(tmp_path / "model")
    sentences = [japanese for japanese, _ in sample["test"]]
    assert loaded.n_best(sentences, 3) == tagged_translator.n_best(sentences, 3)
    assert (loaded.report, loaded.settings) == (tagged_translator.report, tagged_translator.settings)


def test_a_model_of_format_1_still_opens(tmp_path):
    """The file is `small(order=2, span=7).save(...)`, and is never to be written again."""
    loaded = Translator.load(Path(__file__).with_name("format_1.npz"))
    assert loaded.translate(["犬 が 寝る"]) == ["dogs sleep"]
    assert (loaded.settings.span, loaded.report.pairs) == (7, 2)
    loaded.write_alignment(tmp_path / "links")
    assert (tmp_path / "links").read_text().splitlines() == LINKS


@pytest.mark.parametrize("english_tags", [False, True])
def test_exported_parts_rebuild_the_model(sample, english_tags, tmp_path):
    settings = {"tags": ["NP", "VP"], "english_tags": english_tags}
    tagged_translator = Translator.train(sample["train"], **settings)
    tagged_translator.write_alignment(tmp_path / "links")
    tagged_translator.write_arpa(tmp_path / "arpa")
    again = Translator.train(
        sample["train"], **settings, alignment=tmp_path / "links", language_model=tmp_path / "arpa"
    )
    assert exported_rules(again, tmp_path) == exported_rules(tagged_translator, tmp_path)
    english = [english for _, english in sample["test"]]
    assert again.perplexity(english) == pytest.approx(tagged_translator.perplexity(english))
    japanese = [japanese for japanese, _ in sample["test"]]
    assert again.translate(japanese) == tagged_translator.translate(japanese)


@pytest.mark.parametrize("word", ["[X]", "[X,1]", "|||", "<s>", "</s>", "<unk>", "<NP>", "\\", "NULL"])
def test_no_spelling_is_special(word, tmp_path):
    odd = small([(f"{word} が 寝る", f"{word} sleep"), PAIRS[1]], min_gap=1)
    odd.save(tmp_path / "model")
    (found,) = Translator.load(tmp_path / "model").n_best([f"{word} が 走る"])
    (plain,) = small(min_gap=1).n_best(["猫 が 走る"])
    assert [(one.text, one.score) for one in found] == [(one.text.replace("cats", word), one.score) for one in plain]
    assert len(exported_rules(odd, tmp_path)) == small(min_gap=1).report.rules
    assert small().translate([f"{word} が 走る"]) == [f"{word} run"]


def test_a_word_spelt_like_a_tag_stays_beside_real_tags():
    sentence = Parse(("<NP>", "猫"), ("NOUN", "NOUN"), (0,), (-1,))
    translator = small([(sentence, "big cats")], ["0-0 1-1"], tags=["NP"])
    assert translator.translate([sentence], span=1) == ["big cats"]


def test_spaces_and_empty_sides_never_shift_the_alignment(tmp_path):
    pairs = [("　", "lost"), (" 猫　が  寝る ", "cats \t sleep"), ("鳥", ""), PAIRS[1]]
    messy = small(pairs, ["", LINKS[0], " ", LINKS[1], ""])
    assert exported_rules(messy, tmp_path) == exported_rules(small(), tmp_path)
    assert (messy.report.pairs, messy.report.skipped) == (2, 2)
    assert "Skipped 2 of 4 training pairs" in messy.report.notes[0]
    small(pairs, None).write_alignment(tmp_path / "links")
    assert [bool(line) for line in (tmp_path / "links").read_text().splitlines()] == [False, True, False, True]


def test_a_tiny_corpus_trains_and_says_what_it_used(caplog):
    translator = small(alignment=None, dev=[*DEV, ("", "")])
    assert translator.translate(["猫 が 寝る"]) == ["cats sleep"]
    for said in (
        "Used 0.5, 1.0, 1.5",
        "in their order",
        "Skipped 1 of 3 development pairs",
        "Kept the default weights",
    ):
        assert said in " ".join(translator.report.notes)
        assert said in caplog.text


def decomposed(text):
    return "\ufeff" + unicodedata.normalize("NFD", text)


def test_text_is_the_same_however_it_was_saved():
    translator = small([(decomposed("猫 が 寝る"), decomposed("cafés sleep")), PAIRS[1]])
    assert translator.translate(["猫 が 寝る", decomposed("猫 が 寝る")]) == ["cafés sleep"] * 2
    assert words_of([decomposed("Kyōto")], "en", False, "") == [["kyōto"]]


def test_decomposed_japanese_gets_the_same_tags():
    pytest.importorskip("ja_ginza", reason='needs GiNZA: pip install ".[japanese]"')
    text = "私の姉は駅の近くで新しい靴を買った。"
    assert tag_phrases([decomposed(text)]) == tag_phrases([text])
    (wide,) = tag_phrases(["私の ｶﾞｲﾄﾞは３足の靴を買った？"])
    (usual,) = tag_phrases(["私のガイドは3足の靴を買った?"])
    assert "ｶﾞｲﾄﾞ" in wide and [unicodedata.normalize("NFKC", token) for token in wide] == usual


def test_a_language_model_in_another_spelling_is_remarked_on(tmp_path):
    small().write_arpa(tmp_path / "lower.arpa")
    assert small(language_model=tmp_path / "lower.arpa").report.notes == []
    titled = [(japanese, english.capitalize()) for japanese, english in PAIRS]
    assert "lacks 50% of the words" in small(titled, language_model=tmp_path / "lower.arpa").report.notes[0]


def test_a_model_of_split_text_cuts_a_sentence_that_has_no_spaces():
    assert small().translate(["猫が寝る。", "犬 が 走る"]) == ["cats sleep 。", "dogs run"]


def test_digits_of_either_width_are_one_word():
    translator = small([("３ 匹", "three cats"), ("5 匹", "five cats")], ["0-0 1-1"] * 2)
    assert translator.translate(["3 匹", "３ 匹", "5 匹", "５ 匹"]) == ["three cats"] * 2 + ["five cats"] * 2
    assert translator.translate(["3匹", "５匹"], tokenized=False) == ["three cats", "five cats"]


def test_a_pair_that_shares_a_sentence_with_dev_is_not_learned_from(tmp_path):
    dev = [("鳥 が 飛ぶ", "birds fly"), ("魚 が 泳ぐ", "fish swim")]
    copies = [("鳥 が 飛 ぶ 。", "a bird flies"), ("さかな", "Fish swim !")]
    translator = small([copies[0], *PAIRS, copies[1]], ["0-1 2-2", *LINKS, "0-0"], dev=dev)
    assert exported_rules(translator, tmp_path) == exported_rules(small(), tmp_path)
    assert translator.perplexity(["a bird flies"]) == small().perplexity(["a bird flies"])
    assert translator.report.pairs == 2 and "Took 2 of 4 pairs out of training" in translator.report.notes[0]
    translator.write_alignment(tmp_path / "links")
    assert (tmp_path / "links").read_text().splitlines() == ["", *LINKS, ""]


@pytest.mark.parametrize("export", ["write_rules", "write_alignment", "write_arpa", "save"])
def test_an_export_replaces_no_other_file_unless_forced(export, tmp_path):
    write = getattr(small(), export)
    notes = tmp_path / "notes.txt"
    notes.write_text("0-0 my notes")
    with pytest.raises(KugiriError, match="force=True"):
        write(notes)
    assert notes.read_text() == "0-0 my notes" and list(tmp_path.iterdir()) == [notes]
    write(notes, force=True)
    write(notes)
    assert b"my notes" not in notes.read_bytes()


def test_the_files_for_moses_are_written_all_or_none(tmp_path):
    (tmp_path / "moses.ini").write_text("mine")
    with pytest.raises(KugiriError, match=r"moses\.ini holds something else"):
        small().write_moses(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_every_line_gives_one_line():
    lines = ["", " 　", "鳥 魚 鳥", "猫\nが 寝る", " ".join(["鳥"] * 200)]
    assert small().translate(lines) == ["", "", "鳥 魚 鳥", "cats sleep", lines[-1]]
    assert small().translate([]) == []


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: small(alignment=LINKS[:1]), "1 lines for 2 pairs, so line 2"),
        (lambda: small(alignment=[*LINKS, "0-0"]), "3 lines for 2 pairs, so line 3"),
        (lambda: small(alignment=["0-0", "3-1"]), "Line 2 .* 3-1, but that pair has 3 source and 2 target"),
        (lambda: small(alignment=["0-2", ""]), "Line 1 .* 0-2"),
        (lambda: small(alignment=["0-0", "0:1"]), 'Line 2 .* "0:1"'),
        (lambda: small(alignment=["", ""]), "No rule could be learned"),
        (lambda: small(dev=PAIRS), "Every training pair shares a sentence with the dev pairs"),
        (lambda: small([("私は学生です。", "i am a student")]), "training pairs has no spaces between its words"),
        (lambda: small().translate(["猫", "猫が寝る。"], tokenized=True), "Sentence 2 has no spaces"),
        (lambda: tag_phrases(["私は学生です。"], tokenized=True), "has no spaces"),
        (lambda: small([PAIRS[0], ("犬", "do\udc83g")]), "English of training pair 2 has a lone surrogate"),
        (lambda: Translator.train([("\ud800", "a")], tags="NP"), "Japanese of training pair 1 has a lone surrogate"),
        (lambda: small().translate([Parse(["\ud800"], ["X"], [0], [-1])]), "Sentence 1 has a lone surrogate"),
        (lambda: tag_phrases(["猫", "ﷺ" * 2000]), "Sentence 2 has 66,000 bytes"),
        (lambda: small([]), "No training pair"),
        (lambda: small(["猫 cats"]), "Item 1 of the training pairs is not a pair"),
        (lambda: small([(["猫"], "cats")]), "Japanese of training pair 1 is a list"),
        (lambda: small([PAIRS[0], ("猫", "a " * 201)]), "English of training pair 2 has 201 words"),
        (lambda: small(spam=3), '"spam". Did you mean "span"'),
        (lambda: small(span=0), "span cannot be 0"),
        (lambda: small(tags=["PP"]), "tags cannot be .*PP"),
        (lambda: small(seed=-1), "seed cannot be -1"),
        (lambda: small(threads=-1), "threads cannot be -1"),
        (lambda: small().translate("猫"), "Give a list"),
        (lambda: small().translate(["猫", "猫 " * 201]), "Sentence 2 has 201 words"),
        (lambda: small().translate(["猫" * 10**6], tokenized=False), "Sentence 1 has 1,000,000 characters"),
        (lambda: small().translate(["猫"], order=3), "order cannot be set after training"),
        (lambda: small(alignment=[[(0, 0)], []]), "Line 1 of the alignment is not text"),
        (lambda: small(soft_tags=True), "soft_tags does nothing without phrases"),
        (lambda: small().tuned([]), "no development pair"),
        (lambda: edited(language_model=1).translate(["猫"]), 'Did you mean "language model"'),
        (lambda: edited(glue=float("nan")).save("unwritten"), '"glue" cannot be nan'),
        (lambda: small().translate([Parse(["猫"], ["名詞"], [0], [-1])]), 'Sentence 1 has the part of speech "名詞"'),
        (lambda: small([(Parse(["a b"], ["X"], [0], [-1]), "c")], tags="NP"), "pair 1 has .* a space"),
        (lambda: small().n_best(["猫"], 0), "n cannot be 0"),
        (lambda: small(phrases="nested", preorder=True), '"nested" does nothing without tags'),
        (lambda: small(dev=None), "development pairs cannot be a NoneType"),
        (lambda: small(Path("pairs.tsv")), "training pairs cannot be a .*Path"),
        (lambda: small().translate(None), "Give a list"),
        (lambda: small(cache="folder"), "cache cannot be 'folder'"),
        (lambda: small().tuned(PAIRS, cache=None), "cache cannot be None"),
        (lambda: small().translate(["猫"], cache="folder"), "cache cannot be 'folder'"),
        (lambda: tag_phrases(["猫"], cache="folder"), "cache cannot be 'folder'"),
    ],
)
def test_bad_input_names_the_cause(attempt, message):
    with pytest.raises(KugiriError, match=message):
        attempt()


def test_swapped_sides_are_remarked_on():
    swapped = [pair[::-1] for pair in PAIRS]
    assert "training pairs look swapped" in small(swapped, ["0-0 1-2"] * 2).report.notes[0]
    assert "development pairs look swapped" in " ".join(small(dev=swapped, tuning_rounds=0).report.notes)
    assert "swapped" not in " ".join(small(dev=DEV, tuning_rounds=0).report.notes)


def test_a_parse_is_the_same_however_it_was_saved():
    parse = Parse(tuple(decomposed("犬 が 寝る").split()), ("NOUN", "ADP", "VERB"), (0, 2), (1, -1))
    assert small().translate([parse]) == ["dogs sleep"]
    assert [token for token in tag_phrases([parse])[0] if "<" not in token] == ["犬", "が", "寝る"]


def test_without_thot_it_still_learns_the_sample_and_says_how(sample, monkeypatch):
    monkeypatch.setitem(sys.modules, "thot", None)
    translator = Translator.train(sample["train"])
    japanese, english = zip(*sample["test"], strict=True)
    references = [" ".join(words) for words in words_of(english, "en", False, "")]
    assert sacrebleu.corpus_bleu(translator.translate(japanese), [references], force=True).score > 30
    assert "IBM Model 2" in translator.report.notes[0]
