"""The providers' files and the shared cases. Skipped without the data."""

import csv

import pytest
from lxml import etree

from presto.formats import tei

NAMES = {"t": "http://www.tei-c.org/ns/1.0"}


def cases(data, name):
    path = data.parent / "cases" / name
    if not path.exists():
        pytest.skip("no cases beside the data")
    with path.open(encoding="utf-8") as stream:
        return path.parent, list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))


def test_tei_cases(pipeline, data):
    folder, rows = cases(data, "tei/expected.tsv")
    for row in rows:
        document = pipeline.read(folder / row["case"])
        # These cases are about markup, and list a glued form such as lanneau as it is printed.
        later = document.numbering.later_words()
        printed = "".join(" " * (token not in later) + form for token, form in enumerate(document.forms.tolist()))
        assert printed.split() == row["tokens"].split(), row["why"]
        if row["year"]:
            assert [str(text.metadata.year) for text in document.texts] == row["year"].split()


def test_text_cases(pipeline, data):
    for row in cases(data, "text.tsv")[1]:
        document = pipeline.tag_text(row["text"])
        assert document.forms.tolist() == row["tokens"].split(), row["why"]
        if row["lemmas"]:
            assert document.column("lemma").tolist() == row["lemmas"].split(), row["why"]


def test_lemma_cases(pipeline, data):
    for row in cases(data, "lemmas.tsv")[1]:
        lemmas = " ".join(pipeline.tag_text(row["text"]).column("lemma").tolist())
        assert f" {row['lemmas']} " in f" {lemmas} ", row["why"]


def test_every_file_comes_back_and_has_no_letter_outside_a_token(data, tagged, tmp_path):
    skipped = (*tei.ReadingSettings().skipped, "choice", "app", "desc", "span", "code", "witness", "interp")
    for source in sorted((data / "tei").rglob("*.xml")):
        (tmp_path / "tagged.xml").write_bytes(tagged(source))
        (tmp_path / "stripped.xml").write_text(tei.strip(tmp_path / "tagged.xml"), encoding="utf-8")
        before, after, tree = (tei.parse(path) for path in (source, tmp_path / "stripped.xml", tmp_path / "tagged.xml"))
        assert etree.tostring(after, method="c14n") == etree.tostring(before, method="c14n"), source
        assert after.docinfo.doctype == before.docinfo.doctype
        etree.strip_elements(tree, *(f"{{*}}{name}" for name in (*skipped, "w", "pc")), with_tail=False)
        left = "".join(piece for text in tree.iter("{*}text") for piece in text.xpath(".//text()"))
        assert not any(map(str.isalpha, left)), source


def test_valid_files_stay_valid(data, tagged):
    schema = etree.RelaxNG(etree.parse(data / "schema" / "tei_all.rng"))
    small = [path for path in sorted((data / "tei").rglob("*.xml")) if path.stat().st_size < 60_000]
    valid = [path for path in small[::3] if schema.validate(tei.parse(path))]
    assert len(valid) > 5
    for path in valid:
        assert schema.validate(etree.fromstring(tagged(path))), (path, schema.error_log[0])
