"""Documents, reduced to what an index keeps of them. A piece is what a worker process sends back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from operator import attrgetter
from zlib import crc32

import numpy as np

from presto import layout
from presto.columns import Array, Column
from presto.document import CORRECTED, FOREIGN, GLUED, NOTE, Document, Metadata
from presto.search.index import ATTRIBUTES, BREAK, PLACES, SENTENCE

# A type is its ATTRIBUTES as one string, which is several times faster to make and look up than a tuple.
SEPARATOR = "\0"
OWN_FIELDS = (*PLACES, "structure", "confidence", "head", "relation")  # of a token, that an index reads
_PICK = attrgetter(*ATTRIBUTES)
_FLAGS = NOTE | FOREIGN | GLUED | CORRECTED


@dataclass
class IndexedDocument:
    """A document of the index."""

    path: str
    texts: list[Metadata]
    sizes: list[int]
    tagset: str
    digest: str = ""  # of its tokens, by which an update knows it again
    file: str = ""  # that it was read from, which may hold others

    @classmethod
    def of(cls, path: str, texts: Sequence[tuple[int, Metadata]], tokens: int, tagset: str) -> IndexedDocument:
        return cls(
            path, [each for _, each in texts], np.diff([*(start for start, _ in texts), tokens]).tolist(), tagset
        )


def text_starts(sources: Sequence[IndexedDocument]) -> Array:
    return np.cumsum([0, *(size for source in sources for size in source.sizes)], dtype=np.int32)


def source_sizes(sources: Sequence[IndexedDocument]) -> Array:
    return np.array([sum(source.sizes) for source in sources], np.int64)


@dataclass
class Piece:
    sources: list[IndexedDocument]
    labels: dict[str, Column] = field(default_factory=dict)  # types, relations and PLACES
    numbers: dict[str, Array] = field(default_factory=dict)  # the other columns of `index.COLUMNS`

    @classmethod
    def of(cls, sources: list[IndexedDocument], types: Column, tokens: Document) -> Piece:
        """`tokens` has those of all the sources, with any of OWN_FIELDS."""
        flags = np.append(tokens.flags & _FLAGS, np.uint8(0))
        flags[1:][(flags[1:] ^ flags[:-1]) & NOTE > 0] |= SENTENCE | BREAK
        flags[text_starts(sources)] |= SENTENCE | BREAK
        flags[tokens.sentences] |= SENTENCE
        heads = tokens.linked_tokens("head") if "head" in tokens.fields else np.full(len(tokens), -1)
        confidence = np.zeros(len(tokens)) if tokens.confidence is None else np.nan_to_num(tokens.confidence)
        numbers = {
            "flags": flags[:-1],
            "structure": layout.bits_of(tokens.column("structure")),
            "confidence": confidence.astype(np.float16),
            "heads": np.where(heads < 0, 0, heads - np.arange(len(heads))).astype(np.int32),
        }
        labels = {"types": types, "relations": tokens.column("relation")} | {
            name: tokens.column(name) for name in PLACES
        }
        piece = cls(sources, labels, numbers)
        piece._sign()
        return piece

    def _sign(self) -> None:
        hashes = (
            np.fromiter(map(crc32, map(str.encode, each.values)), np.uint32)[each.codes]
            for each in self.labels.values()
        )
        arrays, start = [*hashes, *self.numbers.values()], 0
        for source in self.sources:
            digest, end = (
                blake2b(repr((source.sizes, source.tagset)).encode(), digest_size=12),
                start + sum(source.sizes),
            )
            digest.update(repr([crc32(each[start:end]) for each in arrays]).encode())
            source.digest, start = digest.hexdigest(), end

    def __len__(self) -> int:
        return int(source_sizes(self.sources).sum())

    def only(self, wanted: Sequence[bool]) -> Piece:
        """With these of its sources."""
        if all(wanted):
            return self
        kept = np.repeat(wanted, source_sizes(self.sources))
        return Piece(
            [source for source, is_wanted in zip(self.sources, wanted, strict=True) if is_wanted],
            {name: each.take(kept).compact() for name, each in self.labels.items()},
            {name: each[kept] for name, each in self.numbers.items()},
        )


def reduce_document(document: Document) -> Piece:
    texts = [(text.start, text.metadata) for text in document.texts]
    sources = [IndexedDocument.of(document.path, texts, len(document), document.tagset)]
    if not len(document):
        return Piece(sources)
    rows, tokens = document.analyses.used(document.tagged())
    return Piece.of(sources, Column([SEPARATOR.join(_PICK(row)) for row in rows], tokens), document)
