import pytest
from lxml import etree

from presto.document import Metadata
from presto.errors import InputError
from presto.formats import metadata_sheet
from presto.formats.dates import year_in
from presto.formats.metadata import describe


def tei(title="", published="", source="", profile="", after="", front=""):
    return (
        f"<TEI><teiHeader><fileDesc><titleStmt>{title}</titleStmt><publicationStmt>{published}</publicationStmt>"
        f"<sourceDesc>{source}</sourceDesc></fileDesc><profileDesc>{profile}</profileDesc></teiHeader>{after}"
        f"<text><front>{front}</front><body><docDate>1111</docDate></body></text></TEI>"
    )


@pytest.mark.parametrize(
    ("text", "year"),
    [
        ("M.D.XLII.", 1542),
        ("A Paris, M. DC. LXXXXIIII", 1694),
        ("m.d.xxviij", 1528),
        ("v. 1500", 1500),
        ("[1534]", 1534),
        ("1572-1592", 1572),
        ("par M. de Molière", None),
        ("M. D. L'Estoile", None),
        ("cote 123456", None),
    ],
)
def test_years(text, year):
    assert year_in(text) == year


STEPS = [
    ("creation", "profile", "<creation><date notBefore='1601' notAfter='1650'/></creation>"),
    (
        "standOff event",
        "after",
        "<standOff><event type='premiere' when='1600'/><event type='print' when='1602'/></standOff>",
    ),
    ("first edition", "source", "<bibl type='firstEdition'><date> 1603 </date></bibl>"),
    ("origDate", "source", "<origDate when='1604-05'/>"),
    ("imprint", "source", "<imprint><date/><date>M.DC.V</date></imprint>"),
    (
        "sourceDesc date",
        "source",
        "<bibl><date>1699</date><date>1606</date><note><date>1400</date></note></bibl>",
    ),
    ("docDate", "front", "<titlePage><docDate value='1607'/></titlePage>"),
    ("titleStmt date", "title", "<DATE>1608</DATE>"),
    ("title", "title", "<title>L'an 1500 (1609)</title>"),
    ("sourceDesc text", "source", "<bibl>Lyon, 1610.</bibl>"),
    ("publicationStmt", "published", "<date>1611</date>"),
]


@pytest.mark.parametrize("first", range(len(STEPS)))
def test_each_step_wins_over_the_later_ones(first):
    parts = {}
    for _, place, markup in STEPS[first:]:
        parts[place] = markup + parts.get(place, "")
    [found] = describe(etree.fromstring(tei(**parts)))
    assert (found.year, found.date_source) == (1601 + first, STEPS[first][0])


def test_modern_dates_leave_a_text_undated():
    source = "<bibl type='digitalSource'><date>1985</date></bibl><date>2017</date>"
    [found] = describe(etree.fromstring(tei(source=source, published="<date>1975</date>")))
    assert found == Metadata()


def test_a_collection_with_titles_authors_and_a_reprint():
    first = tei(
        title="<title type='sub'>roman</title><title>Le\n Moulin<note>sic</note></title>"
        "<author><forename>Jean</forename><surname>Sans</surname></author>",
        source="<date>1820</date><date>1678</date>",
        profile="<textClass><keywords><term>x</term><term type='genre'>conte</term></keywords></textClass>",
    )
    root = etree.fromstring(f"<teiCorpus xmlns='http://www.tei-c.org/ns/1.0'><!---->{first}{tei()}</teiCorpus>")
    assert describe(root) == [
        Metadata("Le Moulin", "Jean Sans", "conte", 1678, "sourceDesc date", (1820,)),
        Metadata(),
    ]


def test_years_agree_with_the_catalogue(data):
    parser = etree.XMLParser(resolve_entities=False, huge_tree=True)
    for line in (data / "tei_years.tsv").read_text().splitlines()[1:]:
        name, year = line.split("\t")
        assert describe(etree.parse(data / name, parser).getroot())[0].year == int(year), name


def applied(tmp_path, text, name, count=1):
    (tmp_path / "sheet.csv").write_text(text)
    texts = [Metadata("Old", year=1820, date_source="imprint", other_years=(1678,)) for _ in range(count)]
    metadata_sheet.apply(metadata_sheet.read_sheet(tmp_path / "sheet.csv"), name, texts)
    return texts


def test_a_sheet_overrides_and_adds(tmp_path):
    text = "Fichier;Année;Titre;Lieu\nconte.xml;1500;;\nb\\CONTE;v. 1678;;Lyon\n"
    assert applied(tmp_path, text, "a/b/conte.xml") == [Metadata("Old", "", "", 1678, "sheet", (), {"Lieu": "Lyon"})]
    assert applied(tmp_path, text, "a/conte.xml")[0].year == 1500
    assert applied(tmp_path, text, "other.xml")[0].year == 1820
    [complaint] = metadata_sheet.unused(metadata_sheet.read_sheet(tmp_path / "sheet.csv"), ["a/conte.xml"])
    assert complaint.line == 3


def test_rows_go_to_the_texts_of_a_collection_in_order(tmp_path):
    texts = applied(tmp_path, "path,year,century\na,1550,19\na,,17e\n", "a.xml", 2)
    assert [text.year for text in texts] == [1550, 1650]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("path,year\na,1550\na,1560\n", ":3: 2 rows name a"),
        ("path,year\na,45123\n", ":2: '45123' is not a year"),
        ("path,title\na,Moi, je\n", ":2: the cell 'je' has no column"),
        ("path,year\n,1550\n", ":2: this row names no file"),
    ],
)
def test_sheet_faults_are_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        applied(tmp_path, text, "a.xml")
