"""A table that has a row for each token and its analysis: a gold file, or a sheet that an annotator returns."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from presto import tagset
from presto.columns import Array, Column
from presto.errors import InputError
from presto.fields import Analysis, is_shared, names_of
from presto.formats import sentences
from presto.formats.tables import Table, read_table
from presto.translation import gettext

ASKED = names_of(lambda field: field.asked)
NEEDED = ("form", *ASKED)
# Those that follow from the lemma and the tag, unless someone says otherwise.
FOLLOWING = names_of(lambda field: field.correctable and is_shared(field) and not field.asked)
SHOWN = names_of(lambda field: field.name in (*ASKED, *FOLLOWING))  # in sheets and on the review page
ANALYSED = [name for name in SHOWN if name in Analysis._fields]  # those of them that an Analysis holds

_STRONG = re.compile(r"[.!?…]+")
_STRONG_TAGS, _WEAK_TAGS = {"PONfrt", "Fs"}, {"PONfbl", "PONpxx", "Fw", "Fo"}
_CLOSERS = {"»", "”", ")", "]"}


def as_meant(name: str, typed: str, tags: str = "") -> str:
    """With its accents composed and, if their tagset is given, `NC` or `nc.` read as its `Nc`."""
    value = unicodedata.normalize("NFC", typed)
    if name == "pos":
        return tagset.respelt(value, tags)
    if name == "morph":
        return tagset.typed_morph(value)
    return value.replace("’", "'") if name == "norm" and len(value) > 1 else value  # spreadsheets curl it


@dataclass
class TokenTable:
    path: Path
    columns: dict[str, Column]
    lines: Array
    breaks: Array  # for each row, whether a blank row precedes it

    @classmethod
    def of(cls, path: Path, table: Table) -> TokenTable:
        """Without the other columns than NEEDED that are empty."""
        if not len(table):
            raise InputError(path, gettext("has a header and no token"))
        breaks = np.zeros(len(table), bool)
        breaks[table.breaks] = True
        columns = {name: Column.of(cells) for name, cells in table.columns.items() if name in NEEDED or any(cells)}
        tokens = cls(path, columns, np.array(table.lines, np.int32), breaks)
        for name in filter(columns.__contains__, NEEDED):
            broken = columns[name].where(lambda cell: "\n" in cell or "\t" in cell)
            tokens.refuse(
                broken, gettext("the %(name)s holds a line break or a tab; is a quotation mark unquoted?", name=name)
            )
        return tokens

    @classmethod
    def concat(cls, parts: Sequence[TokenTable], like: TokenTable) -> TokenTable:
        """With the path and the columns of `like`."""
        columns = {name: Column.concat([part.column(name) for part in parts]).compact() for name in like.columns}
        lines, breaks = np.concatenate([part.lines for part in parts]), np.concatenate([part.breaks for part in parts])
        return cls(like.path, columns, lines, breaks)

    def __len__(self) -> int:
        return len(self.lines)

    def column(self, name: str) -> Column:
        """Empty if the table lacks it."""
        return self.columns[name] if name in self.columns else Column.blank(len(self))

    def take(self, rows: Array | slice) -> TokenTable:
        columns = {name: column.take(rows) for name, column in self.columns.items()}
        return TokenTable(self.path, columns, self.lines[rows], self.breaks[rows])

    def forms(self, start: int, end: int) -> list[str]:
        return self.columns["form"].take(slice(start, end)).tolist()

    def line(self, row: int) -> int:
        return int(self.lines[min(row, len(self) - 1)])

    def refuse(self, rows: Array, cause: str) -> None:
        """At the first row for which `rows` is true, if there is one."""
        if rows.any():
            raise InputError(self.path, cause, self.line(int(rows.argmax())))

    def tag_counts(self) -> Counter[str]:
        tags = self.column("pos")
        return Counter(dict(zip(tags.values, np.bincount(tags.codes).tolist(), strict=False)))

    def cleaned(self, name: str, tags: str = "") -> Column:
        column = self.column(name)
        return Column.of(as_meant(name, value, tags) for value in column.values).take(column.codes)

    def sentence_starts(self) -> Array:
        """By the `sentence` column; else by blank rows, if they can be believed; else after strong punctuation."""
        if (numbers := self.columns.get("sentence")) and numbers.where(bool).any():
            filled = np.flatnonzero(numbers.where(bool))
            # The same number goes on, but the same mark starts another sentence if there are rows between.
            marks = numbers.where(lambda cell: not any(map(str.isdigit, cell)))[filled[1:]] & (np.diff(filled) > 1)
            is_sparse = filled[0] > 0 and len(filled) < len(self) / 2
            return np.union1d([0, *filled[:1] * is_sparse], filled[1:][(np.diff(numbers.codes[filled]) != 0) | marks])
        starts, breaks = self._after_strong_punctuation(), np.flatnonzero(self.breaks).tolist()
        return np.unique([0, *(breaks if sentences.believed(breaks, starts, len(self)) else starts)])

    def _after_strong_punctuation(self) -> list[int]:
        forms, tags = self.columns["form"], self.cleaned("pos", tagset.likeliest(self.tag_counts()))
        strong = tags.where(_STRONG_TAGS.__contains__)
        strong |= forms.where(_STRONG.fullmatch) & ~tags.where(_WEAK_TAGS.__contains__)
        trailing, starts = strong | forms.where(_CLOSERS.__contains__), [0]
        for row in (np.flatnonzero(strong) + 1).tolist():
            if row > starts[-1]:
                while row < len(self) and trailing[row]:
                    row += 1
                starts.append(row)
        return [start for start in starts if start < len(self)]


def read_tokens(path: Path, optional: Sequence[str] = (), needed: Sequence[str] = NEEDED) -> TokenTable:
    return TokenTable.of(path, read_table(path, needed, optional))
