"""Prints as they stand, with the shipped model. Every sentence is our own pastiche."""

import io
import re

import numpy as np
import pytest

import presto
from presto import formats, tagset
from presto.formats import conllu_reader, parquet_reader
from presto.formats.tei import ReadingSettings
from presto.identifiers import Numbering
from presto.tagging import constraints
from presto.tagging.cascade import Cascade
from presto.tagging.draft import Draft


def still_wrong(*case):
    return pytest.param(*case, marks=pytest.mark.xfail(strict=True, reason="the shipped model gets this wrong"))


def lemmas(document):
    return " ".join(document.column("lemma").tolist())


@pytest.fixture
def tei(tmp_path):
    def saved(body):
        (tmp_path / "a.xml").write_text(f"<TEI><text><p>{body}</p></text></TEI>", "utf-8")
        return tmp_path / "a.xml"

    return saved


@pytest.mark.parametrize(
    "expected",
    [
        "Lhomme>L|homme qui nest>n|est point sage ne scait ce quil>qu|il dit",
        "Il ny>n|y a point dautre>d|autre chemin, ⁊ cest>c|est le plus court",
        "Ie scay quelle>qu|elle viendra, mais ie ne scay quelle heure il est",
        "Il la>l|a veu, ⁊ la dame sen>s|en va",
        "Il dit qͥl>q|ͥl nya>n|y|a personne",
        "Elle est tresbonne>tres|bonne & tres-humble>tres-|humble & garde le tresor apres le trespas",
        "Il estoit le plusgrand>plus|grand de plusieurs",
        "Pource>Pour|ce il vint, ⁊ lon>l|on dit quil>qu|il parle",
    ],
)
def test_glued_words_are_cut_where_the_context_says_so(pipeline, expected):
    pairs = [word.partition(">")[::2] for word in expected.split()]
    document = pipeline.tag_text(" ".join(printed for printed, _ in pairs))
    assert " ".join(document.forms.tolist()).replace(" ,", ",") == " ".join(
        (cut or printed).replace("|", " ") for printed, cut in pairs
    )


@pytest.mark.parametrize(
    "text",
    [
        "La dune est haute, et la lune se couche sur le mont.",
        "Quelle belle dune !",
        "Il dort sous son toit.",
        "DAMIS. Dorante et Léon sont là. LÉPINE. Oui-dà.",
        "Il part par faitement.",
    ],
)
def test_modern_text_is_left_alone(pipeline, text):
    assert pipeline.tag_text(text).numbering == Numbering()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Il vint a uec luy.", "il venir avec il ."),
        ("Il y iette vn coup-d'œil.", "il y jeter un coup-d'œil ."),
        ("Les noix ⁊c. sont bõnes.", "le noix etc"),
        ("No9 prions le seigñr ꝑ sa grace.", "nous prier le seigneur par son grâce ."),
        ("Ceste ꝑsonne a ꝓmis de venir.", "ce personne avoir promettre de venir ."),
        ("Mᵐᵉ la duchesse vint le XIXᵉ iour.", "madame le duchesse venir le XIXᵉ jour ."),
        ("Ilz ont chasse le cerf ⁊ la chasse a este bonne.", "il avoir chasser le cerf et le chasse avoir être bon ."),
        ("A Paris, M. DC. XLIX. chez Roux", "à Paris , M.DC.XLIX. chez"),
        ("Il auoit xxij ans, et mil escus.", "il avoir xxij an , et mil écu ."),
        ("Le roy de france vint a paris.", "le roi de France venir à Paris ."),
        ("Il vit en paix, et il vit venir la mort.", "il vivre en paix , et il voir venir le mort ."),
        ("Je suis content, et je le suis des yeux.", "je être content"),
        ("Monsieur de Verzeuil partit.", "monsieur de Verzeuil"),
        ("Il cõmença a chãter, ⁊ les enfãs estoiẽt cõdãnez.", "il commencer à chanter , et le enfant être condamner ."),
        ("Dauid et Iesus vindrent en Affrique.", "David et Jésus venir en Afrique ."),
        ("PRE'FACE SUR LA LIBERTE'.", "préface sur le liberté ."),
        ("Il n'y a guere de gens en la guere.", "il ne y avoir guère de gens en le guerre ."),
        ("Quant il vint, il dormoit.", "quand il venir"),
    ],
)
def test_lemmas(pipeline, text, expected):
    assert lemmas(pipeline.tag_text(text)).startswith(expected)


@pytest.mark.parametrize(
    ("text", "form", "feature"),
    [
        ("Ceux qui traitent de la guerre sont rares.", "traitent", "MODE=ind"),
        still_wrong("Il faut qu'ils traitent de la paix.", "traitent", "MODE=sub"),
        ("Et il se fist homme.", "fist", "MODE=ind"),
        ("Il paya les sommes promises.", "sommes", "GENRE=f"),
        ("Nous vous voyons.", "Nous", "CAS=n"),
        ("Nous vous voyons.", "vous", "CAS=r"),
        ("Il parle avec nous.", "nous", "CAS=i"),
    ],
)
def test_morphology(pipeline, text, form, feature):
    assert feature in next(row.morph for row in pipeline.tag_text(text) if row.form == form)


def test_a_ready_made_token_stays_one_with_a_compound_analysis():
    tokens = [["Il", "dit", "quil", "vient", "dune", "tresbelle", "ville"]]
    rows = list(presto.load(tagset="cattex").tag_tokens(tokens))
    assert [row.form for row in rows] == tokens[0]
    assert rows[2][1:5] == ("que_il", "CONsub.PROper", "PERS.=3|NOMB.=s|GENRE=m|CAS=n", "qu'il")
    assert rows[5][1:3] + rows[5][4:5] == ("très_beau", "ADVgen.ADJqua", "très belle")
    document, stream = presto.load().tag_tokens(tokens, universal=True), io.BytesIO()
    formats.write(document, "conllu", stream)
    assert document[2].pos == "Cs+Pp"
    assert [line.split("\t")[1:4] for line in stream.getvalue().decode().splitlines() if line[:1].isdigit()][6:9] == [
        ["dune", "_", "_"],
        ["d'", "de", "ADP"],
        ["une", "un", "DET"],
    ]


def test_a_split_or_a_join_moves_no_other_identifier(pipeline, tmp_path):
    document = pipeline.tag_text("Il dit quil vient a uec nous.", universal=True)
    expected = [f"presto-{label}" for label in ("1", "2", "3", "3-2", "4", "5", "7", "8")]
    assert document.to_frame()["id"].tolist() == expected
    readers = {
        "tei": pipeline.read_tagged,
        "conllu": conllu_reader.read,
        "parquet": lambda path: next(parquet_reader.read(path)),
    }
    for format in (*readers, "txm", "pyrrha"):
        with (path := tmp_path / f"a.{format.replace('tei', 'xml')}").open("wb") as stream:
            formats.write(document, format, stream)
        if format in readers:
            assert list(map(readers[format](path).token_id, range(8))) == expected, format
        else:
            assert re.findall(r"presto-[-\d]+", path.read_text("utf-8")) == expected, format


def test_normalising_parts_the_words_and_keeps_the_lines(pipeline):
    first, second = pipeline.normalise("Il dit quil est tresbon a\nuec nous a uec ioye.").split("\n")
    assert (first[:-2], second[3:]) == ("Il dit qu’il est très bon", " nous avec joie.")


def test_words_are_joined_or_elided_as_their_context_asks(pipeline):
    old = "Il est par tout, & passe par tout le pays iusques à Paris."
    assert pipeline.normalise(old) == "Il est partout, et passe par tout le pays jusqu’à Paris."


@pytest.mark.parametrize(
    ("proposed", "expected"),
    [("VERcjg", "NOMcom NOMcom VERcjg VERcjg"), ("NOMpro", "NOMcom NOMpro VERcjg NOMpro")],
)
def test_a_known_word_is_no_verb_or_name_that_the_lexicon_lacks(pipeline, proposed, expected):
    cascade = Cascade(pipeline.model, pipeline.analyser, "cattex")
    document = pipeline.tag_tokens([["maison", "Maison", "dormoit", "zorbiflent"]]).untagged()
    draft = Draft(document, cascade.types.of(document.forms), False)
    draft.proposals = np.full(4, cascade.proposals.of_category[proposed])
    constraints.follow_lexicon(cascade.types, cascade.proposals, draft)
    assert " ".join(tagset.CATTEX[each] for each in cascade.proposals.categories.take(draft.proposals)) == expected


def test_markup_tells_names_but_not_their_titles(pipeline, tei):
    body = (
        "Il vit <persName>pierre</persName>, <persName>le roy de nauarre</persName> et <placeName>zorbec</placeName>."
    )
    rows = {row.form: row[1:3] for row in pipeline.tag_file(tei(body))}
    assert [rows[form] for form in ("pierre", "nauarre", "zorbec")] == [
        ("Pierre", "Np"),
        ("Navarre", "Np"),
        ("Zorbec", "Np"),
    ]
    assert [rows[form][1] for form in ("le", "roy", "de")] == ["Da", "Nc", "S"]


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ("<orig>ckeual</orig><reg>cheval</reg>", [("ckeual", "cheval")]),
        ("<reg>cheval</reg><orig>che ual</orig>", [("cheual", "cheval")]),
        ("<orig>che-<lb/>ual</orig><reg>che-<lb/>val</reg>", [("cheual", "cheval")]),
        ("<orig>lor</orig><reg>l’or</reg>", [("l", "le"), ("or", "or")]),
        ("<abbr>chl</abbr><expan>ch<ex>eva</ex>l</expan>", [("chl", "cheval")]),
        ("<orig>pain</orig><reg>une tout autre chose</reg>", [("pain", "pain")]),
    ],
)
def test_the_editor_s_spelling_tells_how_to_read_the_source_s(tei, choice, expected):
    reading = presto.load(reading=ReadingSettings(branches=("abbr",)))
    document = reading.tag_file(tei(f"Il a déjà vendu <choice>{choice}</choice> à l'homme."))
    assert [row[:2] for row in document][4:-4] == expected


def test_a_foreign_passage_is_not_cut(pipeline, tei):
    forms = pipeline.read(tei("Il dit quil nest <foreign>lamore dun</foreign>")).forms.tolist()
    assert forms == ["Il", "dit", "qu", "il", "n", "est", "lamore", "dun"]


def test_a_patch_takes_signs_of_abbreviation_and_keeps_a_form_whole(tmp_path):
    rows = ["⁊\tetu\tCc", "grãꝰ\tgranus\tNc", "po9\tpous\tNc", "mr̃e\tmaître\tNc", "lhomme\tLhomme\tNp"]
    (tmp_path / "patch.tsv").write_text(
        "\n".join(["action\tform\tlemma\tpos", *(f"set\t{row}" for row in rows)]), "utf-8"
    )
    document = presto.load(patches=[tmp_path]).tag_text("⁊ grãꝰ po9 mr̃e lhomme")
    assert lemmas(document) == "etu granus pous maître Lhomme"


def test_the_audit_lists_the_commonest_first_and_is_a_patch(cli, tmp_path):
    (tmp_path / "a.txt").write_text("Le roy et le Roy zorbifloient. Le roy auoit un chat, dit-ie.", "utf-8")
    listed = cli("lexicon", "audit", tmp_path / "a.txt").stdout
    rows = [line.split("\t") for line in listed.splitlines()]
    assert rows[1][:4] + rows[1][6:8] == ["skip", "roy", "roi", "Nc", "3", "rule"]
    assert {row[1]: row[7] for row in rows[2:]} == {"auoit": "rule", "zorbifloient": "guess", "'-ie": "rule"}
    (tmp_path / "patch.tsv").write_text(listed.replace("skip\troy\troi", "set\troy\tsire"), "utf-8")
    assert presto.load(patches=[tmp_path / "patch.tsv"]).tag_text("Le roy")[1].lemma == "sire"
