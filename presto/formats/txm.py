"""A folder for TXM's "XML-TEI Zero + CSV" import: flat `w` elements, and `metadata.csv`."""

import csv
import io
from collections import defaultdict
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import BinaryIO

from presto.analyses import ByField
from presto.document import Document
from presto.formats import lines, tsv
from presto.formats.tables import as_text


def _words(analyses: ByField, own: ByField | None = None) -> list[bytes]:
    columns = (
        lines.attribute_column(name, cells) for name, cells in tsv.columns(analyses, own).items() if name != "form"
    )
    words = zip(map("".join, zip(*columns, strict=True)), map(lines.xml_text, analyses["form"]), strict=True)
    # Our identifier is `token`, since TXM gives `id`, `n` and `ref` values of its own.
    return [lines.template(f'<w token="\0"{attributes}>{form}</w>\n') for attributes, form in words]


def write(doc: Document, stream: BinaryIO) -> None:
    """TXM makes one text of a file, so each work of a collection is a `div` with its own metadata."""
    marks = lines.sentence_marks(doc, b'<s type="text">\n', b'<s type="note">\n', b"</s>\n")
    attributes = [lines.xml_attributes(lines.described(text.metadata)) for text in doc.texts]
    starts = [lines.template(f"<div{each}><p>\n") for each in attributes]
    lines.enclose_texts(doc, marks, b"</s>\n", starts, b"</p></div>\n")
    named = lines.identifiers(doc, {token: lines.xml_value(name) for token, name in doc.own_ids.items()})
    title = lines.xml_text(summary(doc)["title"])
    stream.write(
        '<?xml version="1.0" encoding="UTF-8"?>\n<TEI xmlns="http://www.tei-c.org/ns/1.0">\n'
        f"<teiHeader><fileDesc><titleStmt><title>{title}</title></titleStmt>"
        "<publicationStmt><p/></publicationStmt><sourceDesc><p/></sourceDesc></fileDesc></teiHeader>\n"
        "<text><body>\n".encode()
    )
    lines.write_tokens(
        stream,
        *lines.rendered(doc, _words, [name for name in lines.exported(doc) if name != "id"]),
        doc.sentences,
        marks,
        named,
    )
    stream.write(b"</body></text>\n</TEI>\n")


def summary(doc: Document) -> dict[str, str]:
    """For a collection, only the values that all its works share."""
    first, *others = (lines.described(text.metadata) for text in doc.texts)
    return {key: value if all(o.get(key) == value for o in others) else "" for key, value in first.items()}


def side_files(summaries: Mapping[str, dict[str, str]]) -> dict[str, bytes]:
    """TXM does not look into subfolders, so each has its own table and is imported as a corpus."""
    folders = defaultdict(list)
    for name, values in summaries.items():
        path = PurePosixPath(name)
        cells = {key: as_text(lines.one_line(value)) for key, value in values.items()}
        folders[str(path.with_name("metadata.csv"))].append({"id": path.stem} | cells)
    return {name: _table(rows) for name, rows in folders.items()}


def _table(rows: list[dict[str, str]]) -> bytes:
    text = io.StringIO()
    columns = list(dict.fromkeys(key for row in rows for key in row))
    writer = csv.DictWriter(text, columns, quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode(errors="surrogateescape")
