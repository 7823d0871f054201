import json
import re

import pandas as pd
import pytest
import sacrebleu

import kugiri
from kugiri import display
from kugiri.data.captions import Input, choose_inputs, normalised, read_coco
from kugiri.errors import KugiriError
from kugiri.evaluation import interval
from kugiri.evaluation.records import Records
from kugiri.paraphrase import Chunked
from kugiri.paraphrase.parsing import parser_version
from kugiri.studies.paraphrase import export_sheet, labels, load_sheet
from kugiri.studies.paraphrase.corpus import item_set, stored
from kugiri.studies.paraphrase.examples import OPEN_PROBLEMS
from tests.reports import report_of

SMALL = {
    "profile": "sample",
    "dimensions": 12,
    "epochs": 2,
    "ranker_epochs": 2,
    "beam": 2,
    "max_orders": 5,
    "dev_inputs": 0,
    "test_size": 12,
}


def run(folder, **parameters):
    return kugiri.study("paraphrase", **SMALL | parameters, out_dir=folder).run()


def bleu_scores(inputs, outputs, references):
    (task,) = kugiri.study("paraphrase").tasks()
    given = [Input(at, *pair) for at, pair in enumerate(zip(inputs, references, strict=True))]
    items = item_set("", "test", given, [Chunked.from_marked(re.sub(r"[][]", "", text)) for text in inputs])
    numbers = task.judge(items, pd.DataFrame({"output": [output or "" for output in outputs]}))
    return {key.metric: interval(found) for key, found, _ in task.score({items: numbers}) if "bleu" in key.metric}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    run(folder, seeds=[2, 1])
    return folder


def test_scores_equal_sacrebleus():
    inputs, first, second = ([s.text for s in column] for column in zip(*stored("test"), strict=True))
    outputs = [None, *(text.replace(" is ", " WAS ").upper() for text in inputs[1:])]
    scores = bleu_scores(inputs, outputs, list(zip(first, second, strict=True)))
    scored = [inputs[0], *outputs[1:]]
    bleu, own = (sacrebleu.corpus_bleu(scored, others, lowercase=True).score for others in ([first, second], [inputs]))
    expected = {"bleu": bleu, "self_bleu": own, "ibleu": 0.9 * bleu - 0.1 * own}
    assert {name: score.value for name, score in scores.items()} == pytest.approx(expected)
    assert all(score.low < score.value < score.high for score in scores.values())


def test_copying_coco_scores_what_was_measured_apart_from_this_code(real_data):
    inputs = choose_inputs(read_coco(real_data("mscoco_captions"), test=True), 5000)
    scores = bleu_scores([i.text for i in inputs], [None] * 5000, [i.references[:4] for i in inputs])
    assert (scores["bleu"].value, scores["ibleu"].value) == pytest.approx((19.84, 7.86), abs=0.01)


def test_no_sample_caption_happens_to_be_one_of_cocos(real_data):
    folder = real_data("mscoco_captions")
    coco = {normalised(caption.text) for test in (False, True) for caption in read_coco(folder, test=test)}
    own = [s.text for name in ("train", "test") for scene in stored(name) for s in scene]
    own += OPEN_PROBLEMS[1:]  # the first is the paper's
    assert not coco & set(map(normalised, own))


def test_the_records_agree_with_the_items(folder):
    records = Records.load(folder / "paraphrase")
    assert set(records.claims.verdict) == {"inconclusive"}
    assert records.rows("metrics", system="copy", metric="self_bleu").value.tolist() == pytest.approx([100])

    items = records["items/judgements"]
    assert items.useful.equals(items.reordered & items.meaning & items.fluent)
    shares = items.groupby(["experiment", "variant", "system", "seed"]).restructured.mean()
    reported = records.rows("metrics", metric="restructured").set_index(shares.index.names).value
    assert reported.to_dict() == pytest.approx(shares.to_dict())
    gain = records.rows("gains", metric="restructured", system="improved", baseline="paper").value.item()
    assert gain == pytest.approx(shares["main", "", "improved"].mean() - shares["main", "", "paper"].mean())


def test_labels_decide_the_verdicts_whatever_the_judges_say(tmp_path, monkeypatch):
    parameters = {"systems": ["paper", "front"], "test_size": 36}
    unread = run(tmp_path / "unread", **parameters)
    assert "no labels cover" in unread.effect("P1").reason and "estimates" not in unread

    read = unread["items/drawn"].drop_duplicates("id")
    is_first = read.id.isin(unread.rows("items/drawn", system="paper").id)
    read = read[["id"]].assign(meaning=is_first.map({True: "kept", False: "dropped"}), fluent="no")
    read.to_csv(tmp_path / "labels.csv", index=False)
    monkeypatch.setattr(labels, "LABELS", tmp_path / "labels.csv")
    results = run(tmp_path / "read", **parameters)
    assert [results.effect(claim).verdict for claim in ("P1", "P4")] == ["contradicted", "reproduced"]
    assert (results.effect("P1").value, results.effect("P2", "a moved prepositional phrase").value) == (0, 0)
    shares = results.rows("estimates", system="paper").set_index("share").value
    assert (shares["answers that keep the meaning"], shares["good"]) == (1, 0)
    assert shares["answered"] == pytest.approx(results.score("paper", metric="answered").value)
    assert set(results["labels"]).isdisjoint({"sentence", "output"})


def test_the_report_draws_the_run(folder):
    assert "best two" in report_of("paraphrase", folder)


def test_one_seed_gives_the_same_records_from_an_empty_cache(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("KUGIRI_CACHE", str(tmp_path / "cache"))
    again, first = run(tmp_path, seeds=2, experiments="main"), Records.load(folder / "paraphrase")
    for name in ("metrics", "items/outputs", "orders"):
        assert first.rows(name, experiment="main", seed=2).to_csv(index=False) == again[name].to_csv(index=False)


def test_the_baselines_run_alone(tmp_path):
    run(tmp_path, systems="front", experiments="main")
    report = report_of("paraphrase", tmp_path)
    assert "a phrase to the front" in report and "best two" not in report


def test_a_rating_sheet_is_blind_and_comes_back_as_a_spreadsheet_saves_it(folder, tmp_path):
    export_sheet(folder, path := tmp_path / "sheet.csv", inputs=5)
    sheet = pd.read_csv(path, encoding="utf-8-sig")
    assert list(sheet) == ["id", "input", "output", "meaning", "fluent"]
    assert sheet.input.nunique() == 5
    sheet = sheet.assign(meaning=["Yes" if "," in output else "no" for output in sheet.output]).rename(
        columns=str.upper
    )
    path.write_text("My ratings\n\n" + sheet[::-1].to_csv(sep=";", index=False, lineterminator="\r\n"))

    found = load_sheet(folder, path).set_index("system")
    assert set(found.question) == {"meaning"}
    assert (found.reader["front"], found.reader["shuffle"]) == (1, 0)
    assert found.agreement["shuffle"] == pytest.approx(1 - found.judge["shuffle"])
    with pytest.raises(KugiriError, match="may hold ratings"):
        export_sheet(folder, path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda sheet: sheet, "holds no rating"),
        (lambda sheet: sheet.assign(fluent="maybe"), 'line 2: fluent is "maybe"'),
        (lambda sheet: sheet.assign(id="r0"), "not of this run"),
        (lambda sheet: pd.concat([sheet, sheet]), "twice"),
    ],
)
def test_a_faulty_sheet_names_the_cause(folder, tmp_path, change, message):
    export_sheet(folder, path := tmp_path / "sheet.csv", inputs=1)
    change(pd.read_csv(path, encoding="utf-8-sig")).to_csv(path, index=False)
    with pytest.raises(KugiriError, match=message):
        load_sheet(folder, path)


@pytest.mark.parametrize("inputs", [0, 2.5, "5"])
def test_a_sheet_takes_a_whole_number_of_inputs(folder, tmp_path, inputs):
    with pytest.raises(KugiriError, match="inputs cannot be"):
        export_sheet(folder, tmp_path / "sheet.csv", inputs=inputs)


def test_a_sentence_that_looks_like_a_formula_stays_text_in_the_sheet(folder, tmp_path):
    records = Records.load(folder / "paraphrase")
    records["items/inputs"]["sentence"] = "=" + records["items/inputs"].sentence
    records.save(tmp_path / "paraphrase")
    export_sheet(tmp_path, tmp_path / "sheet.csv")
    assert pd.read_csv(tmp_path / "sheet.csv").input.str.startswith("'=").all()


def test_a_users_files_are_paraphrased_and_shown_but_never_published(tmp_path):
    try:
        parser_version()
    except KugiriError as error:
        pytest.skip(str(error))
    captions = [{"image_id": at, "caption": s.text} for at, scene in enumerate(stored("train")[:20]) for s in scene]
    (tmp_path / "mine.json").write_text(json.dumps({"annotations": captions}))
    (tmp_path / "probe.txt").write_text("A wombat sits on a log.\n\nHello\n")
    records = run(tmp_path, train=str(tmp_path / "mine.json"), test=str(tmp_path / "probe.txt"), dev_size=0)
    outputs = records.rows("items/outputs", system="front", dataset="probe")
    assert dict(zip(outputs["item"], outputs.output, strict=True)) == {0: "On a log, a wombat sits.", 1: ""}
    assert {name for name in records.metrics.metric if "bleu" in name} == {"self_bleu"}
    published = [pd.read_csv(path).to_string() for path in (tmp_path / "paraphrase").glob("*.csv")]
    assert "wombat" not in "".join(published)
    assert "On a log, a wombat sits." in repr(display.own_outputs(records))


def test_running_text_in_place_of_lines_is_refused_and_leaves_nothing(tmp_path):
    (tmp_path / "essay.txt").write_text("A cat sits on a mat. " * 50)
    with pytest.raises(KugiriError, match="one sentence to a line"):
        run(tmp_path / "out", train=str(tmp_path / "essay.txt"))
    assert not (tmp_path / "out").exists()
