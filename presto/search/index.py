"""An index on disk, memory-mapped. A *type* is a distinct analysis; a token is a type number and a few columns."""

import json
import zlib
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from presto import layout
from presto.columns import Array, spread
from presto.errors import InputError
from presto.fields import Kind, names_of
from presto.files import read_text
from presto.search.vocabulary import Vocabulary
from presto.translation import gettext

VERSION = 2
MANIFEST, SOURCES = "presto-index.json", "sources.json"
ATTRIBUTES = names_of(lambda field: field.indexed and field.kind is Kind.ANALYSIS)
PLACES = names_of(lambda field: field.indexed and field.kind is Kind.LABEL)
_UNLISTED = ("form", "lemma", "pos", "morph", "norm", "page", "line")  # the fields of a manifest that lists none
# A value for each token. A file may go on past the tokens that the manifest counts: see `build`.
COLUMNS = {
    "types": np.dtype("<i4"),
    "flags": np.dtype("u1"),
    "tags": np.dtype("<u2"),  # its code of `pos`
    "structure": np.dtype("<u2"),  # see `layout`
    "confidence": np.dtype("<f2"),  # 0 where it is not known
    "heads": np.dtype("<i4"),  # the distance to its head; 0 if it has none
    "relations": np.dtype("<u2"),
}
_OF_VERSION_1 = ("types", "flags", "tags", "postings")  # it has these alone, as .npy

# Bits added to those of Document.flags. The flags have one more cell than there are tokens, with both set.
SENTENCE = 16  # the token starts a sentence
BREAK = 32  # it starts a text, a note, or the text after a note: no match or context reaches across

_LONG_LIST = 2000


def seal(manifest: dict[str, Any]) -> int:
    """The manifest is the one file of an index that someone could edit."""
    return zlib.crc32(json.dumps(manifest).encode())


def own_files(folder: Path) -> list[str]:
    try:
        manifest = json.loads(read_text(folder / MANIFEST))
        stored = manifest.pop("checksum", None)
    except InputError, ValueError, AttributeError, TypeError:
        manifest, stored = {}, None  # a damaged index is there to be made again
    arrays = *_OF_VERSION_1, "frequencies", "posted", "texts", "sentences", "breaks", *ATTRIBUTES, *PLACES
    names = [SOURCES, *(f"{name}.npy" for name in arrays), *(f"{name}.bin" for name in (*COLUMNS, "postings"))]
    names += [f"{name}.arrow" for name in (*ATTRIBUTES, *PLACES, "relations")]
    return names + [MANIFEST] * (stored in (None, seal(manifest))) if (folder / MANIFEST).is_file() else []


class _ByField[Value](dict[str, Value]):
    def __init__(self, path: Path, values: dict[str, Value]) -> None:
        super().__init__(values)
        self._path = path

    def __missing__(self, name: str) -> Value:
        raise InputError(
            self._path, gettext("this index was made without %(name)s; run `presto index` again", name=name)
        )


class Index:
    def __init__(self, path: Path) -> None:
        self.path, self._flagged = path, dict[int, Array]()
        if not (path / MANIFEST).is_file():
            raise InputError(path, gettext("not an index; make one with `presto index INPUT... -o CORPUS`"))
        try:
            self._load()
        except (OSError, ValueError, KeyError, TypeError, EOFError) as error:
            raise InputError(
                path, gettext("the index is damaged (%(error)s); run `presto index` again", error=error)
            ) from None

    def _load(self) -> None:
        manifest = json.loads(read_text(self.path / MANIFEST))
        self.version = manifest["version"]
        if self.version not in range(1, VERSION + 1):
            raise InputError(
                self.path,
                gettext(
                    "an index of version %(version)s, which this presto cannot read; upgrade presto",
                    version=self.version,
                ),
            )
        self.tagset: str = manifest["tagset"]
        self.metadata: dict[str, list[str]] = manifest["metadata"]  # by column, a cell for each text
        self.fields = tuple(manifest.get("fields", _UNLISTED))
        self.frequencies = self._array("frequencies")
        vocabularies = {name: Vocabulary(self.path / f"{name}.arrow") for name in self.fields}
        if self.version == 1:
            columns, self.posted = {name: self._array(name) for name in _OF_VERSION_1}, self.frequencies
        else:
            self.posted, vocabularies["relations"] = self._array("posted"), Vocabulary(self.path / "relations.arrow")
            columns = {
                name: self._raw(name, kind, manifest["tokens"] + (name == "flags")) for name, kind in COLUMNS.items()
            }
            columns["postings"] = self._raw("postings", COLUMNS["types"], self.posted.sum())
        self.columns, self.vocabularies = _ByField(self.path, columns), _ByField(self.path, vocabularies)
        # The postings are the positions of type 0 in order, then those of type 1... The last tokens may have none.
        self.types, self.flags, self.tags, self.postings = map(columns.__getitem__, _OF_VERSION_1)
        self._first_posting = self.posted.cumsum(dtype=np.int32) - self.posted
        # Each of these three holds first tokens, then the number of tokens.
        self.texts, self.sentences, self.breaks = map(self._array, ("texts", "sentences", "breaks"))
        # Of each type, in the vocabulary.
        self.codes = _ByField(self.path, {name: self._array(name) for name in ATTRIBUTES if name in self.fields})
        self.runs = _ByField(self.path, {name: self._array(name) for name in PLACES if name in self.fields})
        if not len(self.postings) <= len(self.types) == len(self.tags) == len(self.flags) - 1 == self.texts[-1]:
            raise ValueError("its files differ in length")

    def _array(self, name: str) -> Array:
        return np.asarray(np.load(self.path / f"{name}.npy", mmap_mode="r"))

    def _raw(self, name: str, kind: np.dtype, size: int) -> Array:
        return np.asarray(np.memmap(self.path / f"{name}.bin", kind, "r", shape=(size,)))

    def __len__(self) -> int:
        return len(self.types)

    @cached_property
    def has_trees(self) -> bool:
        return "relations" in self.vocabularies and any(self.vocabularies["relations"].tolist())

    def of_trees(self, name: str) -> Array:
        if not self.has_trees:
            raise InputError(
                self.path,
                gettext(
                    "this index has no trees; make it with `presto index --parse`, or set `parse: true` in the project"
                ),
            )
        return self.columns[name]

    def flagged(self, flags: int) -> Array:
        """The positions that have any of these."""
        if flags not in self._flagged:
            self._flagged[flags] = np.flatnonzero(self.flags[: len(self) * bool(flags)] & flags > 0).astype(np.int32)
        return self._flagged[flags]

    def positions(self, wanted: Array) -> Array:
        """Where the types that are true in `wanted` occur, in order."""
        types = np.flatnonzero(wanted)
        firsts, counts = self._first_posting[types], self.posted[types]
        # A few types hold most of the tokens, and copying a slice is much faster than picking its cells.
        long = counts > _LONG_LIST
        lists = [self.postings[a : a + n] for a, n in zip(firsts[long], counts[long], strict=True)]
        last = np.flatnonzero(wanted.take(self.types[len(self.postings) :])) + len(self.postings)
        found = np.concatenate([*lists, self.postings[spread(firsts[~long], counts[~long])], last], dtype=np.int32)
        found.sort()
        return found

    def strings(self, attribute: str, positions: Array) -> Array:
        """The form, lemma... of the tokens, as an object array."""
        codes, inverse = np.unique(self.codes[attribute][self.types[positions]], return_inverse=True)
        return self.vocabularies[attribute].take(codes)[inverse]

    def place(self, name: str, positions: Array) -> Array:
        """One of PLACES, such as the page of the tokens; empty where the source gives none."""
        if name not in self.runs:
            return np.full(len(positions), "", object)
        starts, codes = self.runs[name]
        return self.vocabularies[name].take(codes[enclosing(starts, positions)])

    def labelled_runs(self, name: str) -> tuple[Array, Array, list[str]]:
        """Of `layout` or one of PLACES: where each run starts, its code, and the labels."""
        if name == "layout":
            return self._layout_runs[0], self._layout_runs[1], layout.LAYOUTS.values
        return self.runs[name][0], self.runs[name][1], self.vocabularies[name].tolist()

    @cached_property
    def _layout_runs(self) -> tuple[Array, Array]:
        bits = self.columns["structure"].astype(np.uint8)
        starts = np.append(0, np.flatnonzero(bits[1:] != bits[:-1]) + 1).astype(np.int32)
        return starts, layout.LAYOUTS.codes[bits[starts]]


def enclosing(starts: Array, positions: Array) -> Array:
    """The number of the text, sentence or run that each position is in."""
    # With another integer type, numpy would convert the whole of `starts`.
    return starts.searchsorted(positions.astype(starts.dtype, copy=False), "right") - 1


def edges_of(starts: Array, chosen: Array, size: int) -> Array:
    """Of the runs that are chosen: where each stretch of them starts, and where it ends."""
    lengths = np.diff(starts, append=size)
    starts, chosen = np.append(starts[lengths > 0], np.int32(size)), chosen[lengths > 0]
    return starts[np.flatnonzero(np.diff(chosen, prepend=False, append=False))].astype(np.int32)
