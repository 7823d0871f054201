"""Finding a study's parameters in a notebook."""

import ast
import difflib
import logging
from collections.abc import Collection, Mapping
from typing import Any

from kugiri._core.validation import check_names

PARAMETERS_CELL = {"profile", "out_dir", "records"}  # it is known by setting these
PAPERMILL_CELL = "# Parameters\n"


def of_notebook(namespace: Mapping[str, Any], known: Collection[str]) -> dict[str, Any]:
    """The parameters as the parameters cell, and papermill's cell after it, last set them. A script gives its globals.

    A misspelt one is an error, which papermill itself only warns of.
    """
    history = list(namespace.get("In", []))
    starts = [at for at, cell in enumerate(history) if set(_names(cell, ast.Store)) >= PARAMETERS_CELL]
    own = [at for at in starts if not history[at].startswith(PAPERMILL_CELL)]
    if not own:
        return {name: namespace[name] for name in known if name in namespace}
    first, *later = history[own[-1] :]
    _check_spelling(first, known)
    injected = [cell for cell in later if cell.startswith(PAPERMILL_CELL)]
    for cell in injected:
        check_names(_names(cell, ast.Store), known, "parameter")
    names = {name for cell in [first, *injected] for name in _names(cell, ast.Store) if name in known}
    if any(names.intersection(_names(cell, ast.Store)) for cell in later if cell not in injected):
        # Another cell has used a parameter's name for something else, so the values are made again, apart from it.
        namespace = dict(namespace)
        exec("\n".join([first, *injected]), namespace)
    return {name: namespace[name] for name in known if name in names and name in namespace}


def _check_spelling(cell: str, known: Collection[str]) -> None:
    """A reader may keep a name of their own in the cell, for a later one."""
    for name in set(_names(cell, ast.Store)) - {*known, *_names(cell, ast.Load)}:
        if difflib.get_close_matches(name.lower(), known, 1, 0.75):
            check_names([name], known, "parameter")
        logging.getLogger("kugiri").warning(f'This study has no parameter "{name}", and takes no notice of it.')


def parsed_cell(source: str) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError:  # a cell that failed, or one with IPython's magics
        return ast.Module([], [])


def _names(cell: str, use: type) -> list[str]:
    return [node.id for node in ast.walk(parsed_cell(cell)) if isinstance(node, ast.Name) and isinstance(node.ctx, use)]
