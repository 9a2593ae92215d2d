import random
from itertools import permutations

import pytest

from presto.errors import InputError
from presto.gold.merge import Merge
from presto.gold.polling import poll_sheets
from presto.gold.returned import read_sheet

WITH_IDS = ("form", "lemma", "pos", "token_reference")


@pytest.fixture
def rows(sentences):
    """Each row's lemma is its number, which shows any vote that lands on another token."""
    return [(form, str(at), pos) for at, (form, _, pos) in enumerate(row for rows in sentences for row in rows)]


def merged(*paths):
    return Merge(poll_sheets(list(map(read_sheet, paths)), check=False))


def votes_of(merge, annotator):
    given = [merge.votes["lemma"].answers(token)[merge.annotators.index(annotator)] for token in range(len(merge))]
    assert all(vote in ("", str(token)) for token, vote in enumerate(given))
    return [token for token, vote in enumerate(given) if not vote]


def split(rows, at):
    form, _, *rest = rows[at]
    return [*rows[:at], (form[:1], "x", *rest), (form[1:], "y", "Nc"), *rows[at + 1 :]]


def joined(rows, at):
    return [*rows[:at], (f"{rows[at][0]} {rows[at + 1][0]}", "z", *rows[at][2:]), *rows[at + 2 :]]


@pytest.mark.parametrize("ids", [False, True])
def test_each_sheet_damaged_in_its_own_way_in_any_order(sheet, rows, ids):
    header = WITH_IDS[: 3 + ids]
    rows = [(*row, f"w{at}")[: 3 + ids] for at, row in enumerate(rows)]
    long = next(at for at, row in enumerate(rows) if at > 30 and row[0] == "maison")
    paths = [
        sheet("a", split(rows, long), header),
        sheet("b", joined(rows, 100), header),
        sheet("c", rows[:200] + rows[320:], header),
    ]
    for order in permutations(paths):
        merge = merged(*order)
        assert merge.forms.tolist() == [row[0] for row in rows]
        assert merge.column("lemma").tolist() == [row[1] for row in rows]
        assert (votes_of(merge, "a"), votes_of(merge, "b")) == ([long], [100, 101])
        assert votes_of(merge, "c") == list(range(200, 320))
        found = {(problem.kind, problem.line) for problem in merge.problems}
        assert found == {("rows split", long + 2), ("rows joined", 102), ("rows deleted", 202)}


def test_a_row_that_one_of_two_deleted_stays_as_a_conflict(sheet, rows):
    merge = merged(sheet("a", rows[:50] + rows[51:]), sheet("b", rows[:90] + rows[91:]))
    assert len(merge) == len(rows)
    assert merge.conflicts().tolist() == [50, 90]


def test_an_added_row_and_a_spoilt_form_are_reported(sheet, rows):
    damaged = [*rows[:9], ("#NAME?", *rows[9][1:]), *rows[10:40], ("note", "x", "Nc"), *rows[40:]]
    merge = merged(sheet("a", damaged), sheet("b", rows), sheet("c", rows))
    assert votes_of(merge, "a") == []
    assert [(each.kind, each.line) for each in merge.problems] == [("form changed", 11), ("rows added", 42)]


@pytest.mark.parametrize("pattern", ["t0123456789.abcdef0123.{}", "presto-{}", "w{}"])
def test_sorted_sheets_are_put_back_by_their_ids(sheet, rows, pattern):
    rows = [(*row, pattern.format(at + 1)) for at, row in enumerate(rows)]
    merge = merged(sheet("a", sorted(rows)[5:], WITH_IDS), sheet("b", rows, WITH_IDS))
    assert merge.forms.tolist() == [row[0] for row in rows]
    assert len(votes_of(merge, "a")) == 5


def test_rows_numbered_afresh_are_aligned_by_form(sheet, rows):
    def numbered(rows):
        return [(*row, str(at)) for at, row in enumerate(rows)]

    paths = [sheet(name, numbered(each), WITH_IDS) for name, each in [("a", rows[:50] + rows[51:]), ("b", rows)]]
    assert votes_of(merged(*paths), "a") == [50]


@pytest.mark.parametrize("damage", [sorted, lambda rows: sorted(rows)[3:], lambda rows: [("x", "x", "Nc")] * 80])
def test_sorted_without_ids_or_another_text_is_refused_with_the_row(sheet, rows, damage):
    with pytest.raises(InputError, match=r"bad\.tsv:\d+: "):
        merged(sheet("bad", damage(rows)), sheet("good", rows), sheet("fine", rows))


@pytest.mark.parametrize("seed", range(20))
def test_no_vote_goes_to_a_token_with_another_form(sheet, rows, seed):
    chance, damaged = random.Random(seed), list(rows)
    for _ in range(6):
        at = chance.randrange(len(damaged) - 30)
        damaged = chance.choice([joined(damaged, at), damaged[:at] + damaged[at + chance.randint(1, 25) :]])
    merge = merged(sheet("a", damaged), sheet("b", rows), sheet("c", rows))
    votes = [merge.votes["lemma"].answers(token)[0] for token in range(len(rows))]
    placed = [(token, int(vote)) for token, vote in enumerate(votes) if vote.isdigit()]
    assert all(rows[token][0] == rows[vote][0] for token, vote in placed)
    assert sum(token == vote for token, vote in placed) > 0.95 * len(damaged)


def test_a_sheet_cannot_vote_twice(sheet, rows):
    with pytest.raises(InputError, match="twice"):
        merged(*[sheet("a", rows)] * 2)
