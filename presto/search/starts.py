"""Where a match can start, judged by the tokens that it must have. Most of the corpus is never read."""

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np

from presto.columns import Array, spread
from presto.search.automaton import openings
from presto.search.index import Index, enclosing
from presto.search.subcorpus import Subcorpus
from presto.search.syntax import Pattern, Token

_CHUNK = 1 << 17  # starts tried together: their arrays stay in the processor's cache
_DENSE = 0.02  # of the tokens: above it, comparing every tag is faster than merging lists of positions


class _Anchor(NamedTuple):
    """Every match has one of `types` between `nearest` and `farthest` tokens after its start."""

    types: Array
    nearest: int
    farthest: int
    frequency: int


def possible_starts(
    scope: Subcorpus, items: list[Pattern], types_of: dict[Token, Array], bounds: Array
) -> Iterator[Array]:
    """In order, a chunk at a time. If the items are all plain tokens, each of them is met.

    `bounds` are the starts of the stretches, such as sentences, that no match crosses.
    """
    index, usual = scope.index, len(scope.index) // (len(bounds) - 1)
    anchors = _anchors(index, items, types_of)
    anchors.sort(key=lambda anchor: anchor.frequency * min(anchor.farthest - anchor.nearest + 1, usual))
    end = max(len(index) - sum(item.shortest for item in items) + 1, 0)
    fixed = [anchor for anchor in anchors if anchor.nearest == anchor.farthest and anchor.frequency < len(index)]
    dense = anchors[0].frequency > _DENSE * len(index)
    tags = [_tag_ranges(index, anchor.types) if dense else None for anchor in fixed]
    if any(tags) or anchors[0].frequency == len(index):
        scanned = [(anchor.nearest, ranges) for anchor, ranges in zip(fixed, tags, strict=True) if ranges]
        chunks = _by_tags(index, scanned, end)
        unchecked = [anchor for anchor, ranges in zip(fixed, tags, strict=True) if not ranges]
    else:
        chunks = _by_positions(index, anchors[0], bounds, end)
        unchecked = [anchor for anchor in fixed if anchor is not anchors[0]]
    for starts in chunks:
        if not scope.is_whole:
            starts = starts.compress(scope.holds(starts))
        for anchor in unchecked:
            starts = starts.compress(anchor.types.take(index.types[anchor.nearest :].take(starts)))
        yield starts


def _anchors(index: Index, items: list[Pattern], types_of: dict[Token, Array]) -> list[_Anchor]:
    anchors, nearest, farthest = [], 0, 0.0
    for place, item in enumerate(items):
        rest = tuple(items[place:])
        if any(later.shortest for later in rest):
            types = reduce(np.logical_or, map(types_of.__getitem__, {token for token, _ in openings(rest)}))
            anchors.append(
                _Anchor(
                    types,
                    nearest,
                    int(min(farthest, nearest + len(index))),
                    int(index.frequencies.compress(types).sum()),
                )
            )
        nearest, farthest = nearest + item.shortest, farthest + item.longest
    return anchors


def _tag_ranges(index: Index, types: Array) -> list[list[int]] | None:
    """The first and last codes of the runs of tags that give just these types, if any do."""
    wanted = np.zeros(len(index.vocabularies["pos"]), bool)
    wanted[index.codes["pos"].compress(types)] = True
    if not np.array_equal(wanted.take(index.codes["pos"]), types):
        return None
    return (np.flatnonzero(np.diff(wanted, prepend=False, append=False)).reshape(-1, 2) - [0, 1]).tolist()


def _by_tags(index: Index, scanned: list[tuple[int, list[list[int]]]], end: int) -> Iterator[Array]:
    for at in range(0, end, 2 * _CHUNK):
        passing = np.ones(min(2 * _CHUNK, end - at), bool)
        for offset, ranges in scanned:
            tags = index.tags[at + offset : at + offset + len(passing)]
            # Tags are unsigned, so that one below the range wraps round to above it.
            passing &= reduce(np.logical_or, (tags - first <= last - first for first, last in ranges))
        yield np.flatnonzero(passing) + at


def _by_positions(index: Index, anchor: _Anchor, bounds: Array, end: int) -> Iterator[Array]:
    positions = index.positions(anchor.types)
    starts = positions - min(anchor.nearest, len(index))
    if anchor.farthest > anchor.nearest:
        firsts = np.maximum(positions - min(anchor.farthest, len(index)), bounds[enclosing(bounds, positions)])
        firsts[1:] = np.maximum(firsts[1:], starts[:-1] + 1)
        starts = spread(firsts, np.maximum(starts + 1 - firsts, 0))
    starts = starts[slice(*starts.searchsorted(np.array([0, end], np.int32)))]
    for at in range(0, len(starts), _CHUNK):
        yield starts[at : at + _CHUNK].astype(np.intp)
