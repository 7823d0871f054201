"""Executing one notebook with papermill, in the Python that runs this code."""

import json
import logging
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode
from papermill.exceptions import PapermillExecutionError

from kugiri._core.files import explained, replacing
from kugiri._core.ownership import back_up, remove
from kugiri.batch import notebooks, tracing
from kugiri.errors import KugiriError


class ThisPython(AsyncKernelManager):
    """A user's own "python3" kernel may lack kugiri. With no folder to search, Jupyter uses `sys.executable`."""

    def __init__(self, **options: Any) -> None:
        super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **options)


def execute(notebook: NotebookNode, output: Path, parameters: Mapping[str, Any], *, quiet: bool = False) -> None:
    """Run `notebook` into `output` or, if a cell fails, into NAME.failed.ipynb. Unless `quiet`, show progress bars."""
    logging.getLogger("papermill").setLevel(logging.ERROR)
    failed = output.with_suffix(".failed.ipynb")
    with tempfile.TemporaryDirectory() as scratch, explained(output):
        output.parent.mkdir(parents=True, exist_ok=True)
        executed = Path(scratch) / output.name
        try:
            result = papermill.execute_notebook(
                notebook,
                executed,
                dict(parameters),
                kernel_name="python3",
                language="python",
                kernel_manager_class=ThisPython,
                extra_arguments=["--log-level=CRITICAL", f"--IPKernelApp.extra_extensions={tracing.__name__}"],
                progress_bar=False,
                request_save_on_cell_execute=False,
                stderr_file=None if quiet else sys.stderr,
            )
        except PapermillExecutionError as error:
            cause = error.evalue if error.traceback == [error.evalue] else f"{error.ename}: {error.evalue}"
            if error.ename == "AssertionError":
                cause = f"In {output.name}, an `assert` of this cell does not hold:\n{error.source}"
            kept = ""
            if not quiet and (not failed.exists() or was_executed(failed)):
                _copy(executed, failed)
                kept = f"\nThe executed notebook is {failed}."
            raise KugiriError(f"{cause}{kept}") from error
        except DeadKernelError as error:
            raise KugiriError(
                f"The Python that ran {output.name} was killed, perhaps for want of memory. Run again to resume."
            ) from error
        tracing.move_to_metadata(result)
        nbformat.write(result, executed)
        if output.exists() and _cells(output) != _cells(executed) and not parameters.get("force"):
            back_up(output.parent, [output.name])
        _copy(executed, output)
        if was_executed(failed):
            remove(failed.parent, [failed.name])


def was_executed(notebook: Path) -> bool:
    """Whether `execute` wrote it. A reader's own run of papermill records a path as its input, and ours a notebook."""
    try:
        return not isinstance(json.loads(notebook.read_bytes())["metadata"]["papermill"]["input_path"], str)
    except (OSError, ValueError, KeyError, TypeError):
        return False


def _cells(notebook: Path) -> list[str]:
    """What a reader may have written in it. The records keep the parameters."""
    cells = notebooks.read(notebook).cells
    return [cell.source for cell in cells if "injected-parameters" not in cell.metadata.get("tags", [])]


def _copy(source: Path, target: Path) -> None:
    with replacing(target) as draft:
        draft.write_bytes(source.read_bytes())
