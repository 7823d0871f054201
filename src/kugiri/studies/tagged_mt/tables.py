"""Running systems with every seed, and the rows that all experiments report of them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from kugiri.evaluation.resampling import interval, over_seeds
from kugiri.studies.study import Run
from kugiri.studies.tagged_mt.corpora import Corpus
from kugiri.studies.tagged_mt.settings import Settings
from kugiri.studies.tagged_mt.systems import Scored, System
from kugiri.translation.settings import TranslatorSettings

DETECTABLE = 2.8  # standard errors: an effect this large is found four times in five, at the 5% level
BySeed = Sequence[Scored]


def lead(one: BySeed, other: BySeed, metric: str = "bleu") -> np.ndarray:
    """The replicates of one system's score less the other's."""
    return over_seeds([a.scores[metric] - b.scores[metric] for a, b in zip(one, other, strict=True)])


def summarised(replicates: np.ndarray) -> dict[str, float]:
    return {**interval(replicates)._asdict(), "detectable": DETECTABLE * replicates[1:].std()}


class Bench:
    """Runs systems on one corpus, and adds their rows to `tables`."""

    def __init__(self, run: Run[Settings], corpus: Corpus, tables: defaultdict[str, list[dict[str, Any]]]) -> None:
        self.run, self.corpus, self.tables = run, corpus, tables
        self.seeds, self.split = run.settings.seeds, "test"

    def system(self, **changes: Any) -> System:
        """The run's tagged system, with some changes."""
        return self.of(self.run.settings.part(TranslatorSettings).but(**changes))

    def of(self, method: TranslatorSettings) -> System:
        return System(self.corpus, method, self.run.cache, self.run.settings.threads)

    def add(self, table: str, **row: Any) -> None:
        self.tables[table].append({"dataset": self.corpus.name, **row})

    def score(
        self, name: str, system: System, searches: Mapping[str, Mapping[str, int]], once: Collection[str] = ()
    ) -> dict[str, BySeed]:
        """`searches` gives each variant's departures from the search that the system is tuned with.

        The variants in `once` take the first seed alone.
        """
        found: dict[str, BySeed] = {}
        for variant, search in searches.items():
            seeds = self.seeds[:1] if variant in once else self.seeds
            found[variant] = [system.tested(seed, self.split, **search) for seed in seeds]
        for seed in self.seeds:
            for table, row in _training_rows(system, seed):
                self.add(table, system=name, seed=seed, **row)
        for variant, tests in found.items():
            self._report(tests, system=name, variant=variant)
        return found

    def test(self, name: str, **changes: Any) -> BySeed:
        return self.score(name, self.system(**changes), {"": {}})[""]

    def compare(self, found: Mapping[str, BySeed], baseline: str = "baseline", variant: str = "") -> None:
        """Each system's gain over one of them."""
        for name in [name for name in found if name != baseline and baseline in found]:
            same = np.mean([np.equal(a.outputs, b.outputs) for a, b in zip(found[name], found[baseline], strict=True)])
            for metric in found[name][0].scores:
                key = {"variant": variant, "split": self._reported_split, "system": name, "baseline": baseline}
                self.add(
                    "gains",
                    **key,
                    metric=metric,
                    **summarised(lead(found[name], found[baseline], metric)),
                    identical=same,
                )

    @property
    def _reported_split(self) -> str:
        return "test" if self.split == "test" else "dev"

    def _report(self, tests: BySeed, **key: str) -> None:
        key["split"] = self._reported_split
        for metric in tests[0].scores:
            mean = interval(over_seeds([test.scores[metric] for test in tests]))
            self.add("means", **key, metric=metric, **mean._asdict())
        for seed, test in zip(self.seeds, tests, strict=False):
            self.add("usage", **key, seed=seed, **{n: np.mean([row[n] for row in test.usage]) for n in test.usage[0]})
            for metric, replicates in test.scores.items():
                self.add("metrics", **key, seed=seed, metric=metric, **interval(replicates)._asdict())
            for item, output in enumerate(test.outputs):
                self.add("items/outputs", **key, seed=seed, item=item, output=output)

    def add_references(self) -> None:
        for item, (japanese, english) in enumerate(getattr(self.corpus, self.split)):
            words = japanese if isinstance(japanese, str) else " ".join(japanese.words)
            self.add("items/references", split=self._reported_split, item=item, japanese=words, english=english)


def _training_rows(system: System, seed: int) -> Iterator[tuple[str, dict[str, Any]]]:
    corpus, tuned = system.corpus, system.tuned(seed)
    report = tuned.report
    sizes = {"train": report.pairs, "skipped": report.skipped, "dev": len(corpus.dev), "test": len(corpus.test)}
    model = {"rules": report.rules, "ngrams": sum(report.ngrams), "perplexity": tuned.perplexity}
    yield "training", {**sizes, "overlap": corpus.overlap, **model, "notes": " ".join(report.notes)}
    for feature, weight in tuned.weights.items():
        yield "weights", {"feature": feature, "weight": weight}
    for number, bleu in enumerate(report.dev_bleu):
        yield "tuning", {"round": number, "bleu": bleu}
    if report.dev_bleu:
        yield "metrics", {"variant": "tuning set", "split": "dev", "metric": "bleu", "value": max(report.dev_bleu)}
