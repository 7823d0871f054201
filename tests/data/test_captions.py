import json
import re
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kugiri.data.captions import Caption, choose_inputs, normalised, read_captions, read_coco, split_captions
from kugiri.errors import KugiriError

OFFICIAL = {"annotations": [{"image_id": 7, "caption": "A cat\non a mat. "}, {"image_id": 7, "caption": " "}]}


def test_lines_read_alike_however_they_were_saved(tmp_path):
    (tmp_path / "mine.txt").write_bytes("\ufeffA café.\r\n\r\n  Two   dogs \r\n".encode())
    assert read_captions(tmp_path / "mine.txt") == [Caption("A café."), Caption("Two dogs")]


def test_every_layout_gives_an_image_the_same_name(tmp_path):
    files = {
        "a.json": json.dumps(OFFICIAL),
        "b.json": json.dumps([{"image_name": "COCO_val2014_000007.jpg", "captions": ["A cat on a mat."]}]),
        "c.json": json.dumps([{"id": 7, "captions": ["A cat on a mat."]}]),
        "d.csv": 'image_id,id,caption\n7,1,"A cat\non a mat."\n',
        "e.csv": "image_id,source,prompt\n000007,x,A cat on a mat.\n",
        "captions_val2017.json": json.dumps([{"image_id": 8, "caption": "Held out."}]),
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    assert read_coco(tmp_path, test=False) == [Caption("A cat on a mat.", "7")] * 5
    assert read_coco(tmp_path, test=True) == [Caption("Held out.", "8")]


def test_the_official_archive_is_read_unpacked(tmp_path):
    with zipfile.ZipFile(tmp_path / "annotations_trainval2017.zip", "w") as archive:
        archive.writestr("annotations/captions_train2017.json", json.dumps(OFFICIAL))
    assert read_coco(tmp_path, test=False) == [Caption("A cat on a mat.", "7")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("{\n oops", "line 2, is not JSON"),
        ('{"images": []}', "not COCO JSON"),
        ('{"annotations": null}', "not COCO JSON"),
        ('["A cat."]', "entry 1, is .* In COCO JSON it should read"),
        ('{"annotations": []}', "no caption"),
    ],
)
def test_bad_json_names_the_cause(tmp_path, content, message):
    (tmp_path / "mine.JSON").write_text(content)
    with pytest.raises(KugiriError, match=message):
        read_captions(tmp_path / "mine.JSON")


CAPTIONS = st.builds(
    Caption,
    st.builds("{} {}".format, st.sampled_from(["cat", "Cat,"]), st.integers(0, 60)),
    st.none() | st.integers(0, 30).map(str),
)


@given(st.lists(CAPTIONS, min_size=30, max_size=80), st.lists(CAPTIONS, max_size=4))
def test_no_image_or_sentence_is_in_two_parts(pool, test):
    pool = [*pool, *(Caption(f"dog {n}") for n in range(20))]
    split = split_captions(pool, test, dev_size=3)
    assert split.dev
    for first, second in [(split.train, test), (split.dev, test), (split.train, split.dev)]:
        for a in first:
            assert all(a.text.lower().replace(",", "") != b.text.lower().replace(",", "") for b in second)
            assert a.image is None or all(a.image != b.image for b in second)
    assert len(split.train) + len(split.dev) + split.overlapping + split.repeated == len(pool)
    assert split_captions(pool[::-1], test, dev_size=3) == split


@pytest.mark.parametrize("table", ['id,Sentence\n1,"A man, tired."\n', 'sentence\n"A man, tired."\n'])
def test_a_table_gives_its_sentences_and_not_its_rows(tmp_path, table):
    (tmp_path / "mine.csv").write_text(table)
    assert read_captions(tmp_path / "mine.csv") == [Caption("A man, tired.")]
    with pytest.raises(KugiriError, match="is JSON Lines"):
        read_captions(tmp_path / "mine.jsonl")


def test_a_given_development_set_is_kept_out_of_training():
    split = split_captions([Caption("A cat."), Caption("A dog.")], [], [Caption("A dog.")], dev_size=5)
    assert split == ([Caption("A cat.")], [Caption("A dog.")], 1, 0)


def test_training_on_the_test_file_is_refused():
    with pytest.raises(KugiriError, match="separate files"):
        split_captions([Caption("A cat.")], [Caption("a cat")], dev_size=5)


def test_inputs_cover_the_images_first_and_have_the_other_captions_as_references():
    captions = [Caption("a1", "a"), Caption("a2", "a"), Caption("b1", "b"), Caption("a3", "a"), Caption("line")]
    assert choose_inputs(captions, 3) == [(0, "a1", ("a2", "a3")), (2, "b1", ()), (4, "line", ())]
    assert [each.item for each in choose_inputs(captions, None)] == [0, 1, 2, 3, 4]


def test_coco_leaves_its_training_captions_apart_from_val2017(real_data):
    folder = real_data("mscoco_captions")
    test = read_coco(folder, test=True)
    split = split_captions(read_coco(folder, test=False), test, dev_size=2000)
    assert (len(test), len({caption.image for caption in test})) == (25_014, 5_000)
    assert 127_000 < len(split.train) + len(split.dev) < 129_000
    assert not {normalised(c.text) for c in split.train} & {normalised(c.text) for c in test}


@pytest.mark.parametrize(
    "text",
    [
        'id\tSentence\r\n1\tA man flies a kite.\r\n2\t"Sentence, word, and ""sign""."\r\n',
        'Captions\t\n\t\nsentence\tnote\nA man flies a kite.\t\nSentence, word, and "sign".\t\n',
        'sentence\nA man flies a kite.\nSentence, word, and "sign".\n',
        'id,sentence\n1,A man flies a kite.\n2,"Sentence, word, and ""sign""."\n',
        'A man\tflies a kite.\nSentence, word, and "sign".\t\n',
    ],
)
def test_a_text_file_may_be_a_table(tmp_path, text):
    (tmp_path / "captions.txt").write_bytes(text.encode())
    texts = [caption.text for caption in read_captions(tmp_path / "captions.txt")]
    assert texts == ["A man flies a kite.", 'Sentence, word, and "sign".']


def test_columns_without_the_header_are_not_taken_for_captions(tmp_path):
    (tmp_path / "captions.txt").write_text("id\tcaption\n1\tA man flies a kite.\n")
    with pytest.raises(KugiriError, match='no column "sentence"'):
        read_captions(tmp_path / "captions.txt")


@pytest.mark.parametrize(
    "entry", ['{"image_id": 7, "caption": null}', '{"image_id": 7, "caption": 7}', '{"id": 7}', "7"]
)
def test_a_bad_coco_entry_is_named(tmp_path, entry):
    (tmp_path / "coco.json").write_text(f'{{"annotations": [{{"image_id": 1, "caption": "A cat."}}, {entry}]}}')
    with pytest.raises(KugiriError, match=f"entry 2, is {re.escape(entry)}"):
        read_captions(tmp_path / "coco.json")


def test_an_image_is_one_image_however_its_number_is_written(tmp_path):
    (tmp_path / "coco.json").write_text(json.dumps([{"image_id": n, "caption": "A cat."} for n in (70, 70.0, "0070")]))
    assert {caption.image for caption in read_captions(tmp_path / "coco.json")} == {"70"}


def test_an_empty_column_holds_no_caption(tmp_path):
    (tmp_path / "captions.csv").write_text("id,sentence\n1,\n")
    with pytest.raises(KugiriError, match="holds no caption"):
        read_captions(tmp_path / "captions.csv")


def test_another_header_above_one_column_is_no_caption(tmp_path):
    (tmp_path / "one.txt").write_text("Caption\nA man flies a kite.\n")
    with pytest.raises(KugiriError, match='has no column "sentence"'):
        read_captions(tmp_path / "one.txt")
