"""Any field and any boundary, corrected in sheets. The text is our own pastiche."""

from pathlib import Path

import openpyxl
import pytest

from presto.formats.gold import read_gold
from presto.formats.tables import read_table
from presto.gold import sampling, sheets
from presto.gold.workbook import write_columns
from presto.search import open_corpus
from presto.settings import MergeSettings, PreannotationSettings, SampleSettings, TaggerSettings
from presto.steps import correcting, merging, preannotating

WORDS = "Je su is fort las, dit le roy. Kil parle a nostre porte. Et nous irons le voir demain."
TEXT = f"<TEI><text><p>{WORDS}</p></text></TEI>"
PRESENT = "MODE=ind|TEMPS=pst|PERS.=3|NOMB.=s"


@pytest.fixture
def handed_out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("texts").mkdir()
    Path("texts/a.xml").write_text(TEXT, "utf-8")
    columns = sampling.table(preannotating.sample({"a": Path("texts/a.xml")}, SampleSettings(), [], print))
    for stage in (preannotating.project, preannotating.simplify, preannotating.disambiguate):
        columns = stage(columns, PreannotationSettings())
    return columns


@pytest.fixture
def give_back(handed_out):
    """Each person's changes to the rows. Pyrrha drops the blank rows, and the columns that it does not know."""

    def write(format="tsv", **people):
        sheets.write(handed_out, Path("sheet.tsv"), format)
        for name, changes in people.items():
            rows = [row for _, row in read_table("sheet.tsv", ["form", "lemma", "pos"], others=True).rows()]
            for change in changes:
                change(rows)
            names = [name for name in rows[0] if format != "pyrrha" or name != "norm"]
            write_columns(
                Path(f"annotations/round-1/{name}.tsv"), {name: [row.get(name, "") for row in rows] for name in names}
            )

    return write


def at(rows, form):
    return [row["form"] for row in rows].index(form)


def edit(form, **cells):
    return lambda rows: rows[at(rows, form)].update(cells)


def join(rows):
    rows[at(rows, "su")].update(form="suis", lemma="être", pos="Vuc")
    del rows[at(rows, "is")]


def split(rows):
    """With the apostrophe that a person would add."""
    row = rows[place := at(rows, "Kil")]
    rows[place : place + 1] = (
        row | {"form": "K'", "lemma": "que", "pos": "Cs"},
        {"form": "il", "lemma": "il", "pos": "Pp"},
    )


def merged():
    merging.merge([Path("annotations/round-1")], Path("out"), MergeSettings(), False)
    return [
        [row for _, row in read_table(f"out/{name}.tsv", ["form"], others=True).rows()]
        for name in ("merged", "conflicts")
    ]


@pytest.fixture
def corrected(pipeline):
    def run():
        texts, tables = {"a": Path("texts/a.xml")}, [Path("out/merged.tsv")]
        (done,) = correcting.correct(texts, tables, Path("annotations"), Path("tagged"), TaggerSettings(), False)
        assert done.messages == []
        return pipeline.read_tagged(done.path)

    return run


def words(document):
    return " ¶ ".join(" ".join(row.form for row in rows) for rows in document.by_sentence())


def analysis(document, form):
    return next(row[1:5] for row in document if row.form == form)


def decide(form, **cells):
    rows = [row for _, row in read_table("out/conflicts.tsv", ["form"], others=True).rows()]
    edit(form, **cells)(rows)
    write_columns(Path("out/conflicts.tsv"), {name: [row[name] for row in rows] for name in rows[0]})


@pytest.mark.parametrize("format", ["tsv", "pyrrha"])
@pytest.mark.parametrize("third", [{}, {"zoe": []}])
def test_rows_that_are_joined_and_split_reach_the_text_and_the_gold(give_back, corrected, format, third):
    give_back(format, anne=[join, split], luc=[join, split], **third)
    assert merged()[1] == []
    document = corrected()
    assert words(document).startswith("Je suis fort las , dit le roy . ¶ K il parle")
    assert [analysis(document, form)[:2] for form in ("suis", "K", "il")] == [
        ("être", "Vuc"),
        ("que", "Cs"),
        ("il", "Pp"),
    ]
    assert words(read_gold("out/gold.tsv")).replace("K'", "K") == words(document)
    if format == "tsv":
        assert analysis(document, "suis")[2:] == ("MODE=ind|TEMPS=pst|PERS.=1|NOMB.=s", "suis")


def test_they_reach_the_exports_and_the_index(give_back, cli):
    give_back(anne=[join], luc=[join])
    Path("config.yaml").write_text("exports: [conllu]\nrounds:\n  retrain: false\n")
    assert "not applied" not in cli("run").stderr
    assert "\tsuis\têtre\t" in Path("results/exports/conllu/a.conllu").read_text("utf-8")
    assert open_corpus("results/index").count('[lemma="je"] [lemma="être"]') == 1
    assert cli("strip", "results/tagged/a.xml").stdout.splitlines()[1] == TEXT


def test_a_new_token_without_an_answer_is_analysed_by_the_tagger(give_back, corrected):
    give_back(anne=[join, edit("suis", lemma="", pos="")], luc=[join, edit("suis", lemma="suivre")])
    assert [row["form"] for row in merged()[1]] == ["suis"]
    assert analysis(corrected(), "suis")[:2] == ("être", "Vuc")


def test_a_boundary_that_annotators_dispute_is_a_conflict_until_it_is_decided(give_back, corrected):
    give_back(anne=[join], luc=[])
    rows, conflicts = merged()
    assert [(row["form"], row["vote of anne"], row["vote of luc"]) for row in conflicts] == [
        (form, "suis", "su is") for form in ("su", "is")
    ]
    assert [row["lemma"] for row in rows[:4]] == ["je", "", "", "fort"]
    assert words(corrected()).startswith("Je su is")
    decide("is", division="suis")
    assert merged()[1] == merged()[1] == []
    assert analysis(corrected(), "suis")[:2] == ("être", "Vuc")


def test_a_division_with_other_letters_is_refused_with_its_line(give_back):
    give_back(anne=[join], luc=[])
    merged()
    decide("is", division="sois")
    with pytest.raises(Exception, match=r"conflicts\.tsv:3: the division 'sois' must have the letters of 'suis'"):
        merged()


def test_one_cell_splits_or_joins_sentences(give_back, corrected):
    changes = [edit("dit", sentence="x"), edit("a", sentence="x"), edit("Et", sentence="")]
    give_back(anne=changes, luc=[*changes, edit("irons", sentence="x")])
    (conflict,) = merged()[1]
    assert (conflict["vote of anne"], conflict["vote of luc"]) == ("nous irons", "nous ¶ irons")
    expected = "Je su is fort las , ¶ dit le roy . ¶ Kil parle ¶ a nostre porte . Et nous irons le voir demain ."
    assert words(corrected()) == expected
    assert words(read_gold("out/gold.tsv")) == expected.partition(" ¶ a")[0]
    decide("irons", division="nous ¶ irons")
    merged()
    assert words(corrected()) == words(read_gold("out/gold.tsv")) == expected.replace("irons", "¶ irons")


@pytest.mark.parametrize("format", ["tsv", "pyrrha"])
def test_cells_that_were_left_follow_a_new_lemma_and_those_that_were_typed_stand(give_back, corrected, format):
    changes = [edit("porte", lemma="porter", pos="Vvc"), edit("a", lemma="avoir", pos="Vuc")]
    give_back(
        format,
        anne=[*changes, edit("roy", morph="genre=F nomb=p")],
        luc=[*changes, edit("roy", morph="NOMB.=p|GENRE=f")],
    )
    assert merged()[1] == []
    document = corrected()
    assert [analysis(document, form)[2:] for form in ("porte", "a", "roy")] == [
        (PRESENT, "porte"),
        (PRESENT, "a"),
        ("NOMB.=p|GENRE=f", "roi"),
    ]


def test_morphology_and_spelling_are_voted_on_among_those_who_agree_on_the_rest(give_back, corrected):
    plural = edit("roy", morph="NOMB.=p", norm="rois")
    give_back(
        anne=[plural, edit("las", norm="lasse")],
        luc=[edit("las", norm="lasse")],
        zoe=[plural, edit("roy", lemma="rayon")],
    )
    (conflict,) = merged()[1]
    assert [conflict[name] for name in ("form", "lemma", "morph", "norm")] == ["roy", "roi", "", ""]
    assert analysis(read_gold("out/gold.tsv"), "roy")[2:] == ("?", "")
    decide("roy", morph="NOMB.=s", norm="roy")
    assert merged()[1] == []
    assert (analysis(corrected(), "roy")[2:], analysis(corrected(), "las")[3]) == (("NOMB.=s", "roy"), "lasse")
    assert "morph\tcohen_kappa" in Path("out/agreement.tsv").read_text("utf-8")


def test_a_mistyped_feature_is_named_and_a_tag_is_found_by_its_name(give_back):
    give_back(anne=[edit("roy", morph="NOMB.=x1"), edit("dit", pos="verbe")])
    merged()
    found = {
        (row["kind"], row["suggestion"]) for _, row in read_table("out/problems.tsv", ["kind", "suggestion"]).rows()
    }
    assert found >= {("unknown feature", "NOMB.=p"), ("unknown tag", "Vvc")}


def test_a_workbook_offers_morphologies_and_says_what_tags_mean(handed_out):
    sheets.write(handed_out, Path("a.xlsx"), "xlsx")
    book, row = openpyxl.load_workbook("a.xlsx"), handed_out["form"].index("parle") + 2
    (rule,) = [rule for rule in book["tokens"].data_validations.dataValidation if f"F{row}" in rule.sqref]
    assert "MODE=imp|PERS.=2|NOMB.=s" in [cell.value for cell in book["choices"][rule.formula1.partition("!")[2]][0]]
    assert ("Vvc", "finite verb", "verbe conjugué") in [row[:3] for row in book["legend"].values]
