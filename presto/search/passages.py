"""The text around a concordance line, with its verses, its speakers and its tree."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from presto import layout
from presto.document import GLUED, NOTE
from presto.errors import PrestoError
from presto.formats import drawing
from presto.search.concordance import running_text, sources
from presto.search.index import BREAK, Index, enclosing
from presto.search.results import Result
from presto.translation import gettext

_LONGEST_DRAWN = 400  # tokens
_OPENINGS = sum(map(layout.opening, layout.ELEMENTS))


class Block(NamedTuple):
    """A verse, a paragraph, a heading, a note..."""

    kind: str  # `note`, or one of `layout.LAYOUTS`
    text: str
    tokens: Result  # position, space_after and the attributes


class Passage(NamedTuple):
    source: dict[str, object]  # see `concordance.sources`
    blocks: list[Block]
    whole: bool  # whether it is all of its text

    @property
    def text(self) -> str:
        """A line for each block. A note is in square brackets."""
        return "\n".join(f"[{block.text}]" if block.kind == "note" else block.text for block in self.blocks)


def position_of(index: Index, text: str, token: int) -> int:
    """Tokens count from 1 in each text, so that they keep their numbers when other texts come and go."""
    if text not in (names := index.metadata["text"]):
        raise PrestoError(gettext("the index has no text %(text)r", text=text))
    start, end = index.texts[(number := names.index(text)) : number + 2].tolist()
    if not 0 < token <= end - start:
        raise PrestoError(gettext("%(text)r has %(tokens)s tokens", text=text, tokens=end - start))
    return int(start + token - 1)


def _blocks(index: Index, start: int, end: int) -> list[Block]:
    bits = index.columns.get("structure", np.broadcast_to(np.uint16(0), len(index)))[start:end]
    flags, inside = index.flags[start:end], bits.astype(np.uint8)
    opens = (flags[1:] & BREAK > 0) | (bits[1:] & _OPENINGS > 0) | (inside[1:] != inside[:-1])
    cuts, blocks = np.array([0, *np.flatnonzero(opens) + 1, end - start]), []
    positions = np.arange(start, end)
    tokens = {name: index.strings(name, positions) for name in index.codes}
    tokens |= {"position": positions, "space_after": flags & GLUED == 0}
    for text, (first, last) in zip(
        running_text(index, cuts[:-1] + start, cuts[1:] + start), pairwise(cuts), strict=True
    ):
        kind = "note" if flags[first] & NOTE else layout.LAYOUTS[int(inside[first])]
        blocks.append(Block(kind, text, Result({name: each[first:last] for name, each in tokens.items()})))
    return blocks


def passage(index: Index, position: int, sentences: int = 3) -> Passage:
    """The sentence that holds the token at `position`, and as many `sentences` on each side."""
    if not 0 <= position < len(index):
        raise PrestoError(gettext("positions in this index run from 0 to %(last)s", last=len(index) - 1))
    at = np.array([position], np.int32)
    text, sentence = int(enclosing(index.texts, at)[0]), int(enclosing(index.sentences, at)[0])
    reach = max(sentences, 0)
    start = max(index.sentences[max(sentence - reach, 0)], index.texts[text])
    end = min(index.sentences[min(sentence + reach + 1, len(index.sentences) - 1)], index.texts[text + 1])
    whole = (start, end) == tuple(index.texts[text : text + 2])
    return Passage(next(Result(sources(index, at)).rows()), _blocks(index, start, end), whole)


def tree(index: Index, position: int, marked: range) -> str:
    """As SVG, that of the sentence at `position`. Empty if it has none, or one too wide to read."""
    sentence = int(enclosing(index.sentences, np.array([position]))[0])
    start, end = index.sentences[sentence : sentence + 2].tolist()
    if not index.has_trees or end - start > _LONGEST_DRAWN:
        return ""
    positions = np.arange(start, end)
    names = index.vocabularies["relations"].take(index.columns["relations"][start:end]).tolist()
    heads = {at: at + distance for at, distance in enumerate(index.columns["heads"][start:end].tolist()) if names[at]}
    forms, tags = (index.strings(name, positions).tolist() for name in ("form", "pos"))
    drawn = drawing.Drawn.of(forms, tags, names, heads)
    return drawing.picture(drawn, range(marked.start - start, marked.stop - start)) if heads else ""
