"""Text files as people save them, and folders as people fill them."""

import pytest

import presto
from presto import notices
from presto.files import MAX_ACCENTS, piled_accents, read_text
from presto.folders import files_in


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["é", "L\tL¬", "aujourd’hui, cœur\n« € »\n", "# coding: cp1252\né"])
def test_encodings(tmp_path, encoding, text):
    (tmp_path / "a.txt").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_text(tmp_path / "a.txt") == text


@pytest.mark.parametrize("content", [b"PK\3\4\0\0", b"\x81\x8d\xff", "été".encode("utf-16-le")])
def test_what_is_not_text_is_refused(tmp_path, content):
    (tmp_path / "a.txt").write_bytes(content)
    with pytest.raises(presto.InputError, match="not text"):
        read_text(tmp_path / "a.txt")


@pytest.mark.parametrize("before", [1, 50, 99, 100, 101, 250])
def test_the_limit_on_accents_is_exact(before):
    assert piled_accents("a" * before + "\u0301" * MAX_ACCENTS + "b") is None
    assert piled_accents("a" * before + "\u0301" * (MAX_ACCENTS + 1)) >= before


def test_piled_accents_are_refused_with_their_line(pipeline, tmp_path):
    text = "Il\na" + "\u0301\u0323" * 50_000
    (tmp_path / "a.txt").write_text(text, "utf-8")
    with pytest.raises(presto.InputError, match=r"a.txt:2: .* 100 accents"):
        pipeline.read(tmp_path / "a.txt")
    with pytest.raises(presto.PrestoError, match="100 accents"):
        pipeline.tag_text(text)
    assert pipeline.tag_text("Il dort")[1].lemma == "dormir"


def test_each_file_is_used_or_named_but_litter(tmp_path):
    litter = [".DS_Store", "._a.txt", "~$a.docx", "Thumbs.db", "__MACOSX/a.txt", ".git/a.txt", ".~lock.a.txt#"]
    for name in ["a.txt", "B.TXT", "sub/a.docx", ".hidden.txt", *litter, *(f"scans/{n:02}.jpg" for n in range(23))]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    said = []
    with notices.sent_to(said.append):
        assert [path.name for path in files_in(tmp_path, (".txt",))] == ["B.TXT", "a.txt"]
    named = [each.split(": ")[0].removeprefix(f"{tmp_path}/") for each in said]
    assert named == [".hidden.txt", *(f"scans/{n:02}.jpg" for n in range(20)), "scans", "sub/a.docx"]
    assert "3 more .jpg files" in said[-2]
