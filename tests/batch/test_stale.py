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
