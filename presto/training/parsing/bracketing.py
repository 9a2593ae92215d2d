"""Brackets from tags alone, by transformation-based learning, after Brill (1993): a baseline for the parser.

Each gap between words has a strength. A sentence is cut at its strongest gap, the first of equals, and so on within
each part. With no rule, that branches to the right; a rule changes a strength, and so moves brackets.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from presto import trees
from presto.columns import Array, Column
from presto.document import Document
from presto.syntax.words import KnownWords
from presto.tagging import corrections
from presto.tagging.corrections import TagRule
from presto.training import brill
from presto.training.brill import at

# Of the gap after a word: no phrase of several words ends or starts there; one starts; one ends; several end.
STRENGTHS = ["inside", "opens", "closes", "closes-more", "last"]
_TEMPLATES: list[brill.Template] = [
    *((at(name, side),) for name in ("upos", "word") for side in (0, 1)),
    *((at(one, 0), at(other, 1)) for one in ("upos", "word") for other in ("upos", "word")),
    *((at("upos", 0), at("upos", 1), at(name, side)) for name in ("upos", "tag") for side in (-1, 2)),
    (at("upos", 1), at("upos", 2)),
]

Span = tuple[int, int]  # the first word and the last


def of_tree(document: Document) -> list[Span]:
    """The phrases of several words."""
    firsts, lasts = trees.spans(trees.uncrossed(trees.rooted(document.array("head"))))
    return list(zip(firsts[firsts < lasts].tolist(), lasts[firsts < lasts].tolist(), strict=True))


class TaggedWords:
    """The words of a tagged document."""

    def __init__(self, tagged: Document) -> None:
        known = KnownWords()
        words, bounds = known.of(tagged)
        self.sentences = bounds[tagged.sentences]
        self.forms = Column.of(word.norm for word in known.words).take(words)
        self.tags = {"upos": Column.of(word.upos.lower() for word in known.words).take(words)}
        self.is_last = np.zeros(len(words), bool)  # the gap before a final mark, and the end
        marks = self.sentences[1:][self.tags["upos"].where("punct".__eq__)[self.sentences[1:] - 1]]
        self.is_last[[*self.sentences[1:] - 1, *(marks - 2).clip(0)]] = True

    def _strengths(self, codes: Array | int) -> Column:
        return Column(STRENGTHS, np.where(self.is_last, len(STRENGTHS) - 1, codes).astype(np.int32))

    def learn(self, phrases: Sequence[Span]) -> list[TagRule]:
        firsts, lasts = self._edges(phrases)
        right = self._strengths(np.where(lasts, 1 + lasts.clip(max=2), np.roll(firsts, -1) > 0))
        return brill.learn(
            self.forms,
            self.sentences,
            self._strengths(0),
            right,
            templates=_TEMPLATES,
            others=self.tags,
            max_rules=400,
            min_gain=2,
            min_accuracy=0,
        )

    def by_rules(self, rules: Sequence[TagRule]) -> list[Span]:
        return list(
            self._cut(corrections.apply(rules, self.forms, self.sentences, self._strengths(0), self.tags).codes)
        )

    def by_phrases(self, phrases: Sequence[Span]) -> list[Span]:
        """These, with the brackets that make them binary."""
        firsts, lasts = self._edges(phrases)
        return list(self._cut((lasts - firsts).cumsum()))

    def _edges(self, phrases: Sequence[Span]) -> list[Array]:
        """How many start at each word, and how many end."""
        return [np.bincount(each, minlength=len(self.forms)) for each in np.array(phrases, int).reshape(-1, 2).T]

    def _cut(self, strengths: Array) -> Iterator[Span]:
        waiting = [(start, end - 1) for start, end in pairwise(self.sentences.tolist())]
        while waiting:
            first, last = waiting.pop()
            if first < last:
                yield first, last
                cut = first + int(strengths[first:last].argmax())
                waiting += [(first, cut), (cut + 1, last)]


def uncrossing(found: Sequence[Span], right: Sequence[Span], sentences: Array) -> tuple[Array, Array]:
    """For each sentence: how many of the brackets found cross none of the right ones, and how many were found."""
    furthest_end, furthest_start = np.arange(sentences[-1]), np.arange(sentences[-1])
    for first, last in right:
        furthest_end[first], furthest_start[last] = max(furthest_end[first], last), min(furthest_start[last], first)
    is_right = [
        furthest_end[first + 1 : last + 1].max() <= last and furthest_start[first:last].min() >= first
        for first, last in found
    ]
    owners = sentences.searchsorted([first for first, _ in found], "right") - 1
    return np.bincount(owners, is_right, len(sentences) - 1).astype(int), np.bincount(
        owners, minlength=len(sentences) - 1
    )
