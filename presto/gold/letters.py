"""Finds a passage by its letters, wherever its words are now divided."""

from functools import cached_property

import numpy as np

from presto.columns import BASE, Array, Column
from presto.tokenizer import code_points

_KEY = 8  # letters that the index sorts by
_POWERS = np.full(_KEY, BASE).cumprod()


def _keys(text: str) -> Array:
    """For each place that has enough letters after it."""
    points = code_points(text).astype(np.uint64)
    keys = np.zeros(max(len(points) - _KEY + 1, 0), np.uint64)
    for at in range(_KEY):
        keys += points[at : at + len(keys)] * _POWERS[at]
    return keys


class Letters:
    """A text's words with nothing between them."""

    def __init__(self, words: Column) -> None:
        self._text = "".join(words.tolist())
        self.starts = np.append(0, np.array(list(map(len, words.values)), np.int64)[words.codes].cumsum())

    @cached_property
    def _index(self) -> tuple[Array, Array]:
        keys = _keys(self._text)
        return keys.take(order := keys.argsort(kind="stable")), order

    def places(self, passage: str) -> list[int]:
        """Each place where it starts, in order. A very short one is only found as the whole text."""
        if len(passage) < _KEY:
            return [0] * (passage == self._text)
        (keys, order), own = self._index, _keys(passage)
        firsts, lasts = keys.searchsorted(own), keys.searchsorted(own, "right")
        rarest = int((lasts - firsts).argmin())
        starts = (order[firsts[rarest] : lasts[rarest]] - rarest).tolist()
        return [start for start in starts if start >= 0 and self._text.startswith(passage, start)]

    def token_at(self, place: int) -> tuple[int, int]:
        """With the number of its letters before the place."""
        token = int(self.starts.searchsorted(place, "right")) - 1
        return token, place - int(self.starts[token])
