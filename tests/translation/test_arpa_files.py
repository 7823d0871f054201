import bz2
import gzip
import lzma

import pytest

from kugiri.errors import KugiriError
from kugiri.translation import Translator

MODEL = (
    "\\data\\\nngram 1=5\nngram 2=1\n\n\\1-grams:\n-2\t<unk>\n-99\t<s>\t-0.5\n-1\t</s>\n-0.7\tcats\t-0.25\n"
    "-3\tnew_york\n\n\\2-grams:\n-0.2\t<s> cats\n\n\\end\\\n"
)


def with_model(path, content):
    path.write_bytes(content)
    return Translator.train([("猫", "cats")], tokenized=True, alignment=["0-0"], language_model=path)


@pytest.mark.parametrize(
    "content",
    [
        MODEL.encode(),
        MODEL.replace("<unk>", "<UNK>").encode(),
        MODEL.replace("_", "\u00a0").encode(),
        MODEL.replace("_", "\u3000").encode(),
        ("A model of cats\n" + MODEL).replace("\n", "\r\n").encode("utf-8-sig"),
        *(packing.compress(MODEL.encode()) for packing in (gzip, bz2, lzma)),
    ],
    ids=range(8),
)
def test_a_model_scores_as_written_however_it_was_saved(tmp_path, content):
    translator = with_model(tmp_path / "model", content)
    translator.save(tmp_path / "saved")
    expected = 10 ** ((0.2 + (0.25 + 2) + 1) / 3)  # cats after <s>, an unknown word by backing off, and the end
    assert Translator.load(tmp_path / "saved").perplexity(["cats purr"]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"mmap lm http://kheafield.com/code format version 5\n\0\0", "is a binary language model"),
        (MODEL.encode("utf-16"), "ARPA file in UTF-8"),
        (gzip.compress(MODEL.encode())[:-20], "Cannot read the ARPA file"),
        (b"", "not an ARPA file"),
        (MODEL.replace("-3\tnew_york\n", "").encode(), "ARPA file .* has 4 1-grams, and its header gives 5"),
        (MODEL.replace("-0.7", "0.7").encode(), "ARPA file .*, line 9"),
        (MODEL.replace("-0.25", "inf").encode(), "ARPA file .*, line 9"),
    ],
    ids=range(7),
)
def test_a_broken_model_is_named_as_one(tmp_path, content, message):
    with pytest.raises(KugiriError, match=message):
        with_model(tmp_path / "model", content)
