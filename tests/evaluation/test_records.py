import csv
import json
from pathlib import Path

import pandas as pd
import pytest

from kugiri.errors import KugiriError
from kugiri.evaluation.records import COLUMNS, Records


def experiment(name, value, **tables):
    metrics = [
        {"dataset": "2024", "split": "test", "system": "a", "seed": 2_000_000_001, "metric": "m", "value": value}
    ]
    return Records.of_experiment("study", name, {"metrics": metrics, **tables}, {"profile": "sample"})


def test_text_comes_back_as_text(tmp_path):
    words = [
        "NA",
        "null",
        "1990",
        "",
        'say "hi", then\ngo',
        "True",
        "区切り",
        "=1+1",
        "'=1",
        "'",
        "-",
        "-3",
        " @a",
        "a\rb",
    ]
    experiment("main", 0.5, words=[{"word": word, "count": 1} for word in words]).save(tmp_path)
    loaded = Records.load(tmp_path)
    assert loaded.words.word.tolist() == words
    with (tmp_path / "words.csv").open(encoding="utf-8", newline="") as file:
        assert [row["word"] for row in csv.DictReader(file)][7:13] == ["'=1+1", "''=1", "'", "'-", "-3", "' @a"]
    assert loaded.metrics.iloc[0][["variant", "dataset", "seed", "value"]].tolist() == ["", "2024", 2_000_000_001, 0.5]
    assert all(list(pd.read_csv(tmp_path / f"{name}.csv")) == columns for name, columns in COLUMNS.items())


def test_a_column_of_gaps_is_not_text(tmp_path):
    experiment("main", 1, labels=[{"sense": None}]).updated(experiment("large", 1, labels=[{"sense": 2}])).save(
        tmp_path
    )
    assert Records.load(tmp_path).labels.sense.fillna(-1).tolist() == [-1, 2]


def test_an_experiment_is_replaced_alone_and_others_files_stay(tmp_path):
    (tmp_path / "notes.csv").write_text("mine")
    experiment("main", 1, old=[{"x": 1}]).updated(experiment("large", 2)).save(tmp_path)
    Records.load(tmp_path).updated(experiment("main", 3)).save(tmp_path)
    assert Records.load(tmp_path).metrics.set_index("experiment").value.to_dict() == {"large": 2, "main": 3}
    assert sorted(path.name for path in tmp_path.glob("*.csv")) == [
        "claims.csv",
        "metrics.csv",
        "notes.csv",
        "summary.csv",
    ]


def test_someone_elses_table_is_not_overwritten(tmp_path):
    (tmp_path / "metrics.csv").write_text("mine")
    with pytest.raises(KugiriError, match="not written by kugiri"):
        experiment("main", 1).save(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_nor_is_one_that_was_put_beside_earlier_records(tmp_path):
    experiment("main", 1).save(tmp_path)
    (tmp_path / "summary.csv").write_text("mine")
    with pytest.raises(KugiriError, match="not written by kugiri"):
        experiment("main", 1, summary=[{"x": 1}]).save(tmp_path)
    assert (tmp_path / "summary.csv").read_text() == "mine"


def test_line_ends_that_git_changed_are_no_damage(tmp_path):
    experiment("main", 1).save(tmp_path)
    (tmp_path / "metrics.csv").write_bytes((tmp_path / "metrics.csv").read_bytes().replace(b"\n", b"\r\n"))
    assert Records.load(tmp_path).metrics.value.tolist() == [1]


@pytest.mark.parametrize("before", [[], ["large"]])
@pytest.mark.parametrize("renames", range(6))
def test_a_kill_between_two_files_does_not_block_the_next_run(tmp_path, monkeypatch, renames, before):
    earlier = Records("study")
    for name in before:
        (earlier := experiment(name, 5)).save(tmp_path)
    replace, allowed = Path.replace, list(range(renames))
    with monkeypatch.context() as patch, pytest.raises(IndexError):
        patch.setattr(Path, "replace", lambda draft, target: (allowed.pop(), replace(draft, target)))
        earlier.updated(experiment("main", 1, new=[{"x": 1}])).save(tmp_path)
    earlier = Records.load(tmp_path) if renames else earlier
    assert list(earlier.provenance) == before
    earlier.updated(experiment("main", 2, new=[{"x": 2}])).save(tmp_path)
    assert Records.load(tmp_path).metrics.value.tolist() == [5] * len(before) + [2]


def test_a_failure_while_writing_changes_nothing(tmp_path, monkeypatch):
    experiment("main", 1).save(tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    monkeypatch.setattr(json, "dumps", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        experiment("main", 2).save(tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


@pytest.mark.parametrize(
    ("file", "change", "message"),
    [
        ("provenance.json", lambda text: text.replace('"format_version": 2', '"format_version": 3'), "Upgrade kugiri"),
        ("provenance.json", lambda text: text[:40], "damaged"),
        ("provenance.json", lambda text: text.replace('"claims"', '"../claims"'), "damaged"),
        ("provenance.json", lambda text: text.replace("text_columns", "x"), "damaged"),
        ("metrics.csv", lambda text: text[:20], "metrics.csv is missing, damaged"),
        ("metrics.csv", lambda text: text.splitlines(keepends=True)[0], "metrics.csv is missing, damaged"),
        ("metrics.csv", lambda text: text.replace(",m,1", ",m,7"), "metrics.csv is missing, damaged"),
    ],
)
def test_newer_or_damaged_records_are_refused(tmp_path, file, change, message):
    experiment("main", 1).save(tmp_path)
    (tmp_path / file).write_text(change((tmp_path / file).read_text()))
    with pytest.raises(KugiriError, match=message):
        Records.load(tmp_path)
