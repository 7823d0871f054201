import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kugiri.errors import KugiriError
from kugiri.senses import SenseModel
from tests.edits import any_edit, edited


@pytest.fixture(scope="module")
def saved(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "model.npz"
    model.save(path, examples=True)
    return path


@pytest.mark.parametrize(
    ("edit", "part"),
    [
        (lambda meta, _: meta["settings"].update(max_senses=1), "offsets"),
        (lambda meta, _: meta["settings"].update(dimensions=19), "global_vectors"),
        (lambda meta, _: meta["settings"].update(window=0), "settings"),
        (lambda meta, _: meta["settings"].pop("window"), "settings"),
        (lambda meta, _: meta["words"].pop(3), "offsets"),
        (lambda meta, _: meta["words"].__setitem__(1, meta["words"][0]), "words"),
        (lambda _, arrays: arrays.update(offsets=arrays["offsets"] * 1000), "offsets"),
        (lambda _, arrays: arrays["sense_vectors"].put(0, np.nan), "sense_vectors"),
        (lambda _, arrays: arrays["sense_vectors"][0].fill(0), "sense_vectors"),
        (lambda _, arrays: arrays["sense_counts"].fill(0), "sense_counts"),
        (lambda _, arrays: arrays["quotes"].put(0, 10**6), "quotes"),
        (lambda meta, _: meta["sentences"].pop(), "quotes"),
        (lambda _, arrays: arrays.update(collocates=np.int32(arrays["quotes"] + 10**6)), "collocates"),
        (lambda meta, _: meta["edits"].update(bank=[[[0], None], [[2], None]]), "edits"),
        (lambda meta, _: meta["edits"].update(bank=[[[0, 1], "two words"]]), "edits"),
        (lambda meta, _: meta["edits"].update(zebra=[[[0], None]]), "edits"),
    ],
)
def test_an_edit_is_named(saved, edit, part):
    with pytest.raises(KugiriError, match=f'damaged.*its part "{part}"'):
        SenseModel.load(edited(saved, edit))


def test_a_method_needs_its_own_arrays(model, saved):
    name = "log_shares" if model.lexicon.improved else "precision"
    for edit in (lambda _, arrays: arrays.pop(name), lambda _, arrays: arrays[name].put(0, np.nan)):
        with pytest.raises(KugiriError, match="damaged"):
            SenseModel.load(edited(saved, edit))


@pytest.mark.parametrize("model", ["paper"], indirect=True)
@pytest.mark.parametrize(
    ("edit", "part"),
    [(lambda _, arrays: arrays["precision"].put(0, -1), "precision"), (lambda _, arrays: arrays.pop("mean"), "mean")],
)
def test_an_edit_of_the_gaussians_is_named(model, tmp_path, edit, part):
    model.save(tmp_path / "model.npz")
    with pytest.raises(KugiriError, match=f'damaged.*its part "{part}"'):
        SenseModel.load(edited(tmp_path / "model.npz", edit))


@settings(max_examples=150)
@given(st.data())
def test_an_edited_model_is_refused_or_answers(saved, data):
    try:
        model = SenseModel.load(edited(saved, any_edit(data)))
    except KugiriError:
        return
    words = model.lexicon.vocabulary.words
    for label in model.label(words):
        assert 0 <= (label.sense or 0) < len(model.senses(label.word)) == len(label.probabilities)
        assert np.isfinite(label.probabilities).all()
    assert np.isfinite(model.sentence_similarity(words[:3], words[3:]))


def test_arrays_stored_by_columns_are_the_same_model(model, saved):
    copy = edited(saved, lambda _, arrays: arrays.update({k: np.asfortranarray(v) for k, v in arrays.items()}))
    assert SenseModel.load(copy).label("river bank boat") == model.label("river bank boat")


def test_a_word_saved_uncomposed_is_still_found(model, saved):
    number = model.lexicon.vocabulary.index["bank"]
    loaded = SenseModel.load(edited(saved, lambda meta, _: meta["words"].__setitem__(number, "cafe\u0301")))
    assert loaded.label(["river", "cafe\u0301"])[1].probabilities == model.label("river bank")[1].probabilities


@pytest.mark.parametrize("form", [" ".join, list])
def test_a_word_is_found_however_its_accent_is_written(two_topics, form):
    corpus = [form(word.replace("bank", "cafe\u0301") for word in words) for words in two_topics[:60]]
    model = SenseModel.train(corpus, method="improved", dimensions=4, epochs=1)
    assert model.senses("cafe\u0301") == model.senses("caf\u00e9") == model.senses("CAFE\u0301")
    assert tuple(model.label(["cafe\u0301", "river"])[0]) == tuple(model.label("caf\u00e9 river")[0])
    assert model.word_similarity("cafe\u0301", "caf\u00e9", "caf\u00e9", "cafe\u0301", measure="local_sim") > 0.999


@pytest.mark.parametrize(
    "attempt",
    [
        lambda _: SenseModel.train(None),
        lambda model: model.senses(float("nan")),
        lambda model: model.senses("bank", -2),
        lambda model: model.word_similarity(None, "bank", "bank", "bank"),
        lambda model: model.sentence_similarity(float("nan"), "bank"),
    ],
)
def test_what_is_not_text_is_refused(model, attempt):
    with pytest.raises(KugiriError):
        attempt(model)
