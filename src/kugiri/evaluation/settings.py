"""The parameters that every notebook takes."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal, TypeVar, get_args, get_origin

import yaml
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationInfo, field_validator

from kugiri._core.text import check_encoding
from kugiri._core.validation import part_of

Profile = Literal["sample", "quick", "paper"]
NO_DATA = "none"  # as the training data: there is none, so only the systems that need none run
Model = TypeVar("Model", bound=BaseModel)


class RunSettings(BaseModel):
    """A study's settings extend this, usually together with its method's settings.

    A field that is a list also takes one value, or text such as "[1, 2]" or "1,2", as a command line gives it.
    """

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    training_parameter: ClassVar[str] = ""  # the one that names what our systems learn from
    size_parameters: ClassVar[Mapping[str, str]] = {}  # for each that names data, the one that cuts it short
    selecting_parameters: ClassVar[Sequence[str]] = ()  # lists of corpora, of which stored records may have more
    untrained_systems: ClassVar[Mapping[str, str]] = {}  # what those learned from that need no training data

    profile: Profile = "sample"
    seeds: list[Annotated[int, Field(ge=0, lt=2**31)]] = Field([1], min_length=1)
    out_dir: str = Field("out", min_length=1)
    experiments: list[str] = Field(["main"], min_length=1)
    systems: list[str] = Field([], min_length=1)
    records: str | None = None
    force: bool = False
    encoding: Annotated[str, AfterValidator(check_encoding)] = "utf-8"

    @field_validator("*", mode="before")
    @classmethod
    def _as_list(cls, value: Any, info: ValidationInfo) -> Any:
        annotation = cls.model_fields[str(info.field_name)].annotation
        if isinstance(value, bool) and annotation in (int, float):
            raise ValueError("it must be a number")
        if isinstance(value, str) and re.fullmatch(r"[\d.]+e\d", value) and annotation in (int, int | None):
            return float(value)
        if value is None or list not in map(get_origin, (annotation, *get_args(annotation))):
            return value
        if isinstance(value, str):
            try:
                return yaml.safe_load(value if value.lstrip().startswith("[") else f"[{value}]")
            except yaml.YAMLError:
                raise ValueError("write a list as [a, b]") from None
        return list(value) if isinstance(value, list | tuple | range) else [value]

    @field_validator("seeds", "experiments", "systems")
    @classmethod
    def _once_each(cls, values: list[Any]) -> list[Any]:
        return list(dict.fromkeys(values))

    def part(self, model: type[Model], **changes: Any) -> Model:
        """The settings that `model` has a field for: `settings.part(TrainingSettings)`."""
        return part_of(self, model, **changes)


def plain(value: Any) -> Any:
    """Paths as text, and the values of NumPy and pandas as Python's own."""
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.tolist() if hasattr(value, "tolist") else value
