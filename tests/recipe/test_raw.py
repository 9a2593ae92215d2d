import pytest

from presto.recipe import raw


@pytest.mark.parametrize(
    ("counts", "tags"),
    [
        ({"ZORPHANTE": 3, "Zorphante": 1}, ["NOMpro", "NOMpro"]),
        ({"Zorphante": 3}, [""]),
        ({"Zorphante": 2, "zorphante": 2}, [raw.NOT_A_NAME, ""]),
        ({"MADAME": 9, "Eglise": 9, "XLVIII": 9}, ["", "", ""]),
    ],
)
def test_names_are_told_by_their_capitals(pipeline, counts, tags):
    assert raw.name_tags(list(counts), list(counts.values()), pipeline.analyser.plausibility) == tags


@pytest.mark.parametrize(("year", "tags"), [(1600, ["ADJqua"]), (1900, [])])
def test_s_before_a_name_is_saint_in_an_old_text(pipeline, tmp_path, year, tags):
    header = f"<teiHeader><fileDesc><sourceDesc><bibl><date>{year}</date></bibl></sourceDesc></fileDesc></teiHeader>"
    (tmp_path / "a.xml").write_text(f"<TEI>{header}<text><p>Il lit S. Paul.</p></text></TEI>", "utf-8")
    lessons = raw.lessons([pipeline.read(tmp_path / "a.xml")], pipeline.analyser.plausibility)
    assert [row.pos for sentence in lessons["names"] for row in sentence if row.form == "S."] == tags
