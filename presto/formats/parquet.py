"""Parquet: a row for each token and a row group for each document. All but the TEI source comes back."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from presto.columns import Column
from presto.document import FLAG_NAMES, GLUED, Document
from presto.fields import FIELDS, Analysis, Kind, names_of
from presto.formats import heads
from presto.formats.parquet_reader import KEY, UNIVERSAL, VERSION, default_ids, numbered, read

__all__ = ["read", "write", "write_many"]

_STRINGS = pa.dictionary(pa.int32(), pa.string())
# A file has one schema, so it makes room for every field, whether or not its first document has it.
_NUMBERS = names_of(lambda field: field.kind is Kind.NUMBER)
_SCHEMA = pa.schema(
    {"path": _STRINGS, "text": pa.int32(), "year": pa.int32(), "sentence": pa.int32(), "id": pa.string()}
    | dict.fromkeys(Analysis._fields, _STRINGS)
    | dict.fromkeys(_NUMBERS, pa.float32())
    | dict.fromkeys([*FLAG_NAMES, "space_after"], pa.bool_())
    | dict.fromkeys([*(name for name in FIELDS if name not in _NUMBERS), *UNIVERSAL], _STRINGS)
    | {"row": pa.int32()}
)


def write(doc: Document, stream: BinaryIO) -> None:
    write_many([doc], stream)


def write_many(docs: Iterable[Document], stream: BinaryIO) -> None:
    """Only one document at a time is held in memory."""
    counting = dict.fromkeys(["sentence", "row"], "DELTA_BINARY_PACKED") | {"id": "DELTA_BYTE_ARRAY"}
    repeating = [name for name in _SCHEMA.names if name not in (*counting, *_NUMBERS)]
    described = []
    options = {"use_dictionary": repeating, "column_encoding": counting, "write_statistics": ["year"]}
    with pq.ParquetWriter(
        stream, _SCHEMA, compression="zstd", write_batch_size=1 << 15, write_page_checksum=True, **options
    ) as writer:
        for doc in docs:
            described.append(_describe(doc))
            if len(doc):
                arrays = _arrays(doc)
                filled = [arrays[f.name] if f.name in arrays else pa.nulls(len(doc), f.type) for f in _SCHEMA]
                writer.write_table(pa.table(filled, schema=_SCHEMA), row_group_size=len(doc))
        writer.add_key_value_metadata({KEY: json.dumps({"version": VERSION, "documents": described})})


def _describe(doc: Document) -> dict[str, Any]:
    return {
        "path": doc.path,
        "tokens": len(doc),
        "tagged": doc.analysis is not None,
        "tagset": doc.tagset,
        "model": doc.model,
        "columns": [name for name in doc.fields if name not in _NUMBERS],
        "texts": [{"start": int(text.start), "metadata": asdict(text.metadata)} for text in doc.texts],
    }


def _strings(column: Column) -> pa.Array:
    return pa.DictionaryArray.from_arrays(pa.array(column.codes, pa.int32()), pa.array(column.values, pa.string()))


def _field(doc: Document, name: str) -> pa.Array:
    """The values of a contraction's words are joined by `+`, and a word's link is numbered as in CoNLL-U."""
    if name in _NUMBERS:
        return pa.array(doc.array(name), pa.float32())
    is_head = FIELDS[name].of_words and FIELDS[name].kind is Kind.LINK
    return _strings(doc.by_token(heads.written(doc, name)) if is_head else doc.column(name))


def _arrays(doc: Document) -> dict[str, pa.Array]:
    text = doc.text_numbers()
    shown_path = doc.path.encode(errors="replace").decode()  # a file's name need not be UTF-8
    arrays = {
        "path": _strings(Column([shown_path], np.zeros(len(doc), np.int32))),
        "text": pa.array(text + 1),
        "year": pa.array([each.metadata.year for each in doc.texts], pa.int32()).take(text),
        "sentence": pa.array(doc.sentence_numbers() + 1),
        "id": numbered(doc.numbering.numbers(len(doc))) if doc.numbering.jumps else default_ids(len(doc)),
        "space_after": pa.array(doc.flags & GLUED == 0),
    }
    if tokens := sorted({*doc.own_ids, *doc.numbering.later_words()}):
        owned = np.zeros(len(doc), bool)
        owned[tokens] = True
        arrays["id"] = pc.replace_with_mask(arrays["id"], owned, pa.array(list(map(doc.token_id, tokens))))
    arrays |= {name: pa.array(doc.flags & flag > 0) for name, flag in FLAG_NAMES.items()}
    arrays |= {"form": _strings(doc.forms)} | {name: _field(doc, name) for name in doc.fields}
    for names, analysis in [(Analysis._fields, doc.analysis), (UNIVERSAL, doc.universal)]:
        if analysis is not None:
            arrays.update(
                zip(names[1:], map(_strings, doc.analyses.columns(analysis, Analysis._fields[1:])), strict=True)
            )
    if doc.rows is not None:
        arrays["row"] = pa.array(doc.rows, pa.int32())
    return arrays
