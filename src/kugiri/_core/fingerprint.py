"""Hashes of values and of code: what the cache's keys are made of."""

import ast
import dataclasses
import functools
import hashlib
import inspect
import json
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from kugiri._core.files import sha256

SOURCE = Path(__file__).parents[2]
# These cannot change a result, so editing them must not cost anyone an hour of parsing.
PLUMBING = {"kugiri.cache", "kugiri.errors"} | {
    f"kugiri._core.{name}" for name in ("costs", "files", "fingerprint", "progress", "storage", "validation")
}


class Unversioned(TypeError):
    """A function from outside kugiri can read globals and closures, which no hash of its text would follow."""


def fingerprint(value: Any) -> str:
    """Hash the content of plain data, arrays, dataclasses, pydantic models, files (as `Path`) and functions."""
    return hashlib.sha256(json.dumps(value, default=_plain).encode()).hexdigest()


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray) and value.dtype != object:
        return [value.dtype.str, value.shape, hashlib.sha256(np.ascontiguousarray(value).data).hexdigest()]
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, BaseModel):
        return value.model_dump()
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value) if field.compare}
    if isinstance(value, set | frozenset):
        return sorted(value)
    if isinstance(value, range):
        return repr(value)
    if isinstance(value, Path):
        return sha256(value)
    if callable(value):
        return _code(value)
    raise TypeError(f"A cached step cannot take a {type(value).__name__}: pass plain data, arrays or a dataclass.")


def _code(function: Any) -> list[Any]:
    if (version := getattr(function, "version", None)) is not None:
        return [getattr(function, "__qualname__", ""), version]
    if not inspect.isfunction(function) or "<" in function.__qualname__ or not _source_file(function.__module__):
        raise Unversioned(function)
    return [function.__qualname__, module_digests(function.__module__)]


def module_digests(start: str) -> list[tuple[str, str]]:
    """The hashes of a module and of all the kugiri code that it imports, and the versions of its other imports."""
    digests: dict[str, str] = {}
    pending = [start]
    while pending:
        module = pending.pop()
        if module in digests or module in PLUMBING:
            continue
        if path := _source_file(module):
            digests[module], imports = _read_module(path)
            pending += imports
        else:
            digests[module] = _version(module)
    return sorted(digests.items())


def _source_file(module: str) -> Path | None:
    if module.partition(".")[0] != "kugiri":
        return None
    stem = SOURCE.joinpath(*module.split("."))
    return next((path for path in (stem.with_suffix(".py"), stem / "__init__.py") if path.is_file()), None)


@functools.cache
def _read_module(path: Path) -> tuple[str, list[str]]:
    """A hash of the code without its comments and docstrings, and the modules that it imports."""
    tree = ast.parse(path.read_bytes())
    imports = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            package = path.relative_to(SOURCE).parts[: -node.level] if node.level else ()
            parent = ".".join(filter(None, [*package, node.module]))
            children = [f"{parent}.{alias.name}" for alias in node.names]
            imports += [child if _source_file(child) else parent for child in children]
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = None
    return hashlib.sha256(ast.dump(tree).encode()).hexdigest(), imports


@functools.cache
def _version(module: str) -> str:
    try:
        return metadata.version(module.partition(".")[0])
    except metadata.PackageNotFoundError:  # the standard library
        return ""
