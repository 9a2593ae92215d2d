"""Works out which tokens were handed out, from the sheets that came back."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from presto.columns import Column
from presto.formats.token_table import ASKED, TokenTable
from presto.gold.alignment import Change
from presto.gold.anchors import spelling
from presto.gold.realign import compare, shared_codes, spelt_forms
from presto.gold.returned import is_remark

# A column is sorted if, among its first runs of equal cells, all but this share rise, or all but this share fall.
_RUNS_SEEN, _FEWEST_RUNS, _UNSORTED_SHARE = 500, 5, 0.1
# People delete rows far more often than they invent them, so only this many can be outvoted by sheets that lack them.
_MOST_INVENTED = 2


class _Standing(NamedTuple):
    """What makes a sheet likely to be as it was handed out, the weightiest first."""

    unsorted: int
    columns: int
    equals: int  # sheets with the same forms
    letters: int
    blank_rows: int


def _is_sorted(column: Column) -> bool:
    """In running text, a form, lemma or tag is as likely to come before its neighbour as after."""
    runs = column.codes[np.append(0, np.flatnonzero(np.diff(column.codes)) + 1)][:_RUNS_SEEN]
    rising = [one < other for one, other in pairwise(column.values[code].lower() for code in runs.tolist())]
    return len(runs) >= _FEWEST_RUNS and not _UNSORTED_SHARE < sum(rising) / len(rising) < 1 - _UNSORTED_SHARE


def _likeliest(sheets: Sequence[TokenTable]) -> TokenTable:
    contents = [forms.tobytes() for forms in shared_codes(list(map(spelt_forms, sheets)))]

    def standing(at: int) -> _Standing:
        sheet, forms = sheets[at], sheets[at].columns["form"]
        signs_of_sorting = 2 * _is_sorted(forms) + sum(_is_sorted(sheet.columns[name]) for name in ASKED)
        letters = int(np.array(list(map(len, forms.values)))[forms.codes].sum())
        blank_rows = int(sheet.breaks.sum())
        return _Standing(-signs_of_sorting, len(sheet.columns), contents.count(contents[at]), letters, blank_rows)

    return sheets[max(range(len(sheets)), key=standing)]


def choose_reference(sheets: Sequence[TokenTable]) -> TokenTable:
    """The likeliest sheet, but for the places where the others show that it was changed."""
    base = _likeliest(sheets)
    variants: dict[tuple[int, int, tuple[str, ...]], list[tuple[TokenTable, Change]]] = {}  # with who has each
    for sheet, found in (compare(base, sheet) for sheet in sheets if sheet is not base):
        for change in found:
            forms = tuple(map(spelling, sheet.forms(change.first, change.last)))
            variants.setdefault((change.start, change.end, forms), []).append((sheet, change))
    pieces, done = [], 0
    for (start, end, _), backers in sorted(variants.items()):
        sheet, change = backers[0]
        if start >= done and _is_original(base, sheet, change, len(backers) / len(sheets)):
            pieces += [base.take(slice(done, start)), sheet.take(slice(change.first, change.last))]
            done = end
    return TokenTable.concat([*pieces, base.take(slice(done, None))], like=base) if pieces else base


def _identifiers(sheet: TokenTable, start: int, end: int) -> int:
    return len(set(sheet.take(slice(start, end)).column("id").tolist()) - {""})


def _is_original(base: TokenTable, sheet: TokenTable, change: Change, share: float) -> bool:
    """Whether the sheet's rows, which this share of the sheets have, were handed out, and not the base's."""
    base_rows, sheet_rows = change.end - change.start, change.last - change.first
    # A last word such as "Merci" is no token that the other sheets have lost.
    if is_remark(base, change.start, change.end) and not sheet_rows:
        return True
    if is_remark(sheet, change.first, change.last) and not base_rows:
        return False
    # Nobody invents an identifier.
    base_ids, sheet_ids = _identifiers(base, change.start, change.end), _identifiers(sheet, change.first, change.last)
    if base_ids > sheet_ids and "id" in sheet.columns:
        return False
    if sheet_ids > base_ids and "id" in base.columns:
        return True
    if base_ids == sheet_ids == 1 and base_rows != sheet_rows:
        return sheet_rows == 1  # one of the two split the token
    if not sheet_rows:
        return share > 0.5 and not base_ids and base_rows <= _MOST_INVENTED
    return share > 0.5 or (share == 0.5 and not base_rows)
