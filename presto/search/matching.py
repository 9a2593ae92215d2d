"""Finding a query's matches, by CQP's standard strategy.

From each token the shortest match is taken, then of those that end together, the one that starts first.
With (?longest) it is the longest from each token, and none that lies inside another.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import regex

from presto.columns import Array
from presto.errors import PrestoError
from presto.search.automaton import DEAD, START, Automaton, tokens_of
from presto.search.conditions import check, spellings
from presto.search.gaps import Gaps
from presto.search.index import Index
from presto.search.query import parse
from presto.search.starts import possible_starts
from presto.search.structures import Fence, regions
from presto.search.subcorpus import Subcorpus
from presto.search.syntax import (
    Choice,
    Nested,
    Pattern,
    Query,
    Regions,
    Repeat,
    Sequence,
    Series,
    Token,
    Word,
)
from presto.search.testing import Conditions, Met
from presto.search.threads import Threads
from presto.settings import QUERY_TIMEOUT
from presto.translation import gettext

_LONGEST_UNROLLED = 8
_MOST_PARTS = 8
_WORD_PARTS = regex.compile(r"(?<=['’ʼ])(?=\w)|(?<=\w)(?<!-t)(?=-\w)")


class Matches(NamedTuple):
    """As found, the starts rise strictly. An end is one past the last token."""

    starts: Array
    ends: Array
    targets: Array | None = None  # if the query has `@`; -1 where it stands on no token

    def take(self, which: Array | slice) -> Matches:
        return Matches(self.starts[which], self.ends[which], None if self.targets is None else self.targets[which])

    def focus(self) -> Matches:
        """What is counted: each target once, if the query has one, and else the matches."""
        if self.targets is None:
            return self
        return Matches(targets := np.unique(self.targets[self.targets >= 0]), targets + 1)

    def outermost(self) -> Matches:
        """Without those that lie inside another."""
        if (self.ends[1:] > self.ends[:-1]).all():
            return self
        return self.take(np.diff(np.maximum.accumulate(self.ends), prepend=0) > 0)


def find(scope: Subcorpus, text: str, timeout: float = QUERY_TIMEOUT) -> Matches:
    try:
        return _matches(scope, parse(text), time.monotonic() + timeout)
    except TimeoutError:
        cause = gettext(
            "the query was stopped, as it takes more than %(seconds)s seconds. Add `within s`, bound its "
            "gaps as in []{0,10}, or simplify its regular expressions",
            seconds=f"{timeout:g}",
        )
        raise PrestoError(cause) from None


def _matches(scope: Subcorpus, query: Query, deadline: float) -> Matches:
    match query:
        case Regions(structure):
            found = Matches(*regions(scope.index, structure))
            found = found.take(scope.index.flags.take(found.starts) & scope.left_out == 0)
        case Nested(own, other, contains, negated):
            found = _matches(scope, own, deadline)
            return found.take(_nested(found, _matches(scope, other, deadline), contains) != negated)
        case Sequence():
            found = _find(scope, replace(query, pattern=_split_words(scope.index, query.pattern)), deadline)
    return found if scope.is_whole else found.take(scope.holds(found.starts, found.ends))


def _nested(own: Matches, others: Matches, contains: bool) -> Array:
    """For each of the first, whether it contains one of the others, or else lies within one."""
    if contains:
        soonest = np.minimum.accumulate(np.append(others.ends, np.int32(2**31 - 1))[::-1])[::-1]
        return soonest[others.starts.searchsorted(own.starts)] <= own.ends
    return (
        np.maximum.accumulate(np.append(np.int32(0), others.ends))[others.starts.searchsorted(own.starts, "right")]
        >= own.ends
    )


def _split_words(index: Index, pattern: Pattern) -> Pattern:
    """`l'homme` and `dit-il` are mostly two tokens each, but `lhomme` and `aujourd'hui` are one."""
    match pattern:
        case Token(Word(word), labels) if 0 < len(_WORD_PARTS.findall(word)) < _MOST_PARTS:
            first, rest = _WORD_PARTS.split(word, maxsplit=1)
            split = Series((Token(Word(first)), _split_words(index, Token(Word(rest), labels))))
            return Choice((pattern, split)) if spellings(index, word).any() else split
        case Series(items) | Choice(items):
            return type(pattern)(tuple(_split_words(index, item) for item in items))
        case Repeat(item):
            return replace(pattern, item=_split_words(index, item))
    return pattern


def _find(scope: Subcorpus, query: Sequence, deadline: float) -> Matches:
    index, conditions = scope.index, Conditions(scope.index, deadline)
    met = {token: conditions(token.condition) for token in set(tokens_of(query.pattern))}
    types_of, items = {token: each.types for token, each in met.items()}, list(_flattened(query.pattern))
    fence = Fence(index, scope.left_out, query.within, query.opens, query.closes)
    constraint = conditions(query.constraint) if query.constraint else None
    labelled = {name for token in met for name in token.labels}
    tokens = [item for item in items if isinstance(item, Token)]
    run: Callable[[Array], Matches]
    if is_plain := len(tokens) == len(items):
        run = partial(_run_plain, query, [(token, met[token]) for token in tokens], constraint, fence)
    elif labelled or constraint or any(each.tests for each in met.values()):
        run = partial(_run_threads, Threads(query, met, constraint, fence, deadline))
    else:
        automaton = Automaton(query.pattern, types_of, deadline)
        run = partial(_run_automaton, automaton, Gaps(automaton, query, fence), query, fence, deadline)

    found = [Matches(*np.empty((3, 0), np.int32))]
    for starts in possible_starts(scope, items, types_of, index.sentences if "s" in query.within else index.breaks):
        check(deadline)
        found.append(run(fence.starts(starts)))
    parts = list(zip(*found, strict=True))[: 2 + ("target" in labelled)]
    matches = Matches(*(np.concatenate(arrays, dtype=np.int32) for arrays in parts))
    if is_plain:
        return matches
    if query.longest:
        return matches.outermost()
    if (matches.ends[1:] >= matches.ends[:-1]).all():  # as is usual, and spares a sort
        return matches.take(np.diff(matches.ends, prepend=0) > 0)
    return matches.take(np.sort(np.unique(matches.ends, return_index=True)[1]))


def _flattened(pattern: Pattern) -> Iterator[Pattern]:
    """The pattern as a series, with as many of its items as possible plain tokens."""
    match pattern:
        case Series(items):
            for item in items:
                yield from _flattened(item)
        case Repeat(Token() as token, least, most) if 0 < least <= _LONGEST_UNROLLED:
            yield from [token] * least
            if most != least:
                yield Repeat(token, 0, None if most is None else most - least)
        case _:
            yield pattern


def _run_plain(
    query: Sequence, tokens: list[tuple[Token, Met]], constraint: Met | None, fence: Fence, starts: Array
) -> Matches:
    """For a pattern of one length, from starts at which the types are right."""
    starts, offsets = starts[: len(starts) * (len(tokens) <= query.most)], {"match": 0}
    for offset, (token, met) in enumerate(tokens):
        if offset:
            starts = starts.compress(fence.goes_on(starts + offset))
        for test in met.tests:
            starts = starts.compress(test(starts + offset, {name: starts + at for name, at in offsets.items()}))
        offsets |= dict.fromkeys(token.labels, offset)
    if query.closes:
        starts = starts.compress(fence.may_end(starts + len(tokens)))
    if constraint:
        labels = {name: starts + at for name, at in (offsets | {"matchend": len(tokens) - 1}).items()}
        starts = starts.compress(constraint.whole(starts, labels))
    return Matches(starts, starts + len(tokens), starts + offsets["target"] if "target" in offsets else None)


def _run_threads(threads: Threads, starts: Array) -> Matches:
    found = Matches(starts, *threads.run(starts))
    return found.take(found.ends > 0)


def _run_automaton(
    automaton: Automaton, gaps: Gaps, query: Sequence, fence: Fence, deadline: float, starts: Array
) -> Matches:
    ends, length = np.zeros(len(starts), np.int32), 0
    running, positions, states = np.arange(len(starts)), starts, np.full(len(starts), START, np.int32)
    while len(running) and length < query.most:
        check(deadline)
        states = automaton.step(states, fence.index.types.take(positions))
        positions, length = positions + 1, length + 1
        matched = automaton.accepting.take(states) & fence.may_end(positions)
        ends[running.compress(matched)] = positions.compress(matched)
        positions = gaps.crossed(positions, states)
        going = (states != DEAD) & fence.goes_on(positions)
        if not query.longest:
            going &= ~matched
        kept = np.flatnonzero(going)
        running, positions, states = running.take(kept), positions.take(kept), states.take(kept)
    return Matches(starts, ends).take(np.flatnonzero(ends > 0))
