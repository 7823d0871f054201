import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kugiri.errors import KugiriError
from kugiri.paraphrase import Chunked, Paraphraser
from tests.edits import any_edit, edited

KITE = Chunked.from_marked("[A boy] is flying [a kite] on [the beach].")


@pytest.fixture(scope="module")
def saved(model, tmp_path_factory):
    model.save(path := tmp_path_factory.mktemp("saved") / "model.npz")
    return path


@pytest.mark.parametrize(
    "edit",
    [
        lambda meta, _: meta["words"].pop(5),
        lambda meta, _: meta["ranker_features"].pop(5),
        lambda meta, _: meta.update(actions=meta["actions"] - 1),
        lambda meta, _: meta["settings"].update(layers=1),
        lambda meta, _: meta["settings"].update(dimensions=25),
        lambda meta, _: meta["lexicon"].update({"opens boy": -9}),
        lambda _, arrays: arrays["output.bias"].put(0, np.nan),
        lambda _, arrays: arrays.pop("decoder.bias_ih_l0"),
    ],
)
def test_an_edit_is_refused(saved, edit):
    with pytest.raises(KugiriError, match="damaged, or is not a saved Paraphraser"):
        Paraphraser.load(edited(saved, edit))


@settings(max_examples=100)
@given(st.data())
def test_an_edited_model_is_refused_or_paraphrases(saved, data):
    try:
        model = Paraphraser.load(edited(saved, any_edit(data)))
    except KugiriError:
        return
    found = model.paraphrase(KITE, n=3, min_confidence=0).candidates
    assert found and np.isfinite([(one.score, one.similarity) for one in found]).all()
