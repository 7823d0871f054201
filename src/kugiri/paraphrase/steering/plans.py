"""A plan is a sentence with gaps: its phrases stand in their new order, and the model writes what joins them.

    a kite | Gap(is, being, by, …; it needs "flown") | a man | on the beach | .

`moves` is the whole of the constraint. The search knows nothing of English.
"""

from collections.abc import Iterator
from typing import NamedTuple

Choice = tuple[str, ...]  # exactly one of these texts is written


class Gap(NamedTuple):
    offers: tuple[str, ...]  # each may be written, once
    needs: tuple[Choice, ...] = ()  # each must be written, in one of its forms
    closers: tuple[str, ...] = ()  # if there are any, one of them comes last
    settles: bool = True  # whether what is still needed must be written here, and cannot wait for a later gap
    most: int = 3  # of the offers


Plan = tuple[Choice | Gap, ...]  # the last piece is the closing mark


class Place(NamedTuple):
    """How far into its plan a text has come."""

    at: int = 0
    needs: tuple[Choice, ...] = ()
    offered: tuple[str, ...] = ()  # what the present gap has taken of its offers


def entered(plan: Plan, at: int, needs: tuple[Choice, ...] = ()) -> Place:
    gap = plan[at] if at < len(plan) else None
    return Place(at, needs + gap.needs if isinstance(gap, Gap) else needs)


def moves(plan: Plan, place: Place) -> Iterator[tuple[str, Place]]:
    """Each text that may come next, and where it leads."""
    piece, onward = plan[place.at], entered(plan, place.at + 1, place.needs)
    if not isinstance(piece, Gap):
        yield from ((text, onward) for text in piece)
        return
    for at, forms in enumerate(place.needs):
        rest = place._replace(needs=place.needs[:at] + place.needs[at + 1 :])
        yield from ((form, rest) for form in forms)
    for word in piece.offers if len(place.offered) < piece.most else ():
        if word not in place.offered:
            yield word, place._replace(offered=(*place.offered, word))
    if not (place.needs and piece.settles):
        yield from ((word, onward) for word in piece.closers) if piece.closers else moves(plan, onward)


def settled_from(plan: Plan) -> int:
    """The first piece from which nothing is left to choose."""
    return max((at + 1 for at, piece in enumerate(plan) if isinstance(piece, Gap) or len(piece) > 1), default=0)


def continued(text: str, addition: str) -> str:
    """What `addition` adds to `text`: it takes a capital at the start, and elsewhere a space unless it is a mark."""
    if not text:
        return addition[:1].upper() + addition[1:] if addition.split()[0].islower() else addition
    return addition if addition[0] in ",.?!…;:" else f" {addition}"
