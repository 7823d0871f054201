"""Running systems on a task, scoring them, and comparing them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from kugiri._core.costs import billed
from kugiri.cache import Cache
from kugiri.evaluation.outputs import FAULT, as_columns
from kugiri.evaluation.records import Row, Tables, labelled
from kugiri.evaluation.resampling import interval, over_seeds
from kugiri.evaluation.task import Frames, ItemSet, Key, Task, Training

DETECTABLE = 2.8  # standard errors: an effect this large is found four times in five, at the 5% level


@dataclass(frozen=True)
class System:
    """`build(train, seed)` returns a function from a list of items to a list of outputs."""

    name: str
    build: Any  # None for one that only stored numbers stand for
    seeds: Sequence[int]
    variant: str = ""
    version: Any = None  # with one, the outputs are cached
    settings: Mapping[str, Any] = field(default_factory=dict)
    splits: Collection[str] = ("dev", "test")
    added: bool = False  # by a reader

    def outputs(self, task: Task, seed: int, store: Cache) -> Frames:
        """It is trained only if some outputs are not in the cache, and on a copy, which it may do as it likes with."""
        trained = cache(lambda: self.build(Training(task.train, task.train.dev, task.train.source), seed))

        def answer(items: ItemSet, _: Any = None) -> dict[str, list[Any]]:
            return as_columns(trained()(items.given()), items, task)

        def cached(items: ItemSet) -> dict[str, list[Any]]:
            inputs = [self.name, self.version, self.settings, seed, task.digest, items.digest]
            return store.keep("outputs", inputs, partial(answer, items))

        compute = answer if self.version is None else cached
        return {items: pd.DataFrame(compute(items)) for items in task.sets if items.split in self.splits}


@dataclass
class Entry:
    """One system on one task. Everything is kept by seed."""

    system: System
    task: Task
    outputs: dict[int, Frames] = field(default_factory=dict)
    numbers: dict[int, Frames] = field(default_factory=dict)
    scores: dict[Key, dict[int, np.ndarray]] = field(default_factory=lambda: defaultdict(dict))
    sizes: dict[Key, int] = field(default_factory=dict)
    cpu_seconds: list[float] = field(default_factory=list)  # to train, and to answer every item

    @classmethod
    def of(cls, system: System, task: Task, store: Cache) -> "Entry":
        entry = cls(system, task)
        for seed in system.seeds:
            with billed() as bill:
                outputs = system.outputs(task, seed, store)
            entry.outputs[seed] = outputs
            entry.cpu_seconds.append(bill.total()[1])
            entry.add(seed, {items: task.judge(items, frame) for items, frame in outputs.items()})
        return entry

    def add(self, seed: int, numbers: Frames) -> None:
        self.numbers[seed] = numbers
        for key, replicates, size in self.task.score(numbers):
            self.scores[key][seed] = replicates
            self.sizes[key] = size

    def bad_outputs(self) -> Iterator[str]:
        """A sentence on each set that had any."""
        for outputs in self.outputs.values():
            for frame in outputs.values():
                faults = [fault for fault in frame.get(FAULT, ()) if fault]
                if faults:
                    yield f'For "{self.system.name}", {len(faults):,} of the outputs count as no answer: {faults[0]}'

    def pooled(self, key: Key) -> np.ndarray:
        return over_seeds(list(self.scores[key].values()))

    def lead(self, other: "Entry", key: Key) -> np.ndarray:
        return self.pooled(key) - other.pooled(key)

    def gains(self, other: "Entry") -> Iterator[Row]:
        """This system's scores less another's, paired by item and by seed."""
        ours = self._where_both_answer(other)
        theirs = other._where_both_answer(self)
        names = {"variant": self.system.variant, "system": self.system.name, "baseline": other.system.name}
        for key in ours.scores:
            if key not in theirs.scores:
                continue
            lead = ours.lead(theirs, key)
            if len(lead) > 1:
                spread = {"detectable": DETECTABLE * lead[1:].std(), "scored": ours.sizes[key]}
                yield {**names, **key._asdict(), **interval(lead)._asdict(), **spread, **self._identical(other, key)}

    def _where_both_answer(self, other: "Entry") -> "Entry":
        if not self.task.may_skip:
            return self
        skipped: dict[ItemSet, Any] = defaultdict(bool)
        for numbers in (*self.numbers.values(), *other.numbers.values()):
            for items, frame in numbers.items():
                skipped[items] = skipped[items] | frame.isna().any(axis=1)
        mine = [(items, frame) for numbers in self.numbers.values() for items, frame in numbers.items()]
        if all(frame.isna().any(axis=1).equals(skipped[items]) for items, frame in mine):
            return self
        narrowed = Entry(self.system, self.task)
        for seed, numbers in self.numbers.items():
            narrowed.add(seed, {items: frame.mask(skipped[items], axis=0) for items, frame in numbers.items()})
        return narrowed

    def _identical(self, other: "Entry", key: Key) -> Row:
        same = [
            (frame.output == theirs[items].output).mean()
            for ours, theirs in zip(self.outputs.values(), other.outputs.values(), strict=False)
            for items, frame in ours.items()
            if (items.name, items.split) == key[:2] and not self.task.numeric
        ]
        return {"identical": np.mean(same)} if same else {}

    def tables(self) -> Iterator[Tables]:
        names = {"variant": self.system.variant, "system": self.system.name}
        for key, by_seed in self.scores.items():
            yield score_rows(by_seed, self.sizes[key], **names, **key._asdict())
        for seed, outputs in self.outputs.items():
            for items, frame in outputs.items():
                where = {**names, "dataset": items.name, "split": items.split, "seed": seed, "item": items.places}
                yield {"items/outputs": labelled(frame[["output"]], **where)}
                numbers = self.numbers[seed][items]
                if "output" not in numbers:
                    yield {"items/judgements": labelled(numbers, **where)}


@dataclass
class Trial:
    """The systems of one variant, on one task."""

    task: Task
    variant: str = ""
    entries: dict[str, Entry] = field(default_factory=dict)

    def __getitem__(self, system: str) -> Entry:
        return self.entries[system]

    def has(self, *systems: str) -> bool:
        return set(systems) <= self.entries.keys()

    def with_seeds(self, seeds: Collection[int]) -> "Trial":
        """The trial as it would be with just these seeds."""

        def kept(by_seed: Mapping[int, Any]) -> dict[int, Any]:
            return {seed: value for seed, value in by_seed.items() if seed in seeds}

        entries = {}
        for name, entry in self.entries.items():
            scores = {key: kept(by_seed) for key, by_seed in entry.scores.items()}
            entries[name] = replace(entry, outputs=kept(entry.outputs), numbers=kept(entry.numbers), scores=scores)
        return replace(self, entries=entries)

    def gains(self) -> Iterator[Row]:
        """Each pair of systems once, on the headline data sets. A reader's is compared on all."""
        added_last = sorted(self.entries.values(), key=lambda entry: entry.system.added)
        for other, entry in combinations(added_last, 2):
            if entry.system.added:
                yield from entry.gains(other)
            elif entry.outputs:  # stored numbers have their stored gains
                yield from (row for row in entry.gains(other) if self.task.is_headline(row["dataset"]))


def score_rows(by_seed: Mapping[int, np.ndarray], items: int, **labels: str) -> Tables:
    """`metrics` has a row for each seed, and `summary` their mean, with an interval over items and seeds."""
    return {
        "metrics": [{**labels, "seed": seed, **interval(found)._asdict()} for seed, found in by_seed.items()],
        "summary": [{**labels, **interval(over_seeds(list(by_seed.values())))._asdict(), "scored": items}],
    }


def inputs(task: Task) -> pd.DataFrame:
    """The table `items/inputs`."""
    parts = (labelled(task.describe(s), dataset=s.name, split=s.split, item=s.places) for s in task.sets)
    return pd.concat(parts, ignore_index=True)
