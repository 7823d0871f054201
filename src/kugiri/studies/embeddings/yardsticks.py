"""Two pretrained models to measure against. They learn nothing from the corpus, and need the `judges` extra."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from kugiri._core.pretrained import Pretrained, load
from kugiri._core.progress import progress
from kugiri._core.words import Mention
from kugiri.cache import default_cache
from kugiri.errors import KugiriError

MODELS = {
    "minilm": ("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"),
    "distilbert": ("distilbert/distilbert-base-uncased", "12040accade4e8a0f71eabdb258fecc2e7e948be"),
}
REACH = 20  # words on either side, as the improved method has
BATCH = 32
CLUSTERED, MOST_SENSES, RESTARTS = 200, 5, 5  # so many of the corpus's sentences with a word make its senses


def minilm(corpus: Sequence[str], seed: int) -> Callable[[Sequence[tuple[str, str]]], np.ndarray]:
    """The cosine of two sentences' mean states."""
    return lambda pairs: default_cache().call(sentence_cosines, list(pairs))


def distilbert(corpus: Sequence[str], seed: int) -> Callable[[Sequence[tuple[Mention, Mention]]], np.ndarray]:
    """The cosine of two words' last states."""
    return lambda pairs: default_cache().call(word_cosines, list(pairs))


def distilbert_senses(corpus: Sequence[str], seed: int) -> Callable[[Any], np.ndarray]:
    """Clusters of a word's last states in the corpus. A test sentence takes the nearest."""

    def answer(items: Any) -> np.ndarray:
        word, cache = items.dataset.lower(), default_cache()
        homes = [line.split() for line in corpus if f" {word} " in f" {line} "]
        chosen = np.unique(np.linspace(0, len(homes) - 1, CLUSTERED).astype(int))
        known = cache.call(word_states, [Mention(homes[n], homes[n].index(word)) for n in chosen])
        return (cache.call(word_states, list(items)) @ best_centres(known, seed).T).argmax(axis=1)

    return answer


def sentence_cosines(pairs: list[tuple[str, str]]) -> np.ndarray:
    states = _mean_states("minilm", [[side] for pair in pairs for side in pair], None)
    return np.einsum("pd,pd->p", states[0::2], states[1::2]).astype(float).round(6)


def word_cosines(pairs: list[tuple[Mention, Mention]]) -> np.ndarray:
    states = word_states([side for pair in pairs for side in pair])
    return np.einsum("pd,pd->p", states[0::2], states[1::2]).astype(float).round(6)


def word_states(mentions: list[Mention]) -> np.ndarray:
    cut = [mention.within(REACH) for mention in mentions]
    return _mean_states("distilbert", [list(words) for words, _ in cut], [position for _, position in cut])


def best_centres(states: np.ndarray, seed: int) -> np.ndarray:
    """Spherical k-means, with the k from 2 up that has the best silhouette."""
    generator, found = np.random.default_rng(seed), [(-np.inf, _unit(states.sum(axis=0, keepdims=True)))]
    for k in range(2, min(MOST_SENSES, len(states) - 1) + 1):
        runs = [_k_means(states, states[generator.choice(len(states), k, replace=False)]) for _ in range(RESTARTS)]
        centres = max(runs, key=lambda centres: (states @ centres.T).max(axis=1).sum())
        found.append((silhouette(1 - states @ states.T, (states @ centres.T).argmax(axis=1)), centres))
    return max(found, key=lambda pair: pair[0])[1]


def silhouette(distances: np.ndarray, labels: np.ndarray) -> float:
    members = labels[:, None] == np.unique(labels)
    if members.shape[1] < 2:
        return -np.inf
    means = distances @ members / np.maximum(members.sum(axis=0) - members, 1)
    own, other = means[members], np.where(members, np.inf, means).min(axis=1)
    return float(np.mean((other - own) / np.maximum(own, other) * (members @ members.sum(axis=0) > 1)))


def _k_means(states: np.ndarray, centres: np.ndarray) -> np.ndarray:
    for _ in range(20):
        labels = (states @ centres.T).argmax(axis=1)
        centres = _unit((labels == np.unique(labels)[:, None]) @ states)
    return centres


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-30)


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
    return _unit(found)


def _load(system: str) -> tuple[Any, Any]:
    name, revision = MODELS[system]
    try:
        return load("AutoModel", Pretrained(name, revision), "cpu")
    except KugiriError as error:
        raise KugiriError(
            f"{name} could not be loaded. Check the network, or leave {system} out of `systems`."
        ) from error
