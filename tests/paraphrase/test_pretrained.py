"""The search with a causal model: tiny untrained ones, and a small real one, without which its tests skip."""

import json
from http.client import IncompleteRead
from pathlib import Path

import pandas as pd
import pytest
import torch
from click.testing import CliRunner

import kugiri
from kugiri._core.pretrained import Pretrained, load
from kugiri.cli import main
from kugiri.errors import KugiriError
from kugiri.paraphrase import Paraphraser
from kugiri.paraphrase.reordering import confidence, prompted
from kugiri.paraphrase.reordering.causal import TokenTree
from kugiri.paraphrase.reordering.quantised import IntegerLinear
from kugiri.studies.paraphrase.labels import LABELS
from kugiri.studies.paraphrase.peers import asked

transformers = pytest.importorskip("transformers", reason="needs the extra `judges`")

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SAVED = str(Path(__file__).with_name("format_1.npz"))
FOX = "A fox dug a hole during the night."
TINY = {"vocab_size": 8, "hidden_size": 8, "num_hidden_layers": 2, "initializer_range": 1.0}


@pytest.fixture(scope="module")
def small(english):
    try:
        return Paraphraser.pretrained(SMALL)
    except KugiriError as error:
        pytest.skip(str(error))


def saved(config, folder):
    import tokenizers

    splitter = tokenizers.Tokenizer(tokenizers.models.WordLevel({w: at for at, w in enumerate("?abcdefg")}, "?"))
    splitter.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=splitter)
    torch.manual_seed(0)
    model = transformers.AutoModelForCausalLM.from_config(config).eval().requires_grad_(False)
    for part in (model, tokenizer):
        part.save_pretrained(folder)
    return tokenizer, model


@pytest.mark.parametrize("kind", ["LlamaConfig", "GPT2Config"])
def test_the_tree_of_tokens_scores_as_each_text_alone_does(kind, tmp_path):
    tokenizer, model = saved(getattr(transformers, kind)(**TINY, num_attention_heads=2, intermediate_size=8), tmp_path)
    texts = ["a b c", "a b d e", "g", "a c", "g g a"]

    def alone(text):
        ids = tokenizer(f"f e d c {text}", return_tensors="pt").input_ids
        return model(ids).logits[0, 3:-1].log_softmax(1).gather(1, ids[0, 4:, None]).sum().item()

    tree = TokenTree(Pretrained.find(str(tmp_path)), "cpu", "f e d c", shared="f e d")
    found = tree.log_probabilities(texts[:3]) + tree.log_probabilities(texts[3:])
    assert found == pytest.approx(list(map(alone, texts)), abs=1e-3)
    assert len(tree.places) == 2 + 9  # what the shared opening leaves, and each distinct beginning once
    assert tree.log_probabilities(["a e f g"], read=False) == pytest.approx([alone("a e")], abs=1e-3)


def test_a_model_with_a_running_state_is_refused(english, tmp_path):
    saved(transformers.MambaConfig(**TINY), tmp_path)
    with pytest.raises(KugiriError, match="cannot read several drafts"):
        Paraphraser.pretrained(tmp_path)


@pytest.mark.skipif("fbgemm" not in torch.backends.quantized.supported_engines, reason="needs an x86 CPU")
def test_integers_multiply_as_floats_do_beside_a_huge_activation():
    torch.manual_seed(0)
    layer, inputs = torch.nn.Linear(256, 32).requires_grad_(False), torch.randn(1, 5, 256)
    inputs[0, 0, 7] = 10_000
    errors = (IntegerLinear(layer)(inputs) - layer(inputs)).norm(dim=2) / layer(inputs).norm(dim=2)
    assert errors.max() < 0.03


@pytest.mark.parametrize(("model", "weights"), [("pretrained", confidence.PRETRAINED), ("trained", confidence.TRAINED)])
def test_the_confidences_weights_are_those_that_the_committed_labels_give(model, weights):
    from sklearn.linear_model import LogisticRegression

    drafts = pd.read_csv(LABELS.with_name("drafts.csv")).query("model == @model")
    features = pd.get_dummies(drafts.drop(columns=["model", "id", "good"]), prefix="", prefix_sep="", dtype=float)
    fitted = LogisticRegression(max_iter=5000, tol=1e-8).fit(features, drafts.good)
    expected = {"bias": fitted.intercept_[0], **dict(zip(features, fitted.coef_[0], strict=True))}
    assert weights == pytest.approx(expected, abs=0.002)


@pytest.mark.parametrize(
    ("sentence", "rewrite"),
    [
        ("A late frost ruined the apricot harvest.", "The apricot harvest was ruined by a late frost."),
        ("A STORM DESTROYED THE PIER.", "THE PIER WAS DESTROYED BY A STORM."),
        ("## The captain of the team resigned![3] 🐐", "## The team's captain resigned![3] 🐐"),
        ("I like strong coffee.", None),
    ],
)
def test_a_real_model_writes_a_good_answer_or_none(small, sentence, rewrite):
    answer = small.paraphrase(sentence)
    assert (answer.sentence, answer.best, bool(answer.reason)) == (sentence, rewrite, rewrite is None)


def test_the_user_chooses_the_order_and_the_synonyms(small):
    answer = small.paraphrase(FOX, order=[2, 0, 1], thesaurus={"hole": ["theorem", "burrow"]}, min_confidence=0)
    assert (answer.best, answer.candidates[0].order) == ("During the night, a fox dug a burrow.", (2, 0, 1))


@pytest.mark.parametrize("options", [{"model": None}, {"prompt": "Rewrite"}, {"cache": "folder"}, {"threads": 0}])
def test_a_bad_argument_is_refused_before_any_download(options):
    with pytest.raises(KugiriError, match=f"{next(iter(options))} cannot be"):
        Paraphraser.pretrained(**options)


def test_a_download_is_announced_before_it_starts(monkeypatch, capsys, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(Pretrained, "find", lambda name: capsys.readouterr().err)
    assert prompted.announced(str(tmp_path)) == ""
    assert prompted.announced(prompted.GENERATOR).endswith(f"(730 MB) from the Hugging Face hub into {tmp_path}.\n")


@pytest.mark.parametrize("lost", ["model.safetensors", "tokenizer*"])
def test_a_damaged_folder_is_named(english, tmp_path, lost):
    saved(transformers.GPT2Config(**TINY, n_head=2), tmp_path)
    for file in tmp_path.glob(lost):
        file.unlink()
    with pytest.raises(KugiriError, match=r"could not be loaded .* Copy the folder again"):
        Paraphraser.pretrained(tmp_path)


def test_a_download_that_breaks_off_is_named(monkeypatch):
    def break_off(*_, **__):
        raise IncompleteRead(b"", 990)

    monkeypatch.setattr("transformers.AutoModelForCausalLM.from_pretrained", break_off)
    with pytest.raises(KugiriError, match=r"990 more expected.*network and run again"):
        load("AutoModelForCausalLM", Pretrained("some/model", "main"), "cpu")


def command(*arguments, text=None):
    return CliRunner().invoke(main, ["paraphrase", *arguments], input=text)


def test_the_command_writes_a_line_for_each_line(small, tmp_path):
    text = "\ufeffA storm destroyed the pier.\r\n\r\nHello.\r\n"
    (tmp_path / "in.txt").write_bytes(text.encode("utf-16-le"))
    piped = command("--model", SMALL, text=text.encode())
    assert piped.stdout == "The pier was destroyed by a storm.\n\n\n" and "Paraphrased 1 of 2" in piped.stderr
    done = command(str(tmp_path / "in.txt"), "--model", SMALL, "--encoding", "utf-16-le", "--json", "--order", "1,0")
    first, _, last = map(json.loads, done.stdout.splitlines())
    assert first["candidates"][0]["order"] == [1, 0] and first["phrases"] == ["A storm", "the pier"]
    assert last["candidates"] == [] and "noun phrase" in last["reason"]


def test_the_command_answers_a_line_before_it_reads_the_next(english, monkeypatch):
    events = []

    def batches(*_):
        for line in ("He bought the car.", "Hello."):
            events.append(line)
            yield [line]

    monkeypatch.setattr("kugiri.cli.tools.read_batches", batches)
    monkeypatch.setattr("click.echo", lambda text, **_: events.append(text))
    command("--model", SAVED, "--min-confidence", "0")
    assert events[:4] == ["He bought the car.", b"The car was bought by him.", "Hello.", b""]


def test_a_bad_line_costs_that_line_alone(english):
    done = command("--model", SAVED, "--min-confidence", "0", text=b"caf\xe9\nHe bought the car.\n" + b"word " * 200)
    assert done.stdout == "\nThe car was bought by him.\n\n"
    assert done.exit_code == 1 and "Line 1 is not utf-8" in done.stderr and "Line 3 is over 500" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "text", "message"),
    [
        ([], " \n", "is empty"),
        ([], b"caf\xe9", "--encoding"),
        ([], FOX.encode("utf-16-le"), "--encoding"),
        (["--min-confidence", "5"], FOX, "min_confidence cannot be"),
        (["--order", "a,b"], FOX, "order cannot be"),
        (["--model", "absent.npz"], FOX, "no file absent.npz"),
    ],
)
def test_the_command_names_a_fault(arguments, text, message):
    done = command(*arguments, text=text)
    assert done.exit_code == 1 and message in done.stderr


def test_the_study_scores_the_search(small):
    parameters = {"generator": SMALL, "test_size": 3, "dev_inputs": 0, "min_confidence": 0}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("kugiri.studies.paraphrase.examples.SHOWN", 1)
        results = kugiri.study("paraphrase", systems="steered", **parameters).run()
    assert results.score("steered", metric="reordered").value > 0
    assert SMALL in results.provenance["main"]["system_models"]


def test_the_peer_answers_each_sentence_of_a_batch_in_its_place(small):
    fox, tea = asked([FOX, "Tea is hot."], small.model.model, "cpu")
    assert "fox" in fox and "tea" in tea.lower()
