import math
import pickle
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kugiri._core.words import spans, tokenize
from kugiri.cache import Cache
from kugiri.errors import KugiriError
from kugiri.senses import Label, SenseModel
from kugiri.senses.vocabulary import count_words

RIVER, MONEY = "River water, BANK; boat shore.", "money loan bank cash credit"
pytestmark = pytest.mark.filterwarnings("ignore:.*λ")


def test_a_word_in_two_topics_gets_a_sense_for_each(model):
    river, money = model.label(RIVER)[2], model.label(MONEY)[2]
    assert {river.sense, money.sense} == {0, 1}
    assert sum(river.probabilities) == pytest.approx(1)
    assert np.argmax(river.probabilities) == river.sense
    senses = model.senses("Bank", neighbours=3)
    assert [sense.tokens for sense in senses] == [300, 300]
    assert {word for word, _ in senses[money.sense].neighbours}.isdisjoint(RIVER.lower().split())
    same = model.word_similarity("bank", RIVER, "bank", "fish mud bank reed")
    assert same > model.word_similarity("bank", RIVER, "bank", MONEY)
    assert model.sentence_similarity(RIVER, "fish mud reed") > model.sentence_similarity(RIVER, "debt clerk vault")


def test_unknown_words_and_empty_sentences(model):
    assert model.label("") == []
    assert model.label("zebra") == [Label("zebra", None, [], 0, 5)]
    assert model.label("zebra bank")[1].probabilities == pytest.approx([0.5, 0.5])
    assert math.isnan(model.word_similarity("zebra", "a zebra", "bank", MONEY))
    assert model.sentence_similarity("", MONEY) == model.sentence_similarity("zebra", "xylophonist") == 0
    assert model.sentence_similarity("zebra", "zebra") == pytest.approx(1 if model.lexicon.improved else 0)
    assert "zebra" not in model
    with pytest.raises(KugiriError, match="not in the vocabulary"):
        model.senses("zebra")


def test_a_word_that_occurs_twice_is_chosen_by_its_occurrence(model):
    both = "bank river water boat shore fish mud money loan cash credit debt clerk bank"
    first, second = (model.word_similarity("bank", both, "bank", MONEY, occurrences=(n, 0)) for n in (0, 1))
    assert second > first == model.word_similarity("bank", both, "bank", MONEY)
    with pytest.raises(KugiriError, match="occurs 2 times"):
        model.word_similarity("bank", both, "bank", MONEY, occurrences=(2, 0))


def test_gensim_finds_the_same_neighbours(model):
    vectors = model.keyed_vectors()
    assert vectors.vector_size == 20
    key, cosine = next(found for found in vectors.most_similar("bank#1") if not found[0].startswith("bank"))
    assert model.senses("bank")[1].neighbours[0] == (key.split("#")[0], pytest.approx(cosine, abs=1e-5))


def test_gensim_answers_to_the_plain_word(model, tmp_path):
    vectors, commonest = model.keyed_vectors(), max(model.senses("loan"), key=lambda sense: sense.tokens)
    assert vectors.most_similar("loan") == vectors.most_similar(f"loan#{commonest.number}")
    assert "loan" in vectors and "zebra" not in vectors and all("#" in key for key in vectors.key_to_index)
    vectors.save(str(tmp_path / "vectors"))
    assert b"kugiri" not in (tmp_path / "vectors").read_bytes()
    assert np.array_equal(type(vectors).load(str(tmp_path / "vectors"))["loan#0"], vectors["loan#0"])
    words = model.keyed_vectors(senses=False)
    assert words.index_to_key == model.lexicon.vocabulary.words
    assert words.similarity("loan", "cash") > words.similarity("loan", "boat")


def test_a_sense_has_examples_in_which_it_is_chosen(model, two_topics):
    for sense in model.senses("bank"):
        assert len(sense.examples) == 3 and all(example.split() in two_topics for example in sense.examples)
        for example in sense.examples:
            assert [label.sense for label in model.label(example) if label.word == "bank"] == [sense.number]


@pytest.mark.parametrize("form", [" ".join, list])
def test_a_long_sentence_is_quoted_around_its_word(two_topics, form):
    long = [word for sentence in two_topics[:30] for word in sentence]
    corpus = [form([*long, "zebra", "Yak,", *long, "zebra"])]
    found = SenseModel.train(corpus, method="improved", min_count=2, dimensions=4, epochs=1).senses("zebra")
    assert found[0].examples == [f"… {' '.join([*long[-9:], 'zebra', 'Yak,', *long[:9]])} …"]


def test_a_file_holds_sentences_of_the_corpus_only_if_asked(model, tmp_path):
    examples = model.senses("bank")[0].examples
    model.save(tmp_path / "model")
    assert SenseModel.load(tmp_path / "model").senses("bank")[0].examples == []
    assert examples[0].encode() not in (tmp_path / "model").read_bytes()
    model.save(tmp_path / "model", examples=True)
    assert SenseModel.load(tmp_path / "model").senses("bank")[0].examples == examples


def test_gensim_scores_the_sense_vectors_by_each_words_commonest_sense(model, tmp_path):
    vectors = model.keyed_vectors()
    pairs = [("Loan", "cash"), ("bank", "boat"), ("river", "debt"), ("fish", "mud")]
    ratings = [vectors.similarity(first.lower(), second) for first, second in pairs]
    (tmp_path / "pairs").write_text("".join(f"{a}\t{b}\t{r}\n" for (a, b), r in zip(pairs, ratings, strict=True)))
    pearson, _, unknown = vectors.evaluate_word_pairs(tmp_path / "pairs")
    assert (pearson[0], unknown) == (pytest.approx(1), 0)
    (tmp_path / "analogies").write_text(": topics\nriver boat loan cash\n")
    total = vectors.evaluate_word_analogies(tmp_path / "analogies")[1][-1]
    assert len(total["correct"] + total["incorrect"]) == 1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("the İzmir is open", ["the", "izmir", "is", "open"]),
        ("３ ＣＡＴＳ ﬁt ｶﾞｽ", ["3", "cats", "fit", "ガス"]),
        ("10² हिन्दी भाषा", ["10²", "हिन्दी", "भाषा"]),
    ],
)
def test_words_are_in_the_normal_form_and_keep_their_places(text, words):
    assert tokenize(text) == words
    assert [text[start:end] for start, end in spans(text)] == text.split()


@pytest.mark.parametrize("form", [" ".join, list])
def test_a_word_is_known_in_any_of_its_spellings(form):
    model = SenseModel.train([form(["the", "İzmir", "has", "３"])] * 10, dimensions=4, epochs=1)
    assert "İzmir" in model and "3" in model and "３" in model
    assert [label.sense for label in model.label(form(["İzmir", "3", "３"]))] == [0, 0, 0]


def test_both_methods_learn_at_their_defaults(two_topics):
    improved = SenseModel.train(two_topics, subsample=0, smoothing=1)  # a toy's words are all common
    paper = SenseModel.train(two_topics, method="paper")
    assert improved.lexicon.settings.method == "improved"
    for model in (improved, paper):
        vectors = model.keyed_vectors(senses=False)
        assert vectors.similarity("loan", "cash") > vectors.similarity("loan", "boat") + 0.2


def test_labels_have_offsets_and_unpack_as_three(model):
    sentence = "İ  cafe\u0301—the BANK."
    labels = model.label(sentence)
    assert [sentence[label.start : label.end] for label in labels] == ["İ", "cafe\u0301", "the", "BANK"]
    word, sense, probabilities = labels[-1]
    assert (
        labels[-1] == Label(word, sense, probabilities, 13, 17) and pickle.loads(pickle.dumps(labels))[-1].start == 13
    )
    assert model.label(["bank"])[0].start is None


@given(
    st.text(
        st.sampled_from("aZ İΣßé.\u0301\u0323\u3099か\u1100\u1161\u11a8_\ufeff\u0307ｶﾞﬁ") | st.characters(), max_size=12
    )
)
def test_each_span_holds_its_word(text):
    found = spans(text)
    assert len(found) == len(tokenize(text)) and found == sorted(found)
    for word, (start, end) in zip(tokenize(text), found, strict=True):
        assert word.replace("ς", "σ") in "".join(tokenize(text[start:end])).replace("ς", "σ")


def test_a_saved_model_answers_alike(model, tmp_path):
    model.save(tmp_path / "model", examples=True)
    loaded = SenseModel.load(tmp_path / "model")
    assert loaded.label(RIVER) == model.label(RIVER)
    assert repr(loaded.senses("bank")) == repr(model.senses("bank"))
    assert loaded.sentence_similarity(RIVER, MONEY) == model.sentence_similarity(RIVER, MONEY)


def test_a_seed_fixes_the_model_with_or_without_a_cache(two_topics, small, tmp_path):
    def senses(**options):
        return SenseModel.train(two_topics, **small, **options).senses("bank")

    assert senses() == senses(cache=Cache(tmp_path)) == senses(cache=Cache(tmp_path)) != senses(seed=2)


def test_two_threads_learn_the_topics_too(two_topics, small):
    model = SenseModel.train(two_topics * 6, **{**small, "max_senses": 1}, threads=2)
    assert {word for word, _ in model.senses("loan", 4)[0].neighbours}.isdisjoint(["river", "water", "boat", "fish"])


@pytest.mark.parametrize(("threshold", "words"), [(-1, "one sense at λ = -1"), (1, "all their senses at λ = 1")])
def test_a_threshold_that_decides_nothing_is_named(two_topics, threshold, words):
    with pytest.warns(UserWarning, match=words):
        SenseModel.train(two_topics, method="paper", threshold=threshold, dimensions=8, subsample=0, iterations=0)


@pytest.mark.parametrize(
    ("sentences", "settings", "message"),
    [
        ([], {}, "too small.*lower min_count"),
        (["a b c"], {}, "too small.*lower min_count"),
        (["a", "b"], {"min_count": 1}, "no word has a context"),
        ("corpus.txt", {}, "not one string"),
        (["a b", math.nan], {}, "nan is not a sentence"),
        (["私は学生です。", "彼は昨日、駅へ行きました。"], {}, "no spaces between its words"),
        ([["私は学生です。"]], {}, "no spaces between its words"),
        (["私 は コンピューター を 使う 。"], {}, "too small"),
        (["a b", "a \udc83"], {}, r"Sentence 2 has a lone surrogate, U\+DC83"),
        ([["a", "\ud800"]], {}, "Sentence 1 has a lone surrogate"),
        (["a b"], {"threshold": 0.5}, '"improved" has no use for threshold.*"paper"'),
        (["a b"], {"method": "paper", "merge_from": 0.5}, '"paper" has no use for merge_from'),
        (["a b"], {"method": "papr"}, 'Did you mean "paper"'),
        (["a b"], {"seed": -1}, "seed cannot be -1"),
        (["a b"], {"cache": "folder"}, r"cache cannot be 'folder'. Give Cache\(folder\)"),
        (["a b"], {"windw": 2}, 'Did you mean "window"'),
        (["a b"], {"window": 0}, "window cannot be 0"),
    ],
)
def test_bad_input_names_the_cure(sentences, settings, message):
    with pytest.raises(KugiriError, match=message):
        SenseModel.train(sentences, **settings)


def test_a_decomposed_accent_stays_in_its_word():
    assert tokenize("Nai\u0308ve, café!") == ["naïve", "café"]


@given(st.lists(st.lists(st.sampled_from("abcdefg"), max_size=5), max_size=8))
def test_counting_keeps_the_common_words_in_their_sentences(sentences):
    sentences = [*sentences, list("abab")]
    counts = Counter(word for sentence in sentences for word in sentence)
    vocabulary, text = count_words(sentences, 2)
    decoded = [[vocabulary.words[word] for word in part] for part in np.split(text.words, text.starts[1:-1])]
    assert decoded == [[word for word in sentence if counts[word] >= 2] for sentence in sentences]
    assert vocabulary.counts.tolist() == sorted((n for n in counts.values() if n >= 2), reverse=True)
