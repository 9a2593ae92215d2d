"""The tokens of a TEI source, where its markup, its editor, the divider and people put them."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from presto.analyses import Given
from presto.boundaries import Boundaries, by_place, holding, numbering, places, redivided
from presto.columns import Array, Column, spread
from presto.document import DIVIDED, FOREIGN, GLUED, Document, Level, Metadata, Text
from presto.formats.tei import editions, structure
from presto.formats.tei.elements import Elements
from presto.formats.tei.markup import Markup
from presto.formats.tei.parsing import Source
from presto.formats.tei.placing import place
from presto.formats.tei.reading import ReadingText, reading_text
from presto.formats.words import Words
from presto.identifiers import Numbering
from presto.settings import ReadingSettings
from presto.tokenizer import Tokens, tokenize


class Found(NamedTuple):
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


def kinds_of(found: Found, elements: Elements) -> tuple[Array, Array]:
    """The tokens that are elements, and the kind of each: that of its first part, unless another is corrected."""
    corrected = elements.having([kind.corrected for kind in elements.kinds])[found.elements]
    order = np.lexsort((~corrected, found.tokens))
    chosen = order[np.diff(found.tokens[order], prepend=-1) > 0]
    return found.tokens[chosen], elements.codes[found.elements[chosen]]


@dataclass(frozen=True)
class TokenReader:
    path: Path
    described: list[Metadata]
    settings: ReadingSettings
    words: Words
    boundaries: Boundaries

    def tokenized(self, markup: Markup, reading: ReadingText, names: Column | None) -> Tokens:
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

    def tokens(self, source: Source, elements: Elements, tagged: bool = False) -> Found:
        """With `tagged`, what was left untagged then is not a token now."""
        markup = elements.markup
        reading = reading_text(markup, self.settings, self.words.plausibility, tagged=tagged)
        names, offsets = structure.sentence_ids(markup, self.settings.notes), reading.offsets
        plain = self.tokenized(markup, reading, names)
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
            structure.locations(markup, pieces, self.settings.notes)
            | {name: column for name, column in fields.items() if column},
            boundaries=boundaries,
        )
        found = Found(document, owners, numbers)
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


def _given(found: Found, elements: Elements) -> dict[int, Given]:
    given, forms = cache(lambda kind, form: elements.kinds[kind].given(form)), found.document.forms
    tokens, kinds = kinds_of(found, elements)
    speaks = np.array([kind.given("") is not None for kind in elements.kinds], bool)[kinds]
    pairs = zip(tokens[speaks].tolist(), kinds[speaks].tolist(), strict=True)
    return {token: said for token, kind in pairs if (said := given(kind, forms[token]))}
