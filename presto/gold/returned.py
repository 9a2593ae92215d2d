"""A sheet as an annotator returns it: perhaps sorted, and with a word under its last row."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from presto import notices
from presto.columns import Array
from presto.formats.token_table import ASKED, FOLLOWING, NEEDED, TokenTable, read_tokens
from presto.gold import ids

OPTIONAL = (*FOLLOWING, "id", "text", "year", "sentence", "proposed", "boundary")
# With fewer distinct identifiers than this share of its rows, as when they count within a sentence, a sheet has none.
_DISTINCT_SHARE = 0.7
_LONGEST_REMARK = 3  # rows


def read_sheet(path: Path) -> TokenTable:
    return as_handed_out(read_tokens(path, OPTIONAL))


def as_handed_out(sheet: TokenTable) -> TokenTable:
    """In the order of its identifiers, and without remarks."""
    if "id" in sheet.columns and len(sheet.columns["id"].values) < _DISTINCT_SHARE * len(sheet):
        sheet = replace(sheet, columns={name: column for name, column in sheet.columns.items() if name != "id"})
    return _in_order_of_ids(_without_remarks(sheet))


def _is_empty(sheet: TokenTable, row: int, names: tuple[str, ...]) -> bool:
    return not any(sheet.columns[name][row] for name in (*names, "id") if name in sheet.columns)


def is_remark(sheet: TokenTable, start: int, end: int) -> bool:
    """Whether these are a few rows at the end of the sheet, with no answer and no identifier."""
    are_last = end - _LONGEST_REMARK <= start < end == len(sheet)
    return are_last and all(_is_empty(sheet, row, ASKED) for row in range(start, end))


def _without_remarks(sheet: TokenTable) -> TokenTable:
    """Under the last token, rows that have neither a form nor an answer."""
    end = len(sheet)
    while end > 1 and _is_empty(sheet, end - 1, NEEDED):
        end -= 1
        notices.warn(f"{sheet.path}:{sheet.lines[end]}: taken for a remark, and left out")
    return sheet.take(slice(end))


def _in_order_of_ids(sheet: TokenTable) -> TokenTable:
    """Identifiers that presto gave, and plain row numbers, tell their own order."""
    if "id" not in sheet.columns:
        return sheet
    values = sheet.columns["id"].values
    if all(re.fullmatch(r"(presto-)?\d{0,15}", value) for value in values[:100]):
        numbers = [value.removeprefix("presto-") for value in values]
        return sort_rows(sheet, np.array([int(n[:15]) if n.isdecimal() else -1 for n in numbers]))
    parsed = list(map(ids.parse, values))
    texts = {text: rank for rank, text in enumerate(sorted({each[:2] for each in parsed if each}))}
    return sort_rows(sheet, np.array([texts[each[:2]] << 32 | each[2] if each else -1 for each in parsed]))


def sort_rows(sheet: TokenTable, ranks_of_ids: Array) -> TokenTable:
    """A row without a rank was added by hand, and stays behind the row above it."""
    ranks = ranks_of_ids[sheet.columns["id"].codes]
    ranks = ranks[np.maximum.accumulate(np.where(ranks >= 0, np.arange(len(ranks)), 0))]
    if (np.diff(ranks) >= 0).all():
        return sheet
    return replace(sheet.take(np.argsort(ranks, kind="stable")), breaks=np.zeros(len(sheet), bool))
