"""Where a figure or a table comes from: the code that draws it, its records, and the command that makes them again."""

import ast
import html
import inspect
import os
import pkgutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

import kugiri
from kugiri.display.names import named
from kugiri.evaluation import Results
from kugiri.evaluation.provenance import environment
from kugiri.evaluation.records import PROVENANCE
from kugiri.studies.registry import STUDIES

SOURCE = Path(kugiri.__file__).parents[1]


def repository() -> str | None:
    """The address of the repository whose workflow is building the book, if one is."""
    name = os.environ.get("GITHUB_REPOSITORY")
    return name and f"{os.environ.get('GITHUB_SERVER_URL', 'https://github.com')}/{name}"


def _link(address: str, text: str) -> str:
    return f'<a href="{html.escape(address)}">{html.escape(text)}</a>'


def _at(known: Mapping[str, Any]) -> str:
    return f"commit {(known['commit'] or 'unknown')[:7]}" + " with edits" * (known["clean"] is False)


@dataclass
class Origins:
    """Code is linked on GitHub where the book is built there. Elsewhere the book takes a copy of each file."""

    address: str | None = field(default_factory=repository)
    build: Mapping[str, Any] = field(default_factory=environment)
    files: set[str] = field(default_factory=set)

    @property
    def revision(self) -> str:
        return self.build["commit"] or os.environ.get("GITHUB_SHA", "HEAD")

    def code(self, function: Any, text: str) -> str:
        function = getattr(function, "draw", function)
        file, line = Path(inspect.getfile(function)).relative_to(SOURCE).as_posix(), function.__code__.co_firstlineno
        if self.address:
            return _link(f"{self.address}/blob/{self.revision}/src/{file}#L{line}", text)
        self.files.add(file)
        return _link(f"code/{file}.html#L-{line}", text)

    def copy_code(self, folder: Path) -> None:
        for file in self.files:
            page = HtmlFormatter(full=True, title=f"{file}, at {_at(self.build)}", lineanchors="L", linenos="inline")
            (target := folder / "code" / f"{file}.html").parent.mkdir(parents=True, exist_ok=True)
            target.write_text(highlight((SOURCE / file).read_text("utf-8"), PythonLexer(), page), encoding="utf-8")

    def drawn_by(self, function: Any, call: str) -> str:
        return f"<p>Drawn by <code>{self.code(function, call)}</code>, at {_at(self.build)}.</p>" if function else ""

    def records(self, results: Results, tables: Sequence[str], experiments: Sequence[str], *, published: bool) -> str:
        """Links to the tables, and each experiment's commit and command. By default, all those of the first table."""
        study, lines = results.study, []
        files = [_link(f"records/{study}/{file}", file) for file in [*(f"{name}.csv" for name in tables), PROVENANCE]]
        for name in experiments or results[tables[0]].experiment.unique():
            if known := results.provenance.get(name):
                commit, words = _at(known), named(study, "experiment", name)
                if self.address and known["commit"]:
                    commit = _link(f"{self.address}/tree/{known['commit']}/src/kugiri/studies/{study}", commit)
                command = f"kugiri run {study} --profile {known['profile']} -p experiments {name}"
                if study in STUDIES and len(results.rows("metrics", experiment=name)):
                    command = f"kugiri reproduce {study} --experiment {name}" + " --records DIR" * (not published)
                command += " -p moses_dir FOLDER" * bool(known["settings"].get("moses_dir"))
                lines.append(
                    f"<li>{html.escape(words[0].upper() + words[1:])}, at {commit}: <code>{command}</code></li>"
                )
        return f"<p>Records: {', '.join(files)}. To compute them again:</p><ul>{''.join(lines)}</ul>"


def folded(*parts: str) -> str:
    return f'<details class="kugiri-origin"><summary>Code, records and command</summary>{"".join(parts)}</details>'


def imported_names(statements: Sequence[ast.stmt]) -> dict[str, str]:
    """What a notebook's names for kugiri's modules stand for."""
    return {
        alias.asname or alias.name: f"{node.module}.{alias.name}"
        for node in statements
        if isinstance(node, ast.ImportFrom) and str(node.module).partition(".")[0] == "kugiri"
        for alias in node.names
    }


def called(statement: ast.stmt, names: Mapping[str, str]) -> Any:
    """The function of kugiri's that a statement such as `figures.movement(results)` calls, or None."""
    call = statement.value if isinstance(statement, ast.Expr) else None
    call = call.values[0] if isinstance(call, ast.BoolOp) else call
    match call:
        case ast.Call(func=ast.Attribute(value=ast.Name(id=module), attr=name)) if module in names:
            function = getattr(pkgutil.resolve_name(names[module]), name, None)
            return function if inspect.isfunction(function) and function.__module__.startswith("kugiri.") else None
    return None
