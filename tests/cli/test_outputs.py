"""An output replaces only what presto wrote and nobody has edited. The texts are pastiche."""

import csv
import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from presto import outputs
from presto.errors import OutputError
from presto.search import open_corpus

GOLD = "form\tlemma\tpos\nIl\til\tPp\ndort\tdormir\tVvc\n"


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"t/a.txt": "Le roy dort.", "u/b.txt": "La royne est là.", "anne.tsv": GOLD}.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    return lambda line, ok=True: cli(*line.split(), ok=ok)


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("tag t -o t", "t/a.tsv"),
        ("tag t --format txm -o .", "metadata.csv"),
        ("merge anne.tsv -o d", "d/gold.tsv"),
        ("search c roy -o g.tsv", "g.tsv"),
        ("gold sample t -o 1.tsv", "1.tsv"),
        ("gold correct t -o out", "out/a.tsv"),
        ("evaluate anne.tsv -o e", "e/index.html"),
    ],
)
def test_a_file_is_replaced_only_if_presto_wrote_it_so(run, command, output):
    run("index t -o c") if "search" in command else None
    path = Path(output)
    path.parent.mkdir(exist_ok=True)
    for cause in ("no record", "was edited"):
        path.write_text("mine")
        refused = run(command, ok=False)
        assert (refused.returncode, path.read_text()) == (1, "mine")
        assert all(words in refused.stderr for words in (output, cause, "--force"))
        run(f"{command} --force")
        assert path.read_text() != "mine"
    assert not list(Path().rglob("*.part"))


def test_presto_s_own_output_is_replaced_but_not_by_one_of_another_kind(run):
    run("tag t -o out")
    run("tag t -o out --tagset ud")
    assert "NOUN" in Path("out/a.tsv").read_text()
    run("index t -o c")
    run("merge anne.tsv -o d")
    assert "no record" in run("search c roy -o d/gold.tsv", ok=False).stderr


def test_tagging_does_not_replace_a_corrected_text(run):
    Path("m.tsv").write_text("form\tlemma\tpos\nLe\tle\tDa\nroy\tsire\tNc\ndort\tdormir\tVvc\n.\t.\tFs\n")
    for command in ["tag t -o out", *["gold correct t --merged m.tsv -o out"] * 2]:
        run(command)
    assert "out/a.tsv" in run("tag t -o out", ok=False).stderr
    assert "sire" in Path("out/a.tsv").read_text()


def test_an_export_says_what_it_pushes_out_or_cannot_list(run):
    Path("u/b.txt").rename("u/a.txt")
    assert run("tag t -o out --format vrt").stderr + run("tag t -o out --format vrt").stderr == ""
    Path("out/mine.vrt").write_text("")
    said = run("tag u -o out --format vrt").stderr
    assert ("t/a.txt, and is now made from u/a.txt" in said, "out/mine.vrt: not read" in said) == (True, True)


def test_force_never_replaces_an_input(run):
    Path("t/c.xml").write_text("<TEI><text>Il dort</text></TEI>")
    assert "is an input" in run("tag t -o t --force", ok=False).stderr


def test_a_refused_merge_changes_nothing(run):
    run("merge anne.tsv -o d")
    Path("d/report.html").write_text("mine")
    Path("anne.tsv").write_text(GOLD.replace("dormir", "sommeiller"))
    run("merge anne.tsv -o d", ok=False)
    assert "dormir" in Path("d/merged.tsv").read_text()


def test_an_index_never_takes_a_stranger_s_file_with_it(run):
    run("index t -o c")
    Path("c/notes.txt").write_text("mine")
    assert "c/notes.txt" in run("index u -o c", ok=False).stderr
    run("index u -o c --force")
    assert (Path("c/notes.txt").read_text(), open_corpus("c").count("royne")) == ("mine", 1)
    Path("c/notes.txt").unlink()
    manifest = Path("c/presto-index.json")
    manifest.write_text(manifest.read_text().replace('"title": ["b"]', '"title": ["Mine"]'))
    assert "presto-index.json" in run("index t -o c", ok=False).stderr


def test_a_second_export_keeps_the_earlier_texts_in_the_side_files(run):
    for format in ("txm", "vrt", "pyrrha"):
        run(f"tag t -o out --format {format}")
        run(f"tag u -o out --format {format}")
    assert [row["id"] for row in csv.DictReader(Path("out/metadata.csv").read_text().splitlines())] == ["a", "b"]
    assert all(name in Path("out/cwb-encode.sh").read_text() for name in ("a.vrt", "b.vrt"))
    assert {"dormir", "être"} <= set(Path("out/control_lemmas.txt").read_text("utf-8").split())
    Path("out/a.vrt").unlink()
    run("tag u -o out --format vrt")
    assert "a.vrt" not in Path("out/cwb-encode.sh").read_text()


def test_texts_of_one_name_get_identifiers_of_their_own(run):
    for name in ("16/lettre", "17/lettre", "été", "ete"):
        Path("v", name).parent.mkdir(parents=True, exist_ok=True)
        Path("v", f"{name}.txt").write_text("Il dort.")
    for format, start in [("vrt", "<text id="), ("conllu", "# newdoc id"), ("conllu", "# sent_id")]:
        run(f"tag v -o out --format {format}")
        lines = (line for path in Path("out").rglob(f"*.{format}") for line in path.read_text("utf-8").splitlines())
        assert len({line.split(" title")[0] for line in lines if line.startswith(start)}) == 4


@pytest.mark.parametrize(("name", "text"), [("g.tsv", GOLD), ("g.txt", GOLD), ("h.txt", "Il\til\n" * 5)])
def test_a_table_is_not_tagged_as_prose(run, name, text):
    Path(name).write_text(text)
    refused = run(f"tag {name}", ok=False)
    assert (refused.stdout, f"{name}: is a table" in refused.stderr) == ("", True)


def test_a_line_cut_short_in_the_record_costs_no_other_file(tmp_path):
    outputs.write_files(tmp_path, {"a": b"1", "b": b"1"}, "test", force=False)
    record = tmp_path / outputs.RECORD
    record.write_bytes(record.read_bytes()[:-9])
    outputs.write_files(tmp_path, {"a": b"2"}, "test", force=False)
    outputs.write_files(tmp_path, {"a": b"3"}, "test", force=False)
    with pytest.raises(OutputError, match="no record"):
        outputs.write_files(tmp_path, {"b": b"2"}, "test", force=False)


@pytest.mark.parametrize(
    "command",
    [
        "tag t -o out",
        "tag t -o out --format parquet",
        "index t -o d",
        "merge x -o d",
        "search c roy -o x.xlsx",
        "search c [] -o x.xlsx",
    ],
)
def test_a_write_that_fails_is_told_plainly_and_leaves_nothing(run, command):
    """A limit on the size of files stands in for a full disk."""
    resource = pytest.importorskip("resource")
    Path("t/a.txt").write_text("Le roy dort" + ". " * 2000)
    run("index t -o c")
    Path("x").mkdir()
    Path("x/anne.tsv").write_text(GOLD)
    Path("x/luc.tsv").write_text(GOLD.replace("dormir", "sommeiller"))
    Path("t/a.txt").write_text("Le roy dort. " * 2000)
    before = set(filter(Path.is_file, Path().rglob("*")))
    done = subprocess.run(
        [sys.executable, "-P", "-m", "presto", *command.split()],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
    assert f"cannot be written: {os.strerror(errno.EFBIG)}" in done.stderr
    assert ".part" not in done.stderr
    assert set(filter(Path.is_file, Path().rglob("*"))) == before


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_standard_output_on_a_full_disk(run):
    with Path("/dev/full").open("wb") as full:
        command = [sys.executable, "-P", "-m", "presto", "tag", "t/a.txt"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (done.returncode, done.stderr) == (1, "presto: the output cannot be written: No space left on device\n")
