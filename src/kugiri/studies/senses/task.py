"""Scoring systems on pairs of words in context."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import ClassVar

import numpy as np
import pandas as pd

from kugiri._core.words import Mention
from kugiri.data import SAMPLE
from kugiri.data.catalogue import catalogue
from kugiri.data.word_pairs import WordPairs, rated_words_in_context, read_scws, read_wic
from kugiri.data.wordnet import count_senses
from kugiri.errors import KugiriError
from kugiri.evaluation import Frames, ItemSet, Key, Part, Row, Score, Tables, Training, Trial
from kugiri.evaluation.correlation import auc, spearman
from kugiri.evaluation.resampling import interval, over_seeds, weights
from kugiri.senses.lexicon import Lexicon
from kugiri.studies.embeddings import yardsticks
from kugiri.studies.embeddings.experiments import EmbeddingRun, SimilarityTask
from kugiri.studies.embeddings.settings import EmbeddingSettings
from kugiri.studies.embeddings.systems import RELEARNED, UNTRAINED_SENSES, load_corpus, one_way
from kugiri.studies.senses import claims
from kugiri.studies.senses.dynamics import Dynamics, follow
from kugiri.studies.senses.examples import TARGETS, ambiguity_marks, inventory

MIN_PAIRS = 3
MEASURES = ("avg_sim_c", "local_sim")


def answer(lexicon: Lexicon, pairs: Sequence[tuple[Mention, Mention]]) -> pd.DataFrame:
    """The vectors have single precision, so later digits are noise."""
    found = pd.DataFrame(lexicon.compare_words(pairs)).round(6).rename(columns={"avg_sim_c": "output"})
    return found.assign(one_way=one_way(lexicon))


def needs(settings: EmbeddingSettings) -> list[str]:
    return ["wordnet"] if settings.pairs == "scws" else []


class WordTask(SimilarityTask):
    may_skip = True
    paper_systems = claims.STAGES
    answer = answer
    yardsticks: ClassVar = {"distilbert": yardsticks.distilbert}

    def __init__(self, run: EmbeddingRun) -> None:
        super().__init__(run)
        found = [_read(run, run.settings.pairs, "test")]
        if run.settings.dev != "sample":
            found.append(_read(run, run.settings.dev, "dev"))
        passages = (" ".join(side.words) for each in found for pair in each.pairs for side in pair)
        self.train = Training(load_corpus(run, passages))
        if run.settings.dev in ("sample", "wic") and self.train:
            taken = [(first.word, second.word) for first, second in found[0].pairs]
            found.append(run.cache.call(rated_words_in_context, self.train, taken))
        self.sets = [ItemSet(it.name, it.split, list(map(_frozen, it.pairs)), it.ratings) for it in found]
        self.test, self._different = self.sets[0], found[0].different()

    def describe(self, items: ItemSet) -> pd.DataFrame:
        rows = [(a.word, b.word, _marked(a), _marked(b)) for a, b in items.items]
        return pd.DataFrame(rows, columns=["word1", "word2", "context1", "context2"]).assign(score=items.answers)

    def judge(self, items: ItemSet, outputs: pd.DataFrame) -> pd.DataFrame:
        """A system that gives one similarity has it scored as both measures."""
        if items is self.test and (known := outputs.output.count()) < MIN_PAIRS:
            raise KugiriError(
                f"Only {known} of the {len(outputs)} pairs in {items.name} got a similarity, and a correlation "
                f"needs {MIN_PAIRS}. If words are unknown, give a larger corpus or other pairs, or lower min_count."
            )
        return pd.DataFrame({"avg_sim_c": outputs.output, "local_sim": outputs.get("local_sim", outputs.output)})

    def score(self, numbers: Frames) -> Iterator[Score]:
        for items, frame in numbers.items():
            subsets = {items.name: np.ones(len(frame), bool)}
            if items is self.test:
                subsets[f"{items.name}-different"] = self._different
            for name, subset in subsets.items():
                if (size := int((kept := frame.local_sim.notna().to_numpy() & subset).sum())) >= MIN_PAIRS:
                    for metric in MEASURES:
                        rho = spearman(frame[metric].to_numpy()[kept], items.answers[kept], weights(size))
                        yield Score(Key(name, items.split, metric), rho, size)
                    yield Score(Key(name, items.split, "coverage"), np.array([size / subset.sum()]), size)

    def effects(self, trial: Trial) -> dict[str, list[Part]]:
        name, ratings, parts = self.test.name, self.test.answers, {}
        if trial.has(*self.paper_systems):
            parts = claims.score_claims(trial, name) | {"S3": claims.period_claim(self._dynamics(trial), name)}
        if trial.has(*self.paper_systems[:2]):
            before, after = (self._local_sims(trial, system) for system in self.paper_systems[:2])
            if len(set(ratings[np.isfinite(before[0])] >= claims.RELATED_FROM)) == 2:
                parts["S4"] = [claims.unrelated_claim(before, after, ratings, name)]
        return parts

    def analyse(self, trial: Trial) -> Iterator[Tables]:
        settings, cache = self.run.settings, self.run.cache
        if trial.has(*self.paper_systems):
            for seed, dynamics in zip(settings.seeds, self._dynamics(trial), strict=True):
                yield {"dynamics": dynamics.rows(seed)}
            yield {"mechanism": self._mechanism(trial), "same_sense": self._same_sense(trial)}
        if trial.has(*self.paper_systems[:2]):
            size, senses = cache.call(
                inventory, self.train, dict(trial["np-mssg"].system.settings), settings.seeds[0], cache
            )
            words, counted = [word for target in TARGETS for word in target.words], None
            if needs(settings):
                counted = cache.call(count_senses, self.run.data("wordnet") / "wordnet.zip", words)
            yield {
                "vocabulary": [size],
                "confusion": [self._confusion(trial, system) for system in self.paper_systems[:2]],
                "ambiguity": self._ambiguous_neighbours(trial, senses),
                "pair_words": ambiguity_marks(senses, counted),
            }

    def _dynamics(self, trial: Trial) -> list[Dynamics]:
        """Without the further seeds of the claims: its effects are clear with few."""
        last = trial[RELEARNED[-1]]
        cache = self.run.cache
        seeds = [seed for seed in self.run.settings.seeds if seed in last.outputs]
        return [cache.call(follow, self.train, dict(last.system.settings), seed, cache) for seed in seeds]

    def _local_sims(self, trial: Trial, system: str) -> list[np.ndarray]:
        return [numbers[self.test].local_sim.to_numpy() for numbers in trial[system].numbers.values()]

    def _mechanism(self, trial: Trial) -> Iterator[Row]:
        """S1's gain if only some pairs took their re-learned localSim, and the rest kept NP-MSSG's."""
        before, *later = (np.array(self._local_sims(trial, system)) for system in self.paper_systems)
        known = np.isfinite(before[0])

        def rho(cosines: np.ndarray) -> np.ndarray:
            return spearman(cosines, self.test.answers[known], weights(len(cosines)))

        start = [rho(row[known]) for row in before]
        kinds = {"all pairs": known, "a word with itself": ~self._different, "different words": self._different}
        for name, taken in kinds.items():
            mixed = np.where(taken, later, before)[:, :, known]  # iterations, seeds, pairs
            gains = [np.mean([rho(row) for row in mixed[:, n]], axis=0) - first for n, first in enumerate(start)]
            yield {"pairs": name, "scored": int(np.sum(taken & known)), **interval(over_seeds(gains))._asdict()}

    def _same_sense(self, trial: Trial) -> Iterator[Row]:
        """How often a word that is paired with itself gets the same sense twice."""
        for system in filter(trial.has, (*UNTRAINED_SENSES, *self.paper_systems)):
            cosines = np.array(self._local_sims(trial, system))[:, ~self._different]
            yield {"system": system, "share": np.sum(cosines > 0.99999) / (np.isfinite(cosines).sum() or np.nan)}

    def _confusion(self, trial: Trial, system: str) -> Row:
        """Table 4, as means over the seeds, with the AUC, which no shift of all the cosines can move."""
        runs = self._local_sims(trial, system)
        known = np.isfinite(runs[0])
        related, cosines = self.test.answers[known] >= claims.RELATED_FROM, np.array(runs)[:, known]
        counts = {
            f"{sign}_{kind}": (side & members).sum(axis=1).mean()
            for sign, side in (("positive", cosines >= 0), ("negative", cosines < 0))
            for kind, members in (("related", related), ("unrelated", ~related))
        }
        drawn = weights(len(related))
        area, low, high = interval(over_seeds([auc(row, related, drawn) for row in cosines]))
        return {"system": system, **counts, "median_cosine": np.median(cosines), "auc": area, "low": low, "high": high}

    def _ambiguous_neighbours(self, trial: Trial, senses: dict[str, int]) -> list[Row]:
        """Figure 3: the contexts of the wrongly judged pairs, by how many of their words have several senses."""
        counts: Counter[tuple[str, int]] = Counter()
        cosines, window = self._local_sims(trial, RELEARNED[0])[0], self.run.settings.window
        for pair, rating, cosine in zip(self.test.items, self.test.answers, cosines, strict=True):
            if np.isfinite(cosine) and (cosine >= 0) != (rating >= claims.RELATED_FROM):
                for words, position in (side.within(window) for side in pair):
                    several = sum(senses.get(word, 0) > 1 for place, word in enumerate(words) if place != position)
                    counts["false positives" if cosine >= 0 else "false negatives", several] += 1
        return [{"error": error, "words": n, "contexts": count} for (error, n), count in sorted(counts.items())]


def _frozen(pair: tuple[Mention, Mention]) -> tuple[Mention, ...]:
    """So that no system can change what the next one is given."""
    return tuple(Mention(tuple(words), position) for words, position in pair)


def _marked(mention: Mention) -> str:
    words, at = mention
    return " ".join([*words[:at], "<b>", words[at], "</b>", *words[at + 1 :]])


def _read(run: EmbeddingRun, name: str, split: str) -> WordPairs:
    if name == "sample":
        return read_scws(SAMPLE / "senses" / "word_pairs.tsv", name, split)
    if (name, split) == ("wic", "dev"):
        return read_wic(run.data(name))
    if name == "scws":
        return read_scws(run.data(name) / "ratings.txt", name, split)
    if name in catalogue():
        raise KugiriError(f"{name} is no {split} set of word pairs. Give scws, wic as dev, or a file in SCWS's layout.")
    path = run.data(name)
    return read_scws(path, path.stem, split, run.settings.encoding)
