"""Every text here is our own pastiche."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from presto.formats import tei

TEI, XML_ID = "{http://www.tei-c.org/ns/1.0}", "{http://www.w3.org/XML/1998/namespace}id"

LEAVES = [
    *["le", "roy", "fon", "taine", "Q", "l'", "il", "é", "ſt", "-", "¬", ".", "...", ",", " ", " ", "\n  "],
    *["&amp;", "&lt;", "%s", "<![CDATA[a<b]]>", "<!-- <w>x</w> -->", "<?pi a>b?>", "<c>L</c>", "<g>ß</g>"],
    *["<lb/>", '<lb break="no"/>', '<lb rend="hyphen"/>', '<pb n="1"/>', "<fw>titre</fw>", "<gap/>"],
    *['<w lemma="x">mot</w>', "<pc>;</pc>", '<w join="right">l</w>', "\u200b", '<pc force="weak">-</pc><lb/>'],
    *['<w part="I">gou</w><pb/><w part="F">verne</w>'],
]


def wrapped(children):
    text = st.lists(children, max_size=4).map("".join)
    return st.one_of(
        st.builds("<{0}>{1}</{0}>".format, st.sampled_from(["hi", "name", "note", "del", "foreign"]), text),
        st.builds("<choice> <reg>{}</reg><orig>{}</orig></choice>".format, text, text),
        st.builds("<app><lem>{}</lem><rdg>{}</rdg></app>".format, text, text),
        text,
    )


BODIES = st.lists(st.recursive(st.sampled_from(LEAVES), wrapped, max_leaves=25), min_size=1, max_size=3).map(
    lambda paragraphs: "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
)


def canonical(path):
    return etree.tostring(tei.parse(path), method="c14n")


def letters(texts):
    return sorted(letter for letter in "".join(texts) if letter.isalpha())


@given(BODIES)
@settings(max_examples=400)
def test_round_trip(pipeline, saved, tagged, body):
    source = saved(body)
    output = saved(tagged(source))
    assert canonical(saved(tei.strip(output), whole=True)) == canonical(source)
    assert tagged(output) == output.read_bytes()

    root, document = etree.parse(output).getroot(), pipeline.tag_file(source)
    assert [row[:5] for row in pipeline.read_tagged(output)] == [row[:5] for row in document]
    unread = "ancestor::t:fw or ancestor::t:del or ancestor::t:reg or ancestor::t:rdg"
    names = {"t": TEI[1:-1]}
    reading = root.xpath(f"//t:body//text()[not({unread})]", namespaces=names)
    assert letters(document.forms.tolist()) == letters(reading)
    assert not letters(
        text for text in root.xpath(f"//t:body//text()[not({unread} or ancestor::t:w)]", namespaces=names)
    )
    assert not root.xpath("//t:w//t:w | //t:w//t:name | //t:w//t:note | //t:pc/t:hi | //t:choice/t:w", namespaces=names)
    firsts = [
        each.get(XML_ID)
        for each in root.iter(f"{TEI}w", f"{TEI}pc")
        if each.get("pos") and each.get("part", "I") == "I"
    ]
    assert sorted(firsts) == sorted(map(document.token_id, range(len(document))))


def test_a_word_cut_by_a_page_turn_is_tagged_in_parts(pipeline, saved, tagged):
    output = saved(tagged(saved("<p>le gouver-<fw>neur</fw><pb/>neur dort</p>")))
    parts = [(w.text, w.get("part"), w.get("prev"), w.get("next")) for w in etree.parse(output).iter(f"{TEI}w")]
    assert parts[1:3] == [("gouver-", "I", None, "#presto-2.2"), ("neur", "F", "#presto-2", None)]
    assert [row.lemma for row in pipeline.read_tagged(output)] == ["le", "gouverneur", "dormir"]


def test_anothers_attributes_are_kept(saved, tagged):
    output = saved(tagged(saved('<p><w lemma="MIEN" xml:id="a" n="1">Partons</w></p>')))
    (word,) = etree.parse(output).iter(f"{TEI}w")
    assert (word.get("lemma"), word.get(XML_ID), word.get("n"), word.get("pos")) == ("MIEN", "a", "1", "Vvc")


@pytest.mark.parametrize("encoding", ["UTF-8", "ISO-8859-1", "UTF-16"])
def test_prolog_and_prefix_are_kept(saved, tagged, encoding):
    prolog = '\n<?model href="a"?>\n<!DOCTYPE autre SYSTEM "absent.dtd" [<!ENTITY roy "le Roy"><!-- ]> -->]>\n'
    root = '<t:TEI xmlns:t="http://www.tei-c.org/ns/1.0"><t:text><t:p>&roy; a été</t:p></t:text></t:TEI><!--fin-->'
    source = saved(f'<?xml version="1.0" encoding="{encoding}"?>{prolog}{root}'.encode(encoding))
    output = saved(tagged(source))
    assert [w.text for w in tei.parse(output).iter(f"{TEI}w")] == ["le", "Roy", "a", "été"]
    assert prolog in tei.strip(output)
    assert canonical(saved(tei.strip(output), whole=True)) == canonical(source)


def test_read_tagged_takes_the_files_word(pipeline, saved, tagged):
    output = tagged(saved("<p>Il <hi>dor</hi>moit. Elle <note>Maison</note> veille.</p>"))
    edited = pipeline.read_tagged(saved(output.replace(b'lemma="dormir"', b'lemma="sommeiller"')))
    assert [row.lemma for row in edited] == ["il", "sommeiller", ".", "il", "veiller", ".", "maison"]
    assert (edited.tagset, edited.sentences.tolist()) == ("presto", [0, 3, 6, 7])


def test_plain_text_gets_a_document_of_its_own(pipeline, saved, tagged, tmp_path):
    (tmp_path / "lettre_1650.txt").write_text("L'or & l'argent. Il < dort", encoding="utf-8")
    document = pipeline.read_tagged(saved(tagged(tmp_path / "lettre_1650.txt")))
    assert list(document) == [row._replace(origin="") for row in pipeline.tag_file(tmp_path / "lettre_1650.txt")]
    assert (document.texts[0].metadata.year, document.sentences.tolist()) == (1650, [0, 6, 9])


def test_a_glyph_is_wrapped_from_outside(pipeline, saved, tagged):
    source = saved("<p><g>ß</g> et <g>deux  mots</g></p>")
    assert pipeline.read(source).forms.tolist() == ["ß", "et", "deux mots"]
    assert [g.getparent().tag for g in etree.fromstring(tagged(source)).iter(f"{TEI}g")] == [f"{TEI}w"] * 2
