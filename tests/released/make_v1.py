"""Wrote `v1/`. It runs only with release 0.1.0 (commit bc6f09a) on PYTHONPATH, and with torch.

The texts are our own pastiches, and every label in them is model-labelled.
"""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl

import presto
from presto.files import BUNDLED
from presto.formats import parquet
from presto.formats.tables import read_table
from presto.gold.workbook import write_columns
from presto.lexicon.store import Lexicon
from presto.project import annotation, config
from presto.tagging import corrections
from presto.tagging.model import open_model
from presto.training import adaptation, tune
from presto.training.splitting import joined, sentences_of
from presto.web.app import create_app
from presto.web.site import Site

CONTE = """Le meusnier estoit assis devant sa porte. Il regardoit passer les gens du roy, qui alloient à la chasse.

Sa femme luy apporta du pain et du vin. Ils disnerent ensemble sous le grand orme du village.

Quand la nuict fut venue, le curé vint leur demander un peu de farine pour les pauvres de la paroisse.
"""
LETTRE = """<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
<teiHeader><fileDesc><titleStmt><title>Lettre (pastiche)</title><author>Anonyme</author></titleStmt>
<publicationStmt><p>A pastiche written by a language model.</p></publicationStmt>
<sourceDesc><bibl><date when="1660"/></bibl></sourceDesc></fileDesc></teiHeader>
<text><body><pb n="1"/><head>A mon frere</head>
<p>Ie vous escris de la <w xml:id="v">ville</w>, où le gouver-<fw>neur</fw><pb n="2"/>neur<note>Il est
mort depuis.</note> nous retient. Les kerbres du jardin sont en fleur, &amp; le zorglub chante
<foreign>tota nocte</foreign>. Ie suis <w lemma="LAS">las</w> de ceste vie.</p>
</body></text></TEI>
"""
CONFIG = """version: 1
texts: texts
metadata: metadata.csv
model: default
tagset: presto
exports: [conllu, parquet, tsv]
periods:
  Early: [1500, 1609]
  Late: [1610, 1715]
reading: {skip: [stage], keep: [del], branches: [reg], notes: [note, gloss]}
rules: rules
patches: patches
annotations: annotations
gold: gold
training: {adapt: none, engine: presto, from_scratch: true, rules_only: false, tune: 2, seed: 3}
rounds: {tokens: 500, passage: 20, sampling: random, start: model, retrain: false, tags: , format: xlsx, seed: 4}
report: {lemmas: [de], spellings: [roi], years: 50, top: 5}
rebuild: {seed: 2}
batches: 2
"""
FILES = {
    "texts/conte.txt": CONTE,
    "config.yaml": CONFIG,
    "metadata.csv": "path;year;genre;lieu\nconte.txt;1550;conte;Lyon\n",
    "rules/mine.tsv": "id\told\tmodern\tcontext\tcategory\tinflection\tperiod\tcost\tuse\texample\n"
    "ker\tker\tar\tinitial\tNOM\tNOMB.=p\t1500-1700\t1,5\t\tkerbres > arbres\n",
    "patches/mine.tsv": "action\tform\tlemma\tpos\tmorph\tnorm\nadd\tzorglub\tzorglube\tNc\tNOMB.=s\tzorglube\n"
    "set\tchasse\tvénerie\tNOMcom\t\t\nremove\tlas\tlas\tINJ\t\t\nskip\tjardin\tparc\tNc\t\t\n",
}


def run(*arguments):
    subprocess.run([sys.executable, "-P", "-m", "presto", *arguments], check=True)


def correct(columns, changes):
    changed = {name: list(cells) for name, cells in columns.items()}
    for form, (lemma, pos) in changes.items():
        row = changed["form"].index(form)
        changed["lemma"][row], changed["pos"][row] = lemma, pos
    return changed


def return_sheets():
    """One in each format; two conflicts, of which one is decided in a table and one on the page."""
    run("run", "sheets")
    handed, folder = Path("results/gold/next/sheets/sheet.xlsx"), Path("annotations/round-1")
    columns = read_table(handed, ["form"], others=True).columns
    write_columns(folder / "luc.tsv", correct(columns, {"orme": ("ormeau", "Nc"), "pain": ("miche", "Nc")}))
    zoe = correct(columns, {"pain": ("croûte", "Nc"), "vin": ("vinasse", "Nc")})
    rows = zip(zoe["id"], zoe["form"], zoe["lemma"], zoe["pos"], strict=True)
    lines = ["token_reference\tform\tlemma\tPOS\tmorph\tgloss", *("\t".join([*row, "_", ""]) for row in rows)]
    (folder / "zoe.tsv").write_bytes("\r\n".join([*lines, ""]).encode())
    book = openpyxl.load_workbook(handed)
    for row in book["tokens"].iter_rows():
        row[3].value = {"orme": "ormeau", "vin": "piquette"}.get(row[1].value, row[3].value)
    book.save(folder / "anne.xlsx")
    run("run")
    conflicts = read_table("results/gold/rounds/round-1/conflicts.tsv", ["form"], others=True).columns
    write_columns(folder / "conflicts.tsv", correct(conflicts, {"pain": ("miche", "Nc")}))


def review():
    settings = config.load()
    pipeline, read = annotation.review_reader(settings)
    client = create_app(Site(annotation.texts(settings), pipeline=pipeline, read=read)).test_client()

    def post(route, version, edit, **who):
        body, ours = {"version": version, "edits": [edit]}, {"Origin": "http://localhost"}
        assert client.post(f"/review/api/{route}", query_string=who, json=body, headers=ours).status_code == 200

    name = "sous dossier/lettre"
    page = client.get("/review/api/tokens", query_string={"name": name, "annotator": "anne"}).json
    at = [token["form"] for token in page["tokens"]].index
    for annotator, form, was, now in [
        ("anne", "jardin", None, ["courtil", "Nc"]),
        ("anne", "ville", None, ["cité", "Nc"]),
        ("anne", "fleur", None, ["floraison", "Nc"]),
        ("anne", "fleur", ["floraison", "Nc"], None),
        ("anne", "vie", None, ["existence", "Nc"]),
        ("Éloi", "vie", None, ["vivre", "Vvc"]),
        ("Éloi", "gouverneur", None, ["Gouverneur", "Np"]),
    ]:
        post("edit", page["version"], [at(form), was, now], name=name, annotator=annotator)
    post("decide", page["version"], [at("vie"), None, ["destinée", "Nc"]], name=f"texts/{name}")
    page = client.get("/review/api/conflicts", query_string={"name": "round-1"}).json
    post("decide", page["version"], [page["conflicts"][0]["token"], None, ["piquette", "Nc"]], name="round-1")


def tiny_model(folder):
    """The shipped lexicon's entries for the examples' words, and a new network that learnt three of them."""
    tagger, shipped = presto.load(tagset="cattex"), open_model("default")
    examples = {path.stem: tagger.tag_file(path) for path in sorted((BUNDLED / "examples").glob("*.xml"))}
    words = {
        one.modern for doc in examples.values() for each in tagger.candidates(doc.forms.values) for one in each[:3]
    }
    lexicon = Lexicon.compile(entry for entry in shipped.lexicon if entry.form in words)
    endings = {
        pos: {end: each for end, each in found.items() if len(end) < 3} for pos, found in shipped.endings.items()
    }
    model = replace(shipped, lexicon=lexicon, endings=endings, universal=[], about={"presto": "0.1.0"})
    model.seen, model.phrases = np.array([7, 11], np.uint32), {"puis que": "puisque"}
    model.lemmas, model.norms = {("", "NOMcom", "arbre"): "ARBRE"}, {("loix", "NOMcom", "lois"): "loys"}
    gold = joined([examples[name] for name in ("chronique", "comedie", "voyage")], "cattex")
    model.network = adaptation.fit_network(gold, model, None, tune.defaults(adaptation.FROM_NOTHING), 0, None)
    conditions = (corrections.Condition("word", 0, 0, "ombre"), corrections.Condition("prefix", -3, -1, "don"))
    model.corrections = [corrections.Rule("*", "ADJqua", conditions, 3, 1, "de l’ [ombre]")]
    model.save(folder)
    sentences = [[row.form for row in rows] for rows in sentences_of(examples["lettre"])]
    tagged = presto.load(folder, "cattex").tag_tokens(sentences)
    rows = [[*row[:5], round(sure, 3)] for row, sure in zip(tagged, tagged.confidence.tolist(), strict=True)]
    expected = {"sentences": tagged.sentences.tolist(), "rows": rows}
    folder.with_suffix(".json").write_text(json.dumps(expected, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    assert presto.__version__ == "0.1.0"
    top = Path(__file__).parent.absolute() / "v1"
    for name, text in FILES.items():
        (top / "project" / name).parent.mkdir(parents=True, exist_ok=True)
        (top / "project" / name).write_text(text, "utf-8")
    os.chdir(top / "project")
    return_sheets()
    Path("texts/sous dossier").mkdir()
    Path("texts/sous dossier/lettre.xml").write_text(LETTRE, "utf-8")
    review()
    run("run")
    shutil.copy("results/tagged/sous dossier/lettre.xml", top / "tagged.xml")
    shutil.copy("results/exports/tsv/sous dossier/lettre.tsv", top / "tagged.tsv")
    shutil.copy("results/exports/parquet/sous dossier/lettre.parquet", top / "tokens.parquet")
    shutil.copy("results/gold/rounds/round-1/merged.tsv", top / "merged.tsv")
    shutil.copytree("results/index", top / "index", ignore=shutil.ignore_patterns(".*"))
    next(parquet.read(top / "tokens.parquet")).to_frame().to_csv(top / "tokens.csv", index=False, float_format="%.4f")
    for folder in ("results", ".snakemake"):
        shutil.rmtree(folder)
    for lock in Path().rglob(".lock"):
        lock.unlink()
    tiny_model(top / "model")
