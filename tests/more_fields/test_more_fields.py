"""A field that is added to the registry and filled by a stage reaches everything else: see run.py."""

import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from lxml import etree

from presto.formats.tables import read_table
from presto.gold import journal
from presto.gold.anchors import AnchoredText
from presto.gold.corrections import Boundary, Correction

SOURCE = '<TEI><text><p>Le roy parle, kuil voit <w n="1">le</w> <hi>cheval du r</hi>oy.</p></text></TEI>'
REGISTERS = ["short", "short", "long", "short", "long", "long", "short", "long", "short", "short", "short"]
ECHOES = ["", "", "", "", "", "", "presto-1", "", "", "presto-2", ""]


@pytest.fixture
def run(tmp_path, monkeypatch):
    def command(*arguments):
        script = Path(__file__).with_name("run.py")
        done = subprocess.run([sys.executable, script, *arguments], capture_output=True, encoding="utf-8", check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout

    monkeypatch.chdir(tmp_path)
    Path("a.xml").write_text(SOURCE)
    return command


def columns(path, *names):
    return list(read_table(path, names).columns.values())


def test_tables_have_them(run):
    for format in ("tsv", "vrt", "txm", "parquet"):
        run("tag", "a.xml", "-o", format, "--format", format)
    assert columns("tsv/a.tsv", "register", "echo") == [REGISTERS, ECHOES]
    assert pd.read_parquet("parquet/a.parquet")[["register", "echo"]].to_numpy().T.tolist() == [REGISTERS, ECHOES]
    assert [word.get("echo") for word in etree.parse("txm/a.xml").iter("{*}w")] == ECHOES
    assert "\tle\tshort\tpresto-1\n" in Path("vrt/a.vrt").read_text()
    assert "-P norm -P register -P echo" in Path("vrt/cwb-encode.sh").read_text()


@pytest.mark.parametrize(
    ("format", "name", "written"), [("tei", "a.xml", 'corresp="#presto-2"'), ("conllu", "a.conllu", "Echo=presto-2")]
)
def test_tagging_again_gives_the_same_file(run, format, name, written):
    run("tag", "a.xml", "-o", "out", "--format", format)
    first = Path("out", name).read_text()
    assert written in first
    assert run("tag", f"out/{name}", "--format", format).replace("# meta::title = a\n", "") == first


def test_tei_gives_them_to_the_index_and_its_source_back(run):
    run("tag", "a.xml", "-o", "tei")
    assert run("strip", "tei/a.xml").splitlines()[1] == SOURCE
    run("tag", "a.xml", "-o", "parquet", "--format", "parquet")
    for source in ("tei", "parquet"):
        run("index", source, "-o", "index")
        Path("lines.tsv").write_text(run("search", "index", '[lemma="roi|parler"]', "--format", "tsv"))
        assert columns("lines.tsv", "register") == [["short", "long", "short"]]


def test_an_earlier_index_opens_without_them(run, cli):
    cli("index", "a.xml", "-o", "index")
    assert len(run("search", "index", "roi", "--format", "tsv").splitlines()) == 3


def test_sheets_ask_for_one_and_its_votes_reach_the_text(run):
    for number, stage in enumerate(["sample", "project", "simplify", "disambiguate"]):
        run("gold", stage, f"{number - 1}.tsv" if number else "a.xml", "-o", f"{number}.tsv")
    run("gold", "sheets", "3.tsv", "-o", "sheets", "--format", "tsv", "-a", "anne", "-a", "luc")
    for name, changes in [("anne", 2), ("luc", 1)]:
        sheet = Path(f"sheets/{name}.tsv")
        sheet.write_text(sheet.read_text().replace("\tlong\t", "\tnoble\t", changes))
    run("merge", "sheets", "-o", "merged")
    assert columns("merged/conflicts.tsv", "form", "register") == [["kuil"], [""]]
    run("gold", "correct", "a.xml", "--merged", "merged/merged.tsv", "-o", "out")
    assert [word.text for word in etree.parse("out/a.xml").iterfind(".//w[@ana='noble']")] == ["parle"]


def test_the_page_asks_for_one_and_a_link_outlasts_a_split(run, pipeline):
    page = json.loads(run("page", "a.xml"))
    assert '<input name="register"' in page["html"]
    assert page["tokens"][1]["answer"].items() >= {"lemma": "roi", "pos": "Nc", "register": "noble"}.items()
    doc = pipeline.read("a.xml")
    glued, horse = AnchoredText(doc.forms, doc.sentences).anchors([4, 7])
    changes = [Correction(glued, {}, boundary=Boundary(2, "token")), Correction(horse, {"echo": "-6"})]
    journal.append(Path("annotations/texts/a/luc.jsonl"), changes)
    run("gold", "correct", "a.xml", "-o", "out")
    words = {word.text: word for word in reversed(list(etree.parse("out/a.xml").iter("w")))}
    assert (words["roy"].get("ana"), words["cheval"].get("corresp"), "ku" in words) == ("noble", "#presto-2", True)
