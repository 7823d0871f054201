"""Finding models, with a word of warning before any is downloaded."""

import sys
from collections.abc import Sequence

from kugiri._core.files import as_path
from kugiri._core.pretrained import PINNED, Pretrained, check_transformers

MEGABYTES = {"google/flan-t5-base": 990, "openai-community/gpt2": 550, "cross-encoder/nli-MiniLM2-L6-H768": 330}
_WEIGHTS = ("model.safetensors", "model.safetensors.index.json", "pytorch_model.bin")


def announced(names: Sequence[str]) -> list[Pretrained]:
    check_transformers()
    from huggingface_hub import constants

    if absent := [name for name in names if not _is_here(name)]:
        sized = ", ".join(f"{name} ({MEGABYTES[name]} MB)" if name in MEGABYTES else name for name in absent)
        print(f"About to download {sized} from the Hugging Face hub into {constants.HF_HUB_CACHE}.", file=sys.stderr)
    return list(map(Pretrained.find, names))


def _is_here(name: str) -> bool:
    from huggingface_hub import try_to_load_from_cache

    if as_path(name).is_dir():
        return True
    try:
        return any(isinstance(try_to_load_from_cache(name, file, revision=PINNED.get(name)), str) for file in _WEIGHTS)
    except ValueError:  # no name on the hub looks like this, and loading it will say so
        return True
