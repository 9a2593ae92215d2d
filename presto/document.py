"""The one structure that flows through every stage: a file's tokens, held as columns."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, pairwise
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from presto import periods, trees
from presto.analyses import Analyses, Given
from presto.columns import Array, Column, spread
from presto.errors import PrestoError
from presto.fields import FIELDS, NO_LINK, Analysis, Kind, is_shared
from presto.identifiers import ID_PREFIX, Numbering
from presto.renumbering import Values, end_to_end, joined_by_token, joined_field, taken_by_token, taken_field

if TYPE_CHECKING:
    import pandas as pd

# Bits of Document.flags.
NOTE = 1
FOREIGN = 2
GLUED = 4  # no space between this token and the next
CORRECTED = 8
# For the tagger alone.
DIVIDED = 64  # known to be one word. A token that came ready-made may hold several.
NAMED = 128  # in the markup of a name
FLAG_NAMES = {"note": NOTE, "foreign": FOREIGN, "corrected": CORRECTED}

# What starts at a place: nothing joins two tokens, a token splits one or joins two sentences, and so on.
Level = Literal["nothing", "token", "sentence"]
ByToken = Mapping[int, Mapping[int, Level]]  # then by the number of the token's characters before the place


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
        return None if self.year is None else periods.century(self.year)


@dataclass
class Text:
    """One work of a document: a `teiCorpus` has several. It runs from token `start` to the next text."""

    start: int = 0
    metadata: Metadata = field(default_factory=Metadata)


@dataclass(frozen=True, eq=False)
class Document:
    """Tokens in reading order: the sentences of a note come after the sentence that holds the note.

    It changes only through its methods. They never write into an array, so copies and parts can share them.
    """

    path: str
    forms: Column
    sentences: Array  # the first token of each sentence, then the number of tokens
    flags: Array  # uint8
    texts: list[Text] = field(default_factory=lambda: [Text()])
    source: Any = None  # what the TEI writer needs to put the analyses back in place
    own_ids: Mapping[int, str] = field(default_factory=dict)  # tokens that came with an identifier
    numbering: Numbering = field(default_factory=Numbering)  # of the others
    fields: Mapping[str, Values] = field(default_factory=dict)  # those of the registry that are not in an analysis
    # The first word of each token, then the number of words: du is one token and two words. Words are numbered
    # through the document, from 0. None stands for one word a token.
    words: Array | None = None
    rows: Array | None = None  # for a table, the line of the file that each token stands on
    given: Mapping[int, tuple[Given, ...]] = field(default_factory=dict)  # by token; the last has the last word
    boundaries: ByToken = field(default_factory=dict)  # where people, and not the tokenizer, have divided the text
    identifier: str = ""  # in exports, where the file's name would not tell it from another's
    had_trees: bool = False  # its file was parsed by presto, so it is to be parsed again

    tagset: str = ""
    model: str = ""
    analyses: Analyses = field(default_factory=Analyses)
    analysis: Array | None = None  # each token's row of `analyses`; None until tagged
    universal: Array | None = None  # the same with UD tags and features, when asked for

    def __post_init__(self) -> None:
        own: list[Values | None] = [
            self.forms,
            self.sentences,
            self.flags,
            self.words,
            self.rows,
            self.analysis,
            self.universal,
        ]
        for values in (*own, *self.fields.values()):
            if values is not None:
                (values.codes if isinstance(values, Column) else values).setflags(write=False)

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
        analysis = np.fromiter((index[row] for sentence in kept for row in sentence), np.int32)
        return replace(document, analyses=Analyses(index), analysis=analysis, tagset=tagset)

    # Reading.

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

    def universal_rows(self) -> Array:
        if self.universal is None and self.tagset != "ud":
            raise ValueError("this needs UD tags: tag the document with universal=True")
        return self.tagged() if self.universal is None else self.universal

    def by_sentence(self) -> list[list[Analysis]]:
        rows = list(self)
        return [rows[start:end] for start, end in pairwise(self.sentences.tolist())]

    @property
    def confidence(self) -> Array | None:
        return self.array("confidence") if "confidence" in self.fields else None

    def array(self, name: str) -> Array:
        """A field of numbers or links."""
        values = self.fields[name]
        assert not isinstance(values, Column)
        return values

    def labels(self, name: str) -> Column:
        """A field of labels as it is stored: if it is a field of words, with one for each word."""
        values = self.fields[name]
        assert isinstance(values, Column)
        return values

    def column(self, name: str) -> Column:
        """Any field as a string for each token, empty where the document has none. A link is a token's identifier.

        The labels of a contraction's words are joined by `+`. Its link is that of the word nearest to the root.
        """
        described = FIELDS[name]
        if is_shared(described):
            return self.forms if name == "form" else self.analyses.columns(self.tagged(), [name])[0]
        if name not in self.fields:
            return Column.blank(len(self))
        if described.kind is Kind.NUMBER:
            values, codes = np.unique(self.array(name).round(3), return_inverse=True)
            return Column([f"{value:.3f}" for value in values.tolist()], codes.astype(np.int32))
        if described.kind is Kind.LINK:
            tokens, codes = np.unique(self.linked_tokens(name).clip(-1), return_inverse=True)
            return Column([""] * int((tokens < 0).sum()) + self.token_ids(tokens[tokens >= 0]), codes.astype(np.int32))
        return self.by_token(self.labels(name)) if described.of_words else self.labels(name)

    def linked_tokens(self, name: str) -> Array:
        """For each token, the token that it is linked to, or ROOT or NO_LINK."""
        links = self.array(name)
        if not FIELDS[name].of_words:
            return links
        links = links[self.linking_words(name)]
        return np.where(links < 0, links, self.word_bounds().searchsorted(links, "right") - 1)

    def linking_words(self, name: str) -> Array:
        """For each token, the word that is nearest to the root, so that tokens make a tree if words do."""
        return trees.highest(self.array(name), self.word_bounds())

    def arcs(self, tokens: Iterable[int]) -> dict[int, dict[str, str]]:
        """The head and the relation of these tokens as people give them: see `Given`."""
        heads, names = self.linked_tokens("head"), self.column("relation")
        distances = np.where(heads < 0, 0, heads - np.arange(len(self)))
        return {at: {"head": str(distances[at]), "relation": names[at]} for at in tokens if heads[at] != NO_LINK}

    def given_values(self, names: Sequence[str]) -> dict[int, dict[str, str]]:
        """People's last word on these fields, by token."""
        found = (
            (token, {name: said.values[name] for said in each for name in names if said.values.get(name)})
            for token, each in self.given.items()
        )
        return {token: values for token, values in found if values}

    def word_bounds(self) -> Array:
        return np.arange(len(self) + 1) if self.words is None else self.words

    def _size_of(self, name: str) -> int:
        return int(self.word_bounds()[-1]) if FIELDS[name].of_words else len(self)

    def by_token(self, of_words: Column) -> Column:
        """A string for each word as one for each token, with `+` between those of a contraction."""
        if self.words is None:
            return of_words
        long = np.flatnonzero(np.diff(self.words) > 1)
        spans = zip(long.tolist(), self.words[long].tolist(), self.words[long + 1].tolist(), strict=True)
        joined = {token: "+".join(of_words.take(slice(start, end)).tolist()) for token, start, end in spans}
        return of_words.take(self.words[:-1]).changed(joined).compact()

    def token_ids(self, tokens: Array | None = None) -> list[str]:
        """Of these tokens, or of all."""
        tokens = np.arange(len(self)) if tokens is None else tokens
        found = list(map(f"{ID_PREFIX}%d".__mod__, self.numbering.numbers(len(self))[tokens].tolist()))
        for at in np.flatnonzero(np.isin(tokens, [*self.own_ids, *self.numbering.later_words()])).tolist():
            found[at] = self.token_id(int(tokens[at]))
        return found

    def token_id(self, token: int) -> str:
        """The token's `xml:id` in the tagged TEI."""
        return self.own_ids.get(token) or ID_PREFIX + self.numbering.label(token)

    def text_bounds(self) -> list[tuple[int, int]]:
        return list(pairwise([*(text.start for text in self.texts), len(self)]))

    def text_numbers(self) -> Array:
        """The text of each token, from 0."""
        return np.arange(len(self.texts), dtype=np.int32).repeat([end - start for start, end in self.text_bounds()])

    def sentence_numbers(self) -> Array:
        """The sentence of each token, from 0."""
        return np.arange(len(self.sentences) - 1, dtype=np.int32).repeat(np.diff(self.sentences))

    def to_frame(self) -> pd.DataFrame:
        """A row for each token, with its sentence, identifier, analysis and flags."""
        import pandas as pd

        frame: dict[str, Any] = {"text": self.text_numbers() + 1, "sentence": self.sentence_numbers() + 1}
        frame["id"] = self.token_ids()
        for name, described in FIELDS.items():
            if name in self.fields and described.kind is Kind.NUMBER:
                frame[name] = self.array(name)
            elif name in self.fields or is_shared(described):
                column = self.column(name)
                frame[name] = pd.Categorical.from_codes(column.codes, pd.Index(column.values, dtype="str"))
        frame |= {name: self.flags & flag > 0 for name, flag in FLAG_NAMES.items()}
        return pd.DataFrame(frame | {"space_after": self.flags & GLUED == 0})

    # Filling, for stages.

    def _set(self, **changes: Any) -> None:
        vars(self).update(changes)
        self.__post_init__()

    def fill(self, name: str, values: Values | None) -> None:
        """Sets a field of the token's own, or with None takes it away."""
        others = {other: each for other, each in self.fields.items() if other != name}
        if is_shared(FIELDS[name]) or (values is not None and len(values) != self._size_of(name)):
            raise ValueError(f"{name} does not take these values")
        self._set(fields=others if values is None else others | {name: values})

    def fill_from(self, name: str, cells: Column) -> None:
        """Sets a field of tokens from strings such as `column` gives."""
        if FIELDS[name].kind is Kind.LINK:
            tokens = dict(zip(self.token_ids(), count()))
            self.fill(name, np.array([tokens.get(cell, NO_LINK) for cell in cells.values], np.int32)[cells.codes])
        elif FIELDS[name].kind is Kind.NUMBER:
            self.fill(name, np.array([cell or "nan" for cell in cells.values], np.float32)[cells.codes])
        else:
            self.fill(name, cells)

    def set_analyses(self, analyses: Analyses, analysis: Array, universal: Array | None = None) -> None:
        self._set(analyses=analyses, analysis=analysis, universal=universal)

    def set_tree(self, words: Array, heads: Array, relations: Column) -> None:
        """With the bounds of the words that it is made of. What was known of an earlier tree goes."""
        others = {name: values for name, values in self.fields.items() if not FIELDS[name].of_the_tree}
        self._set(words=words, fields=others | {"head": heads, "relation": relations})

    def set_tagger(self, model: str, tagset: str) -> None:
        self._set(model=model, tagset=tagset)

    def mark(self, flag: int, tokens: Array) -> None:
        flags = self.flags.copy()
        flags[tokens] |= flag
        self._set(flags=flags)

    def give(self, given: Mapping[int, Given]) -> None:
        """Notes what people say of some tokens, for tagging to respect."""
        added = {token: (*self.given.get(token, ()), said) for token, said in given.items()}
        self._set(given={**self.given, **added})

    def adopt(self, other: Document, names: Iterable[str]) -> None:
        """Takes the analyses and these fields from a document with the same tokens."""
        self.set_analyses(other.analyses, other.tagged(), other.universal)
        self._set(flags=other.flags, model=other.model, tagset=other.tagset)
        self._set(words=self.words if other.words is None else other.words)
        for name in names:
            self.fill(name, other.fields.get(name))

    # Other documents.

    def untagged(self) -> Document:
        """The same tokens, with nothing of what a tagger or a person said of them."""
        fields = {name: values for name, values in self.fields.items() if name != "confidence"}
        blank = replace(self, analyses=Analyses(), analysis=None, universal=None, tagset="", model="")
        return replace(blank, fields=fields, given={})

    def with_each(self, change: Callable[[Analysis], Analysis]) -> Document:
        """With each distinct analysis changed, but for its form."""
        rows, analysis = self.analyses.used(self.tagged())
        return replace(self, analyses=Analyses(map(change, rows)), analysis=analysis, universal=None)

    def take(self, tokens: Array | Sequence[int] | slice) -> Document:
        """Some tokens, by rising numbers or a mask, as a document that is numbered afresh and has no TEI source.

        A link to a token that is left out is lost. A slice costs next to nothing, but keeps unused `forms.values`.
        """
        if isinstance(tokens, slice):
            numbers = np.arange(*tokens.indices(len(self)))
        else:
            tokens = np.asarray(tokens, None if len(tokens) else int)
            numbers = tokens.nonzero()[0] if tokens.dtype == bool else np.where(tokens < 0, tokens + len(self), tokens)
        if (np.diff(numbers) <= 0).any():
            raise PrestoError("take keeps tokens in their order, so their numbers must rise")
        words, kept_words = None, numbers
        if self.words is not None:
            sizes = self.words[numbers + 1] - self.words[numbers]
            words, kept_words = np.append(0, sizes.cumsum()), spread(self.words[numbers], sizes)
        forms, fields = self.forms.take(tokens), {}
        for name, values in self.fields.items():
            fields[name] = taken_field(name, values, kept_words if FIELDS[name].of_words else numbers)
        starts = numbers.searchsorted([*(text.start for text in self.texts), len(self)]).tolist()
        spans = zip(pairwise(starts), self.texts, strict=True)
        first, last = self.sentences.searchsorted(numbers[[0, -1]], "right") if len(numbers) else (0, 0)
        return replace(
            self,
            forms=forms if isinstance(tokens, slice) else forms.compact(),
            sentences=np.union1d(numbers.searchsorted(self.sentences[first:last]), [0, len(numbers)]),
            flags=self.flags[tokens],
            texts=[Text(start, text.metadata) for (start, end), text in spans if start < end] or self.texts[:1],
            source=None,
            numbering=Numbering(),
            own_ids=taken_by_token(self.own_ids, numbers),
            fields=fields,
            words=words,
            rows=None if self.rows is None else self.rows[tokens],
            given=taken_by_token(self.given, numbers),
            boundaries=taken_by_token(self.boundaries, numbers),
            analysis=None if self.analysis is None else self.analysis[tokens],
            universal=None if self.universal is None else self.universal[tokens],
        )

    def take_sentences(self, chosen: Array) -> Document:
        """Those for which `chosen` is true."""
        return self.take(spread(self.sentences[:-1][chosen], np.diff(self.sentences)[chosen]))

    @classmethod
    def concat(cls, documents: Sequence[Document]) -> Document:
        """One after the other, under the first one's path. The parts of a text are one text again."""
        if not documents or len({each.tagset for each in documents if len(each)}) > 1:
            raise PrestoError("concat takes one document or more, all in the same tagset")
        starts = np.cumsum([0, *map(len, documents)]).tolist()
        placed = list(zip(starts, documents, strict=False))
        texts: list[Text] = []
        for start, text in ((start, text) for start, each in placed for text in each.texts):
            if not texts or text.metadata is not texts[-1].metadata:
                texts.append(Text(start + text.start, text.metadata))
        words = None
        if any(each.words is not None for each in documents):
            words = np.append(0, np.concatenate([np.diff(each.word_bounds()) for each in documents]).cumsum())
        names = dict.fromkeys(name for each in documents for name in each.fields)
        parts = [each.fields for each in documents]
        fields = {name: joined_field(name, parts, [each._size_of(name) for each in documents]) for name in names}
        analyses, analysis, universal = _joined_analyses(documents)
        return replace(
            documents[0],
            forms=Column.concat([each.forms for each in documents]),
            sentences=np.concatenate([*(start + each.sentences[:-1] for start, each in placed), starts[-1:]]),
            flags=np.concatenate([each.flags for each in documents]),
            texts=texts,
            source=None,
            numbering=Numbering(),
            own_ids=joined_by_token([each.own_ids for each in documents], starts),
            fields={name: values for name, values in fields.items() if values is not None},
            words=words,
            rows=end_to_end([each.rows for each in documents]),
            given=joined_by_token([each.given for each in documents], starts),
            boundaries=joined_by_token([each.boundaries for each in documents], starts),
            model=", ".join(dict.fromkeys(each.model for each in documents)),
            analyses=analyses,
            analysis=analysis,
            universal=universal,
        )


def _joined_analyses(documents: Sequence[Document]) -> tuple[Analyses, Array | None, Array | None]:
    shared = all(each.analyses is documents[0].analyses for each in documents)
    table = documents[0].analyses if shared else Analyses()

    def moved(document: Document, numbers: Array | None) -> Array | None:
        return numbers if shared or numbers is None else table.copy_from(document.analyses, numbers)

    analysis = end_to_end([moved(each, each.analysis) for each in documents])
    return table, analysis, end_to_end([moved(each, each.universal) for each in documents])
