"""Reads a text again with the boundaries that people have settled, in so far as its markup allows them."""

import unicodedata
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from presto import boundaries
from presto.columns import Array
from presto.document import DIVIDED, Document, Level
from presto.formats.inputs import kind_of
from presto.gold.anchors import AnchoredText
from presto.gold.division import Levels
from presto.pipeline import Pipeline
from presto.translation import gettext


def _markup() -> str:
    return gettext("a source's own tokens stay as they are, and nothing is joined across a paragraph or a note")


def _other_settings() -> str:
    return gettext("this file was tagged with other settings for what is read; correct its source")


def _other_model(document: Document) -> str:
    return gettext("new tokens need this file's tagset, so give its model, %(name)s, as --model", name=document.model)


def undivided(document: Document, pipeline: Pipeline) -> Document:
    """As presto divides it, without the boundaries that a tagged file keeps."""
    source = pipeline.read_stripped(document.path) if document.boundaries else document
    return source if boundaries.size(source.forms) == boundaries.size(document.forms) else document


def _in_characters(base: AnchoredText, starts: Array, places: Iterable[int]) -> list[int]:
    """As `boundaries` counts, by which the base's tokens have these `starts`. Letters have their accents composed."""
    found = []
    for token, offset in map(base.letters.token_at, places):
        form = base.forms[token] if offset else ""
        size = max(size for size in range(len(form) + 1) if len(unicodedata.normalize("NFC", form[:size])) <= offset)
        found.append(int(starts[token]) + size - form[:size].count(" "))
    return found


def divided(
    document: Document, base: AnchoredText, levels: Levels, pipeline: Pipeline, force: bool
) -> tuple[Document, dict[int, str]]:
    """With the cause for each place that could not be changed. A tagged document keeps the analyses of its tokens."""
    if not levels:
        return document, {}
    starts = boundaries.places(base.forms)
    places = _in_characters(base, starts, levels)
    usual = boundaries.levels_at(places, starts, base.sentences)
    now = boundaries.levels_at(places, boundaries.places(document.forms), document.sentences)
    rows = zip(levels.items(), places, usual, now, strict=True)
    wanted = {letter: (place, level) for (letter, level), place, *others in rows if others != [level, level]}
    result, cause = _read_again(document, dict(wanted.values()), pipeline, force)
    made = boundaries.by_place(result.boundaries, result.forms)
    return result, {letter: cause for letter, (place, level) in wanted.items() if made.get(place) != level}


def _read_again(
    document: Document, levels: boundaries.Boundaries, pipeline: Pipeline, force: bool
) -> tuple[Document, str]:
    if levels.items() <= boundaries.by_place(document.boundaries, document.forms).items():
        return document, ""
    tagger = pipeline.giving(document.tagset)
    if document.analysis is not None and tagger.tagset != document.tagset:
        return document, _other_model(document)
    result = pipeline.read(document.path, force=force, boundaries=levels)
    if boundaries.size(result.forms) != boundaries.size(document.forms):
        return document, _other_settings()
    if document.analysis is not None:
        moved, analysis = boundaries.new_numbers(document.forms, result.forms), tagger.tag(result).tagged().copy()
        whole = moved != boundaries.GONE
        analysis[moved[whole]] = result.analyses.copy_from(document.analyses, document.analysis[whole])
        result.set_analyses(result.analyses, analysis)
        result.set_tagger(document.model, document.tagset)
    return result, _markup()


class Limits:
    """Tells at once if `divided` would refuse a change: the text is read once, with all its sentences joined."""

    def __init__(self, document: Document, base: AnchoredText, pipeline: Pipeline) -> None:
        self._document, self._base, self._starts = document, base, boundaries.places(document.forms)
        self._can_tag = pipeline.giving(document.tagset).tagset == document.tagset
        joins: dict[int, Level] = dict.fromkeys(self._starts.take(document.sentences[1:-1]).tolist(), "token")
        self._read = pipeline.read(document.path, force=True, boundaries=joins)
        self._places = boundaries.places(self._read.forms)
        self._has_sentences = kind_of(Path(document.path)) == "conllu"

    def cause(self, letter: int, level: Level) -> str:
        """Empty if nothing stands in the way."""
        if not self._can_tag:
            return _other_model(self._document)
        if self._places[-1] != self._starts[-1]:
            return _other_settings()
        (place,), read = _in_characters(self._base, self._starts, [letter]), self._read
        before, token = (self._places.searchsorted([place - 1, place], "right") - 1).tolist()
        is_fixed = (read.flags[[before, token]] & DIVIDED == 0).any()
        if before == token:
            is_barred = level != "nothing" and (is_fixed or " " in read.forms[token])
        else:
            is_barred = (level != "sentence" and np.isin(token, read.sentences)) or (level == "nothing" and is_fixed)
        return _markup() if is_barred or self._has_sentences else ""
