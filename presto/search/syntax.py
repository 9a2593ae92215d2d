"""The tree of a query: conditions on one token, and patterns over tokens."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, is_dataclass
from functools import cached_property
from typing import Literal


@dataclass(frozen=True)
class Test:
    attribute: str
    pattern: str
    case: bool = False  # whether to ignore it
    accents: bool = False
    members: Literal["contains", "matches", ""] = ""  # the value is a set: one of its members must match, or all


@dataclass(frozen=True)
class Number:
    """`attribute` is `confidence`, or a column of the texts such as `text_year`."""

    attribute: str
    sign: str
    value: float


@dataclass(frozen=True)
class Reference:
    """A token, or one of its attributes. The path may start with a label, and goes on by `head`."""

    path: tuple[str, ...]
    attribute: str = ""


@dataclass(frozen=True)
class Same:
    one: Reference
    other: Reference
    negated: bool


@dataclass(frozen=True)
class Distance:
    one: Reference
    other: Reference
    is_absolute: bool
    sign: str
    value: float


@dataclass(frozen=True)
class Via:
    """The path leads to a token, which meets the condition."""

    path: tuple[str, ...]
    item: Condition


@dataclass(frozen=True)
class Child:
    item: Condition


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


Condition = Test | Number | Word | Same | Distance | Via | Child | Not | All | Any
ANYTHING = All(())


@dataclass(frozen=True)
class Token:
    """Like every pattern, it knows the length in tokens of its `shortest` and its `longest` match."""

    condition: Condition
    labels: tuple[str, ...] = ()  # `@` is the label `target`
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


@dataclass(frozen=True)
class Sequence:
    """The structures are `s`, `text`, and those of `layout.ELEMENTS`."""

    pattern: Pattern
    longest: bool = False
    opens: str = ""  # the structure that a match starts
    closes: str = ""
    within: tuple[str, ...] = ()
    most: float = math.inf  # tokens
    constraint: Condition | None = None


@dataclass(frozen=True)
class Regions:
    structure: str


@dataclass(frozen=True)
class Nested:
    """The matches of `query` that contain one of `other`, or else that lie within one."""

    query: Query
    other: Query
    contains: bool
    negated: bool


Query = Sequence | Regions | Nested


def parts_of(node: object) -> Iterator[object]:
    """The node and all those below it."""
    yield node
    for part in node if isinstance(node, tuple) else vars(node).values() if is_dataclass(node) else ():
        yield from parts_of(part)
