"""Writing an index. Memory holds the distinct analyses and one input file; the tokens go straight to disk."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from presto.columns import Array, Column, spread
from presto.document import CORRECTED, FOREIGN, GLUED, NOTE, Document, Metadata, Text
from presto.errors import InputError, PrestoError
from presto.outputs import whole_folder
from presto.search.index import ATTRIBUTES, BREAK, MANIFEST, PLACES, SENTENCE, VERSION, own_files, seal
from presto.search.results import printable
from presto.search.vocabulary import write_vocabulary

MAX_TOKENS = 2_000_000_000  # positions are 32-bit
_CHUNK = 1 << 21

# A type is its ATTRIBUTES as one string, which is several times faster to make and look up than a tuple.
Type = str
SEPARATOR = "\0"
_PICK = attrgetter(*ATTRIBUTES)
_FLAGS = NOTE | FOREIGN | GLUED | CORRECTED


class IndexedFile(NamedTuple):
    path: str
    texts: list[Metadata]
    sizes: list[int]

    @classmethod
    def of(cls, path: str, texts: Sequence[Text], tokens: int) -> IndexedFile:
        return cls(path, [text.metadata for text in texts], np.diff([*(text.start for text in texts), tokens]).tolist())


@dataclass
class Piece:
    """Some documents, reduced to what the index keeps. It is what a worker process sends back."""

    sources: list[IndexedFile]
    tagset: str = ""
    types: list[Type] = field(default_factory=list)
    tokens: Array = field(default_factory=lambda: np.empty(0, np.int32))  # each one's row of `types`
    flags: Array = field(default_factory=lambda: np.empty(0, np.uint8))
    places: dict[str, tuple[Array, Column]] = field(default_factory=dict)  # runs: first token, label

    @classmethod
    def of(
        cls,
        sources: list[IndexedFile],
        tagset: str,
        types: list[Type],
        tokens: Array,
        flags: Array,
        sentences: Array,
        columns: dict[str, Column],
    ) -> Piece:
        flags = np.append(flags & (SENTENCE - 1), np.uint8(0))
        flags[1:][(flags[1:] ^ flags[:-1]) & NOTE > 0] |= SENTENCE | BREAK
        flags[_text_starts(sources)] |= SENTENCE | BREAK
        flags[sentences] |= SENTENCE
        places = {name: _runs(columns.get(name)) for name in PLACES}
        return cls(sources, tagset, types, tokens, flags[:-1], places)


def reduce_document(document: Document) -> Piece:
    sources = [IndexedFile.of(document.path, document.texts, len(document))]
    if not len(document):
        return Piece(sources)
    used, tokens = np.unique(document.tagged(), return_inverse=True)
    types = [SEPARATOR.join(_PICK(document.analyses.rows[row])) for row in used.tolist()]
    tokens = tokens.astype(np.int32)
    places = {name: document.column(name) for name in PLACES if name in document.fields}
    return Piece.of(sources, document.tagset, types, tokens, document.flags & _FLAGS, document.sentences, places)


def _text_starts(sources: list[IndexedFile]) -> Array:
    return np.cumsum([0, *(size for source in sources for size in source.sizes)], dtype=np.int32)


def _runs(column: Column | None) -> tuple[Array, Column]:
    if column is None:
        return np.zeros(1, np.int32), Column([""], np.zeros(1, np.int32))
    starts = np.flatnonzero(np.diff(column.codes, prepend=-1)).astype(np.int32)
    return starts, Column(column.values, column.codes[starts])


def write_index(pieces: Iterable[Piece], path: Path, force: bool = False) -> None:
    with whole_folder(path, own_files, force) as folder:
        types: dict[Type, int] = defaultdict(count().__next__)
        places = {name: _PlaceRuns() for name in PLACES}
        sources: list[IndexedFile] = []
        tagsets: dict[str, str] = {}
        size = 0
        with (folder / "types").open("wb") as type_stream, (folder / "flags").open("wb") as flag_stream:
            for piece in pieces:
                sources += piece.sources
                if not len(piece.tokens):
                    continue
                tagsets.setdefault(piece.tagset, piece.sources[0].path)
                _check_tagsets(tagsets)
                if size + len(piece.tokens) > MAX_TOKENS:
                    raise PrestoError(f"an index holds {MAX_TOKENS:,} tokens at most; split the corpus")
                numbers = np.fromiter(map(types.__getitem__, piece.types), np.int32, len(piece.types))
                type_stream.write(numbers[piece.tokens].data)
                flag_stream.write(piece.flags.data)
                for name, runs in places.items():
                    runs.add(size, *piece.places[name])
                size += len(piece.tokens)
            flag_stream.write(bytes([SENTENCE | BREAK]))
        if not size:
            raise PrestoError("there is no token to index")
        _write_types(folder, list(types))
        _write_tokens(folder, np.load(folder / "pos.npy"))
        for name, runs in places.items():
            runs.write(folder / name)
        np.save(folder / "texts", _text_starts(sources))
        manifest = {
            "version": VERSION,
            "tagset": next(iter(tagsets)),
            "metadata": _metadata(sources),
            "fields": ATTRIBUTES + PLACES,
        }
        (folder / MANIFEST).write_text(json.dumps(manifest | {"checksum": seal(manifest)}), "ascii")


def _check_tagsets(tagsets: dict[str, str]) -> None:
    if len(tagsets) > 1:
        (other, other_path), (one, path) = tagsets.items()
        cause = f"has {one} tags, but {other_path} has {other} tags; an index holds one tagset"
        raise InputError(path, cause)


class _PlaceRuns:
    def __init__(self) -> None:
        self.labels: dict[str, int] = defaultdict(count().__next__)
        self.runs: list[Array] = []

    def add(self, offset: int, starts: Array, labels: Column) -> None:
        codes = np.fromiter(map(self.labels.__getitem__, labels.values), np.int32)
        self.runs.append(np.stack([starts + offset, codes[labels.codes]]))

    def write(self, stem: Path) -> None:
        runs = np.concatenate(self.runs, axis=1)
        runs[1] = write_vocabulary(stem.with_suffix(".arrow"), list(self.labels))[runs[1]]
        np.save(stem, runs)


def _write_types(folder: Path, types: list[Type]) -> None:
    cells = zip(*(each.split(SEPARATOR) for each in types), strict=True)
    columns: dict[str, Sequence[str]] = dict(zip(ATTRIBUTES, cells, strict=True))
    # Text that another tool tagged has no modern spelling.
    columns["norm"] = [norm or form for form, norm in zip(columns["form"], columns["norm"], strict=True)]
    for name, strings in columns.items():
        np.save(folder / name, write_vocabulary(folder / f"{name}.arrow", strings))


def _room(path: Path, dtype: Any, size: int) -> Array:
    """A mapped array whose bytes are all written first: on a full disk, a mapping with holes kills the process."""
    np.save(path, np.zeros(size, dtype))
    return np.load(path, "r+")


def _write_tokens(folder: Path, tag_of_type: Array) -> None:
    """Turns the two raw streams into arrays, and inverts the types by a counting sort, a chunk at a time."""
    flags = np.memmap(folder / "flags", np.uint8, "r")
    np.save(folder / "flags", flags)
    for name, bit in [("sentences", SENTENCE), ("breaks", BREAK)]:
        starts = [np.flatnonzero(flags[at : at + _CHUNK] & bit) + at for at in range(0, len(flags), _CHUNK)]
        np.save(folder / name, np.concatenate(starts, dtype=np.int32))

    types = np.memmap(folder / "types", np.int32, "r")
    np.save(folder / "types", types)
    chunks, type_count = range(0, len(types), _CHUNK), len(tag_of_type)
    tag_of_type = tag_of_type.astype(np.min_scalar_type(tag_of_type.max()))
    tags = _room(folder / "tags.npy", tag_of_type.dtype, len(types))
    counts = (np.bincount(types[at : at + _CHUNK], minlength=type_count) for at in chunks)
    frequencies = sum(counts, np.zeros(type_count, np.int64))
    np.save(folder / "frequencies", frequencies.astype(np.int32))
    postings = _room(folder / "postings.npy", np.int32, len(types))
    free = frequencies.cumsum() - frequencies
    for at in chunks:
        chunk = types[at : at + _CHUNK].astype(np.int64)
        tags[at : at + _CHUNK] = tag_of_type.take(chunk)
        added = np.bincount(chunk, minlength=type_count)
        # Sorting type and position packed in one integer is several times faster than a stable argsort.
        packed = np.sort(chunk << 32 | np.arange(at, at + len(chunk)))
        postings[spread(free, added)] = packed & 0xFFFFFFFF
        free += added
    del flags, types
    (folder / "flags").unlink()
    (folder / "types").unlink()


def _metadata(sources: list[IndexedFile]) -> dict[str, list[str]]:
    rows = [
        {key.lower(): value for key, value in metadata.extra.items()}
        | {
            "text": printable(f"{path}#{number}" if len(texts) > 1 else path),
            "year": str(metadata.year or ""),
            "century": str(metadata.century or ""),
            "title": metadata.title,
            "author": metadata.author,
            "genre": metadata.genre,
        }
        for path, texts, _ in sources
        for number, metadata in enumerate(texts, 1)
    ]
    usual = ["text", "year", "century", "title", "author", "genre"]
    columns = dict.fromkeys([*usual, *(key for row in rows for key in row)])
    return {column: [row.get(column, "") for row in rows] for column in columns}
