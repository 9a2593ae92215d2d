"""Reads presto's Parquet files: as documents, or in batches of only some columns, which is what an index needs."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from presto.analyses import Analyses
from presto.columns import Array, Column, spread
from presto.document import FLAG_NAMES, GLUED, Document, Metadata, Text
from presto.errors import InputError
from presto.fields import FIELDS, Analysis, Kind, names_of
from presto.formats import heads
from presto.formats.arrow import distinct, from_integers, to_numbers, with_default
from presto.identifiers import ID_PREFIX, Numbering

VERSION = 1
KEY = "presto"  # of our part of the footer
UNIVERSAL = ["form", *(f"ud_{name}" for name in Analysis._fields[1:])]
STRUCTURE = ("sentence", *FLAG_NAMES, "space_after")  # the columns that `Rows.sentences` and `Rows.flags` read


def numbered(numbers: Array) -> pa.Array:
    return pc.binary_join_element_wise(ID_PREFIX, pa.array(numbers).cast("string"), "")


@lru_cache(1)
def _numbered(size: int) -> pa.Array:
    return numbered(np.arange(1, size + 1))


def default_ids(size: int) -> pa.Array:
    """Documents of all but the largest sizes share one array."""
    return _numbered(max(size, 1 << 18)).slice(0, size)


class Described(NamedTuple):
    """What the footer says of a document."""

    path: str
    tokens: int
    tagged: bool
    tagset: str
    model: str
    columns: list[str]
    texts: list[Text]

    @classmethod
    def of(cls, stored: dict[str, Any]) -> Described:
        texts = [Text(text["start"], Metadata(**text["metadata"])) for text in stored["texts"]]
        for text in texts:
            text.metadata.other_years = tuple(text.metadata.other_years)
        return cls(**stored)._replace(texts=texts)


class Rows(NamedTuple):
    """The tokens of one or more documents."""

    documents: list[Described]
    table: pa.Table

    def has(self, name: str) -> bool:
        return name in self.table.column_names and self.table[name].null_count < len(self.table)

    def numbers(self, name: str) -> Array:
        """Documents without the column have zeros."""
        array = self.table[name].combine_chunks()
        return with_default(array, 0) if array.null_count else np.array(to_numbers(array))

    def labels(self, name: str) -> Column:
        """Documents without the column have nulls, which become the empty label."""
        array = self.table[name].combine_chunks()
        values, codes = array.dictionary.to_pylist(), np.full(len(array), len(array.dictionary), np.int32)
        codes[to_numbers(array.is_valid()) > 0] = to_numbers(array.indices.drop_null())
        return Column(values + [""] * (array.null_count > 0), codes)

    def flags(self) -> Array:
        bits = [self.numbers(name) * bit for name, bit in {**FLAG_NAMES, "space_after": GLUED}.items()]
        return np.bitwise_or.reduce(bits) ^ np.uint8(GLUED)

    def sentences(self) -> Array:
        """The rows where the number changes. One that opens a document may be missing."""
        return np.append(np.flatnonzero(np.diff(self.numbers("sentence"), prepend=0)), len(self.table))

    def filling(self, doc: Document, names: Sequence[str]) -> Document:
        """With these fields of the tokens' own."""
        for name in (name for name in names if not FIELDS[name].of_words):
            if FIELDS[name].kind is Kind.NUMBER:
                doc.fill(name, self.numbers(name))
            else:
                doc.fill_from(name, self.labels(name))
        return _with_words(doc, {name: self.labels(name) for name in names if FIELDS[name].of_words})

    def combinations(self, names: Sequence[str]) -> tuple[list[pa.Array], Array]:
        """The distinct rows of these columns, as a column of strings for each name, and the number of each token's."""
        columns = [self.table[name].combine_chunks() for name in names]
        key, size = np.zeros(len(self.table), np.int64), 1
        for column, following in zip(columns, [*columns[1:], None], strict=True):
            key, size = key * len(column.dictionary) + to_numbers(column.indices), size * len(column.dictionary)
            if following is None or size * len(following.dictionary) >= 2**63:
                keys, numbers = distinct(key)
                key, size = numbers.astype(np.int64), len(keys)
        examples = np.empty(size, np.int64)
        examples[key] = np.arange(len(key))
        return [column.take(from_integers(examples)).dictionary_decode() for column in columns], key.astype(np.int32)


@contextmanager
def faults_of(path: str | Path) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, LookupError, TypeError, ValueError) as error:
        raise InputError(path, f"not a readable Parquet file ({error})") from None


def batches(path: str | Path, names: Sequence[str] | None = None, tokens: int = 0) -> Iterator[Rows]:
    """Whole documents of one tagset, until they have so many tokens. Call it within `faults_of`."""
    with Path(path).open("rb") as stream:
        file = pq.ParquetFile(stream, page_checksum_verification=True)
        stored = json.loads((file.metadata.metadata or {}).get(KEY.encode(), "{}"))
        if "version" not in stored:
            raise InputError(path, "this Parquet file was not written by presto")
        if stored["version"] != VERSION:
            raise InputError(path, f"has format version {stored['version']}, not {VERSION}; export it again")
        documents = list(map(Described.of, stored["documents"]))
        first = first_group = group = missing = size = 0
        for end, described in enumerate(documents, 1):
            missing, size = missing + described.tokens, size + described.tokens
            while missing > 0:
                missing, group = missing - file.metadata.row_group(group).num_rows, group + 1
            if end == len(documents) or size >= tokens or documents[end].tagset != described.tagset:
                yield Rows(documents[first:end], file.read_row_groups(range(first_group, group), names, False))
                first, first_group, size = end, group, 0


def read(path: str | Path) -> Iterator[Document]:
    with faults_of(path):
        yield from map(_document, batches(path))


def _document(rows: Rows) -> Document:
    (described,), table = rows
    own = np.flatnonzero(to_numbers(pc.not_equal(table["id"].combine_chunks(), default_ids(len(table)))))
    # With the tokens after them, where the numbers may come back to the usual ones.
    own = np.union1d(own, own[own + 1 < len(table)] + 1)
    numbering, own_ids = Numbering.among(dict(zip(own.tolist(), table["id"].take(own).to_pylist(), strict=True)))
    doc = Document(
        described.path,
        rows.labels("form"),
        rows.sentences(),
        rows.flags(),
        described.texts,
        own_ids=own_ids,
        numbering=numbering,
        rows=rows.numbers("row") if rows.has("row") else None,
        tagset=described.tagset,
        model=described.model,
    )
    if described.tagged:
        analyses = Analyses()
        analysis = _analysis(rows, Analysis._fields, analyses)
        doc.set_analyses(analyses, analysis, _analysis(rows, UNIVERSAL, analyses) if rows.has("ud_pos") else None)
    return rows.filling(doc, [*filter(rows.has, names_of(lambda field: field.kind is Kind.NUMBER)), *described.columns])


def _analysis(rows: Rows, names: Sequence[str], analyses: Analyses) -> Array:
    """Adds the distinct analyses to the table, and gives each token's row. An older file lacks the last fields."""
    columns, numbers = rows.combinations([name for name in names if name in rows.table.column_names])
    return analyses.extend(map(Analysis, *(column.to_pylist() for column in columns)))[numbers]


def _with_words(doc: Document, columns: dict[str, Column]) -> Document:
    """The columns have `+` between the values of a contraction's words."""
    if not columns:
        return doc
    counted = columns.get("head") or next(iter(columns.values()))
    sizes = np.array([cell.count("+") + 1 for cell in counted.values], int)[counted.codes]
    doc = replace(doc, words=np.append(0, sizes.cumsum()))
    for name, column in columns.items():
        parts = [value.split("+") for value in column.values]
        counts, values = np.array(list(map(len, parts)), int), Column.of(part for each in parts for part in each)
        words = spread((counts.cumsum() - counts)[column.codes], sizes)
        of_words = values.take(np.minimum(words, counts.cumsum()[column.codes].repeat(sizes) - 1))
        doc.fill(name, heads.parsed(doc, of_words) if FIELDS[name].kind is Kind.LINK else of_words)
    return doc
