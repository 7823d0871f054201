import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kugiri.errors import KugiriError
from kugiri.translation import Translator
from tests.edits import any_edit, edited
from tests.translation.helpers import corpora, trained

CORPUS = [
    ("猫 が 魚 を 食べる".split(), "cats eat fish".split(), [(0, 0), (2, 2), (4, 1)]),
    ("犬 が 猫 を 見る".split(), "dogs see cats".split(), [(0, 0), (2, 2), (4, 1)]),
]
SENTENCES = ["犬 が 魚 を 見る", "鳥 が 猫 を 食べる 猫"]


@pytest.fixture(scope="module", params=["hiero", "phrase-based"])
def saved(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "model.npz"
    trained(CORPUS, decoder=request.param, min_gap=1, order=3).save(path)
    return path


def less_a_word(meta, side):
    meta[("source_words", "target_words")[side]].pop(0)
    meta["sizes"][side] -= 1


@pytest.mark.parametrize(
    ("edit", "part"),
    [
        (lambda meta, _: meta["source_words"].insert(0, "鳥"), "source_words or target_words"),
        (lambda meta, _: less_a_word(meta, 0), "sources_values"),
        (lambda meta, _: less_a_word(meta, 1), "targets_values"),
        (lambda meta, _: meta["weights"].pop("words"), "weights"),
        (lambda meta, _: meta["weights"].update(words=np.nan), "weights"),
        (lambda meta, _: meta["settings"].update(min_gap=10**30), "settings"),
        (lambda meta, _: meta["settings"].update(preorder=True), "order"),
        (lambda _, arrays: arrays["targets_values"].put(0, -1), "targets_values"),
        (lambda _, arrays: arrays["sources_values"].fill(7), "(sources|targets)_values"),
        (lambda _, arrays: arrays["scores"].put(0, np.inf), "scores"),
        (lambda _, arrays: arrays["ngrams_context"].put(5, 5), "ngrams_context"),
        (lambda _, arrays: arrays["ngrams_shorter"].put(-1, 1), "ngrams_shorter"),
    ],
)
def test_an_edit_is_named(saved, edit, part):
    with pytest.raises(KugiriError, match=f'damaged.*its part "{part}'):
        Translator.load(edited(saved, edit))


@settings(max_examples=150)
@given(st.data())
def test_an_edited_model_is_refused_or_translates(saved, data):
    try:
        translator = Translator.load(edited(saved, any_edit(data)))
    except KugiriError:
        return
    for found in translator.n_best(SENTENCES, 5, tokenized=True):
        assert found and all(np.isfinite(one.score) for one in found)
    assert translator.perplexity(["cats see birds"]) >= 0
    for write in (translator.write_rules, translator.write_alignment, translator.write_arpa):
        write(saved.with_name("export"), force=True)


@given(corpora(), st.sampled_from(["hiero", "phrase-based"]), st.integers(2, 8))
def test_whatever_was_trained_loads(folder, corpus, decoder, order):
    translator = trained(corpus, decoder=decoder, min_gap=1, order=order)
    translator.save(folder / "model")
    assert Translator.load(folder / "model").n_best(["あ い う あ"]) == translator.n_best(["あ い う あ"])


@pytest.mark.parametrize(
    "method",
    [{"english_tags": True, "free_tags": True}, {"matched_tags": True}, {"soft_tags": True}, {"preorder": True}],
)
def test_every_method_loads(sample, folder, method):
    translator = Translator.train(sample["train"][:40], tags=["NP", "VP"], **method)
    translator.save(folder / "model")
    sentences = [japanese for japanese, _ in sample["test"][:3]]
    assert Translator.load(folder / "model").n_best(sentences) == translator.n_best(sentences)


def test_every_path_may_start_at_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    translator = trained(CORPUS)
    for name in ("save", "write_rules", "write_alignment", "write_arpa"):
        getattr(translator, name)(f"~/{name}")
    pairs = [(" ".join(source), " ".join(target)) for source, target, _ in CORPUS]
    again = Translator.train(pairs, tokenized=True, alignment="~/write_alignment", language_model="~/write_arpa")
    assert again.translate(SENTENCES) == Translator.load("~/save").translate(SENTENCES)
    assert [path.name for path in tmp_path.iterdir()] == ["home"]
