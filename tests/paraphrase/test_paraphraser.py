import re
from pathlib import Path

import pytest
import torch

from kugiri.data.wordnet import open_wordnet
from kugiri.errors import KugiriError
from kugiri.paraphrase import Chunked, Paraphraser, find_phrases
from kugiri.paraphrase.reordering.thesaurus import wordnet_synonyms
from kugiri.studies.paraphrase.corpus import stored

marked = Chunked.from_marked
KITE = marked("[A barefoot boy] is flying [a kite] on [the beach].")
ANY = {"min_confidence": 0}
TINY = {"dimensions": 8, "epochs": 1, "ranker_dimensions": 8, "ranker_epochs": 1}


def test_every_candidate_holds_each_phrase_once_in_a_new_order(model):
    sentences = [scene[0] for scene in stored("test") if len(scene[0].spans) > 1]
    sentences += [marked("[A dog] sees [a dog] by [a dog house]."), marked("[On] is [with] in [a box]")]
    for answer in model.candidates(sentences):
        texts = [candidate.text for candidate in answer.candidates]
        assert texts
        assert len({*texts, answer.sentence}) == len(texts) + 1
        for candidate in answer.candidates:
            in_order = ".*".join(rf"\b{answer.phrases[at]}\b" for at in candidate.order)
            assert re.search(in_order, candidate.text, re.IGNORECASE)
            assert list(candidate.order) != sorted(candidate.order)
            assert "<" not in candidate.text


def test_the_papers_candidates_are_ranked_by_their_similarity_to_the_input(model):
    best = model.candidates([KITE])[0].candidates[:4]
    measured = model.similarity([KITE] * 4, [marked(candidate.text) for candidate in best])
    assert [candidate.similarity for candidate in best] == pytest.approx(sorted(measured, reverse=True))


def test_the_best_n_are_distinct_new_and_ranked(model):
    every = model.paraphrase(KITE, n=100, **ANY).candidates
    assert len({KITE.text, *(candidate.text for candidate in every)}) == len(every) + 1 > 2
    assert [c.score for c in every] == sorted((c.score for c in every), reverse=True)
    assert model.paraphrase(KITE, n=1, **ANY).candidates == every[:1]


def test_an_order_keeps_only_its_own_rewrites(model):
    for order in (2, 0, 1), (2, 1, 0), (1, 0, 2), (1, 2, 0):
        assert {it.order for it in model.paraphrase(KITE, n=9, order=order, **ANY).candidates} == {order}
    assert "no likely sentence" in model.paraphrase(KITE, order=[0, 2, 1], **ANY).reason
    assert "own order" in model.paraphrase(KITE, order=[0, 1, 2]).reason
    assert '3 noun phrases: 0 "A barefoot boy"' in model.paraphrase(KITE, order=[1, 0]).reason


def test_the_confidence_filters(model):
    least = max(it.confidence for it in model.paraphrase(KITE, n=9, **ANY).candidates)
    assert len(model.paraphrase(KITE, n=9, min_confidence=least).candidates) == 1
    assert "under min_confidence" in model.paraphrase(KITE, min_confidence=1).reason


def test_many_sentences_get_what_each_gets_alone(model):
    sentences = [KITE, marked("Raining."), "long " * 200, marked("[A cat] sleeps behind [a bed].")]
    together = [answer.best for answer in model.paraphrase(sentences, **ANY)]
    assert together == [model.paraphrase(sentence, **ANY).best for sentence in sentences]
    assert [best is not None for best in together] == [True, False, False, True]


def test_names_numbers_case_and_unknown_words_survive(model):
    sentence = marked("[Ottoline] buys [an iPhone] for [McAdam].")
    texts = [candidate.text for candidate in model.paraphrase(sentence, n=20, **ANY).candidates]
    assert "An iPhone is bought by Ottoline for McAdam." in texts
    assert all(word in text for text in texts for word in ("Ottoline", "iPhone", "McAdam"))
    assert model.paraphrase(marked("[A DOG] BITES [A BALL]!"), **ANY).best == "A BALL IS BITTEN BY A DOG!"


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        (marked(""), "no noun phrase"),
        (marked("[A cat] sleeps."), "one noun phrase"),
        (marked("[A cat] sees [a cat]."), "all the same"),
        (marked(" and ".join(f"[cat{n}]" for n in range(21))), "limit is 20"),
        ("word " * 100_000, "over 500 characters"),
        ("A b\udc83y flies a kite.", "lone surrogate, U+DC83"),
        (marked("[No dog] chases [a cat]."), 'It has "no"'),
        (marked("[A man] is [a doctor]."), "no likely sentence"),
    ],
    ids=["none", "one", "repeated", "many", "long", "surrogate", "negated", "copula"],
)
def test_with_nothing_good_it_returns_none_and_says_why(model, sentence, reason):
    answer = model.paraphrase(sentence)
    assert answer.best is None
    assert reason in answer.reason


def test_roles_are_kept_in_either_voice_and_lost_in_a_swap(model):
    given = [marked("[A dog] chases [a cat] in [a yard].")] * 3
    others = [
        "In [a yard], [a cat] is chased by [a dog].",
        "[A cat] chases [a dog] in [a yard].",
        "[A dog] chases [a cat].",
    ]
    assert model.roles_kept(given, map(marked, others)) == pytest.approx([1, 1 / 3, 2 / 3])


def test_fourteen_phrases_are_tried_in_at_most_max_orders(model):
    sentence = marked(" near ".join(f"[a cat{n}]" for n in range(14)))
    searched = model.candidates([sentence], max_orders=7, beam=2)[0]
    rewritten = model.paraphrase(KITE, n=1000, max_orders=1, **ANY)
    assert [len({candidate.order for candidate in answer.candidates}) for answer in (searched, rewritten)] == [7, 1]


def test_the_thesaurus_replaces_heads_only_as_the_training_text_has_them(model):
    thesaurus = {"hound": ["wyvern", "dog"], "orb": ["ball"], "lad": ["boy"]}
    answer = model.paraphrase(marked("[Two lads] kick [an orb] to [a hound]."), n=20, thesaurus=thesaurus, **ANY)
    assert "A ball is kicked by two boys to a dog." in [candidate.text for candidate in answer.candidates]
    assert "hot hound" in model.paraphrase(marked("[A boy] eats [a hot hound]."), thesaurus=thesaurus, **ANY).best


def test_wordnet_pairs_nouns_by_their_commonest_sense(real_data):
    wordnet = open_wordnet(real_data("wordnet") / "wordnet.zip")
    found = wordnet_synonyms(wordnet, dict.fromkeys(["couch", "bicycle", "sofa", "bike", "motorcycle", "zorb"], 1), 1)
    assert found == {"couch": ["sofa"], "sofa": ["couch"], "bike": ["motorcycle"], "motorcycle": ["bike"]}


def test_raw_text_is_parsed(model, english):
    text = "A barefoot boy is flying a kite."
    assert model.paraphrase(text, **ANY) == model.paraphrase(*find_phrases([text]), **ANY)
    assert model.paraphrase(text, **ANY).best == "A kite is being flown by a barefoot boy."


@pytest.mark.parametrize(
    ("options", "message"),
    [({"n": 0}, "n cannot be 0"), ({"order": "10"}, "order cannot"), ({"min_role": 1}, 'mean "min_roles"')],
)
def test_bad_options_name_the_cause(model, options, message):
    with pytest.raises(KugiriError, match=message):
        model.paraphrase(KITE, **options)


def test_the_search_refuses_a_cache_that_is_not_one(model):
    with pytest.raises(KugiriError, match="cache cannot be None"):
        model.candidates([KITE], cache=None)


def test_a_saved_model_gives_the_same_answers(model, tmp_path):
    model.save(tmp_path / "model")
    loaded = Paraphraser.load(tmp_path / "model")
    assert loaded.candidates([KITE]) == model.candidates([KITE])
    assert loaded.paraphrase(KITE, n=9, **ANY) == model.paraphrase(KITE, n=9, **ANY)
    assert (loaded.settings, loaded.history) == (model.settings, model.history)


def test_a_model_saved_in_format_1_still_opens():
    model = Paraphraser.load(Path(__file__).with_name("format_1.npz"))
    now = [*model.candidates([KITE])[0].candidates, *model.paraphrase(KITE, n=20, **ANY).candidates]
    then = {
        "A kite a barefoot boy on the beach.": -5.483,
        "A kite is being flown by a barefoot boy on the beach.": -18.511,
    }
    assert {c.text: c.log_probability for c in now if c.text in then} == pytest.approx(then, abs=1e-3)


def test_a_seed_fixes_the_model_and_leaves_the_callers_random_state_alone(captions):
    before = torch.get_rng_state()
    first, again, other = (Paraphraser.train(captions, seed=seed, **TINY).candidates([KITE]) for seed in (1, 1, 2))
    assert first == again != other
    assert torch.equal(before, torch.get_rng_state())


@pytest.mark.parametrize(
    ("sentences", "options", "message"),
    [
        ([], {}, "no noun phrase"),
        ("One string.", {}, "list of sentences"),
        ([["a", "cat"]], {}, "must be text"),
        (["word " * 200], {}, "Sentence 1 .* over 500"),
        ([KITE], {}, "too small.*lower min_count"),
        ([KITE], {"min_count": 1}, "too small.*ranker_min_count"),
        ([KITE], {"dimension": 8}, 'no parameter "dimension"'),
        ([KITE], {"epochs": 0}, "epochs cannot be 0"),
        ([KITE], {"seed": -1}, "seed cannot be -1"),
        ([KITE], {"threads": "2"}, "threads cannot be '2'"),
        ([KITE], {"cache": "folder"}, r"cache cannot be 'folder'. Give Cache\(folder\)"),
        ([KITE], {"device": "abacus"}, "Set device to cpu"),
    ],
)
def test_bad_training_input_names_the_cause(sentences, options, message):
    with pytest.raises(KugiriError, match=message):
        Paraphraser.train(sentences, **options)


def test_an_accent_is_one_letter_however_it_is_written(model, english):
    assert marked("[A girl] sees [a cafe\u0301].") == marked("[A girl] sees [a caf\u00e9].")
    assert model.paraphrase("A girl paints a cafe\u0301.") == model.paraphrase("A girl paints a caf\u00e9.")


@pytest.mark.parametrize("value", [float("nan"), None, 3, Path("captions.txt"), b"A cat.", [float("nan")]])
def test_what_is_not_text_is_refused_at_every_door(model, value):
    doors = model.paraphrase, model.candidates, Paraphraser.train, lambda dev: Paraphraser.train([KITE], dev=dev)
    for door in (*doors, lambda first: model.similarity(first, [KITE]), marked):
        with pytest.raises(KugiriError, match=r"must be text|list of sentences"):
            door(value)


def test_a_lone_surrogate_is_named():
    with pytest.raises(KugiriError, match=r"Sentence 2 .* has a lone surrogate") as raised:
        find_phrases([KITE, "A b\udc83y flies a kite."])
    assert str(raised.value).isascii()


def test_a_full_width_word_is_known_and_is_copied_as_it_was_written(model):
    wide = marked(KITE.marked.replace("kite", "ｋｉｔｅ"))
    assert model.similarity([wide], [KITE]) == pytest.approx([1])
    assert model.paraphrase(wide, **ANY).best == model.paraphrase(KITE, **ANY).best.replace("kite", "ｋｉｔｅ")


def test_a_sentence_that_is_also_in_dev_is_not_learned_from(captions, caplog):
    dev = [marked("[A zebra] paints [a fence].")]
    copies = [marked("[a ZEBRA] paints [a fence]!")] * 3
    with_copies, without = (Paraphraser.train(captions[:40] + more, dev=dev, **TINY) for more in (copies, []))
    assert with_copies.history == without.history
    assert "Took 3 of 43 sentences out of training" in caplog.text
    with pytest.raises(KugiriError, match="Every training sentence is also in dev"):
        Paraphraser.train(copies, dev=dev)
