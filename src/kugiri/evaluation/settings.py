"""The parameters that every notebook takes, and finding them in a notebook."""

import ast
import difflib
import logging
import os
import re
from collections.abc import Collection, Mapping
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

import yaml
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationInfo, field_validator

from kugiri._core.text import check_encoding
from kugiri._core.validation import check_names, part_of

Profile = Literal["sample", "quick", "paper"]
Model = TypeVar("Model", bound=BaseModel)


class RunSettings(BaseModel):
    """A study's settings extend this, usually together with its method's settings.

    A field that is a list also takes one value, or text such as "[1, 2]" or "1,2", as a command line gives it.
    """

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    profile: Profile = "sample"
    seeds: list[Annotated[int, Field(ge=0, lt=2**31)]] = Field([1], min_length=1)
    out_dir: str = Field("out", min_length=1)
    experiments: list[str] = Field(["main"], min_length=1)
    systems: list[str] = Field([], min_length=1)
    records: str | None = None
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
    return os.fspath(value) if isinstance(value, os.PathLike) else value.tolist() if hasattr(value, "tolist") else value


def of_notebook(namespace: Mapping[str, Any], known: Collection[str]) -> dict[str, Any]:
    """The parameters among a notebook's globals. A misspelt one is an error, which papermill itself only warns of."""
    history = namespace.get("In", [])
    for cell in (cell for cell in history if cell.startswith("# Parameters\n")):
        check_names(_names(cell, ast.Store), known, "parameter")
    # The parameters cell, as it was last run. A reader may keep a name of their own there, for a later cell.
    for cell in [cell for cell in history if {"profile", "out_dir", "records"} <= set(_names(cell, ast.Store))][-1:]:
        for name in set(_names(cell, ast.Store)) - {*known, *_names(cell, ast.Load)}:
            if difflib.get_close_matches(name.lower(), known, 1, 0.75):
                check_names([name], known, "parameter")
            logging.getLogger("kugiri").warning(f'This study has no parameter "{name}", and takes no notice of it.')
    return {name: namespace[name] for name in known if name in namespace}


def parsed_cell(source: str) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError:  # a cell that failed, or one with IPython's magics
        return ast.Module([], [])


def _names(cell: str, use: type) -> list[str]:
    return [node.id for node in ast.walk(parsed_cell(cell)) if isinstance(node, ast.Name) and isinstance(node.ctx, use)]
