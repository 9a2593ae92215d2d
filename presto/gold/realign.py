"""Brings a sheet that someone has sorted, split, joined or shortened back onto the tokens that were handed out."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from presto.columns import Array, Column
from presto.errors import InputError
from presto.formats.token_table import TokenTable
from presto.gold.alignment import Change, changes
from presto.gold.anchors import spelling
from presto.gold.checks import Problem
from presto.gold.returned import sort_rows

# A sheet is taken for another text if more of its rows match no token than this share, and than this number.
MAX_STRAY_SHARE, _FEW_STRAYS = 0.2, 3
# Its identifiers are believed if this share of them has the right form, or stands next to one that has.
_TRUE_ID_SHARE = 0.995
_LONGEST_EXCERPT = 12  # rows

ADDED, DELETED, REPLACED = "rows added", "rows deleted", "rows replaced"
SPLIT, JOINED, RESPELT = "rows split", "rows joined", "form changed"


class Realigned(NamedTuple):
    tokens: Array  # those of the reference that the sheet answers
    rows: TokenTable  # its rows for them
    problems: list[Problem]


def shared_codes(columns: list[Column]) -> list[Array]:
    """The columns over one vocabulary."""
    codes = Column.concat(columns).codes.astype(np.int64)
    return np.split(codes, np.cumsum([len(column) for column in columns[:-1]]))


def spelt_forms(sheet: TokenTable) -> Column:
    forms = sheet.columns["form"]
    return Column.of(map(spelling, forms.values)).take(forms.codes)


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
        raise _refusal(reference, sheet, row, row, "its rows are in another order than")
    return sheet, list(changes(ours, theirs))


def _refusal(reference: TokenTable, sheet: TokenTable, token: int, row: int, what: str) -> InputError:
    expected = repr(reference.columns["form"][token]) if token < len(reference) else "nothing"
    cause = f"{what} those of {reference.path.name}: {sheet.columns['form'][row]!r} stands here for {expected}"
    return InputError(sheet.path, f"{cause}. Undo any sorting, or keep the id column", sheet.line(row))


def realign(reference: TokenTable, sheet: TokenTable) -> Realigned:
    sheet, found = compare(reference, sheet)
    tokens, rows = np.ones(len(reference), bool), np.ones(len(sheet), bool)
    problems, strays = [], Counter[Change]()
    for change in found:
        was, now = reference.forms(change.start, change.end), sheet.forms(change.first, change.last)
        kind = _kind(was, now)
        if kind != RESPELT:
            tokens[change.start : change.end] = rows[change.first : change.last] = False
        if kind not in (SPLIT, JOINED):
            strays[change] = len(now)
        problems.append(Problem(str(sheet.path), sheet.line(change.first), kind, _excerpt(now), _excerpt(was)))
    if strays.total() > max(MAX_STRAY_SHARE * len(sheet), min(_FEW_STRAYS, len(sheet) / 2)):
        first = next(change for change, size in strays.items() if size)
        raise _refusal(reference, sheet, first.start, first.first, f"{strays.total()} of its rows do not match")
    return Realigned(np.flatnonzero(tokens), sheet.take(np.flatnonzero(rows)), problems)


def _kind(was: list[str], now: list[str]) -> str:
    if not was or not now:
        return ADDED if now else DELETED
    if len(was) == len(now) == 1:
        return RESPELT
    if re.sub(r"[\W_]", "", "".join(was)) == re.sub(r"[\W_]", "", "".join(now)):
        return SPLIT if len(now) >= len(was) else JOINED
    return REPLACED


def _excerpt(forms: list[str]) -> str:
    return " ".join(forms if len(forms) <= _LONGEST_EXCERPT else [*forms[:6], f"… ({len(forms)} rows) …", *forms[-3:]])
