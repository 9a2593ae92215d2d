"""What is worked out from an array of heads, in which a root is its own head."""

import numpy as np

from presto.columns import Array
from presto.fields import NO_LINK


def rooted(links: Array) -> Array:
    """From a field of links: whatever has none counts as a root."""
    return np.where(links < 0, np.arange(len(links)), links)


def depths(heads: Array) -> Array:
    """The number of arcs up to the root. In a cycle, it is more than any tree has."""
    found = (heads != np.arange(len(heads))).astype(np.int64)
    for _ in range(len(heads).bit_length()):
        if not (further := found[heads]).any():
            break
        found, heads = found + further, heads[heads]
    return found


def highest(links: Array, bounds: Array) -> Array:
    """Of each run of words between `bounds`: the one nearest to the root, among any whose link leaves the run."""
    if bounds[-1] == len(bounds) - 1:
        return bounds[:-1]
    runs = np.arange(len(bounds) - 1).repeat(np.diff(bounds))
    stays = (links >= 0) & (runs[links.clip(0)] == runs)
    return np.lexsort((-depths(rooted(links)), links != NO_LINK, ~stays, runs))[bounds[1:] - 1]


def spans(heads: Array, counted: Array | bool = True) -> tuple[Array, Array]:
    """The first and the last word of each word's phrase: itself, and those below it that are `counted`."""
    places = np.arange(len(heads))
    firsts, lasts = np.where(counted, places, len(heads)), np.where(counted, places, -1)
    for _ in range(len(heads).bit_length()):
        np.minimum.at(firsts, heads, firsts.copy())
        np.maximum.at(lasts, heads, lasts.copy())
        if (heads == (heads := heads[heads])).all():
            np.minimum.at(firsts, heads, firsts.copy())
            np.maximum.at(lasts, heads, lasts.copy())
            break
    return np.minimum(firsts, places), np.maximum(lasts, places)


def uncrossed(heads: Array) -> Array:
    """The nearest tree without crossing arcs: a word moves up until its head has all the words between them."""
    heads, places = heads.copy(), np.arange(len(heads))
    while True:
        firsts, lasts = np.arange(len(heads)), np.arange(len(heads))
        stranded = []
        # From the leaves up, a phrase takes in the dependents that touch it; the others are cut off by a stranger.
        for word in np.lexsort((abs(heads - places), heads, -depths(heads))).tolist():
            head = heads[word]
            if lasts[word] + 1 == firsts[head]:
                firsts[head] = firsts[word]
            elif firsts[word] - 1 == lasts[head]:
                lasts[head] = lasts[word]
            elif heads[head] != head:
                stranded.append(word)
        if not stranded:
            return heads
        heads[stranded] = heads[heads[stranded]]
