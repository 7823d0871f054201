"""What the releases stored still opens, and their public functions still take what they took.

Each study's folder has records of 70c9214, and `f0dcd8b/` those of that commit. Never write these fixtures again.
"""

import dataclasses
import importlib
import inspect
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import kugiri
from kugiri.errors import KugiriError
from kugiri.evaluation import Study
from kugiri.studies import paraphrase, tagged_mt
from kugiri.studies.registry import design
from tests.reports import report_of

HERE = Path(__file__).parent
STUDIES = ("senses", "sts", "paraphrase", "tagged_mt")


@pytest.mark.parametrize("name", ["senses", "paraphrase", "tagged_mt"])
def test_released_parameters_compute_what_they_did(name, tmp_path):
    known = design(name).load(HERE).provenance["main"]
    kugiri.study(name, **design(name).parameters_of(known), experiments="main", out_dir=tmp_path).run()
    now, then = (pd.read_csv(folder / name / "metrics.csv") for folder in (tmp_path, HERE))
    # Trained vectors and networks differ in their last digits from one processor to the next, and then drift apart.
    both = then[then.system.isin(["untrained", "copy", "shuffle", "front", "baseline"])].merge(now, on=list(now)[:7])
    both = both[~both.metric.isin(["fluent", "useful", "restructured"])]  # the release had another judge of fluency
    assert len(both)
    assert both.value_y.tolist() == pytest.approx(both.value_x.tolist(), abs=1e-4, nan_ok=True)
    # The release drew 1,000 resamples, so the ends of its intervals have that much noise.
    for end in ("low", "high"):
        assert not ((both[f"{end}_y"] - both[f"{end}_x"]).abs() > 0.15 * (both.high_x - both.low_x) + 1e-4).any()


@pytest.mark.parametrize("name", STUDIES)
def test_released_records_open_whole_and_draw_in_todays_notebook(name):
    results = kugiri.study(name).design.load(HERE, items=True)
    renamed = {"means": "summary", "items/references": "items/inputs"}
    for path in (HERE / name).rglob("*.csv"):
        table = path.relative_to(HERE / name).with_suffix("").as_posix()
        stored, opened = pd.read_csv(path), results[renamed.get(table, table)].drop(columns="unit", errors="ignore")
        assert opened.shape == (len(stored) * (2 if table == "gains" else 1), stored.shape[1])
    assert 'class="kugiri-claim"' in report_of(name, HERE)


@pytest.mark.parametrize(
    ("name", "claim", "part", "shown"),
    [
        ("tagged_mt", "T1", "", [-0.64193376, -6.4343476, 4.5849537, "BLEU"]),
        ("tagged_mt", "T3", "", [36.7713, 32.092584, 42.130737, "percent"]),
        ("paraphrase", "P3", "most candidates lose it", [27.272727, 0, 63.636364, "percent"]),
        ("senses", "S4", "", [-0.43859649, -1.736568, 0, "points"]),
    ],
)
def test_a_released_effect_opens_as_the_page_shows_it_and_is_turned_only_once(name, claim, part, shown, tmp_path):
    design(name).load(HERE).save(tmp_path)
    for folder in (HERE, tmp_path):
        rows = design(name).load(folder).rows("claims", claim=claim, part=part)
        assert rows[["effect", "low", "high", "unit"]].iloc[0].tolist() == pytest.approx(shown)


def test_a_released_gain_opens_both_ways_round():
    gains = design("tagged_mt").load(HERE).rows("gains", metric="bleu").set_index(["system", "baseline"])
    ahead, behind = gains.loc["tagged", "baseline"], gains.loc["baseline", "tagged"]
    assert (behind.value, behind.low, behind.high) == (-ahead.value, -ahead.high, -ahead.low) != (0, 0, 0)


@pytest.mark.parametrize(("study", "text"), [(paraphrase, "input"), (tagged_mt, "japanese")])
def test_a_sheet_comes_from_released_records(study, text, tmp_path):
    study.export_sheet(HERE, tmp_path / "sheet.csv")
    assert pd.read_csv(tmp_path / "sheet.csv")[text].str.len().min() > 3


def test_a_released_run_takes_another_experiment(tmp_path):
    shutil.copytree(HERE / "tagged_mt", tmp_path / "tagged_mt")
    results = kugiri.study("tagged_mt", experiments="tag_sets", tuning_rounds=0, out_dir=tmp_path).run()
    assert set(results.summary.experiment) == {"main", "tag_sets"}


@pytest.mark.parametrize("name", ["sts", "paraphrase", "tagged_mt"])
def test_the_records_of_f0dcd8b_open_unchanged(name):
    results = design(name).load(HERE / "f0dcd8b", items=True)
    for table, rows in results.tables.items():
        stored = pd.read_csv(HERE / f"f0dcd8b/{name}/{table}.csv", dtype=rows.dtypes.to_dict())
        pd.testing.assert_frame_equal(rows[list(stored)].head(len(stored)).replace("", None), stored)
    known = results.provenance["main"]
    assert {system["learned_from"] for system in known["systems"] if system["name"] in ("baseline", "np-mssg")} <= {
        "sample"
    }
    assert "case:mixed" not in str(known)
    assert len(results.tables) == len(list((HERE / "f0dcd8b" / name).rglob("*.csv")))
    assert "The scores of" in report_of(name, HERE / "f0dcd8b")


def test_no_system_is_set_beside_records_of_another_measure():
    study = kugiri.study("paraphrase", records=HERE / "f0dcd8b")
    study.add("mine", lambda train, seed: list)
    with pytest.raises(KugiriError, match="judged with fluency_margin"):
        study.run()


def test_records_outlive_an_experiment_and_a_setting(tmp_path):
    shutil.copytree(HERE / "f0dcd8b/sts", tmp_path / "sts")
    index = tmp_path / "sts/provenance.json"
    index.write_text(index.read_text().replace('"window":', '"gone": 1, "window":'))
    (tmp_path / "mine.csv").write_text(
        "sentence1,sentence2,score\nRain fell.,It rained.,5\n'=Rain fell.,The bank shut.,0\nHe won.,He lost.,2\n"
    )
    cut = dataclasses.replace(design("sts"), experiments={"main": design("sts").experiments["main"]})
    assert list(Study(cut, {"records": tmp_path, "experiments": "longer"}).run().provenance) == ["longer"]
    same = cut.parameters_of(cut.load(tmp_path).provenance["main"]) | {"pairs": tmp_path / "mine.csv"}
    beside = Study(cut, {**same, "systems": "tf-idf", "out_dir": tmp_path}).run()
    assert set(beside.metrics.experiment) == {"longer", "main"}
    assert beside.provenance["longer"]["settings"]["gone"] == 1


@pytest.mark.parametrize(("path", "then"), json.loads((HERE / "signatures.json").read_bytes()).items())
def test_a_public_function_takes_what_it_took(path, then):
    module, _, attributes = path.partition(":")
    function = importlib.import_module(module)
    for attribute in attributes.split("."):
        function = getattr(function, attribute)
    now = inspect.signature(function).parameters
    assert [[name, now[name].kind.name] for name in now if name in dict(then)] == then
    assert all(
        it.default is not it.empty or "VAR" in it.kind.name for name, it in now.items() if name not in dict(then)
    )
