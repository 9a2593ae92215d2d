"""TSV: a header, a token a line, a blank line between sentences, no quoting."""

from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import BinaryIO

from presto.document import Document
from presto.errors import PrestoError
from presto.fields import FIELDS, Analysis, is_shared, names_of
from presto.formats import lines

COLUMNS = names_of(lambda field: field.exported and is_shared(field))
_PICK = attrgetter(*COLUMNS)
_BLANKS = [(at, FIELDS[name].blank) for at, name in enumerate(COLUMNS) if FIELDS[name].blank]


def values(row: Analysis) -> list[str]:
    """Of COLUMNS."""
    found = list(_PICK(row))
    for at, blank in _BLANKS:
        found[at] = found[at] or blank
    return found


def cells(row: Analysis, own: Mapping[str, str] | None = None) -> str:
    found = [*values(row), *own.values()] if own else values(row)
    line = "\t".join(found)
    if line.count("\t") == len(found) - 1 and "\n" not in line and "\r" not in line:
        return line
    return "\t".join(map(lines.one_line, found))


def _line(row: Analysis, own: Mapping[str, str] | None = None) -> bytes:
    return f"{cells(row, own)}\n".encode()


def write(doc: Document, stream: BinaryIO, extra: Sequence[str] = ()) -> None:
    """`extra` adds columns: `id`, or any field."""
    others = ["id", *(name for name in FIELDS if name not in COLUMNS)]
    if unknown := [name for name in extra if name not in others]:
        raise PrestoError(f"no column {unknown[0]!r}; the extra columns are {', '.join(others)}")
    own = list(dict.fromkeys([*lines.exported(doc), *extra]))
    stream.write("\t".join([*COLUMNS, *own]).encode() + b"\n")
    lines.write_tokens(stream, *lines.rendered(doc, _line, own), doc.sentences[1:-1], b"\n")
