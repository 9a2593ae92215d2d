"""Which strings meet a test. All the string work of a query happens here, once a value."""

import time
from collections.abc import Iterable, Sequence

import numpy as np

from presto.columns import Array, Column
from presto.fields import FIELDS
from presto.relations import stem
from presto.search.index import Index
from presto.search.syntax import Test
from presto.search.vocabulary import compile_pattern, lowered, unaccent


def check(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise TimeoutError


def types_meeting(index: Index, test: Test, deadline: float) -> Array:
    """For each type, whether it meets the test."""
    vocabulary, blank = index.vocabularies[test.attribute], FIELDS[test.attribute].blank
    if test.members or blank:  # such a field has few values
        # An empty one is written as in every export. It is also found by an empty pattern.
        sets = [[value or (blank if test.pattern and not test.members else "")] for value in vocabulary.tolist()]
        return labels_meeting(test, sets, deadline).take(index.codes[test.attribute])
    values, codes = vocabulary.matching(test.pattern, test.case, test.accents, deadline), index.codes[test.attribute]
    return codes == int(values.argmax()) if np.count_nonzero(values) == 1 else values.take(codes)  # the first is faster


def labels_meeting(test: Test, labels: Iterable[Sequence[str]], deadline: float) -> Array:
    """For each label, which may go by several names, whether one of them meets the test."""
    compiled = compile_pattern(test.pattern, test.case, test.accents)

    def matches(value: str) -> bool:
        return bool(
            compiled.fullmatch(unaccent(value) if test.accents else value, timeout=max(deadline - time.monotonic(), 0))
        )

    def meets(name: str) -> bool:
        if not test.members:
            return matches(name)
        return bool(name) and (any if test.members == "contains" else all)(map(matches, name.split("|")))

    return np.array([any(map(meets, names)) for names in labels], bool)


def relations_meeting(index: Index, test: Test, deadline: float) -> Array:
    """For each relation of the index. A contraction has those of both its words, and a subtype counts for its type."""
    names = index.vocabularies["relations"].tolist()
    return labels_meeting(test, [[name, *name.split("+"), *map(stem, name.split("+"))] for name in names], deadline)


def spellings(index: Index, word: str) -> Array:
    """The types that are the word, in any spelling."""
    as_written, norms = _written(index, "form", [word]), [word]
    if as_written.any():
        # An old spelling may have been typed: `roy` stands for its usual modern form, and so finds `roi` too.
        usual = np.bincount(index.codes["norm"][as_written], index.frequencies[as_written]).argmax()
        norms.append(index.vocabularies["norm"][int(usual)])
    modern = _written(index, "norm", norms)
    # A spelling that mostly stands for the word counts everywhere, even where `Roy` was taken for a name.
    spellings = index.vocabularies["form"].take(np.unique(index.codes["form"][modern]))
    types = np.flatnonzero(_written(index, "form", spellings))
    forms = Column.of(map(lowered, index.vocabularies["form"].take(index.codes["form"][types])))
    votes = np.bincount(forms.codes, index.frequencies[types] * np.where(modern[types], 1, -1))
    modern[types[votes[forms.codes] > 0]] = True
    return as_written | modern


def _written(index: Index, attribute: str, words: Iterable[str]) -> Array:
    """The types that have one of the words there, in any case."""
    vocabulary = index.vocabularies[attribute]
    values = np.zeros(len(vocabulary), bool)
    for word in set(map(lowered, words)):
        values[[code for code in vocabulary.alike(word) if lowered(vocabulary[code]) == word]] = True
    return values.take(index.codes[attribute])
