"""From the arcs that people give, which join tokens, to those of words."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from presto import relations
from presto.columns import Array
from presto.document import Document
from presto.fields import NO_LINK

TokenArcs = Mapping[int, Mapping[str, str]]  # see Document.arcs; either value may be missing


class WordArcs(NamedTuple):
    heads: Array  # NO_LINK where none is given, and a root is its own
    relations: dict[int, str]


def of_words(document: Document, arcs: TokenArcs, bounds: Array) -> WordArcs:
    """A head in another sentence is left out. One relation for a contraction is that of its last word."""
    found = WordArcs(np.full(bounds[-1], NO_LINK, np.int32), {})

    def names(token: int) -> list[str]:
        size, given = int(bounds[token + 1] - bounds[token]), arcs.get(token, {}).get("relation", "")
        return ([""] * size + given.split("+"))[-size:]

    def main_word(token: int) -> int:
        inner = relations.inner_heads(names(token))
        return int(bounds[token]) + max(at for at, head in enumerate(inner) if head is None)

    for token, arc in arcs.items():
        first, own = int(bounds[token]), names(token)
        found.relations.update((word, name) for word, name in enumerate(own, first) if name)
        target = token + int(arc.get("head", len(document)))
        if len(set(document.sentences.searchsorted([token, target], "right").tolist())) == 1:
            for word, (name, inner) in enumerate(zip(own, relations.inner_heads(own), strict=True), first):
                if name or word == main_word(token):
                    found.heads[word] = main_word(target) if inner is None else first + inner
    return found
