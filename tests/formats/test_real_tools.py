"""Exports in the programs that they are for. Each test skips without its program. The text is pastiche.

PYRRHA_ADDRESS, PYRRHA_EMAIL and PYRRHA_PASSWORD name a Pyrrha of your own, in which a corpus is made.
"""

import csv
import os
import secrets
import shutil
import subprocess
from pathlib import Path

import pytest

from presto.formats.gold import read_gold

TEI = """<TEI><text><head>Du roy</head>
<p>Il dit : "Venez" \\ à M. de Guise. « Ie viens ! » Et il vint de &lt;Paris&gt; &amp; de Lyon...
sans gens.</p></text></TEI>"""


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    (tmp_path / "mon corpus/texts").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "mon corpus")
    Path("texts/a.xml").write_text(TEI, "utf-8")
    return lambda line: cli(*line.split())


@pytest.mark.skipif(not shutil.which("cqp"), reason="needs the Corpus Workbench")
def test_the_corpus_workbench_finds_the_texts_as_they_now_are(run):
    def count(query):
        subprocess.run(["sh", "out/cwb-encode.sh", "mine"], check=True, capture_output=True)
        Path("query").write_text(f"MINE; A = {query}; size A;\n", "utf-8")
        return int(subprocess.check_output(["cqp", "-r", "out/cwb/registry", "-f", "query"]))

    run("tag texts -o out --format vrt")
    assert (count('"de"'), count('"de"'), count('"<|&"')) == (3, 3, 2)
    Path("b.txt").write_text("Tant de biens et de maux.")
    run("tag b.txt -o out --format vrt")
    assert (count('"de"'), count('[lemma="de"] :: match.text_id="b"')) == (5, 2)


def like_pyrrha(table):
    """Its form splits on tabs and drops blank rows; its export escapes, and keeps four columns and the reference."""
    header, *rows = (line.split("\t") for line in table.read_text("utf-8").split("\n") if line.strip())
    names = ["token_reference", "form", "lemma", "POS", "morph", "gloss"]
    with Path("anne.tsv").open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(
            stream, names, extrasaction="ignore", delimiter="\t", quoting=csv.QUOTE_NONE, escapechar="\\"
        )
        writer.writeheader()
        writer.writerows(dict(zip(header, row, strict=True)) for row in rows)


def real_pyrrha(table):
    if not (address := os.environ.get("PYRRHA_ADDRESS")):
        pytest.skip("needs a Pyrrha")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())
        page.goto(f"{address}/account/login")
        page.fill("#email", os.environ["PYRRHA_EMAIL"])
        page.fill("#password", os.environ["PYRRHA_PASSWORD"])
        page.click("#submit")
        page.goto(f"{address}/corpus/new")
        page.fill("#corpusName", secrets.token_hex())
        page.check("#mode-annotated")
        page.fill("#tokens", table.read_text("utf-8"))
        page.click("#label_checkbox_create")
        for field, name in [("lemma", "lemmas"), ("POS", "pos"), ("morph", "morph")]:
            page.fill(f"#allowed_{field}", table.with_name(f"control_{name}.txt").read_text("utf-8"))
        page.click("#submit")
        page.wait_for_url(lambda url: "/corpus/new" not in url)
        number = page.url.rstrip("/").rpartition("/")[2]
        Path("anne.tsv").write_bytes(page.request.get(f"{address}/corpus/{number}/tokens?format=tsv").body())


@pytest.mark.parametrize("through", [like_pyrrha, real_pyrrha])
@pytest.mark.parametrize("sampled", [False, True])
def test_corrections_made_in_pyrrha_reach_the_gold_and_the_text(run, pipeline, through, sampled):
    stages = "sample texts -o 1.tsv, project 1.tsv -o 2.tsv, simplify 2.tsv -o 3.tsv, disambiguate 3.tsv -o 4.tsv"
    sheets = [f"gold {stage}" for stage in [*stages.split(", "), "sheets 4.tsv -o out -a a --format pyrrha"]]
    for line in sheets if sampled else ["tag texts -o out --format pyrrha"]:
        run(line)
    through(Path("out/a.tsv"))
    Path("anne.tsv").write_bytes(Path("anne.tsv").read_bytes().replace(b"\troi\t", b"\tsire\t"))
    run("merge anne.tsv -o merged")
    text = pipeline.read("texts/a.xml")
    for gold in map(read_gold, ["anne.tsv", "merged/gold.tsv"]):
        assert (gold.forms.tolist(), gold.sentences.tolist()) == (text.forms.tolist(), text.sentences.tolist())
    assert run("gold correct texts --merged merged/merged.tsv -o tagged").stderr == ""
    assert 'lemma="sire"' in Path("tagged/a.xml").read_text("utf-8")


def test_a_table_that_went_into_pyrrha_escaped_comes_back_right(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.tsv").write_text('form\tlemma\tPOS\n\\"\t\\"\tFo\nOui\toui\tRg\n')
    like_pyrrha(Path("a.tsv"))
    assert read_gold("anne.tsv")[0][:2] == ('"', '"')


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_a_spreadsheet_keeps_every_line_of_a_search_as_text(run, tmp_path):
    import openpyxl

    Path("texts/b.txt").write_text('=SUM(1) fin. Il dit " roy et -il @x +1 " fin. Le "roy" dort.')
    run("index texts -o c")
    total = int(run("search c [] --count").stdout)
    run("search c [] -o lines.tsv")
    convert = ["soffice", f"-env:UserInstallation={tmp_path.as_uri()}/office", "--headless", "--infilter=CSV:9,34,76"]
    subprocess.run([*convert, "--convert-to", "xlsx", "lines.tsv"], check=True, capture_output=True)
    rows = list(openpyxl.load_workbook("lines.xlsx").active.iter_rows())
    assert len(rows) == total + 1
    assert not [cell.value for row in rows for cell in row if cell.data_type == "f"]
