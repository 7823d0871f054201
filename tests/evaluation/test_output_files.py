"""Another program's outputs, as people and programs save them."""

from types import SimpleNamespace

import pandas as pd
import pytest

from kugiri.errors import KugiriError
from kugiri.evaluation import ItemSet
from kugiri.evaluation.output_files import system_of_file

OUTPUTS = ["Yes, I do.", 'He said "no".', "", "It rained.", ""]
COLUMN = pd.Series(OUTPUTS, name="translation")
LINES = "".join(f"{output}\n" for output in OUTPUTS)


def read(path, text, size=5):
    path.write_text(text)
    items = ItemSet("mine", "test", [""] * size, None)
    task = SimpleNamespace(sets=[items], numeric=False)
    return system_of_file(path, [task], "utf-8")(None, 1)(items.given())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", LINES),
        ("a.txt", LINES + "\n\n"),
        ("a.csv", LINES),
        ("a.txt", "Output\n" + LINES),
        ("a.csv", "My run\n\n" + COLUMN.to_csv(index=False).replace("Yes, ", "Yes,\t")),
        ("a.csv", COLUMN.to_csv(index=False)),
        ("a.csv", COLUMN.to_csv(index=False, header=False)),
        ("a.txt", COLUMN.to_csv(index=False, header=False, quoting=1)),
        ("a.csv", COLUMN.to_frame().assign(a="").to_csv(index=False, header=False, sep=";")),
        ("a.csv", 'Model output\r\n"Yes, I do."\r\n"He said ""no""."\r\n\r\nIt rained.\r\n\r\n'),
    ],
)
def test_a_column_gives_the_same_outputs_however_it_was_saved(tmp_path, name, text):
    assert read(tmp_path / name, text) == OUTPUTS


def test_a_quotation_in_a_text_file_keeps_its_quotes(tmp_path):
    assert read(tmp_path / "a.txt", '"Go home."\nNo.\n', size=2) == ['"Go home."', "No."]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("GPT-4\n" + LINES, '"GPT-4", may be a header'),
        (pd.Series(OUTPUTS).to_csv(index=False), '"0", may be a header'),
        ("output\n" + LINES[:-1], "has 4 lines, and mine has 5 items"),
        (COLUMN.to_csv(), "several columns"),
        (COLUMN.to_csv(header=False), "several columns"),
        (COLUMN.to_frame().assign(ja="猫").to_csv(index=False, header=False, sep="\t"), "several columns"),
        (COLUMN.to_frame().assign(ja="猫").to_csv(index=False), "several columns"),
    ],
)
def test_a_file_whose_lines_might_shift_is_refused(tmp_path, text, message):
    with pytest.raises(KugiriError, match=message):
        read(tmp_path / "a.csv", text)
