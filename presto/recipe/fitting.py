"""Learns the tables of `tagging.evidence`, by gradient descent on all the examples at once."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from presto.columns import Array
from presto.tagging.evidence import STEP

Gradient = Callable[[Array], Array]  # of the loss, for each row's score
_STEPS, _RATE = 120, 0.15


class Fitted(NamedTuple):
    table: Array  # float
    slopes: Array


def yes_or_no(answers: Array, weights: Array) -> Gradient:
    return lambda scores: weights * (1 / (1 + np.exp(-scores.clip(-30, 30))) - answers)


def one_of(counts: Array, right: Array, weights: Array) -> Gradient:
    """For groups of `counts` rows, each with its weight and one right row or more."""
    firsts = counts.cumsum() - counts

    def gradient(scores: Array) -> Array:
        odds = np.exp((scores - np.maximum.reduceat(scores, firsts).repeat(counts)).clip(-40))
        found, wanted = (each / np.add.reduceat(each, firsts).repeat(counts) for each in (odds, odds * right))
        return (found - wanted) * weights.repeat(counts)

    return gradient


def fit(
    slots: Array,
    bits: int,
    gradient: Gradient,
    penalty: float,
    offsets: Array | float = 0.0,
    dense: Array | None = None,
    shown: Callable[[], Array | float] = lambda: 1.0,
) -> Fitted:
    """A row's score is its offset, the weights of its slots, and its `dense` numbers times the slopes.

    At each step, `shown` says which slots count.
    """
    used, places = np.unique(slots, return_inverse=True)
    places, dense = places.reshape(slots.shape), np.zeros((slots.shape[1], 0)) if dense is None else dense
    weights, mean, spread = np.zeros((3, len(used) + dense.shape[1]))
    for step in range(_STEPS):
        mask, own, slopes = shown(), weights[: len(used)], weights[len(used) :]
        errors = gradient(offsets + (own.take(places) * mask).sum(0) + dense @ slopes)
        by_slot = np.bincount(places.ravel(), np.broadcast_to(errors * mask, places.shape).ravel(), len(used))
        slope = np.append(by_slot + penalty * own, errors @ dense)
        mean, spread = 0.8 * mean + 0.2 * slope, 0.95 * spread + 0.05 * slope**2
        rate = _RATE * min(1, 2 * (1 - step / _STEPS))
        weights -= rate * mean / (1 - 0.8 ** (step + 1)) / (np.sqrt(spread / (1 - 0.95 ** (step + 1))) + 1e-6)
    table = np.zeros(1 << bits)
    table[used] = weights[: len(used)]
    return Fitted(table, weights[len(used) :])


def stored(table: Array) -> Array:
    return (table / STEP).round().clip(-127, 127).astype(np.int8)
