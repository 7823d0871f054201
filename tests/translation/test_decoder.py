import pytest
from hypothesis import given
from hypothesis import strategies as st

from kugiri.translation import Tag, Translator, tag_phrases
from kugiri.translation.search import decoder
from tests.translation import reference
from tests.translation.helpers import corpora, exported_rules, trained

UNPRUNED = {"pop_limit": 5000, "rule_limit": 1000}


def check_against_brute_force(folder, corpus, tokens, weights, span, order):
    translator = trained(corpus, min_gap=1, order=order, span=span)
    translator.weights.update(zip(translator.weights, weights, strict=False))
    p = reference.kneser_ney([target for _, target, _ in corpus], order, translator.report.discounts)
    rules = exported_rules(translator, folder)
    expected = reference.all_translations(
        tokens, rules, translator.weights, span, lambda words: reference.log_probability(p, words, order)
    )
    return check_list(translator.n_best([" ".join(tokens)], 40, **UNPRUNED)[0], expected)


def check_list(found, expected):
    assert len({one.text for one in found}) == len(found)
    assert [one.score for one in found] == pytest.approx(sorted(expected.values(), reverse=True)[:40], abs=1e-3)
    assert [one.score for one in found] == pytest.approx([expected[one.text] for one in found], abs=1e-3)
    return found


@given(
    corpora(longest=4),
    st.lists(st.sampled_from("あいうあいうん"), max_size=4),
    st.lists(st.floats(-1, 1), min_size=8, max_size=8),
    st.sampled_from([10, 2]),
    st.integers(2, 4),
)
def test_n_best_lists_are_those_of_brute_force(folder, corpus, tokens, weights, span, order):
    check_against_brute_force(folder, corpus, tokens, weights, span, order)


@given(
    corpora(longest=3),
    st.lists(st.sampled_from("あいうあいうん"), max_size=3),
    st.lists(st.floats(-1, 1), min_size=14, max_size=14),
    st.sampled_from([6, 2, 0]),
)
def test_phrase_based_lists_are_those_of_brute_force(folder, corpus, tokens, weights, limit):
    translator = trained(corpus, decoder="phrase-based", order=3, distortion_limit=limit, stack=5000, rule_limit=1000)
    translator.weights.update(zip(translator.weights, weights, strict=False))
    p = reference.kneser_ney([target for _, target, _ in corpus], 3, translator.report.discounts)
    model = exported_rules(translator, folder), reference.orientations(corpus, 10), translator.weights
    expected = reference.all_phrase_translations(
        tokens, *model, limit, lambda words: reference.log_probability(p, words, 3)
    )
    for one in check_list(translator.n_best([" ".join(tokens)], 40)[0], expected):
        assert one.score == pytest.approx(sum(translator.weights[n] * v for n, v in one.features.items()), abs=1e-3)


@pytest.mark.parametrize("limit", [1, 3, 6])
def test_the_narrowest_beam_still_covers_the_sentence(sample, limit):
    translator = Translator.train(sample["train"], decoder="phrase-based", stack=1, distortion_limit=limit)
    translator.weights["distortion"] = -1.0  # rewards the jumps that lead to dead ends
    sentences = [japanese for japanese, _ in sample["test"]]
    for sentence, (best,) in zip(sentences, translator.n_best(sentences, 1), strict=True):
        covered = sorted(place for piece in best.derivation for place in range(piece.start, piece.end))
        assert covered == list(range(len(sentence.words)))


def test_rules_with_two_gaps_are_searched_in_full(folder):
    corpus = [
        (list("あいう"), list("cba"), [(0, 2), (1, 1), (2, 0)]),
        (list("ういあ"), list("abd"), [(0, 0), (1, 1), (2, 2)]),
    ]
    found = check_against_brute_force(folder, corpus, list("あいういあ"), [], 10, 3)
    assert len(found) == 40
    assert any(len(step.gaps) == 2 for one in found for piece in one.derivation for step in piece.walk())


def test_derivations_spell_the_input_and_the_output(sample, tagged_translator):
    def spell(step, side):
        symbols = getattr(step, side)
        return [word for s in symbols for word in (spell(step.gaps[s - 1], side) if isinstance(s, int) else [s])]

    sentences = [japanese for japanese, _ in sample["test"]]
    for tokens, found in zip(tag_phrases(sentences), tagged_translator.n_best(sentences, 5), strict=True):
        for one in found:
            assert [word for piece in one.derivation for word in spell(piece, "source")] == tokens
            assert [word for piece in one.derivation for word in spell(piece, "target")] == one.text.split()
            assert all(piece.end - piece.start <= 10 for piece in one.derivation)
            weighted = sum(tagged_translator.weights[name] * value for name, value in one.features.items())
            assert one.score == pytest.approx(weighted)


def test_threads_and_batches_change_nothing(sample, tagged_translator, monkeypatch):
    sentences = [japanese for japanese, _ in sample["test"]]
    alone = tagged_translator.n_best(sentences, 5, threads=1)
    monkeypatch.setattr(decoder, "BATCH", 7)
    assert tagged_translator.n_best(sentences[::-1], 5, threads=4) == alone[::-1]


@pytest.mark.parametrize("span", [1, 10])
def test_no_tag_reaches_the_english(sample, tagged_translator, span):
    found = [one for best in tagged_translator.n_best([ja for ja, _ in sample["test"]], 20, span=span) for one in best]
    assert not {word for one in found for word in one.text.split()} & set(Tag)
    assert span > 1 or any(one.features["dropped tags"] for one in found)


def test_the_rule_limit_keeps_the_likeliest():
    pairs = [(["あ"], [word], [(0, 0)]) for word in "abbbcc"]
    assert [one.text for one in trained(pairs).n_best(["あ"], 5, rule_limit=2)[0]] == ["b", "c"]
