"""A table of results, and its ways out: DataFrame, TSV, workbook, aligned text."""

import errno
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from io import BytesIO
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
import regex

from presto.columns import Array
from presto.errors import PrestoError
from presto.formats.tables import as_text
from presto.translation import gettext

if TYPE_CHECKING:
    import pandas as pd

WORKBOOK_ROWS = 1_048_575
_CONTROLS = regex.compile(r"[\p{Cc}\p{Cs}\u2028\u2029\ufffe\uffff]")


@dataclass
class Result:
    columns: dict[str, Array]
    remarks: list[str] = field(default_factory=list)  # what was left out
    _coded: dict[str, tuple[Array, Array]] = field(default_factory=dict)

    @classmethod
    def stacked(cls, blocks: Sequence[dict[str, Array]], names: Iterable[str], remarks: list[str]) -> Result:
        return cls(
            {name: np.concatenate([block[name] for block in blocks] or [np.empty(0, int)]) for name in names},
            remarks,
        )

    @classmethod
    def of_rows(cls, names: Sequence[str], rows: Sequence[Sequence[object]]) -> Result:
        columns = zip(*rows, strict=True) if rows else [()] * len(names)
        arrays = (np.array(cells, object if cells and isinstance(cells[0], str) else None) for cells in columns)
        return cls(dict(zip(names, arrays, strict=True)))

    def spell_out(self, name: str, values: Array) -> None:
        """Turns a column of codes into its strings. The codes are kept, as pandas takes them much faster."""
        self._coded[name] = values, self.columns[name]
        self.columns[name] = values[self.columns[name]]

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def rows(self) -> Iterator[dict[str, Any]]:
        for cells in zip(*(column.tolist() for column in self.columns.values()), strict=True):
            yield dict(zip(self.columns, cells, strict=True))

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        strings = {name: pd.Series(values).array.take(codes) for name, (values, codes) in self._coded.items()}
        frame = pd.DataFrame(self.columns | strings, copy=False)
        if "year" in frame:
            frame["year"] = frame["year"].astype("Int64")
        frame.attrs["remarks"] = self.remarks
        return frame


def constant(value: str, size: int) -> Array:
    return np.array([value], object).repeat(size)


def printable(text: str) -> str:
    """On one line, and with nothing that a terminal would obey or a workbook refuse."""
    return text if text.isprintable() else _CONTROLS.sub(" ", text)


def cells(column: Array, decimals: int) -> list[str]:
    if column.dtype.kind == "f":
        return ["" if math.isnan(value) else f"{value:z.{decimals}f}" for value in column.tolist()]
    return ["" if value is None else printable(str(value)) for value in column.tolist()]


def _guarded_cells(column: Array) -> Iterable[str]:
    return cells(column, 5) if column.dtype.kind in "fiu" else map(as_text, cells(column, 5))


def write_tsv(blocks: Iterable[Result], stream: BinaryIO) -> None:
    for number, block in enumerate(blocks):
        if not number:
            stream.write("\t".join(block.columns).encode() + b"\n")
        rows = zip(*map(_guarded_cells, block.columns.values()), strict=True)
        stream.write("".join("\t".join(row) + "\n" for row in rows).encode())


def check_workbook_size(rows: int) -> None:
    if rows > WORKBOOK_ROWS:
        sizes = {"most": f"{WORKBOOK_ROWS:,}", "rows": f"{rows:,}"}
        raise PrestoError(gettext("a workbook holds %(most)s rows and there are %(rows)s; export as TSV", **sizes))


def write_workbook(blocks: Iterable[Result], stream: BinaryIO) -> None:
    from lxml.etree import SerialisationError

    try:
        stream.write(_workbook(blocks))
    except SerialisationError as error:  # the rows wait in a temporary file, whose faults lxml names as IO_ENOSPC
        raise OSError(getattr(errno, str(error).removeprefix("IO_"), errno.EIO), str(error)) from None


def _workbook(blocks: Iterable[Result]) -> memoryview:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("results")
    sheet.freeze_panes = "A2"

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return None if value != value else value
        if not value.startswith(("=", "#")):
            return printable(value) or None
        text = WriteOnlyCell(sheet, printable(value))
        text.data_type = "s"  # openpyxl would make it a formula or an error value
        return text

    for number, block in enumerate(blocks):
        check_workbook_size(len(block))
        if not number:
            for letter, name in zip("ABCDEFGHIJKLMNOPQRSTUVWXYZ", block.columns, strict=False):
                sheet.column_dimensions[letter].width = 50 if name in ("left", "right") else 15
            sheet.append(list(block.columns))
            if block.remarks:
                remarks = book.create_sheet("remarks")
                for remark in block.remarks:
                    remarks.append([printable(remark)])
        for row in block.rows():
            sheet.append(list(map(cell, row.values())))
    book.save(content := BytesIO())  # an archive that a full disk leaves open complains as it is collected
    return content.getbuffer()


WRITERS = {"tsv": write_tsv, "xlsx": write_workbook}


def aligned(result: Result) -> str:
    """As text in columns, with numbers to the right."""
    padded = []
    for name, column in result.columns.items():
        texts = [name, *cells(column, 2)]
        pad, width = str.rjust if column.dtype.kind in "fi" else str.ljust, max(map(len, texts))
        padded.append([pad(text, width) for text in texts])
    return "".join("  ".join(row).rstrip() + "\n" for row in zip(*padded, strict=True))


def by_part(result: Result) -> dict[str, list[dict[str, Any]]]:
    parts: dict[str, list[dict[str, Any]]] = {}
    for row in result.rows():
        parts.setdefault(row.get("part", ""), []).append(row)
    return parts


def side_by_side(result: Result, score: str) -> str:
    """As text with a column for each part, and in it the words with their score. With relations, a table a part."""
    words, tables = next(iter(result.columns.values())), dict[str, dict[str, list[str]]]()
    parts = result.columns.get("part", constant("", len(result)))
    places = (parts, result.columns["relation"]) if "relation" in result.columns else (constant("", len(result)), parts)
    for table, column, *entry in zip(*places, words, cells(result.columns[score], 1), strict=True):
        tables.setdefault(printable(table), {}).setdefault(printable(column), []).append(" ".join(entry))
    texts = []
    for title, columns in tables.items():
        depth = max(map(len, columns.values()))
        filled = {name: np.array(own + [""] * (depth - len(own)), object) for name, own in columns.items()}
        texts.append(f"{title}\n" * bool(title) + aligned(Result(filled)))
    return "\n".join(texts)
