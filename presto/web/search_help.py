"""For those who know neither CQL nor the corpus: its values, and a query built from a form."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from presto import glossary, relations
from presto.search import named
from presto.search.index import Index
from presto.search.neighbours import UPWARDS
from presto.search.scanner import literal, quoted
from presto.search.subcorpus import NAMED, OF_PASSAGES
from presto.translation import LANGUAGE, gettext

WORDS = 4  # of a query that is built
_MOST_VALUES = 40


@lru_cache(maxsize=1)
def _commonest(index: Index) -> dict[str, list[str]]:
    counts = {name: Counter(cells) for name, cells in index.metadata.items() if name not in ("text", "year", "title")}
    for name in OF_PASSAGES if index.version > 1 else ():
        starts, codes, labels = index.labelled_runs(name)
        counts[name] = Counter(dict(zip(labels, np.bincount(codes, np.diff(starts, append=len(index))), strict=False)))
    return {
        name: sorted(value for value, _ in (+each).most_common(_MOST_VALUES) if value and ";" not in value)
        for name, each in counts.items()
    }


def filters(index: Index) -> dict[str, list[str]]:
    """By column, its commonest values."""
    return {
        name: values for name, values in (_commonest(index) | {NAMED: list(named.read(index.path))}).items() if values
    }


def tags(index: Index) -> list[tuple[str, str]]:
    """With their names."""
    found = [
        (tag, glossary.of_tag(tag, index.tagset))
        for tag in glossary.in_order(index.vocabularies["pos"].tolist(), index.tagset)
    ]
    return [(tag, f"{getattr(gloss, LANGUAGE.get())} ({tag})" if gloss else tag) for tag, gloss in found if tag]


def relation_name(name: str) -> str:
    own = name.removesuffix(UPWARDS)
    told = getattr(relations.described(own), LANGUAGE.get()) or own
    return f"{told if own == name else gettext('%(relation)s of', relation=told)} ({name})"


def built(form: Mapping[str, str]) -> str:
    """From `value0`, `field0`, `tag0`, `relation0`, `gap0` and so on. A word whose row is empty is left out."""
    pieces: list[str] = []
    for number in range(WORDS):
        value, field, tag, relation, gap = (
            form.get(f"{name}{number}", "").strip() for name in ("value", "field", "tag", "relation", "gap")
        )
        tests = [f"{field or 'norm'}={quoted(literal(value))}{'%c' * (field != 'lemma')}"] * bool(value)
        tests += [f"{name}={quoted(literal(each))}" for name, each in (("pos", tag), ("relation", relation)) if each]
        if tests:
            pieces += [f"[]{{0,{gap}}}"] * bool(pieces and gap.isdecimal() and gap.strip("0"))
            # A bare word is found in any spelling, whichever was typed.
            pieces.append(value if len(tests) == 1 and not field and value.isalpha() else f"[{' & '.join(tests)}]")
    return " ".join(pieces) + " within s" * (len(pieces) > 1)
