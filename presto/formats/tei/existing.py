"""How the `w` and `pc` that a document already has are read: each as one token, with its parts and its hyphens."""

import re
from itertools import pairwise

import numpy as np

from presto.columns import Array
from presto.formats import breaks
from presto.formats.tei.elements import INSTRUCTION
from presto.formats.tei.markup import REMARK, Markup
from presto.identifiers import ID_PREFIX
from presto.tokenizer import code_points

_ADDED_ID = re.compile(r'<\?presto added="[^"]*xml:id')


def joining(markup: Markup) -> Array:
    """The tags that say that the word goes on."""
    signs = [("break", 'no"'), ("rend", '[^"]*hyph'), ("type", '(?:inWord|worddiv)"')]
    return np.concatenate([markup.having(*sign) for sign in signs])


def tagged_by_us(markup: Markup) -> Array:
    """For each tag, whether it has an identifier of ours, or follows an instruction of ours."""
    found = markup.our_ids.copy()
    for tag in np.flatnonzero(markup.named([REMARK])).tolist():
        found[tag + 1] |= markup.xml.startswith(INSTRUCTION, markup.starts[tag])
    return found


def hyphens_in_words(markup: Markup) -> Array:
    """The opening tags of the `pc` elements whose hyphen is said to be inside a word."""
    tokens = markup.named(["w", "pc"]) & markup.opens
    if not tokens.any():
        return np.zeros(0, int)
    after_parts = markup.partner[markup.having("part", '[IM]"')] + 1
    candidates = np.concatenate([joining(markup) - 2, after_parts])
    signs = np.flatnonzero(tokens)[np.isin(markup.points[markup.ends[tokens]], code_points(breaks.JOINERS))]
    weak = np.append(markup.having("force", 'weak"'), signs)
    tagged = tagged_by_us(markup)  # what has been tagged is a token
    found = [
        tag
        for tags, pattern in [(candidates, r"[-‐¬\xad]</[^>]*>\s*<"), (weak, r"[-‐¬\xad]</")]
        for tag in tags[tokens[tags] & ~tagged[tags]].tolist()
        if re.compile(pattern).match(markup.plain, markup.ends[tag])
    ]
    return np.unique(np.array(found, int))


def token_tags(markup: Markup, hyphens: Array) -> Array:
    """The tags of the outermost `w` and `pc` elements, but for `hyphens`."""
    tokens = markup.named(["w", "pc"]) & (markup.opens | markup.closes) & ~hyphens
    return tokens & (markup.within(tokens) == markup.opens) if tokens.any() else tokens


def next_parts_of(markup: Markup, tokens: Array, read: Array, stream: Array) -> dict[int, int]:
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


def join_parts(markup: Markup, marks: Array, tokens: Array, next_parts: dict[int, int], stream: Array) -> Array:
    """Makes one token of each word's parts. Gives, for each piece, whether it is inside a token of ours.

    Our parts are read as the source was, so that a hyphen between them is kept or dropped alike.
    """
    ours = markup.our_ids.copy()
    # Another's element may have its identifier from us too, and then an instruction before it says so.
    for tag in np.flatnonzero(ours[1:] & markup.named([REMARK])[:-1]).tolist():
        ours[tag + 1] = not _ADDED_ID.match(markup.xml, markup.starts[tag])
    inside = markup.within(ours & tokens) > 0
    for tag, following in next_parts.items():
        marks[markup.partner[tag]], marks[following] = 0, 0 if ours[following] else ord(breaks.JOIN)
        inside[tag:following] |= ours[following] & (stream[tag:following] == stream[tag])
    return inside
