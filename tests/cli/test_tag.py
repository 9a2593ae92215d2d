"""Every text here is our own pastiche."""

import subprocess
import sys

import pytest

TEI = "<TEI><text><p>{}</p></text></TEI>"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".presto-outputs")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_tokens_come_out_as_they_went_in(cli, tmp_path):
    (tmp_path / "t.txt").write_bytes("\ufeffIl\r\n\"\r\n<p>\r\n\r\n\r\nparce que\r\n#\r\nl'homme".encode())
    lines = cli("tag", tmp_path / "t.txt", "--tokenized").stdout.splitlines()
    assert lines[0] == "form\tlemma\tpos\tmorph\tnorm"
    assert [line.split("\t")[0] for line in lines[1:8]] == ["Il", '"', "<p>", "", "parce que", "#", "l'homme"]


def test_a_bad_file_is_named_and_the_others_are_finished(cli, tmp_path):
    write(
        tmp_path / "in",
        {"a.xml": TEI.format("Il dort."), "sub/Tome {1}.txt": "Il dort.", "bad.xml": "<TEI>\n<p>"},
    )
    done = cli("tag", tmp_path / "in", "-o", tmp_path / "out", ok=False)
    assert done.returncode == 1
    assert "bad.xml:2: not well-formed" in done.stderr
    assert set(contents(tmp_path / "out")) == {"a.xml", "sub/Tome {1}.tsv"}


def test_inputs_with_one_name_get_an_output_each(cli, tmp_path):
    write(
        tmp_path,
        {"a/x.txt": "Un.", "b/x.txt": "Deux.", "a/y.txt": "Trois.", "a/y.xml": TEI.format("Quatre.")},
    )
    cli("tag", "a", "b", "-o", "out", "--format", "tsv", cwd=tmp_path)
    assert set(contents(tmp_path / "out")) == {"a/x.tsv", "b/x.tsv", "y.txt.tsv", "y.xml.tsv"}


def test_an_input_is_never_overwritten(cli, tmp_path):
    write(tmp_path, {"a.xml": TEI.format("Il dort.")})
    assert "is an input" in cli("tag", "a.xml", "-o", ".", cwd=tmp_path, ok=False).stderr
    assert contents(tmp_path) == {"a.xml": TEI.format("Il dort.").encode()}


def test_outputs_inside_the_input_folder_are_not_read_again(cli, tmp_path):
    write(tmp_path, {"a.xml": TEI.format("Il dort.")})
    for _ in range(2):
        cli("tag", ".", "-o", "out", cwd=tmp_path)
    assert set(contents(tmp_path / "out")) == {"a.xml"}


def test_jobs_change_nothing(cli, tmp_path):
    words = ["estoit", "la", "porte", "que", "vous", "fermez", "des", "enfans", ".", "Il", "a", "en"]
    texts = {f"{n}.xml": TEI.format(" ".join(words[i * i * n % 12] for i in range(9000 * n))) for n in (1, 5, 7)}
    write(tmp_path / "in", texts)
    cli("tag", "in", "-o", "one", cwd=tmp_path)
    cli("tag", "in", "-o", "two", "--jobs", "2", cwd=tmp_path)
    assert contents(tmp_path / "one") == contents(tmp_path / "two")
    assert cli("tag", "in/1.xml", cwd=tmp_path).stdout.encode() == contents(tmp_path / "one")["1.xml"]


@pytest.mark.parametrize("format", ["tsv", "conllu", "vrt", "txm", "pyrrha"])
def test_each_format_has_the_modern_spelling(cli, tmp_path, format):
    write(tmp_path, {"a.txt": "Il dormoit."})
    assert "dormait" in cli("tag", tmp_path / "a.txt", "--format", format).stdout


def test_strip_normalise_and_explain(cli, tmp_path):
    write(tmp_path, {"a.xml": TEI.format("Il dormoit."), "a.txt": "Il dormoit.\n"})
    cli("tag", "a.xml", "-o", "out", cwd=tmp_path)
    assert cli("strip", "out/a.xml", cwd=tmp_path).stdout.splitlines()[1] == TEI.format("Il dormoit.")
    assert cli("normalise", "a.txt", cwd=tmp_path).stdout == "Il dormait.\n"
    best = cli("explain", "eſcriuoit").stdout.splitlines()[1].split("\t")
    assert (best[:3], best[-1]) == (["écrivait", "écrire", "Vvc"], "long-s es-for-acute u-for-v oi-verb")


def test_tagging_loads_nothing_heavy(tmp_path):
    write(tmp_path, {"a.xml": TEI.format("Il dormoit.")})
    command = [sys.executable, "-X", "importtime", "-m", "presto", "tag", tmp_path / "a.xml"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "numpy" in loaded
    assert not loaded & {"torch", "pandas", "scipy", "snakemake", "pydantic", "matplotlib"}
