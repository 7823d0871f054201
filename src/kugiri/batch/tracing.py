"""An IPython extension that notes which records each cell read, so that the book can link to them."""

from typing import Any

from IPython.display import publish_display_data
from nbformat import NotebookNode

from kugiri.evaluation import Results

MIME = "application/x-kugiri-records+json"


def load_ipython_extension(shell: Any) -> None:
    reads: list[tuple[str, str, list[str]]] = []

    def report(_: Any) -> None:
        if reads:
            publish_display_data({MIME: {"reads": list(reads)}})
            reads.clear()

    Results.watchers.append(lambda *read: reads.append(read))
    shell.events.register("post_run_cell", report)


def move_to_metadata(notebook: NotebookNode) -> None:
    """Each cell's notes become its `records`: the study, the table and the experiments of each."""
    for cell in notebook.cells:
        for output in list(cell.get("outputs", [])):
            if MIME in output.get("data", {}):
                cell.metadata["records"] = output.data[MIME]["reads"]
                cell.outputs.remove(output)
