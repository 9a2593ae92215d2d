"""Writes the source back with `w` and `pc` put in."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from typing import BinaryIO, NamedTuple

import numpy as np

from presto import __version__
from presto.analyses import ByField
from presto.columns import Array
from presto.document import Document
from presto.formats.lines import rendered, xml_attributes, xml_text
from presto.formats.tei import checks, links
from presto.formats.tei.elements import OWN, Element, attributes_of
from presto.formats.tei.placing import Placement, Span
from presto.formats.tei.stripping import LABEL
from presto.formats.tei.wrapping import wrapped
from presto.identifiers import ID_PREFIX
from presto.tokenizer import code_points, from_code_points, is_word

_CHUNK = 1 << 12  # spans at a time
# Characters that XML cannot hold stand in the text where something is to be put.
_OPEN, _CLOSE_W, _CLOSE_PC, _OTHER, _DROPPED = 1, 2, 3, 4, 5
_UP_TO_THE_NUMBER = f' xml:id="{ID_PREFIX}'

Opening = Callable[[int], tuple[str, str]]  # of a token: see _opening


class Splice(NamedTuple):
    start: int
    end: int
    before: str
    after: str
    replaces: bool = False


def _openings(analyses: ByField, own: ByField | None = None) -> list[bytes]:
    """From the element's name up to the number in its identifier."""
    pairs = zip(map(is_word, analyses["form"]), attributes_of(analyses, own), strict=True)
    return [f"{'w' if word else 'pc'}{attributes}{_UP_TO_THE_NUMBER}".encode() for word, attributes in pairs]


def _header(document: Document, placement: Placement) -> Iterator[Splice]:
    if placement.header:
        offset, alone = placement.header
        tei = placement.source.prefixes[0]
        label = xml_text(LABEL.format(document.model, document.tagset))
        line = (
            f'<{tei}appInfo xml:id="{ID_PREFIX}info"><{tei}application ident="presto" version="{__version__}">'
            f"<{tei}label>{label}</{tei}label></{tei}application></{tei}appInfo>"
        )
        line += links.PREFIX.format(tei) if "head" in document.fields else ""
        around = f'<{tei}encodingDesc xml:id="{ID_PREFIX}encoding">{line}</{tei}encodingDesc>'
        yield Splice(offset, offset, around if alone else line, "")


def _trees(document: Document, placement: Placement) -> Iterator[Splice]:
    if "head" in document.fields:
        found = links.stand_offs(document, placement.starts, placement.after_texts, placement.source.prefixes[0])
        yield from (Splice(offset, offset, text, "") for offset, text in found)


def _ties(identifier: str, count: int) -> Iterator[dict[str, str]]:
    """For each part of a token of ours, the attributes that name it and tie it to the others."""
    names = [identifier, *(f"{identifier}.{part}" for part in range(2, count + 1))]
    for part, name in enumerate(names):
        final = part == count - 1
        ties = {"part": "F" if final else "M" if part else "I"} if count > 1 else {}
        if part:
            ties["prev"] = "#" + names[part - 1]
        if not final:
            ties["next"] = "#" + names[part + 1]
        yield ties | {"xml:id": name}


def _opening(table: Array, rows: Array, token: int) -> tuple[str, str]:
    """The name and the attributes that `_openings` gave a token."""
    name, _, attributes = table[rows[token]].decode().removesuffix(_UP_TO_THE_NUMBER).partition(" ")
    return name, f" {attributes}"


def _out_of_the_ordinary(document: Document, placement: Placement) -> dict[int, list[Span]]:
    """The new elements that need more than an analysis and a number: parts, later words, and people's boundaries."""
    new = {*document.boundaries, *document.numbering.later_words()}
    if new:
        new -= set(placement.existing[:, 0].tolist())
    return {token: [(int(placement.starts[token]), int(placement.ends[token]))] for token in new} | placement.parts


def _parts(document: Document, parts: dict[int, list[Span]], tei: str, opening: Opening) -> Iterator[Splice]:
    for token, spans in parts.items():
        name, attributes = opening(token)
        for part, (span, ties) in enumerate(zip(spans, _ties(document.token_id(token), len(spans)), strict=True)):
            tag = f"<{tei}{name}{attributes}{xml_attributes(ties)}>"
            if not part and token in document.boundaries:
                tag = (
                    Element.parse(tag)
                    ._replace(boundaries=document.boundaries[token])
                    .written(document.numbering.label(token))
                )
            yield Splice(*span, tag, f"</{tei}{name}>")


def _existing(document: Document, placement: Placement, opening: Opening, sums: Array) -> list[Splice]:
    """Rewrites the opening tags of the tokens that have some, and puts their checksums right in `sums`."""
    splices, tokens, values = [], list[int](), list[list[str]]()
    for token, rows in groupby(placement.existing.tolist(), lambda row: row[0]):
        spans, analysis, identifier = [row[1:] for row in rows], document[token], document.token_id(token)
        for part, ((start, end), ties) in enumerate(zip(spans, _ties(identifier, len(spans)), strict=True)):
            element = Element.parse(placement.source.root[start:end])
            naming = ties if element.ours else {} if part else {"xml:id": identifier}
            element = element.with_analysis(analysis, opening(token)[1], naming)
            element = element._replace(boundaries={} if part else document.boundaries.get(token, {}))
            if not part:
                tokens.append(token)
                values.append(element.values())
            splices.append(Splice(start, end, element.written(document.numbering.label(token)), "", replaces=True))
    sums[tokens] = sums[tokens] >> 16 << 16 | checks.of_rows(values)
    return splices


def _spans(
    document: Document, placement: Placement, opening: Opening, sums: Array
) -> tuple[Array, Array, Array, list[Splice]]:
    """In source order: starts, ends, and for each a token, or minus one less the number of an edit."""
    parts = _out_of_the_ordinary(document, placement)
    edits = [
        *_header(document, placement),
        *_trees(document, placement),
        *_parts(document, parts, placement.source.prefixes[0], opening),
        *_existing(document, placement, opening, sums),
    ]
    tokens = np.delete(np.arange(len(document), dtype=np.int32), [*parts, *placement.existing[:, 0].tolist()])
    starts = np.append(placement.starts[tokens], np.array([edit[0] for edit in edits], np.int32))
    ends = np.append(placement.ends[tokens], np.array([edit[1] for edit in edits], np.int32))
    order = starts.argsort(kind="stable")
    return starts[order], ends[order], np.append(tokens, ~np.arange(len(edits), dtype=np.int32))[order], edits


def write(document: Document, stream: BinaryIO) -> None:
    placement = document.source or wrapped(document)
    source, analysis = placement.source, document.tagged()
    tei = source.prefixes[0].encode()
    fillings = {
        _OPEN: b"<" + tei + b'%s%d">',
        _CLOSE_W: b"</%sw>" % tei,
        _CLOSE_PC: b"</%spc>" % tei,
        _OTHER: b"%s",
        _DROPPED: b"",
    }
    openings, opening_of = rendered(document, _openings, [name for name in OWN if name in document.fields])
    closings = np.array(
        [_CLOSE_W if form.isalpha() or is_word(form) else _CLOSE_PC for form in document.forms.values],
        np.uint8,
    )
    sums = document.analyses.rendered(checks.of_analyses).take(analysis).astype(np.uint32)
    starts, ends, tokens, edits = _spans(document, placement, partial(_opening, openings, opening_of), sums)
    labels = document.numbering.numbers(len(document) + 1)

    stream.write(source.prolog.encode())
    done = 0
    for first in range(0, len(tokens), _CHUNK):
        chunk = slice(first, first + _CHUNK)
        plain = tokens[chunk] >= 0
        numbers = tokens[chunk][plain]
        signs = np.full((len(plain), 2), _OTHER, np.uint32)
        signs[plain, 0], signs[plain, 1] = _OPEN, closings[document.forms.codes[numbers]]
        values: list[object] = [None] * signs.size
        values[0::2] = (
            openings.take(opening_of.take(tokens[chunk], mode="clip")).tolist() if len(document) else values[0::2]
        )
        values[1::2] = labels.take(tokens[chunk], mode="clip").tolist()

        places = np.column_stack([starts[chunk], ends[chunk]]).ravel() - done
        points = code_points(source.root[done : done + places[-1]]).copy()
        for row in np.flatnonzero(~plain).tolist():
            edit = edits[~tokens[first + row]]
            values[2 * row : 2 * row + 2] = edit.before.encode(), edit.after.encode()
            if edit.replaces:
                points[edit.start - done : edit.end - done] = _DROPPED
        done += int(places[-1])
        template = from_code_points(np.insert(points, places, signs.ravel())).encode().replace(b"%", b"%%")
        for sign, filling in fillings.items():
            template = template.replace(bytes([sign]), filling)
        stream.write(template % tuple(values))
    last_tag = source.root.rindex("<")
    stream.write(source.root[done:last_tag].encode())
    # Analyses that were read with nothing to check them by may hold edits, which a checksum would now hide.
    if last_tag and (placement.unchecked is None or placement.unchecked.analyses is not document.analyses):
        stream.write(checks.instruction(sums, document.numbering))
    stream.write((source.root[last_tag:] + source.epilog).encode())
