"""What each tag and each feature is called, with an example. The names are in lexicons/glossary.tsv."""

import re
from collections.abc import Collection, Iterable
from functools import cache
from typing import NamedTuple

from presto import tagset
from presto.resources import LEXICONS, table

_FEATURES = "morph"


class Gloss(NamedTuple):
    en: str
    fr: str
    example: str  # with the word between square brackets


@cache
def _glosses() -> dict[tuple[str, str], Gloss]:
    rows = table(LEXICONS / "glossary.tsv")
    return {
        (name, tag): Gloss(row["en"], row["fr"], row["example"])
        for row in rows
        for name in (*tagset.TAGS, _FEATURES)
        for tag in row[name].split()
    }


def of_tag(tag: str, tags: str) -> Gloss | None:
    """A glued form's is made of its words'."""
    found = [_glosses().get((tags, each)) for each in tagset.words_of_tag(tag, tags)]
    if len(known := list(filter(None, found))) < len(found):
        return None
    return Gloss(*map(" + ".join, zip(*known, strict=True)))


def features() -> dict[str, Gloss]:
    return {feature: _glosses()[_FEATURES, feature] for feature in tagset.MORPH_FEATURES}


def in_order(tags: Iterable[str], name: str) -> list[str]:
    """As a grammar lists them; those that have no name come last."""
    ranks = {tag: rank for rank, (own, tag) in enumerate(_glosses()) if own == name}
    return sorted(tags, key=lambda tag: (ranks.get(tag, len(ranks)), tag))


def named(typed: str, tags: Collection[str]) -> str:
    """The first of these tags whose name has all the words that were typed, if any has."""
    words = set(re.findall(r"\w+", typed.lower()))
    names = ((tag, re.findall(r"\w+", f"{each.en} {each.fr}")) for (_, tag), each in _glosses().items() if tag in tags)
    return next((tag for tag, own in names if len(typed) > 2 and words and words.issubset(own)), "")
