"""The tokens that keep company with a query's matches: in a window, or by a relation of the tree.

A window stays inside the sentence. A token between two matches belongs to the nearer one, and a match is
never in a window: so no token is counted twice, and the four cells of the contingency table add up.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from presto import relations
from presto.columns import Array, Column, spread
from presto.errors import PrestoError
from presto.search.index import Index, enclosing
from presto.search.matching import Matches
from presto.search.subcorpus import Subcorpus
from presto.translation import gettext

MAX_WINDOW = 50
UPWARDS = "_of"  # `obj` are a word's objects, and `obj_of` the words whose object it is
MAIN = "main"
_MAIN = ("nsubj", "obj", "obl", "amod", "nmod", "advmod")


class Window(NamedTuple):
    left: int
    right: int

    @classmethod
    def of(cls, both: int, left: int | None, right: int | None) -> Window:
        return cls(both if left is None else left, both if right is None else right)


class Neighbours(NamedTuple):
    matches: Array  # the number of each one's match
    positions: Array
    distances: Array  # negative on the left

    def counted(self, scope: Subcorpus) -> Neighbours:
        return self.where(scope.index.flags.take(self.positions) & scope.left_out == 0) if scope.left_out else self

    def where(self, kept: Array) -> Neighbours:
        return Neighbours(*(each.compress(kept) for each in self))


def _in_window(index: Index, matches: Matches, window: Window) -> Iterator[Neighbours]:
    if min(window) < 0 or not 0 < max(window) <= MAX_WINDOW:
        cause = gettext("a window has from 0 to %(most)s tokens on each side, and at least one in all", most=MAX_WINDOW)
        raise PrestoError(cause)
    starts, ends, _ = matches
    left = np.minimum(starts - index.sentences.take(enclosing(index.sentences, starts)), window.left)
    right = np.minimum(index.sentences[1:].take(enclosing(index.sentences, ends - 1)) - ends, window.right)
    gaps = np.maximum(starts[1:] - ends[:-1], 0)
    share = np.maximum((gaps + 1) // 2, gaps - left[1:])
    right[:-1] = np.minimum(right[:-1], share)
    left[1:] = np.minimum(left[1:], gaps - right[:-1])
    for sign, edge, reach, size in [(-1, starts, left, window.left), (1, ends - 1, right, window.right)]:
        for distance in range(sign, sign * (size + 1), sign):
            reaching = np.flatnonzero(reach >= abs(distance))
            yield Neighbours(
                reaching, edge.take(reaching) + np.intp(distance), np.broadcast_to(distance, len(reaching))
            )


def _stems(index: Index) -> Column:
    """Of each relation of the index. A contraction counts as its second word."""
    index.of_trees("relations")
    return Column.of(relations.stem(name.rpartition("+")[2]) for name in index.vocabularies["relations"].tolist())


def relations_of(index: Index) -> list[str]:
    return [name + way for name in sorted(set(_stems(index).values) - {"", "root"}) for way in ("", UPWARDS)]


def named(index: Index, names: str | Iterable[str]) -> list[str]:
    known, typed = relations_of(index), (names if isinstance(names, str) else " ".join(names)).replace(",", " ").split()
    main = [each for way in ("", UPWARDS) for name in _MAIN if (each := name + way) in known] or known
    found = [each for name in typed for each in (main if name == MAIN else [name if name in known else name.lower()])]
    if unknown := [name for name in found if name not in known]:
        raise PrestoError(
            gettext(
                "the trees have no relation %(name)r; give %(main)s, or some of %(names)s",
                name=unknown[0],
                main=MAIN,
                names=" ".join(known),
            )
        )
    return list(dict.fromkeys(found))


def _by_relation(index: Index, matches: Matches, relation: str) -> Neighbours:
    """The other ends of the arcs that enter or leave a match."""
    (starts, ends, _), stems = matches, _stems(index)
    wanted, is_upwards = stems.where(relation.removesuffix(UPWARDS).__eq__), relation.endswith(UPWARDS)
    if is_upwards:
        tokens = spread(starts, ends - starts)
    else:
        sentences = np.unique(enclosing(index.sentences, spread(starts, ends - starts)))
        tokens = spread(index.sentences[sentences], index.sentences[sentences + 1] - index.sentences[sentences])
    tokens = tokens.compress(wanted.take(index.of_trees("relations").take(tokens)))
    heads = tokens + index.of_trees("heads").take(tokens)
    own, others = (tokens, heads) if is_upwards else (heads, tokens)
    numbers = enclosing(starts, own)
    distances = others - others.clip(starts[numbers], ends[numbers] - 1)
    return Neighbours(numbers, others, distances).where((numbers >= 0) & (own < ends[numbers]) & (distances != 0))


def neighbours(scope: Subcorpus, matches: Matches, reach: Window | str) -> Iterator[Neighbours]:
    """Some at a time. No match may be inside another."""
    index = scope.index
    found = [_by_relation(index, matches, reach)] if isinstance(reach, str) else _in_window(index, matches, reach)
    return (each.counted(scope) for each in found)
