from itertools import permutations

import numpy as np
import pytest

import kugiri
from kugiri._core import pretrained
from kugiri.cache import NO_CACHE, Cache
from kugiri.data.english_text import detokenised
from kugiri.errors import KugiriError
from kugiri.evaluation.paraphrases.changes import SAME_ORDER, kind_of_change
from kugiri.evaluation.paraphrases.judges import Judges, alike, assess, revisions
from kugiri.evaluation.paraphrases.omissions import drops_a_fact
from kugiri.evaluation.paraphrases.reversals import exchanges_words, reverses_a_role
from kugiri.evaluation.paraphrases.structure import tree_distances
from kugiri.paraphrase import Chunked
from kugiri.paraphrase.parsing import parse, parser_version
from kugiri.studies.paraphrase import STUDY

KITE = Chunked.from_marked("[A boy] and [a girl] fly [a kite] on [a hill].")


@pytest.mark.parametrize(
    ("output", "kind"),
    [
        ("A kite is flown by a boy and a girl on a hill.", "voice"),
        ("A girl and a boy hold a kite on a hill.", "reworded"),
        ("A hill has a boy and a girl flying a kite on it.", "reworded"),
        ("A hill with a boy and a girl flying a kite on it.", "reworded"),
        ("On a hill, a boy and a girl fly a kite.", "moved"),
        ("On a hill, there are a boy and a girl that are flying a kite.", "moved"),
        ("On a hill, a boy and a girl fly a kite together, standing up.", "reworded"),
        ("A girl and a boy fly a kite on a hill.", "other"),
        ("The girls and the boy have flown the kite on the hill.", "reworded"),
        ("A boy and a girl fly a hill on a kite.", "other"),
        ("A boy with a girl holding a kite near a hill.", "same order"),
        ("A girl flies a kite.", "same order"),
    ],
)
def test_the_kind_of_change(output, kind):
    assert kind_of_change(KITE, output) == kind


def test_heads_are_matched_by_lemma():
    assert kind_of_change(Chunked.from_marked("[He] bought [the car]."), "The car was bought by him.") == "voice"
    assert (
        kind_of_change(Chunked.from_marked("[The team's captain] left."), "The captain of the team left.") == "reworded"
    )


def test_every_permutation_but_the_inputs_is_a_new_order():
    nouns = ["cat", "dog", "cat", "hen"]
    sentence = Chunked.from_marked(" and ".join(f"[a {noun}]" for noun in nouns))
    for order in set(permutations(nouns)):
        assert (kind_of_change(sentence, " and ".join(order)) == SAME_ORDER) == (list(order) == nouns)


def test_an_output_must_pass_every_test_and_none_is_a_miss():
    passive, moved = "A kite is flown by a boy and a girl on a hill.", "On a hill, a boy and a girl fly a kite."
    seen = [Chunked.from_marked(text) for text in (KITE.text, passive, moved, "A kite eats a boy.")]
    judges = Judges(STUDY.configure({}), NO_CACHE, seen)
    outputs = [passive, moved, KITE.text, "", "A kite eats a boy.", "Hill a kite on fly a girl a and boy."]
    found = assess(judges, [KITE] * 6, outputs)
    assert found.useful.tolist() == [True, True, False, False, False, False]
    assert found.restructured.tolist() == [True, False, False, False, False, False]
    assert list(zip(found.meaning, found.fluent, strict=True))[4:] == [(False, True), (True, False)]


def test_the_trees_distance_sees_a_move_and_no_synonym():
    pytest.importorskip("en_core_web_sm", reason="needs spaCy's English model")
    outputs = ["A cat sleeps on a couch.", "A cat sleeps.", "On a sofa, a cat sleeps."]
    # The phrase has three nodes, which go; and in the last, they come again.
    assert tree_distances([("A cat sleeps on a sofa.", it) for it in outputs], parser_version())[:2] == [0, 3]
    assert 3 < tree_distances([("A cat sleeps on a sofa.", outputs[2])], parser_version())[0] <= 6


@pytest.mark.parametrize(
    ("output", "reversed_"),
    [
        ("A cat is chasing a dog under a table.", True),
        ("A dog is being chased by a cat under a table.", True),
        ("A table is chasing a cat under a dog.", True),
        ("A cat is being chased by a dog under a table.", False),
        ("Under a table, a dog is chasing a cat.", False),
    ],
)
def test_the_judges_check_of_roles(output, reversed_):
    try:
        version = parser_version()
    except KugiriError as error:
        pytest.skip(str(error))
    assert reverses_a_role(*parse(["A dog is chasing a cat under a table.", output], version)) is reversed_


@pytest.mark.parametrize(
    ("output", "exchanged"),
    [
        ("A blue cup and a spoon are on a red tray.", True),
        ("A spoon and a red cup are on a blue tray.", False),
        ("On a blue tray are a red cup and a spoon.", False),
    ],
)
def test_two_words_may_not_exchange_what_they_are_said_of(output, exchanged):
    pytest.importorskip("en_core_web_sm", reason="needs spaCy's English model")
    assert exchanges_words(*parse(["A red cup and a spoon are on a blue tray.", output], parser_version())) is exchanged


@pytest.mark.parametrize(
    ("output", "drops"),
    [
        ("Two old barns are owned by Maria.", True),
        ("Two barns in Kent are owned by Maria.", True),
        ("Old barns in Kent are owned by Maria.", True),
        ("Two old barns in Kent are owned by Maria.", False),
        ("Two old barns in Kent belong to Maria.", False),
    ],
)
def test_a_dropped_phrase_or_fact_is_seen_and_a_synonym_is_none(output, drops):
    assert drops_a_fact("Maria owns two old barns in Kent.", output) is drops


def test_padding_is_not_fluent():
    given, padded = "A quokka near a jetty.", "A jetty with a quokka near it, and it is there, and it is there."
    judges = Judges(STUDY.configure({}), NO_CACHE, [Chunked.from_marked("A hat with it, and it is there.")] * 9)
    assert judges.is_fluent([given] * 2, [padded, "A jetty near a quokka."]).tolist() == [False, True]


def test_the_judges_see_names_and_questions_and_no_other_casing():
    texts = ["a map of Peru", "A MAP OF PERU!", "is it a map? "]
    assert list(map(alike, texts)) == ["A map of Peru.", "A map of peru.", "Is it a map?"]


def test_a_tokenisers_spaces_are_closed():
    spaced = "`` We 're late , '' he said ( twice ) of the boys ' $ 5 \" bus \" ; it is n't ."
    assert detokenised(spaced) == '"We\'re late," he said (twice) of the boys\' $5 "bus"; it isn\'t.'


@pytest.fixture
def tiny(tmp_path):
    """The library, and a function that saves an untrained model with a tokenizer. No download is needed."""
    transformers = pytest.importorskip("transformers", reason="needs the extra `judges`")
    import tokenizers
    import torch

    def save(config, model_class, seed=0, marks=(("bos_token", "<s>"),)):
        vocabulary = {word: at for at, word in enumerate(["<s>", *"abcdefg"])}
        splitter = tokenizers.Tokenizer(tokenizers.models.WordLevel(vocabulary, "<s>"))
        splitter.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
        tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=splitter, **dict(marks))
        torch.manual_seed(seed)
        model = model_class(config).eval()
        model.save_pretrained(tmp_path)
        tokenizer.save_pretrained(tmp_path)
        return tokenizer, model.requires_grad_(False), str(tmp_path)

    return transformers, save


TEXTS = ["a b c", "g", "c b a", "a b c d e f g a b", "d e"]


def test_batched_entailment_with_narrowed_positions_equals_the_librarys(tiny):
    transformers, save = tiny
    config = transformers.DebertaV2Config(
        **{"vocab_size": 8, "hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 8},
        **{"relative_attention": True, "position_buckets": 12, "pos_att_type": ["p2c", "c2p"], "share_att_key": True},
        **{"pooler_hidden_size": 8, "initializer_range": 1.0, "id2label": {0: "neutral", 1: "ENTAILMENT"}},
    )
    tokenizer, model, folder = save(config, transformers.DebertaV2ForSequenceClassification)
    pairs = list(permutations(TEXTS, 2))
    expected = [model(**tokenizer(*pair, return_tensors="pt")).logits.softmax(1)[0, 1].item() for pair in pairs]
    assert np.ptp(expected) > 0.05
    assert pretrained.entailment(pairs, pretrained.Pretrained.find(folder), "cpu") == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("mark", ["bos_token", "eos_token"])  # some models have no token for a start
def test_the_batched_loss_equals_the_librarys(tiny, mark):
    transformers, save = tiny
    config = transformers.GPT2Config(vocab_size=8, n_embd=8, n_layer=1, n_head=2, initializer_range=1.0)
    tokenizer, model, folder = save(config, transformers.GPT2LMHeadModel, marks={mark: "<s>"})
    each = [tokenizer(f"<s> {text}", return_tensors="pt").input_ids for text in TEXTS]
    expected = [model(ids, labels=ids).loss.item() for ids in each]
    found = pretrained.sentence_loss(TEXTS, pretrained.Pretrained.find(folder), "cpu")
    assert [tokens for _, tokens in found] == [len(text.split()) for text in TEXTS]
    assert [loss / tokens for loss, tokens in found] == pytest.approx(expected, abs=1e-5)


def test_a_judges_scores_are_cached_under_its_weights(tiny, tmp_path_factory):
    (transformers, save), cache, found = tiny, Cache(tmp_path_factory.mktemp("cache")), []
    config = transformers.GPT2Config(vocab_size=8, n_embd=8, n_layer=1, n_head=2, initializer_range=1.0)
    for seed in (0, 1, 0):
        settings = STUDY.configure({"fluency_judge": save(config, transformers.GPT2LMHeadModel, seed)[2]})
        judges = Judges(settings, cache, [])
        found.append((judges.added_loss(["x b c"], ["x c d e"])[0], *revisions(judges.models.values()).values()))
    assert found[0] == found[2] and found[0][0] != found[1][0] and found[0][1] != found[1][1]


@pytest.mark.parametrize(
    ("given", "threshold"),
    [
        ({}, 0.7),
        ({"meaning_judge": "cross-encoder/nli-deberta-v3-xsmall"}, 0.95),
        ({"meaning_judge": "cross-encoder/nli-deberta-v3-xsmall", "min_entailment": 0.5}, 0.5),
    ],
)
def test_a_program_that_names_its_judge_keeps_the_released_threshold(given, threshold):
    assert kugiri.study("paraphrase", profile="paper", **given).settings.min_entailment == threshold
