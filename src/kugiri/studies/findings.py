"""The book's findings in plain sentences, for readers who have not opened a chapter. Each is None without records."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import pandas as pd

from kugiri.evaluation.records import Records
from kugiri.studies.embeddings.chapter import find, loss
from kugiri.studies.page import direction, escape, listed, number, shown
from kugiri.studies.paraphrase.chapter import reliance, shares
from kugiri.studies.tagged_mt.layout import gains

Book = Mapping[str, Records]


def of_the_papers(book: Book) -> dict[str, str | None]:
    sts, paraphrase, tagged_mt = (book.get(name, Records(name)) for name in ("sts", "paraphrase", "tagged_mt"))
    tags = _by_corpus(gains(tagged_mt, "main", "tagged"))
    return {
        "Word senses": _relearning(sts),
        "Paraphrase": _generator(paraphrase),
        "Phrase tags": tags and f"By BLEU, the usual score of a translation, tags {tags}.",
    }


def of_our_methods(book: Book) -> dict[str, str | None]:
    paraphrase, tagged_mt = (book.get(name, Records(name)) for name in ("paraphrase", "tagged_mt"))
    return {
        "Word senses": _senses_in_improved(book),
        "Paraphrase": _rules(paraphrase),
        "Phrase tags": _preordering(tagged_mt),
    }


def _relearning(records: Records) -> str | None:
    row = find(records, "claims", claim="S5")
    if row is None or pd.isna(row["effect"]):
        return None
    return (
        f"Re-learning {direction(row, 'raises', 'lowers', 'does not clearly change')} the correlation with people's "
        f"ratings of sentences: {shown(row, value='effect')}, where the paper gains {number(row['paper_effect'])}. "
        "The paper leaves its training settings open, so ours may differ."
    )


def _senses_in_improved(book: Book) -> str | None:
    measures = {"words": ("senses", "scws", "avg_sim_c"), "sentences": ("sts", "mean", "pearson")}
    parts = [
        f"{direction(row, 'help', 'do harm', 'make no clear difference')} on {unit} ({shown(row)})"
        for unit, (name, dataset, metric) in measures.items()
        if (row := loss(book.get(name, Records(name)), "no senses", dataset, metric)) is not None
    ]
    return f"Against the same method with one vector for each word, senses {'; they '.join(parts)}." if parts else None


def _generator(records: Records) -> str | None:
    means = shares(records)
    if "paper" not in means.index:
        return None
    return (
        f"The method gives a useful paraphrase for {means.useful['paper']:.0%} of sentences, and one with a new "
        f"structure for {means.restructured['paper']:.0%}. The judges are automatic: no person has rated the outputs."
    )


def _rules(records: Records) -> str | None:
    means = shares(records)
    if not {"paper", "improved"} <= set(means.index):
        return None
    return (
        f"Our method keeps the verb, and gives a new structure to {means.restructured['improved']:.0%} of sentences, "
        f"against {means.restructured['paper']:.0%} for the paper's method. {reliance(records) or ''}"
    )


def _preordering(records: Records) -> str | None:
    whole = _by_corpus(gains(records, "main", "improved"))
    owed = _by_corpus(gains(records, "attribution", "improved", "no phrases"))
    control = f" Against moving single words in the same way, they {owed}." if owed else ""
    return whole and f"When the phrases are moved into English order instead of tagged, they {whole}.{control}"


def _by_corpus(rows: list[dict[Any, Any]]) -> str | None:
    corpora = defaultdict(list)
    for row in rows:
        outcome = direction(row, "help", "do harm", "make no clear difference")
        corpora[outcome].append(f"{escape(row['dataset'])} ({shown(row, 2)})")
    return "; they ".join(f"{outcome} on {listed(names)}" for outcome, names in corpora.items()) or None
