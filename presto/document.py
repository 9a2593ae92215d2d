"""The one structure that flows through every stage: a file's tokens, held as columns."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas as pd

Array = NDArray[Any]

# Bits of Document.flags.
NOTE = 1
FOREIGN = 2
GLUED = 4  # no space between this token and the next
CORRECTED = 8

ID_PREFIX = "presto-"


def spread(starts: Array, counts: Array) -> Array:
    """The ranges `start .. start + count`, one after the other."""
    ends = counts.cumsum(dtype=starts.dtype)
    result = (starts - ends + counts).repeat(counts)
    result += np.arange(len(result), dtype=result.dtype)
    return result


@dataclass
class Column:
    """A string for each token, stored as an index into `values`."""

    values: list[str]
    codes: Array

    @classmethod
    def of(cls, strings: Iterable[str]) -> Column:
        index: dict[str, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(index.__getitem__, strings), np.int32)
        return cls(list(index), codes)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, token: int) -> str:
        return self.values[self.codes[token]]

    def tolist(self) -> list[str]:
        return list(map(self.values.__getitem__, self.codes.tolist()))


class Analysis(NamedTuple):
    form: str
    lemma: str
    pos: str
    morph: str = ""
    norm: str = ""
    origin: str = ""  # of the lemma: corpus, lexicon, rule, guess, foreign, editor or corrected


class Given(NamedTuple):
    """What a person says of a token, which stands over the tagger. None leaves a field to the tagger."""

    origin: str  # editor, for what the source has, or corrected
    lemma: str | None = None
    pos: str | None = None
    morph: str | None = None
    norm: str | None = None
    upos: str | None = None  # where a file has a UD tag beside `pos`


class Analyses:
    """A table of analyses that only grows. A tagger shares one between all the documents it tags."""

    def __init__(self, rows: Iterable[Analysis] = ()) -> None:
        self.rows: list[Analysis] = list(rows)
        self._rendered: dict[Hashable, tuple[Array, int]] = {}

    def add(self, analysis: Analysis) -> int:
        self.rows.append(analysis)
        return len(self.rows) - 1

    def columns(self, analysis: Array, names: Sequence[str]) -> list[Column]:
        """Fields of these rows. Values are in the order of the text, whatever else the table holds."""
        first = np.full(len(self.rows), len(analysis), np.int32)
        np.minimum.at(first, analysis, np.arange(len(analysis), dtype=np.int32))
        used = analysis[np.sort(first[first < len(analysis)])]
        first[used] = np.arange(len(used))
        rows, places = list(map(self.rows.__getitem__, used.tolist())), first.take(analysis)
        fields = (Column.of(map(itemgetter(Analysis._fields.index(name)), rows)) for name in names)
        return [Column(each.values, each.codes.take(places)) for each in fields]

    def rendered(self, render: Callable[[Analysis], Any]) -> Array:
        """`render` of each row, as an object array. It runs once a row, however many documents ask."""
        cells, done = self._rendered.get(render) or (np.empty(0, object), 0)
        total = len(self.rows)
        if total > len(cells):
            cells = np.concatenate([cells[:done], np.empty(2 * total - done, object)])
        cells[done:total] = np.fromiter(map(render, self.rows[done:]), object, total - done)
        self._rendered[render] = cells, total
        return cells


@dataclass
class Metadata:
    title: str = ""
    author: str = ""
    genre: str = ""
    year: int | None = None
    date_source: str = ""
    other_years: tuple[int, ...] = ()  # dates found in other centuries, for the user to check
    extra: dict[str, str] = field(default_factory=dict)

    @property
    def century(self) -> int | None:
        """1600 is in the 16th century; so is 1500, where presto's period starts."""
        if self.year is None:
            return None
        return 16 if self.year == 1500 else (self.year + 99) // 100


@dataclass
class Text:
    """One work of a document: a `teiCorpus` has several. It runs from token `start` to the next text."""

    start: int = 0
    metadata: Metadata = field(default_factory=Metadata)


@dataclass
class Document:
    """Tokens in reading order: the sentences of a note come after the sentence that holds the note."""

    path: str
    forms: Column
    sentences: Array  # the first token of each sentence, then the number of tokens
    flags: Array  # uint8
    texts: list[Text] = field(default_factory=lambda: [Text()])
    source: Any = None  # what the TEI writer needs to put the analyses back in place
    own_ids: dict[int, str] = field(default_factory=dict)  # tokens that came with an identifier
    columns: dict[str, Column] = field(default_factory=dict)  # page, line, head, relation, where known
    rows: Array | None = None  # for a table, the line of the file that each token stands on
    given: dict[int, Given] = field(default_factory=dict)  # by token
    identifier: str = ""  # in exports, where the file's name would not tell it from another's

    tagset: str = ""
    model: str = ""
    analyses: Analyses = field(default_factory=Analyses)
    analysis: Array | None = None  # each token's row of `analyses`; None until tagged
    universal: Array | None = None  # the same with UD tags and features, when asked for
    confidence: Array | None = None  # float32: the probability that the tag is right

    @classmethod
    def from_tokens(cls, sentences: Iterable[Sequence[str]], path: str = "") -> Document:
        kept = [sentence for sentence in sentences if sentence]
        forms = Column.of(form for sentence in kept for form in sentence)
        return cls(path, forms, np.cumsum([0, *map(len, kept)]), np.zeros(len(forms), np.uint8))

    @classmethod
    def from_analyses(cls, sentences: Iterable[Sequence[Analysis]], tagset: str, path: str = "") -> Document:
        kept = list(sentences)
        document = cls.from_tokens(([row.form for row in sentence] for sentence in kept), path)
        index: dict[Analysis, int] = defaultdict(count().__next__)
        document.analysis = np.fromiter((index[row] for sentence in kept for row in sentence), np.int32)
        document.analyses = Analyses(index)
        document.tagset = tagset
        return document

    def __len__(self) -> int:
        return len(self.forms)

    def __getitem__(self, token: int) -> Analysis:
        return self.analyses.rows[self.tagged()[token]]

    def __iter__(self) -> Iterator[Analysis]:
        return map(self.analyses.rows.__getitem__, self.tagged().tolist())

    def tagged(self) -> Array:
        if self.analysis is None:
            raise ValueError("the document has not been tagged")
        return self.analysis

    def column(self, name: str) -> Column:
        """A field of `Analysis`, or one of `columns`. The values are distinct, and all are used."""
        if name == "form":
            return self.forms
        if name in self.columns:
            return self.columns[name]
        return self.analyses.columns(self.tagged(), [name])[0]

    def token_id(self, token: int) -> str:
        """The token's `xml:id` in the tagged TEI."""
        return self.own_ids.get(token) or f"{ID_PREFIX}{token + 1}"

    def text_bounds(self) -> list[tuple[int, int]]:
        starts = [text.start for text in self.texts]
        return list(zip(starts, [*starts[1:], len(self)], strict=True))

    def to_frame(self) -> pd.DataFrame:
        """A row for each token, with its sentence, identifier, analysis and flags."""
        import pandas as pd

        sizes = np.diff(self.sentences)
        frame: dict[str, Any] = {
            "text": np.arange(1, len(self.texts) + 1).repeat([b - a for a, b in self.text_bounds()]),
            "sentence": np.arange(1, len(sizes) + 1).repeat(sizes),
            "id": [self.token_id(token) for token in range(len(self))],
        }
        for name in [*Analysis._fields, *self.columns]:
            column = self.column(name)
            frame[name] = pd.Categorical.from_codes(column.codes, pd.Index(column.values, dtype="str"))
        if self.confidence is not None:
            frame["confidence"] = self.confidence
        for name, flag in [("note", NOTE), ("foreign", FOREIGN), ("corrected", CORRECTED)]:
            frame[name] = self.flags & flag > 0
        frame["space_after"] = self.flags & GLUED == 0
        return pd.DataFrame(frame)
