"""How far annotators agree. Each function takes `Votes.codes`; a figure that is undefined is NaN."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import nan
from typing import Any, NamedTuple

import numpy as np

from presto.columns import Array, Column
from presto.gold.votes import Votes


class Figure(NamedTuple):
    measure: str
    annotators: str
    tokens: int
    value: float


class Difference(NamedTuple):
    annotator: str
    answer: str
    settled: str
    tokens: int
    forms: str


def _beyond_chance(observed: Any, expected: Any) -> float:
    return float((observed - expected) / (1 - expected)) if expected < 1 else nan


def _equal_pairs(codes: Array) -> Array:
    """For each token, the ordered pairs of annotators who gave it the same answer."""
    pairs = np.zeros(len(codes))
    for one, other in combinations(codes.T, 2):
        pairs += 2 * ((one == other) & (one > 0))
    return pairs


def cohen_kappa(pair: Array) -> float:
    if not len(pair):
        return nan
    one, other = (np.bincount(side, minlength=pair.max() + 1) for side in pair.T)
    return _beyond_chance(np.mean(pair[:, 0] == pair[:, 1]), one @ other / len(pair) ** 2)


def fleiss_kappa(complete: Array) -> float:
    if not len(complete):
        return nan
    annotators, shares = complete.shape[1], np.bincount(complete.ravel()) / complete.size
    return _beyond_chance(_equal_pairs(complete).mean() / (annotators * (annotators - 1)), shares @ shares)


def krippendorff_alpha(codes: Array) -> float:
    """For nominal values, over tokens with at least two answers."""
    if not len(codes):
        return nan
    voters, totals = (codes > 0).sum(axis=1), np.bincount(codes.ravel())[1:]
    total = int(totals.sum())
    observed = (_equal_pairs(codes) / (voters - 1)).sum() / total
    return _beyond_chance(observed, totals @ (totals - 1) / (total * (total - 1)))


def figures(votes: Votes, names: Sequence[str]) -> Iterator[Figure]:
    if len(names) < 2:
        return
    voters = (votes.codes > 0).sum(axis=1)
    complete, shared = votes.codes[voters == len(names)], votes.codes[voters >= 2]
    yield Figure("fleiss_kappa", "all", len(complete), fleiss_kappa(complete))
    yield Figure("krippendorff_alpha", "all", len(shared), krippendorff_alpha(shared))
    for one, other in combinations(range(len(names)), 2):
        pair, who = shared[:, [one, other]], f"{names[one]}, {names[other]}"
        pair = pair[(pair > 0).all(axis=1)]
        yield Figure("cohen_kappa", who, len(pair), cohen_kappa(pair))
        yield Figure("same_answer", who, len(pair), float(np.mean(pair[:, 0] == pair[:, 1])) if len(pair) else nan)


def differences(votes: Votes, settled: Array, names: Sequence[str], forms: Column) -> Iterator[Difference]:
    """Each annotator's answers that were overruled, the commonest first, with their commonest forms."""
    for name, answers in zip(names, votes.codes.T, strict=True):
        tokens = np.flatnonzero((answers > 0) & (settled > 0) & (answers != settled))
        found: dict[tuple[int, int], list[int]] = {}
        for answer, final, form in zip(*(a[tokens].tolist() for a in (answers, settled, forms.codes)), strict=True):
            found.setdefault((answer, final), []).append(form)
        for (answer, final), words in sorted(found.items(), key=lambda item: -len(item[1])):
            commonest = " ".join(forms.values[form] for form, _ in Counter(words).most_common(5))
            yield Difference(name, votes.values[answer], votes.values[final], len(words), commonest)
