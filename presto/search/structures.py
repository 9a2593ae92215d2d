"""Where sentences, texts and the elements of TEI start and end. None runs across the edge of a note."""

from typing import NamedTuple

import numpy as np

from presto import layout
from presto.columns import Array
from presto.search.index import BREAK, SENTENCE, Index

_FLAGS = {"s": SENTENCE, "text": BREAK}


def is_inside(index: Index, structure: str, positions: Array) -> Array:
    if structure in _FLAGS:
        return np.ones(len(positions), bool)
    return index.columns["structure"].take(positions) & layout.inside(structure) > 0


def is_edge(index: Index, structure: str, positions: Array) -> Array:
    """Whether the structure that holds the token before ends here, if there is one."""
    found = index.flags.take(positions) & _FLAGS.get(structure, BREAK) > 0
    if structure not in _FLAGS:
        bits = index.columns["structure"].take(positions, mode="clip")
        found |= bits & (layout.inside(structure) | layout.opening(structure)) != layout.inside(structure)
    return found


def regions(index: Index, structure: str) -> tuple[Array, Array]:
    """Their starts and their ends."""
    if structure in _FLAGS:
        edges = index.sentences if structure == "s" else np.unique(index.texts)
        return edges[:-1], edges[1:]
    bits = index.columns["structure"] & (layout.inside(structure) | layout.opening(structure))
    changes = np.flatnonzero((bits[1:] > layout.inside(structure)) | ((bits[1:] == 0) != (bits[:-1] == 0))) + 1
    edges = np.union1d(changes, index.breaks).astype(np.int32)
    kept = bits[edges[:-1]] > 0
    return edges[:-1][kept], edges[1:][kept]


class Fence(NamedTuple):
    """What a match may not cross, and where it must start and end."""

    index: Index  # type: ignore[assignment]
    left_out: int
    within: tuple[str, ...]
    opens: str
    closes: str

    def starts(self, positions: Array) -> Array:
        """Those at which a match may start."""
        if self.left_out:
            positions = positions.compress(self.index.flags.take(positions) & self.left_out == 0)
        for structure in {*self.within, self.opens} - {"", *_FLAGS}:
            positions = positions.compress(is_inside(self.index, structure, positions))
        return positions.compress(is_edge(self.index, self.opens, positions)) if self.opens else positions

    def goes_on(self, positions: Array) -> Array:
        """Whether a match that has come so far may take the token there."""
        found = self.index.flags.take(positions) & (self.left_out | (SENTENCE if "s" in self.within else BREAK)) == 0
        for structure in set(self.within) - set(_FLAGS):
            found &= ~is_edge(self.index, structure, positions)
        return found

    def may_end(self, ends: Array) -> Array | bool:
        if not self.closes:
            return True
        return is_edge(self.index, self.closes, ends) & is_inside(self.index, self.closes, ends - 1)
