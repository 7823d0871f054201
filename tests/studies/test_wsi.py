"""Scoring induced senses, and the pretrained yardsticks."""

import shutil
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kugiri
from kugiri._core.words import Mention
from kugiri.data import SAMPLE
from kugiri.data.senses_in_context import read_words
from kugiri.errors import KugiriError
from kugiri.evaluation import weights
from kugiri.studies.embeddings import systems, yardsticks
from kugiri.studies.senses.wsi import adjusted_rand_index, graded

WORDS = SAMPLE / "senses" / "ambiguous"


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("xy")), min_size=2, max_size=9))
def test_the_index_counts_pairs(rows):
    found, true = zip(*rows, strict=True)
    pairs = [(a[0] == b[0], a[1] == b[1]) for a, b in combinations(rows, 2)]
    both, ours, theirs, neither = (pairs.count(kind) for kind in [(1, 1), (1, 0), (0, 1), (0, 0)])
    room = (both + ours) * (ours + neither) + (both + theirs) * (theirs + neither)
    expected = 2 * (both * neither - ours * theirs) / room if ours or theirs else 1
    assert adjusted_rand_index(found, true, np.ones((1, len(rows)), np.uint8))[0] == pytest.approx(expected)


def test_no_resample_credits_a_system_that_puts_nothing_together():
    assert not adjusted_rand_index(list(range(12)), list("ab" * 6), weights(12))[:200].any()


def test_a_reader_adds_an_inducer_which_never_sees_a_test_sentence():
    words, seen = read_words(WORDS), []
    truth = {" ".join(m.words): sense for word in words.values() for m, sense in zip(*word["test"], strict=True)}

    def oracle(train, seed):
        seen.extend(train)
        return lambda items: [truth.get(" ".join(item.words), "") for item in items]

    study = kugiri.study("senses", experiments="wsi", systems="improved", dimensions=8, improved_epochs=1)
    study.add("oracle", oracle, experiments="wsi")
    study.add("lumper", lambda train, seed: lambda items: np.zeros(len(items), int), experiments="wsi")
    results = study.run()
    effects = results.compare("oracle", "lumper", experiment="wsi").set_index("dataset").effect
    assert effects.to_dict() == dict.fromkeys(["bat", "seal", "mean", "first half", "second half"], 1)
    assert set(results.rows("summary", split="dev").dataset) == {"bat", "mean"}
    assert not truth.keys() & set(seen) and " ".join(words["seal"]["train"].mentions[0].words) in seen


def test_two_senses_for_one_true_sense_share_their_probability():
    found = graded([[0.5, 0.4, 0.1], [0.3, 0.6, 0.1], [0.1, 0.1, 0.8], [0.3, 0.3, 0.4], []], list("aabbb"))
    assert found.confidence.tolist() == pytest.approx([0.9, 0.9, 0.8, 0.6])
    assert found.right.tolist() == [True, True, True, False]


def test_files_as_people_save_them_read_alike(tmp_path):
    shutil.copytree(WORDS, tmp_path / "mine")
    for path in (tmp_path / "mine").glob("*/*.txt"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\t", b" ").replace(b"\n", b"\r\n\r\n"))
    assert read_words(tmp_path / "mine") == read_words(WORDS)


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("test.gold.txt", "animal\n", "8 sentences, and .* 1 senses"),
        ("test.data.txt", "a bat flew\n", "line 1, does not open with the position"),
        ("test.data.txt", "9\ta bat flew\n", "line 1, does not open with the position"),
        ("test.data.txt", "2\ta bat flew\n" * 8, 'another word than "bat"'),
    ],
)
def test_a_faulty_file_is_named(tmp_path, file, text, message):
    shutil.copytree(WORDS, tmp_path / "mine")
    (tmp_path / "mine" / "bat" / file).write_text(text)
    with pytest.raises(KugiriError, match=message):
        read_words(tmp_path / "mine")


@pytest.mark.parametrize("clusters", [2, 3, 5])
def test_the_silhouette_finds_the_number_of_clusters(clusters):
    pytest.importorskip("sklearn", reason="needs the extra `judges`")
    points = np.repeat(np.eye(8)[:clusters], 20, axis=0) + np.random.default_rng(0).normal(0, 0.1, (20 * clusters, 8))
    assert yardsticks.best_clusters(points, 1).n_clusters == clusters


def test_states_are_those_of_each_text_alone(monkeypatch):
    transformers, torch = pytest.importorskip("transformers"), pytest.importorskip("torch")
    pieces = "[PAD] [UNK] [CLS] [SEP] [MASK] a river bank ##s of".split()
    tokenizer = transformers.BertTokenizer(vocab={piece: number for number, piece in enumerate(pieces)})
    config = transformers.DistilBertConfig(vocab_size=10, dim=8, n_layers=1, n_heads=2, hidden_dim=8)
    model = transformers.DistilBertModel(config).eval()
    monkeypatch.setattr(yardsticks, "_load", lambda system: (tokenizer, model))

    def alone(text, rows):
        with torch.inference_mode():
            mean = model(tokenizer(text, return_tensors="pt")["input_ids"]).last_hidden_state[0, rows].mean(0).numpy()
        return mean / np.linalg.norm(mean)

    found = yardsticks.word_states([Mention("rivers banks of a river".split(), 1), Mention(["a", "bank"], 1)])
    np.testing.assert_allclose(found, [alone("rivers banks of a river", [3, 4]), alone("a bank", [2])], atol=1e-5)
    expected = alone("a bank of a river", slice(None)) @ alone("banks", slice(None))
    assert yardsticks.sentence_cosines([("a bank of a river", "banks")]) == pytest.approx([expected], abs=1e-5)


def test_a_paper_run_goes_on_without_transformers(monkeypatch, caplog):
    assert ("", "minilm") not in kugiri.study("sts", profile="quick").systems["main"]
    monkeypatch.setattr(systems, "find_spec", lambda name: None)
    assert ("", "minilm") not in kugiri.study("sts", profile="paper").systems["main"]
    assert "minilm is left out" in caplog.text
