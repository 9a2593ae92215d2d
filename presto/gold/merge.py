"""Merges annotators, from their sheets or from their journals, and applies the adjudicator's decisions."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from presto import tagset
from presto.document import Array, Column, Document
from presto.errors import InputError
from presto.formats.sentences import after_stops, believed
from presto.gold import ids
from presto.gold.anchors import Wording
from presto.gold.checks import Problem, likely_tagset, unknown_values
from presto.gold.journal import Correction, Journal, Misfit, combined, is_decisions
from presto.gold.people import owner
from presto.gold.realign import choose_reference, realign
from presto.gold.returned import Sheet
from presto.gold.votes import DECIDED, FIELDS, OPEN, Lemmas, Votes, invented, respell, settle


@dataclass
class Merge:
    annotators: list[str]
    forms: Column
    sentences: Array
    votes: dict[str, Votes]  # by field, as are `settled` and `how`
    asked: Array  # the tokens that should get an answer: all of a sheet, those touched in a review
    tagset: str
    columns: dict[str, Column] = field(default_factory=dict)  # id, text and year, where known
    settled: dict[str, Array] = field(default_factory=dict)
    how: dict[str, Array] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    misfits: list[Misfit] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.forms)

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.forms, self.sentences)

    def column(self, name: str) -> Column:
        """The settled lemmas or tags, empty where unsettled."""
        return Column(self.votes[name].values, self.settled[name])

    def complete(self) -> Array:
        return (self.settled["lemma"] > 0) & (self.settled["pos"] > 0)

    def conflicts(self) -> Array:
        return np.flatnonzero(self.asked & ~self.complete())

    def count_votes(self, quorum: int, lemmas: Lemmas | None) -> None:
        for name, votes in self.votes.items():
            self.settled[name], self.how[name] = settle(votes, quorum)
        if lemmas:
            respell(self.votes["lemma"], self.forms, self.settled["lemma"], self.how["lemma"], lemmas)
        nobody_s = invented(self.votes, self.settled)
        for name in FIELDS:
            self.settled[name][nobody_s], self.how[name][nobody_s] = 0, OPEN

    def place(self, journal: Journal) -> dict[int, Correction]:
        """The journal's corrections by token, in this merge's tagset. The others join `misfits`."""
        placed, misfits = journal.place(self.wording, self.tagset)
        self.misfits += misfits
        return placed

    def decide(self, decisions: Iterable[Journal]) -> None:
        """The adjudicator's word stands whatever the votes, and a later journal's over an earlier one's."""
        for journal in decisions:
            placed = self.place(journal)
            self.asked[list(placed)] = True
            for name, votes in self.votes.items():
                answers = {token: value for token, each in placed.items() if (value := getattr(each, name))}
                codes = {value: votes.code(value) for value in set(answers.values())}
                self.settled[name][list(answers)] = [codes[value] for value in answers.values()]
                self.how[name][list(answers)] = DECIDED


def annotator_names(paths: Sequence[Path]) -> list[str]:
    for at, path in enumerate(paths):
        if any(map(path.samefile, paths[:at])):
            raise InputError(path, "is given twice, and would vote twice")
    stems = Counter(path.stem for path in paths)
    return [path.stem if stems[path.stem] == 1 else str(path) for path in paths]


def merge_sheets(
    sheets: Sequence[Sheet],
    lemmas: Lemmas | None = None,
    *,
    quorum: int | None = None,
    reference: Sheet | None = None,
    tags: Collection[str] = (),
    check: bool = True,
) -> Merge:
    """Two annotators must agree unless there is only one sheet. `tags` replaces the tagset's own list."""
    reference = reference or choose_reference(sheets)
    aligned = [realign(reference, sheet) for sheet in sheets]
    own = likely_tagset(sheets)

    def answers(rows: Sheet, name: str) -> Column:
        column = rows.columns[name]
        typed = name == "lemma" or tags
        return column if typed else Column([tagset.respelt(tag, own) for tag in column.values], column.codes)

    votes = {
        name: Votes.of(len(reference), [(tokens, answers(rows, name)) for tokens, rows, _ in aligned])
        for name in FIELDS
    }
    merge = Merge(
        annotator_names([sheet.path for sheet in sheets]),
        reference.columns["form"],
        _sentences(reference),
        votes,
        np.ones(len(reference), bool),
        own,
        {name: reference.columns[name] for name in ("id", "text", "year") if name in reference.columns},
        problems=[problem for *_, problems in aligned for problem in problems],
    )
    merge.count_votes(quorum or min(2, len(sheets)), lemmas)
    if check:
        known = tags or tagset.TAGS.get(merge.tagset, ())
        merge.problems += unknown_values(sheets, known, lemmas.known if lemmas else ())
    return merge


def merge_journals(
    doc: Document,
    files: Sequence[Journal],
    lemmas: Lemmas | None = None,
    quorum: int | None = None,
    person: Callable[[Path], Hashable] = owner,
) -> Merge:
    """Reviewers choose which tokens they look at, so an answer that nobody opposes stands."""
    people: dict[Hashable, list[Journal]] = {}
    for file in files:
        people.setdefault(None if is_decisions(file.path) else person(file.path), []).append(file)
    decisions = [combined(people.pop(None))] if None in people else []
    journals = list(map(combined, people.values()))
    names = annotator_names([journal.path for journal in journals])
    merge = Merge(names, doc.forms, doc.sentences, {}, np.zeros(len(doc), bool), doc.tagset)
    placed = list(map(merge.place, journals)) or [{}]
    for name in FIELDS:
        answers = [
            (np.array(list(each), int), Column.of(getattr(one, name) for one in each.values())) for each in placed
        ]
        merge.votes[name] = Votes.of(len(doc), answers)
        merge.asked |= merge.votes[name].codes.any(axis=1)
    merge.annotators = names or [""]
    years = Column.of(str(text.metadata.year or "") for text in doc.texts)
    if any(years.values):
        sizes = [end - start for start, end in doc.text_bounds()]
        merge.columns["year"] = Column(years.values, years.codes.repeat(sizes))
    merge.count_votes(quorum or 1, lemmas)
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


def _sentences(sheet: Sheet) -> Array:
    if numbers := sheet.columns.get("sentence"):
        filled = np.flatnonzero(np.array(list(map(bool, numbers.values)))[numbers.codes])
        return np.unique([0, *filled[1:][np.diff(numbers.codes[filled]) != 0].tolist(), len(sheet)])
    starts = after_stops(sheet.columns["form"])
    if believed(np.flatnonzero(sheet.breaks).tolist(), starts.tolist(), len(sheet)):
        starts = np.flatnonzero(sheet.breaks)
    passages = passage_starts(sheet.columns["id"]) if "id" in sheet.columns else [0]
    return np.unique(np.concatenate([passages, starts, [len(sheet)]]))
