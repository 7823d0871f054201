"""The library's reference page, from the signatures and docstrings of the names that the manual makes public."""

import importlib
import inspect
import re
from collections.abc import Iterator
from textwrap import dedent
from typing import Any

from kugiri._core.sources import BOOK
from kugiri.evaluation import Results, Study

MODULES = re.compile(r"^\| `(kugiri[.\w]*)` \|", re.MULTILINE)
EXAMPLE = re.compile(r'>>> |\w+ = |(" ")?[\w.]+\(')  # how a paragraph of code opens


def reference() -> str:
    """MyST. A method that the manual never names is not public, and is left out."""
    manual = {page.stem: page.read_text(encoding="utf-8") for page in BOOK.glob("manual/*.md")}
    mentions = re.findall(r"`(\w*)\.(\w+)", "".join(manual.values()))
    methods = {method for _, method in mentions}
    parts = []
    for name in MODULES.findall(manual["library"]):
        module = importlib.import_module(name)
        public = {key: getattr(module, key) for key in sorted(module.__all__)}
        parts += [f"## {name}", f"```{{py:currentmodule}} {name}\n```"]
        parts += [_entry(key, value, methods) for key, value in public.items()]
        if name == "kugiri":
            parts += ["It gives a `Study`, whose `run` gives `Results`.", "```{py:currentmodule} None\n```"]
            for kind in (Study, Results):
                own = {method for owner, method in mentions if owner == kind.__name__.lower()}
                parts.append(_entry(kind.__name__, kind, own))
    return "\n\n".join(parts) + "\n"


def _entry(name: str, value: Any, methods: set[str]) -> str:
    if inspect.isfunction(value):
        return _directive("function", name + _signature(value), _text(value))
    if not inspect.isclass(value):
        return _directive("data", name, "The folder of the data that ships with the package." * (name == "SAMPLE"))
    is_record = not hasattr(value, "load")  # a model or a run is made by a method, and its fields are its own affair
    fields = getattr(value, "_fields", None) or (getattr(value, "__dataclass_fields__", ()) if is_record else ())
    head = f"{name}({', '.join(key for key in fields if not key.startswith('_'))})" if fields else name
    return _directive("class", head, "\n\n".join([_text(value), *_members(value, methods)]), fence=":::::")


def _members(kind: type, methods: set[str]) -> Iterator[str]:
    ours = [base for base in kind.__mro__ if base.__module__.startswith("kugiri")]
    for name, member in {key: it for base in reversed(ours) for key, it in vars(base).items()}.items():
        if name in methods and isinstance(member, property):
            yield _directive("property", name, _text(member))
        elif name in methods and inspect.isroutine(function := getattr(kind, name)):
            option = ":classmethod:\n" * isinstance(member, classmethod)
            yield _directive("method", name + _signature(function), _text(function), option)


def _signature(function: Any) -> str:
    """Without the types, which would bury it. A default that has no short form is an ellipsis."""
    shown, parameters = [], list(inspect.signature(getattr(function, "draw", function)).parameters.values())
    if hasattr(function, "draw"):
        del parameters[1]  # the rows, which `drawn_from` supplies
    for it in parameters:
        is_plain = it.default is it.empty or isinstance(it.default, str | int | float | tuple | None)
        shown += [it.replace(annotation=it.empty, default=it.default if is_plain else ...)] * (it.name != "self")
    return str(inspect.Signature(shown)).replace("=Ellipsis", "=...")


def _text(value: Any) -> str:
    """Its own docstring, and not the one that Python writes for a named tuple or a dataclass."""
    text = inspect.cleandoc(value.__doc__ or "")
    if re.match(r"\w+\(", text):
        return ""
    paragraphs = map(dedent, text.split("\n\n"))
    return "\n\n".join(f"```python\n{it}\n```" if EXAMPLE.match(it) else it for it in paragraphs)


def _directive(kind: str, head: str, body: str, option: str = "", fence: str = ":::") -> str:
    return f"{fence}{{py:{kind}}} {head}\n{option}\n{body}\n{fence}"
