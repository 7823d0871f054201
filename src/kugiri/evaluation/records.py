"""Records: the small tables that experiments give, and that every page is drawn from.

A study's folder holds one CSV file per table, `items/` for the tables with a row per test item or with a data set's
sentences, and `provenance.json`. Every table has an `experiment` column, so one experiment can be replaced alone.
"""

import hashlib
import io
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import pandas as pd

from kugiri._core import migrations
from kugiri._core.files import as_path, replacing
from kugiri._core.ownership import may_replace, remove
from kugiri._core.storage import LATER_VERSIONS, check_format
from kugiri.data.spreadsheets import as_csv, unmarked
from kugiri.errors import KugiriError
from kugiri.evaluation import shown

PROVENANCE = "provenance.json"
UNFINISHED = "unfinished"  # in the index, only while the tables are taking their places
ITEMS = "items/"
COLUMNS = {
    "metrics": ["experiment", "variant", "dataset", "split", "system", "seed", "metric", "value", "low", "high"],
    "claims": ["claim", "part", "experiment", "dataset", "verdict", *shown.FIGURES, "unit"],
    "items/outputs": ["experiment", "variant", "dataset", "split", "system", "seed", "item", "output"],
}
NUMERIC = {"seed", "value", "low", "high", "effect", "paper_effect", "item"}

# What an experiment returns. A name that starts with "items/" is never published.
Tables = Mapping[str, pd.DataFrame | Iterable[Mapping[Any, Any]]]
Row = dict[str, Any]


def labelled(rows: pd.DataFrame | Iterable[Mapping[Any, Any]], **labels: Any) -> pd.DataFrame:
    """The rows as a data frame that opens with these columns."""
    frame = rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(list(rows))
    return frame.assign(**labels)[[*labels, *frame.columns.difference(list(labels), sort=False)]]


def joined(parts: Iterable[Tables]) -> dict[str, pd.DataFrame]:
    """Each table's rows from all the parts, in order."""
    frames = defaultdict(list)
    for part in parts:
        for name, rows in part.items():
            frame = labelled(rows)
            if len(frame):
                frames[name].append(frame)
    return {name: pd.concat(each, ignore_index=True) for name, each in frames.items()}


@dataclass
class Records:
    """A study's tables, read as `records.metrics` or `records["items/outputs"]`, and each experiment's provenance."""

    study: str
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    provenance: dict[str, dict[str, Any]] = field(default_factory=dict)

    def __getitem__(self, name: str) -> pd.DataFrame:
        return self.tables[name]

    def __contains__(self, name: str) -> bool:
        return name in self.tables

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name not in self.__dict__.get("tables", {}):
            raise AttributeError(f"The records have no table {name!r}.")
        return self.tables[name]

    def rows(self, table: str, **values: Any) -> pd.DataFrame:
        """The rows whose columns have these values (or are in these lists). Empty if the table is absent."""
        if table not in self.tables:
            return pd.DataFrame()
        frame = self.tables[table]
        for column, wanted in values.items():
            frame = frame[frame[column].isin(wanted if isinstance(wanted, list | tuple) else [wanted])]
        return frame

    @classmethod
    def of_experiment(cls, study: str, experiment: str, tables: Tables, provenance: dict[str, Any]) -> Self:
        frames = {}
        for name, rows in {**dict.fromkeys(COLUMNS, ()), **tables}.items():
            frame = labelled(rows, experiment=experiment)
            columns = COLUMNS.get(name) or list(frame.columns)
            unknown = set(frame.columns) - set(columns)
            if unknown:
                raise ValueError(f"{name} has no place for the columns {sorted(unknown)}")
            if name in COLUMNS:
                frame = frame.assign(**{c: "" for c in columns if c not in frame and c not in NUMERIC})
            if len(frame) or name in COLUMNS:
                frames[name] = frame.reindex(columns=columns)
        return cls(study, frames, {experiment: provenance})

    def select(self, experiments: Iterable[str], *, items: bool = True) -> Self:
        """Just these experiments."""
        kept = [name for name in experiments if name in self.provenance]
        tables = {name: self.rows(name, experiment=kept) for name in self.tables if items or ITEMS not in name}
        tables = {name: frame for name, frame in tables.items() if len(frame) or name in COLUMNS}
        return type(self)(self.study, tables, {name: self.provenance[name] for name in kept})

    def updated(self, newer: "Records") -> Self:
        """These records, with the experiments that `newer` has taken from it."""
        older = self.select(name for name in self.provenance if name not in newer.provenance)
        tables = {}
        for name in {**older.tables, **newer.tables}:
            parts = [records.tables[name] for records in (older, newer) if name in records]
            tables[name] = pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)
        return type(self)(self.study, tables, {**older.provenance, **newer.provenance})

    def save(self, folder: str | Path, *, force: bool = False) -> None:
        """Write the folder. Every file is complete before any takes its place, and no file of another's is touched."""
        folder = as_path(folder)
        owned = check_ours(folder, self.tables, force=force)
        empty = {"format_version": LATER_VERSIONS["Records"], "study": self.study, "experiments": {}, "tables": {}}
        previous = _read_index(folder) if owned else empty
        layouts = {}
        with ExitStack() as drafts:  # they take their places in reverse order, and so the index last
            index = drafts.enter_context(replacing(folder / PROVENANCE))
            for name, frame in sorted(self.tables.items()):
                content = table_as_csv(frame)
                drafts.enter_context(replacing(folder / f"{name}.csv")).write_bytes(content)
                # CSV cannot say that the word "1990" is text, so the text columns are listed.
                layouts[name] = {"text_columns": _text_columns(frame), "marked": True, "sha256": _digest(content)}
            _write_index(index, {**empty, "experiments": self.provenance, "tables": layouts})
            # After a kill from here on, the next run must know these tables for its own, whether old or new.
            unfinished = {**previous, UNFINISHED: sorted({*owned, *layouts})}
            _write_index(drafts.enter_context(replacing(folder / PROVENANCE)), unfinished)
        remove(folder, [f"{name}.csv" for name in owned - layouts.keys()])

    @classmethod
    def load(cls, folder: str | Path, *, items: bool = True) -> Self:
        """Read a study's folder. Empty text stays the empty string, and an empty number is NaN."""
        folder = as_path(folder)
        index = _read_index(folder)
        tables = {}
        for name, layout in index["tables"].items():
            path = folder / f"{name}.csv"
            if ITEMS in name and not (items and path.exists()):
                continue
            try:
                content = path.read_bytes()
                if _digest(content) != layout["sha256"] and name not in index.get(UNFINISHED, []):
                    raise ValueError("it is not as it was written")
                tables[name] = _read_table(content, layout)
            except (OSError, ValueError) as error:
                raise KugiriError(
                    f"{path} is missing, damaged or edited. Copy it again, or run the study anew with --force."
                ) from error
        tables = migrations.records_tables(tables, shown.claim_row, shown.both_ways)
        return cls(index["study"], tables, index["experiments"])


def check_ours(folder: Path, tables: Iterable[str], *, force: bool = False) -> set[str]:
    """Fail if one of these tables would replace another's file. Returns the tables that kugiri wrote there."""
    try:
        index = _read_index(folder) if (folder / PROVENANCE).exists() else {}
    except KugiriError:
        if not force:
            raise
        index = {}
    owned = {*index.get("tables", []), *index.get(UNFINISHED, [])}
    may_replace(folder, [f"{name}.csv" for name in tables], [f"{name}.csv" for name in owned], force=force)
    return owned


def table_as_csv(frame: pd.DataFrame) -> bytes:
    # A gap turns a column of seeds or items into floats, which would write the seed 123456789 as 1.2345679e+08.
    return as_csv(frame.astype({name: "Int64" for name in ("seed", "item") if name in frame}), float_format="%.8g")


def _read_table(content: bytes, layout: Mapping[str, Any]) -> pd.DataFrame:
    text = layout["text_columns"]
    frame = pd.read_csv(io.BytesIO(content), dtype=dict.fromkeys(text, str), keep_default_na=False, na_values=[""])
    frame = frame.fillna(dict.fromkeys(text, ""))
    if layout["marked"] and b"'" in content:
        frame = frame.assign(**{name: frame[name].map(unmarked) for name in text if name in frame})
    return frame


def _digest(content: bytes) -> str:
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()  # git may change the line ends


def _text_columns(frame: pd.DataFrame) -> list[str]:
    """Those that hold a string. A column of nothing but gaps is one of numbers."""
    if frame.empty:
        return [column for column in frame.columns if column not in NUMERIC]
    kinds = {column: pd.api.types.infer_dtype(frame[column].dropna()) for column in frame.columns}
    return [column for column, kind in kinds.items() if kind in ("string", "mixed", "mixed-integer")]


def _write_index(path: Path, index: Mapping[str, Any]) -> None:
    path.write_text(json.dumps(index, indent=1, ensure_ascii=False) + "\n", "utf-8", "backslashreplace")


def _read_index(folder: Path) -> dict[str, Any]:
    path = folder / PROVENANCE
    if not path.is_file():
        raise KugiriError(f"{folder} holds no records: it has no {PROVENANCE}. Give a study's folder, such as DIR/sts.")
    try:
        index = json.loads(path.read_bytes())
        check_format(index["format_version"], path, "Records")
        names = [*index["tables"], *index.get(UNFINISHED, [])]
        if any(".." in Path(name).parts or Path(name).is_absolute() for name in names):
            raise ValueError("a table lies outside the folder")
        layouts = index["tables"].values()
        if {"study", "experiments"} - index.keys() or any({"text_columns", "sha256"} - set(it) for it in layouts):
            raise ValueError("an entry is missing")
        return migrations.records_index(index)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise KugiriError(f"{path} is damaged, or is not kugiri's. Copy it again, or use another folder.") from error
