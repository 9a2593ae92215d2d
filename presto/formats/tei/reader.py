"""A TEI file as a Document: a source, or a file that presto has tagged and people may have worked on."""

import re
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import numpy as np

from presto import tagset
from presto.analyses import Analyses, Given
from presto.boundaries import Boundaries, new_numbers, numbering, places, size
from presto.columns import Array, Column
from presto.document import CORRECTED, GLUED, Document, Level
from presto.fields import TREE
from presto.formats.metadata import describe
from presto.formats.tei import checks, links
from presto.formats.tei.elements import OWN, Elements
from presto.formats.tei.markup import Markup
from presto.formats.tei.parsing import Source, load
from presto.formats.tei.reading import reading_text
from presto.formats.tei.stripping import POINTER, Tagged, is_tagged
from presto.formats.tei.tokens import Found, TokenReader, kinds_of
from presto.formats.words import Words
from presto.identifiers import ID_PREFIX, LABEL, Numbering
from presto.settings import ReadingSettings

Arcs = dict[int, dict[str, str]]  # see Document.arcs


def _as_tagged(reader: TokenReader, tagged: Tagged) -> Found:
    found = reader.tokens(tagged.source, tagged.elements, tagged=True)
    document, (_, kinds) = _closed_up(found, tagged), kinds_of(found, tagged.elements)
    pairs, analysis = np.unique(kinds.astype(np.int64) << 32 | document.forms.codes, return_inverse=True)
    forms, of_kind = document.forms.values, tagged.elements.kinds
    rows = [of_kind[pair >> 32].analysis(forms[pair & 0xFFFFFFFF]) for pair in pairs.tolist()]
    document.set_analyses(Analyses(rows), analysis)
    document.set_tagger(tagged.model, tagged.tagset or tagset.detect(row.pos for row in rows))
    document.mark(CORRECTED, np.array([row.origin == "corrected" for row in rows], bool)[analysis])
    for name in OWN:
        if any(cells := [kind.own(name) for kind in of_kind]):
            document.fill_from(name, Column.of(cells).take(kinds))
    document = links.with_trees(document, tagged.trees) if tagged.trees else document
    unchecked = None if tagged.has_checks else replace(document, source=None)
    return found._replace(document=replace(document, source=replace(document.source, unchecked=unchecked)))


def _to_tag_again(reader: TokenReader, tagged: Tagged) -> Document:
    """Our elements go, so that the text is divided afresh, but for those that people have worked on."""
    earlier, tokens, own = _as_tagged(reader, tagged)
    forms = np.array(list(map(checks.of_form, earlier.forms.values)), int)[earlier.forms.codes[tokens]]
    kept = tagged.worked_on() | tagged.pointed_at()
    kept[own] |= (tagged.checks[own] >= 0) & (tagged.checks[own] >> 16 != forms)
    arcs = earlier.given_values(TREE)
    kept[own] |= np.isin(tokens, [*arcs, *(token + int(each["head"]) for token, each in arcs.items())])
    # With all their parts, and the tokens that they touch: -il is no enclitic after an element's end.
    runs = np.append(0, np.cumsum(earlier.flags & GLUED == 0))[tokens]
    kept[own] = np.isin(runs, runs[kept[own]])
    source = tagged.without_annotation(kept)
    elements = Elements(Markup(source))
    joins = _joins_in(earlier, tokens[kept[own]], tagged.elements, own[kept[own]])
    reader = replace(reader, boundaries=joins | dict(reader.boundaries))
    found = reader.tokens(source, elements)
    arcs = _followed(arcs, earlier, found, elements)
    numbers = _numbering(reader, tagged, found.document) if kept.any() else found.document.numbering
    if (renumbered := _renumbered(found, elements, numbers)) != source.root:
        source = source._replace(root=renumbered)
        found = reader.tokens(source, Elements(Markup(source)))
    document = found.document
    own_ids = {token: own for token, own in document.own_ids.items() if not own.startswith(ID_PREFIX)}
    placement = replace(document.source, unchecked=earlier.source.unchecked)
    document.give({token: Given("corrected", values) for token, values in arcs.items()})
    given = dict(document.given)
    if tagged.edited.any() and size(earlier.forms) == size(document.forms):
        for token in given.keys() & new_numbers(earlier.forms, document.forms)[tokens[tagged.edited[own]]].tolist():
            given[token] = tuple(said._replace(by_hand=True) for said in given[token])
    return replace(
        document, own_ids=own_ids, numbering=numbers, source=placement, given=given, had_trees=bool(tagged.trees)
    )


def _followed(arcs: Arcs, earlier: Document, found: Found, elements: Elements) -> Arcs:
    """People's arcs, between the tokens that their elements now are."""
    if not arcs:
        return {}
    tags = elements.tags[found.elements]
    names = elements.markup.attribute("xml:id", tags)
    now = {names.get(tag): token for tag, token in zip(tags.tolist(), found.tokens.tolist(), strict=True)}
    ends = (
        (now.get(earlier.token_id(at)), now.get(earlier.token_id(at + int(arc["head"]))), arc)
        for at, arc in arcs.items()
    )
    return {own: arc | {"head": str(head - own)} for own, head, arc in ends if own is not None and head is not None}


def _numbering(reader: TokenReader, tagged: Tagged, document: Document) -> Numbering:
    """By the tokens of the source, since the elements that were kept may be words of one, or hold several."""
    markup = Markup(tagged.stripped())
    plain = reader.tokenized(markup, reading_text(markup, reader.settings, reader.words.plausibility), None).forms
    return numbering(plain, document.forms) if size(plain) == size(document.forms) else document.numbering


def _closed_up(found: Found, tagged: Tagged) -> Document:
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


def _renumbered(found: Found, elements: Elements, numbers: Numbering) -> str:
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


def _opened(path: Path, settings: ReadingSettings, words: Words, boundaries: Boundaries) -> tuple[TokenReader, Source]:
    root, source = load(path)
    return TokenReader(path, describe(root), settings, words, boundaries), source


def read(path: Path, settings: ReadingSettings, words: Words, boundaries: Boundaries | None = None) -> Document:
    """A `w` or `pc` from elsewhere stays, as one token. So does one of ours that someone has worked on."""
    reader, source = _opened(path, settings, words, boundaries or {})
    if is_tagged(source):
        return _to_tag_again(reader, Tagged(source))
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
        return _as_tagged(reader, Tagged(source)).document
    return reader.tokens(source, Elements(Markup(source))).document
