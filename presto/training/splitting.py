"""Seeded splits of gold data, by sentence."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from presto.columns import Array
from presto.document import Document
from presto.errors import PrestoError
from presto.training.evaluate.overlap import sentence_hashes

MIN_SENTENCES = 10
_SIZES = [step * 10**power for power in range(3, 8) for step in (1, 2, 5)]


class Split(NamedTuple):
    training: list[Document]
    development: list[Document]
    test: list[Document]


def split(golds: Sequence[Document], seed: int) -> Split:
    """80% of the sentences to train on, 10% to tune on, 10% to score. Repeats stay in one part."""
    counts = [len(gold.sentences) - 1 for gold in golds]
    groups = np.arange(sum(counts)) + (1 << 32)
    for gold, first in zip(golds, np.cumsum([0, *counts]), strict=False):
        numbers, hashes = sentence_hashes(gold)
        groups[first + numbers] = hashes
    distinct, which = np.unique(groups, return_inverse=True)
    if len(distinct) < MIN_SENTENCES:
        raise PrestoError(f"the gold has {len(distinct)} different sentences; training needs {MIN_SENTENCES} or more")
    tenth = np.random.default_rng(seed).permutation(len(distinct))[which] % 10
    return Split(*(_selections(golds, chosen) for chosen in (tenth < 8, tenth == 8, tenth == 9)))


def _selections(golds: Sequence[Document], chosen: Array) -> list[Document]:
    parts = np.split(chosen, np.cumsum([len(gold.sentences) - 1 for gold in golds])[:-1])
    return [gold.take_sentences(part) for gold, part in zip(golds, parts, strict=True) if part.any()]


def sample(golds: Sequence[Document], tokens: int, seed: int) -> list[Document]:
    """Random sentences, just enough to have that many tokens. A sample holds the smaller ones."""
    sizes = np.concatenate([np.diff(gold.sentences) for gold in golds])
    order = np.random.default_rng(seed).permutation(len(sizes))
    chosen = np.zeros(len(sizes), bool)
    chosen[order[: sizes[order].cumsum().searchsorted(tokens) + 1]] = True
    return _selections(golds, chosen)


def growing(golds: Sequence[Document], seed: int) -> Iterator[list[Document]]:
    """The samples of a learning curve, up to the whole."""
    total = sum(map(len, golds))
    return (sample(golds, size, seed) for size in [*(size for size in _SIZES if size < 0.8 * total), total])
