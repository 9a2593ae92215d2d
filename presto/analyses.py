"""The table of analyses, which tokens point into, and what people say over it."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from presto.columns import Array, Column, renumbered
from presto.fields import Analysis

_RENDERED_AT_ONCE = 4096

# Some analyses or tokens, as a column of strings for each field. Work on columns spares a Python call for each row.
ByField = Mapping[str, Sequence[str]]


def by_field(rows: Sequence[Analysis]) -> ByField:
    return {name: list(map(itemgetter(at), rows)) for at, name in enumerate(Analysis._fields)}


class Given(NamedTuple):
    """What a person says of a token, which stands over the tagger. A field that is not named is the tagger's.

    A link is the distance to its token, such as `-3`, and `0` for a root.
    `upos` is a UD tag that a file has beside `pos`.
    """

    origin: str  # editor, for what the source has, or corrected
    values: Mapping[str, str]
    by_hand: bool = False  # edited in a tagged file, where a `morph` or a `norm` that is the tagger's was only left


class Analyses:
    """It only grows. A tagger shares one between all the documents it tags."""

    def __init__(self, rows: Iterable[Analysis] = ()) -> None:
        self._rows = list(rows)
        self._numbers: dict[Analysis, int] = {}
        self._rendered: dict[Hashable, tuple[Array, int]] = {}

    @property
    def rows(self) -> Sequence[Analysis]:
        return self._rows

    def add(self, analysis: Analysis) -> int:
        self._rows.append(analysis)
        return len(self._rows) - 1

    def number(self, analysis: Analysis) -> int:
        """As `add`, but an analysis that came this way before is not added again."""
        if analysis not in self._numbers:
            self._numbers[analysis] = self.add(analysis)
        return self._numbers[analysis]

    def extend(self, rows: Iterable[Analysis]) -> Array:
        """Gives their numbers."""
        first = len(self._rows)
        self._rows += rows
        return np.arange(first, len(self._rows), dtype=np.int32)

    def used(self, numbers: Array) -> tuple[list[Analysis], Array]:
        """The distinct rows in the order of the text, whatever else the table holds, and each token's among them."""
        used, places = renumbered(numbers, len(self._rows))
        return list(map(self._rows.__getitem__, used.tolist())), places

    def copy_from(self, other: Analyses, numbers: Array) -> Array:
        """Adds the rows of `other` that these tokens use, and gives each token's new row."""
        rows, places = other.used(numbers)
        return self.extend(rows)[places]

    def columns(self, numbers: Array, names: Sequence[str]) -> list[Column]:
        rows, places = self.used(numbers)
        return [Column.of(map(itemgetter(Analysis._fields.index(name)), rows)).take(places) for name in names]

    def rendered(self, render: Callable[[ByField], Iterable[Any]]) -> Array:
        """What `render` makes of each row, as an object array. It sees a row once, however many documents ask."""
        cells, done = self._rendered.get(render) or (np.empty(0, object), 0)
        total = len(self._rows)
        if total > len(cells):
            cells = np.concatenate([cells[:done], np.empty(2 * total - done, object)])
        for start in range(done, total, _RENDERED_AT_ONCE):
            rows = self._rows[start : start + _RENDERED_AT_ONCE]
            cells[start : start + len(rows)] = np.fromiter(render(by_field(rows)), object, len(rows))
        self._rendered[render] = cells, total
        return cells
