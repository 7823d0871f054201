from importlib import metadata

import pytest

from kugiri._core.tokenisers import split_japanese
from kugiri.errors import KugiriError
from kugiri.studies.tagged_mt.examples import PAPER_EXAMPLES, stored_parses, tagging_rows
from kugiri.translation import Parse, Tag, tag_phrases
from kugiri.translation.japanese import parsing
from kugiri.translation.japanese.tagging import has_unmatched_tag


@pytest.fixture
def ginza():
    pytest.importorskip("ja_ginza", reason='needs GiNZA: pip install ".[japanese]"')


def parse(text, heads):
    """From bunsetsu between bars, of words with their part of speech."""
    bunsetsu = [[word.split("/") for word in part.split()] for part in text.split("|")]
    words, pos = zip(*(word for part in bunsetsu for word in part), strict=True)
    return Parse(words, pos, tuple(sum(map(len, bunsetsu[:i])) for i in range(len(bunsetsu))), heads)


def test_the_papers_examples_differ_only_as_the_chapter_explains():
    assert [row["ours"] for row in tagging_rows()] == [
        *PAPER_EXAMPLES[:3],
        "電車に<VP>傘を忘れたのを思い出し</VP>、<VP>駅に急いで戻った</VP>。",
        "…<VP>上記プレート支持部材２３の他端部が挿入嵌合されている</VP>。",
    ]


def test_the_fifth_example_is_the_papers_if_the_subject_skips_a_bunsetsu():
    stored = stored_parses()["…上記プレート支持部材２３の他端部が挿入嵌合されている。"]
    assert stored.heads[2] == 3
    mended = Parse(stored.words, stored.pos, stored.starts, (*stored.heads[:2], 4, *stored.heads[3:]))
    assert "".join(tag_phrases([mended])[0]) == PAPER_EXAMPLES[4]


@pytest.mark.parametrize(
    ("text", "heads", "expected"),
    [
        ("猫/NOUN が/ADP | 今/NOUN | 寝る/VERB 。/PUNCT", (2, 2, -1), "猫が<VP>今寝る</VP>。"),
        (
            "赤い/ADJ | 花/NOUN だけ/ADP は/ADP | よく/ADV | 咲く/VERB",
            (1, 3, 3, -1),
            "<NP>赤い花</NP>だけは<VP>よく咲く</VP>",
        ),
        ("とても/ADV | 赤い/ADJ 。/PUNCT", (1, -1), "とても赤い。"),
        ("猫/NOUN だ/AUX よ/PART", (-1,), "<VP>猫だ</VP>よ"),
        ("昨日/NOUN | 、/PUNCT 見/VERB た/AUX", (-1, -1), "昨日、<VP>見た</VP>"),
        ("見/VERB て/SCONJ | 来/VERB た/AUX | 人/NOUN", (2, 0, -1), "<VP>見て来た人</VP>"),
        ("私/PRON の/ADP で/ADP", (-1,), "私ので"),
        ("。/PUNCT", (-1,), "。"),
    ],
)
def test_the_rule(text, heads, expected):
    assert "".join(tag_phrases([parse(text, heads)])[0]) == expected


def test_one_kind_of_tag():
    (tokens,) = tag_phrases([stored_parses()["政治は国民の生活に深い関係を持っている。"]], tags=["NP"])
    assert "".join(tokens) == "政治は<NP>国民の生活</NP>に深い関係を持っている。"


@pytest.mark.parametrize(
    ("side", "unmatched"),
    [
        ("の", False),
        ("<NP> の </NP>", False),
        ("</NP> の <VP>", True),
        ("</NP> <NP>", True),
        ("<NP> </VP>", True),
        ("<VP>", True),
    ],
)
def test_unmatched_tags(side, unmatched):
    assert has_unmatched_tag(Tag(token) if token[0] == "<" else token for token in side.split()) is unmatched


def test_a_long_sentence_is_refused_before_it_is_parsed(monkeypatch):
    monkeypatch.setattr(parsing, "parse", lambda *_: pytest.fail("parsed"))
    with pytest.raises(KugiriError, match="Sentence 2 has 201 words"):
        tag_phrases(["猫", "猫 " * 201], tokenized=True)


def test_a_parse_that_is_not_well_formed_is_refused():
    with pytest.raises(KugiriError, match="not well formed"):
        Parse(("猫", "だ"), ("NOUN", "AUX"), (0, 2), (1, -1))


def test_ginza_gives_the_stored_parses_and_the_same_words_without_parsing(ginza):
    texts = list(stored_parses())
    assert parsing.parse(texts, False, "") == list(stored_parses().values())
    assert [tuple(split_japanese(text)) for text in texts] == [parse.words for parse in stored_parses().values()]


def test_given_words_keep_their_bounds(ginza):
    (tokens,) = tag_phrases(["政治 は 国民 の 生 活 に　深 い  関係 を 持 っ ている 。"], tokenized=True)
    assert " ".join(tokens) == "政治 は <NP> 国民 の 生 活 </NP> に <VP> 深 い 関係 を 持 っ ている </VP> 。"


def test_spaces_are_never_words(ginza):
    found = tag_phrases(["", " 　", "　猫が  New York\tにいる "])
    assert found[:2] == [[], []]
    assert [token for token in found[2] if not isinstance(token, Tag)] == ["猫", "が", "New_York", "に", "いる"]


def test_a_missing_parser_gives_the_cure(monkeypatch):
    def absent(name):
        raise metadata.PackageNotFoundError(name)

    monkeypatch.setattr(metadata, "version", absent)
    with pytest.raises(KugiriError, match=r'pip install "ginza[^"]*" "ja-ginza[^"]*"$'):
        parsing.parser_version()
