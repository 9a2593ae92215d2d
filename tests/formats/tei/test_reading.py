"""Every text here is our own pastiche."""

import pytest

import presto
from presto.document import FOREIGN, GLUED, NOTE
from presto.errors import InputError
from presto.formats.tei import ReadingSettings


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("triom-<lb/>pher", "triompher"),
        ("triom-\n  pher", "triompher"),
        ("sera-<lb/>ce", "sera -ce"),
        ("la for-<lb/>ce", "la force"),
        ("tres-<lb/>benin", "tres- benin"),
        ("peut-<lb rend='hyphen'/>estre", "peut-estre"),
        ("Saint-<lb/>Germain", "Saint-Germain"),
        ("il par- <lb rend='hyphen'/>le", "il parle"),
        ("a-<lb/>t-il", "a -t-il"),
        ("a-t-<lb/>il", "a -t-il"),
        ("dit<lb/>-il", "dit -il"),
        ("fon\n <lb break='no'/>\n taine", "fontaine"),
        ("fon<pc>-</pc><lb break='no'/>taine", "fontaine"),
        ("<hi>demeu</hi>-<lb/><hi>rer</hi>", "demeurer"),
        ("de<lb/>puis", "de puis"),
        ("la<pb/>maison", "la maison"),
        ("gouver<pb/>neur", "gouverneur"),
        ("gouver-<fw>neur</fw>\n<pb/><fw>12</fw><lb/>neur", "gouverneur"),
        ("gou<note>Glose.</note>verneur", "gouverneur Glose ."),
        ("gouver-<note>Glose.</note><lb/>neur", "gouverneur Glose ."),
        ("quit¬</p><fw>3</fw><p>té", "quitté"),
        ("<name>Paris</name>ien", "Parisien"),
        ("de<name>Paris</name>", "de Paris"),
        ("<hi>la</hi><hi>maison</hi>", "la maison"),
        ("<hi>A</hi>Lcandre", "ALcandre"),
        ("<forename>IEHAN</forename><surname>ROUX</surname>", "IEHAN ROUX"),
        ("a<choice><reg>v</reg><orig>u</orig></choice>oit", "auoit"),
        ("<choice><orig>v</orig><reg>u</reg></choice><choice><orig>ne</orig><reg>ne</reg></choice>", "vne"),
        ("<choice><reg>eût</reg><choice><sic>eusl</sic><corr>eust</corr></choice></choice>", "eust"),
        ("<choice><sic>seul</sic></choice>", "seul"),
        ("<app><rdgGrp><rdg>un</rdg><lem>deux</lem></rdgGrp><note>Var.</note></app> fois", "deux fois Var ."),
        ("<expan>M<am>.</am><ex>onsieur</ex></expan>", "Monsieur"),
        ("x &lt; y &amp;c.", "x < y &c."),
        ("un <m:mi xmlns:m='urn:x'>x</m:mi> <svg xmlns='urn:y'><text>t</text></svg> mot", "un mot"),
        ("<w>tout\n à <w>fait</w></w>, <w/>oui", "tout à fait , oui"),
        ("<w part='I'>gou</w> <fw>2</fw><w part='M'>ver</w><pc>-</pc><lb/><w part='F'>neur</w>", "gouverneur"),
        ("<w part='I'>lors</w> donc <w part='F'>que</w>", "lors donc que"),
        ("gouver<pc force='weak'>-</pc>\n<lb/>neur", "gouverneur"),
        ("long<pc force='weak'>-</pc>temps <pc force='weak'>-</pc> là", "long-temps - là"),
        ("<choice><expan> </expan><abbr>Sr</abbr></choice> <choice><sic>a</sic><corr/></choice>", "Sr"),
        ("roy\u200b \ufeff\u200d dort fon\u2060taine", "roy dort fontaine"),
    ],
)
def test_tokens(pipeline, saved, markup, expected):
    assert " ".join(pipeline.read(saved(f"<p>{markup}</p>")).forms.tolist()) == expected


def test_a_note_follows_its_sentence_and_a_sentence_runs_over_verses(pipeline, saved):
    document = pipeline.read(saved("<l>Le roy<note>Un <note>Deux</note> trois</note> dort</l><l>Icy. Fin</l>"))
    assert document.forms.tolist() == ["Le", "roy", "dort", "Icy", ".", "Un", "trois", "Deux", "Fin"]
    assert document.sentences.tolist() == [0, 5, 7, 8, 9]
    assert (document.flags & NOTE).tolist() == [0, 0, 0, 0, 0, 1, 1, 1, 0]


def test_marked_foreign_words_get_no_french_lemma(pipeline, saved):
    body = '<p xml:lang="la">est <hi xml:lang="frm">est</hi></p><p><foreign>est</foreign> il est</p>'
    document = pipeline.tag_file(saved(body))
    assert (document.flags & FOREIGN > 0).tolist() == [True, False, True, False, False]
    assert [(row.lemma, row.pos) for row in document][::2] == [("est", "Xe"), ("est", "Xe"), ("être", "Vuc")]


def test_settings(saved):
    path = saved("<p><choice><orig>vn</orig><reg>un</reg></choice> <stage>bas</stage> <add>ajout</add> mot</p>")
    reading = ReadingSettings(skip=("stage",), branches=("reg",), notes=("add",))
    assert presto.load(reading=reading).read(path).forms.tolist() == ["un", "mot", "ajout"]


def test_pages_and_lines(pipeline, saved):
    document = pipeline.read(saved('<l>a</l><pb n="ij"/><l n="4">b</l><l>c</l>'))
    assert document.column("page").tolist() == ["", "ij", "ij"]
    assert document.column("line").tolist() == ["", "4", ""]


def test_join_gives_the_spacing(pipeline, saved):
    body = "<p><w join='right'>l'</w> <w>or</w> <pc join='left'>,</pc> <w join='no'>a</w><w>b</w></p>"
    assert (pipeline.read(saved(body)).flags & GLUED > 0).tolist() == [True, True, False, False, False]


def test_a_sentence_has_the_identifier_of_its_s(pipeline, saved):
    document = pipeline.read(saved("<p><s xml:id='s1'>Oh! Il<note>Qui?</note> dort.</s> <s>Oui. Non.</s></p>"))
    assert document.sentences.tolist() == [0, 5, 7, 9, 11]
    assert [document.column("sent_id")[at] for at in (0, 5, 7)] == ["s1", "", ""]
    assert "sent_id" not in pipeline.read(saved("<p><s id='1'>Oui.</s></p><p><s id='1'>Non.</s></p>")).fields


@pytest.mark.parametrize(
    ("declared", "real"), [("UTF-16", "utf-16"), ("UTF-8", "utf-16"), (None, "utf-16"), ("iso-8859-1", "cp1252")]
)
def test_files_as_windows_saves_them(pipeline, saved, tagged, declared, real):
    prolog = '<!DOCTYPE TEI SYSTEM "absent.dtd">\n<!-- relu -->\n'
    declaration = f'<?xml version="1.0" encoding="{declared}"?>\n' if declared else ""
    path = saved(f"{declaration}{prolog}<TEI><text>aujourd’hui &acirc;me cœur</text></TEI>".encode(real))
    assert pipeline.read(path).forms.tolist() == ["aujourd’hui", "âme", "cœur"]
    assert prolog.encode() in tagged(path)


def test_standard_entities_need_no_dtd(pipeline, saved):
    source = '<!DOCTYPE TEI SYSTEM "absent.dtd"><TEI><text>&eacute;t&eacute;</text></TEI>'
    assert pipeline.read(saved(source, whole=True)).forms.tolist() == ["été"]


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))


@pytest.mark.parametrize(
    ("source", "line", "cause"),
    [
        (" \n", 1, "empty"),
        ("<TEI>\n<text>\n</TEI>", 3, "not well-formed"),
        pytest.param("<TEI>\n<text>a" + "\u0301\u0323" * 50_000 + "</text></TEI>", 2, "100 accents", id="accents"),
        ("\n<html/>", 2, "not TEI"),
        ("<TEI>" + "<hi>" * 3000 + "</hi>" * 3000 + "</TEI>", 1, "nested"),
        (f'<!DOCTYPE TEI [<!ENTITY e0 "ha">{LAUGHS}]><TEI>&e10;</TEI>', 1, "expand"),
        ('<!DOCTYPE TEI SYSTEM "x.dtd">\n<TEI>&inconnu;</TEI>', 2, "inconnu"),
    ],
)
def test_bad_input_is_named(pipeline, saved, source, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        pipeline.read(saved(source, whole=True))
    assert caught.value.line == line


def test_outside_files_are_never_opened(pipeline, saved):
    dtd, chapter = saved('<!ENTITY mot "secret">', whole=True), saved("secret", whole=True)
    for source in (
        f'<!DOCTYPE TEI SYSTEM "{dtd}"><TEI><text>&mot;</text></TEI>',
        f'<!DOCTYPE TEI [<!ENTITY % p SYSTEM "{dtd}">%p;]><TEI><text>&mot;</text></TEI>',
        f'<!DOCTYPE TEI [<!ENTITY mot SYSTEM "{chapter}">]><TEI><text>&mot;</text></TEI>',
    ):
        with pytest.raises(InputError, match="opens"):
            pipeline.read(saved(source, whole=True))
