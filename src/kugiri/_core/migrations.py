"""What earlier releases stored, brought to today's form. No other module knows of an older form.

Each migration has a test on a file that the release itself wrote, in `tests/formats`.
"""

import csv
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

_RENAMED_TABLES = {"means": "summary", "items/references": "items/inputs"}
_RENAMED_INPUTS = {"input": "sentence", "japanese": "ja", "english": "en"}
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
        known.setdefault("systems", [])
    return index


def records_tables(stored: Mapping[str, "pd.DataFrame"]) -> dict[str, "pd.DataFrame"]:
    """70c9214 had other names for two tables, and no `summary` for paraphrase."""
    import pandas as pd

    tables: dict[str, pd.DataFrame] = {}

    def add(name: str, rows: pd.DataFrame) -> None:
        tables[name] = pd.concat([tables[name], rows], ignore_index=True) if name in tables else rows

    for stored_name, rows in stored.items():
        name = _RENAMED_TABLES.get(stored_name, stored_name)
        add(name, rows.rename(columns=_RENAMED_INPUTS) if name == "items/inputs" else rows)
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
