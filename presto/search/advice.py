"""What to tell someone whose query names a value that the corpus does not have."""

import time
from collections.abc import Iterator

import numpy as np
import regex

from presto import glossary, tagset
from presto.search.conditions import labels_meeting, relations_meeting, spellings, types_meeting
from presto.search.index import ATTRIBUTES, Index
from presto.search.query import parse
from presto.search.subcorpus import OF_PASSAGES
from presto.search.syntax import Number, Test, parts_of
from presto.settings import QUERY_TIMEOUT
from presto.translation import gettext

_MOST_LISTED, _MOST_TESTS = 60, 12


def close_values(index: Index, attribute: str, word: str) -> list[str]:
    """Those of the tokens that are spelt as the word, and those that differ from it by case or accents alone."""
    vocabulary, codes = index.vocabularies[attribute], index.codes[attribute]
    types = spellings(index, word) | np.isin(codes, vocabulary.alike(word))
    counts = np.bincount(codes[types], index.frequencies[types])
    return [
        vocabulary[code] for code in (-counts).argsort(kind="stable")[:3].tolist() if counts[code] > counts.max() / 20
    ]


def of_tags(index: Index, typed: str) -> str:
    tags = glossary.in_order(index.vocabularies["pos"].tolist(), index.tagset)
    same = [
        *tagset.equivalents(typed, "", tagset.detect([typed]), index.tagset),
        tagset.respelt(typed, index.tagset),
        glossary.named(typed, tags),
    ]
    found = gettext("No tag matches %(typed)r.", typed=typed)
    if meant := [tag for tag in dict.fromkeys(same) if tag in tags]:
        found += " " + gettext("Try %(values)s.", values=" | ".join(meant))
    listed = " ".join(tags[:_MOST_LISTED]) + " …" * (len(tags) > _MOST_LISTED)
    return f"{found} {gettext('This corpus has %(tagset)s tags: %(tags)s.', tagset=index.tagset, tags=listed)}"


def _missed(index: Index, test: Test, typed: str, deadline: float) -> list[str] | None:
    """If no value meets the test, those that might have been meant."""
    if test.attribute in ATTRIBUTES:
        if types_meeting(index, test, deadline).any():
            return None
        labels = index.vocabularies[test.attribute].tolist() if test.attribute in ("origin", "morph") else []
        return _parts(labels, "|") or close_values(index, test.attribute, typed)
    if test.attribute == "relation":
        labels = index.vocabularies["relations"].tolist()
        return None if relations_meeting(index, test, deadline).any() else _parts(labels, "+")
    if test.attribute in OF_PASSAGES:
        labels = index.labelled_runs(test.attribute)[2]
        return None if labels_meeting(test, [labels], deadline).any() else _parts(labels, "+")
    return None


def _parts(labels: list[str], separator: str) -> list[str]:
    return sorted({part for label in labels for part in label.split(separator)} - {""})


def _of_test(index: Index, test: Test, deadline: float) -> Iterator[str]:
    typed = regex.sub(r"\\(\W)", r"\1", test.pattern)
    if test.attribute == "pos":
        if not types_meeting(index, test, deadline).any():
            yield of_tags(index, typed)
    elif (others := _missed(index, test, typed, deadline)) is not None:
        yield gettext("No %(attribute)s matches %(typed)r.", attribute=test.attribute, typed=typed)
        if others:
            yield gettext("Try %(values)s.", values=" | ".join(others[:_MOST_LISTED]))


def advice(index: Index, query: str, is_found: bool) -> list[str]:
    """For a query that has been run. Its values are looked into only if it has found nothing."""
    parts, deadline = list(dict.fromkeys(parts_of(parse(query)))), time.monotonic() + QUERY_TIMEOUT
    found = []
    if regex.search(r"""["']\s*%(?=\w*l)\w*[cd]""", query):
        found.append(gettext("As in CQP, %l cancels %c and %d. To have both, escape the signs with a backslash."))
    if any(isinstance(part, Number) and part.attribute == "confidence" for part in parts):
        found += [gettext("Tagged TEI has no confidences: index its source, or Parquet.")] * (
            not is_found and not index.columns["confidence"].any()
        )
    tests = [part for part in parts if isinstance(part, Test)][: 0 if is_found else _MOST_TESTS]
    try:
        return found + [remark for test in tests for remark in _of_test(index, test, deadline)]
    except TimeoutError:
        return found
