"""What a source's markup says of tokens once they are found: their sentence, their spacing, their place."""

import re
from html import unescape

import numpy as np

from presto import layout
from presto.columns import Array, Column
from presto.formats.tei.markup import Markup


def sentence_ids(markup: Markup, notes: tuple[str, ...]) -> Column | None:
    """For each piece, the identifier of the `s` that holds it, if any has one. A note is no part of its `s`."""
    sentences = markup.named(["s"]) & markup.opens
    if not sentences.any():
        return None
    # TEI P4 has `id`, which some providers use to count the sentences of each speech.
    plain = markup.attribute("id", np.flatnonzero(sentences))
    identifiers = (plain if len(set(plain.values())) == len(plain) else {}) | markup.attribute(
        "xml:id", np.flatnonzero(sentences)
    )
    tags = np.flatnonzero(sentences | (markup.named(notes) & markup.opens)).tolist()
    names = Column.of(["", *(identifiers.get(tag, "") if sentences[tag] else "" for tag in tags)])
    codes = np.zeros(len(markup), np.int32)
    for tag, code in zip(tags, names.codes[1:].tolist(), strict=True):
        codes[tag : markup.partner[tag]] = code
    return Column(names.values, codes) if len(names.values) > 1 else None


def whole_sentences(sentences: Array, names: Array) -> Array:
    """Without the bounds inside a sentence that has a name. `names` has each token's code."""
    inner = sentences[1:-1]
    return np.delete(sentences, 1 + np.flatnonzero((names[inner] > 0) & (names[inner] == names[inner - 1])))


def spacing(markup: Markup, glued: Array, sentences: Array, tokens: Array, tags: Array) -> Array:
    """`glued`, as the `join` of these tokens' opening `tags` has it."""
    if not (joins := markup.attribute("join") if len(tokens) else {}):
        return glued
    said = np.array([joins.get(tag, "") for tag in tags.tolist()])
    glued, follows = glued.copy(), ~np.isin(tokens, sentences)
    glued[tokens[said == "no"]] = glued[tokens[(said == "no") & follows] - 1] = False
    glued[tokens[np.isin(said, ["right", "both"])]] = glued[tokens[np.isin(said, ["left", "both"]) & follows] - 1] = (
        True
    )
    return glued


def _numbered(markup: Markup) -> dict[str, Column]:
    """Of each piece. A page without a number has its rank in the file, in brackets."""
    numbers, columns = markup.attribute("n"), {}
    if (pages := markup.named(["pb"]) & ~markup.closes).any():
        labels = (numbers.get(tag) or f"[{rank}]" for rank, tag in enumerate(np.flatnonzero(pages).tolist(), 1))
        columns["page"] = Column.of(["", *labels]).take(pages.cumsum())
    if (lines := markup.named(["l", "lb"]))[list(numbers)].any():
        labels = (numbers.get(tag, "") for tag in np.flatnonzero(lines).tolist())
        columns["line"] = Column.of(["", *labels]).take(lines.cumsum())
    return columns


def _speakers(markup: Markup, outside_notes: Array) -> dict[str, Column]:
    """Of each piece: the `who` of its speech, or else the words of that speech's `speaker`."""
    if not len(speeches := np.flatnonzero(markup.named(["sp"]) & markup.opens)):
        return {}
    names = {tag: who.replace("#", "").strip() for tag, who in markup.attribute("who", speeches).items()}
    labels = np.flatnonzero(markup.named(["speaker"]) & markup.opens)
    for tag, speech in zip(labels.tolist(), markup.parent(labels).tolist(), strict=True):
        if not names.get(speech):
            words = re.sub("<[^>]*>", "", markup.plain[markup.ends[tag] : markup.starts[markup.partner[tag]]])
            names[speech] = " ".join(unescape(words).partition(",")[0].split()).strip(" .:")
    found, codes = Column.of(["", *(names.get(tag, "") for tag in speeches.tolist())]), np.zeros(len(markup), np.int32)
    for tag, code in zip(speeches.tolist(), found.codes[1:].tolist(), strict=True):
        codes[tag : markup.partner[tag]] = code
    return {"speaker": Column(found.values, codes * outside_notes)}


def _elements(markup: Markup, pieces: Array, in_notes: Array) -> Column:
    """Of tokens in these pieces. Those of a note stand only in the elements that the note holds."""
    firsts = np.flatnonzero(np.diff(pieces, prepend=-1))
    own, bits = pieces[firsts], np.full(len(firsts), layout.inside("text"), np.uint16)
    for name in layout.ELEMENTS[1:]:
        named = markup.named([name])
        for stream in (in_notes, ~in_notes) if named.any() else ():
            if (tags := named & stream).any():
                is_inside = (markup.within(tags)[own] > 0) & stream[own]
                opens = np.diff(np.where(is_inside, tags.cumsum(dtype=np.int32)[own], 0), prepend=0) != 0
                bits |= (is_inside * (layout.inside(name) + opens * layout.opening(name))).astype(np.uint16)
    labels = layout.written(np.concatenate([bits, bits.astype(np.uint8)]))
    codes = labels.codes[len(bits) :].repeat(np.diff(firsts, append=len(pieces)))
    codes[firsts] = labels.codes[: len(bits)]
    return Column(labels.values, codes)


def locations(markup: Markup, pieces: Array, notes: tuple[str, ...]) -> dict[str, Column]:
    """The page, the line, the speaker and the elements of each token."""
    in_notes = markup.within(markup.named(notes)) > 0
    found = {name: each.take(pieces) for name, each in (_numbered(markup) | _speakers(markup, ~in_notes)).items()}
    return found | {"structure": _elements(markup, pieces, in_notes)}
