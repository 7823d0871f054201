"""The measure: which outputs are useful and which are restructured, and how far they overlap with other captions."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
from sacrebleu.metrics import BLEU

from kugiri.data.english_text import detokenised
from kugiri.evaluation import Frames, ItemSet, Key, Run, Score, Task, Training, mean
from kugiri.evaluation.english_words import whole_words, without_escapes
from kugiri.evaluation.overlap import Overlap
from kugiri.evaluation.paraphrases.judges import Judges, alike, assess, revisions
from kugiri.evaluation.paraphrases.structure import tree_distances
from kugiri.paraphrase.parsing import parser_version
from kugiri.studies.paraphrase.corpus import Captions, chunks_of
from kugiri.studies.paraphrase.settings import ParaphraseSettings
from kugiri.studies.paraphrase.systems import Paraphrasers

HEADLINE = ("restructured", "useful")
SHARES = (*HEADLINE, "answered", "reordered", "meaning", "fluent")
IBLEU_ALPHA = 0.9  # Sun and Zhou, 2012


def _as_written(output: str, given: str) -> str:
    """The judges read English, so a tokeniser's spaces and escapes are undone, unless the input has them too."""

    def undone(text: str) -> str:
        return detokenised(without_escapes(text))

    return undone(output) if undone(given) == given else output


class ParaphraseTask(Task):
    def __init__(self, run: Run[ParaphraseSettings], corpus: Captions) -> None:
        self.corpus = corpus
        self.sets = corpus.sets
        self.judges = Judges(run.settings, run.cache, corpus.train or chunks_of(self.sets[-1].items))
        train = [sentence.text for sentence in corpus.train]
        dev = [sentence.text for sentence in corpus.dev]
        self.train = Training(train, dev, source=cache(partial(Paraphrasers, run, corpus)))
        self.bleu = Overlap("bleu", BLEU(lowercase=True), whole_words)
        self.self_bleu = Overlap("self_bleu", BLEU(lowercase=True), whole_words)

    def describe(self, items: ItemSet) -> pd.DataFrame:
        return pd.DataFrame([(s.text, s.marked) for s in chunks_of(items.items)], columns=["sentence", "marked"])

    def judge(self, items: ItemSet, outputs: pd.DataFrame) -> pd.DataFrame:
        """For BLEU, a system that gives nothing has left the input as it was. Some inputs have no references."""
        texts = list(map(_as_written, outputs.output, items.items))
        verdicts = assess(self.judges, chunks_of(items.items), texts).astype(dict.fromkeys(SHARES, int))
        scored = [text or given.text for text, given in zip(texts, items.answers, strict=True)]
        counts = [self.self_bleu.counts(scored, [[given.text] for given in items.answers])]
        kept = [at for at, given in enumerate(items.answers) if given.references]
        if kept:
            references = [items.answers[at].references for at in kept]
            counts.append(self.bleu.counts([scored[at] for at in kept], references).set_axis(kept))
        if self.judges.settings.role_judge:  # which says that spaCy may be used
            pairs = {at: (alike(str(items.items[at])), alike(text)) for at, text in enumerate(texts) if text}
            found = self.judges.cache.each(tree_distances, list(pairs.values()), parser_version(), step=1000)
            counts.append(pd.DataFrame({"tree_distance": found}, index=list(pairs), dtype=float))
        return pd.concat([verdicts[["kind", *SHARES]], *counts], axis=1)

    def score(self, numbers: Frames) -> Iterator[Score]:
        tests = [frame for items, frame in numbers.items() if items.split == "test"]
        if len(tests) > 1:
            for name in SHARES:
                overall = np.mean([mean(frame[name]) for frame in tests], axis=0)
                yield Score(Key("mean", "test", name), overall, sum(map(len, tests)))
        for items, frame in numbers.items():
            found: dict[str, Any] = {name: mean(frame[name]) for name in SHARES}
            if "tree_distance" in frame and frame.tree_distance.count():
                found["tree_distance"] = mean(frame.tree_distance.dropna())
            found["self_bleu"] = self.self_bleu.replicates(frame)
            if "bleu_0" in frame and frame.bleu_0.count():
                kept = frame.dropna(subset="bleu_0")
                bleu = self.bleu.replicates(kept)
                own = self.self_bleu.replicates(kept)
                found |= {"bleu": bleu, "ibleu": IBLEU_ALPHA * bleu - (1 - IBLEU_ALPHA) * own}
            yield from (Score(Key(items.name, items.split, name), it, len(frame)) for name, it in found.items())

    def provenance(self) -> dict[str, Any]:
        signatures = self.bleu.signature() | self.self_bleu.signature()
        return {"models": revisions(self.judges.models.values()), "signatures": signatures}
