"""Japanese words and bunsetsu from GiNZA, which is imported only here and only when it is needed."""

from collections.abc import Sequence
from functools import cache
from importlib import metadata
from itertools import accumulate, chain, pairwise
from typing import Any

from threadpoolctl import threadpool_info, threadpool_limits

from kugiri._core.tokenisers import as_one_word
from kugiri.errors import missing_extra
from kugiri.translation.japanese.bunsetsu import ROOT, Parse
from kugiri.translation.threads import in_order

BATCH = 64
PARTICLES = {"ADP", "SCONJ", "PART"}


def parser_version() -> str:
    """Everything that a parse depends on, for the keys of the cache."""
    try:
        packages = ("ginza", "ja-ginza", "spacy", "SudachiPy", "SudachiDict-core")
        return ", ".join(f"{name} {metadata.version(name)}" for name in packages)
    except metadata.PackageNotFoundError:
        raise missing_extra("Splitting and tagging Japanese needs GiNZA", "japanese") from None


@cache
def _ginza() -> Any:
    parser_version()
    import spacy
    from thinc.api import NumpyOps

    nlp: Any = spacy.load("ja_ginza", exclude=["ner"])
    # The time goes on this network's matrix products, which NumPy's BLAS does three times as fast as spaCy's own.
    ops = NumpyOps(use_blis=False)
    for layer in nlp.get_pipe("tok2vec").model.walk():
        layer.ops = ops
    return nlp


def parse(texts: Sequence[str], tokenized: bool, version: str) -> list[Parse]:
    """Parse each text. If `tokenized`, spaces mark its words, and the parse is fitted to those.

    `version` is there for the cache to see.
    """
    nlp = _ginza()
    plain = ["".join(text.split()) if tokenized else text for text in texts]
    # Sudachi may be used by one thread only, so it runs here, and the network on the others.
    batches = ([nlp.make_doc(text) for text in plain[i : i + BATCH]] for i in range(0, len(plain), BATCH))
    threads = max((pool["num_threads"] for pool in threadpool_info()), default=None)  # one, in a sweep's worker
    with threadpool_limits(1):
        documents = chain.from_iterable(
            in_order(lambda batch: list(nlp.pipe(batch)), batches, threads and min(threads, 8))
        )
        return [_read(doc, text.split() if tokenized else None) for doc, text in zip(documents, texts, strict=True)]


def _read(document: Any, words: list[str] | None) -> Parse:
    from ginza import bunsetu_bi_labels

    tokens = [token for token in document if not token.is_space]
    if not tokens:
        return Parse((), (), (), ())
    bunsetsu = list(accumulate(int(label == "B") for label in bunsetu_bi_labels(document)))
    heads = {bunsetsu[t.i]: bunsetsu[t.head.i] for t in document if bunsetsu[t.head.i] != bunsetsu[t.i]}
    heads.update({bunsetsu[t.i]: ROOT for t in document if t.head.i == t.i})

    if words is None:
        words = [as_one_word(token.text) for token in tokens]
    else:  # a given word takes after the first token in it that is not a particle, if it has one
        at_character = [token for token in tokens for _ in token.text]
        bounds = pairwise(accumulate(map(len, words), initial=0))
        tokens = [min(at_character[start:end], key=lambda token: token.pos_ in PARTICLES) for start, end in bounds]

    starts: dict[int, int] = {}
    for position, token in enumerate(tokens):
        starts.setdefault(bunsetsu[token.i], position)
    numbers = {old: new for new, old in enumerate(starts)}
    return Parse(
        tuple(words),
        tuple(token.pos_ for token in tokens),
        tuple(starts.values()),
        tuple(numbers.get(heads.get(old, ROOT), ROOT) for old in starts),
    )
