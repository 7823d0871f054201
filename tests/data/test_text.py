import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kugiri._core.text import read_lines
from kugiri.data.tables import MAX_ROW_CHARACTERS, read_table
from kugiri.errors import KugiriError

COLUMNS = ["sentence1", "sentence2", "score"]
ROWS = [["NA", "null", 1.5], ['He said "go", then left; good.', '"Quoted"', 4.0], ["猫", "=1+1", -0.25]]


def read(path, **options):
    return read_table(path, COLUMNS, numbers=["score"], **options).to_numpy().tolist()


@given(
    separator=st.sampled_from(",;\t"),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "shift_jis", "utf-16"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    habits=st.sets(st.sampled_from(["title", "empty rows", "capitals", "extra column", "decimal comma"])),
)
def test_a_table_as_a_spreadsheet_saves_it(tmp_path_factory, separator, end, encoding, quoting, habits):
    mark = "," if "decimal comma" in habits else "."
    rows = [[name.title() if "capitals" in habits else name for name in COLUMNS]]
    rows += [[first, second, str(score).replace(".", mark)] for first, second, score in ROWS]
    if "extra column" in habits:
        rows = [["id", *row] for row in rows]
    if "empty rows" in habits:
        rows = [*rows[:2], [], [""] * 3, *rows[2:], []]
    if "title" in habits:
        rows = [["Pairs, rated; by score"], [], *rows]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end, quoting=quoting).writerows(rows)
    (path := tmp_path_factory.mktemp("table") / "pairs.csv").write_bytes(text.getvalue().encode(encoding))
    assert read(path, encoding=encoding.removesuffix("-sig")) == ROWS


def test_quotes_are_text_in_a_plain_tab_separated_file(tmp_path):
    (tmp_path / "t").write_text('sentence1\tsentence2\tscore\n"Go\t"Now," he said.\t1\nend"\t"b"\t2\n')
    assert read(tmp_path / "t") == [['"Go', '"Now," he said.', 1], ['end"', '"b"', 2]]


def test_decomposed_letters_are_the_same_text(tmp_path):
    (tmp_path / "text").write_text("cafe\u0301 \u304b\u3099", encoding="utf-8")
    assert read_lines(tmp_path / "text") == ["caf\u00e9 \u304c"]


def test_a_cell_that_spills_into_an_extra_column_is_refused(tmp_path):
    (tmp_path / "table").write_text("word,score,note\na,3,5,\n")
    with pytest.raises(KugiriError, match="line 2, has 4 cells"):
        read_table(tmp_path / "table", ["word", "score"])


def test_only_a_line_end_ends_a_line(tmp_path):
    (tmp_path / "t").write_text("a\u2028b\x0cc\n\nd\n", encoding="utf-8")
    assert read_lines(tmp_path / "t") == ["a\u2028b\x0cc", "", "d"]


HEADER = b"sentence1,sentence2,score\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b" \n", "is empty"),
        (HEADER, "no rows"),
        (b"s1,s2,rating\na,b,1\n", r'no column "sentence1" \(it has: s1, s2, rating\). Rename'),
        (b"score," + HEADER, 'two columns named "score"'),
        (HEADER + b"a,b,1\na,b,high\n", 'line 3: score is "high"'),
        (HEADER + b"a,b,nan\n", "line 2: score"),
        (HEADER + b"a,b\n", "line 2, has 2 cells"),
        (HEADER + b"a,b,3,5\n", "line 2, has 4 cells"),
        (HEADER + b'a,b,1\n"a,b,1\nc,d,2\n', "line 3, has a stray quote"),
        (HEADER + "猫,犬,1\n".encode("shift_jis"), "line 2, is not utf-8 text. Set `encoding`"),
        (HEADER + b"a" * (MAX_ROW_CHARACTERS + 1), "line 2, is over 100,000 characters"),
    ],
    ids=range(11),
)
def test_a_bad_table_names_the_file_the_line_and_the_cure(tmp_path, content, message):
    (tmp_path / "pairs.csv").write_bytes(content)
    with pytest.raises(KugiriError, match=f"pairs.csv.*{message}"):
        read(tmp_path / "pairs.csv")


@pytest.mark.parametrize(
    "content", [b"a\rb\nc\n", b"a\rb\r\nc\r\n", b"a b\rc\r", b"a b\r\r\nc\r\r\n", b"a b\r\nc", b"a\0b\nc\n"]
)
def test_a_carriage_return_or_nul_inside_a_line_is_a_space(tmp_path, content):
    (tmp_path / "t").write_bytes(content)
    assert read_lines(tmp_path / "t") == ["a b", "c"]


@pytest.mark.parametrize("saved_as", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("read_as", ["utf-8", "utf-16", "cp1252"])
def test_utf_16_without_its_mark_names_the_encoding(tmp_path, saved_as, read_as):
    (tmp_path / "t").write_bytes("a man\n".encode(saved_as))
    with pytest.raises(KugiriError, match=f"`encoding`.*{saved_as}"):
        read_lines(tmp_path / "t", read_as)
    assert read_lines(tmp_path / "t", saved_as) == ["a man"]
