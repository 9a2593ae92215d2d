"""A text that is open for review, and its tokens as one annotator has divided it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from presto.columns import Array, Column
from presto.document import DIVIDED, GLUED, Document
from presto.fields import FIELDS, Analysis
from presto.formats.token_table import SHOWN
from presto.gold.anchors import AnchoredText
from presto.gold.corrections import Answer
from presto.gold.dividing import Limits
from presto.gold.division import Division
from presto.gold.following import Finder
from presto.gold.open_journal import OpenJournal, journal_path
from presto.gold.people import owner
from presto.gold.reviews import Reviews
from presto.gold.sampling import doubtful

if TYPE_CHECKING:
    from presto.pipeline import Pipeline

PAGE_TOKENS = 350
_AROUND = 40  # tokens that are read on each side of the new ones


class Shown(NamedTuple):
    """A token, as the tagger has it."""

    row: Analysis
    proposed: Answer
    confidence: float | None
    doubtful: bool
    glued: bool


def _shown(doc: Document, tokens: Array) -> list[Shown]:
    part = doc.take(tokens)
    columns = [[cell or FIELDS[name].blank for cell in part.column(name).tolist()] for name in SHOWN]
    answers = (dict(zip(SHOWN, values, strict=True)) for values in zip(*columns, strict=True))
    confidences = [None] * len(part) if part.confidence is None else part.confidence.astype(float).round(2).tolist()
    return list(map(Shown, part, answers, confidences, doubtful(part).tolist(), (part.flags & GLUED > 0).tolist()))


@dataclass
class OpenText:
    doc: Document
    path: Path
    name: str
    annotations: Path
    finder: Finder
    pipeline: Pipeline
    tagger: Callable[[Document], Pipeline]
    journals: dict[Path, OpenJournal] = field(default_factory=dict)

    @cached_property
    def anchored(self) -> AnchoredText:
        return AnchoredText.of(self.doc)

    @cached_property
    def reviews(self) -> Reviews:
        return Reviews(self.annotations).of_text(self.name, self.anchored, self.finder)

    @cached_property
    def limits(self) -> Limits:
        return Limits(self.doc, self.anchored, self.pipeline)

    @cached_property
    def doubtful(self) -> Array:
        return doubtful(self.doc)

    @cached_property
    def pages(self) -> Array:
        """Their bounds among the letters, on a sentence's start wherever one is near."""
        even = np.arange(0, len(self.doc), PAGE_TOKENS)
        starts = self.doc.sentences[np.searchsorted(self.doc.sentences, even)]
        tokens = np.unique([0, *np.where(starts - even < PAGE_TOKENS, starts, even).tolist(), len(self.doc)])
        return self.anchored.letters.starts.take(tokens)

    @cached_property
    def _kinds(self) -> list[Array]:
        folded = Column.of(form.casefold() for form in self.doc.forms.values).take(self.doc.forms.codes)
        return [each.codes for each in (folded, self.doc.column("lemma"), self.doc.column("pos"))]

    def like(self, token: int) -> Array:
        """The other tokens with this form, capitals aside, to which the tagger gave the same lemma and tag."""
        alike = np.flatnonzero(np.logical_and.reduce([codes == codes[token] for codes in self._kinds]))
        return alike[alike != token]

    def own(self, tokens: Array) -> list[Shown]:
        return _shown(self.doc, tokens)

    def shown(self, division: Division, start: int, end: int) -> list[Shown]:
        """Some tokens of a division. Those that are new are tagged now, among their neighbours."""
        origins, is_new = division.origins(slice(start, end))
        if not is_new.any():
            return self.own(origins)
        tokens = is_new.nonzero()[0] + start
        first = max(int(tokens[0]) - _AROUND, 0)
        piece = self._redivided(division, first, min(int(tokens[-1]) + _AROUND, len(division)))
        self.tagger(piece).tag(piece)
        old, new = iter(self.own(origins[~is_new])), iter(_shown(piece, tokens - first))
        return [next(new if each else old) for each in is_new.tolist()]

    def piece(self, division: Division, start: int, end: int) -> Document:
        """Some tokens of a division, untagged. If none is new, they keep all that the file says of them."""
        origins, is_new = division.origins(slice(start, end))
        if is_new.any():
            return self._redivided(division, start, end)
        piece = self.doc.take(slice(int(origins[0]), int(origins[-1]) + 1))
        return replace(
            piece.untagged(), given=piece.given, sentences=np.unique(division.sentences.clip(start, end)) - start
        )

    def _redivided(self, division: Division, start: int, end: int) -> Document:
        (origins, is_new), edges = division.origins(slice(start, end)), self.anchored.letters.starts
        ends = division.starts[start + 1 : end + 1]
        lasts = edges.searchsorted(ends) - 1
        is_glued = (edges.take(lasts + 1) != ends) | (self.doc.flags.take(lasts) & GLUED > 0)
        flags = self.doc.flags.take(origins) & ~np.uint8(GLUED) | is_glued * GLUED | is_new * DIVIDED
        sentences = np.unique(division.sentences.clip(start, end)) - start
        text = replace(self.doc.take(origins[:1]).texts[0], start=0)
        forms = division.forms_of(slice(start, end))
        return Document(self.doc.path, forms, sentences, flags.astype(np.uint8), [text])

    def opened(self, annotator: str) -> OpenJournal:
        return self.journal_at(journal_path(self.reviews.folder(self.name), annotator))

    def journal_at(self, path: Path) -> OpenJournal:
        if path not in self.journals:
            read = partial(self.reviews.journals, self.name, lambda other: owner(other) == owner(path))
            self.journals[path] = OpenJournal(path, self.anchored, self.doc.tagset, self.path, read)
        self.journals[path].refresh()
        return self.journals[path]
