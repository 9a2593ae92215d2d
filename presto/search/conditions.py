"""Which types meet a condition. All the string work of a query happens here, once a type."""

import time
from collections.abc import Iterable

import numpy as np

from presto.columns import Array, Column
from presto.search.index import Index
from presto.search.syntax import All, Any, Condition, Not, Test, Word
from presto.search.vocabulary import untypeset


def check(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise TimeoutError


def meeting(index: Index, condition: Condition, deadline: float) -> Array:
    """For each type, whether it meets the condition."""
    check(deadline)
    match condition:
        case Test(attribute, pattern, case, accents):
            values = index.vocabularies[attribute].matching(pattern, case, accents, deadline)
            return values.take(index.codes[attribute])
        case Word(word):
            return _spellings(index, word)
        case Not(item):
            return ~meeting(index, item, deadline)
        case All(items) | Any(items):
            every = isinstance(condition, All)
            met = np.full(len(index.frequencies), every)
            for item in items:
                (np.logical_and if every else np.logical_or)(met, meeting(index, item, deadline), out=met)
            return met


def _spellings(index: Index, word: str) -> Array:
    as_written, norms = _written(index, "form", [word]), [word]
    if as_written.any():
        # An old spelling may have been typed: `roy` stands for its usual modern form, and so finds `roi` too.
        usual = np.bincount(index.codes["norm"][as_written], index.frequencies[as_written]).argmax()
        norms.append(index.vocabularies["norm"][int(usual)])
    modern = _written(index, "norm", norms)
    # A spelling that mostly stands for the word counts everywhere, even where `Roy` was taken for a name.
    spellings = index.vocabularies["form"].take(np.unique(index.codes["form"][modern]))
    types = np.flatnonzero(_written(index, "form", spellings))
    forms = Column.of(map(_plain, index.vocabularies["form"].take(index.codes["form"][types])))
    votes = np.bincount(forms.codes, index.frequencies[types] * np.where(modern[types], 1, -1))
    modern[types[votes[forms.codes] > 0]] = True
    return as_written | modern


def _plain(word: str) -> str:
    return untypeset(word.lower())


def _written(index: Index, attribute: str, words: Iterable[str]) -> Array:
    """The types that have one of the words there, in any case."""
    vocabulary = index.vocabularies[attribute]
    values = np.zeros(len(vocabulary), bool)
    for word in set(map(_plain, words)):
        values[[code for code in vocabulary.alike(word) if _plain(vocabulary[code]) == word]] = True
    return values.take(index.codes[attribute])
