"""Links as journals hold them, which outlast the splitting and joining of tokens.

A link is a distance among the tokens of the base text, such as `-3`; `0` is the root. Where its token is a piece of
the base's, it adds the letters before that piece: `-3+1`.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from presto.columns import Array
from presto.gold.letters import Letters, Span

LINK = re.compile(r"([-+]?[0-9]{1,9})(?:\+([0-9]{1,4}))?")
ROOT = "0"


class Arc(NamedTuple):
    span: Span  # of the token that it was given for
    head: int | None  # a root is its own
    relation: str

    def given(self, token: int) -> dict[str, str]:
        """See `Given`."""
        return {"relation": self.relation} | ({} if self.head is None else {"head": str(self.head - token)})


class Linker(NamedTuple):
    base: Letters
    starts: Array  # of the tokens as they are now

    def token_of(self, span: Span) -> int:
        """The token that has most of these letters; of two, the later, as in l'an."""
        first = max(int(self.starts.searchsorted(span[0], "right")) - 1, 0)
        sizes = np.diff(self.starts[first : self.starts.searchsorted(span[1]) + 1].clip(*span))
        return first + len(sizes) - 1 - int(sizes[::-1].argmax())

    def address(self, token: int) -> tuple[int, str]:
        """The base's token in which it starts, and what a link adds to name it."""
        origin, offset = self.base.token_at(int(self.starts[token]))
        return origin, f"+{offset}" * int(
            self.starts[token + 1] - self.starts[token] != np.diff(self.base.starts[origin : origin + 2])[0]
        )

    def written(self, token: int, head: int) -> str:
        origin, piece = self.address(head)
        return ROOT if head == token else f"{origin - self.address(token)[0]}{piece}"

    def head(self, span: Span, link: str) -> int | None:
        """None if it leads out of the text, or to what is now the same token."""
        own, found = self.token_of(span), LINK.fullmatch(link)
        if link == ROOT or not found:
            return own if found else None
        target = self.base.token_at(span[0])[0] + int(found[1])
        if not 0 <= target < len(self.base.starts) - 1:
            return None
        start, end = self.base.starts[target : target + 2].tolist()
        start = min(start + int(found[2] or 0), end - 1)
        return None if (head := self.token_of((start, start + 1 if found[2] else end))) == own else head

    def arcs(self, said: Mapping[Span, Mapping[str, str]]) -> dict[int, Arc]:
        """By token, the latest last. Of tokens that were joined, the one whose head lay outside gives the arc."""
        found = dict[int, Arc]()
        for span, values in said.items():
            head = self.head(span, values["head"]) if "head" in values else None
            if head is not None or "head" not in values:
                found.pop(token := self.token_of(span), None)
                found[token] = Arc(span, head, values.get("relation", ""))
        return found


def contradicted(arcs: Mapping[int, Arc], sentences: Array) -> list[int]:
    """The tokens whose arc makes a cycle or a second root with later ones."""
    heads, rooted, found = dict[int, int](), set[int](), []
    for token, arc in reversed(list(arcs.items())):
        top, sentence = arc.head, int(sentences.searchsorted(token, "right"))
        while top in heads:
            top = heads[top]
        if arc.head == token and sentence not in rooted:
            rooted.add(sentence)
        elif top == token:
            found.append(token)
        elif arc.head is not None:
            heads[token] = arc.head
    return found
