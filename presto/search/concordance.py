"""Keyword in context, and the passage around a line."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from presto.columns import Array, spread
from presto.document import CORRECTED, FOREIGN, GLUED, NOTE
from presto.errors import PrestoError
from presto.search import collocations
from presto.search.counting import Unit
from presto.search.index import PLACES, Index, enclosing
from presto.search.matching import Matches, find
from presto.search.results import Result, printable
from presto.search.subcorpus import Subcorpus, select

ORDERS = ("year", "left", "right", "match")
CONTEXT = 8
_SORTED_TOKENS = 3
_BLOCK = 20_000
_MARKS = {NOTE: "note", FOREIGN: "foreign", CORRECTED: "corrected"}


class Near(NamedTuple):
    """A row of a table of collocates."""

    word: str
    unit: str
    pos: str | None
    window: collocations.Window


def search(
    index: Index,
    query: str,
    where: str | Iterable[str],
    near: Near | None,
    notes: bool | None,
    foreign: bool | None,
    timeout: float,
) -> tuple[Subcorpus, Matches]:
    """Unless told otherwise a search covers everything, and the lines of a collocate what was counted."""
    notes, foreign = (near is None if asked is None else asked for asked in (notes, foreign))
    scope = select(index, where, notes=notes, foreign=foreign)
    matches = find(scope, query, timeout)
    if near:
        matches = collocations.near(scope, matches, near.word, Unit(index, near.unit, near.pos), near.window)
    return scope, matches


def years(index: Index) -> Array:
    return np.array([int(year) if year else None for year in index.metadata["year"]], object)


def _stretch(index: Index, matches: Matches) -> tuple[Array, Array]:
    """The bounds of the running text, or of the note, that each match is in."""
    stretch = enclosing(index.breaks, matches.starts)
    return index.breaks[stretch], index.breaks[stretch + 1]


def ordered(index: Index, matches: Matches, order: str) -> Matches:
    """Sorted by the three nearest tokens, whatever their case and accents; then by year and by text."""
    if order not in ORDERS:
        raise PrestoError(f"lines are sorted by {', '.join(ORDERS)}; not by {order!r}")
    dates = np.array([year or np.inf for year in years(index)])
    text_ranks = np.lexsort([np.array(index.metadata["text"]), dates]).argsort()
    keys = [text_ranks[enclosing(index.texts, matches.starts)]]
    if order != "year":
        first, end = matches if order == "match" else _stretch(index, matches)
        ranks = index.vocabularies["form"].ranks.take(index.codes["form"])
        for distance in reversed(range(_SORTED_TOKENS)):
            at = matches.ends if order == "right" else matches.starts
            at = at - distance - 1 if order == "left" else at + distance
            keys.append(np.where((first <= at) & (at < end), ranks.take(index.types.take(at, mode="clip")), -1))
    return matches.take(np.lexsort(keys))


def running_text(index: Index, starts: Array, ends: Array, attribute: str = "form") -> Array:
    """The text of each range of tokens. Forms are spaced as in the source."""
    positions = spread(starts, ends - starts)
    words = index.strings(attribute, positions)
    spaced = index.flags[positions] & (GLUED if attribute == "form" else 0) == 0
    pieces = np.stack([words, np.array(["", " "], object)[spaced.astype(np.int8)]], axis=1).ravel().tolist()
    bounds = np.append(0, 2 * (ends - starts).cumsum()).tolist()
    return np.array(["".join(pieces[a : max(a, b - 1)]) for a, b in pairwise(bounds)], object)


def _sources(index: Index, positions: Array) -> dict[str, Array]:
    texts = enclosing(index.texts, positions)
    return {
        **{name: np.array(index.metadata[name], object)[texts] for name in ("text", "author", "title")},
        "year": years(index)[texts],
        **{name: index.place(name, positions) for name in PLACES},
    }


def lines(index: Index, matches: Matches, context: int = CONTEXT) -> Result:
    if context < 0:
        raise PrestoError("the context cannot be negative")
    (starts, ends), (first, end) = matches, _stretch(index, matches)
    context = min(context, len(index))
    lengths = ends - starts
    flags = np.bitwise_or.reduceat(index.flags[spread(starts, lengths)], lengths.cumsum() - lengths)
    marks = [" ".join(name for bit, name in _MARKS.items() if bits & bit) for bits in range(16)]
    return Result(
        {
            **_sources(index, starts),
            "left": running_text(index, starts - np.minimum(starts - first, context), starts),
            "match": running_text(index, starts, ends),
            "right": running_text(index, ends, ends + np.minimum(end - ends, context)),
            "lemma": running_text(index, starts, ends, "lemma"),
            "pos": running_text(index, starts, ends, "pos"),
            "mark": np.array(marks, object)[flags & 15],
            "position": starts,
        }
    )


def line_blocks(index: Index, matches: Matches, context: int, remarks: list[str]) -> Iterator[Result]:
    """The lines a few thousand at a time, so that an export of millions takes little memory."""
    for at in range(0, max(len(matches.starts), 1), _BLOCK):
        yield Result(lines(index, matches.take(slice(at, at + _BLOCK)), context).columns, remarks)


class Passage(NamedTuple):
    source: dict[str, object]  # text, author, title, year, page, line
    tokens: Result  # position, form, lemma, pos, morph, norm, space_after, note
    text: str  # a note is on a line of its own, in square brackets
    whole: bool  # whether it is all of its text


def passage(index: Index, position: int, sentences: int = 3) -> Passage:
    """The sentence that holds the token at `position`, and as many `sentences` on each side."""
    if not 0 <= position < len(index):
        raise PrestoError(f"positions in this index run from 0 to {len(index) - 1}")
    at = np.array([position], np.int32)
    text, sentence = int(enclosing(index.texts, at)[0]), int(enclosing(index.sentences, at)[0])
    reach = max(sentences, 0)
    start = max(index.sentences[max(sentence - reach, 0)], index.texts[text])
    end = min(index.sentences[min(sentence + reach + 1, len(index.sentences) - 1)], index.texts[text + 1])
    positions = np.arange(start, end)
    tokens = {name: index.strings(name, positions) for name in index.codes} | {
        "position": positions,
        "space_after": index.flags[start:end] & GLUED == 0,
        "note": index.flags[start:end] & NOTE > 0,
    }
    cuts = np.array([start, *index.breaks[(start < index.breaks) & (index.breaks < end)], end])
    stretches = zip(running_text(index, cuts[:-1], cuts[1:]), index.flags[cuts[:-1]] & NOTE, strict=True)
    shown = "\n".join(f"[{words}]" if note else words for words, note in stretches)
    whole = (start, end) == tuple(index.texts[text : text + 2])
    return Passage(next(Result(_sources(index, at)).rows()), Result(tokens), shown, whole)


def citation(line: dict[str, Any], longest_title: int = 200) -> str:
    """Such as `Saulsaye, 1547, p. 12, l. 4`."""
    places = [f"{name[0]}. {line[name]}" for name in PLACES if line[name]]
    title = line["title"][:longest_title] + "…" * (len(line["title"]) > longest_title)
    return ", ".join(str(piece) for piece in [title or line["text"], line["year"], *places] if piece)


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
