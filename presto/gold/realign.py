"""Brings a sheet that someone has sorted, split, joined or shortened back onto the tokens that were handed out."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from presto.columns import Array, Column
from presto.errors import InputError
from presto.formats.token_table import TokenTable
from presto.gold.alignment import Change, changes
from presto.gold.anchors import spelling, spelt
from presto.gold.checks import Problem
from presto.gold.letters import Letters, cuts
from presto.gold.returned import sort_rows
from presto.translation import gettext

# A sheet is taken for another text if more of its rows match no token than this share, and than this number.
MAX_STRAY_SHARE, _FEW_STRAYS = 0.2, 3
# Its identifiers are believed if this share of them has the right form, or stands next to one that has.
_TRUE_ID_SHARE = 0.995
_LONGEST_EXCERPT = 12  # rows

ADDED, DELETED, REPLACED = "rows added", "rows deleted", "rows replaced"
SPLIT, JOINED, RESPELT = "rows split", "rows joined", "form changed"


class Realigned(NamedTuple):
    rows: TokenTable  # those that stand for letters of the reference
    spans: Array  # for each of them, as are the next two
    forms: Column
    opens: Array  # whether it starts a sentence
    problems: list[Problem]
    redivided: list[tuple[Problem, Array]]  # rows that were split or joined, with their spans


def shared_codes(columns: list[Column]) -> list[Array]:
    """The columns over one vocabulary."""
    codes = Column.concat(columns).codes.astype(np.int64)
    return np.split(codes, np.cumsum([len(column) for column in columns[:-1]]))


def spelt_forms(sheet: TokenTable) -> Column:
    return spelt(sheet.columns["form"])


def _tokens_by_id(reference: TokenTable, our_ids: Array, their_ids: Array) -> Array:
    """For each row of a sheet, the token that has its identifier; -1 if none has."""
    tokens = np.full(max(our_ids.max(), their_ids.max()) + 1, -1)
    named = reference.columns["id"].where(bool)
    tokens[our_ids[named]] = np.flatnonzero(named)
    return tokens[their_ids]


def _ids_are_true(tokens: Array, our_forms: Array, their_forms: Array) -> bool:
    """Rows that were numbered afresh after a split have identifiers that no longer go with their forms."""
    same_form = our_forms[tokens[tokens >= 0]] == their_forms[tokens >= 0]
    most_are_known = len(same_form) > max(len(tokens) / 2, 1)
    return most_are_known and bool((same_form[1:] | same_form[:-1]).mean() > _TRUE_ID_SHARE)


def compare(reference: TokenTable, sheet: TokenTable) -> tuple[TokenTable, list[Change]]:
    """The sheet in the reference's order, and where they differ."""
    ours, theirs = shared_codes([spelt_forms(reference), spelt_forms(sheet)])
    if "id" in reference.columns and "id" in sheet.columns:
        our_ids, their_ids = shared_codes([reference.columns["id"], sheet.columns["id"]])
        tokens = _tokens_by_id(reference, our_ids, their_ids)
        if _ids_are_true(tokens, ours, theirs):
            ranks = np.full(len(sheet.columns["id"].values), -1)
            ranks[sheet.columns["id"].codes] = tokens
            if (ordered := sort_rows(sheet, ranks)) is not sheet:
                return compare(reference, ordered)
            return sheet, list(changes(our_ids << 32 | ours, their_ids << 32 | theirs))
    is_shuffled = len(ours) == len(theirs) and (ours != theirs).any() and (np.sort(ours) == np.sort(theirs)).all()
    if is_shuffled:
        row = int(np.argmax(ours != theirs))
        raise _refusal(
            reference,
            sheet,
            row,
            row,
            gettext("its rows are in another order than those of %(name)s", name=reference.path.name),
        )
    return sheet, list(changes(ours, theirs))


def _refusal(reference: TokenTable, sheet: TokenTable, token: int, row: int, what: str) -> InputError:
    expected = repr(reference.columns["form"][token]) if token < len(reference) else gettext("nothing")
    said = {"what": what, "form": sheet.columns["form"][row], "expected": expected}
    cause = gettext("%(what)s: %(form)r stands here for %(expected)s. Undo any sorting, or keep the id column", **said)
    return InputError(sheet.path, cause, sheet.line(row))


def realign(reference: TokenTable, sheet: TokenTable, letters: Letters) -> Realigned:
    """`letters` are the reference's."""
    sheet, found = compare(reference, sheet)
    tokens, rows = np.ones(len(reference), bool), np.ones(len(sheet), bool)
    spans, problems, redivided, strays = np.full((len(sheet), 2), -1), [], [], Counter[Change]()
    for change in found:
        was, now = reference.forms(change.start, change.end), sheet.forms(change.first, change.last)
        start, end = letters.starts[[change.start, change.end]].tolist()
        edges = cuts(letters.text[start:end], [spelling(form) for form in now]) if was and now else []
        kind = _kind(was, now, is_divided=len(set(edges)) == len(now) + 1)
        problem = Problem(str(sheet.path), sheet.line(change.first), kind, _excerpt(now), _excerpt(was))
        if kind != RESPELT:
            tokens[change.start : change.end] = rows[change.first : change.last] = False
        if kind in (SPLIT, JOINED):
            spans[change.first : change.last] = start + np.array(list(pairwise(edges)))
            redivided.append((problem, spans[change.first : change.last]))
        else:
            strays[change] = len(now)
            problems.append(problem)
    if strays.total() > max(MAX_STRAY_SHARE * len(sheet), min(_FEW_STRAYS, len(sheet) / 2)):
        first = next(change for change, size in strays.items() if size)
        what = gettext(
            "%(count)s of its rows do not match those of %(name)s", count=strays.total(), name=reference.path.name
        )
        raise _refusal(reference, sheet, first.start, first.first, what)
    spans[rows] = letters.starts.take(np.flatnonzero(tokens)[:, None] + [0, 1])
    opens, kept = np.zeros(len(sheet), bool), np.flatnonzero(spans[:, 0] >= 0)
    opens[sheet.sentence_starts()] = True
    return Realigned(sheet.take(kept), spans[kept], spelt_forms(sheet).take(kept), opens[kept], problems, redivided)


def _kind(was: list[str], now: list[str], is_divided: bool) -> str:
    if not was or not now:
        return ADDED if now else DELETED
    if len(was) == len(now) == 1:
        return RESPELT
    return REPLACED if not is_divided else SPLIT if len(now) >= len(was) else JOINED


def _excerpt(forms: list[str]) -> str:
    return " ".join(forms if len(forms) <= _LONGEST_EXCERPT else [*forms[:6], f"… ({len(forms)} rows) …", *forms[-3:]])
