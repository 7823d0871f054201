"""The one search: a beam over the drafts of all a sentence's layouts, which grow by a part at each step."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple, Protocol

from kugiri.paraphrase.reordering.drafts import Draft
from kugiri.paraphrase.reordering.layouts import MOVED

FORMS_READ = 3  # of a part that has many, those that begin best


class Scorer(Protocol):
    floor: float  # a draft that is less probable is given up

    def log_probabilities(self, texts: Sequence[str], *, read: bool = True) -> list[float]:
        """Of each text as a beginning. Without `read`, a cheap guess will do."""


class ScoredDraft(NamedTuple):
    log_probability: float
    draft: Draft


def search(empty: Iterable[Draft], scorer: Scorer, beam: int, allows: Callable[[Draft], bool]) -> list[ScoredDraft]:
    """The finished drafts that differ from the input, the most probable first."""
    choices = [forms for draft in empty for forms in _departures(draft) if allows(forms[0])]
    if not choices:
        return []
    # The openings cost little, since they are all the input's own. They give the guess at what follows each.
    scorer.log_probabilities([forms[0].tree.opened(_opening(forms[0])) for forms in choices])
    finished = []
    while choices:
        guessed = sorted((_ranked(forms, scorer) for forms in choices), key=lambda forms: -forms[0].log_probability)
        chosen = [
            [it.draft for it in forms[:FORMS_READ]]
            for forms in guessed[:beam]
            if forms[0].log_probability > scorer.floor
        ]
        scorer.log_probabilities([draft.text() for forms in chosen for draft in forms])
        best = [_ranked(forms, scorer)[0] for forms in chosen]
        best = [it for it in best if it.log_probability > scorer.floor]
        finished += [it for it in best if not it.draft.waiting]
        choices = [forms for it in best for forms in it.draft.continuations() if allows(forms[0])]
    return sorted(finished, key=lambda it: -it.log_probability)


def _ranked(drafts: Sequence[Draft], scorer: Scorer) -> list[ScoredDraft]:
    guesses = scorer.log_probabilities([draft.text() for draft in drafts], read=False)
    return sorted(map(ScoredDraft, guesses, drafts), key=lambda it: -it.log_probability)


def _departures(draft: Draft) -> Iterator[list[Draft]]:
    """The first steps away from the input. As long as a draft only copies, it needs no place in the beam."""
    given = "".join(draft.tree.tokens)
    for forms in draft.continuations():
        copies = [it for it in forms if given.startswith(it.body) and it.spans == sorted(it.spans)]
        if copies:
            yield from _departures(copies[0])
        elif forms[0].spans != sorted(forms[0].spans) or draft.layout.rule != MOVED:
            yield forms


def _opening(draft: Draft) -> str:
    """The words with which a draft still copies the input."""
    pairs = zip("".join(draft.tree.tokens).split(), draft.body.split(), strict=False)
    return " ".join(word for word, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
