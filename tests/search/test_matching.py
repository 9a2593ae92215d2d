"""Queries against a naive scan, which knows nothing of the parser: each is drawn with its meaning."""

import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from presto.document import FOREIGN, NOTE
from presto.errors import PrestoError
from presto.search import gaps, index, matching, open_corpus, starts
from presto.search.subcorpus import select


def bare(text):
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


def comparison(attribute, pattern, flags, negated):
    change = bare if "d" in flags else str
    compiled = re.compile(change(pattern), re.IGNORECASE if "c" in flags else 0)
    text = f'{attribute}{"!" * negated}="{pattern}"{flags}'
    return text, lambda token: bool(compiled.fullmatch(change(token[attribute]))) != negated


PATTERNS = [
    "a",
    "b",
    "à",
    "é",
    "e",
    "a.*",
    "ab?",
    ".a",
    "a|b",
    "[^a]+",
    r"\w",
    "b*a",
    "(?i)a",
    "ab{0,1}",
    "z",
]
FLAGS = st.sampled_from(["", "", "%c", "%d", "%cd"])
conditions = st.recursive(
    st.builds(comparison, st.sampled_from(["form", "lemma"]), st.sampled_from(PATTERNS), FLAGS, st.booleans())
    | st.builds(comparison, st.just("pos"), st.sampled_from(["S", "N.", "[DA]."]), FLAGS, st.booleans()),
    lambda inner: (
        st.builds(lambda a: (f"!({a[0]})", lambda token: not a[1](token)), inner)
        | st.builds(lambda a, b: (f"({a[0]} & {b[0]})", lambda token: a[1](token) and b[1](token)), inner, inner)
        | st.builds(lambda a, b: (f"({a[0]} | {b[0]})", lambda token: a[1](token) or b[1](token)), inner, inner)
    ),
    max_leaves=3,
)


# A pattern's meaning takes the tokens and a set of places, and gives the places where it can end.
def one(condition):
    text, holds = condition
    return f"[{text}]", lambda tokens, at: {i + 1 for i in at if i < len(tokens) and holds(tokens[i])}


def series(a, b):
    return f"{a[0]} {b[0]}", lambda tokens, at: b[1](tokens, a[1](tokens, at))


def choice(a, b):
    return f"({a[0]} | {b[0]})", lambda tokens, at: a[1](tokens, at) | b[1](tokens, at)


def repeat(a, counts):
    sign, least, most = counts

    def ends(tokens, at):
        for _ in range(least):
            at = a[1](tokens, at)
        found = set(at)
        for _ in range((most or len(tokens) + least) - least):
            at = a[1](tokens, at) - found
            if not at:
                break
            found |= at
        return found

    return f"({a[0]}){sign}", ends


COUNTS = [("?", 0, 1), ("*", 0, None), ("+", 1, None), ("{2}", 2, 2), ("{,3}", 0, 3), ("{2,}", 2, None)]
patterns = st.recursive(
    st.builds(one, conditions | st.just(("", lambda token: True))),
    lambda inner: (
        st.builds(series, inner, inner)
        | st.builds(repeat, inner, st.sampled_from([*COUNTS, ("{1,3}", 1, 3), ("{9,10}", 9, 10)]))
        | st.builds(choice, inner, inner)
    ),
    max_leaves=5,
)


def scan(tokens, ends_of, longest, opens, closes, within, left_out, century):
    def edge(at):
        return at in (0, len(tokens)) or tokens[at - 1]["sentence"] != tokens[at]["sentence"]

    def stretch(token):
        return token["sentence" if within or (opens and closes) else "text"], token["flags"] & NOTE

    found = []
    for start, first in enumerate(tokens):
        if (opens and not edge(start)) or century not in (None, first["century"]):
            continue
        end = start
        while end < len(tokens) and stretch(tokens[end]) == stretch(first):
            if tokens[end]["flags"] & left_out:
                break
            end += 1
        ends = [start + n for n in ends_of(tokens[start:end], {0}) if not closes or edge(start + n)]
        if ends and longest and all(max(ends) > end for _, end in found):
            found.append((start, max(ends)))
        if ends and not longest and all(min(ends) != end for _, end in found):
            found.append((start, min(ends)))
    return found


SELDOM = st.sampled_from([False, False, False, True])


@settings(max_examples=500)
@given(
    st.lists(patterns, min_size=1, max_size=3),
    SELDOM,
    SELDOM,
    SELDOM,
    st.booleans(),
    st.sampled_from([0, 0, NOTE, FOREIGN, NOTE | FOREIGN]),
    st.sampled_from([None, None, 17]),
)
def test_matches_equal_a_naive_scan(shuffled, items, longest, opens, closes, within, left_out, century):
    (corpus, tokens), (text, ends_of) = shuffled, items[0]
    for item in items[1:]:
        text, ends_of = series((text, ends_of), item)
    query = "(?longest) " * longest + "<s> " * opens + text + " </s>" * closes + " within s" * within
    where = [f"century={century}"] if century else []
    scope = select(corpus.index, where, notes=not left_out & NOTE, foreign=not left_out & FOREIGN)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(starts, "_CHUNK", 37)  # so that this small corpus takes the paths of a large one
        patch.setattr(gaps, "_MOST_NAMED", 1)
        patch.setattr(index, "_LONG_LIST", 30)
        if ends_of([], {0}):
            with pytest.raises(PrestoError, match="optional"):
                matching.find(scope, query)
        else:
            found = list(zip(*matching.find(scope, query)[:2], strict=True))
            assert found == scan(tokens, ends_of, longest, opens, closes, within, left_out, century)


@pytest.mark.parametrize(
    ("query", "matches"),
    [
        ("roi", ["Roy", "roy", "roi", "roi"]),
        ("ROY", ["Roy", "roy", "roi", "roi"]),
        ("estoit", ["eſtoit", "était"]),
        ("fore\u0302t", ["forest", "forêt"]),
        ("foret", []),
        ('"roy"', ["roy"]),
        ('"roy"%c', ["Roy", "roy"]),
        ("'foret'%d;", ["forêt"]),
        ('[word="estoit" %d]', ["eſtoit"]),
        ('[frlemma="roi" & form=".*s" | pos="Ag"]', ["belle", "rois"]),
        ("l'homme", ["L’homme"]),
        ("dit-il", ["dit-il"]),
        ("aujourd’hui", ["Aujourd'hui"]),
        ('[lemma="dans"] [pos="D.*"]', ["dans la", "dans la"]),
        ("ne []{0,3} point within s", ["ne vint point"]),
        ('la [pos="Ag"]? forêt', ["la forest", "la belle forêt"]),
        ('[pos="Ag"]* forêt', ["forest", "belle forêt"]),
        (r'".*(.)\1e"', ["homme", "ville", "belle", "ville"]),
        (r'"\wtait"', ["était"]),
        ('"=1+1"%l', ["=1+1"]),
        (r'[lemma="\"\\"%l]', ["src=x>"]),
        (r'[lemma="""\\"]', ["src=x>"]),
        ("la belle forêt | belle", ["la belle forêt", "belle"]),
        ("(?longest) la belle forêt | belle", ["la belle forêt"]),
        ("[]{999999} roi", []),
    ],
)
def test_what_a_query_finds(corpus, query, matches):
    assert list(corpus.concordance(query)["match"]) == matches


@pytest.mark.parametrize(
    ("query", "place", "cause"),
    [
        ("", 1, "the query ends"),
        ('[lemma="roi"', 13, "closing ]"),
        ('[lemme="roi"]', 2, "lemme is not an attribute"),
        ("[lemma=roi]", 8, "a value in quotes"),
        ('[lemma="roi]', 8, "never closed"),
        ("[lemma=“roi”]", 8, "straight quotes"),
        ('[lemma="ro(i"]', 13, "wrong regular expression"),
        ('"?"', 2, "add %l"),
        ('"a{99999999999}"', 2, "too large"),
        ('"roi"%x', 6, "the flags are"),
        ("roi*", 4, "a bare word is literal"),
        ("[]{3,1}", 3, "greater"),
        ("[]{a}", 3, "a repetition such as"),
        ("[]*", 1, "optional"),
        ("roi within div", 12, "the structures are"),
        ('[lemma="roi & pos="Nc"]', 12, "closing quote"),
        ("(roi", 5, "closing )"),
        ("(" * 30 + "roi", 22, "nesting"),
    ],
)
def test_a_wrong_query_gets_the_place_and_the_cause(corpus, query, place, cause):
    with pytest.raises(PrestoError, match=f"character {place}: .*{re.escape(cause)}"):
        corpus.count(query)


@given(st.text(alphabet="[]()\"'|&!=%{},*?+\\ <>/s:;1ac", max_size=12))
def test_any_text_is_a_query_or_is_explained(corpus, query):
    try:
        assert 0 <= corpus.count(query) <= len(corpus)
    except PrestoError as error:
        assert "character" in str(error)


@pytest.mark.parametrize("query", [r'"(a|aa)+\1b"', '[] []{0,999999} "z"'])
def test_a_runaway_query_is_stopped(indexed, make_document, query):
    endless = make_document("long.xml", [f"{'a' * 200}/a/Nc " + "b/b/Nc " * 100_000 + "z/z/Nc"])
    with pytest.raises(PrestoError, match="was stopped"):
        open_corpus(indexed([endless]).index.path, timeout=0.1).count(query)


def test_a_stray_analysis_does_not_hide_the_other_spellings(indexed, make_document):
    tokens = "roy/roi/Nc/roi roy/roi/Nc/roi Roy/Roy/Np/Roy roi/roi/Nc"
    corpus = indexed([make_document("a.xml", [tokens, "lhomme/homme/Nc/l'homme l'/le/Da homme/homme/Nc"])])
    for word in ("roy", "roi"):
        assert list(corpus.concordance(word)["match"]) == ["roy", "roy", "Roy", "roi"]
    assert list(corpus.concordance("l'homme")["match"]) == ["lhomme", "l'homme"]
