"""A pretrained causal model as the search's language model. It sees the input, behind a few examples."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from kugiri._core.files import as_path
from kugiri._core.pretrained import PINNED, Pretrained, check_transformers
from kugiri.paraphrase.sentences import Chunked

if TYPE_CHECKING:
    from kugiri.paraphrase.reordering.causal import TokenTree

GENERATOR = "HuggingFaceTB/SmolLM2-360M-Instruct"
MEGABYTES = 730
PROMPT = """The same meaning in other words.

A: A storm destroyed the old pier.
B: The old pier was destroyed by a storm.

A: They praised the captain of the team.
B: They praised the team's captain.

A: She moved to Oslo in 1998.
B: In 1998, she moved to Oslo.

A: We mended the barn roof.
B: We mended the roof of the barn.

A: If it rains, Ann will stay at home.
B: Ann will stay at home if it rains.

A: {}
B:"""
SYNONYM_MARGIN = 5.0  # nats that a synonym may cost its sentence


@dataclass(frozen=True)
class PromptedModel:
    model: Pretrained
    prompt: str
    device: str

    def scorer(self, sentence: Chunked) -> "TokenTree":
        return self._tree(self.prompt.replace("{}", sentence.text), self.prompt.partition("{}")[0].rstrip(" "))

    def log_probabilities(self, sentence: Chunked | None, texts: Sequence[str]) -> list[float]:
        """Of each text by itself, with no input to copy from."""
        return self._tree("\n\nText:").log_probabilities(texts)

    def accepts(self, text: str, replaced: str) -> bool:
        before, after = self.log_probabilities(None, [text, replaced])
        return before - after < SYNONYM_MARGIN

    def _tree(self, opening: str, shared: str = "") -> "TokenTree":
        from kugiri.paraphrase.reordering.causal import TokenTree  # it needs PyTorch

        return TokenTree(self.model, self.device, opening, shared)


def announced(name: str) -> Pretrained:
    """The model, with a word of warning if it has to be downloaded."""
    check_transformers()
    from huggingface_hub import constants, try_to_load_from_cache

    try:
        is_here = as_path(name).is_dir() or try_to_load_from_cache(name, "tokenizer.json", revision=PINNED.get(name))
    except ValueError:  # no name on the hub looks like this, and loading it will say so
        is_here = True
    if not is_here:
        size = f" ({MEGABYTES} MB)" if name == GENERATOR else ""
        print(
            f"About to download {name}{size} from the Hugging Face hub into {constants.HF_HUB_CACHE}.", file=sys.stderr
        )
    return Pretrained.find(name)
