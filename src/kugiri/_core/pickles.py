"""Pickles of data alone, so that a cache that others can write to does not run their code.

Allowed: None, booleans, numbers, strings, bytes, tuples, lists, sets and dictionaries; the types in `PLAIN`, which
take in NumPy's arrays and scalars; and any NamedTuple, dataclass, pydantic model or enum that kugiri defines.
"""

import io
import pickle
from dataclasses import is_dataclass
from enum import Enum
from types import BuiltinFunctionType, FunctionType
from typing import Any

from pydantic import BaseModel

PLAIN = {
    "builtins": {"dict", "list", "set", "int", "float", "range", "slice"},
    "collections": {"Counter", "OrderedDict", "defaultdict"},
    "numpy": {"dtype", "ndarray"},
    "numpy._core.multiarray": {"_reconstruct", "scalar"},
    "numpy._core.numeric": {"_frombuffer"},
}


def _is_ours(module: str) -> bool:
    return module.startswith("kugiri.")


def _is_record(kind: object) -> bool:
    if not isinstance(kind, type) or not _is_ours(kind.__module__):
        return False
    return is_dataclass(kind) or issubclass(kind, tuple | BaseModel | Enum)


class _Writer(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Enum):  # early Python 3.11 would go through `getattr`
            return type(value), (value.value,)
        is_code = isinstance(value, type | FunctionType | BuiltinFunctionType)
        if is_code and value.__name__ not in PLAIN.get(value.__module__, ()) and not _is_record(value):
            raise pickle.PicklingError(f"it holds a {value.__qualname__}, which is not plain data")
        return NotImplemented


class _Reader(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if name in PLAIN.get(module, ()) or (_is_ours(module) and _is_record(super().find_class(module, name))):
            return super().find_class(module, name)
        raise pickle.UnpicklingError(f"{module}.{name} is not plain data")


def dumps(value: Any) -> bytes:
    _Writer(buffer := io.BytesIO(), protocol=5).dump(value)
    return buffer.getvalue()


def loads(payload: bytes) -> Any:
    return _Reader(io.BytesIO(payload)).load()
