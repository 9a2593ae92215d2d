"""What release 0.1.0 stored opens whole. The files in v1/ are never changed: see make_v1.py."""

import io
import json
import shutil
import subprocess
import tarfile
from pathlib import Path

import pandas as pd
import pytest
from lxml import etree

import presto
from presto.formats import parquet
from presto.formats.tables import read_table
from presto.gold import ids, journal
from presto.gold.anchors import Anchor, AnchoredText
from presto.lexicon.patches import read_patches
from presto.lexicon.rules import Rule, read_rules
from presto.lexicon.store import Entry
from presto.project import config
from presto.search import open_corpus
from presto.tagging import corrections

V1 = Path(__file__).parent / "v1"
LETTRE = "sous dossier/lettre"
REVIEWED = {"ville": "cité", "gouverneur": "Gouverneur", "jardin": "courtil", "vie": "destinée"}


def rows(path, names=("form", "lemma", "pos", "morph", "norm")):
    columns = read_table(path, names).columns.values()
    return [tuple("" if cell == "_" else cell for cell in row) for row in zip(*columns, strict=True)]


def canonical(text):
    return etree.tostring(etree.fromstring(text.encode()), method="c14n")


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(V1 / "project", tmp_path / "project"))


def test_config(project):
    expected = {
        "version": 1,
        **{name: name for name in ("texts", "rules", "patches", "annotations", "gold")},
        **{"metadata": "metadata.csv", "model": "default", "tagset": "presto", "batches": 2},
        "exports": ["conllu", "parquet", "tsv"],
        "periods": {"Early": [1500, 1609], "Late": [1610, 1715]},
        "reading": {"skip": ["stage"], "keep": ["del"], "branches": ["reg"], "notes": ["note", "gloss"]},
        "training": {"adapt": "none", "engine": "presto", "from_scratch": True, "rules_only": False}
        | {"tune": 2, "seed": 3},
        "rounds": {"tokens": 500, "passage": 20, "sampling": "random", "start": "model", "retrain": False}
        | {"tags": None, "format": "xlsx", "seed": 4},
        "report": {"lemmas": ["de"], "spellings": ["roi"], "years": 50, "top": 5},
        "rebuild": {"seed": 2},
    }
    found = config.load().model_dump(mode="json")
    for name, value in expected.items():
        assert ({key: found[name][key] for key in value} if isinstance(value, dict) else found[name]) == value


def test_spelling_rules_and_patches():
    plural, initial = (("NOMB.=p",),), ((("\n",), ()),)
    assert read_rules([V1 / "project/rules"]) == [
        Rule("ker", (("ker", "ar"),), initial, ("NOM",), plural, (1500, 1700), 1.5, "", ("kerbres", "arbres"))
    ]
    assert [(patch.action, patch.entry) for patch in read_patches([V1 / "project/patches"], [])] == [
        ("add", Entry("zorglub", "zorglube", "NOMcom", "NOMB.=s", "zorglube")),
        ("set", Entry("chasse", "vénerie", "NOMcom")),
        ("remove", Entry("las", "las", "INJ")),
    ]


def test_correction_rules():
    conditions = (("word", 0, 0, "ombre"), ("prefix", -3, -1, "don"))
    assert corrections.read(V1 / "model/corrections.tsv") == [("*", "ADJqua", conditions, 3, 1, "de l’ [ombre]")]


def test_a_journal_gives_every_field():
    read = journal.read(V1 / "project/annotations/texts" / LETTRE / "anne.jsonl")
    assert read.text.samefile(V1 / "project/texts" / f"{LETTRE}.xml")
    assert [(each.values, each.tagset) for each in read.corrections] == [
        ({"lemma": lemma, "pos": "Nc" if lemma else ""}, "presto")
        for lemma in ("courtil", "cité", "floraison", "", "existence")
    ]
    left = "ville , où le gouverneur nous retient . Il est mort depuis . Les kerbres du"
    right = "sont en fleur , & le zorglub chante tota nocte . Ie suis las de ceste"
    assert read.corrections[0].anchor == Anchor("fb8379956c", 24, left, "jardin", right, (3, 11), 0, (0, 1))


def test_a_journal_keeps_its_lines_when_it_is_added_to(tmp_path):
    released = V1 / "project/annotations/texts" / LETTRE / "anne.jsonl"
    path = Path(shutil.copy(released, tmp_path))
    before = journal.read(path)
    journal.append(path, [before.corrections[0]._replace(values={"norm": "jardin"})])
    header, *lines, _ = path.read_bytes().splitlines()
    assert (json.loads(header)["version"], lines) == (2, released.read_bytes().splitlines()[1:])
    after = journal.read(path)
    assert (after.text, after.corrections[:-1]) == (before.text, before.corrections)


def test_a_sheet_s_identifiers_are_still_those_of_its_text():
    forms, identifiers = zip(*rows(V1 / "project/annotations/round-1/anne.xlsx", ["form", "id"]), strict=True)
    text = presto.Document.from_tokens([forms])
    version = AnchoredText(text.forms, text.sentences).version
    assert list(map(ids.parse, identifiers)) == [(ids.text_key("conte"), version, at) for at in range(len(forms))]


@pytest.mark.parametrize("edited", [False, True])
def test_journals_sheets_and_decisions_reach_their_texts(project, cli, edited):
    """In an edited text, only the anchors can find the tokens."""
    for path, first in [(Path("texts/conte.txt"), "Le meusnier"), (Path(f"texts/{LETTRE}.xml"), "A mon")]:
        path.write_text(path.read_text("utf-8").replace(first, "Oyez. " * edited + first), "utf-8")
    assert "not applied" not in cli("run").stderr
    assert rows("results/gold/rounds/round-1/merged.tsv", ["form", "lemma", "pos", "sentence", "id", "year"]) == rows(
        V1 / "merged.tsv", ["form", "lemma", "pos", "sentence", "id", "year"]
    )
    conte, lettre = (pd.read_parquet(f"results/exports/parquet/{name}.parquet") for name in ("conte", LETTRE))
    settled = conte[conte["corrected"]][["form", "lemma", "pos"]]
    assert list(settled.itertuples(index=False, name=None)) == rows(V1 / "merged.tsv", ["form", "lemma", "pos"])
    assert set(conte["morph"][conte["form"] == "meusnier"]) == {
        "NOMB.=s|GENRE=m"
    }  # its Pyrrha table has `_` all the way down
    assert dict(lettre[lettre["corrected"]][["form", "lemma"]].to_numpy()) == REVIEWED
    assert {"arbre", "zorglube"} <= set(lettre["lemma"])
    assert set(conte["year"]) == {1550}


def test_tagged_tei(pipeline, cli):
    document = pipeline.read_tagged(V1 / "tagged.xml")
    expected = [(form, "LAS" if form == "las" else lemma, *rest) for form, lemma, *rest in rows(V1 / "tagged.tsv")]
    assert [row[:5] for row in document] == expected
    assert {row.form: row.lemma for row in document if row.origin == "corrected"} == REVIEWED
    source = (V1 / "project/texts" / f"{LETTRE}.xml").read_text("utf-8")
    assert canonical(cli("strip", V1 / "tagged.xml").stdout) == canonical(source)


def test_parquet():
    (document,) = parquet.read(V1 / "tokens.parquet")
    expected = pd.read_csv(V1 / "tokens.csv", dtype=str, keep_default_na=False)
    written = io.StringIO(document.to_frame().to_csv(index=False, float_format="%.4f"))
    assert pd.read_csv(written, dtype=str, keep_default_na=False)[expected.columns].equals(expected)
    about = document.texts[0].metadata
    assert (about.title, about.author, about.year, about.extra["period"]) == (
        "Lettre (pastiche)",
        "Anonyme",
        1660,
        "Late",
    )
    assert (document.tagset, document.model) == ("presto", "default")
    assert document.analyses.rows[document.universal[1]].pos == "DET"


def test_index(tmp_path, cli):
    corpus = open_corpus(V1 / "index")
    texts = corpus.texts().sort_values("year")
    assert texts[["year", "lieu", "period"]].to_numpy().tolist() == [[1550, "Lyon", "Early"], [1660, "", "Late"]]
    assert texts["tokens"].tolist() == [len(rows(V1 / name, ["form"])) for name in ("merged.tsv", "tagged.tsv")]
    for form, lemma, pos, morph, norm in rows(V1 / "tagged.tsv"):
        cells = {"word": form, "lemma": lemma, "pos": pos, "norm": norm} | ({"morph": morph} if morph else {})
        query = " & ".join(f'{name}="{"".join(f"[{c}]" for c in value)}"' for name, value in cells.items())
        assert corpus.count(f"[{query}]", where="century=17")
    assert corpus.concordance('[lemma="courtil"]')["page"].tolist() == ["2"]
    assert (corpus.count("mort"), corpus.count("mort", notes=False)) == (1, 0)
    cli("index", V1 / "tokens.parquet", V1 / "tagged.xml", "-o", shutil.copytree(V1 / "index", tmp_path / "index"))
    assert open_corpus(tmp_path / "index").count('[lemma="courtil"]') == 2


@pytest.mark.parametrize("saved_again", [False, True])
def test_a_model_gives_the_same_analyses(tmp_path, saved_again):
    expected, tagger = json.loads((V1 / "model.json").read_bytes()), presto.load(V1 / "model", "cattex")
    if saved_again:
        tagger.model.save(tmp_path / "model")
        tagger = presto.load(tmp_path / "model", "cattex")
    bounds, forms = expected["sentences"], [row[0] for row in expected["rows"]]
    document = tagger.tag_tokens(map(forms.__getitem__, map(slice, bounds, bounds[1:])))
    assert [list(row[:5]) for row in document] == [row[:5] for row in expected["rows"]]
    assert document.confidence.tolist() == pytest.approx([row[5] for row in expected["rows"]], abs=0.002)
    assert (tagger.model.seen.tolist(), tagger.model.phrases) == ([7, 11], {"puis que": "puisque"})


def test_the_released_model_keeps_its_scores(data, cli, tmp_path):
    command = ["git", "archive", "bc6f09a:presto/models/default"]
    archive = (
        shutil.which("git") and subprocess.run(command, cwd=V1.parents[2], capture_output=True, check=False).stdout
    )
    if not archive:
        pytest.skip("needs the project's history")
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(tmp_path, filter="data")
    scores = pd.read_csv(io.StringIO(cli("evaluate", data / "eval/original", "--model", tmp_path).stdout), sep="\t")
    assert scores["pos"].iloc[-1] >= 96.97
    assert scores["lemma"].iloc[-1] >= 98.47
