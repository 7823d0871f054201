"""Models that the release f0dcd8b saved, with what they answered then. Never write these files again."""

import json
from pathlib import Path

import numpy as np
import pytest

from kugiri.paraphrase import Chunked, Paraphraser
from kugiri.senses import SenseModel
from kugiri.translation import Parse, Translator

MODELS = Path(__file__).parent / "f0dcd8b" / "models"
ANSWERS = json.loads((MODELS / "answers.json").read_bytes())


def assert_same_arrays(first, second):
    with np.load(first) as old, np.load(second) as new:
        assert set(old.files) <= set(new.files)
        assert all(np.array_equal(old[name], new[name]) for name in old.files if name != "header")


@pytest.mark.parametrize("method", ["paper", "improved"])
def test_a_sense_model_opens_whole_and_knows_its_digit_in_either_width(method, tmp_path):
    model = SenseModel.load(MODELS / f"senses-{method}.npz")
    then = ANSWERS[method]
    for digit in "3３":
        assert [label.sense for label in model.label(f"river bank boat {digit}")] == then["senses"]
    assert model.word_similarity("bank", "river bank", "loan", "cash loan") == pytest.approx(then["words"], abs=1e-4)
    assert model.sentence_similarity("river bank", "bank ferry") == pytest.approx(then["sentences"], abs=1e-4)
    assert [sense.examples for sense in model.senses("bank")] == then["examples"]
    model.save(tmp_path / "again", examples=True)
    assert_same_arrays(MODELS / f"senses-{method}.npz", tmp_path / "again")


def test_a_translator_opens_whole_and_reads_either_width_as_it_read_the_commoner(tmp_path):
    """It learned ３ from three pairs, as "three", and 3 from one, as "3". It saw ５, and never 5."""

    def parse(*words):
        return Parse(words, ("X",) * len(words), (0,), (-1,))

    translator = Translator.load(MODELS / "translator.npz")
    for three, five in ("３５", "35"):
        found = translator.translate([parse(three, "人", "トム"), parse(five, "匹")], readable=True)
        assert found == ["Just three people Tom", "Just five cats"]
    assert translator.settings.patience == 2
    translator.save(tmp_path / "again")
    assert_same_arrays(MODELS / "translator.npz", tmp_path / "again")


@pytest.mark.parametrize("kite", ["ｋｉｔｅ", "kite"])
def test_a_paraphraser_opens_whole_and_knows_its_word_in_either_width(kite, tmp_path):
    model = Paraphraser.load(MODELS / "paraphraser.npz")
    then = ANSWERS["paraphraser"]
    sentence = Chunked.from_marked(f"[A boy] is flying [a {kite}] on [the beach].")
    found = model.paraphrase(sentence, n=9, min_confidence=0).candidates
    assert then["best"].replace("ｋｉｔｅ", kite) in [candidate.text for candidate in found]
    other = Chunked.from_marked("[A dog] runs on [the beach].")
    assert model.similarity([sentence], [other]) == pytest.approx([then["similarity"]], abs=1e-6)
    model.save(tmp_path / "again")
    assert_same_arrays(MODELS / "paraphraser.npz", tmp_path / "again")
