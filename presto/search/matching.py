"""Finding a query's matches, by CQP's standard strategy.

From each token the shortest match is taken, then of those that end together, the one that starts first.
With (?longest) it is the longest from each token, and none that lies inside another.
"""

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import regex

from presto.columns import Array
from presto.errors import PrestoError
from presto.search.automaton import DEAD, START, Automaton, tokens_of
from presto.search.conditions import check, meeting
from presto.search.index import BREAK, SENTENCE, Index
from presto.search.query import Query, parse
from presto.search.starts import possible_starts
from presto.search.subcorpus import Subcorpus
from presto.search.syntax import Choice, Pattern, Repeat, Series, Token, Word
from presto.settings import QUERY_TIMEOUT

_LONGEST_UNROLLED = 8
_MOST_PARTS = 8
_WORD_PARTS = regex.compile(r"(?<=['’ʼ])(?=\w)|(?<=\w)(?<!-t)(?=-\w)")


class Matches(NamedTuple):
    """As found, the starts rise strictly. An end is one past the last token."""

    starts: Array
    ends: Array

    def take(self, which: Array | slice) -> Matches:
        return Matches(self.starts[which], self.ends[which])

    def outermost(self) -> Matches:
        """Without those that lie inside another."""
        if (self.ends[1:] > self.ends[:-1]).all():
            return self
        return self.take(np.diff(np.maximum.accumulate(self.ends), prepend=0) > 0)


def find(scope: Subcorpus, text: str, timeout: float = QUERY_TIMEOUT) -> Matches:
    query, deadline = parse(text), time.monotonic() + timeout
    try:
        query = replace(query, pattern=_split_words(scope.index, query.pattern, deadline))
        return _find(scope, query, deadline)
    except TimeoutError:
        raise PrestoError(
            f"the query was stopped, as it takes more than {timeout:g} seconds. Add `within s`, bound its "
            "gaps as in []{0,10}, or simplify its regular expressions"
        ) from None


def _split_words(index: Index, pattern: Pattern, deadline: float) -> Pattern:
    """`l'homme` and `dit-il` are mostly two tokens each, but `lhomme` and `aujourd'hui` are one."""
    match pattern:
        case Token(Word(word)) if 0 < len(_WORD_PARTS.findall(word)) < _MOST_PARTS:
            first, rest = _WORD_PARTS.split(word, maxsplit=1)
            split = Series((Token(Word(first)), _split_words(index, Token(Word(rest)), deadline)))
            return Choice((pattern, split)) if meeting(index, Word(word), deadline).any() else split
        case Series(items) | Choice(items):
            return type(pattern)(tuple(_split_words(index, item, deadline) for item in items))
        case Repeat(item):
            return replace(pattern, item=_split_words(index, item, deadline))
    return pattern


def _find(scope: Subcorpus, query: Query, deadline: float) -> Matches:
    index = scope.index
    types_of = {token: meeting(index, token.condition, deadline) for token in set(tokens_of(query.pattern))}
    items = list(_flattened(query.pattern))
    plain = all(isinstance(item, Token) for item in items)
    automaton = None if plain else Automaton(query.pattern, types_of, deadline)
    barrier = scope.left_out | (SENTENCE if query.within_sentence else BREAK)

    found = [Matches(np.empty(0, np.int32), np.empty(0, np.int32))]
    bounds = index.sentences if query.within_sentence else index.breaks
    for starts in possible_starts(scope, items, types_of, bounds):
        check(deadline)
        if scope.left_out:
            starts = starts.compress(index.flags.take(starts) & scope.left_out == 0)
        if query.opens_sentence:
            starts = starts.compress(index.flags.take(starts) & SENTENCE > 0)
        if automaton:
            found.append(_run(index, automaton, query, starts, barrier, deadline))
            continue
        for offset in range(1, len(items)):
            starts = starts.compress(index.flags[offset:].take(starts) & barrier == 0)
        if query.closes_sentence:
            starts = starts.compress(index.flags[len(items) :].take(starts) & SENTENCE > 0)
        found.append(Matches(starts, starts + len(items)))
    matches = Matches(*(np.concatenate(arrays, dtype=np.int32) for arrays in zip(*found, strict=True)))
    if plain:
        return matches
    if query.longest:
        return matches.outermost()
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


def _run(index: Index, automaton: Automaton, query: Query, starts: Array, barrier: int, deadline: float) -> Matches:
    ends = np.zeros(len(starts), np.int32)
    running, positions, states = np.arange(len(starts)), starts, np.full(len(starts), START, np.int32)
    while len(running):
        check(deadline)
        states = automaton.step(states, index.types.take(positions))
        positions = positions + 1
        flags = index.flags.take(positions)
        matched = automaton.accepting.take(states)
        if query.closes_sentence:
            matched &= flags & SENTENCE > 0
        ends[running[matched]] = positions[matched]
        going = (states != DEAD) & (flags & barrier == 0)
        if not query.longest:
            going &= ~matched
        kept = np.flatnonzero(going)
        running, positions, states = running.take(kept), positions.take(kept), states.take(kept)
    return Matches(starts, ends).take(ends > 0)
