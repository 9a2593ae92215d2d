"""A TEI file as a Document."""

import re
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np

from presto import tagset
from presto.analyses import Analyses, Given
from presto.boundaries import Boundaries, by_place, holding, numbering, places, redivided, size
from presto.columns import Array, Column, spread
from presto.document import CORRECTED, DIVIDED, FOREIGN, GLUED, Document, Level, Metadata, Text
from presto.formats.metadata import describe
from presto.formats.tei import checks, editions, structure
from presto.formats.tei.elements import OWN, Elements
from presto.formats.tei.markup import Markup
from presto.formats.tei.parsing import Source, load
from presto.formats.tei.placing import place
from presto.formats.tei.reading import ReadingText, reading_text
from presto.formats.tei.stripping import POINTER, Tagged, is_tagged
from presto.formats.words import Words
from presto.identifiers import ID_PREFIX, LABEL, Numbering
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
    rows, owners, parts = np.array(later, int).reshape(-1, 3).T
    return np.insert(tokens, rows, owners), np.insert(tags, rows, parts)


def _own_ids(elements: Elements, tokens: Array, tags: Array) -> dict[int, str]:
    """The identifiers of these tokens, but for those that their numbers give them anyway."""
    markup, at = elements.markup, elements.tags.searchsorted(tags)
    usual = markup.our_ids[tags] & (elements.numbers[at] > 0) & (elements.starts[at] == markup.starts[tags])
    tokens, tags = tokens[~usual], tags[~usual]
    identifiers = markup.attribute("xml:id", tags)
    return {
        token: identifiers[tag] for token, tag in zip(tokens.tolist(), tags.tolist(), strict=True) if tag in identifiers
    }


def _as_numbered(elements: Elements, tags: Array) -> Numbering:
    """Of tokens that are these elements. One that has no number follows the one before."""
    at = elements.tags.searchsorted(tags)
    numbers, tokens = elements.numbers[at], np.arange(len(tags))
    known = np.maximum.accumulate(np.where(numbers > 0, tokens, -1))
    return Numbering.of(np.where(known < 0, 1, numbers[known] - known) + tokens, elements.words[at])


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
    words: Words
    boundaries: Boundaries

    def _tokenized(self, markup: Markup, reading: ReadingText, names: Column | None) -> Tokens:
        tokens = tokenize(reading.text)
        if names:
            codes = names.codes[markup.tag_at(reading.offsets[tokens.starts])]
            tokens = tokens._replace(sentences=structure.whole_sentences(tokens.sentences, codes))
        return _in_source_order(tokens, reading.offsets)

    def _found(self, markup: Markup, reading: ReadingText, tokens: Tokens) -> Boundaries:
        """Where the words start and end, in so far as they are French."""
        found = self.words.divide(tokens)
        if not (found and (reading.flags & FOREIGN).any()):
            return found
        starts = tokens.starts[places(tokens.forms).searchsorted(list(found), "right") - 1]
        flags = reading.flags[markup.tag_at(reading.offsets[starts])].tolist()
        return {place: found[place] for place, flag in zip(found, flags, strict=True) if not flag & FOREIGN}

    def tokens(self, source: Source, elements: Elements, tagged: bool = False) -> _Found:
        """With `tagged`, what was left untagged then is not a token now."""
        markup = elements.markup
        reading = reading_text(markup, self.settings, self.words.plausibility, tagged=tagged)
        names, offsets = structure.sentence_ids(markup, self.settings.notes), reading.offsets
        plain = self._tokenized(markup, reading, names)
        edition = editions.edition(markup, reading, plain)
        wanted = _noted_boundaries(plain, offsets, elements) | dict({} if tagged else self.boundaries)
        tokens = redivided(
            reading.text, plain, wanted if tagged else edition.over(self._found(markup, reading, plain)) | wanted
        )
        boundaries = holding(wanted, tokens)
        pieces = markup.tag_at(offsets[tokens.starts])
        # The mark that opens an existing token stands on the last character of its tag.
        present = np.flatnonzero(offsets[tokens.starts] < markup.ends[pieces])
        fields = {"reading": edition.of(tokens.forms), "sent_id": names and names.take(pieces)}
        if tagged:
            fields = {name: column and column.take(present) for name, column in fields.items()}
            boundaries = {int(present.searchsorted(token)): own for token, own in boundaries.items()}
            tokens = _selected(tokens, present, np.unique(present.searchsorted(tokens.sentences)))
            pieces, present = pieces[present], np.arange(len(present))

        owners, tags = _with_parts(present, pieces[present], reading.next_parts)
        numbers = elements.tags.searchsorted(tags)
        existing = np.column_stack([owners, elements.starts[numbers], elements.ends[numbers]])
        glued = structure.spacing(markup, tokens.glued, tokens.sentences, present, pieces[present])
        flags = reading.flags[pieces] | glued * np.uint8(GLUED) | np.uint8(DIVIDED)
        flags[present] ^= DIVIDED
        document = Document(
            str(self.path),
            tokens.forms,
            tokens.sentences,
            flags,
            self._texts(markup, tokens.sentences, pieces),
            replace(place(source, markup, tokens, offsets), existing=existing),
            _own_ids(elements, present, pieces[present]),
            _as_numbered(elements, pieces) if tagged else numbering(plain.forms, tokens.forms),
            structure.locations(markup, pieces) | {name: column for name, column in fields.items() if column},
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
        document, (_, kinds) = _closed_up(found, tagged), _kinds(found, tagged.elements)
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
        earlier, tokens, own = self.as_tagged(tagged)
        forms = np.array(list(map(checks.of_form, earlier.forms.values)), int)[earlier.forms.codes[tokens]]
        kept = tagged.worked_on() | tagged.pointed_at()
        kept[own] |= (tagged.checks[own] >= 0) & (tagged.checks[own] >> 16 != forms)
        # With all their parts, and the tokens that they touch: -il is no enclitic after an element's end.
        runs = np.append(0, np.cumsum(earlier.flags & GLUED == 0))[tokens]
        kept[own] = np.isin(runs, runs[kept[own]])
        source = tagged.without_annotation(kept)
        elements = Elements(Markup(source))
        self.boundaries = _joins_in(earlier, tokens[kept[own]], tagged.elements, own[kept[own]]) | dict(self.boundaries)
        found = self.tokens(source, elements)
        numbers = self._numbering(tagged, found.document) if kept.any() else found.document.numbering
        if (renumbered := _renumbered(found, elements, numbers)) != source.root:
            source = source._replace(root=renumbered)
            found = self.tokens(source, Elements(Markup(source)))
        document = found.document
        own_ids = {token: own for token, own in document.own_ids.items() if not own.startswith(ID_PREFIX)}
        placement = replace(document.source, unchecked=earlier.source.unchecked)
        return replace(document, own_ids=own_ids, numbering=numbers, source=placement)

    def _numbering(self, tagged: Tagged, document: Document) -> Numbering:
        """By the tokens of the source, since the elements that were kept may be words of one, or hold several."""
        markup = Markup(tagged.stripped())
        plain = self._tokenized(markup, reading_text(markup, self.settings, self.words.plausibility), None).forms
        return numbering(plain, document.forms) if size(plain) == size(document.forms) else document.numbering


def _closed_up(found: _Found, tagged: Tagged) -> Document:
    """Without the space in a `w` that holds a broken word. Its checksum tells it from two words joined by hand."""
    forms = found.document.forms
    spaced = np.flatnonzero(forms.where(lambda form: " " in form)[found.tokens])
    pairs = zip(found.tokens[spaced].tolist(), tagged.checks[found.elements[spaced]].tolist(), strict=True)
    closed = {at: form for at, check in pairs if checks.of_form(form := forms[at].replace(" ", "")) == check >> 16}
    if not closed:
        return found.document
    return replace(found.document, forms=Column.of(closed.get(at, form) for at, form in enumerate(forms.tolist())))


def _joins_in(earlier: Document, tokens: Array, elements: Elements, own: Array) -> dict[int, Level]:
    """A broken word that someone has worked on stays one word, and its join becomes theirs."""
    found, starts, markup = dict[int, Level](), places(earlier.forms), elements.markup
    for token, tag in zip(tokens.tolist(), elements.tags[own].tolist(), strict=True):
        pieces = markup.plain[markup.ends[tag] : markup.starts[markup.partner[tag]]].split()
        if len(pieces) > 1 and "".join(pieces) == earlier.forms[token]:
            found |= dict.fromkeys(accumulate(map(len, pieces[:-1]), initial=int(starts[token])), "nothing")
            del found[int(starts[token])]
    return found


def _given(found: _Found, elements: Elements) -> dict[int, Given]:
    given, forms = cache(lambda kind, form: elements.kinds[kind].given(form)), found.document.forms
    tokens, kinds = _kinds(found, elements)
    speaks = np.array([kind.given("") is not None for kind in elements.kinds], bool)[kinds]
    pairs = zip(tokens[speaks].tolist(), kinds[speaks].tolist(), strict=True)
    return {token: said for token, kind in pairs if (said := given(kind, forms[token]))}


def _renumbered(found: _Found, elements: Elements, numbers: Numbering) -> str:
    """The source, with people's pointers following tokens whose number has changed.

    An element that was kept and is no longer read gets a number past the last token's.
    """
    last, xml = int(numbers.numbers(len(found.document)).max(initial=0)), elements.markup.xml
    owners = dict(zip(found.elements.tolist(), found.tokens.tolist(), strict=True))
    moved, unread = dict[str, str](), dict[str, str]()
    for at, old in enumerate(elements.labels):
        if elements.kinds[elements.codes[at]].attributes.get("xml:id", "").startswith(ID_PREFIX):
            if at not in owners:
                unread.setdefault(old, str(last + 1 + len(unread)))
            moved.setdefault(old, numbers.label(owners[at]) if at in owners else unread[old])
    xml = POINTER.sub(lambda pointer: f"#{ID_PREFIX}{moved.get(pointer[1], pointer[1])}", xml)
    own = re.compile(rf'( xml:id="| prev="#| next="#){ID_PREFIX}({LABEL})')
    return own.sub(lambda each: f"{each[1]}{ID_PREFIX}{unread.get(each[2], each[2])}", xml) if unread else xml


def _opened(path: Path, settings: ReadingSettings, words: Words, boundaries: Boundaries) -> tuple[_Reader, Source]:
    root, source = load(path)
    return _Reader(path, describe(root), settings, words, boundaries), source


def read(path: Path, settings: ReadingSettings, words: Words, boundaries: Boundaries | None = None) -> Document:
    """A `w` or `pc` from elsewhere stays, as one token. So does one of ours that someone has worked on."""
    reader, source = _opened(path, settings, words, boundaries or {})
    if is_tagged(source):
        return reader.to_tag_again(Tagged(source))
    return reader.tokens(source, Elements(Markup(source))).document


def read_stripped(path: Path, settings: ReadingSettings, words: Words) -> Document:
    """The source of a tagged file."""
    reader, source = _opened(path, settings, words, {})
    source = Tagged(source).stripped()
    return reader.tokens(source, Elements(Markup(source))).document


def read_tagged(path: Path, settings: ReadingSettings, words: Words) -> Document:
    """With the analyses that the file has, if presto tagged it; otherwise untagged, as `read` gives it."""
    reader, source = _opened(path, settings, words, {})
    if is_tagged(source):
        return reader.as_tagged(Tagged(source)).document
    return reader.tokens(source, Elements(Markup(source))).document
