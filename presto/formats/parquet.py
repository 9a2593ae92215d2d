"""Parquet: a row for each token and a row group for each document. All but the TEI source comes back."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from presto import document
from presto.document import Analyses, Analysis, Array, Column, Document, Metadata, Text
from presto.errors import InputError, PrestoError

VERSION = 1
_KEY = "presto"
_STRINGS = pa.dictionary(pa.int32(), pa.string())
_FLAGS = {"note": document.NOTE, "foreign": document.FOREIGN, "corrected": document.CORRECTED}
_UNIVERSAL = ["form", *(f"ud_{name}" for name in Analysis._fields[1:])]
# A file has one schema, so it makes room for these whether or not its first document has them.
_COLUMNS = ("page", "line", "sent_id", "head", "relation", "comments", "misc")


def write(doc: Document, stream: BinaryIO) -> None:
    write_many([doc], stream)


def write_many(docs: Iterable[Document], stream: BinaryIO) -> None:
    """Only one document at a time is held in memory."""
    docs = iter(docs)
    first = next(docs, None)
    schema = _schema(first.columns if first is not None else ())
    counting = dict.fromkeys(["sentence", "row"], "DELTA_BINARY_PACKED") | {"id": "DELTA_BYTE_ARRAY"}
    repeating = [name for name in schema.names if name not in (*counting, "confidence")]
    described = []
    options = {"use_dictionary": repeating, "column_encoding": counting, "write_statistics": ["year"]}
    with pq.ParquetWriter(
        stream, schema, compression="zstd", write_batch_size=1 << 15, write_page_checksum=True, **options
    ) as writer:
        for doc in chain([] if first is None else [first], docs):
            if unexpected := set(doc.columns) - set(schema.names):
                raise PrestoError(f"{doc.path} has columns that the first document lacks: {sorted(unexpected)}")
            described.append(_describe(doc))
            if len(doc):
                arrays = _arrays(doc)
                filled = [arrays[f.name] if f.name in arrays else pa.nulls(len(doc), f.type) for f in schema]
                writer.write_table(pa.table(filled, schema=schema), row_group_size=len(doc))
        writer.add_key_value_metadata({_KEY: json.dumps({"version": VERSION, "documents": described})})


def _schema(columns: Iterable[str]) -> pa.Schema:
    return pa.schema(
        {"path": _STRINGS, "text": pa.int32(), "year": pa.int32(), "sentence": pa.int32(), "id": pa.string()}
        | dict.fromkeys(Analysis._fields, _STRINGS)
        | {"confidence": pa.float32()}
        | dict.fromkeys([*_FLAGS, "space_after"], pa.bool_())
        | dict.fromkeys([*_COLUMNS, *columns, *_UNIVERSAL], _STRINGS)
        | {"row": pa.int32()}
    )


def _describe(doc: Document) -> dict[str, Any]:
    return {
        "path": doc.path,
        "tokens": len(doc),
        "tagged": doc.analysis is not None,
        "tagset": doc.tagset,
        "model": doc.model,
        "columns": list(doc.columns),
        "texts": [{"start": int(text.start), "metadata": asdict(text.metadata)} for text in doc.texts],
    }


def _strings(column: Column) -> pa.Array:
    return pa.DictionaryArray.from_arrays(pa.array(column.codes, pa.int32()), pa.array(column.values, pa.string()))


@lru_cache(1)
def _numbered(size: int) -> pa.Array:
    return pc.binary_join_element_wise(document.ID_PREFIX, pa.array(np.arange(1, size + 1)).cast("string"), "")


def _default_ids(size: int) -> pa.Array:
    """Documents of all but the largest sizes share one array."""
    return _numbered(max(size, 1 << 18)).slice(0, size)


def _arrays(doc: Document) -> dict[str, pa.Array]:
    text = np.arange(len(doc.texts), dtype=np.int32).repeat([b - a for a, b in doc.text_bounds()])
    shown_path = doc.path.encode(errors="replace").decode()  # a file's name need not be UTF-8
    arrays = {
        "path": _strings(Column([shown_path], np.zeros(len(doc), np.int32))),
        "text": pa.array(text + 1),
        "year": pa.array([each.metadata.year for each in doc.texts], pa.int32()).take(text),
        "sentence": pa.array(np.arange(1, len(doc.sentences), dtype=np.int32).repeat(np.diff(doc.sentences))),
        "id": _default_ids(len(doc)),
        "space_after": pa.array(doc.flags & document.GLUED == 0),
    }
    if doc.own_ids:
        tokens, owned = sorted(doc.own_ids), np.zeros(len(doc), bool)
        owned[tokens] = True
        arrays["id"] = pc.replace_with_mask(arrays["id"], owned, pa.array([doc.own_ids[t] for t in tokens]))
    arrays |= {name: pa.array(doc.flags & flag > 0) for name, flag in _FLAGS.items()}
    arrays |= {name: _strings(column) for name, column in {"form": doc.forms, **doc.columns}.items()}
    for names, analysis in [(Analysis._fields, doc.analysis), (_UNIVERSAL, doc.universal)]:
        if analysis is not None:
            arrays.update(
                zip(names[1:], map(_strings, doc.analyses.columns(analysis, Analysis._fields[1:])), strict=True)
            )
    if doc.confidence is not None:
        arrays["confidence"] = pa.array(doc.confidence, pa.float32())
    if doc.rows is not None:
        arrays["row"] = pa.array(doc.rows, pa.int32())
    return arrays


def read(path: str | Path) -> Iterator[Document]:
    try:
        with Path(path).open("rb") as stream:
            file = pq.ParquetFile(stream, page_checksum_verification=True)
            stored = json.loads((file.metadata.metadata or {}).get(_KEY.encode(), "{}"))
            if "version" not in stored:
                raise InputError(path, "this Parquet file was not written by presto")
            if stored["version"] != VERSION:
                cause = f"has format version {stored['version']}, not {VERSION}; export it again"
                raise InputError(path, cause)
            group = 0
            for described in stored["documents"]:
                pieces = [file.schema_arrow.empty_table()]
                while sum(map(len, pieces)) < described["tokens"]:
                    pieces.append(file.read_row_group(group))
                    group += 1
                yield _document(pa.concat_tables(pieces), described)
    except (pa.ArrowException, OSError, LookupError, TypeError, ValueError) as error:
        raise InputError(path, f"not a readable Parquet file ({error})") from None


def _column(table: pa.Table, name: str) -> Column:
    array = table[name].combine_chunks()
    return Column(array.dictionary.to_pylist(), array.indices.to_numpy().astype(np.int32))


def _analysis(table: pa.Table, names: Iterable[str], analyses: Analyses) -> Array:
    """Adds the distinct analyses to the table and gives each token's row."""
    columns = [_column(table, name) for name in names]
    key = np.zeros(len(table), np.int64)
    for column in columns:
        numbered = pa.array(key * len(column.values) + column.codes).dictionary_encode()
        key = numbered.indices.to_numpy().astype(np.int64)
    example = np.empty(len(numbered.dictionary), np.int64)
    example[key] = np.arange(len(key))
    known = len(analyses.rows)
    analyses.rows += map(Analysis, *(Column(c.values, c.codes[example]).tolist() for c in columns))
    return (key + known).astype(np.int32)


def _document(table: pa.Table, described: dict[str, Any]) -> Document:
    def numbers(name: str) -> Array:
        return np.array(table[name].to_numpy())

    def present(name: str) -> bool:
        return table[name].null_count < len(table)

    flags = ~numbers("space_after") * document.GLUED + sum(numbers(name) * bit for name, bit in _FLAGS.items())
    own = np.flatnonzero(pc.not_equal(table["id"], _default_ids(len(table))).to_numpy())
    doc = Document(
        described["path"],
        _column(table, "form"),
        np.append(np.flatnonzero(np.diff(numbers("sentence"), prepend=0)), len(table)),
        flags.astype(np.uint8),
        [Text(text["start"], Metadata(**text["metadata"])) for text in described["texts"]],
        own_ids=dict(zip(own.tolist(), table["id"].take(own).to_pylist(), strict=True)),
        columns={name: _column(table, name) for name in described["columns"]},
        rows=numbers("row") if present("row") else None,
        tagset=described["tagset"],
        model=described["model"],
        confidence=numbers("confidence") if present("confidence") else None,
    )
    for text in doc.texts:
        text.metadata.other_years = tuple(text.metadata.other_years)
    if described["tagged"]:
        doc.analysis = _analysis(table, Analysis._fields, doc.analyses)
    if present("ud_pos"):
        doc.universal = _analysis(table, _UNIVERSAL, doc.analyses)
    return doc
