"""Intervals for a proportion whose trials come in texts."""

import math

from presto.columns import Array

_Z = 1.959964
_FEW_DEGREES = (12.706, 4.303, 3.182, 2.776)


def student(degrees: int) -> float:
    """The 97.5% point of Student's t. Past a few degrees, by Fisher's expansion, within 0.2%."""
    if degrees <= len(_FEW_DEGREES):
        return _FEW_DEGREES[degrees - 1]
    return _Z + 2.3723 / degrees + 2.8225 / degrees**2 + 2.5558 / degrees**3


def without_each(hits: Array, trials: Array) -> Array:
    """The proportion when each text in turn is left out. There are two at least, and each has trials."""
    return (hits.sum() - hits) / (trials.sum() - trials)


def interval(hits: Array, trials: Array) -> tuple[float, float]:
    """Wilson's, at 95%, on the number of independent trials that would vary as much as the texts do.

    The variance is the jackknife's, and few texts widen it as in Korn and Graubard (1998). One text has none.
    """
    if (texts := len(trials)) < 2:
        return math.nan, math.nan
    size = float(trials.sum())
    share, variance = hits.sum() / size, (texts - 1) * without_each(hits, trials).var()
    if variance:
        size = min(size, share * (1 - share) / variance * (_Z / student(texts - 1)) ** 2)
    pull = _Z**2 / size
    half = math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return max((share + pull / 2 - half) / (1 + pull), 0), min((share + pull / 2 + half) / (1 + pull), 1)
