"""Pretrained models to measure against. They learn nothing from the corpus, and need the `judges` extra."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from kugiri._core.pretrained import Pretrained, load
from kugiri._core.progress import progress
from kugiri._core.words import Mention
from kugiri.cache import default_cache
from kugiri.errors import KugiriError
from kugiri.senses.vectors import unit

MODELS = {
    "wordllama": ("l2_supercat_256", "as its package has it"),
    "minilm": ("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"),
    "distilbert": ("distilbert/distilbert-base-uncased", "12040accade4e8a0f71eabdb258fecc2e7e948be"),
}
REACH = 20  # words on either side, as the improved method has
BATCH = 32
CLUSTERED, MOST_SENSES, RESTARTS = 200, 5, 5  # so many of the corpus's sentences with a word make its senses


def minilm(corpus: Sequence[str], seed: int) -> Callable[[Sequence[tuple[str, str]]], np.ndarray]:
    """The cosine of two sentences' mean states."""
    return lambda pairs: default_cache().call(sentence_cosines, list(pairs))


def wordllama(corpus: Sequence[str], seed: int) -> Callable[[Sequence[tuple[str, str]]], np.ndarray]:
    """The cosine of two sentences' mean vectors, which know nothing of context."""
    root = logging.getLogger()
    handlers, level = root.handlers[:], root.level
    import wordllama

    root.handlers = handlers  # its import turns on every library's log
    root.setLevel(level)
    model = wordllama.WordLlama.load(cache_dir=Path(wordllama.__file__).parent, disable_download=True)
    return lambda pairs: _cosines(unit(model.embed([side for pair in pairs for side in pair])))


def distilbert(corpus: Sequence[str], seed: int) -> Callable[[Sequence[tuple[Mention, Mention]]], np.ndarray]:
    """The cosine of two words' last states."""
    return lambda pairs: default_cache().call(word_cosines, list(pairs))


def distilbert_senses(corpus: Sequence[str], seed: int) -> Callable[[Any], np.ndarray]:
    """Clusters of a word's last states in the corpus. A test sentence takes the nearest."""

    def answer(items: Any) -> np.ndarray:
        cache = default_cache()
        known = cache.call(word_states, _mentions_in(corpus, items.dataset.lower()))
        return best_clusters(known, seed).predict(cache.call(word_states, list(items)))

    return answer


def _mentions_in(corpus: Sequence[str], word: str) -> list[Mention]:
    """Spread evenly over the corpus."""
    homes = [line.split() for line in corpus if f" {word} " in f" {line} "]
    chosen = np.unique(np.linspace(0, len(homes) - 1, CLUSTERED).astype(int))
    return [Mention(homes[n], homes[n].index(word)) for n in chosen]


def sentence_cosines(pairs: list[tuple[str, str]]) -> np.ndarray:
    return _cosines(_mean_states("minilm", [[side] for pair in pairs for side in pair], None))


def word_cosines(pairs: list[tuple[Mention, Mention]]) -> np.ndarray:
    return _cosines(word_states([side for pair in pairs for side in pair]))


def _cosines(states: np.ndarray) -> np.ndarray:
    """Of each two rows."""
    return np.einsum("pd,pd->p", states[0::2], states[1::2]).astype(float).round(6)


def word_states(mentions: list[Mention]) -> np.ndarray:
    cut = [mention.within(REACH) for mention in mentions]
    return _mean_states("distilbert", [list(words) for words, _ in cut], [position for _, position in cut])


def best_clusters(states: np.ndarray, seed: int) -> Any:
    """k-means, with the k from 2 up that has the best silhouette."""
    from sklearn.cluster import KMeans
    from sklearn.metrics import silhouette_score

    most = min(MOST_SENSES, len(np.unique(states, axis=0)) - 1)
    if most < 2:
        return KMeans(1).fit(states)
    fits = [KMeans(k, n_init=RESTARTS, random_state=seed).fit(states) for k in range(2, most + 1)]
    return max(fits, key=lambda fit: silhouette_score(states, fit.labels_, metric="cosine"))


def _mean_states(system: str, texts: list[list[str]], positions: list[int] | None) -> np.ndarray:
    """Of the pieces of the word at each position, or else of all of a text's. Each has length 1."""
    import torch

    tokenizer, model = _load(system)
    order = np.argsort([len(ids) for ids in tokenizer(texts, is_split_into_words=True, truncation=True)["input_ids"]])
    found = np.zeros((len(texts), model.config.hidden_size), np.float32)
    for rows in progress(np.array_split(order, -(-len(order) // BATCH)), label=system, unit="batch"):
        given = [texts[row] for row in rows]
        batch = tokenizer(given, is_split_into_words=True, truncation=True, padding=True, return_tensors="pt")
        wanted = batch["attention_mask"].numpy()
        if positions is not None:
            wanted = np.array([np.array(batch.word_ids(n)) == positions[row] for n, row in enumerate(rows)])
        with torch.inference_mode():
            found[rows] = np.einsum("tp,tpd->td", wanted.astype(np.float32), model(**batch).last_hidden_state.numpy())
    return unit(found)


def _load(system: str) -> tuple[Any, Any]:
    name, revision = MODELS[system]
    try:
        return load("AutoModel", Pretrained(name, revision), "cpu")
    except KugiriError as error:
        raise KugiriError(
            f"{name} could not be loaded. Check the network, or leave {system} out of `systems`."
        ) from error
