"""TSV: a header, a token a line, a blank line between sentences, no quoting."""

from collections.abc import Callable, Iterator, Sequence
from typing import BinaryIO

from presto.analyses import ByField
from presto.document import Document
from presto.errors import PrestoError
from presto.fields import FIELDS, is_shared, names_of
from presto.formats import lines

COLUMNS = names_of(lambda field: field.exported and is_shared(field))


def columns(analyses: ByField, own: ByField | None = None) -> ByField:
    """COLUMNS, then the tokens' own."""
    blanks = ((name, FIELDS[name].blank) for name in COLUMNS)
    shown = {name: [cell or blank for cell in analyses[name]] if blank else analyses[name] for name, blank in blanks}
    return {**shown, **(own or {})}


def rows(analyses: ByField, own: ByField | None = None, escape: Callable[[str], str] = lines.one_line) -> Iterator[str]:
    """Without their line ends. `escape` is spared the columns in which it would change nothing."""
    shown = columns(analyses, own).values()
    escaped = (column if escape(whole := "".join(column)) == whole else map(escape, column) for column in shown)
    return map("\t".join, zip(*escaped, strict=True))


def _lines(analyses: ByField, own: ByField | None = None) -> list[bytes]:
    return [f"{row}\n".encode() for row in rows(analyses, own)]


def write(doc: Document, stream: BinaryIO, extra: Sequence[str] = ()) -> None:
    """`extra` adds columns: `id`, or any field."""
    others = ["id", *(name for name in FIELDS if name not in COLUMNS)]
    if unknown := [name for name in extra if name not in others]:
        raise PrestoError(f"no column {unknown[0]!r}; the extra columns are {', '.join(others)}")
    own = list(dict.fromkeys([*lines.exported(doc), *extra]))
    stream.write("\t".join([*COLUMNS, *own]).encode() + b"\n")
    lines.write_tokens(stream, *lines.rendered(doc, _lines, own), doc.sentences[1:-1], b"\n")
