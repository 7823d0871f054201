"""Where a figure, a table or a finding comes from: its cell, its records, and the command that makes them again."""

import ast
import builtins
import os
import symtable
from collections.abc import Iterator, Mapping
from pathlib import Path

from markupsafe import Markup
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from kugiri.batch.notebooks import tags_of
from kugiri.display.markup import NO_MATHS
from kugiri.display.report import commit_of
from kugiri.evaluation import Results
from kugiri.evaluation.notebook import parsed_cell
from kugiri.evaluation.records import ITEMS, PROVENANCE
from kugiri.studies.registry import STUDIES

LINK = Markup('<a href="{}">{}</a>')
PAPERS = "published.toml"  # behind `kugiri.data.PAPER`
Source = tuple[str, str, str]  # a study, a table and an experiment
FROM_THE_PAPERS = "", PAPERS, ""


def repository() -> str:
    """The address of the source, if whoever builds the book gives one."""
    return os.environ.get("KUGIRI_REPOSITORY", "").rstrip("/").removesuffix(".git")


def global_names(source: str) -> tuple[set[str], set[str]]:
    """Those that the code binds, and those that it reads, at the top or from inside a function."""
    scopes = [symtable.symtable(source, "cell", "exec")]
    for scope in scopes:
        scopes += scope.get_children()
    symbols = [symbol for scope in scopes for symbol in scope.get_symbols() if symbol.is_global()]
    bound = {symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()}
    return bound, {symbol.get_name() for symbol in symbols if symbol.is_referenced()}


def sources_of_cells(study: str, notebook: NotebookNode) -> Iterator[set[Source]]:
    """What each cell read, and what the cells read that gave its variables their values."""
    behind: dict[str, set[Source]] = {}
    for cell in notebook.cells:
        reads = [] if "setup" in tags_of(cell) else cell.metadata.get("records", [])
        sources = {(name, table, each) for name, table, experiments in reads for each in experiments or [""]}
        if "setup" not in tags_of(cell) and (".provenance[" in cell.source or ".settings(" in cell.source):
            sources.add((study, PROVENANCE, ""))
        for statement in parsed_cell(cell.source).body if cell.cell_type == "code" else []:
            bound, read = global_names(ast.unparse(statement))
            inputs = read - bound - set(dir(builtins))
            for name in inputs:
                sources |= {FROM_THE_PAPERS} if name == "PAPER" else behind.get(name, set())
            behind |= dict.fromkeys(bound, set(sources) if inputs else set())
        yield sources


def folded_origin(code: str, sources: set[Source], book: Mapping[str, Results], *, published: bool) -> str:
    """HTML to stand under a cell's output. It is empty if the cell rests on no file."""
    files = {PAPERS} if FROM_THE_PAPERS in sources else set()
    commands = {}
    for study, table, experiment in sorted(sources):
        if study not in book:
            continue
        files.add(f"{study}/{PROVENANCE}")
        if table in book[study] and not table.startswith(ITEMS):
            files.add(f"{study}/{table}.csv")
        if experiment in book[study].provenance:
            commands[study, experiment] = _command(book[study], experiment, published)
    if not files:
        return ""
    links = ", ".join(LINK.format(f"records/{file}", file) for file in sorted(files))
    steps = f"<p>To compute them again:</p><ul>{''.join(commands.values())}</ul>" if commands else ""
    return (
        f'<details class="kugiri-origin {NO_MATHS}"><summary>Code and records</summary>'
        f"{highlight(code, PythonLexer(), HtmlFormatter())}<p>Records: {links}.</p>{steps}</details>"
    )


def list_of_records(folder: Path) -> str:
    """HTML to end a study's page."""

    def link(file: str) -> Markup:
        return LINK.format(f"records/{folder.name}/{file}", file)

    tables = ", ".join(link(path.name) for path in sorted(folder.glob("*.csv*")))
    return (
        '<p class="kugiri-records">“Code and records”, under a result, has the files with its numbers. The sizes and '
        f"settings of the runs are in {link(PROVENANCE)}, and the paper's own figures in "
        f"{LINK.format(f'records/{PAPERS}', PAPERS)}. These are all the tables: {tables}.</p>"
    )


def _command(results: Results, experiment: str, published: bool) -> Markup:
    study = results.study
    known = results.provenance[experiment]
    commit = commit_of(known)
    if repository() and known["commit"]:
        commit = LINK.format(f"{repository()}/tree/{known['commit']}/src/kugiri/studies/{study}", commit)
    if study in STUDIES and experiment in set(results.metrics.experiment):
        command = f"kugiri reproduce {study} --experiment {experiment}" + ("" if published else " --records DIR")
    else:
        command = f"kugiri run {study} --profile {known['profile']} -p experiments {experiment}"
    if known["settings"].get("moses_dir"):
        command += " -p moses_dir FOLDER"
    name = results.labels.get(experiment, experiment)
    return Markup("<li>For {}, at commit {}: <code>{}</code></li>").format(name, commit, command)
