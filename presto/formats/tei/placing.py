"""Where each token's `w` or `pc` goes, so that the document stays well-formed and valid."""

from dataclasses import dataclass, field

import numpy as np

from presto.columns import Array
from presto.document import Document
from presto.formats.breaks import JOINERS
from presto.formats.tei import roles
from presto.formats.tei.markup import REMARK, Markup
from presto.formats.tei.parsing import Source
from presto.tokenizer import Tokens, is_word

Span = tuple[int, int]


@dataclass
class Placement:
    """Offsets in `source.root`. A token is one span, or has several parts, or has an element already."""

    source: Source
    starts: Array
    ends: Array
    parts: dict[int, list[Span]]
    header: tuple[int, bool] | None  # where our line goes, and whether it needs an encodingDesc around it
    after_texts: Array  # where trees go
    existing: Array = field(default_factory=lambda: np.zeros((0, 3), int))  # rows: token, and an opening tag's span
    unchecked: Document | None = None  # the file as it was tagged, if it has nothing to tell edits by


def _header_place(markup: Markup) -> tuple[int, bool] | None:
    headers = np.flatnonzero(markup.named(["teiHeader"]) & markup.opens)
    if not len(headers):
        return None
    inside = slice(headers[0], markup.partner[headers[0]])
    own = markup.closes[inside] & (markup.depth[inside] == markup.depth[headers[0]])
    if len(found := np.flatnonzero(own & markup.named(["encodingDesc"])[inside])):
        return int(markup.starts[inside][found[0]]), False
    if len(found := np.flatnonzero(own & markup.named(["fileDesc"])[inside])):
        return int(markup.ends[inside][found[0]]), True
    return int(markup.starts[inside.stop]), True


def _after_texts(markup: Markup) -> Array:
    """After each outermost `text` or, without any below the root, at the root's end."""
    texts = markup.named(["text"]) & (markup.opens | markup.closes)
    ends = markup.ends[texts & markup.closes & (markup.within(texts) == 0)]
    last_tag = markup.xml.rindex("<")
    return ends[ends <= last_tag] if (ends <= last_tag).any() else np.array([last_tag])


def _end_of(markup: Markup, offsets: Array) -> Array:
    """The offset after each character, which may be written as an entity."""
    escaped = markup.points[offsets] == ord("&")
    ampersand = markup.points[offsets + 1] == ord("a")
    return offsets + 1 + escaped * (3 + ampersand)


class _Wrapper:
    def __init__(self, markup: Markup) -> None:
        self.markup = markup
        self.closed = markup.named([*roles.NO_WORD_INSIDE, "pc"])
        barred = ~markup.named([*roles.INSIDE_WORDS, REMARK, "pc"])
        self.barred_before = np.append(0, barred.cumsum())

    def widen(self, span: Span, first: int, last: int, room: Span) -> Span | None:
        """The span, which runs from piece `first` to piece `last`, grown to whole elements within `room`."""
        markup, (start, end) = self.markup, span
        partners = markup.partner[first + 1 : last + 1].tolist()
        low, high = min([first + 1, *partners]), max([last, *partners])
        while self.closed[holder := markup.holder[low - 1]]:
            low, high = holder, markup.partner[holder]
        if low <= first:
            start = int(markup.starts[low])
        if high > last:
            end = int(markup.ends[high])
        fits = room[0] <= start and end <= room[1] and self.barred_before[high + 1] == self.barred_before[low]
        return (start, end) if fits else None

    def parts(self, offsets: Array, room: Span) -> list[Span]:
        """A span for each piece that has some of the token's characters."""
        markup, spans = self.markup, list[Span]()
        # Where a person has joined two words, what stood between them is in no part.
        in_text = offsets >= markup.ends[markup.tag_at(offsets)]
        offsets = offsets[in_text & np.array([not markup.plain[at].isspace() for at in offsets.tolist()])]
        pieces = markup.tag_at(offsets)
        cuts = np.flatnonzero(np.diff(pieces)) + 1
        starts, ends = offsets[np.append(0, cuts)], _end_of(markup, offsets[np.append(cuts - 1, -1)])
        limits = [*starts[1:].tolist(), room[1]]
        for start, end, piece, limit in zip(starts.tolist(), ends.tolist(), np.unique(pieces), limits, strict=True):
            if end != ends[-1] and markup.plain[end] in "-‐‑⸗" + JOINERS:
                end += 1
            free = (spans[-1][1] if spans else room[0], limit)
            spans.append(self.widen((start, end), piece, piece, free) or (start, end))
        return spans


def place(source: Source, markup: Markup, tokens: Tokens, offsets: Array) -> Placement:
    """`offsets` leads from the reading text, in which `tokens` were found, to the XML. `existing` is left to fill."""
    starts, ends = offsets[tokens.starts], _end_of(markup, offsets[tokens.ends - 1])
    first, last = markup.tag_at(starts), markup.tag_at(ends - 1)
    # The mark that opens an existing token stands on the last character of its tag.
    present = starts < markup.ends[first]
    starts[present] = markup.starts[first[present]]
    placement = Placement(source, starts, ends, {}, _header_place(markup), _after_texts(markup))

    wrapper = _Wrapper(markup)
    crossed = np.flatnonzero((first != last) & ~present)
    # Most words that hold a tag hold only a line break, and can be wrapped as they are.
    awkward = np.append(0, (markup.opens | markup.closes).cumsum()) + wrapper.barred_before
    easy = awkward[last[crossed] + 1] == awkward[first[crossed] + 1]
    words = np.array([is_word(tokens.forms[token]) for token in crossed.tolist()], bool)
    hard = crossed[~(easy & words)]
    if wrapper.closed.any():
        hard = np.union1d(hard, np.flatnonzero(wrapper.closed[markup.holder[first]] & ~present))
    if not len(hard):
        return placement

    all_starts, all_ends = np.append(np.sort(starts), [len(markup.xml)]), np.append([0], np.sort(ends))
    before = all_ends[all_ends.searchsorted(starts[hard], "right") - 1]
    after = all_starts[all_starts.searchsorted(ends[hard])]
    for token, *room in zip(hard.tolist(), before.tolist(), after.tolist(), strict=True):
        span = int(starts[token]), int(ends[token])
        whole = is_word(tokens.forms[token]) and wrapper.widen(span, first[token], last[token], (room[0], room[1]))
        found = (
            [whole] if whole else wrapper.parts(offsets[tokens.starts[token] : tokens.ends[token]], (room[0], room[1]))
        )
        starts[token], ends[token] = found[0][0], found[-1][1]
        if len(found) > 1:
            placement.parts[token] = found
    return placement
