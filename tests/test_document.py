from dataclasses import FrozenInstanceError, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from presto.analyses import Given
from presto.columns import Column
from presto.document import GLUED, Document, Metadata, Text
from presto.errors import PrestoError
from presto.fields import NO_LINK, ROOT, Analysis

FORMS = ["Va", "au", "pré", ".", "Parle", "duquel", "tu", "veux", "Oui"]
HEADS = [ROOT, 3, 3, 0, 0, ROOT, 7, 9, 9, 5, ROOT]  # au and duquel are two words each
RELATIONS = "root case det obl punct root case obl nsubj ccomp root"


def document():
    rows = [Analysis(form, form.lower(), "X") for form in FORMS]
    made = replace(
        Document.from_analyses([rows[:4], rows[4:8], rows[8:]], "ud", "a.conllu"),
        texts=[Text(0, Metadata(year=1550)), Text(8, Metadata(year=1650))],
        words=np.array([0, 1, 3, 4, 5, 6, 8, 9, 10, 11]),
        own_ids={at: f"w{at}" for at in range(len(FORMS))},
        rows=np.arange(len(FORMS)) + 2,
    )
    made.fill("head", np.array(HEADS, np.int32))
    made.fill("relation", Column.of(RELATIONS.split()))
    made.fill("page", Column.of("111122223"))
    made.fill("confidence", np.linspace(0, 1, len(FORMS), dtype=np.float32))
    made.mark(GLUED, [2])
    made.give({5: Given("editor", {"lemma": "de_lequel"})})
    return made


def cells(doc):
    return doc.to_frame().astype(str).to_dict("records")


def test_a_contraction_s_link_is_the_one_that_leaves_it():
    doc = document()
    assert doc.column("head").tolist() == ["", "w2", "w0", "w0", "", "w7", "w7", "w4", ""]
    assert doc.column("relation")[5] == "case+obl"


@given(st.sets(st.integers(0, len(FORMS) - 1)))
def test_what_is_taken_keeps_every_field_but_links_to_what_is_not(chosen):
    doc, tokens = document(), sorted(chosen)
    part, kept = doc.take(np.array(tokens, int)), {f"w{token}" for token in tokens}
    expected = [row | {"head": row["head"] * (row["head"] in kept)} for row in map(cells(doc).__getitem__, tokens)]
    for name in ("text", "sentence"):
        numbers = list(dict.fromkeys(row[name] for row in expected))
        expected = [row | {name: str(numbers.index(row[name]) + 1)} for row in expected]
    assert cells(part) == expected
    assert (part.rows.tolist(), list(part.given)) == (
        [token + 2 for token in tokens],
        [tokens.index(5)] if 5 in chosen else [],
    )


@pytest.mark.parametrize("own_tables", [False, True])
def test_pieces_make_the_whole_again(own_tables):
    doc = document()
    pieces = [doc.take(slice(*bounds)) for bounds in [(0, 4), (4, 8), (8, 9)]]
    whole = Document.concat([piece.with_each(lambda row: row) for piece in pieces] if own_tables else pieces)
    assert cells(whole) == cells(doc)
    assert (whole.array("head").tolist(), whole.texts, whole.given) == (HEADS, doc.texts, doc.given)


def test_a_field_that_one_document_lacks_is_empty_there():
    whole = Document.concat([Document.from_analyses([[Analysis("Or", "or", "X")]], "ud"), document()])
    assert whole.array("head").tolist()[:3] == [NO_LINK, ROOT, 4]
    assert (whole.column("page").tolist()[:2], whole.confidence, len(whole.texts)) == (["", "1"], None, 3)


def test_only_its_methods_change_a_document_and_never_its_copies():
    doc = document()
    copy = replace(doc)
    with pytest.raises(FrozenInstanceError):
        doc.tagset = "presto"
    for array in (doc.flags, doc.analysis, doc.confidence, doc.forms.codes):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1
    with pytest.raises(ValueError, match="relation"):
        doc.fill("relation", Column.of(FORMS))  # one for each word is needed
    doc.mark(GLUED, [0])
    doc.fill("page", None)
    assert cells(copy) == cells(document()) != cells(doc)


def test_take_and_concat_refuse_what_would_break_a_document(pipeline):
    doc = pipeline.tag_text("Le roy dort. Il rêve.")
    for tokens in ([1, 4], doc.column("pos").where({"Nc", "Pp"}.__contains__)):
        assert doc.take(tokens).to_frame()[["form", "sentence"]].values.tolist() == [["roy", 1], ["Il", 2]]
    assert len(doc.take([])) == 0
    with pytest.raises(PrestoError, match="must rise"):
        doc.take([4, 1])
    for documents in ([], [doc, pipeline.giving("ud").tag_text("Il dort.")]):
        with pytest.raises(PrestoError, match="in the same tagset"):
            Document.concat(documents)
