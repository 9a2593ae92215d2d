"""What to tell someone whose query names a value that the corpus does not have."""

import time
from collections.abc import Iterator

import numpy as np
import regex

from presto import glossary, tagset
from presto.search.conditions import labels_meeting, spellings, types_meeting
from presto.search.index import ATTRIBUTES, Index
from presto.search.query import parse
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


def _of_test(index: Index, test: Test, deadline: float) -> Iterator[str]:
    typed = regex.sub(r"\\(\W)", r"\1", test.pattern)
    if test.attribute in ATTRIBUTES:
        if types_meeting(index, test, deadline).any():
            return
        if test.attribute == "pos":
            yield of_tags(index, typed)
            return
        is_listed = test.attribute in ("origin", "morph")
        values = (
            {part for each in index.vocabularies[test.attribute].tolist() for part in each.split("|")}
            if is_listed
            else set()
        )
        others = sorted(values - {""}) or close_values(index, test.attribute, typed)
    elif test.attribute in ("relation", "layout", "speaker"):
        labels = (
            index.vocabularies["relations"].tolist()
            if test.attribute == "relation"
            else index.labelled_runs(test.attribute)[2]
        )
        values = {part for label in labels for part in label.split("+")}
        if labels_meeting(test, [[each, each.partition(":")[0]] for each in (*labels, *values)], deadline).any():
            return
        others = sorted(values - {""})
    else:
        return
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
