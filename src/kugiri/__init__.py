"""Three Japanese NLP papers, rebuilt and tested: word senses, noun chunks and phrase tags."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kugiri.evaluation import Study

__all__ = ["study"]


def study(name: str, namespace: Mapping[str, Any] | None = None, /, **parameters: Any) -> "Study":
    """One of senses, sts, paraphrase and tagged_mt, with any of its notebook's parameters, ready to `add` to and `run`.

    A notebook passes its `globals()`, among which the parameters are found.
    """
    from kugiri.evaluation import Study  # here, so that `kugiri --help` loads no heavy library
    from kugiri.studies.registry import design

    if namespace is None:
        return Study(design(name), parameters)
    return Study.of_notebook(design(name), namespace, parameters)
