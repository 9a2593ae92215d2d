"""Trees in each format, out and in again. The texts are our own pastiches."""

import re

import pytest
from lxml import etree

import presto
from presto import formats
from presto.formats import drawing, parquet, tei
from presto.formats.gold import read_gold

HEADER = (
    "<teiHeader><fileDesc><titleStmt><title>Pastiche</title></titleStmt><publicationStmt><p>Essai</p>"
    "</publicationStmt><sourceDesc><p>Inventé</p></sourceDesc></fileDesc></teiHeader>"
)
BODY = '<p>Le filz du roy<note>Il se nommoit <w xml:id="a">Iean</w>.</note> vit <hi>la</hi> mer. Helas (dit-il) !</p>'
TEXT = f"<TEI>{HEADER}<text><body>{BODY}</body></text></TEI>"
NAMED = ' xmlns="http://www.tei-c.org/ns/1.0">'
SOURCES = {
    "text": TEXT.replace(">", NAMED, 1),
    "corpus": f"<teiCorpus{NAMED}{HEADER}{TEXT}{TEXT.replace('"a"', '"b"')}</teiCorpus>",
    "prefixed": re.sub("<(/?)", r"<\1t:", TEXT).replace(">", NAMED.replace("xmlns", "xmlns:t"), 1),
}
# The first des is an article and the second a contraction, against what any tagger would say.
CONLLU = """# sent_id = 1
1	Il	il	PRON	_	_	2	nsubj	_	_
2	parle	parler	VERB	_	_	0	root	_	_
3	du	du	DET	_	_	4	det	_	_
4	roy	roi	NOUN	_	_	2	obj	_	_
5	à	à	ADP	_	_	8	case	_	_
6-7	des	_	_	_	_	_	_	_	_
6	DE	de	ADP	_	_	8	case	_	_
7	LES	le	DET	_	_	8	det	_	_
8	amis	ami	NOUN	_	_	4	nmod:own	_	_

"""


def tree(document):
    return document.word_bounds().tolist(), document.array("head").tolist(), document.labels("relation").tolist()


def canonical(xml):
    return etree.tostring(etree.fromstring(xml.encode()), method="c14n")


@pytest.fixture
def saved(tmp_path):
    def save(text, name="a.xml"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return save


@pytest.mark.parametrize("source", SOURCES.values(), ids=SOURCES)
def test_tei_keeps_its_trees_and_strips_to_its_source(parser, pipeline, saved, written, source):
    document = parser.tag_file(saved(source))
    path = saved(xml := written(document, "tei"), "b.xml")
    root = etree.fromstring(xml.encode())
    names = set(root.xpath("//@xml:id"))
    assert {each[1:] for target in root.xpath("//@target") for each in target.split()} <= names
    assert len(root.xpath("//*[@type='UD-SYN']")) == len(document.sentences) - 1
    assert len(root.findall(".//{*}standOff")) == len(document.texts)
    assert canonical(tei.strip(path)) == canonical(source)
    assert tree(pipeline.read_tagged(path)) == tree(document)
    assert written(pipeline.tag_file(path), "tei") == xml


def test_tei_with_trees_is_valid(parser, saved, written, data):
    schema = etree.RelaxNG(file=str(data / "schema" / "tei_all.rng"))
    for document in [parser.tag_file(saved(SOURCES["corpus"])), parser.tag_text("Il vint au port.")]:
        schema.assertValid(etree.fromstring(written(document, "tei").encode()))


def test_a_link_edited_by_hand_outlasts_tagging_again_and_a_change_of_the_text(parser, saved, written, caplog):
    xml = written(parser.tag_file(saved(SOURCES["text"])), "tei")
    edited = re.sub(r'ana="\S+" target="#\S+ #presto-4"', 'ana="ud-syn:obl_lieu" target="#presto-5 #presto-4"', xml)
    edited = edited.replace("<p><w", "<p>Hier, <w").replace("</standOff>", "<listPerson/></standOff>")
    for _ in range(2):
        document = parser.tag_file(path := saved(edited))
        roy = document.forms.tolist().index("roy")
        assert document.arcs([roy]) == {roy: {"head": "1", "relation": "obl:lieu"}}
        edited = written(document, "tei")
    assert "<standOff><listPerson/></standOff>" in tei.strip(path)
    assert "arc(s) are corrected, which only this file keeps" in caplog.text


def test_conllu_keeps_its_words_and_without_parse_its_trees(parser, pipeline, saved, written):
    def cells(text, *columns):
        return [[line.split("\t")[at] for at in columns] for line in text.splitlines() if line[:1].isdigit()]

    path = saved(CONLLU, "a.conllu")
    assert cells(written(pipeline.tag_file(path, True), "conllu"), 0, 1, 6, 7) == cells(CONLLU, 0, 1, 6, 7)
    parsed = written(parser.tag_file(path), "conllu")
    assert cells(parsed, 0, 1) == cells(CONLLU, 0, 1)
    assert "nmod:own" not in parsed
    assert [tag for (tag,) in cells(parsed, 3)][6:8] == ["ADP", "DET"]


def test_the_command_gives_ids_heads_and_relations(cli, saved, parser):
    lines = cli("tag", saved("Il\nva\nau\nport\n", "a.txt"), "--tokenized", "--parse").stdout.splitlines()
    assert [line.split("\t")[5:8] for line in lines] == [
        ["id", "head", "relation"],
        ["presto-1", "presto-2", "nsubj"],
        ["presto-2", "", "root"],
        ["presto-3", "presto-4", "case+det"],
        ["presto-4", "presto-2", "obl"],
    ]
    assert tree(read_gold(saved("\n".join(lines), "a.tsv"))) == tree(parser.tag_text("Il va au port"))
    assert cli("tag", saved("Il va (au port)", "b.txt"), "--format", "brackets").stdout == (
        "(S (root (nsubj (Pp Il)) (Vvc va) (obl (punct (Fo -LRB-))"
        " (case+det (S+Da au)) (Nc port) (punct (Fo -RRB-)))))\n"
    )


def test_a_head_that_is_no_token_is_refused_with_its_line(saved):
    with pytest.raises(presto.InputError, match=r"a.csv:3: the head '7' is no token"):
        read_gold(saved("form;lemma;pos;Head;DEPREL\nIl;il;Pp;2;NSUBJ\nva;aller;Vvc;7;root\n", "a.csv"))


def test_the_other_exports_have_the_tree(parser, written, tmp_path):
    document = parser.tag_text("Il va au port")
    assert "\tpresto-3\tpresto-4\tcase+det\t" in written(document, "vrt")
    script = formats.exports.side_files("vrt", {"a.vrt": formats.exports.summary(document, "vrt")})["cwb-encode.sh"]
    assert b"-P norm -P id -P head -P relation -P arc_confidence -S" in script
    assert 'head="presto-4" relation="case+det"' in written(document, "txm")
    assert "\tpresto-4\tcase+det\tpresto-3" in written(document, "pyrrha")
    with (tmp_path / "a.parquet").open("wb") as stream:
        parquet.write(document, stream)
    assert list(map(tree, parquet.read(tmp_path / "a.parquet"))) == [tree(document)]
    assert document.to_frame()["relation"].tolist() == ["nsubj", "root", "case+det", "obl"]


def test_pictures_keep_words_as_text(parser):
    document = parser.tag_tokens([["Ha"], ["<b>", "&", "50%", "\\input{x}"]])
    picture = etree.fromstring(drawing.svg(document, 1))
    assert [each[1].text for each in picture.xpath("*[@class='word']")] == ["<b>", "&", "50%", "\\input{x}"]
    assert len(picture.xpath("*[@class='arc']")) == 4
    source = drawing.latex(document, 1)
    assert r"{<b>} \& {{\char38}} \& {50\%} \& {\textbackslash{}input\{x\}} \\" in source
    assert (source.count("\\depedge"), source.count("\\deproot")) == (3, 1)
