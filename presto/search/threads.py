"""Runs a pattern that the automaton cannot: one with labels, or with conditions that a token's type does not settle.

Each way of reading the tokens since a start is a thread. Those that have the same left to match go on together.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache

import numpy as np

from presto.columns import Array
from presto.search.automaton import Rest, openings, tokens_of
from presto.search.conditions import check
from presto.search.structures import Fence
from presto.search.syntax import Sequence, Token
from presto.search.testing import Labels, Met

_MOST_THREADS = 20_000_000


class Threads:
    """A thread is a column: the number of its start, then where each label stands."""

    def __init__(
        self, query: Sequence, met: Mapping[Token, Met], constraint: Met | None, fence: Fence, deadline: float
    ) -> None:
        self._query, self._met, self._constraint, self._fence, self._deadline = query, met, constraint, fence, deadline
        self._names = list(dict.fromkeys(name for token in tokens_of(query.pattern) for name in token.labels))
        self._openings = cache(lambda rest: list(dict.fromkeys(openings(rest))))

    def _labels(self, threads: Array, starts: Array) -> Labels:
        return {"match": starts.take(threads[0]), **dict(zip(self._names, threads[1:], strict=True))}

    def _step(self, running: Mapping[Rest, Array], starts: Array, length: int) -> Iterator[tuple[Rest, Array]]:
        """Each takes one more token."""
        following = defaultdict[Rest, list[Array]](list)
        for rest, threads in running.items():
            check(self._deadline)
            labels = self._labels(threads, starts)
            for token, after in self._openings(rest):
                passed = threads.compress(self._met[token].whole(labels["match"] + length, labels), 1)
                for name in token.labels:
                    passed[1 + self._names.index(name)] = starts.take(passed[0]) + length
                following[after] += [passed] * (passed.size > 0)
        for rest, parts in following.items():
            if parts:
                yield rest, parts[0] if len(parts) == 1 else np.unique(np.hstack(parts), axis=1)

    def _accepted(self, threads: Array, starts: Array, length: int) -> Array:
        labels = self._labels(threads, starts)
        found = np.ones(threads.shape[1], bool) & self._fence.may_end(labels["match"] + length)
        if self._constraint:
            found &= self._constraint.whole(labels["match"], {**labels, "matchend": labels["match"] + length - 1})
        return threads.compress(found, 1)

    def run(self, starts: Array) -> tuple[Array, Array]:
        """For each start, the end of its match or else 0; and its target or else -1."""
        ends, targets, length = np.zeros(len(starts), np.int32), np.full(len(starts), -1, np.int32), 0
        running: dict[Rest, Array] = {
            (self._query.pattern,): np.vstack([np.arange(len(starts)), *[targets] * len(self._names)])
        }
        while running and length < self._query.most:
            running, length = dict(self._step(running, starts, length)), length + 1
            if sum(threads.size for threads in running.values()) > _MOST_THREADS:
                raise TimeoutError
            done = [each for rest, each in running.items() if all(item.shortest == 0 for item in rest)]
            accepted = np.hstack([self._accepted(each, starts, length) for each in done]) if done else None
            if accepted is not None:
                ends[accepted[0]], targets[accepted[0]] = starts.take(accepted[0]) + length, -1
                if "target" in self._names:  # the last, if several readings end here
                    np.maximum.at(targets, accepted[0], accepted[1 + self._names.index("target")].astype(np.int32))
            for rest, threads in list(running.items()):
                going = self._fence.goes_on(starts.take(threads[0]) + length) & bool(rest)
                running[rest] = threads.compress(
                    going if self._query.longest else going & (ends.take(threads[0]) == 0), 1
                )
            running = {rest: threads for rest, threads in running.items() if threads.size}
        return ends, targets
