"""Users' tables, read by column name as spreadsheets, Pyrrha and pie-extended save them."""

import csv
import datetime
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from presto import notices
from presto.errors import InputError
from presto.fields import FIELDS
from presto.files import MAX_BYTES, read_bytes, read_text
from presto.folders import files_in
from presto.formats import sentences
from presto.translation import gettext

SUFFIXES = (".tsv", ".csv", ".tab", ".xlsx", ".xlsm")
UNREAD_SUFFIXES = (".xls", ".ods", ".numbers")
HEADER_ROWS = 50  # how far down a header is looked for, under titles and notes

# Other names of a column, as `plain_name` spells them, the preferred first.
ALIASES = {
    **{name: field.headings for name, field in FIELDS.items()},
    "id": ("tokenreference", "tokenid", "xmlid"),
    "sentence": ("sentid", "sentenceid", "phrase"),
    "path": ("file", "filename", "fichier", "nomdufichier", "chemin", "id"),
    "year": ("annee", "date"),
    "title": ("titre",),
    "author": ("auteur",),
}

_GUARD = re.compile(r"^'(?=[=+@\"-])")

Rows = list[tuple[int, list[str]]]  # the line that a row starts on, and its cells


@dataclass
class Table:
    columns: dict[str, list[str]]  # an optional column that the file lacks is absent
    lines: list[int]
    breaks: list[int]  # the rows that follow a blank row
    overflow: dict[int, list[str]] = field(default_factory=dict)  # by row, the cells right of the header

    def __len__(self) -> int:
        return len(self.lines)

    def rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row's line, and its cells by the name of their column."""
        for line, *cells in zip(self.lines, *self.columns.values(), strict=True):
            yield line, dict(zip(self.columns, cells, strict=True))


def plain_name(name: str) -> str:
    """`Année ` and `annee` are the same column."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def as_text(cell: str) -> str:
    """The cell, marked with an apostrophe if a spreadsheet would take it for a formula or an open quotation."""
    return f"'{cell}" if cell[:1] == '"' or (len(cell) > 1 and cell[0] in "=+-@") else cell


def has_header(text: str, required: Sequence[str]) -> bool:
    return _separator(text, required)[1] == len(required)


def is_text_table(path: Path, required: Sequence[str]) -> bool:
    """Spreadsheets save a table as .txt, but a .txt file may as well be a note."""
    try:
        return path.suffix.lower() == ".txt" and has_header(read_text(path), required)
    except InputError:
        return False


def tables_in(
    path: Path, required: Sequence[str], more: tuple[str, ...] = (), leave_out: Path | None = None
) -> list[Path]:
    """A file itself, or the tables under a folder and its files with `more` suffixes. The others are named."""
    return files_in(path, (*SUFFIXES, *more), leave_out, lambda file: is_text_table(file, required))


def read_table(
    path: str | Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    *,
    others: bool = False,
    header: Sequence[str] = (),
) -> Table:
    """The named columns, with spaces trimmed. `others` adds the remaining ones, under the file's names.

    `header` stands in for that of a file which has none.
    """
    path = Path(path)
    if path.suffix.lower() in UNREAD_SUFFIXES:
        raise InputError(
            path, gettext("%(suffix)s files are not read; save the table as .xlsx or as CSV", suffix=path.suffix)
        )
    is_workbook = path.suffix.lower() in (".xlsx", ".xlsm")
    rows = _workbook_rows(path, required) if is_workbook else _text_rows(path, required)
    rows[:0] = [(0, list(header))] if header else []
    top = _header_row(rows, required)
    if top is None:
        raise _no_header(path, rows, required)
    header = [cell.strip() for cell in rows[top][1]]
    while not header[-1]:
        header.pop()
    positions = _positions(header, [*required, *optional])
    if others:
        taken = set(positions.values())
        positions |= {name: at for at, name in enumerate(header) if name and at not in taken}
    names = list(map(plain_name, header))
    for at in positions.values():
        if names.count(names[at]) > 1:
            raise InputError(path, gettext("two columns are named %(at)r; rename one", at=header[at]), rows[top][0])
    body = rows[top + 1 :]
    if len(required) > 2:
        _drop_remarks(path, body)
    table = _collect(body, header, positions)
    for name, at in positions.items():
        if names[at] == "tokenreference" and "form" in positions:
            table.breaks = sentences.unmark(table.columns[name], table.columns["form"]) or table.breaks
    return table


def _drop_remarks(path: Path, rows: Rows) -> None:
    """Words alone in a cell under the last row, where a row needs several cells."""
    while rows:
        filled = [cell for cell in rows[-1][1] if cell.strip()]
        if len(filled) > 1 or (filled and len(filled[0].split()) < 2):
            return
        line, _ = rows.pop()
        if filled and filled[0][0] != "#":
            notices.warn(f"{path}:{line}: taken for a remark, and left out: {filled[0][:60]!r}")


def _collect(rows: Rows, header: list[str], positions: dict[str, int]) -> Table:
    table, width, after_blank = Table({}, [], []), len(header), False
    kept: list[list[str]] = []
    for line, cells in rows:
        # Files joined with `cat` repeat their header.
        if not "".join(cells).strip() or cells[:width] == header:
            after_blank = bool(kept)
            continue
        if after_blank:
            table.breaks.append(len(kept))
            after_blank = False
        if len(cells) < width:
            cells += [""] * (width - len(cells))
        elif len(cells) > width and (beyond := [cell.strip() for cell in cells[width:] if cell.strip()]):
            table.overflow[len(kept)] = beyond
        kept.append(cells)
        table.lines.append(line)
    table.columns = {name: _column(kept, at) for name, at in positions.items()}
    return table


def _column(rows: list[list[str]], at: int) -> list[str]:
    """Trimmed, and with `as_text` undone."""
    return [_GUARD.sub("", cell) if "'" in (cell := cells[at].strip())[:1] else cell for cells in rows]


def _positions(header: Sequence[str], wanted: Sequence[str]) -> dict[str, int]:
    names, found = list(map(plain_name, header)), dict[str, int]()
    for name in wanted:
        for alias in (plain_name(name), *ALIASES.get(name, ())):
            if alias in names and names.index(alias) not in found.values():
                found[name] = names.index(alias)
                break
    return found


def _header_row(rows: Rows, required: Sequence[str]) -> int | None:
    for at, (_, cells) in enumerate(rows[:HEADER_ROWS]):
        if any(map(str.strip, cells)) and len(_positions(cells, required)) == len(required):
            return at
    return None


def _no_header(path: Path, rows: Rows, required: Sequence[str]) -> InputError:
    filled = [row for row in rows[:HEADER_ROWS] if "".join(row[1]).strip()]
    needed = gettext("a header row must name the columns %(required)s", required=", ".join(required))
    if not filled:
        return InputError(path, gettext("is empty; %(needed)s", needed=needed))
    line, cells = max(filled, key=lambda row: len(_positions(row[1], required)))
    missing = [name for name in required if name not in _positions(cells, required)]
    found = ", ".join(cell.strip() for cell in cells if cell.strip())[:100]
    return InputError(
        path,
        gettext(
            "no column named %(missing)s; %(needed)s (found: %(found)s)",
            missing=" or ".join(missing),
            needed=needed,
            found=found,
        ),
        line,
    )


def _separator(text: str, required: Sequence[str]) -> tuple[str, int]:
    """The one with which a line near the top names most of the columns, and how many it names."""
    top = [line[:10_000] for line in text[: HEADER_ROWS * 10_000].split("\n", HEADER_ROWS)[:HEADER_ROWS]]

    def named_columns(separator: str) -> tuple[int, int]:
        split = [line.split(separator) for line in top]
        return max((len(_positions(cells, required)), len(cells)) for cells in split)

    best = max("\t;,|", key=named_columns)
    return best, named_columns(best)[0]


def _text_rows(path: Path, required: Sequence[str]) -> Rows:
    text = read_text(path)
    separator, _ = _separator(text, required)
    rows = _tabbed_rows(path, text) if separator == "\t" else _quoted_rows(path, text, separator)
    if "\\" in text:
        _unescape(rows)
    return rows


def _tabbed_rows(path: Path, text: str) -> Rows:
    """Spreadsheets quote cells and taggers do not. Read as quoting, a tagger's `"` swallows a tab."""
    if '"' in text:
        try:
            rows = _quoted_rows(path, text, "\t")
            if not any("\t" in "".join(cells) for _, cells in rows):
                return rows
        except InputError:
            pass
    return [(line, row.split("\t")) for line, row in enumerate(text.split("\n"), 1)]


def _quoted_rows(path: Path, text: str, separator: str) -> Rows:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    rows, line = [], 1
    try:
        for cells in reader:
            rows.append((line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        cause = gettext(
            'badly quoted or overlong cell (%(error)s); a quotation mark alone in a cell is written """"', error=error
        )
        raise InputError(path, cause, line) from None
    return rows


def _unescape(rows: Rows) -> None:
    """Undoes Pyrrha's escapes, unless a bare quotation mark or backslash shows that the file has none."""
    escape = re.compile(r'\\(["\\])')
    marked = [cells for _, cells in rows if "\\" in (row := "".join(cells)) or '"' in row]
    text = "\t".join(cell for cells in marked for cell in cells)
    bare = escape.sub("", text)
    # Servers on Python before 3.10 escape the quotation mark and leave the backslash bare.
    if '"' not in bare and ('"' in text or "\\" not in bare):
        for cells in marked:
            # A quotation mark that was pasted into Pyrrha with a backslash comes back with two escapes.
            cells[:] = ['"' if cell == r"\\\"" else escape.sub(r"\1", cell) for cell in cells]


def _workbook_rows(path: Path, required: Sequence[str]) -> Rows:
    """The first sheet that has the columns, else the first sheet. A later one that has them too is named."""
    content = io.BytesIO(read_bytes(path))
    try:
        if sum(entry.file_size for entry in zipfile.ZipFile(content).infolist()) > MAX_BYTES:
            raise InputError(
                path, gettext("unpacks to more than the limit of %(most_bytes)s MB", most_bytes=MAX_BYTES >> 20)
            )
        with warnings.catch_warnings(action="ignore"):  # about styles and validations, which we do not read
            tabs = _sheets(content)
            tops = {name: list(islice(rows(), HEADER_ROWS)) for name, rows in tabs.items()}
            fitting = [name for name, top in tops.items() if _header_row(top, required) is not None]
            for name in fitting[1:]:
                notices.warn(f"{path}: the tab {name!r} is not read, only {fitting[0]!r}; put the one to read first")
            return list(tabs[fitting[0]]()) if fitting else next(filter(None, tops.values()), [])
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error class of its own for a damaged file
        raise InputError(path, gettext("not a readable .xlsx workbook (%(error)s)", error=error)) from None


def _sheets(content: io.BytesIO) -> dict[str, Callable[[], Iterator[tuple[int, list[str]]]]]:
    from openpyxl import load_workbook

    def rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
        sheet.reset_dimensions()  # some programs declare a wrong size, which would cut rows off
        return ((line, list(map(_cell_text, row))) for line, row in enumerate(sheet.values, 1))

    book = load_workbook(content, read_only=True, data_only=True)
    return {sheet.title: partial(rows, sheet) for sheet in book.worksheets}


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return "" if value is None else str(value)
