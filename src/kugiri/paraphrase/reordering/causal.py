"""A pretrained causal model that reads many drafts at once, and no token twice.

The drafts form a tree of tokens behind the prompt. All of it lies in one cache, and a mask lets each token see its own
ancestors alone. So the prompt and a shared opening are never copied, and a whole phrase is read in one step.
"""

import inspect
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import torch

from kugiri._core.pretrained import Pretrained, read_model
from kugiri.errors import KugiriError
from kugiri.paraphrase.reordering.quantised import quantise

Tokens = tuple[int, ...]


@lru_cache(maxsize=2)
def load_causal(model: Pretrained, device: str) -> tuple[Any, Any]:
    tokenizer, network = read_model("AutoModelForCausalLM", model)
    if device == "cpu" and "fbgemm" in torch.backends.quantized.supported_engines:
        quantise(network)
    return tokenizer, network.float().to(device)


class TokenTree:
    """The texts that follow one opening. `shared` is a start of it that many trees have, and is read only once."""

    floor = -16.0

    def __init__(self, model: Pretrained, device: str, opening: str, shared: str = "") -> None:
        from transformers import DynamicCache

        self.tokenizer, self.network = load_causal(model, device)
        self.device = device
        self.opening = opening
        self.cache: Any = DynamicCache()
        takes = inspect.signature(self.network.forward).parameters
        self.cache_is_called = "cache" if "cache" in takes else "past_key_values"  # transformers is renaming it
        self.places: dict[Tokens, int] = {}  # in the cache, of each prefix's last token
        self.next: dict[Tokens, np.ndarray] = {}  # the log probability of every token that may follow
        self.skipped = 0
        self.start = self._encode([""])[0]
        if shared:
            before = _read_once(model, device, shared)
            self.skipped = len(before.start) - 1  # the last token may merge with what follows it
            for at, layer in enumerate(before.cache.layers):
                self.cache.update(layer.keys[:, :, : self.skipped], layer.values[:, :, : self.skipped], at)

    def log_probabilities(self, texts: Sequence[str], *, read: bool = True) -> list[float]:
        """Without `read`, each text counts as far as the model has read it and one token more: an upper bound."""
        if not texts:
            return []
        encoded = self._encode([" " + text if text else "" for text in texts])
        if read:
            self._read(encoded)
        return [self._total(tokens) for tokens in encoded]

    def _encode(self, texts: Sequence[str]) -> list[Tokens]:
        return list(map(tuple, self.tokenizer([self.opening + text for text in texts])["input_ids"]))

    def _total(self, tokens: Tokens) -> float:
        ends = range(len(self.start), len(tokens))
        return float(sum(self.next[tokens[:end]][tokens[end]] for end in ends if tokens[:end] in self.next))

    @torch.inference_mode()
    def _read(self, encoded: Sequence[Tokens]) -> None:
        prefixes = (tokens[:end] for tokens in encoded for end in range(self.skipped + 1, len(tokens) + 1))
        new = [prefix for prefix in dict.fromkeys(prefixes) if prefix not in self.places]
        if not new:
            return
        self.places |= {prefix: at for at, prefix in enumerate(new, self.skipped + len(self.places))}
        mask = np.full((len(new), self.skipped + len(self.places)), -np.inf, np.float32)
        mask[:, : self.skipped] = 0
        for row, prefix in enumerate(new):
            mask[row, [self.places[prefix[:end]] for end in range(self.skipped + 1, len(prefix) + 1)]] = 0
        scored = [row for row, prefix in enumerate(new) if len(prefix) >= len(self.start)]
        logits = self.network(
            input_ids=self._tensor([[prefix[-1] for prefix in new]]),
            position_ids=self._tensor([[len(prefix) - 1 for prefix in new]]),
            attention_mask=self._tensor(mask)[None, None],
            logits_to_keep=self._tensor(scored),
            use_cache=True,
            **{self.cache_is_called: self.cache},
        ).logits
        self.next |= zip((new[row] for row in scored), logits[0].log_softmax(1).cpu().numpy(), strict=True)

    def _tensor(self, values: Any) -> torch.Tensor:
        return torch.as_tensor(values, device=self.device)


def check_causal(model: Pretrained, device: str) -> None:
    """A model that keeps a running state ignores the mask, and would let one draft see another."""
    load_causal(model, device)
    try:
        (alone,) = TokenTree(model, device, "\n\nText:").log_probabilities(["a b"])
        _, beside = TokenTree(model, device, "\n\nText:").log_probabilities(["c d e f", "a b"])
    except (TypeError, ValueError, RuntimeError, AttributeError, IndexError):
        alone = beside = np.nan
    if not abs(alone - beside) < 1:  # integers round a little differently in another batch
        raise KugiriError(
            f"{model.name} cannot read several drafts at once. Name a transformer such as Llama or GPT-2."
        )


@lru_cache(maxsize=4)
def _read_once(model: Pretrained, device: str, opening: str) -> TokenTree:
    tree = TokenTree(model, device, opening)
    tree.log_probabilities([""])
    return tree
