"""The tree of a query: conditions on one token, and patterns over tokens."""

import math
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Test:
    attribute: str
    pattern: str
    case: bool = False  # whether to ignore it
    accents: bool = False


@dataclass(frozen=True)
class Word:
    """A word in any of its spellings."""

    word: str


@dataclass(frozen=True)
class Not:
    item: Condition


@dataclass(frozen=True)
class All:
    items: tuple[Condition, ...]


@dataclass(frozen=True)
class Any:
    items: tuple[Condition, ...]


Condition = Test | Word | Not | All | Any


@dataclass(frozen=True)
class Token:
    """Like every pattern, it knows the length in tokens of its `shortest` and its `longest` match."""

    condition: Condition
    shortest = 1
    longest = 1.0


@dataclass(frozen=True)
class Series:
    items: tuple[Pattern, ...]

    @cached_property
    def shortest(self) -> int:
        return sum(item.shortest for item in self.items)

    @cached_property
    def longest(self) -> float:
        return sum(item.longest for item in self.items)


@dataclass(frozen=True)
class Choice:
    items: tuple[Pattern, ...]

    @cached_property
    def shortest(self) -> int:
        return min(item.shortest for item in self.items)

    @cached_property
    def longest(self) -> float:
        return max(item.longest for item in self.items)


@dataclass(frozen=True)
class Repeat:
    item: Pattern
    least: int
    most: int | None

    @cached_property
    def shortest(self) -> int:
        return self.item.shortest * self.least

    @cached_property
    def longest(self) -> float:
        if self.most == 0 or self.item.longest == 0:
            return 0
        return self.item.longest * (math.inf if self.most is None else self.most)


Pattern = Token | Series | Choice | Repeat
