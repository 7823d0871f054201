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
from papermill.exceptions import PapermillExecutionError

from kugiri._core.files import explained, replacing
from kugiri.errors import KugiriError


class ThisPython(AsyncKernelManager):
    """A user's own "python3" kernel may lack kugiri. With no folder to search, Jupyter uses `sys.executable`."""

    def __init__(self, **options: Any) -> None:
        super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **options)


def execute(notebook: Path, output: Path, parameters: Mapping[str, Any], *, quiet: bool = False) -> None:
    """Run `notebook` into `output` or, if a cell fails, into NAME.failed.ipynb. Unless `quiet`, show progress bars."""
    logging.getLogger("papermill").setLevel(logging.ERROR)
    failed = output.with_suffix(".failed.ipynb")
    with tempfile.TemporaryDirectory() as scratch, explained(output):
        output.parent.mkdir(parents=True, exist_ok=True)
        executed = Path(scratch) / output.name
        try:
            papermill.execute_notebook(
                nbformat.read(notebook, as_version=4),
                executed,
                dict(parameters),
                kernel_name="python3",
                language="python",
                kernel_manager_class=ThisPython,
                extra_arguments=["--log-level=CRITICAL"],
                progress_bar=False,
                request_save_on_cell_execute=False,
                stderr_file=None if quiet else sys.stderr,
            )
        except PapermillExecutionError as error:
            _copy(executed, failed)
            cause = error.evalue if error.traceback == [error.evalue] else f"{error.ename}: {error.evalue}"
            kept = "" if quiet else f"\nThe executed notebook is {failed}."
            raise KugiriError(f"{cause}{kept}") from error
        except DeadKernelError as error:
            raise KugiriError(
                f"The Python that ran {notebook.name} was killed, perhaps for want of memory. Run again to resume."
            ) from error
        _copy(executed, output)
        failed.unlink(missing_ok=True)


def was_executed(notebook: Path) -> bool:
    """Whether papermill wrote it, so that it is an output and not someone's work."""
    try:
        return "papermill" in json.loads(notebook.read_bytes())["metadata"]
    except (ValueError, KeyError, TypeError):
        return False


def _copy(source: Path, target: Path) -> None:
    with replacing(target) as draft:
        draft.write_bytes(source.read_bytes())
