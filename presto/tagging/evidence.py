"""Learnt weights for small decisions: where a form divides, and which entry a token has.

A feature is a few numbers taken together, such as a lemma and the tag before it. Its weight is in the slot of a
table that their hash leads to, so a table has no keys and holds no text.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save

from presto.columns import BASE, Array
from presto.files import atomic

STEP = 1 / 16  # of a weight, in log odds
DIVISION_BITS, CHOICE_BITS = 18, 21

Feature = Sequence[Array]


def slots(features: Sequence[Feature], bits: int, first: int = 0) -> Array:
    """A row for each feature. They are numbered from `first`, so that two lists can share a table."""
    keys = (
        np.arange(first + 1, first + 1 + len(features), dtype=np.uint64)[:, None].repeat(len(features[0][0]), 1) * BASE
    )
    for depth in range(max(map(len, features))):
        rows = [row for row, parts in enumerate(features) if len(parts) > depth]
        key = keys[rows]
        keys[rows] = (key ^ key >> np.uint64(29) ^ np.array([features[row][depth] for row in rows], np.uint64)) * BASE
    return (keys >> np.uint64(64 - bits)).view(np.int64)


def weight(table: Array, rows: Array) -> Array:
    """The sum over the features that `slots` gave."""
    return table.take(rows).sum(0, dtype=np.float32) * np.float32(STEP)


@dataclass
class Evidence:
    division: Array  # int8
    choice: Array  # int8
    slopes: Array  # of an entry's log frequency, of its rules' cost, and of the log odds of its morphology
    lemmas: Array  # sorted hashes
    frequencies: Array  # for each of these, the rounded log of its count in raw text in modern, then in old spelling

    @classmethod
    def untaught(cls, division: Array) -> Evidence:
        """It chooses an entry by its frequency, its rules' cost and its morphology alone."""
        none = np.zeros(1, np.uint32), np.zeros((1, 2), np.int8)
        return cls(division, np.zeros(1 << CHOICE_BITS, np.int8), np.array([0.6, -1.8, 0.5], np.float32), *none)

    def save(self, path: Path) -> None:
        with atomic(path) as stream:
            stream.write(save(vars(self)))

    @classmethod
    def open(cls, path: Path) -> Evidence:
        return cls(**load_file(path))
