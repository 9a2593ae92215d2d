"""Parquet files as pieces of an index. No document is rebuilt, which on short texts takes several times as long."""

from pathlib import Path

import pyarrow.compute as pc

from presto.errors import InputError
from presto.formats import parquet_reader
from presto.formats.arrow import from_strings
from presto.search.build import SEPARATOR, IndexedFile, Piece
from presto.search.index import ATTRIBUTES, PLACES

_BATCH = 1_000_000  # tokens


def read_pieces(path: Path) -> list[Piece]:
    with parquet_reader.faults_of(path):
        batches = parquet_reader.batches(path, [*ATTRIBUTES, *PLACES, *parquet_reader.STRUCTURE], _BATCH)
        return [_piece(path, rows) for rows in batches]


def _piece(path: Path, rows: parquet_reader.Rows) -> Piece:
    if not all(each.tagged for each in rows.documents):
        raise InputError(path, "holds a text that is not tagged")
    files = [IndexedFile.of(each.path, each.texts, each.tokens) for each in rows.documents]
    if not len(rows.table):
        return Piece(files)
    cells, tokens = rows.combinations(ATTRIBUTES)
    types = pc.binary_join_element_wise(*cells, from_strings([SEPARATOR])[0]).to_pylist()
    places = {name: rows.labels(name) for name in PLACES if rows.has(name)}
    return Piece.of(files, rows.documents[0].tagset, types, tokens, rows.flags(), rows.sentences(), places)
