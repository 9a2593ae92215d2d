import csv
import io
import json
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from lxml import etree

from presto import outputs
from presto.columns import Column
from presto.document import GLUED, NOTE, Document, Metadata, Text
from presto.errors import InputError
from presto.fields import ROOT, Analysis
from presto.formats import conllu, exports, parquet, tsv
from presto.formats.gold import read_gold

# form, lemma, Presto tag, UD tag, UD features
SENTENCES = [
    'Il il Pp PRON Person=3; dit dire Vvc VERB Mood=Ind|VerbForm=Fin; " " Fo PUNCT; ouy oui Rg ADV;'
    '" " Fo PUNCT; \\ \\ Fo PUNCT; non non Rp ADV; _ _ Fo PUNCT; fin fin Nc NOUN; . . Fs PUNCT',
    "Des un Dn DET; gens gens Nc NOUN; des de_le S+Da ADP+DET Number=Plur; <s> <s> Xs X; & et Cc CCONJ;"
    "auxquelles à_lequel S+Pr ADP+PRON; |%d |%d Xs X",
    "Note note Nc NOUN",
]


@pytest.fixture
def doc():
    words = [[word.split() for word in sentence.split(";")] for sentence in SENTENCES]
    rows = [[Analysis(*word[:3], norm=word[0].replace("y", "i")) for word in s] for s in words]
    doc = Document.from_analyses(rows, "presto", "in/Tome é {1}.xml")
    universal = [Analysis(w[0], w[1], w[3], "".join(w[4:])) for s in words for w in s]
    doc.set_analyses(doc.analyses, doc.tagged(), doc.analyses.extend(universal))
    doc.mark(GLUED, [8, 9])
    doc.mark(NOTE, [17])
    doc.fill("confidence", np.linspace(0, 1, len(doc), dtype=np.float32))
    first = Metadata('=A "b" & <c>', "X", year=1550, other_years=(1820,), extra={"Lieu d'édition": "Lyon"})
    texts = [Text(0, first), Text(10, Metadata(author="Empty")), Text(10, Metadata("B%s", "X", year=1700))]
    return replace(doc, own_ids={1: "w1"}, texts=texts)


def written(doc, format):
    stream = io.BytesIO()
    exports.write(doc, format, stream)
    return stream.getvalue()


def side_files(doc, format, folder, names=("a",)):
    files = exports.side_files(format, json.loads(json.dumps(dict.fromkeys(names, exports.summary(doc, format)))))
    outputs.write_files(folder, files, "side files", force=False)
    return [folder / name for name in files]


@pytest.mark.parametrize("format", ["tsv", "pyrrha"])
def test_tables_come_back_as_gold(doc, format, tmp_path):
    (tmp_path / "a.tsv").write_bytes(written(doc, format))
    back = read_gold(tmp_path / "a.tsv")
    assert list(back) == list(doc)
    assert back.sentences.tolist() == doc.sentences.tolist()


@pytest.mark.parametrize("size", [0, 1, 4095, 4096, 4097, 8192])
def test_tsv_of_any_length(size):
    sentences = [[Analysis(str(n), "l", "p", norm="n") for n in range(size)][at : at + 64] for at in range(0, size, 64)]
    expected = "\n".join("".join(f"{row.form}\tl\tp\t_\tn\n" for row in rows) for rows in sentences)
    text = written(Document.from_analyses(sentences, "custom"), "tsv").decode()
    assert text == "form\tlemma\tpos\tmorph\tnorm\n" + expected


def test_tsv_with_more_columns(doc):
    tsv.write(doc, stream := io.BytesIO(), ["id", "confidence"])
    assert stream.getvalue().decode().split("\n")[2] == "dit\tdire\tVvc\t_\tdit\tw1\t0.059"


def test_pyrrha_reads_its_table_and_lists(doc, tmp_path):
    text = io.StringIO(written(doc, "pyrrha").decode())
    rows = list(csv.DictReader(text, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert [row["form"] for row in rows] == doc.forms.tolist()
    assert [row["token_reference"] for row in rows[:2]] == ["presto-1", "w1"]
    lemmas, tags, _ = (path.read_text() for path in side_files(doc, "pyrrha", tmp_path))
    assert set(lemmas.splitlines()) == {row["lemma"] for row in rows}
    assert set(tags.split(",")) > {row["POS"] for row in rows}


def test_conllu_splits_by_tag_and_comes_back(doc, tmp_path):
    (tmp_path / "a.conllu").write_bytes(written(doc, "conllu"))
    lines = [line.split("\t") for line in (tmp_path / "a.conllu").read_text().split("\n\n")[1].split("\n")]
    words = [" ".join(line[:2]) for line in lines if len(line) == 10]
    assert words[:5] == ["1 Des", "2 gens", "3-4 des", "3 de", "4 les"]
    assert words[7:10] == ["7-8 auxquelles", "7 à", "8 lesquelles"]
    back = read_gold(tmp_path / "a.conllu")
    assert [row[:4] for row in back] == [doc.analyses.rows[row][:4] for row in doc.universal]
    assert [(text.start, text.metadata.year) for text in back.texts] == [(0, 1550), (10, 1700)]
    assert [row.norm for row in back] == [row.norm for row in doc]
    assert (back.own_ids, (back.flags & GLUED).tolist()) == (doc.own_ids, (doc.flags & GLUED).tolist())


def test_the_words_of_a_tree_stand_whatever_the_tags_say(doc):
    doc.fill("head", np.array([ROOT, *[0] * 9, ROOT, *[10] * 6, ROOT], np.int32))
    doc.fill("relation", Column.of(["dep"] * 18))
    first, second, *_ = written(doc, "conllu").decode().split("\n\n")
    assert (first.count("\tdep\t"), second.count("\tdep\t")) == (10, 7)
    assert "\n3\tdes\tun\tDET\t" in second


def test_conllu_passes_the_validator(doc, tmp_path):
    pytest.importorskip("udtools")

    def validate(text, level):
        (tmp_path / "a.conllu").write_text(text)
        command = [
            sys.executable,
            "-m",
            "udtools.cli",
            "--lang",
            "fr",
            "--level",
            level,
            tmp_path / "a.conllu",
        ]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert "*** PASSED ***" in done.stdout + done.stderr, done.stderr

    universal = doc.universal.copy()
    universal[3] = doc.analyses.add(Analysis("ouy", "oui", "AUX", "Abbr=Yes|Number=Sing|PronType=Prs"))
    doc.set_analyses(doc.analyses, doc.tagged(), universal)
    text = written(doc, "conllu").decode()
    assert "\toui\tVERB\tRg\tNumber=Sing\t" in text
    validate(text, "1")
    # The higher levels refuse to start without a tree, so hang every word on the first.
    lines = [line.split("\t") for line in text.split("\n")]
    for line in lines:
        if line[0].isdigit():
            line[6:8] = ["0", "root"] if line[0] == "1" else ["1", "punct" if line[3] == "PUNCT" else "dep"]
    validate("\n".join(map("\t".join, lines)), "5")


def test_vertical(doc):
    text = written(doc, "vrt").decode()
    root = etree.fromstring(f"<all>{text}</all>")
    assert [(t.get("id"), t.get("year"), len(t)) for t in root] == [
        ("Tome_e_1__1", "1550", 1),
        ("Tome_e_1__3", "1700", 2),
    ]
    assert (root[0].get("title"), root[1][1].get("type")) == ('=A "b" & <c>', "note")
    rows = [line.split("\t") for line in "".join(root.itertext()).split("\n") if line]
    assert rows == [[row.form, row.lemma, row.pos, "_", row.norm] for row in doc]
    assert text.count("<g/>") == text.count("fin\n<g/>\n.\t") == 1


def test_the_cwb_script_passes_any_file_name(doc, tmp_path):
    name = "it's $(touch x) `y`"
    [script] = side_files(doc, "vrt", tmp_path / "out", [f"{name}.vrt"])
    for program in ["cwb-encode", "cwb-makeall"]:
        (tmp_path / program).write_text('#!/bin/sh\nprintf "%s\\n" "$@"\n')
        (tmp_path / program).chmod(0o755)
    environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    arguments = subprocess.check_output(["sh", script, "Mine"], env=environment, text=True).splitlines()
    assert arguments[arguments.index("-f") + 1] == f"./{name}.vrt"
    assert "text:0+id+title+author+genre+year+century+lieudedition" in arguments
    assert arguments[-1] == "MINE"


def test_txm(doc, tmp_path):
    words = etree.fromstring(written(doc, "txm")).findall(".//{*}div/{*}p/{*}s/{*}w")
    assert [(w.text, w.get("lemma"), w.get("norm")) for w in words] == [(r.form, r.lemma, r.norm) for r in doc]
    del doc.texts[1:]
    top, below = side_files(doc, "txm", tmp_path, ["a.v.1500.xml", "sub/b.xml"])
    assert below == tmp_path / "sub" / "metadata.csv"
    [row] = csv.DictReader(top.read_text().splitlines())
    assert next(iter(row)) == "id"
    assert (row["id"], row["title"], row["lieudedition"]) == ("a.v.1500", '\'=A "b" & <c>', "Lyon")


@pytest.mark.parametrize("format", ["conllu", "vrt", "txm", "pyrrha"])
def test_a_text_without_words(format):
    text = written(Document.from_analyses([], "ud"), format)
    assert text.count(b"<s ") == text.count(b"</s>") == text.count(b"sent_id") == 0
    if format == "txm":
        assert etree.fromstring(text).find(".//{*}body") is not None


def test_parquet_loses_nothing(doc, tmp_path):
    doc.fill("page", Column.of(["1r"] * 10 + ["1v"] * 8))
    docs = [Document.from_tokens([["a"], ["b"]], "raw"), doc, Document.from_analyses([], "ud", "empty"), doc]
    with (tmp_path / "a.parquet").open("wb") as stream:
        parquet.write_many(docs, stream)
    raw, back, empty, again = parquet.read(tmp_path / "a.parquet")
    assert (raw.forms.tolist(), raw.analysis, len(empty), list(again)) == (["a", "b"], None, 0, list(doc))
    assert back.to_frame().astype(str).equals(doc.to_frame().astype(str))
    assert (back.path, back.texts, back.own_ids, back.tagset) == (doc.path, doc.texts, doc.own_ids, "presto")
    assert written(back, "conllu") == written(doc, "conllu")
    assert pq.read_table(tmp_path / "a.parquet")["lemma"].to_pylist()[2:4] == ["il", "dire"]


@pytest.mark.parametrize(
    ("stored", "message"), [({}, "not written by presto"), ({"presto": '{"version": 99}'}, "version 99")]
)
def test_parquet_of_another_making_is_refused(tmp_path, stored, message):
    pq.write_table(pa.table({"form": ["a"]}, metadata=stored), tmp_path / "a.parquet")
    with pytest.raises(InputError, match=message):
        list(parquet.read(tmp_path / "a.parquet"))


def test_conllu_input_keeps_its_sentence_names(doc, tmp_path):
    (tmp_path / "a.conllu").write_bytes(written(doc, "conllu"))
    names = conllu.read(tmp_path / "a.conllu").column("sent_id")
    doc = replace(doc, path="other.xml")
    doc.fill("sent_id", names)
    assert f"# sent_id = {names[10]}\n" in written(doc, "conllu").decode()
    assert names[10].startswith("Tome")
