"""People's changes of boundary, and their corrections of any field. The texts are our own pastiches."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from presto import boundaries, formats
from presto.errors import InputError
from presto.formats import tei
from presto.gold import journal
from presto.gold.anchors import AnchoredText
from presto.gold.corrections import Boundary, Correction

TEXT = "Il dit quil part a uec nous. Et il vient nous suivons"
LEVELS = st.sampled_from(["nothing", "token", "sentence"])
PIECES = ["quil", "a", " ", " ", ". ", "Il", "&amp;", "<lb/>", "-<lb/>", "<hi>uec</hi>", "<hi>a </hi>", "<w>par ce</w>"]
PIECES += ["<note>Une note.</note>", "</l><l>", "<g>de la</g>", "<fw>3</fw>", "<name>Ian</name>"]


@pytest.fixture
def say(pipeline, tmp_path, monkeypatch):
    """Notes what someone says of the first token with a form, in a text of a project."""
    monkeypatch.chdir(tmp_path)
    Path("texts").mkdir()
    Path("config.yaml").write_text("exports: [tsv]\n")
    Path("texts/a.xml").write_text(f'<TEI><text><p>{TEXT}</p><p><w n="1">Fin</w></p></text></TEI>')
    doc = pipeline.read("texts/a.xml")

    def append(who, form, *boundary, **values):
        (anchor,) = AnchoredText(doc.forms, doc.sentences).anchors([doc.forms.tolist().index(form)])
        correction = Correction(anchor, values, "presto", boundary=Boundary(*boundary) if boundary else None)
        journal.append(Path(f"annotations/texts/a/{who}.jsonl"), [correction], Path("texts/a.xml"))

    return append


@pytest.fixture
def correct(cli, pipeline):
    def run():
        said = cli("gold", "correct", "texts", "-o", "out").stderr
        return {row.form: row for row in pipeline.read_tagged("out/a.xml")}, said

    return run


def test_boundaries_come_before_tagging_and_neighbours_keep_their_corrections(say, cli):
    say("anne", "quil", 2, "token")
    say("anne", "uec", 0, "nothing")
    say("anne", "Et", 0, "token")
    say("luc", "suivons", 0, "sentence")
    say("luc", "part", lemma="partager", pos="Vvc")
    assert "not applied" not in cli("run").stderr
    sentences = [block.splitlines() for block in Path("results/exports/tsv/a.tsv").read_text("utf-8").split("\n\n")]
    assert [" ".join(row.split("\t")[1] for row in rows) for rows in sentences] == [
        "lemma il dire que il partager avec nous . et il venir nous",
        "suivre",
        "fin",
    ]
    assert cli("strip", "results/tagged/a.xml").stdout.splitlines()[1] == Path("texts/a.xml").read_text()


def test_a_disputed_boundary_waits_for_the_adjudicator_and_one_can_be_withdrawn(say, correct):
    say("anne", "uec", 0, "nothing")
    say("luc", "uec", 0, "sentence")
    say("luc", "quil", 2, "token")
    say("luc", "quil", 2, None)
    rows, said = correct()
    assert ({"uec", "quil"} <= set(rows), said.count("it waits for the adjudicator")) == (True, 1)
    say("decisions", "uec", 0, "nothing")
    rows, said = correct()
    assert (rows["a uec"].lemma, said) == ("avec", "")


def test_what_cannot_be_applied_is_named(say, correct):
    say("anne", "Fin", 1, "token")
    say("anne", "quil", 2, "token")
    say("anne", "quil", lemma="quille", pos="Nc")
    say("anne", "part", colour="red")
    causes = {line.rpartition(": ")[2] for line in correct()[1].splitlines()}
    assert causes == {
        "the markup does not allow it",
        "its token has been split or joined",
        "this presto cannot correct colour",
    }


def test_any_fields_are_corrected_and_merged_one_by_one(say, correct, cli):
    say("anne", "part", norm="parts", morph="NOMB.=p")
    say("anne", "part", lemma="partager")
    say("anne", "part", norm="")
    say("luc", "vient", morph="_")
    rows, said = correct()
    assert (rows["part"][1:], said) == (("partager", "Vvc", "NOMB.=p", "part", "corrected"), "")
    assert rows["vient"][1:4] == ("venir", "Vvc", "")
    say("luc", "part", morph="NOMB.=s")
    cli("merge", "annotations/texts/a", "-o", "merged")
    assert "\tpartager ? NOMB.=p\t? ? NOMB.=s\t" in Path("merged/conflicts.tsv").read_text()


@pytest.mark.parametrize("boundary", [(4, "token"), (-1, "token"), (1, "paragraph")])
def test_an_impossible_boundary_is_refused_with_its_line(say, boundary):
    say("anne", "quil", *boundary)
    with pytest.raises(InputError, match=r"anne\.jsonl:2: .* no boundary"):
        journal.read(Path("annotations/texts/a/anne.jsonl"))


@given(st.dictionaries(st.integers(1, len(TEXT.replace(" ", "")) - 1), LEVELS))
def test_in_running_text_every_change_is_made_and_no_other(pipeline, tmp_path_factory, changes):
    (path := tmp_path_factory.getbasetemp() / "running.txt").write_text(TEXT)

    def levels(doc):
        starts = boundaries.places(doc.forms)
        return {place: boundaries.level_at(place, starts, doc.sentences) for place in range(starts[-1])}

    divided = pipeline.read(path, boundaries=changes)
    assert levels(divided) == levels(pipeline.read(path)) | changes
    assert "".join(divided.forms.tolist()) == TEXT.replace(" ", "")


@given(st.lists(st.sampled_from(PIECES), max_size=14), st.dictionaries(st.integers(0, 24), LEVELS, min_size=6))
def test_no_change_alters_the_source(pipeline, tmp_path_factory, pieces, changes):
    source, tagged = (tmp_path_factory.getbasetemp() / name for name in ("source.xml", "divided.xml"))
    source.write_text(f"<TEI><text><lg><l>{''.join(pieces)}</l></lg></text></TEI>")
    divided = pipeline.tag(pipeline.read(source, boundaries=changes))
    with tagged.open("wb") as stream:
        formats.write(divided, "tei", stream)
    assert etree.tostring(etree.fromstring(tei.strip(tagged).encode())) == etree.tostring(etree.parse(source))
    letters = [
        [form.replace(" ", "").replace("-", "") for form in doc.forms.tolist()]
        for doc in (divided, pipeline.read(source))
    ]
    assert "".join(letters[0]) == "".join(letters[1])
    assert len(etree.parse(tagged).xpath("//*[@lemma and not(@prev)]")) == len(divided)
