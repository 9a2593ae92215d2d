import pytest

from presto.document import GLUED
from presto.errors import InputError
from presto.fields import NO_LINK, ROOT, Analysis
from presto.formats import conllu
from presto.formats.gold import find_gold, read_gold

HEADER = "form\tlemma\tPOS\tmorph\n"
TREE = """# sent_id = one
1	Va	aller	VERB	_	Mood=Imp	0	root	_	_
2-3	au	_	_	_	_	_	_	_	TokenId=w7
2	à	à	ADP	_	_	4	case	_	_
3	le	le	DET	_	Number=Sing	4	det	_	_
3.1	x	x	X	_	_	_	_	_	_
4	pré	pré	NOUN	_	_	1	obl	_	SpaceAfter=No
5	_	_	PUNCT	_	_	1	punct	_	_
"""


def gold(tmp_path, text, name="gold.tsv"):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text(text, encoding="utf-8")
    return read_gold(tmp_path / name)


def rows(words):
    tags = {".": "PONfrt", "!": "PONfrt", "»": "PONpdr"}
    return "".join("\n" if w == "/" else f"{w}\t{w}\t{tags.get(w, 'NOMcom')}\n" for w in words.split())


def test_cells_beyond_the_header_are_morphology(tmp_path):
    doc = gold(tmp_path, HEADER + "Dames\tdame\tNOMcom\tMODE=x\tGENRE=f\tNOMB.=p\n,\t,\tPONfbl\tMORPH=empty\n")
    assert list(doc) == [Analysis("Dames", "dame", "NOMcom", "NOMB.=p|GENRE=f"), Analysis(",", ",", "PONfbl")]
    assert (doc.tagset, doc.rows.tolist()) == ("cattex", [2, 3])


@pytest.mark.parametrize(
    ("words", "bounds"),
    [
        ("a . b ! ! » c", [0, 2, 6, 7]),
        ("a . b / c . / d", [0, 3, 5, 6]),
        ("a . b / c . d . e . f .", [0, 2, 5, 7, 9, 11]),
        ("a / b . c .", [0, 3, 5]),
        ("a / b / . / c", [0, 3, 4]),
    ],
)
def test_sentences(tmp_path, words, bounds):
    assert gold(tmp_path, HEADER + rows(words)).sentences.tolist() == bounds


@pytest.mark.parametrize(
    ("name", "year", "source"),
    [
        ("17/farce_v.1500.tsv", 1500, "file name"),
        ("17/sample_2024.tsv", 1650, "folder"),
        ("a/b1650c.tsv", None, ""),
    ],
)
def test_year_from_the_path(tmp_path, name, year, source):
    metadata = gold(tmp_path, HEADER + rows("a"), name).texts[0].metadata
    assert (metadata.year, metadata.date_source) == (year, source)


def test_a_year_column_makes_texts(tmp_path):
    doc = gold(tmp_path, "form,lemma,pos,Année\na,a,Nc,1550\nb,b,Nc,\nc,c,Nc,1700.0\n", "1650.csv")
    assert [(text.start, text.metadata.year) for text in doc.texts] == [(0, 1550), (2, 1700)]
    assert doc.sentences.tolist() == [0, 2, 3]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER, "no token"),
        (HEADER + "a\ta\tNc\n\tb\tNc\n", ":3: the form is empty"),
        (HEADER + "#NOM?\til\tPp\n", ":2: a spreadsheet turned"),
        ("form,lemma,pos\n,,,,Fw\n", ":2: more cells"),
        ("form,lemma,pos,year\na,a,Nc,soon\n", ":2: 'soon' is not a year"),
    ],
)
def test_faults_are_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        gold(tmp_path, text)


def test_conllu_gives_surface_tokens(tmp_path):
    doc = gold(tmp_path, TREE, "a.conllu")
    assert doc[1] == Analysis("au", "à_le", "ADP+DET", "Number=Sing")
    assert doc[3] == Analysis("_", "_", "PUNCT")
    untagged = conllu.read(tmp_path / "a.conllu")
    assert untagged.analysis is None
    assert untagged.forms.tolist() == ["Va", "au", "pré", "_"]
    assert untagged.column("relation").tolist() == ["root", "case+det", "obl", "punct"]
    assert (untagged.words.tolist(), untagged.array("head").tolist()) == ([0, 1, 3, 4, 5], [ROOT, 3, 3, 0, 0])
    assert untagged.column("head").tolist() == ["", "presto-3", "presto-1", "presto-1"]
    assert (untagged.own_ids, untagged.flags.tolist()) == ({1: "w7"}, [0, 0, GLUED, 0])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TREE.replace("\t", " "), ":2: CoNLL-U has 10 fields"),
        (TREE + TREE, ":10: word 6 or a blank line"),
        (TREE.replace("2-3", "2-9"), ":3: the sentence ends inside"),
        ("# nothing\n", "no token"),
    ],
)
def test_conllu_faults_are_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        gold(tmp_path, text, "a.conllu")


def test_a_file_named_twice_is_found_once(tmp_path):
    for name in ["a.TSV", "~$a.xlsx", "notes.md"]:
        (tmp_path / name).touch()
    assert find_gold([tmp_path, tmp_path / "a.TSV"]) == [tmp_path / "a.TSV"]


def test_the_benchmark_is_read_whole(data):
    docs = [read_gold(path) for path in find_gold([data / "eval" / "original"])]
    assert sum(map(len, docs)) == 6859
    assert {doc.texts[0].metadata.century for doc in docs} == {16, 17, 18, 19, 20}


def test_a_head_outside_its_sentence_is_named_and_the_others_are_kept(tmp_path, caplog):
    lines = [f"{at}\tmot\t_\t_\t_\t_\t{head}\tdep\t_\t_\n" for at, head in enumerate(["0", "9", "_", "1"], 1)]
    assert gold(tmp_path, "".join(lines), "a.conllu").array("head").tolist() == [ROOT, NO_LINK, NO_LINK, 0]
    assert "a.conllu:2: the head '9' is no word of its sentence; 1 such" in caplog.text
