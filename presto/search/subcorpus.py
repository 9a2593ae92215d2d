"""Choosing texts by their metadata, and passages by their speaker or their layout; and dividing them into parts."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import regex

from presto.columns import Array, spread
from presto.document import FOREIGN, NOTE
from presto.errors import PrestoError
from presto.periods import EARLY_YEAR, period_of
from presto.search import filters, named
from presto.search.index import Index, edges_of, enclosing
from presto.search.vocabulary import fold
from presto.translation import gettext

OF_PASSAGES, NAMED = ("layout", "speaker"), "subcorpus"  # columns that are not the texts'
MAX_OF_PASSAGES = 500  # parts
_CHUNK = 1 << 22


def _common(one: Array, other: Array, size: int) -> Array:
    starts = np.union1d(one, other).astype(np.int32)
    return edges_of(starts, (enclosing(one, starts) % 2 == 0) & (enclosing(other, starts) % 2 == 0), size)


@dataclass(frozen=True)
class Subcorpus:
    index: Index
    texts: Array  # for each text, whether it is in
    left_out: int = 0  # the flags of tokens that do not count
    doubts: tuple[str, ...] = ()  # about the filters
    passages: Array | None = None  # if only some are in: where each starts and ends

    @property
    def remarks(self) -> list[str]:
        """What a reader of the figures must know to have been left out."""
        remarks = {
            NOTE: [gettext("Notes are left out.")],
            FOREIGN: [gettext("Foreign passages are left out.")],
            NOTE | FOREIGN: [gettext("Notes and foreign passages are left out.")],
        }.get(self.left_out, [])
        if not self.texts.all():
            counts = {"kept": f"{self.texts.sum():,}", "texts": f"{len(self.texts):,}"}
            remarks.append(gettext("Texts kept by the filters: %(kept)s of %(texts)s.", **counts))
        return [*remarks, *self.doubts]

    @cached_property
    def is_whole(self) -> bool:
        return self.passages is None and bool(self.texts.all())

    @cached_property
    def edges(self) -> Array:
        """Where each stretch of the subcorpus starts, and where it ends."""
        own = edges_of(self.index.texts[:-1], self.texts, len(self.index))
        return own if self.passages is None else _common(own, self.passages, len(self.index))

    def holds(self, starts: Array, ends: Array | None = None) -> Array:
        """For positions in rising order, whether each is in; with `ends`, whether all up to there is."""
        counts = np.diff(starts.searchsorted(self.edges.astype(starts.dtype)), prepend=0, append=len(starts))
        limits = np.append(self.edges * (np.arange(len(self.edges)) % 2), 0).astype(np.int32).repeat(counts)
        return limits > 0 if ends is None else ends <= limits

    def narrowed(self, column: str, wanted: Array) -> Subcorpus:
        """To the passages that have some of the labels of one of OF_PASSAGES."""
        starts, codes, _ = self.index.labelled_runs(column)
        own = edges_of(starts, wanted[codes], len(self.index))
        return replace(self, passages=own if self.passages is None else _common(own, self.passages, len(self.index)))

    def _left_out(self) -> Array:
        found = self.index.flagged(self.left_out)
        return found if self.is_whole else found.compress(self.holds(found))

    def sizes(self) -> Array:
        """The number of tokens that count, in each text."""
        texts = self.index.texts
        before = np.append(0, (np.diff(self.edges) * (np.arange(1, len(self.edges)) % 2)).cumsum())
        sizes = np.interp(texts, self.edges, before).round() if len(self.edges) else np.zeros(len(texts))
        return np.diff(sizes.astype(np.int64) - self._left_out().searchsorted(texts))

    def type_frequencies(self) -> Array:
        index, size = self.index, len(self.index.frequencies)
        frequencies = -np.bincount(index.types.take(self._left_out()), minlength=size)
        if self.is_whole:
            return frequencies + index.frequencies
        starts, lengths = self.edges[::2], np.diff(self.edges)[::2]
        is_long = lengths > 1000
        for start, length in zip(starts[is_long].tolist(), lengths[is_long].tolist(), strict=True):
            np.add.at(frequencies, index.types[start : start + length], 1)
        for at in range(0, len(short := np.flatnonzero(~is_long)), step := _CHUNK // 1000):
            np.add.at(
                frequencies, index.types.take(spread(starts[short[at : at + step]], lengths[short[at : at + step]])), 1
            )
        return frequencies


class _Columns(dict[str, list[str]]):
    """What a filter can name. The labels of passages are read only when one does."""

    def __init__(self, index: Index) -> None:
        super().__init__(dict.fromkeys([*index.metadata, *OF_PASSAGES, NAMED], []) | index.metadata)  # noqa: RUF024
        self._index = index

    def __getitem__(self, name: str) -> list[str]:
        if name in self._index.metadata:
            return super().__getitem__(name)
        return list(named.read(self._index.path)) if name == NAMED else self._index.labelled_runs(name)[2]


def _filtered(scope: Subcorpus, conditions: Iterable[str], is_named: bool = False) -> Subcorpus:
    index, columns = scope.index, _Columns(scope.index)
    for each in (each for condition in conditions for each in filters.parse(columns, condition)):
        passing, remarks = filters.passing(columns, each)
        scope = replace(scope, doubts=(*scope.doubts, *remarks))
        if each.column in index.metadata:
            scope = replace(scope, texts=scope.texts & passing)
        elif each.column in OF_PASSAGES:
            scope = scope.narrowed(each.column, passing)
        elif is_named or each.sign != "=" or passing.sum() != 1:
            names = ", ".join(columns[NAMED]) or "–"
            raise PrestoError(
                gettext("name one subcorpus, as in subcorpus=early; this index has: %(names)s", names=names)
            )
        else:
            scope = _filtered(scope, list(named.read(index.path).values())[passing.argmax()], True)
    return scope


def select(index: Index, where: str | Iterable[str] = (), *, notes: bool, foreign: bool) -> Subcorpus:
    """What passes every filter, such as `year=1550-1650`, `author~molière` or `layout=verse`."""
    whole = Subcorpus(index, np.ones(len(index.texts) - 1, bool), NOTE * (not notes) | FOREIGN * (not foreign))
    return _filtered(whole, [where] if isinstance(where, str) else where)


def define(index: Index, name: str, where: list[str]) -> None:
    """Names a subcorpus; with no filter, removes it."""
    _filtered(select(index, notes=True, foreign=True), where, True)
    named.write(index.path, name, where)


@dataclass(frozen=True)
class Partition:
    whole: Subcorpus
    parts: dict[str, Subcorpus]
    filters: dict[str, str]  # for each part, the one that gives it
    remarks: list[str]

    @property
    def is_divided(self) -> bool:
        return self.parts.get("all") is not self.whole


def _names(labels: list[str]) -> Array:
    """As in filters, Roman and roman are one value. It keeps its first spelling."""
    spellings: dict[str, str] = {}
    return np.array([spellings.setdefault(fold(label), label) for label in labels], object)


def _by_passages(scope: Subcorpus, column: str) -> Partition:
    if column == NAMED:
        parts = {name: _filtered(scope, own, True) for name, own in named.read(scope.index.path).items()}
    else:
        starts, codes, labels = scope.index.labelled_runs(column)
        cells, met = _names(labels), np.union1d(starts.compress(scope.holds(starts)), scope.edges[::2])
        names = sorted(set(cells[np.unique(codes[enclosing(starts, met)])]) - {""}, key=_natural)
        if len(names) > MAX_OF_PASSAGES:
            raise PrestoError(gettext("this makes %(count)s parts; choose fewer texts with a filter", count=len(names)))
        parts = {name: scope.narrowed(column, cells == name) for name in names}
    if not parts:
        raise PrestoError(gettext("nothing here has a %(column)s", column=column))
    return Partition(scope, parts, {name: f"{column}={name}" for name in parts}, scope.remarks)


def partition(scope: Subcorpus, by: str | int | None) -> Partition:
    """`by` is a number of years, a column of the metadata such as `century`, one of OF_PASSAGES, or NAMED."""
    if by is None:
        return Partition(scope, {"all": scope}, {"all": ""}, scope.remarks)
    index, by = scope.index, str(by).strip()
    if years := regex.fullmatch(r"([0-9]{1,4})\s*(y|years?)?", by):
        if not (step := int(years[1])):
            raise PrestoError(gettext("a slice is at least one year long"))
        by, labels = "year", [year and period_of(int(year), step) for year in index.metadata["year"]]
    elif (by := filters.column_named(_Columns(index), by)) in index.metadata:
        labels = index.metadata[by]
    else:
        return _by_passages(scope, by)
    cells, present = _names(labels), scope.texts & (np.diff(index.texts) > 0)
    names = sorted(set(cells[present]) - {""}, key=_natural)
    lacking = filters.told("year" if by == "century" else by)
    if not names and present.any():
        raise PrestoError(
            gettext("no text has a %(column)s; give one with `presto index --metadata SHEET`", column=lacking)
        )
    missing = int((present & (cells == "")).sum())
    remarks = [
        gettext("Texts left out for having no %(column)s: %(count)s.", column=lacking, count=f"{missing:,}")
    ] * bool(missing)
    parts = {name: replace(scope, texts=present & (cells == name)) for name in names}
    conditions = {name: f"{by}={name}" for name in names}
    if years and step > 1 and (present & (np.array(index.metadata["year"]) == str(EARLY_YEAR))).any():
        first = period_of(EARLY_YEAR, step)
        conditions[first] = f"year={EARLY_YEAR}-{first.partition('-')[2]}"
        if (before := period_of(EARLY_YEAR - 1, step)) in conditions:
            conditions[before] = f"year={before.partition('-')[0]}-{EARLY_YEAR - 1}"
        remarks.append(gettext("%(part)s includes the year %(year)s.", part=first, year=EARLY_YEAR))
    return Partition(scope, parts, conditions, scope.remarks + remarks)


def _natural(name: str) -> str:
    return regex.sub(r"\d+", lambda number: number[0].zfill(20), fold(name))
