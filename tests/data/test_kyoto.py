import shutil
from dataclasses import replace

import pytest

from kugiri.data.catalogue import catalogue, members_sha256
from kugiri.data.parallel import read_kyoto
from kugiri.errors import KugiriError

ARTICLE = '<art><sen><j>{}</j><e type="trans">x</e><e type="check">{}</e></sen></art>'
FILES = {
    "corpus/HST/HST00001.xml": ARTICLE.format("寺(てら)。", "A temple."),
    "corpus/BDS/BDS00001.xml": ARTICLE.format("僧。", "A monk."),
    "corpus/BDS/._BDS00001.xml": "\0\5\26\7",
    "__MACOSX/corpus/HST/._HST00001.xml": "\0\5\26\7",
    "corpus/EPR/EPR00001.xml": ARTICLE.format("帝。", "Of a category that the study leaves out."),
}


@pytest.fixture
def unpacked(tmp_path, monkeypatch):
    monkeypatch.setenv("KUGIRI_DATA", str(tmp_path / "data"))
    for name, text in FILES.items():
        (path := tmp_path / "unpacked" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return tmp_path / "unpacked"


@pytest.mark.parametrize("packing", ["xztar", "gztar", "zip", "folder"])
def test_the_corpus_is_the_same_however_it_is_packed(unpacked, packing):
    kyoto = catalogue()["kyoto_wiki"]
    digest = members_sha256([unpacked / name for name in list(FILES)[:2]], ["*"])
    kyoto = replace(kyoto, files=[replace(kyoto.files[0], members_sha256=digest)])
    assert kyoto.missing()
    if packing == "folder":
        shutil.copytree(unpacked, kyoto.folder)
    else:
        shutil.make_archive(str(kyoto.folder / "mine"), packing, unpacked)
    assert kyoto.missing() == kyoto.damaged() == []
    assert read_kyoto(kyoto.paths()) == [[("僧。", "A monk.")], [("寺。", "A temple.")]]


@pytest.mark.parametrize(("name", "message"), [("corpus/BDS/BDS00001.xml", "article BDS00001"), ("a.zip", "archive")])
def test_a_damaged_part_is_named(unpacked, name, message):
    (unpacked / name).write_text("<art>")
    with pytest.raises(KugiriError, match=message):
        read_kyoto([unpacked / name])
