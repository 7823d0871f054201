"""What a study asks of any system: the data that it may learn from, the items, and how its outputs are scored."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd

from kugiri._core.fingerprint import fingerprint


class Training(list[Any]):
    """The training data, as a list. `dev` has development data of the same kind, where the study has some."""

    def __init__(self, examples: Iterable[Any], dev: Iterable[Any] = (), source: Any = None) -> None:
        super().__init__(examples)
        self.dev = list(dev)
        self.source = source  # the study's own form of it, with the parses


class Items(list[Any]):
    """What a system is given: one set's items, without their answers."""

    dataset: str


class Parsed(str):
    """A sentence that carries its parse, for the systems that want one."""

    parse: Any


def with_parse(text: str, parse: Any) -> Parsed:
    sentence = Parsed(text)
    sentence.parse = parse
    return sentence


@dataclass(eq=False)
class ItemSet:
    name: str
    split: str
    items: Sequence[Any]
    answers: Any  # what outputs are scored against
    places: Sequence[int] = ()  # of the items in their file, where they are not all of it

    def __post_init__(self) -> None:
        self.places = self.places or range(len(self.items))

    @cached_property
    def digest(self) -> str:
        return fingerprint([self.items, self.answers])

    def given(self) -> Items:
        items = Items(self.items)
        items.dataset = self.name
        return items


class Key(NamedTuple):
    dataset: str
    split: str
    metric: str


class Score(NamedTuple):
    key: Key
    replicates: np.ndarray  # a lone value has no interval, and is never compared
    items: int


Frames = Mapping[ItemSet, pd.DataFrame]  # for each set, a row for each item


class Task(ABC):
    """One training set, with the sets that a system trained on it is tested on."""

    numeric: ClassVar[bool] = False  # whether an output is a number, or text
    categorical: ClassVar[bool] = False  # whether a number only stands for a class, so that a name will do
    may_skip: ClassVar[bool] = False  # whether a number may be missing. Systems are compared where both have one
    train: Training
    sets: list[ItemSet]

    @abstractmethod
    def describe(self, items: ItemSet) -> pd.DataFrame:
        """A row for each item, with its answer, under the names that a user's own table has."""

    @abstractmethod
    def score(self, numbers: Frames) -> Iterator[Score]:
        """From what `judge` gave."""

    def judge(self, items: ItemSet, outputs: pd.DataFrame) -> pd.DataFrame:
        """The numbers that each item's `output` earns. A system may have given more columns beside that one."""
        return outputs[["output"]]

    def is_headline(self, dataset: str) -> bool:
        """Whether a data set's scores are recorded even in an experiment with many variants."""
        return True

    def provenance(self) -> dict[str, Any]:
        """What the scores depend on besides the settings."""
        return {}

    @cached_property
    def digest(self) -> str:
        return fingerprint([self.train, self.train.dev])
