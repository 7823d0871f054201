import csv

import numpy as np
import pytest

from kugiri._core.words import tokenize
from kugiri.data import SAMPLE, sentence_pairs
from kugiri.data.corpora import read_corpus
from kugiri.data.published import PAPER
from kugiri.data.word_pairs import rated_words_in_context, read_scws
from kugiri.data.wordnet import count_senses
from kugiri.errors import KugiriError
from kugiri.senses.baselines import tf_idf
from kugiri.senses.vocabulary import count_words

WORD_PAIRS = SAMPLE / "senses" / "word_pairs.tsv"


def test_running_text_is_cut_into_sentences(tmp_path):
    (tmp_path / "t").write_text('The U.S. Navy left. "Why?" She asked.\n\nA title\nNot read')
    assert read_corpus([tmp_path / "t"], "", "utf-8", 10) == ["the u s navy left", "why", "she asked", "a title"]


def test_word_pairs_from_a_spreadsheet_equal_the_clean_file(tmp_path):
    rows = [line.split("\t") for line in WORD_PAIRS.read_text().splitlines()]
    with (tmp_path / "p.csv").open("w", encoding="utf-8-sig", newline="") as file:
        body = [[*row[:7], row[7].replace(".", ",")] for row in rows]
        csv.writer(file, delimiter=";").writerows([["My pairs"], ["id", "word"], *body[:3], [""] * 8, *body[3:]])
    clean, saved = read_scws(WORD_PAIRS, "p", "test"), read_scws(tmp_path / "p.csv", "p", "test")
    assert (saved.pairs, saved.ratings.tolist()) == (clean.pairs, clean.ratings.tolist())
    assert [side.word for side in clean.pairs[0]] == ["fire", "blaze"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text.replace("<b> blaze </b>", "blaze"), "line 1, lacks"),
        (lambda text: text.replace("<b>", "", 2), "line 1, lacks"),
        (lambda text: text.replace("\t2.8", "\t28"), "line 2, has the rating 28"),
        (lambda text: text.splitlines(keepends=True)[0] * 3, "have one rating"),
    ],
)
def test_faulty_word_pairs_are_refused(tmp_path, change, message):
    (tmp_path / "p").write_text(change(WORD_PAIRS.read_text()))
    with pytest.raises(KugiriError, match=message):
        read_scws(tmp_path / "p", "p", "test")


def test_a_row_of_totals_is_not_taken_for_a_pair(tmp_path):
    rows = "sentence1,sentence2,score\na,b,４．５\nc,d,1\ne,f,2\n"
    (tmp_path / "p.csv").write_text(rows, encoding="utf-8")
    assert sentence_pairs.read_own(tmp_path, "test", "utf-8")[0].ratings.tolist() == [4.5, 1, 2]
    (tmp_path / "p.csv").write_text(rows + "Total,,7.5", encoding="utf-8")
    with pytest.raises(KugiriError, match="line 5, lacks a sentence"):
        sentence_pairs.read_own(tmp_path, "test", "utf-8")


def test_development_words_leave_out_the_test_pairs():
    def pairs(taken):
        return {(a.word, b.word) for a, b in rated_words_in_context(["the tiger and the cat"], taken).pairs}

    assert pairs([]) - pairs([("cat", "tiger")]) == {("tiger", "cat")}


def test_scws_and_the_news_have_their_known_sizes(real_data):
    scws = read_scws(real_data("scws") / "ratings.txt", "scws", "test")
    known = count_words(
        read_corpus(sorted(real_data("lm1b_heldout").glob("news*")), "lm1b_heldout", "utf-8", 10**6), 10
    )
    scored = sum(all(side.word in known[0].index for side in pair) for pair in scws.pairs)
    assert (len(scws.pairs), (~scws.different()).sum(), scored) == (2003, 241, 1188)


def test_the_sixteen_sets_are_the_papers_and_share_nothing_with_development(real_data):
    folders = [real_data(name) for name in ("sts", "sick", "pit")]
    tests = sentence_pairs.read_test_sets(*folders)
    assert {s.name: len(s.pairs) for s in tests} == {name: row["pairs"] for name, row in PAPER["senses"]["sts"].items()}

    def sentences(sets):
        return {" ".join(tokenize(side)) for s in sets for pair in s.pairs for side in pair}

    assert sentences(tests).isdisjoint(sentences(sentence_pairs.read_dev_sets(tests, *folders)))
    scores = [np.corrcoef(tf_idf(sum(s.pairs, ()))(s.pairs), s.ratings)[0, 1] for s in tests]
    assert np.mean(scores) == pytest.approx(0.628, abs=0.001)  # as measured with another implementation


def test_wordnet_counts_senses(real_data):
    assert count_senses(real_data("wordnet") / "wordnet.zip", ["the", "bank"]) == [0, 18]
