"""The experiment `japanese`: our model's senses in Tatoeba's raw Japanese."""

from collections.abc import Iterator, Sequence

import numpy as np

from kugiri.data.parallel import read_tatoeba
from kugiri.evaluation import Tables, Trial
from kugiri.studies.embeddings.experiments import EmbeddingRun
from kugiri.studies.embeddings.systems import train
from kugiri.studies.senses.wsi import stop_words

CORPUS = "tatoeba_jpn"
NEIGHBOURS = 5


def analyse(run: EmbeddingRun, _: Sequence[Trial]) -> Iterator[Tables]:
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
