"""Scoring systems on pairs of sentences."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kugiri._core.words import tokenize
from kugiri.data import SAMPLE
from kugiri.data import sentence_pairs as readers
from kugiri.data.catalogue import catalogue
from kugiri.data.sentence_pairs import SentencePairs
from kugiri.errors import KugiriError
from kugiri.evaluation.resampling import Part
from kugiri.senses import SenseModel
from kugiri.senses.lexicon import Lexicon
from kugiri.studies.embeddings.correlation import pearson, spearman, weights_for
from kugiri.studies.embeddings.experiments import Task, Trial
from kugiri.studies.embeddings.scores import Key, Row, Rows, Scores
from kugiri.studies.embeddings.settings import Settings
from kugiri.studies.embeddings.systems import CONTROLS, predictions
from kugiri.studies.embeddings.variants import SENTENCE_ABLATIONS
from kugiri.studies.sts import claims
from kugiri.studies.sts.tf_idf import tf_idf
from kugiri.studies.study import Run

PUBLIC_SETS = ("sts", "sick", "pit")
TABLE_9 = ("Two men on boat floating on the water", "A wooden yacht on the ocean")
CHANGE_BINS = np.linspace(0, 1, 11)


class Prediction(NamedTuple):
    """One system on one set."""

    similarities: np.ndarray
    coverage: float  # the share of the tokens that it knows
    labels: np.ndarray = np.empty(0)  # of the known tokens
    pair_of_token: np.ndarray = np.empty(0)
    shared: tuple[int, int] = (0, 0)  # the words in both sentences of a pair: with one sense in both, and in all


def predict(lexicon: Lexicon, sets: Sequence[SentencePairs]) -> list[Prediction]:
    return [_predict(lexicon, [(tokenize(left), tokenize(right)) for left, right in s.pairs]) for s in sets]


def _predict(lexicon: Lexicon, pairs: list[tuple[list[str], list[str]]]) -> Prediction:
    sentences = [side for pair in pairs for side in pair]
    reading = lexicon.read(sentences)
    pair_of_token, side = np.divmod(reading.text.sentence_of_token(), 2)
    keys = pair_of_token * len(lexicon.vocabulary.words) + reading.text.words
    _, left, right = np.intersect1d(keys[side == 0], keys[side == 1], return_indices=True)  # first occurrences
    same = reading.labels[side == 0][left] == reading.labels[side == 1][right]
    coverage = len(keys) / max(sum(map(len, sentences)), 1)
    labels, shared = reading.labels.astype(np.int32), (int(same.sum()), len(same))
    return Prediction(lexicon.compare_sentences(pairs), coverage, labels, pair_of_token.astype(np.int32), shared)


def label_example(lexicon: Lexicon, sentences: tuple[str, str]) -> list[Row]:
    model = SenseModel(lexicon)
    similarity = model.sentence_similarity(*sentences)
    return [
        {"sentence": number, "place": place, "word": label.word, "sense": label.sense, "similarity": similarity}
        for number, sentence in enumerate(sentences, 1)
        for place, label in enumerate(model.label(sentence))
    ]


def needs(settings: Settings) -> Sequence[str]:
    return PUBLIC_SETS if "sts" in (settings.pairs, settings.dev) else ()


class SentenceTask(Task):
    paper_systems = tuple(claims.COLUMNS)
    ablations = SENTENCE_ABLATIONS
    predict = predict
    headline_datasets = ("mean",)

    def __init__(self, run: Run[Settings], *, large: bool = False) -> None:
        self.sets: list[SentencePairs] = self.read_sets(run)  # the test sets come first
        self.tests = [pairs for pairs in self.sets if pairs.split == "test"]
        super().__init__(run, large=large)

    def read_sets(self, run: Run[Settings]) -> list[SentencePairs]:
        settings = run.settings
        for name in {settings.pairs, settings.dev} & catalogue().keys() - {"sts"}:
            raise KugiriError(f"{name} cannot be scored alone. Give sts, for the paper's sixteen sets, or your table.")
        folders = [run.data(name) for name in needs(settings)]
        if settings.pairs == "sts":
            tests = readers.read_test_sets(*folders)
        elif settings.pairs == "sample":
            tests = [readers.read_lee()]
        else:
            tests = readers.read_own(run.data(settings.pairs), "test", settings.encoding)
        if settings.dev == "sts":
            return [*tests, *readers.read_dev_sets(tests, *folders)]
        if settings.dev == "sample":
            return [*tests, *readers.read_own(SAMPLE / "senses" / "sentence_pairs.csv", "dev", "utf-8")]
        return [*tests, *readers.read_own(run.data(settings.dev), "dev", settings.encoding)]

    def untrained_outputs(self, systems: Sequence[str]) -> dict[str, list[Prediction]]:
        found, sets = {}, [pairs.pairs for pairs in self.sets]
        if "tf-idf" in systems:
            found["tf-idf"] = [tf_idf([pairs], [side for pair in pairs for side in pair])[0] for pairs in sets]
        if "tf-idf-corpus" in systems:
            found["tf-idf-corpus"] = self.run.cache.call(tf_idf, sets, self.corpus)
        return {system: [Prediction(values, 1.0) for values in outputs] for system, outputs in found.items()}

    def score(self, output: list[Prediction]) -> Iterator[tuple[str, str, str, np.ndarray | float]]:
        by_split: dict[tuple[str, str], list[np.ndarray]] = {}
        for stream, (pairs, prediction) in enumerate(zip(self.sets, output, strict=True), 1):
            if not prediction.coverage and pairs.split == "test":
                raise KugiriError(
                    f"No word of {pairs.name} is in the vocabulary. Give a corpus in its language, with spaces "
                    "between the words of both."
                )
            data = prediction.similarities, pairs.ratings, weights_for(len(pairs.ratings), stream)
            found = {
                "pearson": pearson(*data),
                "spearman": spearman(*data),
                "coverage": np.array([prediction.coverage]),
            }
            for metric, replicates in found.items():
                by_split.setdefault((pairs.split, metric), []).append(replicates)
                yield pairs.name, pairs.split, metric, replicates
        for (split, metric), each in by_split.items():
            yield "mean", split, metric, np.mean(each, axis=0)

    def items(self, output: list[Prediction]) -> Iterator[tuple[str, str, np.ndarray]]:
        for pairs, prediction in zip(self.sets, output, strict=True):
            yield pairs.name, pairs.split, prediction.similarities

    def judge(self, trial: Trial) -> dict[str, list[Part]]:
        if not trial.scores.has(self.paper_systems):
            return {}
        before, after = (Key("mean", "test", system, "pearson") for system in self.paper_systems)
        return {
            "S5": [Part(trial.scores.difference(after, before), claims.PAPER_GAIN, "mean")],
            "S6": [Part(claims.change_gap(*self._changes(trial, standardised=False)), None, "mean")],
        }

    def distance_from_paper(self, scores: Scores) -> float:
        gaps = [
            scores.pooled(Key(pairs.name, "test", system, metric))[0] - claims.TABLE_8[pairs.name][column][place]
            for pairs in self.tests
            if pairs.name in claims.TABLE_8
            for system, column in claims.COLUMNS.items()
            for place, metric in enumerate(("pearson", "spearman"))
        ]
        return float(np.sqrt(np.mean(np.square(gaps)))) if gaps else np.nan

    def analyse(self, trial: Trial) -> Rows:
        systems = [system for system in (*CONTROLS, *self.paper_systems, "improved") if trial.scores.has([system])]
        examples = predictions(self.run, self.corpus, systems, trial.seeds[0], label_example, TABLE_9, **trial.changes)
        tables = {
            "shared_words": [self._shared_words(trial, system) for system in systems],
            "sentence_example": [{"system": s, **row} for s, rows in examples for row in rows if s not in CONTROLS],
        }
        if trial.scores.has(self.paper_systems):
            tables["changes"] = list(self._histograms(trial))
            gap = claims.change_gap(*self._changes(trial, standardised=True))
            tables["standardised_gap"] = [gap._asdict()]
        return tables

    def _shared_words(self, trial: Trial, system: str) -> Row:
        counts = [output.shared for seed in trial.seeds for output in trial.outputs[system, seed][: len(self.tests)]]
        same, shared = np.sum(counts, axis=0)
        return {"system": system, "same_sense": same / shared if shared else np.nan}

    def _changes(self, trial: Trial, *, standardised: bool) -> tuple[list[np.ndarray], list[np.ndarray]]:
        """For each seed and test pair: equation 7's share of changed senses, and which system came closer."""
        changed, winners = [], []
        for seed in trial.seeds:
            shares, won = [], []
            outputs = (trial.outputs[system, seed] for system in self.paper_systems)
            for pairs, old, new in zip(self.tests, *outputs, strict=False):
                size = len(pairs.ratings)
                tokens = np.bincount(old.pair_of_token, minlength=size)
                shares.append(np.bincount(old.pair_of_token, old.labels != new.labels, size) / np.maximum(tokens, 1))
                won.append(claims.closer(old.similarities, new.similarities, pairs.ratings, standardised=standardised))
            changed.append(np.concatenate(shares))
            winners.append(np.concatenate(won))
        return changed, winners

    def _histograms(self, trial: Trial) -> Iterator[Row]:
        """Figure 4, as the mean number of pairs over the seeds."""
        changed, winners = map(np.concatenate, self._changes(trial, standardised=False))
        for system, sign in zip(self.paper_systems, (-1, 1), strict=True):
            counts = np.histogram(changed[winners == sign], CHANGE_BINS)[0] / len(trial.seeds)
            for start, count in zip(CHANGE_BINS, counts, strict=False):
                yield {"closer": system, "share_from": start, "pairs": count}


class HeldOutTask(SentenceTask):
    """The test split of Crisscrossed Captions, which no choice was made on."""

    def read_sets(self, run: Run[Settings]) -> list[SentencePairs]:
        return [readers.read_cxc_test(run.data("cxc_sts"), run.data("mscoco_captions"))]

    def analyse(self, trial: Trial) -> Rows:
        return {}
