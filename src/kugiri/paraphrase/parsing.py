"""spaCy's noun chunks and dependencies. Parses are cached on this module's code, so it holds nothing else."""

import sys
from collections.abc import Sequence
from functools import cache
from importlib import metadata, util
from typing import Any, NamedTuple

from kugiri._core.progress import progress
from kugiri.errors import KugiriError, missing_extra

MODEL = "en_core_web_sm"


class EnglishParse(NamedTuple):
    """One sentence. All but `chunks` have an entry for each token."""

    tokens: tuple[str, ...]  # as written, each with the space that follows it
    chunks: tuple[tuple[int, int], ...]
    lemmas: tuple[str, ...]
    tags: tuple[str, ...]  # the Penn Treebank's
    heads: tuple[int, ...]  # a root is its own head
    relations: tuple[str, ...]


def parser_version() -> str:
    """The versions of spaCy and its model, or an error that says how to install them."""
    if util.find_spec("spacy") is None:
        raise missing_extra("Finding noun phrases needs spaCy", "english")
    if util.find_spec(MODEL) is None:
        raise KugiriError(f"Finding noun phrases needs spaCy's English model. Run: python -m spacy download {MODEL}")
    return f"spacy {metadata.version('spacy')}, {MODEL} {metadata.version(MODEL)}"


@cache
def _pipeline(version: str) -> Any:
    import spacy

    return spacy.load(MODEL, exclude=["ner"])


def parse(texts: Sequence[str], version: str) -> list[EnglishParse]:
    """`version` comes from `parser_version`, and is part of the cache's key."""
    documents = _pipeline(version).pipe((" ".join(text.split()) for text in texts), batch_size=128)
    return [
        EnglishParse(
            tuple(sys.intern(token.text_with_ws) for token in document),
            # The parser can take a lone hyphen for a noun.
            tuple((chunk.start, chunk.end) for chunk in document.noun_chunks if any(map(str.isalnum, chunk.text))),
            tuple(sys.intern(token.lemma_.lower()) for token in document),
            tuple(sys.intern(token.tag_) for token in document),
            tuple(token.head.i for token in document),
            tuple(sys.intern(token.dep_) for token in document),
        )
        for document in progress(documents, label="parsing", total=len(texts), unit="sentence")
    ]
