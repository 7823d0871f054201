"""Finding and running pretrained models. Their scores are cached on this module's code, so it holds nothing else."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from importlib import util
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from kugiri._core.files import as_path
from kugiri._core.fingerprint import fingerprint
from kugiri._core.progress import progress
from kugiri.errors import KugiriError, missing_extra

PINNED = {
    "cross-encoder/nli-deberta-v3-xsmall": "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli": "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli": "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
    "HuggingFaceTB/SmolLM2-135M-Instruct": "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    "HuggingFaceTB/SmolLM2-360M-Instruct": "a10cc1512eabd3dde888204e902eca88bddb4951",
    "distilbert/distilgpt2": "2290a62682d06624634c1f46a6ad5be0f47f38aa",
}
_TOKENS_IN_A_BATCH = 768


class Pretrained(NamedTuple):
    name: str  # on the hub, or a folder
    revision: str  # the hub's commit, or a hash of the folder's files

    @classmethod
    def find(cls, name: str) -> "Pretrained":
        check_transformers()
        if (folder := as_path(name)).is_dir():
            return cls(str(folder), fingerprint(sorted(filter(Path.is_file, folder.iterdir()))))
        from huggingface_hub import hf_hub_download

        with loading(name):
            return cls(name, Path(hf_hub_download(name, "config.json", revision=PINNED.get(name))).parent.name)


def entailment(pairs: Sequence[tuple[str, str]], judge: Pretrained, device: str) -> list[float]:
    """The probability, under an NLI model, that each pair's first sentence entails its second."""
    import torch

    tokenizer, model = load("AutoModelForSequenceClassification", judge, device)
    labels = {label.lower(): at for at, label in model.config.id2label.items()}
    if "entailment" not in labels:
        raise KugiriError(f"{judge.name} has no label for entailment. Name an NLI model in its place.")
    encoded = tokenizer([list(pair) for pair in pairs], truncation=True)
    found = np.zeros(len(pairs))
    for rows in _batches(encoded["input_ids"], "judging meaning"):
        batch = {key: torch.tensor([values[row] for row in rows], device=device) for key, values in encoded.items()}
        if model.config.model_type == "deberta-v2":
            _narrow_positions(model.deberta.encoder, batch["input_ids"].shape[1])
        with torch.inference_mode():
            found[rows] = model(**batch).logits.softmax(1)[:, labels["entailment"]].cpu().numpy()
    return found.tolist()


def sentence_loss(texts: Sequence[str], judge: Pretrained, device: str) -> list[tuple[float, int]]:
    """Minus each text's log probability under a causal language model, and its tokens. The first is scored too."""
    import torch

    tokenizer, model = load("AutoModelForCausalLM", judge, device)
    # With no token of its own for a start, a model has seen texts begin after an end, or after a line feed.
    marks = tokenizer.bos_token_id, tokenizer.eos_token_id, *tokenizer("\n", add_special_tokens=False)["input_ids"]
    if (start := next((mark for mark in marks if mark is not None), None)) is None:
        raise KugiriError(f"{judge.name} has no token that can open a text. Name another language model in its place.")
    encoded = [[start, *ids] for ids in tokenizer(list(texts), add_special_tokens=False)["input_ids"]]
    found = np.zeros(len(texts))
    for rows in _batches(encoded, "judging fluency", _TOKENS_IN_A_BATCH // 3):  # the logits are large
        ids = torch.tensor([encoded[row] for row in rows], device=device)
        with torch.inference_mode():
            logits = model(ids[:, :-1], use_cache=False).logits
            chosen = logits.gather(2, ids[:, 1:, None])[..., 0]
            peaks = logits.amax(2, keepdim=True)
            totals = logits.sub_(peaks).exp_().sum(2).log() + peaks[..., 0]
            found[rows] = (totals - chosen).sum(1).cpu().numpy()
    return [(loss, len(ids) - 1) for loss, ids in zip(found.tolist(), encoded, strict=True)]


def _batches(sequences: Sequence[Sequence[int]], label: str, tokens: int = _TOKENS_IN_A_BATCH) -> Iterator[list[int]]:
    """Rows of exactly one length, so that nothing is padded."""
    of_length = defaultdict(list)
    for row, sequence in enumerate(sequences):
        of_length[len(sequence)].append(row)
    with progress(label=label, total=len(sequences), unit="text") as bar:
        for length, rows in of_length.items():
            for batch in np.array_split(rows, min(-(-len(rows) * length // tokens), len(rows))):
                yield batch.tolist()
                bar.update(len(batch))


def _narrow_positions(encoder: Any, length: int) -> None:
    """DeBERTa scores each token against hundreds of relative positions. Keep those that `length` tokens can have."""
    if not hasattr(encoder, "all_positions"):
        encoder.all_positions = encoder.rel_embeddings.weight.data
    middle = len(encoder.all_positions) // 2
    span = min(length, middle)
    encoder.rel_embeddings.weight.data = encoder.all_positions[middle - span : middle + span]
    for layer in encoder.layer:
        layer.attention.self.pos_ebd_size = span


def check_transformers() -> None:
    if util.find_spec("transformers") is None:
        raise missing_extra("Pretrained models need transformers", "judges")


@lru_cache(maxsize=8)
def load(kind: str, judge: Pretrained, device: str) -> tuple[Any, Any]:
    tokenizer, model = read_model(kind, judge)
    return tokenizer, model.float().to(device)


def read_model(kind: str, judge: Pretrained) -> tuple[Any, Any]:
    """The tokenizer and the model, as it is stored. `kind` is the name of one of transformers' classes."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    with loading(judge.name):
        model = getattr(transformers, kind).from_pretrained(judge.name, revision=judge.revision)
        tokenizer = transformers.AutoTokenizer.from_pretrained(judge.name, revision=judge.revision)
        if not tokenizer.tokenize("a") or len(tokenizer) < model.get_input_embeddings().num_embeddings / 2:
            raise ValueError("its tokenizer's files are missing")  # transformers makes an empty tokenizer in silence
    return tokenizer, model.eval()


@contextmanager
def loading(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # safetensors, PyTorch, the tokenizers and the hub's client each raise their own
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        cure = "Check the name and the network and run again, or give the folder of a copy."
        if as_path(name).is_dir():
            cure = "Copy the folder again whole, with its config.json, its weights and its tokenizer's files."
        raise KugiriError(f"The model {name} could not be loaded ({cause}). {cure}") from error
