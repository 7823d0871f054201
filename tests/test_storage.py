import contextlib

import numpy as np
import pytest

from kugiri._core import storage
from kugiri.errors import KugiriError


def load(path, kind):
    with storage.loading(path, kind) as saved:
        return saved.meta, saved.arrays


@pytest.fixture
def saved(tmp_path):
    storage.save_model(tmp_path / "model", "Thing", {"words": ["区切り"]}, {"values": np.arange(500)})
    return tmp_path / "model"


def test_what_is_saved_is_loaded(saved):
    meta, arrays = load(saved, "Thing")
    assert (meta, arrays["values"].tolist()) == ({"words": ["区切り"]}, list(range(500)))


@pytest.mark.parametrize(
    "damage", [lambda b: b[:-200], lambda b: b"", lambda b: b"text", lambda b: b[:999] + b"x" + b[1000:]]
)
def test_a_damaged_file_is_refused(saved, damage):
    saved.write_bytes(damage(saved.read_bytes()))
    with pytest.raises(KugiriError, match="damaged, or is not a saved Thing"):
        load(saved, "Thing")


def test_no_flipped_bit_in_the_archives_directory_loses_an_array_or_crashes(saved):
    whole = saved.read_bytes()
    for place in range(whole.index(b"PK\x01\x02"), len(whole)):
        saved.write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        with contextlib.suppress(KugiriError):
            assert load(saved, "Thing")[1]["values"].tolist() == list(range(500))


def test_another_kind_or_a_newer_version_is_named(saved, monkeypatch):
    with pytest.raises(KugiriError, match="holds a Thing, not a Other"):
        load(saved, "Other")
    monkeypatch.setattr(storage, "FORMAT_VERSION", 0)
    with pytest.raises(KugiriError, match=r"format version 1.*Upgrade"):
        load(saved, "Thing")


@pytest.mark.parametrize(
    ("path", "message"), [(".", "is a folder"), ("", "is a folder"), ("~", "is a folder"), (None, "not a path")]
)
def test_what_cannot_be_a_file_is_refused(path, message):
    with pytest.raises(KugiriError, match=message):
        storage.save_model(path, "Thing", {}, {})


def test_a_tilde_that_names_no_home_is_part_of_the_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    storage.save_model("~draft.npz", "Thing", {}, {})
    assert load(tmp_path / "~draft.npz", "Thing") == ({}, {})


def test_only_a_model_of_the_same_kind_or_an_empty_file_is_replaced(saved, tmp_path):
    storage.save_model(saved, "Thing", {"new": 1}, {})
    with pytest.raises(KugiriError, match="is not a saved Other"):
        storage.save_model(saved, "Other", {}, {})
    assert load(saved, "Thing")[0] == {"new": 1}
    np.savez(tmp_path / "mine.npz", values=[1])
    with pytest.raises(KugiriError, match="force=True"):
        storage.save_model(tmp_path / "mine.npz", "Thing", {}, {})
    assert np.load(tmp_path / "mine.npz")["values"] == [1]
    (tmp_path / "empty").touch()
    storage.save_model(tmp_path / "empty", "Thing", {}, {})
    assert load(tmp_path / "empty", "Thing") == ({}, {})
