"""Learnt weights for small decisions: where a form divides, and which entry a token has.

A feature is a few numbers taken together, such as a lemma and the tag before it. Its weight is in the slot of a
table that their hash leads to, so a table has no keys and holds no text.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save

from presto.columns import Array
from presto.files import atomic

STEP = 1 / 16  # of a weight, in log odds
DIVISION_BITS, CHOICE_BITS = 18, 21
_BASE = np.uint64(0x9E3779B97F4A7C15)

Feature = Sequence[Array]


def slots(features: Sequence[Feature], bits: int, first: int = 0) -> Array:
    """A row for each feature. They are numbered from `first`, so that two lists can share a table."""
    rows = []
    for number, parts in enumerate(features, first):
        key = np.array([number + 1], np.uint64) * _BASE
        for part in parts:
            key = (key ^ key >> np.uint64(29) ^ part.astype(np.uint64)) * _BASE
        rows.append((key >> np.uint64(64 - bits)).astype(np.intp))
    return np.array(rows)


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
    def untaught(cls, division: Array) -> "Evidence":
        """It chooses an entry by its frequency, its rules' cost and its morphology alone."""
        none = np.zeros(1, np.uint32), np.zeros((1, 2), np.int8)
        return cls(division, np.zeros(1 << CHOICE_BITS, np.int8), np.array([0.6, -1.8, 0.5], np.float32), *none)

    def save(self, path: Path) -> None:
        with atomic(path) as stream:
            stream.write(save(vars(self)))

    @classmethod
    def open(cls, path: Path) -> "Evidence":
        return cls(**load_file(path))
