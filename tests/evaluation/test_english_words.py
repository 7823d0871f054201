"""A score depends on the words alone. The tokenisers here are the real ones."""

import pytest
from nltk.tokenize import NLTKWordTokenizer, wordpunct_tokenize
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a
from sacremoses import MosesTokenizer

from kugiri.data.parallel import read_parallel
from kugiri.evaluation.english_words import split_words, whole_words
from kugiri.translation.writing import as_written

WORDS = {
    "He doesn't know, and I can't say.": "he doesn 't know , and i can 't say .",
    'She said, "We cannot go (yet)."': 'she said , " we cannot go ( yet ) . "',
    "Mr. Lee's well-known R&D lab won't open at 7:30.": "mr . lee 's well - known r & d lab won 't open at 7:30 .",
    "I'm gonna pay $1,000.50 at ten o'clock!": "i 'm gonna pay $ 1,000.50 at ten o 'clock !",
    "They call it 'the boys club' [sic].": "they call it ' the boys club ' [ sic ] .",
    "The boys' toys are in the U.S. now.": "the boys ' toys are in the u . s . now .",
}
WRITERS = {
    "ordinary": str,
    "capitals": str.upper,
    "curly": lambda text: text.replace(' "', " “").replace('"', "”").replace(" '", " ‘").replace("'", "’"),
    "Moses": lambda text: MosesTokenizer().tokenize(text, return_str=True, aggressive_dash_splits=True),
    "Moses unescaped": lambda text: MosesTokenizer().tokenize(text, return_str=True, escape=False),
    "Treebank": lambda text: " ".join(NLTKWordTokenizer().tokenize(text, convert_parentheses=True)),
    "13a": Tokenizer13a(),
    "spaCy": lambda text: " ".join(token.text for token in pytest.importorskip("spacy").blank("en")(text)),
    "split, with a capital": lambda text: WORDS[text].capitalize(),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_every_toolkit_gives_the_same_words(writer):
    assert {text: split_words(WRITERS[writer](text)) for text in WORDS} == WORDS


def test_the_translators_readable_english_has_the_words_that_it_chose():
    lines = [*WORDS.values(), "i like 猫 カメラ 犬 ."]
    assert list(map(split_words, as_written(lines, {}))) == lines


def test_a_clitic_is_whole_again_and_a_cut_name_is_no_quotation():
    assert split_words(" ".join(wordpunct_tokenize("Don't go."))) == "don 't go ."
    assert split_words("The 'Man'yoshu' poems") == split_words("the ' man 'yoshu ' poems") == "the ' man 'yoshu ' poems"


@pytest.mark.parametrize("text", ["A man's T-shirt isn't red, or 3.5 m long.", "The boys' toys (two)."])
def test_whole_words_are_those_of_sacrebleu_on_ordinary_text(text):
    tokenised = MosesTokenizer().tokenize(text, return_str=True)
    assert Tokenizer13a()(whole_words(tokenised)) == Tokenizer13a()(text.lower())


def test_the_references_that_moses_was_scored_on_stay_as_they_are(real_data):
    references = [english for _, english in read_parallel(real_data("small_parallel_enja") / "test")]
    assert list(map(split_words, references)) == references
