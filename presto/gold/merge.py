"""Merges annotators, from their sheets or from their journals, and applies the adjudicator's decisions."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np

from presto import tagset
from presto.columns import Array, Column
from presto.document import Document, Level
from presto.errors import InputError
from presto.fields import FIELDS
from presto.formats.token_table import ASKED, TokenTable
from presto.gold import ids
from presto.gold.anchors import AnchoredText
from presto.gold.checks import Problem, likely_tagset, unknown_values
from presto.gold.corrections import Boundary, Correction, Journal, Placed, Unapplied, combined
from presto.gold.people import is_decisions, owner
from presto.gold.realign import realign
from presto.gold.reference import choose_reference
from presto.gold.votes import DECIDED, OPEN, Lemmas, Votes, invented, respell, settle
from presto.identifiers import Numbering


@dataclass
class Merge:
    annotators: list[str]
    forms: Column
    sentences: Array
    tagset: str
    whole: bool  # every token needs the fields that are asked, as in a sheet; otherwise only those that have a vote
    # By field, as are `settled` and `how`: those that are asked, and any other that someone has answered.
    votes: dict[str, Votes] = field(default_factory=dict)
    columns: dict[str, Column] = field(default_factory=dict)  # id, text and year, where known
    settled: dict[str, Array] = field(default_factory=dict)
    how: dict[str, Array] = field(default_factory=dict)
    boundaries: dict[tuple[int, int], Correction] = field(default_factory=dict)  # settled, by token and offset
    disputed_boundaries: dict[tuple[int, int], list[Correction]] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    unapplied: list[Unapplied] = field(default_factory=list)
    numbering: Numbering | None = None  # of the text's tokens, where a text is at hand

    def __len__(self) -> int:
        return len(self.forms)

    @cached_property
    def anchored(self) -> AnchoredText:
        return AnchoredText(self.forms, self.sentences, self.numbering)

    def column(self, name: str) -> Column:
        """The settled values of a field, empty where unsettled."""
        return Column(self.votes[name].values, self.settled[name])

    def _wanted(self, name: str) -> Array:
        if self.whole and name in ASKED:
            return np.ones(len(self), bool)
        return self.votes[name].codes.any(axis=1) | (self.settled[name] > 0)

    def asked(self) -> Array:
        """The tokens that should get an answer: all of a sheet, those touched in a review."""
        return np.logical_or.reduce(list(map(self._wanted, self.votes)))

    def unsettled(self, names: Iterable[str] = ()) -> Array:
        """In these fields, or else in any."""
        return np.logical_or.reduce([self._wanted(name) & (self.settled[name] == 0) for name in names or self.votes])

    def complete(self) -> Array:
        return np.logical_and.reduce([self.settled[name] > 0 for name in ASKED])

    def conflicts(self, names: Iterable[str] = ()) -> Array:
        return np.flatnonzero(self.unsettled(names))

    def count_votes(self, quorum: int, lemmas: Lemmas | None) -> None:
        for name, votes in self.votes.items():
            self.settled[name], self.how[name] = settle(votes, quorum)
        if lemmas:
            respell(self.votes["lemma"], self.forms, self.settled["lemma"], self.how["lemma"], lemmas)
        nobody_s = invented(self.votes, self.settled)
        for name in ("lemma", "pos"):
            self.settled[name][nobody_s], self.how[name][nobody_s] = 0, OPEN

    def place(self, journal: Journal) -> Placed:
        """The journal's corrections by token, in this merge's tagset. The others join `unapplied`."""
        placed = journal.place(self.anchored, self.tagset)
        self.unapplied += placed.unapplied
        return placed

    def decide(self, decisions: Iterable[Journal]) -> None:
        """The adjudicator's word stands whatever the votes, and a later journal's over an earlier one's."""
        for placed in map(self.place, decisions):
            for name in _answered([placed]):
                if name not in self.votes:
                    self.votes[name] = Votes([""], np.zeros((len(self), len(self.annotators)), np.int32))
                    self.settled[name], self.how[name] = settle(self.votes[name])
                tokens, answers = _answers(placed, name)
                codes = np.array(list(map(self.votes[name].code, answers.values)), np.int32)
                self.settled[name][tokens], self.how[name][tokens] = codes[answers.codes], DECIDED
            for place, decided in _boundary_votes(placed, [*self.boundaries, *self.disputed_boundaries]).items():
                self.boundaries[place] = decided
                self.disputed_boundaries.pop(place, None)


def _answered(placed: Sequence[Placed]) -> list[str]:
    names = {name for each in placed for correction in each.values.values() for name in correction.values}
    return [name for name in FIELDS if name in ASKED or name in names]


def _answers(placed: Placed, name: str) -> tuple[Array, Column]:
    answers = {token: each.values[name] for token, each in placed.values.items() if name in each.values}
    return np.array(list(answers), int), Column.of(answers.values())


def _level(correction: Correction | None) -> Level | Literal[""]:
    return (correction and correction.boundary and correction.boundary.level) or ""


def _boundary_votes(placed: Placed, places: Iterable[tuple[int, int]]) -> dict[tuple[int, int], Correction]:
    """Whoever splits a token is against splitting it at the other `places`."""
    splits = {
        token: each for (token, offset), each in placed.boundaries.items() if offset and _level(each) != "nothing"
    }
    others = ((token, offset) for token, offset in places if offset and token in splits)
    return {
        place: splits[place[0]]._replace(boundary=Boundary(place[1], "nothing")) for place in others
    } | placed.boundaries


def _count_boundaries(merge: Merge, placed: Sequence[Placed], quorum: int) -> None:
    places = sorted({place for each in placed for place in each.boundaries})
    said = [list(map(_boundary_votes(each, places).get, places)) for each in placed]
    votes = Votes.of(len(places), [(np.arange(len(places)), Column.of(map(_level, own))) for own in said])
    for place, code, changes in zip(places, settle(votes, quorum)[0].tolist(), zip(*said, strict=True), strict=True):
        if code:
            merge.boundaries[place] = next(each for each in changes if each and _level(each) == votes.values[code])
        else:
            merge.disputed_boundaries[place] = list(filter(None, changes))


def annotator_names(paths: Sequence[Path]) -> list[str]:
    for at, path in enumerate(paths):
        if any(map(path.samefile, paths[:at])):
            raise InputError(path, "is given twice, and would vote twice")
    stems = Counter(path.stem for path in paths)
    return [path.stem if stems[path.stem] == 1 else str(path) for path in paths]


def merge_sheets(
    sheets: Sequence[TokenTable],
    lemmas: Lemmas | None = None,
    *,
    quorum: int | None = None,
    reference: TokenTable | None = None,
    tags: Collection[str] = (),
    check: bool = True,
) -> Merge:
    """Two annotators must agree unless there is only one sheet. `tags` replaces the tagset's own list."""
    reference = reference or choose_reference(sheets)
    aligned, own = [realign(reference, sheet) for sheet in sheets], likely_tagset(sheets)
    merge = Merge(
        annotator_names([sheet.path for sheet in sheets]),
        reference.columns["form"],
        _sentences(reference),
        own,
        whole=True,
        columns={name: reference.columns[name] for name in ("id", "text", "year") if name in reference.columns},
        problems=[problem for each in aligned for problem in each.problems],
    )
    for name in ASKED:
        answers = [(each.tokens, each.rows.cleaned(name, "" if tags else own)) for each in aligned]
        merge.votes[name] = Votes.of(len(reference), answers)
    merge.count_votes(quorum or min(2, len(sheets)), lemmas)
    if check:
        compounds = (tag for tag in merge.votes["pos"].values if tagset.is_tag(tag, merge.tagset))
        known = tags or list(dict.fromkeys([*tagset.TAGS.get(merge.tagset, ()), *compounds]))
        merge.problems += unknown_values(sheets, known, lemmas.known if lemmas else ())
    return merge


def merge_journals(
    doc: Document,
    tags: str,
    files: Sequence[Journal],
    lemmas: Lemmas | None,
    quorum: int | None = None,
    person: Callable[[Path], Hashable] = owner,
) -> Merge:
    """In the tagset `tags`. Reviewers choose which tokens they look at, so an answer that nobody opposes stands."""
    people: dict[Hashable, list[Journal]] = {}
    for file in files:
        people.setdefault(None if is_decisions(file.path) else person(file.path), []).append(file)
    decisions = [combined(people.pop(None))] if None in people else []
    journals = list(map(combined, people.values()))
    names = annotator_names([journal.path for journal in journals])
    merge = Merge(names or [""], doc.forms, doc.sentences, tags, whole=False, numbering=doc.numbering)
    placed = list(map(merge.place, journals)) or [Placed({}, {}, [])]
    for name in _answered(placed):
        merge.votes[name] = Votes.of(len(doc), [_answers(each, name) for each in placed])
    years = Column.of(str(text.metadata.year or "") for text in doc.texts)
    if any(years.values):
        merge.columns["year"] = years.take(doc.text_numbers())
    merge.count_votes(quorum or 1, lemmas)
    _count_boundaries(merge, placed, quorum or 1)
    merge.decide(decisions)
    return merge


def passage_starts(identifiers: Column) -> Array:
    """The rows whose token does not directly follow, in its text, the token of the row above."""
    if not any(map(ids.parse, identifiers.values[:100])):
        return np.zeros(1, int)
    places = [ids.parse(identifier) or ("", "", -2) for identifier in identifiers.values]
    texts = Column.of(key + version for key, version, _ in places).codes[identifiers.codes]
    positions = np.array([position for *_, position in places])[identifiers.codes]
    return np.append(0, np.flatnonzero((np.diff(texts) != 0) | (np.diff(positions) != 1)) + 1)


def _sentences(sheet: TokenTable) -> Array:
    is_numbered = "sentence" in sheet.columns or "id" not in sheet.columns
    passages = [0] if is_numbered else passage_starts(sheet.columns["id"])
    return np.unique(np.concatenate([passages, sheet.sentence_starts(), [len(sheet)]]))
