"""The experiment `reading`: our model's senses in Tatoeba's raw Japanese, and a model-labelled reading of some."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from kugiri.data.parallel import read_tatoeba
from kugiri.evaluation import Tables, Trial
from kugiri.studies.embeddings.experiments import EmbeddingRun
from kugiri.studies.embeddings.systems import train
from kugiri.studies.senses.wsi import stop_words

CORPUS = "tatoeba_jpn"
NEIGHBOURS = 5
LABELS = Path(__file__).with_name("read_senses.csv")


def analyse(run: EmbeddingRun, _: Sequence[Trial]) -> Iterator[Tables]:
    yield {"read_senses": pd.read_csv(LABELS)}
    (file,) = run.files(CORPUS)
    sentences = list(dict.fromkeys(japanese for japanese, _ in read_tatoeba(file)))
    seed = run.settings.seeds[0]
    model = train(sentences, run.settings.improved(), seed, run.cache, language="ja")
    found = np.diff(model.lexicon.embedding.offsets)
    yield {"stop_words": [{"seed": seed, **stop_words("ja", model.lexicon.vocabulary.words, found)}]}
    for word in model.ambiguous_words():
        for sense in model.senses(word, NEIGHBOURS):
            neighbours = " ".join(dict(sense.neighbours))
            yield {"japanese_senses": [{"word": word, "tokens": sense.tokens, "neighbours": neighbours}]}
