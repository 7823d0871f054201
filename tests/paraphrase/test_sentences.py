import numpy as np
import pytest

from kugiri.data.published import PAPER
from kugiri.errors import KugiriError
from kugiri.paraphrase import Chunked, find_phrases, parsing
from kugiri.studies.paraphrase.baselines import front, shuffle
from kugiri.studies.paraphrase.corpus import stored


@pytest.mark.parametrize("line", ["[A man's hat] lies on [a 3.5 m wall].", "Raining!", "[it] is [it]", ""])
def test_a_marked_sentence_comes_back_as_it_was(line):
    sentence = Chunked.from_marked(line)
    assert (sentence.marked, sentence.text) == (line, line.replace("[", "").replace("]", ""))


@pytest.mark.parametrize("line", ["[a man", "a] man [b", "[[a] b]", "[] a", "[ a ] b"])
def test_unpaired_brackets_are_refused(line):
    with pytest.raises(KugiriError, match="do not pair up"):
        Chunked.from_marked(line)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("[A man] holds [an iPhone].", "An iPhone, held by a man."),
        ("[a man] holds [a T-shirt]", "a T-shirt, held by a man"),
        ("[NASA] holds [iPhones]!", "iPhones, held by NASA!"),
        ('["A man"] holds ["a cup"].', '"A cup", held by "a man".'),
        ("[I] hold [it].", "It, held by I."),
        ("[A MAN] HOLDS [A CUP] .", "A CUP, HELD BY A MAN."),
    ],
)
def test_case_and_punctuation_survive_a_new_order(line, expected):
    sentence = Chunked.from_marked(line)
    assert sentence.write([sentence.spans[1], ",", "held", "by", sentence.spans[0]]) == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("[A man] flies [a kite] on [a hill].", "On a hill, a man flies a kite."),
        ("[a cat] sits on [top] of [a car]", "on top of a car, a cat sits"),
        ("[A dog] waits, next to [a door].", "Next to a door, a dog waits."),
        ("[A man] eats [a slice] of [cake].", None),
        ("[A man] on [a hill] waves.", None),
        ("On [a hill]", None),
    ],
)
def test_front(line, expected):
    assert front(Chunked.from_marked(line)) == expected


def test_shuffle_gives_every_other_order_and_moves_nothing_else():
    random = np.random.default_rng(0)
    sentence = Chunked.from_marked("Here [a cat] sees [a dog] and [a cat] too.")
    expected = {"Here a dog sees a cat and a cat too.", "Here a cat sees a cat and a dog too."}
    assert {shuffle(sentence, random) for _ in range(30)} == expected
    assert shuffle(Chunked.from_marked("[A cat] sees [a cat]."), random) is None


def test_shuffle_keeps_punctuation_against_its_word():
    sentence = Chunked.from_marked("[A cat], asleep (on [a bed]) today.")
    assert shuffle(sentence, np.random.default_rng(0)) == "A bed, asleep (on a cat) today."


def test_a_mark_of_punctuation_is_no_noun_phrase(english):
    (sentence,) = find_phrases(["A close view of an E-bike on a track"])
    assert all(any(map(str.isalnum, phrase)) for phrase in sentence.phrase_texts)
    assert "a track" in sentence.phrase_texts


def test_the_stored_chunks_of_table_1_are_spacys(english):
    parsed = find_phrases(example["input"] for example in PAPER["paraphrase"]["examples"])
    assert [s.marked for s in parsed] == [s.marked for s in stored("table1")[0]]


def test_a_name_keeps_its_capital_and_brackets_stay_text(english):
    name, brackets = find_phrases(["Mary  bought a car\tin Tokyo.", "A sign says [stop] <np>"])
    assert front(name) == "In Tokyo, Mary bought a car."
    assert brackets.text == "A sign says [stop] <np>"


@pytest.mark.parametrize(("missing", "cure"), [("spacy", "pip install"), (parsing.MODEL, "spacy download")])
def test_a_missing_parser_says_how_to_install_it(monkeypatch, missing, cure):
    monkeypatch.setattr(parsing.util, "find_spec", lambda name: None if name == missing else name)
    with pytest.raises(KugiriError, match=cure):
        find_phrases(["A cat sits on a mat."])
