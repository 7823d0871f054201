"""Files of format version 1, which every later release must open. Never write them again."""

import json
from pathlib import Path

import pytest

import kugiri
from kugiri.display import banner
from kugiri.evaluation.records import Records
from kugiri.senses import SenseModel

HERE = Path(__file__).parent


@pytest.mark.parametrize("method", ["paper", "improved"])
def test_a_sense_model_answers_as_it_did_when_saved(method):
    model, then = (
        SenseModel.load(HERE / f"senses-{method}.npz"),
        json.loads((HERE / "answers.json").read_text())[method],
    )
    assert [label.sense for label in model.label("river bank boat")] == then["senses"]
    assert model.word_similarity("bank", "river bank", "loan", "cash loan") == pytest.approx(then["words"], abs=1e-4)
    assert model.sentence_similarity("river bank", "cash loan") == pytest.approx(then["sentences"], abs=1e-4)


def test_records_open_whole_and_say_whose_data_they_are_of():
    records = Records.load(HERE / "sts")
    assert set(records.tables) == {
        path.relative_to(HERE / "sts").with_suffix("").as_posix() for path in (HERE / "sts").rglob("*.csv")
    }
    assert records.rows("items/outputs", system="tf-idf", split="test").output.round(2).tolist() == [1, 0, 0.37]
    assert "On your data" in banner(kugiri.study("sts", records=HERE / "sts").run()).text
