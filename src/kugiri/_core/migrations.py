"""What earlier releases stored, brought to today's form. No other module knows of an older form.

Each migration has a test on a file that the release itself wrote, in `tests/formats`.
"""

import csv
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from kugiri._core.text import normal_form

if TYPE_CHECKING:
    import pandas as pd

_RENAMED_TABLES = {"means": "summary", "items/references": "items/inputs"}
_RENAMED_INPUTS = {"input": "sentence", "japanese": "ja", "english": "en"}
_UNTRAINED = {
    **dict.fromkeys(["copy", "shuffle", "front"], "nothing"),
    **dict.fromkeys(["distilbert", "minilm", "unsteered", "steered"], "its pretraining"),
    "tf-idf": "the words of the test sentences",
}
_SCORE_KEY = ["experiment", "variant", "dataset", "split", "system", "metric"]


def existing_settings(stored: Mapping[str, Any], known: Collection[str]) -> dict[str, Any]:
    """Stored settings, without those that no longer exist."""
    return {name: value for name, value in stored.items() if name in known}


def records_index(index: dict[str, Any]) -> dict[str, Any]:
    """The content of `provenance.json`, with every key that a run writes today."""
    for known in index["experiments"].values():
        known.setdefault("parameters", known.get("settings", {}))  # 70c9214 kept the run's parameters as `settings`
        known.setdefault("resamples", 1000)
        known.setdefault("own_files", {})
        known.setdefault("test_sets", {})
        known.setdefault("remarks", [])
        if known["parameters"].get("fluency_margin") is not None:
            known["retired_measure"] = "fluency_margin"
        for system in known.setdefault("systems", []):
            system.setdefault("learned_from", _learned_from(system, known))
        if index["study"] == "tagged_mt" and "tok:none" in known.get("signatures", {}).get("bleu", ""):
            known["retired_measure"] = "a BLEU that split hyphens and clitics"
        if index["study"] == "tagged_mt" and "signatures" in known and not known["parameters"].get("tokenized"):
            # The text had been put in lower case.
            known["signatures"] = {
                name: it.replace("case:mixed", "case:lc") for name, it in known["signatures"].items()
            }
    for layout in index["tables"].values():
        layout.setdefault("marked", False)  # text that opens as a formula does was written as it was
    return index


def _learned_from(system: Mapping[str, Any], known: Mapping[str, Any]) -> str:
    """f0dcd8b did not record it. Its settings name the source, but not how much of it there was."""
    if system["added"]:
        return ""
    source = known["settings"].get("corpus") or known["settings"].get("train", "")
    if source == "tatoeba_jpn":  # which stands for the three corpora, of which one is Kyoto's
        source = " and ".join(known["data"])
    return _UNTRAINED.get(system["name"], source)


def records_tables(
    stored: Mapping[str, "pd.DataFrame"], shown_claim: Callable[..., Any], both_ways: Callable[..., Any]
) -> dict[str, "pd.DataFrame"]:
    """70c9214 had other names for two tables, and no `summary` for paraphrase.

    Version 1 counted an effect as positive when it went the paper's way, and had each gain one way round. Its tables
    are known by their content, since a save that was killed leaves some of each version.
    """
    import pandas as pd

    tables: dict[str, pd.DataFrame] = {}

    def add(name: str, rows: pd.DataFrame) -> None:
        tables[name] = pd.concat([tables[name], rows], ignore_index=True) if name in tables else rows

    for stored_name, rows in stored.items():
        name = _RENAMED_TABLES.get(stored_name, stored_name)
        if name == "items/inputs":
            rows = rows.rename(columns=_RENAMED_INPUTS)
        elif name == "gains":
            rows = both_ways(rows)
        elif "paper_effect" in rows and "unit" not in rows:
            rows = pd.DataFrame(map(shown_claim, rows.to_dict("records")), columns=[*rows, "unit"])
        add(name, rows)
    if "metrics" in tables:
        lacking = tables["metrics"].dropna(subset="seed")
        if "summary" in tables:
            lacking = lacking[~lacking.experiment.isin(tables["summary"].experiment)]
        if len(lacking):
            means = lacking.groupby(_SCORE_KEY, sort=False).agg({"value": "mean", "low": "min", "high": "max"})
            add("summary", means.reset_index())
    return tables


def sweep_files(out: Path) -> set[str]:
    """70c9214 kept no list of a sweep's files. Its table is known by a column that names the cells beside it."""
    try:
        with (out / "metrics.csv").open(encoding="utf-8", newline="") as file:
            cells = {str(row["cell"]) for row in csv.DictReader(file)}
    except (OSError, ValueError, KeyError, csv.Error):
        return set()
    if cells and all((out / "cells" / cell).is_dir() for cell in cells):
        return {"metrics.csv", "development.png"}
    return set()


# Saved models.

Meta = dict[str, Any]
Arrays = dict[str, np.ndarray]
_SENSE_SETTINGS_SINCE_2 = {
    "senses_from": 0,
    "senses_until": 10**9,
    "sense_window": 20,
    "merge_from": 0.44,
    "sense_share": 0.2,
}
_TRANSLATOR_SETTINGS_SINCE_2 = {"patience": None, "blind_reordering": False}
_TRANSLATOR_MARKS = 7  # the numbers before the first word's


def migrate_model(kind: str, version: int, meta: Meta, arrays: Arrays) -> None:
    """Change a model's parts in place, before they are checked."""
    if kind == "SenseModel":
        _migrate_sense_model(version, meta, arrays)
    elif kind == "Translator":
        _migrate_translator(version, meta, arrays)
    elif kind == "Paraphraser":
        _migrate_paraphraser(meta)


def _migrate_sense_model(version: int, meta: Meta, arrays: Arrays) -> None:
    if version < 2:
        meta["settings"] |= _SENSE_SETTINGS_SINCE_2
        meta["sentences"] = []
        arrays["quotes"] = np.zeros((len(arrays["sense_counts"]), 0), np.int64)
    if version < 3:
        meta["language"] = "en"
        meta["edits"] = {}
        arrays["collocates"] = np.zeros((len(arrays["sense_counts"]), 0), np.int32)
    meta["words"] = _respelt(meta["words"])


def _migrate_translator(version: int, meta: Meta, arrays: Arrays) -> None:
    if version < 2:
        meta["settings"] |= _TRANSLATOR_SETTINGS_SINCE_2
        meta["capitals"] = {}
    if version >= 3:
        return
    meta["settings"] |= {"source": "ja", "target": "en", "prune": False}
    arrays["fingerprints"] = np.zeros(len(arrays["alignment_starts"]) - 1, np.int64)
    meta["source_words"] = meta.pop("japanese")
    meta["target_words"] = meta.pop("english")
    meta.setdefault("sizes", [len(meta["source_words"]), len(meta["target_words"])])
    for side, rules in (("source_words", "sources_values"), ("target_words", "targets_values")):
        if not _is_normal(meta[side]):
            size = _TRANSLATOR_MARKS + len(meta[side])
            uses = np.bincount(arrays[rules].clip(0, size), minlength=size)
            meta[side] = _respelt(meta[side], uses[_TRANSLATOR_MARKS:].tolist())


def _migrate_paraphraser(meta: Meta) -> None:
    meta["words"] = _respelt(meta["words"])
    meta["ranker_features"] = _respelt(meta["ranker_features"])
    if not _is_normal(meta["lexicon"]):
        counts = Counter[str]()
        for key in meta["lexicon"]:
            counts[normal_form(key)] += meta["lexicon"][key]
        meta["lexicon"] = dict(counts)


def _is_normal(words: Sequence[str]) -> bool:
    text = "\n".join(words)
    return normal_form(text) == text


def _respelt(words: list[str], uses: Sequence[int] = ()) -> list[str]:
    """A vocabulary from before the normal form, with every word at its old number.

    Of ３ and 3, the one with more `uses`, or else the earlier, gets the spelling 3, under which all text now arrives.
    """
    if _is_normal(words):
        return words
    numbers = {word: number for number, word in enumerate(words)}
    order = sorted(range(len(words)), key=lambda number: -uses[number] if uses else number)
    best: dict[str, int] = {}
    for number in order:
        best.setdefault(normal_form(words[number]) or words[number], number)
    respelt = list(words)
    for spelling, number in best.items():
        if spelling in numbers:
            respelt[numbers[spelling]] = words[number]  # the two change places, so that the words stay distinct
        respelt[number] = spelling
    return respelt
