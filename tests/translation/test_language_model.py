import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kugiri.errors import KugiriError
from kugiri.translation.language_model.arpa import arpa_lines, from_arpa
from kugiri.translation.language_model.kneser_ney import FALLBACK_DISCOUNTS, estimate
from kugiri.translation.language_model.ngrams import (
    LanguageModel,
    append,
    join,
    nothing,
    predict,
    score_sentence,
    sentence_start,
)
from kugiri.translation.vocabulary import END, UNKNOWN, Symbols
from tests.translation import reference

TEXTS = st.lists(st.lists(st.sampled_from("abcd"), min_size=1, max_size=7), min_size=1, max_size=12)
SENTENCES = st.lists(st.sampled_from("abcdz"), max_size=9)
ORDERS = st.integers(2, 5)

PRUNED = """\\data\\
ngram 1=4
ngram 2=1
ngram 3=1

\\1-grams:
-99 <s> -0.5
-1 </s>
-0.7 a -0.25
-0.6 b -0.125

\\2-grams:
-0.2 <s> a -0.3

\\3-grams:
-0.1 <s> a b

\\end\\""".split("\n")


def build(text, order):
    vocabulary = Symbols(word for sentence in text for word in sentence)
    estimated = estimate(vocabulary.encode_all(text), order)
    return LanguageModel.of(estimated.ngrams, len(vocabulary)), vocabulary, estimated


def score(model, vocabulary, words):
    return score_sentence(model, np.array(vocabulary.encode(words), np.int32))


@given(TEXTS, ORDERS)
def test_every_context_sums_to_one(text, order):
    model, vocabulary, _ = build(text, order)
    words = [UNKNOWN, END, *vocabulary.encode(vocabulary.words)]
    for context in np.flatnonzero(model.ngrams.lengths() < order):
        assert sum(math.exp(predict(model, context, word)[0]) for word in words) == pytest.approx(1, abs=1e-5)


@given(TEXTS, ORDERS, SENTENCES)
def test_scores_are_those_of_the_recursion(text, order, sentence):
    model, vocabulary, estimated = build(text, order)
    p = reference.kneser_ney(text, order, estimated.discounts)
    for words in [sentence, *text[:3]]:
        assert score(model, vocabulary, words) == pytest.approx(reference.log_probability(p, words, order), abs=1e-4)


@given(TEXTS, ORDERS, SENTENCES, st.randoms())
def test_any_order_of_assembly_gives_one_score(text, order, sentence, random):
    model, vocabulary, _ = build(text, order)
    words = [*text[0], *sentence, *text[-1]]
    pieces = [append(model, nothing(), word) for word in [*vocabulary.encode(words), END]]
    pieces.insert(random.randrange(len(pieces)), (nothing(), 0.0))
    pieces.insert(0, (sentence_start(model), 0.0))
    while len(pieces) > 1:
        i = random.randrange(len(pieces) - 1)
        whole, change = join(model, pieces[i][0], pieces[i + 1][0])
        pieces[i : i + 2] = [(whole, pieces[i][1] + pieces[i + 1][1] + change)]
    assert pieces[0][1] == pytest.approx(score(model, vocabulary, words), abs=1e-4)


def test_discounts_follow_the_counts_of_counts_or_fall_back():
    # Each one-word sentence gives two bigrams: 8 are seen once, 4 twice, 2 three times and 2 four times.
    text = [[word] for word in "abcd" + "ef" * 2 + "g" * 3 + "h" * 4]
    _, _, estimated = build(text, 2)
    assert estimated.discounts == [FALLBACK_DISCOUNTS, pytest.approx((0.5, 1.25, 1.0))]
    assert estimated.fell_back == [1]


def test_arpa_round_trip_keeps_words_that_look_like_marks():
    text = [["<s>", "a", "</s>"], ["<unk>", "\\<s>", "|||", "\\end\\"], ["a", "[X]", "<NP>"]]
    model, vocabulary, estimated = build(text, 3)
    ngrams, read = from_arpa(list(arpa_lines(estimated.ngrams, vocabulary)), "model", Symbols([]))
    assert sorted(read.words) == sorted(vocabulary.words)
    for words in [*text, ["z", "</s>", "a"]]:
        assert score(LanguageModel.of(ngrams, len(read)), read, words) == pytest.approx(score(model, vocabulary, words))


@pytest.mark.parametrize(
    ("words", "log10"),
    [("a b", -0.2 - 0.1 - 0.125 - 1), ("b a b", -0.5 - 0.6 - 0.125 - 0.7 - 0.25 - 0.6 - 0.125 - 1), ("z", -101.5)],
)
def test_a_pruned_arpa_model_backs_off_as_written(words, log10):
    ngrams, vocabulary = from_arpa(PRUNED, "model", Symbols(["z"]))
    model = LanguageModel.of(ngrams, len(vocabulary))
    assert score(model, vocabulary, words.split()) == pytest.approx(log10 * math.log(10))


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (PRUNED[:-1], "cut short"),
        ([*PRUNED[:12], "-0.2 a", *PRUNED[12:]], "line 13, is not a 2-gram"),
        ([line.replace("<s> a -0.3", "a q") for line in PRUNED], '"q", which is not among its unigrams'),
        ([line.replace("</s>", "c") for line in PRUNED], "lacks the unigram"),
    ],
)
def test_a_bad_arpa_file_is_refused(lines, message):
    with pytest.raises(KugiriError, match=message):
        from_arpa(lines, "model", Symbols([]))
