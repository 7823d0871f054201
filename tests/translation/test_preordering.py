from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kugiri.studies.tagged_mt.examples import stored_parses
from kugiri.translation import Translator
from kugiri.translation.japanese import preordering
from kugiri.translation.japanese.preordering import in_english_order, learn_order, new_places
from kugiri.translation.japanese.tagging import Phrase, Source, phrases


def random_weights(seed):
    return np.random.default_rng(seed).normal(size=2**10).astype(np.float32)


def clause(subject, thing, verb):
    words = [*subject, "が", *thing, "を", verb]
    middle = len(subject) + 1
    nouns = [Phrase("NP", 0, middle - 1, middle), Phrase("NP", middle, len(words) - 2, len(words) - 1)]
    return Source(words, nouns, ["ADP" if word in "がを" else "VERB" if word == verb else "NOUN" for word in words])


def test_it_learns_to_put_the_verb_before_an_object_that_it_never_saw():
    sentences = [clause([f"s{i}"], [f"o{i}"], f"v{i}") for i in range(50)]
    weights = learn_order(sentences, [[(0, 0), (2, 2), (4, 1)]] * 50)
    (moved,) = in_english_order(weights, [clause(["黒", "猫"], ["金", "魚"], "見る")])
    assert "".join(moved.tokens) == "黒猫が見る金魚を"


@given(st.sampled_from(sorted(stored_parses())), st.integers(0, 99))
def test_every_word_is_kept_and_every_phrase_stays_in_one_piece(sentence, seed):
    parse = stored_parses()[sentence]
    source = Source(parse.words, phrases(parse, "nested"), parse.pos)
    empty, places, again = new_places(random_weights(seed), [Source([]), source, source])
    assert not len(empty)
    assert sorted(places) == list(range(len(parse.words)))
    assert list(places) == list(again)
    assert all(np.ptp(places[p.start : p.reach]) == p.reach - p.start - 1 for p in source.phrases)


@given(st.integers(1, 5), st.integers(0, 999))
def test_the_order_is_the_best_that_swapping_blocks_can_reach(length, seed):
    weights, source = random_weights(seed), Source(list("あいうえお")[:length], (), ["NOUN"] * length)
    parts, scratch = preordering._cut([source]), np.empty(preordering.TEMPLATES, np.int64)
    pairs = list(combinations(range(length), 2))
    gain = {pair: preordering._swap_probability(parts, 0, *pair, weights, scratch) - 0.5 for pair in pairs}

    def score(places):
        return sum(gain[a, b] for a, b in pairs if places[a] > places[b])

    def reachable(places):  # Wu (1997): all but those that hold the pattern 2413 or 3142
        return not any(c < a < d < b or b < d < a < c for a, b, c, d in combinations(places, 4))

    best = max(map(score, filter(reachable, permutations(range(length)))))
    assert score(new_places(weights, [source])[0]) == pytest.approx(best)


def test_a_translator_keeps_its_order_and_the_alignment_as_given(sample, tagged_translator, tmp_path):
    tagged_translator.write_alignment(tmp_path / "given")
    settings = {"tags": ["NP", "VP"], "phrases": "nested", "preorder": True, "alignment": tmp_path / "given"}
    translator = Translator.train(sample["train"], **settings)
    translator.save(tmp_path / "model")
    translator.write_alignment(tmp_path / "written")
    assert (tmp_path / "written").read_text() == (tmp_path / "given").read_text()

    sentences = [japanese for japanese, _ in sample["test"]]
    found = translator.n_best(sentences, 2)
    assert Translator.load(tmp_path / "model").n_best(sentences, 2) == found
    assert all(sorted(best[0].source) == sorted(parse.words) for parse, best in zip(sentences, found, strict=True))
    assert any(best[0].source != parse.words for parse, best in zip(sentences, found, strict=True))
