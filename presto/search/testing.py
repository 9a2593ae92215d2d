"""Which tokens meet a condition. Whatever their type can tell is worked out once a type; the rest, token by token."""

import operator
from collections.abc import Callable, Mapping
from functools import cache, partial, reduce
from typing import NamedTuple

import numpy as np

from presto.columns import Array
from presto.search import filters
from presto.search.comparisons import OF_THE_TEXT
from presto.search.conditions import check, labels_meeting, relations_meeting, spellings, types_meeting
from presto.search.index import ATTRIBUTES, Index, enclosing
from presto.search.syntax import All, Any, Child, Condition, Distance, Not, Number, Reference, Same, Test, Via, Word

Labels = Mapping[str, Array]  # beside some positions: where each label stands, or -1
Tester = Callable[[Array, Labels], Array]

_CHUNK = 1 << 17
_SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq, "!=": operator.ne}


def of_these(labels: Labels, chosen: Array) -> Labels:
    return {name: positions.take(chosen) for name, positions in labels.items()}


def _in_turn(testers: list[Tester], positions: Array, labels: Labels) -> Array:
    """Each is asked only of those that have passed the ones before."""
    found = testers[0](positions, labels)
    if len(testers) > 1:
        chosen = np.flatnonzero(found)
        found[chosen] = _in_turn(testers[1:], positions.take(chosen), of_these(labels, chosen))
    return found


class Met(NamedTuple):
    types: Array  # those that can meet the condition
    tests: list[Tester]  # which its tokens must pass too, the cheapest first
    whole: Tester  # all of that


class Conditions:
    def __init__(self, index: Index, deadline: float) -> None:
        self.index, self.deadline, self._every = index, deadline, np.ones(len(index.frequencies), bool)

    def _met(self, types: Array | None = None, *tests: Tester) -> Met:
        own = self._every if types is None else types

        def by_type(positions: Array, _: Labels) -> Array:
            return own.take(self.index.types.take(positions))

        return Met(own, list(tests), partial(_in_turn, [*[by_type] * (not tests or not own.all()), *tests]))

    def __call__(self, condition: Condition) -> Met:
        check(self.deadline)
        match condition:
            case Test(attribute) if attribute in ATTRIBUTES:
                return self._met(types_meeting(self.index, condition, self.deadline))
            case Word(word):
                return self._met(spellings(self.index, word))
            case Not(item) if not (met := self(item)).tests:
                return self._met(~met.types)
            case Not():
                return self._met(None, lambda positions, labels: ~met.whole(positions, labels))
            case All(items):
                parts = list(map(self, sorted(items, key=lambda item: not isinstance(item, Test))))
                types = reduce(np.logical_and, (each.types for each in parts), self._every)
                return self._met(types, *(test for each in parts for test in each.tests))
            case Any(items):
                return self._any(list(map(self, items)))
            case _:
                return self._met(None, self._tester(condition))

    def _any(self, parts: list[Met]) -> Met:
        types = reduce(np.logical_or, (each.types for each in parts))
        if len(parts) == 1 or not any(each.tests for each in parts):
            return self._met(types, *parts[0].tests)
        return self._met(types, lambda *given: reduce(np.logical_or, (each.whole(*given) for each in parts)))

    def _tester(self, condition: Condition) -> Tester:
        index = self.index
        match condition:
            case Test("relation"):
                relations, wanted = index.of_trees("relations"), relations_meeting(index, condition, self.deadline)
                return lambda positions, _: wanted.take(relations.take(positions))
            case Test(attribute) | Number(attribute) if attribute != "confidence":
                starts, met = self._runs(condition)
                return lambda positions, _: met.take(enclosing(starts, positions))
            case Number(_, sign, value):
                values = index.columns["confidence"]
                return lambda positions, _: _SIGNS[sign](own := values.take(positions), np.float16(value)) & (own > 0)
            case Via(path, item):
                follow, whole = self._following(path), self(item).whole
                return partial(
                    _in_turn, [lambda *given: follow(*given) >= 0, lambda at, labels: whole(follow(at, labels), labels)]
                )
            case Child(item):
                marks = cache(partial(self._heads_of, self(item), index.of_trees("heads")))
                return lambda positions, _: marks().take(positions)
            case Same() | Distance():
                return self._between(condition)
        raise AssertionError(condition)

    def _runs(self, condition: Test | Number) -> tuple[Array, Array]:
        """Where each run of tokens starts, and whether it meets the condition."""
        if condition.attribute.startswith(OF_THE_TEXT):
            column = filters.column_named(self.index.metadata, condition.attribute.removeprefix(OF_THE_TEXT))
            starts, labels = self.index.texts, self.index.metadata[column]
            codes = np.arange(len(labels))
        else:
            starts, codes, labels = self.index.labelled_runs(condition.attribute)
        if isinstance(condition, Test):
            return starts, labels_meeting(condition, [[label] for label in labels], self.deadline)[codes]
        numbers = filters.numbers(labels)
        return starts, (_SIGNS[condition.sign](numbers, condition.value) & ~np.isnan(numbers))[codes]

    def _following(self, path: tuple[str, ...]) -> Tester:
        """Gives the positions that the path leads to, or -1."""
        heads = self.index.of_trees("heads") if "head" in path else None

        def follow(positions: Array, labels: Labels) -> Array:
            for step in path:
                if heads is None or step != "head":
                    positions = labels[step]
                else:
                    distances = heads.take(positions)
                    positions = np.where((distances != 0) & (positions >= 0), positions + distances, -1)
            return positions

        return follow

    def _heads_of(self, met: Met, heads: Array) -> Array:
        """For every token, whether one of its dependents meets the condition."""
        marks = np.zeros(len(heads), bool)
        for start in range(0, len(heads), _CHUNK):
            check(self.deadline)
            positions = np.arange(start, min(start + _CHUNK, len(heads)))
            distances = heads.take(positions := positions.compress(met.whole(positions, {})))
            marks[(positions + distances).compress(distances != 0)] = True
        return marks

    def _values(self, own: Reference, other: Reference) -> Callable[[Array], Array]:
        """What is compared of some positions, in the codes of the other's attribute."""
        index = self.index
        if own.attribute in ("", "relation"):
            return index.of_trees("relations").take if own.attribute else np.asarray
        codes = index.codes[own.attribute]
        if own.attribute != other.attribute:
            codes = index.vocabularies[own.attribute].codes_in(index.vocabularies[other.attribute])[codes]
        return lambda positions: codes.take(index.types.take(positions))

    def _between(self, condition: Same | Distance) -> Tester:
        one, other = condition.one, condition.other
        follows, values = (
            [self._following(each.path) for each in (one, other)],
            [self._values(each, other) for each in (one, other)],
        )

        def test(positions: Array, labels: Labels) -> Array:
            ends = [follow(positions, labels) for follow in follows]
            if isinstance(condition, Same):
                holds = (values[0](ends[0]) == values[1](ends[1])) != condition.negated
            else:
                distances = abs(ends[0] - ends[1]) if condition.is_absolute else ends[1] - ends[0]
                holds = _SIGNS[condition.sign](distances, condition.value)
            return holds & (ends[0] >= 0) & (ends[1] >= 0)

        return test
