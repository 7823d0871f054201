"""Finding a study's parameters in a notebook."""

import ast
import difflib
import logging
from collections.abc import Collection, Mapping
from typing import Any

from kugiri._core.validation import check_names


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
