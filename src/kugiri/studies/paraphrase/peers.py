"""The pretrained model left to itself: the peer that shows what the search is worth."""

from collections.abc import Sequence

import torch

from kugiri._core.pretrained import Pretrained
from kugiri.paraphrase.reordering.causal import load_causal

REQUEST = "Paraphrase the user's sentence. Keep every fact, and answer with one sentence alone."
_IN_A_BATCH = 16


def asked(texts: Sequence[str], model: Pretrained, device: str) -> list[str]:
    """The first line of the model's likeliest answer to each."""
    tokenizer, network = load_causal(model, device)
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token

    def prompt(text: str) -> str:
        if not tokenizer.chat_template:
            return f"{REQUEST}\nSentence: {text}\nParaphrase:"
        turns = [{"role": "system", "content": REQUEST}, {"role": "user", "content": f"Paraphrase: {text}"}]
        return tokenizer.apply_chat_template(turns, tokenize=False, add_generation_prompt=True)

    found: dict[str, str] = {}
    by_length = sorted(texts, key=len)
    for start in range(0, len(texts), _IN_A_BATCH):
        batch = by_length[start : start + _IN_A_BATCH]
        encoded = tokenizer(list(map(prompt, batch)), padding=True, padding_side="left", return_tensors="pt")
        room = 3 * len(tokenizer.tokenize(batch[-1])) // 2 + 8
        with torch.inference_mode():
            written = network.generate(**encoded.to(device), do_sample=False, max_new_tokens=room)
        answers = tokenizer.batch_decode(written[:, encoded.input_ids.shape[1] :], skip_special_tokens=True)
        found |= zip(batch, (answer.strip().partition("\n")[0] for answer in answers), strict=True)
    return [found[text] for text in texts]
