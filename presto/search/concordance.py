"""Keyword in context."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from presto.columns import Array, spread
from presto.document import CORRECTED, FOREIGN, GLUED, NOTE
from presto.errors import PrestoError
from presto.search import collocations
from presto.search.advice import advice
from presto.search.index import PLACES, Index, enclosing
from presto.search.matching import Matches, find
from presto.search.results import Result, printable
from presto.search.subcorpus import Subcorpus, select
from presto.translation import gettext

ORDERS = ("year", "left", "right", "match")
CONTEXT = 8
_SORTED_TOKENS = 3
_BLOCK = 20_000
_NOTHING = np.empty(0, np.int32)
_MARKS = {NOTE: "note", FOREIGN: "foreign", CORRECTED: "corrected"}


class Searched(NamedTuple):
    scope: Subcorpus
    matches: Matches
    marked: Array  # in order, the positions of the collocate that was asked for, or else of the targets
    remarks: list[str]


def search(
    index: Index,
    query: str,
    where: str | Iterable[str],
    near: collocations.Near | None,
    notes: bool | None,
    foreign: bool | None,
    timeout: float,
) -> Searched:
    """Unless told otherwise a search covers everything, and the lines of a collocate what was counted."""
    notes, foreign = (near is None if asked is None else asked for asked in (notes, foreign))
    scope = select(index, where, notes=notes, foreign=foreign)
    matches = find(scope, query, timeout)
    remarks = scope.remarks + advice(index, query, len(matches.starts) > 0)
    if not near:
        return Searched(scope, matches, _NOTHING if matches.targets is None else matches.focus().starts, remarks)
    matches, marked = collocations.near(scope, matches, near)
    counts = {"occurrences": f"{len(marked):,}", "lines": f"{len(matches.starts):,}"}
    remarks.append(gettext("Occurrences of %(word)s: %(occurrences)s. Lines: %(lines)s.", word=near.word, **counts))
    if len(marked) > len(matches.starts):
        remarks.append(gettext("A line may have it more than once."))
    return Searched(scope, matches, marked, remarks)


def sampled(index: Index, matches: Matches, size: int | None, seed: int) -> Matches:
    """The same seed draws the same lines, in whatever order the texts were indexed."""
    if size is None or size >= len(matches.starts):
        return matches
    if min(size, seed) < 0:
        raise PrestoError(gettext("a sample's size and its seed cannot be negative"))
    drawn = np.random.RandomState(seed % 2**32).permutation(len(matches.starts))[:size]  # whose stream never changes
    return ordered(index, matches, "year").take(np.sort(drawn))


def years(index: Index) -> Array:
    return np.array([int(year) if year else None for year in index.metadata["year"]], object)


def _stretch(index: Index, matches: Matches) -> tuple[Array, Array]:
    """The bounds of the running text, or of the note, that each match is in."""
    stretch = enclosing(index.breaks, matches.starts)
    return index.breaks[stretch], index.breaks[stretch + 1]


def ordered(index: Index, matches: Matches, order: str) -> Matches:
    """Sorted by the three nearest tokens, whatever their case and accents; then by year and by text."""
    if order not in ORDERS:
        raise PrestoError(
            gettext("lines are sorted by %(names)s; not by %(name)r", names=", ".join(ORDERS), name=order)
        )
    dates = np.array([year or np.inf for year in years(index)])
    text_ranks = np.lexsort([np.array(index.metadata["text"]), dates]).argsort()
    keys = [text_ranks[enclosing(index.texts, matches.starts)]]
    if order != "year":
        first, end = matches[:2] if order == "match" else _stretch(index, matches)
        ranks = index.vocabularies["form"].ranks.take(index.codes["form"])
        for distance in reversed(range(_SORTED_TOKENS)):
            at = matches.ends if order == "right" else matches.starts
            at = at - distance - 1 if order == "left" else at + distance
            keys.append(np.where((first <= at) & (at < end), ranks.take(index.types.take(at, mode="clip")), -1))
    return matches.take(np.lexsort(keys))


class Marks(NamedTuple):
    """Signs to put around some tokens."""

    positions: Array = _NOTHING
    before: str = "*"
    after: str = "*"


def running_text(
    index: Index, starts: Array, ends: Array, attribute: str = "form", marks: Marks | None = None
) -> Array:
    """The text of each range of tokens. Forms are spaced as in the source."""
    positions = spread(starts, ends - starts)
    words = index.strings(attribute, positions)
    if marks and len(marks.positions):
        is_marked = marks.positions.take(enclosing(marks.positions, positions)) == positions
        words[is_marked] = marks.before + words[is_marked] + marks.after
    spaced = index.flags[positions] & (GLUED if attribute == "form" else 0) == 0
    pieces = np.stack([words, np.array(["", " "], object)[spaced.astype(np.int8)]], axis=1).ravel().tolist()
    bounds = np.cumulative_sum(2 * (ends - starts), include_initial=True).tolist()
    return np.array(["".join(pieces[a : max(a, b - 1)]) for a, b in pairwise(bounds)], object)


def sources(index: Index, positions: Array) -> dict[str, Array]:
    texts = enclosing(index.texts, positions)
    return {
        **{name: np.array(index.metadata[name], object)[texts] for name in ("text", "author", "title")},
        "year": years(index)[texts],
        **{name: index.place(name, positions) for name in PLACES},
        "token": positions - index.texts[texts] + 1,
    }


def lines(index: Index, matches: Matches, context: int = CONTEXT, marks: Marks | None = None) -> Result:
    if context < 0:
        raise PrestoError(gettext("the context cannot be negative"))
    (starts, ends, targets), (first, end) = matches, _stretch(index, matches)
    context = min(context, len(index))
    lengths = ends - starts
    flags = np.bitwise_or.reduceat(index.flags[spread(starts, lengths)], lengths.cumsum() - lengths)
    names = [" ".join(name for bit, name in _MARKS.items() if bits & bit) for bits in range(16)]
    cited = sources(index, starts)
    last = {name: cited.pop(name) for name in ("speaker", "token")}
    if targets is not None:
        last["target"] = np.where(targets < 0, "", index.strings("form", targets))
    return Result(
        {
            **cited,
            "left": running_text(index, starts - np.minimum(starts - first, context), starts, marks=marks),
            "match": running_text(index, starts, ends, marks=marks),
            "right": running_text(index, ends, ends + np.minimum(end - ends, context), marks=marks),
            "lemma": running_text(index, starts, ends, "lemma"),
            "pos": running_text(index, starts, ends, "pos"),
            "mark": np.array(names, object)[flags & 15],
            "position": starts,
            **last,
        }
    )


def line_blocks(
    index: Index, matches: Matches, context: int, remarks: list[str], marks: Marks | None = None
) -> Iterator[Result]:
    """The lines a few thousand at a time, so that an export of millions takes little memory."""
    for at in range(0, max(len(matches.starts), 1), _BLOCK):
        yield Result(lines(index, matches.take(slice(at, at + _BLOCK)), context, marks).columns, remarks)


def citation(line: dict[str, Any], longest_title: int = 200) -> str:
    """Such as `Saulsaye, 1547, p. 12, l. 4`."""
    title = line["title"][:longest_title] + "…" * (len(line["title"]) > longest_title) or line["text"]
    year = "" if re.search(rf"\b{line['year']}\b", title) else line["year"]
    places = [f"{name[0]}. {line[name]}" for name in ("page", "line") if line[name]]
    cited = ", ".join(str(piece) for piece in [title, year, *places] if piece)
    return cited + f" ({line['speaker']})" * bool(line["speaker"])


def as_text(block: Result, context: int) -> str:
    """For a terminal: the matches under one another, then the source and the position."""
    width = 6 * context
    return "".join(
        printable(
            f"{line['left'][-width:]:>{width}}  {line['match']}  {line['right'][:width]:<{width}}  "
            f"{citation(line, 30)} @{line['position']} {line['mark']}"
        ).rstrip()
        + "\n"
        for line in block.rows()
    )
