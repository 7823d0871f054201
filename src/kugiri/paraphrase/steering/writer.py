"""A pretrained generator, a token at a time. It may be an encoder with a decoder, or a causal model."""

import inspect
from collections.abc import Sequence
from typing import Any

import torch
import transformers

from kugiri._core.pretrained import Pretrained, load, loading


def load_generator(model: Pretrained, device: str) -> tuple[Any, Any]:
    with loading(model.name):
        config = transformers.AutoConfig.from_pretrained(model.name, revision=model.revision)
    return load("AutoModelForSeq2SeqLM" if config.is_encoder_decoder else "AutoModelForCausalLM", model, device)


class Writer:
    """Answers to some prompts, as they are written. `chances` has each one's log probabilities of a next token."""

    def __init__(self, model: Pretrained, device: str, prompts: Sequence[str]) -> None:
        self.tokenizer, self.model = load_generator(model, device)
        self.device, self.past = device, None
        takes = inspect.signature(self.model.forward).parameters
        self.past_is_called = "cache" if "cache" in takes else "past_key_values"  # transformers is renaming it
        has_encoder = self.model.config.is_encoder_decoder
        self.opens_line = has_encoder or bool(self.tokenizer.chat_template)
        encoded = [self._prompt(prompt, has_encoder) for prompt in prompts]
        width = max(map(len, encoded))
        # A causal model goes on from its last token, so its padding stands on the left.
        rows = [(ids, [0] * (width - len(ids))) for ids in encoded]
        ids = self._tensor([ids + pad if has_encoder else pad + ids for ids, pad in rows])
        self.mask = self._tensor([[1] * len(ids) + pad if has_encoder else pad + [1] * len(ids) for ids, pad in rows])
        self.read = None
        if has_encoder:
            with torch.inference_mode():
                self.read = self.model.get_encoder()(input_ids=ids, attention_mask=self.mask).last_hidden_state
            ids = self._tensor([[self.model.config.decoder_start_token_id]] * len(prompts))
        self._feed(ids)

    def tokens(self, addition: str, *, first: bool) -> tuple[int, ...]:
        """The tokens of a stretch of an answer. One in mid-sentence is encoded after a word, as it will stand."""
        if first and self.opens_line:
            return tuple(self._encode(addition))
        return tuple(self._encode("So" + " " * first + addition)[len(self._encode("So")) :])

    @torch.inference_mode()
    def advance(self, rows: Sequence[int], tokens: Sequence[int]) -> None:
        """Keep these answers, which may repeat, and add a token to each."""
        if list(rows) != list(range(len(self.mask))):
            kept = self._tensor(rows)
            self.past.reorder_cache(kept)  # type: ignore[attr-defined]
            self.mask, self.read = self.mask[kept], None if self.read is None else self.read[kept]
        if self.read is None:
            self.mask = torch.nn.functional.pad(self.mask, (0, 1), value=1)
        self._feed(self._tensor(tokens)[:, None])

    @torch.inference_mode()
    def _feed(self, ids: torch.Tensor) -> None:
        if self.read is None:
            positions = (self.mask.cumsum(1) - 1).clamp(min=0)[:, -ids.shape[1] :]
            given = {"input_ids": ids, "position_ids": positions, "logits_to_keep": 1}
        else:
            given = {"decoder_input_ids": ids, "encoder_outputs": (self.read,)}
        output = self.model(**given, attention_mask=self.mask, use_cache=True, **{self.past_is_called: self.past})
        self.past, self.chances = output.past_key_values, output.logits[:, -1].log_softmax(1).cpu().numpy()

    def _prompt(self, prompt: str, has_encoder: bool) -> list[int]:
        if has_encoder:
            return self.tokenizer(prompt)["input_ids"]
        if not self.tokenizer.chat_template:
            return self.tokenizer(f"{prompt}\nAnswer:")["input_ids"]
        turn = [{"role": "user", "content": prompt}]
        return self._encode(self.tokenizer.apply_chat_template(turn, tokenize=False, add_generation_prompt=True))

    def _encode(self, text: str) -> list[int]:
        return self.tokenizer(text, add_special_tokens=False)["input_ids"]

    def _tensor(self, values: Sequence[Any]) -> torch.Tensor:
        return torch.tensor(values, device=self.device)
