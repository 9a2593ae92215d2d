"""An index on disk, memory-mapped. A *type* is a distinct analysis; a token is a type number and flags."""

import json
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from presto.columns import Array, spread
from presto.errors import InputError
from presto.fields import Kind, names_of
from presto.files import read_text
from presto.search.vocabulary import Vocabulary

VERSION = 1
MANIFEST = "presto-index.json"
ATTRIBUTES = names_of(lambda field: field.indexed and field.kind is Kind.ANALYSIS)
PLACES = names_of(lambda field: field.indexed and field.kind is Kind.LABEL)
_UNLISTED = ("form", "lemma", "pos", "morph", "norm", "page", "line")  # the fields of a manifest that lists none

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
    arrays = "types", "flags", "tags", "postings", "frequencies", "texts", "sentences", "breaks", *ATTRIBUTES, *PLACES
    names = [*(f"{name}.npy" for name in arrays), *(f"{name}.arrow" for name in ATTRIBUTES + PLACES)]
    return names + [MANIFEST] * (stored in (None, seal(manifest))) if (folder / MANIFEST).is_file() else []


class _ByField[Value](dict[str, Value]):
    def __init__(self, path: Path, values: dict[str, Value]) -> None:
        super().__init__(values)
        self._path = path

    def __missing__(self, name: str) -> Value:
        raise InputError(self._path, f"this index was made without {name}; run `presto index` again")


class Index:
    def __init__(self, path: Path) -> None:
        self.path = path
        if not (path / MANIFEST).is_file():
            raise InputError(path, "not an index; make one with `presto index INPUT... -o CORPUS`")
        try:
            self._load()
        except (OSError, ValueError, KeyError, TypeError, EOFError) as error:
            raise InputError(path, f"the index is damaged ({error}); run `presto index` again") from None

    def _load(self) -> None:
        manifest = json.loads(read_text(self.path / MANIFEST))
        if manifest["version"] != VERSION:
            cause = f"an index of version {manifest['version']}, but this presto reads version {VERSION}"
            raise InputError(self.path, f"{cause}; run `presto index` again")
        self.tagset: str = manifest["tagset"]
        self.metadata: dict[str, list[str]] = manifest["metadata"]  # by column, a cell for each text
        self.types = self._array("types")
        self.flags = self._array("flags")
        self.tags = self._array("tags")  # each token's code of `pos`, in one byte where it fits
        self.postings = self._array("postings")  # the positions of type 0 in order, then those of type 1...
        self.frequencies = self._array("frequencies")
        self._first_posting = self.frequencies.cumsum(dtype=np.int32) - self.frequencies
        # Each of these three holds first tokens, then the number of tokens.
        self.texts, self.sentences, self.breaks = map(self._array, ("texts", "sentences", "breaks"))
        stored = manifest.get("fields", _UNLISTED)
        self.vocabularies = _ByField(self.path, {name: Vocabulary(self.path / f"{name}.arrow") for name in stored})
        # Of each type, in the vocabulary.
        self.codes = _ByField(self.path, {name: self._array(name) for name in ATTRIBUTES if name in stored})
        self._places = {name: self._array(name) for name in PLACES if name in stored}  # each run's start and code
        if not len(self.types) == len(self.tags) == len(self.postings) == len(self.flags) - 1 == self.texts[-1]:
            raise ValueError("its files differ in length")

    def _array(self, name: str) -> Array:
        return np.asarray(np.load(self.path / f"{name}.npy", mmap_mode="r"))

    def __len__(self) -> int:
        return len(self.types)

    def positions(self, wanted: Array) -> Array:
        """Where the types that are true in `wanted` occur, in order."""
        types = np.flatnonzero(wanted)
        firsts, counts = self._first_posting[types], self.frequencies[types]
        # A few types hold most of the tokens, and copying a slice is much faster than picking its cells.
        long = counts > _LONG_LIST
        lists = [self.postings[a : a + n] for a, n in zip(firsts[long], counts[long], strict=True)]
        found = np.concatenate([*lists, self.postings[spread(firsts[~long], counts[~long])]])
        found.sort()
        return found

    def strings(self, attribute: str, positions: Array) -> Array:
        """The form, lemma... of the tokens, as an object array."""
        codes, inverse = np.unique(self.codes[attribute][self.types[positions]], return_inverse=True)
        return self.vocabularies[attribute].take(codes)[inverse]

    def place(self, name: str, positions: Array) -> Array:
        """One of PLACES, such as the page of the tokens; empty where the source gives none."""
        if name not in self._places:
            return np.full(len(positions), "", object)
        starts, codes = self._places[name]
        return self.vocabularies[name].take(codes[enclosing(starts, positions)])


def enclosing(starts: Array, positions: Array) -> Array:
    """The number of the text, sentence or run that each position is in."""
    # With another integer type, numpy would convert the whole of `starts`.
    return starts.searchsorted(positions.astype(starts.dtype, copy=False), "right") - 1
