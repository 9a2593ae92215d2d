"""The reading text of a document: which pieces are read, in what order, and what each tag means for words."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from presto.document import FOREIGN, ID_PREFIX, NOTE, Array, spread
from presto.formats import breaks
from presto.formats.tei import settings
from presto.formats.tei.elements import INSTRUCTION
from presto.formats.tei.markup import ALIEN, REMARK, Markup
from presto.formats.tei.settings import ReadingSettings
from presto.tokenizer import BREAK, CLOSE, LETTER, OPEN, code_points, from_code_points

_FRENCH = re.compile(r"(?i)(fr[aemo]?|french|fran[cç]ais|und|mul|)([-_].*)?")
_BETWEEN_LETTERS = re.compile(f"{LETTER}[-‐]{LETTER}")
_ADDED_ID = re.compile(r'<\?presto added="[^"]*xml:id')
GLYPH_SPACE = "\U0010fffd"  # a private-use character, which the tokenizer takes for a letter
_ENTITIES = {ord("a"): ("&", 4), ord("l"): ("<", 3), ord("g"): (">", 3), ord("#"): (" ", 4)}


class ReadingText(NamedTuple):
    text: str  # notes come after everything else
    offsets: Array  # where each character stands in the XML
    flags: Array  # of each piece
    next_parts: dict[int, int]  # from the opening tag of a part of a word to that of the next


def _tagged_by_us(markup: Markup) -> Array:
    """For each tag, whether it has an identifier of ours, or follows an instruction of ours."""
    found = np.zeros(len(markup), bool)
    found[markup.having("xml:id", ID_PREFIX)] = True
    for tag in np.flatnonzero(markup.named([REMARK])).tolist():
        found[tag + 1] |= markup.xml.startswith(INSTRUCTION, markup.starts[tag])
    return found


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
        words = _tagged_by_us(markup).cumsum()
        rank[words[markup.partner[children]] > words[children]] -= len(order) + 2
    by_rank = np.lexsort((rank, parents))
    unread[children[by_rank[1:]][np.diff(parents[by_rank]) == 0]] = True
    return unread


def _joining(markup: Markup) -> Array:
    """The tags that say that the word goes on."""
    signs = [("break", 'no"'), ("rend", '[^"]*hyph'), ("type", '(?:inWord|worddiv)"')]
    return np.concatenate([markup.having(*sign) for sign in signs])


def _hyphens(markup: Markup) -> Array:
    """The opening tags of the `pc` elements whose hyphen is said to be inside a word."""
    tokens = markup.named(["w", "pc"]) & markup.opens
    if not tokens.any():
        return np.zeros(0, int)
    after_parts = markup.partner[markup.having("part", '[IM]"')] + 1
    candidates = np.concatenate([_joining(markup) - 2, after_parts])
    signs = np.flatnonzero(tokens)[np.isin(markup.points[markup.ends[tokens]], code_points(breaks.JOINERS))]
    weak = np.append(markup.having("force", 'weak"'), signs)
    tagged = _tagged_by_us(markup)  # what has been tagged is a token
    found = [
        tag
        for tags, pattern in [(candidates, r"[-‐¬\xad]</[^>]*>\s*<"), (weak, r"[-‐¬\xad]</")]
        for tag in tags[tokens[tags] & ~tagged[tags]].tolist()
        if re.compile(pattern).match(markup.plain, markup.ends[tag])
    ]
    return np.unique(np.array(found, int))


def _existing_tokens(markup: Markup, hyphens: Array) -> Array:
    """The tags of the outermost `w` and `pc` elements, but for `hyphens`."""
    tokens = markup.named(["w", "pc"]) & (markup.opens | markup.closes) & ~hyphens
    return tokens & (markup.within(tokens) == markup.opens) if tokens.any() else tokens


def _next_parts(markup: Markup, tokens: Array, read: Array, stream: Array) -> dict[int, int]:
    """A part goes on in the next token of its note or main text, if no word stands between them."""
    parts = markup.attribute("part") if tokens.any() else {}
    openings = np.flatnonzero(tokens & markup.opens & read)
    links, ours = {}, set(markup.having("prev", f"#{ID_PREFIX}").tolist() if parts else ())
    for tag, following in pairwise(openings[stream[openings].argsort(kind="stable")].tolist() if parts else ()):
        if following in ours and parts.get(tag) in ("I", "M"):
            links[tag] = following
        elif parts.get(tag) in ("I", "M") and parts.get(following) in ("M", "F") and stream[tag] == stream[following]:
            between = (at for at in range(markup.partner[tag], following) if read[at] and stream[at] == stream[tag])
            if not any(re.search(r"\w", markup.plain[markup.ends[at] : markup.starts[at + 1]]) for at in between):
                links[tag] = following
    return links


def _marks(markup: Markup, skipped: Array, notes: Array, tokens: Array, inline: Array) -> Array:
    """The character that stands for each tag in the reading text; 0 for none."""
    marks = np.full(len(markup), ord(breaks.EDGE), np.uint32)
    marks[markup.named(settings.BLOCKS)] = ord(BREAK)
    marks[inline | skipped] = ord(breaks.SEAM)
    touching = np.flatnonzero(inline[1:] & inline[:-1] & markup.opens[1:] & markup.closes[:-1]) + 1
    touching = touching[markup.starts[touching] == markup.ends[touching - 1]]
    marks[touching] = ord(breaks.TOUCH)
    marks[markup.named([REMARK])] = 0
    lines, pages = markup.named(settings.LINE_ENDS), markup.named(settings.PAGE_TURNS)
    marks[lines], marks[pages] = ord(breaks.LINE), ord(breaks.PAGE)
    for found, mark in [(_joining(markup), breaks.JOIN), (markup.having("break", 'yes"'), breaks.EDGE)]:
        marks[found[(lines | pages)[found]]] = ord(mark)
    marks[notes] = np.where(markup.opens[notes], ord(BREAK), ord(breaks.PAGE))
    marks[tokens] = np.where(markup.opens[tokens], ord(OPEN), ord(CLOSE))
    return marks


def _join_parts(markup: Markup, marks: Array, tokens: Array, next_parts: dict[int, int], stream: Array) -> Array:
    """Makes one token of each word's parts. Gives, for each piece, whether it is inside a token of ours.

    Our parts are read as the source was, so that a hyphen between them is kept or dropped alike.
    """
    ours = np.zeros(len(markup), bool)
    ours[markup.having("xml:id", ID_PREFIX)] = True
    # Another's element may have its identifier from us too, and then an instruction before it says so.
    for tag in np.flatnonzero(ours[1:] & markup.named([REMARK])[:-1]).tolist():
        ours[tag + 1] = not _ADDED_ID.match(markup.xml, markup.starts[tag])
    inside = markup.within(ours & tokens) > 0
    for tag, following in next_parts.items():
        marks[markup.partner[tag]], marks[following] = 0, 0 if ours[following] else ord(breaks.JOIN)
        inside[tag:following] |= ours[following] & (stream[tag:following] == stream[tag])
    return inside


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


def reading_text(
    markup: Markup, chosen: ReadingSettings, plausibility: breaks.Plausibility, *, tagged: bool = False
) -> ReadingText:
    """`tagged` reads the branches that presto tagged, whichever they are."""
    hyphens = _hyphens(markup)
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
    tokens = _existing_tokens(markup, hyphens)
    notes = markup.named(chosen.notes)
    skipped = markup.named([*chosen.skip, *settings.NEVER_TEXT, ALIEN]) | (notes & (markup.within(tokens) > 0))
    if (marks_of_abbreviation := np.flatnonzero(markup.named(["am"]) & markup.opens)).size:
        skipped[marks_of_abbreviation] |= markup.named(["expan"])[markup.parent(marks_of_abbreviation)]
    skipped |= _unread_branches(markup, chosen.branches, tagged)
    skipped |= skipped[markup.partner]
    notes &= ~skipped
    tokens &= ~skipped
    read = (markup.within(markup.named(["text"])) > 0) & (markup.within(skipped) == 0)
    marks = _marks(markup, skipped, notes, tokens, markup.named(settings.INLINE) | hyphens)

    # Each piece that is read comes with the last character of its tag, where the mark goes.
    pieces = np.flatnonzero(read)
    stream = np.zeros(len(markup), np.int32)
    for note in np.flatnonzero(notes & markup.opens).tolist():
        stream[note : markup.partner[note]] = note
    pieces = pieces[stream[pieces].argsort(kind="stable")]
    next_parts = _next_parts(markup, tokens, read, stream)
    inside = _join_parts(markup, marks, tokens, next_parts, stream) if tokens.any() else None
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
    glyphs = markup.named(settings.NO_WORD_INSIDE) & markup.opens
    for piece in np.flatnonzero(glyphs[pieces] & (sizes > 3)).tolist():
        start = firsts[piece]
        for space in re.finditer(r"(?<=\w)\s+(?=\w)", from_code_points(points[start : start + sizes[piece]])):
            points[start + space.start() : start + space.end()] = ord(GLYPH_SPACE)

    entities = np.flatnonzero(points == ord("&"))
    initials = points[entities + 1]
    for initial, (character, rest) in _ENTITIES.items():
        found = entities[initials == initial]
        points[found] = ord(character)
        points[found[:, None] + np.arange(1, rest + 1)] = ord(breaks.SEAM)
    keep = breaks.mend(points, plausibility, None if inside is None else inside[pieces].repeat(sizes))
    flags = (stream > 0) * np.uint8(NOTE) | _foreign(markup) * np.uint8(FOREIGN)
    return ReadingText(from_code_points(points[keep]), offsets[keep], flags, next_parts)
