"""A TEI file as a Document."""

import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from presto import tagset
from presto.analyses import Analyses, Given
from presto.boundaries import Boundaries, by_place, holding, redivided
from presto.columns import Array, Column, spread
from presto.document import CORRECTED, GLUED, ID_PREFIX, Document, Level, Metadata, Text
from presto.formats.breaks import Plausibility
from presto.formats.metadata import describe
from presto.formats.tei import checks, structure
from presto.formats.tei.elements import OWN, Elements
from presto.formats.tei.markup import Markup
from presto.formats.tei.parsing import Source, load
from presto.formats.tei.placing import place
from presto.formats.tei.reading import ReadingText, reading_text
from presto.formats.tei.stripping import POINTER, Tagged, is_tagged
from presto.settings import ReadingSettings
from presto.tokenizer import Tokens, tokenize


class _Found(NamedTuple):
    """A document, and which of `Elements` its tokens are: a token in parts is listed once for each."""

    document: Document
    tokens: Array
    elements: Array


def _in_source_order(tokens: Tokens, offsets: Array) -> Tokens:
    """Sentences by where they start, which puts a note's after the sentence that holds the note."""
    firsts, sizes = tokens.sentences[:-1], np.diff(tokens.sentences)
    order = offsets[tokens.starts[firsts]].argsort(kind="stable")
    if (np.diff(order) > 0).all():
        return tokens
    moved = spread(firsts[order], sizes[order])
    return _selected(tokens, moved, np.append(0, sizes[order].cumsum()))


def _selected(tokens: Tokens, chosen: Array, sentences: Array) -> Tokens:
    forms = tokens.forms.take(chosen)
    return Tokens(forms, tokens.starts[chosen], tokens.ends[chosen], sentences, tokens.glued[chosen])


def _with_parts(tokens: Array, tags: Array, next_parts: dict[int, int]) -> tuple[Array, Array]:
    """The tokens and their opening tags, each followed by its later parts."""
    later = []
    for at in np.flatnonzero(np.isin(tags, list(next_parts))).tolist():
        tag = int(tags[at])
        while tag := next_parts.get(tag, 0):
            later.append((at + 1, tokens[at], tag))
    places, owners, parts = np.array(later, int).reshape(-1, 3).T
    return np.insert(tokens, places, owners), np.insert(tags, places, parts)


def _own_ids(elements: Elements, tokens: Array, tags: Array) -> dict[int, str]:
    """The identifiers of these tokens, but for those that their numbers would give them anyway."""
    markup, places = elements.markup, elements.tags.searchsorted(tags)
    usual = (
        markup.our_ids[tags]
        & (elements.numbers[places] == tokens + 1)
        & (elements.starts[places] == markup.starts[tags])
    )
    tokens, tags = tokens[~usual], tags[~usual]
    identifiers = markup.attribute("xml:id", tags)
    return {
        token: identifiers[tag] for token, tag in zip(tokens.tolist(), tags.tolist(), strict=True) if tag in identifiers
    }


def _noted_boundaries(tokens: Tokens, offsets: Array, elements: Elements) -> dict[int, Level]:
    """People's, as a tagged file keeps them."""
    chosen = elements.having([bool(kind.boundaries) for kind in elements.kinds])
    if not chosen.any():
        return {}
    kinds = dict(zip(elements.tags[chosen].tolist(), elements.codes[chosen].tolist(), strict=True))
    tags = enumerate(elements.markup.tag_at(offsets[tokens.starts]).tolist())
    return by_place({token: elements.kinds[kinds[tag]].boundaries for token, tag in tags if tag in kinds}, tokens.forms)


def _kinds(found: _Found, elements: Elements) -> tuple[Array, Array]:
    """The tokens that are elements, and the kind of each: that of its first part, unless another is corrected."""
    corrected = elements.having([kind.corrected for kind in elements.kinds])[found.elements]
    order = np.lexsort((~corrected, found.tokens))
    chosen = order[np.diff(found.tokens[order], prepend=-1) > 0]
    return found.tokens[chosen], elements.codes[found.elements[chosen]]


@dataclass
class _Reader:
    path: Path
    described: list[Metadata]
    settings: ReadingSettings
    plausibility: Plausibility
    boundaries: Boundaries

    def _divided(self, markup: Markup, reading: ReadingText, names: Column | None) -> Tokens:
        tokens = tokenize(reading.text)
        if names:
            codes = names.codes[markup.tag_at(reading.offsets[tokens.starts])]
            tokens = tokens._replace(sentences=structure.whole_sentences(tokens.sentences, codes))
        return _in_source_order(tokens, reading.offsets)

    def tokens(self, source: Source, elements: Elements, tagged: bool = False) -> _Found:
        """With `tagged`, what was left untagged then is not a token now."""
        markup = elements.markup
        reading = reading_text(markup, self.settings, self.plausibility, tagged=tagged)
        names, offsets = structure.sentence_ids(markup, self.settings.notes), reading.offsets
        tokens = self._divided(markup, reading, names)
        wanted = _noted_boundaries(tokens, offsets, elements) | dict({} if tagged else self.boundaries)
        tokens = redivided(reading.text, tokens, wanted)
        boundaries = holding(wanted, tokens)
        pieces = markup.tag_at(offsets[tokens.starts])
        # The mark that opens an existing token stands on the last character of its tag.
        present = np.flatnonzero(offsets[tokens.starts] < markup.ends[pieces])
        if tagged:
            boundaries = {int(present.searchsorted(token)): own for token, own in boundaries.items()}
            tokens = _selected(tokens, present, np.unique(present.searchsorted(tokens.sentences)))
            pieces, present = pieces[present], np.arange(len(present))

        owners, tags = _with_parts(present, pieces[present], reading.next_parts)
        numbers = elements.tags.searchsorted(tags)
        existing = np.column_stack([owners, elements.starts[numbers], elements.ends[numbers]])
        glued = structure.spacing(markup, tokens.glued, tokens.sentences, present, pieces[present])
        document = Document(
            str(self.path),
            tokens.forms,
            tokens.sentences,
            reading.flags[pieces] | glued * np.uint8(GLUED),
            self._texts(markup, tokens.sentences, pieces),
            replace(place(source, markup, tokens, offsets), existing=existing),
            _own_ids(elements, present, pieces[present]),
            structure.locations(markup, pieces) | ({"sent_id": names.take(pieces)} if names else {}),
            boundaries=boundaries,
        )
        found = _Found(document, owners, numbers)
        document.give(_given(found, elements))
        return found

    def _texts(self, markup: Markup, sentences: Array, pieces: Array) -> list[Text]:
        works = np.flatnonzero(markup.named(["TEI", "TEI.2"]) & ~markup.closes)
        firsts = sentences[pieces[sentences[:-1]].searchsorted(works)]
        if len(works) != len(self.described):
            # A TEI that only holds other TEI elements is not a text.
            holds_text = markup.named(["text"]) & ~markup.closes
            firsts = firsts[np.isin(works, markup.parent(np.flatnonzero(holds_text)))]
        return [Text(*each) for each in zip(firsts.tolist(), self.described, strict=False)] or [Text()]

    def as_tagged(self, tagged: Tagged) -> _Found:
        found = self.tokens(tagged.source, tagged.elements, tagged=True)
        document, (_, kinds) = found.document, _kinds(found, tagged.elements)
        pairs, analysis = np.unique(kinds.astype(np.int64) << 32 | document.forms.codes, return_inverse=True)
        forms, of_kind = document.forms.values, tagged.elements.kinds
        rows = [of_kind[pair >> 32].analysis(forms[pair & 0xFFFFFFFF]) for pair in pairs.tolist()]
        document.set_analyses(Analyses(rows), analysis)
        document.set_tagger(tagged.model, tagged.tagset or tagset.detect(row.pos for row in rows))
        document.mark(CORRECTED, np.array([row.origin == "corrected" for row in rows], bool)[analysis])
        for name in OWN:
            if any(cells := [kind.own(name) for kind in of_kind]):
                document.fill_from(name, Column.of(cells).take(kinds))
        unchecked = None if tagged.has_checks else replace(document, source=None)
        return found._replace(document=replace(document, source=replace(document.source, unchecked=unchecked)))

    def to_tag_again(self, tagged: Tagged) -> Document:
        """Our elements go, so that the text is divided afresh, but for those that people have worked on."""
        earlier, tokens, places = self.as_tagged(tagged)
        forms = np.array(list(map(checks.of_form, earlier.forms.values)), int)[earlier.forms.codes[tokens]]
        kept = tagged.worked_on() | tagged.pointed_at()
        kept[places] |= (tagged.checks[places] >= 0) & (tagged.checks[places] >> 16 != forms)
        # With all their parts, and the tokens that they touch: -il is no enclitic after an element's end.
        runs = np.append(0, np.cumsum(earlier.flags & GLUED == 0))[tokens]
        kept[places] = np.isin(runs, runs[kept[places]])
        source = tagged.without_annotation(kept)
        elements = Elements(Markup(source))
        found = self.tokens(source, elements)
        if (renumbered := _renumbered(found, elements)) != source.root:
            source = source._replace(root=renumbered)
            found = self.tokens(source, Elements(Markup(source)))
        document = found.document
        own_ids = {token: own for token, own in document.own_ids.items() if not own.startswith(ID_PREFIX)}
        return replace(document, own_ids=own_ids, source=replace(document.source, unchecked=earlier.source.unchecked))


def _given(found: _Found, elements: Elements) -> dict[int, Given]:
    given, forms = cache(lambda kind, form: elements.kinds[kind].given(form)), found.document.forms
    tokens, kinds = _kinds(found, elements)
    speaks = np.array([kind.given("") is not None for kind in elements.kinds], bool)[kinds]
    pairs = zip(tokens[speaks].tolist(), kinds[speaks].tolist(), strict=True)
    return {token: said for token, kind in pairs if (said := given(kind, forms[token]))}


def _renumbered(found: _Found, elements: Elements) -> str:
    """The source, with people's pointers following tokens whose number has changed.

    An element that was kept and is no longer read gets a number past the last token's.
    """
    size, xml = len(found.document), elements.markup.xml
    owners = dict(zip(found.elements.tolist(), (found.tokens + 1).tolist(), strict=True))
    moved, unread = dict[str, str](), dict[str, str]()
    for at, old in enumerate(map(str, elements.numbers.tolist())):
        if elements.kinds[elements.codes[at]].attributes.get("xml:id", "").startswith(ID_PREFIX):
            if at not in owners:
                unread.setdefault(old, str(size + len(unread) + 1))
            moved.setdefault(old, str(owners[at]) if at in owners else unread[old])
    xml = POINTER.sub(lambda pointer: f"#{ID_PREFIX}{moved.get(pointer[1], pointer[1])}", xml)
    own = re.compile(rf'( xml:id="| prev="#| next="#){ID_PREFIX}(\d+)')
    return own.sub(lambda each: f"{each[1]}{ID_PREFIX}{unread.get(each[2], each[2])}", xml) if unread else xml


def _opened(
    path: Path, settings: ReadingSettings, plausibility: Plausibility, boundaries: Boundaries
) -> tuple[_Reader, Source]:
    root, source = load(path)
    return _Reader(path, describe(root), settings, plausibility, boundaries), source


def read(
    path: Path, settings: ReadingSettings, plausibility: Plausibility, boundaries: Boundaries | None = None
) -> Document:
    """A `w` or `pc` from elsewhere stays, as one token. So does one of ours that someone has worked on."""
    reader, source = _opened(path, settings, plausibility, boundaries or {})
    if is_tagged(source):
        return reader.to_tag_again(Tagged(source))
    return reader.tokens(source, Elements(Markup(source))).document


def read_stripped(path: Path, settings: ReadingSettings, plausibility: Plausibility) -> Document:
    """The source of a tagged file."""
    reader, source = _opened(path, settings, plausibility, {})
    source = Tagged(source).stripped()
    return reader.tokens(source, Elements(Markup(source))).document


def read_tagged(path: Path, settings: ReadingSettings, plausibility: Plausibility) -> Document:
    """With the analyses that the file has, if presto tagged it; otherwise untagged, as `read` gives it."""
    reader, source = _opened(path, settings, plausibility, {})
    if is_tagged(source):
        return reader.as_tagged(Tagged(source)).document
    return reader.tokens(source, Elements(Markup(source))).document
