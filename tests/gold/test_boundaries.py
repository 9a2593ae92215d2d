"""People's changes of boundary, and their corrections of any field. The texts are our own pastiches."""

import re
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
from presto.tokenizer import tokenize
from presto.web.site import Site

TEXT = "Il dit kil part aus si nous. Et il vient nous suivons"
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

    def append(who, form, *boundary, text="texts/a.xml", **values):
        doc = pipeline.read_as_it_stands(text)
        (anchor,) = AnchoredText(doc.forms, doc.sentences).anchors([doc.forms.tolist().index(form)])
        correction = Correction(anchor, values, "presto", boundary=Boundary(*boundary) if boundary else None)
        journal.append(Path(f"annotations/texts/a/{who}.jsonl"), [correction], Path("texts/a.xml"))

    return append


@pytest.fixture
def correct(cli, pipeline):
    def run(texts="texts", output="out"):
        said = cli("gold", "correct", texts, "-o", output).stderr
        return {row.form: row for row in pipeline.read_tagged(f"{output}/a.xml")}, said

    return run


def test_boundaries_come_before_tagging_and_neighbours_keep_their_corrections(say, cli):
    say("anne", "kil", 1, "token")
    say("anne", "si", 0, "nothing")
    say("anne", "Et", 0, "token")
    say("luc", "suivons", 0, "sentence")
    say("luc", "part", lemma="partager", pos="Vvc")
    assert "not applied" not in cli("run").stderr
    sentences = [block.splitlines() for block in Path("results/exports/tsv/a.tsv").read_text("utf-8").split("\n\n")]
    assert [" ".join(row.split("\t")[1] for row in rows) for rows in sentences] == [
        "lemma il dire k il partager aussi nous . et il venir nous",
        "suivre",
        "fin",
    ]
    assert cli("strip", "results/tagged/a.xml").stdout.splitlines()[1] == Path("texts/a.xml").read_text()


def test_a_disputed_boundary_waits_for_the_adjudicator_and_one_can_be_withdrawn(say, correct):
    say("anne", "si", 0, "nothing")
    say("luc", "si", 0, "sentence")
    say("luc", "kil", 1, "token")
    say("luc", "kil", 1, None)
    rows, said = correct()
    assert ({"si", "kil"} <= set(rows), said.count("it waits for the adjudicator")) == (True, 2)
    assert "anne.jsonl:2: a join with the token before for" in said
    say("decisions", "si", 0, "nothing")
    rows, said = correct()
    assert (rows["aussi"].lemma, said) == ("aussi", "")


def test_rival_splits_of_a_token_are_a_dispute(say, correct):
    say("anne", "kil", 2, "token")
    say("luc", "kil", 1, "token")
    rows, said = correct()
    assert ("kil" in rows, "waits for the adjudicator" in said) == (True, True)
    say("decisions", "kil", 1, "token")
    rows, said = correct()
    assert ("k" in rows, said) == (True, "")


def test_a_tagged_file_keeps_its_tagset_and_analyses_around_a_new_boundary(say, correct, cli):
    Path("patch.tsv").write_text("action\tform\tlemma\tpos\nset\tvient\tvenue\tNc\n")
    cli("tag", "texts", "--tagset", "ud", "--patch", "patch.tsv", "-o", "ud")
    say("anne", "kil", 1, "token")
    rows, said = correct("ud")
    assert ([rows[form][1:3] for form in ("il", "vient")], said) == ([("il", "PRON"), ("venue", "NOUN")], "")


def test_the_same_journals_fit_the_file_that_they_made_and_its_new_tokens_can_be_corrected(say, correct):
    say("anne", "kil", 1, "token")
    say("anne", "si", 0, "nothing")
    say("anne", "part", lemma="partager", pos="Vvc")
    correct()
    assert (correct("out", "again")[1], Path("again/a.xml").read_text()) == ("", Path("out/a.xml").read_text())
    say("luc", "k", text="out/a.xml", lemma="quoi", pos="Pr")
    for texts in ("texts", "out"):
        rows, said = correct(texts, "again")
        assert (rows["k"].lemma, rows["part"].lemma, said) == ("quoi", "partager", "")


OLD = "Il dit quil part a uec lhomme qui nest pas venu, et quil ne reuiendra pas dune semaine. "


@pytest.fixture
def undivided(say):
    """Notes a correction as an earlier release did, on the tokenizer's tokens."""

    def append(text, token, **values):
        Path("texts/a.xml").write_text(f"<TEI><text><p>{text}</p></text></TEI>")
        tokens = tokenize(text)
        (anchor,) = AnchoredText(tokens.forms, tokens.sentences).anchors([token])
        path = Path("annotations/texts/a/anne.jsonl")
        journal.append(path, [Correction(anchor, values, "presto")], Path("texts/a.xml"))

    return append


@pytest.mark.parametrize("copies", [1, 5])
def test_a_form_that_was_corrected_whole_stays_whole_and_its_neighbours_keep_theirs(undivided, cli, pipeline, copies):
    first = 20 * (copies // 2)  # in the copy in the middle
    for token, lemma in [(2, "que_il"), (3, "partager"), (5, "uec"), (7, "qui_")]:
        undivided(OLD * copies, first + token, lemma=lemma, pos="Nc")
    assert cli("gold", "correct", "texts", "-o", "out").stderr == ""
    tagged = pipeline.read_tagged("out/a.xml")
    corrected = {tagged.token_id(at): row[:2] for at, row in enumerate(tagged) if row.origin == "corrected"}
    assert corrected == {
        f"presto-{first + 3}": ("quil", "que_il"),
        f"presto-{first + 4}": ("part", "partager"),
        f"presto-{first + 6}": ("uec", "uec"),
        f"presto-{first + 8}": ("qui", "qui_"),
    }
    assert tagged.forms.tolist().count("qu") == 2 * copies - 1


def test_the_merge_and_the_page_have_that_form_whole_too(undivided, cli, visit):
    undivided(OLD, 2, lemma="que_il", pos="Cs+Pp")
    cli("merge", "annotations/texts/a", "-o", "merged")
    assert "quil\tque_il\tCs+Pp" in Path("merged/merged.tsv").read_text()
    client = visit(Site({"a": Path("texts/a.xml")}, annotations=Path("annotations")))
    tokens = client.get("/review/api/tokens", query_string={"name": "a", "annotator": "anne"}).json["tokens"]
    assert [each["form"] for each in tokens[:7]] == ["Il", "dit", "quil", "part", "auec", "l", "homme"]


def test_an_offset_counts_an_accent_with_its_letter(say, correct):
    Path("texts/a.xml").write_text("<TEI><text><p>Il e\u0301toitlà</p></text></TEI>", "utf-8")
    say("anne", "e\u0301toitlà", 5, "token")
    assert list(correct()[0]) == ["Il", "e\u0301toit", "là"]


def test_correcting_a_file_without_checksums_does_not_vouch_for_it(say, correct, cli):
    cli("tag", "texts", "-o", "old")
    Path("old/a.xml").write_text(re.sub(r"<\?presto checks[^>]*>", "", Path("old/a.xml").read_text()))
    say("anne", "part", lemma="partager", pos="Vvc")
    assert correct("old")[0]["part"].lemma == "partager"
    assert "checks" not in Path("out/a.xml").read_text()


def test_what_cannot_be_applied_is_named(say, correct):
    say("anne", "Fin", 1, "token")
    say("anne", "kil", 1, "token")
    say("anne", "kil", lemma="quille", pos="Nc")
    say("anne", "part", colour="red")
    say("anne", "vient", morph="NOMB.=s|banane")
    causes = {line.rpartition(": ")[2] for line in correct()[1].splitlines()}
    assert causes == {
        "a source's own tokens stay as they are, and nothing is joined across a paragraph or a note",
        "its token has been split or joined",
        "colour is not one of lemma, pos, morph, norm, head, relation",
        "banane is not a feature such as NOMB.=s",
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


def test_a_dispute_over_another_field_holds_back_that_field_alone(say, correct, cli):
    say("anne", "Fin", lemma="Fin", pos="Np", norm="Fins")
    say("luc", "Fin", lemma="Fin", pos="Np", norm="Fines")
    rows, said = correct()
    assert rows["Fin"][1:3] + rows["Fin"][4:] == ("Fin", "Np", "Fin", "corrected")
    assert re.fullmatch(r".*: norm for .*: it waits for the adjudicator\n", said)
    cli("merge", "annotations/texts/a", "-o", "merged")
    header, row = Path("merged/gold.tsv").read_text().splitlines()
    assert (header, row[:10]) == ("form\tlemma\tpos\tsentence", "Fin\tFin\tNp")


def test_a_value_is_read_as_the_page_would_have_saved_it(say):
    say("anne", "part", lemma=" pe\u0301rir ", pos="  ", norm=None)
    (read,) = journal.read(Path("annotations/texts/a/anne.jsonl")).corrections
    assert read.values == {"lemma": "périr", "pos": "", "norm": ""}
    say("anne", "part", lemma=["a"])
    with pytest.raises(InputError, match=r"anne\.jsonl:3: .*the lemma is not in quotation marks"):
        journal.read(Path("annotations/texts/a/anne.jsonl"))


@pytest.mark.parametrize("boundary", [(4, "token"), (-1, "token"), (1, "paragraph"), (2.0, "token"), (None, None)])
def test_an_impossible_boundary_is_refused_with_its_line(say, boundary):
    say("anne", "kil", *boundary)
    with pytest.raises(InputError, match=r"anne\.jsonl:2: .* no boundary"):
        journal.read(Path("annotations/texts/a/anne.jsonl"))


@given(st.dictionaries(st.integers(1, len(TEXT.replace(" ", "")) - 1), LEVELS))
def test_in_running_text_every_change_is_made_and_no_other(pipeline, tmp_path_factory, changes):
    (path := tmp_path_factory.getbasetemp() / "running.txt").write_text(TEXT)

    def levels(doc):
        starts = boundaries.places(doc.forms)
        return dict(enumerate(boundaries.levels_at(range(starts[-1]), starts, doc.sentences)))

    divided = pipeline.read(path, boundaries=changes)
    assert levels(divided) == levels(pipeline.read(path)) | changes
    assert "".join(divided.forms.tolist()) == TEXT.replace(" ", "")


@given(st.lists(st.sampled_from(PIECES), max_size=14), st.dictionaries(st.integers(0, 24), LEVELS, min_size=6))
def test_no_change_alters_the_source_and_the_tagged_file_keeps_each(pipeline, tmp_path_factory, pieces, changes):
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
    for again in (pipeline.read_tagged(tagged), pipeline.read(tagged)):
        assert (again.forms.tolist(), again.boundaries) == (divided.forms.tolist(), divided.boundaries)
    assert pipeline.read_stripped(tagged).forms.tolist() == pipeline.read(source).forms.tolist()
