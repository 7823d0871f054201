"""Three Japanese NLP papers, rebuilt and tested: word senses, noun chunks and phrase tags."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kugiri.evaluation import Results, Study

__all__ = ["published", "study"]


def study(name: str, namespace: Mapping[str, Any] | None = None, /, **parameters: Any) -> "Study":
    """One of senses, sts, paraphrase and tagged_mt, with any of its notebook's parameters, ready to `add` to and `run`.

    A notebook passes its `globals()`, among which the parameters are found.
    """
    from kugiri.evaluation import Study  # here, so that `kugiri --help` loads no heavy library
    from kugiri.studies.registry import design

    if namespace is None:
        return Study(design(name), parameters)
    return Study.of_notebook(design(name), namespace, parameters)


def published(name: str) -> "Results":
    """The book's own results of a study, or of `speed`. They need no data."""
    from kugiri._core.sources import PUBLISHED
    from kugiri._core.validation import check_names
    from kugiri.evaluation import Results

    check_names([name], sorted(folder.name for folder in PUBLISHED.iterdir()), "study")
    return Results.load(PUBLISHED / name)
