"""How many senses NP-MSSG gives the corpus's words, and those of the paper's example."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from kugiri._core.words import Mention
from kugiri.cache import Cache
from kugiri.evaluation import Row
from kugiri.studies.embeddings.systems import train

# The paper's Table 6. Each target is the sixth word.
TABLE_6 = (
    "to that history the country role in the region as indeed",
    "as a conjuror takes his hat he produced an endless swarm",
)
TARGETS = tuple(Mention(sentence.split(), 5) for sentence in TABLE_6)


def inventory(corpus: list[str], recipe: dict[str, Any], seed: int, cache: Cache) -> tuple[Row, dict[str, int]]:
    """The size of NP-MSSG's vocabulary, and how many senses it gave each word."""
    lexicon = train(corpus, recipe | {"iterations": 0}, seed, cache).lexicon
    offsets = lexicon.embedding.offsets
    commonest = np.maximum.reduceat(lexicon.sense_counts, offsets[:-1]).sum()
    size = {
        "words": len(offsets) - 1,
        "senses": offsets[-1],
        "in_commonest_sense": commonest / lexicon.sense_counts.sum(),
    }
    return size, dict(zip(lexicon.vocabulary.words, np.diff(offsets).tolist(), strict=True))


def ambiguity_marks(senses: dict[str, int], wordnet_senses: Sequence[float] | None) -> list[dict[str, Any]]:
    """Table 6: how many senses each word has, by NP-MSSG and by WordNet."""
    words = [(number, word) for number, target in enumerate(TARGETS, 1) for word in target.words]
    return [
        {"context": number, "word": word, "np_mssg": senses.get(word, 0), "wordnet": known}
        for (number, word), known in zip(words, wordnet_senses or [np.nan] * len(words), strict=True)
    ]
