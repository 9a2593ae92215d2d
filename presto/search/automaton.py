"""A deterministic automaton for a pattern, built as far as the corpus needs and run on many starts at once.

A state is the set of what may remain to be matched (Antimirov's partial derivatives), so `[]{0,500}` is
never unrolled. Types that meet the same conditions are one letter of the automaton's alphabet.
"""

from collections.abc import Iterator

import numpy as np

from presto.columns import Array
from presto.search.conditions import check
from presto.search.syntax import Choice, Pattern, Repeat, Series, Token

Rest = tuple[Pattern, ...]

DEAD, START = 0, 1
_UNKNOWN = -1
_MOST_CELLS = 20_000_000


def tokens_of(pattern: Pattern) -> Iterator[Token]:
    match pattern:
        case Token():
            yield pattern
        case Repeat(item):
            yield from tokens_of(item)
        case Series(items) | Choice(items):
            for item in items:
                yield from tokens_of(item)


def openings(rest: Rest) -> Iterator[tuple[Token, Rest]]:
    """Each token that can come first, with what must follow it."""
    for place, pattern in enumerate(rest, 1):
        after = rest[place:]
        match pattern:
            case Token():
                yield pattern, after
            case Series(items):
                yield from ((token, more + after) for token, more in openings(items))
            case Choice(items):
                yield from ((token, more + after) for item in items for token, more in openings((item,)))
            case Repeat(item, least, most) if most != 0:
                again = Repeat(item, max(least - 1, 0), None if most is None else most - 1)
                after = after if most == 1 else (again, *after)
                yield from ((token, more + after) for token, more in openings((item,)))
        if pattern.shortest:
            return


class Automaton:
    def __init__(self, pattern: Pattern, types_of: dict[Token, Array], deadline: float) -> None:
        self._types_of, self._deadline = types_of, deadline
        self.letters, self._examples = _alphabet(list(types_of.values()))
        self._states: list[frozenset[Rest]] = [frozenset(), frozenset([(pattern,)])]
        self._numbers = {state: number for number, state in enumerate(self._states)}
        self._table = np.full((8, len(self._examples)), _UNKNOWN, np.int32)
        self.accepting = np.zeros(8, bool)

    def step(self, states: Array, types: Array) -> Array:
        cells = states * len(self._examples) + self.letters.take(types)
        following = self._table.take(cells)
        if following.min() == _UNKNOWN:
            for cell in np.unique(cells[following == _UNKNOWN]).tolist():
                self._learn(*divmod(cell, len(self._examples)))
            following = self._table.take(cells)
        return following

    def waits(self, states: Array, letter: int) -> Array:
        """Whether each state is known to stay as it is on this letter, short of a match."""
        return ((self._table[:, letter] == np.arange(len(self._table))) & ~self.accepting).take(states)

    def _learn(self, state: int, letter: int) -> None:
        rests = set()
        for rest in self._states[state]:
            check(self._deadline)
            example = self._examples[letter]
            rests |= {after for token, after in openings(rest) if self._types_of[token][example]}
        number = self._numbers.setdefault(frozenset(rests), len(self._states))
        if number == len(self._states):
            self._states.append(frozenset(rests))
            if number == len(self._table):
                if self._table.size > _MOST_CELLS:
                    raise TimeoutError
                self._table = np.vstack([self._table, np.full_like(self._table, _UNKNOWN)])
                self.accepting = np.concatenate([self.accepting, np.zeros_like(self.accepting)])
            self.accepting[number] = any(all(item.shortest == 0 for item in rest) for rest in rests)
        self._table[state, letter] = number


def _alphabet(conditions: list[Array]) -> tuple[Array, Array]:
    """The letter of each type, and a type for each letter."""
    letters, size = np.zeros(len(conditions[0]), np.int32), 1
    for number, met in enumerate(conditions, 1):
        letters, size = 2 * letters + met, 2 * size
        if size > 4096 or number == len(conditions):
            used = np.zeros(size, bool)
            used[letters] = True
            letters, size = (used.cumsum(dtype=np.int32) - 1).take(letters), int(used.sum())
    examples = np.empty(size, np.int64)
    examples[letters] = np.arange(len(letters))
    return letters, examples
