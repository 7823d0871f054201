"""`kugiri data`, against a server on loopback."""

import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.testing import CliRunner

from kugiri.cli import main
from kugiri.data import catalogue
from kugiri.data.catalogue import DataSet, File
from kugiri.errors import KugiriError

CONTENT = b"some data\n" * 1000


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(404 if self.path == "/gone" else 200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write({"/broken": CONTENT[:100], "/changed": CONTENT.upper()}.get(self.path, CONTENT))

    def log_message(self, *_):
        pass


@pytest.fixture
def data(tmp_path, monkeypatch):
    """Runs `kugiri data ...` with a catalogue of nothing but the server's files."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url, digest = f"http://127.0.0.1:{server.server_port}", hashlib.sha256(CONTENT).hexdigest()
        sets = {
            name: DataSet(name, "A title", "Its makers", "CC0", [File("part/file", f"{url}/{name}", digest)])
            for name in ("good", "broken", "changed", "gone")
        }
        sets["gone_in_part"] = DataSet(
            "gone_in_part", "", "", "", [File(name, f"{url}/{name}", digest) for name in ("gone", "changed", "good")]
        )
        monkeypatch.setattr(catalogue, "catalogue", lambda: sets)
        monkeypatch.setenv("KUGIRI_DATA", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield lambda *arguments: CliRunner().invoke(main, ["data", *arguments])
        server.shutdown()


def test_a_download_is_checked_kept_and_mended(data, tmp_path):
    assert "1 missing" in data("verify", "good").output
    result = data("fetch", "good")
    assert (result.exit_code, (tmp_path / "good/part/file").read_bytes()) == (0, CONTENT)
    assert "Licence: CC0" in result.output and "100%" in result.output
    assert data("verify", "good").exit_code == 0 and "0 of 1" in data("fetch", "good").output
    assert [line.split()[1] for line in data("list").output.splitlines()[1:3]] == ["present", "missing"]
    (tmp_path / "good/part/file").write_text("edited")
    result = data("verify", "good")
    assert result.exit_code == 1 and "1 damaged" in result.output and "kugiri data fetch good" in result.output
    assert data("fetch", "good").exit_code == data("verify", "good").exit_code == 0


@pytest.mark.parametrize(("name", "message"), [("broken", "failed"), ("gone", "404 Not Found"), ("changed", "hash")])
def test_a_bad_download_leaves_no_file(data, tmp_path, name, message):
    result = data("fetch", name)
    assert result.exit_code == 1 and message in result.output
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_failure_stops_no_other_file_or_set(data, tmp_path):
    result = data("fetch")
    assert result.exit_code == 1 and result.output.count("/gone answered 404") == 2
    kept = sorted(path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*") if path.is_file())
    assert kept == ["gone_in_part/good", "good/part/file"]


@pytest.mark.parametrize(
    ("typed", "meant"), [("swcs", "scws"), ("Tatoeba", "tatoeba_jpn"), ("coco", "mscoco_captions")]
)
def test_a_misspelt_name_suggests_the_right_one(typed, meant):
    with pytest.raises(KugiriError, match=f'Did you mean "{meant}"'):
        catalogue.choose([typed])


def test_an_archive_is_checked_by_its_members(tmp_path):
    def pack(members, compression):
        with zipfile.ZipFile(buffer := io.BytesIO(), "w", compression) as archive:
            for name, text in members:
                archive.writestr(name, text)
        (tmp_path / "a.zip").write_bytes(buffer.getvalue())
        return tmp_path / "a.zip"

    members = [("set/a", "one"), ("set/b", "two")]
    file = File("a.zip", "", None, ["set/*"], catalogue.members_sha256([pack(members, zipfile.ZIP_STORED)], ["set/*"]))
    assert catalogue.intact(file, pack([*members[::-1], ("readme", "x")], zipfile.ZIP_DEFLATED))
    assert not catalogue.intact(file, pack([members[0], ("set/b", "too")], zipfile.ZIP_STORED))
