"""A command and the workflow take the same step, so they give the same result. The texts are our own pastiches."""

import shutil
from pathlib import Path

import pytest

from presto import tagset
from presto.errors import PrestoError
from presto.files import BUNDLED
from presto.formats.tables import read_table
from presto.formats.tei import ReadingSettings
from presto.gold import journal
from presto.gold.anchors import AnchoredText
from presto.gold.corrections import Correction
from presto.pipeline import load
from presto.project import annotation, config, following, gold, review, tagging
from presto.search import open_corpus
from presto.search.subcorpus import partition, select
from presto.steps import correcting
from presto.web.site import Site

TEI = '<TEI><teiHeader><creation><date when="{}"/></creation></teiHeader><text>{}</text></TEI>'


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("texts").mkdir()
    Path("config.yaml").touch()


def tag(**settings):
    chosen = config.load({"exports": ["tsv"], **settings})
    tagging.tag_batch(chosen, {"": chosen.model}, 0, 1)
    return Path("results/exports/tsv/a.tsv").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "reading", "forms"),
    [
        (["--skip", "stage"], {"skip": ("stage",)}, "Il dort"),
        (["--skip", "+stage"], {"skip": ("stage",)}, "Il dort"),
        (["--keep", "DEL"], {"keep": ("DEL",)}, "Il veille dort bas"),
    ],
)
def test_what_is_skipped_adds_to_the_usual_elements(cli, options, reading, forms):
    Path("texts/a.xml").write_text(TEI.format(1600, "<p>Il <del>veille</del> dort <stage>bas</stage></p>"))
    assert cli("tag", "texts/a.xml", "--format", "tsv", *options).stdout == tag(reading=reading)
    assert read_table("results/exports/tsv/a.tsv", ["form"]).columns["form"] == forms.split()
    assert load(reading=ReadingSettings(**reading)).read("texts/a.xml").forms.tolist() == forms.split()


def test_sampling_has_one_set_of_defaults(cli):
    shutil.copytree(BUNDLED / "examples", "texts", dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.py"))
    cli("gold", "sample", "texts", "-o", "command.tsv", "--tokens", 300)
    annotation.sample(config.load({"rounds": {"tokens": 300}}), Path("workflow.tsv"))
    assert Path("command.tsv").read_bytes() == Path("workflow.tsv").read_bytes()


def test_1500_is_in_one_period_whose_filter_finds_it(cli):
    for name, year in [("a", 1500), ("b", 1520), ("c", 1490)]:
        Path(f"texts/{name}.xml").write_text(TEI.format(year, "<p>Il dort.</p>"))
    tag(periods=50)
    cli("index", "results/tokens", "-o", "index")
    corpus = open_corpus("index")
    assert (
        corpus.parts(50).values.tolist()
        == corpus.parts("period").values.tolist()
        == [["1451-1500", 1, 3], ["1501-1550", 2, 6]]
    )
    divided = partition(select(corpus.index, notes=True, foreign=True), 50)
    assert [corpus.count("dort", where=each) for each in divided.filters.values()] == [1, 2]
    assert divided.remarks == ["1501-1550 includes the year 1500."]


def test_a_vote_is_settled_by_the_same_lemmas_on_screen_and_in_the_text(cli, pipeline, visit):
    Path("texts/a.xml").write_text(TEI.format(1600, "<p>Le zorbe dort.</p>"))
    Path("patches").mkdir()
    Path("patches/p.tsv").write_text("form\tlemma\tpos\nzorbe\tzorbé\tNc\n", "utf-8")
    doc = pipeline.read("texts/a.xml")
    (anchor,) = AnchoredText(doc.forms, doc.sentences).anchors([1])
    for who, lemma in [("anne", "zorbé"), ("luc", "zorbe")]:
        journal.append(
            Path(f"annotations/texts/a/{who}.jsonl"), [Correction(anchor, {"lemma": lemma, "pos": "Np"}, "presto")]
        )
    settings = config.load()
    general, read, _ = review.reader(settings)
    client = visit(Site(following.texts(settings), pipeline=general, read=read, lemmas=gold.lemmas(settings)))
    assert client.get("/review/api/conflicts?name=texts/a").json["progress"]["total"] == 0
    assert "zorbe\tzorbé\tNp" in tag()
    cli("gold", "correct", "texts", "-o", "out", "--patch", "patches")
    assert 'lemma="zorbé" pos="Np"' in Path("out/a.xml").read_text("utf-8")


def test_a_corrected_text_is_parsed_once(pipeline, monkeypatch):
    from presto.formats.tei import reader

    Path("texts/a.xml").write_text(TEI.format(1600, "<p>Le roy dort.</p>"))
    doc, parsed, parse = pipeline.read("texts/a.xml"), [], reader.load
    (anchor,) = AnchoredText(doc.forms, doc.sentences).anchors([1])
    journal.append(Path("annotations/texts/a/anne.jsonl"), [Correction(anchor, {"lemma": "sire"})])
    monkeypatch.setattr(reader, "load", lambda path: parsed.append(path) or parse(path))
    texts = {"a": Path("texts/a.xml")}
    (done,) = correcting.correct(texts, [], Path("annotations"), Path("out"), config.load().tagger, False)
    assert (done.tokens, parsed) == (1, [texts["a"]])


@pytest.mark.parametrize("target", ["presto", "ud"])
def test_an_unknown_tag_has_no_equivalent(target):
    with pytest.raises(PrestoError, match="'NOMxyz' is not a CATTEX tag"):
        tagset.convert("NOMxyz", "roi", target)
