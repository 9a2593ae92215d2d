"""Where two sequences of tokens differ, in time that grows with their length and not with its square."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from presto.columns import Array

RUN = 8  # equal tokens that show two sequences to be in step again
SHORTEST_MATCH = 3  # between two changes, fewer equal tokens may be chance: `de la` is everywhere
MAX_CELLS = 10**7  # difflib is quadratic, so a larger stretch without an equal run counts as one change


class Change(NamedTuple):
    """Tokens `start:end` of the reference stand where the sheet has rows `first:last`."""

    start: int
    end: int
    first: int
    last: int


def _equal_run(one: Array, other: Array) -> int:
    size, done, step = min(len(one), len(other)), 0, 64
    while done < size:
        end = min(done + step, size)
        if len(unequal := np.flatnonzero(one[done:end] != other[done:end])):
            return done + int(unequal[0])
        done, step = end, 2 * step
    return size


def _back_in_step(one: Array, other: Array) -> tuple[int, int]:
    """The fewest tokens to skip in each sequence before an equal run; a long skip needs a longer run."""
    reach = 2 * RUN
    while True:
        ours, theirs = one[:reach].tolist(), other[:reach].tolist()
        for run in (RUN,) if reach < 100 else (3 * RUN, RUN):
            starts = {tuple(ours[at : at + run]): at for at in range(len(ours) - run, -1, -1)}
            skips = ((starts.get(tuple(theirs[at : at + run])), at) for at in range(len(theirs) - run + 1))
            if found := [(mine, at) for mine, at in skips if mine is not None]:
                return min(found, key=sum)
            if reach < max(len(one), len(other)):
                break
        if reach >= max(len(one), len(other)):
            return len(one), len(other)
        reach *= 4


def changes(reference: Array, sheet: Array) -> Iterator[Change]:
    start = first = 0
    while True:
        equal = _equal_run(reference[start:], sheet[first:])
        start, first = start + equal, first + equal
        if start == len(reference) and first == len(sheet):
            return
        tokens, rows = _back_in_step(reference[start:], sheet[first:])
        ours, theirs = reference[start : start + tokens], sheet[first : first + rows]
        shared_end = _equal_run(ours[::-1], theirs[::-1])
        ours, theirs = ours[: tokens - shared_end], theirs[: rows - shared_end]
        steps = [("replace", 0, len(ours), 0, len(theirs))]
        if len(ours) * len(theirs) <= MAX_CELLS:
            steps[:] = SequenceMatcher(None, ours.tolist(), theirs.tolist(), autojunk=False).get_opcodes()
        found = [Change(start + a, start + b, first + c, first + d) for kind, a, b, c, d in steps if kind != "equal"]
        yield from _without_chance_matches(found)
        start, first = start + tokens, first + rows


def _without_chance_matches(found: list[Change]) -> list[Change]:
    kept: list[Change] = []
    for change in found:
        if kept and change.start - kept[-1].end < SHORTEST_MATCH and (_is_long(change) or _is_long(kept[-1])):
            kept[-1] = kept[-1]._replace(end=change.end, last=change.last)
        else:
            kept.append(change)
    return kept


def _is_long(change: Change) -> bool:
    return max(change.end - change.start, change.last - change.first) > SHORTEST_MATCH
