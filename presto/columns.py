"""Arrays, and strings held as arrays: what is done for each token is done in numpy."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]
BASE = np.uint64(0x9E3779B97F4A7C15)  # the odd multiplier of our hashes. Trained weights depend on it.


def spread(starts: Array, counts: Array) -> Array:
    """The ranges `start .. start + count`, one after the other."""
    ends = counts.cumsum(dtype=starts.dtype)
    result = (starts - ends + counts).repeat(counts)
    result += np.arange(len(result), dtype=result.dtype)
    return result


def gaps(marked: Array, size: int, longer_than: int) -> list[tuple[int, int]]:
    """The starts and ends of the long stretches of `size` places in which none is marked."""
    edges = np.concatenate([[-1], marked, [size]])
    found = (edges[1:] - edges[:-1] > longer_than).nonzero()[0]
    return list(zip((edges.take(found) + 1).tolist(), edges.take(found + 1).tolist(), strict=True))


def renumbered(codes: Array, size: int) -> tuple[Array, Array]:
    """The codes under `size` that occur, in order of first appearance, and each code's place among them."""
    first = np.full(size, len(codes), np.int32)
    np.minimum.at(first, codes, np.arange(len(codes), dtype=np.int32))
    used = codes[np.sort(first[first < len(codes)])]
    first[used] = np.arange(len(used))
    return used, first.take(codes)


@dataclass
class Column:
    """A string for each token, stored as an index into `values`."""

    values: list[str]
    codes: Array

    @classmethod
    def of(cls, strings: Iterable[str]) -> Column:
        index: dict[str, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(index.__getitem__, strings), np.int32)
        return cls(list(index), codes)

    @classmethod
    def blank(cls, size: int) -> Column:
        return cls([""], np.zeros(size, np.int32))

    @classmethod
    def concat(cls, columns: Sequence[Column]) -> Column:
        if all(column.values is columns[0].values for column in columns):
            return cls(columns[0].values, np.concatenate([column.codes for column in columns]))
        lists = {id(column.values): column.values for column in columns}  # parts of one column share theirs
        shared = cls.of(chain.from_iterable(lists.values()))
        firsts = dict(zip(lists, accumulate(map(len, lists.values()), initial=0), strict=False))
        codes = [shared.codes[firsts[id(column.values)] :][column.codes] for column in columns]
        return cls(shared.values, np.concatenate(codes))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, token: int) -> str:
        return self.values[self.codes[token]]

    def tolist(self) -> list[str]:
        return list(map(self.values.__getitem__, self.codes.tolist()))

    def take(self, tokens: Array | slice) -> Column:
        """It shares `values`, some of which may then be unused."""
        return Column(self.values, self.codes[tokens])

    def changed(self, values: Mapping[int, str]) -> Column:
        """With other values for some tokens."""
        every, codes = Column.of([*self.values, *values.values()]), self.codes.copy()
        codes[list(values)] = np.arange(len(self.values), len(every))
        return every.take(codes)

    def compact(self) -> Column:
        """With only the values that are used."""
        used, codes = renumbered(self.codes, len(self.values))
        return Column(list(map(self.values.__getitem__, used.tolist())), codes)

    def where(self, test: Callable[[str], object]) -> Array:
        """For each token, whether its value passes. The test runs once a value."""
        return np.fromiter(map(bool, map(test, self.values)), bool, len(self.values))[self.codes]


class Growing:
    """An array that rows are appended to."""

    def __init__(self, dtype: Any, *row_shape: int, room: int = 1024) -> None:
        self._room = np.empty((room, *row_shape), dtype)
        self.array = self._room[:0]

    def __len__(self) -> int:
        return len(self.array)

    def take(self, rows: Array) -> Array:
        return self.array.take(rows, 0)

    def grow(self, rows: int) -> Array:
        """Adds rows and gives them, to be filled."""
        size = len(self.array)
        if size + rows > len(self._room):
            self._room = np.empty((2 * (size + rows), *self._room.shape[1:]), self._room.dtype)
            self._room[:size] = self.array
        self.array = self._room[: size + rows]
        return self.array[size:]

    def append(self, rows: Array) -> None:
        self.grow(len(rows))[:] = rows

    def pad(self, size: int, value: int) -> None:
        self.grow(size - len(self))[:] = value


def one_of_each(places: Array, table: Array) -> Array:
    """Where in `places` each of them stands once. They are marked in `table`, which the caller then fills."""
    marks = np.arange(len(places))
    table[places] = marks
    return (table.take(places) == marks).nonzero()[0]
