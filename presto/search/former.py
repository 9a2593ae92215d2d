"""An index that is being brought up to date: what it was made from, and which of its documents stay."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from presto.document import Metadata
from presto.errors import InputError
from presto.files import write_text
from presto.search.index import ATTRIBUTES, PLACES, SOURCES, VERSION, Index, edges_of
from presto.search.pieces import IndexedDocument, Piece, source_sizes


def _source(stored: dict) -> IndexedDocument:
    return replace(IndexedDocument(**stored), texts=[Metadata(**each) for each in stored["texts"]])


@dataclass
class Former:
    index: Index | None = None
    sources: list[IndexedDocument] = field(default_factory=list)
    known: dict[str, str] = field(default_factory=dict)  # the stamp of each file, when it was read
    has_sheet: bool = False  # of metadata
    stamps: dict[str, str] = field(default_factory=dict)  # for the new index
    _kept: dict[int, IndexedDocument] = field(default_factory=dict)  # by number, as they are now
    _by_content: dict[tuple[str, str], list[int]] = field(default_factory=lambda: defaultdict(list))

    @classmethod
    def open(cls, path: Path) -> Former:
        """Nothing stays of an index that is damaged, or has another format or other fields."""
        with suppress(InputError, OSError, ValueError, KeyError, TypeError):
            index, stored = Index(path), json.loads((path / SOURCES).read_bytes())
            sources = list(map(_source, stored["sources"]))
            is_usable = index.version == VERSION and index.fields == ATTRIBUTES + PLACES
            if is_usable and source_sizes(sources).sum() == len(index):
                return cls(index, sources, stored["stamps"], stored["has_sheet"])
        return cls()

    def keep_files(self, test: Callable[[str], bool]) -> None:
        """Before any piece is read."""
        self.stamps |= {file: stamp for file, stamp in self.known.items() if test(file)}
        for number, source in enumerate(self.sources):
            if source.file in self.stamps:
                self._kept[number] = source
            else:
                self._by_content[source.path, source.digest].append(number)

    def without_known(self, piece: Piece) -> Piece:
        """The documents that the index has with the same tokens stay where they are."""
        is_new = []
        for source in piece.sources:
            is_new.append(not (numbers := self._by_content.get((source.path, source.digest))))
            self._kept |= {numbers.pop(): source} if numbers else {}
        return piece.only(is_new)

    def write(self, folder: Path, sources: Sequence[IndexedDocument]) -> None:
        """For the next update, with the metadata that the texts themselves have."""
        stored = {"stamps": self.stamps, "has_sheet": self.has_sheet, "sources": sources}
        write_text(folder / SOURCES, json.dumps(stored, default=vars))

    def kept(self) -> list[IndexedDocument]:
        return [self._kept[number] for number in sorted(self._kept)]

    def spans(self) -> list[list[int]]:
        """Of the tokens that stay."""
        sizes = source_sizes(self.sources)
        stays = np.isin(np.arange(len(sizes)), list(self._kept))
        return edges_of(sizes.cumsum() - sizes, stays, int(sizes.sum())).reshape(-1, 2).tolist()
