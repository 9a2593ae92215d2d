import random

import pytest

from presto.document import CORRECTED
from presto.errors import InputError
from presto.gold import applying, journal
from presto.gold.anchors import AnchoredText
from presto.gold.open_journal import Edit, OpenJournal, StaleEditError
from presto.gold.reviews import Reviews


def words(text):
    return [(form, form, "Nc") for form in text.split()]


def said(lemma, pos):
    return {"lemma": lemma, "pos": pos}


@pytest.fixture
def apply(pipeline):
    return lambda doc, folder: (
        applying.corrected(doc, [Reviews(folder).journals("essai")], pipeline, None, None).unapplied
    )


class ByToken(OpenJournal):
    def edit(self, edits):
        return super().edit([each._replace(place=self.division.span(each.place)) for each in edits])


@pytest.fixture
def opened(tmp_path):
    def open_journal(doc, annotator="anne"):
        path = tmp_path / "texts" / "essai" / f"{annotator}.jsonl"
        return ByToken(path, AnchoredText(doc.forms, doc.sentences), doc.tagset, None)

    return open_journal


def corrected(doc):
    return {token: doc[token][1:3] for token in range(len(doc)) if doc.flags[token] & CORRECTED}


@pytest.mark.parametrize("seed", range(25))
def test_after_any_edit_a_correction_is_on_its_token_or_reported(sentences, tagged, opened, apply, tmp_path, seed):
    chance, numbers = random.Random(seed), iter(range(10**4))
    marked = [[(form, str(next(numbers)), pos) for form, _, pos in rows] for rows in sentences]
    doc = tagged(marked)
    opened(doc).edit([Edit(token, None, said(f"was {token}", "Np")) for token in range(len(doc))])
    touched = chance.sample(range(len(marked)), 6)
    for at in touched[:2]:
        marked[at] = []
    for at in touched[2:4]:
        marked[at] = words("une phrase toute neuve .") + marked[at]
    marked[touched[4]][2] = ("autre", "new", "Nc")
    marked.append(marked.pop(touched[5]))
    before, after = tagged(marked), tagged(marked)

    unapplied = apply(after, tmp_path)
    placed = corrected(after)
    assert all(lemma == f"was {before[token].lemma}" for token, (lemma, _) in placed.items())
    assert len(placed) + len(unapplied) == len(doc)
    assert len(placed) > 0.93 * sum(row.lemma.isdigit() for row in before)


def test_twins_are_told_apart_and_never_taken_for_each_other(sentences, tagged, opened, apply, tmp_path):
    refrain = sentences[:6]
    doc = tagged([*refrain, *sentences[6:9], *refrain])
    token = len(doc) - 30
    opened(doc).edit([Edit(token, None, said("x", "Np"))])
    longer = tagged([words("Un titre"), *refrain, *sentences[6:12], *refrain])
    assert apply(longer, tmp_path) == []
    assert list(corrected(longer)) == [len(longer) - 30]
    shorter = tagged([*refrain, *sentences[6:9]])
    assert len(apply(shorter, tmp_path)) == 1
    assert corrected(shorter) == {}


def test_a_cut_sentence_does_not_pass_its_correction_to_the_one_before(sentences, tagged, opened, apply, tmp_path):
    kept, cut = words("Il ouvre bien la porte ."), words("Il ferme bien la porte .")
    opened(tagged([kept, cut, *sentences])).edit([Edit(10, None, said("x", "Np"))])
    doc = tagged([kept, *sentences])
    (unapplied,) = apply(doc, tmp_path)
    assert "anne.jsonl:2: x Np for “. Il ferme bien la [porte]" in str(unapplied)
    assert corrected(doc) == {}


def test_reviewers_are_merged_and_the_adjudicator_has_the_last_word(sentences, tagged, opened, apply, tmp_path):
    doc = tagged(sentences)
    opened(doc).edit([Edit(token, None, said("a", "Np")) for token in (1, 2, 3, 4)])
    opened(doc).edit([Edit(4, said("a", "Np"), None)])
    opened(doc, "luc").edit([Edit(token, None, said("b", "Np")) for token in (2, 3)])
    opened(doc, "decisions").edit([Edit(3, None, said("c", "Xe"))])
    (waiting,) = apply(doc, tmp_path)
    assert corrected(doc) == {1: ("a", "Np"), 3: ("c", "Xe")}
    assert (waiting.correction.anchor.position, waiting.cause) == (2, "it waits for the adjudicator")


def test_another_tagset_gets_the_equivalent_tag_or_a_report(sentences, tagged, opened, apply, tmp_path):
    opened(tagged(sentences)).edit([Edit(0, None, said("être", "Vuc")), Edit(1, None, said("il", "Pp"))])
    doc = tagged(sentences, tagset="cattex")
    (unapplied,) = apply(doc, tmp_path)
    assert corrected(doc) == {0: ("être", "VERcjg")}
    assert "no single equivalent" in unapplied.cause


def test_an_edit_from_a_page_that_is_out_of_date_is_refused(sentences, tagged, opened):
    one, other = opened(tagged(sentences)), opened(tagged(sentences))
    one.edit([Edit(1, None, said("a", "Np"))])
    with pytest.raises(StaleEditError):
        other.edit([Edit(0, None, said("b", "Np")), Edit(1, None, said("b", "Np"))])
    other.edit([Edit(2, None, said("b", "Np"))])
    one.refresh()
    assert one.answers == {one.division.span(1): said("a", "Np"), one.division.span(2): said("b", "Np")}


@pytest.mark.parametrize(("cut", "kept"), [(1, [1, 2, 3]), (40, [1, 3])])
def test_a_line_cut_short_spoils_nothing_else(sentences, tagged, opened, cut, kept):
    book = opened(tagged(sentences))
    for token in (1, 2):
        book.edit([Edit(token, None, said("é", "Np"))])
    book.path.write_bytes(book.path.read_bytes()[:-cut])
    book.edit([Edit(3, None, said("é", "Np"))])
    assert [each.anchor.position for each in journal.read(book.path).corrections] == kept


@pytest.mark.parametrize(("old", "new", "line"), [('"version": 2', '"version": 3', 1), ('"left"', '"lft"', 2)])
def test_a_damaged_or_newer_journal_is_refused(sentences, tagged, opened, old, new, line):
    book = opened(tagged(sentences))
    book.edit([Edit(1, None, said("a", "Np"))])
    book.path.write_text(book.path.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(InputError, match=f"anne.jsonl:{line}: "):
        journal.read(book.path)


def test_a_lost_correction_is_dismissed_but_stays_in_the_file(sentences, tagged, opened):
    opened(tagged(sentences)).edit([Edit(1, None, said("rare", "Np"))])
    book = opened(tagged(sentences[5:]))
    book.refresh()
    book.dismiss(*book.unapplied[0].correction.anchor[:2])
    assert book.unapplied == []
    assert "rare" in book.path.read_text("utf-8")
