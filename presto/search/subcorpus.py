"""Choosing texts by their metadata, and dividing them into parts."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import regex

from presto.columns import Array
from presto.document import FOREIGN, NOTE
from presto.errors import PrestoError
from presto.periods import EARLY_YEAR, period_of
from presto.search import filters
from presto.search.index import Index
from presto.search.vocabulary import fold

_LEFT_OUT = {
    NOTE: "Notes are left out.",
    FOREIGN: "Foreign passages are left out.",
    NOTE | FOREIGN: "Notes and foreign passages are left out.",
}


@dataclass(frozen=True)
class Subcorpus:
    index: Index
    texts: Array  # for each text, whether it is in
    left_out: int = 0  # the flags of tokens that do not count
    doubts: tuple[str, ...] = ()  # about the filters

    @property
    def remarks(self) -> list[str]:
        """What a reader of the figures must know to have been left out."""
        remarks = [_LEFT_OUT[self.left_out]] if self.left_out else []
        if not self.texts.all():
            remarks.append(f"Texts kept by the filters: {self.texts.sum():,} of {len(self.texts):,}.")
        return [*remarks, *self.doubts]

    def holds(self, positions: Array) -> Array:
        """For positions in rising order, whether each is in one of the texts."""
        return self.texts.repeat(np.diff(positions.searchsorted(self.index.texts)))

    def type_frequencies(self) -> Array:
        index = self.index
        frequencies = np.zeros(len(index.frequencies), np.int64)
        edges = index.texts[np.flatnonzero(np.diff(self.texts, prepend=False, append=False))].tolist()
        whole = self.texts.all()
        if whole:
            frequencies += index.frequencies
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            types = index.types[start:end]
            if not whole:
                np.add.at(frequencies, types, 1)
            if self.left_out:
                np.subtract.at(frequencies, types[index.flags[start:end] & self.left_out > 0], 1)
        return frequencies


def select(index: Index, where: str | Iterable[str] = (), *, notes: bool, foreign: bool) -> Subcorpus:
    """The texts that pass every filter, such as `year=1550-1650` or `author~molière`."""
    texts, doubts = np.ones(len(index.texts) - 1, bool), []
    for condition in [where] if isinstance(where, str) else where:
        for each in filters.parse(index.metadata, condition):
            passing, remarks = filters.passing(index.metadata, each)
            texts &= passing
            doubts += remarks
    left_out = NOTE * (not notes) | FOREIGN * (not foreign)
    return Subcorpus(index, texts, left_out, tuple(doubts))


@dataclass(frozen=True)
class Partition:
    parts: dict[str, Subcorpus]
    filters: dict[str, str]  # for each part, the one that gives it
    missing: int  # texts that have no value in the column
    remarks: list[str]


def partition(scope: Subcorpus, by: str | int) -> Partition:
    """`by` is a metadata column, `century` included, or a number of years."""
    index, by = scope.index, str(by).strip()
    if years := regex.fullmatch(r"([0-9]{1,4})\s*(y|years?)?", by):
        if not (step := int(years[1])):
            raise PrestoError("a slice is at least one year long")
        by, labels = "year", [year and period_of(int(year), step) for year in index.metadata["year"]]
    else:
        labels = index.metadata[filters.column_named(index.metadata, by)]
    # As in filters, Roman and roman are one value. It keeps its first spelling.
    spellings: dict[str, str] = {}
    cells = np.array([spellings.setdefault(fold(label), label) for label in labels], object)
    present = scope.texts & (np.diff(index.texts) > 0)
    names = sorted(set(cells[present]) - {""}, key=_natural)
    lacking = "year" if fold(by) == "century" else by
    if not names and present.any():
        raise PrestoError(f"no text has a {lacking}; give one with `presto index --metadata SHEET`")
    missing = int((present & (cells == "")).sum())
    remarks = [f"Texts left out for having no {lacking}: {missing:,}."] if missing else []
    parts = {name: replace(scope, texts=present & (cells == name)) for name in names}
    conditions = {name: f"{by}={name}" for name in names}
    if years and step > 1 and (present & (np.array(index.metadata["year"]) == str(EARLY_YEAR))).any():
        first = period_of(EARLY_YEAR, step)
        conditions[first] = f"year={EARLY_YEAR}-{first.partition('-')[2]}"
        if (before := period_of(EARLY_YEAR - 1, step)) in conditions:
            conditions[before] = f"year={before.partition('-')[0]}-{EARLY_YEAR - 1}"
        remarks.append(f"{first} includes the year {EARLY_YEAR}.")
    return Partition(parts, conditions, missing, scope.remarks + remarks)


def _natural(name: str) -> str:
    return regex.sub(r"\d+", lambda number: number[0].zfill(20), fold(name))
