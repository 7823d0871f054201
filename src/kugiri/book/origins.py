"""Where a figure, a table or a finding comes from: its cell, its records, and the command that makes them again."""

import os
from collections.abc import Mapping

from markupsafe import Markup
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from kugiri.display.markup import NO_MATHS
from kugiri.display.report import commit_of
from kugiri.evaluation import Results
from kugiri.evaluation.records import ITEMS, PROVENANCE
from kugiri.studies.registry import STUDIES

LINK = Markup('<a href="{}">{}</a>')


def repository() -> str | None:
    """The address of the repository whose workflow is building the book, if one is."""
    name = os.environ.get("GITHUB_REPOSITORY")
    return name and f"{os.environ.get('GITHUB_SERVER_URL', 'https://github.com')}/{name}"


def folded_origin(cell: NotebookNode, book: Mapping[str, Results], *, published: bool) -> str:
    """HTML to stand under the cell's output. It is empty if the cell read no records."""
    files, commands = {}, {}
    for study, table, experiments in cell.metadata.get("records", []):
        if study in book and table in book[study] and not table.startswith(ITEMS):
            for file in (f"{table}.csv", PROVENANCE):
                files[study, file] = LINK.format(f"records/{study}/{file}", f"{study}/{file}")
            for name in book[study].provenance.keys() & experiments:
                commands[study, name] = _command(book[study], name, published)
    if not files:
        return ""
    links = ", ".join(files[key] for key in sorted(files))
    steps = "".join(commands[key] for key in sorted(commands))
    return (
        f'<details class="kugiri-origin {NO_MATHS}"><summary>Code and records</summary>'
        f"{highlight(cell.source, PythonLexer(), HtmlFormatter())}"
        f"<p>Records: {links}. To compute them again:</p><ul>{steps}</ul></details>"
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
