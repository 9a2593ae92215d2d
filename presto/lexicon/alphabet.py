"""Lower-case words as small integers: 64 symbols at most, so that a set of letters fits one machine word."""

from collections.abc import Sequence

import numpy as np

from presto.columns import Array
from presto.tokenizer import code_points

EDGE = 0  # between words
OTHER = 1  # any character that no French word has
LETTERS = "abcdefghijklmnopqrstuvwxyzàáâäãçèéêëẽìíîïĩñòóôöõùúûüũÿœæ'-.&~ꝑ"  # compiled lexicons hold their places
VOWELS = "aeiouyàáâäãèéêëẽìíîïĩòóôöõùúûüũÿœæ"
CONSONANTS = "bcdfghjklmnpqrstvwxzçñ"
SYMBOLS = "\n?" + LETTERS
MARGIN = 12  # edges before the first word and after the last: no rule looks further

_CODES = np.full(max(map(ord, LETTERS)) + 2, OTHER, np.uint8)
_CODES[code_points(SYMBOLS)] = np.arange(len(SYMBOLS))
_POINTS = code_points(SYMBOLS)


def codes_of(text: str) -> Array:
    return _CODES.take(code_points(text), mode="clip")


def points_of(codes: Array) -> Array:
    return _POINTS[codes]


def encode(words: Sequence[str]) -> tuple[Array, Array]:
    """The words in a row with an edge after each, and where each starts (then where the next would)."""
    codes = codes_of("\n" * MARGIN + "\n".join(words) + "\n" * (MARGIN + 1))
    return codes, np.flatnonzero(codes == EDGE)[MARGIN - 1 : MARGIN + len(words)] + 1
