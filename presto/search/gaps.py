"""Crosses a gap such as `[]*` in one step: up to the next token that the query names, or the next edge."""

import math
from functools import cached_property

import numpy as np

from presto.columns import Array
from presto.search.automaton import Automaton
from presto.search.structures import Fence
from presto.search.syntax import Sequence

_MOST_NAMED = 0.1  # of the tokens: with more, listing them costs more than walking


class Gaps:
    def __init__(self, automaton: Automaton, query: Sequence, fence: Fence) -> None:
        self._automaton, self._fence, self._usual = automaton, fence, -1
        if query.pattern.longest == query.most == math.inf and set(query.within) <= {"s", "text"}:
            counts = np.bincount(automaton.letters, fence.index.frequencies)
            if counts.max() > (1 - _MOST_NAMED) * len(fence.index):
                self._usual = int(counts.argmax())

    @cached_property
    def _stops(self) -> list[Array]:
        """Each is in order, and ends with the number of tokens."""
        index, end = self._fence.index, np.int32(len(self._fence.index))
        named, left_out = index.positions(self._automaton.letters != self._usual), index.flagged(self._fence.left_out)
        edges = index.sentences if "s" in self._fence.within else index.breaks
        return [edges, np.append(named, end), np.append(left_out, end)]

    def crossed(self, positions: Array, states: Array) -> Array:
        if self._usual < 0 or not len(waiting := np.flatnonzero(self._automaton.waits(states, self._usual))):
            return positions
        own = positions.take(waiting).astype(np.int32)
        positions[waiting] = np.minimum.reduce([stops.take(stops.searchsorted(own)) for stops in self._stops])
        return positions
