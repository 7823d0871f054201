"""Checking names and settings, with messages that say what to do."""

import difflib
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from kugiri.errors import KugiriError

Model = TypeVar("Model", bound=BaseModel)
Item = TypeVar("Item")


def check_names(names: Iterable[str], known: Iterable[str], what: str) -> None:
    """Fail on the first name that is not known, and suggest the nearest."""
    known = list(known)
    for name in names:
        if name not in known:
            typed, spelled = str(name).lower(), {k.lower(): k for k in known}
            nearest = difflib.get_close_matches(typed, spelled, n=1) or [k for k in spelled if typed[2:] and typed in k]
            cure = f'Did you mean "{spelled[nearest[0]]}"?' if nearest else f"Choose from: {', '.join(known)}."
            raise KugiriError(f'There is no {what} "{name}". {cure}')


def check_range(name: str, value: object, low: int, high: int) -> None:
    if not (isinstance(value, Integral) and low <= int(value) <= high):
        raise KugiriError(f"{name} cannot be {value!r}. Give a whole number from {low} to {high}.")


def as_list(sentences: Iterable[Item]) -> list[Item]:
    if isinstance(sentences, str | bytes) or not isinstance(sentences, Iterable):
        raise KugiriError(
            f"Give a list of sentences, not one string or a path ({sentences!r:.40}). "
            "For a single one, write [sentence]; for a file with one to a line, pass its lines."
        )
    return list(sentences)


def part_of(settings: BaseModel, model: type[Model], **changes: Any) -> Model:
    """The settings that `model` has a field for."""
    return model(**{**settings.model_dump(include=set(model.model_fields)), **changes})


def validated(model: type[Model], values: Mapping[str, Any]) -> Model:
    check_names(values, model.model_fields, "parameter")
    try:
        return model(**values)
    except ValidationError as error:
        first = error.errors()[0]
        reason = first["msg"].removeprefix("Value error, ").replace("Input should", "it should").rstrip(".")
        if not first["loc"]:
            raise KugiriError(f"{reason}.") from None
        name = str(first["loc"][0])
        if first["type"] == "missing":
            raise KugiriError(f"The parameter {name} is missing. Give it a value.") from None
        raise KugiriError(f"The parameter {name} cannot be {values.get(name)!r}: {reason}.") from None
