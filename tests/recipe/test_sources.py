import hashlib
import re
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from presto.errors import PrestoError
from presto.recipe.sources import Sources


@pytest.fixture
def manifest(tmp_path, monkeypatch):
    """Of two files on a loopback server."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (served := tmp_path / "served").mkdir()
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        rows = ["path\turl\tsha256\tlicence"]
        for name in "ab":
            (served / name).write_text(name)
            checksum = hashlib.sha256(name.encode()).hexdigest()
            rows.append(f"gold/{name}.tsv\thttp://127.0.0.1:{server.server_port}/{name}\t{checksum}\tCC0")
        (tmp_path / "sources.tsv").write_text("\n".join(rows))
        yield tmp_path / "sources.tsv"
        server.shutdown()


def test_a_failed_download_keeps_nothing_and_resumes(manifest, tmp_path):
    data, second = tmp_path / "data", tmp_path / "served" / "b"
    second.write_text("changed")
    with pytest.raises(PrestoError, match="pinned checksum"):
        Sources(data, manifest).fetch()
    second.unlink()
    with pytest.raises(PrestoError, match="404"):
        Sources(data, manifest).fetch()
    assert [path.name for path in (data / "gold").iterdir()] == ["a.tsv"]
    second.write_text("b")
    assert (Sources(data, manifest).fetch(), Sources(data, manifest).fetch()) == (1, 0)


def test_an_edited_file_is_named_and_kept(manifest, tmp_path):
    Sources(tmp_path, manifest).fetch()
    (tmp_path / "gold/b.tsv").write_text("mine")
    with pytest.raises(PrestoError, match=r"b\.tsv: differs"):
        Sources(tmp_path, manifest).fetch()
    assert (tmp_path / "gold/b.tsv").read_text() == "mine"


def test_every_source_is_pinned_to_a_commit_and_a_checksum():
    pinned = [each for each in Sources().downloads if re.match(r"https://.*/[0-9a-f]{40}/", each.url)]
    assert pinned == Sources().downloads
    assert all(re.fullmatch("[0-9a-f]{64}", each.sha256) and each.licence for each in pinned)


def test_the_real_data_has_the_pinned_checksums(data):
    found = [hashlib.sha256((data / each.path).read_bytes()).hexdigest() for each in Sources().downloads]
    assert found == [each.sha256 for each in Sources().downloads]
