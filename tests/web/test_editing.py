"""The review page's requests, without a browser. The texts are our own pastiches."""

import io
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from presto import formats
from presto.formats import tei
from presto.gold import applying
from presto.gold.reviews import Reviews
from presto.web.site import Site

PIECES = ["quil", "a", " ", " ", ". ", "Il", "&amp;", "<lb/>", "-<lb/>", "<hi>uec</hi>", "<hi>a </hi>", "<w>par ce</w>"]
PIECES += ["<note>Une note.</note>", "</p><p>", "<fw>3</fw>", "<name>Ian</name>", "e\u0301te\u0301 ", "M. DC. XX."]
STEPS = st.tuples(
    st.sampled_from(["edit", "accept", "split", "join", "sentence", "undo", "undo"]),
    st.integers(0, 30),
    st.integers(0, 5),
)


def canonical(xml):
    return etree.tostring(etree.fromstring(xml.encode()), method="c14n")


@settings(max_examples=60)
@given(st.lists(st.sampled_from(PIECES), min_size=4, max_size=12), st.lists(STEPS, min_size=5, max_size=12))
def test_after_any_edits_the_tagged_text_is_as_the_page_showed_and_strips_to_its_source(
    pipeline, desk, tmp_path_factory, pieces, steps
):
    folder = tmp_path_factory.mktemp("edits")
    (path := folder / "a.xml").write_text(source := f"<TEI><text><p>Le roy {''.join(pieces)}</p></text></TEI>", "utf-8")
    site = Site({"a": path}, annotations=folder, pipeline=lambda: pipeline)
    anne, done = desk(site, "a"), []
    for action, number, offset in steps:
        tokens = anne.page()["tokens"]
        token = tokens[at := number % len(tokens)]
        if action == "undo":
            edits = [
                {"place": each["place"], "was": each["now"], "now": each["was"]} for each in done[-1:] and done.pop()
            ]
            assert anne.send(*edits).status_code == 200
            continue
        if action in ("edit", "accept"):
            answer = anne.type(at, **({"lemma": f"mot{number}", "pos": "Nc"} if action == "edit" else {}))
        elif action == "split":
            answer = anne.divide(at, offset % (token["span"][1] - token["span"][0]), "token")
        else:
            answer = anne.divide(at, 0, "nothing" if action == "join" else "token" if token["opens"] else "sentence")
        assert answer.status_code in (200, 400)  # the markup may forbid a boundary
        done += [answer.json["edits"]] if answer.status_code == 200 else []

    shown = anne.page()["tokens"]
    assert desk(site, "a").page()["tokens"] == shown  # from the journal, by another server
    document, unapplied = applying.corrected(
        pipeline.read(path), [Reviews(folder).journals("a")], pipeline, None, False
    )
    formats.write(pipeline.tag(document), "tei", stream := io.BytesIO())
    (folder / "tagged.xml").write_bytes(stream.getvalue())
    assert canonical(tei.strip(folder / "tagged.xml")) == canonical(source)
    assert (unapplied, len(document)) == ([], len(shown))
    assert document.sentences[:-1].tolist() == [at for at, token in enumerate(shown) if token["opens"]]
    for token, row in zip(shown, document, strict=True):
        said = token["answer"] and tuple(token["answer"][name] for name in ("lemma", "pos", "morph"))
        assert said == ((row.lemma, row.pos, row.morph or "_") if row.origin == "corrected" else None)


@pytest.fixture
def site(pipeline, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.xml").write_text("<TEI><text><p>Je su is fort las. Il dort.</p><p>La <w>finde</w> tout.</p></text></TEI>")
    return Site({"a": Path("a.xml")}, pipeline=lambda: pipeline)


def test_new_tokens_are_analysed_at_once_and_take_the_place_of_answers(site, desk):
    anne = desk(site, "a")
    anne.type(1, lemma="savoir")
    anne.divide(2, 0, "nothing")
    page = anne.page()
    assert (page["tokens"][1]["proposed"]["lemma"], page["tokens"][1]["answer"], page["unapplied"]) == (
        "être",
        None,
        [],
    )


@pytest.mark.parametrize(
    ("token", "offset", "level"), [(9, 0, "token"), (9, 0, "nothing"), (10, 3, "token"), (10, 0, "nothing")]
)
def test_what_the_markup_forbids_is_refused_at_once(site, desk, token, offset, level):
    refused = desk(site, "a").divide(token, offset, level)
    assert (refused.status_code, "own tokens stay" in refused.json["error"]) == (400, True)


def test_to_accept_a_token_is_to_vote_against_joining_it(site, desk, cli):
    desk(site, "a").divide(2, 0, "nothing")
    desk(site, "a", "luc").type(1)
    cli("merge", "annotations/texts/a", "-o", "out")
    assert "\tsuis\tsu is\t" in Path("out/conflicts.tsv").read_text("utf-8")


def test_a_join_does_not_take_in_a_word_that_has_been_changed_since(site, desk, cli):
    anne = desk(site, "a")
    anne.divide(2, 0, "nothing")
    anne.type(1, lemma="suivre")
    Path("a.xml").write_text(Path("a.xml").read_text().replace("su is", "su ave"))
    assert "suivre" in cli("gold", "correct", "a.xml", "-o", "out").stderr
    assert "suivre" not in Path("out/a.xml").read_text()


def test_a_correction_of_the_first_release_is_shown_with_what_follows_from_it(site, desk):
    anne = desk(site, "a")
    anne.send({"place": anne.page()["tokens"][4]["span"], "was": None, "now": {"lemma": "le", "pos": "Rg"}})
    assert anne.page()["tokens"][4]["answer"]["morph"] == "_"
    assert anne.type(4, lemma="las").status_code == 200


def test_nothing_is_saved_without_a_name(site, desk):
    assert "cannot name an annotator" in desk(site, "a", "").page()["error"]
