"""The words that keep company with a query's matches.

A window stays inside the sentence. A token between two matches belongs to the nearer one, and a match is
never in a window: so no token is counted twice, and the four cells of the contingency table add up.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from presto.columns import Array
from presto.errors import PrestoError
from presto.search.counting import Unit
from presto.search.index import Index, enclosing
from presto.search.matching import Matches
from presto.search.measures import MEASURES, association
from presto.search.results import Result, constant
from presto.search.subcorpus import Subcorpus, partition

ORDERS = (*MEASURES, "frequency", "distance_variance")
MAX_WINDOW = 50
MAX_PARTS = 200
_FIGURES = ("frequency", "corpus_frequency", "expected", "distance_mean", "distance_variance", *MEASURES)


class Window(NamedTuple):
    left: int
    right: int

    @classmethod
    def of(cls, both: int, left: int | None, right: int | None) -> Window:
        return cls(both if left is None else left, both if right is None else right)


def _slots(index: Index, matches: Matches, window: Window) -> Iterator[tuple[int, Array, Array]]:
    """For each distance, which matches have a token there, and its positions. None is inside another."""
    if min(window) < 0 or not 0 < max(window) <= MAX_WINDOW:
        raise PrestoError(f"a window has from 0 to {MAX_WINDOW} tokens on each side, and at least one in all")
    starts, ends = matches
    left = np.minimum(starts - index.sentences.take(enclosing(index.sentences, starts)), window.left)
    right = np.minimum(index.sentences[1:].take(enclosing(index.sentences, ends - 1)) - ends, window.right)
    gaps = np.maximum(starts[1:] - ends[:-1], 0)
    share = np.maximum((gaps + 1) // 2, gaps - left[1:])
    right[:-1] = np.minimum(right[:-1], share)
    left[1:] = np.minimum(left[1:], gaps - right[:-1])
    for sign, edge, reach, size in [(-1, starts, left, window.left), (1, ends - 1, right, window.right)]:
        for distance in range(1, size + 1):
            reaching = reach >= distance
            yield sign * distance, reaching, edge.compress(reaching) + np.intp(sign * distance)


def near(scope: Subcorpus, matches: Matches, word: str, unit: Unit, window: Window) -> Matches:
    """The matches that have the word in their window: the lines behind a row of `collocates`."""
    index, wanted = scope.index, unit.codes == unit.code(word)
    matches = matches.outermost()
    kept = np.zeros(len(matches.starts), bool)
    for _, reaching, positions in _slots(index, matches, window):
        kept[reaching] |= wanted[index.types[positions]] & (index.flags[positions] & scope.left_out == 0)
    return matches.take(kept)


def collocates(
    scope: Subcorpus,
    matches: Matches,
    unit: Unit,
    window: Window,
    *,
    by: str | int | None = None,
    order: str = "log_likelihood",
    min_frequency: int | None = None,
    top: int | None = None,
) -> Result:
    if order not in ORDERS:
        raise PrestoError(f"collocates are sorted by {', '.join(ORDERS)}; not by {order!r}")
    if min_frequency is None:
        min_frequency = 3 if order in ("mi", "distance_variance") else 1  # else single meetings come first
    divided = None if by is None else partition(scope, by)
    parts = divided.parts if divided else {"": scope}
    if len(parts) > MAX_PARTS:
        raise PrestoError(f"collocates are compared in {MAX_PARTS} parts at most, and there are {len(parts):,}")
    blocks = []
    for name, part in parts.items():
        codes, figures = _figures(part, matches.take(part.holds(matches.starts)), unit, window, min_frequency)
        key = figures[order] if order == "distance_variance" else -figures[order]
        if order == "chi_square":  # as high for words that avoid the node as for those that seek it
            key = key * np.sign(figures["t"])
        best = np.lexsort([-figures["frequency"], key])[:top]
        labels = {unit.attribute: unit.vocabulary.take(codes[best]), "part": constant(name, len(best))}
        blocks.append(labels | {figure: values[best] for figure, values in figures.items()})
    names = [unit.attribute, *(["part"] if divided else []), *_FIGURES]
    return Result.stacked(blocks, names, (divided or scope).remarks + unit.remarks)


def _figures(
    scope: Subcorpus, matches: Matches, unit: Unit, window: Window, min_frequency: int
) -> tuple[Array, dict[str, Array]]:
    index, size = scope.index, len(unit.vocabulary) + 1
    moments = np.zeros((3, size), np.int64)  # the number, the sum and the sum of squares of the distances
    for distance, _, positions in _slots(index, matches.outermost(), window):
        if scope.left_out:
            positions = positions.compress(index.flags.take(positions) & scope.left_out == 0)
        counts = np.bincount(unit.codes.take(index.types.take(positions)), minlength=size)
        moments += counts * np.array([[1], [distance], [distance**2]])
    codes = np.flatnonzero(moments[0, :-1] >= max(min_frequency, 1))
    together, total, squares = moments[:, codes]
    by_type = scope.type_frequencies()
    in_corpus = unit.total(by_type)[codes]
    with np.errstate(invalid="ignore"):
        variance = (squares - total * (total / together)) / (together - 1)
    return codes, {
        "frequency": together,
        "corpus_frequency": in_corpus,
        "distance_mean": total / together,
        "distance_variance": variance,
        **association(together, moments[0].sum(), in_corpus, by_type.sum(), len(matches.starts)),
    }
