"""The user's metadata sheet: a row for each text, which overrides the header and adds columns."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from presto.document import Document, Metadata, Text
from presto.errors import InputError
from presto.formats.dates import typed_year
from presto.formats.tables import plain_name, read_table
from presto.translation import gettext

_KNOWN = ("year", "century", "title", "author", "genre")
# `presto info` prints these, and its output is the usual start of a sheet.
_DERIVED = ("datesource", "otheryears")

Parts = tuple[str, ...]


class Row(NamedTuple):
    line: int
    file: str
    parts: Parts
    year: int | None
    century: int | None
    cells: dict[str, str]


@dataclass
class MetadataSheet:
    path: Path
    columns: list[str]  # those that the user added
    rows: dict[str, list[Row]] = field(default_factory=dict)  # by the last part of the file's name


def _parts(name: str | Path) -> Parts:
    """A path as people type it: either slash, any letter case, with or without its extension."""
    plain = unicodedata.normalize("NFC", str(name)).casefold()
    plain = re.sub(r"\.(xml|tei|txt|conllu)$", "", plain)
    return tuple(part for part in re.split(r"[/\\]", plain) if part not in ("", ".", "..")) or ("",)


def read_sheet(path: str | Path) -> MetadataSheet:
    table = read_table(path, ["path"], _KNOWN, others=True)
    for at, beyond in table.overflow.items():
        cause = gettext("the cell %(beyond)r has no column name above it; is a separator unquoted?", beyond=beyond[0])
        raise InputError(path, cause, table.lines[at])
    added = [name for name in table.columns if name not in ("path", *_KNOWN) and plain_name(name) not in _DERIVED]
    sheet = MetadataSheet(Path(path), added)
    for at, line in enumerate(table.lines):
        cells = {name: " ".join(c[at].split()) for name, c in table.columns.items()}
        if not cells["path"]:
            raise InputError(path, gettext("this row names no file"), line)
        year = typed_year(cells.get("year", ""))
        if year is None and cells.get("year"):
            cause = gettext(
                "%(year)r is not a year such as 1650; leave the cell empty if it is unknown", year=cells["year"]
            )
            raise InputError(path, cause, line)
        century = re.fullmatch(r"(1\d|2[01])(\.0+|\D*)", cells.get("century", ""))
        if not year and not century and cells.get("century"):
            raise InputError(path, gettext("%(century)r is not a century such as 17", century=cells["century"]), line)
        name = table.columns["path"][at]
        row = Row(line, name, _parts(name), year, int(century[1]) if century else None, cells)
        sheet.rows.setdefault(row.parts[-1], []).append(row)
    return sheet


def rows_for(sheet: MetadataSheet, name: str | Path) -> list[Row]:
    """The rows that spell out most of the file's path."""
    parts = _parts(Path(name).absolute())
    rows = [row for row in sheet.rows.get(parts[-1], ()) if parts[-len(row.parts) :] == row.parts]
    longest = max((len(row.parts) for row in rows), default=0)
    rows = [row for row in rows if len(row.parts) == longest]
    # `a.xml` and `a.txt`, or `a.xml` and `A.xml`, may both be there.
    return [row for row in rows if Path(row.file).name == Path(name).name] or rows


def apply(sheet: MetadataSheet, doc: Document | str | Path, texts: Sequence[Text | Metadata] | None = None) -> None:
    """Changes the metadata of a document, or of the `texts` of the file named. Empty cells change nothing.

    One row holds for every text of a collection; several rows go to its texts in order.
    """
    name = doc.path if isinstance(doc, Document) else doc
    if texts is None:
        texts = doc.texts if isinstance(doc, Document) else ()
    rows = rows_for(sheet, name)
    if len(rows) > 1 and len(rows) != len(texts):
        cause = gettext(
            "%(count)s rows name %(file)s, which has %(count2)s text(s)",
            count=len(rows),
            file=rows[0].file,
            count2=len(texts),
        )
        raise InputError(sheet.path, cause, rows[1].line)
    for number, text in enumerate(texts):
        metadata = text.metadata if isinstance(text, Text) else text
        metadata.extra = dict.fromkeys(sheet.columns, "") | metadata.extra
        if rows:
            _override(metadata, rows[number % len(rows)], sheet.columns)


def _override(metadata: Metadata, row: Row, columns: list[str]) -> None:
    for name in ("title", "author", "genre"):
        if row.cells.get(name):
            setattr(metadata, name, row.cells[name])
    metadata.extra |= {name: row.cells[name] for name in columns if row.cells[name]}
    if row.year:
        metadata.year, metadata.date_source, metadata.other_years = row.year, "sheet", ()
    elif row.century and row.century != metadata.century:
        metadata.year, metadata.date_source, metadata.other_years = (
            row.century * 100 - 50,
            "sheet century",
            (),
        )


def unused(sheet: MetadataSheet, names: Iterable[str | Path]) -> list[InputError]:
    """A complaint for each row that applies to none of the files, as after a typing mistake."""
    used = {row.line for name in names for row in rows_for(sheet, name)}
    left = sorted(row for rows in sheet.rows.values() for row in rows if row.line not in used)
    return [InputError(sheet.path, f"no input is named {row.file!r}", row.line) for row in left]
