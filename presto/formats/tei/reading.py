"""The reading text of a document: which pieces are read, in what order, and what each tag means for words."""

import re
from typing import NamedTuple

import numpy as np

from presto.columns import Array, spread
from presto.document import FOREIGN, NAMED, NOTE
from presto.formats import breaks
from presto.formats.tei import existing, roles
from presto.formats.tei.markup import ALIEN, REMARK, Markup
from presto.settings import ReadingSettings
from presto.tokenizer import BREAK, CLOSE, INNER_SPACE, LETTER, OPEN, from_code_points

_FRENCH = re.compile(r"(?i)(fr[aemo]?|french|fran[cç]ais|und|mul|)([-_].*)?")
_BETWEEN_LETTERS = re.compile(f"{LETTER}[-‐]{LETTER}")
_ENTITIES = {ord("a"): ("&", 4), ord("l"): ("<", 3), ord("g"): (">", 3), ord("#"): (" ", 4)}


class ReadingText(NamedTuple):
    text: str  # notes come after everything else
    offsets: Array  # where each character stands in the XML
    flags: Array  # of each piece
    next_parts: dict[int, int]  # from the opening tag of a part of a word to that of the next
    unread: Array  # for each tag, whether it opens a branch that another was preferred to


def _unread_branches(markup: Markup, preferred: tuple[str, ...], tagged: bool) -> Array:
    """The tags of every branch of a `choice` or `app` but one."""
    unread = np.zeros(len(markup), bool)
    is_choice, is_reading = markup.named(["choice"]), markup.named(["lem", "rdg"])
    if not (is_choice.any() or is_reading.any()):
        return unread
    children = np.flatnonzero(~markup.closes & ~markup.named([REMARK]))
    parents, is_group = markup.parent(children), markup.named(["rdgGrp"])
    while (grouped := is_group[parents]).any():
        parents[grouped] = markup.parent(parents[grouped])
    branch = is_choice[parents] | (is_reading[children] & markup.named(["app"])[parents])
    children, parents = children[branch], parents[branch]
    # Failing the preferred ones: a nested choice, then what the source itself has, then the first.
    order = [name.lower() for name in (*preferred, "choice", "sic", "abbr")]
    ranks = [order.index(name) if name in order else len(order) for name in markup.names.values]
    rank = np.array(ranks)[markup.names.codes[children]]
    # An empty corr deletes a word, but an empty expan is one that nobody has filled in.
    for at in np.flatnonzero(markup.named(["expan"])[children] & (markup.partner[children] <= children + 1)).tolist():
        if not markup.plain[markup.ends[children[at]] : markup.starts[markup.partner[children[at]]]].strip():
            rank[at] = len(order) + 1
    if tagged:
        words = existing.tagged_by_us(markup).cumsum()
        rank[words[markup.partner[children]] > words[children]] -= len(order) + 2
    by_rank = np.lexsort((rank, parents))
    unread[children[by_rank[1:]][np.diff(parents[by_rank]) == 0]] = True
    return unread


def _marks(markup: Markup, skipped: Array, notes: Array, tokens: Array, inline: Array) -> Array:
    """The character that stands for each tag in the reading text; 0 for none."""
    marks = np.full(len(markup), ord(breaks.EDGE), np.uint32)
    marks[markup.named(roles.BLOCKS)] = ord(BREAK)
    marks[inline | skipped] = ord(breaks.SEAM)
    touching = np.flatnonzero(inline[1:] & inline[:-1] & markup.opens[1:] & markup.closes[:-1]) + 1
    touching = touching[markup.starts[touching] == markup.ends[touching - 1]]
    marks[touching] = ord(breaks.TOUCH)
    marks[markup.named([REMARK])] = 0
    lines, pages = markup.named(roles.LINE_ENDS), markup.named(roles.PAGE_TURNS)
    marks[lines], marks[pages] = ord(breaks.LINE), ord(breaks.PAGE)
    for found, mark in [(existing.joining(markup), breaks.JOIN), (markup.having("break", 'yes"'), breaks.EDGE)]:
        marks[found[(lines | pages)[found]]] = ord(mark)
    marks[notes] = np.where(markup.opens[notes], ord(BREAK), ord(breaks.PAGE))
    marks[tokens] = np.where(markup.opens[tokens], ord(OPEN), ord(CLOSE))
    return marks


def _foreign(markup: Markup) -> Array:
    """For each piece, whether the nearest element that names a language names another than French."""
    languages = dict.fromkeys(np.flatnonzero(markup.named(["foreign"]) & markup.opens).tolist(), "other")
    languages |= markup.attribute("lang") | markup.attribute("xml:lang")
    foreign = np.zeros(len(markup), bool)
    # On the root, the language is as often the header's as the text's.
    in_text = markup.within(markup.named(["text"])) > 0
    for tag in sorted(languages):
        if in_text[tag]:
            foreign[tag : markup.partner[tag]] = not _FRENCH.fullmatch(languages[tag].strip())
    return foreign


def _named(markup: Markup, stream: Array) -> Array:
    """For each piece, whether it is in a name. A note that hangs on a name is no part of it."""
    if not (names := markup.named(roles.NAMES)).any():
        return names
    depth = markup.within(names)
    return (depth > np.where(stream, depth[stream], 0)) & (markup.within(markup.named(roles.NOT_NAMES)) == 0)


def reading_text(
    markup: Markup, chosen: ReadingSettings, plausibility: breaks.Plausibility, *, tagged: bool = False
) -> ReadingText:
    """`tagged` reads the branches that presto tagged, whichever they are."""
    hyphens = existing.hyphens_in_words(markup)
    read = _read(markup, chosen, plausibility, tagged, hyphens)
    # One that turns out to stand in no word is a token after all.
    places = np.flatnonzero(np.isin(read.offsets, markup.ends[hyphens])).tolist() if len(hyphens) else []
    alone = [at for at in places if read.text[at] != " " and not _BETWEEN_LETTERS.match(read.text, at - 1)]
    if not alone:
        return read
    return _read(markup, chosen, plausibility, tagged, hyphens[~np.isin(markup.ends[hyphens], read.offsets[alone])])


def _read(
    markup: Markup, chosen: ReadingSettings, plausibility: breaks.Plausibility, tagged: bool, in_words: Array
) -> ReadingText:
    hyphens = np.zeros(len(markup), bool)
    hyphens[in_words] = hyphens[in_words + 1] = True
    tokens = existing.token_tags(markup, hyphens)
    notes = markup.named(chosen.notes)
    skipped = markup.named([*chosen.skipped, *roles.NEVER_TEXT, ALIEN]) | (notes & (markup.within(tokens) > 0))
    if (marks_of_abbreviation := np.flatnonzero(markup.named(["am"]) & markup.opens)).size:
        skipped[marks_of_abbreviation] |= markup.named(["expan"])[markup.parent(marks_of_abbreviation)]
    unread = _unread_branches(markup, chosen.preferred, tagged)
    skipped |= unread
    skipped |= skipped[markup.partner]
    notes &= ~skipped
    tokens &= ~skipped
    read = (markup.within(markup.named(["text"])) > 0) & (markup.within(skipped) == 0)
    marks = _marks(markup, skipped, notes, tokens, markup.named(roles.INLINE) | hyphens)

    # Each piece that is read comes with the last character of its tag, where the mark goes.
    pieces = np.flatnonzero(read)
    stream = np.zeros(len(markup), np.int32)
    for note in np.flatnonzero(notes & markup.opens).tolist():
        stream[note : markup.partner[note]] = note
    pieces = pieces[stream[pieces].argsort(kind="stable")]
    next_parts = existing.next_parts_of(markup, tokens, read, stream)
    inside = existing.join_parts(markup, marks, tokens, next_parts, stream) if tokens.any() else None
    marked = marks[pieces] > 0
    sizes = markup.starts[pieces + 1] - markup.ends[pieces]
    # Indentation directly inside these is not text.
    if (containers := markup.named(["choice", "subst", "app", "rdgGrp"])).any():
        loose = np.flatnonzero(containers[markup.holder[pieces]] & (sizes > 0))
        spans = zip(markup.ends[pieces[loose]].tolist(), sizes[loose].tolist(), strict=True)
        sizes[loose[[markup.plain[start : start + size].isspace() for start, size in spans]]] = 0
    sizes += marked
    offsets = spread(markup.ends[pieces] - marked, sizes)
    points = markup.points.take(offsets)
    firsts = sizes.cumsum() - sizes
    points[firsts[marked]] = marks[pieces[marked]]

    # TEI allows no `w` inside a glyph, so the words of one are a single token, which is wrapped from outside.
    glyphs = markup.named(roles.NO_WORD_INSIDE) & markup.opens
    for piece in np.flatnonzero(glyphs[pieces] & (sizes > 3)).tolist():
        start = firsts[piece]
        for space in re.finditer(r"(?<=\w)\s+(?=\w)", from_code_points(points[start : start + sizes[piece]])):
            points[start + space.start() : start + space.end()] = ord(INNER_SPACE)

    entities = np.flatnonzero(points == ord("&"))
    initials = points[entities + 1]
    for initial, (character, rest) in _ENTITIES.items():
        found = entities[initials == initial]
        points[found] = ord(character)
        points[found[:, None] + np.arange(1, rest + 1)] = ord(breaks.SEAM)
    keep = breaks.mend(points, plausibility, None if inside is None else inside[pieces].repeat(sizes))
    named = _named(markup, stream)
    flags = (stream > 0) * np.uint8(NOTE) | _foreign(markup) * np.uint8(FOREIGN) | named * np.uint8(NAMED)
    return ReadingText(from_code_points(points[keep]), offsets[keep], flags, next_parts, unread)
