"""Writes an index, or brings one up to date. Memory holds the distinct analyses and one input file.

New tokens go after those that stay. If all stay, their files are not even copied: the new index has links to them,
and adds to their ends, past what the former index reads.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np

from presto.columns import Array, spread
from presto.errors import InputError, PrestoError
from presto.files import link_or_copy
from presto.outputs import whole_folder
from presto.search.former import Former
from presto.search.index import ATTRIBUTES, BREAK, COLUMNS, MANIFEST, PLACES, SENTENCE, VERSION, own_files, seal
from presto.search.pieces import SEPARATOR, IndexedDocument, Piece, source_sizes, text_starts
from presto.search.results import printable
from presto.search.vocabulary import write_vocabulary

MAX_TOKENS = 2_000_000_000  # positions are 32-bit
_CHUNK = 1 << 21
_UNPOSTED = 1 / 16  # of the tokens may lie past the postings: a query reads through those

Blocks = Iterable[Array]


def _append(path: Path, start: int, blocks: Blocks) -> None:
    """From this byte on. Zeros, as of a corpus without trees, are left as holes."""
    path.touch()
    with path.open("r+b") as stream:
        stream.seek(start)
        for block in blocks:
            if block.any():
                stream.write(np.ascontiguousarray(block).data)
            else:
                stream.seek(block.nbytes, 1)
        stream.truncate()


def _chunks(array: Array, spans: Iterable[Sequence[int]] | None = None) -> Iterator[Array]:
    for start, end in [(0, len(array))] if spans is None else spans:
        yield from (array[at : min(at + _CHUNK, end)] for at in range(start, end, _CHUNK))


class _Added:
    """The new tokens, in files of their own. Their labels are numbered as they are met."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.size, self.sources = folder, 0, list[IndexedDocument]()
        self.labels: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(count().__next__))
        self.labels["relations"] = defaultdict(count(1).__next__, {"": 0})  # so that a text without trees has zeros
        self.runs: dict[str, list[Array]] = {name: [np.zeros((2, 0), np.int32)] for name in PLACES}

    def add(self, piece: Piece) -> None:
        self.sources += piece.sources
        if not len(piece):
            return
        if self.size + len(piece) > MAX_TOKENS:
            raise PrestoError(f"an index holds {MAX_TOKENS:,} tokens at most; split the corpus")
        columns = dict(piece.numbers)
        for name, labels in piece.labels.items():
            columns[name] = np.fromiter(map(self.labels[name].__getitem__, labels.values), np.int32)[labels.codes]
        for name, runs in self.runs.items():
            starts = np.flatnonzero(np.diff(codes := columns.pop(name), prepend=-1))
            runs.append(np.stack([starts + self.size, codes[starts]], dtype=np.int32))
        for name, values in columns.items():
            _append(self.folder / f"{name}.new", self.size * COLUMNS[name].itemsize, [values.astype(COLUMNS[name])])
        self.size += len(piece)

    def column(self, name: str) -> Array:
        return np.memmap(self.folder / f"{name}.new", COLUMNS[name], "r") if self.size else np.zeros(0, COLUMNS[name])


class _Writer:
    def __init__(self, folder: Path, added: _Added, former: Former) -> None:
        self.folder, self.added, self.spans = folder, added, former.spans()
        self.old = former.index if self.spans else None
        self.kept = sum(end - start for start, end in self.spans)
        self.is_whole = self.old is not None and self.kept == len(self.old)

    def column(self, name: str, new: Blocks, change: Array | None = None) -> Array:
        """`change` gives the new code for each code of the former index."""
        path, kind, spare = self.folder / f"{name}.bin", COLUMNS[name], name == "flags"
        is_same = self.is_whole and (change is None or np.array_equal(change, np.arange(len(change))))
        # A longer file has been added to by an update that failed, or by that of a linked copy.
        if self.old and is_same and (self.old.path / path.name).stat().st_size == (self.kept + spare) * kind.itemsize:
            link_or_copy(self.old.path / path.name, path)
        elif self.old:
            old = _chunks(self.old.columns[name], self.spans)
            _append(path, 0, old if change is None else map(change.astype(kind).take, old))
        _append(path, self.kept * kind.itemsize, (block.astype(kind) for block in new))
        return np.memmap(path, kind, "r")

    def types(self) -> tuple[Array, Array, dict[str, Array], Array]:
        """The new numbers of the former types and of the added ones; each type's codes, and its frequency."""
        old, cells = self.old, [each.split(SEPARATOR) for each in self.added.labels["types"]]
        strings = {name: [row[at] for row in cells] for at, name in enumerate(ATTRIBUTES)}
        # Text that another tool tagged has no modern spelling.
        strings["norm"] = [norm or form for form, norm in zip(strings["form"], strings["norm"], strict=True)]
        counts = old.frequencies if old else np.zeros(0, int)
        if old and not self.is_whole:
            counts = sum(map(partial(np.bincount, minlength=len(counts)), _chunks(old.types, self.spans)))
        before, after = np.zeros((len(ATTRIBUTES), np.count_nonzero(counts)), np.int32), []
        for row, name in zip(before, ATTRIBUTES, strict=True):
            former = (old.vocabularies[name], old.codes[name][counts > 0]) if old else None
            row[:], codes = write_vocabulary(self.folder / f"{name}.arrow", strings[name], former)
            after.append(codes)
        near = np.flatnonzero(np.isin(before[0], after[0]))
        known = dict(zip(zip(*before[:, near].tolist(), strict=True), near.tolist(), strict=True))
        numbers = np.array(
            [known.get(row, -1) for row in zip(*(each.tolist() for each in after), strict=True)]
            if known
            else [-1] * len(cells),
            int,
        )
        is_new = numbers < 0
        numbers[is_new] = np.arange(is_new.sum()) + before.shape[1]
        codes = {name: np.append(own, more[is_new]) for name, own, more in zip(ATTRIBUTES, before, after, strict=True)}
        frequencies = np.append(counts[counts > 0], np.zeros(is_new.sum(), int))
        for chunk in _chunks(self.added.column("types")):
            np.add.at(frequencies, numbers, np.bincount(chunk, minlength=len(numbers)))
        return (counts > 0).cumsum() - 1, numbers, codes, frequencies.astype(np.int32)

    def labels(self, name: str, former: Array) -> tuple[Array, Array]:
        """The new codes for these of the former index, and for the added labels."""
        old = (self.old.vocabularies[name], former) if self.old else None
        return write_vocabulary(self.folder / f"{name}.arrow", list(self.added.labels[name]), old)

    def places(self, name: str) -> None:
        runs, shift = [np.zeros((2, 0), np.int32)], 0
        for start, end in self.spans:
            assert self.old
            own = self.old.runs[name]
            own = own[:, own[0].searchsorted(np.int32(start), "right") - 1 : own[0].searchsorted(np.int32(end))]
            runs.append(np.stack([own[0].clip(start) - start + shift, own[1]]))
            shift += end - start
        (starts, codes), (later, labels) = np.hstack(runs), np.hstack(self.added.runs[name])
        codes, numbers = self.labels(name, codes)
        np.save(self.folder / name, np.hstack([[starts, codes], [later + self.kept, numbers[labels]]], dtype=np.int32))

    def marks(self, name: str, flags: Array, bit: int) -> None:
        """Where the sentences, or the stretches, start."""
        start, found = 0, []
        if self.old and self.is_whole:
            start, found = self.kept, [getattr(self.old, name)[:-1]]
        found += [np.flatnonzero(flags[at : at + _CHUNK] & bit > 0) + at for at in range(start, len(flags), _CHUNK)]
        np.save(self.folder / name, np.concatenate(found, dtype=np.int32))

    def postings(self, types: Array, frequencies: Array) -> Array:
        """Inverts the types by a counting sort, a chunk at a time. Gives how many of each type are in the file."""
        old = self.old
        if old and self.is_whole and len(types) - len(old.postings) <= _UNPOSTED * len(types):
            link_or_copy(old.path / "postings.bin", self.folder / "postings.bin")
            return np.append(old.posted, np.zeros(len(frequencies) - len(old.posted), np.int32))
        postings, free = np.empty(len(types), np.int32), frequencies.cumsum() - frequencies
        for at in range(0, len(types), _CHUNK):
            chunk = types[at : at + _CHUNK].astype(np.int64)
            added = np.bincount(chunk, minlength=len(frequencies))
            # Sorting type and position packed in one integer is several times faster than a stable argsort.
            postings[spread(free, added)] = np.sort(chunk << 32 | np.arange(at, at + len(chunk))) & 0xFFFFFFFF
            free += added
        _append(self.folder / "postings.bin", 0, [postings])
        return frequencies

    def write(self) -> None:
        added, old = self.added, self.old
        renumbered, numbers, codes, frequencies = self.types()
        types = self.column("types", map(numbers.take, _chunks(added.column("types"))), renumbered)
        tags = np.arange(len(old.vocabularies["pos"]) if old else 0)
        if old:
            stays = np.diff(renumbered, prepend=-1) > 0
            tags[old.codes["pos"][stays]] = codes["pos"][renumbered[stays]]
        self.column("tags", map(codes["pos"].take, _chunks(types[self.kept :])), tags)
        names = np.arange(len(old.vocabularies["relations"]) if old else 0)
        before, after = self.labels("relations", names)
        self.column("relations", map(after.take, _chunks(added.column("relations"))), before)
        for name in ("structure", "confidence", "heads"):
            self.column(name, _chunks(added.column(name)))
        flags = self.column("flags", [*_chunks(added.column("flags")), np.array([SENTENCE | BREAK])])
        self.marks("sentences", flags, SENTENCE)
        self.marks("breaks", flags, BREAK)
        for name in PLACES:
            self.places(name)
        for name, array in (codes | {"frequencies": frequencies, "posted": self.postings(types, frequencies)}).items():
            np.save(self.folder / name, array)


def write_index(
    pieces: Iterable[Piece],
    path: Path,
    force: bool = False,
    former: Former | None = None,
    describe: Callable[[list[IndexedDocument]], object] = id,
) -> None:
    """What `former` keeps, once the pieces have been read, comes first. `describe` may change the metadata."""
    former = former or Former()
    with whole_folder(path, own_files, force) as folder:
        added = _Added(folder)
        for piece in pieces:
            added.add(piece)
        sources = [*former.kept(), *added.sources]
        if not (size := int(source_sizes(sources).sum())):
            raise PrestoError("there is no token to index")
        tagset = _tagset(sources)
        _Writer(folder, added, former).write()
        for spent in folder.glob("*.new"):
            spent.unlink()
        np.save(folder / "texts", text_starts(sources))
        former.write(folder, sources)
        describe(sources)
        manifest = {
            "version": VERSION,
            "tagset": tagset,
            "tokens": size,
            "metadata": _metadata(sources),
            "fields": ATTRIBUTES + PLACES,
        }
        (folder / MANIFEST).write_text(json.dumps(manifest | {"checksum": seal(manifest)}), "ascii")


def _tagset(sources: Sequence[IndexedDocument]) -> str:
    first, *others = (each for each in sources if sum(each.sizes))
    for other in (each for each in others if each.tagset != first.tagset):
        cause = f"has {other.tagset} tags, but {first.path} has {first.tagset} tags; an index holds one tagset"
        raise InputError(other.path, cause)
    return first.tagset


def _metadata(sources: list[IndexedDocument]) -> dict[str, list[str]]:
    rows = [
        {key.lower(): value for key, value in metadata.extra.items()}
        | {
            "text": printable(f"{source.path}#{number}" if len(source.texts) > 1 else source.path),
            "year": str(metadata.year or ""),
            "century": str(metadata.century or ""),
            "title": metadata.title,
            "author": metadata.author,
            "genre": metadata.genre,
        }
        for source in sources
        for number, metadata in enumerate(source.texts, 1)
    ]
    usual = ["text", "year", "century", "title", "author", "genre"]
    columns = dict.fromkeys([*usual, *(key for row in rows for key in row)])
    return {column: [row.get(column, "") for row in rows] for column in columns}
