"""A round through `presto run`, on pastiche."""

import pytest

from presto.formats.tables import read_table
from presto.gold.workbook import write_columns
from presto.project import config, following, gold, review
from presto.web.site import Site

TEXT = """Le meusnier estoit assis devant sa porte.
Il regardoit passer les gens du roy, qui alloient à la chasse.

Sa femme luy apporta du pain et du vin. Ils disnerent ensemble sous le grand orme du village.

Quand la nuict fut venue, le curé vint leur demander un peu de farine pour les pauvres de la paroisse.
"""


def tagged(project, form):
    columns = read_table(project / "results/tagged/conte {1}.tsv", ["form", "lemma", "pos"]).columns
    return [row[1:] for row in zip(*columns.values(), strict=True) if row[0] == form]


@pytest.fixture
def project(tmp_path):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts/conte {1}.txt").write_text(TEXT, "utf-8")
    (tmp_path / "config.yaml").write_text("rounds:\n  format: tsv\n  retrain: false\n")
    return tmp_path


def test_returned_sheets_reach_the_tagged_text_and_outlast_a_rebuild(cli, project):
    cli("run", "sheets", cwd=project)
    sheet = read_table(project / "results/gold/next/sheets/sheet.tsv", ["form"], others=True).columns
    row = sheet["form"].index("orme")
    for annotator, lemma in [("anne", "ormeau"), ("luc", "ormeau"), ("zoe", "orme")]:
        sheet["lemma"][row] = lemma
        write_columns(project / "annotations/tour {1}" / f"{annotator}.tsv", sheet)
    (project / "texts/conte {1}.txt").write_text("Un orme.\n\n" + TEXT.replace("farine", "sel"), "utf-8")
    (project / "results").rename(project / "former")

    messages = cli("run", cwd=project).stderr
    assert [lemma for lemma, _ in tagged(project, "orme")] == ["orme", "ormeau"]
    assert "[farine]" in messages
    assert "Accuracy round by round" in (project / "results/report/index.html").read_text("utf-8")


def test_rounds_are_scored_past_one_that_could_train_no_model(cli, project):
    pytest.importorskip("torch")
    (project / "config.yaml").write_text("rounds:\n  format: tsv\n")
    for name, tags in [("round-1", ["Nc", "Np"]), ("round-2", ["Nc", "Nc"]), ("round-3", ["Nc", "Nc"])]:
        for annotator, tag in zip(["anne", "luc"], tags, strict=True):
            sheet = {"form": ["Le", "roy", "."], "lemma": ["le", "roi", "."], "pos": ["Da", tag, "Fs"]}
            write_columns(project / "annotations" / name / f"{annotator}.tsv", sheet)
    cli("run", "sheets", "all", "--cores", "2", cwd=project)
    trained = [path.parts[-3] for path in sorted(project.glob("results/gold/rounds/*/model/manifest.json"))]
    assert trained == ["round-2", "round-3"]
    assert "round-3" in (project / "results/report/index.html").read_text("utf-8")


def test_only_whole_reviewed_sentences_become_gold(project, monkeypatch, desk):
    monkeypatch.chdir(project)
    settings = config.load()
    pipeline, read, tagger = review.reader(settings)
    anne = desk(Site(following.texts(settings), pipeline=pipeline, read=read, tagger=tagger), "conte {1}")
    anne.divide(5, 0, "sentence")
    anne.divide(6, 0, "nothing")
    for token in range(10):
        anne.type(token)
    anne.type(1, lemma="Meunier", pos="Np")
    (settled,) = gold.annotated(settings)
    assert " ".join(settled.forms.tolist()) == "Le meusnier estoit assis devant saporte ."
    assert settled.sentences.tolist() == [0, 5, 7]
    assert (settled[2].morph, settled[2].norm) == ("MODE=ind|TEMPS=ipf|PERS.=3|NOMB.=s", "était")
    assert settled[1][1:3] == ("Meunier", "Np")
