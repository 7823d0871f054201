"""The model left to itself: the peer that shows what steering is worth."""

import zlib
from collections.abc import Sequence

import numpy as np

from kugiri._core.pretrained import Pretrained
from kugiri.paraphrase.steering.writer import Writer

TOP_K = 50
_PROMPTS_IN_A_BATCH = 48


def sample(requests: Sequence[tuple[str, int, int]], model: Pretrained, device: str, seed: int) -> list[list[str]]:
    """A request is a prompt, how many answers to draw, and the most tokens that one may have."""
    found: dict[int, list[str]] = {}
    waiting = sorted(range(len(requests)), key=lambda at: requests[at][2])
    for start in range(0, len(waiting), _PROMPTS_IN_A_BATCH):
        batch = waiting[start : start + _PROMPTS_IN_A_BATCH]
        found.update(zip(batch, _draw([requests[at] for at in batch], model, device, seed), strict=True))
    return [found[at] for at in range(len(requests))]


def _draw(requests: Sequence[tuple[str, int, int]], model: Pretrained, device: str, seed: int) -> list[list[str]]:
    writer = Writer(model, device, [prompt for prompt, _, _ in requests])
    # Each prompt has its own random numbers, so that its answers do not depend on the others in its batch.
    randoms = [np.random.default_rng([seed, zlib.crc32(prompt.encode())]) for prompt, _, _ in requests]
    answers: list[list[list[int]]] = [[[] for _ in range(times)] for _, times, _ in requests]
    alive = [(at, at, tokens) for at, own in enumerate(answers) for tokens in own]
    while alive:
        going = []
        for row, at, tokens in alive:
            top = np.sort(np.argpartition(-writer.chances[row], TOP_K)[:TOP_K])
            token = int(top[np.argmax(writer.chances[row, top] + randoms[at].gumbel(size=TOP_K))])
            if token != writer.tokenizer.eos_token_id and len(tokens) < requests[at][2]:
                tokens.append(token)
                going.append((row, at, tokens))
        if going:
            writer.advance([row for row, _, _ in going], [tokens[-1] for _, _, tokens in going])
        alive = [(row, at, tokens) for row, (_, at, tokens) in enumerate(going)]
    texts = [[writer.tokenizer.decode(tokens, skip_special_tokens=True) for tokens in own] for own in answers]
    return [[text.strip().partition("\n")[0] for text in own] for own in texts]
