"""Inflects a new lemma like the known lemmas that end as it does."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from rapidfuzz.distance import Prefix

from presto.lexicon.store import Entry

Paradigm = frozenset[tuple[int, str, str, str]]  # letters to cut, letters to add, tag, morphology

_LONGEST_ENDING = 5


def category(pos: str) -> str:
    return "VER" if pos.startswith("VER") else pos


class Paradigms:
    def __init__(self, entries: Iterable[Entry]) -> None:
        cells = defaultdict(set)
        for form, lemma, pos, morph, *_ in entries:
            if pos != "NOMpro":
                stem = Prefix.similarity(form, lemma)
                cells[lemma, category(pos)].add((len(lemma) - stem, form[stem:], pos, morph))
        self._by_ending: dict[tuple[str, str], Counter[Paradigm]] = defaultdict(Counter)
        self._categories: dict[str, Counter[str]] = defaultdict(Counter)
        for (lemma, kind), found in cells.items():
            paradigm = frozenset(found)
            for size in range(1, min(_LONGEST_ENDING, len(lemma)) + 1):
                self._categories[lemma[-size:]][kind] += 1
                if max(cut for cut, *_ in paradigm) <= size + 1:
                    self._by_ending[lemma[-size:], kind][paradigm] += 1

    def likely_category(self, lemma: str) -> str:
        for size in range(_LONGEST_ENDING, 0, -1):
            if (counts := self._categories.get(lemma[-size:])) and counts.total() >= 5:
                return counts.most_common(1)[0][0]
        return "NOMcom"

    def inflect(self, lemma: str, kind: str) -> list[Entry]:
        """The whole paradigm if lemmas with this ending agree on one, else the lemma alone."""
        for size in range(_LONGEST_ENDING, 0, -1):
            if (counts := self._by_ending.get((lemma[-size:], kind))) and counts.total() >= 3:
                paradigm, count = counts.most_common(1)[0]
                if count >= counts.total() / 3 and len(lemma) > size:
                    return [
                        Entry(lemma[: len(lemma) - cut] + ending, lemma, pos, morph)
                        for cut, ending, pos, morph in sorted(paradigm)
                    ]
        return [Entry(lemma, lemma, "VERinf" if kind == "VER" else kind)]
