"""The uses of phrase marks besides the paper's."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kugiri.errors import KugiriError
from kugiri.studies.tagged_mt.examples import WORKED_EXAMPLE, stored_parses
from kugiri.translation import Tag, Translator
from kugiri.translation.japanese.tagging import has_unmatched_tag, phrases, scattered
from tests.translation.helpers import exported_rules

BOTH = ["NP", "VP"]


def train(sample, **settings):
    return Translator.train(sample["train"][:60], **{"tags": BOTH, **settings})


def tokens_of(side):
    return [Tag(token) if token in set(Tag) else token for token in side]


def without_tags(side):
    return tuple(token for token in side if token not in set(Tag))


def test_the_three_kinds_of_phrase():
    parse = stored_parses()[WORKED_EXAMPLE]
    found = {
        which: [f"{p.kind} {''.join(parse.words[p.start : p.end])}" for p in phrases(parse, which)]
        for which in ("runs", "longest", "nested")
    }
    assert found["runs"] == found["longest"] == ["NP 私の姉", "NP 駅の近く", "VP 新しい靴を買った"]
    nested = ["NP 私", "NP 私の姉", "NP 駅", "NP 駅の近く", "NP 新しい靴", f"VP {WORKED_EXAMPLE[:-1]}"]
    assert found["nested"] == nested


@given(st.sampled_from(sorted(stored_parses())), st.sampled_from(["runs", "nested"]))
def test_random_places_keep_the_kinds_and_lengths_and_never_cross(sentence, which):
    parse = stored_parses()[sentence]
    real = phrases(parse, which)
    moved = scattered(real, parse.words)
    assert Counter((p.kind, p.end - p.start) for p in moved) == Counter((p.kind, p.end - p.start) for p in real)
    assert all(0 <= p.start < p.end <= p.reach <= len(parse.words) for p in moved)
    assert not [(p, q) for p in moved for q in moved if p.start < q.start < p.reach < q.reach]


def test_random_places_are_mostly_other_places():
    parses = list(stored_parses().values())
    same = [scattered(phrases(p), p.words) == phrases(p) for p in parses if phrases(p)]
    assert sum(same) < len(same) / 2


def test_matched_tags_drop_the_ill_formed_rules_and_no_other(sample, folder):
    every, matched = (exported_rules(train(sample, matched_tags=flag), folder) for flag in (False, True))
    assert matched.keys() == {rule for rule in every if not has_unmatched_tag(tokens_of(rule[0]))} != every.keys()


def test_free_tags_give_back_the_phrases_that_the_limits_took(sample, folder):
    def phrase_pairs(**settings):
        rules = exported_rules(train(sample, max_phrase=4, max_gaps=0, **settings), folder)
        return {(without_tags(source), target) for source, target in rules}

    assert phrase_pairs() < phrase_pairs(free_tags=True) == phrase_pairs(tags=[])


def test_free_tags_do_not_use_up_the_span(sample):
    found = train(sample, free_tags=True, span=3).n_best([japanese for japanese, _ in sample["train"][:20]], 1)
    assert max(piece.end - piece.start for (best,) in found for piece in best.derivation) > 3


def test_english_tags_are_in_the_rules_and_stay_out_of_the_output(sample, folder):
    translator = train(sample, english_tags=True)
    assert (("<NP>", "[X,1]", "</NP>"), ("<NP>", "[X,1]", "</NP>")) in exported_rules(translator, folder)
    found = translator.n_best([japanese for japanese, _ in sample["test"]], 10)
    assert not {word for best in found for one in best for word in one.text.split()} & set(Tag)


def test_soft_tags_change_nothing_until_they_have_weights(sample):
    sentences = [japanese for japanese, _ in sample["test"]]
    soft = train(sample, soft_tags=True, phrases="nested")
    assert soft.translate(sentences) == train(sample, tags=[]).translate(sentences)

    soft.weights.update({"glued, is an NP": 3.0, "moved, opens a phrase": -0.7, "in place, is a VP": 0.4})
    found = soft.n_best(sentences, 3)
    for parse, best in zip(sentences, found, strict=True):
        nouns = [p for p in phrases(parse, "nested") if p.kind == "NP"]
        for one in best:
            whole = [any(s.start == p.start and p.end <= s.end <= p.reach for p in nouns) for s in one.derivation]
            assert one.features["glued, is an NP"] == sum(whole)
            assert one.score == pytest.approx(sum(soft.weights[name] * value for name, value in one.features.items()))
    assert any(best[0].features["glued, is an NP"] for best in found)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"soft_tags": True, "free_tags": True}, "free_tags is about tag tokens"),
        ({"phrases": "nested"}, "Nested phrases cannot"),
        ({"soft_tags": True, "decoder": "phrase-based"}, "Use hiero"),
    ],
)
def test_methods_that_do_not_fit_together(sample, settings, message):
    with pytest.raises(KugiriError, match=message):
        train(sample, **settings)
