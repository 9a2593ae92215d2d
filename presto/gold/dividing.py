"""Divides a text as people have settled, and has their other corrections follow its tokens."""

import unicodedata
from collections.abc import Container, Sequence
from dataclasses import replace
from typing import NamedTuple

from presto import boundaries
from presto.document import Document, Level
from presto.fields import FIELDS, Kind
from presto.gold.anchors import Anchor, AnchoredText
from presto.gold.corrections import DISTANCE, WAITS, Correction, Journal, Unapplied
from presto.gold.merge import merge_journals
from presto.pipeline import Pipeline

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
    journals = [journal for each in lots for journal in each]
    has_any = any(each.boundary for journal in journals for each in journal.corrections)
    if not (lots and (has_any or document.boundaries)):
        return Divided(as_it_was_corrected(document, journals, pipeline, force), lots, [])
    undivided = pipeline.read_stripped(document.path) if document.boundaries else document
    if boundaries.size(undivided.forms) != boundaries.size(document.forms):
        undivided = document
    changes, unapplied = _settled(undivided, lots)
    levels = _kept(undivided, journals) | {place: level for place, (level, _) in changes.items()}
    result, cause = _changed(document, levels, pipeline, force)
    made = boundaries.by_place(result.boundaries, result.forms)
    unapplied += [each._replace(cause=cause) for place, (level, each) in changes.items() if made.get(place) != level]
    follower = _Follower(undivided, result)
    return Divided(result, [list(map(follower.journal, journals)) for journals in lots], unapplied, follower.gone)


def as_it_was_corrected(document: Document, journals: Sequence[Journal], pipeline: Pipeline, force: bool) -> Document:
    """With each form that has a correction as one token, where presto would now cut it or join it to another."""
    if not (kept := _kept(document, journals)):
        return document
    return _changed(document, kept | boundaries.by_place(document.boundaries, document.forms), pipeline, force)[0]


def _kept(document: Document, journals: Sequence[Journal]) -> dict[int, Level]:
    """The boundaries that do so. A place that someone has spoken of is left to their word."""
    if not (corrections := [each for journal in journals for each in journal.latest()]):
        return {}
    anchored = AnchoredText.of(document)
    found = list(zip(corrections, anchored.find(each.anchor for each in corrections), strict=True))
    lost = [each.anchor for each, token in found if token is None and not each.boundary and each.says_something()]
    if not (stretches := list(filter(None, map(anchored.stretch, lost)))):
        return {}
    starts, kept = boundaries.places(document.forms), dict[int, Level]()

    def place(token: int, offset: int) -> int:
        return int(starts[token]) + (offset and _characters(document.forms[token], offset))

    for stretch in stretches:
        first, last = map(anchored.letters.token_at, stretch)
        inside = range(first[0] + 1, last[0] + bool(last[1]))
        kept |= {place(token, 0): "nothing" for token in inside}
        kept |= {place(*edge): "token" for edge in (first, last) if edge[1]}
    spoken_of = {place(token, each.boundary.offset) for each, token in found if each.boundary and token is not None}
    return {at: level for at, level in kept.items() if at not in spoken_of}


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
    if boundaries.size(result.forms) != boundaries.size(document.forms):
        return document, _OTHER_SETTINGS
    if document.analysis is not None:
        moved, analysis = boundaries.new_numbers(document.forms, result.forms), tagger.tag(result).tagged().copy()
        whole = moved != boundaries.GONE
        analysis[moved[whole]] = result.analyses.copy_from(document.analyses, document.analysis[whole])
        result.set_analyses(result.analyses, analysis)
        result.set_tagger(document.model, document.tagset)
    return result, _MARKUP


class _Follower:
    """Corrections that were made on presto's own tokens are moved. The others are left to be found as they are."""

    def __init__(self, before: Document, after: Document) -> None:
        self._before, self._after = map(AnchoredText.of, (before, after))
        self._moved: Sequence[int] = boundaries.new_numbers(before.forms, after.forms).tolist()
        self.gone: set[Anchor] = set()

    def journal(self, journal: Journal) -> Journal:
        values = [each for each in journal.corrections if not each.boundary]
        tokens = self._before.find(each.anchor for each in values)
        return replace(journal, corrections=list(map(self._correction, values, tokens)))

    def _correction(self, correction: Correction, token: int | None) -> Correction:
        if token is None or correction.anchor.version == self._after.version:
            return correction
        if (now := self._moved[token]) == boundaries.GONE:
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
        return (
            str(moved[target] - moved[token]) if 0 <= target < len(moved) and moved[target] != boundaries.GONE else ""
        )
