"""Scoring systems on pairs of words in context."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from kugiri.data import SAMPLE
from kugiri.data.catalogue import catalogue
from kugiri.data.word_pairs import WordPairs, rated_words_in_context, read_scws, read_wic
from kugiri.data.wordnet import count_senses
from kugiri.errors import KugiriError
from kugiri.evaluation.resampling import Part, interval, over_seeds
from kugiri.senses.lexicon import Lexicon
from kugiri.studies.embeddings.correlation import mean_rank, spearman, weights_for
from kugiri.studies.embeddings.experiments import Task, Trial
from kugiri.studies.embeddings.scores import Key, Row, Rows, Scores, joined
from kugiri.studies.embeddings.settings import Settings
from kugiri.studies.embeddings.systems import RELEARNED
from kugiri.studies.embeddings.variants import WORD_ABLATIONS
from kugiri.studies.senses import claims
from kugiri.studies.senses.dynamics import Dynamics, follow
from kugiri.studies.senses.examples import TARGETS, ambiguity_marks, describe
from kugiri.studies.study import Run

MIN_PAIRS = 3
Output = list[dict[str, np.ndarray]]  # for each set, each measure's similarities


def predict(lexicon: Lexicon, sets: Sequence[WordPairs]) -> Output:
    return [lexicon.compare_words(pairs.pairs) for pairs in sets]


def needs(settings: Settings) -> list[str]:
    return ["wordnet"] if settings.pairs == "scws" else []


class WordTask(Task):
    paper_systems = claims.STAGES
    ablations = WORD_ABLATIONS
    predict = predict

    def __init__(self, run: Run[Settings], *, large: bool = False) -> None:
        self.test = _read(run, run.settings.pairs, "test")
        self.sets: list[WordPairs] = [self.test]
        if run.settings.dev != "sample":
            self.sets.append(_read(run, run.settings.dev, "dev"))
        super().__init__(run, large=large)
        if run.settings.dev in ("sample", "wic"):
            taken = [(first.word, second.word) for first, second in self.test.pairs]
            self.sets.append(run.cache.call(rated_words_in_context, self.corpus, taken))
        self.headline_datasets = [
            name + suffix for name in {s.name for s in self.sets} for suffix in ("", "-different")
        ]

    def score(self, output: Output) -> Iterator[tuple[str, str, str, np.ndarray | float]]:
        for pairs, similarities in zip(self.sets, output, strict=True):
            known = np.isfinite(similarities["local_sim"])
            if pairs is self.test and known.sum() < MIN_PAIRS:
                raise KugiriError(
                    f"Only {known.sum()} of the {len(known)} pairs in {pairs.name} have both words in the vocabulary, "
                    f"and a correlation needs {MIN_PAIRS}. Give a larger corpus or other pairs, or lower min_count."
                )
            subsets = {pairs.name: np.ones(len(known), bool)}
            if pairs is self.test:
                subsets[f"{pairs.name}-different"] = pairs.different()
            for name, subset in subsets.items():
                if (size := int((kept := known & subset).sum())) >= MIN_PAIRS:
                    for metric, values in similarities.items():
                        yield (
                            name,
                            pairs.split,
                            metric,
                            spearman(values[kept], pairs.ratings[kept], weights_for(size, 1)),
                        )
                    yield name, pairs.split, "coverage", size / subset.sum()

    def items(self, output: Output) -> Iterator[tuple[str, str, np.ndarray]]:
        for pairs, similarities in zip(self.sets, output, strict=True):
            yield pairs.name, pairs.split, similarities["avg_sim_c"]

    def judge(self, trial: Trial) -> dict[str, list[Part]]:
        name = self.test.name
        parts: dict[str, list[Part]] = {}
        if trial.scores.has(self.paper_systems):
            parts |= claims.score_claims(trial.scores, name)
            parts["S3"] = claims.period_claim(self._dynamics(trial), name)
        if trial.scores.has(self.paper_systems[:2]):
            before, after = (self._local_sims(trial, system) for system in self.paper_systems[:2])
            if len(set(self.test.ratings[np.isfinite(before[0])] >= claims.RELATED_FROM)) == 2:
                parts["S4"] = [claims.unrelated_claim(before, after, self.test.ratings, name)]
        return parts

    def distance_from_paper(self, scores: Scores) -> float:
        gaps = [
            scores.pooled(Key(self.test.name, "test", system, metric))[0] - published
            for metric, column in claims.TABLE_3.items()
            for system, published in zip(self.paper_systems, column, strict=True)
            if scores.has([system])
        ]
        return float(np.sqrt(np.mean(np.square(gaps))))

    def analyse(self, trial: Trial) -> Rows:
        run, seed, parts = self.run, trial.seeds[0], []
        if trial.scores.has(self.paper_systems):
            runs = zip(trial.seeds, self._dynamics(trial), strict=True)
            parts.append({"dynamics": [row for seed, dynamics in runs for row in dynamics.rows(seed)]})
        if trial.scores.has(self.paper_systems[:2]):
            tables, senses = run.cache.call(
                describe, self.corpus, run.settings.method(**trial.changes), seed, run.cache
            )
            words, counted = [word for target in TARGETS for word in target.words], None
            if needs(run.settings):
                counted = run.cache.call(count_senses, run.data("wordnet") / "wordnet.zip", words)
            analyses = {
                "confusion": [row for system in self.paper_systems[:2] for row in self._confusion(trial, system)],
                "ambiguity": self._ambiguous_neighbours(trial, senses),
                "pair_words": ambiguity_marks(senses, counted),
            }
            parts += [tables, analyses]
        if trial.scores.has(["improved"]):
            parts.append(run.cache.call(describe, self.corpus, run.settings.improved(), seed, run.cache)[0])
        return joined(parts)

    def _dynamics(self, trial: Trial) -> list[Dynamics]:
        settings, cache = self.run.settings.method(**trial.changes, iterations=len(RELEARNED)), self.run.cache
        return [cache.call(follow, self.corpus, settings, seed, cache) for seed in trial.seeds]

    def _local_sims(self, trial: Trial, system: str) -> list[np.ndarray]:
        return [trial.outputs[system, seed][0]["local_sim"] for seed in trial.seeds]

    def _confusion(self, trial: Trial, system: str) -> Iterator[Row]:
        """Table 4, as means over the seeds, with the AUC, which no shift of all the cosines can move."""
        runs = self._local_sims(trial, system)
        known = np.isfinite(runs[0])
        related, cosines = self.test.ratings[known] >= claims.RELATED_FROM, np.array(runs)[:, known]
        counts = {
            f"{sign}_{kind}": (side & members).sum(axis=1).mean()
            for sign, side in (("positive", cosines >= 0), ("negative", cosines < 0))
            for kind, members in (("related", related), ("unrelated", ~related))
        }
        weights = weights_for(len(related), 1)
        aucs = [0.5 + mean_rank(row, related, weights) - mean_rank(row, ~related, weights) for row in cosines]
        auc, low, high = interval(over_seeds(aucs))
        yield {"system": system, **counts, "median_cosine": np.median(cosines), "auc": auc, "low": low, "high": high}

    def _ambiguous_neighbours(self, trial: Trial, senses: dict[str, int]) -> list[Row]:
        """Figure 3: the contexts of the wrongly judged pairs, by how many of their words have several senses."""
        counts: Counter[tuple[str, int]] = Counter()
        cosines, window = self._local_sims(trial, RELEARNED[0])[0], self.run.settings.window
        for pair, rating, cosine in zip(self.test.pairs, self.test.ratings, cosines, strict=True):
            if np.isfinite(cosine) and (cosine >= 0) != (rating >= claims.RELATED_FROM):
                for words, position in (side.within(window) for side in pair):
                    several = sum(senses.get(word, 0) > 1 for place, word in enumerate(words) if place != position)
                    counts["false positives" if cosine >= 0 else "false negatives", several] += 1
        return [{"error": error, "words": n, "contexts": count} for (error, n), count in sorted(counts.items())]


def _read(run: Run[Any], name: str, split: str) -> WordPairs:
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
