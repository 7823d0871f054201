"""Scoring translations by BLEU, chrF and RIBES, with outputs and references in one form."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sacrebleu.metrics import BLEU, CHRF

from kugiri.evaluation import Frames, ItemSet, Key, Score, Task, Training, with_parse
from kugiri.evaluation.english_words import split_words, whole_words
from kugiri.evaluation.overlap import Overlap, ribes
from kugiri.evaluation.resampling import totals
from kugiri.studies.tagged_mt.corpora import ParallelCorpus
from kugiri.studies.tagged_mt.folds import over_folds, whole_and_folds
from kugiri.translation.sentences import Japanese


def _spaced(japanese: Japanese) -> str:
    return japanese if isinstance(japanese, str) else " ".join(japanese.words)


class TranslationTask(Task):
    """With `choosing`, it scores the development pairs that no system is tuned on. `most` cuts the items short."""

    def __init__(self, corpus: ParallelCorpus, *, choosing: bool = False, most: int | None = None) -> None:
        train = [(_spaced(ja), en) for ja, en in corpus.train]
        dev = [(_spaced(ja), en) for ja, en in corpus.dev_sets[0]]
        self.corpus = corpus
        self.train = Training(train, dev, source=corpus)
        pairs = corpus.scored[:most]
        items = [with_parse(_spaced(ja), ja) for ja, _ in pairs]
        self.sets = [ItemSet(corpus.name, "dev" if choosing else "test", items, [en for _, en in pairs])]
        self.overlaps = (
            Overlap("bleu", BLEU(lowercase=True, force=True), whole_words),
            Overlap("chrf", CHRF(lowercase=True), whole_words),
        )

    def describe(self, items: ItemSet) -> pd.DataFrame:
        return pd.DataFrame({"ja": list(map(str, items.items)), "en": items.answers})

    def judge(self, items: ItemSet, outputs: pd.DataFrame) -> pd.DataFrame:
        texts = outputs.output.tolist()
        counts = [overlap.counts(texts, [[english] for english in items.answers]) for overlap in self.overlaps]
        orders = map(ribes, map(split_words, texts), map(split_words, items.answers))
        return pd.concat(counts, axis=1).assign(ribes=list(orders))

    def score(self, numbers: Frames) -> Iterator[Score]:
        for items, frame in numbers.items():
            folds = self.corpus.folds
            drawn = whole_and_folds(len(frame), folds) if folds > 1 else None
            # Published numbers leave out chrF's many counts.
            found = {it.name: it.replicates(frame, drawn) for it in self.overlaps if f"{it.name}_0" in frame}
            # BLEU's first two counts are the words of the output and of the reference.
            columns = frame[["bleu_0", "bleu_1", "ribes"]].assign(sentences=1)
            words, wanted, order, sentences = totals(columns, drawn).T
            found["ribes"] = order / sentences
            found["length_ratio"] = words / np.maximum(wanted, 1)
            for metric, scores in found.items():
                replicates = over_folds(scores) if folds > 1 else scores
                yield Score(Key(items.name, items.split, metric), replicates, len(frame))

    def bleu(self, items: ItemSet, outputs: pd.DataFrame) -> float:
        """With no interval."""
        return self.overlaps[0].replicates(self.judge(items, outputs))[0]

    def provenance(self) -> dict[str, Any]:
        return {"signatures": self.overlaps[0].signature() | self.overlaps[1].signature()}
