"""Brings sheets that people have sorted, split, joined or shortened back onto one sequence of tokens."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from presto.document import Array, Column
from presto.errors import InputError
from presto.gold.alignment import Change, changes
from presto.gold.anchors import spelling
from presto.gold.checks import Problem
from presto.gold.returned import Sheet, sort_rows

MAX_STRAY_SHARE = 0.2  # of a sheet's rows may match no token before it is taken for another text


def _codes(columns: Sequence[Column], spell: bool = False) -> list[Array]:
    """The columns over one vocabulary."""
    values = [value for column in columns for value in column.values]
    shared = Column.of(map(spelling, values) if spell else values).codes
    starts = np.cumsum([0, *(len(column.values) for column in columns)])
    return [shared[start + column.codes].astype(np.int64) for start, column in zip(starts, columns, strict=False)]


def _compare(reference: Sheet, sheet: Sheet) -> tuple[Sheet, list[Change]]:
    """The sheet in the reference's order, and where they differ."""
    ours, theirs = _codes([reference.columns["form"], sheet.columns["form"]], spell=True)
    if "id" in reference.columns and "id" in sheet.columns:
        our_ids, their_ids = _codes([reference.columns["id"], sheet.columns["id"]])
        places = np.full(max(our_ids.max(), their_ids.max()) + 1, -1)
        named = np.array(list(map(bool, reference.columns["id"].values)))[reference.columns["id"].codes]
        places[our_ids[named]] = np.flatnonzero(named)
        known = places[their_ids] >= 0
        # Rows that were numbered afresh after a split have identifiers that no longer go with their forms.
        kept = ours[places[their_ids[known]]] == theirs[known]
        if len(kept) > max(len(sheet) / 2, 1) and (kept[1:] | kept[:-1]).mean() > 0.995:
            ranks = np.full(len(sheet.columns["id"].values), -1)
            ranks[sheet.columns["id"].codes] = places[their_ids]
            if (ordered := sort_rows(sheet, ranks)) is not sheet:
                return _compare(reference, ordered)
            return sheet, list(changes(our_ids << 32 | ours, their_ids << 32 | theirs))
    if len(ours) == len(theirs) and (ours != theirs).any() and (np.sort(ours) == np.sort(theirs)).all():
        row = int(np.argmax(ours != theirs))
        raise _refusal(reference, sheet, row, row, "its rows are in another order than")
    return sheet, list(changes(ours, theirs))


def _refusal(reference: Sheet, sheet: Sheet, token: int, row: int, what: str) -> InputError:
    expected = repr(reference.columns["form"][token]) if token < len(reference) else "nothing"
    cause = f"{what} those of {reference.path.name}: {sheet.columns['form'][row]!r} stands here for {expected}"
    return InputError(sheet.path, f"{cause}. Undo any sorting, or keep the id column", sheet.line(row))


def _sorted_columns(sheet: Sheet) -> int:
    """In running text, a form, lemma or tag is as likely to come before its neighbour as after."""
    found = 0
    for name in ("form", "lemma", "pos"):
        column = sheet.columns[name]
        runs = column.codes[np.append(0, np.flatnonzero(np.diff(column.codes)) + 1)][:500]
        rising = [a < b for a, b in pairwise(column.values[code].lower() for code in runs.tolist())]
        found += (len(rising) >= 4 and not 0.1 < sum(rising) / len(rising) < 0.9) * (1 + (name == "form"))
    return found


def choose_reference(sheets: Sequence[Sheet]) -> Sheet:
    """The tokens that were handed out, as far as the sheets tell: what most of them have at each place."""
    contents = [forms.tobytes() for forms in _codes([sheet.columns["form"] for sheet in sheets], spell=True)]

    def standing(at: int) -> tuple[int, ...]:
        sheet = sheets[at]
        sizes = np.array(list(map(len, sheet.columns["form"].values)))[sheet.columns["form"].codes]
        return (
            -_sorted_columns(sheet),
            len(sheet.columns),
            contents.count(contents[at]),
            int(sizes.sum()),
            int(sheet.breaks.sum()),
        )

    base = sheets[max(range(len(sheets)), key=standing)]
    proposals: dict[tuple[int, int, tuple[str, ...]], list[tuple[Sheet, Change]]] = {}
    for sheet, found in (_compare(base, sheet) for sheet in sheets if sheet is not base):
        for change in found:
            forms = tuple(map(spelling, sheet.forms(change.first, change.last)))
            proposals.setdefault((change.start, change.end, forms), []).append((sheet, change))
    pieces, done = [], 0
    for (start, end, _), backers in sorted(proposals.items()):
        sheet, change = backers[0]
        if start >= done and _is_original(base, sheet, change, len(backers) / len(sheets)):
            pieces += [base.take(np.arange(done, start)), sheet.take(np.arange(change.first, change.last))]
            done = end
    return _joined([*pieces, base.take(np.arange(done, len(base)))], base) if pieces else base


def _is_original(base: Sheet, sheet: Sheet, change: Change, share: float) -> bool:
    """Whether the sheet's rows, and not the base's, were handed out."""

    def issued(owner: Sheet, start: int, end: int) -> int:
        column = owner.columns.get("id")
        return len({column[row] for row in range(start, end)} - {""}) if column else 0

    # A last word such as "Merci" is no token that the other sheets have lost.
    if base.is_remark(change.start, change.end) and change.first == change.last:
        return True
    if sheet.is_remark(change.first, change.last) and change.start == change.end:
        return False
    ours, theirs = issued(base, change.start, change.end), issued(sheet, change.first, change.last)
    if ours > theirs and "id" in sheet.columns:
        return False
    if theirs > ours and "id" in base.columns:
        return True
    if ours == theirs == 1 and change.last - change.first != change.end - change.start:
        return change.last - change.first == 1  # one of the two split the token
    # People delete rows far more often than they invent them, so only a short stretch can be outvoted.
    if change.first == change.last:
        return share > 0.5 and not ours and change.end - change.start <= 2
    return share > 0.5 or (share == 0.5 and change.start == change.end)


def _joined(pieces: Sequence[Sheet], base: Sheet) -> Sheet:
    def cells(piece: Sheet, name: str) -> list[str]:
        return piece.columns[name].tolist() if name in piece.columns else [""] * len(piece)

    columns = {name: Column.of(cell for piece in pieces for cell in cells(piece, name)) for name in base.columns}
    lines, breaks = (np.concatenate([getattr(piece, name) for piece in pieces]) for name in ("lines", "breaks"))
    return Sheet(base.path, columns, lines, breaks)


def realign(reference: Sheet, sheet: Sheet) -> tuple[Array, Sheet, list[Problem]]:
    """The tokens that the sheet answers, its rows for them, and what was noticed on the way."""
    sheet, found = _compare(reference, sheet)
    tokens, rows = np.ones(len(reference), bool), np.ones(len(sheet), bool)
    problems, strays = [], Counter[Change]()
    for change in found:
        was, now = reference.forms(change.start, change.end), sheet.forms(change.first, change.last)
        kind = _kind(was, now)
        if kind != "form changed":
            tokens[change.start : change.end] = rows[change.first : change.last] = False
        if kind not in ("rows split", "rows joined"):
            strays[change] = len(now)
        problems.append(Problem(str(sheet.path), sheet.line(change.first), kind, _excerpt(now), _excerpt(was)))
    if strays.total() > max(MAX_STRAY_SHARE * len(sheet), min(3, len(sheet) / 2)):
        first = next(change for change, size in strays.items() if size)
        raise _refusal(reference, sheet, first.start, first.first, f"{strays.total()} of its rows do not match")
    return np.flatnonzero(tokens), sheet.take(np.flatnonzero(rows)), problems


def _kind(was: list[str], now: list[str]) -> str:
    if not was or not now:
        return "rows added" if now else "rows deleted"
    if len(was) == len(now) == 1:
        return "form changed"
    if re.sub(r"[\W_]", "", "".join(was)) == re.sub(r"[\W_]", "", "".join(now)):
        return "rows split" if len(now) >= len(was) else "rows joined"
    return "rows replaced"


def _excerpt(forms: list[str]) -> str:
    return " ".join(forms if len(forms) <= 12 else [*forms[:6], f"… ({len(forms)} rows) …", *forms[-3:]])
