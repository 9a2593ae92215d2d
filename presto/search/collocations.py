"""The words that keep company with a query's matches, or with its targets."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from presto.columns import Array
from presto.errors import PrestoError
from presto.search.counting import Unit
from presto.search.matching import Matches
from presto.search.measures import MEASURES, association
from presto.search.neighbours import Window, named, neighbours
from presto.search.results import Result, constant
from presto.search.subcorpus import Partition, Subcorpus
from presto.translation import gettext

ORDERS = (*MEASURES, "frequency", "distance_variance")
MAX_PARTS = 200
_FIGURES = ("frequency", "corpus_frequency", "expected", "distance_mean", "distance_variance", *MEASURES)


class Near(NamedTuple):
    """A row of a table of collocates."""

    word: str
    unit: str
    pos: str | None
    window: Window
    relation: str | None = None  # in place of the window


def near(scope: Subcorpus, matches: Matches, row: Near) -> tuple[Matches, Array]:
    """The lines behind a row of `collocates`, and the position of each occurrence that it counts."""
    index, matches, unit = scope.index, matches.focus().outermost(), Unit(scope.index, row.unit, row.pos)
    wanted, reaches = unit.codes == unit.code(row.word), named(index, row.relation) if row.relation else [row.window]
    every = (each for reach in reaches for each in neighbours(scope, matches, reach))
    found = [each.where(wanted.take(index.types.take(each.positions))) for each in every]
    numbers, positions, _ = map(np.concatenate, zip(*found, strict=True))
    return matches.take(np.unique(numbers)), np.sort(positions)


def collocates(
    divided: Partition,
    matches: Matches,
    unit: Unit,
    window: Window,
    *,
    relations: str | Iterable[str] = (),
    order: str = "log_likelihood",
    min_frequency: int | None = None,
    top: int | None = None,
) -> Result:
    """With `relations`, those of each, in place of the window's."""
    if order not in ORDERS:
        raise PrestoError(
            gettext("collocates are sorted by %(names)s; not by %(name)r", names=", ".join(ORDERS), name=order)
        )
    if min_frequency is None:
        min_frequency = 3 if order in ("mi", "distance_variance") else 1  # else single meetings come first
    if (parts := len(divided.parts)) > MAX_PARTS:
        cause = gettext(
            "collocates are compared in %(most)s parts at most, and there are %(parts)s", most=MAX_PARTS, parts=parts
        )
        raise PrestoError(cause)
    chosen, matches, blocks = named(unit.index, relations) if relations else [], matches.focus(), []
    reaches: list[Window | str] = [*chosen] or [window]
    for name, part in divided.parts.items():
        own, by_type = matches.take(part.holds(matches.starts, matches.ends)), part.type_frequencies()
        for reach in reaches:
            codes, figures = _figures(part, own, unit, reach, by_type, min_frequency)
            key = figures[order] if order == "distance_variance" else -figures[order]
            if order == "chi_square":  # as high for words that avoid the node as for those that seek it
                key = key * np.sign(figures["t"])
            best = np.lexsort([-figures["frequency"], key])[:top]
            labels = {"part": constant(name, len(best)), "relation": constant(str(reach), len(best))}
            labels[unit.attribute] = unit.vocabulary.take(codes[best])
            blocks.append(labels | {figure: values[best] for figure, values in figures.items()})
    names = [unit.attribute, *["part"] * divided.is_divided, *["relation"] * bool(chosen), *_FIGURES]
    return Result.stacked(blocks, names, divided.remarks + unit.remarks)


def _figures(
    scope: Subcorpus, matches: Matches, unit: Unit, reach: Window | str, by_type: Array, min_frequency: int
) -> tuple[Array, dict[str, Array]]:
    size = len(unit.vocabulary) + 1
    moments = np.zeros((3, size), np.int64)  # the number, the sum and the sum of squares of the distances
    for _, positions, distances in neighbours(scope, matches.outermost(), reach):
        words = unit.codes.take(scope.index.types.take(positions))
        if isinstance(reach, str):
            moments += np.array(
                [np.bincount(words, distances.astype(float) ** power, size) for power in range(3)], np.int64
            )
        elif len(words):  # all at one distance
            moments += np.bincount(words, minlength=size) * distances[0] ** np.arange(3)[:, None]
    codes = np.flatnonzero(moments[0, :-1] >= max(min_frequency, 1))
    together, total, squares = moments[:, codes]
    in_corpus = unit.total(by_type)[codes]
    with np.errstate(invalid="ignore"):
        variance = (squares - total * (total / together)) / (together - 1)
    # One head may have several matches below it.
    word = np.maximum(in_corpus, together)
    return codes, {
        "frequency": together,
        "corpus_frequency": in_corpus,
        "distance_mean": total / together,
        "distance_variance": variance,
        **association(together, moments[0].sum(), word, by_type.sum(), len(matches.starts)),
    }
