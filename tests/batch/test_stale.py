import subprocess

import pytest

from kugiri._core.sources import ROOT
from kugiri.batch import publish
from kugiri.evaluation.records import Records

# In place of a study's run: one table, which holds a value that may depend on which copy of the code runs.
WRITES = """
import json, sys, kugiri
from kugiri.evaluation import Results
results = Results.of_experiment("sts", "main", {{"metrics": [{{"system": {}}}]}}, {{}})
results.save(json.loads(sys.argv[2])["out_dir"] + "/sts")
"""


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs the git history")
@pytest.mark.parametrize(("value", "expected"), [("kugiri.__name__", False), ("kugiri.__file__", True)])
def test_a_chapter_is_stale_when_its_commit_gives_other_records(tmp_path, monkeypatch, value, expected):
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, text=True).strip()
    Records.of_experiment("sts", "main", {}, {"commit": commit}).save(tmp_path / "sts")
    monkeypatch.setattr(publish, "RUN_STUDY", WRITES.format(value))
    assert list(publish.stale(["sts"], tmp_path, "sample")) == [(f"sts (main) at {commit[:10]}", expected)]


def test_a_changed_score_is_stale_and_a_changed_order_is_not(monkeypatch):
    def rows(*values):
        metrics = [{"system": system, "seed": 1, "value": value} for system, value in values]
        monkeypatch.setattr(
            publish,
            "RUN_STUDY",
            WRITES.replace('[{{"system": {}}}]', repr(metrics)).replace("{{", "{").replace("}}", "}"),
        )
        return publish._records_of(ROOT / "src", "sts", "sample")

    first = rows(("a", 0.5), ("b", 0.25))
    assert not publish._differ(first, rows(("b", 0.25), ("a", 0.5)))
    assert publish._differ(first, rows(("a", 0.5), ("b", 0.25001)))
