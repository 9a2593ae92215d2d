"""A very long sentence is parsed in pieces, so that time and memory grow in proportion."""

from collections.abc import Sequence

import numpy as np

from presto.columns import Array
from presto.fields import NO_LINK
from presto.syntax.words import AnalysedWord

LONGEST = 500  # words
_CUTS = {".": 3, "?": 3, "!": 3, ";": 2, ":": 2, ",": 1}  # how good a place each is


def cut(known: Sequence[AnalysedWord], words: Array, sentences: Array) -> Array:
    """The first word of each piece, then the number of words."""
    cuts = []
    for long in np.flatnonzero(np.diff(sentences) > LONGEST).tolist():
        start, end = sentences[long : long + 2].tolist()
        while end - start > LONGEST:
            last = start + min(LONGEST, end - start - LONGEST // 10)
            marks = [_CUTS.get(known[word].form, 0) for word in words[start + LONGEST // 2 : last][::-1].tolist()]
            cuts.append(start := last - int(np.argmax(marks)))
    return np.union1d(sentences, np.array(cuts, int))


def join(heads: Array, sentences: Array, given: Array) -> Array:
    """Hangs the later pieces of a sentence from the first, and adds the heads that people gave across pieces.

    Gives the words that were roots and are no longer. A root is its own head.
    """
    roots = np.flatnonzero(heads == np.arange(len(heads)))
    owners = sentences.searchsorted(roots, "right")
    order = np.lexsort((given[roots] != roots, owners))
    heads[roots] = roots[order][owners.searchsorted(owners)]
    for word in np.flatnonzero((given != NO_LINK) & (given != heads)).tolist():
        above = given[word]
        while above not in (word, heads[above]):
            above = heads[above]
        heads[word] = heads[word] if above == word else given[word]
    return roots[heads[roots] != roots]
