import io
import subprocess
import sys

import pytest

import presto
from presto import formats


@pytest.fixture(scope="session")
def parser():
    return presto.load(parse=True)


@pytest.fixture(scope="session")
def written():
    def write(document, format):
        formats.write(document, format, stream := io.BytesIO())
        return stream.getvalue().decode()

    return write


@pytest.fixture
def validate(tmp_path):
    pytest.importorskip("udtools")

    def check(text):
        (path := tmp_path / "checked.conllu").write_text(text, "utf-8")
        command = [sys.executable, "-m", "udtools.cli", "--lang", "fr", "--level", "5", path]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert "*** PASSED ***" in done.stdout + done.stderr, done.stderr[-3000:]

    return check
