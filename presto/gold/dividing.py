"""Divides a text as people have settled, and has their other corrections follow its tokens."""

import unicodedata
from collections.abc import Container, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from presto import boundaries
from presto.columns import Array
from presto.document import Document, Level
from presto.fields import FIELDS, Kind
from presto.gold.anchors import Anchor, AnchoredText
from presto.gold.corrections import DISTANCE, WAITS, Correction, Journal, Unapplied
from presto.gold.merge import merge_journals
from presto.pipeline import Pipeline

_GONE = -1
_OTHER_SETTINGS = "this file was tagged with other settings for what is read; correct its source"
_MARKUP = "a source's own tokens stay as they are, and nothing is joined across a paragraph or a note"

Lots = list[list[Journal]]
Changes = dict[int, tuple[Level, Unapplied]]  # by place, with what to report if it cannot be made


class Divided(NamedTuple):
    document: Document
    lots: Lots  # without their boundaries, and anchored in this document
    unapplied: list[Unapplied]
    gone: Container[Anchor] = ()  # of the corrections whose token has been split or joined


def divided(document: Document, lots: Lots, pipeline: Pipeline, force: bool) -> Divided:
    """A document that has its analyses keeps them, and only its new tokens are tagged."""
    has_any = any(each.boundary for journals in lots for journal in journals for each in journal.corrections)
    if not (lots and (has_any or document.boundaries)):
        return Divided(document, lots, [])
    undivided = pipeline.read_stripped(document.path) if document.boundaries else document
    if _size(undivided) != _size(document):
        undivided = document
    changes, unapplied = _settled(undivided, lots)
    result, cause = _changed(document, {place: level for place, (level, _) in changes.items()}, pipeline, force)
    made = boundaries.by_place(result.boundaries, result.forms)
    unapplied += [each._replace(cause=cause) for place, (level, each) in changes.items() if made.get(place) != level]
    follower = _Follower(undivided, result)
    return Divided(result, [list(map(follower.journal, journals)) for journals in lots], unapplied, follower.gone)


def _size(document: Document) -> int:
    return int(boundaries.places(document.forms)[-1])


def _characters(form: str, offset: int) -> int:
    """As `boundaries` counts them. People count in the anchor's form, which has its accents composed."""
    size = max(size for size in range(len(form) + 1) if len(unicodedata.normalize("NFC", form[:size])) <= offset)
    return size - form[:size].count(" ")


def _settled(document: Document, lots: Lots) -> tuple[Changes, list[Unapplied]]:
    starts, changes, unapplied = boundaries.places(document.forms), Changes(), list[Unapplied]()
    for journals in lots:
        only = [replace(each, corrections=[one for one in each.corrections if one.boundary]) for each in journals]
        merge, folder = merge_journals(document, "", only, None), journals[-1].path.parent
        unapplied += merge.unapplied
        unapplied += [Unapplied(folder, each, WAITS) for sides in merge.disputed_boundaries.values() for each in sides]
        for (token, offset), each in merge.boundaries.items():
            assert each.boundary and each.boundary.level
            place = int(starts[token]) + _characters(document.forms[token], offset)
            changes[place] = each.boundary.level, Unapplied(folder, each)
    return changes, unapplied


def _changed(
    document: Document, levels: boundaries.Boundaries, pipeline: Pipeline, force: bool
) -> tuple[Document, str]:
    """With the cause of any change that it lacks."""
    if levels.items() <= boundaries.by_place(document.boundaries, document.forms).items():
        return document, ""
    tagger = pipeline.giving(document.tagset)
    if document.analysis is not None and tagger.tagset != document.tagset:
        return document, f"new tokens need this file's tagset, so give its model, {document.model}, as --model"
    result = pipeline.read(document.path, force=force, boundaries=levels)
    if _size(result) != _size(document):
        return document, _OTHER_SETTINGS
    if document.analysis is not None:
        moved, analysis = _new_numbers(document, result), tagger.tag(result).tagged().copy()
        whole = moved != _GONE
        analysis[moved[whole]] = result.analyses.copy_from(document.analyses, document.analysis[whole])
        result.set_analyses(result.analyses, analysis)
        result.set_tagger(document.model, document.tagset)
    return result, _MARKUP


def _new_numbers(before: Document, after: Document) -> Array:
    """Of each token; _GONE for one that was split or joined."""
    then, now = boundaries.places(before.forms), boundaries.places(after.forms)
    numbers = now.searchsorted(then)
    is_whole = (now[numbers] == then)[:-1] & (now.take(numbers[:-1] + 1, mode="clip") == then[1:])
    return np.where(is_whole, numbers[:-1], _GONE)


class _Follower:
    """Corrections that were made on the tokenizer's tokens are moved. The others are left to be found as they are."""

    def __init__(self, before: Document, after: Document) -> None:
        self._before, self._after = (AnchoredText(each.forms, each.sentences) for each in (before, after))
        self._moved: Sequence[int] = _new_numbers(before, after).tolist()
        self.gone: set[Anchor] = set()

    def journal(self, journal: Journal) -> Journal:
        values = [each for each in journal.corrections if not each.boundary]
        tokens = self._before.find(each.anchor for each in values)
        return replace(journal, corrections=list(map(self._correction, values, tokens)))

    def _correction(self, correction: Correction, token: int | None) -> Correction:
        if token is None or correction.anchor.version == self._after.version:
            return correction
        if (now := self._moved[token]) == _GONE:
            self.gone.add(correction.anchor)
            return correction
        anchor = correction.anchor._replace(version=self._after.version, position=now, form=self._after.words[now])
        values = {name: self._value(name, value, token) for name, value in correction.values.items()}
        return correction._replace(anchor=anchor, values=values)

    def _value(self, name: str, value: str, token: int) -> str:
        """A link's distance is counted among the tokens as they now are."""
        if name not in FIELDS or FIELDS[name].kind is not Kind.LINK or not DISTANCE.fullmatch(value):
            return value
        target, moved = token + int(value), self._moved
        return str(moved[target] - moved[token]) if 0 <= target < len(moved) and moved[target] != _GONE else ""
