"""Runs the commands of each guide. PRESTO_BIN names the bin folder of another installation to run them with."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
pytestmark = pytest.mark.skipif(not shutil.which("bash"), reason="the guides are written for bash")


def follow(guide, folder):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / "guides" / guide).read_text("utf-8"), re.S)
    programs = os.environ.get("PRESTO_BIN", Path(sys.executable).parent)
    variables = os.environ | {
        "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
        "EXAMPLES": str(ROOT / "examples"),
    }
    done = subprocess.run(
        ["bash", "-ec", "".join(blocks)], cwd=folder, env=variables, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_tag_a_corpus(tmp_path):
    output = follow("tag-a-corpus.md", tmp_path)
    assert re.search(r"lettre.*1702", output)
    assert len(list((tmp_path / "corpus" / "results" / "exports" / "txm").glob("*.xml"))) == 5


def test_adapt_a_model(tmp_path):
    pytest.importorskip("torch")
    output = follow("adapt-a-model.md", tmp_path)
    assert re.search(r"^mine\t16\t", output, re.M)
    assert re.search(r"^me\tme\t", output, re.M)


def test_follow_a_word(tmp_path):
    output = follow("follow-a-word.md", tmp_path)
    assert "lemma\tpart\tfrequency\tscore" in output
    assert "estoit" in output
    assert (tmp_path / "dans.png").read_bytes().startswith(b"\x89PNG")


def test_follow_a_construction(tmp_path):
    output = follow("follow-a-construction.md", tmp_path)
    assert re.search(r"^ne… pas +1[6-9]\d\d-\d+ +[1-9]", output, re.M)
    assert re.search(r"^no subject +15\d\d-", output, re.M)
    assert all((tmp_path / name).read_bytes().startswith(b"\x89PNG") for name in ("pas.png", "subjects.png"))
