import pytest

from presto.errors import PrestoError


def test_a_line_has_its_source_and_its_context(corpus):
    line = corpus.concordance("homme", context=3).iloc[0].to_dict()
    assert line == {
        **{
            "text": "songe.xml",
            "speaker": "",
            "token": 14,
            "author": "Anonyme",
            "title": "Le Songe",
            "year": 1540,
            "page": "4",
            "line": "",
        },
        **{"left": "L’", "match": "homme", "right": "ne vint point"},
        **{"lemma": "homme", "pos": "Nc", "mark": "", "position": 33},
    }


def test_context_stops_at_a_note_and_lines_are_marked(corpus):
    lines = corpus.concordance("roi | dans | silva", where="year<1700")
    assert list(lines["right"][:2]) == ["eſtoit en la forest.", "est feint."]
    assert list(lines["mark"]) == ["", "note", "foreign", "", "corrected", ""]


@pytest.mark.parametrize(
    ("sort", "expected"),
    [
        ("year", ["Le Roy", "Ce roy", "Le roi", "les rois"]),
        ("left", ["Ce roy", "Le Roy", "Le roi", "les rois"]),
        ("right", ["Ce roy", "Le Roy", "Le roi", "les rois"]),
        ("match", ["Le roi", "les rois", "Le Roy", "Ce roy"]),
    ],
)
def test_sorting_ignores_case_and_accents(corpus, sort, expected):
    lines = corpus.concordance('[lemma="roi"]', sort=sort, context=1, where="year>0")
    assert list(lines["left"] + " " + lines["match"]) == expected


def test_left_and_right_sort_outwards_from_the_match(indexed, make_document):
    texts = ["b a x c a", "a b x a c", "a a x a b"]
    corpus = indexed([make_document(text, [" ".join(f"{w}/{w}/Nc" for w in text.split())]) for text in texts])
    assert list(corpus.concordance("x", sort="left")["left"]) == ["a a", "b a", "a b"]
    assert list(corpus.concordance("x", sort="right")["right"]) == ["a b", "a c", "c a"]


def test_the_passage_stays_in_its_text(corpus):
    assert corpus.passage(33, sentences=0) == "L’homme ne vint point en ville."
    assert corpus.passage(33, sentences=9).splitlines() == [
        "Le Roy eſtoit en la forest.",
        "[Ce roy est feint.]",
        "L’homme ne vint point en ville. in silva",
    ]
    with pytest.raises(PrestoError, match="positions in this index"):
        corpus.passage(len(corpus))


@pytest.mark.parametrize(
    ("where", "years"),
    [
        ("century=16", [1540]),
        ("year = 1500-1600", [1540]),
        ("Year=1690..1700", [1690]),
        ("year>=1690", [1690]),
        ("century=16|17", [1540, 1690]),
        ("title~celimene", [1690]),
        ('author="madame de v."', [1690]),
        (["lieu!=lyon", "year<2000"], [1690]),
        ("author=madame", []),
    ],
)
def test_filters(corpus, where, years):
    assert list(corpus.concordance("ville", where=where)["year"]) == years


@pytest.mark.parametrize(("where", "cause"), [("1650", "not a filter"), ("year<XVII", "not a year")])
def test_a_wrong_filter_is_explained(corpus, where, cause):
    with pytest.raises(PrestoError, match=cause):
        corpus.count("roi", where=where)
