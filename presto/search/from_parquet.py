"""Parquet files as pieces of an index. No document is rebuilt, which on short texts takes several times as long."""

from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from presto.columns import Column
from presto.document import Document
from presto.errors import InputError
from presto.formats import parquet_reader
from presto.formats.arrow import from_strings
from presto.search.index import ATTRIBUTES
from presto.search.pieces import OWN_FIELDS, SEPARATOR, IndexedDocument, Piece, text_starts

_BATCH = 1_000_000  # tokens


def read_pieces(path: Path) -> list[Piece]:
    with parquet_reader.faults_of(path):
        batches = parquet_reader.batches(path, [*ATTRIBUTES, *OWN_FIELDS, *parquet_reader.STRUCTURE], _BATCH)
        return [_piece(path, rows) for rows in batches]


def _piece(path: Path, rows: parquet_reader.Rows) -> Piece:
    if not all(each.tagged for each in rows.documents):
        raise InputError(path, "holds a text that is not tagged")
    sources = [
        IndexedDocument.of(each.path, [(text.start, text.metadata) for text in each.texts], each.tokens, each.tagset)
        for each in rows.documents
    ]
    if not len(rows.table):
        return Piece(sources)
    cells, tokens = rows.combinations(ATTRIBUTES)
    types = pc.binary_join_element_wise(*cells, from_strings([SEPARATOR])[0]).to_pylist()
    plain = Document(
        str(path), Column.blank(len(tokens)), np.union1d(rows.sentences(), text_starts(sources)), rows.flags()
    )
    return Piece.of(sources, Column(types, tokens), rows.filling(plain, list(filter(rows.has, OWN_FIELDS))))
