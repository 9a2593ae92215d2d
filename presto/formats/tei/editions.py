"""What an editor's `reg` or `expan` says of the words that are read in its place."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from html import unescape
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from presto.boundaries import Boundaries, places
from presto.columns import Array, Column
from presto.document import Level
from presto.formats.breaks import LINE
from presto.formats.tei import roles
from presto.formats.tei.markup import Markup
from presto.formats.tei.reading import ReadingText
from presto.tokenizer import OPEN, Tokens, forms_in, is_word

if TYPE_CHECKING:
    from rapidfuzz.distance import Opcodes

_LINE_END = re.compile(rf"(-?)[¬\xad]?\s*(?:{LINE}\s*)+")
_MOST_TOKENS = 12  # a longer choice is another reading of the passage, not another spelling of its words


class Edition(NamedTuple):
    boundaries: dict[int, Level]
    readings: dict[tuple[int, int], str]  # by the places where a token starts and ends

    def over(self, found: Boundaries) -> dict[int, Level]:
        """These boundaries, and those of `found` that are in no word which the editor has spelt out."""
        spans = sorted(self.readings) if found else []

        def is_free(place: int) -> bool:
            return not (at := bisect_left(spans, (place,))) or spans[at - 1][1] <= place

        return {place: level for place, level in found.items() if is_free(place)} | self.boundaries

    def of(self, forms: Column) -> Column | None:
        """The `reading` field of tokens as they were divided in the end."""
        if not self.readings:
            return None
        starts, spans = places(forms), np.array(list(self.readings))
        tokens = starts.searchsorted(spans[:, 0])
        whole = (starts.take(np.column_stack([tokens, tokens + 1]), mode="clip") == spans).all(1)
        words, codes = Column.of(["", *self.readings.values()]), np.zeros(len(forms), np.int32)
        codes[tokens[whole]] = words.codes[1:][whole]
        return Column(words.values, codes)


def _replacements(markup: Markup, reading: ReadingText) -> list[tuple[int, int, str]]:
    """Stretches of the reading text, in order, each with the editor's letters for it."""
    branches = np.flatnonzero(markup.named(roles.EDITORS_SPELLINGS) & markup.opens & reading.unread)
    choices = markup.parent(branches)
    kept = markup.named(["choice"])[choices] & (np.diff(choices, prepend=-1) != 0)
    if not len(branches := branches[kept]):
        return []
    order = reading.offsets.argsort(kind="stable")
    edges = [markup.ends[choices[kept]], markup.starts[markup.partner[choices[kept]]]]
    first, last = reading.offsets.take(order).searchsorted(edges)
    starts, ends = order.take(first, mode="clip"), order.take(last - 1) + 1
    left_out = markup.within(markup.named(["am", "note", "del", "fw"])) > 0
    breaks = markup.named([*roles.LINE_ENDS, *roles.PAGE_TURNS]).tolist()

    def letters(tag: int, end: int) -> str:
        pieces = (piece for piece in range(tag, end) if left_out[piece] == left_out[tag])
        text = "".join(LINE * breaks[at] + markup.plain[markup.ends[at] : markup.starts[at + 1]] for at in pieces)
        return unescape(text)

    is_read = (last > first) & (ends - starts == last - first)
    rows = np.column_stack([starts, ends, branches, markup.partner[branches]])[is_read].tolist()
    return sorted((start, end, spelt) for start, end, *tags in rows if (spelt := letters(*tags)).strip())


def _passages(text: str, tokens: Tokens, replacements: list[tuple[int, int, str]]) -> Iterator[tuple[Array, str]]:
    """Tokens in a row that hold one replacement or more, and how they read with those."""
    order = tokens.starts.argsort(kind="stable")
    starts, ends = tokens.starts[order], tokens.ends[order]
    firsts = ends.searchsorted([start for start, _, _ in replacements], "right").tolist()
    lasts = starts.searchsorted([end for _, end, _ in replacements]).tolist()
    opened, done, spelt = -1, 0, ""
    for (start, end, letters), first, last, following in zip(
        replacements, firsts, lasts, [*firsts[1:], len(order)], strict=True
    ):
        if first < last:
            opened, done, spelt = (first, int(starts[first]), "") if opened < 0 else (opened, done, spelt)
            if start >= done or not spelt:  # of choices inside each other, the first
                spelt, done = spelt + text[done:start] + letters, end
        if opened >= 0 and following >= last:
            yield order[opened:last], spelt + text[done : ends[last - 1]]
            opened = -1


def _words(spelt: str, count: int) -> list[str]:
    """A line end is inside a word, unless the words then are not as many as the source's."""
    ways = [_LINE_END.sub(between, spelt.replace(OPEN, " ")) for between in ("", r"\1", r"\1 ")]
    found = [[word for word in forms_in(each) if word.isprintable()] for each in ways]
    return next((words for words in found if len(words) == count), found[0])


@lru_cache(1 << 14)
def _aligned(old: tuple[str, ...], spelt: str) -> list[tuple[int, int, str]]:
    """The editor's words, each with where it starts and ends among the old letters; none for other words."""
    new, size = _words(spelt, len(old)), sum(map(len, old))
    if len(new) == len(old):
        cuts = list(accumulate(map(len, old), initial=0))
    else:
        from rapidfuzz.distance import Levenshtein

        new = list(filter(is_word, new))
        source, target = "".join(old).lower(), "".join(new).lower()
        if (
            not (new and all(map(is_word, old)))
            or "-" in source
            or Levenshtein.normalized_distance(source, target) > 0.5
        ):
            return []
        blocks = Levenshtein.opcodes(source, target)
        cuts = [0, *(_place_in_source(blocks, place) for place in accumulate(map(len, new[:-1]))), size]
    words = list(zip(cuts, cuts[1:], new, strict=False))
    return words if all(start < end for start, end, _ in words) else []


def _place_in_source(blocks: Opcodes, place: int) -> int:
    block = next(each for each in blocks if each.dest_end > place)
    return int(min(block.src_start + place - block.dest_start, block.src_end))


def edition(markup: Markup, reading: ReadingText, tokens: Tokens) -> Edition:
    found = Edition({}, {})
    if not (replacements := _replacements(markup, reading)):
        return found
    starts = places(tokens.forms)
    for numbers, spelt in _passages(reading.text, tokens, replacements):
        if not 0 < len(numbers) <= _MOST_TOKENS or numbers[-1] - numbers[0] != len(numbers) - 1:
            continue
        old, first = tuple(tokens.forms[token].replace(" ", "") for token in numbers), int(starts[numbers[0]])
        words = _aligned(old, spelt)
        found.readings.update(((first + start, first + end), word) for start, end, word in words)
        if words and len(words) != len(old):
            before, now = set(accumulate(map(len, old))), {end for _, end, _ in words}
            found.boundaries.update(dict.fromkeys((first + place for place in before - now), "nothing"))
            found.boundaries.update(dict.fromkeys((first + place for place in now - before), "token"))
    return found
