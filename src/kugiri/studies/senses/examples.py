"""What the models make of a few words and of the paper's example sentences."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from kugiri._core.words import Mention
from kugiri.cache import Cache
from kugiri.evaluation import Row
from kugiri.senses import SenseModel
from kugiri.studies.embeddings.systems import stage_name, train

WORDS = ("bank", "cell", "rock", "plant", "court", "star", "party", "fire", "match", "power", "bat", "spring", "right")
SENTENCE = "The bank gave way in the flood."
# The paper's Table 6. Each target is the sixth word.
TABLE_6 = (
    "to that history the country role in the region as indeed",
    "as a conjuror takes his hat he produced an endless swarm",
)
TARGETS = tuple(Mention(sentence.split(), 5) for sentence in TABLE_6)
Rows = dict[str, list[Row]]


def describe(corpus: list[str], settings: dict[str, Any], seed: int, cache: Cache) -> tuple[list[Rows], dict[str, int]]:
    """The example tables of one method, and how many senses it gave each word."""
    parts: list[Rows] = []
    senses: dict[str, int] = {}

    def look(model: SenseModel, _: np.ndarray) -> None:
        lexicon = model.lexicon
        system = stage_name(lexicon)
        tables: Rows = {
            "labels": [
                {"place": place, "word": word, "sense": sense, "probability": max(chances, default=np.nan)}
                for place, (word, sense, chances) in enumerate(model.label(SENTENCE))
            ],
            "pair_example": [{"local_sim": lexicon.compare_words([(TARGETS[0], TARGETS[1])])["local_sim"][0]}],
        }
        if system in ("np-mssg", "improved"):
            counts = np.diff(lexicon.embedding.offsets)
            senses.update(zip(lexicon.vocabulary.words, counts.tolist(), strict=True))
            tokens = sum(sentence.count(" ") + 1 for sentence in corpus)
            size = {"tokens": tokens, "words": len(counts), "senses": counts.sum(), "note": model.note() or ""}
            commonest = np.maximum.reduceat(lexicon.sense_counts, lexicon.embedding.offsets[:-1]).sum()
            size["in_commonest_sense"] = commonest / lexicon.sense_counts.sum()
            tables |= {"vocabulary": [size], "neighbours": _neighbours(model)}
        parts.append({name: [{"system": system, **row} for row in rows] for name, rows in tables.items()})

    train(corpus, settings, seed, cache, on_iteration=look)
    return parts, senses


def _neighbours(model: SenseModel) -> list[dict[str, Any]]:
    return [
        {"word": word, "sense": sense.number, "tokens": sense.tokens, "neighbour": neighbour, "cosine": cosine}
        for word in WORDS
        if word in model
        for sense in model.senses(word, neighbours=6)
        for neighbour, cosine in sense.neighbours
    ]


def ambiguity_marks(senses: dict[str, int], wordnet_senses: Sequence[float] | None) -> list[dict[str, Any]]:
    """Table 6: how many senses each word has, by NP-MSSG and by WordNet."""
    words = [(number, word) for number, target in enumerate(TARGETS, 1) for word in target.words]
    return [
        {"context": number, "word": word, "np_mssg": senses.get(word, 0), "wordnet": known}
        for (number, word), known in zip(words, wordnet_senses or [np.nan] * len(words), strict=True)
    ]
