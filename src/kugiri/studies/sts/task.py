"""Scoring systems on pairs of sentences."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy import sparse

from kugiri._core.words import tokenize
from kugiri.data import SAMPLE
from kugiri.data import sentence_pairs as readers
from kugiri.data.catalogue import catalogue
from kugiri.errors import KugiriError
from kugiri.evaluation import Add, Frames, ItemSet, Key, Part, Row, Score, Tables, Training, Trial, interval, weights
from kugiri.evaluation.correlation import pearson, spearman
from kugiri.evaluation.resampling import over_seeds
from kugiri.senses.baselines import tf_idf
from kugiri.senses.lexicon import Lexicon
from kugiri.studies.embeddings import yardsticks
from kugiri.studies.embeddings.experiments import EmbeddingRun, SimilarityTask
from kugiri.studies.embeddings.settings import EmbeddingSettings
from kugiri.studies.embeddings.systems import CONTROLS, UNTRAINED_SENSES, load_corpus, one_way
from kugiri.studies.sts import claims

HELD_OUT = "cxc_sts"  # the test split of Crisscrossed Captions, which no choice was made on
SOURCES = {"sts": ("sts", "sick", "pit"), HELD_OUT: (HELD_OUT, "mscoco_captions")}
CHANGE_BINS = np.linspace(0, 1, 11)


def answer(lexicon: Lexicon, pairs: Sequence[tuple[str, str]]) -> pd.DataFrame:
    """With each pair's known tokens' `labels`, the words that its sentences share, and how many have the same sense.

    `overlap` is the cosine that the sums would have if no two senses' vectors had anything in common.
    """
    words = [(tokenize(left), tokenize(right)) for left, right in pairs]
    sentences = [side for pair in words for side in pair]
    reading = lexicon.read(sentences)
    pair_of_token, side = np.divmod(reading.text.sentence_of_token(), 2)
    keys = pair_of_token * len(lexicon.vocabulary.words) + reading.text.words
    _, left, right = np.intersect1d(keys[side == 0], keys[side == 1], return_indices=True)  # first occurrences
    sharing = pair_of_token[side == 0][left]
    same = reading.labels[side == 0][left] == reading.labels[side == 1][right]
    size = len(sentences), len(lexicon.sense_counts)
    bags = sparse.csr_array((np.ones(len(keys)), (reading.text.sentence_of_token(), reading.labels)), shape=size)
    lengths = np.sqrt(np.maximum((bags * bags).sum(axis=1), 1))
    columns = {
        "output": lexicon.compare_sentences(words),
        "coverage": len(keys) / max(sum(map(len, sentences)), 1),
        "labels": [part.tobytes() for part in np.split(reading.labels.astype(np.int32), reading.text.starts[2:-1:2])],
        "shared": np.bincount(sharing, minlength=len(pairs)),
        "same": np.bincount(sharing, same, minlength=len(pairs)),
        "overlap": (bags[0::2] * bags[1::2]).sum(axis=1) / (lengths[0::2] * lengths[1::2]),
        "one_way": one_way(lexicon),
    }
    return pd.DataFrame(columns)


def needs(settings: EmbeddingSettings) -> list[str]:
    return [name for given in dict.fromkeys((settings.pairs, settings.dev)) for name in SOURCES.get(given, ())]


def _read(run: EmbeddingRun) -> list[readers.SentencePairs]:
    """The test sets come first."""
    settings, folders = run.settings, [run.data(name) for name in needs(run.settings)]
    if settings.pairs == settings.dev == HELD_OUT:
        return [readers.read_cxc_test(*folders)]
    for name in {settings.pairs, settings.dev} & catalogue().keys() - {"sts"}:
        raise KugiriError(f"{name} cannot be scored alone. Give sts, for the paper's sixteen sets, or your table.")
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


class SentenceTask(SimilarityTask):
    paper_systems = tuple(claims.COLUMNS)
    answer = answer
    yardsticks: ClassVar = {"wordllama": yardsticks.wordllama, "minilm": yardsticks.minilm}

    def __init__(self, run: EmbeddingRun) -> None:
        super().__init__(run)
        self.sets = [ItemSet(pairs.name, pairs.split, pairs.pairs, pairs.ratings) for pairs in _read(run)]
        self.tests = [items for items in self.sets if items.split == "test"]
        self.train = Training(load_corpus(run, (side for items in self.sets for pair in items.items for side in pair)))

    @classmethod
    def enter(cls, settings: EmbeddingSettings, add: Add) -> None:
        if "tf-idf" in settings.systems:
            add("tf-idf", lambda corpus, seed: lambda pairs: tf_idf([side for pair in pairs for side in pair])(pairs))
        if "tf-idf-corpus" in settings.systems:
            add("tf-idf-corpus", lambda corpus, seed: tf_idf(corpus))
        super().enter(settings, add)

    def describe(self, items: ItemSet) -> pd.DataFrame:
        return pd.DataFrame(items.items, columns=["sentence1", "sentence2"]).assign(score=items.answers)

    def is_headline(self, dataset: str) -> bool:
        return dataset == "mean"

    def judge(self, items: ItemSet, outputs: pd.DataFrame) -> pd.DataFrame:
        numbers = outputs[["output"]].assign(coverage=outputs.get("coverage", 1.0))
        if items.split == "test" and not numbers.coverage.any():
            raise KugiriError(
                f"No word of {items.name} is in the vocabulary. Give a corpus in its language, with spaces "
                "between the words of both."
            )
        return numbers

    def score(self, numbers: Frames) -> Iterator[Score]:
        each = defaultdict(list)
        for items, frame in numbers.items():
            data = frame.output.to_numpy(), items.answers, weights(len(frame), stream=self.sets.index(items) + 1)
            found = {"pearson": pearson(*data), "spearman": spearman(*data)}
            for metric, replicates in (
                found | {name: frame[name].to_numpy()[:1] for name in frame.columns[1:]}
            ).items():
                each[items.split, metric].append(
                    score := Score(Key(items.name, items.split, metric), replicates, len(frame))
                )
                yield score
        for (split, metric), scores in each.items():
            _, by_set, sizes = zip(*scores, strict=True)
            yield Score(Key("mean", split, metric), np.mean(by_set, axis=0), sum(sizes))

    def effects(self, trial: Trial) -> dict[str, list[Part]]:
        if not trial.has(*self.paper_systems):
            return {}
        (before, after), key = map(trial.__getitem__, self.paper_systems), Key("mean", "test", "pearson")
        return {
            "S5": [Part(after.lead(before, key), claims.PAPER_GAIN, "mean", after.sizes[key])],
            "S6": [Part(claims.change_gap(*self._changes(trial, standardised=False)), None, "mean", after.sizes[key])],
        }

    def analyse(self, trial: Trial) -> Iterator[Tables]:
        for system in filter(trial.has, (*UNTRAINED_SENSES, *CONTROLS, *self.paper_systems, "improved")):
            frames = pd.concat(outputs[items] for outputs in trial[system].outputs.values() for items in self.tests)
            yield {
                "shared_words": [{"system": system, "same_sense": frames.same.sum() / (frames.shared.sum() or np.nan)}]
            }
        if trial.has(*self.paper_systems):
            gap = interval(claims.change_gap(*self._changes(trial, standardised=True)))
            yield {"changes": self._histograms(trial), "standardised_gap": [gap._asdict()]}
            yield {"overlap_gain": [self._overlap_gain(trial)]}

    def _overlap_gain(self, trial: Trial) -> Row:
        """S5's gain, with the senses' overlap in place of the vectors."""

        def score(outputs: Frames) -> np.ndarray:
            drawn = ((items, weights(len(items.items), stream=self.sets.index(items) + 1)) for items in self.tests)
            return np.mean([pearson(outputs[items].overlap.to_numpy(), items.answers, w) for items, w in drawn], axis=0)

        before, after = (over_seeds(list(map(score, trial[name].outputs.values()))) for name in self.paper_systems)
        return interval(after - before)._asdict()

    def _changes(self, trial: Trial, *, standardised: bool) -> tuple[list[np.ndarray], list[np.ndarray]]:
        """For each seed and test pair: equation 7's share of changed senses, and which system came closer."""
        changed, winners = [], []
        for before, after in zip(*(trial[system].outputs.values() for system in self.paper_systems), strict=True):
            shares, won = list[float](), []
            for items in self.tests:
                old, new = before[items], after[items]
                shares += map(_share_changed, old.labels, new.labels)
                similarities = old.output.to_numpy(), new.output.to_numpy()
                won.append(claims.closer(*similarities, items.answers, standardised=standardised))
            changed.append(np.array(shares))
            winners.append(np.concatenate(won))
        return changed, winners

    def _histograms(self, trial: Trial) -> Iterator[Row]:
        """Figure 4, as the mean number of pairs over the seeds."""
        changed, winners = self._changes(trial, standardised=False)
        for system, sign in zip(self.paper_systems, (-1, 1), strict=True):
            counts = np.histogram(np.concatenate(changed)[np.concatenate(winners) == sign], CHANGE_BINS)[0]
            for start, count in zip(CHANGE_BINS, counts / len(changed), strict=False):
                yield {"closer": system, "share_from": start, "pairs": count}


def _share_changed(old: bytes, new: bytes) -> float:
    return np.count_nonzero(np.frombuffer(old, np.int32) != np.frombuffer(new, np.int32)) / max(len(old) // 4, 1)
