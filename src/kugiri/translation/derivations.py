"""What a translator answers with."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from kugiri.translation.trees import Branch, tree_html, tree_lines
from kugiri.translation.vocabulary import written


@dataclass(frozen=True)
class Step:
    """One use of a rule. On either side of it, the numbers 1 and 2 stand for its gaps."""

    source: tuple[str | int, ...]
    target: tuple[str | int, ...]
    start: int  # in its translation's `source`
    end: int
    gaps: tuple["Step", ...]
    learned: bool  # False where an unknown word was copied or an uncovered tag dropped
    scores: Mapping[str, float] = field(default_factory=dict, compare=False)  # a learned rule's four probabilities

    def __str__(self) -> str:
        sides = (
            [f"[X,{s}]" if isinstance(s, int) else written(s) for s in side] for side in (self.source, self.target)
        )
        return " ||| ".join(" ".join(side) for side in sides)

    def walk(self) -> Iterator["Step"]:
        """This step, then those under it."""
        yield self
        for step in self.gaps:
            yield from step.walk()


@dataclass(frozen=True)
class Translation:
    """In a notebook, it draws which words gave which, and its derivation as a tree."""

    text: str  # words with a space between them
    score: float
    features: dict[str, float]
    derivation: tuple[Step, ...]  # the pieces that were joined, in the order of `text`
    source: tuple[str, ...]  # the sentence as it was decoded: with its tags, or preordered

    @property
    def unknown(self) -> list[str]:
        """The words that no rule translated, and that were copied into `text`."""
        steps = (step for piece in self.derivation for step in piece.walk())
        return [str(step.target[0]) for step in steps if not step.learned and step.target]

    def explain(self) -> str:
        """The features, and then a line for each rule with its scores, above those that fill its gaps."""
        features = ", ".join(f"{name} {value:.4g}" for name, value in self.features.items() if value)
        return "\n".join([f"features: {features}", *tree_lines(map(_as_branch, self.derivation))])

    def _repr_html_(self) -> str:
        return tree_html(" ".join(self.source), self.text, map(_as_branch, self.derivation))


def _as_branch(step: Step) -> Branch:
    return Branch(str(step), step.scores, [_as_branch(gap) for gap in step.gaps])
