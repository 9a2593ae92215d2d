"""The identifiers that presto gives tokens. They count the tokenizer's tokens, so a split or a join moves no other.

The words of token 12 are presto-12, presto-12-2 and so on. Two tokens that are joined have the first one's number.
"""

import re
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from presto.columns import Array

ID_PREFIX = "presto-"
LABEL = r"\d{1,9}(?:-\d{1,9})?"  # what follows the prefix
_ID = re.compile(f"{ID_PREFIX}({LABEL})")


def label(number: int, word: int) -> str:
    return f"{number}-{word}" if word > 1 else str(number)


def parsed(written: str) -> tuple[int, int]:
    number, _, word = written.partition("-")
    return int(number), int(word or 1)


@dataclass(frozen=True)
class Numbering:
    """A token has the number after that of the token before it, unless `jumps` gives its number and its word."""

    jumps: Mapping[int, tuple[int, int]] = field(default_factory=dict)  # in rising order

    @classmethod
    def of(cls, numbers: Array, words: Array | None = None) -> Numbering:
        """Without `words`, the tokens in a row that have one number are its words."""
        steps = np.diff(numbers, prepend=0)
        if words is None:
            tokens = np.arange(len(numbers))
            words = tokens + 1 - np.maximum.accumulate(np.where(steps, tokens, 0))
        odd = np.flatnonzero((steps != 1) | (words > 1))
        return cls(dict(zip(odd.tolist(), zip(numbers[odd].tolist(), words[odd].tolist(), strict=True), strict=True)))

    @classmethod
    def among(cls, identifiers: Mapping[int, str]) -> tuple[Numbering, dict[int, str]]:
        """What some tokens' identifiers, in rising order, say of the numbering; and those that are not presto's."""
        jumps, others, shift = {}, {}, 1
        for token, identifier in identifiers.items():
            if not (found := _ID.fullmatch(identifier)) or label(*(own := parsed(found[1]))) != found[1]:
                others[token] = identifier
            elif own != (token + shift, 1):
                jumps[token], shift = own, own[0] - token
        return cls(jumps), others

    @cached_property
    def _tokens(self) -> list[int]:
        return list(self.jumps)

    def label(self, token: int) -> str:
        if not (passed := bisect_right(self._tokens, token)):
            return str(token + 1)
        number, word = self.jumps[last := self._tokens[passed - 1]]
        return label(number, word) if last == token else str(number + token - last)

    def numbers(self, size: int) -> Array:
        shifts = np.array([1, *(number - token for token, (number, _) in self.jumps.items())])
        return np.arange(size) + shifts.repeat(np.diff([0, *self.jumps, size]))

    def later_words(self) -> dict[int, str]:
        """The labels that are not a plain number."""
        return {token: label(number, word) for token, (number, word) in self.jumps.items() if word > 1}
