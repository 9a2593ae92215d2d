"""A sheet as an annotator returns it."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from presto import notices
from presto.document import Array, Column
from presto.errors import InputError
from presto.formats.tables import Table, read_table
from presto.gold import ids

NEEDED = ("form", "lemma", "pos")
CARRIED = ("id", "text", "year", "sentence")  # columns that go through to the merged table


@dataclass
class Sheet:
    path: Path
    columns: dict[str, Column]
    lines: Array
    breaks: Array  # for each row, whether a blank row precedes it

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, rows: Array) -> "Sheet":
        columns = {name: Column(column.values, column.codes[rows]) for name, column in self.columns.items()}
        return Sheet(self.path, columns, self.lines[rows], self.breaks[rows])

    def forms(self, start: int, end: int) -> list[str]:
        return [self.columns["form"][row] for row in range(start, end)]

    def is_remark(self, start: int, end: int) -> bool:
        """Whether these are a few rows at the end of the sheet, with no answer and no identifier."""
        columns = [self.columns[name] for name in ("lemma", "pos", "id") if name in self.columns]
        return end - 4 < start < end == len(self) and not any(
            each[row] for each in columns for row in range(start, end)
        )

    def line(self, row: int) -> int:
        return int(self.lines[min(row, len(self) - 1)])


def read_sheet(path: Path) -> Sheet:
    return sheet_of(path, read_table(path, NEEDED, CARRIED))


def sheet_of(path: Path, table: Table) -> Sheet:
    if not len(table):
        raise InputError(path, "has a header and no token")
    breaks = np.zeros(len(table), bool)
    breaks[table.breaks] = True
    columns = {name: Column.of(cells) for name, cells in table.columns.items() if name not in CARRIED or any(cells)}
    for name in NEEDED:
        for code, value in enumerate(columns[name].values):
            if "\n" in value or "\t" in value:
                line = table.lines[int(np.argmax(columns[name].codes == code))]
                raise InputError(path, f"the {name} holds a line break or a tab; is a quotation mark unquoted?", line)
    sheet = Sheet(path, columns, np.array(table.lines), breaks)
    # Identifiers that repeat, as numbers within a sentence do, identify nothing.
    if "id" in columns and len(columns["id"].values) < 0.7 * len(sheet):
        del columns["id"]
    return _in_order_of_ids(_without_remarks(sheet))


def _without_remarks(sheet: Sheet) -> Sheet:
    """Under the last token, rows that have neither a form nor an answer."""
    end = len(sheet)
    while end > 1 and not any(sheet.columns[name][end - 1] for name in (*NEEDED, "id") if name in sheet.columns):
        end -= 1
        notices.warn(f"{sheet.path}:{sheet.lines[end]}: taken for a remark, and left out")
    return sheet.take(np.arange(end)) if end < len(sheet) else sheet


def _in_order_of_ids(sheet: Sheet) -> Sheet:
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


def sort_rows(sheet: Sheet, ranks_of_ids: Array) -> Sheet:
    """A row without a rank was added by hand, and stays behind the row above it."""
    ranks = ranks_of_ids[sheet.columns["id"].codes]
    ranks = ranks[np.maximum.accumulate(np.where(ranks >= 0, np.arange(len(ranks)), 0))]
    if (np.diff(ranks) >= 0).all():
        return sheet
    return replace(sheet.take(np.argsort(ranks, kind="stable")), breaks=np.zeros(len(sheet), bool))
